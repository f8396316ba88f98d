//! Whose work something is. It is the agent's only if nothing says otherwise, and its times fall in the session's turns.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::blobs::Hash;
use super::entry::{Listing, key};
use super::files::{self, Stat};
use super::gone::MAX_COMPARED_BYTES;
use super::repository::{committed_blob, stashed_files, tracked};
use super::session::{Mark, Note, Session, Stash, path_key};
use super::{Keeper, What, record};
use crate::effect::GitRecord;
use crate::world::disk::Kind;
use crate::world::git::{FileState, Repository, Status};
use crate::world::path::AbsPath;

/// More committed files than this ask, so a scratch file among them must not make their folder the agent's.
const MAX_COMMITTED_BESIDE: usize = 25;
const TIME_FOR_ANSWERS: Duration = super::limit(1000);

pub struct Whose<'a> {
    keeper: Keeper<'a>,
    /// With no checkpoint this has no turns, so all is the person's.
    pub(super) session: Session,
    pub(super) notes: Vec<Note>,
    /// For each key of a mark, its position.
    marks: HashMap<u64, usize>,
    /// Paths that hold the person's work since the last checkpoint: it was moved there, or a stash was popped.
    claimed: HashSet<u64>,
    sizes: OnceCell<HashSet<u64>>,
    listed_paths: OnceCell<HashMap<u64, AbsPath>>,
    /// For each work tree, the blobs of the files that `HEAD` has and the index lacks.
    removed_from_head: RefCell<HashMap<AbsPath, HashSet<gix_hash::ObjectId>>>,
    deadline: Instant,
}

type Tree = Option<Rc<(Rc<Repository>, Status)>>;

impl<'a> Keeper<'a> {
    pub fn whose(&self, session: &str) -> Whose<'a> {
        let known = self.store.session(session);
        let notes = if known.is_some() { self.store.notes(session) } else { Vec::new() };
        Whose::new(self, known.unwrap_or_default(), notes)
    }
}

impl<'a> Whose<'a> {
    pub(super) fn new(keeper: &Keeper<'a>, session: Session, notes: Vec<Note>) -> Self {
        let keys =
            session.marks.iter().enumerate().flat_map(|(at, mark)| mark.keys().map(move |key| (key, at)));
        let (marks, deadline) = (keys.collect(), Instant::now() + TIME_FOR_ANSWERS);
        let mut whose = Self {
            keeper: keeper.clone(),
            session,
            notes: Vec::new(),
            marks,
            claimed: HashSet::new(),
            sizes: OnceCell::new(),
            listed_paths: OnceCell::new(),
            removed_from_head: RefCell::default(),
            deadline,
        };
        whose.claim_popped_stashes();
        notes.iter().for_each(|note| whose.follow(note));
        Self { notes, ..whose }
    }

    fn claim_popped_stashes(&mut self) {
        let mut present = HashMap::new();
        for stash in &self.session.persons_stashes {
            let stashes = present.entry(&stash.root).or_insert_with(|| {
                self.keeper
                    .repository(&stash.root)
                    .and_then(|repository| repository.stashes().ok())
                    .unwrap_or_default()
            });
            if !stashes.iter().any(|present| Some(present.id) == super::repository::id(&stash.commit)) {
                self.claimed.extend(&stash.paths);
            }
        }
    }

    /// After `mv notes.txt n; sed -i s/a/b/ n` nothing on the disk shows whose `n` was.
    fn follow(&mut self, note: &Note) {
        let Some(path) = note.path() else { return };
        let seen = Mark::of(&path, &note.stat);
        let was_persons = self.claimed.contains(&seen.path)
            || seen.keys().any(|key| self.marks.contains_key(&key))
            || !self.is_new(&path, &note.stat) && !self.was_seen(&path);
        match note.moved_to() {
            Some(to) if was_persons => self.claimed.extend([path_key(&to)]),
            None if was_persons && !self.marks.contains_key(&seen.path) => self.claimed.extend([seen.path]),
            _ => {}
        }
    }

    /// The claims that the next turn must still know, as marks.
    pub(super) fn lasting_claims(&self) -> impl Iterator<Item = Mark> {
        let touched = self.notes.iter().filter_map(|note| note.moved_to().or_else(|| note.path()));
        let claimed = touched.filter(|path| self.claimed.contains(&path_key(path)));
        claimed.filter_map(|path| Some(Mark::of(&path, &files::look(&path).ok()?.1)))
    }

    /// Is all that git lacks of this the agent's own? In any doubt it is not.
    pub fn is_agents(&self, what: &What) -> bool {
        if self.session.turn_since.is_none() && self.session.turns.is_empty() {
            return false;
        }
        match what {
            What::Path { path, spared } => self.owns_path(path, spared).unwrap_or(false),
            What::Git { root, record } => self.owns_record(root, record),
        }
    }

    pub(super) fn owns_record(&self, root: &AbsPath, record: &GitRecord) -> bool {
        match record {
            GitRecord::Stash { commit, .. } => self.owns_stash(root, commit).unwrap_or(false),
            GitRecord::Staged { path, .. } => {
                self.is_listed(path)
                    && !self.is_persons_path(path)
                    && (files::is_missing(path) || self.owns_path(path, &[]) != Some(false))
            }
            GitRecord::Reference { .. } | GitRecord::Commits { .. } => false,
        }
    }

