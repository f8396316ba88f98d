//! Text that bash cuts out first and parses afterwards: backticks and heredoc bodies.

use std::borrow::Cow;
use std::ops::Range;

use super::input::{Input, Parsed, State};
use crate::syntax::ParseError;

/// Maps offsets in an excerpt back to the command.
pub struct Origin<'s> {
    parent: Option<&'s Origin<'s>>,
    start: usize,
    gaps: Vec<Gap>,
}

struct Gap {
    /// The offset in the excerpt.
    at: usize,
    /// The bytes left out here and before.
    dropped: usize,
}

impl Origin<'_> {
    pub fn locate(&self, offset: usize) -> usize {
        let passed = self.gaps.partition_point(|gap| gap.at < offset);
        let dropped = passed.checked_sub(1).and_then(|last| self.gaps.get(last)).map_or(0, |gap| gap.dropped);
        let outer = self.start + offset + dropped;
        self.parent.map_or(outer, |parent| parent.locate(outer))
    }
}

pub struct Excerpt<'s> {
    pub text: Cow<'s, str>,
    origin: Origin<'s>,
}

impl<'s> Excerpt<'s> {
    /// A range of the text being parsed, less the ranges in `omitted`, which are in order.
    pub fn new(state: &State<'s>, range: Range<usize>, omitted: &[Range<usize>]) -> Self {
        let slice = |range: Range<usize>| state.text.get(range).unwrap_or_default();
        let mut origin = Origin { parent: state.origin, start: range.start, gaps: Vec::new() };
        if omitted.is_empty() {
            return Self { text: slice(range).into(), origin };
        }
        let mut text = String::with_capacity(range.len());
        let mut from = range.start;
        for gap in omitted {
            text.push_str(slice(from..gap.start));
            from = gap.end;
            origin.gaps.push(Gap { at: text.len(), dropped: from - range.start - text.len() });
        }
        text.push_str(slice(from..range.end));
        Self { text: text.into(), origin }
    }

    /// Parses the excerpt within the limits that are left to `outer`. A syntax error gives `None`.
    pub fn parse<T>(&self, outer: &mut State, rule: fn(&mut Input) -> Parsed<T>) -> Parsed<Option<T>> {
        outer.spend_lookahead(self.text.len())?;
        let mut state = State::new(outer.dialect, &self.text);
        state.origin = Some(&self.origin);
        state.depth = outer.depth;
        (state.lookahead_left, state.tokens_left) = (outer.lookahead_left, outer.tokens_left);
        let result = state.run(rule);
        (outer.lookahead_left, outer.tokens_left) = (state.lookahead_left, state.tokens_left);
        match result {
            Ok(output) => Ok(Some(output)),
            Err(ParseError::Syntax(_)) => Ok(None),
            Err(limit) => outer.fail(limit),
        }
    }
}
