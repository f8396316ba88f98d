//! Words: text, quoting, and where each kind of word ends.

use super::ast::{Part, PartKind, Word};
use super::input::{Input, Parsed, Reader, mismatch, push};
use super::lexer::{self, EXTGLOB_OPERATORS, Piece, Token};
use super::{parameter, substitution, zsh};
use crate::syntax::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    None,
    Double,
    /// Like `Double`, but `"` is plain text.
    Heredoc,
    /// The word of `"${name:-word}"`, and arithmetic: like `Double`, but quotes may open within it.
    Operand,
}

/// What ends a word. The end itself is not consumed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    /// A blank or an operator, outside extglob groups.
    Blank,
    /// As `Blank`, but `=(` opens a group too.
    BlankOutsideArray,
    /// As `Blank`, but any `(` opens a group, and `|` is text.
    RegexEnd,
    Quote,
    TextEnd,
    /// This and the next are for the inside of zsh's `${ }`, so the text's end ends them too.
    Slash,
    Colon,
    Brace,
    BraceOrSlash,
    /// A `}`, or a `:` that no `?` is waiting for.
    BraceOrColon,
    Bracket,
    BracketOrBrace,
    Paren,
    /// The `;` or `)` after a clause of `for (( ))`.
    Clause,
}

impl Until {
    fn is_blank(self) -> bool {
        matches!(self, Self::Blank | Self::BlankOutsideArray | Self::RegexEnd)
    }

    /// The signs that open and close a group, within which the word cannot end.
    fn group(self) -> Option<(u8, u8)> {
        match self {
            Self::Quote | Self::TextEnd | Self::Slash | Self::Brace | Self::BraceOrSlash => None,
            Self::BraceOrColon | Self::Colon => Some((b'?', b':')),
            Self::Bracket | Self::BracketOrBrace => Some((b'[', b']')),
            _ => Some((b'(', b')')),
        }
    }

    fn ends_at(self, sign: u8, in_group: bool) -> bool {
        match (self, sign) {
            (Self::Brace | Self::BraceOrSlash | Self::BraceOrColon | Self::BracketOrBrace, b'}') => true,
            _ if in_group => false,
            (Self::RegexEnd, b'|') => false,
            (_, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>') if self.is_blank() => {
                true
            }
            (Self::BraceOrSlash | Self::Slash, b'/') | (Self::BraceOrColon | Self::Colon, b':') => true,
            (Self::Bracket | Self::BracketOrBrace, b']') => true,
            (Self::Paren | Self::Clause, b')') | (Self::Clause, b';') => true,
            _ => false,
        }
    }
}

/// The next token, if it is a word.
pub fn word(input: &mut Input) -> Parsed<Word> {
    if input.token() == Token::Descriptor { mismatch() } else { operand(input) }
}

/// As `word`, in a place where the `2` of `2>` is a word too.
pub fn operand(input: &mut Input) -> Parsed<Word> {
    next(input, Until::Blank)
}

pub fn next(input: &mut Input, until: Until) -> Parsed<Word> {
    let next = input.lexeme();
    match next.token {
        Token::Plain | Token::Descriptor => {
            input.state().spend_token()?;
            let kind = PartKind::Bare(input.take_token().into_owned());
            let span = input.since(next.start);
            Ok(Word { parts: vec![Part { kind, span }], span })
        }
        Token::Word | Token::Keyword(_) => starting_at(input, next.start, until),
        _ => mismatch(),
    }
}

/// A word of at least one character. In zsh `()` ends a word before it starts, and a list of those would never end.
pub fn starting_at(input: &mut Input, start: usize, until: Until) -> Parsed<Word> {
    input.advance_to(start);
    let word = unquoted(input, until)?;
    if input.at() == start { mismatch() } else { Ok(word) }
}

/// The next word as it is written. Bash checks names only when it runs the command.
pub fn name(input: &mut Input) -> Parsed<String> {
    let start = input.lexeme().start;
    word(input)?;
    Ok(lexer::joined(input.source(start)).into_owned())
}

