//! Rewrites zsh's patterns with extglob groups, which the matcher reads. What has no such form is not modelled.

use super::qualifiers::Qualifiers;
use crate::eval::bash::expand::Wildcards;
use crate::eval::bash::expand::glob::Search;
use crate::eval::bash::expand::split::Field;
use crate::syntax::bash::zsh::number_range_length;
use crate::world::pattern::{self, Dialect};

/// A character, and whether it was quoted.
type Char = (char, bool);

/// Each level may become three of the matcher's.
const MAX_DEPTH: usize = 4;
const MAX_LISTED_NUMBERS: usize = 256;
const MAX_CHARS: usize = 4096;

pub fn has_wildcards(field: &Field, is_extended: bool) -> bool {
    field.pattern().is_some()
        || field.has_unquoted(&['<']) && field.has_unquoted(&['>'])
        || is_extended && field.has_unquoted(&['^', '#'])
}

pub fn for_text(field: &Field, is_extended: bool) -> Option<Wildcards> {
    let has_operator = field.has_unquoted(&['(', '|', '<', '[', '\\'])
        || is_extended && field.has_unquoted(&['^', '#', '~']);
    if !has_operator {
        return Some(Wildcards { text: field.escaped(), dialect: Dialect::POSIX });
    }
    let chars = bounded(field)?;
    let mut reader = Reader { rest: &chars, is_extended, is_path: false };
    let ignore_case = reader.case_flag()?;
    let options = reader.alternatives(0).filter(|_| reader.rest.is_empty())?;
    let text = if options.len() == 1 { options.concat() } else { format!("@({})", options.join("|")) };
    Some(Wildcards { text, dialect: Dialect { ignore_case, ..Dialect::EXTGLOB } })
}

pub fn for_files(field: &Field, is_extended: bool) -> Option<Search> {
    let chars = bounded(field)?;
    let (path, written) = split_off_qualifiers(&chars, is_extended);
    let qualifiers = written.as_deref().map_or(Some(Qualifiers::default()), Qualifiers::read)?;
    let mut reader = Reader { rest: path, is_extended, is_path: true };
    let ignores_case = reader.case_flag()?;
    let mut pattern = reader.sequence(0)?;
    let mut excluded = Vec::new();
    reader.is_path = false;
    while reader.eat('~') {
        excluded.push(reader.sequence(0)?);
    }
    // Only `**/` reaches into subfolders.
    if pattern == "**" || pattern.ends_with("/**") {
        pattern.pop();
    }
    // With qualifiers or `(#i)`, even a plain name is searched for.
    let (folder, name) = pattern.split_at(pattern.rfind('/').map_or(0, |slash| slash + 1));
    let is_searched = |text: &str| pattern::Pattern::new(text, Dialect::EXTGLOB).literal().is_none();
    if ignores_case && folder.contains(char::is_alphabetic)
        || !is_searched(&pattern) && matches!(name, "" | "." | "..")
    {
        return None;
    }
    if !is_searched(name) && (ignores_case || !is_searched(folder)) {
        pattern = format!("{folder}@({name})");
    }
    (reader.rest.is_empty() && !pattern.contains("***")).then_some(Search {
        pattern,
        ignores_case,
        excluded,
        qualifiers,
    })
}

fn bounded(field: &Field) -> Option<Vec<Char>> {
    Some(field.chars().take(MAX_CHARS).collect::<Vec<_>>()).filter(|chars| chars.len() < MAX_CHARS)
}

/// A last group is a list of qualifiers, unless it could only be a pattern.
fn split_off_qualifiers(chars: &[Char], is_extended: bool) -> (&[Char], Option<String>) {
    let split = || {
        let rest = chars.strip_suffix(&[(')', false)])?;
        let (path, group) = rest.split_at(rest.iter().rposition(|c| *c == ('(', false))?);
        let text: String = group.iter().skip(1).map(|(c, _)| c).collect();
        let is_pattern =
            group.iter().any(|c| matches!(c, ('|' | ')', false)) || is_extended && *c == ('~', false));
        match text.strip_prefix("#q").filter(|_| is_extended) {
            Some(text) => Some((path, Some(text.to_owned()))),
            None => (!is_pattern).then_some((path, Some(text))),
        }
    };
    split().unwrap_or((chars, None))
}

struct Reader<'c> {
    rest: &'c [Char],
    is_extended: bool,
    /// No group may hold a slash.
    is_path: bool,
}

