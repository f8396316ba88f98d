//! Steps that cannot be followed. Whatever they may have set is forgotten.

use super::state::{ARGUMENTS, DIRECTORY_STACK, Definition, Directory, State};
use super::variable::Held;
use super::{Flow, Interpreter};
use crate::effect::{Cause, Exit, Status, Stream};
use crate::eval::unfinished;
use crate::syntax::Span;

impl Interpreter<'_> {
    /// How a step ends that ran out of a limit. It may call any function, so their text counts too.
    pub(super) fn unknown_step(&mut self, span: Span, mut state: State) -> Flow {
        let definitions = state.functions.values().flat_map(|definitions| definitions.possibilities());
        let text = definitions.fold(self.site(span).text().to_owned(), |text, definition| match definition {
            Definition::Parsed(body, source) => text + " " + body.span.slice(&source.text),
            Definition::Text(body, _) => text + " " + body,
            Definition::Undefined | Definition::TooMany => text,
        });
        self.analysis.spend(text.len() / 8);
        let unknown = self.unknown(span, Cause::TooMany);
        for name in unfinished::bare_names(&text) {
            let name = if matches!(name, "set" | "shift") { ARGUMENTS } else { name };
            // The others are unknown as it is.
            let is_known = state.variables.contains_key(name)
                || state.exported.setting(name).is_some()
                || self.analysis.environment.shared_name(name).is_some();
            if is_known {
                state.hold(name, Held::text(&unknown));
            }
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
