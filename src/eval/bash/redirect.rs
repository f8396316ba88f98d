//! Redirections: where a command's input comes from, and which file its output ends up in.

use super::options::Opt;
use super::state::{Directory, Input, State};
use super::{Abort, Flow, Interpreter, Output};
use crate::effect::{Cause, Extent, Join, Status, Stream};
use crate::eval::sink::Printed;
use crate::machine::{Emptied, Write};
use crate::programs::coreutils::condition;
use crate::syntax::Span;
use crate::syntax::bash::ast::{
    Argument, Command, CommandKind, Descriptor, Part, PartKind, Redirect, RedirectOperator, Word,
};
use crate::world::spelling::Spelled;

#[derive(Default)]
enum Destination {
    #[default]
    Unchanged,
    Nowhere,
    /// The path is absolute, because the command may change directory before it has finished writing.
    File {
        path: String,
        is_idle: bool,
        /// `None` if it is appended to, or stays a replacement whatever is written.
        emptied: Option<Emptied>,
    },
}

struct Plumbing {
    /// `Some(None)` is input that cannot be seen.
    input: Option<Option<Stream>>,
    output: Destination,
    status: Status,
    /// Another descriptor was made a copy of standard output, as by `2>&1`.
    merges: bool,
}

impl Interpreter<'_> {
    pub(super) fn redirected(
        &mut self,
        command: &Command,
        mut state: State,
        run: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        if command.redirects.is_empty() {
            return run(self, state);
        }
        let mut plumbing =
            Plumbing { input: None, output: Destination::Unchanged, status: Status::Success, merges: false };
        let diversions = self.diversions;
        for redirect in &command.redirects {
            if let Err(abort) = self.open(redirect, &mut plumbing, &mut state) {
                // For a program, the shell has forked by now, so only that command fails.
                return self.abort(state.clone(), abort).join(Flow::new(state, Status::Failure));
            }
            if plumbing.status == Status::Failure {
                return Flow::new(state, Status::Failure);
            }
        }
        if let (Destination::File { emptied, .. }, true) = (&mut plumbing.output, prints_a_listing(command)) {
            *emptied = None;
        }
        let refused = plumbing.status.may_fail().then(|| state.clone());
        if let Some(input) = &mut plumbing.input
            && state.options.is_zsh()
            && self.follows_a_pipe(command)
            && self.analysis.either()
        {
            // zsh reads the pipe of `a | b < file` first, unless the person has turned `multios` off.
            let both = state.input.as_ref().map(Input::remaining).zip(input.take());
            *input = both.map(|(piped, own)| match piped.is_whole() && own.is_whole() {
                true => Stream::whole([piped.text.marked(), own.text.marked()].concat()),
                false => piped.join(own).with_extent(Extent::ANY_PART),
            });
        }
        let outer_input =
            plumbing.input.map(|input| std::mem::replace(&mut state.input, input.map(Input::new)));
        let changes_own_output =
            is_bare_exec(command) && (plumbing.merges || !matches!(plumbing.output, Destination::Unchanged));
        if changes_own_output && let Destination::File { path, .. } = &plumbing.output {
            self.process(&mut state, command.span).write(path, Write::Append, None);
        }
        let inside = |shell: &mut Self| shell.send_output(plumbing.output, command.span, state, run);
        let flow = match outer_input.filter(|_| !is_bare_exec(command)) {
            Some(outer) => self.scoped(inside, |_, state| state.input = outer.clone()),
            None => inside(self),
        };
        let is_merged = plumbing.merges && self.writes_errors(command, diversions, flow.status());
        self.printing_unknown_if(changes_own_output || is_merged, command.span, flow)
            .join(Flow { succeeded: None, failed: refused })
    }

    fn follows_a_pipe(&self, command: &Command) -> bool {
        let before = Span::new(0, command.span.start).slice(&self.source.text).trim_end();
        before.ends_with('|') && !before.ends_with("||")
    }

    /// Has the command written to another descriptor, as by `>&2`, or surely failed with a message? Under `2>&1`
    /// that is output. `diversions` is the count from before it.
    pub(super) fn writes_errors(&self, command: &Command, diversions: usize, status: Option<Status>) -> bool {
        self.output.sink.is_some()
            && (self.diversions > diversions
                || status == Some(Status::Failure)
                || command.span.slice(&self.source.text).contains(">&2"))
    }

    pub(super) fn printing_unknown_if(&mut self, prints: bool, span: Span, flow: Flow) -> Flow {
        if !prints || self.output.sink.is_none() {
            return flow;
        }
        flow.map(|mut state| {
            self.print_unknown(span, &mut state);
            state
        })
    }

    pub(super) fn print_unknown(&mut self, span: Span, state: &mut State) {
        self.print(state, Stream::line(&self.unknown(span, Cause::Expression)).with_extent(Extent::ANY_PART));
    }

    fn send_output(
        &mut self,
        to: Destination,
        span: Span,
        mut state: State,
        run: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        let (path, is_idle, emptied) = match to {
            Destination::Unchanged => return run(self, state),
            Destination::Nowhere => return self.with_output(Output::default(), |shell| run(shell, state)).0,
            Destination::File { path, is_idle, emptied } => (path, is_idle, emptied),
        };
        let (since, outer_printed) = (self.jumps.len(), std::mem::take(&mut state.printed));
        let (flow, sink) =
            self.with_output(Output { is_idle, ..Output::captured_if(true) }, |shell| run(shell, state));
        let ends = [&flow.succeeded, &flow.failed]
            .into_iter()
            .flatten()
            .chain(self.jumps.iter().skip(since).map(|jump| &jump.state));
        let written =
            sink.finish(ends.map(|state| state.printed).reduce(Join::join).unwrap_or(Printed::ENDLESS));
        if let Some(emptied) = emptied {
            emptied.judge(self.analysis, &written);
        }
        self.undo_since(since, flow, |shell, state| {
            // The path is absolute, so no directory has to be picked.
            let directory = std::mem::replace(&mut state.directory, Directory::at("/".into()));
            shell.process(state, span).write(&path, Write::Append, Some(written.text.marked()));
            (state.directory, state.printed) = (directory, outer_printed);
        })
    }

    fn open(&mut self, redirect: &Redirect, plumbing: &mut Plumbing, state: &mut State) -> Result<(), Abort> {
        use RedirectOperator as Operator;
        let is_standard = |standard| {
            redirect.descriptor.as_ref().is_none_or(|descriptor| *descriptor == Descriptor::Number(standard))
        };
        let target = &redirect.target;
        // `{name}> file` picks a free descriptor, and `{name}>&-` needs an open one.
        if let Some(Descriptor::Variable(name)) = &redirect.descriptor {
            self.forget_named(name, redirect.span, state);
            plumbing.status = plumbing.status.and(Status::Either);
        }
        let input = match redirect.operator {
            Operator::Heredoc => Some(Stream::whole(self.heredoc_text(target, state)?)),
            // bash expands the `~` of `<<< a:~`.
            Operator::HereString if !state.options.is_zsh() => {
                Some(Stream::line(&self.assigned_text(target, state)?))
            }
            Operator::HereString => Some(Stream::line(&self.text(target, state)?)),
            Operator::Read => Some(self.read_from(target, plumbing, state)?),
            Operator::DuplicateInput => {
                self.text(target, state)?;
                plumbing.status = plumbing.status.and(Status::Either);
                None
            }
            Operator::ReadWrite => {
                let path = self.text(target, state)?;
                self.process(state, redirect.span).edit(&path);
                plumbing.status = plumbing.status.and(Status::Either);
                None
            }
            Operator::DuplicateOutput
            | Operator::Write
            | Operator::Append
            | Operator::WriteBoth
            | Operator::AppendBoth => {
                let destination = self.write_to(redirect, plumbing, state)?;
                let displaced = match destination {
                    Destination::Unchanged => {
                        plumbing.merges |= !is_standard(1);
                        return Ok(());
                    }
                    _ if !is_standard(1) => destination,
                    _ => Some(std::mem::replace(&mut plumbing.output, destination))
                        .filter(|_| state.options.is_zsh())
                        .unwrap_or_default(),
                };
                // What goes to other descriptors is not followed, nor zsh's copies for `> a > b`.
                if let Destination::File { path, .. } = displaced {
                    self.process(state, redirect.span).write(&path, Write::Append, None);
                }
                return Ok(());
            }
        };
        if is_standard(0) {
            // zsh reads all of them, one after another.
            let is_joined = state.options.is_zsh() && plumbing.input.is_some();
            plumbing.input = Some(input.filter(|_| !is_joined));
        }
        Ok(())
    }

    /// A plain `sh` neither splits nor globs here: with `f='my file'`, `> $f` empties that file, where bash refuses.
    fn files_named(&mut self, word: &Word, state: &mut State) -> Result<Vec<String>, Abort> {
        let is_literal = word.as_bare().is_some_and(|text| !text.contains(['*', '?', '[', '{']));
        if !is_literal && self.is_plain_sh(state) {
            return Ok(vec![self.text(word, state)?]);
        }
        Ok(self.fields(std::slice::from_ref(word), state)?.texts)
    }

    fn read_from(
        &mut self,
        target: &Word,
        plumbing: &mut Plumbing,
        state: &mut State,
    ) -> Result<Stream, Abort> {
        if let [Part { kind: PartKind::ProcessOutput(list), .. }] = target.parts.as_slice() {
            return self.substituted_output(list, state);
        }
        let path = match self.files_named(target, state)?.as_mut_slice() {
            [path] => std::mem::take(path),
            // More words make bash fail, and zsh read them all.
            [_, ..] if state.options.is_zsh() => self.unknown(target.span, Cause::Input),
            _ => return Err(Abort::Command),
        };
        let process = self.process(state, target.span);
        // A command that reads a missing list was surely meant to find one, so it is judged as if it might.
        plumbing.status = plumbing.status.and(process.exists(&path).or(Status::Either));
        Ok(process.contents(&path))
    }

    fn write_to(
        &mut self,
        redirect: &Redirect,
        plumbing: &mut Plumbing,
        state: &mut State,
    ) -> Result<Destination, Abort> {
        let appends = matches!(redirect.operator, RedirectOperator::Append | RedirectOperator::AppendBoth);
        let how = if appends { Write::Append } else { Write::Replace };
        let mut paths = self.files_named(&redirect.target, state)?;
        // More words make bash fail, and zsh write to them all.
        let path =
            paths.pop().filter(|_| paths.is_empty() || state.options.is_zsh()).ok_or(Abort::Command)?;
        for other in &paths {
            self.process(state, redirect.span).write(other, how, None);
        }
        let is_descriptor = redirect.operator == RedirectOperator::DuplicateOutput
            && path.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        // The descriptor may not be open, or is closed by being moved, as in `3>&1-`.
        if path.starts_with("/dev/fd/")
            || path == "/dev/full"
            || is_descriptor && path.len() > 1 && path.ends_with('-')
        {
            plumbing.status = plumbing.status.and(Status::Either);
        }
        if path == "/dev/stdout"
            || path == "/dev/fd/1"
            || is_descriptor && matches!(path.as_str(), "1" | "1-")
        {
            return Ok(Destination::Unchanged);
        }
        if is_descriptor || path == "/dev/null" || path == "/dev/stderr" {
            self.diversions += usize::from(path != "/dev/null" && takes_output(redirect));
            if is_descriptor && !matches!(path.as_str(), "2" | "-") || path == "-" && takes_output(redirect) {
                // It may not be open.
                self.may_have_erred = true;
            }
            return Ok(Destination::Nowhere);
        }
        if self.is_kept_from_clobbering(redirect, &path, appends, state) {
            plumbing.status = Status::Failure;
            return Ok(Destination::Nowhere);
        }
        let is_idle = !self.is_named_again(&redirect.target);
        let mut process = self.process(state, redirect.span);
        let (status, emptied) = if appends {
            (process.write(&path, how, Some("")), None)
        } else {
            let (status, emptied) = process.empty_for_output(&path);
            (status, Some(emptied))
        };
        plumbing.status = plumbing.status.and(status);
        Ok(match process.spell(&path) {
            Spelled::Local { .. } => Destination::File { path: process.real_path(&path), is_idle, emptied },
            _ => Destination::Nowhere,
        })
    }

    /// Under `set -C`, `>` refuses a file that exists. zsh's `>>` then refuses one that does not.
    fn is_kept_from_clobbering(
        &self,
        redirect: &Redirect,
        path: &str,
        appends: bool,
        state: &mut State,
    ) -> bool {
        let operator = Span::new(redirect.span.start, redirect.target.span.start).slice(&self.source.text);
        let is_exempt = operator.contains(['|', '!']) || appends && !state.options.is_zsh();
        if is_exempt || !state.pick_option(self.analysis, Opt::NoClobber) {
            return false;
        }
        let is_file =
            condition::unary(&self.process(state, redirect.span), "-f", path).unwrap_or(Status::Either);
        self.analysis.decide(is_file) != appends
    }

    /// Could a later step read the file that this word names?
    pub(super) fn is_named_again(&self, word: &Word) -> bool {
        const MAX_SEARCHED_BYTES: usize = 16 << 10;
        let later = Span::new(word.span.end, self.source.text.len()).slice(&self.source.text);
        word.as_bare().is_none_or(|path| {
            let name = path.rsplit('/').next().unwrap_or(path);
            let is_file = path != "/dev/null" && name.parse::<u32>().is_err();
            is_file && (later.len() > MAX_SEARCHED_BYTES || self.frame.in_function || later.contains(name))
        })
    }
}

/// `exec < file` redirects the shell itself.
fn is_bare_exec(command: &Command) -> bool {
    let CommandKind::Simple(simple) = &command.kind else { return false };
    matches!(simple.arguments.as_slice(), [Argument::Word(word)] if word.as_bare() == Some("exec"))
}

pub fn gives_input(redirect: &Redirect) -> bool {
    use RedirectOperator::{DuplicateInput, HereString, Heredoc, Read, ReadWrite};
    matches!(redirect.operator, DuplicateInput | HereString | Heredoc | Read | ReadWrite)
}

pub fn takes_output(redirect: &Redirect) -> bool {
    !gives_input(redirect)
        && redirect.descriptor.as_ref().is_none_or(|descriptor| *descriptor == Descriptor::Number(1))
}

/// What these print is known text, which would otherwise pass for text that the agent wrote.
fn prints_a_listing(command: &Command) -> bool {
    let CommandKind::Simple(simple) = &command.kind else { return false };
    let Some(Argument::Word(name)) = simple.arguments.first() else { return false };
    matches!(name.as_bare(), Some("ls" | "find" | "fd" | "seq"))
}
