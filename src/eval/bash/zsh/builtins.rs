//! The builtins that only zsh has, with the functions that it ships for working on files.

use crate::effect::{Cause, Join, Status, Stream};
use crate::eval::bash::builtins::{self, Builtin, Call};
use crate::eval::bash::options::{Opt, Options};
use crate::eval::bash::state::{ARGUMENTS, State};
use crate::eval::bash::variable::{Array, Held};
use crate::eval::bash::{Flow, Interpreter, either_way};
use crate::machine::code::{Code, Language};
use crate::syntax::bash::Dialect;
use crate::syntax::bash::ast::Argument;

pub(in crate::eval::bash) fn find(name: &str) -> Option<Builtin> {
    Some(match name {
        "-" | "nocorrect" | "noglob" => precommand,
        "autoload" | "zmodload" | "rehash" | "zstyle" | "zformat" | "zstat" | "strftime" | "sysread"
        | "getln" | "vared" | "zregexparse" | "zparseopts" | "regexp-replace" | "pcre_match" | "zselect" => {
            unfollowed
        }
        "bye" | "logout" => |shell, call, state| renamed("exit", &[], shell, call, state),
        "chdir" => |shell, call, state| renamed("cd", &[], shell, call, state),
        "disable" | "unhash" => builtins::change_language,
        "emulate" => emulate,
        "float" => |shell, call, state| renamed("typeset", &["-E"], shell, call, state),
        "functions" => functions,
        "integer" => |shell, call, state| renamed("typeset", &["-i"], shell, call, state),
        "mapfile" | "readarray" | "shopt" => |_, call, state| refuse(call, state),
        "print" => builtins::print,
        "private" => |shell, call, state| renamed("local", &["-T"], shell, call, state),
        "setopt" | "unsetopt" => setopt,
        "unfunction" => |shell, call, state| renamed("unset", &["-f"], shell, call, state),
        "zargs" => zargs,
        "zcp" | "zln" | "zmv" => super::zmv::zmv,
        "zf_chmod" | "zf_chown" | "zf_ln" | "zf_mkdir" | "zf_mv" | "zf_rm" | "zf_rmdir" => file_builtin,
        _ => return None,
    })
}

fn renamed(name: &str, options: &[&str], shell: &mut Interpreter, call: Call, state: State) -> Flow {
    let start = std::iter::once(&name).chain(options).map(|word| (*word).to_owned());
    let argv: Vec<String> = start.chain(call.arguments().iter().cloned()).collect();
    shell.builtin_or_program(Call { argv: &argv, ..call }, state)
}

/// They exist only once their module is loaded.
fn file_builtin(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    let missing = Flow::new(state.clone(), Status::Failure);
    renamed(call.name().trim_start_matches("zf_"), &[], shell, call, state).join(missing)
}

fn precommand(shell: &mut Interpreter, call: Call, state: State) -> Flow {
    let analysis = shell.analysis;
    match call.arguments() {
        [] => Flow::new(state, Status::Either),
        argv => analysis.deeper(|| shell.call(Call { argv, ..call }, state)).unwrap_or(Flow::NONE),
    }
}

/// It may set any variable that it is given the name of.
pub(in crate::eval::bash) fn unfollowed(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    shell.forget_named(&format!("{} REPLY reply", call.arguments().join(" ")), call.span, &mut state);
    if call.name() == "zparseopts" {
        let arguments = state.arguments(shell.analysis);
        state.hold(ARGUMENTS, Held::Array(Array { is_partial: true, ..arguments }));
    }
    shell.unfollowed_output(call, state)
}

/// A builtin or an option that zsh lacks. What it would have filled stays empty: left unknown, that would stop
/// commands that only bash will run.
pub(in crate::eval::bash) fn refuse(call: Call, mut state: State) -> Flow {
    let assigned = call.simple.arguments.iter().filter_map(|argument| match argument {
        Argument::Assignment(assignment) => Some(assignment.name.as_str()),
        Argument::Word(_) => None,
    });
    for name in call.arguments().last().map(String::as_str).into_iter().chain(assigned) {
        if state.variable(name).held.only() == Some(&Held::Inherited) {
            state.hold(name, Held::Unset);
        }
    }
    Flow::new(state, Status::Failure)
}

