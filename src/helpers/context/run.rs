//! The `context` helper: judging at the end of a turn, and showing the judgment afterwards.

use std::time::Instant;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::helpers::Advisors;
use crate::helpers::context::{self, ContextConfig, Gauge, Judgment, Saved};
use crate::helpers::stop::{Reading, Stop};
use crate::jev;
use crate::store::{Display, Section};

/// Empty, because the judgment is saved in the session's main state file, not in a named part.
const PART: &str = "";
const LOGGED_REQUEST_CHARS: usize = 80;

/// Why Jev gave no judgment.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Reason {
    UnknownSize,
    BelowMin,
    BackgroundTasks,
    NoKey,
    JevError,
    JevNoAnswer,
}

impl Advisors {
    /// Judges the conversation and saves the result. Returns the advice only if `display` is `message`.
    pub(in crate::helpers) fn judge_context(
        &self,
        config: &ContextConfig,
        stop: &Stop,
        reading: &Reading,
        deadline: Instant,
    ) -> Option<String> {
        // Read before Jev is asked, so that a request sent while we wait makes the judgment out of date.
        let at = Timestamp::now().as_millisecond();
        let size = reading.conversation.size;
        let (outcome, jev) = self.ask_about_context(config, stop, reading, deadline);
        let judgment = match outcome {
            Err(Reason::BackgroundTasks) => Some(Judgment::WORKING),
            outcome => outcome.ok(),
        };
        self.remember(PART, &Saved { session_id: self.session.clone(), at, size, judgment });

        let advice =
            judgment.zip(size).and_then(|(judgment, size)| judgment.advice(size, stop.window, config));
        let request = advice.and(reading.conversation.recent_requests().pop());
        let record = json!({
            "transcriptPath": stop.transcript.location(),
            "size": size,
            "replySeen": reading.reply_seen,
            "waitedMs": reading.waited.as_millis(),
            "background": stop.busy_agents,
            "judgment": judgment,
            "advice": advice,
            "request": request.map(|request| self.mask().head(&request.text, LOGGED_REQUEST_CHARS)),
            "reason": outcome.err(),
            "jev": jev,
        });
        self.log(ContextConfig::NAME, "stop", &record);

        let gauge = Gauge { size: size?, window: stop.window, auto_compact_at: None };
        (advice.is_some() && self.config.display == Display::Message)
            .then(|| context::line(gauge, judgment, config, self.config.lang()))
    }

    /// The judgment, and the call to Jev as the log keeps it.
    fn ask_about_context(
        &self,
        config: &ContextConfig,
        stop: &Stop,
        reading: &Reading,
        deadline: Instant,
    ) -> (Result<Judgment, Reason>, Value) {
        let conversation = &reading.conversation;
        let skipped = |reason| (Err(reason), Value::Null);
        let jev = match conversation.size {
            None => return skipped(Reason::UnknownSize),
            Some(size) if size < config.min_tokens(stop.window) => return skipped(Reason::BelowMin),
            Some(_) if stop.busy_agents > 0 => return skipped(Reason::BackgroundTasks),
            Some(_) => match self.jev() {
                Err(jev::Error::NoKey) => return skipped(Reason::NoKey),
                Err(error) => return (Err(Reason::JevError), json!({"error": error.to_string()})),
                Ok(jev) => jev,
            },
        };
        let query = context::query(conversation, stop.last_words(conversation), jev.mask());
        let exchange = jev.ask(query, deadline);
        let reason = if exchange.error.is_some() { Reason::JevError } else { Reason::JevNoAnswer };
        (context::judge(&exchange.answers, config).ok_or(reason), json!(exchange))
    }

    /// The size and the advice, if this is the display that shows them.
    pub fn context_line(
        &self,
        display: Display,
        gauge: Gauge,
        moved_on_since: impl FnOnce(Timestamp) -> bool,
    ) -> Option<String> {
        let config = self.config.helper::<ContextConfig>().filter(|_| self.config.display == display)?;
        let judgment =
            self.recall(PART).and_then(|saved: Saved| saved.judgment_now(gauge.size, moved_on_since));
        Some(context::line(gauge, judgment, &config, self.config.lang()))
    }

    /// Removes the session's state. `reason` is logged, so that `report` can tell whether the user ran
    /// `/clear`.
    pub fn at_session_end(&self, reason: &str) {
        self.home.end_session(&self.session);
        if self.config.is_on(ContextConfig::NAME) {
            self.log(ContextConfig::NAME, "session_end", &json!({"reason": reason}));
        }
    }
}
