//! OpenCode and Pi. They run no hook commands, so each gets a script, a shim, that calls `forestall hook`.
//! The shims are in `integrations/shims`, and send payloads of one form.

use serde_json::{Value, json};

use super::adapter::{Adapter, Origin, in_either_shell, notice, session_start, text};
use super::settings::{Event, Layout, Moment, Syntax, TIMEOUT_SECONDS};
use crate::guard::Decision;
use crate::pipeline::{self, Answer};
use crate::store::folder_from_env;
use crate::syntax::Shell;

const TOOL: Event = Event { moment: Moment::BeforeCommand, name: "tool", matcher: None };
const SESSION_START: Event = Event { moment: Moment::SessionStart, name: "sessionStart", matcher: None };
const TURN_START: Event = Event { moment: Moment::TurnStart, name: "turnStart", matcher: None };
const TURN_END: Event = Event { moment: Moment::TurnEnd, name: "turnEnd", matcher: None };

pub static OPENCODE: Adapter = Adapter {
    layout: Layout {
        name: "opencode",
        title: "OpenCode",
        folder: || Some(folder_from_env("XDG_CONFIG_HOME", ".config")?.join("opencode")),
        file: "plugins/forestall.js",
        syntax: Syntax::Script(concat!(
            include_str!("../../integrations/shims/bridge.js"),
            include_str!("../../integrations/shims/opencode.js")
        )),
        version: None,
        events: &[TOOL, TURN_START, TURN_END],
        grouped: false,
        entry: |program| entry(program, "opencode"),
        sample,
        obstacle: |_| None,
        after_install: "The plugin runs from the next start of OpenCode on.",
    },
    recognises: |_| false,
    // Its `bash` is the user's own shell, which may be PowerShell.
    event: |payload| match event(payload)? {
        pipeline::Event::ShellCall(call) => Some(pipeline::Event::ShellCall(in_either_shell(call))),
        other => Some(other),
    },
    can_ask,
    reply,
};

pub static PI: Adapter = Adapter {
    layout: Layout {
        name: "pi",
        title: "Pi",
        folder: || folder_from_env("PI_CODING_AGENT_DIR", ".pi/agent"),
        file: "extensions/forestall.js",
        syntax: Syntax::Script(concat!(
            include_str!("../../integrations/shims/bridge.js"),
            include_str!("../../integrations/shims/pi.js")
        )),
        version: None,
        events: &[TOOL, SESSION_START, TURN_START, TURN_END],
        grouped: false,
        entry: |program| entry(program, "pi"),
        sample,
        obstacle: |_| None,
        after_install: "The extension runs from the next start of Pi on, or after /reload.",
    },
    recognises: |_| false,
    event,
    can_ask,
    reply,
};

fn entry(program: &str, host: &str) -> Value {
    json!({ "command": program, "args": ["hook", "--host", host], "timeout": TIMEOUT_SECONDS })
}

fn sample(command: &str, cwd: &std::path::Path) -> Value {
    json!({ "event": TOOL.name, "cwd": cwd.to_string_lossy(), "tool": "bash", "input": { "command": command } })
}

fn event(payload: &Value) -> Option<pipeline::Event> {
    let origin = Origin {
        session: text(payload, "session"),
        folder: text(payload, "cwd"),
        call_id: text(payload, "id"),
    };
    match text(payload, "event")?.as_str() {
        "sessionStart" => origin.turn(session_start(payload)),
        "turnStart" => origin.turn(pipeline::Moment::TurnStart),
        "turnEnd" => origin.turn(pipeline::Moment::TurnEnd),
        "tool" => call(origin, &text(payload, "tool")?, &with_home_expanded(payload.get("input")?.clone())),
        _ => None,
    }
}

fn call(origin: Origin, tool: &str, input: &Value) -> Option<pipeline::Event> {
    let shell = match tool {
        "bash" | "shell" => Shell::Bash,
        "powershell" => Shell::PowerShell,
        _ => return origin.file_call(tool, input),
    };
    origin.shell_call(tool, shell, input, Some("workdir")).map(pipeline::Event::ShellCall)
}

/// These hosts' tools take `~/.zshrc` as a shell would.
fn with_home_expanded(mut input: Value) -> Value {
    for key in ["path", "workdir"] {
        if let Some(path) = input.get_mut(key)
            && let Some(rest) =
                path.as_str().and_then(|path| std::path::Path::new(path).strip_prefix("~").ok())
            && let Some(home) = crate::world::name_service::home_folder()
        {
            *path = home.join(rest).to_string_lossy().into();
        }
    }
    input
}

fn can_ask(payload: &Value) -> bool {
    payload.get("canAsk") == Some(&Value::Bool(true))
}

fn reply(_: &Value, answer: &Answer) -> Option<Value> {
    match answer.decision {
        Decision::Pass => notice(answer).map(|notice| json!({ "notice": notice })),
        stop => Some(json!({ "decision": stop.name(), "reason": answer.reason })),
    }
}