    fn is_persons_path(&self, path: &AbsPath) -> bool {
        let key = path_key(path);
        self.marks.contains_key(&key) || self.claimed.contains(&key)
    }

    fn is_listed(&self, path: &AbsPath) -> bool {
        self.session.listed.iter().any(|root| path.is_within(root))
    }

    /// Would a checkpoint have listed it, had it been uncommitted?
    fn was_seen(&self, path: &AbsPath) -> bool {
        let is_tracked = || self.keeper.world.git.repository_at(&path.join("..")).ok()??.tracks(path).ok();
        self.is_listed(path) && (!self.session.lacks_untracked || is_tracked() == Some(true))
    }

    /// Was it made in a turn, and not touched outside one? An unpacked file is older than its own birth.
    fn is_new(&self, path: &AbsPath, stat: &Stat) -> bool {
        let in_a_turn = |time| self.session.is_in_a_turn(time);
        in_a_turn(stat.changed)
            && match stat.born {
                Some(born) => in_a_turn(born) && (in_a_turn(stat.modified) || stat.modified < born),
                None => self.is_listed(path) && in_a_turn(stat.modified),
            }
    }

    /// For a file that git lacks. `committed` is the key of the blob that `HEAD` has under its name.
    pub(super) fn owns_file(&self, path: &AbsPath, stat: &Stat, committed: Option<u64>) -> bool {
        let has_turns_times = match committed {
            None => self.is_new(path, stat) || self.is_renamed_from_head(path, stat) == Some(true),
            Some(_) => {
                [stat.changed, stat.modified].into_iter().all(|time| self.session.is_in_a_turn(time))
                    && (self.is_listed(path) || self.is_in_new_work_tree(path))
            }
        };
        has_turns_times && {
            let seen = Mark::of(path, stat);
            let mut marks = seen.keys().filter_map(|key| self.session.marks.get(*self.marks.get(&key)?));
            !self.claimed.contains(&seen.path)
                && marks.all(|mark| self.was_committed(mark, path, committed))
                && !self.is_last_copy_of_persons(path, stat)
                && !self.is_from_applied_stash(path, seen.path)
        }
    }

    /// After `git mv` of a committed file, which keeps its old birth time.
    fn is_renamed_from_head(&self, path: &AbsPath, stat: &Stat) -> Option<bool> {
        if !self.is_listed(path) {
            return Some(false);
        }
        let repository = self.keeper.world.git.repository_at(&path.join("..")).ok()??;
        let root = repository.root();
        let status = repository.status(path).ok()?;
        let staged = tracked(root, &status, path)?.entry?.version.id;
        // Moving a folder changes no time of the files in it.
        let is_untouched =
            || self.keeper.world.disk.stat(path).is_ok_and(|meta| status.holds(path, &meta, staged));
        if !self.session.is_in_a_turn(stat.changed) && !is_untouched() {
            return Some(false);
        }
        let removed = || {
            let status = repository.status(root).ok()?;
            let removed = status.tracked(b"").filter(|tracked| tracked.entry.is_none());
            Some(removed.filter_map(|tracked| Some(tracked.committed?.id)).collect())
        };
        let mut known = self.removed_from_head.borrow_mut();
        Some(known.entry(root.clone()).or_insert_with(|| removed().unwrap_or_default()).contains(&staged))
    }

    /// After `cp notes.txt n; rm notes.txt`.
    fn is_last_copy_of_persons(&self, path: &AbsPath, stat: &Stat) -> bool {
        let sizes = self.sizes.get_or_init(|| self.session.marks.iter().map(|mark| mark.size).collect());
        if !(1..=MAX_COMPARED_BYTES).contains(&stat.size) || !sizes.contains(&stat.size) {
            return false;
        }
        let Ok(contents) = Hash::of_file(path).map(|hash| key(hash.0)) else { return false };
        let mut twins = self.session.marks.iter().filter(|mark| mark.contents == Some(contents)).peekable();
        // A mark knows its path only as a key.
        let paths = || {
            let listings = self
                .session
                .listed
                .iter()
                .filter_map(|root| record::read::<Listing>(&self.keeper.store.listing_file(root)).ok());
            listings
                .flat_map(|listing| listing.files)
                .map(|file| (path_key(&file.item.path), file.item.path))
                .collect()
        };
        let is_there = |mark: &Mark| {
            self.listed_paths.get_or_init(paths).get(&mark.path).is_some_and(|path| !files::is_missing(path))
        };
        twins.peek().is_some() && !twins.any(is_there)
    }

