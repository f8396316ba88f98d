//! The parser's state, and the primitives that join the lexers to chumsky.

use std::borrow::Cow;

use chumsky::input::{self, Checkpoint, InputRef};
use chumsky::inspector::Inspector;
use chumsky::prelude::*;

use super::excerpt::Origin;
use super::heredoc::Heredocs;
use super::lexer::{self, Keyword, Lexeme, Token};
use super::{Dialect, zsh};
use crate::syntax::{MAX_COMMAND_BYTES, MAX_DEPTH, MAX_TOKENS, ParseError, Span};

/// Nested constructs each look ahead over the same bytes. This caps the total.
const LOOKAHEAD_BYTES: usize = 8 * MAX_COMMAND_BYTES;

pub type Extra<'s> = extra::Full<EmptyErr, State<'s>, ()>;
pub type Input<'s, 'p> = InputRef<'s, 'p, &'s [u8], Extra<'s>>;

/// The cause of a failure is kept in the state.
pub type Parsed<T> = Result<T, EmptyErr>;

pub trait Rule<'s, T>: Parser<'s, &'s [u8], T, Extra<'s>> + Copy {}

impl<'s, T, P: Parser<'s, &'s [u8], T, Extra<'s>> + Copy> Rule<'s, T> for P {}

pub struct State<'s> {
    pub dialect: Dialect,
    pub text: &'s str,
    /// Set when `text` is an excerpt of the command.
    pub origin: Option<&'s Origin<'s>>,
    pub heredocs: Heredocs,
    pub depth: usize,
    pub lookahead_left: usize,
    pub tokens_left: usize,
    /// Where the last line that ended outside every construct ends.
    pub complete_lines: usize,
    at: usize,
    pub peeked: Option<Lexeme>,
    error: Option<ParseError>,
}

impl<'s> State<'s> {
    pub fn new(dialect: Dialect, text: &'s str) -> Self {
        Self {
            dialect,
            text,
            origin: None,
            heredocs: Heredocs::default(),
            depth: 0,
            lookahead_left: LOOKAHEAD_BYTES,
            tokens_left: MAX_TOKENS,
            complete_lines: 0,
            at: 0,
            peeked: None,
            error: None,
        }
    }

    /// Reads the whole text with one rule.
    pub fn run<T>(&mut self, rule: fn(&mut Input) -> Parsed<T>) -> Result<T, ParseError> {
        let output = custom(rule).parse_with_state(self.text.as_bytes(), self).into_output();
        match self.error {
            Some(error) => Err(error),
            None => output.ok_or_else(|| self.unexpected()),
        }
    }

    /// Where a range of `text` lies in the command.
    pub fn span(&self, start: usize, end: usize) -> Span {
        match self.origin {
            Some(origin) => Span::new(origin.locate(start), origin.locate(end)),
            None => Span::new(start, end),
        }
    }

    pub fn fail<T>(&mut self, error: ParseError) -> Parsed<T> {
        self.error.get_or_insert(error);
        Err(EmptyErr::default())
    }

    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// Forgets a syntax error that bash would only meet at run time. A limit stays broken.
    pub fn forgive(&mut self) -> Parsed<()> {
        self.error.take_if(|error| matches!(error, ParseError::Syntax(_)));
        if self.has_failed() { mismatch() } else { Ok(()) }
    }

    pub fn spend_lookahead(&mut self, bytes: usize) -> Parsed<()> {
        self.lookahead_left = self.lookahead_left.saturating_sub(bytes);
        if self.lookahead_left == 0 { self.too_deep() } else { Ok(()) }
    }

    pub fn spend_token(&mut self) -> Parsed<()> {
        self.tokens_left = self.tokens_left.saturating_sub(1);
        if self.tokens_left == 0 { self.fail(ParseError::TooLong) } else { Ok(()) }
    }

    fn too_deep<T>(&mut self) -> Parsed<T> {
        self.fail(ParseError::TooDeep(self.span(self.at, self.at)))
    }

    fn unexpected(&self) -> ParseError {
        let next = Lexeme::at(self.text, self.at);
        ParseError::Syntax(self.span(next.start, next.end))
    }
}

/// A rule that has consumed input is never undone: backtracking over it is the syntax error. So no byte is
/// parsed twice, whatever the grammar's alternatives are.
impl<'s> Inspector<'s, &'s [u8]> for State<'s> {
    type Checkpoint = ();

    fn on_token(&mut self, _: &u8) {}

    fn on_save<'p>(&self, _: &input::Cursor<'s, 'p, &'s [u8]>) {}

    fn on_rewind<'p>(&mut self, checkpoint: &Checkpoint<'s, 'p, &'s [u8], ()>) {
        if *checkpoint.cursor().inner() < self.at && !self.has_failed() {
            self.error = Some(self.unexpected());
        }
    }
}

