//! Word expansion, in bash's order: braces, tildes, parameters, arithmetic and substitutions, splitting, globbing.

mod brace;
mod operation;
mod parameter;
mod split;
mod substitution;
mod tilde;

use std::collections::BTreeSet;

pub use split::Separators;

use self::split::{Field, Piece, Quoting};
use super::options::Opt;
use super::state::State;
use super::{Abort, Interpreter, zsh};
use crate::effect::{Cause, Status, Unreadable};
use crate::machine::Globbed;
use crate::programs::escapes;
use crate::syntax::Span;
use crate::syntax::bash::ast::{Part, PartKind, Word};
use crate::world::glob::{GlobOptions, MAX_PATHS};
use crate::world::mark::Marked;
use crate::world::pattern::{Dialect, Pattern};

/// The most words of a command for which each optional one is also tried alone.
const MAX_SHORTENED: usize = 512;

/// The words that some words expand to.
#[derive(Default)]
pub struct Fields {
    pub texts: Vec<String>,
    /// Some of them may not be there.
    pub in_doubt: bool,
    /// Which of them are items of an array that may hold fewer.
    optional: BTreeSet<usize>,
    /// How the last command substitution ended.
    pub status: Option<Status>,
}

impl Fields {
    /// The words with none of the optional ones, and with each of those alone.
    pub fn shorter_lists(&self) -> Vec<Vec<String>> {
        let optional = &self.optional;
        if optional.is_empty() {
            return Vec::new();
        }
        let keeping = |kept: Option<&usize>| {
            let words = self.texts.iter().enumerate();
            let words = words.filter(|(index, _)| kept == Some(index) || !optional.contains(index));
            words.map(|(_, word)| word.clone()).collect()
        };
        let alone = optional.iter().filter(|_| optional.len() > 1 && self.texts.len() <= MAX_SHORTENED);
        alone.map(Some).chain([None]).map(keeping).collect()
    }
}

/// One word, expanded but not yet split.
#[derive(Default)]
struct Expansion {
    pieces: Vec<Piece>,
    in_doubt: bool,
    has_partial_array: bool,
    status: Option<Status>,
}

impl Expansion {
    fn push(&mut self, text: impl Into<String>, quoting: Quoting) {
        self.pieces.push(Piece::Text(text.into(), quoting));
    }
}

/// Where in a word a `~` is expanded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tildes {
    AtStart,
    /// Also after each `:`.
    AsInAssignment,
}

