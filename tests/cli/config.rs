//! `config`, `off --for`, and files of settings that are broken.

use std::fs;

use serde_json::Value;

use crate::operate::assert_problem;
use crate::sandbox::{Sandbox, write};

/// Only protection stops this delete.
fn stops_a_cleanup(sandbox: &Sandbox) -> bool {
    write(&sandbox.project.join("node_modules/patched.js"), "work");
    sandbox.hook(&sandbox.pre_tool_use("Bash", "rm -rf node_modules")) != Value::Null
}

fn config_text(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.data.join("config.json")).unwrap()
}

#[test]
fn a_list_is_changed_and_the_comments_stay() {
    let sandbox = Sandbox::new();
    let text = "{\n  \"version\": 2,\n  // mine\n  \"RM\": {\n    \"protect\": [\n      \"data/\", // raw\n    ],\n  },\n}\n";
    write(&sandbox.data.join("config.json"), text);
    assert!(!stops_a_cleanup(&sandbox));
    sandbox.ok(&["config", "add", "rm.protect", "./node_modules/", "data/"]);
    assert!(stops_a_cleanup(&sandbox));
    assert_eq!(sandbox.ok(&["config", "get", "rm.protect"]), "data/\n./node_modules/\n");
    sandbox.ok(&["config", "remove", "rm.protect", "./node_modules/"]);
    assert_eq!(config_text(&sandbox), text);
}

#[test]
fn every_listed_key_takes_its_own_value_and_returns_to_its_default() {
    let sandbox = Sandbox::new();
    let defaults = sandbox.ok(&["config", "get"]);
    let mut groups = Vec::new();
    for (key, value) in defaults.lines().map(|line| line.split_once(" = ").unwrap()) {
        // One key of each group, since the roles of `route` alone have dozens.
        let group = key.rsplit_once('.').map_or(key, |(group, _)| group);
        if value != "null" && !groups.contains(&group) {
            groups.push(group);
            assert!(sandbox.ok(&["config", "set", key, value]).starts_with(&format!("{key} = {value}")));
            sandbox.ok(&["config", "remove", key]);
        }
    }
    assert!(["rm", "rm.keep", "context", "route"].iter().all(|group| groups.contains(group)), "{groups:?}");
    assert_eq!(sandbox.ok(&["config", "get"]), defaults);
    assert_eq!(sandbox.ok(&["config", "set", "rm.keep.totalmb", "500"]), "rm.keep.totalMb = 500\n");
    assert_eq!(sandbox.ok(&["config", "set", "lang", "ko"]), "lang = \"ko\"\n");
}

#[test]
fn a_wrong_key_or_value_is_refused() {
    let sandbox = Sandbox::new();
    for (arguments, expected) in [
        (&["set", "rm.throwawayYes", "80"][..], "should be a number from 0 to 1"),
        (&["set", "rm.keep.days", "-1"], "should be a whole number"),
        (&["set", "rm.enabled", "no"], "should be true or false"),
        (&["set", "rm", "x"], "not a setting"),
        (&["add", "protect", "data/"], "did you mean rm.protect?"),
        (&["get", "rm.protcet"], "did you mean rm.protect?"),
        (&["add", "rm.resources", "db"], "not one of database, volume"),
        (&["add", "rm.jev", "true"], "is not a list"),
        (&["remove", "rm.protect", "data/"], "does not hold \"data/\""),
        (&["set", "--project", "rm.enabled", "false"], "not a setting in this file"),
        (&["add", "--project", "rm.protect", "!a"], "can only add protection"),
    ] {
        let ran = sandbox.run(&[&["config"], arguments].concat());
        assert!(ran.code == Some(1) && ran.stderr.contains(expected), "{arguments:?}: {ran:#?}");
    }
    assert!(!sandbox.data.join("config.json").exists() && !sandbox.project.join(".forestall.json").exists());
}

#[test]
fn a_projects_file_is_changed_too() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["config", "add", "--project", "rm.protect", "patched.js"]);
    assert!(stops_a_cleanup(&sandbox));
    let path = sandbox.ok(&["config", "path", "--project"]);
    assert!(fs::read_to_string(path.trim_end()).unwrap().contains("\"patched.js\""));
}

#[test]
fn a_broken_config_makes_deletes_ask_and_no_command_replaces_it() {
    let sandbox = Sandbox::new();
    write(&sandbox.data.join("config.json"), "{\n oops");
    assert!(stops_a_cleanup(&sandbox));
    assert_problem(&sandbox, "config.json, line 2");
    for arguments in [&["off", "rm"][..], &["install", "--lang", "ko"], &["config", "set", "lang", "ko"]] {
        let ran = sandbox.run(arguments);
        assert!(ran.code == Some(1) && ran.stderr.contains("config.json, line 2"), "{ran:#?}");
    }
    assert!(!sandbox.settings_file().exists());
    assert!(sandbox.run(&["install"]).ok().stderr.contains("config.json, line 2"));
    sandbox.ok(&["uninstall"]);
    assert_eq!(config_text(&sandbox), "{\n oops");
}

#[test]
fn a_misplaced_key_can_be_mended_without_an_editor() {
    let sandbox = Sandbox::new();
    write(&sandbox.data.join("config.json"), r#"{"protect": ["data/"]}"#);
    assert!(
        sandbox.run(&["config", "add", "rm.protect", "data/"]).ok().stderr.contains("in the wrong place")
    );
    assert!(stops_a_cleanup(&sandbox));
    sandbox.ok(&["config", "remove", "protect"]);
    assert!(!stops_a_cleanup(&sandbox));
}

#[test]
fn a_pause_switches_off_until_its_end() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install"]);
    sandbox.ok(&["config", "add", "rm.protect", "node_modules"]);
    sandbox.ok(&["off", "context"]);
    assert!(sandbox.ok(&["off", "--for", "30m"]).ends_with(": rm.\n"));
    let end: jiff::Timestamp = sandbox.ok(&["config", "get", "rm.offUntil"]).trim().parse().unwrap();
    assert!((20..=30).contains(&end.duration_since(jiff::Timestamp::now()).as_mins()));
    assert!(!stops_a_cleanup(&sandbox));
    assert_problem(&sandbox, "rm is switched off until");
    sandbox.ok(&["config", "set", "rm.offUntil", "2020-01-01T00:00:00Z"]);
    assert!(stops_a_cleanup(&sandbox));
    for time in ["30", "soon", "0m"] {
        assert_eq!(sandbox.run(&["off", "--for", time]).code, Some(2), "{time}");
    }
}

#[test]
fn protecting_a_pattern_that_matches_nothing_says_so() {
    let sandbox = Sandbox::new();
    write(&sandbox.project.join("data/a.csv"), "1");
    let warned = sandbox.run(&["config", "add", "rm.protect", "data/", "data/,src/"]).ok().stderr;
    assert!(
        warned.contains(r#""data/,src/" matches nothing"#) && !warned.contains(r#""data/" "#),
        "{warned}"
    );
}
