//! Word expansion, in bash's order: braces, tildes, parameters, arithmetic and substitutions, splitting, globbing.

mod brace;
mod fields;
mod glob;
mod operation;
mod parameter;
mod split;
mod substitution;
mod tilde;
mod zsh;

use std::borrow::Cow;

pub use fields::Fields;
pub(super) use operation::has_known_characters;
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

/// One word, expanded but not yet split.
#[derive(Default)]
struct Expansion {
    pieces: Vec<Piece>,
    in_doubt: bool,
    has_partial_array: bool,
    is_unordered: bool,
    /// It will be one word, as in an assignment, whatever it holds.
    is_joined: bool,
    /// The word of `${name:-word}` is being expanded.
    is_in_fallback: bool,
    is_heredoc: bool,
    is_assigned: bool,
    /// It is an argument of `echo` or its kin.
    is_printed: bool,
}

impl Expansion {
    fn push(&mut self, text: impl Into<String>, quoting: Quoting) {
        self.pieces.push(Piece::Text(text.into(), quoting));
    }

    /// zsh expands a `~` after the parameters, so also that of `v=$empty~` and `v=$ends_in_a_colon~`.
    fn starts_afresh(&self, tildes: Tildes) -> bool {
        let is_nothing =
            |piece: &&Piece| matches!(piece, Piece::Text(text, Quoting::Words) if text.is_empty());
        match self.pieces.iter().rfind(|piece| !is_nothing(piece)) {
            Some(Piece::Text(text, _)) => tildes == Tildes::AsInAssignment && text.ends_with(':'),
            last => last.is_none() && self.is_joined,
        }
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
    /// bash treats an argument that looks like an assignment, such as `of=~/x`, as one.
    AsInArgument,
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
            Ok(Some(_)) if self.is_plain_sh(state) => Ok(Cow::Borrowed(std::slice::from_ref(word))),
            Ok(Some(words)) => Ok(words.into()),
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

    /// bash expands the braces of `export v={a,b}` and `a=([1]={a,b})` before it sees an assignment.
    pub(super) fn splits_at_braces(&self, word: &Word, state: &State) -> bool {
        !state.options.is_zsh()
            && !brace::expand(word, state.options.dialect(), &self.source.text, self.analysis)
                .is_ok_and(|words| words.is_none_or(|words| words.len() == 1))
    }

    /// Expands a word up to its wildcards. Also says whether the fields came from an array that may hold fewer.
    fn split_word(
        &mut self,
        word: &Word,
        state: &mut State,
        fields: &mut Fields,
    ) -> Result<(Vec<Field>, bool), Abort> {
        let mut expansion = Expansion { is_printed: fields.print(), ..Expansion::default() };
        let is_zsh = state.options.is_zsh();
        let tildes = match (fields.are_items, is_zsh) {
            (false, false) => Tildes::AsInArgument,
            (true, true) => Tildes::AsInAssignment,
            _ => Tildes::AtStart,
        };
        self.word_into(word, tildes, Quoting::Bare, state, &mut expansion)?;
        // bash 5.2 does not split `$(date)$`.
        let ends_in_dollar = matches!(word.parts.as_slice(), [_, .., Part { kind: PartKind::Bare(text), .. }] if text.ends_with('$'));
        if ends_in_dollar && !is_zsh && self.analysis.either() {
            expansion.pieces.iter_mut().for_each(Piece::keep_whole);
        }
        // In `x"${a[@]}"`, which item gets the `x` is not known.
        let mut runs = expansion.pieces.split(|piece| matches!(piece, Piece::Break));
        let is_glued =
            |run: &[Piece]| run.iter().filter(|piece| piece.len() > 0 || expansion.is_unordered).count() > 1;
        if expansion.has_partial_array && runs.clone().count() > 1 && runs.any(is_glued) {
            expansion.push(self.unknown(word.span, Cause::Expression), Quoting::Quoted);
        }
        if expansion.pieces.iter().any(Piece::splits_an_unknown) {
            fields.split_unknown.get_or_insert(fields.texts.len());
        }
        fields.in_doubt |= expansion.in_doubt;
        fields.is_unordered |= expansion.is_unordered;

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
        self.lookup_text("IFS", span, state)
            .map_or_else(Separators::default, |text| Separators::new(text.marked()))
    }

    /// Expands a word with no splitting or globbing.
    pub(super) fn text(&mut self, word: &Word, state: &mut State) -> Result<String, Abort> {
        Ok(split::joined(self.expansion(word, Tildes::AtStart, state)?.pieces).into_text())
    }

    pub(super) fn heredoc_text(&mut self, body: &Word, state: &mut State) -> Result<String, Abort> {
        let start = Expansion { is_heredoc: true, ..Expansion::default() };
        Ok(split::joined(self.expansion_into(start, body, Tildes::AtStart, state)?.pieces).into_text())
    }

    pub(super) fn assigned_text(&mut self, word: &Word, state: &mut State) -> Result<String, Abort> {
        Ok(split::joined(self.expansion(word, Tildes::AsInAssignment, state)?.pieces).into_text())
    }

    /// Expands a word into a pattern. `None` for one that is not modelled. `nocasematch` has no say in a trim.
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
        // A name as in `[[.hyphen.]]` is not followed, nor that a class keeps its case.
        let names_a_character = text.split("[[.").skip(1).any(|rest| rest.chars().nth(1) != Some('.'));
        if names_a_character || ignore_case && text.contains("[:") {
            return Ok(None);
        }
        Ok(Some(Wildcards { text, dialect: Dialect { groups, ignore_case, ..Dialect::POSIX } }))
    }

