//! `robocopy`. `/MIR` and `/PURGE` delete from the destination whatever the source lacks.

use std::collections::{HashMap, HashSet};

use crate::effect::{EffectKind, Exit, Reach};
use crate::machine::{Destination, Located, Process, Transfer};
use crate::programs::windows::native_argument;
use crate::world::mark::Marked;
use crate::world::path::AbsPath;
use crate::world::spelling::wildcard::{Wildcard, is_everything};
use crate::world::spelling::{PathStyle, with_name};
use crate::world::view::{Entry, Follow};

const FOLLOWED: &[&str] = &["mir", "purge", "e", "s", "l", "mov", "move", "xx", "xd", "xf", "if", "quit"];

#[derive(Default)]
struct Job {
    /// The source, then the destination.
    folders: Vec<String>,
    /// In lower case, without their values.
    switches: Vec<String>,
    /// Empty for all files.
    files: Vec<Wildcard>,
    excluded_files: Vec<Exclusion>,
    excluded_folders: Vec<Exclusion>,
}

enum Exclusion {
    Name(Wildcard),
    Path(AbsPath),
}

pub fn robocopy(process: &mut Process, arguments: &[String]) -> Exit {
    process.analysis.needed_world();
    process.context.style = PathStyle::Windows;
    let job = Job::parse(process, arguments);
    if let [source, destination] = job.folders.as_slice()
        && !job.has(&["l", "quit"])
    {
        job.run(process, source, destination);
    }
    // Its exit code is 1 when it has copied something, which shells take for a failure.
    process.unknown_output("robocopy", arguments)
}

impl Job {
    fn parse(process: &Process, arguments: &[String]) -> Self {
        let mut job = Self::default();
        for word in arguments.iter().map(|argument| native_argument(process, argument)) {
            match (job.switch(&word), job.switches.last().map(String::as_str)) {
                (Some(switch), _) => job.switches.push(switch),
                (None, _) if job.folders.len() < 2 => job.folders.push(word),
                (None, Some("xf")) => job.excluded_files.extend(Exclusion::new(process, &word)),
                (None, Some("xd")) => job.excluded_folders.extend(Exclusion::new(process, &word)),
                (None, _) if word.unknown().is_some() || is_everything(&word) => {
                    job.files.push(Wildcard::new("*"))
                }
                (None, _) => job.files.push(Wildcard::new(&word)),
            }
        }
        job
    }

    /// Outside Windows a folder starts with `/` as well.
    fn switch(&self, word: &str) -> Option<String> {
        let text = word.strip_prefix(['/', '-'])?;
        let name = text.split(':').next().filter(|name| !name.is_empty() && !name.contains(['/', '\\']))?;
        let lowered = name.to_ascii_lowercase();
        let is_plainly_one =
            name != text || name == name.to_ascii_uppercase() || FOLLOWED.contains(&lowered.as_str());
        (is_plainly_one || self.folders.len() == 2).then_some(lowered)
    }

    fn has(&self, any: &[&str]) -> bool {
        self.switches.iter().any(|switch| any.contains(&switch.as_str()))
    }

    fn purges(&self) -> bool {
        self.has(&["mir", "purge"]) && !self.has(&["xx"])
    }

    fn moves(&self) -> bool {
        self.has(&["mov", "move"])
    }

    fn selects(&self, process: &Process, entry: &Entry) -> bool {
        let is_folder = process.leads_to_folder(entry);
        let exclusions = if is_folder { &self.excluded_folders } else { &self.excluded_files };
        process.analysis.spend(4 + exclusions.len() + self.files.len());
        let is_wanted =
            is_folder || self.files.is_empty() || self.files.iter().any(|it| it.matches(entry.name()));
        is_wanted && !exclusions.iter().any(|exclusion| exclusion.covers(process, entry))
    }

    fn run(&self, process: &mut Process, source: &str, destination: &str) {
        let is_there = process.is_folder(source);
        if !is_there.may_succeed() {
            return;
        }
        if self.purges() && !matches!(process.locate(destination, Follow::Always), Located::Found(_)) {
            process.delete(destination, Reach::Tree);
        }
        process.maybe_if(is_there.may_fail(), |process| {
            process.make_folder(destination, true);
            self.folder(process, source, destination);
            // What comes from a folder that cannot be listed is still a loss if it is deleted later.
            if self.moves() && !matches!(process.locate(source, Follow::Always), Located::Found(_)) {
                let inside = Destination { path: destination, inside: Some(true), replace: true };
                process.transfer(Transfer::Move, source, inside);
            }
        });
        if self.has(&["move"]) && process.exists(source).may_succeed() {
            process.maybe(|process| process.delete(source, Reach::EmptyFolders));
        }
    }

