//! A short cut for `-exec cp {} {}.bak \;` and `-exec cp {} backup \;` over many thousands of files.

use super::expression::Command;
use super::walk::Visit;
use crate::effect::EffectKind;
use crate::machine::{Located, Process};
use crate::programs::registry;
use crate::world::disk::{self, Kind};
use crate::world::mark::Marked;
use crate::world::overlay::Origin;
use crate::world::path::AbsPath;
use crate::world::view::{Entry, Follow};

/// With one of these, `cp` still only makes a copy.
const PLAIN_OPTIONS: [&str; 7] = ["-p", "-f", "-n", "-v", "-a", "-u", "--"];

/// Where a command copies each file that is found.
pub enum Copies {
    Beside { suffix: String },
    Into(AbsPath),
}

impl Copies {
    pub fn of(process: &Process, command: &Command) -> Option<Self> {
        let [program, options @ .., source, destination] = command.argv else { return None };
        let is_plain = registry::program_name(program) == "cp"
            && options.iter().all(|option| PLAIN_OPTIONS.contains(&option.as_str()))
            && source == "{}"
            && destination.is_exact()
            && !(command.in_folder || command.is_batched);
        match destination.strip_prefix("{}") {
            _ if !is_plain => None,
            Some(suffix) if !suffix.contains(['/', '\\', '{']) => {
                Some(Self::Beside { suffix: suffix.to_owned() })
            }
            _ if destination.contains("{}") => None,
            _ => match process.locate(destination, Follow::Always) {
                Located::Found(found) => match found.entries.as_slice() {
                    [folder]
                        if folder.is_folder() && !found.may_be_absent() && is_new_or_in_place(folder) =>
                    {
                        Some(Self::Into(folder.path.clone()))
                    }
                    _ => None,
                },
                _ => None,
            },
        }
    }

    /// A copy onto a free name loses nothing, and one look tells. False if the copy has to be followed in full.
    pub fn make_if_free(&self, process: &mut Process, visit: &Visit) -> bool {
        let file = visit.seen.as_ref().filter(|file| file.node.kind == Kind::File && visit.link.is_none());
        let file =
            file.filter(|file| matches!(&file.node.origin, Origin::Disk(origin) if *origin == file.path));
        let Some((file, view)) = file.zip(process.view()) else { return false };
        let copy = match self {
            Self::Beside { suffix } => file.path.join(&format!("../{}{suffix}", file.name())),
            Self::Into(folder) => folder.join(file.name()),
        };
        let is_free = view.overlay.slot(&copy, view.world.flavor()).is_none()
            && view.world.disk.stat(&copy).is_err_and(|error| disk::is_absence(&error));
        if is_free {
            process.record(EffectKind::Create(copy));
            process.changes.files.disturbed = true;
        }
        is_free
    }
}

/// A folder that was moved here has its files elsewhere on the disk.
fn is_new_or_in_place(folder: &Entry) -> bool {
    folder.node.origin == Origin::Made || folder.node.origin == Origin::Disk(folder.path.clone())
}
