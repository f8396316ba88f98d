//! `find`'s tests. One that cannot be decided may go either way.

use std::cmp::Ordering;
use std::time::{Duration, SystemTime};

use super::walk::Visit;
use crate::effect::{Join, Status};
use crate::machine::{Located, Process};
use crate::programs::coreutils::condition;
use crate::world::disk::{Kind, Meta};
use crate::world::environment::Tools;
use crate::world::mark::Marked;
use crate::world::pattern::Pattern;
use crate::world::view::Follow;

/// How long after the analysis the command may run, so that a file near a time limit counts both ways.
const DELAY: Duration = Duration::from_secs(30);

const TIME_ZONES: Duration = Duration::from_secs(14 * 3600);

/// `+n`, `-n` or `n`.
#[derive(Clone, Copy)]
pub struct Comparison(Ordering, u64);

impl Comparison {
    /// Also gives what follows the number.
    pub fn parse(text: &str) -> Option<(Self, &str)> {
        let signs = [('+', Ordering::Greater), ('-', Ordering::Less)];
        let (order, rest) = signs
            .iter()
            .find_map(|(sign, order)| Some((*order, text.strip_prefix(*sign)?)))
            .unwrap_or((Ordering::Equal, text));
        let (digits, unit) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        Some((Self(order, digits.parse().ok()?), unit))
    }

    fn holds(self, value: u64) -> Status {
        (value.cmp(&self.1) == self.0).into()
    }
}

#[derive(Clone, Copy)]
pub enum Time {
    Modified,
    Changed,
    Accessed,
}

pub enum Test {
    Constant(bool),
    /// With a hole in the pattern, a match is only possible.
    Name(Pattern, bool),
    Path(Pattern, bool),
    Type(String),
    BrokenLink,
    Depth(Comparison),
    Empty,
    /// In units of so many bytes, rounded up.
    Size(Comparison, u64),
    /// In units of so many seconds.
    Age(Time, Comparison, u64),
    Newer(String),
    /// Modified after this time, give or take the time zone.
    Since(SystemTime),
    Same(String),
    Inode(Comparison),
    Regex(regex_lite::Regex),
    Unmodelled,
}

impl Test {
    pub fn size(text: &str) -> Option<Self> {
        const UNITS: &[(&str, u64)] =
            &[("", 512), ("b", 512), ("c", 1), ("w", 2), ("k", 1 << 10), ("M", 1 << 20), ("G", 1 << 30)];
        let (comparison, unit) = Comparison::parse(text)?;
        UNITS.iter().find(|(name, _)| *name == unit).map(|(_, bytes)| Self::Size(comparison, *bytes))
    }

    pub fn age(time: Time, in_minutes: bool, text: &str) -> Option<Self> {
        let (comparison, unit) = Comparison::parse(text)?;
        unit.is_empty().then_some(Self::Age(time, comparison, if in_minutes { 60 } else { 86_400 }))
    }

    /// The default dialect has `\(`, `\|` and `\)` for groups. Where GNU and BSD would differ, it is not modelled.
    pub fn regex(text: &str, is_extended: bool, ignore_case: bool) -> Option<Self> {
        let grouped = || {
            [(r"\(", "("), (r"\)", ")"), (r"\|", "|")]
                .iter()
                .fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
        };
        let is_plain = !text
            .replace(r"\(", "")
            .replace(r"\)", "")
            .replace(r"\|", "")
            .contains(['(', ')', '|', '{', '}', '+', '?']);
        let extended = if is_extended { text.to_owned() } else { is_plain.then(grouped)? };
        condition::regex(&format!("^({extended})$"), ignore_case).map(Self::Regex)
    }

    /// Only a date, as `2024-01-31`.
    pub fn since(text: &str) -> Option<Self> {
        let midnight = format!("{text}T00:00:00Z").parse::<jiff::Timestamp>().ok()?;
        SystemTime::UNIX_EPOCH
            .checked_add(Duration::from_secs(midnight.as_second().try_into().ok()?))
            .map(Self::Since)
    }

