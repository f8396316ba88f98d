//! Starting programs, batch files and subroutines.

use std::mem::{replace, take};
use std::rc::Rc;

use super::lines::{Frame, Script};
use super::state::{List, State};
use super::words::{first_word, unquoted};
use super::{Evaluator, Step};
use crate::effect::{Exit, Join, OneOf, Site, Status};
use crate::eval::flow::Flow;
use crate::machine::code::Language;
use crate::machine::script::{self, Purpose};
use crate::machine::{Located, Process};
use crate::programs::{is_modelled, program_name};
use crate::syntax::cmd::command_line::split;
use crate::world::mark::Marked;
use crate::world::spelling::wildcard::has_wildcard;
use crate::world::view::Follow;

const BATCH_EXTENSIONS: [&str; 2] = [".bat", ".cmd"];

/// cmd leaves wildcards to the program. These ports of Unix tools expand them.
const EXPANDS_WILDCARDS: [&str; 4] = ["rm", "shred", "truncate", "mv"];

impl Evaluator<'_> {
    pub(super) fn external(&mut self, line: &str, mut state: State, site: &Site) -> Flow<State> {
        let (mut word, mut tail) = first_word(line);
        // `cmd/c`
        let is_cmd = |name: &str| program_name(name) == "cmd";
        if let Some(slash) = word.find('/').filter(|&slash| word.get(..slash).is_some_and(is_cmd)) {
            (word, tail) = line.split_at(slash);
        }
        let program = unquoted(word);
        let batch = batch_file(&self.process(&mut state, site), &program);
        match batch {
            Some(file) => self.batch(&file, state, Step { site, tail }),
            None => self.perform(state, site, |process| spawn(process, &program, tail)),
        }
    }

    /// A batch file runs in this shell, so its variables and its directory outlast it.
    /// Without `call` it would never return; it is taken to.
    fn batch(&mut self, file: &str, state: State, step: Step) -> Flow<State> {
        let mut outer = state.clone();
        let mut process = self.process(&mut outer, step.site);
        let arguments = List::arguments(&process.absolute(file), step.tail);
        let code = script::load(&process, file, Some(Language::Cmd), Purpose::Source);
        let flow = code.ok().and_then(|code| {
            process.with_code(code, |_, _, source| {
                self.subroutine(Script::new(source, true), 0, arguments, &state)
            })
        });
        flow.unwrap_or_else(|| {
            self.perform(state, step.site, |process| process.opaque(file, &split(step.tail)))
        })
    }

    fn subroutine(
        &mut self,
        script: Rc<Script>,
        start: usize,
        arguments: List,
        caller: &State,
    ) -> Flow<State> {
        let analysis = self.analysis;
        let state = State { arguments: OneOf::just(arguments.clone()), saved: Vec::new(), ..caller.clone() };
        let outer = replace(&mut self.frame, Frame::new(script, arguments));
        let flow = analysis.deeper(|| self.run_from(start, state)).unwrap_or(Flow::NONE);
        self.frame = outer;
        flow.map(|mut end| {
            // Its `setlocal`s end with it.
            let scope = take(&mut end.saved).into_iter().next().unwrap_or_else(|| end.scope.clone());
            State { scope, saved: caller.saved.clone(), arguments: caller.arguments.clone(), ..end }
        })
    }

    pub(super) fn call(&mut self, mut state: State, step: Step) -> Flow<State> {
        let analysis = self.analysis;
        let line = self.expand_again(&mut state, step.tail, step.site);
        let (label, tail) = first_word(&line);
        if !label.starts_with(':') {
            return analysis.deeper(|| self.dispatch(&line, state, step.site)).unwrap_or(Flow::NONE);
        }
        // `%~dp0` goes on naming the file.
        let file = self.frame.given.get(0).cloned().unwrap_or_default();
        let (script, arguments) = (Rc::clone(&self.frame.script), List::arguments(file.marked(), tail));
        let starts = self.frame.find_label(label).into_iter();
        let flows = starts.map(|start| self.subroutine(Rc::clone(&script), start, arguments.clone(), &state));
        flows.reduce(Join::join).unwrap_or_else(|| Flow::new(state, Status::Failure))
    }

    pub(super) fn start(&mut self, state: State, step: Step) -> Flow<State> {
        let analysis = self.analysis;
        let (folder, line) = started_command(step.tail);
        let flow = self.in_child_shell(state, |this, state| {
            let entered = match folder {
                Some(folder) => this.enter(state, &unquoted(folder), step.site),
                None => Flow::new(state, Status::Success),
            };
            entered.and_then(|state| {
                analysis.deeper(|| this.dispatch(line, state, step.site)).unwrap_or(Flow::NONE)
            })
        });
        flow.merged().map_or(Flow::NONE, |(state, _)| Flow::new(state, Status::Either))
    }
}

/// The folder of `/d`, and what is left after the switches. The first quoted word is the window's title.
fn started_command(mut tail: &str) -> (Option<&str>, &str) {
    let (mut folder, mut has_title) = (None, false);
    loop {
        let (word, mut rest) = first_word(tail);
        match word.to_ascii_lowercase().as_str() {
            "/d" => (folder, rest) = (Some(first_word(rest).0), first_word(rest).1),
            "/node" | "/affinity" | "/machine" => rest = first_word(rest).1,
            switch if switch.starts_with("/d") => folder = word.get(2..),
            switch if switch.starts_with('/') => {}
            title if title.starts_with('"') && !has_title => has_title = true,
            _ => return (folder, tail),
        }
        tail = rest;
    }
}

fn without_batch_extension(program: &str) -> Option<&str> {
    let (stem, extension) = program.split_at_checked(program.len().checked_sub(".bat".len())?)?;
    BATCH_EXTENSIONS.iter().any(|batch| extension.eq_ignore_ascii_case(batch)).then_some(stem)
}

/// cmd looks in the current folder before the `PATH`, and supplies the extension.
fn batch_file(process: &Process, program: &str) -> Option<String> {
    let stem = without_batch_extension(program);
    // `node_modules\.bin\rimraf.cmd` only starts the program of that name.
    let is_shim = program.contains("node_modules") && is_modelled(stem.unwrap_or(program));
    if program.is_empty() || !program.is_exact() || is_shim {
        return None;
    }
    process.analysis.needed_world()?;
    let extensions = if stem.is_some() { &[""][..] } else { &BATCH_EXTENSIONS };
    let may_be_there = |file: &String| {
        let found = process.locate(file, Follow::Always);
        matches!(found, Located::Found(found) if !found.entries.is_empty())
    };
    extensions.iter().map(|extension| format!("{program}{extension}")).find(may_be_there)
}

fn spawn(process: &mut Process, program: &str, tail: &str) -> Exit {
    let program = without_batch_extension(program).unwrap_or(program);
    let expands = EXPANDS_WILDCARDS.contains(&program_name(program).as_str());
    let mut argv = vec![program.to_owned()];
    for argument in split(tail) {
        let matches =
            if expands && has_wildcard(&argument) { process.matching_paths(&argument) } else { Vec::new() };
        argv.extend(if matches.is_empty() { vec![argument] } else { matches });
    }
    process.context.raw_arguments = Some(tail.into());
    process.spawn(&argv)
}
