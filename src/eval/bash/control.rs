//! Compound commands: conditions, loops and `case`.

use std::rc::Rc;

use super::options::Opt;
use super::state::{Definition, Input, State};
use super::variable::Held;
use super::{Flow, Frame, Interpreter, JumpKind};
use crate::effect::{Cause, Join, OneOf, Status, Stream};
use crate::eval::flow::{Fixpoint, Turn, join_all};
use crate::syntax::Span;
use crate::syntax::bash::ast::{Argument, Branch, CaseArm, CaseEnd, Command, CommandKind, List, Word};
use crate::world::mark::Marked;

/// The states that one turn of a loop leads to.
struct Outcome {
    next: Option<State>,
    left: Option<State>,
}

impl Interpreter<'_> {
    pub(super) fn command(&mut self, command: &Command, state: State) -> Flow {
        let (analysis, site, since) = (self.analysis, self.site(command.span), self.jumps.len());
        let run = |shell: &mut Self| match &command.kind {
            CommandKind::Simple(simple) => {
                shell.each_way(&state, |shell, state| shell.simple(command, simple, state))
            }
            _ if command.redirects.is_empty() => shell.compound(command, state.clone()),
            _ => shell.each_way(&state, |shell, state| {
                shell.redirected(command, state, |shell, state| shell.compound(command, state))
            }),
        };
        analysis.step(&site, || analysis.deeper(|| run(self)).unwrap_or(Flow::NONE)).unwrap_or_else(|| {
            self.jumps.truncate(since);
            self.unknown_step(command.span, state)
        })
    }

    fn compound(&mut self, command: &Command, state: State) -> Flow {
        let is_extension = matches!(command.kind, CommandKind::Arithmetic(_) | CommandKind::Test(_));
        let not_found =
            (is_extension && state.options.get(Opt::MaybePlain).may_succeed()).then(|| state.clone());
        self.construct(command, state).join(Flow { succeeded: None, failed: not_found })
    }

    fn construct(&mut self, command: &Command, mut state: State) -> Flow {
        match &command.kind {
            CommandKind::Simple(_) => self.command(command, state),
            CommandKind::Group(body) => self.list(body, state),
            CommandKind::Subshell(body) => self.subshell(state, |shell, state| shell.list(body, state)),
            CommandKind::If { branches, otherwise } => self.conditional(branches, otherwise.as_ref(), state),
            CommandKind::While { until, branch } => self.while_loop(branch, *until, state),
            CommandKind::For { name, words, body } => self
                .each_way(&state, |shell, state| shell.for_loop(name, words.as_deref(), body, false, state)),
            CommandKind::Select { name, words, body } => self
                .each_way(&state, |shell, state| shell.for_loop(name, words.as_deref(), body, true, state)),
            CommandKind::ArithmeticFor { init, condition, step, body } => {
                self.counting_loop(init, condition, step, body, state)
            }
            CommandKind::Case { subject, arms } => {
                self.each_way(&state, |shell, state| shell.case(subject, arms, state))
            }
            CommandKind::Arithmetic(word) => self.arithmetic_command(word, state),
            CommandKind::Test(test) => self.test(test, state),
            CommandKind::Function { name, body } => {
                state.functions.insert(
                    name.as_str().into(),
                    OneOf::just(Definition::Parsed(Rc::clone(body), Rc::clone(&self.source))),
                );
                Flow::new(state, Status::Success)
            }
            CommandKind::Coproc(inner) => {
                let after = self.subshell(State { input: None, ..state.clone() }, |shell, state| {
                    shell.command(inner, state)
                });
                after.join(Flow::new(state, Status::Success))
            }
        }
    }

    fn conditional(&mut self, branches: &[Branch], otherwise: Option<&List>, state: State) -> Flow {
        let mut flow = Flow::NONE;
        let mut untaken = Some(state);
        for branch in branches {
            let Some(state) = untaken.take() else { break };
            let tested = self.tested(|shell| shell.list(&branch.condition, state));
            untaken = tested.failed.map(|state| State { status: Status::Failure, ..state });
            flow.absorb(tested.succeeded.map_or(Flow::NONE, |state| {
                self.list(&branch.body, State { status: Status::Success, ..state })
            }));
        }
        flow.join(match (untaken, otherwise) {
            (Some(state), Some(otherwise)) => self.list(otherwise, state),
            (state, _) => Flow { succeeded: state, failed: None },
        })
    }

    /// One turn: the condition, then the body, with their `break`s and `continue`s.
    fn turn(&mut self, condition: impl FnOnce(&mut Self) -> Flow, body: &List) -> (Outcome, Turn) {
        let (since, depth) = (self.jumps.len(), self.frame.loops + 1);
        let (ended, finished) = self.with_frame(Frame { loops: depth, ..self.frame }, |shell| {
            let tested = shell.tested(condition);
            (tested.failed, tested.succeeded.and_then(|state| shell.list(body, state).merged()))
        });
        let finished = finished.map(|(state, status)| State { status, ..state });
        let mut landed = |kind| join_all(self.land(since, kind).into_iter().map(|jump| jump.state).collect());
        let (continued, broke) = (landed(JumpKind::Continue(depth)), landed(JumpKind::Break(depth)));
        let certainty = match (&ended, broke.is_some() || self.jumps.len() > since) {
            (Some(_), _) => Turn::InDoubt,
            (None, true) => Turn::MayHaveLeft,
            (None, false) => Turn::Certain,
        };
        (Outcome { next: finished.join(continued), left: ended.join(broke) }, certainty)
    }

    /// Takes turns until no new state comes of it. Gives the states that leave the loop.
    fn repeat(
        &mut self,
        state: State,
        mut turn: impl FnMut(&mut Self, State) -> (Outcome, Turn),
    ) -> Option<State> {
        let mut fixpoint = Fixpoint::default();
        let mut left = Vec::new();
        let mut next = Some(state);
        while let Some(before) = next.take().filter(|_| self.analysis.spend(2)) {
            let (outcome, certainty) = turn(self, before.clone());
            left.extend(outcome.left);
            next = outcome.next.and_then(|after| match (&before.input, &after.input) {
                // Reading through known input ends by itself, however long it takes.
                (Some(was), Some(is)) if is.position > was.position => Some(after),
                _ => fixpoint.next(self.analysis, before, after, certainty),
            });
        }
        join_all(left)
    }

    fn while_loop(&mut self, branch: &Branch, until: bool, state: State) -> Flow {
        let turn = |shell: &mut Self, state: State| {
            let condition = |shell: &mut Self| shell.list(&branch.condition, state);
            shell
                .turn(|shell| if until { condition(shell).negated() } else { condition(shell) }, &branch.body)
        };
        let filtered = state
            .input
            .as_ref()
            .map(|input| &input.stream)
            .filter(|stream| !stream.is_whole() && stream.text.unknown().is_none());
        let Some(stream) =
            filtered.filter(|_| !until && first_word(&branch.condition) == Some("read")).cloned()
        else {
            // A loop that seems to wait for good is waiting for some other process.
            let waits = !matches!(first_word(&branch.condition), Some("true" | ":" | "false"));
            let mut last = None;
            let left = self.repeat(state, |shell, state| {
                let (outcome, certainty) = turn(shell, state);
                last.clone_from(&outcome.next);
                (outcome, certainty)
            });
            return ended(left.or(last.filter(|_| waits && !self.analysis.is_halted())));
        };
        // Any record may be left out or come first, so each gets a turn from all the states so far.
        let (mut reached, mut left) = (state, Vec::new());
        for record in stream.records().chain(stream.records().take(1)) {
            let input = reached.input.clone();
            let (outcome, _) =
                turn(self, State { input: Some(Input::new(Stream::whole(record))), ..reached.clone() });
            left.extend(outcome.left.map(|state| State { input: input.clone(), ..state }));
            reached = outcome
                .next
                .into_iter()
                .fold(reached, |reached, next| reached.join(State { input: input.clone(), ..next }));
        }
        ended(join_all(left).join(Some(reached)))
    }

    fn counting_loop(
        &mut self,
        init: &Word,
        condition: &Word,
        step: &Word,
        body: &List,
        state: State,
    ) -> Flow {
        let Some((state, _)) = self.arithmetic_command(init, state).merged() else { return Flow::NONE };
        ended(self.repeat(state, |shell, state| {
            let test = |shell: &mut Self| match condition.span.slice(&shell.source.text).trim() {
                "" => Flow::new(state, Status::Success),
                _ => shell.arithmetic_command(condition, state),
            };
            let (outcome, certainty) = shell.turn(test, body);
            let next = outcome.next.and_then(|state| shell.arithmetic_command(step, state).merged());
            (Outcome { next: next.map(|(state, _)| state), ..outcome }, certainty)
        }))
    }

    fn for_loop(
        &mut self,
        name: &str,
        words: Option<&[Word]>,
        body: &List,
        selects: bool,
        mut state: State,
    ) -> Flow {
        let (items, in_doubt) = match words.map(|words| self.fields(words, &mut state)) {
            Some(Ok(fields)) => (fields.texts, fields.in_doubt || selects),
            Some(Err(abort)) => return self.abort(state, abort),
            None => {
                let arguments = state.arguments(self.analysis);
                (arguments.items.values().map(ToString::to_string).collect(), arguments.is_partial || selects)
            }
        };
        let (mut next, mut left) = (Some(State { status: Status::Success, ..state }), Vec::new());
        for item in &items {
            let Some(state) = next.take().filter(|_| self.analysis.spend(2)) else { break };
            let mut turn = |shell: &mut Self, mut state: State| {
                state.hold(name, Held::text(item));
                let (outcome, _) = shell.turn(|_| Flow::new(state, Status::Success), body);
                left.extend(outcome.left);
                outcome.next
            };
            next = if item.unknown().is_some() {
                // It may stand for any number of words.
                self.repeat(state, |shell, state| {
                    (Outcome { left: Some(state.clone()), next: turn(shell, state) }, Turn::InDoubt)
                })
            } else {
                in_doubt.then(|| state.clone()).join(turn(self, state))
            };
        }
        ended(join_all(left).join(next))
    }

    fn case(&mut self, subject: &Word, arms: &[CaseArm], mut state: State) -> Flow {
        let subject = match self.text(subject, &mut state) {
            Ok(subject) => subject,
            Err(abort) => return self.abort(state, abort),
        };
        let mut flow = Flow::NONE;
        let (mut unmatched, mut falling) = (Some(state), None);
        for arm in arms {
            let tested = unmatched.take().map_or(Flow::NONE, |state| {
                self.each_way(&state, |shell, state| shell.match_arm(&subject, arm, state))
            });
            unmatched = tested.failed;
            let Some(entering) = tested.succeeded.join(falling.take()) else { continue };
            let ran = self.list(&arm.body, entering);
            match arm.end {
                CaseEnd::Break => flow.absorb(ran),
                CaseEnd::FallThrough => falling = ran.merged().map(|(state, _)| state),
                CaseEnd::KeepMatching => unmatched = unmatched.join(ran.merged().map(|(state, _)| state)),
            }
        }
        flow.join(Flow { succeeded: unmatched.join(falling), failed: None })
    }

    fn match_arm(&mut self, subject: &str, arm: &CaseArm, mut state: State) -> Flow {
        let mut matched = Status::Failure;
        for pattern in &arm.patterns {
            match self.matches(subject, pattern, &mut state) {
                Ok(status) => matched = matched.or(status),
                Err(abort) => return self.abort(state, abort),
            }
        }
        Flow::new(state, matched)
    }

    pub(super) fn unknown_input(&self, span: Span) -> Stream {
        Stream::whole(self.unknown(span, Cause::Input))
    }
}

/// A loop ends as its last command did, which is not tracked past a `break` or a failed condition.
fn ended(state: Option<State>) -> Flow {
    state.map_or(Flow::NONE, |state| {
        let status = state.status.join(Status::Success);
        Flow::new(state, status)
    })
}

/// The name of a condition's first command, if nothing is redirected for it.
fn first_word(condition: &List) -> Option<&str> {
    let Command { kind: CommandKind::Simple(simple), redirects, .. } =
        condition.statements.first()?.first.commands.first()?
    else {
        return None;
    };
    let Argument::Word(word) = simple.arguments.first()? else { return None };
    word.as_bare().filter(|_| redirects.is_empty())
}
