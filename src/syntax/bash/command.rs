//! Lists, pipelines, functions, and the choice between kinds of command.

use std::rc::Rc;

use chumsky::prelude::*;

use super::ast::{Argument, Command, CommandKind, List, Pipeline, Statement};
use super::heredoc::{self, Scope};
use super::input::{Input, Parsed, Reader, keyword, mismatch, picked, push, separated, token};
use super::lexer::{Keyword, Lexeme, Token};
use super::{compound, simple, word, zsh};

pub fn script(input: &mut Input) -> Parsed<List> {
    heredoc::scoped(input, Scope::Script, |input| input.parse(custom(list).then_ignore(token(Token::End))))
}

/// Any number of statements. It stops before the token that closes it.
pub fn list(input: &mut Input) -> Parsed<List> {
    let mut statements = Vec::new();
    separators(input)?;
    while starts_pipeline(input.token()) {
        push(&mut statements, statement(input)?);
        if !(input.accept(Token::Semicolon)
            || input.accept(Token::Ampersand)
            || input.token() == Token::Newline)
        {
            break;
        }
        let ends_line = input.token() == Token::Newline;
        separators(input)?;
        if ends_line && input.state().depth == 0 {
            input.state().complete_lines = input.at();
        }
    }
    let span = match statements.first().zip(statements.last()) {
        Some((first, last)) => first.span.to(last.span),
        None => input.since(usize::MAX),
    };
    Ok(List { statements, span })
}

/// Any number of line breaks, and the heredoc bodies after them.
pub fn newlines(input: &mut Input) -> Parsed<()> {
    while input.accept(Token::Newline) {
        heredoc::read_bodies(input)?;
    }
    Ok(())
}

/// Line breaks, and in zsh any number of semicolons among them.
pub fn separators(input: &mut Input) -> Parsed<()> {
    newlines(input)?;
    while input.is_zsh() && input.accept(Token::Semicolon) {
        newlines(input)?;
    }
    Ok(())
}

pub fn statement(input: &mut Input) -> Parsed<Statement> {
    let start = input.lexeme().start;
    let first = pipeline(input)?;
    let connector =
        picked(|token| if let Token::Connector(connector) = token { Some(connector) } else { None });
    let rest =
        input.parse(connector.then_ignore(custom(newlines)).then(custom(pipeline)).repeated().collect())?;
    Ok(Statement { first, rest, background: input.token() == Token::Ampersand, span: input.since(start) })
}

pub fn starts_pipeline(token: Token) -> bool {
    use Keyword::{Bang, Coproc, Foreach, Function, Repeat};
    starts_simple(token)
        || compound::rule(token).is_some()
        || matches!(token, Token::Keyword(Bang | Coproc | Foreach | Function | Repeat))
}

fn starts_simple(token: Token) -> bool {
    matches!(
        token,
        Token::Plain | Token::Word | Token::Descriptor | Token::Redirect(_) | Token::Keyword(Keyword::Time)
    )
}

fn pipeline(input: &mut Input) -> Parsed<Pipeline> {
    let start = input.lexeme().start;
    let (negated, prefixed) = prefixes(input);
    let commands = match input.token() {
        Token::Semicolon | Token::Newline | Token::End if prefixed => Vec::new(),
        _ => input.parse(separated(custom(command), token(Token::Pipe).then_ignore(custom(newlines))))?,
    };
    Ok(Pipeline { negated, commands, span: input.since(start) })
}

/// Reads `!` and `time`. Gives whether they negate, and whether there were any.
fn prefixes(input: &mut Input) -> (bool, bool) {
    let start = input.at();
    let mut negated = false;
    loop {
        if input.accept(Token::Keyword(Keyword::Bang)) {
            negated = !negated;
        } else if input.accept(Token::Keyword(Keyword::Time)) {
            for option in ["-p", "--"] {
                if input.lexeme().text(input.text()) == option {
                    input.accept(Token::Plain);
                }
            }
        } else {
            return (negated, input.at() > start);
        }
    }
}

pub fn command(input: &mut Input) -> Parsed<Command> {
    if input.is_zsh() {
        zsh::compound::split_off_brace(input);
        if input.token() == Token::Keyword(Keyword::Function) || zsh::compound::is_at_empty_parentheses(input)
        {
            let start = input.lexeme().start;
            return zsh::compound::function(input, Vec::new(), start);
        }
    }
    match input.token() {
        Token::Keyword(Keyword::Function) => keyword_function(input),
        Token::Keyword(Keyword::Coproc) => coproc(input),
        token if starts_simple(token) => simple_or_function(input),
        _ => compound::command(input),
    }
}

fn simple_or_function(input: &mut Input) -> Parsed<Command> {
    let start = input.lexeme().start;
    let command = simple::command(input)?;
    if input.token() != Token::Open {
        return Ok(command);
    }
    match &command.kind {
        CommandKind::Simple(simple)
            if input.is_zsh() && simple.assignments.is_empty() && command.redirects.is_empty() =>
        {
            let name = |argument: &Argument| match argument {
                Argument::Word(word) => word.as_literal(),
                Argument::Assignment(_) => None,
            };
            let names = simple.arguments.iter().map(name).collect::<Option<_>>();
            let names = names.unwrap_or_else(|| vec![input.source(start).to_owned()]);
            zsh::compound::function(input, names, start)
        }
        CommandKind::Simple(simple)
            if simple.arguments.len() == 1
                && simple.assignments.is_empty()
                && command.redirects.is_empty() =>
        {
            let name = input.source(start).to_owned();
            input.parse(token(Token::Open).then(token(Token::Close)))?;
            function_body(input, name, start)
        }
        _ => mismatch(),
    }
}

fn keyword_function(input: &mut Input) -> Parsed<Command> {
    let start = input.lexeme().start;
    let name = input.parse(keyword(Keyword::Function).ignore_then(custom(word::name)))?;
    if input.token() == Token::Open && second_token(input) == Token::Close {
        input.parse(token(Token::Open).then(token(Token::Close)))?;
    }
    function_body(input, name, start)
}

fn function_body(input: &mut Input, name: String, start: usize) -> Parsed<Command> {
    let body = input.parse(custom(newlines).ignore_then(custom(compound::command).map(Rc::new)))?;
    Ok(Command {
        kind: CommandKind::Function { name, body },
        redirects: Vec::new(),
        span: input.since(start),
    })
}

fn coproc(input: &mut Input) -> Parsed<Command> {
    let start = input.lexeme().start;
    input.take_token();
    // A word is the coprocess's name only before a compound command.
    if !input.is_zsh() && input.token() == Token::Plain && compound::rule(second_token(input)).is_some() {
        input.take_token();
    }
    let body = if starts_simple(input.token()) { simple::command(input) } else { compound::command(input) }?;
    Ok(Command { kind: CommandKind::Coproc(Box::new(body)), redirects: Vec::new(), span: input.since(start) })
}

fn second_token(input: &mut Input) -> Token {
    Lexeme::at(input.text(), input.lexeme().end).token
}
