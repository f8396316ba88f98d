//! The paths and patterns that limit a git command. Names here are relative to the work tree's root.

use gix_glob::wildmatch::Mode;
use gix_pathspec::{Defaults, MagicSignature, SearchMode};

use crate::world::mark::{self, Hole, Mark, Marked, UnknownId};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pathspec {
    /// With none, everything matches.
    wanted: Vec<Item>,
    excluded: Vec<Item>,
    /// One of its parts is not known, so it matches everything.
    pub unknown: Option<UnknownId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Item {
    text: String,
    /// How many of its first bytes hold no wildcard.
    literal_len: usize,
    /// How many of its first bytes are the folder that git runs in: `src/` for `*.rs` given in `src`.
    prefix_len: usize,
    mode: Mode,
}

/// How a name matches, from weakest to strongest. Where several items match, git goes by the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    /// It is inside a folder that was named.
    Inside,
    /// It is a folder, and something inside it may match.
    Leading,
    Itself,
}

impl Pathspec {
    /// All that is in one folder.
    pub fn folder(name: &str) -> Self {
        let text = if name.is_empty() { String::new() } else { format!("{name}/") };
        Self {
            wanted: vec![Item { literal_len: text.len(), prefix_len: text.len(), text, mode: Mode::empty() }],
            ..Self::default()
        }
    }

    /// Reads arguments that were given in the folder `prefix`. `name_of` places an absolute path in the work tree.
    /// `None` if git would refuse them.
    pub fn parse(
        arguments: &[&str],
        prefix: &str,
        defaults: Defaults,
        name_of: impl Fn(&str) -> Option<String>,
    ) -> Option<Self> {
        if let Some(id) = arguments.iter().find_map(|argument| argument.unknown()) {
            return Some(Self { unknown: Some(id), ..Self::default() });
        }
        let mut pathspec = Self::default();
        for argument in arguments {
            let pattern = gix_pathspec::parse(argument.as_bytes(), defaults).ok()?;
            let has = |magic| pattern.signature.contains(magic);
            let path = fill_holes(&pattern.path().to_string());
            let mut item = match name_of(&path) {
                Some(name) => Item::new("", &name, &pattern)?,
                None if path.starts_with('/') => return None,
                None => Item::new(if has(MagicSignature::TOP) { "" } else { prefix }, &path, &pattern)?,
            };
            item.mode.set(Mode::IGNORE_CASE, has(MagicSignature::ICASE));
            // Attributes are not looked up: they are taken to let everything through.
            if !has(MagicSignature::EXCLUDE) {
                pathspec.wanted.push(item);
            } else if pattern.attributes.is_empty() {
                pathspec.excluded.push(item);
            }
        }
        if pathspec.wanted.is_empty() {
            pathspec.wanted = Self::folder(prefix).wanted;
        }
        Some(pathspec)
    }

    pub fn matches(&self, file: &str) -> bool {
        self.best(file, |item| item.fit(file)).is_some()
    }

    /// Does it match a file itself, not just a folder above it?
    pub fn names(&self, file: &str) -> bool {
        self.best(file, |item| item.fit(file)) == Some(Match::Itself)
    }

    pub fn match_folder(&self, folder: &str) -> Option<Match> {
        let name = format!("{folder}/");
        self.best(&name, |item| {
            item.fit(&name).or_else(|| item.may_match_inside(&name).then_some(Match::Leading))
        })
    }

    fn best(&self, name: &str, fit: impl Fn(&Item) -> Option<Match>) -> Option<Match> {
        let best = if self.wanted.is_empty() {
            Some(Match::Inside)
        } else {
            self.wanted.iter().filter_map(fit).max()
        };
        best.filter(|_| self.excluded.iter().all(|item| item.fit(name).is_none()))
    }

    /// Git's first, rough test: is the name on the way to the folder that the items share, or in it,
    /// and does it agree with some item as far as the shorter of the two goes?
    pub fn resembles(&self, name: &str) -> bool {
        let mut items = self.wanted.iter().chain(&self.excluded);
        // With an exclusion, some versions of git start from the root.
        let folder =
            if self.excluded.is_empty() { shared_names(self.wanted.iter().map(Item::folder)) } else { "" };
        let is_on_the_way =
            folder.split_terminator('/').zip(name.split('/')).all(|(ours, theirs)| ours == theirs);
        self.wanted.is_empty()
            || is_on_the_way && items.any(|item| item.agrees(name, item.literal_len.min(name.len())))
    }

    /// Git refuses most commands if one of the items matches nothing.
    pub fn finds_all<T: AsRef<str>>(&self, files: &[T]) -> bool {
        self.wanted.iter().all(|item| files.iter().any(|file| item.fit(file.as_ref()).is_some()))
    }

