//! `-Path`, `-LiteralPath`, `-Include`, `-Exclude` and `-Filter`, which many cmdlets share.

use super::Call;
use crate::effect::Status;
use crate::eval::powershell::evaluator::Evaluator;
use crate::eval::powershell::paths::{Place, Target, in_any_case, leaf};
use crate::eval::powershell::value::Value;
use crate::world::mark::Marked;
use crate::world::pattern::{Dialect, Pattern};
use crate::world::text::Text;

/// Name patterns. `None` stands for one that is not known, and may match anything.
#[derive(Default)]
pub struct Patterns(Vec<Option<Pattern>>);

#[derive(Default)]
pub struct Filters {
    pub include: Patterns,
    pub exclude: Patterns,
    pub filter: Patterns,
}

impl Patterns {
    fn powershell(texts: Vec<(Text, bool)>) -> Self {
        let pattern = |text: &str| {
            text.unknown().is_none().then(|| Pattern::new(text, Dialect::POWERSHELL).with_open_holes())
        };
        Self(texts.iter().map(|(text, certain)| pattern(text.marked()).filter(|_| *certain)).collect())
    }

    pub fn leaf(text: &str) -> Self {
        Self::powershell(vec![(text.into(), true)])
    }

    /// The system's own wildcards: `a.*` matches `a` too, and on Windows `*.htm` matches `a.html` by its short name.
    pub fn system(text: &str, on_windows: bool) -> Self {
        if text.unknown().is_some() || text.contains(['/', '\\']) {
            return Self(vec![None]);
        }
        let bare = text.strip_suffix(".*").or_else(|| text.strip_suffix('.')).map(str::to_owned);
        let has_short_ending = text.rsplit_once("*.").is_some_and(|(_, ending)| ending.len() == 3);
        let longer = (on_windows && has_short_ending).then(|| format!("{text}*"));
        let texts =
            [Some(text.to_owned()).filter(|text| !text.is_empty()), bare, longer].into_iter().flatten();
        Self(texts.map(|text| Some(Pattern::new(&text, Dialect::WINDOWS).with_open_holes())).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn any_matches(&self, name: &str) -> Status {
        let matches = |pattern: &Option<Pattern>| match pattern {
            Some(pattern) if name.unknown().is_none() => Status::from(pattern.matches(name)),
            _ => Status::Either,
        };
        self.0.iter().map(matches).fold(Status::Failure, Status::or)
    }

    /// No pattern at all lets everything through.
    pub fn admit(&self, name: &str) -> Status {
        if self.is_empty() { Status::Success } else { self.any_matches(name) }
    }

    /// Do they pick nothing out by name?
    pub fn admit_everything(&self) -> bool {
        self.is_empty() || self.0.iter().flatten().any(Pattern::is_indiscriminate)
    }
}

impl Filters {
    pub fn of(shell: &Evaluator, call: &Call) -> Self {
        let patterns = |name| {
            Patterns::powershell(call.get(name).map(|value| shell.path_texts(value)).unwrap_or_default())
        };
        let filter = call
            .get("Filter")
            .map(|filter| Patterns::system(shell.text(filter).marked(), shell.on_windows()));
        Self {
            include: patterns("Include"),
            exclude: patterns("Exclude"),
            filter: filter.unwrap_or_default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty() && self.filter.is_empty()
    }

    /// `-Include` and `-Exclude` alone.
    pub fn select(&self, name: &str) -> Status {
        self.include.admit(name).and(!self.exclude.any_matches(name))
    }

    pub fn admit(&self, name: &str) -> Status {
        self.select(name).and(self.filter.admit(name))
    }
}

/// One of the paths that a call was given.
pub struct Given {
    pub path: String,
    pub certain: bool,
    pub literal: bool,
    /// Beside a filter, even a plain name is matched as a pattern, which ignores case.
    pub ignores_case: bool,
}

impl Call<'_> {
    pub fn path(&self) -> Option<&Value> {
        self.get("LiteralPath").or(self.get("Path")).or(self.open.as_ref())
    }

    /// Those of its paths that lie in the file system.
    pub fn given(&self, shell: &mut Evaluator) -> Vec<Given> {
        let texts = self.path().map(|paths| shell.path_texts(paths)).unwrap_or_default();
        let given = |(text, certain): (Text, bool)| match shell.place(text.marked()) {
            Place::Files(path) => Some(Given {
                path,
                certain,
                literal: self.has("LiteralPath"),
                ignores_case: ["Include", "Exclude", "Filter"].iter().any(|name| self.has(name)),
            }),
            Place::Other(..) => None,
        };
        texts.into_iter().filter(|(text, _)| !text.is_empty()).filter_map(given).collect()
    }

    /// Its paths with their wildcards expanded, and no filter applied.
    pub fn expanded(&self, shell: &mut Evaluator) -> Vec<Target> {
        self.given(shell).into_iter().flat_map(|given| given.expand(shell, self.may("Force"))).collect()
    }

    /// What it acts on. Most cmdlets ignore the filters beside `-LiteralPath`.
    pub fn targets(&self, shell: &mut Evaluator) -> Vec<Target> {
        self.filtered(shell, self.has("LiteralPath"))
    }

    /// `-Filter` applies only where there was a wildcard.
    pub fn filtered(&self, shell: &mut Evaluator, may_ignore_filters: bool) -> Vec<Target> {
        let filters = Filters::of(shell, self);
        let admitted = |target: Target| {
            let name = leaf(&target.path);
            let passes = if target.from_wildcard { filters.admit(name) } else { filters.select(name) };
            let passes = if may_ignore_filters { passes.or(Status::Either) } else { passes };
            passes.may_succeed().then(|| Target { certain: target.certain && !passes.may_fail(), ..target })
        };
        self.expanded(shell).into_iter().filter_map(admitted).collect()
    }

    /// Is some path on a drive that holds no files?
    pub fn reaches_elsewhere(&self, shell: &mut Evaluator) -> bool {
        let texts = self.path().map(|paths| shell.strings(paths)).unwrap_or_else(|| vec![".".into()]);
        texts.iter().any(|text| matches!(shell.place(text.marked()), Place::Other(..)))
    }
}

impl Given {
    pub fn expand(&self, shell: &mut Evaluator, hidden: bool) -> Vec<Target> {
        if self.literal {
            return vec![Target { path: self.path.clone(), certain: self.certain, from_wildcard: false }];
        }
        let mut targets = shell.expand(&self.path, hidden);
        if self.ignores_case && !shell.on_windows() && !self.path.contains(['*', '?', '[', '`']) {
            let (folder, name) = self.path.split_at(self.path.rfind(['/', '\\']).map_or(0, |at| at + 1));
            let others = shell.expand(&format!("{folder}{}", in_any_case(name)), hidden).into_iter();
            let others = others.filter(|other| other.from_wildcard && leaf(&other.path) != name);
            targets.extend(others.map(|other| Target { certain: false, from_wildcard: false, ..other }));
        }
        targets
            .into_iter()
            .map(|target| Target { certain: target.certain && self.certain, ..target })
            .collect()
    }
}
