//! Simple commands: assignments, functions, builtins and programs.

use std::rc::Rc;

use super::builtins::{self, Call};
use super::expand::Fields;
use super::state::{ARGUMENTS, Definition, FUNCTION_EXIT, State};
use super::variable::{Attributes, Held};
use super::{Abort, Flow, Frame, Interpreter, zsh};
use crate::effect::{Join, Status};
use crate::machine::Setting;
use crate::machine::code::{Code, Language};
use crate::programs::{self};
use crate::syntax::Span;
use crate::syntax::bash::ast::{Argument, Assignment, Command, Simple};

impl Interpreter<'_> {
    pub(super) fn simple(&mut self, command: &Command, simple: &Simple, mut state: State) -> Flow {
        let mut fields = match self.argv(simple, !command.redirects.is_empty(), &mut state) {
            Ok(fields) => fields,
            Err(abort) => return self.abort(state, abort),
        };
        if fields.texts.is_empty() {
            return match self.assign_all(&simple.assignments, &mut state) {
                Ok(status) => self.redirected(command, state, |_, state| {
                    Flow::new(state, status.or_else(|| fields.status.take()).unwrap_or(Status::Success))
                }),
                Err(abort) => self.abort(state, abort),
            };
        }
        // If some of the words may not be there, neither may what it does to them.
        let skipped = fields.in_doubt.then(|| state.clone());
        let call = Call { argv: &fields.texts, in_doubt: fields.in_doubt, simple, span: command.span };
        let run = |shell: &mut Self, call: Call, state| {
            shell.redirected(command, state, |shell, state| {
                shell.with_assignments(&simple.assignments, state, |shell, state| shell.call(call, state))
            })
        };
        let mut flow = run(self, call, state);
        if let Some(state) = skipped {
            // With fewer words these print another line, or a blank one.
            let prints =
                matches!(call.name(), "echo" | "printf") && self.is_read(!command.redirects.is_empty());
            for argv in prints.then(|| fields.shorter_lists()).iter().flatten() {
                flow = flow.join(run(self, Call { argv, ..call }, state.clone()));
            }
            flow = flow.join(Flow::new(state, Status::Either));
        }
        match fields.texts.last().filter(|_| self.tracks_last_argument) {
            Some(last) => flow.map(|mut state| {
                state.hold("_", Held::text(last));
                state
            }),
            None => flow,
        }
    }

    fn argv(&mut self, simple: &Simple, is_redirected: bool, state: &mut State) -> Result<Fields, Abort> {
        let mut fields = Fields::default();
        for argument in &simple.arguments {
            // The builtin expands its own assignments.
            let Argument::Word(word) = argument else { continue };
            // Nothing is learnt from listing files for a program that is not modelled.
            let globs =
                fields.texts.first().is_none_or(|name| self.looks_at_arguments(name, is_redirected, state));
            self.expand_word(word, globs, state, &mut fields)?;
        }
        Ok(fields)
    }

    fn is_read(&self, is_redirected: bool) -> bool {
        is_redirected || self.output.sink.is_some() && !self.output.is_idle
    }

    fn looks_at_arguments(&self, name: &str, is_redirected: bool, state: &State) -> bool {
        state.functions.contains_key(name)
            || state.exported.settings().next().is_some()
                && state.exported.setting(&builtins::function_variable(name)).is_some()
            || builtins::find(name).is_some()
            || programs::acts_on_arguments(name)
            || self.is_read(is_redirected) && programs::is_modelled(name)
    }

    /// Runs a command with `NAME=value` in front of it.
    fn with_assignments(
        &mut self,
        assignments: &[Assignment],
        mut state: State,
        run: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        if assignments.is_empty() {
            return run(self, state);
        }
        let saved: Vec<_> =
            assignments.iter().map(|assignment| (&assignment.name, state.save(&assignment.name))).collect();
        let assigned = self.assign_all(assignments, &mut state);
        for assignment in assignments {
            state.add_attributes(&assignment.name, Attributes::EXPORTED);
        }
        let inside = |shell: &mut Self| match assigned {
            Ok(_) => run(shell, state),
            Err(abort) => shell.abort(state, abort),
        };
        self.scoped(inside, |_, state| {
            saved.iter().rev().for_each(|(name, saved)| state.restore(name, saved))
        })
    }

    fn call(&mut self, call: Call, state: State) -> Flow {
        let name = call.name();
        let definition = state.functions.get(name).map(|definitions| self.analysis.pick(definitions));
        match definition.or_else(|| self.imported_function(name, call.span, &state)) {
            Some(Definition::TooMany) => self.give_up(),
            None | Some(Definition::Undefined) => self.builtin_or_program(call, state),
            Some(definition) => self.function(&definition, call, state),
        }
    }

    /// bash hands exported functions to its children as variables.
    fn imported_function(&self, name: &str, span: Span, state: &State) -> Option<Definition> {
        state.exported.settings().next()?;
        match self.analysis.pick(state.exported.setting(&builtins::function_variable(name))?) {
            Setting::Text(body) => Some(Definition::Text(body, self.site(span))),
            Setting::Inherited | Setting::Unset => None,
        }
    }

    pub(super) fn builtin_or_program(&mut self, call: Call, state: State) -> Flow {
        match builtins::find(call.name()) {
            Some(_) if state.options.is_zsh() && zsh::lacks(call) => zsh::refuse(call, state),
            Some(builtin) => builtin(self, call, state),
            None => self.program(call, state),
        }
    }

    pub(super) fn program(&mut self, call: Call, mut state: State) -> Flow {
        let mut process = self.process(&mut state, call.span);
        let exit = if self.output.is_idle && programs::only_lists(call.argv) {
            // Nothing acts on the list in `find . | wc -l`, so the disk is not walked for it.
            let mut unread = process.child();
            unread.context.output_wanted = false;
            unread.spawn(call.argv);
            process.unknown_output(call.name(), &[])
        } else {
            process.spawn(call.argv)
        };
        self.finish(state, exit)
    }

    fn function(&mut self, definition: &Definition, call: Call, mut state: State) -> Flow {
        let arguments = state.save(ARGUMENTS);
        let outer_locals = std::mem::take(&mut state.shadowed);
        let outer_trap = state.traps.remove(FUNCTION_EXIT);
        state.set_arguments(call.positional(call.arguments()));
        let run = |shell: &mut Self| match definition {
            Definition::Parsed(body, source) => shell.with_source(source, |shell| shell.command(body, state)),
            Definition::Text(text, site) => {
                // An alias is not expanded again within itself.
                let hidden = state.functions.remove(call.name());
                let flow = shell.with_source(&site.source, |shell| {
                    shell.evaluate(Code::inline(Language::Bash, Rc::clone(text)), site.span, state)
                });
                flow.map(|mut state| {
                    state.functions.extend(hidden.clone().map(|hidden| (call.name(), hidden)));
                    state
                })
            }
            Definition::Undefined | Definition::TooMany => Flow::NONE,
        };
        let flow = self.until_return(Frame { loops: 0, in_function: true, ..self.frame }, run);
        let mut leave = |state: Option<State>| {
            let mut state = self.run_trap(FUNCTION_EXIT, state?)?;
            state.traps.remove(FUNCTION_EXIT);
            state.traps.extend(outer_trap.clone().map(|trap| (FUNCTION_EXIT, trap)));
            Some(state)
        };
        let flow = Flow { succeeded: leave(flow.succeeded), failed: leave(flow.failed) };
        // An exit does not leave the function: its trap still sees the locals.
        flow.map(|mut state| {
            for (name, saved) in &std::mem::replace(&mut state.shadowed, outer_locals.clone()) {
                state.restore(name, saved);
            }
            state.restore(ARGUMENTS, &arguments);
            state
        })
    }
}
