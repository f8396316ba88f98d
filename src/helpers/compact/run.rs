//! Asks Jev, and then the host's small model, which results to shorten.

use std::collections::BTreeMap;

use serde_json::json;

use super::{CompactConfig, Fallback, Plan, Span, Verdicts};
use crate::helpers::advisors::{Advisors, from_now};
use crate::helpers::route::{RouteConfig, Tier};
use crate::helpers::{ModelReply, ModelRequest, phrases};
use crate::jev::Exchange;
use crate::store::Section;

pub enum Compaction {
    /// The new text of each shortened result by its call's id, and what to tell the person.
    Done { shortened: BTreeMap<String, String>, notice: String },
    /// Ask again, with these verdicts and this model's reply.
    SecondLook(ModelRequest, Verdicts),
}

impl Advisors {
    /// `None` leaves the compaction to the host.
    pub fn compact(&self, span: &Span, second_look: Option<(Verdicts, ModelReply)>) -> Option<Compaction> {
        let config = self.config.helper::<CompactConfig>()?;
        let outcome = Plan::new(span, &config).and_then(|plan| match second_look {
            Some((verdicts, reply)) => self.conclude(&plan, &verdicts, Some(reply)),
            None => {
                let verdicts = self.ask_about_results(&plan, &config)?;
                match plan.second_look(
                    &verdicts,
                    self.config.section::<RouteConfig>().model(Tier::Fast),
                    &self.mask(),
                ) {
                    Some(request) => Ok(Compaction::SecondLook(request, verdicts)),
                    None => self.conclude(&plan, &verdicts, None),
                }
            }
        });
        outcome
            .inspect_err(|reason| self.log(CompactConfig::NAME, "fallback", &json!({"reason": reason})))
            .ok()
    }

    fn ask_about_results(&self, plan: &Plan, config: &CompactConfig) -> Result<Verdicts, Fallback> {
        let jev = self.jev().map_err(|_| Fallback::NoJev)?;
        let queries = plan.queries(jev.mask(), |query| jev.takes_whole(query));
        let exchanges = jev.ask_all(queries, from_now(config.timeout));
        let logged: Vec<_> = exchanges.iter().map(Exchange::without_state).collect();
        self.log(CompactConfig::NAME, "results", &json!({"jev": logged}));
        plan.verdicts(
            &exchanges
                .iter()
                .map(Exchange::answered)
                .collect::<Option<Vec<_>>>()
                .ok_or(Fallback::JevError)?,
        )
    }

    fn conclude(
        &self,
        plan: &Plan,
        verdicts: &Verdicts,
        second_look: Option<ModelReply>,
    ) -> Result<Compaction, Fallback> {
        let (reply, model) = match second_look {
            Some(ModelReply::Answered { text, model }) => (Some(text), model),
            Some(ModelReply::Failed(_)) | None => (None, None),
        };
        let compacted = plan.conclude(verdicts, reply.as_deref())?;
        let [count, before, after] =
            [compacted.shortened.len(), compacted.chars_before, compacted.chars_after];
        let record =
            json!({"shortened": count, "charsBefore": before, "charsAfter": after, "secondLook": model});
        self.log(CompactConfig::NAME, "compacted", &record);

        let mut notice =
            self.say(phrases::COMPACTED, &[&count.to_string(), &before.to_string(), &after.to_string()]);
        if let Some(model) = model {
            notice = self.say(phrases::SECOND_LOOK, &[&notice, &model]);
        }
        Ok(Compaction::Done { shortened: compacted.shortened, notice })
    }
}
