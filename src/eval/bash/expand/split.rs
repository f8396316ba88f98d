//! Splits expanded text into fields.

use crate::machine::Analysis;
use crate::syntax::Span;
use crate::syntax::bash::ast::{Part, PartKind, Word};
use crate::world::mark::{Marked, UnknownId};
use crate::world::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// Typed without quotes: globbed, but not split.
    Bare,
    /// What an unquoted expansion gave: split, then globbed.
    Result,
    /// What an unquoted substitution gave in zsh: split, but not globbed.
    Words,
    Quoted,
}

#[derive(Clone)]
pub enum Piece {
    Text(String, Quoting),
    /// Between the items of `$@` or `${a[@]}`.
    Break,
    /// zsh's `${^a}`: the rest of the word goes with each item.
    Each(Vec<Piece>),
}

impl Piece {
    pub fn splits_an_unknown(&self) -> bool {
        matches!(self, Self::Text(text, Quoting::Result | Quoting::Words) if text.unknown().is_some())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Text(text, _) => text.len(),
            Self::Break => 0,
            Self::Each(items) => items.iter().map(Self::len).sum(),
        }
    }

    pub fn keep_whole(&mut self) {
        match self {
            Self::Text(_, quoting @ Quoting::Result) => *quoting = Quoting::Bare,
            Self::Break => *self = Self::Text(" ".to_owned(), Quoting::Bare),
            _ => {}
        }
    }
}

/// `IFS`.
#[derive(Default)]
pub struct Separators(Option<String>);

impl Separators {
    pub fn new(text: &str) -> Self {
        Self(Some(text.to_owned()))
    }

    fn text(&self) -> &str {
        self.0.as_deref().unwrap_or(" \t\n")
    }

    pub fn unknown(&self) -> Option<UnknownId> {
        self.text().unknown()
    }

    /// What `$*` joins with.
    pub fn first(&self) -> String {
        self.text().chars().take(1).collect()
    }

    pub fn has(&self, c: char) -> bool {
        self.text().contains(c)
    }

    /// A run of these separates once; each of the others separates by itself.
    pub fn has_blank(&self, c: char) -> bool {
        matches!(c, ' ' | '\t' | '\n') && self.has(c)
    }

    pub fn split(&self, text: &str) -> Vec<String> {
        fields(vec![Piece::Text(text.to_owned(), Quoting::Result)], self)
            .into_iter()
            .map(Field::into_text)
            .collect()
    }
}

/// Runs of text, each with whether it was quoted.
#[derive(Default)]
pub struct Field(Vec<(String, bool)>);

impl Field {
    pub fn bare(text: String) -> Self {
        Self(vec![(text, false)])
    }

    pub fn quoted(text: String) -> Self {
        Self(vec![(text, true)])
    }

    /// Each character, with whether it was quoted.
    pub fn chars(&self) -> impl Iterator<Item = (char, bool)> {
        self.0.iter().flat_map(|(text, is_quoted)| text.chars().map(|c| (c, *is_quoted)))
    }

    pub fn has_unquoted(&self, characters: &[char]) -> bool {
        self.0.iter().any(|(text, is_quoted)| !is_quoted && text.contains(characters))
    }

    pub fn into_word(self, span: Span) -> Word {
        let part = |(text, is_quoted)| Part {
            kind: if is_quoted { PartKind::Quoted(text) } else { PartKind::Bare(text) },
            span,
        };
        Word { parts: self.0.into_iter().map(part).collect(), span }
    }

    pub fn into_text(self) -> String {
        self.0.into_iter().map(|(text, _)| text).reduce(|text, more| text + &more).unwrap_or_default()
    }

    pub fn escaped(&self) -> String {
        self.escaped_by(pattern::escape)
    }

    pub fn escaped_by(&self, escape: fn(&str) -> String) -> String {
        self.0.iter().map(|(text, is_quoted)| if *is_quoted { escape(text) } else { text.clone() }).collect()
    }

    /// `None` if it plainly holds no wildcard.
    pub fn pattern(&self) -> Option<String> {
        (self.has_unquoted(&['*', '?', '(']) || self.has_unquoted(&['[']) && self.has_unquoted(&[']']))
            .then(|| self.escaped())
    }
}