impl Interpreter<'_> {
    pub(super) fn fields(&mut self, words: &[Word], state: &mut State) -> Result<Fields, Abort> {
        let mut fields = Fields::default();
        words.iter().try_for_each(|word| self.expand_word(word, true, state, &mut fields))?;
        Ok(fields)
    }

    pub(super) fn expand_word(
        &mut self,
        word: &Word,
        globs: bool,
        state: &mut State,
        fields: &mut Fields,
    ) -> Result<(), Abort> {
        if let Some(plain) = word.as_bare().filter(|text| !text.contains(['{', '~', '*', '?', '[', '('])) {
            fields.texts.push(plain.to_owned());
            return Ok(());
        }
        let braced = match brace::expand(word, &self.source.text, self.analysis) {
            // The rest of `echo {1..200000} > file` is still judged.
            Err(Unreadable::TooManyPaths) => {
                self.text(word, state)?;
                let site = self.site(word.span);
                fields.texts.push(self.analysis.unknown_from(&site, Cause::TooMany, [site.text()]).text());
                return Ok(());
            }
            braced => braced.map_err(|why| self.stop(why))?,
        };
        fields.in_doubt |= braced.as_ref().is_some_and(|words| words.len() > 1)
            && state.options.get(Opt::MaybePlain).may_succeed();
        for word in braced.as_deref().unwrap_or(std::slice::from_ref(word)) {
            let expansion = self.expansion(word, Tildes::AtStart, state)?;
            fields.in_doubt |= expansion.in_doubt;
            fields.status = expansion.status.or(fields.status);
            let splits = expansion
                .pieces
                .iter()
                .any(|piece| matches!(piece, Piece::Text(_, Quoting::Result | Quoting::Words)));
            let separators = if splits { self.separators(word.span, state) } else { Separators::default() };
            let first = fields.texts.len();
            for field in split::fields(expansion.pieces, &separators) {
                if fields.texts.len() > MAX_PATHS {
                    return Err(self.stop(Unreadable::TooManyPaths));
                }
                self.analysis.spend(1);
                match field.pattern().filter(|_| globs) {
                    Some(pattern) => self.glob(field, &pattern, word.span, state, fields)?,
                    None => fields.texts.push(field.into_text()),
                }
            }
            if expansion.has_partial_array {
                fields.optional.extend(first..fields.texts.len());
            }
        }
        Ok(())
    }

    fn stop(&self, why: Unreadable) -> Abort {
        self.analysis.halt(why);
        Abort::Command
    }

    pub(super) fn separators(&self, span: Span, state: &mut State) -> Separators {
        self.lookup_text("IFS", span, state).map_or_else(Separators::default, |text| Separators::new(&text))
    }

    /// Extglob groups are taken to be on: with them off the command would be a syntax error, and delete nothing.
    fn glob(
        &mut self,
        field: Field,
        pattern: &str,
        span: Span,
        state: &mut State,
        fields: &mut Fields,
    ) -> Result<(), Abort> {
        let in_zsh = state.options.is_zsh().then(|| zsh::Glob::read(pattern));
        let says = |test: fn(&zsh::Glob) -> bool| in_zsh.as_ref().is_some_and(test);
        let pattern = in_zsh.as_ref().map_or(pattern, |glob| &glob.pattern);
        fields.in_doubt |= says(|glob| glob.is_wider);
        let ignored =
            self.lookup_text("GLOBIGNORE", span, state).filter(|text| !text.is_empty() && in_zsh.is_none());
        let mut is_on = |option| state.pick_option(self.analysis, option);
        let (is_off, null) = (is_on(Opt::NoGlob), is_on(Opt::NullGlob) || says(|glob| glob.may_be_empty));
        let fail = is_on(Opt::FailGlob) && !says(|glob| glob.may_be_empty);
        let dialect = Dialect { ignore_case: is_on(Opt::NoCaseGlob), ..Dialect::EXTGLOB };
        let options = GlobOptions {
            dialect,
            hidden: is_on(Opt::DotGlob) || ignored.is_some() || says(|glob| glob.hidden),
            globstar: is_on(Opt::GlobStar),
        };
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
        let ignored: Vec<Pattern> =
            ignored.iter().flat_map(|text| text.split(':')).map(|text| Pattern::new(text, dialect)).collect();
        matches.retain(|found| {
            found.text.contains('/') || !ignored.iter().any(|pattern| pattern.matches(&found.text))
        });
        let is_certain = |found: &crate::world::glob::Match| {
            process.view().is_some_and(|view| view.is_certain(&found.entry))
        };
        fields.in_doubt |= !matches.iter().all(is_certain);
        let is_any_certain = matches.iter().any(is_certain);
        matches.dedup_by(|a, b| a.text == b.text);
        // With no match at all, `ls *.o` is a bare `ls` under `nullglob`, and otherwise gets the pattern itself.
        let may_find_none =
            if matches.is_empty() { null && process.changes.files.disturbed } else { !is_any_certain };
        if may_find_none && self.analysis.either() {
            if fail {
                return Err(Abort::Command);
            }
            fields.texts.extend((!null).then(|| field.into_text()));
            return Ok(());
        }
        // Where other programs have run, there may be matches that cannot be seen. The pattern stands for them.
        match matches.is_empty() {
            true if (null || fail) && process.changes.files.disturbed => {
                fields.in_doubt = true;
                fields.texts.push(field.into_text());
            }
            true if fail => return Err(Abort::Command),
            true if !null => fields.texts.push(field.into_text()),
            _ => fields.texts.extend(matches.into_iter().map(|found| found.text)),
        }
        Ok(())
    }

    /// Expands a word with no splitting or globbing.
    pub(super) fn text(&mut self, word: &Word, state: &mut State) -> Result<String, Abort> {
        Ok(split::joined(self.expansion(word, Tildes::AtStart, state)?.pieces).into_text())
    }

    /// Also gives how its last command substitution ended.
    pub(super) fn assigned_text(
        &mut self,
        word: &Word,
        state: &mut State,
    ) -> Result<(String, Option<Status>), Abort> {
        let expansion = self.expansion(word, Tildes::AsInAssignment, state)?;
        Ok((split::joined(expansion.pieces).into_text(), expansion.status))
    }

    /// Expands a word into a pattern, in which what was quoted is escaped.
    pub(super) fn pattern(&mut self, word: &Word, state: &mut State) -> Result<String, Abort> {
        Ok(split::joined(self.expansion(word, Tildes::AtStart, state)?.pieces).escaped())
    }

    pub(super) fn regular_expression(&mut self, word: &Word, state: &mut State) -> Result<String, Abort> {
        Ok(split::joined(self.expansion(word, Tildes::AtStart, state)?.pieces).escaped_by(regex_lite::escape))
    }

    fn expansion(&mut self, word: &Word, tildes: Tildes, state: &mut State) -> Result<Expansion, Abort> {
        let mut expansion = Expansion::default();
        self.word_into(word, tildes, Quoting::Bare, state, &mut expansion)?;
        Ok(expansion)
    }

    /// `bare` is how the word's unquoted text counts: inside `${x:-a b}` it is split like any result.
    fn word_into(
        &mut self,
        word: &Word,
        tildes: Tildes,
        bare: Quoting,
        state: &mut State,
        into: &mut Expansion,
    ) -> Result<(), Abort> {
        for (index, part) in word.parts.iter().enumerate() {
            match &part.kind {
                PartKind::Bare(text) if text.contains('~') => {
                    let place =
                        tilde::Place { tildes, is_first: index == 0, is_last: index + 1 == word.parts.len() };
                    self.expand_tildes(text, place, bare, part.span, state, into);
                }
                PartKind::Bare(text) => into.push(text, bare),
                _ => self.part(part, Quoting::Result, state, into)?,
            }
        }
        self.note_zsh_suffixes(&word.parts, state, into);
        Ok(())
    }

    /// zsh's subscripts and modifiers without braces are not worked out.
    fn note_zsh_suffixes(&self, parts: &[Part], state: &State, into: &mut Expansion) {
        let mut pairs = parts.iter().zip(parts.iter().skip(1));
        if state.options.is_zsh()
            && let Some((part, _)) =
                pairs.find(|(part, next)| zsh::continues_parameter(part, next, &self.source))
        {
            into.push(self.unknown(part.span, Cause::Expression), Quoting::Quoted);
        }
    }

    /// `results` is how what a parameter or a substitution gives counts.
    fn part(
        &mut self,
        part: &Part,
        results: Quoting,
        state: &mut State,
        into: &mut Expansion,
    ) -> Result<(), Abort> {
        let analysis = self.analysis;
        let before = into.pieces.len();
        let results =
            if results == Quoting::Result && state.options.is_zsh() { Quoting::Words } else { results };
        match &part.kind {
            PartKind::Bare(text) | PartKind::Quoted(text) => into.push(text, Quoting::Quoted),
            PartKind::AnsiC(text) => into.push(escapes::ansi_c(text), Quoting::Quoted),
            PartKind::DoubleQuoted(parts) if parts.is_empty() => into.push("", Quoting::Quoted),
            PartKind::DoubleQuoted(parts) => {
                parts.iter().try_for_each(|part| self.part(part, Quoting::Quoted, state, into))?;
                self.note_zsh_suffixes(parts, state, into);
                return Ok(());
            }
            PartKind::Parameter(parameter) => {
                analysis
                    .deeper(|| self.parameter(parameter, results, part.span, state, into))
                    .unwrap_or(Err(Abort::Command))?;
            }
            PartKind::Arithmetic(word) => {
                let number = self.arithmetic_word(word, state)?;
                into.push(self.show_number(number, part.span), results);
            }
            PartKind::Command(list) => self.command_substitution(list, results, part.span, state, into)?,
            PartKind::ProcessOutput(list) => {
                into.push(self.output_file(list, part.span, state)?, Quoting::Quoted)
            }
            PartKind::ProcessInput(list) => into.push(self.input_file(list, state), Quoting::Quoted),
            PartKind::Invalid => {
                let site = self.site(part.span);
                analysis.unreadable_code(&site, Unreadable::Syntax, site.text());
                into.push(self.unknown(part.span, Cause::Expression), results);
            }
        }
        let added = into.pieces.iter().skip(before);
        let is_paid = analysis.spend(added.len()) && analysis.spend_on_text(added.map(Piece::len).sum());
        if is_paid { Ok(()) } else { Err(Abort::Command) }
    }
}
