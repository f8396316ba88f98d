//! `[[ ]]`

use chumsky::prelude::*;

use super::ast::{Connector, RedirectOperator, Test, TestKind, Word};
use super::command::newlines;
use super::input::{Input, Parsed, Reader, Rule, keyword, mismatch, separated, token};
use super::lexer::{Keyword, Token};
use super::word::{self, Until};

const UNARY_LETTERS: &[u8] = b"abcdefghknoprstuvwxzGLNORS";
const BINARY_OPERATORS: [&str; 15] =
    ["=", "==", "!=", "=~", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef"];

/// What follows `[[`.
pub fn test(input: &mut Input) -> Parsed<Test> {
    input.parse(custom(any_of).then_ignore(keyword(Keyword::CloseTest)))
}

fn any_of(input: &mut Input) -> Parsed<Test> {
    let term = custom(term).padded_by(custom(newlines));
    input.parse(chain(chain(term, Connector::And, TestKind::All), Connector::Or, TestKind::Any))
}

fn chain<'s>(
    item: impl Rule<'s, Test>,
    by: Connector,
    kind: fn(Vec<Test>) -> TestKind,
) -> impl Rule<'s, Test> {
    separated(item, token(Token::Connector(by))).map(move |tests| match <[Test; 1]>::try_from(tests) {
        Ok([only]) => only,
        Err(tests) => {
            let span =
                tests.iter().map(|test| test.span).reduce(|all, span| all.to(span)).unwrap_or_default();
            Test { kind: kind(tests), span }
        }
    })
}

fn term(input: &mut Input) -> Parsed<Test> {
    let start = input.lexeme().start;
    let negations = input.parse(keyword(Keyword::Bang).then(custom(newlines)).repeated().count())?;
    let test = if input.accept(Token::Open) {
        input.nested(|input| input.parse(custom(any_of).then_ignore(token(Token::Close))))?
    } else {
        primary(input)?
    };
    Ok(if negations % 2 == 0 {
        test
    } else {
        Test { kind: TestKind::Not(Box::new(test)), span: input.since(start) }
    })
}

fn primary(input: &mut Input) -> Parsed<Test> {
    let start = input.lexeme().start;
    if input.is_zsh() {
        return super::zsh::condition::primary(input).map(|kind| Test { kind, span: input.since(start) });
    }
    let first = operand(input)?;
    let kind = if let Some(operator) = first.as_bare().filter(|word| is_unary(word)) {
        TestKind::Unary { operator: operator.to_owned(), operand: operand(input)? }
    } else if let Some(operator) = binary_operator(input) {
        let right = if operator == "=~" { regex(input) } else { operand(input) }?;
        TestKind::Binary { left: first, operator, right }
    } else {
        TestKind::Word(first)
    };
    Ok(Test { kind, span: input.since(start) })
}

fn is_unary(word: &str) -> bool {
    matches!(word.as_bytes(), [b'-', letter] if UNARY_LETTERS.contains(letter))
}

fn binary_operator(input: &mut Input) -> Option<String> {
    use RedirectOperator::{Read, Write};
    let next = input.lexeme();
    let found = matches!(next.token, Token::Plain | Token::Redirect(Read | Write))
        && BINARY_OPERATORS.contains(&&*next.text(input.text()));
    found.then(|| input.take_token().into_owned())
}

fn operand(input: &mut Input) -> Parsed<Word> {
    if input.token() == Token::Keyword(Keyword::CloseTest) { mismatch() } else { word::operand(input) }
}

fn regex(input: &mut Input) -> Parsed<Word> {
    let next = input.lexeme();
    if next.token == Token::Keyword(Keyword::CloseTest) {
        return mismatch();
    }
    input.advance_to(next.start);
    word::unquoted(input, Until::RegexEnd)
        .and_then(|word| if word.parts.is_empty() { mismatch() } else { Ok(word) })
}
