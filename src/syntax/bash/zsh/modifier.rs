//! `:h`, `:t`, `:s/a/b/` and their kin, after a parameter or in a pattern's qualifiers.

use super::ast::Modifier;

/// The modifiers that `text` starts with, and the text after them. Without braces, the digits of `$f:h2` are text.
pub fn leading(mut text: &str, is_braced: bool) -> (Vec<Modifier>, &str) {
    let mut modifiers = Vec::new();
    while let Some((modifier, rest)) = text.strip_prefix(':').and_then(|rest| one(rest, is_braced)) {
        modifiers.push(modifier);
        text = rest;
    }
    (modifiers, text)
}

fn one(text: &str, is_braced: bool) -> Option<(Modifier, &str)> {
    let unprefixed = text.trim_start_matches(['g', 'w', 'f']);
    let prefix = text.strip_suffix(unprefixed)?;
    let mut chars = unprefixed.chars();
    let (modifier, rest) = match chars.next()? {
        letter @ ('h' | 't') if is_braced => {
            let rest = chars.as_str().trim_start_matches(|c: char| c.is_ascii_digit());
            (Modifier::Letter(letter, chars.as_str().strip_suffix(rest)?.parse().unwrap_or(0)), rest)
        }
        letter @ ('a' | 'A' | 'c' | 'e' | 'h' | 'l' | 'P' | 'q' | 'Q' | 'r' | 't' | 'u') => {
            (Modifier::Letter(letter, 0), chars.as_str())
        }
        '&' if is_braced => (Modifier::Other, chars.as_str()),
        's' => substitution(chars.as_str(), prefix.contains('g'), is_braced)?,
        'F' | 'W' if is_braced => (Modifier::Other, ""),
        _ => return None,
    };
    Some((if prefix.contains(['w', 'f']) { Modifier::Other } else { modifier }, rest))
}

fn substitution(text: &str, all: bool, is_braced: bool) -> Option<(Modifier, &str)> {
    // Without braces it cannot reach past its word.
    let is_foreign = |c: char| !is_braced && (c.is_whitespace() || "\"'`;|()<>".contains(c));
    let (own, beyond) = text.split_at(text.find(is_foreign).unwrap_or(text.len()));
    let mut chars = own.chars();
    let delimiter = chars.next()?;
    let Some((old, after)) = chars.as_str().split_once(delimiter) else {
        return Some((Modifier::Other, beyond));
    };
    let (new, rest) = after.split_once(delimiter).unwrap_or((after, ""));
    let is_plain = !old.is_empty()
        && !old.contains(['#', '%'])
        && ![old, new].concat().contains(['\\', '$', '&', '\'', '"', '`', '~']);
    let modifier = if is_plain {
        Modifier::Substitute { all, old: old.into(), new: new.into() }
    } else {
        Modifier::Other
    };
    Some((modifier, text.get(own.len() - rest.len()..)?))
}
