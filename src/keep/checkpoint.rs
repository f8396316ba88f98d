//! A checkpoint lists the project's uncommitted work, copies what is new, and learns whose it is.
//!
//! The project's listing holds the latest version of each file. What a checkpoint finds changed or gone moves from there
//! to an entry, so one that finds nothing new adds nothing.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use super::blobs::Writer;
use super::entry::{Body, GitCopy, Listed, Listing, Loss, LossKind, Node, Occasion, Record, Saved, Why, key};
use super::files::{self, Time};
use super::gather::NODE_BYTES;
use super::gone::{Gone, Turn, Vanished};
use super::prune::{BULKY, Need, Rank};
use super::repository::{committed_blob, stashed_files};
use super::scan::Scan;
use super::session::{Mark, Session, Stash, path_key};
use super::store::{self, Flush, Visit};
use super::{Keeper, Whose, record};
use crate::world::disk::Kind;
use crate::world::path::AbsPath;

const TIME_FOR_LISTING: Duration = Duration::from_millis(330);
/// The rest of half a second is for writing the listing.
const TIME_FOR_COPYING: Duration = Duration::from_millis(440);
/// File times tick coarsely, so a file that changed this shortly before a checkpoint may change again and look the same.
const TICK: Duration = Duration::from_millis(20);
/// In mid-turn, a checkpoint that takes longer than this is not repeated until `REST` times as long has passed.
const SLOW: Duration = Duration::from_millis(30);
const REST: u32 = 10;
/// One project's listing may hold this fraction of the store.
const SHARE_OF_STORE: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    SessionStart(Source),
    TurnStart,
    /// Before a call whose targets are not known. It does not change whose work anything is.
    MidTurn,
    TurnEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Startup,
    Resume,
    Clear,
    Compact,
}

#[derive(Clone, Debug, Default)]
pub struct Checkpoint {
    /// Only at the end of a turn.
    pub gone: Option<Gone>,
    /// All of the project's uncommitted work is listed and copied.
    pub is_whole: bool,
}

/// One checkpoint, while it is being taken.
struct Taking<'a> {
    keeper: &'a Keeper<'a>,
    name: Option<&'a str>,
    /// The session as it was before.
    whose: Whose<'a>,
    moment: Moment,
    /// A turn is going on, has just ended, or was interrupted.
    follows_agents_work: bool,
    started: Instant,
}

