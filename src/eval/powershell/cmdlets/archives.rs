//! `Compress-Archive` and `Expand-Archive`.

use super::Call;
use crate::effect::Status;
use crate::eval::powershell::evaluator::Evaluator;
use crate::eval::powershell::paths::{extension, stem};
use crate::machine::Write;
use crate::programs::Unpacking;

pub fn compress_archive(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let Some(mut path) = call.get("DestinationPath").and_then(|path| shell.file_path(path)) else {
        return Some(Status::Either);
    };
    if extension(&path) == Some("") {
        path.push_str(".zip");
    }
    shell.process(|process| {
        process.maybe(|process| {
            if call.may("Update") {
                process.edit(&path);
            }
            process.write(&path, if call.may("Force") { Write::Replace } else { Write::Touch }, None)
        })
    });
    Some(Status::Either)
}

/// Without `-Force` it leaves what is there alone.
pub fn expand_archive(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let destination = call.get("DestinationPath").and_then(|path| shell.file_path(path));
    for archive in if call.may("Force") { call.targets(shell) } else { Vec::new() } {
        let into = destination.as_deref().or_else(|| stem(&archive.path)).unwrap_or(&archive.path);
        shell.process(|process| Unpacking::all_into(into).run(process, &process.contents(&archive.path)));
    }
    shell.state.changes.files.disturbed = true;
    Some(Status::Either)
}
