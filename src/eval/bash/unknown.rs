//! Steps that cannot be followed. Whatever they may have set is forgotten.

use super::assign::is_name;
use super::state::{ARGUMENTS, DIRECTORY_STACK, Definition, Directory, State};
use super::variable::Held;
use super::{Flow, Interpreter};
use crate::effect::{Cause, Exit, Status, Stream, Unreadable};
use crate::eval::unfinished;
use crate::syntax::Span;

impl Interpreter<'_> {
    fn forget(&self, name: &str, unknown: &str, state: &mut State) {
        // The others are unknown as it is.
        if state.has_touched(name)
            || name == ARGUMENTS
            || self.analysis.environment.shared_name(name).is_some()
        {
            state.hold(name, Held::text(unknown));
        }
    }

    /// Forgets each variable that `text` names without a `$`.
    pub(super) fn forget_named(&self, text: &str, span: Span, state: &mut State) {
        let unknown = self.unknown(span, Cause::Expression);
        for name in unfinished::bare_names(text).filter(|_| self.analysis.spend(1)) {
            let name = self.referent(name, state);
            self.forget(&name, &unknown, state);
        }
    }

    /// For zsh's `unset -m`, which picks variables by a pattern.
    pub(super) fn forget_all(&self, span: Span, state: &mut State) {
        let names: Vec<&str> =
            state.variables.keys().map(|name| &**name).filter(|name| is_name(name)).collect();
        self.forget_named(&names.join(" "), span, state);
    }

    /// Text that the shell will run or expand, and that we do not follow.
    pub(super) fn unfollowed_code(&self, text: &str, span: Span, state: &mut State) -> String {
        self.may_run(text, span, state);
        self.forget_named(text, span, state);
        self.unknown(span, Cause::Expression)
    }

    /// Asks about code that is not followed, if it hints at a delete. One function that it names may call any other.
    pub(super) fn may_run(&self, text: &str, span: Span, state: &State) {
        let calls = unfinished::names(text).any(|name| state.functions.contains_key(name));
        let text = if calls { self.with_all_functions(text, state) } else { text.to_owned() };
        self.analysis.unreadable_code(&self.site(span), Unreadable::Unfollowable, &text);
    }

    fn with_all_functions(&self, text: &str, state: &State) -> String {
        let definitions = state.functions.values().flat_map(|definitions| definitions.possibilities());
        let text = definitions.fold(text.to_owned(), |text, definition| match definition {
            Definition::Parsed(body, source) => text + " " + body.span.slice(&source.text),
            Definition::Text(body, _) => text + " " + body,
            Definition::Undefined | Definition::TooMany => text,
        });
        self.analysis.spend(text.len() / 8);
        text
    }

    /// How a step ends that ran out of a limit. It may call any function, so their text counts too.
    pub(super) fn unknown_step(&mut self, span: Span, mut state: State) -> Flow {
        let text = self.with_all_functions(self.site(span).text(), &state);
        let unknown = self.unknown(span, Cause::TooMany);
        for name in unfinished::bare_names(&text) {
            let name = if matches!(name, "set" | "shift") { ARGUMENTS } else { name };
            self.forget(name, &unknown, &mut state);
        }
        if unfinished::may_change_directory(&text) {
            state.hold(DIRECTORY_STACK, Held::text(&unknown));
            state.directory = Directory::at(unknown.as_str().into());
        }
        state.changes.files.disturbed = true;
        state.input = None;
        self.finish(state, Exit { status: Status::Either, output: Stream::whole(unknown) })
    }
}
