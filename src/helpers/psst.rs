//! Side questions: answered outside the conversation, with no tools, and with a short history of their own.

mod run;

use serde::{Deserialize, Serialize};

use super::route::Route;
use super::{ModelRequest, phrases};
use crate::jev::excerpt;
use crate::session::{Conversation, Entry, Reply, Request, Sender};
use crate::store::{Fields, Lang, Section};

const SYSTEM: &str = "Answer a programmer's side question briefly and directly. You have no tools, and you cannot see \
    their files or their main conversation. Say so if the question depends on them.";

pub struct PsstConfig {
    max_turns: usize,
    max_history_chars: usize,
    max_output_tokens: u32,
}

impl Section for PsstConfig {
    const NAME: &'static str = "psst";

    fn read(fields: &mut Fields<'_>) -> Self {
        Self {
            max_turns: fields.count("maxTurns", 12),
            max_history_chars: fields.count("maxHistoryChars", 24_000),
            max_output_tokens: fields.count("maxOutputTokens", 4_096),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Aside {
    question: String,
    answer: String,
}

/// The side questions of one session, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Asides(Vec<Aside>);

impl Asides {
    /// Drops the oldest questions to stay within the limits. If the new question and answer are too long by
    /// themselves, their middles are cut out.
    pub fn add(&mut self, question: &str, answer: &str, config: &PsstConfig) {
        let limit = config.max_history_chars;
        let question = excerpt::ends(question, limit / 4, limit / 4);
        let room = limit.saturating_sub(question.chars().count());
        self.0.push(Aside { question, answer: excerpt::ends(answer, room / 2, room - room / 2) });

        let mut total = 0;
        let fits = |aside: &&Aside| {
            total += aside.question.chars().count() + aside.answer.chars().count();
            total <= limit
        };
        let kept = self.0.iter().rev().take(config.max_turns).take_while(fits).count();
        self.0.drain(..self.0.len() - kept);
    }

    /// The conversation that Jev sees to choose a model: only the side questions, ending with this one.
    pub fn conversation(&self, question: &str) -> Conversation {
        let asked =
            |text: &str| Entry::Request(Request { text: text.into(), sender: Sender::Person, at: None });
        let earlier = self.0.iter().flat_map(|aside| {
            [asked(&aside.question), Entry::Reply(Reply { text: aside.answer.clone(), ..Reply::default() })]
        });
        Conversation { entries: earlier.chain([asked(question)]).collect(), size: None }
    }

    pub fn request(&self, question: &str, route: Route, config: &PsstConfig) -> ModelRequest {
        let prompt = match self.transcript(Lang::En) {
            Some(earlier) => {
                format!("Earlier side questions:\n\n{earlier}\n\nThe question to answer now:\n\n{question}")
            }
            None => question.into(),
        };
        ModelRequest {
            model: route.model,
            effort: route.effort,
            system: SYSTEM,
            prompt,
            max_tokens: config.max_output_tokens,
            timeout_ms: None,
        }
    }

    /// `None` if nothing has been asked.
    pub fn transcript(&self, lang: Lang) -> Option<String> {
        let asides: Vec<_> =
            self.0.iter().map(|aside| phrases::ASIDE.fill(lang, &[&aside.question, &aside.answer])).collect();
        (!asides.is_empty()).then(|| asides.join("\n\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::helpers::route::Tier;

    #[test]
    fn the_history_keeps_twelve_turns_and_24_000_characters() {
        let (mut asides, config) = (Asides::default(), PsstConfig::defaults());
        let first = |asides: &Asides| (asides.0.len(), asides.0[0].question.clone());
        (0..20).for_each(|number| asides.add(&number.to_string(), "a", &config));
        assert_eq!(first(&asides), (12, "8".into()));

        asides.add("long", &"가".repeat(23_990), &config);
        assert_eq!(first(&asides), (3, "18".into()));
        asides.add("huge", &"가".repeat(99_000), &config);
        assert_eq!((first(&asides), asides.0[0].answer.chars().count()), ((1, "huge".into()), 23_996));
    }

    #[test]
    fn a_request_holds_the_side_history_and_nothing_else() {
        let (mut asides, config) = (Asides::default(), PsstConfig::defaults());
        let route = Route { role: "quick".into(), tier: Tier::Fast, model: "haiku".into(), effort: None };
        let request = asides.request("Why?", route.clone(), &config);
        assert_eq!((&*request.model, &*request.prompt, request.max_tokens), ("haiku", "Why?", 4_096));

        asides.add("Why?", "Because.", &config);
        let prompt = asides.request("And?", route, &config).prompt;
        assert!(prompt.contains("Q: Why?\nA: Because.") && prompt.ends_with("And?"));
        assert_eq!(asides.conversation("And?").recent_requests().len(), 2);
    }
}