/// The word that starts right here, which may be empty.
pub fn unquoted(input: &mut Input, until: Until) -> Parsed<Word> {
    read(input, Quoting::None, until)
}

pub fn arithmetic(input: &mut Input, until: Until) -> Parsed<Word> {
    read(input, Quoting::Operand, until)
}

pub fn read(input: &mut Input, quoting: Quoting, until: Until) -> Parsed<Word> {
    Builder::new(quoting, until).word(input)
}

/// The value of an assignment. zsh lets no `}` at its end close a group.
pub fn assigned(input: &mut Input) -> Parsed<Word> {
    Builder { open_braces: usize::MAX / 2, ..Builder::new(Quoting::None, Until::Blank) }.word(input)
}

/// The one expansion or quoted string that starts here.
pub fn one_part(input: &mut Input, quoting: Quoting) -> Parsed<Word> {
    let start = input.at();
    let Some((piece, length)) = lexer::first(input.rest()) else { return mismatch() };
    let mut builder = Builder { piece_start: start, ..Builder::new(quoting, Until::TextEnd) };
    let text = input.take(length);
    builder.piece(input, piece, text)?;
    Ok(Word { parts: builder.parts, span: input.since(start) })
}

/// An unquoted heredoc's body. Bash expands it from the left, so what comes before a syntax error still runs.
pub fn heredoc_body(input: &mut Input) -> Parsed<Vec<Part>> {
    let mut builder = Builder::new(Quoting::Heredoc, Until::TextEnd);
    if builder.read(input).is_err() || input.state().has_failed() {
        input.state().forgive()?;
        let end = input.text().len();
        let span = input.state().span(builder.piece_start, end);
        builder.parts.push(Part { kind: PartKind::Invalid, span });
        // A failed rule may have left chumsky's cursor behind ours.
        while input.next().is_some() {}
    }
    Ok(builder.parts)
}

struct Builder {
    parts: Vec<Part>,
    quoting: Quoting,
    until: Until,
    open_groups: usize,
    /// Only zsh counts these.
    open_braces: usize,
    /// In `"${name:-'}'}"` the single quotes are text, yet they hide the brace.
    in_literal_quotes: bool,
    piece_start: usize,
}

impl Builder {
    fn new(quoting: Quoting, until: Until) -> Self {
        Self {
            parts: Vec::new(),
            quoting,
            until,
            open_groups: 0,
            open_braces: 0,
            in_literal_quotes: false,
            piece_start: 0,
        }
    }

    fn word(mut self, input: &mut Input) -> Parsed<Word> {
        input.state().spend_token()?;
        let start = input.at();
        self.read(input)?;
        Ok(Word { parts: self.parts, span: input.since(start) })
    }

    fn read(&mut self, input: &mut Input) -> Parsed<()> {
        let is_zsh = input.is_zsh();
        while let Some((piece, length)) = lexer::first(input.rest()) {
            self.piece_start = input.at();
            let (piece, length) = self.in_context(piece, length);
            let (piece, length) =
                if is_zsh { self.in_zsh(piece, length, input.rest()) } else { (piece, length) };
            if is_zsh && self.ends_in_zsh(piece, length, input.rest()) || self.ends_at(piece, is_zsh) {
                return Ok(());
            }
            let text = input.take(length);
            self.piece(input, piece, text)?;
        }
        let may_end = matches!(self.until, Until::TextEnd | Until::Slash | Until::Colon)
            || self.until.is_blank() && self.open_groups == 0;
        if may_end { Ok(()) } else { mismatch() }
    }

    /// Cuts a piece that means nothing here down to its first character.
    fn in_context(&self, piece: Piece, length: usize) -> (Piece, usize) {
        let in_string = matches!(self.quoting, Quoting::Double | Quoting::Heredoc) || self.in_literal_quotes;
        match piece {
            Piece::DollarSingleQuote | Piece::DollarDoubleQuote if in_string => (Piece::Text, 1),
            Piece::ProcessOutput | Piece::ProcessInput if !self.until.is_blank() || self.open_groups > 0 => {
                (Piece::Text, 1)
            }
            Piece::DoubleQuote if self.quoting == Quoting::Heredoc => (Piece::Text, 1),
            Piece::DoubleQuote | Piece::Sign(_) if self.in_literal_quotes => (Piece::Text, 1),
            _ => (piece, length),
        }
    }

