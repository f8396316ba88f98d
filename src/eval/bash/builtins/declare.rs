//! `declare` and its kin, and `let`.

use super::{Call, function_variable, read_only_mark};
use crate::effect::{Cause, OneOf, Status};
use crate::eval::bash::assign::{Expanded, Value, is_name, split_subscript};
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::{Definition, GETOPTS_POSITION, State};
use crate::eval::bash::variable::{Array, Attributes, Held, Key, Variable};
use crate::eval::bash::{Abort, Flow, Interpreter, zsh};

use crate::syntax::Span;
use crate::syntax::bash::ast::{Argument, Assigned, Assignment};
use crate::world::mark::Marked;

const LETTERS: &[(&str, Attributes)] = &[
    ("x", Attributes::EXPORTED),
    ("r", Attributes::READONLY),
    ("i", Attributes::INTEGER),
    ("l", Attributes::LOWER),
    ("u", Attributes::UPPER),
    ("n", Attributes::REFERENCE),
    ("A", Attributes::ASSOCIATIVE),
    ("cIELRZFTU0123456789", Attributes::UNMODELLED),
];

#[derive(Clone, Copy)]
struct Declaration {
    added: Attributes,
    removed: Attributes,
    is_local: bool,
    /// bash's `-g`, which reaches past every local.
    is_global: bool,
    is_array: bool,
    /// Its options may be refused, or act in a way that is not followed.
    is_doubtful: bool,
    span: Span,
}

/// `declare`, `typeset`, `local`, `export` and `readonly`. They succeed whatever their substitutions did.
pub(super) fn declare(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let (name, is_zsh) = (call.name(), state.options.is_zsh());
    let signs: &[char] = if !is_zsh && matches!(name, "export" | "readonly") { &['-'] } else { &['-', '+'] };
    let count = call.arguments().iter().take_while(|word| word.starts_with(signs)).count();
    let (flags, words) = call.arguments().split_at(count);
    let has = |sign: char, letters: &str| {
        flags.iter().any(|flag| flag.starts_with(sign) && flag.contains(|c| letters.contains(c)))
    };
    let allowed = match name {
        "local" if is_zsh => "-+AEFHLRTUZahilprtux0123456789",
        _ if is_zsh => "-+AEFHLRTUZafghiklmprtuxz0123456789",
        "export" | "readonly" => "-aAfnp",
        _ => "-+aAcfFgiIlnprtux",
    };
    if flags.iter().any(|flag| flag.contains(|c| !allowed.contains(c)))
        || name == "local" && !is_zsh && !shell.frame.in_function
    {
        if is_zsh {
            return zsh::builtins::refuse(call, state);
        }
        forget_lists(shell, call, &mut state);
        return Flow::new(state, Status::Failure);
    }
    if name == "local" && !is_zsh && flags.iter().any(|flag| flag == "-") {
        state.options.set(Opt::LocalOptions, Status::Success);
    }
    if has('-', "m") || has('+', "m") {
        shell.forget_all(call.span, &mut state);
        state.options.set(Opt::Unmodelled, Status::Success);
    }
    let attributes = |sign| {
        LETTERS
            .iter()
            .filter(|(letters, _)| has(sign, letters))
            .fold(Attributes::default(), |all, (_, one)| all.with(*one))
    };
    let (mut added, removed) = match name {
        "export" if has('-', "n") => (Attributes::default(), Attributes::EXPORTED),
        "export" => (attributes('-').with(Attributes::EXPORTED), Attributes::default()),
        "readonly" => {
            (attributes('-').without(Attributes::REFERENCE).with(Attributes::READONLY), Attributes::default())
        }
        _ => (attributes('-'), attributes('+')),
    };
    let assigns = call.simple.arguments.iter().any(|argument| matches!(argument, Argument::Assignment(_)));
    let is_of_functions = has('-', if is_zsh { "f" } else { "fF" }) || has('+', "f");
    if is_of_functions
        || has('-', "p") && (is_zsh || !matches!(name, "export" | "readonly"))
        || words.is_empty() && !assigns
    {
        words
            .iter()
            .filter(|_| added.has(Attributes::EXPORTED) && !is_zsh)
            .for_each(|name| export_function(shell, name, &mut state));
        if is_of_functions && added.has(Attributes::READONLY) {
            state
                .functions
                .extend(words.iter().map(|name| (read_only_mark(name), OneOf::just(Definition::Undefined))));
        }
        forget_lists(shell, call, &mut state);
        return shell.unfollowed_output(call, state);
    }
    // `typeset -i 16 x` gives a base. Both cases at once give neither.
    if is_zsh && words.first().is_some_and(|word| word.parse::<u32>().is_ok())
        || added.has(Attributes::LOWER) && added.has(Attributes::UPPER)
    {
        added = added.with(Attributes::UNMODELLED);
    }
    if is_zsh
        && (added.has(Attributes::UNMODELLED)
            || has('-', "hHtz")
            || call.arguments().iter().any(|word| word.contains("+=")))
    {
        shell.may_err(&state);
    }
    let stays_global = match name {
        "local" => false,
        _ if is_zsh => added.with(removed).has(Attributes::EXPORTED),
        _ => matches!(name, "export" | "readonly"),
    };
    let is_local = shell.frame.in_function && !has('-', "g") && !stays_global;
    let is_odd_to_zsh = match name {
        "export" => has('+', allowed) || has('-', "Agx"),
        "readonly" => has('+', allowed) || has('-', "r"),
        _ => has('-', "i") && (has('-', "aA") || has('+', "i")),
    };
    let declaration = Declaration {
        added,
        removed,
        is_local,
        is_global: has('-', "g") && !is_zsh,
        is_array: has('-', "aA"),
        is_doubtful: has('+', "aA") || is_zsh && is_odd_to_zsh,
        span: call.span,
    };
    // zsh lists a variable that is declared again, as `local x` in a loop does.
    let may_list = is_zsh
        && flags.is_empty()
        && !matches!(name, "export" | "readonly")
        && words.iter().any(|word| state.has_touched(word) && !(is_local && state.clone().hide(word, true)));
    match declare_all(shell, call, words, declaration, &mut state) {
        Ok(()) if may_list => shell.unfollowed_output(call, state),
        Ok(()) => Flow::new(state, Status::Success),
        Err(abort) => shell.abort(state, abort),
    }
}

