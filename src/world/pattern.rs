//! Wildcard patterns, in the dialects of bash, `find`, PowerShell and cmd.
//!
//! Matching follows the set of positions that the pattern so far can end at, so it never backtracks.

mod read;

use super::mark::{Hole, Mark};

/// The work allowed for matching one name. Only nested extglob groups come near it.
const FUEL_PER_NAME: usize = 200_000;

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub escape: Option<char>,
    pub brackets: Brackets,
    /// `@(a|b)` and its kin.
    pub groups: bool,
    pub ignore_case: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brackets {
    Literal,
    /// Characters and ranges.
    Simple,
    /// Also `[!a]` and `[[:alpha:]]`.
    Posix,
}

impl Dialect {
    pub const POSIX: Self =
        Self { escape: Some('\\'), brackets: Brackets::Posix, groups: false, ignore_case: false };
    pub const EXTGLOB: Self = Self { groups: true, ..Self::POSIX };
    pub const POWERSHELL: Self =
        Self { escape: Some('`'), brackets: Brackets::Simple, groups: false, ignore_case: true };
    pub const WINDOWS: Self =
        Self { escape: None, brackets: Brackets::Literal, groups: false, ignore_case: true };
}

#[derive(Clone, Debug)]
enum Token {
    Char(char),
    Any,
    Star,
    Set { negated: bool, members: Vec<Member> },
    Group(Repeat, Vec<Vec<Token>>),
}

type CharTest = fn(char) -> bool;

#[derive(Clone, Debug)]
enum Member {
    Range(char, char),
    Class(CharTest),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Repeat {
    Once,
    AtMostOnce,
    AnyNumber,
    AtLeastOnce,
    Never,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    tokens: Vec<Token>,
    ignore_case: bool,
}

impl Pattern {
    pub fn new(text: &str, dialect: Dialect) -> Self {
        Self { tokens: read::tokens(text, dialect), ignore_case: dialect.ignore_case }
    }

    /// Matches every name that the holes in `name` could make.
    pub fn of_holes(name: &str, ignore_case: bool) -> Self {
        Self { tokens: name.chars().map(Token::Char).collect(), ignore_case }.with_open_holes()
    }

    /// Lets each hole match itself, or whatever could fill it.
    pub fn with_open_holes(mut self) -> Self {
        for token in &mut self.tokens {
            let Token::Char(c) = *token else { continue };
            let filler: CharTest = match Mark::of(c) {
                Some(Mark::Hole(Hole::Number, _)) => |c| c.is_ascii_digit(),
                Some(Mark::Hole(Hole::Word, _)) => char::is_alphabetic,
                _ => continue,
            };
            let members = vec![Member::Class(filler), Member::Range(c, c)];
            *token = Token::Group(Repeat::AtLeastOnce, vec![vec![Token::Set { negated: false, members }]]);
        }
        self
    }

    /// The one text that matches, if the pattern holds no wildcard.
    pub fn literal(&self) -> Option<String> {
        self.tokens.iter().map(|token| if let Token::Char(c) = token { Some(*c) } else { None }).collect()
    }

    /// Can it match a hidden name, where a leading dot has to be spelled out?
    pub fn spells_leading_dot(&self) -> bool {
        fn spells(tokens: &[Token]) -> bool {
            match tokens.first() {
                Some(Token::Char('.')) => true,
                Some(Token::Group(repeat, options)) => {
                    *repeat != Repeat::Never && options.iter().any(|o| spells(o))
                }
                _ => false,
            }
        }
        spells(&self.tokens)
    }

    /// `*`, `.*`, `*.*`, `.[!.]*`: it means "everything", rather than picking names out.
    pub fn is_indiscriminate(&self) -> bool {
        let unselective = |token: &Token| {
            matches!(token, Token::Star | Token::Any | Token::Char('.') | Token::Set { negated: true, .. })
        };
        self.tokens.iter().all(unselective) && self.tokens.iter().any(|token| matches!(token, Token::Star))
    }

    /// A pattern too costly to decide is taken to match.
    pub fn matches(&self, text: &str) -> bool {
        self.matches_within(text, &mut { FUEL_PER_NAME }).unwrap_or(true)
    }

    /// `None` if the fuel runs out.
    pub fn matches_within(&self, text: &str, fuel: &mut usize) -> Option<bool> {
        // Most patterns end in an extension, which rules out most names at once.
        let ending = self
            .tokens
            .iter()
            .rev()
            .map_while(|token| if let Token::Char(c) = token { Some(*c) } else { None });
        let mut backwards = text.chars().rev();
        if !ending.into_iter().all(|wanted| backwards.next().is_some_and(|c| self.same(wanted, c))) {
            return Some(false);
        }
        let chars: Vec<char> = text.chars().collect();
        Some(self.ends(&chars, 0, fuel)?.last() == Some(&chars.len()))
    }

