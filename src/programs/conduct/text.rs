//! Everyday tools whose arguments are a small language of their own.

use std::str::Chars;

use super::rule::{Reading, has_only};
use crate::effect::Conduct;
use crate::programs::options::Syntax;
use crate::world::mark::Marked;

pub fn sed(arguments: &[String]) -> Reading<'_> {
    let parsed = Syntax { attached: "iI", ..Syntax::new("efl", &["expression", "file"]) }.parse(arguments);
    // BSD's `-i ''` has its suffix as a word of its own.
    let mut operands = parsed.operands.iter().copied().filter(|operand| !operand.is_empty());
    let mut scripts: Vec<&str> = parsed.values("e", "expression").collect();
    let has_script_file = parsed.has("f", "file");
    if scripts.is_empty() && !has_script_file {
        scripts.extend(operands.next());
    }
    if parsed.has("iI", "in-place") {
        return Reading::edits(operands);
    }
    Reading::looks_if(!has_script_file && sed_only_prints(&scripts.join("\n")), Conduct::Unknown)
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

pub fn awk(arguments: &[String]) -> Reading<'_> {
    let parsed =
        Syntax::new("FvfiEel", &["field-separator", "assign", "include"]).up_to_operand().parse(arguments);
    if parsed.value("i", "include") == Some("inplace") {
        return Reading::edits(parsed.operands.into_iter().skip(1));
    }
    let is_plain = has_only(&parsed, "-F -v --field-separator --assign");
    Reading::looks_if(
        is_plain && parsed.operands.first().is_some_and(|program| awk_only_prints(program)),
        Conduct::Unknown,
    )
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

/// `perl -pi -e` and `ruby -pi -e`.
pub fn in_place_script(arguments: &[String]) -> Reading<'_> {
    let parsed =
        Syntax { attached: "CDFMVdimx", ..Syntax::new("eEIr", &[]).up_to_operand() }.parse(arguments);
    if parsed.has("i", "") { Reading::edits(parsed.operands) } else { Conduct::Unknown.into() }
}

pub fn tar(arguments: &[String]) -> Reading<'_> {
    let Some((mode, rest)) = arguments.split_first() else { return Conduct::Looks.into() };
    let letters = mode.strip_prefix('-').unwrap_or(mode);
    let lists = letters.contains('t') && letters.chars().all(|letter| "tvzjJf".contains(letter));
    Reading::looks_if(lists && has_only(&Syntax::FLAGS.parse(rest), "-f -v -z"), Conduct::Changes)
}

pub fn compressor(arguments: &[String]) -> Reading<'_> {
    let parsed = Syntax::new("S", &["suffix"]).parse(arguments);
    let keeps_files = parsed.operands.is_empty() && !parsed.has("", "files") || parsed.has("clt", "stdout");
    Reading::looks_if(keeps_files, Conduct::Changes)
}

/// Any operand but a format sets the clock.
pub fn date(arguments: &[String]) -> Reading<'_> {
    let parsed = Syntax { attached: "I", ..Syntax::new("dfrv", &["date", "reference"]) }.parse(arguments);
    let only_formats = parsed.operands.iter().all(|operand| operand.starts_with('+'));
    Reading::looks_if(only_formats && !parsed.has("s", "set"), Conduct::Changes)
}

pub fn crontab(arguments: &[String]) -> Reading<'_> {
    let parsed = Syntax::new("u", &[]).parse(arguments);
    if parsed.has("r", "") {
        Conduct::Destroys.into()
    } else {
        Reading::looks_if(parsed.has("l", ""), Conduct::Changes)
    }
}
