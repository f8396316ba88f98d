//! Tokens between words, and pieces within them.
//!
//! The patterns are over bytes and repeat only single classes: logos turns any other loop into recursion.

use std::borrow::Cow;

use logos::Logos;

use super::ast::{CaseEnd, Connector, RedirectOperator};

/// A backslash before a line break, which bash drops before it looks for tokens.
pub const CONTINUATION: &str = "\\\n";

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(subpattern join = r"(\\\n)?")]
pub enum Token {
    #[regex(r"[ \t]+|\\\n")]
    #[regex(br"#[^\n]*", allow_greedy = true)]
    Blank,
    #[token("\n")]
    Newline,
    #[token(";")]
    Semicolon,
    #[token("&")]
    Ampersand,
    #[regex(r"&(?&join)&", |_| Connector::And)]
    #[regex(r"\|(?&join)\|", |_| Connector::Or)]
    Connector(Connector),
    #[regex(r"\|((?&join)&)?")]
    Pipe,
    #[regex(r";(?&join);", |_| CaseEnd::Break)]
    #[regex(r";(?&join)&", |_| CaseEnd::FallThrough)]
    #[regex(r";(?&join);(?&join)&", |_| CaseEnd::KeepMatching)]
    CaseEnd(CaseEnd),
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("<", |_| RedirectOperator::Read)]
    #[regex(r">((?&join)\|)?", |_| RedirectOperator::Write)]
    #[regex(r">(?&join)>", |_| RedirectOperator::Append)]
    #[regex(r"<(?&join)>", |_| RedirectOperator::ReadWrite)]
    #[regex(r"<(?&join)&", |_| RedirectOperator::DuplicateInput)]
    #[regex(r">(?&join)&", |_| RedirectOperator::DuplicateOutput)]
    #[regex(r"&(?&join)>", |_| RedirectOperator::WriteBoth)]
    #[regex(r"&(?&join)>(?&join)>", |_| RedirectOperator::AppendBoth)]
    #[regex(r"<(?&join)<((?&join)-)?", |_| RedirectOperator::Heredoc)]
    #[regex(r"<(?&join)<(?&join)<", |_| RedirectOperator::HereString)]
    Redirect(RedirectOperator),
    /// A whole word with no quoting and no `$`.
    #[regex(br#"[^ \t\n;&|()<>'"`$\\#][^ \t\n;&|()<>'"`$\\]*"#)]
    Plain,
    /// The start of any other word.
    #[regex(r#"['"`$\\]|[<>](?&join)\("#)]
    Word,
    Keyword(Keyword),
    /// The `2` of `2>`, or the `{name}` of `{name}>`.
    Descriptor,
    End,
}

/// A word that is reserved where a command may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Bang,
    Case,
    CloseBrace,
    CloseTest,
    Coproc,
    Do,
    Done,
    Elif,
    Else,
    /// Only in zsh, as are `Foreach` and `Repeat`.
    End,
    Esac,
    Fi,
    For,
    Foreach,
    Function,
    If,
    In,
    OpenBrace,
    OpenTest,
    Repeat,
    Select,
    Then,
    Time,
    Until,
    While,
}

impl Keyword {
    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "!" => Self::Bang,
            "case" => Self::Case,
            "}" => Self::CloseBrace,
            "]]" => Self::CloseTest,
            "coproc" => Self::Coproc,
            "do" => Self::Do,
            "done" => Self::Done,
            "elif" => Self::Elif,
            "else" => Self::Else,
            "esac" => Self::Esac,
            "fi" => Self::Fi,
            "for" => Self::For,
            "function" => Self::Function,
            "if" => Self::If,
            "in" => Self::In,
            "{" => Self::OpenBrace,
            "[[" => Self::OpenTest,
            "select" => Self::Select,
            "then" => Self::Then,
            "time" => Self::Time,
            "until" => Self::Until,
            "while" => Self::While,
            _ => return None,
        })
    }
}

impl Token {
    /// Whether a word starts here, in a place where no word is reserved.
    pub fn is_word(self) -> bool {
        matches!(self, Self::Plain | Self::Word | Self::Keyword(_))
    }
}

/// A token and where it lies.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub token: Token,
    pub start: usize,
    pub end: usize,
}

