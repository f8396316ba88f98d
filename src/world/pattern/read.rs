//! From a pattern's text to its tokens.

use std::iter::Peekable;
use std::str::Chars;

use super::{Brackets, CharTest, Dialect, Member, Repeat, Token};

const MAX_GROUP_DEPTH: usize = 16;

const CLASSES: &[(&str, CharTest)] = &[
    ("alnum", char::is_alphanumeric),
    ("alpha", char::is_alphabetic),
    ("ascii", |c| c.is_ascii()),
    ("blank", |c| c == ' ' || c == '\t'),
    ("cntrl", char::is_control),
    ("digit", |c| c.is_ascii_digit()),
    ("graph", |c| !c.is_control() && !c.is_whitespace()),
    ("lower", char::is_lowercase),
    ("print", |c| !c.is_control()),
    ("punct", |c| c.is_ascii_punctuation()),
    ("space", char::is_whitespace),
    ("upper", char::is_uppercase),
    ("word", |c| c.is_alphanumeric() || c == '_'),
    ("xdigit", |c| c.is_ascii_hexdigit()),
];

pub(super) fn tokens(text: &str, dialect: Dialect) -> Vec<Token> {
    Reader { chars: text.chars().peekable(), dialect }.sequence(0)
}

struct Reader<'a> {
    chars: Peekable<Chars<'a>>,
    dialect: Dialect,
}

impl Reader<'_> {
    /// Reads to the end or, inside a group, up to `|` or `)`.
    fn sequence(&mut self, depth: usize) -> Vec<Token> {
        let mut tokens = Vec::new();
        while let Some(c) = self.chars.next_if(|&c| depth == 0 || !matches!(c, '|' | ')')) {
            let token = match self.opens_group(c) {
                Some(repeat) if depth < MAX_GROUP_DEPTH => self.group(repeat, depth),
                _ if Some(c) == self.dialect.escape => Token::Char(self.chars.next().unwrap_or(c)),
                _ if c == '*' => Token::Star,
                _ if c == '?' => Token::Any,
                _ if c == '[' => self.set().unwrap_or(Token::Char(c)),
                _ => Token::Char(c),
            };
            if !matches!((&token, tokens.last()), (Token::Star, Some(Token::Star))) {
                tokens.push(token);
            }
        }
        tokens
    }

    fn opens_group(&mut self, c: char) -> Option<Repeat> {
        let repeat = match c {
            '@' => Repeat::Once,
            '?' => Repeat::AtMostOnce,
            '*' => Repeat::AnyNumber,
            '+' => Repeat::AtLeastOnce,
            '!' => Repeat::Never,
            _ => return None,
        };
        (self.dialect.groups && self.chars.peek() == Some(&'(')).then_some(repeat)
    }

    fn group(&mut self, repeat: Repeat, depth: usize) -> Token {
        let mut options = Vec::new();
        while self.chars.next().is_some_and(|separator| separator != ')') {
            options.push(self.sequence(depth + 1));
        }
        Token::Group(repeat, options)
    }

    /// A bracket that is never closed is an ordinary character, so nothing is consumed then.
    fn set(&mut self) -> Option<Token> {
        // Bounded, so that a run of unclosed brackets is read in linear time.
        const MAX_MEMBERS: usize = 128;
        let posix = match self.dialect.brackets {
            Brackets::Literal => return None,
            brackets => brackets == Brackets::Posix,
        };
        let mut chars = self.chars.clone();
        let negated = posix && chars.next_if(|&c| c == '!' || c == '^').is_some();
        let mut members = Vec::new();
        while members.len() < MAX_MEMBERS {
            let low = match chars.next()? {
                ']' if !members.is_empty() => {
                    self.chars = chars;
                    return Some(Token::Set { negated, members });
                }
                '[' if posix && let Some(class) = class(&mut chars) => {
                    members.push(Member::Class(class));
                    continue;
                }
                '[' if posix && let Some(c) = collating(&mut chars) => c,
                c if Some(c) == self.dialect.escape => chars.next()?,
                c => c,
            };
            let mut ahead = chars.clone();
            let high = match (ahead.next(), ahead.next()) {
                (Some('-'), Some(high)) if high != ']' => {
                    chars = ahead;
                    if Some(high) == self.dialect.escape { chars.next()? } else { high }
                }
                _ => low,
            };
            members.push(Member::Range(low, high));
        }
        None
    }
}

/// Reads `:alpha:]`, after its opening bracket.
fn class(chars: &mut Peekable<Chars>) -> Option<CharTest> {
    CLASSES.iter().find_map(|(name, test)| {
        let mut ahead = chars.clone();
        [":", name, ":]"].into_iter().flat_map(str::chars).all(|wanted| ahead.next() == Some(wanted)).then(
            || {
                *chars = ahead;
                *test
            },
        )
    })
}

/// Reads `=a=]` or `.a.]`, after its opening bracket.
fn collating(chars: &mut Peekable<Chars>) -> Option<char> {
    let mut ahead = chars.clone();
    let (sign, c) = (ahead.next_if(|sign| matches!(sign, '=' | '.'))?, ahead.next()?);
    (ahead.next() == Some(sign) && ahead.next() == Some(']')).then(|| {
        *chars = ahead;
        c
    })
}