fn setopt(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    if call.arguments().is_empty() {
        return shell.unfollowed_output(call, state);
    }
    let mut status = Status::Success;
    for name in call.arguments().iter().filter(|name| *name != "-o") {
        if name.starts_with(['-', '+']) {
            state.options.set(Opt::Unmodelled, Status::Success);
        }
        // A letter names an option only after a sign.
        let is_long = name.len() > 1;
        status = status.and(if is_long {
            state.options.set_named(name, call.name() == "setopt")
        } else {
            Status::Failure
        });
    }
    Flow::new(state, status)
}

/// Only zsh itself is followed.
fn emulate(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let (flags, rest) =
        call.arguments().split_at(call.arguments().iter().take_while(|word| word.starts_with('-')).count());
    let Some((target, rest)) = rest.split_first() else { return shell.unfollowed_output(call, state) };
    let outer = state.options;
    state.options = Options::new(Dialect::Zsh);
    let is_local = flags.iter().any(|flag| flag.contains('L'));
    state.options.set(Opt::LocalOptions, is_local.into());
    // Without `-R`, only the options that bear on emulation are reset.
    state.options.set(Opt::NoClobber, outer.get(Opt::NoClobber).and(Status::Either));
    state.options.set(Opt::Physical, outer.get(Opt::Physical).and(Status::Either));
    state.options.set(Opt::NoCaseGlob, outer.get(Opt::NoCaseGlob).and(Status::Either));
    state.options.set(Opt::Unmodelled, (target != "zsh").into());
    let mut rest = rest.iter();
    while let Some(word) = rest.next() {
        match (word.as_str(), rest.next()) {
            ("-c", Some(code)) => {
                let run = |shell: &mut Interpreter| {
                    shell.evaluate(Code::inline(Language::Bash, code.as_str()), call.span, state)
                };
                return shell.scoped(run, |_, state| state.options = state.options.join(outer));
            }
            ("-o" | "+o", Some(name)) => drop(state.options.set_named(name, word == "-o")),
            _ => state.options.set(Opt::Unmodelled, Status::Success),
        }
    }
    Flow::new(state, Status::Success)
}

/// `functions -c old new` copies one. `-M` makes one callable from arithmetic.
fn functions(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    match call.arguments() {
        [flag, old, new] if flag == "-c" => {
            state.functions.extend(
                state.functions.get(old.as_str()).cloned().map(|definitions| (new.as_str(), definitions)),
            );
        }
        [flag, ..] if flag.contains('M') => {
            let code = call.arguments().iter().rev().take(4).fold(String::new(), |code, name| {
                match state.functions.contains_key(name.as_str()) {
                    true => format!("{code}({name} {})\n", shell.unknown(call.span, Cause::Expression)),
                    false => code,
                }
            });
            return either_way(shell.evaluate(Code::inline(Language::Bash, code), call.span, state));
        }
        _ => {}
    }
    shell.unfollowed_output(call, state)
}

/// `zargs [options --] inputs -- command`, which is `xargs` with its input among its arguments.
fn zargs(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let has_options = call.arguments().first().is_some_and(|word| word.starts_with('-'));
    let mut groups = call.arguments().splitn(2 + usize::from(has_options), |word| word == "--");
    let options = if has_options { groups.next() } else { None };
    let (options, inputs, command) =
        (options.unwrap_or_default(), groups.next().unwrap_or_default(), groups.next().unwrap_or_default());
    let missing = Flow::new(state.clone(), Status::Failure);
    let is_plain = options.iter().all(|option| option == "-r");
    if command.is_empty()
        || options.iter().any(|option| option.starts_with("-e") || option.starts_with("--eof"))
    {
        shell.unfollowed_code(&call.argv.join(" "), call.span, &mut state);
        return shell.unfollowed_output(call, state);
    }
    if is_plain || state.functions.contains_key(command.first().map_or("", String::as_str)) {
        let argv = [&[call.name().to_owned()], command, inputs].concat();
        let call = Call { argv: &argv, in_doubt: call.in_doubt || !is_plain, ..call };
        return either_way(precommand(shell, call, state)).join(missing);
    }
    let mut process = shell.process(&mut state, call.span);
    process.context.input =
        Some(Stream::whole(inputs.iter().fold(String::new(), |text, input| text + input + "\0")));
    let exit = process.spawn(&[&["xargs".to_owned(), "-0".to_owned()], options, command].concat());
    shell.finish(state, exit).join(missing)
}
