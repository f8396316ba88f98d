//! Simple commands: assignments, functions, builtins and programs.

use std::rc::Rc;

use super::assign::split_subscript;
use super::builtins::{self, Call};
use super::expand::Fields;
use super::options::Opt;
use super::state::{ARGUMENTS, Definition, FUNCTION_EXIT, State};
use super::variable::{Attributes, Held};
use super::{Abort, Flow, Frame, Interpreter, redirect};
use crate::effect::{Cause, Join, Status};
use crate::machine::Setting;
use crate::machine::code::{Code, Language};
use crate::programs::{self};
use crate::syntax::Span;
use crate::syntax::bash::ast::{Argument, Assigned, Assignment, Command, Simple};

impl Interpreter<'_> {
    pub(super) fn simple(&mut self, command: &Command, simple: &Simple, state: State) -> Flow {
        let mut state = match self.aliased(command, simple, state) {
            Ok(flow) => return flow,
            Err(state) => *state,
        };
        self.substitution = None;
        self.diversions += usize::from(state.options.get(Opt::XTrace).may_succeed());
        let mut fields = match self.argv(simple, !command.redirects.is_empty(), &mut state) {
            Ok(fields) => fields,
            Err(abort) => return self.abort(state, abort),
        };
        // With nothing but `< file`, zsh runs `cat`.
        if state.options.is_zsh()
            && *simple == Simple::default()
            && command.redirects.iter().any(redirect::gives_input)
        {
            fields.texts.push("cat".to_owned());
        }
        if fields.texts.is_empty() {
            return self.only_assignments(command, simple, state);
        }
        let prints = fields.print() && self.is_read(!command.redirects.is_empty());
        if prints && fields.run_together_in_doubt() {
            fields.texts.push(self.unknown(command.span, Cause::Expression));
        }
        // If some of the words may not be there, neither may what it does to them.
        let skipped = fields.in_doubt.then(|| state.clone());
        let call = Call { argv: &fields.texts, in_doubt: fields.in_doubt, simple, span: command.span };
        let run = |shell: &mut Self, call: Call, state| {
            shell.redirected(command, state, |shell, state| {
                shell.with_assignments(&simple.assignments, state, |shell, mut state| {
                    if may_keep_assignments(call, &state) {
                        simple
                            .assignments
                            .iter()
                            .for_each(|assignment| state.may_outlast_command(&assignment.name));
                    }
                    shell.call(call, state)
                })
            })
        };
        let unchanged = self
            .calculates_in_child(command, call, &state)
            .then(|| (state.variables.clone(), state.exported.clone()));
        let mut flow = run(self, call, state);
        if let Some(unchanged) = unchanged {
            flow = flow.map(|mut state| {
                (state.variables, state.exported) = unchanged.clone();
                state
            });
        }
        if let Some(state) = skipped {
            // With fewer words these print another line, or a blank one.
            for argv in prints.then(|| fields.shorter_lists()).iter().flatten() {
                flow = flow.join(run(self, Call { argv, ..call }, state.clone()));
            }
            flow = flow.join(Flow::new(state, Status::Either));
        }
        match fields.texts.last().filter(|_| self.tracks_last_argument) {
            Some(last) => flow.map(|mut state| {
                let assigns =
                    simple.arguments.iter().any(|argument| matches!(argument, Argument::Assignment(_)));
                state.hold("_", if assigns { Held::Inherited } else { Held::text(last) });
                state
            }),
            None => flow,
        }
    }

    /// The shell has forked before it expands `cat > part$((n++))`, so `n` stays. zsh has for `v=$((n++)) cat` too.
    fn calculates_in_child(&self, command: &Command, call: Call, state: &State) -> bool {
        let (name, is_zsh) = (call.name(), state.options.is_zsh());
        let calculates = |span: Span| span.slice(&self.source.text).contains("$((");
        let in_redirect = command.redirects.iter().any(|redirect| calculates(redirect.span));
        let in_front = call.simple.assignments.iter().any(|assignment| calculates(assignment.span));
        (if in_front { is_zsh } else { in_redirect })
            && !matches!(name, "echo" | "test" | "[")
            && !state.functions.contains_key(name)
            && builtins::find(name, state.options.dialect()).is_none()
    }

    /// With no command, the status is that of the last command substitution.
    fn only_assignments(&mut self, command: &Command, simple: &Simple, mut state: State) -> Flow {
        // zsh assigns nothing if a redirection fails.
        let unassigned = (state.options.is_zsh() && !command.redirects.is_empty()).then(|| state.clone());
        if let Err(abort) = self.assign_all(&simple.assignments, &mut state) {
            return self.abort(state, abort);
        }
        if self.tracks_last_argument {
            state.hold("_", Held::text(""));
        }
        let flow = self.redirected(command, state, |shell, state| {
            Flow::new(state, shell.substitution.unwrap_or(Status::Success))
        });
        let failed = unassigned.filter(|_| flow.failed.is_some() || self.may_have_erred);
        flow.join(Flow { succeeded: None, failed })
    }

    fn argv(&mut self, simple: &Simple, is_redirected: bool, state: &mut State) -> Result<Fields, Abort> {
        let mut fields = Fields::default();
        for argument in &simple.arguments {
            // The builtin expands its own assignments.
            let Argument::Word(word) = argument else { continue };
            // Nothing is learnt from listing files for a program that is not modelled.
            let globs = fields.texts.first().is_none_or(|name| {
                self.looks_at_arguments(name, is_redirected, state)
                    && !(name == "noglob" && state.options.is_zsh())
            });
            self.expand_word(word, globs, state, &mut fields)?;
        }
        if fields.texts.first().is_some_and(|name| reads_by_position(name, state)) {
            fields.doubt_positions(false, self.analysis);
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
            || builtins::find(name, state.options.dialect()).is_some()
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
        let depth = state.enter_scope(false);
        for assignment in assignments {
            let referent = self.referent(&assignment.name, &mut state);
            state.hide(&assignment.name, false);
            state.hide(split_subscript(&referent).0, false);
        }
        let assigned = self.assign_all(assignments, &mut state);
        for assignment in assignments {
            state.add_attributes(&assignment.name, Attributes::EXPORTED);
            // Here bash takes `a=(1 2)` for text, and refuses `a[0]=1`.
            if !state.options.is_zsh()
                && (assignment.index.is_some() || matches!(assignment.value, Assigned::Array(_)))
            {
                self.forget_named(&assignment.name, assignment.span, &mut state);
            }
        }
        let inside = |shell: &mut Self| match assigned {
            Ok(()) => run(shell, state),
            Err(abort) => shell.abort(state, abort),
        };
        self.scoped_unless_exit(inside, |state| state.leave_scopes(depth))
    }

    pub(super) fn call(&mut self, call: Call, state: State) -> Flow {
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
            Setting::Text(body) => Some(Definition::Text(body.marked().into(), self.site(span))),
            Setting::Inherited | Setting::Unset => None,
        }
    }

    pub(super) fn builtin_or_program(&mut self, call: Call, state: State) -> Flow {
        match builtins::find(call.name(), state.options.dialect()) {
            Some(_) if call.arguments() == ["--help"] => self.unfollowed_output(call, state),
            Some(builtin) => builtin(self, call, state),
            None if call.name() == "echo" => builtins::echo(self, call, state),
            None => {
                let not_found =
                    (may_have_lost_path(&state) && !call.name().contains('/')).then(|| state.clone());
                let handled =
                    self.missing_program(call, &state).join(Flow { succeeded: None, failed: not_found });
                // A word of zsh's may hold a NUL, which ends it for a program.
                let cut: Option<Vec<String>> = call
                    .argv
                    .iter()
                    .any(|word| word.contains('\0'))
                    .then(|| call.argv.iter().map(|word| programs::escapes::up_to_nul(word)).collect());
                let flow = self
                    .program(Call { argv: cut.as_deref().unwrap_or(call.argv), ..call }, state)
                    .join(handled);
                if uses_up_input(call) { flow.map(|state| state.with_input(None)) } else { flow }
            }
        }
    }

    /// A program that we do not know may not exist, and a function may be there for that case.
    fn missing_program(&mut self, call: Call, state: &State) -> Flow {
        let name =
            if state.options.is_zsh() { "command_not_found_handler" } else { "command_not_found_handle" };
        if !state.functions.contains_key(name) || programs::is_modelled(call.name()) {
            return Flow::NONE;
        }
        let argv = [&[name.to_owned()], call.argv].concat();
        self.subshell(state.clone(), |shell, mut state| match state.functions.remove(name) {
            Some(definitions) => {
                shell.function(&shell.analysis.pick(&definitions), Call { argv: &argv, ..call }, state)
            }
            None => Flow::NONE,
        })
    }

    /// How a builtin ends that changes nothing, and whose output and status are not followed.
    pub(super) fn unfollowed_output(&mut self, call: Call, mut state: State) -> Flow {
        let exit = self.process(&mut state, call.span).unknown_output(call.name(), &[]);
        self.finish(state, exit)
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

    pub(super) fn function(&mut self, definition: &Definition, call: Call, mut state: State) -> Flow {
        let (depth, outer_options) = (state.enter_scope(true), state.options);
        let outer_trap = state.traps.remove(FUNCTION_EXIT);
        state.hide(ARGUMENTS, true);
        state.set_arguments(call.positional(call.arguments()));
        if outer_options.is_zsh() {
            state.hide("0", true);
            state.hold("0", Held::text(call.name()));
        } else {
            state.options.set(Opt::LocalOptions, Status::Failure);
        }
        let run = |shell: &mut Self| match definition {
            Definition::Parsed(body, source) => shell.with_source(source, |shell| shell.command(body, state)),
            Definition::Text(text, site) => shell.with_source(&site.source, |shell| {
                shell.evaluate(Code::inline(Language::Bash, Rc::clone(text)), site.span, state)
            }),
            Definition::Undefined | Definition::TooMany => Flow::NONE,
        };
        // In zsh, a function can `break` its caller's loop.
        let loops = if outer_options.is_zsh() { self.frame.loops } else { 0 };
        let run_with_trap = |shell: &mut Self| {
            let flow = shell.until_return(Frame { loops, in_function: true, ..shell.frame }, run);
            let mut leave = |state: Option<State>, status| {
                let mut state = state?.with_status(status);
                // zsh fires it once the locals are gone, and bash before.
                if outer_options.is_zsh() {
                    state.leave_scopes(depth);
                }
                shell.run_trap(FUNCTION_EXIT, state).map(|state| shell.may_run_trap("RETURN", state))
            };
            Flow {
                succeeded: leave(flow.succeeded, Status::Success),
                failed: leave(flow.failed, Status::Failure),
            }
        };
        self.scoped_unless_exit(run_with_trap, |state| {
            state.traps.remove(FUNCTION_EXIT);
            state.traps.extend(outer_trap.clone().map(|trap| (FUNCTION_EXIT, trap)));
            state.leave_scopes(depth);
            state.options = state.options.after_function(outer_options);
        })
    }
}

