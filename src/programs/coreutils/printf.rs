//! `printf`, as the shells have it built in.

use std::slice::Iter;
use std::str::Chars;

use crate::effect::{Exit, Status, Stream};
use crate::machine::{Analysis, Process};
use crate::programs::escapes::{self, Escapes};
use crate::syntax::MAX_COMMAND_BYTES;
use crate::syntax::bash::Dialect;
use crate::world::mark::{self, Marked};

const MAX_WIDTH: usize = 4096;

pub struct Formatted {
    pub text: String,
    pub status: Status,
}

impl From<String> for Formatted {
    fn from(text: String) -> Self {
        Self { text, status: Status::Success }
    }
}

pub fn printf(process: &mut Process, arguments: &[String]) -> Exit {
    let words = arguments.strip_prefix(&["--".to_owned()]).unwrap_or(arguments);
    let Some((template, values)) = words.split_first() else { return Status::Failure.into() };
    match format(Dialect::Bash, template, values, process.analysis) {
        Some(Formatted { text, status }) if process.context.output_wanted => {
            Exit { status, output: Stream::whole(text) }
        }
        Some(Formatted { status, .. }) => status.into(),
        None => process.unknown_output("printf", arguments),
    }
}

/// `None` for a conversion or a value that is not modelled.
pub fn format(dialect: Dialect, template: &str, values: &[String], analysis: &Analysis) -> Option<Formatted> {
    let mut printer = Printer { dialect, values: values.iter(), text: String::new(), is_cut: false };
    // An unknown part of the format may hold conversions.
    if template.unknown().is_some() && !values.is_empty() {
        return None;
    }
    loop {
        let (left, written) = (printer.values.len(), printer.text.len());
        printer.apply(template)?;
        analysis.spend(1 + (template.len() + printer.text.len() - written) / 32).then_some(())?;
        // The format is used again for as long as it takes up values.
        if printer.is_cut || printer.values.len() == 0 || printer.values.len() == left {
            // Bytes that were printed one by one may together be a character.
            let text = if printer.text.is_exact() {
                mark::from_bytes(&mark::to_bytes(&printer.text))
            } else {
                printer.text
            };
            return Some(text.into());
        }
    }
}

struct Printer<'v> {
    dialect: Dialect,
    values: Iter<'v, String>,
    text: String,
    /// `%b` has met a `\c`.
    is_cut: bool,
}

/// `%-5.2s`
struct Conversion {
    flags: String,
    width: usize,
    precision: Option<usize>,
    letter: char,
}

