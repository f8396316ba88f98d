//! The bash evaluator. It follows every way that a script can go, and joins the states that they lead to.

mod alias;
mod arithmetic;
mod assign;
mod builtins;
mod condition;
mod control;
mod expand;
mod list;
mod lookup;
mod options;
mod redirect;
mod scope;
mod simple;
mod state;
mod subshell;
mod trap;
mod unknown;
mod variable;
mod zsh;

use std::rc::Rc;

use self::options::{Opt, Options};
use self::state::{ShellState, State};
use self::zsh::Reading;
use super::flow::cost_of_waiting;
use super::sink::Sink;
use crate::effect::{Cause, Exit, Join, Site, Source, Status, Stream};
use crate::machine::code::{Code, Language, Launcher};
use crate::machine::{Analysis, Context, Process};
use crate::syntax::Span;
use crate::world::spelling::PathStyle;

type Flow = super::flow::Flow<State>;

pub fn run(process: &mut Process, code: &Code, source: &Rc<Source>) -> Exit {
    let Reading { dialect, script, error } = Reading::of(process.analysis, code, source);
    let mut shell = Interpreter {
        analysis: process.analysis,
        launcher: process.launcher,
        elevated: process.context.elevated,
        source: Rc::clone(source),
        output: Output::default(),
        frame: Frame {
            is_tested: source.is_the_command() && process.analysis.environment.tests_the_commands_status(),
            is_child: !source.is_the_command(),
            ..Frame::default()
        },
        jumps: Vec::new(),
        may_have_erred: false,
        diversions: 0,
        substitution: None,
        is_outermost: source.is_the_command(),
        tracks_last_argument: source.text.contains("$_") || source.text.contains("${_"),
    };
    let mut options = Options::new(dialect);
    let starts = options.start_with(&code.options);
    let state = ShellState::new(process, code, options);
    let refused = Flow { succeeded: None, failed: starts.may_fail().then(|| state.clone()) };
    let output = Output::captured_if(process.context.output_wanted);
    let (flow, sink) = shell.with_output(output, |shell| {
        shell.until_exit(state, |shell, state| {
            shell.start_up(state).map_or(Flow::NONE, |state| shell.script(&script, state))
        })
    });
    let exit = flow.join(refused).merged().map_or(Status::Either.into(), |(state, status)| {
        *process.changes = state.changes;
        Exit { status, output: sink.finish(state.printed) }
    });
    match error {
        Some(error) => Exit { output: exit.output, ..super::reject(process, source, error.into()) },
        None => exit,
    }
}

/// What stays the same on every way through the script, or follows the nesting of its text.
struct Interpreter<'a> {
    analysis: &'a Analysis<'a>,
    launcher: &'a dyn Launcher,
    elevated: bool,
    /// The text that spans point into.
    source: Rc<Source>,
    output: Output,
    frame: Frame,
    /// Ways that have left the normal order, waiting for the loop, function or shell that they end.
    jumps: Vec<Jump>,
    /// The running command may have met an error, whatever status its model gives.
    may_have_erred: bool,
    /// How often output was sent to another descriptor, as by `>&2`.
    diversions: usize,
    /// How the last command substitution of the running command ended.
    substitution: Option<Status>,
    /// `$_` changes with every command, so it is kept only where the script may read it.
    tracks_last_argument: bool,
    /// It is the agent's own shell, whose arguments are not known.
    is_outermost: bool,
}

#[derive(Default)]
struct Output {
    /// `None` if nothing reads it.
    sink: Option<Sink>,
    /// It ends up on the terminal, or in a file that the command never names again: not worth a walk of the disk.
    is_idle: bool,
}

impl Output {
    fn captured_if(wanted: bool) -> Self {
        Self { sink: wanted.then(Sink::default), is_idle: false }
    }
}

/// What encloses the step that is being evaluated.
#[derive(Clone, Copy, Default)]
struct Frame {
    loops: usize,
    in_function: bool,
    can_return: bool,
    /// It runs in a subshell, or in a shell that another one started.
    is_child: bool,
    /// Its status is being tested, so `set -e` does not apply.
    is_tested: bool,
}

