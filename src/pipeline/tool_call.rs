//! From a tool call to its verdict, its copies and its answer. `hook` and `analyze` share this path.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use super::copies::Copies;
use super::deadline::Worker;
use super::logging;
use crate::effect::{Findings, Unreadable};
use crate::guard::wording::Wording;
use crate::guard::{self, Command, Guard, OwnPlaces, Verdict};
use crate::helpers::Advisors;
use crate::helpers::rating::Assessment;
use crate::keep::Store;
use crate::machine::Analysis;
use crate::programs::has_delete_word;
use crate::session::{Answer, FileCall, ShellCall};
use crate::store::{Config, Home, Lang};
use crate::syntax::Shell;
use crate::world::World;
use crate::world::disk::real::RealDisk;
use crate::world::environment::Environment;

pub enum ToolCall {
    Shell(ShellCall),
    /// With the line that stands for it, such as `Write src/main.rs`.
    File(FileCall, String),
}

/// Who made a call, and where.
pub struct Caller<'a> {
    pub tool: &'a str,
    pub directory: Option<&'a str>,
    pub session: Option<&'a str>,
    pub tool_use_id: Option<&'a str>,
}

impl ToolCall {
    pub fn file(call: FileCall) -> Self {
        let label = format!("{} {}", call.tool, call.change.subject());
        Self::File(call, label)
    }

    pub fn command(&self) -> Command<'_> {
        match self {
            Self::Shell(call) => Command { shell: call.shell, text: &call.command },
            Self::File(_, label) => Command { shell: Shell::Bash, text: label },
        }
    }

    pub fn caller(&self) -> Caller<'_> {
        let (Self::Shell(ShellCall { tool, directory, session_id, tool_use_id, .. })
        | Self::File(FileCall { tool, directory, session_id, tool_use_id, .. }, _)) = self;
        Caller {
            tool,
            directory: directory.as_deref(),
            session: session_id.as_deref(),
            tool_use_id: tool_use_id.as_deref(),
        }
    }

    fn environment(&self) -> Environment {
        Environment::of_this_process(self.caller().directory.map(str::to_owned))
    }

    /// A panic here only means that the full analysis decides.
    fn glance(&self) -> Option<Findings> {
        let Self::Shell(_) = self else { return None };
        catch_unwind(AssertUnwindSafe(|| guard::glance(self.command(), &self.environment()))).unwrap_or(None)
    }

    fn is_plainly_harmless(&self, glance: &Findings) -> bool {
        let Self::Shell(ShellCall { other_shell: Some(shell), .. }) = *self else {
            return glance.is_conclusive();
        };
        let in_other_shell =
            || guard::is_plainly_harmless(Command { shell, ..self.command() }, &self.environment());
        glance.is_conclusive() && catch_unwind(AssertUnwindSafe(in_other_shell)).unwrap_or(false)
    }

    /// The verdict before any copy is made, and the reading of the call and the effects that it belongs to.
    fn weigh(&self, guard: &Guard) -> (Command<'_>, Verdict, Findings) {
        let in_shell = |shell| {
            let command = Command { shell, ..self.command() };
            let findings = guard::effects(command, guard.world);
            (command, guard.weigh(command, &findings), findings)
        };
        match self {
            Self::File(call, label) => {
                let findings = call.change.evaluate(Analysis::new(guard.world, has_delete_word), label);
                (self.command(), guard.weigh(self.command(), &findings), findings)
            }
            Self::Shell(ShellCall { shell, other_shell: None, .. }) => in_shell(*shell),
            Self::Shell(ShellCall { shell, other_shell: Some(other), .. }) => {
                let (usual, other) = (in_shell(*shell), in_shell(*other));
                let (mut chosen, rest) =
                    if overrules(&other.1, &usual.1) { (other, usual) } else { (usual, other) };
                chosen.1.add_targets_of(rest.1);
                chosen
            }
        }
    }

    /// `before_copying` is called if the verdict has come to depend on copies, which may hang.
    fn judge(
        &self,
        config: &Config,
        home: Option<&Home>,
        copies: &Copies,
        before_copying: impl FnOnce(),
    ) -> (Verdict, Assessment) {
        let places = OwnPlaces::new(copies.world, home, copies.store);
        let is_agents = |what: &_| copies.is_agents(what);
        let guard = Guard {
            world: copies.world,
            config: &config.rm,
            lang: config.lang(),
            places: &places,
            is_agents: &is_agents,
        };
        let (command, verdict, findings) = self.weigh(&guard);
        if verdict.stopping_targets().next().is_some() || verdict.wants_copies() {
            before_copying();
        }
        let verdict = guard.conclude(command, verdict, copies);
        let assessment = Assessment::of(command.text, &verdict, &findings);
        (verdict, assessment)
    }

    fn unreadable(&self, why: Unreadable, may_lose: bool, lang: Lang) -> (Verdict, Assessment) {
        let verdict =
            guard::unreadable(self.command(), why, may_lose || matches!(self, Self::File(..)), lang);
        let assessment = Assessment::unread(self.command().text, &verdict);
        (verdict, assessment)
    }
}

