//! The guard in the hosts other than Claude Code: their payloads, their answers and their settings.

mod sessions;

use std::fs;

use serde_json::{Value, json};

use crate::operate::status;
use crate::sandbox::{Sandbox, read_json, run, write};

type Payload = fn(&Sandbox, &str) -> Value;

fn codex(sandbox: &Sandbox, command: &str) -> Value {
    json!({
        "session_id": "s", "turn_id": "t", "transcript_path": null, "cwd": sandbox.project,
        "hook_event_name": "PreToolUse", "permission_mode": "bypassPermissions",
        "tool_name": "Bash", "tool_input": { "command": command },
    })
}

fn gemini(sandbox: &Sandbox, command: &str) -> Value {
    json!({
        "session_id": "s", "cwd": sandbox.home, "hook_event_name": "BeforeTool", "timestamp": "2026-01-01T00:00:00Z",
        "tool_name": "run_shell_command", "tool_input": { "command": command, "dir_path": "project" },
    })
}

fn copilot(sandbox: &Sandbox, command: &str) -> Value {
    json!({ "sessionId": "s", "timestamp": 1, "cwd": sandbox.project, "toolName": "bash", "toolArgs": { "command": command } })
}

fn older_copilot(sandbox: &Sandbox, command: &str) -> Value {
    let arguments = json!({ "command": command }).to_string();
    json!({ "timestamp": 1, "cwd": sandbox.project, "toolName": "powershell", "toolArgs": arguments })
}

fn copilot_as_claude(sandbox: &Sandbox, command: &str) -> Value {
    let mut payload = sandbox.pre_tool_use("Bash", command);
    payload["timestamp"] = json!("2026-01-01T00:00:00Z");
    payload
}

fn cursor(sandbox: &Sandbox, command: &str) -> Value {
    json!({
        "conversation_id": "s", "hook_event_name": "beforeShellExecution", "cursor_version": "2.0",
        "command": command, "cwd": "", "workspace_roots": [sandbox.project],
    })
}

fn cursor_as_claude(sandbox: &Sandbox, command: &str) -> Value {
    json!({
        "hook_event_name": "preToolUse", "cursor_version": "2.0", "cwd": sandbox.home,
        "tool_name": "Shell", "tool_input": { "command": command, "working_directory": sandbox.project },
    })
}

/// The host, a payload of its, where its answer holds the decision and the reason, and what becomes of an ask.
const DIALECTS: &[(&str, Payload, &str, &str, &str)] = &[
    (
        "codex",
        codex,
        "/hookSpecificOutput/permissionDecision",
        "/hookSpecificOutput/permissionDecisionReason",
        "deny",
    ),
    ("gemini", gemini, "/decision", "/reason", "deny"),
    ("copilot", copilot, "/permissionDecision", "/permissionDecisionReason", "ask"),
    ("copilot", older_copilot, "/permissionDecision", "/permissionDecisionReason", "ask"),
    (
        "copilot",
        copilot_as_claude,
        "/permissionDecision",
        "/hookSpecificOutput/permissionDecisionReason",
        "ask",
    ),
    ("cursor", cursor, "/permission", "/user_message", "ask"),
    ("cursor", cursor_as_claude, "/permission", "/agent_message", "deny"),
];

fn with_files() -> Sandbox {
    let sandbox = Sandbox::new();
    write(&sandbox.project.join("notes.txt"), "work");
    write(&sandbox.project.join("node_modules/a/index.js"), "built");
    sandbox
}

fn answer(sandbox: &Sandbox, args: &[&str], payload: &Value) -> Value {
    run(&mut sandbox.command(args), payload.to_string().as_bytes()).ok().json()
}

