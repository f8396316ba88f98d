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
    own: Patterns<'a>,
    /// The project file of each folder that was looked at.
    files: RefCell<HashMap<AbsPath, Option<Patterns<'a>>>>,
}

impl<'a> Protection<'a> {
    pub fn new(world: &'a World, config: &RmConfig) -> Self {
        let own = config.broken.clone().map_or_else(|| Ok(Rules::new(world, &config.protect)), Err);
        Self { world, own: Rc::new(own), files: RefCell::default() }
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
        let project = self.world.project().or(self.world.start());
        let around_project = project
            .into_iter()
            .flat_map(AbsPath::ancestors)
            .take_while(|folder| !path.is_strictly_within(folder));
        let inside = std::iter::once_with(|| self.projects_inside(path, loss)).flatten();
        let folders =
            own_folder.into_iter().flat_map(|folder| folder.ancestors()).chain(around_project).chain(inside);
        std::iter::once(Rc::clone(&self.own)).chain(folders.filter_map(|folder| self.file_in(folder)))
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
        Some(Rc::new(patterns.map(|patterns| Rules::rooted_at(self.world, Some(folder), &patterns))))
    }

    /// Build output is not searched: `rm -rf node_modules` must not cost a walk.
    fn projects_inside(&self, path: &AbsPath, loss: &Loss) -> Vec<AbsPath> {
        let may_hold_one = |folder: &AbsPath| {
            folder.name() != Some(".git") && !self.world.is_build_output(folder, Kind::Folder)
        };
        let mut folders = Vec::new();
        if loss.kind == Kind::Folder && loss.origin.is_some() && may_hold_one(path) {
            let _ = walk(self.world, path, &loss.spared, |inside, kind| {
                if inside.name() == Some(PROJECT_FILE) {
                    folders.extend(inside.parent());
                }
                ControlFlow::Continue(kind == Kind::Folder && may_hold_one(inside))
            });
        }
        folders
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
