//! Commits other than `HEAD`: the names that a command line has for them, their files, and the stash.

use std::collections::BTreeMap;

use gix_hash::ObjectId;
use gix_object::tree::EntryKind;

use super::objects::{Commit, Version};
use super::{Repository, Result, refs};
use crate::world::mark;

/// Where git looks for a short name, in order: what it puts before the name, and after.
const SEARCH: &[(&str, &str)] = &[
    ("", ""),
    ("refs/", ""),
    ("refs/tags/", ""),
    ("refs/heads/", ""),
    ("refs/remotes/", ""),
    ("refs/remotes/", "/HEAD"),
];

/// `HEAD~100000` would take too long to follow.
const MAX_GENERATIONS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StoredStash {
    pub id: ObjectId,
    pub message: String,
}

impl Repository {
    /// The commit that a revision such as `origin/main~2` names.
    /// `None` if there is none, and for the rarer spellings: dates, searches, `git describe` output.
    pub fn commit(&self, revision: &str) -> Result<Option<Commit>> {
        let (name, mut steps) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let Some(id) = self.named(name)? else { return Ok(None) };
        let mut commit = self.objects.commit(id)?;
        while !steps.is_empty() {
            let Some((parent, generations)) = next_step(&mut steps) else { return Ok(None) };
            for _ in 0..generations {
                let Some(&id) = commit.parents.get(parent) else { return Ok(None) };
                commit = self.objects.commit(id)?;
            }
        }
        Ok(Some(commit))
    }

    pub fn commit_by_id(&self, id: ObjectId) -> Result<Commit> {
        self.objects.commit(id)
    }

    /// The files of a tree that are at or below a name.
    pub fn files_in(&self, tree: ObjectId, scope: &str) -> Result<Vec<(String, Version)>> {
        let mut files = Vec::new();
        self.objects.walk(tree, &mark::to_bytes(scope), |name, version| {
            if version.kind != EntryKind::Tree {
                files.push((mark::from_bytes(name), version));
            }
            true
        })?;
        Ok(files)
    }

    /// The files that differ between two trees, each as the newer has it.
    pub fn changes(
        &self,
        older: impl Into<Option<ObjectId>>,
        newer: ObjectId,
    ) -> Result<Vec<(String, Option<Version>)>> {
        let changes = self.objects.compare(older.into(), newer)?.into_iter();
        Ok(changes.map(|(name, version)| (mark::from_bytes(&name), version)).collect())
    }

    pub fn blob(&self, id: ObjectId) -> Result<Vec<u8>> {
        self.objects.blob(id)
    }

    /// What a reference, named in full, points to. For an annotated tag that is the tag's own object.
    pub fn reference_target(&self, name: &str) -> Result<Option<ObjectId>> {
        if is_valid_name(name) { refs::resolve(&self.layout, name) } else { Ok(None) }
    }

    /// All below `refs/`, by full name.
    pub fn references(&self) -> Result<BTreeMap<String, ObjectId>> {
        refs::all(&self.layout)
    }

    /// The short name of the branch that is checked out.
    pub fn current_branch(&self) -> Result<Option<String>> {
        refs::current_branch(&self.layout)
    }

    /// The branch that a remote's `HEAD` names, as far as we were told.
    pub fn default_branch_of(&self, remote: &str) -> Result<Option<String>> {
        let folder = format!("refs/remotes/{remote}/");
        let name = Some(format!("{folder}HEAD")).filter(|name| is_valid_name(name));
        Ok(match name.map(|name| refs::target(&self.layout, &name)).transpose()?.flatten() {
            Some(refs::Target::Reference(name)) => name.strip_prefix(&folder).map(str::to_owned),
            _ => None,
        })
    }

    /// Every commit that a reference's log remembers.
    pub fn logged(&self, name: &str) -> Result<Vec<ObjectId>> {
        Ok(refs::log(&self.layout, name)?.into_iter().map(|(id, _)| id).collect())
    }

    /// The commits that the repository stores, reachable or not. In a large one, only the newer are found.
    pub fn stored_commits(&self) -> Result<Vec<ObjectId>> {
        self.objects.stored_commits()
    }

    /// One of the files in which git keeps the state of an unfinished command, such as `rebase-merge/orig-head`.
    pub fn state_file(&self, name: &str) -> Result<Option<String>> {
        let bytes = super::read(&*self.layout.disk, &self.git_dir().join(name))?;
        Ok(bytes.map(|bytes| mark::from_bytes(bytes.trim_ascii())))
    }