/// Reading the input by tokens and by text.
pub trait Reader<'s> {
    fn at(&mut self) -> usize;

    fn text(&mut self) -> &'s str;

    fn is_zsh(&mut self) -> bool;

    fn advance(&mut self, bytes: usize);

    /// The next token, which is not consumed. After an error there are no more.
    fn lexeme(&mut self) -> Lexeme;

    /// The span from `start` to here.
    fn since(&mut self, start: usize) -> Span;

    /// Runs a rule one level deeper.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T>;

    fn rest(&mut self) -> &'s str {
        lexer::tail(self.text(), self.at())
    }

    /// The text from `start` to here.
    fn source(&mut self, start: usize) -> &'s str {
        self.text().get(start..self.at()).unwrap_or_default()
    }

    fn advance_to(&mut self, offset: usize) {
        let bytes = offset.saturating_sub(self.at());
        self.advance(bytes);
    }

    fn take(&mut self, bytes: usize) -> &'s str {
        let start = self.at();
        self.advance(bytes);
        self.source(start)
    }

    /// Consumes `prefix` if it is next, with no blank before it.
    fn eat(&mut self, prefix: &str) -> bool {
        while self.rest().starts_with(lexer::CONTINUATION) {
            self.advance(lexer::CONTINUATION.len());
        }
        let found = self.rest().starts_with(prefix);
        if found {
            self.advance(prefix.len());
        }
        found
    }

    fn require(&mut self, prefix: &str) -> Parsed<()> {
        if self.eat(prefix) { Ok(()) } else { mismatch() }
    }

    fn token(&mut self) -> Token {
        self.lexeme().token
    }

    /// Consumes the next token and gives its text.
    fn take_token(&mut self) -> Cow<'s, str> {
        let lexeme = self.lexeme();
        self.advance_to(lexeme.end);
        lexeme.text(self.text())
    }

    /// Consumes the next token if it is this one.
    fn accept(&mut self, token: Token) -> bool {
        let next = self.lexeme();
        if next.token == token {
            self.advance_to(next.end);
        }
        next.token == token
    }
}

impl<'s> Reader<'s> for Input<'s, '_> {
    fn at(&mut self) -> usize {
        self.state().at
    }

    fn text(&mut self) -> &'s str {
        self.state().text
    }

    fn is_zsh(&mut self) -> bool {
        self.state().dialect == Dialect::Zsh
    }

    fn advance(&mut self, bytes: usize) {
        for _ in 0..bytes {
            self.skip();
        }
        let state = self.state();
        state.at += bytes;
        state.peeked = None;
    }

    fn lexeme(&mut self) -> Lexeme {
        let state = self.state();
        if state.has_failed() {
            return Lexeme { token: Token::End, start: state.at, end: state.at };
        }
        *state.peeked.get_or_insert_with(|| match state.dialect {
            Dialect::Bash => Lexeme::at(state.text, state.at),
            Dialect::Zsh => zsh::lexer::lexeme(state.text, state.at),
        })
    }

    fn since(&mut self, start: usize) -> Span {
        let state = self.state();
        state.span(start.min(state.at), state.at)
    }

    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.state().depth == MAX_DEPTH {
            return self.state().too_deep();
        }
        self.state().depth += 1;
        let output = rule(self);
        self.state().depth -= 1;
        output
    }
}

/// The failure of a rule that does not match here.
pub fn mismatch<T>() -> Parsed<T> {
    Err(EmptyErr::default())
}

pub fn token<'s>(expected: Token) -> impl Rule<'s, ()> {
    custom(move |input: &mut Input<'s, '_>| if input.accept(expected) { Ok(()) } else { mismatch() })
}

pub fn keyword<'s>(expected: Keyword) -> impl Rule<'s, ()> {
    token(Token::Keyword(expected))
}

/// Consumes the next token if `pick` makes something of it.
pub fn picked<'s, T>(pick: fn(Token) -> Option<T>) -> impl Rule<'s, T> {
    custom(move |input: &mut Input<'s, '_>| {
        let output = pick(input.token()).ok_or_else(EmptyErr::default)?;
        input.take_token();
        Ok(output)
    })
}

/// One item or more, with a separator between them.
pub fn separated<'s, T>(item: impl Rule<'s, T>, separator: impl Rule<'s, ()>) -> impl Rule<'s, Vec<T>> {
    custom(move |input: &mut Input<'s, '_>| {
        let mut items = vec![input.parse(item)?];
        while input.parse(separator.or_not())?.is_some() {
            items.push(input.parse(item)?);
        }
        Ok(items)
    })
}

/// Most lists in a tree hold one item, and `Vec` would make room for four.
pub fn push<T>(items: &mut Vec<T>, item: T) {
    if items.is_empty() {
        items.reserve_exact(1);
    }
    items.push(item);
}
