//! `rsync`: with `--delete` it removes whatever the source lacks.

mod rules;

use std::collections::BTreeMap;

use self::rules::Rules;
use crate::effect::Conduct;
use crate::effect::{EffectKind, Exit, Reach, Status};
use crate::machine::{Destination, Located, Process, Transfer};
use crate::programs::archives::unpack::note_packed;
use crate::programs::network::download::{self, is_remote};
use crate::programs::options::{Name, Parsed, Syntax};
use crate::world::disk::Kind;
use crate::world::mark::Marked;
use crate::world::view::{Entry, Follow};

const SYNTAX: Syntax = Syntax::new(
    "efBTM",
    &[
        "rsh",
        "exclude",
        "include",
        "filter",
        "exclude-from",
        "include-from",
        "files-from",
        "backup-dir",
        "suffix",
        "chmod",
        "chown",
        "rsync-path",
        "port",
        "bwlimit",
        "timeout",
        "log-file",
        "link-dest",
        "max-size",
        "min-size",
        "max-delete",
        "temp-dir",
        "password-file",
        "out-format",
    ],
);

/// rsync takes no abbreviations, and many of its options begin alike.
fn has(parsed: &Parsed, letters: &str, long: &str) -> bool {
    parsed.has(letters, "") || parsed.options.iter().any(|(name, _)| *name == Name::Long(long))
}

pub fn rsync(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = SYNTAX.parse(arguments);
    let sends = parsed.operands.iter().skip(1).any(|path| is_remote(path)) && !has(&parsed, "n", "dry-run");
    process.does(if sends { Conduct::Sends } else { Conduct::Changes });
    let Some((destination, sources)) = parsed.operands.split_last() else { return Status::Either.into() };
    if sources.is_empty() && destination.unknown().is_none()
        || has(&parsed, "n", "dry-run")
        || has(&parsed, "", "list-only")
    {
        return process.unknown_output("rsync", arguments);
    }
    let recurses = has(&parsed, "ra", "recursive") || has(&parsed, "", "archive");
    let keeps_backups = has(&parsed, "b", "backup") || has(&parsed, "", "backup-dir");
    let deletes = arguments.iter().any(|word| word == "--del" || word.starts_with("--delete"))
        && (recurses || has(&parsed, "d", "dirs"))
        && !keeps_backups;
    let sync = Sync {
        deletes,
        replaces: !keeps_backups && !has(&parsed, "", "ignore-existing"),
        skips_newer: has(&parsed, "u", "update"),
        trusts_times: !has(&parsed, "cI", "checksum") && !has(&parsed, "", "ignore-times"),
        rules: Rules::new(&parsed, has(&parsed, "", "delete-excluded")),
    };
    if has(&parsed, "", "remove-source-files") {
        sources.iter().for_each(|source| remove_source(process, source, destination));
    }
    if is_remote(destination) && deletes {
        process.record(EffectKind::DeleteRemote((*destination).to_owned()));
    } else if !is_remote(destination) && process.analysis.needed_world().is_some() {
        // With these, the files land at paths that are not worked out.
        if sync.replaces && (has(&parsed, "R", "relative") || has(&parsed, "", "files-from")) {
            process.may_lose_unseen();
        }
        sync.all(process, sources, destination, recurses);
    }
    let exit = process.opaque("rsync", arguments);
    let copies_all = parsed.has_only("arvqhzPc", &["archive", "verbose", "progress"]) && recurses;
    match sources {
        [source] if copies_all && !is_remote(source) && !is_remote(destination) => {
            let name = source.rsplit('/').next().unwrap_or_default();
            let holder = if process.is_folder(source) == Status::Success {
                format!("{destination}/{name}")
            } else {
                String::new()
            };
            Exit { status: note_packed(process, &holder, &[(*source).to_owned()]), ..exit }
        }
        _ => exit,
    }
}

/// The files arrive before they are removed, so it is a move.
fn remove_source(process: &mut Process, source: &str, destination: &str) {
    if !is_remote(destination) && !is_remote(source) {
        process.maybe(|process| {
            process.make_folder(destination, true);
            process.transfer(
                Transfer::Move,
                source,
                Destination { path: destination, inside: Some(true), replace: false },
            )
        });
    }
}

struct Sync {
    deletes: bool,
    replaces: bool,
    skips_newer: bool,
    /// A file of the same size and time is taken to be the same.
    trusts_times: bool,
    rules: Rules,
}

