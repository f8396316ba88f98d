//! `$name` and `${ }`

use logos::Logos;

use super::ast::{Case, End, Fallback, Index, Occurrence, Operation, Parameter, Part, PartKind, Word};
use super::input::{Input, Parsed, Reader};
use super::lexer;
use super::word::{self, Quoting, Until};

const SPECIAL_NAMES: [char; 7] = ['@', '*', '#', '?', '-', '$', '!'];

#[derive(Logos, Clone, Copy)]
#[logos(utf8 = false)]
enum Operator {
    #[regex(":?-", |_| Fallback::Default)]
    #[regex(":?=", |_| Fallback::Assign)]
    #[regex(r":?\?", |_| Fallback::Fail)]
    #[regex(r":?\+", |_| Fallback::Alternative)]
    Fallback(Fallback),
    #[regex("##?", |_| End::Front)]
    #[regex("%%?", |_| End::Back)]
    Trim(End),
    #[token("/", |_| Occurrence::First)]
    #[token("//", |_| Occurrence::All)]
    #[token("/#", |_| Occurrence::At(End::Front))]
    #[token("/%", |_| Occurrence::At(End::Back))]
    Replace(Occurrence),
    #[token(":")]
    Slice,
    #[regex(r"\^\^?", |_| Case::Upper)]
    #[regex(",,?", |_| Case::Lower)]
    #[regex("~~?", |_| Case::Toggle)]
    Case(Case),
    #[regex("@[AEKLPQUaku]", |lexer| lexer.slice().last().copied().map(char::from))]
    Transform(char),
}

/// Starts after the first character of the name.
pub fn unbraced(input: &mut Input) -> PartKind {
    let start = input.at().saturating_sub(1);
    let length = lexer::name_length(lexer::tail(input.text(), start));
    input.advance_to(start + length);
    let name = lexer::joined(input.source(start)).into_owned();
    PartKind::Parameter(Box::new(Parameter { name, indirect: false, index: None, operation: None }))
}

/// Starts after `${`.
pub fn braced(input: &mut Input, quoting: Quoting) -> Parsed<PartKind> {
    if let Some(parameter) = parameter(input, quoting)?
        && input.eat("}")
    {
        return Ok(PartKind::Parameter(parameter));
    }
    word::unquoted(input, Until::Brace)?;
    input.require("}")?;
    Ok(PartKind::Invalid)
}

/// Gives `None` for a bad substitution.
fn parameter(input: &mut Input, quoting: Quoting) -> Parsed<Option<Box<Parameter>>> {
    input.eat("");
    // `#` and `!` are also names, so each is a prefix only before another name.
    let prefix = match input.rest().as_bytes() {
        [b'#' | b'!', b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', ..]
        | [b'#', b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!', b'}', ..]
        | [b'!', b'@' | b'*' | b'#' | b'?', ..] => input.take(1),
        _ => "",
    };
    let Some(name) = name(input) else { return Ok(None) };
    let is_variable = lexer::name_length(&name) > 0;
    let mut parameter = Box::new(Parameter { name, indirect: prefix == "!", index: None, operation: None });
    if is_variable && input.eat("[") {
        parameter.index = index(input)?;
        if parameter.index.is_none() {
            return Ok(None);
        }
    }
    if prefix == "#" {
        parameter.operation = Some(Operation::Length);
    } else if parameter.indirect && is_variable && listing(input, &mut parameter) {
        parameter.indirect = false;
    } else if let Some((operator, length)) = lexer::first(input.rest()) {
        if matches!(operator, Operator::Case(_)) && parameter.name.starts_with(['#', '?', '-']) {
            return Ok(None);
        }
        let spelling = input.take(length);
        parameter.operation = operation(input, operator, spelling, quoting)?;
        return Ok(parameter.operation.is_some().then_some(parameter));
    }
    Ok(Some(parameter))
}

fn name(input: &mut Input) -> Option<String> {
    let rest = input.rest();
    let length = match rest.as_bytes() {
        // This `$` starts an expansion, whose brackets and quotes must pair up.
        [b'$', b'{' | b'(' | b'\'', ..] => 0,
        [b'0'..=b'9', ..] => rest.bytes().take_while(u8::is_ascii_digit).count(),
        _ if rest.starts_with(SPECIAL_NAMES) => 1,
        _ => lexer::name_length(rest),
    };
    (length > 0).then(|| lexer::joined(input.take(length)).into_owned())
}

fn index(input: &mut Input) -> Parsed<Option<Index>> {
    let word = word::unquoted(input, Until::BracketOrBrace)?;
    Ok((input.eat("]") && !word.parts.is_empty()).then(|| match word.as_bare() {
        Some("@") => Index::Each,
        Some("*") => Index::Joined,
        _ => Index::One(word),
    }))
}

/// Reads the end of `${!name[@]}` or `${!prefix@}`. In both, the index tells `@` from `*`.
fn listing(input: &mut Input, parameter: &mut Parameter) -> bool {
    parameter.operation = match (&parameter.index, input.rest().as_bytes()) {
        (Some(Index::Each | Index::Joined), [b'}', ..]) => Some(Operation::Keys),
        (None, [b'@' | b'*', b'}', ..]) => {
            parameter.index = Some(if input.take(1) == "@" { Index::Each } else { Index::Joined });
            Some(Operation::Names)
        }
        _ => None,
    };
    parameter.operation.is_some()
}

fn operation(
    input: &mut Input,
    operator: Operator,
    spelling: &str,
    quoting: Quoting,
) -> Parsed<Option<Operation>> {
    let long = spelling.len() == 2;
    let pattern = |input: &mut Input| word::unquoted(input, Until::Brace);
    Ok(Some(match operator {
        Operator::Fallback(kind) => {
            let quoting = if quoting == Quoting::None { Quoting::None } else { Quoting::Operand };
            Operation::Fallback { kind, colon: long, word: word::read(input, quoting, Until::Brace)? }
        }
        Operator::Trim(end) => Operation::Trim { end, longest: long, pattern: pattern(input)? },
        Operator::Case(to) => Operation::Case { to, all: long, pattern: pattern(input)? },
        Operator::Replace(which) => {
            let searched = searched(input, which)?;
            input.eat("/");
            Operation::Replace { which, pattern: searched, replacement: pattern(input)? }
        }
        Operator::Slice if input.rest().starts_with('}') => return Ok(None),
        Operator::Slice => {
            let offset = word::arithmetic(input, Until::BraceOrColon)?;
            let length = input.eat(":").then(|| word::arithmetic(input, Until::Brace)).transpose()?;
            Operation::Slice { offset, length }
        }
        Operator::Transform(letter) => Operation::Transform(letter),
    }))
}

/// The pattern of a replacement. After `//` it may start with a slash.
fn searched(input: &mut Input, which: Occurrence) -> Parsed<Word> {
    let start = input.at();
    if !(which == Occurrence::All && input.eat("/")) {
        return word::unquoted(input, Until::BraceOrSlash);
    }
    let slash = input.since(start);
    let mut parts = word::unquoted(input, Until::BraceOrSlash)?.parts;
    match parts.first_mut() {
        Some(Part { kind: PartKind::Bare(text), span }) => {
            text.insert(0, '/');
            *span = slash.to(*span);
        }
        _ => parts.insert(0, Part { kind: PartKind::Bare("/".into()), span: slash }),
    }
    Ok(Word { parts, span: input.since(start) })
}
