//! Keeps what one call would destroy, as one entry.

use std::collections::HashSet;
use std::io;
use std::time::{Duration, Instant};

use super::blobs::{Hash, Writer};
use super::entry::{Body, Entry, Fate, GitCopy, Loss, LossKind, Occasion, Saved, Why};
use super::files::{self, Time};
use super::gather::{Gathered, NODE_BYTES};
use super::prune::{Need, Rank};
use super::repository::{Doomed, Reach};
use super::store::{Flush, Part, Visit};
use super::{Keeper, NoCopy};
use crate::effect::GitRecord;
use crate::world::path::AbsPath;

const TIME_FOR_COPYING: Duration = super::limit(2000);
/// Nobody should wait long for a copy of what a tool can make again.
const TIME_FOR_GENERATED: Duration = super::limit(200);
const MAX_TEXT_CHARS: usize = 2000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Call<'a> {
    pub session: Option<&'a str>,
    pub tool_use_id: Option<&'a str>,
    pub tool: &'a str,
    /// With its secrets masked.
    pub text: &'a str,
    /// A call also counts as asked if someone's work in it gets no copy.
    pub asked: bool,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub what: What,
    pub loss: LossKind,
    pub why: Why,
}

#[derive(Clone, Debug)]
pub enum What {
    /// A file, link or folder on the disk, with no link in the folders above it. `spared` is inside it, and not lost.
    Path { path: AbsPath, spared: Vec<AbsPath> },
    /// Something that only the repository with its work tree at `root` holds.
    Git { root: AbsPath, record: GitRecord },
}

#[derive(Clone, Debug)]
pub struct Kept {
    /// The entry, if one was written.
    pub id: Option<u64>,
    /// One for each item, in their order.
    pub answers: Vec<Result<(), NoCopy>>,
}

/// What is to be copied for one item.
struct Plan<'a> {
    item: &'a Item,
    position: usize,
    files: Gathered,
    objects: Reach,
    /// The bytes of both.
    bytes: u64,
}

impl Plan<'_> {
    fn give_up(&mut self, why: NoCopy) {
        self.files.give_up(why);
        (self.objects, self.bytes) = (Reach::default(), 0);
    }

    fn rank(&self) -> Rank {
        Rank::of(self.item.loss, self.item.why)
    }
}