/// Most commands are nonsense in the shell that they were not written for, and nonsense must not stop them.
fn overrules(other: &Verdict, usual: &Verdict) -> bool {
    let usual_sees_nothing = usual.targets.is_empty() && usual.unresolved.is_empty();
    // Where both reach a file, the usual reading knows better what becomes of it, and has it copied.
    let known: HashSet<_> = usual.targets.iter().map(|target| &target.place).collect();
    other.decision > usual.decision
        && (other.stopping_targets().any(|target| !known.contains(&target.place))
            || (usual_sees_nothing && other.unreadable.is_none()))
}

fn settings() -> (Option<Home>, Config) {
    let home = Home::from_env();
    let config = home.as_ref().map(Config::load).unwrap_or_default();
    (home, config)
}

/// The verdict and the band, whether or not the guard is switched on. It writes nothing.
pub fn analyze(call: ShellCall) -> (Verdict, Assessment) {
    let call = Arc::new(ToolCall::Shell(call));
    let glance = call.glance();
    if let Some(glance) = glance.as_ref().filter(|glance| call.is_plainly_harmless(glance)) {
        return (Verdict::pass(), Assessment::of(call.command().text, &Verdict::pass(), glance));
    }
    let shared = Arc::clone(&call);
    let worker = Worker::start(move |results| {
        let ((home, config), store) = (settings(), Store::from_env());
        let world = World::new(shared.environment(), Rc::new(RealDisk::default()));
        let copies = Copies::on_trial(store.as_ref(), &world, &config.rm.keep);
        drop(results.send(shared.judge(&config, home.as_ref(), &copies, || {})));
    });
    let (verdict, assessment) =
        worker.result().unwrap_or_else(|why| call.unreadable(why, false, Lang::from_locale()));
    (verdict, assessment.raised_by(glance.as_ref()))
}

/// How far the work on a call has come. The last word stands if what follows it hangs.
enum Progress {
    /// Something would be lost, and no copy of it is safe yet.
    Copying,
    Answered(Answer, Assessment),
}

pub fn handle(call: ToolCall, respond: impl FnOnce(&Answer)) {
    handle_with_band(call, |answer, _| respond(answer));
}

/// `respond` also gets a function that gives the band, so that the usual call does not pay for it.
pub fn handle_with_band(call: ToolCall, respond: impl FnOnce(&Answer, &dyn Fn() -> Assessment)) {
    let glance = call.glance();
    if let Some(glance) = glance.as_ref().filter(|glance| call.is_plainly_harmless(glance)) {
        return respond(&Answer::default(), &|| {
            Assessment::of(call.command().text, &Verdict::pass(), glance)
        });
    }
    let call = Arc::new(call);
    let shared = Arc::clone(&call);
    // Nobody waits on the progress, since waking a thread for each word would cost more than the log line.
    let (tell, told) = mpsc::channel();
    let worker = Worker::start(move |done| {
        work(&shared, &tell);
        done.send(()).unwrap_or_default();
    });
    let why = worker.result().err().unwrap_or(Unreadable::Panic);
    let (given, assessment) = match told.try_iter().last() {
        Some(Progress::Answered(answer, assessment)) => (answer, assessment),
        progress => {
            let (verdict, assessment) = call.unreadable(why, progress.is_some(), Lang::from_locale());
            (answer(&verdict, None), assessment)
        }
    };
    respond(&given, &|| assessment.clone().raised_by(glance.as_ref()));
}

fn work(call: &ToolCall, progress: &Sender<Progress>) {
    let (home, config) = settings();
    if !config.rm.enabled {
        let unread = Assessment::unread(call.command().text, &Verdict::pass());
        return drop(progress.send(Progress::Answered(Answer::default(), unread)));
    }
    let (lang, store) = (config.lang(), Store::from_env());
    let world = World::new(call.environment(), Rc::new(RealDisk::default()));
    let session = call.caller().session.unwrap_or_default();
    let advisors = home.clone().map(|home| Advisors::new(home, config.clone(), session));
    let copies = Copies::of_call(store.as_ref(), &world, &config.rm.keep, call, advisors.as_ref());
    let is_copying = std::cell::Cell::new(false);
    let before_copying = || {
        is_copying.set(true);
        drop(progress.send(Progress::Copying));
    };
    let (verdict, assessment) =
        catch_unwind(AssertUnwindSafe(|| call.judge(&config, home.as_ref(), &copies, before_copying)))
            .unwrap_or_else(|_| call.unreadable(Unreadable::Panic, is_copying.get(), lang));
    let mut given = answer(&verdict, Wording::new(lang, call.command().shell, Some(&world)).notice(&verdict));
    drop(progress.send(Progress::Answered(given.clone(), assessment.clone())));
    let Some(advisors) = &advisors else { return };
    let attempt = match call {
        ToolCall::Shell(call) => {
            catch_unwind(AssertUnwindSafe(|| advisors.lift(call, &verdict, &world))).unwrap_or(None)
        }
        ToolCall::File(..) => None,
    };
    if let Some(attempt) = &attempt {
        given = attempt.answer.clone();
        drop(progress.send(Progress::Answered(given.clone(), assessment)));
    }
    logging::log_verdict(advisors, call, &verdict, &given, attempt);
}

fn answer(verdict: &Verdict, notice: Option<String>) -> Answer {
    Answer { decision: verdict.decision, reason: verdict.reason.clone(), notices: Vec::from_iter(notice) }
}
