//! Compaction that only shortens large tool results. Requests, replies, calls and errors are never cut,
//! and a result that is in doubt is kept whole.

mod questions;
mod run;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::run::Compaction;
use super::route::Effort;
use crate::jev::{Answers, excerpt};
use crate::session::{Call, Conversation, Entry};
use crate::store::{Fields, Section};

/// How much of a result Jev sees.
const JEV_VIEW_CHARS: usize = 2_400;
/// An estimate. It tends to understate how many tokens are saved.
const BYTES_PER_TOKEN: u64 = 4;
/// By default, Jev is asked about one result for each so many tokens of the window. A result much smaller
/// than this is not worth asking about.
const TOKENS_PER_CANDIDATE: u64 = 500;
/// The share of `Span::room` that the conversation may fill after compacting. If it filled more, the host
/// would compact again almost at once.
const MOST_LEFT: f64 = 0.7;

pub struct CompactConfig {
    min_confidence: f64,
    min_reduction: f64,
    min_result_chars: usize,
    retained_chars: usize,
    max_candidates: Option<usize>,
    max_summary_chars: Option<usize>,
    pub timeout: Duration,
    /// The model that checks the results that Jev was unsure of. The default is the fast tier's.
    model: Option<String>,
    effort: Effort,
}

impl Section for CompactConfig {
    const NAME: &'static str = "compact";

    fn read(fields: &mut Fields<'_>) -> Self {
        Self {
            min_confidence: fields.probability("minConfidence", 0.8),
            min_reduction: fields.probability("minReduction", 0.15),
            min_result_chars: fields.count("minResultChars", 1_200),
            retained_chars: fields.count("retainedChars", 400),
            max_candidates: fields.optional_count("maxCandidates"),
            max_summary_chars: fields.optional_count("maxSummaryChars"),
            timeout: Duration::from_millis(fields.count("timeoutMs", 15_000)),
            model: fields.text("model"),
            effort: fields.choice("effort", Effort::Low, Effort::NAMES),
        }
    }
}

/// A compaction that the host is about to make.
pub struct Span {
    pub conversation: Conversation,
    /// The length of all its text, including text that `conversation` has no entry for.
    pub chars: usize,
    /// Its size as the host counts it, with the system text and the tools.
    pub tokens: Option<u64>,
    /// The size at which the host compacts by itself, or else the context window.
    pub room: u64,
    pub has_instructions: bool,
    /// It holds an image, or other content whose length says nothing of its size.
    pub has_media: bool,
}

/// Why we leave this compaction to the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fallback {
    Instructions,
    Media,
    NoJev,
    JevError,
    TooLittleGain,
    TooLarge,
}

struct Candidate<'a> {
    call: &'a Call,
    text: &'a str,
    chars: usize,
}

/// Jev's answers, as indexes into `Plan::candidates`. A candidate that is in neither list is kept whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdicts {
    shorten: Vec<usize>,
    doubtful: Vec<usize>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Compacted {
    /// The new text of each shortened result, by its call's id.
    pub shortened: BTreeMap<String, String>,
    pub chars_before: usize,
    pub chars_after: usize,
}

pub struct Plan<'a> {
    span: &'a Span,
    config: &'a CompactConfig,
    /// The largest first.
    candidates: Vec<Candidate<'a>>,
}

