//! `echo`, `printf` and zsh's `print`, where a shell's own differ from the programs of those names.

use super::Call;
use crate::effect::{Cause, Status};
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::State;
use crate::eval::bash::variable::Held;
use crate::eval::bash::{Flow, Interpreter, zsh};
use crate::programs::coreutils::printf::{self, Formatted};
use crate::programs::escapes::{self, Escapes};
use crate::programs::options::Syntax;
use crate::syntax::bash::Dialect;

pub(in crate::eval::bash) fn echo(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let is_zsh = state.options.is_zsh();
    let is_unusual = |word: &String| word.contains('\\') || is_zsh && word == "-";
    if shell.output.sink.is_none() || !call.arguments().iter().any(is_unusual) {
        return shell.program(call, state);
    }
    // Where `sh` is not bash, its `echo` reads escapes unasked.
    let decodes_unasked = state.pick_option(shell.analysis, Opt::EchoEscapes) || shell.is_plain_sh(&state);
    let is_flags = |word: &&String| {
        word.strip_prefix('-')
            .is_some_and(|flags| !flags.is_empty() && flags.chars().all(|c| "neE".contains(c)))
    };
    let (flags, words) = call.arguments().split_at(call.arguments().iter().take_while(is_flags).count());
    let flags = flags.concat();
    let words = words.strip_prefix(&["-".to_owned()]).filter(|_| is_zsh).unwrap_or(words);
    let decodes = match flags.chars().rfind(|c| matches!(c, 'e' | 'E')) {
        // In zsh, `-e` wins wherever it stands.
        Some(last) => last == 'e' || is_zsh && flags.contains('e'),
        None => decodes_unasked,
    };
    let decoded = joined(words, " ", |word| match decodes {
        true if is_zsh => escapes::in_zsh(word, Escapes::Echo),
        true => Some(escapes::decode(word, Escapes::Echo)),
        false => Some((word.to_owned(), false)),
    });
    let text = decoded.map(|(text, is_cut)| if is_cut || flags.contains('n') { text } else { text + "\n" });
    deliver(shell, text.map(Formatted::from), None, call, state)
}

pub(super) fn printf(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    let (variable, words) = match call.arguments() {
        [flag, name, rest @ ..] if flag == "-v" => (Some(name.as_str()), rest),
        [first, rest @ ..] if first.len() > 2 && first.starts_with("-v") => (first.get(2..), rest),
        words => (None, words),
    };
    let is_zsh = state.options.is_zsh();
    let operands = words.strip_prefix(&["--".to_owned()]);
    match operands.unwrap_or(words).split_first() {
        None => Flow::new(state, Status::Failure),
        Some((format, _)) if operands.is_none() && !is_zsh && format.starts_with('-') && format != "-" => {
            Flow::new(state, Status::Failure)
        }
        // It assigns the count so far to a variable.
        Some((format, _)) if format.replace("%%", "").contains("%n") => {
            zsh::builtins::unfollowed(shell, call, state)
        }
        Some(_) if variable.is_none() && !is_zsh => shell.program(call, state),
        Some((format, values)) => {
            let formatted = printf::format(state.options.dialect(), format, values, shell.analysis);
            deliver(shell, formatted, variable, call, state)
        }
    }
}

pub(in crate::eval::bash) fn print(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    // A negative number is no option.
    let is_number = |word: &String| {
        word.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let (before, numbers) = call
        .arguments()
        .split_at(call.arguments().iter().position(is_number).unwrap_or(call.arguments().len()));
    let parsed = Syntax::new("CfuvxX", &[]).up_to_operand().parse(before);
    let is_ended = before.len() > parsed.rest.len()
        && before.get(before.len() - parsed.rest.len() - 1).is_some_and(|word| word == "--");
    let words =
        [parsed.rest.strip_prefix(&["-".to_owned()]).filter(|_| !is_ended).unwrap_or(parsed.rest), numbers]
            .concat();
    if !parsed.has_only("flnNruv", &[])
        || parsed.has("f", "") && parsed.has("r", "")
        || parsed.has("u", "") && parsed.has("v", "")
    {
        if parsed.has("P", "") {
            // A prompt may hold commands.
            let code = words.iter().filter(|word| word.contains("$(") || word.contains('`'));
            shell.unfollowed_code(&code.cloned().collect::<String>(), call.span, &mut state);
        }
        return if parsed.has("v", "") {
            zsh::builtins::unfollowed(shell, call, state)
        } else {
            shell.unfollowed_output(call, state)
        };
    }
    if parsed.value("u", "").is_some_and(|descriptor| descriptor != "1") {
        shell.diversions += 1;
        return Flow::new(state, Status::Either);
    }
    let variable = parsed.value("v", "");
    if let Some(format) = parsed.value("f", "") {
        return deliver(
            shell,
            printf::format(Dialect::Zsh, format, &words, shell.analysis),
            variable,
            call,
            state,
        );
    }
    let separator = if parsed.has("l", "") {
        "\n"
    } else if parsed.has("N", "") {
        "\0"
    } else {
        " "
    };
    let decoded = joined(&words, separator, |word| match parsed.has("r", "") {
        true => Some((word.to_owned(), false)),
        false => escapes::in_zsh(word, Escapes::Print),
    });
    let is_open = parsed.has("n", "") || variable.is_some() && !parsed.has("l", "");
    let text = decoded.map(|(text, is_cut)| match is_cut || is_open {
        true => text,
        false => text + if parsed.has("N", "") { "\0" } else { "\n" },
    });
    deliver(shell, text.map(Formatted::from), variable, call, state)
}

/// The words as `decode` gives them, up to one that cuts the output off, and whether one did.
fn joined(
    words: &[String],
    separator: &str,
    decode: impl Fn(&str) -> Option<(String, bool)>,
) -> Option<(String, bool)> {
    let mut texts = Vec::new();
    for word in words {
        let (text, is_cut) = decode(word)?;
        texts.push(text);
        if is_cut {
            return Some((texts.join(separator), true));
        }
    }
    Some((texts.join(separator), false))
}

/// Prints a text, or assigns it. `None` is a text that is not known.
fn deliver(
    shell: &mut Interpreter,
    formatted: Option<Formatted>,
    variable: Option<&str>,
    call: Call,
    mut state: State,
) -> Flow {
    let Formatted { text, status } = formatted.unwrap_or_else(|| {
        let text =
            shell.analysis.unknown_from(&shell.site(call.span), Cause::Expression, call.arguments()).text();
        Formatted { text, status: Status::Either }
    });
    let Some(variable) = variable else {
        let argv = ["printf".to_owned(), "%s".to_owned(), text];
        return shell.program(Call { argv: &argv, ..call }, state).and_then(|state| Flow::new(state, status));
    };
    // zsh gives an array one item for each use of the format.
    if state.options.is_zsh() && matches!(state.pick(shell.analysis, variable), Held::Array(_)) {
        return zsh::builtins::unfollowed(shell, call, state);
    }
    let text = if state.options.is_zsh() { &text } else { text.split('\0').next().unwrap_or_default() };
    match shell.set_text(variable, text.to_owned(), call.span, &mut state) {
        Ok(()) => Flow::new(state, status),
        Err(abort) => shell.abort(state, abort),
    }
}
