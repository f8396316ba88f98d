//! Brace expansion: `{a,b}` and `{1..9}`.

use std::collections::HashMap;
use std::ops::Range;

use crate::effect::Unreadable;
use crate::machine::Analysis;
use crate::syntax::bash::Dialect;
use crate::syntax::bash::ast::{Parameter, Part, PartKind, Word};
use crate::syntax::{MAX_DEPTH, Span};
use crate::world::glob::MAX_PATHS;
use crate::world::mark::{Mark, Marked};

#[derive(Clone, Copy)]
enum Atom<'w> {
    Char(char),
    Part(&'w Part),
}

type Words<'w> = Vec<Vec<Atom<'w>>>;

/// `None` if the word has no braces to expand. `source` is the text that its spans point into.
pub fn expand(
    word: &Word,
    dialect: Dialect,
    source: &str,
    analysis: &Analysis,
) -> Result<Option<Vec<Word>>, Unreadable> {
    if !word.parts.iter().any(|part| matches!(&part.kind, PartKind::Bare(text) if text.contains('{'))) {
        return Ok(None);
    }
    let mut atoms = Vec::new();
    for part in &word.parts {
        match &part.kind {
            PartKind::Bare(text) => atoms.extend(text.chars().map(Atom::Char)),
            _ => atoms.push(Atom::Part(part)),
        }
    }
    let braces = Braces { groups: groups(&atoms), atoms: &atoms, dialect, analysis };
    let words = braces.expand(0..atoms.len(), 0)?;
    Ok(Some(words.iter().map(|atoms| rebuild(atoms, word.span, source)).collect()))
}

/// For each `{` that is closed: where its own commas are, and then its `}`.
fn groups(atoms: &[Atom]) -> HashMap<usize, Vec<usize>> {
    let mut open: Vec<(usize, Vec<usize>)> = Vec::new();
    let mut closed = HashMap::new();
    for (position, atom) in atoms.iter().enumerate() {
        match (atom, open.last_mut()) {
            (Atom::Char('{'), _) => open.push((position, Vec::new())),
            (Atom::Char(c @ (',' | '}')), Some((_, ends))) => {
                ends.push(position);
                closed.extend(open.pop_if(|_| *c == '}'));
            }
            _ => {}
        }
    }
    closed
}

struct Braces<'a, 'w> {
    atoms: &'a [Atom<'w>],
    groups: HashMap<usize, Vec<usize>>,
    dialect: Dialect,
    analysis: &'a Analysis<'a>,
}

impl<'w> Braces<'_, 'w> {
    fn expand(&self, range: Range<usize>, depth: usize) -> Result<Words<'w>, Unreadable> {
        if depth > MAX_DEPTH {
            return Err(Unreadable::TooDeep);
        }
        let mut words: Words = vec![Vec::new()];
        let mut position = range.start;
        while let Some(atom) = self.atoms.get(position).filter(|_| position < range.end) {
            match self.group_at(position, depth)? {
                Some((choices, end)) => (words, position) = (self.product(&words, &choices)?, end),
                None => {
                    self.pay(words.len() * weight(atom))?;
                    words.iter_mut().for_each(|word| word.push(*atom));
                }
            }
            position += 1;
        }
        Ok(words)
    }

    /// The words of the group that opens here, and where it closes.
    fn group_at(&self, open: usize, depth: usize) -> Result<Option<(Words<'w>, usize)>, Unreadable> {
        let Some((ends, &close)) = self.groups.get(&open).and_then(|ends| Some((ends, ends.last()?))) else {
            return Ok(None);
        };
        if ends.len() == 1 {
            return Ok(sequence(self.atoms.get(open + 1..close).unwrap_or_default(), self.dialect)
                .transpose()?
                .map(|words| (words, close)));
        }
        let mut choices = Vec::new();
        for (start, end) in std::iter::once(&open).chain(ends).zip(ends) {
            choices.extend(self.expand(start + 1..*end, depth + 1)?);
            if choices.len() > MAX_PATHS {
                return Err(Unreadable::TooManyPaths);
            }
        }
        Ok(Some((choices, close)))
    }

    fn product(&self, words: &Words<'w>, choices: &Words<'w>) -> Result<Words<'w>, Unreadable> {
        if words.len().saturating_mul(choices.len()) > MAX_PATHS {
            return Err(Unreadable::TooManyPaths);
        }
        let total = |words: &Words| {
            words.iter().map(|word| 8 + word.iter().map(weight).sum::<usize>()).sum::<usize>()
        };
        self.pay(
            total(words)
                .saturating_mul(choices.len())
                .saturating_add(total(choices).saturating_mul(words.len())),
        )?;
        Ok(words
            .iter()
            .flat_map(|word| choices.iter().map(move |choice| [word.as_slice(), choice].concat()))
            .collect())
    }

    fn pay(&self, weight: usize) -> Result<(), Unreadable> {
        self.analysis.spend(1 + weight / 8).then_some(()).ok_or(Unreadable::TooManySteps)
    }
}