impl Keeper<'_> {
    pub fn checkpoint(&self, session: Option<&str>, moment: Moment) -> Checkpoint {
        let (started, now) = (Instant::now(), Time::now());
        if !self.config.enabled {
            session.into_iter().for_each(|name| self.store.forget_session(name));
            return Checkpoint::default();
        }
        let is_fresh = matches!(moment, Moment::SessionStart(Source::Startup | Source::Clear));
        let mut known = session.filter(|_| !is_fresh).and_then(|name| self.store.session(name));
        // A conversation is also compacted in the middle of a turn.
        let goes_on = moment == Moment::SessionStart(Source::Compact) && known.is_some();
        let moment = if goes_on { Moment::MidTurn } else { moment };
        let notes =
            session.filter(|_| known.is_some()).map(|name| self.store.notes(name)).unwrap_or_default();
        let follows_agents_work = known.as_ref().is_some_and(|known| known.turn_since.is_some());
        if let (Some(known), Some(name), Moment::TurnStart | Moment::SessionStart(_)) =
            (&mut known, session, moment)
        {
            // An interrupted turn never said that it ended. What came after its last call may be the person's.
            known.end_turn(self.store.last_activity(name).unwrap_or_default());
        }
        self.settle_shreds(started + TIME_FOR_LISTING);
        let settled = known.as_ref().map(|known| known.settled);
        let whose = Whose::new(self, known.unwrap_or_default(), notes);
        let taking = Taking { keeper: self, name: session, whose, moment, follows_agents_work, started };
        let mut next = Session { listed: Vec::new(), ..taking.whose.session.clone() };
        let roots = self.roots();
        let mut is_whole = !roots.is_empty();
        for root in &roots {
            let mut attempt = || taking.of_root(root, &mut next);
            let again = |error: &io::Error| {
                error.kind() == io::ErrorKind::Interrupted && started.elapsed() < TIME_FOR_LISTING
            };
            is_whole &= attempt()
                .or_else(|error| if again(&error) { attempt() } else { Err(error) })
                .unwrap_or(false);
        }
        let Some(name) = session.filter(|_| moment != Moment::MidTurn) else {
            self.note_activity(session.filter(|_| !goes_on), std::iter::empty());
            return Checkpoint { gone: None, is_whole };
        };
        next.settled = self.store.tally().map_or(0, |tally| tally.next_id());
        let entries = settled.map(|from| self.settle_turn(name, from)).unwrap_or_default();
        add_marks(&mut next, taking.whose.lasting_claims(), false);
        next.end_turn(now);
        next.turn_since = (moment == Moment::TurnStart).then_some(now);
        self.store.save_session(name, &next);
        Checkpoint {
            gone: (moment == Moment::TurnEnd).then(|| self.still_gone(name, &entries)).flatten(),
            is_whole,
        }
    }

    /// The project, and a work tree of it elsewhere that the session has moved to.
    fn roots(&self) -> Vec<AbsPath> {
        let repository = self.world.start().and_then(|start| self.world.git.repository_at(start).ok()?);
        let worktree =
            repository.filter(|found| found.is_linked_worktree()).map(|found| found.root().clone());
        let apart = |root: &AbsPath| {
            self.project().is_none_or(|project| !root.is_within(project) && !project.is_within(root))
        };
        let is_project = |root: &AbsPath| {
            !self.world.is_vital(root)
                && !self.world.temp_folders().contains(root)
                && files::look(root).is_ok_and(|(kind, _)| kind == Kind::Folder)
        };
        worktree.filter(apart).into_iter().chain(self.project().cloned()).filter(is_project).collect()
    }
}

