//! Making, moving, copying and renaming.

use super::Call;
use crate::effect::Status;
use crate::eval::powershell::evaluator::Evaluator;
use crate::eval::powershell::paths::{Target, has_wildcard, is_rooted, leaf};
use crate::eval::powershell::value::Value;
use crate::machine::{Destination, Process, Transfer, Write};
use crate::world::view::Follow;

pub fn new_item(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let kind = call.get("ItemType").map(|kind| shell.text(kind).to_lowercase());
    create(shell, call, kind.as_deref().unwrap_or("file"))
}

pub fn mkdir(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    create(shell, call, "directory")
}

/// `kind` may be any beginning of its name.
fn create(shell: &mut Evaluator, call: &Call, kind: &str) -> Option<Status> {
    if call.reaches_elsewhere(shell) {
        return super::session::set_item(shell, call);
    }
    let name = call.get("Name").map(|name| shell.text(name));
    let mut paths: Vec<String> = call.given(shell).into_iter().map(|given| given.path).collect();
    if call.path().is_none() && name.is_some() {
        paths.push(".".into());
    }
    let value = call
        .get("Value")
        .cloned()
        .or_else(|| call.input.map(|input| input.clone().into()))
        .unwrap_or(Value::Null);
    let (value, force) = (shell.text(&value), call.may("Force"));
    let mut status = Status::Success;
    for path in paths {
        let path = name.as_ref().map_or_else(|| path.clone(), |name| shell.join_path(&path, name.marked()));
        let made = shell.process(|process| {
            let is_free = if force { Status::Success } else { !process.exists(&path) };
            // The folder is looked up as a pattern, which may match nothing.
            let make = |process: &mut Process| {
                process.maybe_if(has_wildcard(&path), |process| {
                    make(process, &path, kind, value.marked(), force)
                })
            };
            if is_free.may_succeed() {
                is_free.and(make(process).or(Status::Either))
            } else {
                Status::Failure
            }
        });
        if made.may_succeed() && shell.wanted {
            let item = shell.item_at(&path);
            shell.emit(item.into());
        }
        status = status.and(made);
    }
    Some(status)
}

fn make(process: &mut Process, path: &str, kind: &str, value: &str, force: bool) -> Status {
    if kind.starts_with(['d', 'c']) {
        return process.make_folder(path, true);
    }
    if force {
        process.make_parents(path);
    }
    let destination = Destination { path, inside: Some(false), replace: force };
    match kind.chars().next() {
        Some('s' | 'j') => process.transfer(Transfer::Link, value, destination),
        Some('h') => process.transfer(Transfer::CopyFile, value, destination),
        _ => process.write(path, if force { Write::Whole } else { Write::Touch }, Some(value)),
    }
}

pub fn new_temporary_file(shell: &mut Evaluator, _: &Call) -> Option<Status> {
    let path = shell.temporary_file();
    let item = shell.item_at(&path);
    shell.emit(item.into());
    Some(Status::Success)
}

pub fn move_item(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let targets = call.targets(shell);
    transfer_all(shell, call, &targets, Transfer::Move, call.may("Force"))
}

pub fn copy_item(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    if call.has("FromSession") || call.has("ToSession") {
        shell.state.changes.files.disturbed = true;
        return Some(Status::Either);
    }
    let targets = call.targets(shell);
    let how = if call.may("Recurse") { Transfer::CopyTreeThroughLink } else { Transfer::CopyFile };
    transfer_all(shell, call, &targets, how, true)
}

