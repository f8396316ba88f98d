//! What Forestall keeps in Claude Code's `settings.json`: hooks, the mod and the status line.

pub mod mod_entry;
pub mod predecessor;
pub mod status_line;

use serde_json::{Value, json};

use crate::host::settings::{Event, Layout, Moment, Syntax, TIMEOUT_SECONDS};

pub static LAYOUT: Layout = Layout {
    name: "claude",
    title: "Claude Code",
    folder: crate::store::claude_folder,
    file: "settings.json",
    syntax: Syntax::Json,
    version: None,
    events: &[
        // `Bash` also receives the Monitor tool's commands. Naming Monitor too would change nothing.
        Event {
            moment: Moment::BeforeCommand,
            name: "PreToolUse",
            matcher: Some("Bash|PowerShell|Write|Edit|MultiEdit|NotebookEdit|ExitWorktree"),
        },
        Event { moment: Moment::SessionStart, name: "SessionStart", matcher: None },
        Event { moment: Moment::TurnStart, name: "UserPromptSubmit", matcher: None },
        Event { moment: Moment::TurnEnd, name: "Stop", matcher: None },
        Event { moment: Moment::SessionEnd, name: "SessionEnd", matcher: None },
    ],
    grouped: true,
    entry: |program| json!({ "type": "command", "command": program, "args": ["hook"], "timeout": TIMEOUT_SECONDS }),
    sample: |command, cwd| {
        json!({
            "hook_event_name": "PreToolUse", "session_id": "status", "cwd": cwd.to_string_lossy(),
            "tool_name": "Bash", "tool_input": { "command": command },
        })
    },
    obstacle: |settings| {
        (settings.get("disableAllHooks") == Some(&Value::Bool(true))).then_some("`disableAllHooks` is true")
    },
    after_install: "The hooks also reach sessions that are already open.",
};
