//! The guard is never off without `status` saying so.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::operate::{assert_problem, status};
use crate::sandbox::{BINARY, Sandbox, run, write};

fn installed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "rm"]);
    sandbox
}

#[track_caller]
fn assert_off(sandbox: &Sandbox, cause: &str) {
    let ran = sandbox.run(&["status", "--check"]);
    assert!(ran.code == Some(1) && !ran.stdout.contains("The guard works"), "{ran:#?}");
    assert!(
        ran.stdout.split_once("Problems").is_some_and(|(_, problems)| problems.contains(cause)),
        "{ran:#?}"
    );
}

#[test]
fn check_follows_the_switch() {
    assert_eq!(Sandbox::new().run(&["status", "--check"]).code, Some(1));
    let sandbox = installed();
    sandbox.ok(&["status", "--check"]);
    sandbox.ok(&["off", "rm"]);
    assert_off(&sandbox, "rm is switched off");
    assert_eq!(status(&sandbox)["guards"], false);
    sandbox.ok(&["on"]);
    sandbox.ok(&["config", "add", "rm.disposable", "*"]);
    assert_off(&sandbox, "rm.disposable may match everything");
}

#[test]
fn a_projects_settings_can_switch_the_guard_off() {
    for name in ["settings.json", "settings.local.json"] {
        let sandbox = installed();
        write(&sandbox.project.join(".claude").join(name), r#"{"disableAllHooks": true}"#);
        assert_off(&sandbox, name);
    }
}

#[test]
fn an_edited_entry_can_switch_the_guard_off() {
    let sandbox = installed();
    let whole = sandbox.settings();
    for (pointer, key, value, cause) in [
        ("/hooks/PreToolUse/0", "matcher", json!("Write"), "matcher is `Write`"),
        ("/hooks/PreToolUse/0/hooks/0", "async", json!(true), "has `async`"),
    ] {
        let mut settings = whole.clone();
        settings.pointer_mut(pointer).unwrap()[key] = value;
        write(&sandbox.settings_file(), settings.to_string());
        assert_off(&sandbox, cause);
    }
}

#[test]
fn patterns_are_shown_with_what_they_match() {
    let sandbox = installed();
    for name in ["data/a.db", "src/b.db"] {
        write(&sandbox.project.join(name), "work");
    }
    sandbox.set_config(&json!({ "rm": { "protect": ["*.db", "dta/"] } }));
    write(&sandbox.project.join(".forestall.json"), r#"{"rm": {"protect": "./data/"}}"#);
    let said = sandbox.ok(&["status"]);
    for line in
        ["*.db  matches data/a.db, src/b.db\n", "dta/  matches nothing here\n", "./data/  matches data\n"]
    {
        assert!(said.contains(line), "{said}");
    }
    assert_eq!(status(&sandbox)["copies"]["bytes"], 0);
}

#[test]
fn a_binary_in_a_passing_place_is_copied_to_a_lasting_one() {
    let sandbox = Sandbox::new();
    run(sandbox.command(&["install", "rm", "--dry-run"]).env_remove("FORESTALL_IN_PLACE"), b"").ok();
    assert!(!sandbox.data.exists());
    let cached = sandbox.home.join(".cache").join(std::path::Path::new(BINARY).file_name().unwrap());
    fs::create_dir(cached.parent().unwrap()).unwrap();
    fs::hard_link(BINARY, &cached).or_else(|_| fs::copy(BINARY, &cached).map(drop)).unwrap();
    run(sandbox.program(&cached).args(["install", "rm"]).env_remove("FORESTALL_IN_PLACE"), b"").ok();
    fs::remove_file(&cached).unwrap();
    assert!(!sandbox.ok(&["status", "--check"]).contains("Problems"));

    write(&sandbox.data.join("bin").join(cached.file_name().unwrap()), "an older build");
    assert_problem(&sandbox, "a copy of another build");
}

#[test]
fn the_plugin_guards_alone_and_keeps_quiet_beside_an_install() {
    let sandbox = installed();
    let root = sandbox.claude.join("plugins/cache/forestall");
    let hooks = sandbox.settings().to_string().replace(r#"["hook"]"#, r#"["hook","--plugin"]"#);
    write(&root.join("hooks/hooks.json"), hooks);
    let record = json!({ "version": 2, "plugins": { "forestall-any@forestall": [{ "installPath": root }] } });
    write(&sandbox.claude.join("plugins/installed_plugins.json"), record.to_string());
    write(&sandbox.settings_file(), r#"{"enabledPlugins": {"forestall-any@forestall": true}}"#);
    assert!(!sandbox.ok(&["status", "--check"]).contains("Problems"));

    write(&sandbox.project.join("notes.txt"), "work");
    let payload = sandbox.pre_tool_use("Bash", "rm notes.txt").to_string();
    let plugin_asks =
        || run(&mut sandbox.command(&["hook", "--plugin"]), payload.as_bytes()).stdout.contains("\"ask\"");
    assert!(plugin_asks());
    sandbox.ok(&["install", "rm"]);
    assert!(!plugin_asks());
    let settings = fs::read_to_string(sandbox.settings_file()).unwrap();
    write(&sandbox.settings_file(), settings.replace(&BINARY.replace('\\', "/"), "/gone/forestall"));
    assert!(plugin_asks());
}

#[test]
fn a_late_payload_is_judged() {
    let sandbox = Sandbox::new();
    write(&sandbox.project.join("notes.txt"), "work");
    let mut hook = sandbox.command(&["hook"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(2500));
    write!(hook.stdin.take().unwrap(), "{}", sandbox.pre_tool_use("Bash", "rm notes.txt")).unwrap();
    let answer: Value = serde_json::from_slice(&hook.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "ask");
}
