//! What the mod and the binary say to each other. `types/forestall.d.ts` has the same shapes.

use serde::Deserialize;
use serde_json::{Value, json};

use super::messages::{self, Message, Size};
use crate::helpers::commands::{PSST, Reaction, SlashCommand};
use crate::helpers::compact::{Compaction, Verdicts};
use crate::helpers::context::Gauge;
use crate::helpers::route::{Load, Route, Routing, Step};
use crate::helpers::{Advisors, ModelReply, ModelRequest};
use crate::host::json;
use crate::store::Display;

#[derive(Deserialize)]
struct Envelope {
    session: String,
    #[serde(flatten)]
    event: Event,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Event {
    Start,
    /// What should the bottom row show, and which commands should there be?
    Status {
        #[serde(flatten)]
        size: Size,
        turn_started_at: Option<i64>,
    },
    Step {
        turn_id: String,
        index: u32,
        model: String,
        tokens: Option<u64>,
        messages: Option<Vec<Message>>,
    },
    StepFailed,
    /// A turn has ended, and its Stop hook has run.
    Complete {
        has_draft: bool,
    },
    Command {
        command: String,
        args: String,
        completion: Option<Completion>,
    },
    /// A row about a slash command is about to join the conversation.
    Record {
        text: String,
    },
    Compact {
        messages: Vec<Message>,
        block_types: Vec<String>,
        instructions: Option<String>,
        carry: Option<Verdicts>,
        #[serde(default)]
        completions: Vec<Completion>,
        #[serde(flatten)]
        size: Size,
    },
}

/// What `$.model.complete` gave.
#[derive(Deserialize)]
struct Completion {
    text: Option<String>,
    model: Option<String>,
    error: Option<String>,
    reason: Option<String>,
}

impl From<Completion> for ModelReply {
    fn from(Completion { text, model, error, reason }: Completion) -> Self {
        text.map_or_else(
            || Self::Failed(error.or(reason).unwrap_or_default()),
            |text| Self::Answered { text, model },
        )
    }
}

/// Answers one event of the mod. The empty answer leaves Claude Code to do what it would have done.
pub fn serve(input: &[u8]) -> String {
    let answer = json::parse(input)
        .ok()
        .and_then(|Envelope { session, event }| answer(&Advisors::load(&session)?, event));
    let mut answer = answer.unwrap_or_else(|| json!({}));
    drop_nulls(&mut answer);
    answer.to_string()
}

fn answer(advisors: &Advisors, event: Event) -> Option<Value> {
    Some(match event {
        Event::Start => {
            super::refresh(advisors.home());
            json!({})
        }
        Event::Status { size: Size { tokens, window, auto_compact_at }, turn_started_at } => {
            let context = tokens.and_then(|size| {
                let gauge = Gauge { size, window, auto_compact_at };
                advisors
                    .context_line(Display::Mod, gauge, |then| turn_started_at > Some(then.as_millisecond()))
            });
            let tail = advisors
                .route_line()
                .into_iter()
                .chain(context)
                .reduce(|route, context| route + " · " + &context);
            json!({"tail": tail, "commands": advisors.slash_commands().iter().map(command).collect::<Value>()})
        }
        Event::Step { turn_id, index, model, tokens, messages } => {
            let step =
                Step { turn: turn_id, index, load: Load { own_model: model, tokens: tokens.unwrap_or(0) } };
            match advisors.route_step(&step, messages.map(messages::conversation).as_ref()) {
                Routing::NeedsConversation => json!({"needsMessages": true}),
                Routing::Decided(route) => routed(&route?),
            }
        }
        Event::Complete { has_draft } => {
            json!({"fill": advisors.take_fresh_request().filter(|_| !has_draft)})
        }
        Event::StepFailed => routed(&advisors.reroute_step()?),
        Event::Command { command, args, completion } => {
            match advisors.run_slash_command(&command, &args, completion.map(Into::into))? {
                Reaction::Say(text) => json!({"text": text}),
                Reaction::Fill { text, notice } => json!({"fill": text, "text": notice}),
                Reaction::Ask(request) => json!({"complete": completion_request(&request)}),
            }
        }
        Event::Record { text } => {
            advisors.slash_commands().iter().find(|command| command.name == PSST)?;
            json!({"text": messages::without_arguments(&text, PSST)?})
        }
        Event::Compact { messages, block_types, instructions, carry, completions, size } => {
            let span = messages::span(messages, &block_types, instructions.as_deref(), &size);
            match advisors
                .compact(&span, carry.zip(Some(completions.into_iter().map(Into::into).collect())))?
            {
                Compaction::Done { shortened, notice } => json!({"shortened": shortened, "text": notice}),
                Compaction::SecondLook(requests, verdicts) => {
                    json!({"completeAll": requests.iter().map(completion_request).collect::<Value>(), "carry": verdicts})
                }
            }
        }
    })
}

fn command(command: &SlashCommand) -> Value {
    json!({"name": command.name, "description": command.purpose, "argumentHint": command.arguments})
}

fn routed(route: &Route) -> Value {
    json!({"route": {"model": route.model, "effort": route.effort}})
}

fn completion_request(request: &ModelRequest) -> Value {
    let ModelRequest { model, effort, system, prompt, max_tokens, timeout_ms } = request;
    json!({"model": model, "effort": effort, "system": system, "prompt": prompt, "maxTokens": max_tokens, "timeoutMs": timeout_ms})
}

/// The mod passes our objects on as they are, and to Claude Code a null is not an absence.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
