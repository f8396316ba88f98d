//! Google's Gemini CLI.

use serde_json::{Value, json};

use super::adapter::{Adapter, Origin, USUAL_SHELL, hook_line, notice, session_start, text};
use super::settings::{Event, Layout, Moment, Syntax, TIMEOUT_SECONDS};
use crate::guard::Decision;
use crate::pipeline::{self, Answer};
use crate::store::folder_from_env;

const NAME: &str = "gemini";
const EVENT: &str = "BeforeTool";
const TOOL: &str = "run_shell_command";

pub static ADAPTER: Adapter = Adapter {
    layout: Layout {
        name: NAME,
        title: "Gemini CLI",
        // Its variable stands in for the home folder, not for its own.
        folder: || Some(folder_from_env("GEMINI_CLI_HOME", "")?.join(".gemini")),
        file: "settings.json",
        syntax: Syntax::JsonWithComments,
        version: None,
        events: &[
            Event {
                moment: Moment::BeforeCommand,
                name: EVENT,
                matcher: Some("^(run_shell_command|write_file|replace)$"),
            },
            Event { moment: Moment::SessionStart, name: "SessionStart", matcher: None },
            Event { moment: Moment::TurnStart, name: "BeforeAgent", matcher: None },
            Event { moment: Moment::TurnEnd, name: "AfterAgent", matcher: None },
        ],
        grouped: true,
        entry: |program| json!({ "type": "command", "command": hook_line(program, NAME), "timeout": TIMEOUT_SECONDS * 1000 }),
        sample: |command, cwd| {
            json!({
                "hook_event_name": EVENT, "cwd": cwd.to_string_lossy(),
                "tool_name": TOOL, "tool_input": { "command": command },
            })
        },
        obstacle: |settings| {
            (settings.get("hooksConfig")?.get("enabled")? == false)
                .then_some("`hooksConfig.enabled` is false")
        },
        after_install: "The hook runs from the next new session on.",
    },
    recognises: |payload| {
        matches!(text(payload, "hook_event_name").as_deref(), Some(EVENT | "BeforeAgent" | "AfterAgent"))
    },
    event,
    // A headless run waits for ever on an ask, and the payload does not say whether this is one.
    can_ask: |_| false,
    reply: |_, answer| reply(answer),
};

fn event(payload: &Value) -> Option<pipeline::Event> {
    let origin = Origin { session: text(payload, "session_id"), folder: text(payload, "cwd"), call_id: None };
    match text(payload, "hook_event_name")?.as_str() {
        "SessionStart" => origin.turn(session_start(payload)),
        "BeforeAgent" => origin.turn(pipeline::Moment::TurnStart),
        "AfterAgent" => origin.turn(pipeline::Moment::TurnEnd),
        EVENT => match (text(payload, "tool_name")?.as_str(), payload.get("tool_input")?) {
            (TOOL, input) => {
                origin.shell_call(TOOL, USUAL_SHELL, input, Some("dir_path")).map(pipeline::Event::ShellCall)
            }
            (tool, input) => origin.file_call(tool, input),
        },
        _ => None,
    }
}

fn reply(answer: &Answer) -> Option<Value> {
    match answer.decision {
        Decision::Pass => notice(answer).map(|notice| json!({ "systemMessage": notice })),
        stop => Some(json!({ "decision": stop.name(), "reason": answer.reason })),
    }
}
