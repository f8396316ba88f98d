//! The only code that sends every command to Jev. Whatever goes wrong here, the command asks.

use std::sync::mpsc::Sender;
use std::time::Instant;

use serde_json::json;

use super::Assessment;
use super::opinion::{self, AdviseConfig, Outcome, Unrated};
use crate::guard::{Command, Decision};
use crate::helpers::advisors::{Advisors, JEV_LIMIT, from_now};
use crate::jev::{self, Exchange};
use crate::session::{Answer, ShellCall};
use crate::store::{Lang, Section};

/// The guard's answer, tightened because Jev's opinion did not come in time.
pub fn timed_out(standing: Answer, lang: Lang) -> Answer {
    folded(standing, &Outcome::unrated(Unrated::Failed(jev::Error::TimedOut)), None, lang)
}

fn folded(mut answer: Answer, outcome: &Outcome, own: Option<&Assessment>, lang: Lang) -> Answer {
    let decision = outcome.decision(answer.decision);
    if decision != answer.decision {
        // A notice that an ask was lifted would no longer be true.
        answer = Answer { decision, reason: outcome.reason(lang), notices: Vec::new() };
    }
    answer.notices.push(outcome.notice(own, lang));
    answer
}

impl Advisors {
    pub fn rate(
        &self,
        call: &ShellCall,
        own: &Assessment,
        standing: Answer,
        by: Instant,
        results: &Sender<Answer>,
    ) {
        let (outcome, exchange) = self.ask_for_opinion(call, standing.decision, by.min(from_now(JEV_LIMIT)));
        let record = json!({
            "toolUseId": call.tool_use_id,
            "band": outcome.band(own),
            "analyzer": own.band(),
            "guard": standing.decision,
            "decision": outcome.decision(standing.decision),
            "jev": exchange,
        });
        drop(results.send(folded(standing, &outcome, Some(own), self.config.lang())));
        self.log(AdviseConfig::NAME, "rating", &record);
    }

    fn ask_for_opinion(
        &self,
        call: &ShellCall,
        standing: Decision,
        by: Instant,
    ) -> (Outcome, Option<Exchange>) {
        let jev = match self.jev() {
            Ok(jev) => jev,
            Err(error) => return (Outcome::unrated(Unrated::Failed(error.clone())), None),
        };
        let command = Command { shell: call.shell, text: &call.command };
        let exchange = jev.ask(opinion::query(command, standing, jev.mask()), by);
        let outcome = match &exchange.error {
            Some(error) => Outcome::unrated(Unrated::Failed(error.clone())),
            None => Outcome::of(&exchange.answers, standing),
        };
        (outcome, Some(exchange))
    }
}