/// bash assigns the list of `declare -p a=(1 2)` before the builtin has seen its options.
fn forget_lists(shell: &Interpreter, call: Call, state: &mut State) {
    for argument in &call.simple.arguments {
        if let Argument::Assignment(Assignment { name, value: Assigned::Array(_), .. }) = argument {
            shell.forget_named(name, call.span, state);
        }
    }
}

/// All values are expanded before any is assigned.
fn declare_all(
    shell: &mut Interpreter,
    call: Call,
    words: &[String],
    declaration: Declaration,
    state: &mut State,
) -> Result<(), Abort> {
    let mut declared = Vec::new();
    for word in words {
        declared.push(match word.split_once('=') {
            Some((name, text)) => {
                let (name, append) = name.strip_suffix('+').map_or((name, false), |name| (name, true));
                (
                    name,
                    Some(Expanded {
                        name,
                        subscript: None,
                        append,
                        value: Value::Scalar(text.to_owned()),
                        span: call.span,
                    }),
                )
            }
            None => (word.as_str(), None),
        });
    }
    for argument in &call.simple.arguments {
        if let Argument::Assignment(assignment) = argument {
            let mut expanded = shell.expand_assignment(assignment, state)?;
            // Which comes last in `export v=1 "v=2"` is not kept.
            let is_repeated = declared
                .iter()
                .take(words.len())
                .any(|(name, value)| *name == assignment.name && value.is_some());
            if is_repeated
                || matches!(&assignment.value, Assigned::Scalar(word) if shell.splits_at_braces(word, state))
            {
                expanded.value = Value::Scalar(shell.unknown(assignment.span, Cause::Expression));
            }
            declared.push((assignment.name.as_str(), Some(expanded)));
        }
    }
    // zsh makes the variables after an invalid name, but gives them no value.
    let is_invalid = |word: &str| word.is_exact() && !is_name(split_subscript(word).0);
    if declaration.is_doubtful || state.options.is_zsh() && declared.iter().any(|(word, _)| is_invalid(word))
    {
        shell.may_err(state);
        for (name, _) in declared.iter().map(|(word, _)| split_subscript(word)) {
            if declaration.is_local && is_name(name) {
                state.hide(name, true);
            }
            shell.forget_named(name, call.span, state);
        }
        return Ok(());
    }
    for (word, value) in declared.into_iter().filter(|(word, _)| word.is_exact()) {
        let (name, subscript) = split_subscript(word);
        let has_subscript =
            subscript.is_some() || value.as_ref().is_some_and(|value| value.subscript.is_some());
        let is_irregular = has_subscript || value.as_ref().is_some_and(|value| value.append);
        if is_irregular && state.options.is_zsh()
            || has_subscript
                && (matches!(call.name(), "export" | "readonly")
                    || declaration.added.has(Attributes::REFERENCE)
                    || declaration.is_global)
        {
            shell.may_err(state);
            shell.forget_named(name, call.span, state);
        } else if !is_name(name) {
            shell.may_err(state);
        } else if declaration.is_global {
            state.with_global(name, |state| declare_one(shell, name, value, declaration, state))?;
        } else {
            declare_one(shell, name, value, declaration, state)?;
        }
    }
    Ok(())
}

