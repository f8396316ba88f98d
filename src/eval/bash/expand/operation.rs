//! What `${name...}` can do to a value. None of it may drop an unknown: the result is unknown too.

use super::Tildes;
use super::parameter::{Subject, is_open};
use super::split::{self, Piece, Quoting};
use crate::effect::Cause;
use crate::eval::bash::state::State;
use crate::eval::bash::variable::{Array, Key};
use crate::eval::bash::{Abort, Interpreter};
use crate::programs::escapes;
use crate::syntax::Span;
use crate::syntax::bash::ast::{Case, End, Occurrence, Operation, PartKind, Word};
use crate::world::mark::Marked;
use crate::world::pattern::Pattern;
use crate::world::text::Text;

/// `None` is a result that cannot be worked out.
pub(super) type Change<'c> = Box<dyn Fn(&str, &mut usize) -> Option<String> + 'c>;

impl Interpreter<'_> {
    /// `has_name` says that a list starts at `$0`.
    pub(super) fn operate(
        &mut self,
        operation: &Operation,
        subject: Subject,
        has_name: bool,
        span: Span,
        state: &mut State,
    ) -> Result<Subject, Abort> {
        let subject = self.in_known_locale(subject, span, state);
        let is_unset = matches!(subject, Subject::One(None)) && !state.options.is_zsh();
        let change: Change = match operation {
            Operation::Names | Operation::Fallback { .. } => return Ok(subject),
            Operation::Length => return Ok(Subject::One(Some(self.length(&subject, span).into()))),
            Operation::Keys => return Ok(self.keys(subject, span)),
            Operation::Replace { .. }
            | Operation::Trim { .. }
            | Operation::Slice { .. }
            | Operation::Transform('Q')
                if is_unset =>
            {
                return Ok(subject);
            }
            Operation::Slice { offset, length } => {
                return self.slice(has_name, subject, offset, length.as_ref(), span, state);
            }
            Operation::Trim { end, longest, pattern } => {
                let pattern = self.exact_pattern(pattern, false, state)?;
                Box::new(move |text, fuel| trim(text, pattern.as_ref()?, *end, *longest, fuel))
            }
            Operation::Replace { which, pattern: word, replacement } => {
                let pattern = self
                    .pattern(word, true, state)?
                    .filter(|pattern| {
                        pattern.text.unknown().is_none()
                            && (state.options.is_zsh() || !is_misread(&pattern.text, word))
                    })
                    .map(|pattern| pattern.compiled());
                let (replacement, is_zsh) = (self.replacement(replacement, state)?, state.options.is_zsh());
                Box::new(move |text, fuel| {
                    let pattern = pattern.as_ref()?;
                    // The shells differ on where a pattern matches nothing.
                    let may_be_empty = matches!(which, Occurrence::First | Occurrence::All)
                        && pattern.matches_within("", fuel)?;
                    let is_certain = !may_be_empty
                        || if pattern.literal().is_some() {
                            !is_zsh
                        } else {
                            !text.is_empty() && pattern.matches_within(text, fuel)?
                        };
                    is_certain.then(|| replace(text, pattern, *which, &replacement, fuel))?
                })
            }
            Operation::Case { to, all, pattern } => {
                let only = (!pattern.parts.is_empty())
                    .then(|| self.exact_pattern(pattern, false, state))
                    .transpose()?
                    // An empty one matches all or nothing, by how it was quoted.
                    .map(|only| only.filter(|only| only.literal().as_deref() != Some("")));
                Box::new(move |text, _| {
                    Some(recase(
                        text,
                        *to,
                        *all,
                        only.as_ref().map_or(Some(None), |only| only.as_ref().map(Some))?,
                    ))
                })
            }
            Operation::Transform(letter) => {
                let is_modelled = "QEULu".contains(*letter);
                if !is_modelled {
                    // A prompt may hold commands.
                    let prompt = match &subject {
                        Subject::One(Some(text)) if *letter == 'P' => text.marked(),
                        _ => "",
                    };
                    return Ok(Subject::One(Some(self.unfollowed_code(prompt, span, state).into())));
                }
                Box::new(|text, _| transform(text, *letter))
            }
        };
        Ok(self.change_each(subject, span, &change))
    }

    pub(super) fn in_known_locale(&self, subject: Subject, span: Span, state: &State) -> Subject {
        let is_known = match &subject {
            Subject::One(text) => text.as_ref().is_none_or(|text| has_known_characters(text.marked(), state)),
            Subject::Many { array, .. } => {
                !has_chosen_locale(state)
                    || array.items.values().all(|item| has_known_characters(item.marked(), state))
            }
        };
        if is_known { subject } else { Subject::One(Some(self.unknown(span, Cause::Expression).into())) }
    }

    pub(super) fn change_each(&self, subject: Subject, span: Span, change: &Change) -> Subject {
        let changed = |text: &Text| -> Text {
            match text.known() {
                None => text.unknown().map(Text::from).unwrap_or_default(),
                Some(text) if self.analysis.spend(text.len() / 8) => self
                    .with_fuel(|fuel| change(text, fuel))
                    .unwrap_or_else(|| self.unknown(span, Cause::Expression))
                    .into(),
                Some(_) => Text::default(),
            }
        };
        match subject {
            Subject::One(text) => Subject::One(Some(changed(&text.unwrap_or_default()))),
            Subject::Many { array, is_joined } => {
                let items = array.items.iter().map(|(key, item)| (key.clone(), changed(item))).collect();
                Subject::Many { array: Array { items, ..array }, is_joined }
            }
        }
    }

    pub(super) fn exact_pattern(
        &mut self,
        word: &Word,
        may_ignore_case: bool,
        state: &mut State,
    ) -> Result<Option<Pattern>, Abort> {
        let wildcards = self.pattern(word, may_ignore_case, state)?;
        Ok(wildcards
            .filter(|wildcards| wildcards.text.unknown().is_none())
            .map(|wildcards| wildcards.compiled()))
    }

    /// The text around each unquoted `&`, which stands for what was matched.
    fn replacement(&mut self, word: &Word, state: &mut State) -> Result<Vec<String>, Abort> {
        let mut runs = vec![Vec::new()];
        for piece in self.expansion(word, Tildes::AtStart, state)?.pieces {
            let parts: Vec<Piece> = match piece {
                // Whether a backslash from a variable escapes depends on the version of bash.
                Piece::Text(text, Quoting::Result) if text.contains(r"\&") || text.contains(r"\\") => {
                    vec![Piece::Text(self.unknown(word.span, Cause::Expression), Quoting::Quoted)]
                }
                Piece::Text(text, quoting) if quoting != Quoting::Quoted && !state.options.is_zsh() => {
                    text.split('&').map(|run| Piece::Text(run.into(), quoting)).collect()
                }
                // bash 5.2 puts a stray byte in the place of an empty item.
                Piece::Break => {
                    vec![Piece::Text(self.unknown(word.span, Cause::Expression), Quoting::Quoted)]
                }
                other => vec![other],
            };
            for (index, part) in parts.into_iter().enumerate() {
                match runs.last_mut().filter(|_| index == 0) {
                    Some(run) => run.push(part),
                    None => runs.push(vec![part]),
                }
            }
        }
        Ok(runs.into_iter().map(|run| split::joined(run).into_text()).collect())
    }

    pub(super) fn length(&self, subject: &Subject, span: Span) -> String {
        match subject {
            Subject::Many { array, .. } => self.count(array, span),
            Subject::One(text) => {
                let text = text.clone().unwrap_or_default();
                self.analysis.spend_on_text(text.size());
                self.show_number(text.exact().map(|text| text.chars().count() as i64), span)
            }
        }
    }

    pub(super) fn keys(&self, subject: Subject, span: Span) -> Subject {
        let Subject::Many { array, is_joined } = subject else { return subject };
        let shown = |key: &Key| match key {
            Key::Index(index) => index.to_string(),
            Key::Name(name) => name.to_string(),
        };
        let keys = if array.is_partial || is_open(&array) {
            Array::of([self.unknown(span, Cause::TooMany)])
        } else {
            // Each stays under its key, so that the list is as unordered as the array.
            Array {
                items: array.items.keys().map(|key| (key.clone(), Text::from(shown(key)))).collect(),
                ..array
            }
        };
        Subject::Many { array: keys, is_joined }
    }

    fn slice(
        &mut self,
        has_name: bool,
        subject: Subject,
        offset: &Word,
        length: Option<&Word>,
        span: Span,
        state: &mut State,
    ) -> Result<Subject, Abort> {
        let offset = self.arithmetic_word(offset, state)?;
        let length = length.map_or(Ok(Some(i64::MAX)), |length| self.arithmetic_word(length, state))?;
        let is_zsh = state.options.is_zsh();
        let Subject::Many { mut array, is_joined } = subject else {
            let count = if let Subject::One(Some(text)) = &subject {
                text.known().map_or(0, |text| text.chars().count())
            } else {
                0
            };
            // A length may not end before the offset.
            if offset.zip(length).is_some_and(|(offset, length)| {
                length < 0
                    && (count as i64).saturating_add(length) < bounds(count, offset, 0, is_zsh).0 as i64
            }) {
                self.may_err(state);
            }
            let cut: Change = Box::new(|text, _| {
                let (skip, take) = bounds(count, offset?, length?, is_zsh);
                (!text.has_hole()).then(|| text.chars().skip(skip).take(take).collect())
            });
            return Ok(self.change_each(subject, span, &cut));
        };
        if matches!(array.items.get_min(), Some((Key::Name(_), _))) {
            return Ok(Subject::One(Some(self.unknown(span, Cause::Expression).into())));
        }
        if length.is_some_and(i64::is_negative) {
            self.may_err(state);
        }
        match offset.zip(length).filter(|_| !array.is_partial) {
            Some((offset, length)) => {
                // The arguments count from `$0`, which zsh leaves out when it counts from the end.
                let name = (has_name && !(is_zsh && offset < 0))
                    .then(|| self.lookup_text("0", span, state))
                    .flatten();
                let size =
                    usize::try_from(array.next_index()).unwrap_or_default() + usize::from(name.is_some());
                let (skip, take) = bounds(size, offset, length, is_zsh);
                let first = skip.saturating_sub(usize::from(name.is_some()));
                // An offset is an index, which in a sparse array is not a count.
                let items = array
                    .items
                    .range(Key::Index(i64::try_from(first).unwrap_or(i64::MAX))..)
                    .map(|(_, item)| item);
                self.analysis.spend(array.items.len());
                let overflow = array.open_end().filter(|_| skip >= size);
                array = Array::of(name.iter().filter(|_| skip == 0).chain(items).chain(overflow).take(take));
            }
            None => array.is_partial = true,
        }
        Ok(Subject::Many { array, is_joined })
    }
}

