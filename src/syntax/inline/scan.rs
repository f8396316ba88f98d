//! Text to tokens, nested by their brackets. Each language scans its own strings and comments.

mod javascript;
mod perl;
mod python;
mod text;

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use logos::Logos;

use super::Language;
use crate::syntax::{MAX_DEPTH, MAX_TOKENS, ParseError, Span};

#[derive(Clone, Debug)]
pub struct Token<'s> {
    pub kind: TokenKind<'s>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TokenKind<'s> {
    Name(&'s str),
    Number(&'s str),
    Sign(&'s str),
    Text(Vec<Segment<'s>>),
    Group(Bracket, Vec<Token<'s>>),
    /// The start of a Python statement, with its indentation.
    Line(usize),
    /// Perl's `s///` and `tr///`, which change the variable that they work on.
    Edit,
    /// JavaScript's regular expression, and its flags.
    Regex(&'s str, &'s str),
    /// Perl's regular expression, or another term that holds no code.
    Opaque,
}

#[derive(Clone, Debug)]
pub enum Segment<'s> {
    Literal(String),
    Code(Vec<Token<'s>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
}

impl<'s> Token<'s> {
    /// The text of a name or a sign.
    pub fn spelling(&self) -> &'s str {
        match self.kind {
            TokenKind::Name(text) | TokenKind::Sign(text) => text,
            _ => "",
        }
    }

    pub fn group(&self, wanted: Bracket) -> Option<&[Token<'s>]> {
        match &self.kind {
            TokenKind::Group(bracket, tokens) if *bracket == wanted => Some(tokens),
            _ => None,
        }
    }
}

/// The tokens that the languages share. Like theirs, its patterns repeat only single classes of bytes, since
/// logos turns any other loop into recursion.
#[derive(Logos, Clone, Copy)]
#[logos(utf8 = false)]
enum Common {
    #[regex(r"[ \t\r\n\x0c]|[ \t]+|\\\r?\n", priority = 3)]
    Blank,
    #[regex(br"[A-Za-z_\x80-\xff][A-Za-z0-9_\x80-\xff]*")]
    Name,
    #[regex(r"[0-9][A-Za-z0-9_]*(\.[0-9]+)?")]
    Number,
    #[token("(", |_| Bracket::Round)]
    #[token("[", |_| Bracket::Square)]
    #[token("{", |_| Bracket::Curly)]
    Open(Bracket),
    #[token(")", |_| Bracket::Round)]
    #[token("]", |_| Bracket::Square)]
    #[token("}", |_| Bracket::Curly)]
    Close(Bracket),
    #[regex(r"[-+*/%.:<>|&^]=|[=!]==?|(\|\||&&|\?\?|//|\*\*|<<|>>)=?|=>|->|[=!]~|\+\+|--|\.\.\.?|\?\.|<=>")]
    #[regex(br"[\x00-\x7f]", priority = 0)]
    Sign,
}

type Scanned<T> = Result<T, ParseError>;

pub fn tokens(text: &str, language: Language) -> Scanned<Vec<Token<'_>>> {
    let tokens_left = Rc::new(Cell::new(MAX_TOKENS));
    Scanner { text, at: 0, depth: 0, tokens_left, language, taken: None }.until(End::Text)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Text,
    /// It is consumed.
    Bracket(Bracket),
    /// The `}`, `!` or `:` after the code in an f-string. It is not consumed.
    Field,
}

struct Scanner<'s> {
    text: &'s str,
    at: usize,
    depth: usize,
    /// Shared with the scanners of code inside strings.
    tokens_left: Rc<Cell<usize>>,
    language: Language,
    /// Lines ahead that were already read as Perl heredocs.
    taken: Option<Range<usize>>,
}

impl<'s> Scanner<'s> {
    fn until(&mut self, end: End) -> Scanned<Vec<Token<'s>>> {
        let mut tokens = Vec::new();
        loop {
            if let Some(taken) = self.taken.take_if(|taken| taken.start <= self.at) {
                self.at = self.at.max(taken.end);
            }
            let start = self.at;
            let rest = self.rest();
            if end == End::Field && rest.starts_with(['}', '!', ':']) && !rest.starts_with("!=") {
                return Ok(tokens);
            }
            let own = match self.language {
                Language::Python => python::scan(self, &tokens),
                Language::JavaScript => javascript::scan(self, &tokens),
                Language::Perl => perl::scan(self, &tokens),
            }?;
            let kind = if self.at > start {
                own
            } else {
                match self.next() {
                    Some((Common::Blank, _)) => None,
                    Some((Common::Name, text)) => Some(TokenKind::Name(text)),
                    Some((Common::Number, text)) => Some(TokenKind::Number(text)),
                    Some((Common::Sign, text)) => Some(TokenKind::Sign(text)),
                    Some((Common::Open(bracket), _)) => Some(self.group(bracket)?),
                    Some((Common::Close(bracket), _)) if end == End::Bracket(bracket) => return Ok(tokens),
                    None if end == End::Text => return Ok(tokens),
                    Some((Common::Close(_), _)) | None => return Err(self.error_since(start)),
                }
            };
            if let Some(kind) = kind {
                self.tokens_left.set(self.tokens_left.get().checked_sub(1).ok_or(ParseError::TooLong)?);
                tokens.push(Token { kind, span: Span::new(start, self.at) });
            }
        }
    }

    fn nested(&mut self, end: End) -> Scanned<Vec<Token<'s>>> {
        if self.depth == MAX_DEPTH {
            return Err(ParseError::TooDeep(Span::new(self.at, self.at)));
        }
        self.depth += 1;
        let tokens = self.until(end);
        self.depth -= 1;
        tokens
    }

    /// Starts after the opening bracket.
    fn group(&mut self, bracket: Bracket) -> Scanned<TokenKind<'s>> {
        Ok(TokenKind::Group(bracket, self.nested(End::Bracket(bracket))?))
    }

    fn rest(&self) -> &'s str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn peek<T: Logos<'s, Source = [u8], Extras = ()>>(&self) -> Option<(T, &'s str)> {
        let mut lexer = T::lexer(self.rest().as_bytes());
        let token = lexer.next()?.ok()?;
        Some((token, self.rest().get(lexer.span())?))
    }

    fn next<T: Logos<'s, Source = [u8], Extras = ()>>(&mut self) -> Option<(T, &'s str)> {
        self.peek().inspect(|(_, text)| self.at += text.len())
    }

    fn next_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        if found {
            self.at += prefix.len();
        }
        found
    }

    /// Moves to `needle`, or to the end if there is none.
    fn skip_to(&mut self, needle: &str) {
        self.at +=
            memchr::memmem::find(self.rest().as_bytes(), needle.as_bytes()).unwrap_or(self.rest().len());
    }

    fn error_since(&self, start: usize) -> ParseError {
        ParseError::Syntax(Span::new(start, self.at))
    }
}
