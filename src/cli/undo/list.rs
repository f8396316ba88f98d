//! `forestall undo --list`: when, which call, what, and how large.

use jiff::Timestamp;
use serde::Serialize;

use super::{Undo, Wanted};
use crate::cli::terminal::{Failure, HEADING, Outcome, local_time, say, say_json, warn};
use crate::guard::wording::{size, without_marks};
use crate::keep::{Body, Entry, Fate, History, LossKind, Node, Occasion, Record};
use crate::store::log::iso;
use crate::world::path::AbsPath;

const MAX_NAMED: usize = 5;

/// Whether to show an item with this path. A stash or a branch has none.
type IsNamed<'a> = &'a dyn Fn(Option<&AbsPath>) -> bool;

#[derive(Serialize)]
struct List<'a> {
    entries: Vec<Row<'a>>,
    damaged: &'a [u64],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    /// A project's latest checkpoint has none.
    id: Option<u64>,
    #[serde(with = "iso")]
    at: Timestamp,
    project: Option<String>,
    session_id: Option<&'a str>,
    occasion: &'static str,
    tool: Option<&'a str>,
    command: Option<&'a str>,
    asked: bool,
    fate: &'static str,
    bytes: u64,
    items: Vec<RowItem>,
}

#[derive(Serialize)]
struct RowItem {
    loss: &'static str,
    kind: &'static str,
    /// A path, a reference, a stash's message, or the ids of commits.
    name: String,
    bytes: u64,
    copied: bool,
}

impl Undo<'_> {
    pub(super) fn list(&self, history: &History, wanted: &Wanted, all: bool, json: bool) -> Outcome {
        let paths = if let Wanted::Paths(paths) = wanted { paths.concat() } else { Vec::new() };
        let is_named = |path: Option<&AbsPath>| {
            paths.is_empty() || path.is_some_and(|path| paths.iter().any(|wanted| path.is_within(wanted)))
        };
        if let Wanted::Entry(id) = wanted
            && history.entry(*id).is_none()
            && !history.damaged.contains(id)
        {
            return Err(Failure(self.words.no_entry(*id)));
        }
        let is_wanted = |entry: &Entry| match wanted {
            Wanted::Entry(id) => entry.id == *id,
            Wanted::Paths(_) => entry
                .nodes()
                .map(|node| &node.path)
                .chain(entry.git_copies().filter_map(|copy| copy.path()))
                .any(|path| is_named(Some(path))),
            // Each turn leaves earlier versions behind, and they would hide the losses.
            Wanted::Nothing => {
                all || history.concerns_this_project(entry)
                    && !matches!(entry.occasion, Occasion::Checkpoint { .. })
            }
        };
        let latest = if paths.is_empty() { Vec::new() } else { history.checkpoints() };
        let mut entries: Vec<_> =
            latest.iter().filter(|entry| is_wanted(entry)).map(|entry| (entry, Fate::Open)).collect();
        entries.extend(history.fates(is_wanted));
        if json {
            let entries = entries.into_iter().map(|(entry, fate)| row(entry, fate, &is_named)).collect();
            say_json(serde_json::to_string_pretty(&List { entries, damaged: &history.damaged })?);
            return Ok(());
        }
        history.damaged.iter().for_each(|id| warn(self.words.damaged_entry(*id)));
        if entries.is_empty() {
            say(self.words.nothing_kept(all || !paths.is_empty()));
        }
        // The newest comes last, next to the prompt.
        for (entry, fate) in entries.into_iter().rev() {
            let limit = if matches!(wanted, Wanted::Entry(_)) { usize::MAX } else { MAX_NAMED };
            self.show_entry(entry, fate, &is_named, all, limit);
        }
        Ok(())
    }

    fn show_entry(&self, entry: &Entry, fate: Fate, is_named: IsNamed, with_project: bool, limit: usize) {
        let Row { id, bytes, .. } = row(entry, fate, is_named);
        let id = id.map_or_else(|| "-".to_owned(), |id| id.to_string());
        let (at, occasion) = (local_time(entry.at.timestamp()), self.words.occasion(entry, fate));
        say(format_args!("{HEADING}{id:>5}{HEADING:#}  {at}  {:>7}  {occasion}", size(bytes)));
        if let Some(project) = entry.project.as_ref().filter(|_| with_project) {
            say(format_args!("       {}", self.words.in_project(project)));
        }
        let mut names = Vec::new();
        for loss in &entry.losses {
            let is_call = matches!(entry.occasion, Occasion::Call { .. });
            let mut folder = None::<&AbsPath>;
            for node in loss.saved.nodes().iter().filter(|node| is_named(Some(&node.path))) {
                // A folder that a call took stands for all in it. In a checkpoint, it is only the way to a file.
                let is_folder = node.body == Body::Folder;
                if limit == usize::MAX
                    || folder.is_none_or(|folder| !node.path.is_within(folder)) && (is_call || !is_folder)
                {
                    names.push(self.words.node(node));
                    folder = is_folder.then_some(&node.path);
                }
            }
            names.extend(
                loss.saved
                    .git()
                    .filter(|copy| is_named(copy.path()))
                    .map(|copy| self.words.record(&copy.record)),
            );
        }
        names.iter().take(limit).for_each(|name| say(format_args!("       {name}")));
        if names.len() > limit {
            say(format_args!("       {}", self.words.more(names.len() - limit)));
        }
    }
}

