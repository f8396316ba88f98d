//! `on`, `off`, `status`, `report`, `completions`, and the options of `install`.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, files_in, read_json, run, write};
use crate::settings::{THEIRS, with_settings};

pub fn status(sandbox: &Sandbox) -> Value {
    sandbox.run(&["status", "--json"]).ok().json()
}

/// The helpers for which `status` says that `state` is true.
pub fn helpers_that_are(sandbox: &Sandbox, state: &str) -> Vec<String> {
    let status = status(sandbox);
    let helpers = status["helpers"].as_array().unwrap().iter().filter(|helper| helper[state] == true);
    helpers.map(|helper| helper["name"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
pub fn assert_problem(sandbox: &Sandbox, expected: &str) {
    let said = sandbox.ok(&["status"]);
    assert!(said.split_once("Problems").is_some_and(|(_, problems)| problems.contains(expected)), "{said}");
}

#[test]
fn install_says_what_is_sent() {
    let ran = Sandbox::new().run(&["install"]).ok();
    assert_eq!(ran.stdout.matches("Sends: ").count(), 2, "{ran:#?}");
    assert!(ran.stdout.contains("to TypeSafe") && ran.stdout.contains("forestall key"), "{ran:#?}");
}

#[test]
fn on_and_off_change_the_config_alone() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install"]);
    let settings = fs::read(sandbox.settings_file()).unwrap();
    sandbox.ok(&["off", "rm"]);
    assert_eq!(helpers_that_are(&sandbox, "on"), ["context"]);
    sandbox.ok(&["off"]);
    assert!(helpers_that_are(&sandbox, "on").is_empty());
    sandbox.ok(&["on"]);
    assert_eq!(helpers_that_are(&sandbox, "on"), ["rm", "context"]);
    assert_eq!(read_json(&sandbox.data.join("config.json")), json!({ "version": 2 }));
    assert_eq!(fs::read(sandbox.settings_file()).unwrap(), settings);

    sandbox.ok(&["off"]);
    sandbox.ok(&["install", "rm"]);
    assert_eq!(helpers_that_are(&sandbox, "on"), ["rm"]);
}

#[test]
fn each_helper_installs_switches_and_uninstalls_alone() {
    let sandbox = with_settings(THEIRS);
    let status_now = status(&sandbox);
    let names =
        status_now["helpers"].as_array().unwrap().iter().map(|helper| helper["name"].as_str().unwrap());
    // It cannot be installed without Jev, nor without the guard.
    let all: Vec<_> = names.filter(|name| *name != "advise").collect();
    for name in &all {
        sandbox.ok(&["install", name]);
        assert_eq!(helpers_that_are(&sandbox, "on"), [*name]);
        assert_eq!(status(&sandbox)["problems"], json!([]));
        sandbox.ok(&["off", name]);
        assert!(helpers_that_are(&sandbox, "on").is_empty());
        sandbox.ok(&["uninstall", name]);
        assert_eq!(fs::read_to_string(sandbox.settings_file()).unwrap(), THEIRS);
    }
    run(sandbox.command(&["install"]).args(&all), b"").ok();
    for (index, name) in all.iter().enumerate() {
        sandbox.ok(&["uninstall", name]);
        assert_eq!(helpers_that_are(&sandbox, "on"), all[index + 1..]);
        assert_eq!(status(&sandbox)["problems"], json!([]));
    }
    assert_eq!(fs::read_to_string(sandbox.settings_file()).unwrap(), THEIRS);
}

#[test]
fn a_helper_that_is_not_installed_cannot_be_switched_on() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "rm"]);
    let ran = sandbox.run(&["on", "context"]);
    assert!(ran.code == Some(1) && ran.stderr.contains("forestall install context"), "{ran:#?}");
}

#[test]
fn the_install_survives_the_loss_of_our_folder() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install"]);
    fs::remove_dir_all(&sandbox.data).unwrap();
    assert_eq!(helpers_that_are(&sandbox, "installed"), ["rm", "context"]);
    sandbox.ok(&["uninstall"]);
    assert_eq!(sandbox.settings(), json!({}));
}

#[test]
fn the_language_follows_the_locale_until_it_is_set() {
    let mut sandbox = Sandbox::new();
    assert_eq!(status(&sandbox)["lang"], "en");
    sandbox.env.push(("LANG", "ko_KR.UTF-8".into()));
    assert_eq!(status(&sandbox)["lang"], "ko");
    sandbox.ok(&["install", "--lang", "en"]);
    assert_eq!(status(&sandbox)["lang"], "en");
}

#[test]
fn a_key_file_is_saved_by_its_path_and_never_shown() {
    let mut sandbox = Sandbox::new();
    let ran = sandbox.run(&["install", "--key-file", "my.env"]);
    assert!(ran.code == Some(1) && ran.stderr.contains("my.env does not exist"), "{ran:#?}");
    assert!(!sandbox.claude.exists());

    let file = sandbox.project.join("my.env");
    write(&file, "TYPESAFE_API_KEY=hush-1234\n");
    let said = sandbox.ok(&["install", "--key-file", "my.env"]) + &sandbox.ok(&["status"]);
    assert!(!said.contains("hush") && !sandbox.data.join("jev-key.env").exists(), "{said}");
    assert_eq!(status(&sandbox)["key"], json!({ "set": true, "source": file }));

    fs::remove_file(file).unwrap();
    assert_problem(&sandbox, "my.env does not exist");
    sandbox.env.push(("TYPESAFE_API_KEY", "hush-5678".into()));
    assert_eq!(status(&sandbox)["key"], json!({ "set": true, "source": "TYPESAFE_API_KEY" }));
}

