//! `$name` and `${ }` in zsh.

use super::ast::{Expansion, Flag, Modifier, Operation, Subject};
use super::modifier;
use super::scan::{self, Within};
use crate::syntax::bash::ast::{self, End, Fallback, Occurrence, PartKind, Word};
use crate::syntax::bash::excerpt::Excerpt;
use crate::syntax::bash::input::{Input, Parsed, Reader, mismatch};
use crate::syntax::bash::lexer;
use crate::syntax::bash::word::{self, Quoting, Until};

const SPECIAL_NAMES: [char; 7] = ['@', '*', '#', '?', '-', '$', '!'];

/// Whether the `$` before `rest` starts an expansion that bash lacks: `$=name`, `$~name`, `$^name`, `$+name`.
pub fn follows_dollar(rest: &str) -> bool {
    let name = rest.trim_start_matches(['=', '~', '^']);
    let name = name.strip_prefix('+').unwrap_or(name);
    name.len() < rest.len() && name.starts_with(|c: char| c.is_ascii_alphanumeric() || "_@*".contains(c))
}

/// Starts after the `$`.
pub fn unbraced(input: &mut Input, quoting: Quoting) -> Parsed<PartKind> {
    let mut expansion = Expansion::default();
    // `$#$name` starts with the length of `$$`, and `$#${name}` is something else again.
    if input.rest().starts_with("#$") {
        input.advance(1);
        return Ok(PartKind::Invalid);
    }
    // Even `$#-1` is the length of `$-`, and then a 1.
    prefixes(input, &mut expansion, |c| c.is_ascii_alphanumeric() || "_@*-?".contains(c));
    expansion.subject = name(input).map_or(Subject::Nothing, Subject::Name);
    let stops: &[u8] = if quoting == Quoting::None { b" \t\n;&" } else { b"\n" };
    expansion.subscripts.extend(subscript(input, stops)?);
    let (modifiers, rest) = modifier::leading(input.rest(), false);
    if !modifiers.is_empty() {
        let length = input.rest().len() - rest.len();
        let is_plain = !input.take(length).contains('$');
        if !is_plain {
            return Ok(PartKind::Invalid);
        }
        expansion.operation = Some(Operation::Modifiers(modifiers));
    }
    Ok(PartKind::Zsh(Box::new(expansion)))
}

/// Starts after `${`.
pub fn braced(input: &mut Input, quoting: Quoting) -> Parsed<PartKind> {
    let is_quoted = quoting != Quoting::None;
    let within = if is_quoted { Within::QuotedBraces } else { Within::Braces };
    let Ok(length) = scan::closer(input.rest(), within, &[]) else { return mismatch() };
    let rule: fn(&mut Input) -> Parsed<Expansion> = if is_quoted {
        |input| inside(input, Quoting::Operand)
    } else {
        |input| inside(input, Quoting::None)
    };
    let expansion = enclosed(input, length, rule)?;
    Ok(expansion.map_or(PartKind::Invalid, |expansion| PartKind::Zsh(Box::new(expansion))))
}

/// Parses the next `length` bytes alone, and passes the closing sign after them.
fn enclosed<T>(input: &mut Input, length: usize, rule: fn(&mut Input) -> Parsed<T>) -> Parsed<Option<T>> {
    let start = input.at();
    input.advance(length + 1);
    let excerpt = Excerpt::new(input.state(), start..start + length, &[]);
    excerpt.parse(input.state(), rule)
}

