//! What `rm.protect` shields, by the person's config and by the `.forestall.json` files around and inside a target.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::survey::walk;
use crate::effect::Loss;
use crate::store::text::ReadError;
use crate::store::{self, PROJECT_FILE, RmConfig};
use crate::world::World;
use crate::world::disk::{self, Kind};
use crate::world::path::AbsPath;
use crate::world::rules::Rules;

const MAX_FILE_BYTES: u64 = 1 << 20;

/// How much of a folder is searched for project files. It goes level by level, and repositories lie near the top.
const MAX_ENTRIES_SEARCHED: usize = 20_000;

/// Why a loss must ask.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Protected {
    /// The target matches a pattern, or holds something that does.
    ByPattern,
    /// A file of settings that governs the target cannot be understood, so it may protect anything.
    ByBrokenFile(ReadError),
}

/// The patterns of one file of settings.
type Patterns<'a> = Rc<Result<Rules<'a>, ReadError>>;

pub struct Protection<'a> {
    world: &'a World,
    config: RmConfig,
    /// The config's patterns, for each root that they were read from.
    own: RefCell<HashMap<Option<AbsPath>, Patterns<'a>>>,
    /// The project file of each folder that was looked at.
    files: RefCell<HashMap<AbsPath, Option<Patterns<'a>>>>,
}

impl<'a> Protection<'a> {
    pub fn new(world: &'a World, config: &RmConfig) -> Self {
        Self { world, config: config.clone(), own: RefCell::default(), files: RefCell::default() }
    }

    /// A match outranks a broken file, since it is the more exact reason.
    pub fn of(&self, loss: &Loss) -> Option<Protected> {
        let path = loss.origin.as_ref().unwrap_or(&loss.path);
        let mut broken = None;
        for patterns in self.governing(path, loss) {
            match &*patterns {
                Ok(rules) if rules.covers(path, loss.kind) || self.holds_match(rules, path, loss) => {
                    return Some(Protected::ByPattern);
                }
                // What the command itself made is nobody's only copy.
                Err(error) if loss.origin.is_some() => broken = broken.or_else(|| Some(error.clone())),
                _ => {}
            }
        }
        broken.map(Protected::ByBrokenFile)
    }

    /// The config, then the project files above the target, above the project, and inside the target.
    fn governing(&self, path: &AbsPath, loss: &Loss) -> impl Iterator<Item = Patterns<'a>> {
        let own_folder = if loss.kind == Kind::Folder { Some(path.clone()) } else { path.parent() };
        let above: Vec<AbsPath> = own_folder.iter().flat_map(AbsPath::ancestors).collect();
        let project = self.world.project().or(self.world.start());
        let around_project =
            project.into_iter().flat_map(AbsPath::ancestors).filter(|folder| !above.contains(folder));
        let around: Vec<AbsPath> = above.iter().cloned().chain(around_project).collect();

        // The config's `data/raw` starts at the project, and also at the root of the target's own repository.
        let is_another_root = |folder: &AbsPath| {
            !self.config.protect.is_empty() && Some(folder) != project && self.world.is_work_tree(folder)
        };
        let roots =
            std::iter::once(project.cloned()).chain(above.into_iter().filter(is_another_root).map(Some));
        let own: Vec<_> = roots.map(|root| self.own_patterns(root)).collect();

        let inside = std::iter::once_with(|| self.projects_inside(path, loss)).flatten();
        own.into_iter().chain(around.into_iter().chain(inside).filter_map(|folder| self.file_in(folder)))
    }

    fn own_patterns(&self, root: Option<AbsPath>) -> Patterns<'a> {
        let read = |root: &Option<AbsPath>| match &self.config.broken {
            Some(error) => Rc::new(Err(error.clone())),
            None => Rc::new(Ok(Rules::protecting(self.world, root.as_ref(), &self.config.protect))),
        };
        Rc::clone(self.own.borrow_mut().entry(root).or_insert_with_key(read))
    }

    fn file_in(&self, folder: AbsPath) -> Option<Patterns<'a>> {
        self.files.borrow_mut().entry(folder).or_insert_with_key(|folder| self.read_file_in(folder)).clone()
    }

    fn read_file_in(&self, folder: &AbsPath) -> Option<Patterns<'a>> {
        let file = folder.join(PROJECT_FILE);
        self.world.meta(&file)?;
        let patterns = match self.world.disk.read(&file, MAX_FILE_BYTES) {
            Ok(bytes) => store::project_protect(&file.to_native(), &bytes),
            Err(error) if disk::is_absence(&error) => return None,
            Err(error) => Err(ReadError::new(&file.to_native(), None, error)),
        };
        Some(Rc::new(patterns.map(|patterns| Rules::protecting(self.world, Some(folder), &patterns))))
    }

    /// Build output is not searched: `rm -rf node_modules` must not cost a walk.
    fn projects_inside(&self, path: &AbsPath, loss: &Loss) -> Vec<AbsPath> {
        let enters = |folder: &AbsPath| {
            !matches!(folder.name(), Some(".git" | "node_modules")) && !loss.spared.contains(folder)
        };
        let is_searched = loss.kind == Kind::Folder && loss.origin.is_some() && enters(path);
        if !is_searched || self.world.is_build_output(path, Kind::Folder) {
            return Vec::new();
        }
        let entries = self.world.shallowest_first(path.clone(), enters).take(MAX_ENTRIES_SEARCHED);
        entries
            .filter(|(entry, _)| entry.name() == Some(PROJECT_FILE))
            .filter_map(|(file, _)| file.parent())
            .collect()
    }

    fn holds_match(&self, rules: &Rules, path: &AbsPath, loss: &Loss) -> bool {
        let visit = |inside: &AbsPath, kind| match rules.matches(inside, kind) {
            Some(true) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(rules.may_match_below(inside)),
        };
        loss.kind == Kind::Folder
            && loss.origin.is_some()
            && rules.may_match_below(path)
            && walk(self.world, path, &loss.spared, visit).is_break()
    }
}

#[cfg(test)]
mod tests;
