//! OpenAI's Codex CLI. It speaks Claude Code's dialect, but runs a command that the hook asked about.

use serde_json::json;

use super::adapter::{Adapter, claude_style_event, hook_line};
use super::claude;
use super::settings::{Event, Layout, Moment, Syntax, TIMEOUT_SECONDS};
use crate::store::folder_from_env;

const NAME: &str = "codex";

pub static ADAPTER: Adapter = Adapter {
    layout: Layout {
        name: NAME,
        title: "Codex",
        folder: || folder_from_env("CODEX_HOME", ".codex"),
        file: "hooks.json",
        syntax: Syntax::Json,
        version: None,
        events: &[
            Event {
                moment: Moment::BeforeCommand,
                name: "PreToolUse",
                matcher: Some("^(Bash|apply_patch)$"),
            },
            Event { moment: Moment::SessionStart, name: "SessionStart", matcher: None },
            Event { moment: Moment::TurnStart, name: "UserPromptSubmit", matcher: None },
            Event { moment: Moment::TurnEnd, name: "Stop", matcher: None },
        ],
        grouped: true,
        entry: |program| json!({ "type": "command", "command": hook_line(program, NAME), "timeout": TIMEOUT_SECONDS }),
        sample: claude::settings::LAYOUT.sample,
        obstacle: |_| None,
        after_install: "Codex skips a new hook until you trust it: start Codex, and trust these in /hooks.",
    },
    recognises: |payload| payload.get("turn_id").is_some() && payload.get("prompt_id").is_none(),
    event: claude_style_event,
    can_ask: |_| false,
    reply: |_, answer| claude::payload::reply(answer),
};