/// One field, for where bash does not split.
pub fn joined(pieces: Vec<Piece>) -> Field {
    let run = |piece| match piece {
        Piece::Text(text, quoting) => (text, matches!(quoting, Quoting::Quoted | Quoting::Words)),
        Piece::Break => (" ".to_owned(), true),
        Piece::Each(items) => {
            let texts: Vec<String> = items.into_iter().map(|item| joined(vec![item]).into_text()).collect();
            (texts.join(" "), true)
        }
    };
    Field(pieces.into_iter().map(run).collect())
}

/// A word for each combination of the items in `Piece::Each`. `None` if those are too many, or stand beside an array.
pub fn distributed(pieces: Vec<Piece>, analysis: &Analysis) -> Option<Vec<Vec<Piece>>> {
    if !pieces.iter().any(|piece| matches!(piece, Piece::Each(..))) {
        return Some(vec![pieces]);
    }
    let size = pieces.iter().map(|piece| 8 + piece.len()).sum::<usize>() / 16;
    pieces.into_iter().try_fold(vec![Vec::new()], |mut words: Vec<Vec<Piece>>, piece| match piece {
        Piece::Break => None,
        Piece::Text(..) => {
            words.iter_mut().for_each(|word| word.push(piece.clone()));
            Some(words)
        }
        Piece::Each(items) => {
            analysis.spend(words.len().saturating_mul(items.len()).saturating_mul(1 + size)).then(|| {
                let longer =
                    |word: &Vec<Piece>, item: &Piece| [word.as_slice(), std::slice::from_ref(item)].concat();
                words.iter().flat_map(|word| items.iter().map(move |item| longer(word, item))).collect()
            })
        }
    })
}

pub fn fields(pieces: Vec<Piece>, separators: &Separators) -> Vec<Field> {
    let mut splitter = Splitter::default();
    for piece in pieces {
        match piece {
            Piece::Break | Piece::Each(..) => {
                splitter.end_field();
                splitter.after_blanks = false;
            }
            Piece::Text(text, quoting @ (Quoting::Result | Quoting::Words)) => {
                splitter.split(&text, separators, quoting == Quoting::Words);
                // In zsh, `a:` is two fields under `IFS=:`.
                if quoting == Quoting::Words
                    && text.ends_with(|c| separators.has(c) && !separators.has_blank(c))
                {
                    splitter.add(String::new(), true);
                }
            }
            Piece::Text(text, quoting) => splitter.add(text, quoting == Quoting::Quoted),
        }
    }
    splitter.end_field();
    splitter.fields
}

#[derive(Default)]
struct Splitter {
    fields: Vec<Field>,
    current: Field,
    /// Blanks have just ended a field, so a separator that follows them ends no other.
    after_blanks: bool,
}

impl Splitter {
    fn add(&mut self, text: String, is_quoted: bool) {
        if is_quoted || !text.is_empty() {
            self.current.0.push((text, is_quoted));
            self.after_blanks = false;
        }
    }

    fn end_field(&mut self) {
        if !self.current.0.is_empty() {
            self.fields.push(std::mem::take(&mut self.current));
            self.after_blanks = true;
        }
    }

    fn split(&mut self, text: &str, separators: &Separators, is_literal: bool) {
        for run in text.split_inclusive(|c| separators.has(c)) {
            let mut chars = run.chars();
            let Some(separator) = chars.next_back().filter(|&last| separators.has(last)) else {
                return self.add(run.to_owned(), is_literal);
            };
            self.add(chars.as_str().to_owned(), is_literal && !chars.as_str().is_empty());
            // To bash, the `\r` of `IFS=$'\r\n'` is a blank too.
            if separators.has_blank(separator) || !is_literal && matches!(separator, '\x0b'..='\r') {
                self.end_field();
                continue;
            }
            if !self.after_blanks {
                self.fields.push(std::mem::take(&mut self.current));
            }
            self.after_blanks = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_merge_and_other_separators_do_not() {
        let cases: [(&str, &str, &[&str]); 5] = [
            (" \t\n", "  a \n b ", &["a", "b"]),
            (":", ":a::b:", &["", "a", "", "b"]),
            (": ", "a : b  c", &["a", "b", "c"]),
            ("", "a b", &["a b"]),
            (" ", "", &[]),
        ];
        for (separators, text, expected) in cases {
            assert_eq!(Separators::new(separators).split(text), expected, "{text:?}");
        }
    }
}
