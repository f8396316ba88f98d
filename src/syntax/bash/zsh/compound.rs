//! zsh's compound commands. Most have a short form beside the one that bash knows, and any body may be empty.

use std::rc::Rc;

use chumsky::prelude::*;

use super::ast::Compound;
use super::scan::{self, Within};
use crate::syntax::bash::ast::{Branch, CaseArm, CaseEnd, Command, CommandKind, Connector, List, Word};
use crate::syntax::bash::command::{self, list, newlines, separators};
use crate::syntax::bash::compound::{self, KindRule};
use crate::syntax::bash::input::{Input, Parsed, Reader, keyword, mismatch, token};
use crate::syntax::bash::lexer::{Keyword, Token, tail};
use crate::syntax::bash::simple;
use crate::syntax::bash::word::{self as words, Until};

const OPEN_BRACE: Token = Token::Keyword(Keyword::OpenBrace);

/// The rule for what follows `token`, where it is not bash's.
pub fn rule(token: Token) -> Option<KindRule> {
    Some(match token {
        OPEN_BRACE => group,
        Token::Keyword(Keyword::If) => if_clause,
        Token::Keyword(Keyword::While) => |input| while_loop(input, false),
        Token::Keyword(Keyword::Until) => |input| while_loop(input, true),
        Token::Keyword(Keyword::For) => for_loop,
        Token::Keyword(Keyword::Foreach) => foreach_loop,
        Token::Keyword(Keyword::Repeat) => repeat_loop,
        Token::Keyword(Keyword::Select) => select_loop,
        Token::Keyword(Keyword::Case) => case_clause,
        _ => return None,
    })
}

/// Where a command may start, `{echo` is a brace and a word.
pub fn split_off_brace(input: &mut Input) {
    let next = input.lexeme();
    if matches!(next.token, Token::Plain | Token::Word) && tail(input.text(), next.start).starts_with('{') {
        input.state().peeked =
            Some(crate::syntax::bash::lexer::Lexeme { token: OPEN_BRACE, end: next.start + 1, ..next });
    }
}

/// Whether a word is next, in a place where a `(` opens a pattern's group.
pub fn starts_word(input: &mut Input) -> bool {
    match input.token() {
        Token::Open => !is_at_empty_parentheses(input),
        token => token.is_word(),
    }
}

pub fn word(input: &mut Input) -> Parsed<Word> {
    let next = input.lexeme();
    if next.token != Token::Open {
        return words::operand(input);
    }
    words::starting_at(input, next.start, Until::Blank)
}

/// The words up to the end of a command, which a `}` is too.
fn arguments(input: &mut Input) -> Parsed<Vec<Word>> {
    let mut arguments = Vec::new();
    while starts_word(input) && input.token() != Token::Keyword(Keyword::CloseBrace) {
        arguments.push(word(input)?);
    }
    Ok(arguments)
}

pub fn is_at_empty_parentheses(input: &mut Input) -> bool {
    tail(input.text(), input.lexeme().start).starts_with("()")
}

fn list_until(input: &mut Input, closer: Keyword) -> Parsed<List> {
    input.parse(custom(list).then_ignore(keyword(closer)))
}

fn braced(input: &mut Input) -> Parsed<Option<List>> {
    split_off_brace(input);
    input.accept(OPEN_BRACE).then(|| list_until(input, Keyword::CloseBrace)).transpose()
}

/// The body of a short form: one statement, or none.
fn short_body(input: &mut Input) -> Parsed<List> {
    let start = input.lexeme().start;
    let statement = command::starts_pipeline(input.token()).then(|| command::statement(input)).transpose()?;
    // A `&` after it belongs to the whole construct.
    let statement =
        statement.map(|statement| crate::syntax::bash::ast::Statement { background: false, ..statement });
    Ok(List { statements: Vec::from_iter(statement), span: input.since(start) })
}

fn group(input: &mut Input) -> Parsed<CommandKind> {
    let body = list_until(input, Keyword::CloseBrace)?;
    if input.lexeme().text(input.text()) != "always" {
        return Ok(CommandKind::Group(body));
    }
    input.take_token();
    separators(input)?;
    let Some(cleanup) = braced(input)? else { return mismatch() };
    Ok(CommandKind::Zsh(Compound::Always { body, cleanup }))
}

fn if_clause(input: &mut Input) -> Parsed<CommandKind> {
    let mut branches = Vec::new();
    let is_braced = loop {
        let condition = list(input)?;
        let (body, is_braced) = if input.accept(Token::Keyword(Keyword::Then)) {
            (list(input)?, false)
        } else if let Some(body) = braced(input)? {
            (body, true)
        } else {
            let body = short_body(input)?;
            if body.statements.is_empty() {
                return mismatch();
            }
            branches.push(Branch { condition, body });
            return Ok(CommandKind::If { branches, otherwise: None });
        };
        branches.push(Branch { condition, body });
        if !input.accept(Token::Keyword(Keyword::Elif)) {
            break is_braced;
        }
    };
    let mut otherwise = None;
    if input.accept(Token::Keyword(Keyword::Else)) {
        separators(input)?;
        let body = if is_braced { braced(input)? } else { None };
        otherwise = Some(body.map_or_else(|| list_until(input, Keyword::Fi), Ok)?);
    } else if !is_braced {
        input.parse(keyword(Keyword::Fi))?;
    }
    Ok(CommandKind::If { branches, otherwise })
}

pub fn loop_body(input: &mut Input) -> Parsed<List> {
    separators(input)?;
    if input.accept(Token::Keyword(Keyword::Do)) {
        return list_until(input, Keyword::Done);
    }
    braced(input)?.map_or_else(|| short_body(input), Ok)
}

