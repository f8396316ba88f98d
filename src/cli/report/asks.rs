//! What became of each ask, and which asks repeat.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use serde::Serialize;

use crate::keep::{Entry, Fate, Occasion};
use crate::store::log::{Decision, GuardRecord, Line};
use crate::world::path::{AbsPath, Flavor};

/// A call's entry is written before its line in the log, and no hook runs for longer than this.
const TIME_OF_A_HOOK: SignedDuration = SignedDuration::from_secs(15);
/// More patterns than this are no longer a line to paste.
const MAX_PATTERNS: usize = 5;

/// No host tells the hook the answer, so this is read from the call's copies and the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sequel {
    Approved,
    Declined,
    /// It ran, and `forestall undo` brought back what it took.
    Undone,
    Unknown,
}

#[derive(Serialize)]
pub struct Item {
    #[serde(flatten)]
    pub line: Line<GuardRecord>,
    /// Only for an ask, or a call that passed and was undone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<Sequel>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Those that were undone later too.
    pub approved: usize,
    pub declined: usize,
    pub undone: usize,
}

/// Asks about the same paths, apart from the digits in a file's name. Where there are none, about the same command.
#[derive(Debug, Serialize)]
pub struct Repeat {
    pub asked: usize,
    #[serde(flatten)]
    pub counts: Counts,
    pub paths: Vec<String>,
    /// The latest.
    pub command: String,
    /// The command that would end these asks.
    pub config: Option<String>,
}

impl Item {
    pub fn new(line: Line<GuardRecord>, fates: &[(&Entry, Fate)]) -> Self {
        let is_its_entry = |(entry, _): &&(&Entry, Fate)| {
            let Occasion::Call { tool_use_id, text, .. } = &entry.occasion else { return false };
            let age = line.at.duration_since(entry.at.timestamp());
            // The log's times are cut to milliseconds.
            (SignedDuration::from_millis(-1)..TIME_OF_A_HOOK).contains(&age)
                && entry.session == line.session_id
                && *tool_use_id == line.record.tool_use_id
                // Gemini and Copilot give a call no id. An entry holds less of a long command than the log does.
                && text.strip_suffix('…').map_or(*text == line.record.command, |start| line.record.command.starts_with(start))
        };
        let then = match (line.record.decision, fates.iter().find(is_its_entry).map(|(_, fate)| *fate)) {
            (Decision::Ask | Decision::Lift, Some(Fate::Undone | Fate::Lost)) => Some(Sequel::Undone),
            (Decision::Ask, Some(Fate::Happened)) => Some(Sequel::Approved),
            (Decision::Ask, Some(Fate::Declined)) => Some(Sequel::Declined),
            (Decision::Ask, _) => Some(Sequel::Unknown),
            _ => None,
        };
        Self { line, then }
    }

    /// What it asked about, without the targets that passed.
    fn paths(&self) -> Vec<&str> {
        let stopping =
            self.line.record.targets.iter().filter(|target| {
                ["real", "protected", "guard", "remote", "resource"].contains(&&*target.kind)
            });
        stopping.map(|target| target.path.as_str()).collect()
    }
}

impl Counts {
    pub fn of<'a>(items: impl Iterator<Item = &'a Item>) -> Self {
        items.fold(Self::default(), |counts, item| {
            let is = |sequel| usize::from(item.then == Some(sequel));
            let was_asked = usize::from(item.line.record.decision == Decision::Ask);
            Self {
                approved: counts.approved + is(Sequel::Approved) + is(Sequel::Undone) * was_asked,
                declined: counts.declined + is(Sequel::Declined),
                undone: counts.undone + is(Sequel::Undone),
            }
        })
    }
}

/// The most frequent first.
pub fn repeats(items: &[Item]) -> Vec<Repeat> {
    let mut groups = BTreeMap::<Vec<String>, Vec<&Item>>::new();
    for item in items.iter().filter(|item| item.line.record.decision == Decision::Ask) {
        let mut key: Vec<_> = item.paths().into_iter().map(without_digits).collect();
        key.sort();
        key.dedup();
        groups
            .entry(if key.is_empty() { vec![item.line.record.command.clone()] } else { key })
            .or_default()
            .push(item);
    }
    let repeat = |group: Vec<&Item>| {
        let mut paths: Vec<String> = group.iter().flat_map(|item| item.paths()).map(str::to_owned).collect();
        paths.sort();
        paths.dedup();
        let is_real = |item: &&Item| {
            item.line.record.targets.iter().filter(|target| target.kind == "real").count()
                == item.paths().len()
        };
        let holds_no_project =
            |item: &&Item| paths.iter().all(|path| can_be_disposable(path, &item.line.record.cwd));
        let config = group
            .iter()
            .all(|item| is_real(item) && holds_no_project(item))
            .then(|| config_line(&paths))
            .flatten();
        let command = group.last().map(|item| item.line.record.command.clone()).unwrap_or_default();
        Repeat { asked: group.len(), counts: Counts::of(group.into_iter()), paths, command, config }
    };
    let mut repeats: Vec<_> = groups.into_values().filter(|group| group.len() > 1).map(repeat).collect();
    repeats.sort_by_key(|repeat| std::cmp::Reverse(repeat.asked));
    repeats
}