impl Taking<'_> {
    /// Whether all was listed and copied.
    fn of_root(&self, root: &AbsPath, next: &mut Session) -> io::Result<bool> {
        let keeper = self.keeper;
        let file = keeper.store.listing_file(root);
        // One that has waited long enough goes ahead, since it must still learn whose work is whose.
        let _alone =
            store::lock(&file.with_extension("lock"), self.started + TIME_FOR_LISTING / 3, File::try_lock);
        let version = || std::fs::metadata(&file).ok().map(|metadata| files::Stat::from(&metadata));
        let version_read = version();
        let old = record::read::<Listing>(&file).ok().filter(|old| old.root == *root);
        if let Some(old) = old.as_ref().filter(|old| self.moment == Moment::MidTurn && is_resting(old)) {
            return Ok(old.is_whole);
        }
        let (at, as_of) = (Time::now(), keeper.store.tally().map_or(0, |tally| tally.next_id()));
        let mut scan = keeper.scan(root, self.started + TIME_FOR_LISTING);
        self.carry_over(old.as_ref(), &mut scan);
        let vanished = old.as_ref().map(|old| self.vanished(old, &scan)).unwrap_or_default();
        let copied = self.copy(old.as_ref(), &mut scan);
        self.learn(root, old.as_ref(), &scan, next);
        let (mut visit, records) = copied?;
        // It was pruned or a part was forgotten meanwhile, so the copies that were carried over may be gone.
        if version() != version_read {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let is_whole = !scan.is_partial
            && records.len() == scan.records.len()
            && scan.files.iter().all(|file| file.item.body != Body::NotCopied);
        let turn_goes_on = self.moment == Moment::TurnStart || self.moment == Moment::MidTurn;
        let in_turn_of = self.name.filter(|_| turn_goes_on).map(str::to_owned);
        let Scan { files, head, .. } = scan;
        let new = Listing {
            root: root.clone(),
            at,
            as_of,
            finished: Time::now(),
            is_whole,
            in_turn_of,
            head,
            files,
            records,
        };
        if let Some(old) = old {
            self.keep_displaced(old, &new, &vanished, &mut visit)?;
        }
        keeper.store.put_record(&file, &new)?;
        keeper.leave(visit);
        Ok(is_whole)
    }

    /// Gives each unchanged file the copy that it has, and each file its owner.
    fn carry_over(&self, old: Option<&Listing>, scan: &mut Scan) {
        for Listed { item: node, why, committed } in scan.files.iter_mut().filter(|file| !file.is_folder()) {
            let is_settled = |old: &&Listing| node.stat.changed.plus(TICK) < old.at;
            let before = old.filter(is_settled).and_then(|old| old.file(&node.path));
            if let Some(before) = before.filter(|before| before.item.stat == node.stat)
                && !self.keeper.excluded.covers(&node.path, Kind::File)
            {
                node.body = before.item.body.clone();
            }
            *why = if self.whose.owns_file(&node.path, &node.stat, *committed) {
                Why::Agents
            } else {
                Why::Persons
            };
        }
        // What there was no time to look at stays as it was listed.
        if let Some(old) = old.filter(|_| scan.is_partial) {
            let is_unseen =
                |file: &&Listed<Node>| file.item.hash().is_some() && scan.file(&file.item.path).is_none();
            let unseen: Vec<_> = old.files.iter().filter(is_unseen).cloned().collect();
            scan.files.extend(unseen);
            scan.files.sort_by(|one, other| one.item.path.cmp(&other.item.path));
        }
    }

    fn vanished(&self, old: &Listing, scan: &Scan) -> Vanished {
        if !self.follows_agents_work {
            return Vanished::default();
        }
        let is_persons =
            |file: &Listed<Node>| !self.whose.owns_file(&file.item.path, &file.item.stat, file.committed);
        let is_persons_stash =
            |commit: &str| self.whose.session.persons_stashes.iter().any(|stash| stash.commit == commit);
        let (notes, first_id) = (&self.whose.notes, self.whose.session.settled);
        self.keeper.vanished(
            old,
            scan,
            &Turn { notes, first_id, counts: &is_persons, stash_counts: &is_persons_stash },
        )
    }

    /// The files to copy, by position, the most precious and the smallest first.
    fn wanted(&self, scan: &Scan) -> Vec<usize> {
        let keeper = self.keeper;
        let is_wanted =
            |node: &Node| node.body == Body::NotCopied && !keeper.excluded.covers(&node.path, Kind::File);
        let mut wanted: Vec<_> =
            scan.files.iter().enumerate().filter(|(_, file)| is_wanted(&file.item)).collect();
        if wanted.is_empty() {
            return Vec::new();
        }
        let urgency = |file: &Listed<Node>| {
            let is_key_work = file.committed.is_some() || is_precious(&file.item.path);
            (file.item.stat.size >= BULKY, file.why, !is_key_work, file.item.stat.size)
        };
        wanted.sort_by_cached_key(|(_, file)| urgency(file));
        let held: u64 =
            scan.files.iter().filter(|file| file.item.hash().is_some()).map(|file| file.item.stat.size).sum();
        let share = (keeper.total_bytes() / SHARE_OF_STORE).saturating_sub(held);
        // A project that has used up its share must still get its small files in.
        let mut room = share.max(keeper.total_bytes() / 256).min(keeper.call_bytes());
        wanted.retain(|(_, file)| room.checked_sub(file.item.stat.size).map(|left| room = left).is_some());
        wanted.into_iter().map(|(position, _)| position).collect()
    }

    /// The visit must last until the listing names the copies.
    fn copy(&self, old: Option<&Listing>, scan: &mut Scan) -> io::Result<(Visit<'_>, Vec<Listed<GitCopy>>)> {
        let (keeper, deadline) = (self.keeper, self.started + TIME_FOR_COPYING);
        let wanted = self.wanted(scan);
        let bytes = wanted.iter().filter_map(|at| scan.files.get(*at)).map(|file| file.item.stat.size).sum();
        let (mut visit, mut room) = keeper.enter_with_room(Need { bytes, rank: Rank::Listing }, deadline)?;
        if !wanted.is_empty() {
            visit.reserve(bytes.min(room) + NODE_BYTES * wanted.len() as u64)?;
        }
        let mut writer = Writer::new(keeper.store, wanted.len(), Flush::Later, deadline);
        let mut take_room = |bytes| room.checked_sub(bytes).map(|left| room = left).is_some();
        for position in wanted {
            if let Some(file) = scan.files.get_mut(position).filter(|file| take_room(file.item.stat.size)) {
                // What cannot be copied is still listed.
                let _ = writer.add_file(&mut file.item);
            }
        }
        let mut records = Vec::new();
        for (root, record) in &scan.records {
            let why = if self.whose.owns_record(root, record) { Why::Agents } else { Why::Persons };
            let stored = Record::from(record);
            let mut before = old.into_iter().flat_map(|old| &old.records).map(|listed| &listed.item);
            let copy =
                before.find(|copy| copy.root == *root && copy.record == stored).cloned().or_else(|| {
                    let reach = keeper
                        .reach(root, record, None, deadline)
                        .ok()
                        .filter(|reach| take_room(reach.bytes()))?;
                    visit.reserve(reach.bytes()).ok()?;
                    Some(keeper.git_copy(root, record, reach.copy(&mut writer).ok()?))
                });
            records.extend(copy.map(|item| Listed { item, why, committed: None }));
        }
        let lost = writer.finish();
        for file in
            scan.files.iter_mut().filter(|file| file.item.hash().is_some_and(|hash| lost.contains(&hash)))
        {
            file.item.body = Body::NotCopied;
        }
        records.retain(|record| !record.item.contents().any(|(hash, _)| lost.contains(&hash)));
        Ok((visit, records))
    }

    /// Moves to entries the versions that the new listing no longer holds.
    fn keep_displaced(
        &self,
        old: Listing,
        new: &Listing,
        vanished: &Vanished,
        visit: &mut Visit,
    ) -> io::Result<()> {
        let as_of = old.as_of;
        let unseen = vanished.losses(&old);
        let (mut groups, mut bulky, mut records) = (HashMap::<Why, Vec<Node>>::new(), Vec::new(), Vec::new());
        let loss = |why, saved| Loss { kind: LossKind::Edit, why, saved };
        for Listed { item: node, why, .. } in
            old.files.into_iter().filter(|file| !vanished.has(&file.item.path))
        {
            let now = new.file(&node.path).map(|file| &file.item.body);
            if node.body == Body::NotCopied
                || now == Some(&node.body)
                || node.body == Body::Folder && !files::is_missing(&node.path)
            {
                continue;
            } else if now.is_some() && node.stat.size >= BULKY {
                bulky.push(vec![loss(why, Saved::Files(vec![node]))]);
            } else {
                groups.entry(why).or_default().push(node);
            }
        }
        for Listed { item: copy, why, .. } in old.records {
            if !vanished.has_record(&copy.record) && !new.records.iter().any(|listed| listed.item == copy) {
                records.push(loss(why, Saved::Git(copy)));
            }
        }
        records.extend(groups.into_iter().map(|(why, nodes)| loss(why, Saved::Files(nodes))));
        let displaced =
            bulky.into_iter().chain([records]).map(|losses| (losses, Occasion::Checkpoint { as_of }));
        for (losses, occasion) in displaced.chain([(unseen, Occasion::Unseen { as_of })]) {
            if !losses.is_empty() {
                let id = visit.reserve(NODE_BYTES)?;
                visit.add(&mut self.keeper.new_entry(id, self.name, losses, occasion), Flush::Later)?;
            }
        }
        Ok(())
    }

    /// Notes which of the listed work is the person's.
    fn learn(&self, root: &AbsPath, old: Option<&Listing>, scan: &Scan, next: &mut Session) {
        if self.moment == Moment::MidTurn {
            return;
        }
        if !scan.lacks_tracked && !next.listed.contains(root) {
            next.listed.push(root.clone());
        }
        let agents =
            scan.files.iter().filter(|file| file.why == Why::Agents).map(|file| path_key(&file.item.path));
        let released: HashSet<u64> =
            agents.chain(old.into_iter().flat_map(|old| self.committed_since(old, scan))).collect();
        next.marks.retain(|mark| !released.contains(&mark.path));
        let mark = |Listed { item: node, committed, .. }: &Listed<Node>| Mark {
            contents: node.hash().map(|hash| key(hash.0)),
            committed: *committed,
            ..Mark::of(&node.path, &node.stat)
        };
        let persons = scan.files.iter().filter(|file| file.why == Why::Persons && !file.is_folder());
        add_marks(next, persons.map(mark), true);
        self.learn_records(root, scan, next);
    }

    /// The files that were uncommitted, and of which `HEAD` now has another version that the disk agrees with.
    fn committed_since(&self, old: &Listing, scan: &Scan) -> Vec<u64> {
        let is_committed = |file: &&Listed<Node>| {
            let path = &file.item.path;
            let blob = || {
                let repository = self.keeper.world.git.repository_at(&path.join("..")).ok()??;
                committed_blob(repository.root(), &repository.status(path).ok()?, path)
            };
            !file.is_folder()
                && scan.file(path).is_none()
                && self.started.elapsed() < TIME_FOR_COPYING
                && blob().is_some_and(|blob| Some(key(blob.as_bytes())) != file.committed)
        };
        let files = old.files.iter().filter(|_| !scan.lacks_tracked);
        files.filter(is_committed).map(|file| path_key(&file.item.path)).collect()
    }

    fn learn_records(&self, root: &AbsPath, scan: &Scan, next: &mut Session) {
        use crate::effect::GitRecord::{Staged, Stash as StashRecord};
        let is_present = |wanted: &str| {
            scan.records
                .iter()
                .any(|(_, record)| matches!(record, StashRecord { commit, .. } if commit == wanted))
        };
        let is_here = |stash: &Stash| stash.root.is_within(root) || root.is_within(&stash.root);
        next.persons_stashes.retain(|stash| !is_here(stash) || scan.is_partial || is_present(&stash.commit));
        for (root, record) in &scan.records {
            let is_agents = self.whose.owns_record(root, record);
            match record {
                StashRecord { commit, .. } if is_agents && !next.agents_stashes.contains(commit) => {
                    next.agents_stashes.push(commit.clone())
                }
                StashRecord { commit, .. }
                    if !is_agents && next.persons_stashes.iter().all(|stash| stash.commit != *commit) =>
                {
                    let files = self
                        .keeper
                        .repository(root)
                        .and_then(|repository| stashed_files(&repository, commit));
                    let paths = files.into_iter().flatten().map(|(path, _)| path_key(&path)).collect();
                    next.persons_stashes.push(Stash { root: root.clone(), commit: commit.clone(), paths });
                }
                Staged { path, .. } if !is_agents => {
                    add_marks(next, [Mark::of(path, &files::Stat::default())].into_iter(), false)
                }
                _ => {}
            }
        }
    }
}

fn add_marks(session: &mut Session, marks: impl Iterator<Item = Mark>, replaces: bool) {
    let mut marks: HashMap<u64, Mark> = marks.map(|mark| (mark.path, mark)).collect();
    if marks.is_empty() {
        return;
    }
    for known in &mut session.marks {
        if let Some(mark) = marks.remove(&known.path).filter(|_| replaces) {
            *known = mark;
        }
    }
    session.marks.extend(marks.into_values());
}

fn is_resting(listing: &Listing) -> bool {
    let (took, now) = (listing.finished.since(listing.at), Time::now());
    took > SLOW && listing.finished <= now && now.since(listing.finished) < took.min(TIME_FOR_COPYING) * REST
}

/// Secrets and databases are the hardest to make again.
pub fn is_precious(path: &AbsPath) -> bool {
    const ENDINGS: &[&str] =
        &[".db", ".sqlite", ".sqlite3", ".pem", ".key", ".tfvars", ".tfstate", ".dev.vars"];
    path.name()
        .is_some_and(|name| name.starts_with(".env") || ENDINGS.iter().any(|ending| name.ends_with(ending)))
}
