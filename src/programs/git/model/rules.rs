//! The ignore rules as the command's steps leave them.

use bstr::ByteSlice;
use gix_glob::pattern::Case;

use super::{Body, Model, Result};
use crate::world::disk::Kind;
use crate::world::git::{self, IgnoreRules, RuleSource};
use crate::world::mark::{self, Marked};
use crate::world::overlay::{Content, Node};
use crate::world::path::AbsPath;
use crate::world::view::Follow;

const MAX_RULE_BYTES: u64 = 16 << 20;

pub struct Rules<'m> {
    model: &'m Model<'m>,
    /// The repository's own rules count, and not only those from the command line.
    is_standard: bool,
    /// Where a file of rules is in doubt, the worse reading is the one that ignores more.
    leans_to_ignoring: bool,
    matcher: IgnoreRules,
}

impl Model<'_> {
    pub fn rules<'t>(
        &self,
        is_standard: bool,
        more: impl IntoIterator<Item = &'t str>,
        leans_to_ignoring: bool,
    ) -> Rules<'_> {
        Rules {
            model: self,
            is_standard,
            leans_to_ignoring,
            matcher: IgnoreRules::with_overrides(more.into_iter()),
        }
    }
}

impl Rules<'_> {
    pub fn cover(&self, name: &str, is_folder: bool) -> Result<bool> {
        Ok(self.matcher.covers(self, &mark::to_bytes(name), is_folder)?)
    }

    fn read(&self, file: &AbsPath) -> Option<Vec<u8>> {
        self.model.world.disk.read(file, MAX_RULE_BYTES).ok()
    }

    /// `None` if it is not known.
    fn text_of(&self, node: &Node) -> Option<Vec<u8>> {
        let original = || self.read(node.origin.backing()?);
        let written = |text: &str| {
            (text.is_exact() || !self.leans_to_ignoring).then(|| mark::to_bytes(text).into_owned())
        };
        match &node.content {
            _ if node.kind != Kind::File => Some(Vec::new()),
            Content::Original => original(),
            Content::Appended(text) => Some([original()?, written(text.marked())?].concat()),
            Content::Text(text) => written(text.marked()),
            Content::Opaque => None,
        }
    }

    fn file(&self, path: &AbsPath) -> Vec<u8> {
        let found = self.model.view().find(path, Follow::Never);
        let versions = found.entries.iter().map(|entry| self.text_of(&entry.node));
        self.worst_of(versions.chain(found.may_be_absent().then(|| Some(Vec::new()))).collect())
    }

    /// One file of ignore rules from several possible versions: the lines that all have, and any other line that makes
    /// the step lose more.
    fn worst_of(&self, versions: Option<Vec<Vec<u8>>>) -> Vec<u8> {
        let Some(mut versions) = versions else {
            return if self.leans_to_ignoring { b"*".to_vec() } else { Vec::new() };
        };
        if versions.len() <= 1 {
            return versions.pop().unwrap_or_default();
        }
        let is_in_all =
            |line: &[u8]| versions.iter().all(|version| version.lines().any(|other| other == line));
        let lines = versions.iter().flat_map(|version| version.lines());
        bstr::join(
            "\n",
            lines.filter(|line| line.starts_with(b"!") != self.leans_to_ignoring || is_in_all(line)),
        )
    }
}

impl RuleSource for Rules<'_> {
    fn case(&self) -> git::Result<Case> {
        Ok(self.model.case)
    }

    fn rules_in(&self, folder: &[u8]) -> git::Result<Vec<u8>> {
        let Model { root, facts, .. } = self.model;
        let path = root.join(&mark::from_bytes(folder)).join(".gitignore");
        let text = match (self.model.written(path.below(root).unwrap_or_default()), facts) {
            _ if !self.is_standard => return Ok(Vec::new()),
            (None, _) => return Ok(self.file(&path)),
            (Some(None), _) => Some(Vec::new()),
            (Some(Some(Body::Committed(id) | Body::Stashed(id, _) | Body::Staged(id, _))), Some(facts)) => {
                Some(facts.blob(*id)?)
            }
            (Some(Some(Body::OnDisk(origin))), _) => self.read(origin),
            (Some(Some(_)), _) => None,
        };
        Ok(self.worst_of(text.map(|text| vec![text])))
    }

    fn outer_rules(&self) -> git::Result<[Vec<u8>; 2]> {
        let Some(facts) = self.model.facts.as_ref().filter(|_| self.is_standard) else {
            return Ok(Default::default());
        };
        let [users, local] = facts.rule_source().outer_rules()?;
        let local_file = facts.common_dir().join("info/exclude");
        let was_touched = self.model.overlay.slot(&local_file, self.model.world.flavor()).is_some();
        Ok([users, if was_touched { self.file(&local_file) } else { local }])
    }
}