    pub fn on(&self, process: &Process, visit: &Visit) -> Status {
        let Some(entry) = visit.seen.as_ref().filter(|entry| entry.node.origin.is_known()) else {
            return if let Self::Constant(holds) = self { (*holds).into() } else { Status::Either };
        };
        let by_meta = |test: &dyn Fn(Meta) -> Status| {
            process.view().and_then(|view| view.meta(entry)).map_or(Status::Either, test)
        };
        let matches = |pattern: &Pattern, has_hole: bool, text: &str| match pattern.matches(text) {
            true if has_hole => Status::Either,
            false if text.has_hole() => Status::Either,
            matches => matches.into(),
        };
        match self {
            Self::Constant(holds) => (*holds).into(),
            Self::Name(pattern, has_hole) => matches(pattern, *has_hole, visit.name()),
            Self::Path(pattern, has_hole) => matches(pattern, *has_hole, &visit.text),
            Self::Type(letters) => match entry.node.kind {
                Kind::File => letters.contains('f').into(),
                Kind::Folder => letters.contains('d').into(),
                Kind::Link => letters.contains('l').into(),
                Kind::Special => Status::Either.and(letters.contains(['b', 'c', 'p', 's']).into()),
            },
            Self::BrokenLink if entry.node.kind == Kind::Link => !process.exists(&visit.text),
            Self::BrokenLink => Status::Failure,
            Self::Depth(comparison) => comparison.holds(visit.depth as u64),
            Self::Empty if entry.is_folder() => process.is_empty(entry),
            Self::Empty => by_meta(&|meta| (meta.kind == Kind::File && meta.size == 0).into()),
            Self::Size(comparison, unit) => by_meta(&|meta| comparison.holds(meta.size.div_ceil(*unit))),
            Self::Age(time, comparison, unit) => {
                by_meta(&|meta| has_age(process, *time, *comparison, *unit, meta))
            }
            Self::Newer(path) => {
                by_meta(&|meta| reference(process, path).map(|other| meta.modified > other.modified).into())
            }
            Self::Since(time) => by_meta(&|meta| {
                let distance =
                    meta.modified.duration_since(*time).unwrap_or_else(|earlier| earlier.duration());
                (distance > TIME_ZONES).then_some(meta.modified > *time).into()
            }),
            Self::Same(path) => by_meta(&|meta| {
                reference(process, path)
                    .filter(|other| other.inode != 0)
                    .map(|other| (other.device, other.inode) == (meta.device, meta.inode))
                    .into()
            }),
            Self::Inode(comparison) => {
                by_meta(&|meta| if meta.inode == 0 { Status::Either } else { comparison.holds(meta.inode) })
            }
            Self::Regex(regex) => visit.text.is_exact().then(|| regex.is_match(&visit.text)).into(),
            Self::Unmodelled => Status::Either,
        }
    }
}

/// GNU rounds days down, and BSD's manual rounds them up: there `-mtime +7` takes a file of seven and a half days.
/// How minutes are rounded depends on the comparison too. Where it may be either way, both are tried.
fn has_age(process: &Process, time: Time, comparison: Comparison, unit: u64, meta: Meta) -> Status {
    let at = match time {
        Time::Modified => meta.modified,
        Time::Changed => meta.changed,
        Time::Accessed => meta.accessed,
    };
    let age = SystemTime::now().duration_since(at).unwrap_or_default();
    let latest = age.saturating_add(DELAY).as_secs();
    let may_round_up = unit == 60 || process.analysis.environment.tools == Tools::Bsd;
    let most = if may_round_up { latest.div_ceil(unit) } else { latest / unit };
    comparison.holds(age.as_secs() / unit).join(comparison.holds(most))
}

fn reference(process: &Process, path: &str) -> Option<Meta> {
    let Located::Found(found) = process.locate(path, Follow::Never) else { return None };
    let [entry] = found.entries.as_slice() else { return None };
    process.view()?.meta(entry)
}
