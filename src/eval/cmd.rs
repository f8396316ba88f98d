//! The cmd evaluator.
//!
//! cmd works a line at a time: it replaces `%name%`, parses what results, and only as each command runs
//! replaces loop variables and `!name!`. So does this.

mod builtins;
mod conditions;
mod delete;
mod directory;
mod edits;
mod expand;
mod lines;
mod loops;
mod nodes;
mod start;
mod state;
mod transfer;
mod words;

use std::rc::Rc;

use self::lines::{Frame, Script};
use self::state::{List, State};
use super::flow::Flow;
use super::sink::Sink;
use crate::effect::{Exit, Site, Source, Status};
use crate::machine::code::{Code, Launcher};
use crate::machine::{Analysis, Context, Process};
use crate::syntax::cmd::DELAYED_EXPANSION;
use crate::syntax::cmd::command_line::join_legacy;

struct Evaluator<'a> {
    analysis: &'a Analysis<'a>,
    launcher: &'a dyn Launcher,
    /// What cmd was started with. Its input follows pipes and redirections; `State` has the rest that changes.
    context: Context,
    /// `None` if nothing reads what is printed.
    output: Option<Sink>,
    frame: Frame,
    /// The ways that have come to `exit`.
    exited: Flow<State>,
}

/// A plain command, with all its variables replaced.
#[derive(Clone, Copy)]
struct Step<'s> {
    site: &'s Site,
    /// What follows the command's name.
    tail: &'s str,
}

pub fn run(process: &mut Process, code: &Code, source: &Rc<Source>) -> Exit {
    let given = |file: &String| List::arguments(&process.absolute(file), &join_legacy(&code.arguments));
    let given = code.file.as_ref().map(given).unwrap_or_default();
    let state = State::new(process, &given, code.options.iter().any(|option| option == DELAYED_EXPANSION));
    let mut evaluator = Evaluator {
        analysis: process.analysis,
        launcher: process.launcher,
        context: process.context.clone(),
        output: process.context.output_wanted.then(Sink::default),
        frame: Frame::new(Script::new(source, code.file.is_some()), given),
        exited: Flow::NONE,
    };
    let mut flow = evaluator.run_from(0, state);
    flow.absorb(evaluator.exited);
    let Some((state, status)) = flow.merged() else { return Status::Either.into() };
    *process.changes = state.changes;
    Exit { status, output: evaluator.output.map(|sink| sink.finish(state.printed)).unwrap_or_default() }
}

impl<'a> Evaluator<'a> {
    /// It picks a directory, so it belongs inside `each_way`.
    fn process<'s>(&self, state: &'s mut State, site: &Site) -> Process<'s>
    where
        'a: 's,
    {
        let context = Context {
            site: site.clone(),
            directory: state.directory(self.analysis),
            variables: state.scope.variables.clone(),
            output_wanted: self.output.is_some(),
            ..self.context.clone()
        };
        Process { analysis: self.analysis, launcher: self.launcher, changes: &mut state.changes, context }
    }

    /// Runs a step that changes nothing in the shell itself.
    fn perform(
        &mut self,
        mut state: State,
        site: &Site,
        step: impl FnOnce(&mut Process) -> Exit,
    ) -> Flow<State> {
        let exit = step(&mut self.process(&mut state, site));
        if let Some(sink) = &mut self.output {
            sink.write(&mut state.printed, exit.output);
        }
        Flow::new(state, exit.status)
    }
}

#[cfg(test)]
mod tests;
