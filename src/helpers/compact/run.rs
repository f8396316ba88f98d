//! Asks Jev, and then the host's small model, which results to shorten.

use std::collections::BTreeMap;
use std::time::Instant;

use serde_json::json;

use super::{CompactConfig, Fallback, Plan, Span, Verdicts};
use crate::helpers::advisors::{Advisors, from_now};
use crate::helpers::receipt::ReceiptConfig;
use crate::helpers::route::{RouteConfig, Tier};
use crate::helpers::{ModelReply, ModelRequest, phrases};
use crate::jev::Exchange;
use crate::store::Section;

/// The part of the session's state that lists the models called since the last receipt.
const CALLS: &str = CompactConfig::NAME;
/// A full window makes hundreds of queries, and Jev limits how many it takes in a second.
const QUERIES_AT_ONCE: usize = 16;

pub enum Compaction {
    /// The new text of each shortened result by its call's id, and what to tell the person.
    Done { shortened: BTreeMap<String, String>, notice: String },
    /// The host should send these requests, and call `compact` again with the replies and these verdicts.
    SecondLook(Vec<ModelRequest>, Verdicts),
}

impl Advisors {
    /// `None` leaves the compaction to the host.
    pub fn compact(
        &self,
        span: &Span,
        second_look: Option<(Verdicts, Vec<ModelReply>)>,
    ) -> Option<Compaction> {
        let config = self.config.helper::<CompactConfig>()?;
        let fast_model = self.config.section::<RouteConfig>().model(Tier::Fast).to_owned();
        let outcome = Plan::new(span, &config).and_then(|plan| match second_look {
            Some((verdicts, replies)) => {
                self.note_calls(&replies, config.model.as_deref().unwrap_or(&fast_model));
                self.conclude(&plan, &verdicts, &replies)
            }
            None => {
                let verdicts = self.ask_about_results(&plan, &config)?;
                let requests = plan.second_look(&verdicts, &fast_model, &self.mask());
                if requests.is_empty() {
                    return self.conclude(&plan, &verdicts, &[]);
                }
                Ok(Compaction::SecondLook(requests, verdicts))
            }
        });
        outcome
            .inspect_err(|reason| self.log(CompactConfig::NAME, "fallback", &json!({"reason": reason})))
            .ok()
    }

    /// A result that Jev does not answer for in time counts as doubtful, so a few failed queries do not end
    /// the whole compaction.
    fn ask_about_results(&self, plan: &Plan, config: &CompactConfig) -> Result<Verdicts, Fallback> {
        let jev = self.jev().map_err(|_| Fallback::NoJev)?;
        let deadline = from_now(config.timeout);
        let mut exchanges = Vec::new();
        for queries in plan.queries(jev.mask(), |query| jev.takes_whole(query)).chunks(QUERIES_AT_ONCE) {
            let round = jev.ask_all(queries.to_vec(), deadline);
            let is_down = round.iter().all(|exchange| exchange.error.is_some());
            exchanges.extend(round.iter().map(Exchange::without_state));
            if is_down || Instant::now() >= deadline {
                break;
            }
        }
        self.log(CompactConfig::NAME, "results", &json!({"jev": exchanges}));
        let answers: Vec<_> = exchanges.iter().filter_map(Exchange::answered).collect();
        if answers.is_empty() && !exchanges.is_empty() {
            return Err(Fallback::JevError);
        }
        plan.verdicts(&answers)
    }

    fn conclude(
        &self,
        plan: &Plan,
        verdicts: &Verdicts,
        replies: &[ModelReply],
    ) -> Result<Compaction, Fallback> {
        let (texts, models): (Vec<_>, Vec<_>) = replies
            .iter()
            .map(|reply| match reply {
                ModelReply::Answered { text, model } => (text.as_str(), model.as_deref()),
                ModelReply::Failed(_) => ("", None),
            })
            .unzip();
        let model = models.into_iter().flatten().next();
        let compacted = plan.conclude(verdicts, &texts)?;
        let [count, before, after] =
            [compacted.shortened.len(), compacted.chars_before, compacted.chars_after];
        let record =
            json!({"shortened": count, "charsBefore": before, "charsAfter": after, "secondLook": model});
        self.log(CompactConfig::NAME, "compacted", &record);

        let mut notice =
            self.say(phrases::COMPACTED, &[&count.to_string(), &before.to_string(), &after.to_string()]);
        if let Some(model) = model {
            notice = self.say(phrases::SECOND_LOOK, &[&notice, model]);
        }
        Ok(Compaction::Done { shortened: compacted.shortened, notice })
    }

    /// Records the calls for `receipt`. The transcript does not show them, and they cost money even if the
    /// host ends up compacting by itself.
    fn note_calls(&self, replies: &[ModelReply], asked: &str) {
        if self.config.is_on(ReceiptConfig::NAME) {
            let mut calls: Vec<String> = self.recall(CALLS).unwrap_or_default();
            calls.extend(replies.iter().map(|reply| match reply {
                ModelReply::Answered { model, .. } => model.as_deref().unwrap_or(asked).to_owned(),
                ModelReply::Failed(_) => self.say(phrases::FAILED_TOOL, &[asked]),
            }));
            self.remember(CALLS, &calls);
        }
    }

    /// The models that compaction has asked since this was last called.
    pub(in crate::helpers) fn take_compaction_calls(&self) -> Vec<String> {
        self.recall(CALLS).inspect(|_| self.forget(CALLS)).unwrap_or_default()
    }
}