fn inside(input: &mut Input, quoting: Quoting) -> Parsed<Expansion> {
    let mut expansion = Expansion::default();
    if input.eat("(") {
        expansion.flags = flags(input)?;
    }
    prefixes(input, &mut expansion, |c| c.is_ascii_alphanumeric() || "_@*$?-!#:=~^".contains(c));
    expansion.subject = match input.rest().as_bytes() {
        [b'$', b'{' | b'(', ..] | [b'"' | b'`', ..] => Subject::Nested(word::one_part(input, quoting)?),
        _ => name(input).map_or(Subject::Nothing, Subject::Name),
    };
    while let Some(subscript) = subscript(input, &[])? {
        expansion.subscripts.push(subscript);
    }
    if !input.rest().is_empty() {
        expansion.operation = Some(operation(input, quoting)?);
    }
    let has_word = matches!(
        expansion.operation,
        Some(Operation::AsInBash(ast::Operation::Fallback { kind: Fallback::Default, colon: true, .. }))
    );
    let is_irregular = expansion.subject == Subject::Nothing && !has_word
        || expansion.tests
            && (expansion.operation.is_some()
                || expansion.subscripts.len() > 1
                || !matches!(&expansion.subject, Subject::Name(name) if !name.starts_with(SPECIAL_NAMES)))
        // `${##2}` trims `$#`.
        || expansion.counts && expansion.operation.is_some() && matches!(&expansion.subject, Subject::Name(name) if name == "#");
    if is_irregular { mismatch() } else { Ok(expansion) }
}

/// Starts after the `(`.
fn flags(input: &mut Input) -> Parsed<Vec<Flag>> {
    let mut flags = Vec::new();
    while !input.eat(")") {
        let Some(letter) = input.rest().chars().next() else { return mismatch() };
        input.advance(letter.len_utf8());
        let mut argument = None;
        if "sjlrZ_gI".contains(letter) {
            let Some(opener) = input.rest().chars().next() else { return mismatch() };
            argument = Some(delimited(input, opener)?);
            // Padding takes up to three: `l:5::0:`.
            while "lr".contains(letter) && input.rest().starts_with(opener) {
                delimited(input, opener)?;
            }
        }
        flags.push(Flag { letter, argument });
    }
    Ok(flags)
}

fn delimited(input: &mut Input, opener: char) -> Parsed<String> {
    let closer = match opener {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        '<' => '>',
        same => same,
    };
    input.advance(opener.len_utf8());
    let Some((text, _)) = input.rest().split_once(closer) else { return mismatch() };
    input.advance(text.len() + closer.len_utf8());
    Ok(text.to_owned())
}

/// `#` is also a name, so it counts only before a character that `starts_subject`.
fn prefixes(input: &mut Input, expansion: &mut Expansion, starts_subject: fn(char) -> bool) {
    loop {
        let after = lexer::tail(input.rest(), 1);
        let switch = match input.rest().as_bytes() {
            [b'=', ..] => &mut expansion.splits,
            [b'~', ..] => &mut expansion.globs,
            [b'^', ..] => &mut expansion.distributes,
            [sign @ (b'#' | b'+'), ..] if !expansion.counts && after.starts_with(starts_subject) => {
                *if *sign == b'#' { &mut expansion.counts } else { &mut expansion.tests } = true;
                input.advance(1);
                continue;
            }
            _ => return,
        };
        let sign = input.take(1);
        *switch = Some(!input.eat(sign));
    }
}

fn name(input: &mut Input) -> Option<String> {
    input.eat("");
    let rest = input.rest();
    let length = match rest.as_bytes() {
        [b'0'..=b'9', ..] => rest.bytes().take_while(u8::is_ascii_digit).count(),
        _ if rest.starts_with(SPECIAL_NAMES) => 1,
        // Any letter may be part of a name: `$dir에` reads the variable `dir에`.
        _ => rest.len() - after_name(rest).len(),
    };
    (length > 0).then(|| lexer::joined(input.take(length)).into_owned())
}

fn after_name(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        match text.strip_prefix("\\\n") {
            Some(continued) => text = continued,
            None => return text,
        }
    }
}

/// `[subscript]`, if one is next and closes before any of `stops`.
pub fn subscript(input: &mut Input, stops: &[u8]) -> Parsed<Option<Word>> {
    let Some(rest) = input.rest().strip_prefix('[') else { return Ok(None) };
    let length = match scan::closer(rest, Within::Brackets, stops) {
        // In `"$name[" x "]"` the bracket belongs to another word.
        Ok(length)
            if stops.is_empty()
                || rest.bytes().take(length).filter(|byte| *byte == b'"').count() % 2 == 0 =>
        {
            length
        }
        Ok(searched) | Err(searched) => return input.state().spend_lookahead(searched).map(|()| None),
    };
    input.advance(1);
    let whole = |input: &mut Input| {
        let parts = word::heredoc_body(input)?;
        Ok(Word { parts, span: input.since(0) })
    };
    input.nested(|input| enclosed(input, length, whole))
}

