//! Simple commands: assignments, arguments and redirections.

use chumsky::prelude::*;

use super::ast::{
    Argument, Assigned, Assignment, Command, CommandKind, Descriptor, Element, Redirect, RedirectOperator,
    Simple, Word,
};
use super::command::separators;
use super::input::{Input, Parsed, Reader, mismatch, push, token};
use super::lexer::{self, Keyword, Token};
use super::word::{self, Until};
use super::{heredoc, lookahead, zsh};

/// How the next word of a simple command is read, which its first word decides.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    BeforeName,
    Declaration,
    /// `name=(a b)` is one word here.
    Code,
    Argument,
}

impl Position {
    fn after(name: &Word, is_zsh: bool) -> Self {
        match name.as_bare() {
            Some("integer" | "float" | "private") if is_zsh => Self::Declaration,
            Some("declare" | "typeset" | "local" | "export" | "readonly") => Self::Declaration,
            Some("eval" | "let" | "alias") => Self::Code,
            _ => Self::Argument,
        }
    }
}

pub fn command(input: &mut Input) -> Parsed<Command> {
    let start = input.lexeme().start;
    let mut simple = Simple::default();
    let mut redirects = Vec::new();
    let mut position = Position::BeforeName;
    loop {
        let ends_group = input.is_zsh() && input.token() == Token::Keyword(Keyword::CloseBrace);
        match input.token() {
            Token::Descriptor | Token::Redirect(_) => push(&mut redirects, redirect(input)?),
            token if token.is_word() && !ends_group => position = argument(input, position, &mut simple)?,
            Token::Open
                if input.is_zsh()
                    && position != Position::BeforeName
                    && zsh::compound::starts_word(input) =>
            {
                simple.arguments.push(Argument::Word(zsh::compound::word(input)?));
            }
            _ => {
                // Spare room here would be half the memory of a script of short commands.
                simple.arguments.shrink_to_fit();
                return Ok(Command {
                    kind: CommandKind::Simple(simple),
                    redirects,
                    span: input.since(start),
                });
            }
        }
    }
}

/// Adds one word or assignment to `simple`, and gives the position after it.
fn argument(input: &mut Input, position: Position, simple: &mut Simple) -> Parsed<Position> {
    match position {
        Position::BeforeName if starts_assignment(input)? => {
            push(&mut simple.assignments, assignment(input)?)
        }
        Position::BeforeName => {
            let name = word::word(input)?;
            let position = Position::after(&name, input.is_zsh());
            push(&mut simple.arguments, Argument::Word(name));
            return Ok(position);
        }
        Position::Declaration if starts_assignment(input)? => {
            simple.arguments.push(Argument::Assignment(assignment(input)?));
        }
        Position::Code => simple.arguments.push(Argument::Word(word::next(input, Until::BlankOutsideArray)?)),
        Position::Declaration | Position::Argument => {
            simple.arguments.push(Argument::Word(word::word(input)?))
        }
    }
    Ok(position)
}

fn starts_assignment(input: &mut Input) -> Parsed<bool> {
    let start = input.lexeme().start;
    let name = assigned_name_length(input, start);
    Ok(name > 0 && lookahead::is_assignment(input, start + name)?)
}

/// In zsh, `1=a` sets the first argument.
fn assigned_name_length(input: &mut Input, start: usize) -> usize {
    let text = lexer::tail(input.text(), start);
    let digits = if input.is_zsh() { text.bytes().take_while(u8::is_ascii_digit).count() } else { 0 };
    digits.max(lexer::name_length(text))
}

fn assignment(input: &mut Input) -> Parsed<Assignment> {
    let start = input.lexeme().start;
    input.advance_to(start);
    let length = assigned_name_length(input, start);
    let name = lexer::joined(input.take(length)).into_owned();
    let zsh_index = if input.is_zsh() { zsh::expansion::subscript(input, &[])? } else { None };
    let (index, append) = subscript_and_operator(input)?;
    let index = zsh_index.or(index);
    let value = if input.eat("(") {
        Assigned::Array(array(input)?)
    } else {
        Assigned::Scalar(word::assigned(input)?)
    };
    Ok(Assignment { name, index, append, value, span: input.since(start) })
}

/// Reads `[index]+=`, where only the `=` is required.
fn subscript_and_operator(input: &mut Input) -> Parsed<(Option<Word>, bool)> {
    let mut index = None;
    if input.eat("[") {
        index = Some(word::unquoted(input, Until::Bracket)?);
        input.require("]")?;
    }
    let append = input.eat("+");
    input.require("=")?;
    Ok((index, append))
}

fn array(input: &mut Input) -> Parsed<Vec<Element>> {
    let elements = custom(element).then_ignore(custom(separators)).repeated().collect();
    let elements = input.parse(elements.delimited_by(custom(separators), token(Token::Close)))?;
    // In `a=(b)c` the parentheses are no array, and `c` is no command.
    let next = input.lexeme();
    if next.token.is_word() && next.start == input.at() && !input.is_zsh() {
        mismatch()
    } else {
        Ok(elements)
    }
}

fn element(input: &mut Input) -> Parsed<Element> {
    let start = input.lexeme().start;
    if !(lexer::tail(input.text(), start).starts_with('[') && lookahead::is_assignment(input, start)?) {
        let value = if input.is_zsh() { zsh::compound::word(input) } else { word::word(input) }?;
        return Ok(Element { key: None, append: false, value });
    }
    input.advance_to(start);
    let (key, append) = subscript_and_operator(input)?;
    Ok(Element { key, append, value: word::unquoted(input, Until::Blank)? })
}

pub fn redirect(input: &mut Input) -> Parsed<Redirect> {
    let start = input.lexeme().start;
    let descriptor = (input.token() == Token::Descriptor).then(|| descriptor(&input.take_token()));
    let Token::Redirect(operator) = input.token() else { return mismatch() };
    let strips_tabs = input.take_token().ends_with('-');
    let target = match operator {
        RedirectOperator::Heredoc => heredoc::announce(input, strips_tabs)?,
        RedirectOperator::DuplicateInput | RedirectOperator::DuplicateOutput => word::operand(input)?,
        _ => word::word(input)?,
    };
    Ok(Redirect { descriptor, operator, target, span: input.since(start) })
}

fn descriptor(text: &str) -> Descriptor {
    text.parse()
        .map_or_else(|_| Descriptor::Variable(text.trim_matches(['{', '}']).to_owned()), Descriptor::Number)
}
