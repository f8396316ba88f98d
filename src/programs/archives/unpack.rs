//! Unpacking an archive over what is there.

use gix_glob::wildmatch::Mode;

use super::listing::{self, Fingerprint, Member};
use crate::effect::{Reach, Status, Stream};
use crate::machine::{Located, Process};
use crate::world::disk::Kind;
use crate::world::mark::Marked;
use crate::world::overlay::{Content, Origin};
use crate::world::view::{Entry, Follow};

/// A larger file is taken to differ from the one that git has.
const MAX_HASHED_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Unpacking<'a> {
    pub into: &'a str,
    /// Names or wildcards. Empty for all members.
    pub only: &'a [&'a str],
    pub except: &'a [&'a str],
    /// How many leading names each member loses.
    pub strip: usize,
    /// Each member keeps only its last name.
    pub flattens: bool,
    /// A folder of the archive takes the place of the one that is there, with all in it.
    pub replaces_folders: bool,
}

impl<'a> Unpacking<'a> {
    pub fn all_into(into: &'a str) -> Self {
        Self { into, ..Self::default() }
    }

    /// `archive` is what reading the archive gives. A file that is in the way is replaced.
    pub fn run(&self, process: &mut Process, archive: &Stream) {
        let world = process.analysis.needed_world();
        if self.may_be_in_the_way(process) {
            let members = process
                .file_on_disk(archive)
                .zip(world)
                .and_then(|(path, world)| listing::members(world, &path))
                .or_else(|| listing::announced(archive.text.marked()));
            match members {
                Some(members) => {
                    process.maybe(|process| members.iter().for_each(|member| self.place(process, member)))
                }
                None => process.may_lose_unseen(),
            }
        }
        process.changes.files.disturbed = true;
    }

    /// A folder that is missing or empty has nothing to lose, so the archive need not be read.
    fn may_be_in_the_way(&self, process: &Process) -> bool {
        let holds_something =
            |folder: &Entry| process.children(folder).map_or(true, |children| !children.is_empty());
        match process.locate(self.into, Follow::Always) {
            Located::Found(found) => found.entries.iter().any(holds_something),
            Located::Unknown(_) => true,
            Located::Remote | Located::Device => false,
        }
    }

    fn place(&self, process: &mut Process, member: &Member) {
        let is_taken = (self.only.is_empty()
            || self.only.iter().any(|it| !it.is_exact() || covers(it, &member.name)))
            && !self.except.iter().any(|pattern| covers_at_any_depth(pattern, &member.name));
        let names = member.name.split('/').filter(|name| !name.is_empty());
        let skipped = if self.flattens { names.clone().count().saturating_sub(1) } else { self.strip };
        let relative = names.skip(skipped).collect::<Vec<_>>().join("/");
        if !is_taken || matches!(relative.as_str(), "" | ".") {
            return;
        }
        let path = format!("{}/{relative}", self.into);
        if member.is_folder && self.replaces_folders {
            process.delete(&path, Reach::Tree);
        }
        // tar removes a link that is in the way, and unzip writes through it.
        for follow in [Follow::Never, Follow::Always].into_iter().filter(|_| !member.is_folder) {
            let Located::Found(found) = process.locate(&path, follow) else {
                return process.may_lose_unseen();
            };
            for entry in found.entries.iter().filter(|entry| !entry.is_folder()) {
                process.replace_entry(entry, is_same(process, entry, member.fingerprint));
            }
            if !found.entries.iter().any(|entry| entry.node.kind == Kind::Link) {
                break;
            }
        }
    }
}

fn is_same(process: &Process, entry: &Entry, fingerprint: Fingerprint) -> bool {
    let (Origin::Disk(path), Content::Original, Some(world)) =
        (&entry.node.origin, &entry.node.content, process.analysis.world())
    else {
        return false;
    };
    match fingerprint {
        Fingerprint::Crc { size, .. } => {
            world.meta(path).is_some_and(|meta| meta.size == size)
                && world.disk.open(path).and_then(Fingerprint::of).is_ok_and(|own| own == fingerprint)
        }
        Fingerprint::GitBlob(blob) => world.disk.read(path, MAX_HASHED_BYTES).is_ok_and(|bytes| {
            gix_object::compute_hash(blob.kind(), gix_object::Kind::Blob, &bytes).is_ok_and(|own| own == blob)
        }),
    }
}

/// Does the name or wildcard mean this member, or a folder that holds it?
fn covers(pattern: &str, name: &str) -> bool {
    let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
    let name = name.trim_start_matches("./");
    let mut ends = name.match_indices('/').map(|(at, _)| at).chain([name.len()]);
    pattern == "."
        || ends.any(|end| {
            let start = name.get(..end).unwrap_or_default();
            start == pattern || gix_glob::wildmatch(pattern.into(), start.into(), Mode::empty())
        })
}

fn covers_at_any_depth(pattern: &str, name: &str) -> bool {
    covers(pattern, name)
        || name.match_indices('/').any(|(at, _)| covers(pattern, name.get(at + 1..).unwrap_or_default()))
}

/// The archive at `path` is to hold each of `members` whole. Gives how packing ends. The members are backed
/// up only on the way where it worked, which `tar cf a.tar d && rm -r d` asks for and `tar cf a.tar d; rm -r d` does not.
pub fn note_packed(process: &mut Process, path: &str, members: &[String]) -> Status {
    if members.is_empty() || process.view().is_none() {
        return Status::Either;
    }
    let works = process.analysis.either();
    if works {
        members.iter().for_each(|member| process.note_backup(member, path));
    }
    works.into()
}
