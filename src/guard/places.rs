//! The folders of Forestall itself, and those where the agent keeps its notes.

use std::path::Path;

use crate::keep::Store;
use crate::store::{self, Home, PROJECT_FILE};
use crate::world::World;
use crate::world::path::AbsPath;

#[derive(Default)]
pub struct OwnPlaces {
    /// What decides whether the guard works: its settings, and the store of copies.
    pub guarded: Vec<AbsPath>,
    pub claude_folder: Option<AbsPath>,
}

impl OwnPlaces {
    pub fn new(world: &World, home: Option<&Home>, store: Option<&Store>) -> Self {
        let place = |path: &Path| AbsPath::from_native(path).map(|path| world.canonical(&path));
        let home = home.and_then(|home| place(home.folder()));
        let settings =
            home.iter().flat_map(|home| ["config.json", "installed.json"].map(|name| home.join(name)));
        Self {
            guarded: settings.chain(store.and_then(|store| place(store.folder()))).collect(),
            claude_folder: store::claude_folder().and_then(|folder| place(&folder)),
        }
    }

    /// Would changing this path change our settings or copies?
    pub(super) fn is_guarded(&self, path: &AbsPath) -> bool {
        self.guarded.iter().any(|guarded| path.is_within(guarded))
    }

    /// Like `is_guarded`, for a path that is there already: it may be a folder above ours, or a project's settings.
    pub(super) fn is_or_holds_guarded(&self, world: &World, path: &AbsPath) -> bool {
        path.name() == Some(PROJECT_FILE) && !world.is_inside_temp_folder(path)
            || self.is_guarded(path)
            || self.guarded.iter().any(|guarded| guarded.is_within(path) && world.meta(guarded).is_some())
    }

    /// Claude Code tells its agent to rewrite its plans and its memory, which lie outside every project.
    pub(super) fn is_agents_note(&self, path: &AbsPath) -> bool {
        let inside = self.claude_folder.as_ref().and_then(|folder| path.below(folder));
        let names: Vec<&str> = inside.into_iter().flat_map(|inside| inside.split('/')).collect();
        matches!(names.as_slice(), ["plans" | "agent-memory", _, ..] | ["projects", _, "memory", _, ..])
    }
}
