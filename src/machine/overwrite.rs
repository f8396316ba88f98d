//! Destroying a file's bytes while its name stays: editing, emptying, and sending output into it.

use std::ops::Range;

use super::{Analysis, Located, Process, Write};
use crate::effect::{EffectKind, Loss, Reach, Site, SourceKind, Status, Stream};
use crate::world::disk::Kind;
use crate::world::overlay::{Content, Node, Possibility};
use crate::world::path::AbsPath;
use crate::world::view::{Entry, Follow};

/// A file that was emptied to take some output. It counts as replaced until `judge` has seen that output.
pub struct Emptied {
    site: Site,
    losses: Range<usize>,
    /// Its path, if the file certainly was not empty before.
    place: Option<AbsPath>,
}

impl Emptied {
    /// Says what the loss was, now that the output is known.
    pub fn judge(self, analysis: &Analysis, output: &Stream) {
        let made_from = analysis.provenance(output.text.marked());
        match self.place.filter(|place| output.reading.contains(place)) {
            Some(place) => analysis.record(&self.site, EffectKind::EmptiesItsInput(place)),
            None => analysis.revise(self.losses, |effect| match effect {
                EffectKind::Replace(loss) => Some(made_from.written_over(loss.clone())),
                _ => None,
            }),
        }
    }
}

impl Process<'_> {
    /// Opens a file as `>` does. The caller appends the output to it, and hands that output to `Emptied::judge`.
    pub fn empty_for_output(&mut self, path: &str) -> (Status, Emptied) {
        let place = self.place_with_bytes(path);
        let first = self.analysis.effect_count();
        let status = self.write(path, Write::Replace, Some(""));
        let losses = first..self.analysis.effect_count();
        (status, Emptied { site: self.context.site.clone(), losses, place })
    }

    /// Empties a file and then sends a stream into it, as `tee` does.
    pub fn write_stream(&mut self, path: &str, output: &Stream) -> Status {
        if let Some(place) = self.place_with_bytes(path).filter(|place| output.reading.contains(place)) {
            self.record(EffectKind::EmptiesItsInput(place));
        }
        self.write(path, Write::Whole, Some(output.text.marked()))
    }

    fn place_with_bytes(&self, path: &str) -> Option<AbsPath> {
        let Located::Found(found) = self.view().map(|_| self.locate(path, Follow::Always))? else {
            return None;
        };
        let is_full = found.is_one_place()
            && !found.may_be_absent()
            && found.entries.iter().all(|entry| self.has_bytes(entry));
        found.entries.first().filter(|_| is_full).map(|entry| entry.path.clone())
    }

    fn has_bytes(&self, entry: &Entry) -> bool {
        let on_disk = || self.analysis.world()?.meta(entry.node.origin.backing()?);
        match &entry.node.content {
            _ if entry.node.kind != Kind::File => false,
            Content::Text(text) => !text.is_empty(),
            Content::Original | Content::Appended(_) => on_disk().is_some_and(|meta| meta.size > 0),
            Content::Opaque => false,
        }
    }

    /// Changes a file in place, through any link, as `sed -i` or a formatter does. It makes no file.
    pub fn edit(&mut self, path: &str) -> Status {
        let Some(entries) = self.files_to_change(path) else { return Status::Either };
        entries.iter().for_each(|entry| self.edit_entry(entry));
        if entries.is_empty() { self.status_if_missing() } else { Status::Either }
    }

    /// For a change that is hardly a loss, and so not worth the question that a file too large to copy would bring.
    pub fn edit_if_small(&mut self, entry: &Entry) {
        const MAX_BYTES: u64 = 16 << 20;
        let on_disk = || self.analysis.world()?.meta(entry.node.origin.backing()?);
        if on_disk().is_some_and(|meta| meta.size > MAX_BYTES) {
            self.may_lose_unseen()
        } else {
            self.edit_entry(entry)
        }
    }

    /// Puts something else in the place of what a listing gave. With `is_same`, that has the very same bytes.
    pub fn replace_entry(&mut self, entry: &Entry, is_same: bool) {
        if !entry.node.origin.is_known() {
            return self.may_lose_unseen();
        }
        self.record_loss(entry, Reach::Files, |loss| EffectKind::Replace(Loss { survives: is_same, ..loss }));
        if !is_same && entry.node.kind == Kind::File {
            self.change_content(entry, Content::Opaque);
        }
    }

    /// Like `edit`, for something that a listing gave.
    pub fn edit_entry(&mut self, entry: &Entry) {
        if !entry.node.origin.is_known() {
            return self.record(EffectKind::MayLoseUnseen);
        }
        if entry.node.kind != Kind::File {
            return;
        }
        self.record_loss(&self.through_hard_link(entry), Reach::Files, EffectKind::Edit);
        // Most of the old text is still there, so a script that is edited and then run is still read.
        let change = format!("\n{}", self.analysis.unknown_edit(&self.context.site).text());
        let extended =
            |text: &str| if text.ends_with(&change) { text.into() } else { [text, &change].concat().into() };
        let content = match &entry.node.content {
            Content::Original => Content::Appended(extended("")),
            Content::Appended(text) => Content::Appended(extended(text.marked())),
            Content::Text(text) => Content::Text(extended(text.marked())),
            Content::Opaque => Content::Opaque,
        };
        self.change_content(entry, content);
    }

    /// Puts bytes that were not made from a file's own into it, as `truncate` and `dd` do. It makes no file.
    pub fn wipe(&mut self, path: &str) -> Status {
        self.destroy_contents(path, EffectKind::Replace)
    }

    /// Like `wipe`, where the aim is that no copy remains.
    pub fn shred(&mut self, path: &str) -> Status {
        self.destroy_contents(path, EffectKind::Shred)
    }

    /// These are as good as a delete, so a path that is not known stops the command.
    fn destroy_contents(&mut self, path: &str, effect: fn(Loss) -> EffectKind) -> Status {
        for entry in self.aim(path, Follow::Always, true).map(|found| found.entries).unwrap_or_default() {
            if !(entry.is_folder() && entry.node.origin.is_known()) {
                self.record_loss(&self.through_hard_link(&entry), Reach::Files, effect);
                let wiped = Possibility::Is(Node { content: Content::Opaque, ..entry.node.clone() });
                self.changes.files.allow(&entry.path, self.analysis.environment.flavor, &[wiped]);
            }
        }
        Status::Either
    }

    /// `None` if the path cannot be looked up.
    fn files_to_change(&self, path: &str) -> Option<Vec<Entry>> {
        self.note_write(path);
        self.analysis.needed_world();
        match self.locate(path, Follow::Always) {
            Located::Found(found) => Some(found.entries),
            Located::Unknown(_) => {
                self.may_lose_unseen();
                None
            }
            Located::Remote | Located::Device => None,
        }
    }

    fn change_content(&mut self, entry: &Entry, content: Content) {
        let flavor = self.analysis.environment.flavor;
        let changed = vec![Possibility::Is(Node { content, ..entry.node.clone() })];
        match self.view().is_some_and(|view| view.is_certain(entry)) {
            true => self.changes.files.set(&entry.path, flavor, changed),
            false => self.changes.files.allow(&entry.path, flavor, &changed),
        }
    }

    /// The step writes over files that cannot be named. That stops nothing, but a checkpoint is taken first.
    pub fn may_lose_unseen(&self) {
        // Programs and build scripts write to paths that they compute all the time, and a checkpoint walks the project.
        if self.context.site.source.kind < SourceKind::Program {
            self.record(EffectKind::MayLoseUnseen);
        }
    }
}