fn has_chosen_locale(state: &State) -> bool {
    ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().any(|name| state.has_touched(name))
}

/// Once the script has chosen a locale, what counts as one character beyond ASCII is not known.
pub(in crate::eval::bash) fn has_known_characters(text: &str, state: &State) -> bool {
    text.is_ascii() || !text.is_exact() || !has_chosen_locale(state)
}

/// Does bash read the pattern of a replacement in a way of its own? It finds no match for `[^]]`, and takes a `#` or a
/// `%` at the start of a variable for an anchor.
fn is_misread(pattern: &str, word: &Word) -> bool {
    let starts_with_variable =
        matches!(word.parts.first().map(|part| &part.kind), Some(PartKind::Parameter(_)));
    pattern.contains("[^]")
        || pattern.contains("[!]")
        || starts_with_variable && pattern.starts_with(['#', '%'])
}

/// How many to skip and how many to take. Negative numbers count from the end.
fn bounds(count: usize, offset: i64, length: i64, is_zsh: bool) -> (usize, usize) {
    let size = |number: i64| usize::try_from(number.unsigned_abs()).unwrap_or(usize::MAX);
    let skip = if offset < 0 {
        count.checked_sub(size(offset)).unwrap_or(if is_zsh { 0 } else { count })
    } else {
        size(offset)
    };
    (skip, if length < 0 { count.saturating_sub(size(length)).saturating_sub(skip) } else { size(length) })
}

