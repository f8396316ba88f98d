//! Suggests `/compact` or `/clear` when a conversation is large and its work has come to a break.

mod line;
mod run;
#[cfg(test)]
mod tests;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::line::{Gauge, line};
use crate::jev::{Answers, Mask, Query, Question};
use crate::session::Conversation;
use crate::store::{Fields, Section};

const DEFAULT_MIN_TOKENS: u64 = 250_000;
const REQUEST_CHARS: usize = 1_000;
const REPLY_END_CHARS: usize = 1_500;
/// If a conversation is now below this share of the size at which it was judged, it has been compacted.
const SHRUNK: f64 = 0.7;

#[derive(Clone, Debug)]
pub struct ContextConfig {
    min_tokens: Option<u64>,
    compact_min_tokens: Option<u64>,
    red_remaining_pct: f64,
    unit_done_yes: f64,
    phase_done_yes: f64,
}

impl Section for ContextConfig {
    const NAME: &'static str = "context";

    fn read(fields: &mut Fields<'_>) -> Self {
        Self {
            min_tokens: fields.optional_count("minTokens"),
            compact_min_tokens: fields.optional_count("compactMinTokens"),
            red_remaining_pct: fields.number("redRemainingPct", 20.0, 0.0..=100.0),
            unit_done_yes: fields.probability("unitDoneYes", 0.6),
            phase_done_yes: fields.probability("phaseDoneYes", 0.6),
        }
    }
}

impl ContextConfig {
    /// The size at which judging starts.
    pub fn min_tokens(&self, window: Option<u64>) -> u64 {
        self.min_tokens.unwrap_or_else(|| default_floor(window))
    }

    fn compact_min_tokens(&self, window: Option<u64>) -> u64 {
        self.compact_min_tokens.unwrap_or_else(|| default_floor(window))
    }
}

/// Capped at half the window. Otherwise a window of 200,000 tokens would never reach the default.
fn default_floor(window: Option<u64>) -> u64 {
    window
        .filter(|window| *window > 0)
        .map_or(DEFAULT_MIN_TOKENS, |window| DEFAULT_MIN_TOKENS.min(window / 2))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judgment {
    pub phase: Phase,
    /// A whole stage of the work is finished, so the next can start in an empty conversation.
    pub clear: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Working,
    UnitDone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Advice {
    Clear,
    Compact,
}

impl Judgment {
    pub const WORKING: Self = Self { phase: Phase::Working, clear: false };

    pub fn advice(self, size: u64, window: Option<u64>, config: &ContextConfig) -> Option<Advice> {
        self.possible_advice()
            .filter(|advice| *advice == Advice::Clear || size >= config.compact_min_tokens(window))
    }

    fn possible_advice(self) -> Option<Advice> {
        (self.phase == Phase::UnitDone).then_some(if self.clear { Advice::Clear } else { Advice::Compact })
    }
}

/// What is saved when a turn ends, for the mod or the status line to show later.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Saved {
    pub session_id: String,
    /// Milliseconds since 1970.
    pub at: i64,
    pub size: Option<u64>,
    pub judgment: Option<Judgment>,
}

impl Saved {
    /// The judgment, unless a new request or a compaction has made it out of date.
    pub fn judgment_now(
        &self,
        size: u64,
        moved_on_since: impl FnOnce(Timestamp) -> bool,
    ) -> Option<Judgment> {
        let (judgment, at) = (self.judgment?, Timestamp::from_millisecond(self.at).ok()?);
        (size as f64 >= self.size? as f64 * SHRUNK && !moved_on_since(at)).then_some(judgment)
    }
}

pub fn query(conversation: &Conversation, last_reply: &str, mask: &Mask) -> Query {
    let requests: Vec<_> = conversation
        .recent_requests()
        .iter()
        .map(|request| mask.head(&request.text, REQUEST_CHARS))
        .collect();
    let reply = mask.ends(last_reply, REPLY_END_CHARS, REPLY_END_CHARS);
    let unit_done = Question::yes_no(
        "`recent_requests` are a user's latest requests to a coding assistant, oldest first, and \
         `last_assistant_reply` is its latest reply. Has the assistant finished the work that was asked for, or \
         handed it back, so that this is a natural break?",
        "The work is done or handed back. The reply may still list risks or follow-ups, or ask what to do next.",
        "The work is under way, or the assistant needs an answer in order to go on with it.",
    );
    let phase_done = Question::yes_no(
        "`recent_requests` are a user's latest requests to a coding assistant, oldest first. Does \
         `last_assistant_reply` close a whole stage of the work, so that the next stage could start from saved \
         results, without this conversation?",
        "A plan was carried out and pushed, a release made, an investigation concluded, or a design saved as a document.",
        "At most one step of a larger stage is done, or what comes next relies on things said only here.",
    );
    Query::about(json!({"recent_requests": requests, "last_assistant_reply": reply}))
        .ask("unit_done", unit_done)
        .ask("phase_done", phase_done)
}

pub fn judge(answers: &Answers, config: &ContextConfig) -> Option<Judgment> {
    let unit_done = answers.yes("unit_done")? >= config.unit_done_yes;
    let clear = answers.yes("phase_done").is_some_and(|yes| yes >= config.phase_done_yes);
    Some(Judgment { phase: if unit_done || clear { Phase::UnitDone } else { Phase::Working }, clear })
}
