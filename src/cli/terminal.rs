//! Printing, and how a command fails.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default();
pub const HEADING: Style = Style::new().bold();

/// Why a command stopped, in words for the user.
#[derive(Debug)]
pub struct Failure(pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl Failure {
    /// For `map_err`, since an I/O error does not say which file it is about.
    pub fn writing(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |error| Self(format!("{} could not be written: {error}", path.display()))
    }
}

pub fn exit_code(outcome: Outcome) -> ExitCode {
    let Err(Failure(why)) = outcome else { return ExitCode::SUCCESS };
    let _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {why}");
    ExitCode::FAILURE
}

/// Prints a line, with colour on a terminal only. A reader that has gone away is no error.
pub fn say(line: impl Display) {
    let _ = writeln!(anstream::stdout(), "{line}");
}

/// JSON lets DEL and the C1 controls stand as they are. A terminal would obey them, and `say` would drop them from a file's name.
pub fn say_json(json: impl Display) {
    let mut escaped = String::new();
    for c in json.to_string().chars() {
        match c {
            '\x7f'..='\u{9f}' => escaped += &format!("\\u{:04x}", u32::from(c)),
            _ => escaped.push(c),
        }
    }
    say(escaped);
}

pub fn warn(what: impl Display) {
    let _ = writeln!(anstream::stderr(), "{NOTABLE}warning:{NOTABLE:#} {what}");
}

pub fn local_time(at: jiff::Timestamp) -> String {
    at.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}
