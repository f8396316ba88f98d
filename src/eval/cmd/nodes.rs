//! Chains, blocks, pipes and redirections.

use std::mem::{replace, take};

use super::Evaluator;
use super::lines::ways_into;
use super::state::State;
use super::words::unquoted;
use crate::effect::{Join, Site, Status, Stream};
use crate::eval::flow::Flow;
use crate::eval::sink::Sink;
use crate::machine::Write;
use crate::syntax::cmd::ast::{Command, Mode, Node, Operator, Redirection, Simple};
use crate::world::spelling::Spelled;

impl Evaluator<'_> {
    pub(super) fn node(&mut self, node: &Node, state: State) -> Flow<State> {
        let analysis = self.analysis;
        let site = self.frame.site(node.span);
        let each_way = || Flow::each_way(analysis, &state, |state| self.command(&node.command, state, &site));
        let flow = analysis.step(&site, || analysis.deeper(each_way).unwrap_or(Flow::NONE));
        flow.unwrap_or_else(|| {
            self.perform(state.after_unknown_step(analysis, site.text()), &site, |process| {
                process.opaque("the step", &[])
            })
        })
    }

    fn command(&mut self, command: &Command, state: State, site: &Site) -> Flow<State> {
        match command {
            Command::Chain(Operator::Then, nodes) => self.sequence(nodes, state),
            Command::Chain(Operator::And, nodes) => (nodes.iter())
                .fold(Flow::new(state, Status::Success), |flow, node| {
                    flow.and_then(|it| self.node(node, it))
                }),
            Command::Chain(Operator::Or, nodes) => (nodes.iter())
                .fold(Flow::new(state, Status::Failure), |flow, node| flow.or_else(|it| self.node(node, it))),
            Command::Chain(Operator::Pipe, stages) => self.pipe(stages, state),
            Command::Block { lines, redirections } => {
                self.redirected(redirections, state, site, |this, state| this.sequence(lines, state))
            }
            Command::Simple(simple) => self.redirected(&simple.redirections, state, site, |this, state| {
                this.simple(simple, state, site)
            }),
            Command::If { arms, otherwise } => self.conditional(arms, otherwise.as_deref(), state, site),
            Command::For(repetition) => self.repetition(repetition, state, site),
            Command::Remark => Flow::new(state, Status::Success),
        }
    }

    fn sequence(&mut self, nodes: &[Node], state: State) -> Flow<State> {
        nodes.iter().fold(Flow::new(state, Status::Success), |flow, node| {
            let ways = ways_into(flow, self.frame.site(node.span).text());
            ways.into_iter().map(|state| self.node(node, state)).fold(Flow::NONE, Join::join)
        })
    }

    fn simple(&mut self, simple: &Simple, mut state: State, site: &Site) -> Flow<State> {
        let name = self.resolve(&mut state, &simple.name.value, site);
        let tail = self.resolve(&mut state, &simple.tail.value, site);
        self.dispatch(&(name + &tail), state, site)
    }

    fn pipe(&mut self, stages: &[Node], mut state: State) -> Flow<State> {
        let Some((last, feeders)) = stages.split_last() else { return Flow::NONE };
        let mut input = self.context.input.clone();
        for stage in feeders {
            let (flow, output) = self.captured(true, state, |this, state| this.stage(stage, input, state));
            let Some((after, _)) = flow.merged() else { return Flow::NONE };
            (state, input) = (after, Some(output));
        }
        self.stage(last, input, state)
    }

    fn stage(&mut self, stage: &Node, input: Option<Stream>, state: State) -> Flow<State> {
        self.fed(input, |this| this.in_child_shell(state, |this, state| this.node(stage, state)))
    }

    /// Only what `body` does to files, and what it prints, outlasts it.
    pub(super) fn in_child_shell(
        &mut self,
        state: State,
        body: impl FnOnce(&mut Self, State) -> Flow<State>,
    ) -> Flow<State> {
        let exited = replace(&mut self.exited, Flow::NONE);
        let returned = replace(&mut self.frame.returned, Flow::NONE);
        let waiting = take(&mut self.frame.waiting);
        let mut flow = body(self, state.clone());
        flow.absorb(replace(&mut self.exited, exited));
        flow.absorb(replace(&mut self.frame.returned, returned));
        replace(&mut self.frame.waiting, waiting).into_values().for_each(|jumped| flow.absorb(jumped));
        flow.map(|end| State {
            changes: end.changes,
            printed: end.printed,
            error_level: None,
            ..state.clone()
        })
    }

    fn fed<R>(&mut self, input: Option<Stream>, body: impl FnOnce(&mut Self) -> R) -> R {
        let outer = replace(&mut self.context.input, input);
        let result = body(self);
        self.context.input = outer;
        result
    }

    /// Keeps what `body` prints from the shell's own output, and gives it if it is `wanted`.
    fn captured(
        &mut self,
        wanted: bool,
        mut state: State,
        body: impl FnOnce(&mut Self, State) -> Flow<State>,
    ) -> (Flow<State>, Stream) {
        let outer = replace(&mut self.output, wanted.then(Sink::default));
        let before = take(&mut state.printed);
        let mut printed = None;
        let flow = body(self, state).map(|mut end| {
            printed = printed.join(Some(replace(&mut end.printed, before)));
            end
        });
        let sink = replace(&mut self.output, outer);
        (flow, sink.map(|sink| sink.finish(printed.unwrap_or_default())).unwrap_or_default())
    }

    /// cmd skips a command whose file it cannot open. It is taken to run all the same.
    fn redirected(
        &mut self,
        redirections: &[Redirection],
        mut state: State,
        site: &Site,
        body: impl FnOnce(&mut Self, State) -> Flow<State>,
    ) -> Flow<State> {
        let mut input = self.context.input.clone();
        let (mut file, mut emptied) = (None, None);
        for Redirection { handle, mode, target } in redirections {
            let path = unquoted(&self.resolve(&mut state, &target.value, site));
            let mut process = self.process(&mut state, site);
            match mode {
                Mode::Read => input = Some(process.contents(&path)),
                Mode::Write if *handle == 1 => emptied = Some(process.empty_for_output(&path).1),
                Mode::Write => drop(process.write(&path, Write::Replace, Some(""))),
                Mode::Append => drop(process.write(&path, Write::Append, Some(""))),
                Mode::Duplicate => {}
            }
            if *handle == 1 {
                let is_file = *mode != Mode::Duplicate && process.spell(&path) != Spelled::Device;
                file = is_file.then(|| process.absolute(&path));
            }
        }
        let body = |this: &mut Self, state| this.fed(input, |this| body(this, state));
        if redirections.iter().all(|redirection| redirection.handle != 1) {
            return body(self, state);
        }
        let (flow, output) = self.captured(file.is_some(), state, body);
        let Some(file) = file else { return flow };
        if let Some(emptied) = emptied {
            emptied.judge(self.analysis, &output);
        }
        flow.map(|mut state| {
            self.process(&mut state, site).write(&file, Write::Append, Some(output.text.marked()));
            state
        })
    }
}