struct Jump {
    kind: JumpKind,
    status: Status,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum JumpKind {
    /// Each holds the depth of the loop that it is aimed at.
    Break(usize),
    Continue(usize),
    Return,
    /// An error. bash drops the rest of the line, and zsh the rest of the script or the `eval`.
    Error,
    Exit,
}

impl Interpreter<'_> {
    /// bash first runs the file that `BASH_ENV` names.
    fn start_up(&mut self, state: State) -> Option<State> {
        if state.options.is_zsh() || !state.may_export("BASH_ENV") || self.is_plain_sh(&state) {
            return Some(state);
        }
        let code = Code::inline(Language::Bash, r#". "$BASH_ENV""#);
        let flow = self.tested(|shell| {
            shell.each_way(&state, |shell, state| shell.evaluate(code.clone(), Span::new(0, 0), state))
        });
        flow.merged().map(|(state, _)| state)
    }

    /// `sh` is bash on some systems and not on others. Each gets a way.
    fn is_plain_sh(&self, state: &State) -> bool {
        state.options.get(Opt::MaybePlain).may_succeed() && self.analysis.either()
    }

    fn site(&self, span: Span) -> Site {
        Site::new(&self.source, span)
    }

    fn unknown(&self, span: Span, cause: Cause) -> String {
        self.analysis.unknown(&self.site(span), cause).text()
    }

    /// The process that a step at `span` runs as. It picks one of the possible directories, for good.
    fn process<'s>(&'s self, state: &'s mut State, span: Span) -> Process<'s> {
        let context = Context {
            site: self.site(span),
            directory: state.pick_directory(self.analysis).physical,
            style: PathStyle::Unix,
            variables: state.exported.clone(),
            input: state.input.as_ref().map(state::Input::for_program),
            output_wanted: self.output.sink.is_some(),
            elevated: self.elevated,
            raw_arguments: None,
        };
        Process { analysis: self.analysis, launcher: self.launcher, changes: &mut state.changes, context }
    }

    /// A path made absolute as `cd` does: from the directory as it was spelled, with no link followed.
    fn logical_path(&self, path: &str, span: Span, state: &mut State) -> String {
        let logical = state.pick_directory(self.analysis).logical;
        let mut process = self.process(state, span);
        process.context.directory = logical;
        process.absolute(path)
    }

    fn print(&mut self, state: &mut State, text: Stream) {
        if let Some(sink) =
            self.output.sink.as_mut().filter(|_| self.analysis.spend_on_text(text.text.size()))
        {
            sink.write(&mut state.printed, text);
        }
    }

    fn finish(&mut self, mut state: State, exit: Exit) -> Flow {
        self.print(&mut state, exit.output);
        Flow::new(state, exit.status)
    }

    fn jump(&mut self, kind: JumpKind, state: State, status: Status) -> Flow {
        self.analysis.spend(cost_of_waiting(self.jumps.len()));
        self.jumps.push(Jump { kind, status, state });
        Flow::NONE
    }

    /// Takes the jumps of one kind that were made since there were `since`.
    fn land(&mut self, since: usize, kind: JumpKind) -> Vec<Jump> {
        self.analysis.spend(self.jumps.len().saturating_sub(since) / 16);
        self.jumps.extract_if(since.min(self.jumps.len()).., |jump| jump.kind == kind).collect()
    }

    /// Runs `inside`, then `undo` on every state that leaves it, by a jump too.
    fn scoped(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Flow,
        mut undo: impl FnMut(&mut Self, &mut State),
    ) -> Flow {
        let since = self.jumps.len();
        let flow = inside(self);
        self.undo_since(since, flow, &mut undo)
    }

    fn undo_since(&mut self, since: usize, flow: Flow, mut undo: impl FnMut(&mut Self, &mut State)) -> Flow {
        let mut jumps = self.jumps.split_off(since.min(self.jumps.len()));
        self.analysis.spend(jumps.len());
        jumps.iter_mut().for_each(|jump| undo(self, &mut jump.state));
        self.jumps.append(&mut jumps);
        flow.map(|mut state| {
            undo(self, &mut state);
            state
        })
    }

    fn with_frame<R>(&mut self, frame: Frame, inside: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = inside(self);
        self.frame = outer;
        result
    }

    fn with_source<R>(&mut self, source: &Rc<Source>, inside: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.source, Rc::clone(source));
        let result = inside(self);
        self.source = outer;
        result
    }