fn while_loop(input: &mut Input, until: bool) -> Parsed<CommandKind> {
    let condition = list(input)?;
    Ok(CommandKind::While { until, branch: Branch { condition, body: loop_body(input)? } })
}

/// `names in words`, `names (words)`, or only `names`.
fn loop_header(input: &mut Input) -> Parsed<(Vec<String>, Option<Vec<Word>>)> {
    let mut names = vec![words::name(input)?];
    while input.token() == Token::Plain {
        names.push(words::name(input)?);
    }
    newlines(input)?;
    if input.accept(Token::Keyword(Keyword::In)) {
        return Ok((names, Some(arguments(input)?)));
    }
    if is_at_empty_parentheses(input) || !input.accept(Token::Open) {
        return Ok((names, None));
    }
    let mut listed = Vec::new();
    loop {
        separators(input)?;
        if input.accept(Token::Close) {
            return Ok((names, Some(listed)));
        }
        listed.push(word(input)?);
    }
}

fn word_loop((names, words): (Vec<String>, Option<Vec<Word>>), body: List) -> CommandKind {
    match <[String; 1]>::try_from(names) {
        Ok([name]) => CommandKind::For { name, words, body },
        Err(names) => CommandKind::Zsh(Compound::ForSeveral { names, words, body }),
    }
}

fn for_loop(input: &mut Input) -> Parsed<CommandKind> {
    if input.accept(Token::Open) {
        return compound::arithmetic_for(input);
    }
    let header = loop_header(input)?;
    Ok(word_loop(header, loop_body(input)?))
}

fn foreach_loop(input: &mut Input) -> Parsed<CommandKind> {
    let header = loop_header(input)?;
    separators(input)?;
    let is_long = matches!(input.token(), Token::Keyword(Keyword::Do) | OPEN_BRACE);
    Ok(word_loop(header, if is_long { loop_body(input) } else { list_until(input, Keyword::End) }?))
}

fn select_loop(input: &mut Input) -> Parsed<CommandKind> {
    let (names, words) = loop_header(input)?;
    Ok(CommandKind::Select { name: names.concat(), words, body: loop_body(input)? })
}

fn repeat_loop(input: &mut Input) -> Parsed<CommandKind> {
    let count = word(input)?;
    Ok(CommandKind::Zsh(Compound::Repeat { count, body: loop_body(input)? }))
}

fn case_clause(input: &mut Input) -> Parsed<CommandKind> {
    let subject = word(input)?;
    separators(input)?;
    let closer = Token::Keyword(if input.accept(OPEN_BRACE) {
        Keyword::CloseBrace
    } else {
        input.parse(keyword(Keyword::In)).map(|()| Keyword::Esac)?
    });
    let mut arms = Vec::new();
    loop {
        separators(input)?;
        if input.accept(closer) {
            return Ok(CommandKind::Case { subject, arms });
        }
        let start = input.lexeme().start;
        let (patterns, body) = (patterns(input)?, list(input)?);
        let end = match input.token() {
            Token::CaseEnd(end) => input.parse(token(Token::CaseEnd(end))).map(|()| end)?,
            next if next == closer => CaseEnd::Break,
            _ => return mismatch(),
        };
        arms.push(CaseArm { patterns, body, end, span: input.since(start) });
    }
}

/// Up to and with the `)`. Any pattern may be empty.
fn patterns(input: &mut Input) -> Parsed<Vec<Word>> {
    if input.token() == Token::Open && !is_at_leading_group(input)? {
        input.take_token();
    }
    let mut patterns = Vec::new();
    loop {
        let empty = Word { parts: Vec::new(), span: input.since(usize::MAX) };
        patterns.push(if starts_word(input) { word(input)? } else { empty.clone() });
        if input.accept(Token::Connector(Connector::Or)) {
            patterns.push(empty);
        } else if !input.accept(Token::Pipe) {
            return input.parse(token(Token::Close)).map(|()| patterns);
        }
    }
}

/// The first `(` of `(a|b)c)` is part of the pattern. That of `(a|b) c` is not.
fn is_at_leading_group(input: &mut Input) -> Parsed<bool> {
    let inside = tail(input.text(), input.lexeme().end);
    let closed = scan::closer(inside, Within::Parentheses, &[]);
    let (Ok(length) | Err(length)) = closed;
    let after = tail(inside, length + 1);
    let again = scan::closer(after, Within::Parentheses, b" \t\n;");
    let (Ok(further) | Err(further)) = again;
    input.state().spend_lookahead(length + further)?;
    Ok(again.is_ok() || tail(after, further).trim_start_matches([' ', '\t']).starts_with([')', '|']))
}

/// Starts at `function`, or at the `()` after the names.
pub fn function(input: &mut Input, mut names: Vec<String>, start: usize) -> Parsed<Command> {
    if input.accept(Token::Keyword(Keyword::Function)) {
        split_off_brace(input);
        while input.token().is_word() && input.token() != OPEN_BRACE {
            names.push(words::name(input)?);
            split_off_brace(input);
        }
    }
    if input.accept(Token::Open) {
        input.parse(token(Token::Close))?;
    }
    separators(input)?;
    let body = Rc::new(input.nested(command::command)?);
    let mut redirects = Vec::new();
    let kind = if names.is_empty() {
        let arguments = arguments(input)?;
        redirects = input.parse(custom(simple::redirect).repeated().collect())?;
        CommandKind::Zsh(Compound::Anonymous { body, arguments })
    } else {
        CommandKind::Function { name: names.join(" "), body }
    };
    Ok(Command { kind, redirects, span: input.since(start) })
}
