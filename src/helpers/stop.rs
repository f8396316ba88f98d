//! The end of a turn. Its helpers share one reading of the transcript, and one message.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::advisors::{Advisors, JEV_LIMIT, from_now};
use crate::helpers::context::ContextConfig;
use crate::helpers::receipt::{self, ReceiptConfig};
use crate::helpers::verify::VerifyConfig;
use crate::session::{Conversation, Transcript};

const REPLY_WAIT: Duration = Duration::from_secs(3);
const REPLY_POLL: Duration = Duration::from_millis(100);
/// How much of the transcript's end to read: for the last few requests, and for a whole turn.
const RECENT_BYTES: u64 = 8 << 20;
const TURN_BYTES: u64 = 32 << 20;

pub struct Stop {
    pub session: String,
    pub directory: Option<String>,
    pub transcript: Arc<dyn Transcript>,
    /// The reply that the host has just shown. The transcript may not have it yet.
    pub last_reply: Option<String>,
    pub window: Option<u64>,
    /// Subagents and workflows that are still at work in the background.
    pub busy_agents: usize,
    /// A hook made the turn go on after an earlier stop.
    pub is_repeat: bool,
}

pub(super) struct Reading {
    pub conversation: Conversation,
    pub reply_seen: bool,
    pub waited: Duration,
}

impl Stop {
    fn read(&self, max_bytes: u64) -> Reading {
        let started = Instant::now();
        loop {
            let Some(conversation) = self.transcript.recent(max_bytes) else {
                return Reading {
                    conversation: Conversation::default(),
                    reply_seen: false,
                    waited: started.elapsed(),
                };
            };
            let shown = self.last_reply.as_deref().filter(|shown| !shown.trim().is_empty());
            let reply_seen = shown.is_none_or(|shown| conversation.ends_with(shown));
            if reply_seen || started.elapsed() >= REPLY_WAIT {
                return Reading { conversation, reply_seen, waited: started.elapsed() };
            }
            thread::sleep(REPLY_POLL);
        }
    }

    pub(super) fn last_words<'a>(&'a self, conversation: &'a Conversation) -> &'a str {
        self.last_reply
            .as_deref()
            .or_else(|| Some(conversation.turns().next()?.last_words()))
            .unwrap_or_default()
    }
}

impl Advisors {
    /// What to tell the person. None of it is for the model.
    pub fn at_stop(&self, stop: &Stop) -> Vec<String> {
        let context = self.config.helper::<ContextConfig>().filter(|_| !stop.is_repeat);
        let receipt = self.config.helper::<ReceiptConfig>();
        let verify = self.config.helper::<VerifyConfig>();
        let reading = match (&context, receipt.is_some() || verify.is_some()) {
            (_, true) => stop.read(TURN_BYTES),
            (Some(_), false) => stop.read(RECENT_BYTES),
            (None, false) => return Vec::new(),
        };
        let (turn, deadline) = (reading.conversation.turns().next(), from_now(JEV_LIMIT));
        // In parallel, because the hook's deadline leaves no time to wait for Jev twice.
        thread::scope(|scope| {
            let advice = scope.spawn(|| self.judge_context(context.as_ref()?, stop, &reading, deadline));
            let receipt = receipt.and(turn).and_then(|turn| {
                receipt::receipt(turn, &self.routes(), &self.take_compaction_calls(), self.config.lang())
            });
            let hint = catch_unwind(AssertUnwindSafe(|| {
                self.verify(verify.as_ref()?, stop, &reading.conversation, deadline)
            }));
            [receipt, hint.unwrap_or(None), advice.join().unwrap_or(None)].into_iter().flatten().collect()
        })
    }
}
