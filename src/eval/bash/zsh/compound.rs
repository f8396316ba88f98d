//! zsh's own compound commands, and the functions that it calls by itself.

use std::rc::Rc;

use crate::effect::{Cause, Join, OneOf, Status};
use crate::eval::bash::builtins::Call;
use crate::eval::bash::state::{Definition, FUNCTION_EXIT, State};
use crate::eval::bash::{Flow, Interpreter, Jump, JumpKind, trap};
use crate::machine::code::{Code, Language};
use crate::syntax::Span;
use crate::syntax::bash::ast::{List, Simple};
use crate::syntax::bash::zsh::ast::Compound;

/// A longer `repeat` is run for any number of turns instead.
const MAX_REPEATS: i64 = 1024;

impl Interpreter<'_> {
    pub(in crate::eval::bash) fn zsh_compound(
        &mut self,
        compound: &Compound,
        span: Span,
        mut state: State,
    ) -> Flow {
        match compound {
            Compound::ForSeveral { names, words, body } => {
                self.for_loop(names, words.as_deref(), body, span, state)
            }
            Compound::Repeat { count, body } => match self.arithmetic_word(count, &mut state) {
                Ok(Some(count @ ..=MAX_REPEATS)) => {
                    self.for_each(&[], &vec![String::new(); count.max(0) as usize], false, body, span, state)
                }
                Ok(_) => self.for_each(&[], &[self.unknown(span, Cause::TooMany)], true, body, span, state),
                Err(abort) => self.abort(state, abort),
            },
            Compound::Always { body, cleanup } => self.always(body, cleanup, state),
            Compound::Anonymous { body, arguments } => match self.fields(arguments, &mut state) {
                Ok(fields) => {
                    let argv = [vec!["(anon)".to_owned()], fields.texts].concat();
                    let call =
                        Call { argv: &argv, in_doubt: fields.in_doubt, simple: &Simple::default(), span };
                    self.function(&Definition::Parsed(Rc::clone(body), Rc::clone(&self.source)), call, state)
                }
                Err(abort) => self.abort(state, abort),
            },
        }
    }

    /// The cleanup runs however the body is left, and the body's way of leaving then goes on.
    fn always(&mut self, body: &List, cleanup: &List, state: State) -> Flow {
        let since = self.jumps.len();
        let Flow { succeeded, failed } = self.list(body, state);
        let jumps = self.jumps.split_off(since.min(self.jumps.len()));
        let clean_up = |shell: &mut Self, state: Option<State>, status| {
            let since = shell.jumps.len();
            let ended = shell.list(cleanup, state?.with_status(status)).merged().map(|(state, _)| state);
            // The body's way of leaving may win over a `return` or a `break` in the cleanup.
            let left = shell
                .jumps
                .iter()
                .skip(since)
                .filter(|jump| !matches!(jump.kind, JumpKind::Error | JumpKind::Exit));
            left.fold(ended, |ended, jump| ended.join(Some(jump.state.clone().with_status(Status::Either))))
        };
        let mut flow = Flow {
            succeeded: clean_up(self, succeeded, Status::Success),
            failed: clean_up(self, failed, Status::Failure),
        };
        let may_recover = cleanup.span.slice(&self.source.text).contains("TRY_BLOCK_ERROR");
        for Jump { kind, status, state } in jumps {
            // An `exit` may skip it.
            let skipped = (kind == JumpKind::Exit).then(|| state.clone());
            let Some(state) = clean_up(self, Some(state), status).join(skipped) else { continue };
            if kind == JumpKind::Error && may_recover {
                let recovered = self.may_run_trap("ERR", state.clone().with_status(status));
                flow.absorb(Flow::new(recovered, Status::Either));
            }
            self.jump(kind, state, status);
        }
        flow
    }

    /// A function named `TRAPINT` or `zshexit` is a trap.
    pub(in crate::eval::bash) fn note_zsh_hook(&self, function: &str, span: Span, state: &mut State) {
        let signal = function.strip_prefix("TRAP").or((function == "zshexit").then_some(function));
        if let Some(signal) = signal.filter(|_| state.options.is_zsh()) {
            let signal = match trap::signal_name(signal) {
                exit if exit == "EXIT" && self.frame.in_function => FUNCTION_EXIT.to_owned(),
                signal => signal,
            };
            state
                .traps
                .insert(signal.into(), OneOf::just(Definition::Text(function.into(), self.site(span))));
        }
    }

    /// Calls `chpwd` and the functions that are listed beside it.
    pub(in crate::eval::bash) fn after_zsh_changes_directory(&mut self, span: Span, state: State) -> Flow {
        let own = if state.functions.contains_key("chpwd") { "chpwd\n" } else { "" };
        let listed = if state.has_touched("chpwd_functions") {
            "() { local f; for f in $chpwd_functions; $f }\n"
        } else {
            ""
        };
        if !state.options.is_zsh() || own.is_empty() && listed.is_empty() {
            return Flow::new(state, Status::Success);
        }
        self.tested(|shell| {
            shell.evaluate(Code::inline(Language::Bash, [own, listed, ":"].concat()), span, state)
        })
    }
}
