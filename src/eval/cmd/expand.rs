//! The three rounds of replacement: `%name%` as a line is read, then loop variables and `!name!` as a command runs.

use super::Evaluator;
use super::edits::{edited, is_modifier, modified};
use super::state::State;
use crate::effect::{Cause, Site, Status, Unreadable};
use crate::machine::Analysis;
use crate::syntax::{MAX_COMMAND_BYTES, Span};
use crate::world::mark::{Hole, Marked};
use crate::world::text::Text;

/// A text with its references replaced, which remembers where they were.
#[derive(Default)]
pub struct Expanded {
    pub text: String,
    /// Where in the source it begins.
    start: usize,
    /// Each value's span here, and its reference's span in the source.
    replaced: Vec<(Span, Span)>,
}

/// A value, and the length of the reference that it replaces.
type Replacement = (String, usize);

impl Expanded {
    pub fn starting_at(start: usize) -> Self {
        Self { start, ..Self::default() }
    }

    /// How far into the source it has come.
    pub fn source_end(&self) -> usize {
        let (value, reference) = self.replaced.last().map_or((0, self.start), |(it, of)| (it.end, of.end));
        reference + (self.text.len() - value)
    }

    /// A span that covers part of a value covers all of its reference.
    pub fn in_source(&self, span: Span) -> Span {
        let last_before = |limit: usize| {
            let count = self.replaced.partition_point(|(value, _)| value.start < limit);
            count.checked_sub(1).and_then(|last| self.replaced.get(last)).copied()
        };
        let none = (Span::default(), Span::new(self.start, self.start));
        let (value, reference) = last_before(span.start + 1).unwrap_or(none);
        let start = span.start.checked_sub(value.end).map_or(reference.start, |past| reference.end + past);
        let (value, reference) = last_before(span.end).unwrap_or(none);
        Span::new(start, start.max(reference.end + span.end.saturating_sub(value.end)))
    }

    /// Appends `text`. `replace` is given the rest of it at each sigil, with that place in the source.
    fn extend(
        &mut self,
        analysis: &Analysis,
        mut text: &str,
        sigils: &[char],
        mut replace: impl FnMut(&str, usize) -> Option<Replacement>,
    ) {
        while let Some(at) = text.find(sigils).filter(|_| analysis.spend(1)) {
            let (plain, rest) = text.split_at(at);
            self.text.push_str(plain);
            let here = self.source_end();
            let sigil = || (rest.chars().take(1).collect(), 1);
            let (value, length) = replace(rest, here).unwrap_or_else(sigil);
            let landed = Span::new(self.text.len(), self.text.len() + value.len());
            self.replaced.push((landed, Span::new(here, here + length)));
            self.text.push_str(&value);
            analysis.spend_on_text(value.len());
            if self.text.len() > MAX_COMMAND_BYTES {
                analysis.halt(Unreadable::TooLong);
            }
            text = rest.get(length..).unwrap_or_default();
        }
        self.text.push_str(text);
    }
}

