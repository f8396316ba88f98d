//! Claude Code's transcript: one JSON row a line, which the client may be appending to at any moment.

mod backwards;
mod builder;
mod row;
#[cfg(test)]
mod tests;
pub(super) mod vocabulary;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

use jiff::Timestamp;

use self::backwards::LinesFromEnd;
use self::builder::Builder;
use self::row::Row;
use crate::session::{Call, Conversation, Entry, History, RECENT_REQUESTS, Transcript};

/// No history is read from a larger file, because a delete is waiting on it.
const MAX_HISTORY_BYTES: u64 = 32 << 20;

#[derive(Debug)]
pub struct TranscriptFile(pub PathBuf);

impl Transcript for TranscriptFile {
    fn location(&self) -> String {
        self.0.to_string_lossy().into()
    }

    fn recent(&self, max_bytes: u64) -> Option<Conversation> {
        let lines = LinesFromEnd::new(open(&self.0)?, max_bytes).ok()?;
        let (mut rows, mut requests) = (Vec::new(), 0);
        let mut size = None;
        for row in lines.filter_map(|line| Row::parse(&line)).filter(|row| !row.is_sidechain) {
            size = size.or_else(|| row.size());
            requests += usize::from(row.opening().is_some_and(|entry| entry.asked().is_some()));
            rows.push(row);
            if size.is_some() && requests >= RECENT_REQUESTS {
                break;
            }
        }
        Some(Conversation { entries: Builder::entries(rows.into_iter().rev()), size })
    }

    fn history(&self, deadline: Instant) -> Option<History> {
        let (mut started, mut calls) = (None, Vec::new());
        for path in [self.0.clone()].into_iter().chain(self.subagent_files()?) {
            calls.extend(calls_in(&path, deadline, |row| started = started.or(row.at()))?);
        }
        calls.sort_by_key(|call| call.at);
        (Instant::now() < deadline).then_some(History { started: started?, calls })
    }

    fn delegated(&self, since: Timestamp, deadline: Instant) -> Option<Vec<Call>> {
        // Some file systems keep times only to two seconds.
        let start =
            UNIX_EPOCH + Duration::from_secs(since.as_second().saturating_sub(2).max(0).unsigned_abs());
        let is_older = |path: &PathBuf| {
            let modified = fs::metadata(path).and_then(|meta| meta.modified());
            modified.is_ok_and(|modified| modified < start)
        };
        let mut calls = Vec::new();
        for path in self.subagent_files()?.iter().filter(|path| !is_older(path)) {
            calls.extend(calls_in(path, deadline, |_| {})?.filter(|call| call.at >= Some(since)));
        }
        (Instant::now() < deadline).then_some(calls)
    }
}

impl TranscriptFile {
    /// Every request and compaction, oldest first. It reads the whole file, so it is not for a hook.
    pub fn milestones(&self) -> Vec<Entry> {
        let rows = open(&self.0).into_iter().flat_map(rows);
        rows.filter(|row| !row.is_sidechain).filter_map(|row| row.opening()).collect()
    }

    fn subagent_files(&self) -> Option<Vec<PathBuf>> {
        let paths = match fs::read_dir(self.0.with_extension("").join("subagents")) {
            Ok(entries) => entries.map(|entry| Some(entry.ok()?.path())).collect::<Option<Vec<_>>>()?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            Err(_) => return None,
        };
        Some(paths.into_iter().filter(|path| path.extension().is_some_and(|end| end == "jsonl")).collect())
    }
}

fn calls_in(path: &Path, deadline: Instant, see: impl FnMut(&Row)) -> Option<impl Iterator<Item = Call>> {
    let file = open(path).filter(|file| file.metadata().is_ok_and(|meta| meta.len() <= MAX_HISTORY_BYTES))?;
    let entries = Builder::entries(rows(file).take_while(|_| Instant::now() < deadline).inspect(see));
    Some(
        entries.into_iter().filter_map(|entry| if let Entry::Call(call) = entry { Some(call) } else { None }),
    )
}

/// Only a regular file: opening a FIFO would block.
fn open(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?
}

fn rows(file: File) -> impl Iterator<Item = Row> {
    BufReader::with_capacity(1 << 16, file)
        .split(b'\n')
        .map_while(Result::ok)
        .filter_map(|line| Row::parse(&line))
}
