//! `cd`, `pushd` and `popd`. One that fails leaves the shell where it was, which is how many losses begin.

use std::rc::Rc;

use super::Call;
use crate::effect::{Cause, Exit, OneOf, Status, Stream};
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::{DIRECTORY_STACK, Directory, State};
use crate::eval::bash::variable::{Array, Held};
use crate::eval::bash::{Flow, Interpreter};
use crate::programs::options::Syntax;
use crate::syntax::Span;
use crate::world::mark::Marked;

pub(super) fn cd(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let mut parsed = Syntax::FLAGS.up_to_operand().parse(call.arguments());
    // What zsh does not know as an option is a folder.
    if state.options.is_zsh() && parsed.has_letter_outside("LPqs") {
        parsed.operands = Vec::from_iter(call.arguments().last().map(String::as_str));
        parsed.options.retain(|_| call.arguments().first().is_some_and(|first| first == "-P"));
        parsed.options.truncate(1);
    }
    let target = match parsed.operands.as_slice() {
        [] => shell.lookup_text("HOME", call.span, &mut state),
        ["-"] => shell.lookup_text("OLDPWD", call.span, &mut state),

        [path] => Some((*path).into()),
        several => several.iter().find(|path| path.unknown().is_some()).map(|path| Rc::from(*path)),
    };
    let Some(target) = target.filter(|_| !parsed.has_letter_outside("LPe@")) else {
        return Flow::new(state, Status::Failure);
    };
    let is_physical = parsed.has("P", "") || state.pick_option(shell.analysis, Opt::Physical);
    let target = searched(shell, &target, call.span, &mut state);
    change(shell, &target, is_physical, call.span, state)
}

/// Follows a `CDPATH` that the command has set.
fn searched(shell: &Interpreter, target: &str, span: Span, state: &mut State) -> String {
    let is_anchored = target.starts_with('/') || matches!(target.split('/').next(), Some("." | ".."));
    let folders = shell.lookup_text("CDPATH", span, state).filter(|_| !is_anchored).unwrap_or_default();
    // zsh tries the current folder first.
    let here = (state.options.is_zsh() && !folders.is_empty()).then_some(".");
    let process = shell.process(state, span);
    let mut candidates = here
        .into_iter()
        .chain(folders.split_terminator(':'))
        .map(|folder| format!("{}/{target}", if folder.is_empty() { "." } else { folder }));
    candidates
        .find(|path| shell.analysis.decide(process.is_folder(path)))
        .unwrap_or_else(|| if target.is_empty() { "." } else { target }.to_owned())
}

pub(super) fn pwd(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    if !call.arguments().is_empty() && call.arguments() != ["-L"]
        || state.pick_option(shell.analysis, Opt::Physical)
    {
        return shell.program(call, state);
    }
    let line = Stream::line(&shell.logical_path(".", call.span, &mut state));
    shell.finish(state, Exit::printing(line))
}

fn change(shell: &mut Interpreter, target: &str, is_physical: bool, span: Span, mut state: State) -> Flow {
    let [previous, folded] = [".", target].map(|path| shell.logical_path(path, span, &mut state));
    // bash folds `..` away if the names before it exist, and tries the path as written only if that leads nowhere.
    let before_dots = (target.match_indices("/..").filter_map(|(end, _)| target.get(..=end)))
        .take_while(|before| shell.analysis.spend_on_text(before.len()))
        .map(|before| {
            let before = shell.logical_path(before, span, &mut state);
            shell.process(&mut state, span).is_folder(&before)
        })
        .fold(Status::Success, Status::and);
    let process = shell.process(&mut state, span);
    let by_name = (!is_physical)
        .then(|| process.enter(&folded))
        .map(|(status, physical)| (status.and(before_dots), physical));
    let (status, directory) = match by_name {
        Some((status, physical)) if status.may_succeed() => {
            (status, Directory { physical, logical: folded.into() })
        }
        _ => {
            let (status, physical) = process.enter(target);
            (status, Directory { logical: Rc::clone(&physical), physical })
        }
    };
    let stayed = status.may_fail().then(|| state.clone());
    if status == Status::Failure {
        return Flow { succeeded: None, failed: stayed };
    }
    if status == Status::Either {
        // On the way where it works, the folder is there.
        shell.process(&mut state, span).assume_folder(&directory.physical);
    }
    if shell.frame.is_child {
        shell.process(&mut state, span).leave_directory();
    }
    state.hold("OLDPWD", Held::text(&previous));
    if state.variable("PWD").held.only() != Some(&Held::Inherited) {
        state.hold("PWD", Held::Inherited);
    }
    // A nested shell takes the spelling from here.
    match directory.logical == directory.physical {
        true => state.exported.restore("PWD", None),
        false => state.exported.set("PWD", &directory.logical),
    }
    Flow { succeeded: Some(State { directory: OneOf::just(directory), ..state }), failed: stayed }
}

pub(super) fn pushd(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let here = shell.logical_path(".", call.span, &mut state);
    let mut stack = stack(shell, &mut state);
    let target = match call.arguments().strip_prefix(&["--".to_owned()]).unwrap_or(call.arguments()) {
        [] => stack.pop(),
        [path]
            if !path.starts_with(['+', '-'])
                || state.options.is_zsh() && path.contains(char::is_alphabetic) =>
        {
            Some(path.as_str().into())
        }
        [word] if word.is_exact() && word.contains('/') => {
            Some(word.as_str().into()).filter(|_| word.starts_with('+') || call.arguments().len() > 1)
        }
        _ => return lose_track(shell, call.span, state),
    };
    stack.push(here.into());
    go(shell, target, &stack, call.span, state)
}

pub(super) fn popd(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    if !call.arguments().is_empty() {
        return lose_track(shell, call.span, state);
    }
    let mut stack = stack(shell, &mut state);
    // An unknown entry may stand for any number.
    let target = stack
        .last()
        .filter(|top| top.unknown().is_some() && stack.len() == 1)
        .cloned()
        .or_else(|| stack.pop());
    go(shell, target, &stack, call.span, state)
}

fn stack(shell: &Interpreter, state: &mut State) -> Vec<Rc<str>> {
    let stack = shell.lookup_array(DIRECTORY_STACK, state);
    shell.analysis.spend(stack.items.len());
    stack.items.values().cloned().collect()
}

fn go(shell: &mut Interpreter, target: Option<Rc<str>>, stack: &[Rc<str>], span: Span, state: State) -> Flow {
    let Some(target) = target else { return Flow::new(state, Status::Failure) };
    change(shell, &target, false, span, state).and_then(|mut state| {
        state.hold(DIRECTORY_STACK, Held::Array(Array::of(stack)));
        let shown = Stream::line(&shell.unknown(span, Cause::Output("pushd".into())));
        shell.print(&mut state, shown);
        Flow::new(state, Status::Success)
    })
}

/// Rotating the stack is not followed.
fn lose_track(shell: &Interpreter, span: Span, mut state: State) -> Flow {
    let unknown = shell.unknown(span, Cause::Expression);
    state.hold(DIRECTORY_STACK, Held::text(&unknown));
    Flow::new(State { directory: Directory::at(unknown.into()), ..state }, Status::Either)
}
