//! How cmd and its tools list files: a folder, a wildcard for the last name, and perhaps every folder below.

use std::collections::HashSet;

use crate::effect::Unreadable;
use crate::machine::{Globbed, Located, Process};
use crate::world::disk::Kind;
use crate::world::glob::{GlobOptions, MAX_PATHS};
use crate::world::mark::{Marked, UnknownId};
use crate::world::pattern::Dialect;
use crate::world::spelling::split_last_name;
use crate::world::spelling::wildcard::{Wildcard, has_wildcard, is_everything};
use crate::world::view::{Entry, Follow};

/// One folder that a search went through.
pub struct Searched {
    /// As the command would spell it: empty, or ready for a name to be appended.
    pub prefix: String,
    pub entry: Entry,
    /// The search started here, or came here through a link.
    pub is_top: bool,
    pub matches: Vec<Entry>,
}

impl Searched {
    fn new(prefix: String, entry: Entry, is_top: bool) -> Self {
        Self { prefix, entry, is_top, matches: Vec::new() }
    }

    pub fn path_of(&self, entry: &Entry) -> String {
        [&self.prefix, entry.name()].concat()
    }
}

impl Process<'_> {
    /// Each folder comes before those in it. Links to folders are entered, as `del /s` and `for /r` enter junctions.
    pub fn search(&self, path: &str, recursive: bool) -> Result<Vec<Searched>, UnknownId> {
        if let Some(id) = path.unknown() {
            return Err(id);
        }
        let (prefix, name) = split_last_name(path);
        let wildcard = Wildcard::new(name);
        let mut pending = self.starting_folders(prefix)?;
        let mut visited = HashSet::new();
        let mut searched = Vec::new();
        while let Some(mut folder) = pending.pop() {
            if folder.is_top
                && !visited.insert((folder.entry.path.clone(), folder.entry.node.origin.backing().cloned()))
            {
                continue;
            }
            folder.matches = self.children(&folder.entry)?;
            if searched.len() + pending.len() > MAX_PATHS {
                self.analysis.halt(Unreadable::TooManyPaths);
            }
            if !self.analysis.spend(40 + 4 * folder.matches.len()) {
                return Err(UnknownId::TOO_MANY);
            }
            for child in folder.matches.iter().rev().filter(|child| recursive && child.node.origin.is_known())
            {
                let inside = self.folders_behind(child).into_iter();
                let prefix = || folder.path_of(child) + "\\";
                pending.extend(
                    inside.map(|entry| Searched::new(prefix(), entry, child.node.kind == Kind::Link)),
                );
            }
            folder.matches.retain(|entry| !entry.node.origin.is_known() || wildcard.matches(entry.name()));
            searched.push(folder);
        }
        Ok(searched)
    }

    /// The paths that a wildcard matches, or one unknown if they cannot be listed.
    pub fn matching_paths(&self, path: &str) -> Vec<String> {
        let folders = match self.search(path, false) {
            Ok(folders) => folders,
            Err(id) => return vec![id.text()],
        };
        for folder in folders.iter().filter(|_| is_everything(split_last_name(path).1)) {
            self.note_sweep(&folder.entry, &folder.matches);
        }
        folders.iter().flat_map(|folder| folder.matches.iter().map(|entry| folder.path_of(entry))).collect()
    }

    pub fn leads_to_folder(&self, entry: &Entry) -> bool {
        !self.folders_behind(entry).is_empty()
    }

    fn folders_behind(&self, entry: &Entry) -> Vec<Entry> {
        let mut entries = match (entry.node.kind, self.view()) {
            (Kind::Folder, _) => vec![entry.clone()],
            (Kind::Link, Some(view)) => view.find(&entry.path, Follow::Always).entries,
            _ => Vec::new(),
        };
        entries.retain(Entry::is_folder);
        entries
    }

    /// In reverse order, for use as a stack. cmd rejects `del a*\x`, with a wildcard in a folder's name, but it is
    /// expanded here since the intent is plain.
    fn starting_folders(&self, prefix: &str) -> Result<Vec<Searched>, UnknownId> {
        let options = GlobOptions { dialect: Dialect::WINDOWS, hidden: true, globstar: false };
        let globbed = if has_wildcard(prefix) {
            self.glob(&prefix.replace('\\', "/"), options)
        } else {
            Globbed::Literal
        };
        let mut folders: Vec<Searched> = match (globbed, self.locate(&format!("{prefix}."), Follow::Always)) {
            (Globbed::Unknown(id), _) | (_, Located::Unknown(id)) => return Err(id),
            (_, Located::Remote) => return Err(UnknownId::REMOTE),
            (Globbed::Matches(all), _) => {
                all.into_iter().rev().map(|it| Searched::new(it.text, it.entry, true)).collect()
            }
            (_, Located::Found(found)) => {
                found.entries.into_iter().map(|entry| Searched::new(prefix.to_owned(), entry, true)).collect()
            }
            (_, Located::Device) => Vec::new(),
        };
        folders.retain(|folder| folder.entry.is_folder());
        Ok(folders)
    }
}
