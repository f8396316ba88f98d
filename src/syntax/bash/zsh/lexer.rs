//! Where zsh's tokens differ from bash's.

use crate::syntax::bash::ast::{CaseEnd, RedirectOperator};
use crate::syntax::bash::lexer::{Keyword, Lexeme, Token, tail};

/// An operator stands before those that it starts with.
const OPERATORS: &[(&[&str], Token)] = &[
    (&[">>&|", ">>&!", ">>&", "&>>|", "&>>!"], Token::Redirect(RedirectOperator::AppendBoth)),
    (&[">&|", ">&!", "&>|", "&>!"], Token::Redirect(RedirectOperator::WriteBoth)),
    (&[">>|", ">>!"], Token::Redirect(RedirectOperator::Append)),
    (&[">!"], Token::Redirect(RedirectOperator::Write)),
    (&["&!", "&|"], Token::Ampersand),
    (&[";|"], Token::CaseEnd(CaseEnd::KeepMatching)),
];

/// The first token at or after `start`.
pub fn lexeme(text: &str, start: usize) -> Lexeme {
    let in_bash = Lexeme::at(text, start);
    let (rest, after) = (tail(text, in_bash.start), tail(text, in_bash.end));
    let word = in_bash.text(text);
    let token = match in_bash.token {
        Token::Redirect(_) if number_range_length(rest).is_some() => Token::Word,
        Token::Redirect(_) | Token::Ampersand | Token::Semicolon => {
            return operator(rest, in_bash).unwrap_or(in_bash);
        }
        Token::Plain | Token::Descriptor if number_range_length(after).is_some() => Token::Word,
        Token::Descriptor if word.len() > 1 && !word.starts_with('{') => Token::Plain,
        Token::Plain => match &*word {
            "end" => Token::Keyword(Keyword::End),
            "foreach" => Token::Keyword(Keyword::Foreach),
            "repeat" => Token::Keyword(Keyword::Repeat),
            // The first may be a pattern with a group, and the second may close `{ echo a}`.
            _ if after.starts_with('(') && !after.starts_with("()") || word.ends_with('}') => Token::Word,
            _ => Token::Plain,
        },
        other => other,
    };
    Lexeme { token, ..in_bash }
}

fn operator(rest: &str, at: Lexeme) -> Option<Lexeme> {
    OPERATORS.iter().find_map(|(spellings, token)| {
        let spelling = spellings.iter().find(|spelling| rest.starts_with(**spelling))?;
        Some(Lexeme { token: *token, start: at.start, end: at.start + spelling.len() })
    })
}

/// The length of the `<1-9>` or `<->` that `text` starts with.
pub fn number_range_length(text: &str) -> Option<usize> {
    let is_digit = |c: char| c.is_ascii_digit();
    let rest = text.strip_prefix('<')?.trim_start_matches(is_digit).strip_prefix('-')?;
    Some(text.len() - rest.trim_start_matches(is_digit).strip_prefix('>')?.len())
}

/// Whether a word ends before `rest`.
pub fn ends_word(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with([' ', '\t', '\n', ';', '&', '|', ')', '<', '>'])
}
