//! Hides secrets in text that is sent or stored. Each module finds them by one kind of evidence.

mod commands;
mod known;
mod names;
mod shapes;
mod values;

use std::ops::Range;

use serde_json::Value;

use self::names::Secrecy;
use super::excerpt;

const HIDDEN: &str = "[masked]";

/// A shorter piece of a secret gives little away, and would match ordinary words.
const MIN_PIECE_CHARS: usize = 4;

/// Every method masks before it cuts.
#[derive(Clone, Default)]
pub struct Mask {
    key: Option<String>,
    /// The secrets in our environment and in the project's `.env` files.
    known: &'static [String],
}

impl Mask {
    pub fn new(key: Option<&str>) -> Self {
        Self { key: key.filter(|key| !key.is_empty()).map(Into::into), known: known::of_this_process() }
    }

    pub fn whole(&self, text: &str) -> String {
        hide(text, self.secrets_in(text))
    }

    /// For text that quotes `source` in parts. A cut may have taken half of a secret, or the name that announced it.
    pub fn quoting(&self, source: &str, text: &str) -> String {
        let mut secrets = self.secrets_in(text);
        let in_source = self.secrets_in(source).into_iter().filter_map(|secret| source.get(secret));
        for word in in_source.flat_map(str::split_whitespace).filter(|word| word.len() >= MIN_PIECE_CHARS) {
            let (head, tail) = (excerpt::first(word, MIN_PIECE_CHARS), excerpt::last(word, MIN_PIECE_CHARS));
            let shared = |(ours, theirs): (char, char)| (ours == theirs).then_some(ours.len_utf8());
            secrets.extend(text.match_indices(head).map(|(start, _)| {
                start..start + from(text, start).chars().zip(word.chars()).map_while(shared).sum::<usize>()
            }));
            secrets.extend(text.match_indices(tail).map(|(start, _)| {
                let end = start + tail.len();
                let before = text.get(..end).unwrap_or_default().chars().rev();
                end - before.zip(word.chars().rev()).map_while(shared).sum::<usize>()..end
            }));
        }
        hide(text, secrets)
    }

    pub fn head(&self, text: &str, limit: usize) -> String {
        excerpt::head(&self.whole(text), limit)
    }

    pub fn ends(&self, text: &str, head: usize, tail: usize) -> String {
        excerpt::ends(&self.whole(text), head, tail)
    }

    /// Masks each string by itself: once written as JSON, escapes would disguise a secret.
    pub fn json(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.whole(text).into(),
            Value::Array(items) => items.iter().map(|item| self.json(item)).collect(),
            Value::Object(fields) => {
                let is_path = |name: &str| name.ends_with("path");
                // What a tool writes into such a file is of no use to anyone who judges the call.
                let is_private = fields
                    .iter()
                    .any(|(name, value)| is_path(name) && value.as_str().is_some_and(names::holds_secrets));
                let field = |(name, value): (&String, &Value)| {
                    let hidden = is_private && !is_path(name)
                        || value.is_string() && names::secrecy(name) >= Secrecy::Sure;
                    (name.clone(), if hidden { HIDDEN.into() } else { self.json(value) })
                };
                fields.iter().map(field).collect()
            }
            other => other.clone(),
        }
    }

    fn secrets_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut secrets = evident_secrets(text);
        for value in self.key.iter().chain(self.known) {
            secrets.extend(text.match_indices(value.as_str()).map(|(start, _)| start..start + value.len()));
        }
        secrets
    }
}

/// The secrets that the text itself shows to be such.
fn evident_secrets(text: &str) -> Vec<Range<usize>> {
    let found = shapes::find(text).into_iter().chain(values::find(text)).chain(commands::find(text));
    // Each finder returns slices of the text, which spares them all the counting.
    let place = |secret: &str| {
        let start = secret.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
        Some(start..start + secret.len()).filter(|place| !place.is_empty() && place.end <= text.len())
    };
    found.filter_map(place).collect()
}

fn hide(text: &str, mut secrets: Vec<Range<usize>>) -> String {
    secrets.sort_by_key(|secret| secret.start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        if let Some(plain) = text.get(done..secret.start) {
            masked.extend([plain, HIDDEN]);
        }
        done = done.max(secret.end);
    }
    masked + from(text, done)
}

fn from(text: &str, start: usize) -> &str {
    text.get(start..).unwrap_or_default()
}

/// The text before the first character that `ends` it.
fn until(text: &str, ends: impl FnMut(char) -> bool) -> &str {
    text.split(ends).next().unwrap_or_default()
}

/// Each name or word, and the text after it.
fn words(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '+');
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = from(rest, rest.find(in_word)?);
        let word = until(rest, |c| !in_word(c));
        rest = from(rest, word.len());
        Some((word, rest))
    })
}

/// Is the word, in any letter case, in this list of words?
fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests;
