//! A conversation as Claude Code hands it to a mod.

use serde::Deserialize;
use serde_json::Value;

use crate::helpers::compact::Span;
use crate::host::claude::transcript::vocabulary::{self, without_reminders};
use crate::session::{Call, Conversation, Ending, Entry, Outcome, Reply};

/// The kinds of content whose size is their length.
const TEXTUAL: &[&str] =
    &["text", "thinking", "redacted_thinking", "tool_use", "tool_result", "tool_reference"];

const SMALLEST_WINDOW: u64 = 200_000;

/// The conversation's size and limits, in tokens.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Size {
    pub tokens: Option<u64>,
    pub window: Option<u64>,
    pub auto_compact_at: Option<u64>,
}

/// Thinking and images are not in it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Message {
    role: String,
    text: String,
    tool_uses: Vec<ToolUse>,
}

#[derive(Deserialize)]
struct ToolUse {
    tool_use_id: String,
    tool: String,
    #[serde(default)]
    input: Value,
    /// The result, once there is one.
    text: Option<String>,
    #[serde(default, rename = "isError")]
    is_error: bool,
}

pub fn conversation(messages: Vec<Message>) -> Conversation {
    let mut entries = Vec::new();
    for Message { role, text, tool_uses } in messages {
        match role.as_str() {
            _ if text.is_empty() => {}
            "user" => entries.extend(vocabulary::user_entry(&text, None, None)),
            "assistant" => entries.push(Entry::Reply(Reply { text, ..Reply::default() })),
            _ => {}
        }
        entries.extend(tool_uses.into_iter().map(|used| {
            let ending = if used.is_error { Ending::Failed } else { Ending::Succeeded };
            let outcome = used.text.map(|text| Outcome { ending, text: without_reminders(&text) });
            Entry::Call(Call { outcome, ..vocabulary::call(used.tool_use_id, used.tool, used.input) })
        }));
    }
    Conversation { entries, size: None }
}

/// `block_types` are those of the conversation as it is sent to the model.
pub fn span(messages: Vec<Message>, block_types: &[String], instructions: Option<&str>, size: &Size) -> Span {
    let length = |text: &str| text.chars().count();
    let of_use = |used: &ToolUse| length(&used.input.to_string()) + used.text.as_deref().map_or(0, length);
    let chars = messages
        .iter()
        .map(|message| length(&message.text) + message.tool_uses.iter().map(of_use).sum::<usize>())
        .sum();
    Span {
        conversation: conversation(messages),
        chars,
        tokens: size.tokens,
        room: size.auto_compact_at.or(size.window).unwrap_or(SMALLEST_WINDOW),
        has_instructions: instructions.is_some_and(|text| !text.trim().is_empty()),
        has_media: block_types.iter().any(|kind| !TEXTUAL.contains(&kind.as_str())),
    }
}

/// The row that records a slash command, less what was typed after the name. `None` for any other row.
pub fn without_arguments(row: &str, command: &str) -> Option<String> {
    let (before, _) = row.split_once("<command-args>")?;
    before.starts_with(&format!("<command-name>/{command}</command-name>")).then(|| before.trim_end().into())
}
