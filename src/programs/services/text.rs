//! The text that a client is handed in a file or on its input.

use std::io::Read;

use crate::effect::Cause;
use crate::machine::{Located, Process};
use crate::world::disk::Kind;
use crate::world::mark::{self, Mark};
use crate::world::overlay::Content;
use crate::world::view::Follow;

/// A dump may be gigabytes long. It drops each table before it fills it, so its start tells enough.
const MAX_BYTES: u64 = 1 << 20;

/// The most files that are read for one input.
const MAX_FILES: usize = 64;

/// The start of a file, or of standard input for `-`. Empty if it cannot be read.
pub fn of_file(process: &Process, path: &str) -> String {
    if matches!(path, "-" | "/dev/stdin") {
        of_input(process)
    } else {
        on_disk(process, path).unwrap_or_default()
    }
}

/// Standard input, with the text of each file that `<` or `cat` feeds into it.
pub fn of_input(process: &Process) -> String {
    let input = process.context.input.clone().unwrap_or_default();
    let (mut text, mut files) = (String::new(), 0);
    for c in input.text.marked().chars() {
        match Mark::of(c) {
            Some(Mark::Unknown(id))
                if files < MAX_FILES
                    && let Cause::Contents(path) = process.analysis.cause(id) =>
            {
                files += 1;
                text += &on_disk(process, &path).unwrap_or_else(|| id.text());
            }
            // A glance does not know which files `cat *.sql` reads.
            Some(Mark::Unknown(_)) => {
                process.analysis.needed_world();
                text.push(c);
            }
            _ => text.push(c),
        }
    }
    text
}

fn on_disk(process: &Process, path: &str) -> Option<String> {
    let world = process.analysis.needed_world()?;
    let Located::Found(found) = process.locate(path, Follow::Always) else { return None };
    let node = &found.entries.get(process.analysis.choose(found.entries.len())?)?.node;
    let original = || {
        let mut bytes = Vec::new();
        world.disk.open(node.origin.backing()?).ok()?.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
        Some(mark::from_text(&bytes))
    };
    let text = match &node.content {
        _ if node.kind != Kind::File => return None,
        Content::Original => original()?,
        Content::Appended(more) => original().unwrap_or_default() + more.marked(),
        Content::Text(text) => text.to_string(),
        Content::Opaque => return None,
    };
    process.analysis.spend_on_text(text.len()).then_some(text)
}