impl Sync {
    fn all(&self, process: &mut Process, sources: &[&str], destination: &str, recurses: bool) {
        // Sources that land in one folder are merged before anything is deleted. `None` is one that cannot be seen.
        let mut landings: BTreeMap<String, Vec<Option<Entry>>> = BTreeMap::new();
        // A link that may lead to either of two folders offers the files of only one, so each is also tried alone.
        let mut passes: Vec<(String, Vec<Option<Entry>>)> = Vec::new();
        for source in sources.iter().chain(sources.is_empty().then_some(&destination)) {
            let name = source
                .rsplit(['/', ':'])
                .next()
                .filter(|name| !matches!(*name, "." | "..") && name.unknown().is_none())
                .unwrap_or_default();
            let landing =
                if name.is_empty() { destination.to_owned() } else { format!("{destination}/{name}") };
            match process.locate(source, Follow::Never) {
                Located::Found(found)
                    if !is_remote(source)
                        && (!found.entries.is_empty() || !process.changes.files.disturbed) =>
                {
                    let (folders, files): (Vec<Entry>, Vec<Entry>) =
                        found.entries.into_iter().partition(Entry::is_folder);
                    if !files.is_empty() {
                        process.transfer(
                            Transfer::CopyFile,
                            source,
                            Destination { path: destination, inside: None, replace: self.replaces },
                        );
                    }
                    if folders.len() > 1 && self.deletes {
                        passes.extend(
                            folders.iter().map(|folder| (landing.clone(), vec![Some(folder.clone())])),
                        );
                    }
                    landings
                        .entry(landing)
                        .or_default()
                        .extend(folders.into_iter().filter(|_| recurses || self.deletes).map(Some));
                }
                _ => {
                    if self.replaces {
                        download::fetch(process, source, destination);
                    }
                    landings.entry(landing).or_default().push(None)
                }
            }
        }
        passes.extend(landings.into_iter().filter(|(_, folders)| !folders.is_empty()));
        for (landing, folders) in &passes {
            // rsync makes the destination, but without `--mkpath` no folder above it.
            let may_fail = matches!(process.locate(destination, Follow::Always), Located::Found(found) if found.may_be_cut_off);
            process
                .maybe_if(may_fail || folders.contains(&None), |process| process.make_folder(landing, true));
            match process.locate(landing, Follow::Always) {
                Located::Found(found) => found
                    .entries
                    .iter()
                    .filter(|entry| entry.is_folder())
                    .for_each(|into| process.maybe(|process| self.folder(process, folders, into, ""))),
                _ if self.deletes => drop(process.delete(landing, Reach::Tree)),
                _ => {}
            }
        }
    }

    fn replace(&self, process: &mut Process, sources: &[Entry], entry: &Entry) {
        let meta = |entry| process.view()?.meta(entry).filter(|_| entry.node.kind == Kind::File);
        let is_skipped = |source| {
            meta(source).zip(meta(entry)).is_some_and(|(new, old)| {
                self.trusts_times && (new.size, new.modified) == (old.size, old.modified)
                    || self.skips_newer && old.modified > new.modified
            })
        };
        if !sources.iter().all(is_skipped) {
            process.replace_entry(entry, sources.iter().all(|source| process.are_identical(source, entry)));
        }
    }

    fn folder(&self, process: &mut Process, sources: &[Option<Entry>], into: &Entry, relative: &str) {
        let analysis = process.analysis;
        let mut offered: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
        for child in sources.iter().flatten().flat_map(|source| process.children(source).unwrap_or_default())
        {
            offered.entry(child.name().to_owned()).or_default().push(child);
        }
        let present = match process.children(into) {
            Ok(present) => present,
            Err(id) => return process.record(EffectKind::Unresolved(id)),
        };
        analysis.spend(present.len() + offered.len());
        if self.deletes {
            process.note_sweep(into, &present);
        }
        for entry in &present {
            let path = format!("{relative}/{}", entry.name());
            let fate = self.rules.fate(&path, entry.is_folder());
            let from = offered.get(entry.name()).cloned().filter(|_| !fate.is_skipped).unwrap_or_default();
            let is_certain = |source: &Entry| process.view().is_some_and(|view| view.is_certain(source));
            let is_kept =
                from.iter().any(|source| source.is_folder() == entry.is_folder() && is_certain(source));
            if self.deletes && !fate.is_protected && (!is_kept || fate.may_be_hidden) {
                process.delete_entry(entry, Reach::Tree);
            } else if entry.is_folder() && !from.is_empty() {
                let folders: Vec<Option<Entry>> =
                    from.into_iter().filter(Entry::is_folder).map(Some).collect();
                analysis.deeper(|| self.folder(process, &folders, entry, &path));
            } else if !from.is_empty() && self.replaces {
                self.replace(process, &from, entry);
            }
        }
        offered
            .values()
            .flatten()
            .for_each(|source| process.maybe(|process| process.copy_into(source, into)));
    }
}
