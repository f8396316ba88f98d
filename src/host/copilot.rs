//! GitHub's Copilot CLI. It calls its own hooks in one dialect, and a project's Claude Code hooks in another.

use serde_json::{Value, json};

use super::adapter::{Adapter, Origin, claude_style_event, notice, session_start, text};
use super::claude;
use super::settings::{Event, Layout, Moment, Syntax, TIMEOUT_SECONDS};
use crate::guard::Decision;
use crate::pipeline::{self, Answer};
use crate::store::folder_from_env;
use crate::syntax::Shell;

const NAME: &str = "copilot";

pub static ADAPTER: Adapter = Adapter {
    layout: Layout {
        name: NAME,
        title: "Copilot CLI",
        folder: || folder_from_env("COPILOT_HOME", ".copilot"),
        file: "hooks/forestall.json",
        syntax: Syntax::Json,
        version: Some(1),
        events: &[
            Event {
                moment: Moment::BeforeCommand,
                name: "preToolUse",
                matcher: Some("bash|powershell|create|edit|str_replace_editor|apply_patch"),
            },
            Event { moment: Moment::SessionStart, name: "sessionStart", matcher: None },
            Event { moment: Moment::TurnStart, name: "userPromptSubmitted", matcher: None },
            Event { moment: Moment::TurnEnd, name: "agentStop", matcher: None },
        ],
        grouped: false,
        entry: |program| json!({ "type": "command", "exec": program, "args": ["hook", "--host", NAME], "timeoutSec": TIMEOUT_SECONDS }),
        sample: |command, cwd| json!({ "cwd": cwd.to_string_lossy(), "toolName": "bash", "toolArgs": { "command": command } }),
        obstacle: claude::settings::LAYOUT.obstacle,
        after_install: "The hook runs from the next new session on. Copilot refuses every command if a hook's \
                        binary is missing, so uninstall before you remove it.",
    },
    recognises: |payload| is_own_dialect(payload) || imitates_claude(payload),
    event: |payload| if is_own_dialect(payload) { own_event(payload) } else { claude_style_event(payload) },
    can_ask: |_| true,
    reply,
};

/// Claude Code itself sends no time, and does send its permission mode.
fn imitates_claude(payload: &Value) -> bool {
    payload.get("timestamp").is_some()
        && ["permission_mode", "cursor_version"].iter().all(|key| payload.get(key).is_none())
}

fn is_own_dialect(payload: &Value) -> bool {
    ["toolName", "sessionId"].iter().any(|key| payload.get(key).is_some())
}

/// These payloads do not name their event, so it is told by their fields.
fn own_event(payload: &Value) -> Option<pipeline::Event> {
    // A subagent has a session id of its own, but its work is part of its parent's turn.
    let parent = text(payload, "parentAgentId");
    let has = |key| payload.get(key).is_some() && parent.is_none();
    let session = parent.clone().or_else(|| text(payload, "sessionId"));
    let origin = Origin { session, folder: text(payload, "cwd"), call_id: None };
    match text(payload, "toolName") {
        Some(tool) => own_call(origin, &tool, payload.get("toolArgs")?),
        None if has("source") => origin.turn(session_start(payload)),
        None if has("prompt") => origin.turn(pipeline::Moment::TurnStart),
        None if has("stopReason") => origin.turn(pipeline::Moment::TurnEnd),
        None => None,
    }
}

fn own_call(origin: Origin, tool: &str, arguments: &Value) -> Option<pipeline::Event> {
    // Older versions send the arguments as JSON inside a string. A patch is a string that is no JSON.
    let parsed = arguments.as_str().and_then(|json| super::json::parse::<Value>(json.as_bytes()).ok());
    let arguments = parsed.as_ref().unwrap_or(arguments);
    let shell = match tool {
        "bash" => Shell::Bash,
        "powershell" => Shell::PowerShell,
        _ => return origin.file_call(tool, arguments),
    };
    origin.shell_call(tool, shell, arguments, None).map(pipeline::Event::ShellCall)
}

fn reply(payload: &Value, answer: &Answer) -> Option<Value> {
    if answer.decision == Decision::Pass {
        // A progress line is the one thing that Copilot shows the person and not the model.
        return notice(answer).map(|notice| json!({ "type": "progress", "message": notice }));
    }
    let decision = answer.decision.name();
    let mut reply = json!({ "permissionDecision": decision, "permissionDecisionReason": answer.reason });
    // Other agents imitate Claude Code in the same way, and understand only its form.
    if payload.get("toolName").is_none()
        && let (Some(reply), Some(Value::Object(theirs))) =
            (reply.as_object_mut(), claude::payload::reply(answer))
    {
        reply.extend(theirs);
    }
    Some(reply)
}
