//! Text that may have parts that are not known.
//!
//! With `v=$(cat list)`, the value of `"a/$v"` is `a/` and then one unknown part, which may hold anything, slashes too.
//! So what `${v%/*}` or `basename` leaves of it is not known either. A `str` would let that cut go ahead and lose the
//! unknown part without a trace, which is why a `Text` is not one.

use std::fmt;
use std::rc::Rc;

use super::mark::{Mark, Marked, UnknownId};

/// The value of a variable, or what is in a pipe or a file. Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(Rc<str>);

impl Text {
    /// The text to trim, split or slice, unless it has an unknown part. It may still have holes.
    pub fn known(&self) -> Option<&str> {
        self.unknown().is_none().then_some(&self.0)
    }

    /// Like `known`, where a hole matters too: to count or compare characters.
    pub fn exact(&self) -> Option<&str> {
        self.is_exact().then_some(&self.0)
    }

    /// All of it, with its marks, to search it, join it to more, or pass it on. Never cut this: a test looks for that.
    pub fn marked(&self) -> &str {
        &self.0
    }

    pub fn joined<'t>(texts: impl IntoIterator<Item = &'t Self>, separator: &str) -> String {
        texts.into_iter().map(Self::marked).collect::<Vec<_>>().join(separator)
    }

    /// The marks that it consists of, if it has nothing else.
    pub fn only_marks(&self) -> Option<Vec<Mark>> {
        self.0.chars().map(Mark::of).collect()
    }

    /// Is it made of unknown parts alone?
    pub fn is_wholly_unknown(&self) -> bool {
        !self.is_empty() && self.0.chars().all(|c| matches!(Mark::of(c), Some(Mark::Unknown(_))))
    }

    /// Has it no part at all? One that is unknown may turn out empty.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The bytes that it takes here, which is what work on it costs.
    pub fn size(&self) -> usize {
        self.0.len()
    }
}

/// The changes that are safe on any text, since each unknown part is still in what they give.
impl Text {
    pub fn to_lowercase(&self) -> String {
        self.0.to_lowercase()
    }

    pub fn trim(&self) -> &str {
        self.0.trim()
    }

    pub fn without_leading(&self, unwanted: &[char]) -> &str {
        self.0.trim_start_matches(is_among(unwanted))
    }

    pub fn without_trailing(&self, unwanted: &[char]) -> &str {
        self.0.trim_end_matches(is_among(unwanted))
    }

    pub fn replace(&self, old: char, new: &str) -> String {
        self.0.replace(is_among(&[old]), new)
    }

    /// Each piece, with the separator that ends it. A piece with an unknown part may really be several, so the
    /// positions of the later ones are in doubt.
    pub fn pieces(&self, separator: char) -> impl Iterator<Item = &str> {
        self.0.split_inclusive(move |c| is_among(&[separator])(c))
    }

    /// What a reader has yet to read. One that has met an unknown part must stay there, since it may go on for ever.
    pub fn unread(&self, position: usize) -> &str {
        self.0.get(position..).unwrap_or_default()
    }

    /// Like `pieces`, without the line endings.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.lines()
    }
}

/// In `tr -d "$set"` the characters may be unknown themselves, and then they match nothing.
fn is_among(characters: &[char]) -> impl Fn(char) -> bool {
    |c| characters.contains(&c) && !matches!(Mark::of(c), Some(Mark::Unknown(_)))
}

impl Marked for Text {
    fn marks(&self) -> impl Iterator<Item = Mark> {
        self.0.marks()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// For functions that join a list of texts.
impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        *self.0 == *other
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<Rc<str>> for Text {
    fn from(text: Rc<str>) -> Self {
        Self(text)
    }
}

impl From<UnknownId> for Text {
    fn from(id: UnknownId) -> Self {
        id.text().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn no_change_drops_an_unknown_part(before in "[aB /\n]{0,4}", after in "[aB /\n]{0,4}", pick in 0..4usize) {
            let id = UnknownId::new(7);
            let text = Text::from(format!("{before}{}{after}", id.text()));
            let c = ['a', '/', '\n', Mark::Unknown(id).to_char()][pick];
            let results = [
                text.to_lowercase(),
                text.trim().into(),
                text.without_leading(&[c]).into(),
                text.without_trailing(&[c]).into(),
                text.replace(c, ""),
                text.pieces(c).collect(),
                text.lines().collect(),
            ];
            proptest::prop_assert!(results.iter().all(|result| result.unknown() == Some(id)));
            proptest::prop_assert_eq!((text.known(), text.exact()), (None, None));
        }
    }
}
