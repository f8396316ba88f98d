//! What version 0.1.0 stored opens whole, and its hook line still guards. That version wrote the files in `upgrade/`.

use std::fs;

use serde_json::{Value, json};

use crate::operate::{assert_problem, helpers_that_are, status};
use crate::sandbox::{BINARY, Sandbox, write};

const CONFIG: &str = include_str!("upgrade/0.1.0/config.json");

/// The old files, after the binary was replaced in place.
fn upgraded() -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = include_str!("upgrade/0.1.0/settings.json")
        .replace("\"/opt/bin/forestall\"", &json!(BINARY.replace('\\', "/")).to_string())
        .replace("\"/home/dev/.claude/forestall/mod\"", &json!(sandbox.data.join("mod")).to_string());
    write(&sandbox.settings_file(), settings);
    write(&sandbox.data.join("config.json"), CONFIG);
    write(&sandbox.data.join("installed.json"), include_str!("upgrade/0.1.0/installed.json"));
    write(&sandbox.data.join("state/old.json"), include_str!("upgrade/0.1.0/state.json"));
    // Dated today, since an old log is rightly passed over.
    let now = jiff::Timestamp::now();
    let log = include_str!("upgrade/0.1.0/log.jsonl").replace("2026-12-30", &now.strftime("%F").to_string());
    write(&sandbox.data.join(format!("log/{}.jsonl", now.strftime("%Y-%m"))), log);
    sandbox
}

#[test]
fn the_old_hook_line_guards_with_the_old_config() {
    let sandbox = upgraded();
    sandbox.ok(&["status", "--check"]);
    let decision = |command| {
        sandbox.hook(&sandbox.pre_tool_use("Bash", command))["hookSpecificOutput"]["permissionDecision"]
            .clone()
    };
    for file in ["notes.txt", "coverage/a", "drafts/b"] {
        write(&sandbox.project.join(file), "work");
    }
    let commands = ["rm notes.txt", "rm -r coverage", "rm -r \"$OUT\"", "rm -r drafts"];
    assert_eq!(commands.map(decision), ["ask".into(), "ask".into(), "ask".into(), Value::Null]);
}

#[test]
fn the_old_record_and_log_are_read_and_an_old_session_ends() {
    let sandbox = upgraded();
    assert_eq!(helpers_that_are(&sandbox, "installed"), ["rm", "context", "receipt"]);
    assert_eq!(helpers_that_are(&sandbox, "on"), ["rm", "context"]);
    assert_eq!(sandbox.ok(&["config", "get", "context.minTokens"]), "1000\n");
    assert_eq!(sandbox.run(&["report", "--json"]).ok().json()["deletes"]["asked"], 2);
    sandbox.hook(&json!({ "hook_event_name": "SessionEnd", "session_id": "old", "reason": "clear" }));
    assert!(!sandbox.data.join("state/old.json").exists());
}

#[test]
fn status_asks_for_an_install_which_adds_the_new_hooks_and_keeps_the_rest() {
    let sandbox = upgraded();
    assert_problem(&sandbox, "hooks are not registered; run `forestall install` again");
    sandbox.ok(&["install"]);
    assert_eq!(status(&sandbox)["problems"], json!([]));
    assert_eq!(sandbox.settings()["hooks"]["PreToolUse"].as_array().map(Vec::len), Some(1));
    assert_eq!(fs::read_to_string(sandbox.data.join("config.json")).unwrap(), CONFIG);
    sandbox.ok(&["uninstall"]);
    assert_eq!(sandbox.settings(), json!({ "model": "sonnet" }));
}
