//! The order in which `find` visits files.

use super::expression::{Links, Query};
use crate::effect::{Cause, Status};
use crate::machine::{Located, Process};
use crate::world::disk::Kind;
use crate::world::mark::UnknownId;
use crate::world::overlay::Possibility;
use crate::world::view::{Entry, Follow};

#[derive(Clone)]
pub struct Visit {
    /// The path as `find` prints it.
    pub text: String,
    /// What the tests see: with `-L`, a link's target. `None` stands for files that cannot be listed.
    pub seen: Option<Entry>,
    /// What `-delete` removes, where that is a link and `seen` is not.
    pub link: Option<Entry>,
    pub depth: usize,
    /// It may not be reached at all.
    pub in_doubt: bool,
}

impl Visit {
    fn unseen(text: String, depth: usize) -> Self {
        Self { text, seen: None, link: None, depth, in_doubt: true }
    }

    pub fn name(&self) -> &str {
        self.text.rsplit('/').find(|name| !name.is_empty()).unwrap_or("/")
    }
}

enum Step {
    Arrive(Visit),
    /// Its contents have been visited.
    Leave(Visit),
}

/// `visit` gives whether the folder is pruned.
pub fn walk(
    process: &mut Process,
    query: &Query,
    start: &str,
    mut visit: impl FnMut(&mut Process, &Visit) -> Status,
) {
    let mut steps: Vec<Step> = starts(process, query, start).into_iter().map(Step::Arrive).collect();
    let mut consider =
        |process: &mut Process, here: &Visit| match here.depth >= query.min_depth || here.seen.is_none() {
            true => visit(process, here),
            false => Status::Failure,
        };
    while let Some(step) = steps.pop().filter(|_| !process.analysis.is_halted()) {
        let here = match step {
            Step::Arrive(here) => here,
            Step::Leave(here) if query.contents_first => {
                consider(process, &here);
                continue;
            }
            Step::Leave(_) => continue,
        };
        let is_loop = || {
            here.link.is_some()
                && steps.iter().any(|step| matches!(step, Step::Leave(above) if above.seen == here.seen))
        };
        let folder = here.seen.as_ref().filter(|entry| entry.is_folder() && entry.node.origin.is_known());
        let Some(folder) =
            folder.filter(|_| query.max_depth.is_none_or(|max| here.depth < max) && !is_loop())
        else {
            consider(process, &here);
            continue;
        };
        let pruned = if query.contents_first { Status::Failure } else { consider(process, &here) };
        if pruned == Status::Success || is_gone(process, folder) {
            continue;
        }
        let inside = Visit { in_doubt: here.in_doubt || pruned == Status::Either, ..here.clone() };
        match children(process, query, &inside, folder) {
            Ok(children) => steps.extend(
                std::iter::once(Step::Leave(here)).chain(children.into_iter().rev().map(Step::Arrive)),
            ),
            Err(id) => {
                consider(process, &Visit::unseen(id.text(), here.depth + 1));
                if process.analysis.world().is_none_or(crate::world::World::is_out_of_time) {
                    return;
                }
            }
        }
    }
}

fn starts(process: &Process, query: &Query, text: &str) -> Vec<Visit> {
    match process.locate(text, if query.links == Links::Never { Follow::Never } else { Follow::Always }) {
        Located::Found(found) => {
            let in_doubt = found.may_be_absent() || found.entries.len() > 1;
            let visit =
                |entry| Visit { text: text.to_owned(), seen: Some(entry), link: None, depth: 0, in_doubt };
            found.entries.into_iter().map(visit).collect()
        }
        Located::Unknown(id) => vec![Visit::unseen(id.text(), 0)],
        Located::Remote => vec![Visit::unseen(text.to_owned(), 0)],
        Located::Device => Vec::new(),
    }
}

fn is_gone(process: &Process, folder: &Entry) -> bool {
    let slot = process.changes.files.slot(&folder.path, process.analysis.environment.flavor);
    slot.is_some_and(|slot| slot.possibilities == [Possibility::Absent])
}

fn children(
    process: &Process,
    query: &Query,
    parent: &Visit,
    folder: &Entry,
) -> Result<Vec<Visit>, UnknownId> {
    let entries = process.children(folder)?;
    let view = process.view().ok_or_else(|| process.unknown(Cause::NotLookedUp))?;
    let separator = if parent.text.ends_with('/') { "" } else { "/" };
    let mut visits = Vec::with_capacity(entries.len());
    for entry in entries {
        let text = [&parent.text, separator, entry.name()].concat();
        let visit = Visit {
            text,
            seen: None,
            link: None,
            depth: parent.depth + 1,
            in_doubt: parent.in_doubt || !view.is_certain(&entry),
        };
        let is_followed = query.links == Links::Always && entry.node.kind == Kind::Link;
        let targets =
            if is_followed { view.find_in(folder, entry.name(), Follow::Always).entries } else { Vec::new() };
        if targets.is_empty() {
            visits.push(Visit { seen: Some(entry), ..visit });
        } else {
            visits.extend(targets.into_iter().map(|target| Visit {
                seen: Some(target),
                link: Some(entry.clone()),
                ..visit.clone()
            }));
        }
    }
    Ok(visits)
}
