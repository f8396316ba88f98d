//! One pass over the folders that the index names, on several cores if they are many.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use super::index::Index;
use super::layout::{Layout, child, folders_above, parent, precomposed};
use super::listing::{Listing, ListingBuilder};
use crate::world::disk::{self, Disk, Kind};
use crate::world::path::AbsPath;
use crate::world::{TIME_FOR_FACTS, World, mark};

/// Starting a thread costs about as much as looking at a few dozen files, and asking for the cores some more.
const ENTRIES_PER_THREAD: usize = 1000;
const MAX_THREADS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Only lists the folders.
    AtNames,
    /// Also compares each tracked file's times and size with the index.
    AtFiles,
}

pub struct Scan {
    /// By position in the index: the file is as git recorded it.
    intact: Vec<bool>,
    /// What is in those folders and not in the index, in order. A folder among them was not entered.
    pub(super) strangers: Listing<Kind>,
    /// Every folder was read. If not, `strangers` may lack some.
    pub(super) is_complete: bool,
}

impl World {
    /// When the time for gathering facts ends, for a thread that cannot ask.
    pub fn deadline(&self) -> Instant {
        self.started + TIME_FOR_FACTS
    }
}

/// What one thread found.
#[derive(Default)]
struct Share {
    intact: Vec<usize>,
    strangers: Vec<(Vec<u8>, Kind)>,
    has_gaps: bool,
}

struct Job<'a> {
    index: &'a Index,
    root: &'a AbsPath,
    look: Look,
    deadline: Instant,
    folders: Vec<&'a [u8]>,
    next_folder: AtomicUsize,
    precomposes: bool,
}

impl Scan {
    pub(super) fn run(layout: &Layout, index: &Index, look: Look, deadline: Instant) -> Self {
        let (folders, next_folder) = (folders_of(index), AtomicUsize::new(0));
        let job = &Job {
            index,
            root: &layout.root,
            look,
            deadline,
            folders,
            next_folder,
            precomposes: layout.precomposes(),
        };
        let shares = std::thread::scope(|scope| {
            let disks = (1..thread_count(index)).filter_map(|_| layout.disk.for_another_thread());
            let start = |disk: Box<dyn Disk + Send>| {
                std::thread::Builder::new().spawn_scoped(scope, move || job.work(&*disk)).ok()
            };
            let threads: Vec<_> = disks.filter_map(start).collect();
            let own = job.work(&*layout.disk);
            let failed = |_| Share { has_gaps: true, ..Share::default() };
            Vec::from_iter(
                threads.into_iter().map(|thread| thread.join().unwrap_or_else(failed)).chain([own]),
            )
        });
        let mut intact = vec![false; index.entries.len()];
        let mut strangers = ListingBuilder::new(layout.case().unwrap_or_default());
        for position in shares.iter().flat_map(|share| &share.intact) {
            intact.get_mut(*position).into_iter().for_each(|intact| *intact = true);
        }
        for (name, kind) in shares.iter().flat_map(|share| &share.strangers) {
            strangers.push(name, *kind);
            // After `mv src lib; ln -s lib src`, the files were reached through a link, which git never follows.
            if *kind == Kind::Link {
                intact.get_mut(index.entries.positions_inside(name)).unwrap_or_default().fill(false);
            }
        }
        Self {
            intact,
            strangers: strangers.finish(),
            is_complete: !shares.iter().any(|share| share.has_gaps),
        }
    }

    pub fn is_intact(&self, position: usize) -> bool {
        self.intact.get(position) == Some(&true)
    }
}

fn thread_count(index: &Index) -> usize {
    match index.entries.len() / ENTRIES_PER_THREAD {
        0 | 1 => 1,
        useful => std::thread::available_parallelism().map_or(1, usize::from).min(useful).min(MAX_THREADS),
    }
}

fn folders_of(index: &Index) -> Vec<&[u8]> {
    let mut folders = BTreeSet::from([&b""[..]]);
    let mut previous = None;
    for (name, _) in index.entries.iter() {
        if parent(name) != previous {
            previous = parent(name);
            // Once a folder is known, so are those above it.
            folders_above(name).all(|folder| folders.insert(folder));
        }
    }
    folders.into_iter().filter(|folder| index.covers(folder)).collect()
}

impl Job<'_> {
    fn work(&self, disk: &dyn Disk) -> Share {
        let mut share = Share::default();
        while let Some(folder) = self.folders.get(self.next_folder.fetch_add(1, Ordering::Relaxed)) {
            if Instant::now() > self.deadline {
                share.has_gaps = true;
                break;
            }
            share.has_gaps |=
                self.read(disk, folder, &mut share).is_err_and(|error| !disk::is_absence(&error));
        }
        share
    }

    fn read(&self, disk: &dyn Disk, folder: &[u8], share: &mut Share) -> std::io::Result<()> {
        let entries = &self.index.entries;
        let inside = entries.positions_inside(folder);
        let mut name = child(folder, b"");
        let folder_len = name.len();
        disk.visit_children(&self.root.join(&mark::from_bytes(folder)), &mut |last_name, kind, meta| {
            name.truncate(folder_len);
            name.extend_from_slice(&if self.precomposes { precomposed(last_name) } else { last_name.into() });
            match entries.find_among(inside.clone(), &name) {
                Some((position, entry)) if entry.is_folder() == (kind == Kind::Folder) => {
                    if self.look == Look::AtFiles
                        && meta().is_ok_and(|meta| self.index.vouches_for(entry, &meta))
                    {
                        share.intact.push(position);
                    }
                }
                _ if last_name == b".git" => {}
                _ if kind == Kind::Folder && !entries.positions_inside(&name).is_empty() => {}
                _ => share.strangers.push((name.clone(), kind)),
            }
        })
    }
}
