//! `forestall undo` after real hook calls, and what `report` makes of them.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, files_in, run, write};

/// Tells the hook of a command, which is not run. Gives its decision.
fn announce(sandbox: &Sandbox, command: &str) -> Value {
    let mut payload = sandbox.pre_tool_use("Bash", command);
    payload["tool_use_id"] = json!(format!("call-{}", sandbox.log().len()));
    sandbox.hook(&payload)["hookSpecificOutput"]["permissionDecision"].clone()
}

fn delete(sandbox: &Sandbox, name: &str) {
    assert_eq!(announce(sandbox, &format!("rm -r -- {name}")), "ask");
    let path = sandbox.project.join(name);
    fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
}

fn event(sandbox: &Sandbox, name: &str) {
    sandbox.hook(&json!({ "session_id": "session-1", "cwd": sandbox.project, "hook_event_name": name, "prompt": "Go on." }));
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.project.join(name)).unwrap()
}

fn listed(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.run(&["undo", "--list", "--json"]).ok().json()["entries"].as_array().unwrap().clone()
}

#[track_caller]
fn fails(sandbox: &Sandbox, args: &[&str], expected: &str) {
    let ran = sandbox.run(args);
    assert!(ran.code == Some(1) && ran.stderr.contains(expected), "{ran:#?}");
}

#[test]
fn it_lists_shows_and_brings_back_a_deleted_folder() {
    let sandbox = Sandbox::new();
    fails(&sandbox, &["undo"], "no loss to undo");
    write(&sandbox.project.join("drafts/a.md"), "one\n\u{1b}[2J\n");
    write(&sandbox.project.join("drafts/b.md"), "two\n");
    delete(&sandbox, "drafts");
    let entries = listed(&sandbox);
    assert_eq!(
        [&entries[0]["command"], &entries[0]["fate"], &entries[0]["bytes"]],
        [&json!("rm -r -- drafts"), &json!("happened"), &json!(13)]
    );
    assert!(sandbox.ok(&["undo", "--list"]).ends_with("13 B  Bash: rm -r -- drafts\n       drafts/\n"));
    assert!(sandbox.ok(&["undo", "--dry-run"]).ends_with("Would bring back drafts/ (2 files)\n"));
    assert!(
        sandbox.ok(&["undo", "--diff"]).contains("+++ drafts/a.md\n@@ -0,0 +1,2 @@\n+one\n+\\u{1b}[2J\n")
    );
    sandbox.ok(&["undo", "--to", "../elsewhere"]);
    assert_eq!(
        (read(&sandbox, "../elsewhere/drafts/b.md"), files_in(&sandbox.project)),
        ("two\n".into(), vec![])
    );
    assert!(sandbox.ok(&["undo"]).ends_with("Brought back drafts/ (2 files)\n"));
    assert_eq!(
        (read(&sandbox, "drafts/b.md"), &listed(&sandbox)[0]["fate"]),
        ("two\n".into(), &json!("undone"))
    );
    fails(&sandbox, &["undo"], "no loss to undo");
}

#[test]
fn it_takes_ids_and_paths_and_says_how_to_undo_itself() {
    let sandbox = Sandbox::new();
    write(&sandbox.project.join("77"), "old");
    write(&sandbox.project.join("src/keep"), "x");
    delete(&sandbox, "77");
    write(&sandbox.project.join("77"), "new");
    fails(&sandbox, &["undo", "77"], "write `-- 77`");
    fails(&sandbox, &["undo", ""], "not a path");
    let from_below = run(
        sandbox
            .command(&["undo", "../77"])
            .current_dir(sandbox.project.join("src"))
            .env_remove("CLAUDE_PROJECT_DIR"),
        b"",
    )
    .ok();
    assert_eq!(read(&sandbox, "77"), "old");
    sandbox
        .ok(&["undo", from_below.stdout.split(['`', ' ']).find(|word| word.parse::<u8>().is_ok()).unwrap()]);
    assert_eq!(read(&sandbox, "77"), "new");
    fails(&sandbox, &["undo", "--", "77", "never-there"], "no copy of never-there");
    assert_eq!(read(&sandbox, "77"), "old");
}

#[test]
fn undoing_a_move_onto_a_file_brings_both_back() {
    let sandbox = Sandbox::new();
    ["a", "b"].into_iter().for_each(|name| write(&sandbox.project.join(name), format!("text of {name}")));
    assert_eq!(announce(&sandbox, "mv a b"), "ask");
    fs::rename(sandbox.project.join("a"), sandbox.project.join("b")).unwrap();
    sandbox.ok(&["undo"]);
    assert_eq!([read(&sandbox, "a"), read(&sandbox, "b")], ["text of a", "text of b"]);
}

#[test]
fn another_projects_loss_is_listed_with_all_and_not_undone_here() {
    let mut sandbox = Sandbox::new();
    write(&sandbox.project.join("notes.txt"), "text");
    delete(&sandbox, "notes.txt");
    sandbox.project = sandbox.home.join("other");
    fs::create_dir(&sandbox.project).unwrap();
    fails(&sandbox, &["undo"], "no loss to undo");
    assert!(listed(&sandbox).is_empty() && sandbox.ok(&["undo", "--list", "--all"]).contains("notes.txt"));
}

