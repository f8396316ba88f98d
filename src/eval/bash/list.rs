//! Lists, `&&` and `||`, and pipelines.

use std::rc::Rc;

use super::options::Opt;
use super::state::{Definition, Input, State};
use super::{Flow, Interpreter, JumpKind, Output};
use crate::effect::{Join, OneOf, Status};
use crate::eval::flow::join_exits;
use crate::programs;
use crate::syntax::Span;
use crate::syntax::bash::ast::{Argument, Command, CommandKind, Connector, List, Pipeline, Statement};

const LEAST_PIPE_BYTES: usize = 4096;

impl Interpreter<'_> {
    pub(super) fn list(&mut self, list: &List, state: State) -> Flow {
        self.statements(&list.statements, state)
    }

    /// Like `list`, for a whole text, which is as far as an error reaches.
    pub(super) fn script(&mut self, script: &List, state: State) -> Flow {
        let (source, is_zsh) = (Rc::clone(&self.source), state.options.is_zsh());
        let shares_line = |before: &Statement, next: &Statement| {
            is_zsh || !Span::new(before.span.end, next.span.start).slice(&source.text).contains('\n')
        };
        let mut flow = Flow::new(state, Status::Success);
        for (index, line) in script.statements.chunk_by(shares_line).enumerate() {
            let Some((mut state, status)) = flow.merged() else { return Flow::NONE };
            if let (Some(first), Some(last)) = (line.first(), line.last()) {
                self.doubt_aliases_in(Span::new(first.span.start, last.span.end), &mut state);
            }
            let since = self.jumps.len();
            flow = self.statements(line, if index > 0 { state.with_status(status) } else { state });
            let erred =
                self.land(since, JumpKind::Error).into_iter().map(|jump| Flow::new(jump.state, jump.status));
            flow.absorb(join_exits(self.analysis, erred.collect()).unwrap_or(Flow::NONE));
        }
        flow
    }

    fn statements(&mut self, statements: &[Statement], state: State) -> Flow {
        let mut flow = Flow::new(state, Status::Success);
        for (index, statement) in statements.iter().enumerate() {
            let Some((mut state, status)) = flow.merged().filter(|_| self.analysis.spend(1)) else {
                return Flow::NONE;
            };
            if index > 0 {
                state.status = status;
            }
            flow = if statement.background {
                self.background(statement, state)
            } else {
                self.chain(statement, state)
            };
        }
        flow
    }

    /// What it changes may or may not have happened by the time of the next step.
    fn background(&mut self, statement: &Statement, state: State) -> Flow {
        let after = self.subshell(state.clone(), |shell, state| shell.chain(statement, state));
        Flow::new(
            after.merged().into_iter().fold(state, |state, (after, _)| state.join(after)),
            Status::Success,
        )
    }

    fn chain(&mut self, statement: &Statement, state: State) -> Flow {
        let mut flow = self.link(&statement.first, statement.rest.is_empty(), state);
        for (index, (connector, pipeline)) in statement.rest.iter().enumerate() {
            let is_last = index + 1 == statement.rest.len();
            flow = match connector {
                Connector::And => {
                    flow.and_then(|state| self.link(pipeline, is_last, state.with_status(Status::Success)))
                }
                Connector::Or => {
                    flow.or_else(|state| self.link(pipeline, is_last, state.with_status(Status::Failure)))
                }
            };
        }
        flow
    }

    fn link(&mut self, pipeline: &Pipeline, is_last: bool, state: State) -> Flow {
        if pipeline.negated {
            let since = self.jumps.len();
            let flow = self.tested(|shell| shell.stages(&pipeline.commands, state)).negated();
            // Whether `! break` and `! return` are negated depends on the shell.
            for jump in self
                .jumps
                .iter_mut()
                .skip(since)
                .filter(|jump| !matches!(jump.kind, JumpKind::Error | JumpKind::Exit))
            {
                (jump.status, jump.state.status) = (Status::Either, Status::Either);
            }
            // In zsh, `set -e` applies to `! eval true`.
            let may_exit =
                |state: &&State| state.options.is_zsh() && state.options.get(Opt::ErrExit).may_succeed();
            flow.failed.iter().filter(may_exit).for_each(|state| self.may_die(state));
            return flow;
        }
        if !is_last {
            return self.tested(|shell| shell.stages(&pipeline.commands, state));
        }
        let flow = self.stages(&pipeline.commands, state);
        match pipeline.commands.as_slice() {
            _ if self.frame.is_tested => flow,
            // A compound command that fails has already had its chance to end the shell, unless a redirection failed.
            [only] if is_compound(only) && only.redirects.is_empty() => flow,
            [only] if is_compound(only) => {
                let ended = flow.failed.clone().map_or(Flow::NONE, |state| self.fail(pipeline, state));
                flow.join(ended)
            }
            _ => flow.or_else(|state| self.fail(pipeline, state)),
        }
    }

    fn fail(&mut self, pipeline: &Pipeline, state: State) -> Flow {
        let Some(state) = self.run_error_trap(state) else { return Flow::NONE };
        let may_be_spared = match pipeline.commands.last() {
            // To a plain `sh`, `[[ a && b ]]` is two commands, and the first may fail.
            Some(Command { kind: CommandKind::Test(_), .. }) => {
                state.options.get(Opt::MaybePlain).may_succeed()
            }
            last => {
                state.options.is_zsh()
                    && last.is_some_and(|last| is_compound(last) || calls_negating_function(last, &state))
            }
        };
        let exits = state.options.get(Opt::ErrExit);
        if exits.may_succeed() {
            self.jump(JumpKind::Exit, state.clone(), Status::Failure);
        }
        if exits.may_fail() || may_be_spared { Flow::new(state, Status::Failure) } else { Flow::NONE }
    }

    fn stages(&mut self, commands: &[Command], mut state: State) -> Flow {
        let Some((last, earlier)) = commands.split_last() else { return Flow::new(state, Status::Success) };
        if earlier.is_empty() {
            return self.command(last, state);
        }
        state = self.may_run_trap("DEBUG", state);
        let ends_idle = self.output.sink.is_none() || self.output.is_idle;
        let last_consumer = commands.iter().rposition(|command| self.acts_on_input(command, &state));
        let mut outer_input = None;
        let mut all_earlier = Status::Success;
        for (index, (command, next)) in earlier.iter().zip(commands.iter().skip(1)).enumerate() {
            let is_idle = ends_idle && last_consumer.is_none_or(|consumer| consumer <= index);
            let output = Output { is_idle, ..Output::captured_if(true) };
            let before = state.input.clone();
            let Some((after, exit)) =
                self.capture(state, output, |shell, state| shell.stage(command, next, state))
            else {
                return Flow::NONE;
            };
            if index == 0 {
                // What `read x | :` has taken is gone.
                outer_input = after.input.clone().or(before);
            }
            // A writer is killed if its reader ends first, as in `seq 100000 | head -1`.
            let fits_the_pipe = exit.output.text.known().is_some_and(|text| text.len() <= LEAST_PIPE_BYTES);
            all_earlier = all_earlier.and(exit.status).and(fits_the_pipe.then_some(true).into());
            // zsh sends the output of `echo a > file | cat` to both.
            let is_shared =
                after.options.is_zsh() && command.redirects.iter().any(super::redirect::takes_output);
            let output = if is_shared { self.unknown_input(command.span) } else { exit.output };
            state = after.with_input(Some(Input::new(output)));
        }
        // In zsh, `false | x=1` fails.
        let may_keep_status = state.options.is_zsh()
            && matches!(&last.kind, CommandKind::Simple(simple) if simple.arguments.is_empty());
        let pipefail = state.options.get(Opt::PipeFail);
        let run_last = |shell: &mut Self| match state.options.get(Opt::LastPipe) {
            Status::Success => shell.command(last, state),
            _ => shell.subshell(state, |shell, state| shell.command(last, state)),
        };
        self.scoped(run_last, |_, state| state.input = outer_input.clone()).and_then(|state| {
            // The last stage may have changed the option.
            let status = all_earlier.or(!pipefail.join(state.options.get(Opt::PipeFail)));
            Flow::new(state, if may_keep_status { all_earlier.join(Status::Success) } else { status })
        })
    }

    /// Runs a command whose output goes to `next`. After `|&`, so do its messages.
    fn stage(&mut self, command: &Command, next: &Command, state: State) -> Flow {
        let diversions = self.diversions;
        let flow = self.command(command, state);
        let merges = Span::new(command.span.end, next.span.start).slice(&self.source.text).contains("|&");
        self.printing_unknown_if(
            merges && self.writes_errors(command, diversions, flow.status()),
            command.span,
            flow,
        )
    }

    /// `false` for a stage that at most passes its input on.
    fn acts_on_input(&self, command: &Command, state: &State) -> bool {
        let CommandKind::Simple(simple) = &command.kind else { return true };
        let Some(Argument::Word(word)) = simple.arguments.first() else { return true };
        let keeps_output = command.redirects.iter().any(|redirect| self.is_named_again(&redirect.target));
        keeps_output
            || word.as_bare().is_none_or(|name| {
                state.functions.contains_key(name)
                    || super::builtins::find(name, state.options.dialect()).is_some()
                    || super::alias::may_apply(name, state)
                    || programs::acts_on_input(name, simple.arguments.iter().skip(1).map(bare_text))
            })
    }
}

fn bare_text(argument: &Argument) -> Option<&str> {
    match argument {
        Argument::Word(word) => word.as_bare(),
        _ => None,
    }
}

/// In zsh, `set -e` spares the call of `f() { ! true; }`.
fn calls_negating_function(command: &Command, state: &State) -> bool {
    let CommandKind::Simple(simple) = &command.kind else { return false };
    let definitions = simple.arguments.first().and_then(bare_text).and_then(|name| state.functions.get(name));
    definitions.into_iter().flat_map(OneOf::possibilities).any(|definition| {
matches!(definition, Definition::Parsed(body, source) if body.span.slice(&source.text).contains("! "))
})
}

fn is_compound(command: &Command) -> bool {
    !matches!(
        command.kind,
        CommandKind::Simple(_) | CommandKind::Subshell(_) | CommandKind::Test(_) | CommandKind::Arithmetic(_)
    )
}
