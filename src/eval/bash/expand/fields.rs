//! The words of a command, some of which may not be there: a wildcard's matches after a step that may have deleted
//! them, or the items that a condition added to an array.

use std::collections::BTreeSet;

use crate::machine::Analysis;
use crate::world::mark::Marked;

/// The most optional words of which every combination is tried, where they are joined into one text.
pub const MAX_COMBINED: usize = 4;

/// The most words of a command for which each optional one is tried alone.
const MAX_SHORTENED: usize = 512;

/// The words that some words expand to.
#[derive(Default)]
pub struct Fields {
    pub texts: Vec<String>,
    /// Some of them may not be there.
    pub in_doubt: bool,
    /// Some came from an associative array, so their order is not known.
    pub is_unordered: bool,
    /// They stand between the parentheses of an array.
    pub are_items: bool,
    /// Where the first word starts in which an unknown was split.
    pub(super) split_unknown: Option<usize>,
    /// The positions of those that may be missing.
    pub(super) optional: BTreeSet<usize>,
}

/// What a command that prints its arguments puts between them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Between {
    RecordEnd,
    Blank,
    Other,
}

impl Fields {
    pub fn of_array() -> Self {
        Self { are_items: true, ..Self::default() }
    }

    /// For words that are then read by position. In `set -- $list dist`, `$2` may be `dist` or a word of the unknown list.
    /// So on a second way they end at that unknown, which then stands for every later position. This says whether it
    /// is that way. `more_follow` is for words that are yet to be expanded.
    pub fn doubt_positions(&mut self, more_follow: bool, analysis: &Analysis) -> bool {
        let from = self.split_unknown.take();
        let has_unknown = |at: &usize| self.texts.get(*at).is_some_and(|word| word.unknown().is_some());
        let Some(at) = from.and_then(|from| (from..self.texts.len()).find(has_unknown)) else { return false };
        let ends_early = (more_follow || at + 1 < self.texts.len()) && analysis.either();
        if ends_early {
            self.texts.truncate(at + 1);
            self.optional.retain(|position| *position <= at);
        }
        ends_early
    }

    /// Are they `echo` or one of its kin, with its arguments?
    pub fn print(&self) -> bool {
        self.between().is_some()
    }

    fn between(&self) -> Option<Between> {
        let mut words = self.texts.iter().skip_while(|word| matches!(word.as_str(), "command" | "builtin"));
        let (name, first) = (words.next()?.rsplit('/').next()?, words.next().map_or("", String::as_str));
        let ends_record = first.ends_with(r"\n") || first.ends_with(r"\0");
        Some(match name {
            "printf" if ends_record && first.matches('%').count() == 1 => Between::RecordEnd,
            "printf" if ends_record || first.ends_with(' ') => Between::Blank,
            "printf" => Between::Other,
            "print" if first.starts_with('-') && first.contains(['l', 'N']) => Between::RecordEnd,
            "echo" | "print" => Between::Blank,
            _ => return None,
        })
    }

    /// Would printing them make a text that `shorter_lists` does not cover?
    pub fn run_together_in_doubt(&self) -> bool {
        match self.between() {
            Some(Between::Blank) => self.is_unordered || self.optional.len() > MAX_COMBINED,
            Some(Between::Other) => self.optional.len() > 1,
            Some(Between::RecordEnd) | None => false,
        }
    }

    /// The words with some of the optional ones left out: every combination of a few, or else each one alone.
    pub fn shorter_lists(&self) -> Vec<Vec<String>> {
        let optional: Vec<usize> = self.optional.iter().copied().collect();
        let kept: Vec<Vec<&usize>> = match optional.len() {
            0 => Vec::new(),
            // Any record of the output may be missing as it is.
            _ if self.between() == Some(Between::RecordEnd) || self.texts.len() > MAX_SHORTENED => {
                vec![Vec::new()]
            }
            count @ ..=MAX_COMBINED => {
                (1..1 << count).map(|left_out| without(&optional, left_out).collect()).collect()
            }
            _ => optional.iter().map(|position| vec![position]).chain([Vec::new()]).collect(),
        };
        let keeping = |kept: &Vec<&usize>| {
            let words = self.texts.iter().enumerate();
            let words =
                words.filter(|(position, _)| kept.contains(&position) || !self.optional.contains(position));
            words.map(|(_, word)| word.clone()).collect()
        };
        kept.iter().map(keeping).collect()
    }
}

/// Of at most `MAX_COMBINED` items, those whose bit in `left_out` is not set.
pub fn without<T>(items: &[T], left_out: usize) -> impl Iterator<Item = &T> {
    items.iter().enumerate().filter(move |(bit, _)| left_out >> bit & 1 == 0).map(|(_, item)| item)
}