fn operation(input: &mut Input, quoting: Quoting) -> Parsed<Operation> {
    let operand = |input: &mut Input| word::read(input, quoting, Until::TextEnd);
    let pattern = |input: &mut Input| word::unquoted(input, Until::TextEnd);
    let replacement = |input: &mut Input| {
        let searched = word::unquoted(input, Until::Slash)?;
        input.eat("/");
        Ok((searched, operand(input)?))
    };
    if input.eat("::=") {
        return operand(input).map(Operation::Assign);
    }
    let whole = input.rest();
    let colon = input.eat(":");
    let fallbacks = [
        ("-", Fallback::Default),
        ("=", Fallback::Assign),
        ("?", Fallback::Fail),
        ("+", Fallback::Alternative),
    ];
    if let Some((_, kind)) = fallbacks.into_iter().find(|(sign, _)| input.eat(sign)) {
        return Ok(Operation::AsInBash(ast::Operation::Fallback { kind, colon, word: operand(input)? }));
    }
    let sign = input.rest().chars().next().unwrap_or_default();
    Ok(match (colon, sign) {
        (true, '/') if whole.starts_with("://") => return mismatch(),
        (true, '#' | '/') => {
            input.advance(1);
            match sign {
                '#' => Operation::Filter(pattern(input)?),
                _ => replacement(input)
                    .map(|(pattern, replacement)| Operation::ReplaceWhole { pattern, replacement })?,
            }
        }
        (true, '|' | '*') => {
            input.advance(1);
            Operation::Compare { keeps_shared: sign == '*', array: name(input).unwrap_or_default() }
        }
        (true, '^' | '%') => return mismatch(),
        (true, 'a'..='z' | 'A'..='Z' | '&') => match modifier::leading(whole, true) {
            (modifiers, "") if !(modifiers.contains(&Modifier::Other) && whole.contains(['$', '`'])) => {
                input.advance(whole.len() - 1);
                Operation::Modifiers(modifiers)
            }
            // `${text:i:1}`
            (modifiers, _) if modifiers.is_empty() => pattern(input).map(|_| Operation::Rejected)?,
            _ => return mismatch(),
        },
        (true, _) => {
            let offset = word::arithmetic(input, Until::Colon)?;
            let length = input.eat(":").then(|| slice_length(input)).transpose()?;
            Operation::AsInBash(ast::Operation::Slice { offset, length })
        }
        (false, '#' | '%') => {
            let sign = input.take(1);
            let (end, longest) = (if sign == "#" { End::Front } else { End::Back }, input.eat(sign));
            Operation::AsInBash(ast::Operation::Trim { end, longest, pattern: pattern(input)? })
        }
        (false, '/') => {
            input.advance(1);
            let all = input.eat("/");
            let (front, back) = (input.eat("#"), input.eat("%"));
            let (pattern, replacement) = replacement(input)?;
            let which = match (front, back) {
                (true, true) => return Ok(Operation::ReplaceWhole { pattern, replacement }),
                (true, false) => Occurrence::At(End::Front),
                (false, true) => Occurrence::At(End::Back),
                (false, false) if all => Occurrence::All,
                (false, false) => Occurrence::First,
            };
            Operation::AsInBash(ast::Operation::Replace { which, pattern, replacement })
        }
        (false, _) => pattern(input).map(|_| Operation::Rejected)?,
    })
}

/// A letter here starts a modifier, as in `${text:1:h}`.
fn slice_length(input: &mut Input) -> Parsed<Word> {
    if input.rest().starts_with(char::is_alphabetic) {
        mismatch()
    } else {
        word::arithmetic(input, Until::Colon)
    }
}
