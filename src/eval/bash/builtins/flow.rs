//! Builtins that decide what runs next.

use super::Call;
use crate::effect::Status;
use crate::eval::bash::state::{ARGUMENTS, State};
use crate::eval::bash::variable::Held;
use crate::eval::bash::{Flow, Interpreter, JumpKind};
use crate::machine::code::{Code, Language};
use crate::machine::script::{self, Purpose};
use crate::programs::coreutils::condition;
use crate::programs::options::Syntax;
use crate::world::mark::Marked;

/// `break` and `continue`.
pub(super) fn leave_loop(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    let loops = shell.frame.loops;
    let levels = match call.arguments().first() {
        None => Some(1),
        Some(levels) if levels.is_exact() => levels.parse().ok(),
        Some(_) => shell.analysis.choose(loops).map(|level| level + 1),
    };
    let Some(levels) = levels.filter(|&levels: &usize| levels > 0 && loops > 0) else {
        return Flow::new(state, Status::Either);
    };
    let depth = loops + 1 - levels.min(loops);
    let kind = if call.name() == "break" { JumpKind::Break(depth) } else { JumpKind::Continue(depth) };
    shell.jump(kind, State { status: Status::Success, ..state }, Status::Success)
}

/// `exit` and `return`.
pub(super) fn leave(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    let status = call
        .arguments()
        .first()
        .map_or(state.status, |code| condition::binary(code, "-eq", "0").unwrap_or(Status::Either));
    match call.name() {
        "exit" => shell.jump(JumpKind::Exit, state, status),
        _ if shell.frame.can_return => shell.jump(JumpKind::Return, state, status),
        _ => Flow::new(state, Status::Failure),
    }
}

/// `command` and `builtin`.
pub(super) fn bypass_functions(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let parsed = Syntax::FLAGS.up_to_operand().parse(call.arguments());
    if parsed.has("vV", "") {
        let exit = shell.process(&mut state, call.span).unknown_output("command -v", call.arguments());
        return shell.finish(state, exit);
    }
    let analysis = shell.analysis;
    match parsed.rest {
        [] => Flow::new(state, Status::Success),
        argv => {
            analysis.deeper(|| shell.builtin_or_program(Call { argv, ..call }, state)).unwrap_or(Flow::NONE)
        }
    }
}

pub(super) fn exec(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    let argv = Syntax::new("a", &[]).up_to_operand().parse(call.arguments()).rest;
    if argv.is_empty() {
        return Flow::new(state, Status::Success);
    }
    let replaced = shell.program(Call { argv, ..call }, state).merged();
    replaced.map_or(Flow::NONE, |(state, status)| shell.jump(JumpKind::Exit, state, status))
}

pub(super) fn eval(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    let words = call.arguments().strip_prefix(&["--".to_owned()]).unwrap_or(call.arguments());
    shell.evaluate(Code::inline(Language::Bash, words.join(" ")), call.span, state)
}

pub(super) fn source(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let Some((path, arguments)) = call.arguments().split_first() else {
        return Flow::new(state, Status::Failure);
    };
    let mut process = shell.process(&mut state, call.span);
    let code = match script::load(&process, path, Some(Language::Bash), Purpose::Source) {
        Ok(code) => code,
        Err(_) => {
            let exit = process.opaque(path, arguments);
            return shell.finish(state, exit);
        }
    };
    let names = ["BASH_SOURCE"].into_iter().chain((!arguments.is_empty()).then_some(ARGUMENTS));
    let saved: Vec<_> = names.map(|name| (name, state.save(name))).collect();
    state.hold("BASH_SOURCE", Held::text(path));
    if !arguments.is_empty() {
        state.set_arguments(call.positional(arguments));
    }
    shell.until_return(shell.frame, |shell| shell.evaluate(code, call.span, state)).map(|mut state| {
        saved.iter().for_each(|(name, saved)| state.restore(name, saved));
        state
    })
}