    /// Every position, in order, at which a match that begins at `start` can end.
    pub fn ends(&self, text: &[char], start: usize, fuel: &mut usize) -> Option<Vec<usize>> {
        self.advance(&self.tokens, text, vec![start], fuel)
    }

    /// The pattern that matches the same texts written backwards.
    pub fn reversed(mut self) -> Self {
        fn reverse(tokens: &mut [Token]) {
            tokens.reverse();
            for token in tokens {
                if let Token::Group(_, options) = token {
                    options.iter_mut().for_each(|option| reverse(option));
                }
            }
        }
        reverse(&mut self.tokens);
        self
    }

    fn advance(
        &self,
        tokens: &[Token],
        text: &[char],
        mut at: Vec<usize>,
        fuel: &mut usize,
    ) -> Option<Vec<usize>> {
        for token in tokens {
            let Some(&first) = at.first() else { break };
            match token {
                Token::Star => at = (first..=text.len()).collect(),
                Token::Group(repeat, options) => at = self.repeat(*repeat, options, text, at, fuel)?,
                single => at.retain_mut(|position| {
                    *position += 1;
                    text.get(*position - 1).is_some_and(|&c| self.accepts(single, c))
                }),
            }
            *fuel = fuel.checked_sub(at.len() + 1)?;
        }
        Some(at)
    }

    fn repeat(
        &self,
        repeat: Repeat,
        options: &[Vec<Token>],
        text: &[char],
        at: Vec<usize>,
        fuel: &mut usize,
    ) -> Option<Vec<usize>> {
        let mut once = |from: &[usize]| {
            *fuel = fuel.checked_sub(if repeat == Repeat::Never { text.len() } else { from.len() })?;
            let ends = options.iter().map(|option| self.advance(option, text, from.to_vec(), fuel));
            Some(ends.collect::<Option<Vec<_>>>()?.concat())
        };
        let mut reached = std::collections::BTreeSet::new();
        if matches!(repeat, Repeat::AtMostOnce | Repeat::AnyNumber) {
            reached.extend(&at);
        }
        match repeat {
            Repeat::Once | Repeat::AtMostOnce => reached.extend(once(&at)?),
            Repeat::AnyNumber | Repeat::AtLeastOnce => {
                let mut frontier = at;
                while !frontier.is_empty() {
                    frontier = once(&frontier)?.into_iter().filter(|&end| reached.insert(end)).collect();
                    frontier.sort_unstable();
                }
            }
            Repeat::Never => {
                for start in at {
                    let mut excluded = once(&[start])?;
                    excluded.sort_unstable();
                    reached.extend((start..=text.len()).filter(|end| excluded.binary_search(end).is_err()));
                }
            }
        }
        Some(reached.into_iter().collect())
    }

    fn accepts(&self, token: &Token, c: char) -> bool {
        let holds = |members: &[Member], c: char| {
            members.iter().any(|member| match member {
                Member::Range(low, high) => (*low..=*high).contains(&c),
                Member::Class(test) => test(c),
            })
        };
        match token {
            Token::Char(wanted) => self.same(*wanted, c),
            Token::Set { negated, members } => {
                let other_case = || c.to_lowercase().chain(c.to_uppercase()).any(|c| holds(members, c));
                *negated != (holds(members, c) || self.ignore_case && other_case())
            }
            Token::Any | Token::Star | Token::Group(..) => true,
        }
    }

    fn same(&self, a: char, b: char) -> bool {
        a == b || self.ignore_case && a.to_lowercase().eq(b.to_lowercase())
    }
}

/// `text`, escaped so that a POSIX pattern takes it literally.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if matches!(c, '\\' | '*' | '?' | '[' | ']' | '(' | ')' | '|' | '!' | '^' | '-' | '+' | '@') {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests;

/// Expands `{a,b}` as the glob libraries of Node do, innermost first. Past the limit a group matches anything.
pub fn braces(pattern: &str) -> Vec<String> {
    const MAX_PATTERNS: usize = 256;
    let (mut pending, mut done) = (vec![pattern.to_owned()], Vec::new());
    while let Some(pattern) = pending.pop() {
        let group = pattern.split_once('}').and_then(|(start, after)| Some((start.rsplit_once('{')?, after)));
        match group.filter(|_| pattern.len() <= 4096) {
            Some(((before, _), after)) if pending.len() + done.len() > MAX_PATTERNS => {
                pending.push([before, "*", after].concat())
            }
            Some(((before, choices), after)) => {
                pending.extend(choices.split(',').map(|choice| [before, choice, after].concat()))
            }
            None => done.push(pattern),
        }
    }
    done
}
