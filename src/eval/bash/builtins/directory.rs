//! `cd`, `pushd` and `popd`. One that fails leaves the shell where it was, which is how many losses begin.

use std::rc::Rc;

use super::Call;
use crate::effect::{Cause, Exit, Join, OneOf, Status, Stream};
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::{DIRECTORY_STACK, Directory, ShellState, State};
use crate::eval::bash::variable::{Array, Held};
use crate::eval::bash::{Flow, Interpreter};
use crate::programs::options::Syntax;
use crate::syntax::Span;
use crate::world::mark::{Marked, UnknownId};
use crate::world::text::Text;

pub(super) fn cd(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let mut parsed = Syntax::FLAGS.up_to_operand().parse(call.arguments());
    let is_zsh = state.options.is_zsh();
    if is_zsh
        && call.arguments().iter().any(|word| word.starts_with(['+', '-']) && word.parse::<i32>().is_ok())
    {
        return lose_track(shell, call.span, state);
    }
    // What zsh does not know as an option is a folder.
    if state.options.is_zsh() && parsed.has_letter_outside("LPqs") {
        let is_option = |word: &&String| {
            word.strip_prefix('-').is_some_and(|letters| letters.chars().all(|c| "LPqs".contains(c)))
        };
        let (options, operands) =
            call.arguments().split_at(call.arguments().iter().take_while(is_option).count());
        parsed = Syntax::FLAGS.parse(options);
        parsed.operands = operands.iter().map(String::as_str).collect();
    }
    let target = match parsed.operands.as_slice() {
        [] => shell.lookup_text("HOME", call.span, &mut state),
        ["-"] => shell.lookup_text("OLDPWD", call.span, &mut state),

        [path] => Some((*path).into()),
        // zsh's `cd old new` replaces a part of the current path.
        [old, new] if is_zsh && old.is_exact() => {
            let here = shell.logical_path(".", call.span, &mut state);
            (here.contains(old) || !here.is_exact()).then(|| here.replacen(old, new, 1).into())
        }
        several => several.iter().find(|path| path.unknown().is_some()).map(|path| Text::from(*path)),
    };
    let Some(target) = target.filter(|_| !parsed.has_letter_outside(if is_zsh { "LPqs" } else { "LPe@" }))
    else {
        return Flow::new(state, Status::Failure);
    };
    let last_choice = call
        .arguments()
        .iter()
        .take_while(|word| word.starts_with('-'))
        .flat_map(|word| word.chars())
        .filter(|c| "LP".contains(*c))
        .last();
    let is_physical = parsed.has("P", "") && (is_zsh || last_choice == Some('P'))
        || state.pick_option(shell.analysis, Opt::Physical);
    let found = searched(shell, target.marked(), call.span, &mut state);
    // bash says where it went, if that was not spelled out.
    let is_announced =
        !is_zsh && (parsed.operands == ["-"] || target != *found.as_str() && !target.is_empty());
    // zsh's `-s` refuses a path with a link in it.
    let refused = Flow { succeeded: None, failed: parsed.has("s", "").then(|| state.clone()) };
    change(shell, &found, is_physical, call.span, state).join(refused).and_then(
        |mut state| match is_announced {
            true => {
                let line = Stream::line(&shell.logical_path(".", call.span, &mut state));
                shell.finish(state, Exit::printing(line))
            }
            false if parsed.has("q", "") => Flow::new(state, Status::Success),
            false => shell.after_zsh_changes_directory(call.span, state),
        },
    )
}

/// Follows a `CDPATH` that the command has set.
fn searched(shell: &Interpreter, target: &str, span: Span, state: &mut State) -> String {
    let is_anchored = target.starts_with('/') || matches!(target.split('/').next(), Some("." | ".."));
    let folders = shell.lookup_text("CDPATH", span, state).filter(|_| !is_anchored).unwrap_or_default();
    let Some(folders) = folders.known() else {
        return folders.unknowns().take(1).map(UnknownId::text).collect();
    };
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
    if call.arguments().iter().any(|word| word != "-L" && word != "-P") {
        return shell.unfollowed_output(call, state);
    }
    if call.arguments().last().is_some_and(|word| word == "-P")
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
    Flow {
        succeeded: Some(Box::new(ShellState { directory: OneOf::just(directory), ..*state })),
        failed: stayed,
    }
}

pub(super) fn pushd(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let here = shell.logical_path(".", call.span, &mut state);
    let mut stack = stack(shell, &mut state);
    let target = match call.arguments().strip_prefix(&["--".to_owned()]).unwrap_or(call.arguments()) {
        [] if state.options.is_zsh() && stack.is_empty() => shell.lookup_text("HOME", call.span, &mut state),
        [] => stack.pop(),
        [path]
            if !path.starts_with(['+', '-'])
                || state.options.is_zsh() && path.contains(char::is_alphabetic) =>
        {
            Some(searched(shell, path, call.span, &mut state).into())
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

pub(super) fn dirs(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    match call.arguments() {
        [flag] if flag == "-c" => state.hold(DIRECTORY_STACK, Held::Unset),
        words if words.iter().any(|word| word.contains('c') || !word.starts_with(['-', '+'])) => {
            state.hold(DIRECTORY_STACK, Held::text(&shell.unknown(call.span, Cause::Expression)));
        }
        _ => {}
    }
    shell.unfollowed_output(call, state)
}

fn stack(shell: &Interpreter, state: &mut State) -> Vec<Text> {
    let stack = shell.lookup_array(DIRECTORY_STACK, state);
    shell.analysis.spend(stack.items.len());
    stack.items.values().cloned().collect()
}

fn go(shell: &mut Interpreter, target: Option<Text>, stack: &[Text], span: Span, state: State) -> Flow {
    let Some(target) = target else { return Flow::new(state, Status::Failure) };
    change(shell, target.marked(), false, span, state).and_then(|mut state| {
        state.hold(DIRECTORY_STACK, Held::Array(Array::of(stack)));
        let shown = Stream::line(&shell.unknown(span, Cause::Output("pushd".into())));
        shell.print(&mut state, shown);
        shell.after_zsh_changes_directory(span, state)
    })
}

/// Rotating the stack is not followed.
fn lose_track(shell: &Interpreter, span: Span, mut state: State) -> Flow {
    let unknown = shell.unknown(span, Cause::Expression);
    state.hold(DIRECTORY_STACK, Held::text(&unknown));
    Flow::new(Box::new(ShellState { directory: Directory::at(unknown.into()), ..*state }), Status::Either)
}
