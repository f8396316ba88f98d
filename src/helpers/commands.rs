//! The slash commands: `/psst` and `/forestall verify`.

use super::Advisors;
use crate::guard::wording::Phrase;
use crate::helpers::psst::PsstConfig;
use crate::helpers::verify::VerifyConfig;
use crate::helpers::{ModelReply, ModelRequest, phrases};
use crate::store::Section;

pub const PSST: &str = PsstConfig::NAME;
const FORESTALL: &str = "forestall";

pub struct SlashCommand {
    pub name: &'static str,
    pub purpose: String,
    pub arguments: &'static str,
}

/// The answer to a slash command. The conversation's model sees none of it.
pub enum Reaction {
    Say(String),
    /// Replaces the text in the user's input box, and tells them so.
    Fill {
        text: String,
        notice: String,
    },
    /// The host should send this request to a model, and run the command again with the reply.
    Ask(ModelRequest),
}

impl Advisors {
    /// The slash commands of the helpers that are switched on.
    pub fn slash_commands(&self) -> Vec<SlashCommand> {
        let all = [
            (PsstConfig::NAME, PSST, phrases::PSST_PURPOSE, "QUESTION | inject | clear"),
            (VerifyConfig::NAME, FORESTALL, phrases::FORESTALL_PURPOSE, "verify"),
        ];
        let on = all.into_iter().filter(|(helper, ..)| self.config.is_on(helper));
        on.map(|(_, name, purpose, arguments)| SlashCommand {
            name,
            purpose: self.say(purpose, &[]),
            arguments,
        })
        .collect()
    }

    pub fn run_slash_command(
        &self,
        name: &str,
        arguments: &str,
        reply: Option<ModelReply>,
    ) -> Option<Reaction> {
        match (name, arguments.trim()) {
            (PSST, question) => Some(self.psst(question, reply)),
            (FORESTALL, "verify") => Some(self.fill(self.last_request(), phrases::NO_HINT)),
            (FORESTALL, _) => Some(Reaction::Say(self.say(phrases::FORESTALL_USAGE, &[]))),
            _ => None,
        }
    }

    pub(super) fn fill(&self, text: Option<String>, if_none: Phrase) -> Reaction {
        match text {
            Some(text) => Reaction::Fill { text, notice: self.say(phrases::IN_EDITOR, &[]) },
            None => Reaction::Say(self.say(if_none, &[])),
        }
    }
}
