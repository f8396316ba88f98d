//! Builtins that decide what runs next.

use super::Call;
use crate::effect::{Cause, Join, Status};
use crate::eval::bash::state::{ARGUMENTS, FUNCTION_EXIT, State};
use crate::eval::bash::variable::Held;
use crate::eval::bash::{Flow, Frame, Interpreter, JumpKind, either_way};
use crate::eval::unfinished;
use crate::machine::Variables;
use crate::machine::code::{Code, Language};
use crate::machine::script::{self, Purpose};
use crate::programs::coreutils::condition;
use crate::programs::options::Syntax;
use crate::world::mark::Marked;

/// `break` and `continue`.
pub(super) fn leave_loop(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    let loops = shell.frame.loops;
    let levels = match call.arguments() {
        [] => Some(1),
        [levels] if levels.is_exact() => levels.parse().ok(),
        [_] => shell.analysis.choose(loops).map(|level| level + 1),
        _ => None,
    };
    let Some(levels) = levels.filter(|&levels: &usize| levels > 0 && loops > 0) else {
        // By the shell and the mistake, it does nothing, leaves some loops, or ends the script.
        shell.may_err(&state);
        shell.may_die(&state);
        for kind in (1..=loops).flat_map(|depth| [JumpKind::Break(depth), JumpKind::Continue(depth)]) {
            shell.jump(kind, state.clone().with_status(Status::Either), Status::Either);
        }
        return Flow::new(state, Status::Either);
    };
    let depth = loops + 1 - levels.min(loops);
    let kind = if call.name() == "break" { JumpKind::Break(depth) } else { JumpKind::Continue(depth) };
    shell.jump(kind, state.with_status(Status::Success), Status::Success)
}

/// `exit` and `return`.
pub(super) fn leave(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    let arguments = call.arguments().strip_prefix(&["--".to_owned()]).unwrap_or(call.arguments());
    let status = match arguments {
        [] => state.status,
        [code] => match code.parse::<i64>() {
            Ok(0) => Status::Success,
            Ok(code) if code % 256 != 0 => Status::Failure,
            // A function of zsh's can return 256, and a process cannot.
            Ok(_) => Status::Either,
            Err(_) => condition::binary(code, "-eq", "0").unwrap_or(Status::Either),
        },
        _ => {
            shell.may_err(&state);
            let goes_on = Flow::new(state.clone(), Status::Failure);
            return leave(shell, Call { argv: call.argv.get(..2).unwrap_or(call.argv), ..call }, state)
                .join(goes_on);
        }
    };
    match call.name() {
        "return" if shell.frame.can_return => shell.jump(JumpKind::Return, state, status),
        "return" if !state.options.is_zsh() => Flow::new(state, Status::Failure),
        _ => shell.jump(JumpKind::Exit, state, status),
    }
}

/// The shell may be signalling itself.
pub(super) fn kill(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    if !["$$", "BASHPID"].iter().any(|own| shell.site(call.span).text().contains(own)) {
        return shell.program(call, state);
    }
    if shell.frame.is_child {
        shell.jump(JumpKind::Exit, state.clone(), Status::Failure);
    }
    let trapped = shell.run_signal_traps(&state);
    shell.program(call, trapped.into_iter().fold(state, Join::join))
}

/// `wait -p name` assigns a process id.
pub(super) fn wait(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    if let Some(name) = Syntax::new("p", &[]).parse(call.arguments()).value("p", "") {
        shell.forget_named(name, call.span, &mut state);
    }
    shell.program(call, state)
}

/// `compgen -C command` and `compgen -F function` run it.
pub(super) fn compgen(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    if Syntax::FLAGS.parse(call.arguments()).has("CF", "") {
        shell.unfollowed_code(&call.arguments().join(" "), call.span, &mut state);
    }
    shell.program(call, state)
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
        _ if parsed.has_letter_outside("p") => Flow::new(state, Status::Failure),
        [] => Flow::new(state, if call.arguments().is_empty() { Status::Success } else { Status::Either }),
        // To zsh, `command cd` names a program.
        argv if call.name() == "command" && state.options.is_zsh() => {
            shell.program(Call { argv, ..call }, state)
        }
        argv => {
            let call_inner = Call { argv, ..call };
            let is_builtin = matches!(call_inner.name(), "echo" | "test" | "[")
                || super::find(call_inner.name(), state.options.dialect()).is_some();
            let refused = (call.name() == "builtin" && !is_builtin).then(|| state.clone());
            let flow = analysis.deeper(|| shell.builtin_or_program(call_inner, state)).unwrap_or(Flow::NONE);
            flow.join(Flow { succeeded: None, failed: refused })
        }
    }
}

