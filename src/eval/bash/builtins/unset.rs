//! `unset`.

use super::Call;
use crate::effect::{OneOf, Status};
use crate::eval::bash::assign::{is_name, split_subscript};
use crate::eval::bash::lookup::CHANGING_NUMBERS;
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::State;
use crate::eval::bash::variable::{Array, Attributes, Held, Variable};
use crate::eval::bash::{Abort, Flow, Interpreter};
use crate::programs::options::Syntax;
use crate::syntax::Span;
use crate::world::mark::Marked;

pub(super) fn unset(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let (parsed, is_zsh) = (Syntax::FLAGS.up_to_operand().parse(call.arguments()), state.options.is_zsh());
    if is_zsh && parsed.has("m", "") {
        shell.forget_all(call.span, &mut state);
        return super::change_language(shell, call, state);
    }
    if parsed.has_letter_outside(if is_zsh { "fv" } else { "fvn" })
        || parsed.has("f", "") && parsed.has("v", "")
        || is_zsh && parsed.operands.is_empty()
    {
        return Flow::new(state, Status::Failure);
    }
    for word in &parsed.operands {
        let is_variable =
            is_zsh || !matches!(state.variable(word).held.only(), Some(Held::Inherited | Held::Unset));
        if parsed.has("f", "") || !parsed.has("v", "") && !is_variable {
            shell.may_have_erred |= state.functions.remove(*word).is_none() && is_zsh;
        }
        if !parsed.has("f", "")
            && let Err(abort) = unset_variable(shell, word, parsed.has("n", ""), call.span, &mut state)
        {
            return shell.abort(state, abort);
        }
    }
    Flow::new(state, Status::Success)
}

fn unset_variable(
    shell: &mut Interpreter,
    word: &str,
    keeps_referent: bool,
    span: Span,
    state: &mut State,
) -> Result<(), Abort> {
    let target = if keeps_referent { word.into() } else { shell.referent(word, state) };
    let (name, subscript) = split_subscript(&target);
    let name = if keeps_referent { name.into() } else { shell.referent(name, state) };
    let (attributes, is_zsh) = (state.variable(&name).attributes, state.options.is_zsh());
    if attributes.has(Attributes::READONLY)
        || !is_name(&name) && name.is_exact() && !(is_zsh && word == "argv")
    {
        shell.may_err(state);
        return Ok(());
    }
    let is_table = attributes.has(Attributes::ASSOCIATIVE);
    match subscript {
        None if keeps_referent && !attributes.has(Attributes::REFERENCE) => {}
        None if !is_zsh && state.reveal(&name) => {}
        None => {
            if &*name == "GLOBIGNORE" {
                state.options.set(Opt::DotGlob, state.options.get(Opt::DotGlob).and(Status::Either));
            }
            // `RANDOM` and its kin then become plain variables.
            let attributes = if CHANGING_NUMBERS.contains(&&*name) {
                Attributes::UNMODELLED
            } else {
                Attributes::default()
            };
            state.unexport(&name);
            state.put(&name, Variable { held: OneOf::just(Held::Unset), attributes });
        }
        // zsh leaves an empty item in its place.
        Some(subscript) if is_zsh && !is_table => {
            let is_there = |array: &Array| {
                subscript.parse().is_ok_and(|index: usize| (1..=array.items.len()).contains(&index))
            };
            if matches!(state.pick(shell.analysis, &name), Held::Array(array) if is_there(&array)) {
                return shell.set_text(word, String::new(), span, state);
            }
            shell.forget_named(&name, span, state);
            shell.may_err(state);
        }
        Some("@" | "*") if !is_table => {
            shell.may_have_erred = true;
            if matches!(state.pick(shell.analysis, &name), Held::Array(_)) {
                state.hold(&name, Held::Array(Array::default()));
            }
        }
        Some(subscript) => {
            let subscript =
                if is_zsh { subscript.to_owned() } else { shell.written_subscript(subscript, span, state) };
            let held = state.pick(shell.analysis, &name);
            shell.may_have_erred |= !matches!(held, Held::Array(_));
            if matches!(held, Held::Inherited | Held::Unset) {
                return Ok(());
            }
            let mut array = held.into_array();
            match shell
                .key(&subscript, attributes, span, state)?
                .filter(|_| !array.is_partial)
                .map(|key| array.absolute(key))
            {
                Some(Some(key)) => drop(array.items.remove(&key)),
                Some(None) => shell.may_have_erred = true,
                None => array.is_partial = true,
            }
            state.hold(&name, Held::Array(array));
        }
    }
    Ok(())
}
