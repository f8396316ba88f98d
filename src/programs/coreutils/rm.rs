//! `rm`, `rmdir` and `unlink`.

use crate::effect::{Exit, Reach, Status};
use crate::machine::Process;
use crate::machine::transfer::ends_in_dots;
use crate::programs::options::{Name, Parsed};
use crate::programs::registry::Call;
use crate::world::mark::Mark;

pub fn rm(process: &mut Process, call: &Call) -> Exit {
    if call.asks_for_help() {
        return process.unknown_output("rm", &[]);
    }
    process.unless_refused(call.has_letter_outside("dfiIrRv"), |process| remove(process, call))
}

fn remove(process: &mut Process, parsed: &Parsed) -> Exit {
    let has_unknown_flag =
        parsed.options.iter().any(|(name, _)| matches!(name, Name::Short(c) if Mark::of(*c).is_some()));
    let reach = if parsed.has("rR", "recursive") || has_unknown_flag {
        Reach::Tree
    } else if parsed.has("d", "dir") {
        Reach::FilesAndEmptyFolders
    } else {
        Reach::Files
    };
    let force = parsed.has("f", "force");
    let prompts = parsed.has("iI", "interactive");
    let mut status = Status::from(force || !parsed.operands.is_empty());
    let mut before = process.changes.clone();
    for path in &parsed.operands {
        // Most `rm`s refuse `.` and `..`, but the intent is plain and not all do.
        let may_refuse = prompts || ends_in_dots(path);
        if reach == Reach::Tree {
            process.lose_behind_handmade_junctions(path);
        }
        let deleted = process.maybe_if(may_refuse, |process| process.delete(path, reach));
        if deleted.is_none() && parsed.operands.len() > 1 {
            process.delete_as_if_first(&mut before, path, reach);
        }
        status = status.and(match deleted {
            Some(_) if may_refuse => Status::Either,
            Some(Status::Either) if force && reach == Reach::Tree => Status::Success,
            Some(status) => status,
            None if force => Status::Success,
            None => process.status_if_missing(),
        });
    }
    status.into()
}

pub fn rmdir(process: &mut Process, call: &Call) -> Exit {
    process.unless_refused(call.has_letter_outside("pv"), |process| remove_folders(process, call))
}

fn remove_folders(process: &mut Process, parsed: &Parsed) -> Exit {
    let mut status = Status::from(!parsed.operands.is_empty());
    for path in &parsed.operands {
        let mut path = Some(path.trim_end_matches('/'));
        while let Some(folder) = path.filter(|_| !process.analysis.is_halted()) {
            let removed =
                process.delete(folder, Reach::EmptyFolders).unwrap_or_else(|| process.status_if_missing());
            status = status.and(removed);
            let goes_on = parsed.has("p", "parents") && removed.may_succeed();
            path = folder.rsplit_once('/').filter(|_| goes_on).map(|(parent, _)| parent);
        }
    }
    if parsed.has("", "ignore-fail-on-non-empty") { status.or(Status::Either).into() } else { status.into() }
}

pub fn unlink(process: &mut Process, call: &Call) -> Exit {
    let statuses = call
        .operands
        .iter()
        .map(|path| process.delete(path, Reach::Files).unwrap_or_else(|| process.status_if_missing()));
    statuses.fold(Status::Success, Status::and).into()
}