fn weight(atom: &Atom) -> usize {
    match atom {
        Atom::Char(_) => 1,
        Atom::Part(part) => 8 + part.span.end.saturating_sub(part.span.start),
    }
}

/// `1..9`, `09..1..2` or `a..z`.
fn sequence<'w>(atoms: &[Atom], dialect: Dialect) -> Option<Result<Words<'w>, Unreadable>> {
    const MAX_CHARS: usize = 64;
    let is_zsh = dialect == Dialect::Zsh;
    let piece = |atom: &Atom| match atom {
        Atom::Char(c) => Some(c.to_string()),
        // zsh has expanded the `$n` of `{1..$n}` by now.
        Atom::Part(Part { kind: PartKind::Quoted(text), .. }) if is_zsh && text.len() <= MAX_CHARS => {
            Some(text.clone())
        }
        Atom::Part(_) => None,
    };
    let text: String = atoms.iter().take(MAX_CHARS).map(piece).collect::<Option<_>>()?;
    let (from, to, signed_step) = match text.split("..").collect::<Vec<_>>().as_slice() {
        [_, _] | [_, _, _] if !text.is_exact() => {
            let mark = text.unknown().map(Mark::Unknown).or_else(|| text.marks().next())?;
            return Some(Ok(vec![vec![Atom::Char(mark.to_char())]]));
        }
        [from, to] => (*from, *to, None),
        [from, to, step] => (*from, *to, Some(step.parse::<i64>().ok()?)),
        _ => return None,
    };
    if is_zsh && (signed_step == Some(0) || text.contains('+') && text.len() > 4) {
        return Some(Err(Unreadable::TooManyPaths));
    }
    let step = signed_step.map_or(1, |step| step.unsigned_abs().max(1));
    let is_letter = |c: &char| if is_zsh { signed_step.is_none() } else { c.is_ascii_alphabetic() };
    let letter = |text: &str| text.parse::<char>().ok().filter(is_letter).map(|c| i64::from(u32::from(c)));
    let letters = letter(from).zip(letter(to));
    let (first, last) = letters.or_else(|| from.parse().ok().zip(to.parse().ok()))?;
    // Between `Z` and `a` lie signs, which the shells do not treat alike.
    let has_signs = letters.is_some_and(|_| {
        (first.min(last)..=first.max(last))
            .take(128)
            .any(|code| u8::try_from(code).is_ok_and(|byte| !byte.is_ascii_alphanumeric()))
    });
    if has_signs || first.abs_diff(last) / step >= MAX_PATHS as u64 {
        return Some(Err(Unreadable::TooManyPaths));
    }
    let is_padded =
        |end: &str| end.trim_start_matches('-').starts_with('0') && end.trim_start_matches('-').len() > 1;
    let width = if is_padded(from) || is_padded(to) { from.len().max(to.len()) } else { 0 };
    let word = |count: u64| {
        let number = if first <= last {
            first.wrapping_add_unsigned(count * step)
        } else {
            first.wrapping_sub_unsigned(count * step)
        };
        let text = if letters.is_some() {
            char::from_u32(number as u32).map(String::from).unwrap_or_default()
        } else {
            format!("{number:0width$}")
        };
        text.chars().map(Atom::Char).collect()
    };
    let mut words: Words = (0..=first.abs_diff(last) / step).map(word).collect();
    if is_zsh && signed_step.is_some_and(i64::is_negative) {
        words.reverse();
    }
    Some(Ok(words))
}

fn rebuild(atoms: &[Atom], span: Span, source: &str) -> Word {
    let mut parts: Vec<Part> = Vec::new();
    for atom in atoms {
        match (atom, parts.last_mut()) {
            (Atom::Char(c), Some(Part { kind: PartKind::Bare(text), .. })) => text.push(*c),
            // Braces go first, so `$a{1,2}` reads the variables `a1` and `a2`.
            (Atom::Char(c), Some(Part { kind: PartKind::Parameter(parameter), span }))
                if continues_name(parameter, span.slice(source), *c) =>
            {
                parameter.name.push(*c);
            }
            (Atom::Char(c), _) => parts.push(Part { kind: PartKind::Bare(c.to_string()), span }),
            (Atom::Part(part), _) => parts.push((*part).clone()),
        }
    }
    Word { parts, span }
}

fn continues_name(parameter: &Parameter, written: &str, c: char) -> bool {
    let is_name = parameter.name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    is_name && !written.ends_with('}') && (c.is_ascii_alphanumeric() || c == '_')
}
