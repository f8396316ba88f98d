//! Each host's file tools, turns and notices.

use std::time::Duration;

use serde_json::{Value, json};

use super::answer;
use crate::sandbox::{Sandbox, write};

const DELETE_PATCH: &str = "*** Begin Patch\n*** Delete File: notes.txt\n*** End Patch\n";

struct Session(Sandbox, &'static str);

impl Session {
    fn new(host: &'static str) -> Self {
        let session = Self(Sandbox::new(), host);
        ["notes.txt", ".env"].iter().for_each(|name| session.write(name));
        session
    }

    /// The pauses keep the file's time on the right side of the events around it.
    fn write(&self, name: &str) {
        std::thread::sleep(Duration::from_millis(30));
        write(&self.0.project.join(name), name);
        std::thread::sleep(Duration::from_millis(30));
    }

    fn send(&self, fields: Value) -> Value {
        let cwd = &self.0.project;
        let mut payload = match self.1 {
            "copilot" => json!({ "sessionId": "s", "timestamp": 1, "cwd": cwd }),
            "cursor" => json!({ "conversation_id": "s", "workspace_roots": [cwd] }),
            "opencode" | "pi" => json!({ "session": "s", "cwd": cwd }),
            _ => json!({ "session_id": "s", "cwd": cwd }),
        };
        payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        answer(&self.0, &["hook", "--host", self.1], &payload)
    }

    fn call(&self, tool: &str, input: Value) -> Value {
        let named = |event| json!({ "hook_event_name": event, "tool_name": tool, "tool_input": input });
        self.send(match self.1 {
            "codex" => named("PreToolUse"),
            "gemini" => named("BeforeTool"),
            "cursor" => named("preToolUse"),
            "copilot" => json!({ "toolName": tool, "toolArgs": input }),
            _ => json!({ "event": "tool", "tool": tool, "input": input }),
        })
    }
}

fn stops(answer: &Value) -> bool {
    answer.to_string().contains("Nothing has run yet")
}

#[test]
fn a_file_tool_that_would_destroy_the_persons_work_is_stopped() {
    let cases = [
        ("codex", "apply_patch", json!({ "command": DELETE_PATCH })),
        ("gemini", "write_file", json!({ "file_path": ".env", "content": "x" })),
        ("copilot", "apply_patch", json!(DELETE_PATCH)),
        ("copilot", "str_replace_editor", json!({ "command": "create", "path": ".env", "file_text": "x" })),
        ("cursor", "Delete", json!({ "file_path": "notes.txt" })),
        ("cursor", "Write", json!({ "file_path": ".env", "content": "x" })),
        ("opencode", "write", json!({ "filePath": ".env", "content": "x" })),
        ("opencode", "patch", json!({ "patchText": DELETE_PATCH })),
        ("pi", "write", json!({ "path": ".env", "content": "x" })),
    ];
    for (host, tool, input) in cases {
        let answer = Session::new(host).call(tool, input);
        assert!(stops(&answer), "{host} {tool}: {answer}");
    }
}

#[test]
fn an_edit_passes_and_can_be_undone() {
    let cases = [
        ("gemini", "replace", json!({ "file_path": "notes.txt" })),
        ("copilot", "edit", json!({ "path": "notes.txt" })),
        ("cursor", "Write", json!({ "file_path": "notes.txt", "content": "x" })),
        ("opencode", "edit", json!({ "filePath": "notes.txt" })),
        ("pi", "edit", json!({ "path": "notes.txt", "edits": [] })),
    ];
    for (host, tool, input) in cases {
        let session = Session::new(host);
        assert!(!stops(&session.call(tool, input)), "{host}");
        let notes = session.0.project.join("notes.txt");
        write(&notes, "edited");
        session.0.ok(&["undo"]);
        assert_eq!(std::fs::read_to_string(notes).unwrap(), "notes.txt", "{host}");
    }
}

#[test]
fn turns_tell_the_agents_work_from_the_persons() {
    let named = |names: [&str; 2]| names.map(|name| json!({ "hook_event_name": name }));
    let shims = || ["turnStart", "turnEnd"].map(|name| json!({ "event": name }));
    let hosts = [
        ("codex", "Bash", named(["UserPromptSubmit", "Stop"]), Some("/systemMessage")),
        ("gemini", "run_shell_command", named(["BeforeAgent", "AfterAgent"]), Some("/systemMessage")),
        (
            "copilot",
            "bash",
            [json!({ "prompt": "Go" }), json!({ "stopReason": "end_turn" })],
            Some("/message"),
        ),
        ("cursor", "Shell", named(["beforeSubmitPrompt", "stop"]), None),
        ("opencode", "shell", shims(), Some("/notice")),
        ("pi", "bash", shims(), Some("/notice")),
    ];
    for (host, shell, [start, end], notice) in hosts {
        let session = Session::new(host);
        session.send(start.clone());
        session.write("agents.txt");
        session.send(end);
        session.write("between.txt");
        session.send(start);

        let delete = |name: &str| session.call(shell, json!({ "command": format!("rm {name}") }));
        assert!(stops(&delete("between.txt")), "{host}");
        let own = delete("agents.txt");
        assert!(!stops(&own), "{host}: {own}");
        let said = notice.map(|pointer| own.pointer(pointer).unwrap().as_str().unwrap());
        assert!(said.is_none_or(|said| said.contains("forestall undo")), "{host}: {own}");
    }
}

#[test]
fn a_subagents_end_does_not_end_its_parents_turn() {
    let session = Session::new("copilot");
    session.send(json!({ "prompt": "Go" }));
    session.send(json!({ "sessionId": "child", "parentAgentId": "s", "stopReason": "end_turn" }));
    session.write("agents.txt");
    let arguments = json!({ "command": "rm agents.txt" });
    let call =
        json!({ "sessionId": "child", "parentAgentId": "s", "toolName": "bash", "toolArgs": arguments });
    assert!(!stops(&session.send(call)));
}