    /// bash takes what is quoted literally, and zsh does not.
    pub(super) fn regular_expression(&mut self, word: &Word, state: &mut State) -> Result<String, Abort> {
        let field = split::joined(self.expansion(word, Tildes::AtStart, state)?.pieces);
        Ok(if state.options.is_zsh() { field.into_text() } else { field.escaped_by(regex_lite::escape) })
    }

    fn expansion(&mut self, word: &Word, tildes: Tildes, state: &mut State) -> Result<Expansion, Abort> {
        self.expansion_into(Expansion::default(), word, tildes, state)
    }

    fn expansion_into(
        &mut self,
        start: Expansion,
        word: &Word,
        tildes: Tildes,
        state: &mut State,
    ) -> Result<Expansion, Abort> {
        let mut expansion =
            Expansion { is_joined: true, is_assigned: tildes == Tildes::AsInAssignment, ..start };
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
                    let is_first = index == 0 || state.options.is_zsh() && into.starts_afresh(tildes);
                    let place = tilde::Place { tildes, is_first, is_last: index + 1 == word.parts.len() };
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
            PartKind::AnsiC(text) if self.is_plain_sh(state) => {
                into.push(format!("${text}"), Quoting::Quoted)
            }
            PartKind::AnsiC(text) => {
                let decoded = match state.options.is_zsh() {
                    true => escapes::in_zsh(text, Escapes::Print)
                        .filter(|(_, is_cut)| !is_cut)
                        .map(|(text, _)| text),
                    false => Some(escapes::ansi_c(text)),
                };
                // What `\u00e9` gives depends on the locale.
                let decoded = decoded
                    .filter(|decoded| !text.contains(['u', 'U']) || has_known_characters(decoded, state));
                into.push(
                    decoded.unwrap_or_else(|| self.unknown(part.span, Cause::Expression)),
                    Quoting::Quoted,
                );
            }
            PartKind::DoubleQuoted(parts) if parts.is_empty() => into.push("", Quoting::Quoted),
            PartKind::DoubleQuoted(parts) => {
                if part.span.slice(&self.source.text).starts_with("$\"") && self.is_plain_sh(state) {
                    into.push("$", Quoting::Quoted);
                }
                parts.iter().try_for_each(|part| self.part(part, Quoting::Quoted, state, into))?;
                // With no arguments, `"$empty$@"` may make no word.
                if parts.len() > 1
                    && into.pieces.iter().skip(before).all(|piece| piece.len() == 0)
                    && part.span.slice(&self.source.text).contains('@')
                    && analysis.either()
                {
                    into.pieces.truncate(before);
                }
                return Ok(());
            }
            PartKind::Parameter(parameter) => {
                analysis
                    .deeper(|| self.parameter(parameter, results, part.span, state, into))
                    .unwrap_or(Err(Abort::Command))?;
            }
            PartKind::Arithmetic(word) => {
                let text = self.text(word, state)?;
                let quoting = if state.options.is_zsh() { Quoting::Quoted } else { results };
                into.push(self.arithmetic_text(&text, part.span, state)?, quoting);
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
            PartKind::ProcessInput(list) => {
                into.push(self.input_file(list, part.span, state), Quoting::Quoted)
            }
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
