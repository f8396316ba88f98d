//! Word expansion, in bash's order: braces, tildes, parameters, arithmetic and substitutions, splitting, globbing.

mod brace;
mod glob;
mod operation;
mod parameter;
mod split;
mod substitution;
mod tilde;
mod zsh;

use std::borrow::Cow;
use std::collections::BTreeSet;

pub use split::Separators;
pub(super) use zsh::extended_pattern;

use self::split::{Field, Piece, Quoting};
use super::options::Opt;
use super::state::State;
use super::{Abort, Interpreter};
use crate::effect::{Cause, Status, Unreadable};
use crate::programs::escapes::{self, Escapes};
use crate::syntax::Span;
use crate::syntax::bash::ast::{Part, PartKind, Word};
use crate::syntax::bash::lexer::EXTGLOB_OPERATORS;
use crate::world::glob::MAX_PATHS;
use crate::world::pattern::{Dialect, Pattern};

/// The most words of a command for which each optional one is also tried alone.
const MAX_SHORTENED: usize = 512;

/// The words that some words expand to.
#[derive(Default)]
pub struct Fields {
    pub texts: Vec<String>,
    /// Some of them may not be there.
    pub in_doubt: bool,
    /// Some came from an associative array, so their order is not known.
    pub is_unordered: bool,
    /// Which of them are items of an array that may hold fewer.
    optional: BTreeSet<usize>,
    /// How the last command substitution ended.
    pub status: Option<Status>,
}

impl Fields {
    /// As a command that prints them: would they make a text that depends on their number or their order?
    pub fn run_together_in_doubt(&self) -> bool {
        match self.texts.as_slice() {
            [name, format, ..] if name == "printf" => {
                self.optional.len() > 1
                    && !format.ends_with(r"\n")
                    && !format.ends_with(r"\0")
                    && !format.ends_with(' ')
            }
            _ => self.is_unordered,
        }
    }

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
    is_unordered: bool,
    /// It will be one word, as in an assignment, whatever it holds.
    is_joined: bool,
    status: Option<Status>,
}

impl Expansion {
    fn push(&mut self, text: impl Into<String>, quoting: Quoting) {
        self.pieces.push(Piece::Text(text.into(), quoting));
    }
}

/// A pattern, as the matcher reads it.
pub struct Wildcards {
    pub text: String,
    pub dialect: Dialect,
}

impl Wildcards {
    pub fn compiled(&self) -> Pattern {
        Pattern::new(&self.text, self.dialect)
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
        let is_zsh = state.options.is_zsh();
        let is_plain = |text: &&str| {
            !text.contains(['{', '~', '*', '?', '[', '('])
                && !(is_zsh && (text.contains(['<', '^', '#']) || text.starts_with('=')))
        };
        if let Some(plain) = word.as_bare().filter(is_plain) {
            fields.texts.push(plain.to_owned());
            return Ok(());
        }
        if state.options.is_unmodelled() {
            fields.texts.push(self.text(word, state)?);
            return Ok(());
        }
        if is_zsh {
            return self.expand_zsh_word(word, globs, state, fields);
        }
        for word in self.braces(word, state, fields)?.iter() {
            let (split, is_optional) = self.split_word(word, state, fields)?;
            let first = fields.texts.len();
            split.into_iter().try_for_each(|field| self.add_field(field, globs, word.span, state, fields))?;
            if is_optional {
                fields.optional.extend(first..fields.texts.len());
            }
        }
        Ok(())
    }

