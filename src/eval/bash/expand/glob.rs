//! Turns a field with wildcards into the names that it matches.

use super::Fields;
use super::split::Field;
use super::zsh::qualifiers::Qualifiers;
use crate::effect::Cause;
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::State;
use crate::eval::bash::{Abort, Interpreter};
use crate::machine::Globbed;
use crate::syntax::Span;
use crate::world::glob::{GlobOptions, Match};
use crate::world::mark::Marked;
use crate::world::pattern::{Dialect, Pattern};

/// What to look for. All but the pattern is zsh's.
#[derive(Default)]
pub struct Search {
    /// With extglob groups, which are taken to be on: with them off, bash would meet a syntax error and delete nothing.
    pub pattern: String,
    pub ignores_case: bool,
    /// Patterns for whole paths that are left out.
    pub excluded: Vec<String>,
    pub qualifiers: Qualifiers,
}

impl Interpreter<'_> {
    /// `None` if the field stands for itself. The error is an unknown, for a pattern that is not modelled.
    pub(super) fn search_for(
        &mut self,
        field: &Field,
        globs: bool,
        span: Span,
        state: &mut State,
    ) -> Result<Option<Search>, String> {
        if !state.options.is_zsh() {
            return Ok(field
                .pattern()
                .filter(|_| globs)
                .map(|pattern| Search { pattern, ..Search::default() }));
        }
        let is_extended = state.pick_option(self.analysis, Opt::ExtendedGlob);
        if !super::zsh::pattern::has_wildcards(field, is_extended)
            || state.pick_option(self.analysis, Opt::NoGlob)
        {
            return Ok(None);
        }
        if let Some(search) = super::zsh::pattern::for_files(field, is_extended) {
            return Ok(globs.then_some(search));
        }
        // A qualifier may run code: `*(e:'rm $REPLY':)`.
        let text = field.escaped_by(str::to_owned);
        if let Some((_, qualifiers)) = text.split_once('(') {
            self.unfollowed_code(qualifiers, span, state);
        }
        self.may_have_erred = true;
        Err(self.unknown(span, Cause::Expression))
    }

    pub(super) fn glob(
        &mut self,
        field: Field,
        search: &Search,
        span: Span,
        state: &mut State,
        fields: &mut Fields,
    ) -> Result<(), Abort> {
        let (Search { pattern, qualifiers, .. }, is_zsh) = (search, state.options.is_zsh());
        let ignored = self.lookup_text("GLOBIGNORE", span, state).filter(|text| !text.is_empty() && !is_zsh);
        if ignored.as_ref().is_some_and(|text| text.marked().contains("[:")) {
            // The colons of a class do not end a pattern.
            fields.texts.push(self.unknown(span, Cause::Expression));
            return Ok(());
        }
        // A group that a variable gave is no syntax error without `extglob`, but plain text.
        let may_be_text = !is_zsh
            && pattern.contains('(')
            && !self.site(span).text().contains('(')
            && state.options.get(Opt::ExtGlob).may_fail();
        let groups = !may_be_text || self.analysis.either();
        let mut is_on = |option| state.pick_option(self.analysis, option);
        let (is_off, null) =
            (is_on(Opt::NoGlob), qualifiers.may_be_empty.unwrap_or_else(|| is_on(Opt::NullGlob)));
        let fail = is_on(Opt::FailGlob) && !(is_zsh && null);
        let dialect = Dialect {
            ignore_case: is_on(Opt::NoCaseGlob) || search.ignores_case,
            groups,
            ..Dialect::EXTGLOB
        };
        let hidden = qualifiers.hidden.unwrap_or_else(|| is_on(Opt::DotGlob)) || ignored.is_some();
        let options = GlobOptions { dialect, hidden, globstar: is_on(Opt::GlobStar) };
        let process = self.process(state, span);
        let mut matches = match if is_off { Globbed::Literal } else { process.glob(pattern, options) } {
            Globbed::Matches(matches) => matches,
            Globbed::Unknown(id) if pattern.unknown().is_none() => {
                // The text stays, since a pattern that matches nothing is passed on: `of=*.img`.
                fields.texts.push(field.into_text() + &id.text());
                return Ok(());
            }
            Globbed::Literal | Globbed::Unknown(_) => {
                fields.texts.push(field.into_text());
                return Ok(());
            }
        };
        let ignored: Vec<Pattern> = ignored
            .iter()
            .flat_map(|text| text.pieces(':'))
            .map(|text| Pattern::new(text.trim_end_matches(':'), dialect))
            .collect();
        let excluded: Vec<Pattern> = search.excluded.iter().map(|text| Pattern::new(text, dialect)).collect();
        self.analysis.spend(matches.len() * (ignored.len() + excluded.len()));
        matches.retain(|found| {
            let is_among = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(&found.text));
            !self.analysis.is_halted()
                && !is_among(&excluded)
                && (found.text.contains('/') || !is_among(&ignored))
        });
        let is_certain = |found: &Match| process.view().is_some_and(|view| view.is_certain(&found.entry));
        let is_wider = qualifiers.select(&mut matches, is_certain);
        fields.in_doubt |= is_wider || !matches.iter().all(is_certain);
        let is_any_certain = !is_wider && matches.iter().any(is_certain);
        matches.dedup_by(|a, b| a.text == b.text);
        let are_optional: Vec<bool> = matches.iter().map(|found| is_wider || !is_certain(found)).collect();
        let is_disturbed = process.changes.files.disturbed;
        // With no match at all, `ls *.o` is a bare `ls` under `nullglob`, and otherwise gets the pattern itself.
        let may_find_none = if matches.is_empty() { null && is_disturbed } else { !is_any_certain };
        let finds_none = may_find_none && self.analysis.either();
        if !finds_none && !matches.is_empty() {
            for (found, is_optional) in matches.into_iter().zip(are_optional) {
                fields.optional.extend(is_optional.then_some(fields.texts.len()));
                fields.texts.push(self.modified(found.text, &qualifiers.modifiers, span, state));
            }
        } else if !finds_none && (null || fail) && is_disturbed {
            // Where other programs have run, there may be matches that cannot be seen. The pattern stands for them.
            fields.in_doubt = true;
            fields.texts.push(field.into_text());
        } else if fail {
            // Whether the rest of the line runs depends on the shell, and on whether the command is a builtin.
            self.abort(state.clone(), Abort::Line);
            return Err(Abort::Command);
        } else if !null {
            fields.texts.push(field.into_text());
        }
        Ok(())
    }
}