    /// The tree that the last merge, pick or rebase wrote to disk, conflict markers and all.
    pub fn merge_result(&self) -> Result<Option<ObjectId>> {
        refs::resolve(&self.layout, "AUTO_MERGE")
    }

    /// Newest first.
    pub fn stashes(&self) -> Result<Vec<StoredStash>> {
        Ok(refs::log(&self.layout, "refs/stash")?
            .into_iter()
            .map(|(id, message)| StoredStash { id, message })
            .collect())
    }

    fn named(&self, name: &str) -> Result<Option<ObjectId>> {
        match name.strip_suffix('}').and_then(|name| name.split_once("@{")) {
            Some((branch, "u" | "upstream")) => self.upstream(branch),
            Some(("", selector)) if selector.starts_with('-') => {
                self.earlier_branch(selector.trim_start_matches('-'))
            }
            Some((name, age)) => {
                let (Some((full_name, _)), Ok(age)) = (self.reference(name)?, age.parse::<usize>()) else {
                    return Ok(None);
                };
                Ok(refs::log(&self.layout, &full_name)?.get(age).map(|(id, _)| *id))
            }
            None => match self.reference(if name == "@" { "HEAD" } else { name })? {
                Some((_, id)) => Ok(Some(id)),
                None => self.objects.complete(&name.to_ascii_lowercase()),
            },
        }
    }

    fn reference(&self, name: &str) -> Result<Option<(String, ObjectId)>> {
        for full_name in full_names(name) {
            if let Some(id) = self.reference_target(&full_name)? {
                return Ok(Some((full_name, id)));
            }
        }
        Ok(None)
    }

    fn upstream(&self, branch: &str) -> Result<Option<ObjectId>> {
        let branch = match branch {
            "" | "HEAD" => refs::current_branch(&self.layout)?.unwrap_or_default(),
            _ => branch.to_owned(),
        };
        let setting = |name| self.setting(&format!("branch.{branch}.{name}"));
        let (Some(remote), Some(merged)) = (setting("remote")?, setting("merge")?) else { return Ok(None) };
        let name = match merged.strip_prefix("refs/heads/") {
            Some(theirs) if remote != "." => format!("refs/remotes/{remote}/{theirs}"),
            _ => merged.to_owned(),
        };
        refs::resolve(&self.layout, &name)
    }

    /// `@{-1}` is the branch that was checked out before this one.
    fn earlier_branch(&self, count: &str) -> Result<Option<ObjectId>> {
        let log = refs::log(&self.layout, "HEAD")?;
        let mut left = log
            .iter()
            .filter_map(|(_, message)| message.strip_prefix("checkout: moving from ")?.split(' ').next());
        let branch = count.parse::<usize>().ok().and_then(|count| left.nth(count.checked_sub(1)?));
        branch.filter(|branch| !branch.contains("@{")).map_or(Ok(None), |branch| self.named(branch))
    }
}

/// The references that a short name may stand for, in the order that git tries them.
pub fn full_names(name: &str) -> impl Iterator<Item = String> {
    SEARCH.iter().map(move |(before, after)| format!("{before}{name}{after}"))
}

/// The git folder's other files, such as `config`, are not references.
fn is_valid_name(name: &str) -> bool {
    let is_odd = |part: &str| part.is_empty() || part.starts_with('.') || part.contains(['\\', ':']);
    (name.starts_with("refs/") || name.ends_with("HEAD")) && !name.split('/').any(is_odd)
}

/// Takes one `~N`, `^N` or `^{...}` off the front: which parent to go to, and how many times.
fn next_step(steps: &mut &str) -> Option<(usize, usize)> {
    if let Some(rest) = ["^{}", "^{commit}", "^{tree}"].iter().find_map(|peel| steps.strip_prefix(peel)) {
        *steps = rest;
        return Some((0, 0));
    }
    let (operator, rest) = steps.split_at_checked(1)?;
    let (digits, rest) = rest.split_at(rest.find(['~', '^']).unwrap_or(rest.len()));
    let number = if digits.is_empty() {
        1
    } else {
        digits.parse().ok().filter(|&number| number <= MAX_GENERATIONS)?
    };
    *steps = rest;
    Some(if operator == "~" || number == 0 { (0, number) } else { (number - 1, 1) })
}
