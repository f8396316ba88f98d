//! Command and process substitution.

use super::Expansion;
use super::split::Quoting;
use crate::effect::{Cause, Extent, Status, Stream};
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::State;
use crate::eval::bash::{Abort, Flow, Interpreter, Output};
use crate::eval::sink::MAX_ARRANGED;
use crate::syntax::Span;
use crate::syntax::bash::ast::{CommandKind, List, RedirectOperator, Word};
use crate::world::disk::Kind;
use crate::world::mark::Marked;
use crate::world::overlay::{Content, Node, Possibility};
use crate::world::path::{AbsPath, Flavor};

/// Of a longer list that was only reordered, no one line is all that there is.
const MAX_TRIED_ALONE: usize = 16;

impl Interpreter<'_> {
    pub(super) fn command_substitution(
        &mut self,
        list: &List,
        quoting: Quoting,
        span: Span,
        state: &mut State,
        into: &mut Expansion,
    ) -> Result<(), Abort> {
        if let Some(file) = only_reads(list) {
            let path = self.text(file, state)?;
            into.push(self.process(state, span).contents(&path).text.without_trailing(&['\n']), quoting);
            self.substitution = Some(Status::Either);
            return Ok(());
        }
        let analysis = self.analysis;
        let run = |shell: &mut Self, mut state: State| {
            state.options.set(
                Opt::ErrExit,
                state.options.get(Opt::ErrExit).and(state.options.get(Opt::InheritErrExit)),
            );
            shell.list(list, state)
        };
        // In `d=$(cd x && pwd) || exit`, the empty output goes with the failure.
        let pair_output_with_status = |flow: Flow| match (&flow.succeeded, &flow.failed) {
            (Some(succeeded), Some(failed))
                if failed.printed.is_nothing() && !succeeded.printed.is_nothing() =>
            {
                match analysis.either() {
                    true => Flow { failed: None, ..flow },
                    false => Flow { succeeded: None, ..flow },
                }
            }
            _ => flow,
        };
        let (after, exit) = self
            .capture_choosing(state.clone(), Output::captured_if(true), run, pair_output_with_status)
            .ok_or(Abort::Command)?;
        *state = after.with_status(exit.status);
        self.substitution = Some(exit.status);
        let text = self.pick_output(&exit.output, quoting, span, into);
        // bash drops a NUL.
        let text = if state.options.is_zsh() { text } else { text.replace('\0', "") };
        let globs = quoting == Quoting::Words && state.pick_option(analysis, Opt::GlobSubst);
        let quoting = if globs { Quoting::Result } else { quoting };
        into.push(text.trim_end_matches('\n'), quoting);
        Ok(())
    }

    /// Output that went through a filter may be any one of its lines, all of them, or nothing.
    fn pick_output(&self, output: &Stream, quoting: Quoting, span: Span, into: &mut Expansion) -> String {
        let Extent::Part { may_be_empty, several } = output.extent else { return output.text.to_string() };
        let mut choices: Vec<&str> = output.records().collect();
        into.in_doubt |= several;
        // In `rm "$(ls | sort)"` the lines make one word, so which of them are there, and their order, matter.
        if several && choices.len() > 1 && quoting == Quoting::Quoted && !into.is_joined && !into.is_printed {
            if choices.len() <= MAX_ARRANGED && output.text.known().is_some() {
                return self.pick_arrangement(choices, may_be_empty, span);
            }
            if !may_be_empty {
                return output.text.to_string() + &self.unknown(span, Cause::Expression);
            }
        }
        if output.extent == Extent::REORDERED && choices.len() > MAX_TRIED_ALONE {
            return output.text.to_string();
        }
        self.analysis.spend(choices.len() / 8);
        if several && choices.len() > 1 {
            choices.push(output.text.marked());
        }
        choices.extend(may_be_empty.then_some(""));
        if let Some(id) = output.text.unknown() {
            into.in_doubt = true;
            return id.text();
        }
        match self.analysis.choose(choices.len()) {
            Some(index) => choices.swap_remove(index).to_owned(),
            None => self.unknown(span, Cause::TooMany),
        }
    }

    /// Any of the records, in any order.
    fn pick_arrangement(&self, mut records: Vec<&str>, may_be_empty: bool, span: Span) -> String {
        let mut text = String::new();
        loop {
            match self.analysis.choose(records.len() + usize::from(may_be_empty || !text.is_empty())) {
                Some(index) if index < records.len() => text += records.remove(index),
                Some(_) => return text,
                None => return self.unknown(span, Cause::TooMany),
            }
        }
    }

    pub(in crate::eval::bash) fn substituted_output(
        &mut self,
        list: &List,
        state: &mut State,
    ) -> Result<Stream, Abort> {
        let (after, exit) = self
            .capture(state.clone(), Output::captured_if(true), |shell, state| shell.list(list, state))
            .ok_or(Abort::Command)?;
        *state = after;
        Ok(exit.output)
    }

    /// `<( )` as an argument: a file that holds the output, and that no listing will show.
    pub(super) fn output_file(
        &mut self,
        list: &List,
        span: Span,
        state: &mut State,
    ) -> Result<String, Abort> {
        let output = self.substituted_output(list, state)?;
        let flavor = self.analysis.environment.flavor;
        let root = if flavor == Flavor::Windows { AbsPath::drive('C') } else { AbsPath::posix_root() };
        let path = root.join(&format!(
            ".fd{}",
            self.analysis.hole(&self.site(span), crate::world::mark::Hole::Fresh, 0)
        ));
        state.changes.files.set(
            &path,
            flavor,
            vec![Possibility::Is(Node::made(Kind::File, Content::Text(output.text)))],
        );
        Ok(path.as_str().to_owned())
    }

    /// `>( )`. What it will be fed is not followed.
    pub(super) fn input_file(&mut self, list: &List, span: Span, state: &mut State) -> &'static str {
        let reader = state.clone().with_input(None);
        let output =
            Output { is_idle: self.output.is_idle, ..Output::captured_if(self.output.sink.is_some()) };
        if let Some((after, exit)) = self.capture(reader, output, |shell, state| shell.list(list, state)) {
            state.changes = after.changes;
            if !exit.output.text.is_empty() {
                self.print_unknown(span, state);
            }
        }
        "/dev/fd/63"
    }
}

/// The file of `$(< file)`.
fn only_reads(list: &List) -> Option<&Word> {
    let [statement] = list.statements.as_slice() else { return None };
    let [command] = statement.first.commands.as_slice() else { return None };
    let [redirect] = command.redirects.as_slice() else { return None };
    let is_bare = matches!(&command.kind, CommandKind::Simple(simple) if simple.arguments.is_empty() && simple.assignments.is_empty());
    (is_bare && statement.rest.is_empty() && redirect.operator == RedirectOperator::Read)
        .then_some(&redirect.target)
}