fn declare_one(
    shell: &mut Interpreter,
    name: &str,
    value: Option<Expanded>,
    declaration: Declaration,
    state: &mut State,
) -> Result<(), Abort> {
    let Declaration { added, mut removed, is_local, is_array, span, .. } = declaration;
    let (is_zsh, outer) = (state.options.is_zsh(), state.variable(name).attributes);
    if outer.has(Attributes::READONLY)
        && (is_local && !is_zsh || removed.has(Attributes::READONLY) || value.is_some())
    {
        // Whether that is refused depends on whose variable it is.
        state.hold(name, Held::text(&shell.unknown(span, Cause::Expression)));
        shell.may_err(state);
        return Ok(());
    }
    let is_bad_reference = added.has(Attributes::REFERENCE)
        && matches!(&value, Some(Expanded { value: Value::Scalar(text), .. }) if !is_name(split_subscript(text).0) || text == name);
    let is_list_of_numbers = is_zsh
        && added.has(Attributes::INTEGER)
        && matches!(value, Some(Expanded { value: Value::Items(..), .. }));
    if is_bad_reference || is_list_of_numbers {
        shell.may_err(state);
    }
    // A local of bash's starts with the value that was put in front of its function.
    let is_given = !is_zsh && shell.analysis.decide(state.is_temporary(name));
    let mut still_exported = None;
    if is_local && state.hide(name, true) && !is_given {
        let exported = if outer.has(Attributes::EXPORTED) && !is_zsh {
            Attributes::EXPORTED
        } else {
            Attributes::default()
        };
        // Until the local has a value, programs get the one that it hides.
        still_exported = state.exported.setting(name).cloned().filter(|_| !is_zsh && value.is_none());
        state.put(name, Variable { attributes: exported, ..Variable::holding(Held::Unset) });
        if is_zsh && outer.has(Attributes::EXPORTED) {
            state.exported.unset(name);
        }
        if name == "OPTIND" {
            state.variables.remove(GETOPTS_POSITION);
        }
    }

    // Which of the two `declare +n r=x` assigns to depends on the value.
    if removed.has(Attributes::REFERENCE) && outer.has(Attributes::REFERENCE) && value.is_some() {
        shell.may_err(state);
        shell.forget_named(name, span, state);
        state.hold(name, Held::text(&shell.unknown(span, Cause::Expression)));
        return Ok(());
    }
    let is_reference = added.with(removed).has(Attributes::REFERENCE);
    let name = if is_reference { name.into() } else { shell.referent(name, state) };
    if is_given && !is_local || !is_zsh && added.has(Attributes::READONLY.with(Attributes::EXPORTED)) {
        state.may_outlast_command(&name);
    }
    let start = starting_value(shell, &name, declaration, state);
    if removed.has(Attributes::EXPORTED) {
        state.put(&name, state.variable(&name));
        state.exported.unset(&name);
    }
    // Each case replaces the other.
    for (one, other) in [(Attributes::LOWER, Attributes::UPPER), (Attributes::UPPER, Attributes::LOWER)] {
        removed = if added.has(one) { removed.with(other) } else { removed };
    }
    let before = state.variable(&name);
    // These two would get in the way of the assignment itself.
    let later = Attributes::READONLY.with(Attributes::REFERENCE);
    let attributes = before
        .attributes
        .without(removed.without(Attributes::ASSOCIATIVE.with(Attributes::UNMODELLED)))
        .with(added.without(later));
    let attributes = if is_reference { attributes.without(Attributes::REFERENCE) } else { attributes };
    let is_list = is_array || before.held.possibilities().iter().any(|held| matches!(held, Held::Array(_)));
    state.put(&name, Variable { held: start.map_or(before.held, OneOf::just), attributes });
    match value {
        // bash reads the text of `declare -a a="(1 2)"` as a list, and zsh refuses any text for an array.
        Some(Expanded { value: Value::Scalar(text), subscript: None, .. })
            if is_list && (is_zsh || text.starts_with('(') && text.ends_with(')')) =>
        {
            let unknown =
                shell.unfollowed_code(if text.contains(['$', '`']) { &text } else { "" }, span, state);
            state.hold(&name, Held::text(&unknown));
            shell.may_err(state);
        }
        Some(value) => {
            if is_bad_reference {
                // After `local -n v=v`, assignments reach the caller's `v`.
                state.with_global(&name, |state| shell.forget_named(&name, span, state));
            }
            shell.assign(value, state)?;
        }
        None => {}
    }
    state.add_attributes(&name, added);
    still_exported.into_iter().for_each(|setting| state.exported.put(&name, setting));
    Ok(())
}

