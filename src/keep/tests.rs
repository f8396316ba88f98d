//! A project, a store, and ways to make the store fail.

mod bounds;
mod checkpoints;
mod faults;
mod format;
mod repositories;
mod restoring;
mod whose;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, io};

use super::checkpoint::Checkpoint;
use super::store::Part;
use super::*;
use crate::test_support::repository::Scratch;
use crate::world::disk::real::RealDisk;

type Fault = Box<dyn FnMut(&Store) -> io::Result<()> + Send>;

/// Called before each change that the store makes to the disk.
#[derive(Default)]
pub struct Faults(Mutex<Option<Fault>>);

impl Faults {
    pub fn step(&self, store: &Store) -> io::Result<()> {
        self.0.lock().unwrap().as_mut().map_or(Ok(()), |fault| fault(store))
    }

    fn set(&self, fault: impl FnMut(&Store) -> io::Result<()> + Send + 'static) {
        *self.0.lock().unwrap() = Some(Box::new(fault));
    }

    fn clear(&self) {
        *self.0.lock().unwrap() = None;
    }
}

impl std::fmt::Debug for Faults {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Faults")
    }
}

const SESSION: &str = "one";

struct Scene {
    scratch: Scratch,
    store: Store,
    config: KeepConfig,
}

impl std::ops::Deref for Scene {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl Scene {
    /// A project without git.
    fn new() -> Self {
        Self::around(Scratch::new())
    }

    fn with_commit(files: &[&str]) -> Self {
        Self::around(Scratch::with_commit(files))
    }

    fn around(scratch: Scratch) -> Self {
        let mut store = Store::at(scratch.home.join("state/copies").to_native());
        store.disk_reserve = 0;
        let config =
            KeepConfig { enabled: true, days: 14, total_mb: 2048, call_mb: 200, exclude: Vec::new() };
        Self { scratch, store, config }
    }

    /// As in a process of its own, which has nothing cached.
    fn with<T>(&self, act: impl FnOnce(&Keeper) -> T) -> T {
        let world = World::new(self.environment(), Rc::new(RealDisk::default()));
        act(&Keeper::new(&self.store, &world, &self.config))
    }

    fn what(&self, name: &str) -> What {
        What::Path { path: self.path(name), spared: Vec::new() }
    }

    fn item(&self, name: &str, loss: LossKind, why: Why) -> Item {
        Item { what: self.what(name), loss, why }
    }

    fn keep(&self, items: &[Item], asked: bool) -> Kept {
        self.with(|keeper| {
            keeper.keep(&Call { session: Some(SESSION), tool: "Bash", asked, ..Call::default() }, items)
        })
    }

    #[track_caller]
    fn keep_one(&self, name: &str, loss: LossKind, why: Why) -> u64 {
        let kept = self.keep(&[self.item(name, loss, why)], false);
        assert_eq!(kept.answers, [Ok(())], "{name}");
        kept.id.unwrap()
    }

    /// Keeps and then deletes the person's file or folder.
    #[track_caller]
    fn delete(&self, name: &str) -> u64 {
        let id = self.keep_one(name, LossKind::Delete, Why::Persons);
        self.remove(name);
        id
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.native(name)).or_else(|_| fs::remove_dir_all(self.native(name))).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.native(from), self.native(to)).unwrap();
    }

    #[track_caller]
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.native(name)).unwrap()
    }

    fn has(&self, name: &str) -> bool {
        self.native(name).symlink_metadata().is_ok()
    }

    fn restore(&self, choose: impl FnOnce(&History) -> Option<Selection>) -> Option<Restored> {
        self.with(|keeper| Some(keeper.restore(&choose(&keeper.history().unwrap())?, Placement::InPlace)))
    }

    fn undo(&self) -> Option<Restored> {
        self.restore(|history| history.latest())
    }

    #[track_caller]
    fn undo_entry(&self, id: u64) -> Restored {
        self.restore(|history| Some(history.whole(history.entry(id)?))).expect("no such entry")
    }

    fn undo_path(&self, name: &str) -> Option<Restored> {
        self.restore(|history| history.newest_of(&self.path(name), true))
    }

    fn entries(&self) -> Vec<Entry> {
        self.store.holdings().unwrap().entries
    }

    fn ids(&self) -> Vec<u64> {
        self.store.ids(Part::Entries).unwrap()
    }

    /// The pauses keep file times, which tick coarsely, on the right side of the event.
    fn event_of(&self, session: &str, moment: Moment) -> Checkpoint {
        std::thread::sleep(Duration::from_millis(25));
        let checkpoint = self.with(|keeper| keeper.checkpoint(Some(session), moment));
        std::thread::sleep(Duration::from_millis(25));
        checkpoint
    }

    fn event(&self, moment: Moment) -> Checkpoint {
        self.event_of(SESSION, moment)
    }

    fn is_agents(&self, name: &str) -> bool {
        self.with(|keeper| keeper.whose(SESSION).is_agents(&self.what(name)))
    }

    /// Does any file of the store hold these bytes?
    fn store_holds(&self, bytes: &[u8]) -> bool {
        tree(self.store.folder()).values().any(|held| memchr::memmem::find(held, bytes).is_some())
    }
}

fn obstacles(restored: &Restored) -> Vec<Obstacle> {
    restored.steps.iter().filter_map(|step| step.result.clone().err()).collect()
}

/// Every file below a folder. One that cannot be read, like a held lock on Windows, counts as empty.
fn tree(top: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut pending) = (BTreeMap::new(), vec![top.to_owned()]);
    while let Some(folder) = pending.pop() {
        for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                pending.push(path);
            } else {
                files.insert(path.strip_prefix(top).unwrap().to_owned(), fs::read(&path).unwrap_or_default());
            }
        }
    }
    files
}

fn plant(top: &Path, files: &BTreeMap<PathBuf, Vec<u8>>) {
    let _ = fs::remove_dir_all(top);
    for (name, bytes) in files {
        fs::create_dir_all(top.join(name).parent().unwrap()).unwrap();
        fs::write(top.join(name), bytes).unwrap();
    }
}

/// Bytes that differ for each seed.
fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}

/// A folder with enough small files for a pack, and one that is too large for it.
fn fill(scene: &Scene, folder: &str, seed: u64) {
    (0..10)
        .for_each(|number| scene.write(&format!("{folder}/sub/{number}"), noise(seed * 100 + number, 300)));
    scene.write(&format!("{folder}/large"), noise(seed * 100 + 99, 600_000));
}