impl Lexeme {
    /// The first token at or after `start`, past blanks and comments.
    pub fn at(text: &str, mut start: usize) -> Self {
        loop {
            match first(tail(text, start)) {
                Some((Token::Blank, length)) => start += length,
                Some((Token::Plain, length)) => return Self::word(text, start, start + length),
                Some((token, length)) => return Self { token, start, end: start + length },
                None => return Self { token: Token::End, start, end: start },
            }
        }
    }

    /// Tells what a run of plain characters is, which depends on what follows it.
    fn word(text: &str, start: usize, mut end: usize) -> Self {
        while tail(text, end).starts_with(CONTINUATION) {
            end += CONTINUATION.len();
            if let Some((Token::Plain, length)) = first(tail(text, end)) {
                end += length;
            }
        }
        let mut lexeme = Self { token: Token::Plain, start, end };
        let word = lexeme.text(text);
        lexeme.token = match tail(text, end).as_bytes() {
            // Without extglob, which is how shells start, `!(list)` negates a subshell.
            [b'(', ..] if word == "!" => Token::Keyword(Keyword::Bang),
            [b'(', ..] if word.ends_with(EXTGLOB_OPERATORS) || word.ends_with('=') => Token::Word,
            [b'\'' | b'"' | b'`' | b'$' | b'\\' | b'#', ..] | [b'<' | b'>', b'(' | b'\\', ..] => Token::Word,
            [b'<' | b'>', ..] if is_descriptor(&word) => Token::Descriptor,
            _ => Keyword::named(&word).map_or(Token::Plain, Token::Keyword),
        };
        lexeme
    }

    pub fn text(self, text: &str) -> Cow<'_, str> {
        joined(text.get(self.start..self.end).unwrap_or_default())
    }
}

/// The characters that make an extglob group of a `(` after them.
pub const EXTGLOB_OPERATORS: [char; 5] = ['?', '*', '+', '@', '!'];

/// A piece of a word. What it means depends on the quoting around it.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(subpattern join = r"(\\\n)?")]
pub enum Piece {
    #[regex(br#"[^ \t\n;&|()<>'"`$\\\[\]}/:?]+"#)]
    Text,
    /// A character that ends or nests some kind of word, and is text in the others.
    #[regex(r"[ \t\n;&|()<>$\[\]}/:?]", |lexer| lexer.slice().first().copied())]
    Sign(u8),
    #[token("\\\n")]
    Continuation,
    #[token("\\")]
    Backslash,
    #[token("'")]
    SingleQuote,
    #[token("\"")]
    DoubleQuote,
    #[token("`")]
    Backtick,
    #[regex(r"\$(?&join)'")]
    DollarSingleQuote,
    #[regex(r#"\$(?&join)""#)]
    DollarDoubleQuote,
    #[regex(r"\$(?&join)\(")]
    DollarParen,
    #[regex(r"\$(?&join)\{")]
    DollarBrace,
    #[regex(r"\$(?&join)\[")]
    DollarBracket,
    /// `$` and the first character of a parameter's name.
    #[regex(r"\$(?&join)[A-Za-z0-9_@*#?$!-]")]
    DollarName,
    #[regex(r"<(?&join)\(")]
    ProcessOutput,
    #[regex(r">(?&join)\(")]
    ProcessInput,
}

/// The token that `text` starts with, and its length.
pub fn first<'s, T: Logos<'s, Source = [u8], Extras = ()>>(text: &'s str) -> Option<(T, usize)> {
    let mut lexer = T::lexer(text.as_bytes());
    let token = lexer.next()?.ok()?;
    Some((token, lexer.span().end))
}

pub fn tail(text: &str, start: usize) -> &str {
    text.get(start..).unwrap_or_default()
}

/// The text without its line continuations.
pub fn joined(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte == b'\\') { text.replace(CONTINUATION, "").into() } else { text.into() }
}

/// The length of the variable name that `text` starts with, line continuations included.
pub fn name_length(text: &str) -> usize {
    if !text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        return 0;
    }
    let mut rest = text.as_bytes();
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', after @ ..] | [b'\\', b'\n', after @ ..] = rest
    {
        rest = after;
    }
    text.len() - rest.len()
}

fn is_descriptor(word: &str) -> bool {
    match word.strip_prefix('{').and_then(|word| word.strip_suffix('}')) {
        Some(name) => name_length(name) > 0 && (name_length(name) == name.len() || name.ends_with(']')),
        None => word.bytes().all(|byte| byte.is_ascii_digit()) && word.parse::<i32>().is_ok(),
    }
}