    /// The piece that zsh sees at the start of `rest`, where bash sees this one.
    fn in_zsh(&self, piece: Piece, length: usize, rest: &str) -> (Piece, usize) {
        match piece {
            Piece::DollarName => (piece, 1),
            Piece::Sign(b'$') if zsh::expansion::follows_dollar(lexer::tail(rest, 1)) => {
                (Piece::DollarName, 1)
            }
            Piece::DollarDoubleQuote => (Piece::Text, 1),
            Piece::DollarSingleQuote if self.quoting == Quoting::Operand => (Piece::Text, 1),
            Piece::Sign(b'<') if let Some(length) = zsh::lexer::number_range_length(rest) => {
                (Piece::Text, length)
            }
            Piece::Text if self.parts.is_empty() && self.until.is_blank() && rest.starts_with("=(") => {
                (Piece::ProcessOutput, 2)
            }
            _ => (piece, length),
        }
    }

    /// A word ends before the `()` of a function, and before the `}` of `{ echo a}`.
    fn ends_in_zsh(&mut self, piece: Piece, length: usize, rest: &str) -> bool {
        match piece {
            _ if !self.until.is_blank() || self.open_groups > 0 => {}
            Piece::Text => self.open_braces += rest.bytes().take(length).filter(|byte| *byte == b'{').count(),
            Piece::Sign(b'}') if self.open_braces > 0 => self.open_braces -= 1,
            Piece::Sign(b'}') => {
                return !self.parts.is_empty() && zsh::lexer::ends_word(lexer::tail(rest, 1));
            }
            Piece::Sign(b'(') => {
                return rest.starts_with("()") && self.until == Until::Blank && !self.ends_with(&['=']);
            }
            _ => {}
        }
        false
    }

    fn ends_with(&self, characters: &[char]) -> bool {
        matches!(self.parts.last().map(|part| &part.kind), Some(PartKind::Bare(text)) if text.ends_with(characters))
    }

    /// Whether the word ends before this piece. Counts the groups that it opens and closes.
    fn ends_at(&mut self, piece: Piece, is_zsh: bool) -> bool {
        let Piece::Sign(sign) = piece else {
            return piece == Piece::DoubleQuote && self.until == Until::Quote;
        };
        match self.until.group() {
            Some((open, _)) if sign == open && (is_zsh || self.may_open_group()) => self.open_groups += 1,
            Some((_, close)) if sign == close && self.open_groups > 0 => self.open_groups -= 1,
            _ => return self.until.ends_at(sign, self.open_groups > 0),
        }
        false
    }

    fn may_open_group(&self) -> bool {
        match self.until {
            _ if self.open_groups > 0 => true,
            Until::Blank => self.ends_with(&EXTGLOB_OPERATORS),
            Until::BlankOutsideArray => self.ends_with(&EXTGLOB_OPERATORS) || self.ends_with(&['=']),
            _ => true,
        }
    }