/// Puts `*` for each run of digits in the last name, unless that would leave it matching nearly anything.
fn without_digits(path: &str) -> String {
    let (folder, name) = path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    if !name.starts_with(|first: char| !first.is_ascii_digit()) {
        return path.to_owned();
    }
    let mut name: Vec<char> = name.chars().map(|c| if c.is_ascii_digit() { '*' } else { c }).collect();
    name.dedup_by(|one, other| (*one, *other) == ('*', '*'));
    folder.chars().chain(name).collect()
}

fn parsed(path: &str) -> Option<AbsPath> {
    AbsPath::parse(path, Flavor::NATIVE)
}

/// An ask about a stash names its repository, and nobody means to make that disposable.
fn can_be_disposable(path: &str, cwd: &str) -> bool {
    parsed(path).is_some_and(|path| {
        !parsed(cwd).is_some_and(|cwd| cwd.is_within(&path))
            && !path.names().any(|name| name == ".git")
            && !path.join(".git").to_native().exists()
    })
}

/// `None` if a name could not be written so that both the pattern and every shell read it as it is.
fn config_line(paths: &[String]) -> Option<String> {
    let mut alike = BTreeMap::<String, Vec<AbsPath>>::new();
    for path in paths {
        let path = parsed(path)?;
        let is_plain = |c: char| c.is_alphanumeric() || " /:._-+@,=()".contains(c);
        if !path.as_str().chars().all(is_plain) || path.as_str().ends_with(' ') {
            return None;
        }
        alike.entry(without_digits(path.as_str())).or_default().push(path);
    }
    let quote = if cfg!(windows) { '"' } else { '\'' };
    let pattern = |(general, paths): (&String, &Vec<AbsPath>)| match paths.as_slice() {
        [only] => format!("{quote}{}{quote}", only.as_str()),
        _ => format!("{quote}{}{quote}", general.replace('*', "[0-9]*")),
    };
    let patterns: Vec<_> = alike.iter().map(pattern).collect();
    (1..=MAX_PATTERNS)
        .contains(&patterns.len())
        .then(|| format!("forestall config add rm.disposable {}", patterns.join(" ")))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::store::log::LoggedTarget;

    fn ask(kind: &str, path: &str) -> Item {
        let targets = vec![LoggedTarget { path: path.into(), kind: kind.into(), ..LoggedTarget::default() }];
        let record = GuardRecord {
            command: format!("rm {path}"),
            cwd: "/p/src".into(),
            targets,
            ..GuardRecord::default()
        };
        let (helper, event, session_id) = Default::default();
        Item::new(Line { at: jiff::Timestamp::UNIX_EPOCH, helper, event, session_id, record }, &[])
    }

    #[test]
    fn a_repeat_gets_the_narrowest_pattern_that_ends_it_or_none() {
        let cases = [
            ("real", ["/p/my out.json", "/p/my out.json"], Some("'/p/my out.json'")),
            ("real", ["/p/v2/run-1.csv", "/p/v2/run-27.csv"], Some("'/p/v2/run-[0-9]*.csv'")),
            ("real", ["/p/run-1.csv", "/p/run-1.csv"], Some("'/p/run-1.csv'")),
            ("protected", ["/p/data", "/p/data"], None),
            ("real", ["/p", "/p"], None),
            ("real", ["/p/.git/refs", "/p/.git/refs"], None),
            ("real", ["/p/a'; rm x; '", "/p/a'; rm x; '"], None),
            ("real", ["/p/[masked]", "/p/[masked]"], None),
        ];
        for (kind, paths, pattern) in cases {
            let found = repeats(&paths.map(|path| ask(kind, path)));
            let expected = pattern.map(|pattern| format!("forestall config add rm.disposable {pattern}"));
            assert_eq!((found.len(), found[0].asked, &found[0].config), (1, 2, &expected), "{paths:?}");
        }
        assert!(repeats(&["/p/a.md", "/p/b.md", "/p/1", "/p/2"].map(|path| ask("real", path))).is_empty());
    }
}
