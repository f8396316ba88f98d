//! Moving, copying and linking. What is moved keeps its origin, so deleting it later is still a loss.

use super::locate::whereabouts;
use super::{Changes, Located, Process};
use crate::effect::{EffectKind, Join, Loss, Reach, Status};
use crate::world::disk::Kind;
use crate::world::overlay::{Content, Departure, Node, Origin, Possibility};
use crate::world::path::AbsPath;
use crate::world::spelling::PathStyle;
use crate::world::view::{Entry, Follow, Found};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Move,
    /// Copies a file, through any link. It fails on a folder.
    CopyFile,
    /// Copies folders too, and links as links.
    CopyTree,
    /// Like `CopyTree`, but a source that is itself a link is followed.
    CopyTreeThroughLink,
    /// The source is not looked up: its text becomes the link's target.
    Link,
}

#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub path: &'a str,
    /// Does the source go inside `path`? `None` if that depends on whether `path` is a folder.
    pub inside: Option<bool>,
    /// A file that is in the way is replaced.
    pub replace: bool,
}

impl Process<'_> {
    pub fn transfer(&mut self, how: Transfer, source: &str, destination: Destination) -> Status {
        if how == Transfer::Move {
            self.note_write(source);
        }
        self.note_write(destination.path);
        if destination.replace || how == Transfer::Move {
            self.analysis.needed_world();
        }
        if how == Transfer::Move && self.context.style == PathStyle::Unix && ends_in_dots(source) {
            return Status::Failure;
        }
        let (sources, source_in_doubt) = self.sources(how, source);
        let how = if how == Transfer::CopyTreeThroughLink { Transfer::CopyTree } else { how };
        if sources.is_empty() {
            return self.status_if_missing();
        }
        let name = self.last_name(source, &sources);
        let Some(targets) = self.targets(how, &name, destination) else {
            for source in
                sources.iter().filter(|source| how == Transfer::Move && source.node.origin.is_known())
            {
                self.vacate(&source.path, true);
            }
            if how == Transfer::Move || destination.replace {
                self.may_lose_unseen();
            }
            self.changes.files.disturbed = true;
            return Status::Either;
        };
        let in_doubt = source_in_doubt || sources.len() > 1 || targets.len() > 1;
        let mut status = source_in_doubt.then_some(Status::Either);
        for (source, target) in
            sources.iter().flat_map(|source| targets.iter().map(move |target| (source, target)))
        {
            let placed =
                self.maybe_if(in_doubt, |process| process.place(how, source, target, destination.replace));
            status = status.join(Some(placed));
        }
        status.unwrap_or(Status::Failure)
    }

    /// In `mv a a/b there` from a wildcard or a `find`, the order is not known, and `a/b` may come first. So the source
    /// is also looked up as things were in `before`.
    pub fn move_as_if_first(&mut self, before: &Changes, source: &str, destination: Destination) {
        let exists = |process: &Process| process.test_path(source, Follow::Never, |_| Status::Success);
        if exists(self) == Status::Success {
            return;
        }
        let mut changes = before.clone();
        let mut earlier = Process { changes: &mut changes, ..self.child() };
        if exists(&earlier) == Status::Success {
            earlier.transfer(Transfer::Move, source, destination);
            *self.changes = std::mem::take(self.changes).join(changes);
        }
    }

    fn sources(&self, how: Transfer, source: &str) -> (Vec<Entry>, bool) {
        let stand_in = |node| vec![Entry { path: AbsPath::posix_root().join("dev/null"), node }];
        let fresh = || stand_in(Node::made(Kind::File, Content::Opaque));
        if how == Transfer::Link {
            return (stand_in(Node::made(Kind::Link, Content::Text(source.into()))), false);
        }
        let follows = matches!(how, Transfer::CopyFile | Transfer::CopyTreeThroughLink);
        match self.locate(source, if follows { Follow::Always } else { Follow::Never }) {
            Located::Found(found) if found.entries.is_empty() && self.changes.files.disturbed => {
                let content = self.written_by_a_program(source).unwrap_or(Content::Opaque);
                (stand_in(Node::made(Kind::File, content)), true)
            }
            Located::Found(mut found) => {
                let in_doubt = found.may_be_absent();
                let is_blank =
                    |node: &Node| node.kind == Kind::File && node.content == Content::Text("".into());
                for Entry { node, .. } in found.entries.iter_mut().filter(|entry| is_blank(&entry.node)) {
                    node.content = self.written_by_a_program(source).unwrap_or_else(|| node.content.clone());
                }
                (found.entries, in_doubt)
            }
            Located::Unknown(id) if how == Transfer::Move => {
                self.may_lose_unseen();
                (stand_in(Node::unknown(id)), true)
            }
            Located::Remote if how == Transfer::Move => {
                (stand_in(Node::unknown(crate::world::mark::UnknownId::REMOTE)), true)
            }
            Located::Unknown(_) | Located::Remote | Located::Device => (fresh(), true),
        }
    }

    fn last_name(&self, source: &str, found: &[Entry]) -> String {
        let separators: &[char] = if self.context.style == PathStyle::Unix { &['/'] } else { &['/', '\\'] };
        let name = source.trim_end_matches(separators).rsplit(separators).next().unwrap_or_default();
        // The volume's own spelling, where the command used another case.
        let real = found.first().map(Entry::name).filter(|real| real.eq_ignore_ascii_case(name));
        real.unwrap_or(name).to_owned()
    }

    /// Where the source may end up. `None` if that cannot be looked up.
    fn targets(&mut self, how: Transfer, name: &str, destination: Destination) -> Option<Vec<Found>> {
        let follow =
            if matches!(how, Transfer::Move | Transfer::Link) { Follow::Never } else { Follow::Always };
        let as_folder = self.locate_for_creating(destination.path, Follow::Always)?;
        let is_folder = !as_folder.may_be_absent() && as_folder.entries.iter().all(Entry::is_folder);
        let mut targets = Vec::new();
        if destination.inside != Some(true) && !(destination.inside.is_none() && is_folder) {
            let mut found = self.locate_for_creating(destination.path.trim_end_matches('/'), follow)?;
            found.entries.retain(|entry| destination.inside.is_some() || !entry.is_folder());
            targets.push(found);
        }
        if destination.inside != Some(false) {
            // A program that is not modelled may have made the folder.
            if self.changes.files.disturbed && as_folder.may_be_absent() {
                self.maybe(|process| process.make_folder(destination.path, true));
            }
            let Located::Found(folders) = self.locate(destination.path, Follow::Always) else { return None };
            let view = self.view()?;
            for folder in folders.entries.iter().filter(|entry| entry.is_folder()) {
                let mut found = view.find_in(folder, name, follow);
                found.may_be_cut_off |= folders.may_be_absent();
                targets.push(found);
            }
        }
        Some(targets)
    }

    fn place(&mut self, how: Transfer, source: &Entry, target: &Found, replace: bool) -> Status {
        let is_tree = source.is_folder() && source.node.origin.is_known();
        if is_tree && how == Transfer::CopyFile {
            return Status::Failure;
        }
        let node = if how == Transfer::Move { source.node.clone() } else { copied(&source.node) };
        let mut statuses = Vec::new();
        let mut after = Vec::new();
        let mut arrivals = Vec::new();
        for existing in &target.entries {
            let status = match (is_tree, existing.is_folder()) {
                _ if existing.path == source.path => Status::Failure,
                // On a joined way, one file from the disk may be at the source or at the destination, but not at both.
                // So it cannot be moved over itself.
                _ if how == Transfer::Move
                    && existing.node == source.node
                    && matches!(source.node.origin, Origin::Disk(_)) =>
                {
                    Status::Failure
                }
                _ if existing.path.is_within(&source.path) && how != Transfer::CopyTree => Status::Failure,
                _ if !existing.node.origin.is_known() => {
                    self.may_lose_unseen();
                    Status::Either
                }
                (true, true) if how == Transfer::CopyTree => self.merge(source, existing, replace),
                (true, true) => self.is_empty(existing),
                (false, false) if replace => {
                    self.overwrite(how, source, existing);
                    Status::Success
                }
                (false, false) => Status::Either,
                _ => Status::Failure,
            };
            // A move that replaces nothing may still arrive: `mv -b` sets aside what is in its way.
            let arrives = status.may_succeed() && (how == Transfer::Move || !is_tree && replace);
            arrivals.extend(arrives.then(|| existing.path.clone()));
            after.extend(match status == Status::Success && replace {
                true => self.overwritten(existing, source),
                false => Some(existing.clone()),
            });
            statuses.push(status);
        }
        for vacancy in &target.vacancies {
            let is_inside_itself = vacancy.is_within(&source.path);
            // `cp` complains of a copy into itself only after it has made one.
            arrivals.extend((!is_inside_itself || how == Transfer::CopyTree).then(|| vacancy.clone()));
            statuses.push(match how {
                Transfer::CopyTree if is_inside_itself => Status::Either,
                _ if is_inside_itself => Status::Failure,
                Transfer::Move => self.may_create(vacancy),
                _ => self.note_creation(vacancy),
            });
        }
        let status = self.overall(target, statuses);
        if !arrivals.is_empty() {
            after.extend(arrivals.iter().map(|path| Entry { path: path.clone(), node: node.clone() }));
            self.update(target, after);
            arrivals.iter().for_each(|path| self.carry(how, source, path));
            if let ([arrival], Status::Success, true) = (&*arrivals, status, how != Transfer::Move) {
                self.note_backup_of(source, arrival);
            }
            if how == Transfer::Move && source.node.origin.is_known() {
                self.vacate(&source.path, status.may_fail());
            }
        }
        status
    }

    fn overwrite(&self, how: Transfer, source: &Entry, existing: &Entry) {
        let hit = if how == Transfer::CopyFile { self.through_hard_link(existing) } else { existing.clone() };
        let made_from = self.provenance_of(&source.node);
        // A move onto an identical file leaves one where there were two, and loses nothing either.
        let survives = self.are_identical(source, existing);
        self.record_loss(&hit, Reach::Files, |loss| made_from.written_over(Loss { survives, ..loss }));
        // Two moves to one name whose order is not known: either may come last.
        let was_moved_here =
            matches!(&existing.node.origin, Origin::Disk(origin) if *origin != existing.path);
        if how == Transfer::Move
            && was_moved_here
            && source.node.origin.is_known()
            && self.view().is_some_and(|view| !view.is_certain(existing))
        {
            self.record_loss(source, Reach::Files, EffectKind::Replace);
        }
    }

    /// What is at `existing` after `cp source existing`. It keeps its origin on the disk, so that deleting it later is
    /// still judged as the loss of that file.
    fn overwritten(&self, existing: &Entry, source: &Entry) -> Option<Entry> {
        if existing.node.kind != Kind::File || self.through_hard_link(existing) != *existing {
            return Some(existing.clone());
        }
        let Origin::Disk(origin) = &existing.node.origin else { return None };
        let content = match &source.node.content {
            _ if source.node.kind != Kind::File => Content::Opaque,
            content if source.node.origin.backing() == Some(origin) => content.clone(),
            Content::Text(text) => Content::Text(text.clone()),
            _ => Content::Opaque,
        };
        Some(Entry { path: existing.path.clone(), node: Node { content, ..existing.node.clone() } })
    }

    /// Copies a folder's contents into a folder that exists.
    fn merge(&mut self, source: &Entry, into: &Entry, replace: bool) -> Status {
        let analysis = self.analysis;
        let Ok(children) = self.children(source) else {
            self.may_lose_unseen();
            return Status::Either;
        };
        for child in &children {
            let Some(view) = self.view().filter(|_| analysis.spend(16)) else { break };
            let target = view.find_in(into, child.name(), Follow::Always);
            analysis.deeper(|| self.place(Transfer::CopyTree, child, &target, replace));
        }
        let is_copied = |child: &Entry| {
            self.changes
                .files
                .backups
                .get(&child.path)
                .is_some_and(|backup| backup.holder.is_within(&into.path))
        };
        if children.iter().all(is_copied) {
            self.note_backup_of(source, &into.path);
        }
        Status::Either
    }

    /// Copies something that a listing gave into a folder, unless its name is taken there.
    pub fn copy_into(&mut self, source: &Entry, folder: &Entry) {
        if let Some(view) = self.view().filter(|_| self.analysis.spend(16)) {
            let target = view.find_in(folder, source.name(), Follow::Never);
            self.place(Transfer::CopyTree, source, &Found { entries: Vec::new(), ..target }, false);
        }
    }

    fn may_be_occupied(&self, folder: &AbsPath) -> bool {
        let Some(view) = self.view() else { return false };
        let here = self.spell(".").lexical().map(|here| whereabouts(view, &here)).unwrap_or_default();
        here.iter()
            .chain(view.overlay.left_behind.range(folder.clone()..).next())
            .any(|place| place.is_within(folder))
    }

    /// What earlier steps did inside a folder goes along with it.
    fn carry(&mut self, how: Transfer, source: &Entry, to: &AbsPath) {
        let flavor = self.analysis.environment.flavor;
        let inside: Vec<_> = self.changes.files.slots_below(&source.path, flavor).cloned().collect();
        if !self.analysis.spend(24 * inside.len()) {
            return;
        }
        for slot in inside {
            let carried = slot.possibilities.iter().map(|possibility| match possibility {
                Possibility::Is(node) if how != Transfer::Move => Possibility::Is(copied(node)),
                other => other.clone(),
            });
            let path = to.join(slot.path.below(&source.path).unwrap_or_default());
            match self.changes.files.slot(&path, flavor) {
                Some(_) => self.changes.files.allow(&path, flavor, &carried.collect::<Vec<_>>()),
                None => self.changes.files.set(&path, flavor, carried.collect()),
            }
        }
        if source.node.origin.backing() == Some(to) {
            self.analysis.note_put_back(to);
        }
        if how == Transfer::Move && source.node.origin.is_known() {
            if matches!(source.node.origin, Origin::Disk(_)) {
                self.record_loss(source, Reach::Tree, |what| EffectKind::MoveAway { what, to: to.clone() });
            }
            self.record(EffectKind::Move { from: source.path.clone(), to: to.clone() });
            if source.is_folder() {
                let departure =
                    Departure { to: to.clone(), was_occupied: self.may_be_occupied(&source.path) };
                self.changes.files.note_moved_folder(&source.path, departure);
            }
        }
    }
}

/// `.` and `..` can be neither renamed nor removed.
pub fn ends_in_dots(path: &str) -> bool {
    matches!(path.trim_end_matches('/').rsplit('/').next(), Some("." | ".."))
}

fn copied(node: &Node) -> Node {
    let origin = node.origin.backing().map_or(Origin::Made, |path| Origin::Copy(path.clone()));
    Node { origin, ..node.clone() }
}