fn transfer_all(
    shell: &mut Evaluator,
    call: &Call,
    sources: &[Target],
    how: Transfer,
    replace: bool,
) -> Option<Status> {
    let here = Value::text(".");
    let destination =
        call.get("Destination").or(call.open.as_ref()).filter(|path| path.truth().may_succeed());
    let Some(path) = shell.file_path(destination.unwrap_or(&here)) else { return Some(Status::Either) };
    // Given nothing as its destination, it may refuse. A source may be a link on the way to it.
    let is_unsure = call.get("Destination").is_some_and(|path| path.truth().may_fail())
        || sources.len() > 1
            && shell.process(|process| {
                process.test_path(&path, Follow::Always, |entry| process.is_roundabout(&path, entry).into())
                    == Status::Success
            });
    let destination = Destination { path: &path, inside: None, replace };
    let all = |shell: &mut Evaluator, in_doubt: bool| {
        for source in sources {
            let goes_inside = shell.process(|process| process.is_folder(&path));
            shell.process(|process| {
                process.maybe_if(in_doubt || is_unsure, |process| {
                    transfer_one(process, how, source, destination)
                })
            });
            if call.may("PassThru") {
                let arrived = if shell.analysis.decide(goes_inside) {
                    shell.join_path(&path, leaf(&source.path))
                } else {
                    path.clone()
                };
                let item = shell.item_at(&arrived);
                shell.emit(item.into());
            }
        }
        Some(Status::Either)
    };
    match sources.iter().filter(|source| source.from_wildcard).count() {
        0 | 1 => all(shell, false),
        _ if is_unsure => all(shell, true).and_then(|_| all(shell, true)),
        _ => shell.in_any_order(sources.len(), all),
    }
}

fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '\\']))
}

/// PowerShell does not move what holds its location.
fn is_in_use(process: &Process, path: &str) -> bool {
    is_within(&process.absolute("."), path)
}

fn transfer_one(process: &mut Process, how: Transfer, source: &Target, destination: Destination) {
    let [from, to] = [source.path.as_str(), destination.path].map(|path| process.absolute(path));
    // A folder is not moved below itself, even where a link leads out again.
    let goes_below_itself = is_within(&to, &from);
    // A link to a folder counts as a folder, which replaces no file.
    let meets_a_file = process.is_folder(&from).may_succeed()
        && process.exists(&to).may_succeed()
        && process.is_folder(&to).may_fail();
    let may_refuse = goes_below_itself || meets_a_file || is_in_use(process, &from);
    // `link/` may name the folder that the link leads to.
    let followed = source.path.ends_with(['/', '\\']).then(|| process.real_path(&source.path));
    let followed = followed.filter(|_| process.is_link(&from).may_succeed());
    if let Some(folder) = &followed {
        process.maybe(|process| process.transfer(how, folder, destination));
    }
    let in_doubt = may_refuse || followed.is_some() || !source.certain;
    process.maybe_if(in_doubt, |process| process.transfer(how, &source.path, destination));
}

pub fn rename_item(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let Some(name) = call.get("NewName").or(call.open.as_ref()).map(|name| shell.text(name)) else {
        return Some(Status::Either);
    };
    let mut status = Status::Success;
    let mut sources = call.targets(shell);
    // A pattern that matches nothing is tried as a name.
    if let Some(path) = call.path().filter(|_| sources.is_empty()).and_then(|path| shell.file_path(path)) {
        sources.push(Target { path, certain: false, from_wildcard: false });
    }
    for source in sources {
        let from = shell.process(|process| process.absolute(&source.path));
        let path = if is_rooted(name.marked()) {
            name.to_string()
        } else {
            shell.join_path(&shell.parent_of(&from), leaf(name.marked()))
        };
        let destination = Destination { path: &path, inside: Some(false), replace: false };
        // A name in another folder is refused.
        let in_doubt = !source.certain || name.without_leading(&['.', '/', '\\']).contains(['/', '\\']);
        status = status.and(shell.process(|process| {
            process.maybe_if(in_doubt || is_in_use(process, &from), |process| {
                process.transfer(Transfer::Move, &from, destination)
            })
        }));
        if call.may("PassThru") {
            let item = shell.item_at(&path);
            shell.emit(item.into());
        }
    }
    Some(status)
}
