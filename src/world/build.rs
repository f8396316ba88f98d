//! Recognises what tools write and can write again: build output, generated files and caches.

mod names;

use std::collections::VecDeque;

use self::names::{BUILD, GENERATED, HOME_CACHES, LITTER, Names};
use super::World;
use super::disk::Kind;
use super::git::{GitError, Repository};
use super::path::{AbsPath, Flavor};
use super::precious::Precious;

/// These count wherever they are untracked, with or without git.
const UNMISTAKABLE_FOLDERS: &[&str] = &["node_modules", "__pycache__"];
const MARKER_FILES: &[&str] = &["CACHEDIR.TAG", "pyvenv.cfg"];

/// No build makes these, so someone has put work into the folder that holds one.
const SIGNS_OF_WORK: &[&str] = &[".git", ".env"];

/// Other people's packages, whose test keys and sample databases are not the person's.
const INSTALLED_FOLDERS: &[&str] = &["node_modules", "site-packages", "_deps", ".git"];

/// How many names a look inside a folder reads, the shallowest first.
const MAX_LOOKED_AT: usize = 20_000;

impl World {
    /// Is this path on the disk build output, or in some? Where git's facts cannot be read, it is not.
    pub fn is_build_output(&self, path: &AbsPath, kind: Kind) -> bool {
        let is_build = || {
            let Some(around) = Surroundings::of(self, path, kind)? else { return Ok(false) };
            Ok::<_, GitError>(around.is_ignored_as(&BUILD)? || around.is_unmistakable()?)
        };
        is_build().unwrap_or(false)
    }

    /// Is it a log, a compiled file, a cache or the like, or in a folder of them?
    pub fn is_generated(&self, path: &AbsPath, kind: Kind) -> bool {
        let is_generated = || {
            let Some(around) = Surroundings::of(self, path, kind)? else { return Ok(false) };
            Ok::<_, GitError>(
                around.is_ignored_as(&GENERATED)?
                    || (around.is_in_home_cache() || around.is_named_in(&LITTER))
                        && !around.is_tracked(path)?,
            )
        };
        is_generated().unwrap_or(false)
    }

    /// Is it, or does a bounded look find in it, a database, model weights, a dump, a key or a `.env`?
    pub fn holds_something_precious(&self, path: &AbsPath, kind: Kind) -> bool {
        if kind != Kind::Folder {
            return path.name().and_then(Precious::of).is_some();
        }
        let (mut pending, mut names_left) = (VecDeque::from([path.clone()]), MAX_LOOKED_AT);
        while let Some(folder) = pending.pop_front().filter(|_| names_left > 0) {
            // One huge folder of images must not use up the look.
            for child in self.list(&folder).into_iter().flatten().flatten().take(MAX_LOOKED_AT / 4) {
                names_left = names_left.saturating_sub(1);
                match child.kind {
                    Kind::File if Precious::of(&child.name).is_some() => return true,
                    Kind::Folder if !INSTALLED_FOLDERS.contains(&child.name.as_str()) => {
                        pending.push_back(folder.join(&child.name));
                    }
                    _ => {}
                }
            }
        }
        false
    }

    fn holds(&self, folder: &AbsPath, names: &[&str]) -> bool {
        names.iter().any(|name| self.has_child(folder, name))
    }

    fn fits(&self, text: &str, patterns: &[&str]) -> bool {
        let is_windows = self.flavor() == Flavor::Windows;
        patterns.iter().any(|pattern| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(ending), _) => text.ends_with(ending),
            (_, Some(start)) => text.starts_with(start),
            _ => *pattern == text || is_windows && pattern.eq_ignore_ascii_case(text),
        })
    }
}

/// A path, with the folders and the repository around it.
struct Surroundings<'a> {
    world: &'a World,
    path: &'a AbsPath,
    kind: Kind,
    repository: Option<std::rc::Rc<Repository>>,
    /// From the innermost, which may be the path itself, up to but without the project or the work tree.
    folders: Vec<AbsPath>,
}

impl<'a> Surroundings<'a> {
    /// `None` for a root, and for a folder that someone has put work into.
    fn of(world: &'a World, path: &'a AbsPath, kind: Kind) -> Result<Option<Self>, GitError> {
        let is_work = || kind == Kind::Folder && world.holds(path, SIGNS_OF_WORK);
        let Some(parent) = path.parent().filter(|_| !is_work()) else { return Ok(None) };
        let repository = world.git.repository_at(&parent)?;
        let innermost = if matches!(kind, Kind::Folder | Kind::Link) { path } else { &parent };
        let is_inside = |folder: &AbsPath| {
            repository.as_ref().is_none_or(|repository| folder.is_strictly_within(repository.root()))
                && !world.is_vital(folder)
                && world.project().is_none_or(|project| !project.is_within(folder))
        };
        let folders = innermost.ancestors().take_while(is_inside).collect();
        Ok(Some(Self { world, path, kind, repository, folders }))
    }

    fn is_ignored_as(&self, names: &Names) -> Result<bool, GitError> {
        // A repository of dotfiles ignores nearly all of home, `~/bin` included.
        let has_say = self.repository.as_ref().is_some_and(|found| !self.world.is_vital(found.root()));
        Ok(has_say && self.is_named_in(names) && self.is_wholly_ignored()? && !self.is_tracked(self.path)?)
    }

    fn is_named_in(&self, names: &Names) -> bool {
        self.kind == Kind::File && self.world.fits(self.path.name().unwrap_or_default(), names.files)
            || self.is_in_folder_of(names, AbsPath::name)
    }

    fn is_in_home_cache(&self) -> bool {
        let homes = self.world.homes();
        self.is_in_folder_of(&HOME_CACHES, |folder| homes.iter().find_map(|home| folder.below(home)))
    }

    fn is_in_folder_of(&self, names: &Names, text_of: impl Fn(&AbsPath) -> Option<&str>) -> bool {
        let is_in = |patterns| {
            self.folders.iter().any(|folder| {
                text_of(folder).is_some_and(|text| self.world.fits(text, patterns))
                    && !self.world.holds(folder, SIGNS_OF_WORK)
            })
        };
        is_in(names.folders)
            || is_in(names.doubtful_folders) && !self.world.holds_something_precious(self.path, self.kind)
    }

    fn is_unmistakable(&self) -> Result<bool, GitError> {
        let is_cache = |folder: &&AbsPath| {
            (self.world.fits(folder.name().unwrap_or_default(), UNMISTAKABLE_FOLDERS)
                || self.world.holds(folder, MARKER_FILES))
                && !self.world.holds(folder, SIGNS_OF_WORK)
        };
        let Some(folder) = self.folders.iter().find(is_cache) else { return Ok(false) };
        Ok(!self.is_tracked(folder)? || self.is_wholly_ignored()? && !self.is_tracked(self.path)?)
    }

    fn is_tracked(&self, path: &AbsPath) -> Result<bool, GitError> {
        self.repository.as_ref().map_or(Ok(false), |repository| repository.tracks(path))
    }

    /// `dist/*` in a `.gitignore` ignores all that is in the folder, though not the folder.
    fn is_wholly_ignored(&self) -> Result<bool, GitError> {
        let Some(repository) = &self.repository else { return Ok(false) };
        if repository.is_ignored(self.path, self.kind == Kind::Folder)? {
            return Ok(true);
        }
        let listing = (self.kind == Kind::Folder).then(|| self.world.list(self.path));
        let Some(Ok(children)) = listing else { return Ok(false) };
        for child in children {
            let Ok(child) = child else { return Ok(false) };
            if !repository.is_ignored(&self.path.join(&child.name), child.kind == Kind::Folder)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
