//! A checkpoint lists the project's uncommitted work, copies what is new, and learns whose it is.
//!
//! The project's listing holds the latest version of each file. What a checkpoint finds changed or gone moves from there
//! to an entry, so one that finds nothing new adds nothing.

mod copying;
mod learning;

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use self::learning::add_marks;
use super::entry::{Body, Listed, Listing, Node, Why};
use super::files::{self, TICK, Time};
use super::gone::{Gone, Turn, Vanished};
use super::scan::Scan;
use super::session::Session;
use super::{Keeper, Whose, record, store};
use crate::world::disk::Kind;
use crate::world::path::AbsPath;
use crate::world::precious::Precious;

const TIME_FOR_LISTING: Duration = super::limit(330);
/// The rest of half a second is for writing the listing.
const TIME_FOR_COPYING: Duration = super::limit(440);
/// In mid-turn, a checkpoint that takes longer than this is not repeated until `REST` times as long has passed.
const SLOW: Duration = super::limit(30);
const REST: u32 = 10;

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
            // Copies from before it was switched off must still go after their days.
            if self.store.exists()
                && let Ok(visit) = self.store.enter(started)
            {
                self.leave(visit);
            }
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
        self.forget_finished_shreds(started + TIME_FOR_LISTING);
        let turn_first_id = known.as_ref().map(|known| known.turn_first_id);
        let whose = Whose::new(self, known.unwrap_or_default(), notes);
        let taking = Taking { keeper: self, name: session, whose, moment, follows_agents_work, started };
        let mut next = Session { listed: Vec::new(), lacks_untracked: false, ..taking.whose.session.clone() };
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
        next.turn_first_id = self.store.tally().map_or(0, |tally| tally.next_id());
        let entries = turn_first_id.map(|from| self.record_fates(name, from)).unwrap_or_default();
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
            && scan.files.iter().all(|file| file.item.body != Body::NotCopied || file.why == Why::Generated);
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
        if let Some(old) = old.filter(|_| scan.is_partial) {
            self.add_overlooked(old, scan);
        }
        for Listed { item: node, why, committed } in scan.files.iter_mut().filter(|file| !file.is_folder()) {
            let was_at_rest = |old: &&Listing| node.stat.changed.plus(TICK) < old.at;
            let before = old.filter(was_at_rest).and_then(|old| old.file(&node.path));
            if let Some(before) = before.filter(|before| before.item.stat == node.stat)
                && !self.keeper.excluded.covers(&node.path, Kind::File)
            {
                node.body = before.item.body.clone();
            }
            if *why != Why::Generated {
                let is_agents = self.whose.owns_file(&node.path, &node.stat, *committed);
                *why = if is_agents { Why::Agents } else { Why::Persons };
            }
        }
    }

    /// What has a copy and was not reached this time stays listed, unless a look shows that it has changed.
    fn add_overlooked(&self, old: &Listing, scan: &mut Scan) {
        let is_overlooked = |file: &&Listed<Node>| {
            let is_out_of_time = self.started.elapsed() > (TIME_FOR_LISTING + TIME_FOR_COPYING) / 2;
            file.item.hash().is_some()
                && scan.file(&file.item.path).is_none()
                && (is_out_of_time
                    || files::look(&file.item.path).is_ok_and(|(_, stat)| stat == file.item.stat))
        };
        let overlooked: Vec<_> = old.files.iter().filter(is_overlooked).cloned().collect();
        let unchecked =
            |file: Listed<Node>| Listed { item: Node { body: Body::NotCopied, ..file.item }, ..file };
        scan.files.extend(overlooked.into_iter().map(unchecked));
        scan.sort();
    }

    fn vanished(&self, old: &Listing, scan: &Scan) -> Vanished {
        if !self.follows_agents_work {
            return Vanished::default();
        }
        let is_persons =
            |file: &Listed<Node>| !self.whose.owns_file(&file.item.path, &file.item.stat, file.committed);
        let is_persons_stash =
            |commit: &str| self.whose.session.persons_stashes.iter().any(|stash| stash.commit == commit);
        let (notes, first_id) = (&self.whose.notes, self.whose.session.turn_first_id);
        self.keeper.vanished(
            old,
            scan,
            &Turn { notes, first_id, counts: &is_persons, stash_counts: &is_persons_stash },
        )
    }
}

fn is_resting(listing: &Listing) -> bool {
    let (took, now) = (listing.finished.since(listing.at), Time::now());
    took > SLOW && listing.finished <= now && now.since(listing.finished) < took.min(TIME_FOR_COPYING) * REST
}

pub fn is_precious(path: &AbsPath) -> bool {
    path.name().and_then(Precious::of).is_some()
}