    fn braces<'w>(
        &mut self,
        word: &'w Word,
        state: &mut State,
        fields: &mut Fields,
    ) -> Result<Cow<'w, [Word]>, Abort> {
        match brace::expand(word, state.options.dialect(), &self.source.text, self.analysis) {
            Ok(None) => Ok(Cow::Borrowed(std::slice::from_ref(word))),
            Ok(Some(words)) => {
                fields.in_doubt |= words.len() > 1 && state.options.get(Opt::MaybePlain).may_succeed();
                Ok(words.into())
            }
            // The rest of `echo {1..200000} > file` is still judged.
            Err(Unreadable::TooManyPaths) => {
                self.text(word, state)?;
                let site = self.site(word.span);
                fields.texts.push(self.analysis.unknown_from(&site, Cause::TooMany, [site.text()]).text());
                Ok(Cow::Borrowed(&[]))
            }
            Err(why) => Err(self.stop(why)),
        }
    }

    /// Expands a word up to its wildcards. Also says whether the fields came from an array that may hold fewer.
    fn split_word(
        &mut self,
        word: &Word,
        state: &mut State,
        fields: &mut Fields,
    ) -> Result<(Vec<Field>, bool), Abort> {
        let mut expansion = Expansion::default();
        self.word_into(word, Tildes::AtStart, Quoting::Bare, state, &mut expansion)?;
        // In `x"${a[@]}"`, which item gets the `x` is not known.
        let mut runs = expansion.pieces.split(|piece| matches!(piece, Piece::Break));
        let is_glued =
            |run: &[Piece]| run.iter().filter(|piece| piece.len() > 0 || expansion.is_unordered).count() > 1;
        if expansion.has_partial_array && runs.clone().count() > 1 && runs.any(is_glued) {
            expansion.push(self.unknown(word.span, Cause::Expression), Quoting::Quoted);
        }
        fields.in_doubt |= expansion.in_doubt;
        fields.is_unordered |= expansion.is_unordered;
        fields.status = expansion.status.or(fields.status);
        Ok((self.split(expansion.pieces, word.span, state), expansion.has_partial_array))
    }

    fn split(&self, mut pieces: Vec<Piece>, span: Span, state: &mut State) -> Vec<Field> {
        let splits =
            pieces.iter().any(|piece| matches!(piece, Piece::Text(_, Quoting::Result | Quoting::Words)));
        let separators = if splits { self.separators(span, state) } else { Separators::default() };
        pieces.extend(separators.unknown().map(|id| Piece::Text(id.text(), Quoting::Quoted)));
        match split::distributed(pieces, self.analysis) {
            Some(words) => words.into_iter().flat_map(|pieces| split::fields(pieces, &separators)).collect(),
            None => vec![Field::quoted(self.unknown(span, Cause::TooMany))],
        }
    }

    fn add_field(
        &mut self,
        field: Field,
        globs: bool,
        span: Span,
        state: &mut State,
        fields: &mut Fields,
    ) -> Result<(), Abort> {
        if fields.texts.len() > MAX_PATHS {
            return Err(self.stop(Unreadable::TooManyPaths));
        }
        self.analysis.spend(1);
        match self.search_for(&field, globs, span, state) {
            Ok(Some(search)) => return self.glob(field, &search, span, state, fields),
            Ok(None) => fields.texts.push(field.into_text()),
            Err(unknown) => fields.texts.push(unknown),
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

    /// Expands a word into a pattern. `None` for one of zsh's that is not modelled. `nocasematch` has no say in a trim.
    pub(super) fn pattern(
        &mut self,
        word: &Word,
        may_ignore_case: bool,
        state: &mut State,
    ) -> Result<Option<Wildcards>, Abort> {
        let field = split::joined(self.expansion(word, Tildes::AtStart, state)?.pieces);
        if state.options.is_zsh() {
            let pattern = zsh::pattern::for_text(&field, state.pick_option(self.analysis, Opt::ExtendedGlob));
            if pattern.is_none() {
                self.forget_named("MATCH MBEGIN MEND match mbegin mend", word.span, state);
                self.may_err(state);
            }
            return Ok(pattern);
        }
        let text = field.escaped();
        // Whether the person's shell has turned extglob on is not known.
        let has_group = text
            .match_indices('(')
            .any(|(at, _)| text.get(..at).is_some_and(|before| before.ends_with(EXTGLOB_OPERATORS)));
        let groups =
            !has_group || state.options.get(Opt::ExtGlob) == Status::Success || self.analysis.either();
        let ignore_case = may_ignore_case && state.pick_option(self.analysis, Opt::NoCaseMatch);
        Ok(Some(Wildcards { text, dialect: Dialect { groups, ignore_case, ..Dialect::POSIX } }))
    }

    /// bash takes what is quoted literally, and zsh does not.
    pub(super) fn regular_expression(&mut self, word: &Word, state: &mut State) -> Result<String, Abort> {
        let field = split::joined(self.expansion(word, Tildes::AtStart, state)?.pieces);
        Ok(if state.options.is_zsh() { field.into_text() } else { field.escaped_by(regex_lite::escape) })
    }

    fn expansion(&mut self, word: &Word, tildes: Tildes, state: &mut State) -> Result<Expansion, Abort> {
        let mut expansion = Expansion { is_joined: true, ..Expansion::default() };
        self.word_into(word, tildes, Quoting::Bare, state, &mut expansion)?;
        if state.options.is_unmodelled()
            && word.as_bare().is_none_or(|text| !text.chars().all(char::is_alphanumeric))
        {
            expansion.push(self.unknown(word.span, Cause::Expression), Quoting::Quoted);
        }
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
        Ok(())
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
            PartKind::AnsiC(text) if state.options.is_zsh() => {
                let decoded = escapes::in_zsh(text, Escapes::Print).filter(|(_, is_cut)| !is_cut);
                into.push(
                    decoded.map_or_else(|| self.unknown(part.span, Cause::Expression), |(text, _)| text),
                    Quoting::Quoted,
                );
            }
            PartKind::AnsiC(text) => into.push(escapes::ansi_c(text), Quoting::Quoted),
            PartKind::DoubleQuoted(parts) if parts.is_empty() => into.push("", Quoting::Quoted),
            PartKind::DoubleQuoted(parts) => {
                return parts.iter().try_for_each(|part| self.part(part, Quoting::Quoted, state, into));
            }
            PartKind::Parameter(parameter) => {
                analysis
                    .deeper(|| self.parameter(parameter, results, part.span, state, into))
                    .unwrap_or(Err(Abort::Command))?;
            }
            PartKind::Arithmetic(word) => {
                let text = self.text(word, state)?;
                into.push(self.arithmetic_text(&text, part.span, state)?, results);
            }
            PartKind::Zsh(expansion) => {
                analysis
                    .deeper(|| self.zsh_expansion(expansion, results, part.span, state, into))
                    .unwrap_or(Err(Abort::Command))?;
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
                if state.options.is_zsh() && site.text().contains('=') {
                    self.forget_named(site.text(), part.span, state);
                }
                self.may_err(state);
            }
        }
        let added = into.pieces.iter().skip(before);
        let is_paid = analysis.spend(added.len()) && analysis.spend_on_text(added.map(Piece::len).sum());
        if is_paid { Ok(()) } else { Err(Abort::Command) }
    }
}