impl Keeper<'_> {
    /// What `keep` would answer. It writes nothing, and counts on pruning to make room.
    pub fn would_keep(&self, items: &[Item]) -> Vec<Result<(), NoCopy>> {
        let mut plans = self.plan(items, Instant::now());
        fit(&mut plans, self.total_bytes().min(self.store.spare_disk()), NoCopy::NoRoom);
        for plan in &mut plans {
            if plan.files.wanted().any(|node| files::open(&node.path).is_err()) {
                plan.files.flaw.get_or_insert(NoCopy::Unreadable);
            }
        }
        answers(&plans)
    }

    pub fn keep(&self, call: &Call, items: &[Item]) -> Kept {
        let started = Instant::now();
        let mut plans = self.plan(items, started);
        let edited = plans.iter().filter_map(|plan| plan.files.nodes.first());
        self.note_activity(call.session, edited);
        let needs_entry =
            |plan: &Plan| self.config.enabled || plan.item.loss == LossKind::Shred && self.store.exists();
        let mut id = None;
        if plans.iter().any(needs_entry) {
            match self.write_entry(call, &mut plans, started) {
                Ok(written) => id = written,
                Err(error) => {
                    let why = if error.kind() == io::ErrorKind::TimedOut {
                        NoCopy::OutOfTime
                    } else {
                        NoCopy::NoRoom
                    };
                    plans.iter_mut().for_each(|plan| plan.files.flaw = plan.files.flaw.or(Some(why)));
                }
            }
        }
        Kept { id, answers: answers(&plans) }
    }

    /// The most precious come first, and among equals the smallest.
    fn plan<'a>(&self, items: &'a [Item], started: Instant) -> Vec<Plan<'a>> {
        let mut order: Vec<_> = items.iter().enumerate().collect();
        order.sort_by_key(|(_, item)| item.why);
        let doomed = Doomed::by(items);
        let deadline = started + TIME_FOR_COPYING;
        let mut deadline_for_generated = None;
        let plan = |(position, item): (usize, &'a Item)| {
            let deadline = match item.why {
                Why::Generated => {
                    *deadline_for_generated.get_or_insert(deadline.min(Instant::now() + TIME_FOR_GENERATED))
                }
                _ => deadline,
            };
            let (files, objects) = self.plan_item(item, &doomed, deadline);
            Plan { item, position, bytes: files.bytes().saturating_add(objects.bytes()), files, objects }
        };
        let mut plans: Vec<_> = order.into_iter().map(plan).collect();
        plans.sort_by_key(|plan| (plan.item.why, plan.bytes));
        fit(&mut plans, self.call_bytes(), NoCopy::TooLarge);
        plans
    }

    fn plan_item(&self, item: &Item, doomed: &Doomed, deadline: Instant) -> (Gathered, Reach) {
        let refusal = match item.loss {
            LossKind::Shred => Some(NoCopy::Shredded),
            _ => (!self.config.enabled).then_some(NoCopy::SwitchedOff),
        };
        match (&item.what, refusal) {
            (What::Path { path, .. }, Some(why)) => (self.note(path, why), Reach::default()),
            (What::Path { path, spared }, None) => {
                let mut files = self.gather(path, spared, item.why, deadline);
                self.lean_on_git(&mut files, &|path| doomed.has_path(path), deadline);
                self.shed_generated(&mut files, deadline);
                (files, Reach::default())
            }
            (What::Git { root, record }, _) => {
                let reach = || self.reach(root, record, Some(doomed), deadline);
                match refusal.map_or_else(reach, Err) {
                    Ok(objects) => (Gathered::default(), objects),
                    Err(why) => (Gathered { flaw: Some(why), ..Gathered::default() }, Reach::default()),
                }
            }
        }
    }

    fn write_entry(&self, call: &Call, plans: &mut [Plan], started: Instant) -> io::Result<Option<u64>> {
        let deadline = started + TIME_FOR_COPYING;
        self.forget_finished_shreds(deadline);
        fit(plans, self.total_bytes(), NoCopy::NoRoom);
        let own_bytes =
            NODE_BYTES * (plans.iter().map(|plan| plan.files.nodes.len() as u64).sum::<u64>() + 1);
        let (mut visit, room) = self.enter_with_room(need(plans), deadline)?;
        fit(plans, room, NoCopy::NoRoom);
        let id = visit.reserve(plans.iter().map(|plan| plan.bytes).sum::<u64>() + own_bytes)?;
        let losses = self.copy(plans, &visit, deadline);
        if losses.is_empty() {
            return Ok(None);
        }
        let is_unsaved_work = |plan: &Plan| plan.files.flaw.is_some() && plan.item.why <= Why::Agents;
        let mut entry = self.new_entry(
            id,
            call.session,
            losses,
            Occasion::Call {
                tool: call.tool.to_owned(),
                tool_use_id: call.tool_use_id.map(str::to_owned),
                text: call.text.chars().take(MAX_TEXT_CHARS).collect(),
                asked: call.asked || plans.iter().any(is_unsaved_work),
            },
        );
        visit.add(&mut entry, Flush::Later)?;
        if entry.losses.iter().any(|loss| loss.kind == LossKind::Shred) {
            self.store.put(&self.store.part(Part::Shreds).join(entry.id.to_string()), b"", Flush::Later)?;
        }
        self.leave(visit);
        Ok(Some(entry.id))
    }

    pub(super) fn new_entry(
        &self,
        id: u64,
        session: Option<&str>,
        losses: Vec<Loss>,
        occasion: Occasion,
    ) -> Entry {
        let (project, session) = (self.project().cloned(), session.map(str::to_owned));
        Entry { id, at: Time::now(), project, session, occasion, fate: Fate::Open, losses }
    }

    fn copy(&self, plans: &mut [Plan], visit: &Visit, deadline: Instant) -> Vec<Loss> {
        let count = plans.iter().map(|plan| plan.files.wanted().count() + plan.objects.count()).sum();
        let mut writer = Writer::new(visit.store, count, Flush::Later, deadline);
        let saved: Vec<Saved> = plans.iter_mut().map(|plan| self.copy_item(plan, &mut writer)).collect();
        let lost = writer.finish();
        let mut losses = Vec::new();
        for (plan, mut saved) in plans.iter_mut().zip(saved) {
            if disown(&mut saved, &lost) {
                plan.files.flaw.get_or_insert(NoCopy::NoRoom);
            }
            let is_empty = matches!(&saved, Saved::Files(nodes) if nodes.is_empty());
            // A tool's output that did not fit is no loss for `undo` to report.
            let is_no_loss = plan.item.why == Why::Generated
                && plan.item.loss != LossKind::Shred
                && plan.files.flaw.is_some();
            if !is_empty && !is_no_loss {
                losses.push((plan.position, Loss { kind: plan.item.loss, why: plan.item.why, saved }));
            }
        }
        losses.sort_by_cached_key(|(position, loss)| {
            (loss.saved.git().map(|copy| self.age_of_stash(copy)), *position)
        });
        losses.into_iter().map(|(_, loss)| loss).collect()
    }

    fn copy_item(&self, plan: &mut Plan, writer: &mut Writer) -> Saved {
        let Gathered { nodes, left_out, flaw } = &mut plan.files;
        if let What::Git { root, record } = &plan.item.what {
            let objects = plan.objects.copy(writer).inspect_err(|why| *flaw = Some(*why)).unwrap_or_default();
            return Saved::Git(GitCopy { is_whole: flaw.is_none(), ..self.git_copy(root, record, objects) });
        }
        let mut wanted: Vec<_> =
            nodes.iter_mut().filter(|node| Gathered::is_wanted(left_out, node)).collect();
        *flaw = flaw.or(writer.add_files(&mut wanted).err());
        Saved::Files(std::mem::take(nodes))
    }
}