    fn with_output<R>(&mut self, output: Output, inside: impl FnOnce(&mut Self) -> R) -> (R, Sink) {
        let outer = std::mem::replace(&mut self.output, output);
        let result = inside(self);
        (result, std::mem::replace(&mut self.output, outer).sink.unwrap_or_default())
    }

    fn tested(&mut self, inside: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.with_frame(Frame { is_tested: true, ..self.frame }, inside)
    }

    /// Runs a step that expands words, once for each combination of the values that it reads.
    fn each_way(&mut self, state: &State, mut step: impl FnMut(&mut Self, State) -> Flow) -> Flow {
        let analysis = self.analysis;
        Flow::each_way(analysis, state, |state| step(self, state))
    }

    /// How a step ends whose words could not be expanded.
    fn abort(&mut self, state: State, abort: Abort) -> Flow {
        match abort {
            Abort::Command => Flow::new(state, Status::Failure),
            Abort::Line => self.jump(JumpKind::Error, state, Status::Failure),
            Abort::Shell => {
                if state.options.is_zsh() {
                    self.jump(JumpKind::Error, state.clone(), Status::Failure);
                }
                self.jump(JumpKind::Exit, state, Status::Failure)
            }
        }
    }

    /// For an error in a `case` or a `[[ ]]`, at which zsh stops, but maybe with a status of 0.
    fn abort_test(&mut self, state: State, abort: Abort) -> Flow {
        if state.options.is_zsh() {
            self.jump(JumpKind::Error, state.clone(), Status::Success);
        }
        self.abort(state, abort)
    }

    /// Notes an error that may fail this command or end its line. Evaluation goes on as if there were none.
    fn may_err(&mut self, state: &State) {
        let is_noted = std::mem::replace(&mut self.may_have_erred, true)
            && self.jumps.last().is_some_and(|jump| jump.kind == JumpKind::Error && jump.state == *state);
        if !is_noted {
            self.jump(JumpKind::Error, state.clone(), Status::Failure);
        }
    }

    /// Notes an error that may end the shell, which only a parent can tell: `bash -uc 'echo $NOPE' || rm file`. Going
    /// on covers all else that the shell does.
    fn may_die(&mut self, state: &State) {
        if self.frame.is_child {
            self.jump(
                JumpKind::Exit,
                Box::new(ShellState { traps: imbl::OrdMap::new(), ..*state.clone() }),
                Status::Failure,
            );
        }
    }

    /// Like `scoped`, but an exit is left as it is: its trap still sees the locals.
    fn scoped_unless_exit(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Flow,
        mut undo: impl FnMut(&mut State),
    ) -> Flow {
        let since = self.jumps.len();
        let flow = inside(self);
        self.analysis.spend(self.jumps.len().saturating_sub(since) / 16);
        let jumps = self.jumps.iter_mut().skip(since).filter(|jump| jump.kind != JumpKind::Exit);
        jumps.for_each(|jump| undo(&mut jump.state));
        flow.map(|mut state| {
            undo(&mut state);
            state
        })
    }
}

/// The same states, where the status is not known.
fn either_way(flow: Flow) -> Flow {
    flow.merged().map_or(Flow::NONE, |(state, _)| Flow::new(state, Status::Either))
}

/// What an error in an expansion ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Abort {
    Command,
    Line,
    Shell,
}

#[cfg(test)]
mod tests;