#[test]
fn each_host_is_answered_in_its_own_form_however_the_hook_was_started() {
    let sandbox = with_files();
    for &(host, payload, decision, reason, asked) in DIALECTS {
        for args in [&["hook", "--host", host][..], &["hook"], &[]] {
            let answer = |command| answer(&sandbox, args, &payload(&sandbox, command));
            let real = answer("rm notes.txt");
            assert_eq!(real.pointer(decision), Some(&json!(asked)), "{host} {args:?}: {real}");
            let reason = real.pointer(reason).unwrap().as_str().unwrap();
            assert!(reason.contains("notes.txt"), "{real}");
            assert_eq!(reason.contains("Do not look for another way"), asked == "deny", "{real}");

            assert_eq!(answer("rm -r $SOMEWHERE").pointer(decision), Some(&json!("deny")), "{host}");
            let no_opinion = if host == "cursor" { json!({}) } else { Value::Null };
            assert_eq!(answer("rm -r node_modules"), no_opinion, "{host}");
        }
    }
}

#[test]
fn other_tools_and_events_get_no_opinion() {
    let sandbox = with_files();
    let changed = |mut payload: Value, key: &str, value: &str| {
        payload[key] = json!(value);
        payload
    };
    let command = "rm notes.txt";
    for (host, payload) in [
        ("codex", changed(codex(&sandbox, command), "tool_name", "view_image")),
        ("codex", changed(codex(&sandbox, command), "hook_event_name", "PostToolUse")),
        ("gemini", changed(gemini(&sandbox, command), "hook_event_name", "AfterTool")),
        ("copilot", changed(copilot(&sandbox, command), "toolName", "view")),
        ("copilot", changed(copilot(&sandbox, command), "toolArgs", "{not json")),
        ("cursor", changed(cursor(&sandbox, command), "hook_event_name", "afterShellExecution")),
        ("cursor", changed(cursor_as_claude(&sandbox, command), "tool_name", "Read")),
    ] {
        let answer = answer(&sandbox, &["hook", "--host", host], &payload);
        assert!(answer.is_null() || answer == json!({}), "{payload}: {answer}");
    }
}

#[test]
fn a_hidden_shell_gets_the_worse_reading_but_nonsense_stops_nothing() {
    let sandbox = with_files();
    let stops =
        |command| !answer(&sandbox, &["hook", "--host", "codex"], &codex(&sandbox, command)).is_null();
    for command in
        ["Remove-Item notes.txt", "Get-Content $list | Remove-Item", "find . -name '*.txt' -delete"]
    {
        assert!(stops(command), "{command}");
    }
    assert!(!stops("Remove-Item -Recurse node_modules"));
    if cfg!(unix) {
        for command in [
            "D=node_modules; rm -rf $D",
            "for d in node_modules; do rm -rf $d; done",
            "cat <<E\nrm x\nE",
            "echo new > notes.txt",
        ] {
            assert!(!stops(command), "{command}");
        }
    }
}

#[test]
fn the_bare_binary_with_no_payload_prints_its_usage() {
    let ran = Sandbox::new().run(&[]);
    assert!(ran.code == Some(2) && ran.stderr.contains("Usage"), "{ran:#?}");
}