fn row<'a>(entry: &'a Entry, fate: Fate, is_named: IsNamed) -> Row<'a> {
    let (occasion, tool, command) = match &entry.occasion {
        Occasion::Call { tool, text, .. } => ("call", Some(tool.as_str()), Some(text.as_str())),
        Occasion::Checkpoint { .. } => ("checkpoint", None, None),
        Occasion::Unseen { .. } => ("unseen", None, None),
        Occasion::Undo => ("undo", None, None),
    };
    let items = items(entry, is_named);
    Row {
        id: entry.number(),
        at: entry.at.timestamp(),
        project: entry.project.as_ref().map(|project| without_marks(&project.spelled())),
        session_id: entry.session.as_deref(),
        occasion,
        tool,
        command,
        asked: entry.asked(),
        fate: match fate {
            Fate::Happened => "happened",
            Fate::Declined if entry.asked() => "declined",
            Fate::Open | Fate::Declined => "unchanged",
            Fate::Undone => "undone",
            Fate::Lost => "lost",
        },
        bytes: items.iter().filter(|item| item.copied).map(|item| item.bytes).sum(),
        items,
    }
}

fn items(entry: &Entry, is_named: IsNamed) -> Vec<RowItem> {
    let mut items = Vec::new();
    let is_unseen = matches!(entry.occasion, Occasion::Unseen { .. });
    // There a folder was not lost: it is kept as the way to a file.
    let is_shown = |node: &&Node| is_named(Some(&node.path)) && !(is_unseen && node.body == Body::Folder);
    for kept in &entry.losses {
        let loss = match kept.kind {
            _ if is_unseen => "unknown",
            LossKind::Delete => "delete",
            LossKind::Revert => "revert",
            LossKind::Replace => "replace",
            LossKind::Edit => "edit",
            LossKind::Shred => "shred",
        };
        for node in kept.saved.nodes().iter().filter(is_shown) {
            let (kind, bytes) = match node.body {
                Body::Folder => ("folder", 0),
                Body::Link { .. } => ("link", 0),
                _ => ("file", node.stat.size),
            };
            items.push(RowItem {
                loss,
                kind,
                name: without_marks(&node.path.spelled()),
                bytes,
                copied: node.body != Body::NotCopied,
            });
        }
        if let Some(copy) = kept.saved.git().filter(|copy| is_named(copy.path())) {
            let (kind, name) = match &copy.record {
                Record::Stash { message, .. } => ("stash", message.clone()),
                Record::Reference { name, .. } => ("reference", name.clone()),
                Record::Staged { path, .. } => ("staged", path.spelled()),
                Record::Commits { tips } => ("commits", tips.join(" ")),
            };
            let bytes = copy.objects.iter().map(|object| object.size).sum();
            items.push(RowItem { loss, kind, name: without_marks(&name), bytes, copied: copy.is_whole });
        }
    }
    items
}
