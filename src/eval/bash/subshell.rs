//! Where a shell ends: subshells and exits. Also code that the running shell parses afresh.

use std::rc::Rc;

use super::options::Opt;
use super::state::{ShellState, State};
use super::{Flow, Frame, Interpreter, JumpKind, Output};
use crate::effect::{Exit, Join, Status, Unreadable};
use crate::eval::flow::join_exits;
use crate::eval::sink::Printed;
use crate::machine::code::Code;
use crate::syntax::{self, Span};

impl Interpreter<'_> {
    /// Runs a shell's whole body. Traps run at each way out separately, since each has its own variables.
    pub(super) fn until_exit(&mut self, state: State, body: impl FnOnce(&mut Self, State) -> Flow) -> Flow {
        let (since, depth) = (self.jumps.len(), state.scopes.len());
        let Flow { succeeded, failed } = body(self, state);
        let jumps = self.jumps.split_off(since.min(self.jumps.len()));
        let ends = [(succeeded, Status::Success), (failed, Status::Failure)]
            .into_iter()
            .filter_map(|(state, status)| Some((state?, status)));
        let ends = ends.chain(jumps.into_iter().map(|jump| (jump.state, jump.status)));
        let mut flows = Vec::new();
        for (state, status) in ends {
            // When a function ends the shell, traps may find its locals gone: in zsh always, in bash after an error.
            let may_be_error = || {
                status.may_fail()
                    && (state.options.get(Opt::ErrExit).or(state.options.get(Opt::NoUnset)).may_succeed()
                        || [":?", "?}"].iter().any(|demand| self.source.text.contains(demand)))
            };
            if !state.traps.is_empty()
                && state.scopes.len() > depth
                && (state.options.is_zsh() || may_be_error())
            {
                let mut outside = state.clone().with_status(status);
                outside.leave_scopes(depth);
                flows.push(self.run_final_traps(outside));
            }
            flows.push(self.run_final_traps(state.with_status(status)));
        }
        join_exits(self.analysis, flows).unwrap_or(Flow::NONE)
    }

    pub(super) fn give_up(&self) -> Flow {
        self.analysis.halt(Unreadable::TooManySteps);
        Flow::NONE
    }

    /// Only what it does to the machine, and what it prints, outlive a subshell.
    pub(super) fn subshell(&mut self, outer: State, body: impl FnOnce(&mut Self, State) -> Flow) -> Flow {
        let inner = Box::new(ShellState { traps: super::trap::inherited(&outer), ..*outer.clone() });
        // In zsh, a `break` in a subshell ends it.
        let loops = if outer.options.is_zsh() { self.frame.loops } else { 0 };
        let flow = self
            .with_frame(Frame { loops, is_child: true, ..self.frame }, |shell| shell.until_exit(inner, body));
        flow.map(|inner| {
            Box::new(ShellState {
                changes: inner.changes,
                printed: inner.printed,
                input: inner.input,
                ..*outer.clone()
            })
        })
    }

    /// Runs a subshell and takes what it prints. `None` if it never ends.
    pub(super) fn capture(
        &mut self,
        state: State,
        output: Output,
        body: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Option<(State, Exit)> {
        self.capture_choosing(state, output, body, |flow| flow)
    }

    /// `choose` may narrow down how the subshell ended before its output is put together.
    pub(super) fn capture_choosing(
        &mut self,
        state: State,
        output: Output,
        body: impl FnOnce(&mut Self, State) -> Flow,
        choose: impl FnOnce(Flow) -> Flow,
    ) -> Option<(State, Exit)> {
        let (printed, before) = (state.printed, state.clone());
        let (flow, sink) = self.with_output(output, |shell| {
            shell.subshell(Box::new(ShellState { printed: Printed::default(), ..*state }), body)
        });
        let Some((state, status)) = choose(flow).merged() else {
            // An endless producer still feeds the next stage, which may well end the pipe.
            let endless = Exit { status: Status::Either, output: sink.finish(Printed::ENDLESS) };
            return (!self.analysis.is_halted()).then_some((before, endless));
        };
        let output = sink.finish(state.printed);
        self.analysis.spend_on_text(output.text.size());
        Some((Box::new(ShellState { printed, ..*state }), Exit { status, output }))
    }

    /// Parses code and runs it in this shell: `eval`, `source`, a trap.
    pub(super) fn evaluate(&mut self, code: Code, span: Span, mut state: State) -> Flow {
        let dialect = state.options.dialect();
        let mut process = self.process(&mut state, span);
        let parsed = process.with_code(code, |process, _, source| {
            let (script, error) = syntax::bash::parse_leading_lines(dialect, &source.text);
            let rejected = error.map(|error| crate::eval::reject(process, source, error.into()));
            (script, Rc::clone(source), rejected.is_some())
        });
        let Some((script, source, is_cut_short)) = parsed else {
            let exit = process.opaque("eval", &[]);
            return self.finish(state, exit);
        };
        // zsh parses all of an `eval` first, so there the lines before an error do not run.
        let skipped = is_cut_short.then(|| state.clone());
        let analysis = self.analysis;
        let flow = analysis
            .in_nested_shell(|| self.with_source(&source, |shell| shell.script(&script, state)))
            .unwrap_or(Flow::NONE);
        let Some(mut state) = skipped
            .map(|skipped| flow.succeeded.iter().chain(&flow.failed).cloned().fold(skipped, Join::join))
        else {
            return flow;
        };
        let exit = self.process(&mut state, span).opaque("eval", &[]);
        self.finish(state, exit)
    }

    /// Runs a function's or a sourced file's body up to its `return`.
    pub(super) fn until_return(&mut self, frame: Frame, body: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let since = self.jumps.len();
        let flow = self.with_frame(Frame { can_return: true, ..frame }, body);
        let returns =
            self.land(since, JumpKind::Return).into_iter().map(|jump| Flow::new(jump.state, jump.status));
        join_exits(self.analysis, returns.collect()).into_iter().fold(flow, Join::join)
    }
}
