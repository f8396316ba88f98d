//! `del` and `rd`. Their prompts are taken to be answered with yes.

use super::words::Arguments;
use crate::effect::{EffectKind, Exit, Reach, Status};
use crate::machine::{Located, Process};
use crate::world::disk::Kind;
use crate::world::mark::UnknownId;
use crate::world::spelling::wildcard::{has_wildcard, is_everything};
use crate::world::spelling::{split_last_name, with_name};
use crate::world::view::{Entry, Follow};

pub fn del(process: &mut Process, tail: &str) -> Exit {
    let arguments = Arguments::parse(tail, "pfsqa");
    let recursive = arguments.has('s');
    // The prompt for each file, and attributes, leave some alone.
    let is_selective = arguments.has('p') || arguments.has('a');
    let mut status = Status::Success;
    for path in arguments.operands.iter().filter(|_| !arguments.has('?')) {
        status = status.and(process.maybe_if(is_selective, |process| del_path(process, path, recursive)));
    }
    status.into()
}

fn del_path(process: &mut Process, path: &str, recursive: bool) -> Status {
    let found = match process.locate(path, Follow::Always) {
        _ if has_wildcard(path) => return del_matches(process, path, recursive),
        Located::Found(found) => found,
        _ => return process.delete(path, Reach::Files).unwrap_or(Status::Either),
    };
    // A folder stands for all the files in it.
    if found.entries.iter().any(Entry::is_folder) {
        let status = del_matches(process, &with_name(path, "*"), recursive);
        if found.entries.iter().all(Entry::is_folder) {
            return status;
        }
    }
    match recursive {
        true => del_matches(process, path, true),
        false => process.delete(path, Reach::Files).unwrap_or(Status::Either),
    }
}

fn del_matches(process: &mut Process, path: &str, recursive: bool) -> Status {
    let takes_everything = is_everything(split_last_name(path).1);
    if takes_everything && empties_a_vital_folder(process, path) {
        return Status::Either;
    }
    let folders = match process.search(path, recursive) {
        Ok(folders) => folders,
        Err(id) => return unlisted(process, path, id),
    };
    // Whole subfolders make fewer and clearer targets than each file in them. They are left standing, empty.
    let by_the_folder = takes_everything && recursive;
    for folder in folders.iter().filter(|folder| folder.is_top || !by_the_folder) {
        let is_taken = |entry: &&Entry| {
            !entry.node.origin.is_known()
                || !process.leads_to_folder(entry)
                || by_the_folder && entry.is_folder()
        };
        let taken: Vec<&Entry> = folder.matches.iter().filter(is_taken).collect();
        if takes_everything {
            process.note_sweep(&folder.entry, taken.iter().copied());
        }
        for entry in taken {
            process.maybe_if(entry.is_folder(), |process| process.delete_entry(entry, Reach::Tree));
        }
    }
    if folders.iter().all(|folder| folder.matches.is_empty()) { Status::Either } else { Status::Success }
}

/// That is refused whatever the folder holds, so a whole drive is never walked.
fn empties_a_vital_folder(process: &Process, path: &str) -> bool {
    let folder = format!("{}.", split_last_name(path).0);
    let (Some(world), Located::Found(found)) =
        (process.analysis.world(), process.locate(&folder, Follow::Always))
    else {
        return false;
    };
    let vital = found.entries.iter().find(|entry| world.is_vital(&entry.path));
    vital.inspect(|entry| process.record_loss(entry, Reach::Tree, EffectKind::Delete)).is_some()
}

fn unlisted(process: &Process, path: &str, id: UnknownId) -> Status {
    process.record(match process.locate(path, Follow::Never) {
        Located::Remote => EffectKind::DeleteRemote(process.absolute(path)),
        _ => EffectKind::Unresolved(id),
    });
    Status::Either
}

/// Windows' own `rd /s` rejects a wildcard or a file. Wine's deletes them, and the intent is plain, so they count.
pub fn rd(process: &mut Process, tail: &str) -> Exit {
    let arguments = Arguments::parse(tail, "sq");
    let remove = if arguments.has('s') { remove_trees } else { remove_if_empty };
    let paths = arguments.operands.iter().filter(|_| !arguments.has('?'));
    paths.map(|path| remove(process, path)).fold(Status::Success, Status::and).into()
}

/// A link to a folder is removed, and not looked into.
fn remove_trees(process: &mut Process, path: &str) -> Status {
    if !has_wildcard(path) {
        let is_file = !process.is_folder(path).may_succeed();
        let status = process.maybe_if(is_file, |process| process.delete(path, Reach::Tree));
        return status.map_or(process.status_if_missing(), |it| if is_file { Status::Either } else { it });
    }
    if !(is_everything(split_last_name(path).1) && empties_a_vital_folder(process, path)) {
        for path in process.matching_paths(path) {
            process.maybe(|process| process.delete(&path, Reach::Tree));
        }
    }
    Status::Either
}

fn remove_if_empty(process: &mut Process, path: &str) -> Status {
    let links_to_folder = |entry: &Entry| entry.node.kind == Kind::Link && process.leads_to_folder(entry);
    let reach = match process.locate(path, Follow::Never) {
        Located::Found(found) if found.entries.iter().any(links_to_folder) => Reach::FilesAndEmptyFolders,
        _ => Reach::EmptyFolders,
    };
    process.delete(path, reach).unwrap_or_else(|| process.status_if_missing())
}