    fn is_from_applied_stash(&self, path: &AbsPath, path_key: u64) -> bool {
        let holds_its_version = |stash: &Stash| {
            let repository = self.keeper.repository(&stash.root)?;
            let (_, blob) = stashed_files(&repository, &stash.commit)?
                .into_iter()
                .find(|(stashed, _)| stashed == path)?;
            Some(repository.status(path).ok()?.holds(path, &self.keeper.world.disk.stat(path).ok()?, blob?))
        };
        let mut stashes = self.session.persons_stashes.iter().filter(|stash| stash.paths.contains(&path_key));
        stashes.any(|stash| holds_its_version(stash).unwrap_or(false))
    }

    fn is_in_new_work_tree(&self, file: &AbsPath) -> bool {
        let repository = self.keeper.world.git.repository_at(&file.join("..")).ok().flatten();
        let born = repository.and_then(|repository| files::look(repository.root()).ok()?.1.born);
        born.is_some_and(|born| self.session.is_in_a_turn(born))
    }

    /// Does `HEAD` now hold exactly what the person had written?
    fn was_committed(&self, mark: &Mark, path: &AbsPath, committed: Option<u64>) -> bool {
        let in_head =
            || self.keeper.world.git.repository_at(&path.join("..")).ok()??.committed_bytes(path).ok()?;
        committed.is_some()
            && committed != mark.committed
            && in_head().is_some_and(|bytes| Some(key(Hash::of(&bytes).0)) == mark.contents)
    }

    fn tree(&self, folder: &AbsPath, scope: &AbsPath) -> Option<Tree> {
        let Some(repository) = self.keeper.world.git.repository_at(folder).ok()? else { return Some(None) };
        let status = repository.status(scope).ok()?;
        Some(Some(Rc::new((repository, status))))
    }

    /// `None` for a committed file, which is nobody's unsaved work.
    fn owns_in(&self, tree: &Tree, path: &AbsPath, stat: &Stat) -> Option<bool> {
        let Some((repository, status)) = tree.as_deref() else {
            return Some(self.owns_file(path, stat, None));
        };
        let committed = committed_blob(repository.root(), status, path).map(|blob| key(blob.as_bytes()));
        let is_intact = || {
            self.keeper.world.disk.stat(path).is_ok_and(|meta| status.of(path, &meta) == FileState::Committed)
        };
        (committed.is_none() || !is_intact()).then(|| self.owns_file(path, stat, committed))
    }

    fn owns_path(&self, path: &AbsPath, spared: &[AbsPath]) -> Option<bool> {
        let (kind, stat) = files::look(path).ok()?;
        if kind == Kind::Folder {
            return self.owns_folder(path, &stat, spared);
        }
        self.owns_in(&self.tree(&path.join(".."), path)?, path, &stat)
    }

    fn owns_folder(&self, top: &AbsPath, stat: &Stat, spared: &[AbsPath]) -> Option<bool> {
        let is_born_in_a_turn = |stat: &Stat| stat.born.is_some_and(|born| self.session.is_in_a_turn(born));
        let skips_build_output = !self.keeper.world.is_build_output(top, Kind::Folder);
        let spared: HashSet<_> = spared.iter().collect();
        let (mut own, mut committed) = (0, 0);
        let mut pending = vec![(top.clone(), self.tree(top, top)?)];
        while let Some((folder, tree)) = pending.pop() {
            for child in files::children(&folder).ok()? {
                let (path, kind, stat) = child.ok().filter(|_| Instant::now() < self.deadline)?;
                if spared.contains(&path) {
                    continue;
                } else if kind != Kind::Folder {
                    match self.owns_in(&tree, &path, &stat) {
                        Some(true) => own += 1,
                        Some(false) => return Some(false),
                        None => committed += 1,
                    }
                } else if self.keeper.repository(&path).is_some() {
                    pending.push((path.clone(), self.tree(&path, &path)?));
                } else if !(skips_build_output && self.keeper.world.is_build_output(&path, kind)) {
                    pending.push((path, tree.clone()));
                }
            }
        }
        // A work tree that the agent checked out is its own, however much it holds.
        let is_checkout = self.keeper.repository(top).is_some() || committed == 0;
        Some(is_born_in_a_turn(stat) && is_checkout || own > 0 && committed <= MAX_COMMITTED_BESIDE)
    }

    fn owns_stash(&self, root: &AbsPath, commit: &str) -> Option<bool> {
        let Session { agents_stashes, persons_stashes, marks, turn_since, .. } = &self.session;
        if agents_stashes.iter().any(|known| known == commit) {
            return Some(true);
        } else if turn_since.is_none() || persons_stashes.iter().any(|stash| stash.commit == commit) {
            return Some(false);
        }
        let repository = self.keeper.repository(root)?;
        let persons_contents: HashSet<_> = marks.iter().filter_map(|mark| mark.contents).collect();
        for (path, blob) in stashed_files(&repository, commit)? {
            // The person's file may have been renamed before it was stashed.
            let is_persons = |blob| {
                repository.blob(blob).is_ok_and(|bytes| {
                    !bytes.is_empty() && persons_contents.contains(&key(Hash::of(&bytes).0))
                })
            };
            if Instant::now() > self.deadline
                || !self.is_listed(&path)
                || self.is_persons_path(&path)
                || blob.is_some_and(is_persons)
            {
                return Some(false);
            }
        }
        Some(true)
    }
}
