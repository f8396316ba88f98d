//! Expansion in zsh's order: parameters and substitutions first, then braces, then `~` and `=`, then wildcards.

mod flags;
mod modifiers;
mod operation;
mod parameter;
pub mod pattern;
pub mod qualifiers;
mod subscript;

use super::Fields;
use super::split::Field;
use crate::effect::Cause;
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::State;
use crate::eval::bash::{Abort, Interpreter};
use crate::syntax::Span;
use crate::syntax::bash::ast::Word;

impl Interpreter<'_> {
    pub(super) fn expand_zsh_word(
        &mut self,
        word: &Word,
        globs: bool,
        state: &mut State,
        fields: &mut Fields,
    ) -> Result<(), Abort> {
        let (split, is_optional) = self.split_word(word, state, fields)?;
        let first = fields.texts.len();
        // Under `globsubst`, the braces that a variable gives stay text.
        let is_text = state.options.get(Opt::GlobSubst).may_succeed()
            && split.iter().any(|field| field.has_unquoted(&['{']))
            && self.analysis.either();
        for field in split {
            if is_text || !field.has_unquoted(&['{']) && field.chars().next() != Some(('~', false)) {
                self.add_zsh_field(field, globs, word.span, state, fields)?;
                continue;
            }
            for braced in self.braces(&field.into_word(word.span), state, fields)?.iter() {
                let (mut split, _) = self.split_word(braced, state, fields)?;
                // `{,a}` is two words.
                split.extend(split.is_empty().then(Field::default));
                for field in split {
                    self.add_zsh_field(field, globs, word.span, state, fields)?;
                }
            }
        }
        if is_optional {
            fields.optional.extend(first..fields.texts.len());
        }
        Ok(())
    }

    /// `=name` is the path of a program. With none of that name it is an error, as in `[ a == b ]` and `echo ===`.
    fn add_zsh_field(
        &mut self,
        field: Field,
        globs: bool,
        span: Span,
        state: &mut State,
        fields: &mut Fields,
    ) -> Result<(), Abort> {
        let start: Vec<(char, bool)> = field.chars().take(2).collect();
        let [('=', false), (second, _)] = start.as_slice() else {
            return self.add_field(field, globs, span, state, fields);
        };
        self.may_err(state);
        let text = field.into_text();
        fields.texts.push(match second.is_alphanumeric() {
            true => text.replacen('=', &(self.unknown(span, Cause::Variable("PATH".into())) + "/"), 1),
            false => text,
        });
        Ok(())
    }

    /// The files that match a pattern with zsh's extended wildcards.
    pub(in crate::eval::bash) fn matching_files(
        &mut self,
        pattern: String,
        span: Span,
        state: &mut State,
    ) -> Result<Fields, Abort> {
        let mut fields = Fields::default();
        self.add_field(Field::bare(pattern), true, span, state, &mut fields).map(|()| fields)
    }
}

/// A pattern with zsh's extended wildcards, for texts.
pub(in crate::eval::bash) fn extended_pattern(text: &str) -> Option<crate::world::pattern::Pattern> {
    pattern::for_text(&Field::bare(text.to_owned()), true).map(|wildcards| wildcards.compiled())
}