    /// A source that cannot be listed counts as empty, which purges the most.
    fn folder(&self, process: &mut Process, source: &str, destination: &str) {
        let listed = |process: &Process, folder: &str| process.search(&with_name(folder, "*"), false);
        let originals: Vec<Entry> = listed(process, source)
            .unwrap_or_default()
            .into_iter()
            .flat_map(|folder| folder.matches)
            .collect();
        let mut counterparts = HashMap::new();
        match listed(process, destination) {
            Ok(folders) => {
                for folder in folders {
                    let kept = self.purge(process, &originals, &folder.entry, folder.matches);
                    counterparts.extend(kept.into_iter().map(|entry| (entry.name().to_lowercase(), entry)));
                }
            }
            Err(id)
                if self.purges()
                    && matches!(process.locate(destination, Follow::Always), Located::Found(_)) =>
            {
                process.record(EffectKind::Unresolved(id));
            }
            Err(_) => {}
        }
        for original in &originals {
            if self.selects(process, original) {
                let counterpart = counterparts.get(&original.name().to_lowercase());
                let [from, to] = [source, destination].map(|folder| with_name(folder, original.name()));
                self.carry(process, original, counterpart, &from, &to);
            }
        }
    }

    /// Deletes what is in the destination alone, and gives the rest.
    fn purge(
        &self,
        process: &mut Process,
        originals: &[Entry],
        folder: &Entry,
        present: Vec<Entry>,
    ) -> Vec<Entry> {
        let key =
            |process: &Process, entry: &Entry| (entry.name().to_lowercase(), process.leads_to_folder(entry));
        let is_certain = |entry: &&Entry| process.view().is_some_and(|view| view.is_certain(entry));
        let sure: HashSet<_> = originals.iter().filter(is_certain).map(|it| key(process, it)).collect();
        let is_extra = |entry: &Entry| {
            self.purges() && !sure.contains(&key(process, entry)) && self.selects(process, entry)
        };
        let (extra, kept): (Vec<Entry>, Vec<Entry>) = present.into_iter().partition(is_extra);
        if self.files.is_empty() {
            process.note_sweep(folder, &extra);
        }
        for entry in &extra {
            process.delete_entry(entry, Reach::Tree);
        }
        kept
    }

    fn carry(
        &self,
        process: &mut Process,
        original: &Entry,
        counterpart: Option<&Entry>,
        from: &str,
        to: &str,
    ) {
        let analysis = process.analysis;
        let is_folder = process.leads_to_folder(original);
        let stamp = |entry| process.view()?.meta(entry).map(|meta| (meta.size, meta.modified));
        let is_unchanged = stamp(original).is_some_and(|ours| counterpart.and_then(stamp) == Some(ours));
        let how = if self.moves() { Transfer::Move } else { Transfer::CopyTree };
        match is_folder {
            true if !self.has(&["s", "e", "mir"]) => {}
            true if counterpart.is_some() => drop(analysis.deeper(|| self.folder(process, from, to))),
            false if is_unchanged => {}
            // A new folder goes over whole. The filters may hold back any part of it.
            _ => {
                let filters = self.files.len() + self.excluded_files.len() + self.excluded_folders.len();
                let has_other_filter = self
                    .switches
                    .iter()
                    .any(|it| ["x", "max", "min", "lev"].iter().any(|start| it.starts_with(start)));
                let destination = Destination { path: to, inside: Some(false), replace: true };
                process.maybe_if(has_other_filter || is_folder && filters > 0, |process| {
                    process.transfer(how, from, destination)
                });
            }
        }
    }
}

impl Exclusion {
    /// A word with an unknown part excludes nothing, so that more is taken to be lost.
    fn new(process: &Process, word: &str) -> Option<Self> {
        match word.contains(['/', '\\']) {
            _ if !word.is_exact() => None,
            true => process.spell(word).lexical().map(Self::Path),
            false => Some(Self::Name(Wildcard::new(word))),
        }
    }

    fn covers(&self, process: &Process, entry: &Entry) -> bool {
        let flavor = process.analysis.environment.flavor;
        match self {
            Self::Name(wildcard) => wildcard.matches(entry.name()),
            Self::Path(path) => path.folded(flavor) == entry.path.folded(flavor),
        }
    }
}
