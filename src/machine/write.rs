//! Making files and folders, and writing to files.

use super::{Located, Process};
use crate::effect::{Cause, EffectKind, Join, Reach, Status};
use crate::world::disk::{Access, Kind};
use crate::world::mark::Marked;
use crate::world::overlay::{Content, Node, Possibility};
use crate::world::path::AbsPath;
use crate::world::spelling::Spelled;
use crate::world::view::{Entry, Follow, Found};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Write {
    /// The text becomes the whole file. What it was made from decides what that is: an edit of the file's own
    /// bytes, text that the agent wrote, or a replacement. Blank text, or none, is a replacement.
    Whole,
    /// Like `Whole`, but a replacement whatever the text: a download, an archive, a compiler's output.
    Replace,
    Append,
    /// Makes the file if it is missing, and leaves it alone if not.
    Touch,
}

impl Write {
    fn overwrites(self) -> bool {
        matches!(self, Self::Whole | Self::Replace)
    }
}

impl Process<'_> {
    /// Writes through any link. `text` is `None` where what is written is not followed.
    pub fn write(&mut self, path: &str, how: Write, text: Option<&str>) -> Status {
        self.note_write(path);
        match self.spell(path) {
            Spelled::Device => return Status::Success,
            Spelled::Unknown(_) if how.overwrites() => self.may_lose_unseen(),
            _ if how.overwrites() => drop(self.analysis.needed_world()),
            _ => {}
        }
        let Some(found) = self.locate_for_creating(path, Follow::Always) else { return Status::Either };
        let mut statuses = Vec::new();
        let mut written = Vec::new();
        for entry in &found.entries {
            statuses.push(if entry.node.origin.is_known() {
                (!entry.is_folder() || how == Write::Touch).into()
            } else {
                Status::Either
            });
            written.push(Entry { path: entry.path.clone(), node: self.rewritten(entry, how, text) });
        }
        for vacancy in &found.vacancies {
            statuses.push(self.note_creation(vacancy));
            written.push(Entry { path: vacancy.clone(), node: Node::made(Kind::File, content(text)) });
        }
        self.update(&found, written);
        self.overall(&found, statuses)
    }

    fn rewritten(&self, entry: &Entry, how: Write, text: Option<&str>) -> Node {
        if how.overwrites() && !entry.node.origin.is_known() {
            self.may_lose_unseen();
        }
        if entry.node.kind != Kind::File || how == Write::Touch {
            return entry.node.clone();
        }
        let longer = |before: &str, text: &str| {
            self.analysis.spend_on_text(before.len() + text.len());
            [before, text].concat().into()
        };
        let content = match (how, &entry.node.content, text) {
            (Write::Whole | Write::Replace, ..) => {
                let made_from =
                    self.analysis.provenance(text.filter(|_| how == Write::Whole).unwrap_or_default());
                self.record_loss(&self.through_hard_link(entry), Reach::Files, |loss| {
                    made_from.written_over(loss)
                });
                content(text)
            }
            (_, Content::Original, Some(text)) => Content::Appended(text.into()),
            (_, Content::Appended(before), Some(text)) => Content::Appended(longer(before.marked(), text)),
            (_, Content::Text(before), Some(text)) => Content::Text(longer(before.marked(), text)),
            (_, Content::Opaque, Some(text)) => Content::Text(longer(
                &format!("{}\n", self.unknown(Cause::Contents(entry.name().into())).text()),
                text,
            )),
            (_, _, None) => Content::Opaque,
        };
        if how == Write::Append {
            self.record(EffectKind::Append(entry.path.clone()));
        }
        Node { content, ..entry.node.clone() }
    }

    /// With `parents`, as `mkdir -p`: the folders above are made too, and an existing folder is no failure.
    pub fn make_folder(&mut self, path: &str, parents: bool) -> Status {
        let mut above = Status::Success;
        if parents
            && matches!(self.locate(path, Follow::Always), Located::Found(found) if found.may_be_cut_off)
        {
            above = self.make_parents(path);
        }
        let follow = if parents { Follow::Always } else { Follow::Never };
        self.locate_for_creating(path, follow)
            .map_or(Status::Either, |found| above.and(self.fill_with_folder(&found, parents)))
    }

    /// Call it on the way where a step such as `cd build` has succeeded although the disk has no such folder. A program
    /// that is not modelled must have made it.
    pub fn assume_folder(&mut self, path: &str) {
        let flavor = self.analysis.environment.flavor;
        let Some((world, path)) = self.analysis.world().zip(self.spell(path).lexical()) else { return };
        for folder in path.ancestors().collect::<Vec<_>>().iter().rev().take_while(|_| self.analysis.spend(8))
        {
            let found =
                crate::world::view::View::new(world, &self.changes.files).find(folder, Follow::Always);
            for vacancy in &found.vacancies {
                let existing = found
                    .entries
                    .iter()
                    .filter(|entry| entry.path == *vacancy)
                    .map(|entry| entry.node.clone());
                let nodes = existing.chain([Node::made(Kind::Folder, Content::Opaque)]);
                self.changes.files.set(vacancy, flavor, nodes.map(Possibility::Is).collect());
            }
        }
    }

    /// Makes every missing folder above a path.
    pub fn make_parents(&mut self, path: &str) -> Status {
        let Spelled::Local { base, names, .. } = self.spell(path) else { return Status::Either };
        let names: Vec<&str> = base.names().chain(names.split('/')).filter(|name| !name.is_empty()).collect();
        let mut status = Status::Success;
        for count in 1..names.len() {
            let Some(view) = self.view().filter(|_| self.analysis.spend(4 * count)) else {
                return Status::Either;
            };
            let found = view.find_from(
                &base.root(),
                &names.get(..count).unwrap_or_default().join("/"),
                Follow::Always,
            );
            if found.may_be_absent() {
                status = status.and(self.fill_with_folder(&found, true));
            }
        }
        status
    }

    fn fill_with_folder(&mut self, found: &Found, may_exist: bool) -> Status {
        let existing = |entry: &Entry| match entry.node.origin.is_known() {
            true => Status::from(may_exist && entry.is_folder()),
            false => Status::Either,
        };
        let mut statuses: Vec<Status> = found.entries.iter().map(existing).collect();
        let mut after = found.entries.clone();
        for vacancy in &found.vacancies {
            // Some other program may have made it by now, which fails a plain `mkdir` but leaves a folder either way.
            let unopposed =
                if may_exist || !self.changes.files.disturbed { Status::Success } else { Status::Either };
            statuses.push(self.note_creation(vacancy).and(unopposed));
            after.push(Entry { path: vacancy.clone(), node: Node::made(Kind::Folder, Content::Opaque) });
        }
        if !found.vacancies.is_empty() {
            self.update(found, after);
        }
        self.overall(found, statuses)
    }

    /// Makes a file or folder at `prefix`, a random part, then `suffix`. Gives that path.
    pub fn make_temporary(&mut self, prefix: &str, suffix: &str, kind: Kind) -> (Status, String) {
        let path = format!("{prefix}{}{suffix}", self.analysis.fresh_hole());
        let disturbed = std::mem::replace(&mut self.changes.files.disturbed, false);
        let mut status = match kind {
            Kind::Folder => self.make_folder(&path, false),
            _ => self.write(&path, Write::Touch, Some("")),
        };
        self.changes.files.disturbed = disturbed;
        if status == Status::Failure {
            status = self.status_if_missing();
        }
        (status, path)
    }

    /// Like `locate`, but where other programs have run, the folders on the way may be there after all.
    pub fn locate_for_creating(&mut self, path: &str, follow: Follow) -> Option<Found> {
        let Located::Found(found) = self.locate(path, follow) else { return None };
        if !(self.changes.files.disturbed && found.may_be_cut_off) {
            return Some(found);
        }
        self.maybe(|process| process.make_parents(path));
        match self.locate(path, follow) {
            Located::Found(found) => Some(found),
            _ => None,
        }
    }

    pub fn note_creation(&self, path: &AbsPath) -> Status {
        self.record(EffectKind::Create(path.clone()));
        self.may_create(path)
    }

    pub fn may_create(&self, path: &AbsPath) -> Status {
        let folders =
            self.view().zip(path.parent()).map(|(view, parent)| view.find(&parent, Follow::Always).entries);
        folders
            .iter()
            .flatten()
            .map(|folder| self.permission(folder, Access::Write))
            .fold(Status::Success, Status::and)
    }

    /// Records what is now at each place that a path may lead to.
    pub fn update(&mut self, found: &Found, after: Vec<Entry>) {
        let flavor = self.analysis.environment.flavor;
        for place in after.iter().map(|entry| &entry.path) {
            let here = after.iter().filter(|entry| entry.path == *place);
            let mut possibilities: Vec<Possibility> =
                here.map(|entry| Possibility::Is(entry.node.clone())).collect();
            possibilities.dedup();
            // `out.$$` is one file, though its name is not known, so a later `rm out.$$` finds what was made here.
            let is_the_place = found.is_one_place() || place.name().is_some_and(Marked::has_hole);
            let is_new = found.vacancies.contains(place);
            if is_the_place && !found.may_be_cut_off && !(is_new && self.may_create(place).may_fail()) {
                self.changes.files.set(place, flavor, possibilities);
            } else {
                self.changes.files.allow(place, flavor, &possibilities);
            }
        }
    }

    pub fn overall(&self, found: &Found, statuses: Vec<Status>) -> Status {
        let cut_off = found.may_be_cut_off.then(|| self.status_if_missing());
        statuses.into_iter().chain(cut_off).reduce(Join::join).unwrap_or(Status::Failure)
    }
}

fn content(text: Option<&str>) -> Content {
    text.map_or(Content::Opaque, |text| Content::Text(text.into()))
}