impl Reader<'_> {
    fn is_at(&self, sign: char) -> bool {
        let is_special = self.is_extended || !matches!(sign, '^' | '#' | '~');
        // A `~` with nothing after it is text, as in the name of a backup.
        is_special
            && self.rest.first() == Some(&(sign, false))
            && (sign != '~' || !matches!(self.rest.get(1), None | Some(('|' | ')', false))))
    }

    fn eat(&mut self, sign: char) -> bool {
        self.is_at(sign) && self.next().is_some()
    }

    fn next(&mut self) -> Option<Char> {
        self.rest.split_off_first().copied()
    }

    /// `None` if the pattern has a set too, for which case still counts.
    fn case_flag(&mut self) -> Option<bool> {
        let rest =
            self.rest.strip_prefix(&['(', '#', 'i', ')'].map(|c| (c, false))).filter(|_| self.is_extended);
        let Some(rest) = rest else { return Some(false) };
        self.rest = rest;
        (!rest.contains(&('[', false))).then_some(true)
    }

    fn alternatives(&mut self, depth: usize) -> Option<Vec<String>> {
        let mut options = Vec::new();
        loop {
            let wanted = self.sequence(depth)?;
            let mut unwanted = Vec::new();
            while self.eat('~') {
                unwanted.push(self.sequence(depth)?);
            }
            options.push(if unwanted.is_empty() {
                wanted
            } else {
                format!("!(!({wanted})|{})", unwanted.join("|"))
            });
            if !self.eat('|') {
                return Some(options);
            }
        }
    }

    fn sequence(&mut self, depth: usize) -> Option<String> {
        let mut text = String::new();
        let mut is_negated = false;
        while !(self.rest.is_empty() || self.is_at('|') || self.is_at(')') || self.is_at('~')) {
            if self.is_path && matches!(self.rest.first(), Some(('/', _))) {
                // A negation ends with its name.
                text.extend(std::mem::take(&mut is_negated).then_some(')'));
                self.next().filter(|_| depth == 0)?;
                text.push('/');
            } else if self.eat('^') {
                text.push_str(Some("!(").filter(|_| !std::mem::replace(&mut is_negated, true))?);
            } else {
                let atom = self.atom(depth)?;
                text.push_str(&match (self.eat('#'), self.eat('#')) {
                    (true, _) if atom == "*" => return None,
                    (true, true) => format!("+({atom})"),
                    (true, false) => format!("*({atom})"),
                    (false, _) => atom,
                });
            }
        }
        text.extend(is_negated.then_some(')'));
        Some(text)
    }

    fn atom(&mut self, depth: usize) -> Option<String> {
        let literal = |c: char| pattern::escape(c.encode_utf8(&mut [0; 4]));
        if self.is_at('#') {
            return None;
        }
        if self.is_at('<') {
            let ahead: String =
                self.rest.iter().take(48).map_while(|(c, is_quoted)| (!is_quoted).then_some(c)).collect();
            if let Some(length) = number_range_length(&ahead) {
                self.rest = self.rest.get(length..)?;
                return numbers(ahead.get(1..length - 1)?);
            }
        }
        Some(match self.next()? {
            (c @ ('*' | '?'), false) => c.to_string(),
            ('\\', false) => match self.rest.first() {
                Some((c, _)) if c.is_ascii_punctuation() => literal(self.next()?.0),
                _ => literal('\\'),
            },
            ('[', false) => self.set()?,
            ('(', false) if depth < MAX_DEPTH => {
                let options = self.alternatives(depth + 1)?;
                self.eat(')').then(|| format!("@({})", options.join("|")))?
            }
            ('(', false) => return None,
            (c, _) => literal(c),
        })
    }

    /// Starts after the `[`.
    fn set(&mut self) -> Option<String> {
        let mut text = String::from("[");
        let mut in_class = false;
        loop {
            match self.next()? {
                (']', false) if !in_class && !matches!(text.as_str(), "[" | "[!" | "[^") => {
                    return Some(text + "]");
                }
                (':', false) if text.len() > 1 && text.ends_with('[') && !text.ends_with(r"\[") => {
                    // zsh has classes of its own, in capitals.
                    self.rest.first().filter(|(c, _)| c.is_ascii_lowercase())?;
                    in_class = true;
                    text.push(':');
                }
                (c, false) => {
                    in_class &= c != ']';
                    text.push(c);
                }
                (c, true) => text.push_str(&pattern::escape(c.encode_utf8(&mut [0; 4]))),
            }
        }
    }
}

/// `1-9`, or `-` for any number.
fn numbers(range: &str) -> Option<String> {
    let (low, high) = range.split_once('-')?;
    let low: u64 = if low.is_empty() { 0 } else { low.parse().ok()? };
    let listed = |range: std::ops::RangeInclusive<u64>| {
        let numbers: Vec<String> = range.take(MAX_LISTED_NUMBERS).map(|number| number.to_string()).collect();
        (1..MAX_LISTED_NUMBERS).contains(&numbers.len()).then(|| format!("*(0)@({})", numbers.join("|")))
    };
    Some(match (low, high) {
        (0, "") => "+([0-9])".to_owned(),
        (_, "") => format!("!(!(+([0-9]))|{})", listed(0..=low - 1)?),
        _ => format!("@({})", listed(low..=high.parse().ok()?)?),
    })
}
