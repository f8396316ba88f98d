//! The options that the tools of macOS accept. With any other they print their usage and fail, so that
//! `cd "$(mktemp -d --suffix=.x)"` stays where it is.

use crate::effect::{Exit, Status};
use crate::machine::Process;
use crate::programs::options::{Name, Syntax};
use crate::world::environment::Tools;

/// What every supported macOS has. An option that only a later one has counts as one that may be rejected.
pub struct Options {
    flags: &'static str,
    valued: &'static str,
}

const fn options(flags: &'static str, valued: &'static str) -> Options {
    Options { flags, valued }
}

pub const BASENAME: Options = options("a", "s");
pub const CP: Options = options("RrHLPfinacpvX", "");
pub const DIRNAME: Options = options("", "");
pub const INSTALL: Options = options("bCcdMpSsv", "Bfgmo");
pub const LN: Options = options("sFfhinv", "");
pub const MKDIR: Options = options("pv", "m");
pub const MKTEMP: Options = options("dqu", "t");
pub const MV: Options = options("finv", "");
pub const READLINK: Options = options("fn", "");
pub const REALPATH: Options = options("q", "");
pub const RM: Options = options("dfiPRrvW", "");
pub const RMDIR: Options = options("p", "");
pub const TOUCH: Options = options("acfhm", "Art");

impl Options {
    /// GNU's tools may come first on a Mac's `PATH`, so a call that BSD's reject goes both ways.
    pub fn run(
        &self,
        process: &mut Process,
        arguments: &[String],
        model: fn(&mut Process, &[String]) -> Exit,
    ) -> Exit {
        if process.analysis.environment.tools == Tools::Bsd
            && self.reject(arguments)
            && process.analysis.either()
        {
            return Status::Failure.into();
        }
        model(process, arguments)
    }

    /// An option after an operand is read as a file's name, which the tool then fails on.
    fn reject(&self, arguments: &[String]) -> bool {
        let syntax = Syntax::new(self.valued, &[]);
        let options = syntax.parse(arguments).options;
        let is_accepted = |(name, value): &(Name, Option<&str>)| match name {
            Name::Short(letter) => {
                self.flags.contains(*letter) || self.valued.contains(*letter) && value.is_some()
            }
            Name::Long(_) => false,
        };
        !options.iter().all(is_accepted)
            || syntax.up_to_operand().parse(arguments).options.len() < options.len()
    }
}

/// BSD's `cp -R dir/ there` copies what is in `dir`, as GNU's does for `dir/.`.
pub fn cp(process: &mut Process, arguments: &[String]) -> Exit {
    let names_contents = |word: &String| word.ends_with('/') && !word.starts_with('-');
    match arguments.split_last() {
        Some((destination, rest))
            if process.analysis.environment.tools == Tools::Bsd
                && rest.iter().any(names_contents)
                && process.analysis.either() =>
        {
            let dotted =
                rest.iter().map(|word| if names_contents(word) { format!("{word}.") } else { word.clone() });
            CP.run(process, &dotted.chain([destination.clone()]).collect::<Vec<_>>(), super::files::cp)
        }
        _ => CP.run(process, arguments, super::files::cp),
    }
}
