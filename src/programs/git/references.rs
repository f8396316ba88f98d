//! Branches, tags and `HEAD`, as the command's steps leave them. It never reads the index.

use std::collections::BTreeMap;
use std::rc::Rc;

use gix_hash::ObjectId;

use super::invocation::Obstacle;
use crate::effect::GitRecord;
use crate::machine::journal::action::{Action, BRANCHES, Depth, HEAD, Onto, Operation, Repoint};
use crate::world::git::{Repository, full_names};
use crate::world::mark::Marked;

type Result<T> = std::result::Result<T, Obstacle>;

/// What a reference points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tip {
    Stored(ObjectId),
    /// A commit that the command made or that is not known, with a stored one that it certainly contains.
    After(Option<ObjectId>),
}

impl Tip {
    /// The newest stored commit that it is known to reach.
    pub fn base(self) -> Option<ObjectId> {
        match self {
            Self::Stored(id) => Some(id),
            Self::After(base) => base,
        }
    }
}

pub struct References {
    facts: Option<Rc<Repository>>,
    /// By full name. `None` is deleted.
    changed: BTreeMap<String, Option<Tip>>,
    /// The full name of the branch that is checked out, or else `HEAD`. `None` until a step changes it.
    current: Option<String>,
    has_fetched: bool,
}

/// A reference that a step has deleted or moved.
pub struct Replaced {
    name: String,
    old: ObjectId,
    new: Option<Tip>,
}

impl References {
    pub fn new(facts: Option<Rc<Repository>>) -> Self {
        Self { facts, changed: BTreeMap::new(), current: None, has_fetched: false }
    }

    pub fn facts(&self) -> Option<&Repository> {
        self.facts.as_deref()
    }

    /// The full name of the branch that is checked out, or else `HEAD`.
    pub fn current(&self) -> Result<String> {
        if let Some(name) = &self.current {
            return Ok(name.clone());
        }
        let branch = self.facts.as_ref().map(|facts| facts.current_branch()).transpose()?.flatten();
        Ok(branch.map_or_else(|| HEAD.to_owned(), |branch| format!("{BRANCHES}{branch}")))
    }

    /// The name is given in full.
    pub fn get(&self, name: &str) -> Result<Option<Tip>> {
        match (self.changed.get(name), &self.facts) {
            (Some(tip), _) => Ok(*tip),
            (None, Some(facts)) => Ok(facts.reference_target(name)?.map(Tip::Stored)),
            (None, None) => Ok(None),
        }
    }

    /// All below `refs/`, by full name.
    pub fn all(&self) -> Result<BTreeMap<String, Tip>> {
        let stored = self.facts.as_ref().map(|facts| facts.references()).transpose()?.into_iter().flatten();
        let mut all: BTreeMap<_, _> = stored.map(|(name, id)| (name, Some(Tip::Stored(id)))).collect();
        all.extend(self.changed.clone());
        Ok(all
            .into_iter()
            .filter_map(|(name, tip)| Some((name, tip?)))
            .filter(|(name, _)| name != HEAD)
            .collect())
    }

    /// The commit that a revision such as `HEAD~2` names by now. `None` if there is none, or it is not known.
    pub fn resolve(&self, revision: &str) -> Result<Option<Tip>> {
        let Some(facts) = self.facts.as_ref().filter(|_| revision.is_exact()) else { return Ok(None) };
        let stored = |revision: &str| Ok(facts.commit(revision)?.map(|commit| Tip::Stored(commit.id)));
        let (name, steps) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let tip = match name {
            _ if self.changed.is_empty() && self.current.is_none() => return stored(revision),
            "@{u}" | "@{upstream}" => {
                return stored(&format!("{}{revision}", self.current()?.trim_start_matches(BRANCHES)));
            }
            HEAD | "@" => self.get(&self.current()?)?,
            _ => match full_names(name).find_map(|name| self.changed.get(&name)) {
                Some(tip) => *tip,
                None => return stored(revision),
            },
        };
        match tip {
            Some(Tip::Stored(id)) if steps.is_empty() => Ok(Some(Tip::Stored(facts.commit_by_id(id)?.id))),
            Some(Tip::Stored(id)) => stored(&format!("{id}{steps}")),
            Some(Tip::After(base)) => Ok(Some(Tip::After(base.filter(|_| steps.is_empty())))),
            None => Ok(None),
        }
    }

    /// Could a fetch in this command have changed what a revision names?
    pub fn may_be_stale(&self, revision: &str) -> bool {
        self.has_fetched && (revision.contains(['/', '{']) || revision.starts_with("FETCH_HEAD"))
    }

