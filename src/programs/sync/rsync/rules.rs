//! rsync's filter rules. The first that matches a name decides, for the sender and the receiver each.

use crate::effect::{Join, Status};
use crate::programs::options::{Name, Parsed};
use crate::world::mark::Marked;
use crate::world::pattern::{Dialect, Pattern};

/// The words that begin a rule, whether it excludes, and where it holds.
const KINDS: [(&str, &str, Status, Side); 6] = [
    ("-", "exclude", Status::Success, Side::Both),
    ("+", "include", Status::Failure, Side::Both),
    ("H", "hide", Status::Success, Side::Sender),
    ("S", "show", Status::Failure, Side::Sender),
    ("P", "protect", Status::Success, Side::Receiver),
    ("R", "risk", Status::Failure, Side::Receiver),
];

pub struct Rules(Vec<Rule>);

/// What the rules make of a file at the destination.
pub struct Fate {
    /// It is surely not sent.
    pub is_skipped: bool,
    /// It is surely not deleted.
    pub is_protected: bool,
    /// The source's file of that name may be left out, with nothing to protect this one.
    pub may_be_hidden: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Sender,
    Receiver,
    Both,
}

struct Rule {
    /// `None` may match anything: it is in a file, or is not understood.
    names: Option<Names>,
    excludes: Status,
    side: Side,
}

struct Names {
    /// One a name, innermost first.
    patterns: Vec<Pattern>,
    is_anchored: bool,
    only_folders: bool,
    /// `**` matches more than these patterns do.
    spans_folders: bool,
}

impl Rules {
    /// With `deletes_excluded`, a rule for both sides protects nothing.
    pub fn new(parsed: &Parsed, deletes_excluded: bool) -> Self {
        let rule = |(name, value): &(Name, Option<&str>)| {
            let text = value.unwrap_or_default();
            let plain = |excludes| Rule { names: Names::read(text), excludes, side: Side::Both };
            Some(match name {
                Name::Long("exclude" | "include") if text.starts_with("+ ") || text.starts_with("- ") => {
                    Rule::read(text)
                }
                Name::Long("exclude") => plain(Status::Success),
                Name::Long("include") => plain(Status::Failure),
                Name::Long("filter") | Name::Short('f') => Rule::read(text),
                Name::Long("exclude-from" | "cvs-exclude") | Name::Short('C') => {
                    Rule::unread(Status::Success)
                }
                Name::Long("include-from") | Name::Short('F') => Rule::unread(Status::Either),
                _ => return None,
            })
        };
        let placed = |rule: Rule| match rule.side {
            Side::Both if deletes_excluded => Rule { side: Side::Sender, ..rule },
            _ => rule,
        };
        Self(parsed.options.iter().filter_map(rule).map(placed).collect())
    }

    pub fn fate(&self, path: &str, is_folder: bool) -> Fate {
        let excludes = |side: Side| {
            let rules = self.0.iter().rev().filter(|rule| rule.side == side || rule.side == Side::Both);
            rules.fold(Status::Failure, |later, rule| match rule.matches(path, is_folder) {
                Status::Success => rule.excludes,
                Status::Failure => later,
                Status::Either => rule.excludes.join(later),
            })
        };
        let hidden = excludes(Side::Sender);
        // Where every rule holds for both sides, what is hidden is protected too.
        let sides_differ = self.0.iter().any(|rule| rule.side != Side::Both);
        Fate {
            is_skipped: hidden == Status::Success,
            is_protected: excludes(Side::Receiver) == Status::Success,
            may_be_hidden: sides_differ && hidden.may_succeed(),
        }
    }
}

impl Rule {
    fn read(text: &str) -> Self {
        let (word, pattern) = text.split_once([' ', '_']).unwrap_or((text, ""));
        match KINDS.iter().find(|(letter, long, ..)| word == *letter || word == *long) {
            Some(&(_, _, excludes, side)) => Self { names: Names::read(pattern), excludes, side },
            // `:- .gitignore` reads nothing but excludes.
            None if matches!(word, ":-" | ".-" | "dir-merge,-" | "merge,-") => Self::unread(Status::Success),
            None => Self::unread(Status::Either),
        }
    }

    fn unread(excludes: Status) -> Self {
        Self { names: None, excludes, side: Side::Both }
    }

    fn matches(&self, path: &str, is_folder: bool) -> Status {
        self.names.as_ref().map_or(Status::Either, |names| names.matches(path, is_folder))
    }
}

impl Names {
    fn read(text: &str) -> Option<Self> {
        let whole = text.strip_suffix("/***").unwrap_or(text);
        let names = whole.rsplit('/').filter(|name| !name.is_empty());
        (text.is_exact() && !text.is_empty()).then(|| Self {
            patterns: names.map(|name| Pattern::new(name, Dialect::POSIX)).collect(),
            is_anchored: text.starts_with('/'),
            only_folders: text.ends_with('/'),
            spans_folders: text.contains("**"),
        })
    }

    fn matches(&self, path: &str, is_folder: bool) -> Status {
        let mut names = path.rsplit('/').filter(|name| !name.is_empty());
        let matches = (is_folder || !self.only_folders)
            && self.patterns.iter().all(|pattern| names.next().is_some_and(|name| pattern.matches(name)))
            && (!self.is_anchored || names.next().is_none());
        if !matches && self.spans_folders { Status::Either } else { matches.into() }
    }
}
