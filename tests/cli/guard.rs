//! `hook` and `analyze` on a real disk, with real git.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, files_in, run, write};

fn git(sandbox: &Sandbox, line: &str) {
    let identity =
        ["-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "protocol.file.allow=always"];
    run(sandbox.program("git").args(identity).args(line.split(' ')), b"").ok();
}

fn checkout() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in
        [(".gitignore", "dist/\n.env\n"), ("src/a.rs", "a"), ("docs/b.md", "b"), ("dist/app.js", "built")]
    {
        write(&sandbox.project.join(name), text);
    }
    ["init -q", "add .", "commit -q -m start"].iter().for_each(|line| git(&sandbox, line));
    write(&sandbox.project.join("src/a.rs"), "changed");
    sandbox
}

fn decision(sandbox: &Sandbox, command: &str) -> String {
    let answer = sandbox.hook(&sandbox.pre_tool_use("Bash", command));
    answer["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("pass").to_owned()
}

#[test]
fn the_hook_passes_asks_and_denies() {
    let sandbox = checkout();
    assert_eq!(sandbox.hook(&sandbox.pre_tool_use("Bash", "rm -rf dist")), Value::Null);
    let reason = "Would delete src/ (1 file, 7 B): 1 changed file is not in git\n\
        Nothing has run yet. If you are the agent, this was not approved: go on without this step, and tell the person.\n\
        A copy is kept: `forestall undo` brings it back.";
    let ask = json!({"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": reason});
    for tool in ["Bash", "Monitor"] {
        assert_eq!(
            sandbox.hook(&sandbox.pre_tool_use(tool, "rm -rf src")),
            json!({"hookSpecificOutput": ask})
        );
    }
    assert_eq!(decision(&sandbox, "rm -rf \"$OUT\"/*"), "deny");
    assert_eq!(sandbox.hook(&sandbox.pre_tool_use("Write", "rm -rf src")), Value::Null);
    let logged: Vec<Value> = sandbox.log().iter().map(|line| line["decision"].clone()).collect();
    assert_eq!(logged, ["ask", "ask", "deny"]);
}

#[test]
fn bad_input_gets_silence_and_exit_0() {
    let sandbox = Sandbox::new();
    let deep = format!("{}1{}", r#"{"a":"#.repeat(100_000), "}".repeat(100_000));
    let inputs: [&[u8]; 7] = [
        b"",
        b"[]",
        b"{not json",
        b"\xff\xfe\0",
        br#"{"tool_name":"Bash"}"#,
        br#"{"tool_name":"Bash","tool_input":{"command":7}}"#,
        deep.as_bytes(),
    ];
    for input in inputs {
        let ran = run(&mut sandbox.command(&["hook"]), input).ok();
        assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("", ""));
    }
}

#[test]
fn odd_flags_and_odd_text_do_not_switch_the_guard_off() {
    let sandbox = checkout();
    let payload = sandbox.pre_tool_use("Bash", "rm -rf src # HALF").to_string().replace("HALF", r"\ud83d");
    let ran = run(&mut sandbox.command(&["hook", "--no-such-flag", "x"]), payload.as_bytes()).ok();
    assert_eq!(ran.json()["hookSpecificOutput"]["permissionDecision"], "ask");
}

#[test]
fn the_hook_does_not_wait_for_its_input_to_close() {
    let sandbox = checkout();
    for (input, is_answered) in
        [(sandbox.pre_tool_use("Bash", "rm -rf src").to_string(), true), ("{\"a\":".to_owned(), false)]
    {
        let mut child =
            sandbox.command(&["hook"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut held_open = child.stdin.take().unwrap();
        held_open.write_all(input.as_bytes()).unwrap();
        let answer = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert_eq!(answer.is_some(), is_answered);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn uncommitted_work_in_a_linked_worktree_is_not_temp() {
    let sandbox = checkout();
    git(&sandbox, "worktree add -q ../../tmp/tree");
    assert_eq!(decision(&sandbox, "rm -rf \"$TMPDIR/tree\""), "pass");
    write(&sandbox.root.join("tmp/tree/src/new.rs"), "work");
    assert_eq!(decision(&sandbox, "rm -rf \"$TMPDIR/tree\""), "ask");
    assert_eq!(decision(&sandbox, "rm -rf \"$TMPDIR/tree/docs\""), "pass");
}

#[test]
fn recoverable_is_certain() {
    let hidden_edit = |flag: &'static str| {
        move |sandbox: &Sandbox| {
            git(sandbox, &format!("update-index {flag} docs/b.md"));
            write(&sandbox.project.join("docs/b.md"), "c");
        }
    };
    type Step<'a> = &'a dyn Fn(&Sandbox);
    let doubts: [(&str, Step); 6] = [
        ("staged", &|sandbox| {
            write(&sandbox.project.join("docs/b.md"), "staged");
            git(sandbox, "add docs");
        }),
        ("assume-unchanged", &hidden_edit("--assume-unchanged")),
        ("skip-worktree", &hidden_edit("--skip-worktree")),
        ("ignored", &|sandbox| write(&sandbox.project.join("docs/.env"), "KEY=1")),
        ("nested", &|sandbox| git(sandbox, "clone -q . docs/inner")),
        ("submodule", &|sandbox| {
            ["submodule -q add ./ docs/module", "commit -q -m module"]
                .iter()
                .for_each(|line| git(sandbox, line))
        }),
    ];
    for (name, raise_doubt) in doubts {
        let sandbox = checkout();
        sandbox.set_config(&json!({"version": 2, "rm": {"recoverable": true}}));
        assert_eq!(decision(&sandbox, "rm -r docs"), "pass", "{name}");
        raise_doubt(&sandbox);
        assert_eq!(decision(&sandbox, "rm -r docs"), "ask", "{name}");
    }
}

#[test]
fn a_project_file_can_protect_but_not_loosen() {
    let sandbox = checkout();
    let settings = json!({"rm": {"protect": ["dist/*.js"], "disposable": ["src"], "enabled": false}});
    write(&sandbox.project.join(".forestall.json"), settings.to_string());
    assert_eq!([decision(&sandbox, "rm -r dist"), decision(&sandbox, "rm -r src")], ["ask", "ask"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_and_a_fifo_get_an_answer() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = checkout();
    write(&sandbox.project.join(std::ffi::OsStr::from_bytes(b"caf\xe9.txt")), "x");
    run(sandbox.program("mkfifo").arg("pipe.sh"), b"").ok();
    for command in ["rm caf*", r"rm $'caf\xe9.txt'"] {
        let answer = sandbox.hook(&sandbox.pre_tool_use("Bash", command));
        assert_eq!(
            answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap().lines().next(),
            Some(r"Would delete caf\xE9.txt (1 B, changed just now): 1 new file is not in git")
        );
    }
    assert_eq!(decision(&sandbox, "sh pipe.sh; source pipe.sh; ./pipe.sh"), "pass");
}

#[test]
fn analyze_prints_json_and_writes_nothing() {
    let sandbox = checkout();
    let object =
        run(&mut sandbox.command(&["analyze", "--json", "--cwd", "src", "-"]), b"rm a.rs $X").ok().json();
    assert_eq!(
        [&object["decision"], &object["parser"], &object["targets"][0]["class"]],
        ["deny", "builtin", "real"]
    );
    assert_eq!(object["targets"][0]["path"], json!(sandbox.project.join("src").join("a.rs")));
    assert_eq!(object["unresolved"][0]["span"], json!({"start": 8, "end": 10}));
    assert_eq!(object["unresolved"][0]["code"], "unknown-variable");
    assert_eq!(files_in(&sandbox.claude), Vec::<std::path::PathBuf>::new());
}

#[test]
fn analyze_underlines_what_is_unknown() {
    let page =
        run(&mut checkout().command(&["analyze", "-"]), "rm -r 설명 \"$OUT\"/x".as_bytes()).ok().stdout;
    assert!(page.starts_with("deny: ") && !page.contains('\u{1b}'), "{page}");
    assert!(page.contains("\n  rm -r 설명 \"$OUT\"/x\n              ^^^^ OUT is not set"), "{page}");
}

#[test]
fn a_batch_gets_one_answer_a_line() {
    let lines = "{\"shell\":\"bash\",\"command\":\"rm -r src\"}\r\nnonsense\n\n{\"shell\":\"bash\",\"command\":\"echo (\"}";
    let output = run(&mut checkout().command(&["analyze", "--batch"]), lines.as_bytes()).ok().stdout;
    let objects: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(objects.len(), 3);
    assert_eq!(objects[0]["decision"], "ask");
    assert!(objects[1]["error"].as_str().unwrap().starts_with("line 2 "));
    assert_eq!([&objects[2]["decision"], &objects[2]["parser"]], ["pass", "none"]);
}

#[test]
fn analyze_shows_a_tree_and_refuses_bad_usage() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["analyze", "--ast", "ls"]).ok().json()["span"], json!({"start": 0, "end": 2}));
    for usage in [&["analyze"][..], &["analyze", "--shell", "fish", "ls"], &["analyze", "--batch", "ls"]] {
        assert_eq!(sandbox.run(usage).code, Some(2), "{usage:?}");
    }
}

#[test]
fn a_control_character_in_a_name_is_escaped_in_json() {
    let sandbox = Sandbox::new();
    let printed = sandbox.ok(&["analyze", "--json", "rm $'a\\x7f\\u009b'"]);
    assert!(printed.contains(r#"a\u007f\u009b""#), "{printed}");
}
