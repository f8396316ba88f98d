//! Taking over from claude-jev-advisor.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, files_in, read_json, write};
use crate::settings::{our_entry, with_settings};

const PACKAGE: &str = "/npm root/node_modules/@delt/claude-jev-advisor";

fn command(line: &str) -> Value {
    json!({ "type": "command", "command": line })
}

fn old(script: &str) -> Value {
    command(&format!("node \"{PACKAGE}/dist/{script}.js\""))
}

fn users_own() -> Value {
    command("tail -1 ~/.claude/claude-jev-advisor/log/2026-01.jsonl")
}

fn with_predecessor() -> Sandbox {
    let guard = command(r"node C:\Users\me\.claude\hooks\rm-guard\rm-guard.mjs");
    let settings = json!({
        "hooks": {
            "PreToolUse": [{ "matcher": "Bash", "hooks": [guard] }, { "matcher": "Bash", "hooks": [old("rm")] }],
            "Stop": [{ "hooks": [old("context"), users_own()] }],
            "SessionEnd": [{ "hooks": [old("context")] }],
        },
        "env": { "CLAUDE_CODE_PLUGIN_DIRS": format!("{PACKAGE}/mod") },
        "pluginConfigs": { "jev-advisor": { "options": { "dataDir": "/somewhere" } } },
        "statusLine": old("statusline"),
    });
    let sandbox = with_settings(settings.to_string());
    let data = sandbox.claude.join("claude-jev-advisor");
    let config = json!({
        "lang": "ko", "keyFile": data.join("jev-key.env"), "display": "statusline",
        "context": { "minTokens": 100000, "compactMinTokens": 300000, "unitDoneYes": 0.7, "goalDoneYes": 0.8 },
        "rm": { "enabled": true, "throwawayYes": 0.9 },
    });
    write(&data.join("config.json"), config.to_string());
    write(&data.join("jev-key.env"), "\u{feff}TYPESAFE_API_KEY=\"old-key\"\r\n");
    write(&data.join("statusline-before.json"), command("echo mine").to_string());
    sandbox
}

#[test]
fn its_entries_config_key_and_status_line_are_taken_over() {
    let sandbox = with_predecessor();
    let old_files = || {
        files_in(&sandbox.claude.join("claude-jev-advisor"))
            .iter()
            .map(|f| fs::read(f).unwrap())
            .collect::<Vec<_>>()
    };
    let before = old_files();
    let said = sandbox.ok(&["install"]);
    assert!(
        said.contains("Replaces the entries of claude-jev-advisor") && !said.contains("old-key"),
        "{said}"
    );
    assert_eq!(sandbox.settings()["hooks"]["PreToolUse"][0]["hooks"], json!([our_entry()]));
    assert_eq!(
        read_json(&sandbox.data.join("config.json")),
        json!({
            "version": 2, "lang": "ko", "display": "statusline",
            "context": { "compactMinTokens": 300000 }, "rm": { "throwawayYes": 0.9 },
        })
    );
    assert_eq!(fs::read_to_string(sandbox.data.join("jev-key.env")).unwrap(), "TYPESAFE_API_KEY=old-key\n");

    sandbox.ok(&["uninstall"]);
    let left =
        json!({ "hooks": { "Stop": [{ "hooks": [users_own()] }] }, "statusLine": command("echo mine") });
    assert_eq!(sandbox.settings(), left);
    assert_eq!(old_files(), before);
}

#[test]
fn its_other_helper_is_left_working() {
    let sandbox = with_predecessor();
    let mut expected = sandbox.settings();
    expected["hooks"]["PreToolUse"] =
        json!([{ "matcher": crate::settings::MATCHER, "hooks": [our_entry()] }]);
    let group = json!({ "hooks": [our_entry()] });
    expected["hooks"]["Stop"].as_array_mut().unwrap().push(group.clone());
    expected["hooks"]["SessionStart"] = json!([group]);
    expected["hooks"]["UserPromptSubmit"] = json!([group]);
    sandbox.ok(&["install", "rm"]);
    assert_eq!(sandbox.settings(), expected);
}

#[test]
fn a_setting_or_key_that_the_user_removed_does_not_come_back() {
    let sandbox = with_predecessor();
    sandbox.ok(&["install"]);
    sandbox.set_config(&json!({ "version": 2 }));
    fs::remove_file(sandbox.data.join("jev-key.env")).unwrap();
    sandbox.ok(&["install"]);
    assert_eq!(read_json(&sandbox.data.join("config.json")), json!({ "version": 2 }));
    assert!(!sandbox.data.join("jev-key.env").exists());
}
