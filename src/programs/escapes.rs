//! Backslash escapes, as `$'...'`, `echo -e` and `printf` read them.

use std::iter::Peekable;
use std::str::Chars;

use crate::world::mark::{self, Mark, Marked};

const SIMPLE: &[(char, char)] = &[
    ('a', '\x07'),
    ('b', '\x08'),
    ('e', '\x1b'),
    ('E', '\x1b'),
    ('f', '\x0c'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
    ('v', '\x0b'),
    ('\\', '\\'),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escapes {
    /// `$'...'`: `\101`, and quotes may be escaped.
    C,
    /// A `printf` format: like `C`, but `\c` is no escape.
    Format,
    /// `echo -e`: `\0101`, and `\c` ends the output.
    Echo,
    /// `%b`: like `Echo`, and `\101` too.
    Argument,
    /// zsh's `print` and `$'...'`: `\101`, `\c` ends the output, and any other backslash is dropped.
    Print,
}

/// A NUL ends the text, as it does any shell word.
pub fn ansi_c(text: &str) -> String {
    up_to_nul(&decode(text, Escapes::C).0)
}

/// A NUL ends an argument. An unknown part after it stays, since it may stand for more arguments or lines.
pub fn up_to_nul(text: &str) -> String {
    let (start, rest) = text.split_once('\0').unwrap_or((text, ""));
    rest.unknowns().fold(start.to_owned(), |text, id| text + &id.text())
}

/// Also says whether the output was cut off.
pub fn decode(text: &str, escapes: Escapes) -> (String, bool) {
    let mut decoded = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    let mut is_cut = false;
    while let Some(c) = chars.next().filter(|_| !is_cut) {
        match c {
            '\\' if !matches!(escapes, Escapes::C | Escapes::Format) && chars.peek() == Some(&'c') => {
                is_cut = true
            }
            '\\' => decoded.push(escape(&mut chars, escapes).unwrap_or('\\')),
            _ => decoded.push(c),
        }
    }
    // Bytes that were spelled one by one may together be a character.
    (if decoded.is_exact() { mark::from_bytes(&mark::to_bytes(&decoded)) } else { decoded }, is_cut)
}

/// Like `decode`. `None` if the text has an escape that zsh reads in a way of its own.
pub fn in_zsh(text: &str, escapes: Escapes) -> Option<(String, bool)> {
    let is_own = |rest: &str| match rest.as_bytes() {
        [b'x' | b'u' | b'U', digits @ ..] => !digits.first().is_some_and(u8::is_ascii_hexdigit),
        [b'0', b'x' | b' ' | b'+' | b'-' | b'\t' | b'\n', ..] | [b'C' | b'M' | b'E', ..] => true,
        [b'\'' | b'"' | b'?' | b'c', ..] => escapes == Escapes::Format,
        _ => false,
    };
    (!text.replace(r"\\", "__").split('\\').skip(1).any(is_own)).then(|| decode(text, escapes))
}

/// bash's `$'...'` for a text with control characters. `None` if it has none.
pub fn with_controls_spelled(text: &str) -> Option<String> {
    let spelled = |c: char| match (SIMPLE.iter().rfind(|(_, meaning)| *meaning == c), Mark::of(c)) {
        (Some((letter, _)), _) => format!("\\{letter}"),
        (_, Some(Mark::Byte(byte))) => format!("\\{byte:03o}"),
        _ if c == '\'' => r"\'".to_owned(),
        _ if c.is_ascii_control() => format!("\\{:03o}", u32::from(c)),
        _ => c.to_string(),
    };
    let is_control = |c: char| c.is_ascii_control() || matches!(Mark::of(c), Some(Mark::Byte(_)));
    text.contains(is_control).then(|| format!("$'{}'", text.chars().map(spelled).collect::<String>()))
}

/// `None` if what follows the backslash is no escape. Nothing is consumed then.
fn escape(chars: &mut Peekable<Chars>, escapes: Escapes) -> Option<char> {
    let mut ahead = chars.clone();
    let byte = |code: u32| {
        if code as u8 <= 0x7F { char::from(code as u8) } else { Mark::Byte(code as u8).to_char() }
    };
    let decoded = match (ahead.next()?, escapes) {
        (quote @ ('\'' | '"' | '?'), Escapes::C | Escapes::Format) => quote,
        ('c', Escapes::C) => match ahead.next()? {
            '?' => '\x7f',
            letter => {
                ahead.next_if(|next| letter == '\\' && *next == '\\');
                char::from(letter.to_ascii_uppercase() as u8 & 0x1F)
            }
        },
        ('x', _) => byte(number(&mut ahead, 16, 2)?),
        ('u', _) => char::from_u32(number(&mut ahead, 16, 4)?)?,
        ('U', _) => char::from_u32(number(&mut ahead, 16, 8)?)?,
        ('0', Escapes::Echo | Escapes::Argument) => byte(number(&mut ahead, 8, 3).unwrap_or_default()),
        ('0'..='7', Escapes::C | Escapes::Format | Escapes::Argument | Escapes::Print) => {
            return number(chars, 8, 3).map(byte);
        }
        (letter, _) => match SIMPLE.iter().find(|(name, _)| *name == letter) {
            Some((_, meaning)) => *meaning,
            None => Some(letter).filter(|_| escapes == Escapes::Print)?,
        },
    };
    *chars = ahead;
    Some(decoded)
}

fn number(chars: &mut Peekable<Chars>, radix: u32, max_digits: usize) -> Option<u32> {
    let digits = std::iter::from_fn(|| chars.next_if(|c| c.is_digit(radix))?.to_digit(radix));
    digits.take(max_digits).reduce(|value, digit| value.wrapping_mul(radix).wrapping_add(digit))
}

/// One shell word that reads back as `text`.
pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_decode_as_in_bash() {
        assert_eq!(ansi_c(r"a\x2e\101\t\'\q\u00e9\xc3\xa9\0gone"), "a.A\t'\\qéé");
        assert_eq!(decode(r"\0101\101\cgone", Escapes::Echo), (r"A\101".to_owned(), true));
    }
}
