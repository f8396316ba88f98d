//! Routes a side question, and keeps the history of side questions.

use super::{Asides, PsstConfig};
use crate::helpers::commands::{PSST, Reaction};
use crate::helpers::route::RouteConfig;
use crate::helpers::{Advisors, ModelReply, phrases};
use crate::store::Section;

impl Advisors {
    pub(in crate::helpers) fn psst(&self, question: &str, reply: Option<ModelReply>) -> Reaction {
        let Some(config) = self.config.helper::<PsstConfig>() else {
            return Reaction::Say(self.say(phrases::IS_OFF, &[PsstConfig::NAME]));
        };
        let mut asides: Asides = self.recall(PSST).unwrap_or_default();
        match (question, reply) {
            ("" | "abort", _) => Reaction::Say(self.say(phrases::PSST_USAGE, &[])),
            ("inject", _) => self.fill(asides.transcript(self.config.lang()), phrases::NO_ASIDES),
            ("clear", _) => {
                self.forget(PSST);
                Reaction::Say(self.say(phrases::NO_ASIDES, &[]))
            }
            (_, None) => {
                let (decision, _) = self.route_alone(PSST, &asides.conversation(question));
                let route = decision.route.unwrap_or_else(|| self.config.section::<RouteConfig>().fallback());
                Reaction::Ask(asides.request(question, route, &config))
            }
            (_, Some(ModelReply::Failed(why))) => Reaction::Say(self.say(phrases::UNANSWERED, &[&why])),
            (_, Some(ModelReply::Answered { text, model })) => {
                asides.add(question, &text, &config);
                self.remember(PSST, &asides);
                let signature = model.map(|model| format!("\n\n({model})")).unwrap_or_default();
                Reaction::Say(format!("> {question}\n\n{text}{signature}"))
            }
        }
    }
}