/// How many characters a match at one end of the text covers, if there is one.
fn anchored(
    chars: &[char],
    pattern: &Pattern,
    end: End,
    longest: bool,
    fuel: &mut usize,
) -> Option<Option<usize>> {
    let lengths = match end {
        End::Front => pattern.ends(chars, 0, fuel)?,
        End::Back => {
            pattern.clone().reversed().ends(&chars.iter().rev().copied().collect::<Vec<_>>(), 0, fuel)?
        }
    };
    Some(if longest { lengths.last() } else { lengths.first() }.copied())
}

pub(super) fn trim(
    text: &str,
    pattern: &Pattern,
    end: End,
    longest: bool,
    fuel: &mut usize,
) -> Option<String> {
    let chars: Vec<char> = text.chars().collect();
    let length = anchored(&chars, pattern, end, longest, fuel)?.unwrap_or_default();
    let kept = if end == End::Front { chars.get(length..) } else { chars.get(..chars.len() - length) };
    kept.map(String::from_iter)
}

fn replace(
    text: &str,
    pattern: &Pattern,
    which: Occurrence,
    replacement: &[String],
    fuel: &mut usize,
) -> Option<String> {
    let chars: Vec<char> = text.chars().collect();
    let mut matches = Vec::new();
    if let Occurrence::At(end) = which {
        let length = anchored(&chars, pattern, end, true, fuel)?;
        matches.extend(
            length
                .map(|length| if end == End::Front { 0..length } else { chars.len() - length..chars.len() }),
        );
    }
    let mut start = 0;
    while start < chars.len()
        && (which == Occurrence::All || which == Occurrence::First && matches.is_empty())
    {
        let end = pattern.ends(&chars, start, fuel)?.pop().filter(|&end| end > start);
        matches.extend(end.map(|end| start..end));
        start = end.unwrap_or(start + 1);
    }
    let (mut result, mut copied) = (String::new(), 0);
    for found in matches {
        result.extend(chars.get(copied..found.start)?);
        copied = found.end;
        let matched = String::from_iter(chars.get(found)?);
        *fuel = fuel.checked_sub(replacement.iter().map(|run| run.len() + matched.len()).sum())?;
        result.push_str(&replacement.join(&matched));
    }
    result.extend(chars.get(copied..)?);
    Some(result)
}

pub(super) fn recase(text: &str, to: Case, all: bool, only: Option<&Pattern>) -> String {
    let mut result = String::with_capacity(text.len());
    for (index, c) in text.chars().enumerate() {
        match to {
            _ if !all && index > 0 || only.is_some_and(|only| !only.matches(&c.to_string())) => {
                result.push(c)
            }
            // The shells know no letter that turns into two.
            _ if c.to_uppercase().len() > 1 || c.to_lowercase().len() > 1 => result.push(c),
            Case::Upper => result.extend(c.to_uppercase()),
            Case::Toggle if c.is_lowercase() => result.extend(c.to_uppercase()),
            Case::Lower | Case::Toggle => result.extend(c.to_lowercase()),
        }
    }
    result
}

fn transform(text: &str, letter: char) -> Option<String> {
    match letter {
        'Q' if text == "'" => Some(r"\'".to_owned()),
        'Q' => Some(escapes::with_controls_spelled(text).unwrap_or_else(|| escapes::quoted(text))),
        'E' => Some(escapes::ansi_c(text)),
        'U' | 'u' => Some(recase(text, Case::Upper, letter == 'U', None)),
        'L' => Some(recase(text, Case::Lower, true, None)),
        _ => None,
    }
}
