//! Cursor. It calls its own hooks before a shell command, and Claude Code's before any tool.

use serde_json::{Value, json};

use super::adapter::{Adapter, USUAL_SHELL, hook_line, in_either_shell, start_folder, text};
use super::settings::{Event, Layout, Moment, Syntax, TIMEOUT_SECONDS};
use crate::guard::Decision;
use crate::pipeline::ShellCall;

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
        events: &[Event { moment: Moment::BeforeCommand, name: EVENT, matcher: None }],
        grouped: false,
        entry: |program| json!({ "command": hook_line(program, NAME), "timeout": TIMEOUT_SECONDS }),
        sample: |command, cwd| json!({ "hook_event_name": EVENT, "command": command, "cwd": cwd.to_string_lossy() }),
        obstacle: |_| None,
        after_install: "Restart Cursor if the hook does not show in its settings.",
    },
    recognises: |payload| payload.get("cursor_version").is_some() || is_before_shell(payload),
    shell_call,
    // Before a tool it accepts an ask, and then does not enforce it.
    can_ask: is_before_shell,
    // Silence is reported to count as invalid JSON, and `allow` is never ours to give.
    reply: |_, answer| {
        Some(match answer.decision {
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

fn shell_call(payload: &Value) -> Option<ShellCall> {
    let is_shell_tool = text(payload, "hook_event_name")?.eq_ignore_ascii_case("preToolUse")
        && matches!(text(payload, "tool_name").as_deref(), Some("Shell" | "Bash"));
    let input = match payload.get("tool_input") {
        Some(input) if is_shell_tool => input,
        _ => is_before_shell(payload).then_some(payload)?,
    };
    // A user's hooks start in Cursor's own folder, so an empty `cwd` must not mean this process's.
    let workspace = payload.pointer("/workspace_roots/0").and_then(Value::as_str).map(native);
    let own = text(input, "working_directory").or_else(|| text(input, "cwd"));
    let folder = start_folder(start_folder(workspace, text(payload, "cwd")), own.filter(|_| is_shell_tool));
    Some(in_either_shell(ShellCall {
        tool: "Shell".into(),
        session_id: text(payload, "conversation_id"),
        ..ShellCall::new(USUAL_SHELL, text(input, "command")?, folder)
    }))
}

/// A workspace root is a URL's path, which on Windows looks like `/c:/work`.
fn native(root: &str) -> String {
    let has_drive = cfg!(windows) && root.as_bytes().get(2) == Some(&b':');
    root.strip_prefix('/').filter(|_| has_drive).unwrap_or(root).to_owned()
}