#[test]
fn key_needs_a_terminal() {
    let ran = Sandbox::new().run(&["key"]);
    assert!(ran.code == Some(1) && ran.stderr.contains("--key-file"), "{ran:#?}");
}

#[test]
fn status_proves_the_guard_and_leaves_no_trace_of_the_trial() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install"]);
    let said = sandbox.ok(&["status"]);
    for expected in ["The guard works", "throwawayYes=0.8", "Judges from 250000 tokens"] {
        assert!(said.contains(expected) && !said.contains("Problems"), "{said}");
    }
    assert!(sandbox.log().is_empty() && files_in(&sandbox.root.join("tmp")).is_empty());
}

#[test]
fn a_verdict_is_logged_and_a_log_that_cannot_be_written_changes_nothing() {
    let sandbox = Sandbox::new();
    write(&sandbox.project.join("notes.txt"), "work");
    let delete = sandbox.pre_tool_use("Bash", "rm notes.txt");
    let answer = sandbox.hook(&delete);
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "ask");
    sandbox.hook(&sandbox.pre_tool_use("Bash", "rm missing.txt"));
    assert!(sandbox.ok(&["report"]).contains("1 asked, 0 denied, 0 lifted"));

    fs::remove_dir_all(sandbox.data.join("log")).unwrap();
    write(&sandbox.data.join("log"), "a file in the folder's place");
    assert_eq!(sandbox.hook(&delete), answer);
    sandbox.ok(&["off"]);
    assert_eq!(sandbox.hook(&delete), Value::Null);
}

#[test]
fn status_names_what_keeps_the_guard_from_working() {
    let entry = json!({ "type": "command", "command": "/gone/forestall", "args": ["hook"] });
    let hooks = json!({ "PreToolUse": [{ "matcher": "Bash", "hooks": [entry] }] });
    let sandbox = with_settings(json!({ "disableAllHooks": true, "hooks": hooks }).to_string());
    sandbox.set_config(&json!({ "rm": { "unresolved": "allow" } }));
    write(&sandbox.project.join(".forestall.json"), r#"{"rm": {"enabled": false}}"#);
    assert_eq!(status(&sandbox)["hosts"][0]["trial"]["ok"], false);
    for problem in [
        "/gone/forestall is missing; run `forestall install` again",
        "the guard's matcher is `Bash`",
        "runs no hook while `disableAllHooks` is true",
        "rm.unresolved is \"allow\"",
        ".forestall.json: rm.enabled is not a setting here",
    ] {
        assert_problem(&sandbox, problem);
    }
}

#[test]
fn status_and_report_write_nothing() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok(&["status"]).contains("Not installed"));
    assert!(sandbox.ok(&["report"]).contains("0 asked, 0 denied, 0 lifted"));
    assert!(!sandbox.claude.exists());
}

/// Writes a log whose lines are each so many hours old.
pub fn write_log(sandbox: &Sandbox, lines: impl IntoIterator<Item = (i64, Value)>) {
    let now = jiff::Timestamp::now();
    let dated = |(hours, mut line): (i64, Value)| {
        line["at"] = (now - jiff::SignedDuration::from_hours(hours)).to_string().into();
        format!("{line}\nnot a line\n")
    };
    let name = format!("log/{}.jsonl", now.strftime("%Y-%m"));
    write(&sandbox.data.join(name), lines.into_iter().map(dated).collect::<String>());
}

#[test]
fn report_counts_the_deletes_of_the_period() {
    let sandbox = Sandbox::new();
    let line = |decision, command| {
        let targets = json!([{ "path": "/p/out.json", "kind": "session", "p": 0.93 }]);
        json!({ "helper": "rm", "event": "pre_tool_use", "decision": decision, "command": command, "targets": targets })
    };
    let lines =
        [(200, "ask", "rm old"), (30, "ask", "rm a\n\u{1b}[2J"), (2, "deny", "rm $X"), (1, "lift", "rm b")];
    write_log(&sandbox, lines.map(|(hours, decision, command)| (hours, line(decision, command))));
    let said = sandbox.ok(&["report"]);
    for expected in ["1 asked, 1 denied, 1 lifted", r"rm a\n\u{1b}[2J", "/p/out.json (session, 0.93)"] {
        assert!(said.contains(expected), "{said}");
    }
    let asked =
        |days| sandbox.run(&["report", "--json", "--days", days]).ok().json()["deletes"]["asked"].clone();
    assert_eq!(["1", "7", "9999"].map(asked), [0, 1, 2]);
}

#[test]
fn bad_usage_exits_2() {
    for args in [
        &["install", "nothing"][..],
        &["install", "--lang", "fr"],
        &["report", "--days", "0"],
        &["off", "-x"],
    ] {
        assert_eq!(Sandbox::new().run(args).code, Some(2), "{args:?}");
    }
}

#[test]
fn completions_know_the_commands_and_helpers() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(sandbox.ok(&["completions", shell]).contains("uninstall"), "{shell}");
    }
    assert!(sandbox.ok(&["completions", "bash"]).contains("rm context"));
}
