//! Builtins that set options and arguments.

use super::Call;
use crate::effect::{Cause, Join, OneOf, Status};
use crate::eval::bash::assign::{Expanded, Value, is_name};
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::{ARGUMENTS, Definition, State};
use crate::eval::bash::variable::{Array, Held};
use crate::eval::bash::{Flow, Interpreter, zsh};
use crate::programs::escapes::quoted;
use crate::programs::options::Syntax;

pub(super) fn set(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let is_zsh = state.options.is_zsh();
    match call.arguments() {
        [] => return shell.unfollowed_output(call, state),
        [flag] if flag == "-o" || flag == "+o" => return shell.unfollowed_output(call, state),
        [flag, name, items @ ..] if is_zsh && flag == "-A" => {
            let items = items.strip_prefix(&["--".to_owned()]).unwrap_or(items);
            let value = Value::list(items.iter().cloned(), call.in_doubt);
            return match shell
                .assign(Expanded { name, subscript: None, append: false, value, span: call.span }, &mut state)
            {
                Ok(()) => Flow::new(state, Status::Success),
                Err(abort) => shell.abort(state, abort),
            };
        }
        _ => {}
    }
    let (before, mut status) = (state.clone(), Status::Success);
    let mut rest = call.arguments().iter();
    while let Some(first) = rest.as_slice().first() {
        if !first.starts_with(['-', '+']) {
            state.set_arguments(call.positional(rest.as_slice()));
            break;
        }
        rest.next();
        if first == "--" || first == "-" || is_zsh && first == "+" {
            if first == "--" || is_zsh || rest.len() > 0 {
                state.set_arguments(call.positional(rest.as_slice()));
            }
            break;
        }
        for letter in first.chars().skip(1) {
            if is_zsh && matches!(letter, 'A' | 's') {
                state.hold(ARGUMENTS, Held::text(&shell.unknown(call.span, Cause::Expression)));
                return zsh::builtins::unfollowed(shell, call, state);
            }
            let name =
                if letter == 'o' { rest.next().cloned().unwrap_or_default() } else { letter.to_string() };
            status = status.and(state.options.set_named(&name, first.starts_with('-')));
        }
    }
    if status.may_fail() {
        // The shell may refuse all of it, or what follows the option that it does not know.
        state = state.join(before);
        shell.may_err(&state);
    }
    Flow::new(state, status)
}

pub(super) fn shopt(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let parsed = Syntax::FLAGS.up_to_operand().parse(call.arguments());
    if parsed.has("s", "") == parsed.has("u", "")
        || parsed.operands.is_empty()
        || parsed.has_letter_outside("opqsu")
    {
        return shell.unfollowed_output(call, state);
    }
    // The names of `set -o` need `-o` here, and the others must not have it.
    const OF_SET: &str =
        "allexport errexit errtrace functrace noclobber noglob nounset physical pipefail verbose xtrace";
    let mut status = Status::Success;
    for name in &parsed.operands {
        let fits = name.len() > 1 && OF_SET.split(' ').any(|known| known == *name) == parsed.has("o", "");
        let before = state.options;
        status = status.and(state.options.set_named(name, parsed.has("s", "")));
        if !fits {
            (state.options, status) = (state.options.join(before), Status::Either);
        }
    }
    Flow::new(state, status)
}

pub(super) fn shift(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let is_zsh = state.options.is_zsh();
    let is_array = |word: &String| {
        is_zsh
            && is_name(word)
            && state.variable(word).held.possibilities().iter().any(|held| matches!(held, Held::Array(_)))
    };
    let (counts, names) = call
        .arguments()
        .split_at(call.arguments().iter().position(is_array).unwrap_or(call.arguments().len()));
    let count = match counts {
        [] => Some(1),
        [count] => count.parse().ok(),
        _ => None,
    };
    if counts.len() > 1 {
        shell.may_err(&state);
    }
    let mut status = Status::Success;
    for name in names.iter().map(String::as_str).chain(names.is_empty().then_some(ARGUMENTS)) {
        let array = shell.lookup_array(name, &mut state);
        shell.analysis.spend(array.items.len());
        let (array, shifted) = match count.filter(|_| !array.is_partial) {
            None => (Array { is_partial: true, ..array }, Status::Either),
            // After `set -- $list`, more words of the unknown list may be left.
            Some(count)
                if count >= array.items.len()
                    && let Some(last) = array.open_end() =>
            {
                (
                    Array { is_partial: true, ..Array::of([last]) },
                    (count == array.items.len()).then_some(true).into(),
                )
            }
            Some(count) if count > array.items.len() => {
                status = Status::Failure;
                continue;
            }
            Some(count) => (Array::of(array.items.values().skip(count)), Status::Success),
        };
        status = status.and(shifted);
        state.hold(name, Held::Array(array));
    }
    Flow::new(state, status)
}

/// `hash -p /bin/rm z`, or in zsh `hash z=/bin/rm`, makes a name run that program.
pub(super) fn hash(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let parsed = Syntax::new("p", &[]).up_to_operand().parse(call.arguments());
    for operand in parsed.operands.iter().filter(|_| !parsed.has("d", "")) {
        let Some((name, path)) =
            parsed.value("p", "").map(|path| (*operand, path)).or_else(|| operand.split_once('='))
        else {
            continue;
        };
        let before = state.functions.get(name).cloned().unwrap_or_else(|| OneOf::just(Definition::Undefined));
        let hashed =
            Definition::Text(format!("command {} \"$@\"", quoted(path)).into(), shell.site(call.span));
        state.functions.insert(name.into(), before.join(OneOf::just(hashed)));
    }
    shell.unfollowed_output(call, state)
}

/// For builtins such as `enable -n`, after which any other may mean something else.
pub(in crate::eval::bash) fn change_language(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    if call.arguments().iter().any(|word| !word.starts_with('-')) {
        state.options.set(Opt::Unmodelled, Status::Success);
    }
    shell.unfollowed_output(call, state)
}
