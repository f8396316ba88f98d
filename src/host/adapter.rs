//! What a host must describe to get the guard, and what all such hosts share.

use std::path::Path;

use serde_json::Value;

use super::settings::{Layout, Quoting};
use super::{claude, file_tools};
use crate::guard::Decision;
use crate::guard::wording::Phrase;
use crate::pipeline::{self, Answer, Event, FileCall, Moment, ShellCall, Source, Turn};
use crate::store::{Config, Home};
use crate::syntax::Shell;

/// The shell that agents use on this system unless they say otherwise, and the one that they might say.
pub const USUAL_SHELL: Shell = if cfg!(windows) { Shell::PowerShell } else { Shell::Bash };
const OTHER_SHELL: Shell = if cfg!(windows) { Shell::Bash } else { Shell::PowerShell };

const ASK_THE_PERSON: Phrase = Phrase::new(
    "{0}\nThis agent cannot prompt for approval, so the person has to take this step themselves if they want it. \
     Do not look for another way to do it",
    "{0}\n이 에이전트에서는 승인을 물을 수 없으므로, 이 단계가 필요하면 사용자가 직접 해야 합니다. 다른 방법을 찾지 마세요",
);

pub struct Adapter {
    pub layout: Layout,
    /// Whether a payload is this host's, when the command line names no host.
    pub recognises: fn(payload: &Value) -> bool,
    /// What the payload announces, if it concerns the guard.
    pub event: fn(payload: &Value) -> Option<Event>,
    /// Whether an ask reaches a person. If not, it is sent as a deny.
    pub can_ask: fn(payload: &Value) -> bool,
    /// What to print, if anything.
    pub reply: fn(payload: &Value, answer: &Answer) -> Option<Value>,
}

impl Adapter {
    pub fn respond(&self, payload: &Value, print: impl FnOnce(Value)) {
        let say = |answer: &Answer| {
            let cannot_ask = answer.decision == Decision::Ask && !(self.can_ask)(payload);
            let refusal = cannot_ask.then(|| refusal(answer));
            if let Some(reply) = (self.reply)(payload, refusal.as_ref().unwrap_or(answer)) {
                print(reply);
            }
        };
        match (self.event)(payload) {
            Some(event) => pipeline::handle(event, say),
            None => say(&Answer::default()),
        }
    }
}

fn refusal(ask: &Answer) -> Answer {
    let lang = Home::from_env().as_ref().map(Config::load).unwrap_or_default().lang();
    Answer { decision: Decision::Deny, reason: ASK_THE_PERSON.fill(lang, &[&ask.reason]), ..ask.clone() }
}

/// All that is for the person alone, if there is any.
pub fn notice(answer: &Answer) -> Option<String> {
    (!answer.notices.is_empty()).then(|| answer.notices.join("\n"))
}

/// The text under `key`, unless it is missing or empty.
pub fn text(object: &Value, key: &str) -> Option<String> {
    object.get(key)?.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

/// Where a command starts, when its own folder may be relative to the session's.
pub fn start_folder(session: Option<String>, own: Option<String>) -> Option<String> {
    match (session, own) {
        (Some(session), Some(own)) => Some(Path::new(&session).join(own).to_string_lossy().into_owned()),
        (session, own) => own.or(session),
    }
}

/// Has the guard take the worse of two readings, for a host that does not say which shell will run the call.
pub fn in_either_shell(call: ShellCall) -> ShellCall {
    ShellCall { shell: USUAL_SHELL, other_shell: Some(OTHER_SHELL), ..call }
}

/// Where a payload comes from.
pub struct Origin {
    pub session: Option<String>,
    pub folder: Option<String>,
    pub call_id: Option<String>,
}

impl Origin {
    /// `input` has the `command`, and perhaps its `description` and its own folder under `folder_key`.
    pub fn shell_call(
        self,
        tool: &str,
        shell: Shell,
        input: &Value,
        folder_key: Option<&str>,
    ) -> Option<ShellCall> {
        let folder = start_folder(self.folder, folder_key.and_then(|key| text(input, key)));
        Some(ShellCall {
            tool: tool.to_owned(),
            description: text(input, "description"),
            session_id: self.session,
            tool_use_id: self.call_id,
            ..ShellCall::new(shell, text(input, "command")?, folder)
        })
    }

    pub fn file_call(self, tool: &str, input: &Value) -> Option<Event> {
        Some(Event::FileCall(FileCall {
            change: file_tools::read(tool, input)?,
            directory: self.folder,
            tool: tool.to_owned(),
            session_id: self.session,
            tool_use_id: self.call_id,
        }))
    }

    pub fn turn(self, moment: Moment) -> Option<Event> {
        Some(Event::Turn(Turn { session: self.session?, directory: self.folder, moment }))
    }
}

/// The start of a session, for the reason that the payload gives.
pub fn session_start(payload: &Value) -> Moment {
    Moment::SessionStart(match text(payload, "source").as_deref() {
        Some("compact") => Source::Compact,
        Some("clear") => Source::Clear,
        Some("resume" | "reload") => Source::Resume,
        _ => Source::Startup,
    })
}

/// The event in a payload that imitates Claude Code's. Such hosts call every shell `Bash`, and keep a
/// transcript in a format of their own.
pub fn claude_style_event(payload: &Value) -> Option<Event> {
    let origin = Origin {
        session: text(payload, "parent_agent_id").or_else(|| text(payload, "session_id")),
        folder: text(payload, "cwd"),
        call_id: text(payload, "tool_use_id"),
    };
    if payload.get("hook_event_name").is_some_and(|event| event != "PreToolUse") {
        // They announce a subagent's turns too, which lie inside its parent's.
        return claude::payload::turn(payload)
            .filter(|_| text(payload, "agent_id").is_none())
            .map(Event::Turn);
    }
    let (tool, input) = (text(payload, "tool_name")?, payload.get("tool_input")?);
    match tool.as_str() {
        "Bash" => {
            origin.shell_call(&tool, Shell::Bash, input, None).map(in_either_shell).map(Event::ShellCall)
        }
        "PowerShell" => origin.shell_call(&tool, Shell::PowerShell, input, None).map(Event::ShellCall),
        _ => origin.file_call(&tool, input),
    }
}

/// The hook as one line, for a host that has no exec form and hands the line to the system's usual shell.
pub fn hook_line(program: &str, host: &str) -> String {
    let quoting = if cfg!(windows) { Quoting::PowerShell } else { Quoting::Posix };
    quoting.line(program, &format!("hook --host {host}"))
}