pub(super) fn exec(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let parsed = Syntax::new("a", &[]).up_to_operand().parse(call.arguments());
    let has_only_options = !call.arguments().is_empty()
        && (parsed.rest.is_empty() || state.options.is_zsh() && parsed.rest == ["-"]);
    if parsed.has_letter_outside("acl") || has_only_options {
        shell.may_err(&state);
    }
    if call.arguments().is_empty() || has_only_options {
        return Flow::new(state, Status::Success);
    }
    if parsed.has("c", "") {
        state.exported = Variables::cleared();
    }
    let (analysis, call) = (shell.analysis, Call { argv: parsed.rest, ..call });
    // zsh also takes a function or a builtin here.
    let flow = match state.options.is_zsh() {
        true => analysis.deeper(|| shell.call(call, state)).unwrap_or(Flow::NONE),
        false => shell.program(call, state),
    };
    flow.merged().map_or(Flow::NONE, |(state, status)| shell.jump(JumpKind::Exit, state, status))
}

pub(super) fn eval(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    let words = call.arguments().strip_prefix(&["--".to_owned()]).unwrap_or(call.arguments());
    let flow = shell.evaluate(Code::inline(Language::Bash, words.join(" ")), call.span, state);
    // A part that is not known may be a syntax error.
    if words.iter().any(|word| word.unknown().is_some()) { either_way(flow) } else { flow }
}

pub(super) fn source(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let words = call.arguments().strip_prefix(&["--".to_owned()]).unwrap_or(call.arguments());
    let Some((path, arguments)) = words.split_first() else { return Flow::new(state, Status::Failure) };
    // What a descriptor holds is not followed, so it may be any text of this script.
    if path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/") {
        let site = shell.site(call.span);
        shell.analysis.unseen_code(&site, shell.analysis.unknown(&site, Cause::Input), &shell.source.text);
    }
    let mut process = shell.process(&mut state, call.span);
    let code = match script::load(&process, path, Some(Language::Bash), Purpose::Source) {
        Ok(code) => code,
        Err(_) => {
            let exit = process.opaque(path, arguments);
            return shell.finish(state, exit).map(|state| after_source(shell, state));
        }
    };
    let own_name = if state.options.is_zsh() { "0" } else { "BASH_SOURCE" };
    let names = [own_name].into_iter().chain((!arguments.is_empty()).then_some(ARGUMENTS));
    let saved: Vec<_> = names.map(|name| (name, state.save(name))).collect();
    state.hold(own_name, Held::text(path));
    if !arguments.is_empty() {
        state.set_arguments(call.positional(arguments));
    }
    let sets_arguments = !arguments.is_empty() && unfinished::names(&code.text).any(|name| name == "set");
    // In zsh, a sourced file cannot leave its caller's loop.
    let loops = if state.options.is_zsh() { 0 } else { shell.frame.loops };
    shell.until_return(Frame { loops, ..shell.frame }, |shell| shell.evaluate(code, call.span, state)).map(
        |mut state| {
            // bash keeps the arguments that the file itself has set.
            let kept = (!state.options.is_zsh() && sets_arguments).then(|| state.clone());
            saved.iter().for_each(|(name, saved)| state.restore(name, saved));
            after_source(shell, kept.into_iter().fold(state, Join::join))
        },
    )
}

fn after_source(shell: &mut Interpreter, state: State) -> State {
    let state = shell.may_run_trap("RETURN", state);
    shell.may_run_trap(if state.options.is_zsh() { "RETURN" } else { FUNCTION_EXIT }, state)
}
