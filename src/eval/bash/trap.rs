//! Traps: setting them, and the points at which they run.

use std::rc::Rc;

use imbl::OrdMap;

use super::builtins::Call;
use super::options::Opt;
use super::state::{Definition, FUNCTION_EXIT, State};
use super::{Flow, Interpreter, JumpKind};
use crate::effect::{Join, OneOf, Status};
use crate::eval::flow::join_all;
use crate::machine::code::{Code, Language};
use crate::programs::options::Syntax;
use crate::syntax::bash::{Dialect, parse_as};

/// In the order of their numbers, as far as all systems agree.
const NUMBERED: [&str; 16] = [
    "EXIT", "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "7", "FPE", "KILL", "10", "SEGV", "12", "PIPE",
    "ALRM", "TERM",
];
const NAMED: [&str; 9] = ["DEBUG", "ERR", "BUS", "CHLD", "CONT", "TSTP", "USR1", "USR2", "WINCH"];

/// The name under which a signal's trap is kept.
pub fn signal_name(word: &str) -> String {
    let name = word.to_ascii_uppercase();
    match (
        name.strip_prefix("SIG").unwrap_or(&name),
        name.parse().ok().and_then(|number: usize| NUMBERED.get(number)),
    ) {
        (_, Some(name)) => (*name).to_owned(),
        ("ZERR", _) => "ERR".to_owned(),
        (name, _) => name.to_owned(),
    }
}

pub(super) fn trap(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let parsed = Syntax::FLAGS.up_to_operand().parse(call.arguments());
    if !parsed.options.is_empty() || parsed.operands.is_empty() {
        return shell.unfollowed_output(call, state);
    }
    let (action, signals) = match parsed.operands.as_slice() {
        signals @ [_] => (None, signals),
        ["-" | "", signals @ ..] => (None, signals),
        signals @ [first, ..] if first.parse::<u8>().is_ok() => (None, signals),
        [action, signals @ ..] => (Some(Definition::Text((*action).into(), shell.site(call.span))), signals),
        [] => (None, &[][..]),
    };
    let own_signal = if state.options.is_zsh() { "EXIT" } else { "RETURN" };
    // zsh parses the action at once.
    let is_refused = state.options.is_zsh()
        && matches!(&action, Some(Definition::Text(text, _)) if shell.analysis.spend(text.len() / 8) && parse_as(Dialect::Zsh, text).is_err());
    if is_refused {
        shell.may_err(&state);
    }
    let mut status = Status::Success;
    for word in signals {
        let mut signal = signal_name(word);
        let is_known = NUMBERED.contains(&&*signal) || NAMED.contains(&&*signal) || signal == own_signal;
        // Whether `exit`, `SIGEXIT` and `ZERR` name one depends on the shell.
        let is_certain = is_known
            && !word.contains(char::is_lowercase)
            && !word.starts_with("SIGE")
            && (*word != "ZERR" || state.options.is_zsh());
        // bash gives a function's caller its `ERR` trap back.
        let is_certain = is_certain && !(shell.frame.in_function && action.is_none() && signal == "ERR");
        if shell.frame.in_function && signal == own_signal {
            signal = FUNCTION_EXIT.to_owned();
        }
        let undefined = || OneOf::just(Definition::Undefined);
        let before = state.traps.remove(&*signal);
        let after = action.clone().map(OneOf::just);
        if is_certain {
            state.traps.extend(after.map(|after| (signal, after)));
        } else {
            status = Status::Either;
            state.traps.insert(
                signal.into(),
                after.unwrap_or_else(undefined).join(before.unwrap_or_else(undefined)),
            );
        }
    }
    Flow::new(state, status)
}

/// The traps that a subshell may start with.
pub fn inherited(outer: &State) -> OrdMap<Rc<str>, OneOf<Definition>> {
    let kept = ["ERR", "DEBUG"].into_iter().filter(|_| outer.options.get(Opt::ErrTrace).may_succeed());
    let possibly = |action: &OneOf<Definition>| action.clone().join(OneOf::just(Definition::Undefined));
    kept.filter_map(|signal| Some((signal, possibly(outer.traps.get(signal)?)))).collect()
}

impl Interpreter<'_> {
    /// A signal may come at any time; its trap is taken to run at the end, when most is set.
    pub(super) fn run_final_traps(&mut self, state: State) -> Flow {
        let status = state.status;
        if state.traps.is_empty() {
            return Flow::new(state, status);
        }
        let since = self.jumps.len();
        let signalled = self.run_signal_traps(&state);
        // An `exit` in a function also fires that function's own trap in zsh.
        let returned = state.options.is_zsh().then(|| self.run_trap(FUNCTION_EXIT, state.clone())).flatten();
        let ended = self.run_trap("EXIT", returned.into_iter().fold(state, Join::join)).join(signalled);
        let exits = self
            .jumps
            .drain(since.min(self.jumps.len())..)
            .map(|jump| Flow::new(jump.state, jump.status.join(status)));
        exits.fold(ended.map_or(Flow::NONE, |state| Flow::new(state, status)), Join::join)
    }

    /// The states after any one signal's trap.
    pub(super) fn run_signal_traps(&mut self, state: &State) -> Option<State> {
        let is_signal =
            |name: &&Rc<str>| !matches!(&***name, "EXIT" | "ERR" | "DEBUG" | "RETURN" | FUNCTION_EXIT);
        let signals = state.traps.keys().filter(is_signal);
        join_all(signals.filter_map(|signal| self.run_trap(signal, state.clone())).collect())
    }

    /// A function of bash's has its caller's `ERR` trap only under `set -E`.
    pub(super) fn run_error_trap(&mut self, mut state: State) -> Option<State> {
        if !state.traps.contains_key("ERR") {
            return Some(state);
        }
        state.status = Status::Failure;
        Some(match self.frame.in_function {
            true => self.may_run_trap("ERR", state),
            false => self.run_trap("ERR", state)?,
        })
    }

    pub(super) fn may_run_trap(&mut self, signal: &str, state: State) -> State {
        match state.traps.contains_key(signal) {
            true => self.run_trap(signal, state.clone()).into_iter().fold(state, Join::join),
            false => state,
        }
    }

    /// `None` if the trap never comes back.
    pub(super) fn run_trap(&mut self, signal: &str, mut state: State) -> Option<State> {
        // It does not trigger itself.
        let Some(action) = state.traps.remove(signal) else { return Some(state) };
        let (status, since) = (state.status, self.jumps.len());
        let flow = self.each_way(&state, |shell, state| match shell.analysis.pick(&action) {
            Definition::Text(text, site) => shell.with_source(&site.source, |shell| {
                shell.evaluate(Code::inline(Language::Bash, text), site.span, state)
            }),
            Definition::TooMany => shell.give_up(),
            Definition::Undefined | Definition::Parsed(..) => Flow::new(state, Status::Success),
        });
        let restore = |state: &mut State| _ = state.traps.entry(signal.into()).or_insert(action.clone());
        let leaving = self.jumps.iter_mut().skip(since).filter(|jump| jump.kind != JumpKind::Exit);
        leaving.for_each(|jump| restore(&mut jump.state));
        let (mut state, _) = flow.merged()?;
        // Under `set -e`, a syntax error or a failure in a trap ends the shell, even where the status is tested.
        if state.options.get(Opt::ErrExit).may_succeed() {
            self.may_die(&state);
        }
        restore(&mut state);
        Some(state.with_status(status))
    }
}