    /// Takes a step, and gives the references that it takes by force.
    pub fn apply(&mut self, action: &Action) -> Result<Vec<Replaced>> {
        let replaced = match action {
            Action::Commit { amends, .. } => {
                let is_stored = matches!(self.resolve(HEAD)?, Some(Tip::Stored(_)));
                self.build_on(if *amends && is_stored { "HEAD^" } else { HEAD })?
            }
            Action::Combine { operation: Operation::Rebase, revision } => self.build_on(revision)?,
            Action::Combine { .. } => self.build_on(HEAD)?,
            Action::Fetch => {
                self.has_fetched = true;
                None
            }
            Action::Reset { target, depth } if target != HEAD => {
                let moved = self.set(&self.current()?, Some(self.resolve_or_unknown(target)?))?;
                // After a softer reset, the work of the commits is still in the files.
                moved.filter(|_| *depth == Depth::Hard)
            }
            Action::Switch { target, onto, .. } => self.switch(target, onto)?,
            Action::Repoint(change) => return self.repoint(change),
            _ => None,
        };
        Ok(Vec::from_iter(replaced))
    }

    /// New commits are made. What they take the place of stays in the reflog, and is meant to go.
    fn build_on(&mut self, revision: &str) -> Result<Option<Replaced>> {
        let base = self.resolve(revision)?.and_then(Tip::base);
        self.set(&self.current()?, Some(Tip::After(base))).map(|_| None)
    }

    fn resolve_or_unknown(&self, revision: &str) -> Result<Tip> {
        Ok(self.resolve(revision)?.unwrap_or(Tip::After(None)))
    }

    fn set(&mut self, name: &str, new: Option<Tip>) -> Result<Option<Replaced>> {
        let old = self.get(name)?.and_then(Tip::base);
        self.changed.insert(name.to_owned(), new);
        Ok(old.filter(|_| name != HEAD).map(|old| Replaced { name: name.to_owned(), old, new }))
    }

    fn switch(&mut self, target: &str, onto: &Onto) -> Result<Option<Replaced>> {
        let branch = format!("{BRANCHES}{target}");
        let (name, tip) = match onto {
            Onto::Target if target == HEAD => return Ok(None),
            Onto::Target if self.get(&branch)?.is_some() => (branch, None),
            Onto::Target => match self.resolve(&format!("origin/{target}"))? {
                Some(tip) if self.resolve(target)?.is_none() => (branch, Some(tip)),
                _ => (HEAD.to_owned(), Some(self.resolve_or_unknown(target)?)),
            },
            Onto::Detached => (HEAD.to_owned(), Some(self.resolve_or_unknown(target)?)),
            Onto::NewBranch { name, force } => {
                let name = format!("{BRANCHES}{name}");
                if !force && self.get(&name)?.is_some() {
                    return Ok(None);
                }
                (name, Some(self.resolve_or_unknown(target)?))
            }
        };
        let replaced = tip.map(|tip| self.set(&name, Some(tip))).transpose()?.flatten();
        self.current = Some(name);
        Ok(replaced)
    }

    fn repoint(&mut self, change: &Repoint) -> Result<Vec<Replaced>> {
        let (name, tip, force) = match change {
            Repoint::Delete { name } => return self.delete(name),
            Repoint::Set { name, revision, force } => {
                let name = if name == HEAD { self.current()? } else { name.clone() };
                (name, self.resolve_or_unknown(revision)?, *force)
            }
            Repoint::Rename { from, to, force } => {
                let from = from.clone().map_or_else(|| self.current(), Ok)?;
                let Some(tip) = self.get(&from)? else { return Ok(Vec::new()) };
                if *force || self.get(to)?.is_none() {
                    if from == self.current()? {
                        self.current = Some(to.clone());
                    }
                    self.changed.extend((from != *to).then_some((from, None)));
                }
                (to.clone(), tip, *force)
            }
        };
        if !name.is_exact() || !force && self.get(&name)?.is_some() {
            return Ok(Vec::new());
        }
        Ok(Vec::from_iter(self.set(&name, Some(tip))?))
    }

    /// A name that is not known may be any that starts as it does: `git branch | xargs git branch -D`.
    fn delete(&mut self, name: &str) -> Result<Vec<Replaced>> {
        let names = if name.is_exact() {
            vec![name.to_owned()]
        } else {
            let start: String = name.chars().take_while(|c| c.to_string().is_exact()).collect();
            self.all()?.into_keys().filter(|name| name.starts_with(&start)).collect()
        };
        // Git refuses to delete the branch that is checked out.
        let current = self.current()?;
        let names = names.iter().filter(|name| **name != current);
        names.filter_map(|name| self.set(name, None).transpose()).collect()
    }

    /// The records from which undo can put references back. A move that loses no commit, such as a fast-forward, needs
    /// none.
    pub fn records(&self, replaced: Vec<Replaced>) -> Vec<GitRecord> {
        let Some(facts) = &self.facts else { return Vec::new() };
        let is_lost = |Replaced { old, new, .. }: &Replaced| match new.and_then(Tip::base) {
            Some(new) => facts.reached_only_by(&[*old], &[new]).count > 0,
            None => true,
        };
        let record = |Replaced { name, old, .. }| GitRecord::Reference { name, target: old.to_string() };
        replaced.into_iter().filter(is_lost).map(record).collect()
    }
}
