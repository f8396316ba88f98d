//! Whether the script of a `sed` or an `awk` only prints.

use std::str::Chars;

use crate::effect::Conduct::{self, Edits, Looks, Unknown};
use crate::machine::Process;
use crate::programs::registry::Call;
use crate::world::mark::Marked;

pub fn sed(_: &Process, call: &Call) -> Conduct {
    let mut scripts: Vec<&str> = call.values("e", "expression").collect();
    if scripts.is_empty() {
        scripts.extend(call.operands.first());
    }
    if call.has("iI", "in-place") {
        Edits
    } else if !call.has("f", "file") && sed_only_prints(&scripts.join("\n")) {
        Looks
    } else {
        Unknown
    }
}

/// `w`, `W` and `e` write or run something, as commands and as flags of `s`. So may whatever is not understood.
fn sed_only_prints(script: &str) -> bool {
    let mut rest = script.chars();
    while let Some(command) = rest.next() {
        let is_harmless = match command {
            '/' => skip_past(&mut rest, '/'),
            '\\' => rest.next().is_some_and(|end| skip_past(&mut rest, end)),
            // The flags of `s` are then read as if they were commands, which is strict enough but for `i`.
            's' | 'y' => {
                let is_closed =
                    rest.next().is_some_and(|end| skip_past(&mut rest, end) && skip_past(&mut rest, end));
                rest = rest
                    .as_str()
                    .trim_start_matches(|c: char| c.is_ascii_digit() || "gpiImM".contains(c))
                    .chars();
                is_closed
            }
            'a' | 'i' | 'c' => skip_past(&mut rest, '\n') || rest.as_str().is_empty(),
            '#' | 'r' | 'R' => rest.find(|c| *c == '\n').is_some() || rest.as_str().is_empty(),
            ':' | 'b' | 't' | 'T' => rest.find(|c| ";\n".contains(*c)).is_some() || rest.as_str().is_empty(),
            _ => {
                command.is_ascii_digit()
                    || command.is_whitespace()
                    || "$,~+!;{}=dDFgGhHIlMnNpPqQxz".contains(command)
            }
        };
        if !is_harmless {
            return false;
        }
    }
    script.unknown().is_none()
}

/// `false` if no unescaped `end` comes.
fn skip_past(rest: &mut Chars, end: char) -> bool {
    while let Some(c) = rest.next() {
        if c == end {
            return true;
        }
        if c == '\\' {
            rest.next();
        }
    }
    false
}

pub fn awk(_: &Process, call: &Call) -> Conduct {
    let is_plain = call.is_within("-F -v --field-separator --assign");
    match call.operands.first() {
        _ if call.value("i", "include") == Some("inplace") => Edits,
        Some(program) if is_plain && awk_only_prints(program) => Looks,
        _ => Unknown,
    }
}

fn awk_only_prints(program: &str) -> bool {
    let is_directive = |after: &str| after.starts_with(|c: char| c.is_ascii_alphabetic());
    let redirects = |(at, _)| program.get(at..).is_none_or(print_is_redirected);
    !(program.contains("system")
        || program.contains("getline") && (program.contains('|') || program.contains("/inet"))
        || program.split('@').skip(1).any(is_directive)
        || program.match_indices("print").any(redirects)
        || program.unknown().is_some())
}

fn print_is_redirected(statement: &str) -> bool {
    let (mut rest, mut depth) = (statement.chars(), 0_usize);
    while let Some(c) = rest.next() {
        match c {
            '"' if skip_past(&mut rest, '"') => {}
            // It may open a regular expression, in which quotes and brackets mean nothing.
            '/' => return rest.as_str().contains(['>', '|']),
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '>' | '|' if depth == 0 => return true,
            ';' | '}' => break,
            _ => {}
        }
    }
    false
}