#[test]
fn forgetting_needs_to_be_told_what_and_speaks_korean_too() {
    let mut sandbox = Sandbox::new();
    for name in ["a", "b", "c"] {
        write(&sandbox.project.join(name), name);
        delete(&sandbox, name);
    }
    fails(&sandbox, &["undo", "--forget"], "takes one of");
    fails(&sandbox, &["undo", "--forget", "--all", "a"], "takes one of");
    assert_eq!(sandbox.run(&["undo", "--all"]).code, Some(2));
    assert_eq!(sandbox.ok(&["undo", "--forget", "a"]), "Forgot 1 copy.\n");
    sandbox.ok(&["undo", "--forget", &listed(&sandbox)[0]["id"].to_string()]);
    assert_eq!(listed(&sandbox).len(), 1);
    sandbox.env.push(("LC_ALL", "ko_KR.UTF-8".into()));
    assert_eq!(sandbox.ok(&["undo", "--forget", "--all"]), "모든 사본을 지웠습니다.\n");
    assert!(listed(&sandbox).is_empty());
}

#[test]
fn a_damaged_entry_is_named_and_an_older_loss_is_not_undone_in_its_place() {
    let mut sandbox = Sandbox::new();
    sandbox.env.push(("XDG_STATE_HOME", sandbox.home.join("state").to_str().unwrap().into()));
    for name in ["older", "newer"] {
        write(&sandbox.project.join(name), name);
        delete(&sandbox, name);
    }
    write(&sandbox.home.join("state/forestall/copies/v1/entries/2"), "torn");
    fails(&sandbox, &["undo"], "entry 2 is damaged");
    sandbox.ok(&["undo", "--forget", "2"]);
    sandbox.ok(&["undo"]);
    assert_eq!(files_in(&sandbox.project), [sandbox.project.join("older")]);
}

#[test]
fn fifty_hooks_at_once_keep_fifty_files() {
    let sandbox = Sandbox::new();
    let names: Vec<_> = (0..50).map(|number| format!("file-{number}")).collect();
    names.iter().for_each(|name| write(&sandbox.project.join(name), name));
    let start = |_| sandbox.command(&["hook"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut hooks: Vec<_> = names.iter().map(start).collect();
    for (hook, name) in hooks.iter_mut().zip(&names) {
        let payload = sandbox.pre_tool_use("Bash", &format!("rm {name}")).to_string();
        hook.stdin.take().unwrap().write_all(payload.as_bytes()).unwrap();
    }
    hooks.into_iter().for_each(|hook| assert!(hook.wait_with_output().unwrap().status.success()));
    // On a busy machine one may run out of time, and then its entry says so.
    let copied = listed(&sandbox).into_iter().filter(|entry| entry["items"][0]["copied"] == true).count();
    names.iter().for_each(|name| fs::remove_file(sandbox.project.join(name)).unwrap());
    sandbox.run(&["undo", "."]);
    assert_eq!((listed(&sandbox).len(), files_in(&sandbox.project).len()), (50, copied));
    assert!(
        copied > 0
            && files_in(&sandbox.project)
                .iter()
                .all(|file| file.ends_with(fs::read_to_string(file).unwrap()))
    );
}

#[test]
fn report_says_what_became_of_repeated_asks_and_its_line_ends_them() {
    let sandbox = Sandbox::new();
    for number in 1..=4 {
        write(&sandbox.project.join(format!("run-{number}.csv")), format!("result {number}"));
    }
    event(&sandbox, "UserPromptSubmit");
    assert_eq!(announce(&sandbox, "rm run-1.csv"), "ask");
    delete(&sandbox, "run-2.csv");
    delete(&sandbox, "run-3.csv");
    event(&sandbox, "Stop");
    sandbox.ok(&["undo"]);
    let deletes = &sandbox.run(&["report", "--json"]).ok().json()["deletes"];
    assert_eq!([0, 1, 2].map(|at| deletes["items"][at]["then"].clone()), ["declined", "approved", "undone"]);
    let (said, line) = (sandbox.ok(&["report"]), deletes["repeats"][0]["config"].as_str().unwrap());
    assert!(said.contains("3 times (2 approved, 1 declined, 1 undone)") && said.contains(line), "{said}");
    let words = shlex::split(line).unwrap();
    sandbox.ok(&words[1..].iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(announce(&sandbox, "rm run-4.csv"), Value::Null);
}

#[test]
fn an_ask_without_an_id_does_not_take_the_outcome_of_another_call() {
    let sandbox = Sandbox::new();
    write(&sandbox.project.join("notes.txt"), "the only copy");
    event(&sandbox, "UserPromptSubmit");
    for command in ["rm notes.txt", "dropdb shop"] {
        let mut payload = sandbox.pre_tool_use("Bash", command);
        payload.as_object_mut().unwrap().remove("tool_use_id");
        sandbox.hook(&payload);
    }
    fs::remove_file(sandbox.project.join("notes.txt")).unwrap();
    event(&sandbox, "Stop");
    let deletes = &sandbox.run(&["report", "--json"]).ok().json()["deletes"];
    assert_eq!([0, 1].map(|at| deletes["items"][at]["then"].clone()), ["approved", "unknown"]);
}

#[test]
fn a_loss_that_no_call_explains_lists_only_the_file_and_does_not_guess_how_it_went() {
    let sandbox = Sandbox::new();
    ["drafts/a.md", "drafts/b.md"].iter().for_each(|name| write(&sandbox.project.join(name), name));
    event(&sandbox, "UserPromptSubmit");
    fs::remove_file(sandbox.project.join("drafts/b.md")).unwrap();
    event(&sandbox, "Stop");
    let items = listed(&sandbox)[0]["items"].as_array().unwrap().clone();
    assert!(matches!(&items[..], [item] if item["loss"] == "unknown" && item["kind"] == "file"), "{items:?}");
}

#[test]
fn uninstall_says_that_the_copies_stay() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install"]);
    write(&sandbox.project.join(".env"), "KEY=1");
    delete(&sandbox, ".env");
    assert!(sandbox.ok(&["uninstall"]).contains("forestall undo --forget --all"));
}