/// Gives up on each plan that does not fit beside those before it.
fn fit(plans: &mut [Plan], mut room: u64, why: NoCopy) {
    for plan in plans {
        match room.checked_sub(plan.bytes) {
            Some(left) => room = left,
            None => plan.give_up(why),
        }
    }
}

/// What is only copied if it fits pushes nothing out.
fn need(plans: &[Plan]) -> Need {
    let needed = || plans.iter().filter(|plan| plan.item.why != Why::Generated);
    Need {
        bytes: needed().map(|plan| plan.bytes).sum(),
        rank: needed().map(Plan::rank).max().unwrap_or(Rank::Spare),
    }
}

/// Takes out contents that were not written after all, and says whether there were any.
fn disown(saved: &mut Saved, lost: &HashSet<Hash>) -> bool {
    if lost.is_empty() || !saved.contents().any(|(hash, _)| lost.contains(&hash)) {
        return false;
    }
    match saved {
        Saved::Git(copy) => (copy.objects, copy.is_whole) = (Vec::new(), false),
        Saved::Files(nodes) => nodes
            .iter_mut()
            .filter(|node| node.hash().is_some_and(|hash| lost.contains(&hash)))
            .for_each(|node| node.body = Body::NotCopied),
    }
    true
}

fn answers(plans: &[Plan]) -> Vec<Result<(), NoCopy>> {
    let mut answers: Vec<_> = plans.iter().map(|plan| (plan.position, plan.files.flaw)).collect();
    answers.sort_by_key(|(position, _)| *position);
    answers.into_iter().map(|(_, flaw)| flaw.map_or(Ok(()), Err)).collect()
}
