//! Lists, `&&` and `||`, and pipelines.

use std::rc::Rc;

use super::options::Opt;
use super::state::{Input, State};
use super::{Flow, Interpreter, JumpKind, Output};
use crate::effect::{Join, Status};
use crate::eval::flow::join_exits;
use crate::programs;
use crate::syntax::Span;
use crate::syntax::bash::ast::{Argument, Command, CommandKind, Connector, List, Pipeline, Statement};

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
            let Some((state, status)) = flow.merged() else { return Flow::NONE };
            let since = self.jumps.len();
            flow = self.statements(line, if index > 0 { State { status, ..state } } else { state });
            let erred = self.land(since, JumpKind::Error).into_iter().map(|jump| jump.state).collect();
            flow.absorb(Flow { succeeded: None, failed: join_exits(self.analysis, erred) });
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
                Connector::And => flow.and_then(|state| {
                    self.link(pipeline, is_last, State { status: Status::Success, ..state })
                }),
                Connector::Or => flow.or_else(|state| {
                    self.link(pipeline, is_last, State { status: Status::Failure, ..state })
                }),
            };
        }
        flow
    }

    fn link(&mut self, pipeline: &Pipeline, is_last: bool, state: State) -> Flow {
        if pipeline.negated {
            return self.tested(|shell| shell.stages(&pipeline.commands, state)).negated();
        }
        if !is_last {
            return self.tested(|shell| shell.stages(&pipeline.commands, state));
        }
        let flow = self.stages(&pipeline.commands, state);
        // A compound command that fails has already had its chance to end the shell.
        let is_exempt =
            self.frame.is_tested || matches!(pipeline.commands.as_slice(), [only] if is_compound(only));
        if is_exempt { flow } else { flow.or_else(|state| self.fail(pipeline, state)) }
    }

    fn fail(&mut self, pipeline: &Pipeline, state: State) -> Flow {
        let Some(state) = self.run_error_trap(state) else { return Flow::NONE };
        let may_be_spared = match pipeline.commands.last() {
            // To a plain `sh`, `[[ a && b ]]` is two commands, and the first may fail.
            Some(Command { kind: CommandKind::Test(_), .. }) => {
                state.options.get(Opt::MaybePlain).may_succeed()
            }
            last => state.options.is_zsh() && last.is_some_and(is_compound),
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
        let ends_idle = self.output.sink.is_none() || self.output.is_idle;
        let last_consumer = commands.iter().rposition(|command| self.acts_on_input(command, &state));
        let outer_input = state.input.clone();
        let mut all_earlier = Status::Success;
        for (index, command) in earlier.iter().enumerate() {
            let is_idle = ends_idle && last_consumer.is_none_or(|consumer| consumer <= index);
            let output = Output { is_idle, ..Output::captured_if(true) };
            let Some((after, exit)) =
                self.capture(state, output, |shell, state| shell.command(command, state))
            else {
                return Flow::NONE;
            };
            // zsh sends the output of `echo a > file | cat` to both.
            let is_shared =
                after.options.is_zsh() && command.redirects.iter().any(super::redirect::takes_output);
            let output = if is_shared { self.unknown_input(command.span) } else { exit.output };
            state = State { input: Some(Input::new(output)), ..after };
            all_earlier = all_earlier.and(exit.status);
        }
        let pipefail = state.options.get(Opt::PipeFail);
        let run_last = |shell: &mut Self| match state.options.get(Opt::LastPipe) {
            Status::Success => shell.command(last, state),
            _ => shell.subshell(state, |shell, state| shell.command(last, state)),
        };
        self.scoped(run_last, |_, state| state.input = outer_input.clone())
            .and_then(|state| Flow::new(state, all_earlier.or(!pipefail)))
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

fn is_compound(command: &Command) -> bool {
    !matches!(
        command.kind,
        CommandKind::Simple(_) | CommandKind::Subshell(_) | CommandKind::Test(_) | CommandKind::Arithmetic(_)
    )
}