impl Printer<'_> {
    fn apply(&mut self, mut template: &str) -> Option<()> {
        while !template.is_empty() && !self.is_cut {
            let (literal, rest) = template.split_at(template.find('%').unwrap_or(template.len()));
            let (literal, _) = self.decoded(literal, Escapes::Format)?;
            self.text.push_str(&literal);
            template = match rest.strip_prefix("%%") {
                Some(rest) => {
                    self.text.push('%');
                    rest
                }
                None if rest.is_empty() => rest,
                None => {
                    let mut chars = rest.get(1..)?.chars();
                    let conversion = self.conversion(&mut chars)?;
                    self.convert(&conversion)?;
                    chars.as_str()
                }
            };
            (self.text.len() <= MAX_COMMAND_BYTES).then_some(())?;
        }
        Some(())
    }

    fn decoded(&self, text: &str, escapes: Escapes) -> Option<(String, bool)> {
        match (self.dialect, escapes) {
            _ if !text.contains('\\') => Some((text.to_owned(), false)),
            (Dialect::Bash, _) => Some(escapes::decode(text, escapes)),
            (Dialect::Zsh, Escapes::Argument) => escapes::in_zsh(text, Escapes::Echo),
            // There an escape may spell a `%`, which then starts a conversion.
            (Dialect::Zsh, _) => escapes::in_zsh(text, escapes).filter(|(text, _)| !text.contains('%')),
        }
    }

    fn conversion(&mut self, chars: &mut Chars) -> Option<Conversion> {
        let mut flags: String = take(chars, "-+ #0").to_owned();
        let width = self.amount(chars)?;
        flags.extend((width < 0).then_some('-'));
        let precision =
            if take(chars, ".") == "." { usize::try_from(self.amount(chars)?).ok() } else { None };
        take(chars, "hlL");
        Some(Conversion {
            flags,
            width: usize::try_from(width.unsigned_abs()).ok()?,
            precision,
            letter: chars.next()?,
        })
    }

    /// A width or a precision: digits, or `*` for the next value.
    fn amount(&mut self, chars: &mut Chars) -> Option<i64> {
        let amount = if take(chars, "*") == "*" {
            let value = self.values.next().map_or("", String::as_str);
            // To zsh it is arithmetic, in which a quote means nothing.
            self.number(value).filter(|_| self.dialect == Dialect::Bash || !value.starts_with(['\'', '"']))?
        } else {
            let digits = take(chars, "0123456789");
            if digits.is_empty() { 0 } else { digits.parse().ok()? }
        };
        (amount.unsigned_abs() <= MAX_WIDTH as u64).then_some(amount)
    }

    fn number(&self, value: &str) -> Option<i64> {
        if let Some(quoted) = value.strip_prefix(['\'', '"']) {
            return quoted.chars().next().map_or(Some(0), |c| c.is_ascii().then(|| i64::from(c as u8)));
        }
        let value = value.trim_start_matches([' ', '\t']);
        let digits = value.strip_prefix(['-', '+']).unwrap_or(value);
        let (digits, radix) = match digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
            Some(digits) => (digits, 16),
            None => (digits, if digits.starts_with('0') && self.dialect == Dialect::Bash { 8 } else { 10 }),
        };
        let number = if value.is_empty() {
            0
        } else {
            i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['-', '+']))?
        };
        Some(if value.starts_with('-') { -number } else { number })
    }

    fn convert(&mut self, conversion: &Conversion) -> Option<()> {
        let Conversion { flags, width, precision, letter } = conversion;
        let given = self.values.next();
        let value = given.map_or("", String::as_str);
        // bash counts bytes, and zsh characters.
        let is_countable = |text: &str| text.is_ascii() || self.dialect == Dialect::Zsh && text.is_exact();
        let text = match letter {
            's' => value.to_owned(),
            'b' => {
                let text;
                (text, self.is_cut) = self.decoded(value, Escapes::Argument)?;
                text
            }
            'q' => self.quoted(value)?,
            'c' => value.chars().next().filter(char::is_ascii)?.to_string(),
            // A number that is not known stays so, with zeros in front or without.
            'd' | 'i' | 'u' if !value.is_exact() => {
                let is_bare = *width == 0 && flags.is_empty() || flags == "0" || value.unknown().is_some();
                return is_bare.then(|| self.text.push_str(value));
            }
            'd' | 'i' | 'u' | 'o' | 'x' | 'X' => integer(self.number(value)?, conversion),
            _ => return None,
        };
        let is_text = "sbqc".contains(*letter);
        if (*width > 0 || precision.is_some()) && !is_countable(&text) && text.unknown().is_none() {
            return None;
        }
        let text = match precision.filter(|_| is_text && *letter != 'c') {
            Some(length) if text.is_exact() => text.chars().take(length).collect(),
            _ => text,
        };
        let padding =
            " ".repeat(if text.is_exact() { width.saturating_sub(text.chars().count()) } else { 0 });
        self.text.extend(if flags.contains('-') { [text, padding] } else { [padding, text] });
        Some(())
    }

    /// `%q`
    fn quoted(&self, value: &str) -> Option<String> {
        let is_zsh = self.dialect == Dialect::Zsh;
        if let Some(spelled) = escapes::with_controls_spelled(value) {
            return (!is_zsh).then_some(spelled);
        }
        if value.is_empty() || value.unknown().is_some() {
            return Some(escapes::quoted(value)).filter(|_| !(is_zsh && value.is_empty()));
        }
        let mut text = String::new();
        for c in value.chars() {
            let is_special = " \"$&'()*;<>?[\\]^`{|}".contains(c)
                || if is_zsh {
                    c == '#' || matches!(c, '=' | '~') && text.is_empty()
                } else {
                    matches!(c, '!' | ',')
                        || c == '#' && text.is_empty()
                        || c == '~' && (text.is_empty() || text.ends_with([':', '=']))
                };
            text.extend(is_special.then_some('\\').into_iter().chain([c]));
        }
        Some(text)
    }
}

fn integer(number: i64, conversion: &Conversion) -> String {
    let Conversion { flags, width, precision, letter } = conversion;
    let is_marked = flags.contains('#') && number != 0;
    let (prefix, digits) = match letter {
        'u' => ("", number.cast_unsigned().to_string()),
        'o' => ("", format!("{}{number:o}", if is_marked { "0" } else { "" })),
        'x' => (if is_marked { "0x" } else { "" }, format!("{number:x}")),
        'X' => (if is_marked { "0X" } else { "" }, format!("{number:X}")),
        _ => {
            let sign = [(number < 0, "-"), (flags.contains('+'), "+"), (flags.contains(' '), " ")]
                .into_iter()
                .find(|(applies, _)| *applies);
            (sign.map_or("", |(_, sign)| sign), number.unsigned_abs().to_string())
        }
    };
    let least = match precision {
        Some(0) if number == 0 && !(*letter == 'o' && flags.contains('#')) => return prefix.to_owned(),
        Some(least) => *least,
        None if flags.contains('0') && !flags.contains('-') => width.saturating_sub(prefix.len()),
        None => 0,
    };
    format!("{prefix}{digits:0>least$}")
}

/// Consumes the characters that are `among` these.
fn take<'t>(chars: &mut Chars<'t>, among: &str) -> &'t str {
    let text = chars.as_str();
    let (taken, rest) = text.split_at(text.find(|c| !among.contains(c)).unwrap_or(text.len()));
    *chars = rest.chars();
    taken
}