/// What a declaration leaves in a variable before any value is assigned. `None` if it stays as it is.
fn starting_value(
    shell: &mut Interpreter,
    name: &str,
    declaration: Declaration,
    state: &mut State,
) -> Option<Held> {
    let Declaration { added, removed, is_array, span, .. } = declaration;
    let converts = Attributes::INTEGER.with(Attributes::LOWER).with(Attributes::UPPER);
    let is_zsh = state.options.is_zsh();
    if !is_array && !is_zsh {
        return None;
    }
    let (is_table, wants_table) =
        (state.variable(name).attributes.has(Attributes::ASSOCIATIVE), added.has(Attributes::ASSOCIATIVE));
    Some(match state.pick(shell.analysis, name) {
        Held::Unset | Held::Inherited if is_array => Held::Array(Array::default()),
        // In zsh, a variable that is only declared is set.
        Held::Unset => Held::text(if added.has(Attributes::INTEGER) { "0" } else { "" }),
        Held::Inherited if added.has(Attributes::INTEGER) => Held::text(&shell.show_number(None, span)),
        Held::Text(_) if is_array && is_zsh => Held::Array(Array::default()),
        Held::Text(text) if is_array => {
            let key = if wants_table { Key::Name("0".into()) } else { Key::Index(0) };
            Held::Array(Array { items: imbl::OrdMap::unit(key, text), is_partial: false })
        }
        Held::Array(_) if is_array && is_table != wants_table => {
            shell.may_err(state);
            state.add_attributes(name, Attributes::UNMODELLED);
            return None;
        }
        // zsh converts the value that is there, and shows it otherwise once the case is taken away.
        Held::Text(_) | Held::Array(_) if is_zsh && added.with(removed).has(converts) => {
            Held::text(&shell.unknown(span, Cause::Expression))
        }
        _ => return None,
    })
}

fn export_function(shell: &Interpreter, name: &str, state: &mut State) {
    if let Some(Definition::Parsed(body, source)) =
        state.functions.get(name).map(|definitions| shell.analysis.pick(definitions))
    {
        state.exported.set(&function_variable(name), body.span.slice(&source.text));
    }
}

/// `let`.
pub(super) fn calculate(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    shell.test_numbers(
        call.arguments().strip_prefix(&["--".to_owned()]).unwrap_or(call.arguments()),
        call.span,
        state,
    )
}
