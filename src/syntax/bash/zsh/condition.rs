//! The operands of `[[ ]]` in zsh, where modules add operators, and a pattern may start with `(`.

use super::compound::{starts_word, word};
use crate::syntax::bash::ast::{RedirectOperator, TestKind, Word};
use crate::syntax::bash::command::newlines;
use crate::syntax::bash::input::{Input, Parsed, Reader, mismatch};
use crate::syntax::bash::lexer::{Keyword, Token};

pub fn primary(input: &mut Input) -> Parsed<TestKind> {
    let mut words: Vec<Word> = Vec::new();
    loop {
        newlines(input)?;
        match input.token() {
            Token::Keyword(Keyword::CloseTest) => break,
            Token::Redirect(RedirectOperator::Read | RedirectOperator::Write) => {
                let (operator, Some(left)) = (input.take_token().into_owned(), words.pop()) else {
                    return mismatch();
                };
                return Ok(TestKind::Binary { left, operator, right: word(input)? });
            }
            token if token == Token::Descriptor || starts_word(input) => words.push(word(input)?),
            _ => break,
        }
    }
    let operator = |word: &Word| word.as_bare().map(str::to_owned);
    let is_binary = |operator: &String| operator.starts_with(['-', '=']) || operator == "!=";
    Ok(match words.as_slice() {
        [only] => TestKind::Word(only.clone()),
        [left, middle, right] if let Some(operator) = operator(middle).filter(is_binary) => {
            TestKind::Binary { left: left.clone(), operator, right: right.clone() }
        }
        [first, rest @ ..]
            if let Some(mut operator) = operator(first).filter(|operator| operator.starts_with('-')) =>
        {
            // One of a module's, with several operands. They are kept only for what expanding them does.
            operator.extend((rest.len() > 1).then_some('…'));
            let parts = rest.iter().flat_map(|word| word.parts.clone()).collect();
            let span = rest
                .iter()
                .fold(rest.first().map_or(first.span, |word| word.span), |span, word| span.to(word.span));
            TestKind::Unary { operator, operand: Word { parts, span } }
        }
        _ => return mismatch(),
    })
}
