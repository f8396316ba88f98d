//! Compound commands: conditions, loops and `case`.

use std::rc::Rc;

use super::assign::is_name;
use super::builtins::{function_variable, read_only_mark};
use super::options::Opt;
use super::state::{Definition, Input, State};
use super::{Abort, Flow, Frame, Interpreter, JumpKind, either_way};
use crate::effect::{Cause, Join, OneOf, Status, Stream};
use crate::eval::flow::{Fixpoint, Turn, join_all, join_exits};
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
        let state = self.may_run_trap("DEBUG", state);
        let run = |shell: &mut Self| match &command.kind {
            CommandKind::Simple(simple) => shell.each_way(&state, |shell, state| {
                shell.noting_errors(|shell| shell.simple(command, simple, state))
            }),
            _ if command.redirects.is_empty() => {
                shell.noting_errors(|shell| shell.compound(command, state.clone()))
            }
            _ => shell.each_way(&state, |shell, state| {
                shell.noting_errors(|shell| {
                    shell.redirected(command, state, |shell, state| shell.compound(command, state))
                })
            }),
        };
        match analysis.step(&site, || analysis.deeper(|| run(self)).unwrap_or(Flow::NONE)) {
            Some(flow) if state.options.is_unmodelled() => {
                // Under `setopt errreturn`, for one, any command may be the last.
                self.jump(
                    if self.frame.can_return { JumpKind::Return } else { JumpKind::Error },
                    state,
                    Status::Either,
                );
                either_way(flow)
            }
            Some(flow) => flow,
            None => {
                self.jumps.truncate(since);
                self.may_die(&state);
                self.unknown_step(command.span, state)
            }
        }
    }

    fn noting_errors(&mut self, command: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let (outer, since) = (std::mem::take(&mut self.may_have_erred), self.jumps.len());
        let flow = command(self);
        if !std::mem::replace(&mut self.may_have_erred, outer) {
            return flow;
        }
        // The command may have stopped at its error, with the shell going on from there.
        let errors = self.jumps.iter().skip(since).filter(|jump| jump.kind == JumpKind::Error);
        let failed = join_exits(self.analysis, errors.map(|jump| jump.state.clone()).collect());
        either_way(flow).join(Flow { succeeded: None, failed })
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
            CommandKind::For { name, words, body } => self.each_way(&state, |shell, state| {
                shell.for_loop(std::slice::from_ref(name), words.as_deref(), body, command.span, state)
            }),
            CommandKind::Select { name, words, body } => self.each_way(&state, |shell, state| {
                shell.select(name, words.as_deref(), body, command.span, state)
            }),
            CommandKind::Zsh(compound) => {
                self.each_way(&state, |shell, state| shell.zsh_compound(compound, command.span, state))
            }
            CommandKind::ArithmeticFor { init, condition, step, body } => {
                self.counting_loop(init, condition, step, body, state)
            }
            CommandKind::Case { subject, arms } => {
                self.each_way(&state, |shell, state| shell.case(subject, arms, state))
            }
            CommandKind::Arithmetic(word) => self.arithmetic_command(word, state),
            CommandKind::Test(test) => self.test(test, state),
            CommandKind::Function { name, body } => {
                let definition = OneOf::just(Definition::Parsed(Rc::clone(body), Rc::clone(&self.source)));
                if name.contains(['$', '`']) {
                    self.unfollowed_code(self.site(command.span).text(), command.span, &mut state);
                    self.may_err(&state);
                }
                for name in name.split(' ') {
                    let kept = state
                        .functions
                        .get(name)
                        .filter(|_| state.functions.contains_key(&*read_only_mark(name)))
                        .cloned();
                    self.may_have_erred |= kept.is_some();
                    state.functions.insert(
                        name.trim_matches(['\'', '"']).into(),
                        kept.into_iter().fold(definition.clone(), Join::join),
                    );
                    if state.exported.setting(&function_variable(name)).is_some() {
                        state.exported.set(&function_variable(name), body.span.slice(&self.source.text));
                    }
                    self.note_zsh_hook(name, command.span, &mut state);
                }
                Flow::new(state, Status::Success)
            }
            CommandKind::Coproc(inner) => {
                let after =
                    self.subshell(state.clone().with_input(None), |shell, state| shell.command(inner, state));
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
            untaken = tested.failed.map(|state| state.with_status(Status::Failure));
            flow.absorb(
                tested
                    .succeeded
                    .map_or(Flow::NONE, |state| self.list(&branch.body, state.with_status(Status::Success))),
            );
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
        let finished = finished.map(|(state, status)| state.with_status(status));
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
            // The body sees the condition's status, and the loop ends with the body's.
            let body_status = state.status;
            let condition = |shell: &mut Self| {
                let tested = shell.list(&branch.condition, state);
                let Flow { succeeded, failed } = if until { tested.negated() } else { tested };
                Flow {
                    succeeded: succeeded.map(|state| state.with_status((!until).into())),
                    failed: failed.map(|state| state.with_status(body_status)),
                }
            };
            shell.turn(condition, &branch.body)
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
                turn(self, reached.clone().with_input(Some(Input::new(Stream::whole(record)))));
            left.extend(outcome.left.map(|state| state.with_input(input.clone())));
            reached = outcome
                .next
                .into_iter()
                .fold(reached, |reached, next| reached.join(next.with_input(input.clone())));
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
        // A division by zero fails the loop.
        let divides = [init, condition, step]
            .iter()
            .any(|word| word.span.slice(&self.source.text).contains(['/', '%']));
        let flow = ended(self.repeat(state, |shell, state| {
            let test = |shell: &mut Self| match condition.span.slice(&shell.source.text).trim() {
                "" => Flow::new(state, Status::Success),
                _ => shell.arithmetic_command(condition, state),
            };
            let (outcome, certainty) = shell.turn(test, body);
            let next = outcome.next.and_then(|state| shell.arithmetic_command(step, state).merged());
            (Outcome { next: next.map(|(state, _)| state), ..outcome }, certainty)
        }));
        if divides { either_way(flow) } else { flow }
    }

    fn loop_words(
        &mut self,
        words: Option<&[Word]>,
        state: &mut State,
    ) -> Result<(Vec<String>, bool), Abort> {
        let Some(words) = words else {
            let arguments = state.arguments(self.analysis);
            return Ok((arguments.items.values().map(ToString::to_string).collect(), arguments.is_partial));
        };
        self.fields(words, state).map(|fields| (fields.texts, fields.in_doubt))
    }

    /// Each turn takes a word for each name.
    pub(super) fn for_loop(
        &mut self,
        names: &[String],
        words: Option<&[Word]>,
        body: &List,
        span: Span,
        mut state: State,
    ) -> Flow {
        if !names.iter().all(|name| is_name(name)) {
            self.may_err(&state);
        }
        match self.loop_words(words, &mut state) {
            Ok((items, in_doubt)) => self.for_each(names, &items, in_doubt, body, span, state),
            Err(abort) => self.abort(state, abort),
        }
    }

    /// Any word may be chosen, any number of times, or none.
    fn select(
        &mut self,
        name: &str,
        words: Option<&[Word]>,
        body: &List,
        span: Span,
        mut state: State,
    ) -> Flow {
        let (mut items, _) = match self.loop_words(words, &mut state) {
            Ok(words) => words,
            Err(abort) => return self.abort(state, abort),
        };
        self.forget_named("REPLY", span, &mut state);
        state.input = None;
        items.extend_from_within(..);
        either_way(self.for_each(&[name.to_owned()], &items, true, body, span, state))
    }

    pub(super) fn for_each(
        &mut self,
        names: &[String],
        items: &[String],
        in_doubt: bool,
        body: &List,
        span: Span,
        state: State,
    ) -> Flow {
        let status = if items.is_empty() { Status::Success } else { state.status };
        let (mut next, mut left) = (Some(state.with_status(status)), Vec::new());
        for words in items.chunks(names.len().max(1)) {
            let Some(state) = next.take().filter(|_| self.analysis.spend(2)) else { break };
            let unknown = words.iter().find(|word| word.unknown().is_some());
            let mut turn = |shell: &mut Self, state: State| {
                let assign = |shell: &mut Self| {
                    let assigned = shell.each_way(&state, |shell, mut state| {
                        let values = words
                            .iter()
                            .map(String::as_str)
                            .chain(std::iter::repeat(unknown.map_or("", |word| word)));
                        match names.iter().zip(values).try_for_each(|(name, value)| {
                            shell.set_loop_variable(name, value, span, &mut state)
                        }) {
                            Ok(()) => Flow::new(state, Status::Success),
                            Err(abort) => shell.abort(state, abort),
                        }
                    });
                    Flow { failed: None, ..assigned }
                };
                let (outcome, _) = shell.turn(assign, body);
                left.extend(outcome.left);
                outcome.next
            };
            next = if unknown.is_some() {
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
            Err(abort) => return self.abort_test(state, abort),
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
        // After `;&` or `;;&`, the status is that of the last body that ran.
        let runs_on = arms.iter().any(|arm| arm.end != CaseEnd::Break);
        let ended = unmatched
            .join(falling)
            .map(|state| Flow::new(state, if runs_on { Status::Either } else { Status::Success }));
        flow.join(ended.unwrap_or(Flow::NONE))
    }

    fn match_arm(&mut self, subject: &str, arm: &CaseArm, mut state: State) -> Flow {
        let mut matched = Status::Failure;
        for pattern in &arm.patterns {
            if matched == Status::Success {
                break;
            }
            match self.matches(subject, pattern, &mut state) {
                Ok(status) => matched = matched.or(status),
                Err(abort) => return self.abort_test(state, abort),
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
