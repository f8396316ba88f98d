//! From a shell command to its verdict. `hook` and `analyze` share this path.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use super::deadline::Worker;
use crate::effect::Unreadable;
use crate::guard::{self, Command, Decision, Verdict};
use crate::helpers::Advisors;
use crate::helpers::lift::Attempt;
use crate::session::{Answer, ShellCall};
use crate::store::{Config, Home, Lang, log};
use crate::syntax::Shell;
use crate::world::World;
use crate::world::disk::real::RealDisk;
use crate::world::environment::Environment;

impl ShellCall {
    fn command(&self) -> Command<'_> {
        Command { shell: self.shell, text: &self.command }
    }

    fn environment(&self) -> Environment {
        Environment::of_this_process(self.directory.clone())
    }

    /// A panic here only means that the full analysis decides.
    fn is_plainly_harmless(&self) -> bool {
        let is_harmless =
            |shell| guard::is_plainly_harmless(Command { shell, text: &self.command }, &self.environment());
        catch_unwind(AssertUnwindSafe(|| is_harmless(self.shell) && self.other_shell.is_none_or(is_harmless)))
            .unwrap_or(false)
    }

    fn judge(&self, config: &Config) -> (Verdict, World) {
        let usual = self.judge_as(self.shell, config);
        let other = self.other_shell.map(|shell| self.judge_as(shell, config));
        other.filter(|other| overrules(&other.0, &usual.0)).unwrap_or(usual)
    }

    fn judge_as(&self, shell: Shell, config: &Config) -> (Verdict, World) {
        let world = World::new(self.environment(), Rc::new(RealDisk::default()));
        (guard::judge(Command { shell, text: &self.command }, &world, &config.rm, config.lang()), world)
    }
}

/// Most commands are nonsense in the shell that they were not written for, and nonsense must not stop them.
fn overrules(other: &Verdict, usual: &Verdict) -> bool {
    let usual_sees_nothing = usual.targets.is_empty() && usual.unresolved.is_empty();
    other.decision > usual.decision
        && (other.stopping_targets().next().is_some() || (usual_sees_nothing && other.unreadable.is_none()))
}

fn settings() -> (Option<Home>, Config) {
    let home = Home::from_env();
    let config = home.as_ref().map(Config::load).unwrap_or_default();
    (home, config)
}

/// The verdict, whether or not the guard is switched on. It writes nothing.
pub fn analyze(call: ShellCall) -> Verdict {
    if call.is_plainly_harmless() {
        return Verdict::pass();
    }
    let call = Arc::new(call);
    let shared = Arc::clone(&call);
    let worker = Worker::start(move |results| drop(results.send(shared.judge(&settings().1).0)));
    worker.result().unwrap_or_else(|why| guard::unreadable(call.command(), why, Lang::from_locale()))
}

pub fn handle(call: ShellCall, respond: impl FnOnce(&Answer)) {
    if call.is_plainly_harmless() {
        return respond(&Answer::default());
    }
    let call = Arc::new(call);
    let shared = Arc::clone(&call);
    // Nobody waits on the answers, since waking a thread for each would cost more than the log line.
    let (improved, answers) = mpsc::channel();
    let worker = Worker::start(move |done| {
        work(&shared, &improved);
        done.send(()).unwrap_or_default();
    });
    let why = worker.result().err().unwrap_or(Unreadable::Panic);
    let unread = || answer(&guard::unreadable(call.command(), why, Lang::from_locale()));
    respond(&answers.try_iter().last().unwrap_or_else(unread));
}

/// Each answer stands if what comes after it hangs.
fn work(call: &ShellCall, answers: &Sender<Answer>) {
    let (home, config) = settings();
    if !config.rm.enabled {
        return drop(answers.send(Answer::default()));
    }
    let (verdict, world) = match catch_unwind(AssertUnwindSafe(|| call.judge(&config))) {
        Ok((verdict, world)) => (verdict, Some(world)),
        Err(_) => (guard::unreadable(call.command(), Unreadable::Panic, config.lang()), None),
    };
    drop(answers.send(answer(&verdict)));
    let Some(home) = home else { return };
    let advisors = Advisors::new(home, config, call.session_id.as_deref().unwrap_or_default());
    let attempt =
        catch_unwind(AssertUnwindSafe(|| advisors.lift(call, &verdict, world.as_ref()?))).unwrap_or(None);
    if let Some(attempt) = &attempt {
        drop(answers.send(attempt.answer.clone()));
    }
    log_verdict(&advisors, call, &verdict, attempt);
}

fn answer(verdict: &Verdict) -> Answer {
    Answer { decision: verdict.decision, reason: verdict.reason.clone(), notices: Vec::new() }
}

fn log_verdict(advisors: &Advisors, call: &ShellCall, verdict: &Verdict, attempt: Option<Attempt>) {
    const MAX_TARGETS: usize = 20;
    const MAX_COMMAND_CHARS: usize = 2000;
    let answer = attempt.as_ref().map_or_else(|| answer(verdict), |attempt| attempt.answer.clone());
    let decision = match answer.decision {
        Decision::Ask => log::Decision::Ask,
        Decision::Deny => log::Decision::Deny,
        Decision::Pass if attempt.is_some() || verdict.targets.iter().any(guard::Target::is_recovered) => {
            log::Decision::Lift
        }
        Decision::Pass => return,
    };
    let mask = advisors.mask();
    let logged = |target: &guard::Target| log::LoggedTarget {
        path: mask.whole(&target.spelled()),
        kind: if target.is_recovered() { "recoverable" } else { target.class.name() }.to_owned(),
        ..Default::default()
    };
    let (mut targets, exchanges) = match attempt {
        Some(attempt) => (attempt.targets, attempt.exchanges),
        None => (verdict.stopping_targets().take(MAX_TARGETS).map(logged).collect(), Vec::new()),
    };
    targets
        .extend(verdict.targets.iter().filter(|target| target.is_recovered()).take(MAX_TARGETS).map(logged));
    let record = log::GuardRecord {
        decision,
        tool: call.tool.clone(),
        command: mask.head(&call.command, MAX_COMMAND_CHARS),
        cwd: call.directory.clone().unwrap_or_default(),
        reason: mask.whole(answer.notices.first().unwrap_or(&answer.reason)),
        targets,
        transcript_path: call.transcript.as_ref().map(|transcript| transcript.location()),
        tool_use_id: call.tool_use_id.clone(),
        jev: exchanges.iter().map(|exchange| serde_json::json!(exchange)).collect(),
    };
    advisors.home().log_guard(call.session_id.as_deref(), record);
}
