//! Which commands cmd runs itself, and those of them that change only the shell.

use super::conditions::number;
use super::state::State;
use super::words::{after_switch, first_word, unquoted, words};
use super::{Evaluator, Step, delete, transfer};
use crate::effect::{Cause, Conduct, Exit, Site, Status, Stream};
use crate::eval::flow::Flow;
use crate::machine::Process;
use crate::syntax::cmd::DELIMITERS;
use crate::world::mark::Hole;
use crate::world::mark::Marked;

/// cmd refuses to nest `setlocal` deeper.
const MAX_SAVED_SCOPES: usize = 32;

enum Builtin<'a> {
    /// It changes the shell, or where the script goes on.
    Shell(fn(&mut Evaluator<'a>, State, Step) -> Flow<State>),
    /// It is like a program, but for how it splits its arguments.
    Files(fn(&mut Process, &str) -> Exit),
    /// It changes nothing that matters here.
    Inert,
}

fn builtin<'a>(name: &str) -> Option<Builtin<'a>> {
    Some(match name {
        "call" => Builtin::Shell(Evaluator::call),
        "cd" | "chdir" => Builtin::Shell(Evaluator::cd),
        "copy" => Builtin::Files(transfer::copy),
        "del" | "erase" => Builtin::Files(delete::del),
        "echo" => Builtin::Files(echo),
        "endlocal" => Builtin::Shell(Evaluator::endlocal),
        "exit" => Builtin::Shell(Evaluator::exit),
        "goto" => Builtin::Shell(Evaluator::goto),
        "md" | "mkdir" => Builtin::Files(transfer::md),
        "mklink" => Builtin::Files(transfer::mklink),
        "move" => Builtin::Files(transfer::move_),
        "popd" => Builtin::Shell(Evaluator::popd),
        "pushd" => Builtin::Shell(Evaluator::pushd),
        "rd" | "rmdir" => Builtin::Files(delete::rd),
        "ren" | "rename" => Builtin::Files(transfer::ren),
        "set" => Builtin::Shell(Evaluator::set),
        "setlocal" => Builtin::Shell(Evaluator::setlocal),
        "shift" => Builtin::Shell(Evaluator::shift),
        "start" => Builtin::Shell(Evaluator::start),
        "type" => Builtin::Files(type_),
        "assoc" | "break" | "cls" | "color" | "date" | "dir" | "for" | "ftype" | "if" | "path" | "pause"
        | "prompt" | "rem" | "time" | "title" | "ver" | "verify" | "vol" => Builtin::Inert,
        _ => return None,
    })
}

/// A built-in command needs no blank after its name: `cd..`, `del/q`, `echo.`.
fn split_builtin(line: &str) -> Option<(&str, &str)> {
    let (name, tail) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
    let word = first_word(line).0.to_ascii_lowercase();
    let names_a_program = [".exe", ".com", ".bat", ".cmd"].iter().any(|extension| word.ends_with(extension));
    let ends_the_name = match tail.chars().next() {
        Some('.' | '\\') => !names_a_program,
        Some(next) => DELIMITERS.contains(&next) || "/:+[](\"".contains(next),
        None => true,
    };
    ends_the_name.then_some((name, tail))
}

impl Evaluator<'_> {
    /// Runs a plain command whose variables have all been replaced.
    pub(super) fn dispatch(&mut self, line: &str, mut state: State, site: &Site) -> Flow<State> {
        let line = line.trim_start_matches(DELIMITERS);
        let (name, tail) = split_builtin(line).unwrap_or_default();
        let name = name.to_ascii_lowercase();
        if name != "echo" {
            state.error_level = None;
        }
        if builtin(&name).is_some() {
            self.analysis.note(site, conduct_of(&name, tail));
        }
        match builtin(&name) {
            Some(Builtin::Shell(run)) => run(self, state, Step { site, tail }),
            Some(Builtin::Files(run)) => self.perform(state, site, |process| run(process, tail)),
            Some(Builtin::Inert) => {
                self.perform(state, site, |process| process.unknown_output(&name, &[tail.to_owned()]))
            }
            None if matches!(first_word(line).0.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic()) => {
                self.change_drive(state, Step { site, tail: first_word(line).0 })
            }
            None => self.external(line, state, site),
        }
    }

    fn set(&mut self, mut state: State, step: Step) -> Flow<State> {
        if let Some(expressions) = after_switch(step.tail, "/a") {
            self.calculate(&mut state, &unquoted(expressions), step.site);
            return Flow::new(state, Status::Success);
        }
        let prompt = after_switch(step.tail, "/p");
        let text = prompt.unwrap_or(step.tail).trim_start_matches(DELIMITERS);
        let opened = text.strip_prefix('"');
        let text = opened.map_or(text, |rest| rest.rsplit_once('"').map_or(rest, |(inside, _)| inside));
        let Some((name, value)) = text.split_once('=') else {
            return self.perform(state, step.site, |process| process.unknown_output("set", &[]));
        };
        if prompt.is_none() {
            state.set(self.analysis, name, value);
            return Flow::new(state, Status::Success);
        }
        let input = self.process(&mut state, step.site).input();
        let unknown = || self.analysis.unknown_from(step.site, Cause::Input, [input.text.marked()]).text();
        let line = input.exact().and_then(|text| text.lines().next()).map_or_else(unknown, str::to_owned);
        state.set(self.analysis, name, &line);
        Flow::new(state, Status::Either)
    }

    /// Arithmetic is not done: its result is some number, which cannot lead out of a folder.
    fn calculate(&self, state: &mut State, expressions: &str, site: &Site) {
        for (nth, (target, value)) in expressions.split(',').filter_map(|it| it.split_once('=')).enumerate() {
            let name = target.trim_matches(|c: char| c.is_whitespace() || "+-*/%&|^<>(".contains(c));
            let constant = number(value.trim()).filter(|_| name == target.trim());
            let some_number = || self.analysis.hole(site, Hole::Number, nth).to_string();
            state.set(self.analysis, name, &constant.map_or_else(some_number, |value| value.to_string()));
        }
    }

    fn setlocal(&mut self, mut state: State, step: Step) -> Flow<State> {
        if state.saved.len() < MAX_SAVED_SCOPES {
            state.saved.push(state.scope.clone());
        }
        for word in words(step.tail) {
            match unquoted(word).to_ascii_lowercase().as_str() {
                "enabledelayedexpansion" => state.scope.delayed_expansion = Status::Success,
                "disabledelayedexpansion" => state.scope.delayed_expansion = Status::Failure,
                _ => {}
            }
        }
        Flow::new(state, Status::Success)
    }

    fn endlocal(&mut self, mut state: State, _: Step) -> Flow<State> {
        if let Some(scope) = state.saved.pop() {
            state.scope = scope;
        }
        Flow::new(state, Status::Success)
    }

    fn shift(&mut self, mut state: State, step: Step) -> Flow<State> {
        let from = after_switch(step.tail, "/").and_then(|index| index.trim().parse().ok()).unwrap_or(0);
        state.arguments = state.arguments.map(|arguments| {
            self.analysis.spend(arguments.items().len() / 8);
            arguments.without(from)
        });
        Flow::new(state, Status::Success)
    }

    fn exit(&mut self, state: State, step: Step) -> Flow<State> {
        let only_this_file = after_switch(step.tail, "/b");
        let status = number(only_this_file.unwrap_or(step.tail).trim()).map(|code| code == 0);
        let ended = if only_this_file.is_some() { &mut self.frame.returned } else { &mut self.exited };
        ended.absorb(Flow::new(state, status.into()));
        Flow::NONE
    }
}

fn echo(_: &mut Process, tail: &str) -> Exit {
    let is_setting = ["on", "off"].iter().any(|setting| tail.trim().eq_ignore_ascii_case(setting));
    Exit::printing(if is_setting {
        Stream::default()
    } else {
        Stream::line(tail.get(1..).unwrap_or_default())
    })
}

fn type_(process: &mut Process, tail: &str) -> Exit {
    match words(tail).map(unquoted).collect::<Vec<_>>().as_slice() {
        [file] if process.context.output_wanted => {
            Exit { status: Status::Either, output: process.contents(file) }
        }
        files => process.unknown_output("type", files),
    }
}

/// `tail` is the text after the name.
fn conduct_of(name: &str, tail: &str) -> Conduct {
    use Conduct::{Changes, Looks, Unknown};
    match name {
        "copy" | "del" | "erase" | "md" | "mkdir" | "mklink" | "move" | "rd" | "rmdir" | "ren" | "rename" => {
            Changes
        }
        "assoc" | "ftype" if tail.contains('=') || !tail.is_exact() => Changes,
        "date" | "time" if !tail.trim().eq_ignore_ascii_case("/t") => Changes,
        "path" if !tail.trim().is_empty() => Unknown,
        _ => Looks,
    }
}