    fn piece(&mut self, input: &mut Input, piece: Piece, text: &str) -> Parsed<()> {
        let kind = match piece {
            Piece::Continuation => return Ok(()),
            Piece::Text | Piece::Sign(_) => {
                self.text(input, text, self.quoting != Quoting::None);
                return Ok(());
            }
            // What zsh makes of a backslash at the very end depends on where the text came from.
            Piece::Backslash if input.is_zsh() && self.until.is_blank() && input.rest().is_empty() => {
                Ok(PartKind::Invalid)
            }
            Piece::Backslash => {
                self.escape(input);
                return Ok(());
            }
            Piece::SingleQuote => return self.single_quote(input),
            Piece::DollarSingleQuote => ansi_c(input),
            Piece::DoubleQuote | Piece::DollarDoubleQuote => double_quoted(input),
            Piece::Backtick => substitution::backticks(input, self.quoting == Quoting::Double),
            Piece::DollarParen => input.nested(substitution::dollar_paren),
            Piece::DollarBracket => input.nested(substitution::dollar_bracket).map(|kind| {
                // bash keeps the inner quotes of `"$["1"]"`, which are then an error.
                let has_quotes =
                    self.quoting != Quoting::None && input.source(self.piece_start).contains('"');
                if has_quotes && !input.is_zsh() { PartKind::Invalid } else { kind }
            }),
            Piece::DollarBrace if input.is_zsh() => {
                input.nested(|input| zsh::expansion::braced(input, self.quoting))
            }
            Piece::DollarName if input.is_zsh() => zsh::expansion::unbraced(input, self.quoting),
            Piece::DollarBrace => input.nested(|input| parameter::braced(input, self.quoting)),
            Piece::DollarName => Ok(parameter::unbraced(input)),
            Piece::ProcessOutput => input.nested(substitution::commands).map(PartKind::ProcessOutput),
            Piece::ProcessInput => input.nested(substitution::commands).map(PartKind::ProcessInput),
        }?;
        push(&mut self.parts, Part { kind, span: input.since(self.piece_start) });
        input.state().spend_token()
    }

    fn escape(&mut self, input: &mut Input) {
        let escaped = input.rest().chars().next().filter(|c| match self.quoting {
            Quoting::None => true,
            Quoting::Heredoc => "$`\\".contains(*c),
            Quoting::Double => "$`\\\"".contains(*c),
            Quoting::Operand => "$`\\\"}".contains(*c),
        });
        let text = match escaped {
            Some(c) => input.take(c.len_utf8()),
            None => {
                // The backslash stays, but the quote after it still pairs with no other.
                if self.quoting == Quoting::Operand && input.rest().starts_with('\'') {
                    input.advance(1);
                }
                input.source(self.piece_start)
            }
        };
        self.text(input, text, true);
    }

    fn single_quote(&mut self, input: &mut Input) -> Parsed<()> {
        if self.quoting != Quoting::None {
            self.in_literal_quotes ^= self.quoting == Quoting::Operand && !input.is_zsh();
            self.text(input, "'", true);
            return Ok(());
        }
        let Some((text, _)) = input.rest().split_once('\'') else { return mismatch() };
        input.advance(text.len() + 1);
        self.text(input, text, true);
        Ok(())
    }

    /// Adds text, to the last part if that is text of the same kind.
    fn text(&mut self, input: &mut Input, text: &str, quoted: bool) {
        let Span { start, end } = input.since(self.piece_start);
        match (self.parts.last_mut(), quoted) {
            (Some(Part { kind: PartKind::Bare(last), span }), false)
            | (Some(Part { kind: PartKind::Quoted(last), span }), true) => {
                last.push_str(text);
                span.end = end;
            }
            _ => {
                let kind = if quoted { PartKind::Quoted } else { PartKind::Bare };
                push(&mut self.parts, Part { kind: kind(text.to_owned()), span: Span::new(start, end) });
            }
        }
    }
}

fn double_quoted(input: &mut Input) -> Parsed<PartKind> {
    let word = read(input, Quoting::Double, Until::Quote)?;
    input.require("\"")?;
    Ok(PartKind::DoubleQuoted(word.parts))
}

fn ansi_c(input: &mut Input) -> Parsed<PartKind> {
    let Some(length) = unescaped(input.rest(), b'\'') else { return mismatch() };
    let text = input.take(length).to_owned();
    input.advance(1);
    Ok(PartKind::AnsiC(text))
}

/// The offset of the first `closer` that no backslash escapes.
pub fn unescaped(text: &str, closer: u8) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + memchr::memchr2(closer, b'\\', text.as_bytes().get(from..)?)?;
        if text.as_bytes().get(at) == Some(&closer) {
            return Some(at);
        }
        from = at + 2;
    }
}