impl<'a> Plan<'a> {
    /// Fails, before anything is sent, if even shortening every candidate would save too little.
    pub fn new(span: &'a Span, config: &'a CompactConfig) -> Result<Self, Fallback> {
        if span.has_instructions {
            return Err(Fallback::Instructions);
        }
        if span.has_media {
            return Err(Fallback::Media);
        }
        let calls = span.conversation.entries.iter().rev().filter_map(Entry::call);
        let results = calls.filter_map(|call| Some((call, call.outcome.as_ref()?.text.as_str())));
        // The latest result is skipped, because the agent's next step depends on it.
        let mut candidates: Vec<_> = results
            .skip(1)
            .map(|(call, text)| Candidate { call, text, chars: text.chars().count() })
            .filter(|result| {
                result.call.succeeded() && result.chars >= config.min_result_chars && result.gain(config) > 0
            })
            .collect();
        candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.chars));
        candidates.truncate(config.max_candidates.unwrap_or((span.room / TOKENS_PER_CANDIDATE) as usize));

        let plan = Self { span, config, candidates };
        plan.finish(0..plan.candidates.len())?;
        Ok(plan)
    }

    /// Sorts the candidates by Jev's answers. Fails if too little would be saved even with the doubtful ones.
    pub fn verdicts(&self, answers: &[&Answers]) -> Result<Verdicts, Fallback> {
        let mut verdicts = Verdicts::default();
        for (place, candidate) in self.candidates.iter().enumerate() {
            let answer = answers.iter().find_map(|answers| answers.choice(&questions::label(place)));
            match answer
                .filter(|answer| answer.confidence >= self.config.min_confidence)
                .map(|answer| &*answer.choice)
            {
                Some(questions::KEEP) => {}
                Some(_) if candidate.is_seen_whole_by_jev() => verdicts.shorten.push(place),
                _ => verdicts.doubtful.push(place),
            }
        }
        self.finish(verdicts.shorten.iter().chain(&verdicts.doubtful).copied())?;
        Ok(verdicts)
    }

    /// Applies the verdicts. `replies` are the answers to the requests from `second_look`, in the same order.
    pub fn conclude(&self, verdicts: &Verdicts, replies: &[&str]) -> Result<Compacted, Fallback> {
        let agreed = self.agreed(verdicts, replies);
        self.finish(verdicts.shorten.iter().copied().chain(agreed))
    }

    fn finish(&self, places: impl Iterator<Item = usize>) -> Result<Compacted, Fallback> {
        let chosen: Vec<_> = places.filter_map(|place| self.candidates.get(place)).collect();
        let gain: usize = chosen.iter().map(|candidate| candidate.gain(self.config)).sum();
        let (chars_before, chars_after) = (self.span.chars, self.span.chars.saturating_sub(gain));
        if gain == 0 || (gain as f64) < self.config.min_reduction * chars_before as f64 {
            return Err(Fallback::TooLittleGain);
        }
        if self.is_too_large(&chosen, chars_after) {
            return Err(Fallback::TooLarge);
        }
        let shortened =
            chosen.iter().map(|result| (result.call.id.clone(), result.view(self.config.retained_chars)));
        Ok(Compacted { shortened: shortened.collect(), chars_before, chars_after })
    }

    fn is_too_large(&self, chosen: &[&Candidate], chars_after: usize) -> bool {
        let saved = |result: &&Candidate| {
            result.text.len().saturating_sub(result.view(self.config.retained_chars).len())
        };
        let tokens_saved = chosen.iter().map(saved).sum::<usize>() as u64 / BYTES_PER_TOKEN;
        let tokens_left = self
            .span
            .tokens
            .unwrap_or(0)
            .saturating_sub(tokens_saved)
            .max(chars_after as u64 / BYTES_PER_TOKEN);
        tokens_left as f64 > MOST_LEFT * self.span.room as f64
            || self.config.max_summary_chars.is_some_and(|most| chars_after > most)
    }
}

impl Candidate<'_> {
    fn is_seen_whole_by_jev(&self) -> bool {
        self.chars <= JEV_VIEW_CHARS
    }

    fn view(&self, limit: usize) -> String {
        abridge(self.text, limit)
    }

    fn gain(&self, config: &CompactConfig) -> usize {
        self.chars.saturating_sub(self.view(config.retained_chars).chars().count())
    }
}

/// Keeps `limit` characters, three fifths of them from the start, and says how many are gone.
fn abridge(text: &str, limit: usize) -> String {
    let omitted = text.chars().count().saturating_sub(limit);
    if omitted == 0 {
        return text.into();
    }
    let head = limit * 3 / 5;
    format!(
        "{}\n[… {omitted} characters omitted …]\n{}",
        excerpt::first(text, head),
        excerpt::last(text, limit - head)
    )
}
