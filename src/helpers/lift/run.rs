//! Lifting an ask by Jev. Whatever goes wrong here, the ask stays.

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use crate::guard::wording::Wording;
use crate::guard::{Action, Class, Decision, Target, Verdict};
use crate::helpers::advisors::{Advisors, JEV_LIMIT, from_now};
use crate::helpers::lift::{self, Candidate, Judged, MAX_TARGETS};
use crate::jev::Exchange;
use crate::session::{Answer, ShellCall};
use crate::store::log::LoggedTarget;
use crate::world::World;

/// Deadlines for reading the transcript and for Jev's answer. They count from the start of the analysis, and
/// end before the hook's own deadline.
const HISTORY_BY: Duration = Duration::from_secs(5);
const JEV_BY: Duration = Duration::from_secs(11);
const SHORTEST_JEV_CALL: Duration = Duration::from_secs(1);

/// The result of asking Jev about targets that qualified.
pub struct Attempt {
    pub answer: Answer,
    pub targets: Vec<LoggedTarget>,
    pub exchanges: Vec<Exchange>,
}

impl Advisors {
    pub fn lift(&self, call: &ShellCall, verdict: &Verdict, world: &World) -> Option<Attempt> {
        let rm = &self.config.rm;
        // If the host did not name the shell, this verdict covers only one reading of the command. The other
        // may delete files that Jev would not be asked about.
        let targets = liftable(verdict).filter(|_| call.other_shell.is_none())?;
        if !rm.jev || targets.len() > MAX_TARGETS || self.key().is_none() {
            return None;
        }
        let history = LazyCell::new(|| call.transcript.as_ref()?.history(world.started + HISTORY_BY));
        let facts =
            |target: &&Target| lift::candidate(world, target.path()?, rm.max_dir_files, || history.as_ref());
        let candidates: Vec<_> = targets.iter().map(facts).collect::<Option<_>>()?;
        let exchanges = self.ask_about_targets(call, world, &candidates)?;

        let (lang, mask) = (self.config.lang(), self.mask());
        let wording = Wording::new(lang, call.shell, Some(world));
        let mut answers = exchanges.iter().map(|exchange| lift::probability(&exchange.answers));
        let (mut judged, mut logged, mut is_lifted) = (Vec::new(), Vec::new(), true);
        for (target, candidate) in targets.iter().zip(&candidates) {
            let probability = answers.next().flatten();
            is_lifted &= probability.is_some_and(|yes| yes >= rm.throwaway_yes);
            judged.push(Judged { shown: wording.name(target), ground: &candidate.ground, probability });
            logged.push(LoggedTarget {
                path: mask.whole(&target.spelled()),
                kind: candidate.ground.code().into(),
                p: probability,
            });
        }
        let answer = if is_lifted {
            let notice = wording.with_undo(&lift::notice(&judged, lang), verdict.entry?);
            Answer { notices: vec![notice], ..Answer::default() }
        } else {
            // Jev's probability goes at the end of the first line, which names the targets.
            let doubt = lift::doubt(&judged, lang).unwrap_or_default();
            let reason = verdict.reason.replacen('\n', &(doubt + "\n"), 1);
            Answer { decision: Decision::Ask, reason, notices: Vec::new() }
        };
        Some(Attempt { answer, targets: logged, exchanges })
    }

    /// One exchange for each candidate, or `None` if Jev may not be asked.
    fn ask_about_targets(
        &self,
        call: &ShellCall,
        world: &World,
        candidates: &[Candidate],
    ) -> Option<Vec<Exchange>> {
        let deadline = from_now(JEV_LIMIT).min(world.started + JEV_BY);
        if deadline < Instant::now() + SHORTEST_JEV_CALL {
            return None;
        }
        let jev = self.jev().ok()?;
        let description = call.description.as_deref().unwrap_or_default();
        let queries =
            candidates.iter().map(|candidate| lift::query(candidate, &call.command, description, jev.mask()));
        Some(jev.ask_all(queries.collect(), deadline))
    }
}

/// The targets that ask, if all of them are plain deletes of real, local paths that have been copied.
fn liftable(verdict: &Verdict) -> Option<Vec<&Target>> {
    let is_plain = |target: &Target| {
        target.class == Class::Real
            && matches!(target.action, Action::Delete | Action::Empty)
            && target.is_kept()
    };
    let is_understood = verdict.unresolved.is_empty() && verdict.unreadable.is_none();
    (verdict.decision == Decision::Ask && is_understood && verdict.stopping_targets().all(is_plain))
        .then(|| verdict.stopping_targets().collect())
}