/// After `v=1 :`, a plain `sh` still has the value, and so has zsh after `v=1 exec`.
fn may_keep_assignments(call: Call, state: &State) -> bool {
    const SPECIAL_BUILTINS: &str =
        ". : break continue eval exec export readonly return set shift times trap unset";
    state.options.get(Opt::MaybePlain).may_succeed()
        && SPECIAL_BUILTINS.split(' ').any(|name| name == call.name())
        || state.options.is_zsh() && call.argv == ["exec"]
}

/// After `PATH=build`, as a script that means some path of its own may write, no program is found.
fn may_have_lost_path(state: &State) -> bool {
    let lacks_programs = |held: &Held| matches!(held, Held::Text(path) if path.known().is_some_and(|path| !path.contains("/usr/bin")));
    state.variables.get("PATH").is_some_and(|path| path.held.possibilities().iter().any(lacks_programs))
}

/// Do its arguments become `$1`, `$2` and so on?
fn reads_by_position(name: &str, state: &State) -> bool {
    matches!(name, "set" | "source" | "." | "sh" | "bash" | "zsh" | "dash")
        || name.starts_with("./")
        || name.ends_with(".sh")
        || state.functions.contains_key(name)
}

/// A filter with no file to read leaves little or nothing for the `read` after it. Nor may `sh -c 'read x'`.
fn uses_up_input(call: Call) -> bool {
    let mut words = call.arguments().iter();
    match call.name() {
        "cat" | "head" | "sort" | "tail" | "uniq" | "wc" => {
            words.all(|word| word.starts_with('-') || word.parse::<u32>().is_ok())
        }
        "sh" | "bash" | "zsh" => words.any(|word| word.starts_with("read ")),
        _ => false,
    }
}
