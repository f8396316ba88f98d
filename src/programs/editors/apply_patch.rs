//! `apply_patch`, the editing tool of Codex and other hosts. Its patch is its argument, or its input.

use crate::effect::{Exit, Reach, Status};
use crate::machine::{Destination, Process, Transfer, Write};
use crate::world::mark::Marked;

const MAX_PATCH_BYTES: u64 = 4 << 20;

pub fn apply_patch(process: &mut Process, arguments: &[String]) -> Exit {
    let patch = arguments.first().cloned().unwrap_or_else(|| {
        let input = process.input();
        process.text_on_disk(&input, MAX_PATCH_BYTES).unwrap_or_else(|| input.text.to_string())
    });
    if patch.unknown().is_some() {
        process.may_lose_unseen();
    }
    process.analysis.spend_on_text(patch.len());
    // A hunk that does not fit stops it.
    process.maybe(|process| apply(process, &patch));
    Status::Either.into()
}

fn apply(process: &mut Process, patch: &str) {
    let mut lines = patch.lines().peekable();
    while let Some(line) = lines.next() {
        match header(line) {
            Some(("Add File", path)) => {
                let added = std::iter::from_fn(|| lines.next_if(|line| line.starts_with('+'))?.get(1..));
                let text = added.fold(String::new(), |text, line| text + line + "\n");
                process.make_parents(path);
                process.write(path, Write::Whole, Some(&text));
            }
            Some(("Delete File", path)) => drop(process.delete(path, Reach::Files)),
            Some(("Update File", from)) => {
                process.edit(from);
                if let Some(("Move to", path)) = lines.peek().and_then(|line| header(line)) {
                    process.make_parents(path);
                    process.transfer(
                        Transfer::Move,
                        from,
                        Destination { path, inside: Some(false), replace: true },
                    );
                }
            }
            _ => {}
        }
    }
}

/// The tool forgives blanks around a header.
fn header(line: &str) -> Option<(&str, &str)> {
    let (kind, path) = line.trim().strip_prefix("*** ")?.split_once(": ")?;
    Some((kind, path.trim_start()))
}
