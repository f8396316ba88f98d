//! Cursor. It calls its own hooks, and Claude Code's too.

use serde_json::{Value, json};

use super::adapter::{
    Adapter, Origin, USUAL_SHELL, hook_line, in_either_shell, session_start, start_folder, text,
};
use super::settings::{Event, Layout, Moment, Syntax, TIMEOUT_SECONDS};
use crate::guard::Decision;
use crate::pipeline;

const NAME: &str = "cursor";
const EVENT: &str = "beforeShellExecution";

pub static ADAPTER: Adapter = Adapter {
    layout: Layout {
        name: NAME,
        title: "Cursor",
        folder: || Some(crate::world::name_service::home_folder()?.join(".cursor")),
        file: "hooks.json",
        syntax: Syntax::Json,
        version: Some(1),
        events: &[
            Event { moment: Moment::BeforeCommand, name: EVENT, matcher: None },
            Event { moment: Moment::BeforeCommand, name: "preToolUse", matcher: Some("Write|Delete") },
            Event { moment: Moment::SessionStart, name: "sessionStart", matcher: None },
            Event { moment: Moment::TurnStart, name: "beforeSubmitPrompt", matcher: None },
            Event { moment: Moment::TurnEnd, name: "stop", matcher: None },
        ],
        grouped: false,
        entry: |program| json!({ "command": hook_line(program, NAME), "timeout": TIMEOUT_SECONDS }),
        sample: |command, cwd| json!({ "hook_event_name": EVENT, "command": command, "cwd": cwd.to_string_lossy() }),
        obstacle: |_| None,
        after_install: "Restart Cursor if the hook does not show in its settings.",
    },
    recognises: |payload| payload.get("cursor_version").is_some() || is_before_shell(payload),
    event,
    // Before a tool it accepts an ask, and then does not enforce it.
    can_ask: is_before_shell,
    // Silence is reported to count as invalid JSON, and `allow` is never ours to give.
    reply: |payload, answer| {
        Some(match answer.decision {
            _ if text(payload, "hook_event_name").as_deref() == Some("beforeSubmitPrompt") => {
                json!({ "continue": true })
            }
            Decision::Pass => json!({}),
            stop => {
                json!({ "permission": stop.name(), "user_message": answer.reason, "agent_message": answer.reason })
            }
        })
    },
};

fn is_before_shell(payload: &Value) -> bool {
    payload.get("hook_event_name").is_some_and(|event| event == EVENT)
}

fn event(payload: &Value) -> Option<pipeline::Event> {
    // A user's hooks start in Cursor's own folder, so an empty `cwd` must not mean this process's.
    let workspace = payload.pointer("/workspace_roots/0").and_then(Value::as_str).map(native);
    let origin = Origin {
        session: text(payload, "conversation_id"),
        folder: start_folder(workspace, text(payload, "cwd")),
        call_id: text(payload, "tool_use_id"),
    };
    let shell_call = |origin: Origin, input, folder_key| {
        origin
            .shell_call("Shell", USUAL_SHELL, input, folder_key)
            .map(in_either_shell)
            .map(pipeline::Event::ShellCall)
    };
    // A hook of Claude Code's may be called with Claude Code's name for the event.
    match text(payload, "hook_event_name")?.as_str() {
        EVENT => shell_call(origin, payload, None),
        "sessionStart" | "SessionStart" => origin.turn(session_start(payload)),
        "beforeSubmitPrompt" | "UserPromptSubmit" => origin.turn(pipeline::Moment::TurnStart),
        "stop" | "Stop" => origin.turn(pipeline::Moment::TurnEnd),
        "preToolUse" | "PreToolUse" => {
            match (text(payload, "tool_name")?.as_str(), payload.get("tool_input")?) {
                ("Shell" | "Bash", input) => {
                    let folder_key =
                        ["working_directory", "cwd"].into_iter().find(|key| text(input, key).is_some());
                    shell_call(origin, input, folder_key)
                }
                (tool, input) => origin.file_call(tool, input),
            }
        }
        _ => None,
    }
}

/// A workspace root is a URL's path, which on Windows looks like `/c:/work`.
fn native(root: &str) -> String {
    let has_drive = cfg!(windows) && root.as_bytes().get(2) == Some(&b':');
    root.strip_prefix('/').filter(|_| has_drive).unwrap_or(root).to_owned()
}