impl Evaluator<'_> {
    /// Appends the next line of the script.
    pub(super) fn expand_line(&self, state: &mut State, line: &str, into: &mut Expanded) {
        into.extend(self.analysis, line, &['%'], |rest, at| {
            let site = |length| Site::new(&self.frame.script.source, Span::new(at, at + length));
            self.percent_reference(state, rest, &site)
        });
    }

    /// The second round of `%name%` that `call` gives.
    pub(super) fn expand_again(&self, state: &mut State, text: &str, site: &Site) -> String {
        self.replace_all(text, &['%'], |rest| self.percent_reference(state, rest, &|_| site.clone()))
    }

    /// What a piece of a parsed line is by the time its command runs.
    pub(super) fn resolve(&self, state: &mut State, text: &str, site: &Site) -> String {
        let text = self.replace_all(text, &['%'], |rest| self.loop_reference(state, rest, site));
        if !text.contains('!') || !self.delays_expansion(state) {
            return text;
        }
        self.replace_all(&text, &['!', '^'], |rest| match rest.strip_prefix('^') {
            Some(escaped) => escaped.chars().next().map(|c| (c.into(), 1 + c.len_utf8())),
            None => self.named_reference(state, rest, '!', &|_| site.clone()),
        })
    }

    fn replace_all(
        &self,
        text: &str,
        sigils: &[char],
        mut replace: impl FnMut(&str) -> Option<Replacement>,
    ) -> String {
        let mut expanded = Expanded::default();
        self.analysis.spend_on_text(text.len());
        expanded.extend(self.analysis, text, sigils, |rest, _| replace(rest));
        expanded.text
    }

    fn delays_expansion(&self, state: &mut State) -> bool {
        let delayed = &mut state.scope.delayed_expansion;
        if *delayed == Status::Either {
            *delayed = self.analysis.either().into();
        }
        delayed.may_succeed()
    }

    fn percent_reference(
        &self,
        state: &mut State,
        text: &str,
        site: &dyn Fn(usize) -> Site,
    ) -> Option<Replacement> {
        if !self.frame.script.is_batch {
            return self.named_reference(state, text, '%', site);
        }
        if text.starts_with("%%") {
            return Some(("%".to_owned(), 2));
        }
        if text.starts_with("%*") {
            return Some((Text::joined(self.frame.given.without(0).items(), " "), 2));
        }
        let Some((letters, digit, length)) = short_reference(text, |c| c.is_ascii_digit()) else {
            return self.named_reference(state, text, '%', site);
        };
        let arguments = state.arguments(self.analysis);
        let value =
            digit.to_digit(10).and_then(|index| arguments.get(index as usize)).map_or("", Text::marked);
        Some((self.with_modifiers(state, value, letters, &site(length)), length))
    }

    fn loop_reference(&self, state: &mut State, text: &str, site: &Site) -> Option<Replacement> {
        let bound = |name: char| self.frame.bindings.iter().rfind(|(bound, _)| *bound == name);
        let (letters, name, length) = short_reference(text, |name| bound(name).is_some())?;
        Some((self.with_modifiers(state, &bound(name)?.1, letters, site), length))
    }

    fn with_modifiers(&self, state: &mut State, value: &str, letters: Option<&str>, site: &Site) -> String {
        letters
            .map_or_else(|| value.to_owned(), |letters| modified(&self.process(state, site), value, letters))
    }

    /// `%name%` or `!name!`. What names no variable stays as it is on a command line, and vanishes in a batch file.
    fn named_reference(
        &self,
        state: &mut State,
        text: &str,
        sigil: char,
        site: &dyn Fn(usize) -> Site,
    ) -> Option<Replacement> {
        let vanished = |length| self.frame.script.is_batch.then(|| (String::new(), length));
        let Some((inside, _)) = text.strip_prefix(sigil)?.split_once(sigil) else { return vanished(1) };
        let length = inside.len() + 2;
        let (name, edit) = inside.split_once(':').unwrap_or((inside, ""));
        let is_loop_variable = sigil == '%' && self.frame.script.starts_with_loop_variable(name);
        if !state.has_set(name) && (is_loop_variable || !could_be_inherited(name)) {
            return vanished(length);
        }
        let site = site(length);
        let value = self.value(state, name, &site).unwrap_or_default();
        self.analysis.spend_on_text(value.len());
        let unknown = || self.analysis.unknown_from(&site, Cause::Expression, [&value, edit]).text();
        Some((
            if edit.is_empty() { value.clone() } else { edited(&value, edit).unwrap_or_else(unknown) },
            length,
        ))
    }

    /// `None` if it is unset.
    pub(super) fn value(&self, state: &mut State, name: &str, site: &Site) -> Option<String> {
        let number = || self.analysis.hole(site, Hole::Number, 0).to_string();
        Some(match name.to_ascii_uppercase().as_str() {
            _ if !name.is_exact() => self.analysis.unknown(site, Cause::Expression).text(),
            _ if state.has_set(name) => state.variable(self.analysis, site, name)?.to_string(),
            "CD" | "__CD__" => {
                self.process(state, site).absolute(".") + if name.len() > 2 { "\\" } else { "" }
            }
            "RANDOM" => number(),
            "ERRORLEVEL" => state.error_level.map_or_else(number, |level| level.to_string()),
            "COMSPEC" => "cmd.exe".to_owned(),
            _ => state.variable(self.analysis, site, name)?.to_string(),
        })
    }
}

/// Reads `%1`, `%f` or `%~dpf`: the modifiers if there is a tilde, the name, and the length.
fn short_reference(text: &str, is_name: impl Fn(char) -> bool) -> Option<(Option<&str>, char, usize)> {
    let Some(rest) = text.strip_prefix("%~") else {
        return text
            .chars()
            .nth(1)
            .filter(|&name| is_name(name))
            .map(|name| (None, name, 1 + name.len_utf8()));
    };
    // A name can be a modifier's letter too. cmd takes the last one that fits.
    let run = rest.find(|c| !is_modifier(c)).unwrap_or(rest.len());
    let (at, name) = rest.char_indices().take(run + 1).filter(|(_, name)| is_name(*name)).last()?;
    Some((rest.get(..at), name, 2 + at + name.len_utf8()))
}

/// Between two unrelated percent signs there is usually a blank, a separator or a leading digit.
fn could_be_inherited(name: &str) -> bool {
    let is_usual = |c: char| c.is_alphanumeric() || "_.-()".contains(c);
    !name.is_exact()
        || name.starts_with(|c: char| c.is_alphabetic() || c == '_') && name.chars().all(is_usual)
}
