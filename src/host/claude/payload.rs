//! Claude Code's hook payloads and answers.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::plugin;
use super::transcript::TranscriptFile;
use crate::guard::Decision;
#[cfg(not(feature = "advise"))]
use crate::pipeline::handle;
#[cfg(feature = "advise")]
use crate::pipeline::rating::handle;
use crate::pipeline::{Answer, Event, FileCall, FileTool, Moment, ShellCall, Source, Stop, Turn};
use crate::session::Transcript;
use crate::store::Home;
use crate::syntax::Shell;

const TOOLS: &[(&str, Shell)] =
    &[("Bash", Shell::Bash), ("Monitor", Shell::Bash), ("PowerShell", Shell::PowerShell)];

/// Acts on one payload. `print` is called at most once.
pub fn respond(payload: &Value, print: impl FnOnce(Value)) {
    let Some(event) = event(payload) else { return };
    let is_stop = matches!(event, Event::Stop(_));
    handle(event, |answer| reply(answer).map_or((), print));
    if is_stop && let Some(home) = Home::from_env() {
        plugin::refresh(&home);
    }
}

fn event(payload: &Value) -> Option<Event> {
    match text(payload, "hook_event_name") {
        Some("PreToolUse") | None => {
            shell_call(payload).map(Event::ShellCall).or_else(|| file_call(payload).map(Event::FileCall))
        }
        Some("Stop") if let Some(stop) = stop(payload) => Some(Event::Stop(stop)),
        Some("SessionEnd") => Some(Event::SessionEnd {
            session: text(payload, "session_id")?.into(),
            reason: text(payload, "reason").unwrap_or("other").into(),
        }),
        Some(_) => turn(payload).map(Event::Turn),
    }
}

/// The start of a session, or either end of a turn. A subagent's end is not one: its parent's turn goes on.
pub fn turn(payload: &Value) -> Option<Turn> {
    let moment = match text(payload, "hook_event_name")? {
        "SessionStart" => Moment::SessionStart(match text(payload, "source") {
            Some("compact") => Source::Compact,
            Some("clear") => Source::Clear,
            Some("resume") => Source::Resume,
            _ => Source::Startup,
        }),
        "UserPromptSubmit" => Moment::TurnStart,
        "Stop" => Moment::TurnEnd,
        _ => return None,
    };
    Some(Turn {
        session: text(payload, "session_id")?.into(),
        directory: text(payload, "cwd").map(Into::into),
        moment,
    })
}

pub fn file_call(payload: &Value) -> Option<FileCall> {
    let (tool, input) = (text(payload, "tool_name")?, payload.get("tool_input")?);
    let owned = |object: &Value, key| text(object, key).map(str::to_owned);
    let change = match tool {
        "Write" => FileTool::Write {
            path: owned(input, "file_path")?,
            text: owned(input, "content").unwrap_or_default(),
        },
        "Edit" | "MultiEdit" => FileTool::Edit { path: owned(input, "file_path")? },
        "NotebookEdit" => FileTool::Edit { path: owned(input, "notebook_path")? },
        "ExitWorktree" if text(input, "action") == Some("remove") => FileTool::RemoveWorktree {
            discards_changes: input.get("discard_changes") == Some(&Value::Bool(true)),
        },
        // Codex sends its patches in Claude Code's form.
        "apply_patch" => FileTool::Patch { text: owned(input, "command")? },
        _ => return None,
    };
    Some(FileCall {
        change,
        directory: owned(payload, "cwd"),
        tool: tool.to_owned(),
        session_id: owned(payload, "session_id"),
        tool_use_id: owned(payload, "tool_use_id"),
    })
}

fn stop(payload: &Value) -> Option<Stop> {
    let tasks = payload.get("background_tasks").and_then(Value::as_array);
    Some(Stop {
        directory: text(payload, "cwd").map(Into::into),
        session: text(payload, "session_id")?.into(),
        transcript: transcript(payload)?,
        last_reply: text(payload, "last_assistant_message").map(Into::into),
        window: window(payload),
        busy_agents: tasks.into_iter().flatten().filter(|task| is_busy_agent(task)).count(),
        is_repeat: payload.get("stop_hook_active") == Some(&Value::Bool(true)),
    })
}

/// A shell or a monitor may run for as long as the session does, so neither means that work is under way.
fn is_busy_agent(task: &Value) -> bool {
    matches!(text(task, "type"), Some("subagent" | "workflow"))
        && !matches!(text(task, "status"), Some("completed" | "failed" | "killed"))
}

pub fn shell_call(payload: &Value) -> Option<ShellCall> {
    let owned = |object: &Value, key| text(object, key).map(str::to_owned);
    let (tool, shell) = TOOLS.iter().find(|(tool, _)| text(payload, "tool_name") == Some(tool))?;
    let input = payload.get("tool_input")?;
    Some(ShellCall {
        shell: *shell,
        other_shell: None,
        command: owned(input, "command")?,
        directory: owned(payload, "cwd"),
        tool: (*tool).to_owned(),
        description: owned(input, "description"),
        session_id: owned(payload, "session_id"),
        transcript: transcript(payload),
        tool_use_id: owned(payload, "tool_use_id"),
    })
}

/// A pass carries no decision, because `allow` would skip the user's own permission rules.
pub fn reply(answer: &Answer) -> Option<Value> {
    let mut reply = Map::new();
    if answer.decision != Decision::Pass {
        let decision = json!({
            "hookEventName": "PreToolUse",
            "permissionDecision": answer.decision.name(),
            "permissionDecisionReason": answer.reason,
        });
        reply.insert("hookSpecificOutput".into(), decision);
    }
    if !answer.notices.is_empty() {
        reply.insert("systemMessage".into(), answer.notices.join("\n").into());
    }
    (!reply.is_empty()).then_some(reply.into())
}

pub(super) fn text<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    object.get(key)?.as_str()
}

pub(super) fn transcript(payload: &Value) -> Option<Arc<dyn Transcript>> {
    Some(Arc::new(TranscriptFile(text(payload, "transcript_path")?.into())))
}

pub(super) fn window(payload: &Value) -> Option<u64> {
    payload.pointer("/context_window/context_window_size")?.as_u64()
}
