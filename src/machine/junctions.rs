//! Some Windows tools that delete a folder go on through a junction inside it, and empty what that leads to.
//! pnpm and npm's workspaces fill `node_modules` with junctions to the project's own sources.
//!
//! Windows PowerShell 5.1, `git worktree remove` and `del /s` may do so. PowerShell 7, `rd /s`, `git clean` and
//! Node's `fs.rm` remove only the junction.

use std::collections::VecDeque;

use super::{Located, Process};
use crate::effect::{EffectKind, Reach};
use crate::world::disk::Kind;
use crate::world::path::Flavor;
use crate::world::view::{Entry, Follow};

/// The nearest are looked through first, which is where package managers put their junctions.
const MAX_FOLDERS: usize = 2000;

impl Process<'_> {
    /// Call it before the folder is deleted. A junction is not told apart from a symbolic link to a folder.
    pub fn lose_behind_junctions(&self, path: &str) {
        self.lose_behind(path, |_| true);
    }

    /// Git Bash takes a junction for a link, which `rm -rf` only removes, yet people have reported losses through
    /// one. So a junction that somebody made by hand counts, and `node_modules` gets a checkpoint and no question.
    pub fn lose_behind_handmade_junctions(&self, path: &str) {
        self.lose_behind(path, |entry| entry.name() != "node_modules");
    }

    fn lose_behind(&self, path: &str, is_searched: fn(&Entry) -> bool) {
        let Some(view) = self.view().filter(|view| view.world.flavor() == Flavor::Windows) else { return };
        let Located::Found(found) = self.locate(path, Follow::Never) else { return };
        let mut roots: Vec<Entry> = found.entries.into_iter().filter(Entry::is_folder).collect();
        roots.retain(|root| root.node.origin.is_known() && !view.world.is_vital(&root.path));
        let mut pending = VecDeque::from(roots.clone());
        for _ in 0..MAX_FOLDERS {
            let Some(folder) = pending.pop_front() else { return };
            if !is_searched(&folder) {
                self.may_lose_unseen();
                continue;
            }
            for child in self.children(&folder).unwrap_or_default() {
                match child.node.kind {
                    _ if !child.node.origin.is_known() => {}
                    Kind::Folder => pending.push_back(child),
                    Kind::Link if !is_searched(&child) => self.may_lose_unseen(),
                    Kind::Link => {
                        for target in view.find_in(&folder, child.name(), Follow::Always).entries {
                            if target.is_folder()
                                && !roots.iter().any(|root| target.path.is_within(&root.path))
                            {
                                self.record_loss(&target, Reach::Tree, EffectKind::Delete);
                                pending.push_back(target.clone());
                                roots.push(target);
                            }
                        }
                    }
                    Kind::File | Kind::Special => {}
                }
            }
        }
        self.may_lose_unseen();
    }
}
