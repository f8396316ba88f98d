//! `Remove-Item` and `Clear-Content`.

use std::collections::HashSet;

use super::Call;
use super::filters::Filters;
use crate::effect::{EffectKind, Reach, Status};
use crate::eval::powershell::evaluator::Evaluator;
use crate::eval::powershell::paths::{Place, Target, leaf};
use crate::eval::powershell::value::Value;
use crate::machine::{Located, Process};
use crate::world::disk::Kind;
use crate::world::view::{Entry, Follow};

pub fn remove_item(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    // A stream is a file's side channel, such as the mark of the web.
    if call.get("Stream").is_some_and(|stream| stream.as_str().is_some_and(|name| !name.contains(['$', '*'])))
    {
        return Some(Status::Either);
    }
    forget_names(shell, call);
    let filters = Filters::of(shell, call);
    let recursive = call.may("Recurse");
    let targets = if recursive { call.expanded(shell) } else { call.filtered(shell, false) };
    let may_be_five = shell.on_windows() && !shell.is_seven;
    for target in &targets {
        // It refuses in more ways than can be listed, so no later step counts on a file being gone. That costs
        // nothing: whatever it may take is judged already.
        shell.process(|process| {
            process.maybe(|process| match recursive {
                _ if !filters.is_empty() && is_link(process, &target.path) => {
                    delete_through_link(process, &target.path, &filters)
                }
                // A folder with something in it gets a prompt, which fails where nobody can answer.
                false => _ = process.delete(&target.path, Reach::FilesAndEmptyFolders),
                true if filters.is_empty() => delete_tree(process, &target.path, may_be_five),
                true => delete_filtered(process, target, &filters, may_be_five),
            })
        });
    }
    Some(Status::Either)
}

/// Removes variables, aliases and functions through their drives.
fn forget_names(shell: &mut Evaluator, call: &Call) {
    for path in call.path().map(|paths| shell.strings(paths)).unwrap_or_default() {
        let Place::Other(drive, name) = shell.place(path.marked()) else { continue };

        match drive.as_str() {
            "env" | "variable" => _ = shell.set_variable(&format!("{drive}:{name}"), Value::Null),
            "alias" | "function" => {
                let key = format!("{drive}:{}", name.to_lowercase());
                shell.state.scopes.iter_mut().for_each(|scope| _ = scope.remove(key.as_str()));
            }
            _ => {}
        }
    }
}

fn is_link(process: &Process, path: &str) -> bool {
    matches!(process.locate(path, Follow::Never), Located::Found(found) if found.entries.iter().any(|entry| entry.node.kind == Kind::Link))
}

fn delete_tree(process: &mut Process, path: &str, may_be_five: bool) {
    if may_be_five {
        process.lose_behind_junctions(path);
    }
    // 5.1 empties the folder behind a link before it removes the link.
    if may_be_five && is_link(process, path) {
        for child in
            folders(process, path).iter().flat_map(|folder| children(process, folder)).collect::<Vec<_>>()
        {
            process.maybe(|process| process.delete_entry(&child, Reach::Tree));
        }
    }
    process.delete(path, Reach::Tree);
}

/// With a filter, a link counts as the folder behind it, with or without `-Recurse`.
fn delete_through_link(process: &mut Process, path: &str, filters: &Filters) {
    delete_below(process, folders(process, path), filters);
    if filters.select(leaf(path)).may_succeed() {
        process.delete(path, Reach::Tree);
    }
}

/// With `-Recurse`, the filters do not do what they seem to. This follows what PowerShell 7 was seen to do.
fn delete_filtered(process: &mut Process, target: &Target, filters: &Filters, may_be_five: bool) {
    if !matches!(process.locate(&target.path, Follow::Never), Located::Found(_)) {
        // What cannot be looked up may be a folder with anything in it.
        process.delete(&target.path, Reach::Tree);
        return;
    }
    let (name, roots) = (leaf(&target.path), folders(process, &target.path));
    let goes_whole = match roots.as_slice() {
        // `-Filter` does not spare a file that the path itself names or matches.
        [] => filters.select(name),
        // `-Exclude` alone spares what is directly in a folder that the path names; in 5.1, not one that it matches.
        _ if filters.include.is_empty()
            && !(target.from_wildcard && (may_be_five || !filters.filter.is_empty())) =>
        {
            Status::Failure
        }
        _ => filters.admit(name),
    };
    if goes_whole.may_fail() || !filters.include.is_empty() {
        delete_below(process, roots, filters);
    }
    if goes_whole.may_succeed() {
        process.delete(&target.path, Reach::Tree);
    }
}

/// What passes the filters goes whole, excluded files and all. Every folder is entered, through links too.
fn delete_below(process: &mut Process, mut pending: Vec<Entry>, filters: &Filters) {
    let mut followed = HashSet::new();
    while let Some(folder) = pending.pop() {
        let inside = children(process, &folder);
        if !process.analysis.spend(10 + 2 * inside.len()) {
            return;
        }
        if filters.include.admit_everything() && filters.filter.admit_everything() {
            process
                .note_sweep(&folder, inside.iter().filter(|child| filters.admit(child.name()).may_succeed()));
        }
        for child in inside {
            let passes = filters.admit(child.name());
            if passes.may_succeed() {
                process.maybe(|process| process.delete_entry(&child, Reach::Tree));
            }
            match child.node.kind {
                _ if !child.node.origin.is_known() => {}
                Kind::Folder => pending.push(child),
                Kind::Link if followed.insert(child.path.clone()) => {
                    pending.extend(folders(process, &process.show(&child.path)))
                }
                _ => {}
            }
        }
    }
}

fn folders(process: &Process, path: &str) -> Vec<Entry> {
    match process.locate(path, Follow::Always) {
        Located::Found(found) => found.entries.into_iter().filter(Entry::is_folder).collect(),
        _ => Vec::new(),
    }
}

/// What a delete is about to go through. If that cannot be listed, the delete cannot be worked out.
fn children(process: &Process, folder: &Entry) -> Vec<Entry> {
    process.children(folder).inspect_err(|id| process.record(EffectKind::Unresolved(*id))).unwrap_or_default()
}

pub fn clear_content(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    for target in call.targets(shell) {
        shell.process(|process| process.wipe(&target.path));
    }
    Some(Status::Either)
}

impl Evaluator<'_> {
    /// A delete from outside PowerShell that takes wildcards.
    pub fn remove_matching(&mut self, pattern: &Value, folders_too: bool) {
        let pattern = self.dotnet_path(pattern).replace('[', "`[");
        for target in self.expand(&pattern, true) {
            self.process(|process| {
                process.delete(&target.path, if folders_too { Reach::Tree } else { Reach::Files })
            });
        }
    }
}
