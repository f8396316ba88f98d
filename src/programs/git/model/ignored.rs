//! Git takes care of uncommitted work, but treats an ignored file as expendable, even a `.env`.

use super::rules::Rules;
use super::steps::Wanted;
use super::walk::is_folder;
use super::{Body, Model, Result};
use crate::world::view::Entry;

impl Model<'_> {
    /// Without force, git still writes over what is ignored. True if something else is in the way, so that it refuses.
    pub(super) fn overwrite_ignored(&mut self, wanted: &Wanted) -> Result<bool> {
        let rules = self.rules(true, [], true);
        let (mut replaced, mut deleted, mut is_blocked) = (Vec::new(), Vec::new(), false);
        for (name, body) in wanted.iter().filter(|(name, _)| !self.is_tracked(name)) {
            self.in_time()?;
            let Some(body) = body.as_ref().filter(|body| !matches!(body, Body::Submodule(_))) else {
                continue;
            };
            if self.on_disk(name).is_some_and(|now| self.are_same(&now, body)) {
                continue;
            }
            for entry in self.in_the_way_of(name) {
                let lost = self.lost_of(&entry, &rules, false)?;
                match self.are_all_ignored(&lost, &rules)? {
                    true if !is_folder(&entry) && self.name_of(&entry) == &**name => replaced.extend(lost),
                    true => deleted.extend(lost),
                    false => is_blocked = true,
                }
            }
        }
        deleted.dedup();
        self.outcome.replaced.extend(replaced);
        self.outcome.deleted.extend(deleted);
        Ok(is_blocked)
    }

    pub(super) fn are_all_ignored(&self, entries: &[Entry], rules: &Rules) -> Result<bool> {
        entries
            .iter()
            .try_fold(true, |all, entry| Ok(all && rules.cover(self.name_of(entry), is_folder(entry))?))
    }

    /// A folder that a sparse checkout leaves out is removed with its ignored files, unless it holds other work.
    pub(super) fn narrow(&mut self, cones: &[String]) -> Result<()> {
        self.notice_changes("");
        let is_within = |name: &str, folder: &str| {
            name.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let rules = self.rules(true, [], true);
        let (mut pending, mut deleted) = (self.roots(), Vec::new());
        while let Some(folder) = pending.pop() {
            for child in self.children(&folder)?.into_iter().filter(is_folder) {
                let name = self.name_of(&child);
                if !self.tracks(name) || self.is_in_index(&child) || cones.iter().any(|cone| cone == name) {
                    continue;
                }
                let has_changes = || {
                    self.held_within(name)
                        .any(|file| self.is_modified(&file.name) && !self.is_missing(&file.name))
                };
                let stays = cones.iter().any(|cone| is_within(cone, name)) || has_changes();
                if stays {
                    pending.push(child);
                    continue;
                }
                let lost = self.lost_of(&child, &rules, false)?;
                if self.are_all_ignored(&lost, &rules)? {
                    deleted.extend(lost);
                }
            }
        }
        self.outcome.deleted = deleted;
        Ok(())
    }
}