    /// The innermost file or folder that holds all that can match.
    pub fn scope(&self) -> &str {
        shared_names(self.wanted.iter().map(Item::scope))
    }
}

/// The names that all the paths start with.
fn shared_names<'p>(paths: impl Iterator<Item = &'p str>) -> &'p str {
    let shared = |one: &'p str, other: &'p str| {
        let names = one.split('/').zip(other.split('/')).take_while(|(ours, theirs)| ours == theirs);
        one.get(..names.map(|(name, _)| name.len() + 1).sum::<usize>().saturating_sub(1)).unwrap_or_default()
    };
    paths.reduce(shared).unwrap_or_default()
}

impl Item {
    /// `None` if the path leads out of the work tree.
    fn new(prefix: &str, path: &str, pattern: &gix_pathspec::Pattern) -> Option<Self> {
        let mut names: Vec<&str> = prefix.split('/').filter(|name| !name.is_empty()).collect();
        // The names of the folder that git runs in are never patterns.
        let mut from_prefix = names.len();
        for name in path.split('/') {
            match name {
                "" | "." => {}
                ".." => {
                    names.pop()?;
                    from_prefix = from_prefix.min(names.len());
                }
                _ => names.push(name),
            }
        }
        let mut text = names.join("/");
        let names_a_folder = pattern.signature.contains(MagicSignature::MUST_BE_DIR)
            || matches!(path.rsplit('/').next(), Some("" | "." | ".."));
        if names_a_folder && !text.is_empty() {
            text.push('/');
        }
        let prefix_len: usize = names.iter().take(from_prefix).map(|name| name.len() + 1).sum();
        let wildcard = text.bytes().enumerate().skip(prefix_len).find(|(_, byte)| b"*?[\\".contains(byte));
        let wildcard = wildcard.filter(|_| pattern.search_mode != SearchMode::Literal);
        let by_folder = pattern.search_mode == SearchMode::PathAwareGlob;
        Some(Self {
            literal_len: wildcard.map_or(text.len(), |(at, _)| at),
            prefix_len,
            text,
            mode: if by_folder { Mode::NO_MATCH_SLASH_LITERAL } else { Mode::empty() },
        })
    }

    /// Do the first `len` bytes of the name equal this item's?
    fn agrees(&self, name: &str, len: usize) -> bool {
        let starts = self.text.as_bytes().get(..len).zip(name.as_bytes().get(..len));
        starts.is_some_and(|(ours, theirs)| {
            ours == theirs || self.mode.contains(Mode::IGNORE_CASE) && ours.eq_ignore_ascii_case(theirs)
        })
    }

    fn has_wildcard(&self) -> bool {
        self.literal_len < self.text.len()
    }

    /// A pattern is first tried as a plain name, which is how `[id].tsx` finds itself.
    fn fit(&self, name: &str) -> Option<Match> {
        if self.agrees(name, self.text.len()) {
            match name.as_bytes().get(self.text.len()) {
                None => return Some(Match::Itself),
                Some(b'/') => return Some(Match::Inside),
                Some(_) if self.text.is_empty() || self.text.ends_with('/') => return Some(Match::Inside),
                Some(_) => {}
            }
        }
        if !self.has_wildcard() || !self.agrees(name, self.literal_len) {
            return None;
        }
        let (pattern, rest) = (self.text.get(self.literal_len..)?, name.get(self.literal_len..)?);
        let (pattern, rest) = (mark::to_bytes(pattern), mark::to_bytes(rest));
        gix_glob::wildmatch((*pattern).into(), (*rest).into(), self.mode).then_some(Match::Itself)
    }

    /// `folder` ends in a slash.
    fn may_match_inside(&self, folder: &str) -> bool {
        self.agrees(folder, folder.len()) || self.has_wildcard() && self.agrees(folder, self.literal_len)
    }

    fn scope(&self) -> &str {
        let is_plain = !self.has_wildcard() && !self.mode.contains(Mode::IGNORE_CASE);
        if is_plain { self.text.trim_end_matches('/') } else { self.folder() }
    }

    /// The folder that it spells out before its last name, or its first wildcard.
    fn folder(&self) -> &str {
        let exact_len =
            if self.mode.contains(Mode::IGNORE_CASE) { self.prefix_len } else { self.literal_len };
        self.text.get(..exact_len).and_then(|exact| exact.rsplit_once('/')).map_or("", |(folder, _)| folder)
    }
}

/// A process id or a date may be in a name that exists, so it becomes a wildcard.
fn fill_holes(path: &str) -> String {
    let mut filled = String::new();
    for c in path.chars() {
        match Mark::of(c) {
            Some(Mark::Hole(Hole::Number, _)) => filled.push_str("[0-9]*"),
            Some(Mark::Hole(Hole::Word, _)) => filled.push('*'),
            _ => filled.push(c),
        }
    }
    filled
}