/// The host, its file, the event, and settings that a user may already have there.
const SETTINGS: &[(&str, &str, &str, &str)] = &[
    (
        "codex",
        ".codex/hooks.json",
        "PreToolUse",
        r#"{"hooks":{"PreToolUse":[{"hooks":[{"command":"mine"}]}]}}"#,
    ),
    (
        "gemini",
        ".gemini/settings.json",
        "BeforeTool",
        "// mine\n{\n  /* a */ \"url\": \"http://x\", // b\n  \"hooks\": {\n    \"BeforeTool\": [] // c\n  }\n}\n",
    ),
    ("copilot", ".copilot/hooks/forestall.json", "preToolUse", r#"{"version":1}"#),
    (
        "cursor",
        ".cursor/hooks.json",
        "beforeShellExecution",
        r#"{"version":1,"hooks":{"stop":[{"command":"mine"}]}}"#,
    ),
];

#[test]
fn each_host_installs_works_and_gets_its_own_bytes_back() {
    for &(host, file, event, theirs) in SETTINGS {
        let sandbox = Sandbox::new();
        let file = sandbox.home.join(file);
        write(&file, theirs);
        sandbox.ok(&["install", "--host", host]);
        assert!(sandbox.ok(&["install", "--host", host]).contains("needed no change"));
        assert!(!sandbox.settings_file().exists());

        let status = status(&sandbox);
        let ours = status["hosts"].as_array().unwrap().iter().find(|found| found["name"] == host).unwrap();
        assert_eq!((&ours["hooks"][0]["event"], &ours["helpers"]), (&json!(event), &json!(["rm"])));
        assert_eq!((&ours["trial"]["ok"], &status["problems"]), (&json!(true), &json!([])), "{status:#}");

        sandbox.ok(&["uninstall", "--host", host]);
        assert_eq!(fs::read_to_string(file).unwrap(), theirs);
    }
}

#[test]
fn a_versioned_file_that_we_made_states_its_version_and_goes_again() {
    for (host, file) in [("copilot", ".copilot/hooks/forestall.json"), ("cursor", ".cursor/hooks.json")] {
        let sandbox = Sandbox::new();
        sandbox.ok(&["install", "--host", host]);
        assert_eq!(read_json(&sandbox.home.join(file))["version"], 1);
        sandbox.ok(&["uninstall", "--host", host]);
        assert!(!sandbox.home.join(file).exists());
    }
}

#[test]
fn a_shim_is_installed_mended_and_removed_but_a_strangers_file_is_left_alone() {
    for (host, file) in
        [("opencode", ".config/opencode/plugins/forestall.js"), ("pi", ".pi/agent/extensions/forestall.js")]
    {
        let sandbox = Sandbox::new();
        let (file, install) = (sandbox.home.join(file), ["install", "--host", host]);
        sandbox.ok(&install);
        assert!(sandbox.ok(&install).contains("needed no change"));
        let found = status(&sandbox);
        let ours = found["hosts"].as_array().unwrap().iter().find(|found| found["name"] == host).unwrap();
        assert_eq!((&ours["trial"]["ok"], &found["problems"]), (&json!(true), &json!([])), "{found:#}");

        let script = fs::read_to_string(&file).unwrap();
        write(&file, script.replace("execFile", "older"));
        assert!(status(&sandbox)["problems"][0].as_str().unwrap().contains("another version"));
        sandbox.ok(&install);
        assert_eq!(fs::read_to_string(&file).unwrap(), script);
        sandbox.ok(&["uninstall", "--host", host]);
        assert!(!file.exists());

        write(&file, "const settings = {};\n");
        assert!(sandbox.run(&install).stderr.contains("was not written by Forestall"));
        assert_eq!(fs::read_to_string(&file).unwrap(), "const settings = {};\n");
    }
}

#[test]
fn hosts_follow_their_own_variables() {
    for (host, variable, file) in [
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/forestall.js"),
        ("pi", "PI_CODING_AGENT_DIR", "extensions/forestall.js"),
        ("copilot", "COPILOT_HOME", "hooks/forestall.json"),
    ] {
        let mut sandbox = Sandbox::new();
        sandbox.env.push((variable, sandbox.root.join("moved").display().to_string()));
        sandbox.ok(&["install", "--host", host]);
        assert!(sandbox.root.join("moved").join(file).exists(), "{host}");
    }
}

#[test]
fn other_hosts_get_the_guard_alone_and_leave_claude_code_as_it_is() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["install", "context", "--host", "codex"]).stderr.contains("Claude Code only"));
    sandbox.ok(&["install"]);
    let before = status(&sandbox);
    sandbox.ok(&["install", "--host", "codex"]);
    sandbox.ok(&["uninstall", "--host", "codex"]);
    assert_eq!(status(&sandbox), before);
}
