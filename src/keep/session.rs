//! What the store remembers of one session: when its turns were, and which work is the person's.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::entry::{Node, key};
use super::files::{self, Stat, Time};
use super::store::{Part, Store};
use super::{Keeper, record};
use crate::world::path::AbsPath;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Session {
    /// The start and end of each turn that is over.
    pub turns: Vec<(Time, Time)>,
    /// The start of the turn that is going on.
    pub turn_since: Option<Time>,
    /// The folders whose tracked files were all seen when that turn began.
    pub listed: Vec<AbsPath>,
    /// Some of their other files were not.
    pub lacks_untracked: bool,
    /// The person's files, also those that are stashed or missing for now.
    pub marks: Vec<Mark>,
    pub persons_stashes: Vec<Stash>,
    pub agents_stashes: Vec<String>,
    /// Entries before this id were looked at when an earlier turn ended.
    pub turn_first_id: u64,
}

/// Ways to know a file again. They are keys, so that a long list loads quickly, and a clash only costs an ask.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mark {
    /// Lasts through an edit and a save by rename.
    pub path: u64,
    /// Lasts through a rename.
    pub identity: Option<u64>,
    /// The size and time, which last through a move to another volume and back.
    pub stamp: u64,
    pub size: u64,
    /// Lasts through a copy whose original is then deleted.
    pub contents: Option<u64>,
    /// Its blob in `HEAD`.
    pub committed: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stash {
    pub root: AbsPath,
    pub commit: String,
    pub paths: Vec<u64>,
}

impl Mark {
    pub fn of(path: &AbsPath, stat: &Stat) -> Self {
        let pair = |one: u64, other: Time| key([one.to_le_bytes(), other.0.to_le_bytes()].as_flattened());
        Self {
            path: path_key(path),
            identity: stat.identity().map(|(inode, born)| pair(inode, born.unwrap_or_default())),
            stamp: pair(stat.size, stat.modified),
            size: stat.size,
            contents: None,
            committed: None,
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> + use<> {
        [Some(self.path), self.identity, Some(self.stamp)].into_iter().flatten()
    }
}

pub fn path_key(path: &AbsPath) -> u64 {
    key(path.as_str())
}

impl Session {
    pub fn is_in_a_turn(&self, time: Time) -> bool {
        self.turn_since.is_some_and(|start| start <= time && time <= Time::now())
            || self.turns.iter().rev().any(|(start, end)| (start..=end).contains(&&time))
    }

    pub fn end_turn(&mut self, at: Time) {
        self.turns.extend(self.turn_since.take().map(|start| (start, at)));
    }
}

/// A path that a call moves, or destroys with no copy because it is disposable. It does not count as gone unseen.
#[derive(Clone, Debug)]
pub struct Explained {
    pub path: AbsPath,
    pub moved_to: Option<AbsPath>,
}

/// A file as it was when a call of this turn was about to touch it. An append is all that such a call can afford.
#[derive(Debug, Serialize, Deserialize)]
pub struct Note {
    path: String,
    pub stat: Stat,
    moved_to: Option<String>,
    pub explains: bool,
}

impl Note {
    pub fn path(&self) -> Option<AbsPath> {
        AbsPath::parse(&self.path, crate::world::path::Flavor::NATIVE)
    }

    pub fn moved_to(&self) -> Option<AbsPath> {
        AbsPath::parse(self.moved_to.as_ref()?, crate::world::path::Flavor::NATIVE)
    }
}

impl Store {
    fn session_file(&self, session: &str) -> PathBuf {
        self.part(Part::Sessions).join(format!("{:016x}", key(session)))
    }

    fn notes_file(&self, session: &str) -> PathBuf {
        self.session_file(session).with_extension("notes")
    }

    pub(super) fn session(&self, session: &str) -> Option<Session> {
        record::read(&self.session_file(session)).ok()
    }

    /// If that fails, the session is forgotten: a turn that stayed open would claim what the person does next.
    pub(super) fn save_session(&self, name: &str, session: &Session) {
        let start_notes = || {
            crate::store::file::private_options()
                .create(true)
                .write(true)
                .truncate(true)
                .open(self.notes_file(name))
        };
        if self.put_record(&self.session_file(name), session).and_then(|()| start_notes()).is_err() {
            self.forget_session(name);
        }
    }

    pub(super) fn forget_session(&self, name: &str) {
        drop(fs::remove_file(self.session_file(name)));
    }

    pub(super) fn notes(&self, session: &str) -> Vec<Note> {
        let text = fs::read(self.notes_file(session)).unwrap_or_default();
        text.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }

    /// When the agent was last known to be at work.
    pub(super) fn last_activity(&self, session: &str) -> Option<Time> {
        Some(fs::metadata(self.notes_file(session)).ok()?.modified().ok()?.into())
    }

    /// A session with no checkpoint has no such file, and needs no notes.
    fn append_notes(&self, session: &str, notes: impl Iterator<Item = Note>) -> io::Result<()> {
        let mut file = File::options().append(true).open(self.notes_file(session))?;
        let mut bytes = b"\n".to_vec();
        for note in notes {
            serde_json::to_writer(&mut bytes, &note)?;
            bytes.push(b'\n');
        }
        file.write_all(&bytes)
    }
}

impl Keeper<'_> {
    /// Notes what a call moves or disposes of. With no paths, it only notes that the turn is still going on.
    pub fn explain(&self, session: &str, paths: &[Explained]) {
        let note = |Explained { path, moved_to }: &Explained| {
            let moved_to = moved_to.as_ref().map(|to| to.as_str().to_owned());
            Some(Note {
                path: path.as_str().to_owned(),
                stat: files::look(path).ok()?.1,
                moved_to,
                explains: true,
            })
        };
        drop(self.store.append_notes(session, paths.iter().filter_map(note)));
    }

    pub(super) fn note_activity<'n>(&self, session: Option<&str>, touched: impl Iterator<Item = &'n Node>) {
        let note = |node: &Node| Note {
            path: node.path.as_str().to_owned(),
            stat: node.stat,
            moved_to: None,
            explains: false,
        };
        if let Some(session) = session {
            drop(self.store.append_notes(session, touched.map(note)));
        }
    }
}
