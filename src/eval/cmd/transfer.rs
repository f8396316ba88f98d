//! `md`, `move`, `ren`, `copy` and `mklink`.

use super::words::Arguments;
use crate::effect::{Exit, Status};
use crate::machine::{Destination, Process, Transfer, Write};
use crate::world::mark::Marked;
use crate::world::spelling::wildcard::{has_wildcard, renamed};
use crate::world::spelling::{Spelled, split_last_name, with_name};

pub fn md(process: &mut Process, tail: &str) -> Exit {
    let make = |path: &String| {
        let is_new = !process.exists(path);
        is_new.and(process.make_folder(path, true))
    };
    Arguments::parse(tail, "").operands.iter().map(make).fold(Status::Success, Status::and).into()
}

pub fn move_(process: &mut Process, tail: &str) -> Exit {
    let operands = Arguments::parse(tail, "y").operands;
    let Some(source) = operands.first() else { return Status::Failure.into() };
    each_file(process, Transfer::Move, source, operands.get(1).map_or(".", String::as_str), true).into()
}

pub fn ren(process: &mut Process, tail: &str) -> Exit {
    let operands = Arguments::parse(tail, "").operands;
    let [source, name] = operands.as_slice() else { return Status::Failure.into() };
    let path = [split_last_name(source).0, name].concat();
    each_file(process, Transfer::Move, source, &path, false).into()
}

pub fn copy(process: &mut Process, tail: &str) -> Exit {
    let operands = Arguments::parse(tail, "abdvnyzl").operands;
    let (source, destination) = match operands.as_slice() {
        [source] if !source.contains('+') => (source, "."),
        [source, destination] if !source.contains('+') => (source, destination.as_str()),
        // Files joined with `+`.
        [sources @ .., destination] if !sources.is_empty() => {
            let files: Vec<&str> = sources.iter().flat_map(|source| source.split('+')).collect();
            let joined = process.made_from("copy", &files);
            return process.write(destination, Write::Whole, Some(&joined)).into();
        }
        _ => return Status::Either.into(),
    };
    if process.spell(source) == Spelled::Device {
        return process.write(destination, Write::Replace, Some("")).into();
    }
    let is_folder = process.is_folder(source) == Status::Success;
    let source = if is_folder { with_name(source, "*") } else { source.clone() };
    each_file(process, Transfer::CopyFile, &source, destination, true).into()
}

/// Both paths may end in wildcards. `replace` is false for `ren`, whose new name is never a folder to go into.
fn each_file(process: &mut Process, how: Transfer, source: &str, destination: &str, replace: bool) -> Status {
    // A listing that is not made could hide what is moved or replaced.
    process.analysis.needed_world();
    let is_wildcard = has_wildcard(source);
    let mut sources = if is_wildcard { process.matching_paths(source) } else { vec![source.to_owned()] };
    sources.retain(|path| !is_wildcard || process.is_folder(path).may_fail());
    let (folder, mask) = split_last_name(destination);
    let inside = if mask.is_empty() { Some(true) } else { (!replace).then_some(false) };
    let statuses = sources.iter().map(|source| {
        let name = split_last_name(source).1;
        let path = if has_wildcard(mask) && name.is_exact() {
            [folder, &renamed(name, mask)].concat()
        } else {
            destination.to_owned()
        };
        process.transfer(how, source, Destination { path: &path, inside, replace })
    });
    statuses.reduce(Status::and).unwrap_or_else(|| process.status_if_missing())
}

pub fn mklink(process: &mut Process, tail: &str) -> Exit {
    let arguments = Arguments::parse(tail, "dhj");
    let [link, target] = arguments.operands.as_slice() else { return Status::Failure.into() };
    // A symbolic link's target counts from the link, and a junction's from the current folder.
    let (how, target) = match (arguments.has('h'), arguments.has('j')) {
        (true, _) => (Transfer::CopyFile, target.clone()),
        (_, true) => (Transfer::Link, process.absolute(target)),
        _ => (Transfer::Link, target.replace('\\', "/")),
    };
    process.analysis.needed_world();
    process.transfer(how, &target, Destination { path: link, inside: Some(false), replace: false }).into()
}
