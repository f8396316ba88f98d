//! The user's settings file is precious: one test for each way in which an installer could damage it.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{BINARY, Sandbox, files_in, read_json, write};

pub const THEIRS: &str = r#"{
    "model": "opus",
    "hooks": {
        "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }],
        "PreToolUse": [
            { "matcher": "Bash", "hooks": [{ "type": "command", "command": "/opt/forestall/audit.sh hook" }] },
            { "matcher": "Edit", "hooks": [] }
        ]
    },
    "env": { "CLAUDE_CODE_PLUGIN_DIRS": "/mods/mine", "NAME": "caf\u00e9 한글" },
    "statusLine": { "type": "command", "command": "echo mine", "padding": 2, "note": "" },
    "big": 123456789012345678901234567890,
    "ratio": 1.10
}
"#;

pub fn with_settings(contents: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    write(&sandbox.settings_file(), contents);
    sandbox
}

pub const MATCHER: &str = "Bash|PowerShell|Write|Edit|MultiEdit|NotebookEdit|ExitWorktree";

/// The entry that `install` registers.
pub fn our_entry() -> Value {
    json!({ "type": "command", "command": BINARY.replace('\\', "/"), "args": ["hook"], "timeout": 15 })
}

fn text(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.settings_file()).unwrap()
}

fn backups(sandbox: &Sandbox) -> Vec<Vec<u8>> {
    files_in(&sandbox.claude.join("backups")).iter().map(|path| fs::read(path).unwrap()).collect()
}

#[test]
fn a_first_install_registers_the_exec_form() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install"]);
    let group = json!([{ "hooks": [our_entry()] }]);
    let guard = json!([{ "matcher": MATCHER, "hooks": [our_entry()] }]);
    assert_eq!(
        sandbox.settings()["hooks"],
        json!({ "PreToolUse": guard, "SessionStart": group, "UserPromptSubmit": group, "Stop": group, "SessionEnd": group })
    );
    assert_eq!(read_json(&sandbox.data.join("config.json")), json!({ "version": 2 }));
    assert!(backups(&sandbox).is_empty());
    sandbox.ok(&["uninstall"]);
    assert_eq!(sandbox.settings(), json!({}));
}

#[test]
fn without_claude_config_dir_the_file_is_in_the_home_folder() {
    let mut sandbox = Sandbox::new();
    sandbox.env.push(("CLAUDE_CONFIG_DIR", String::new()));
    sandbox.ok(&["install", "rm"]);
    assert!(read_json(&sandbox.home.join(".claude/settings.json"))["hooks"]["PreToolUse"].is_array());
    assert!(sandbox.home.join(".claude/forestall/config.json").exists());
}

#[test]
fn other_keys_and_hooks_keep_their_order() {
    let sandbox = with_settings(THEIRS);
    let before = sandbox.settings();
    sandbox.ok(&["install"]);
    let after = sandbox.settings();
    let keys = |value: &Value| value.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert!(keys(&after).starts_with(&keys(&before)));
    assert_eq!(
        keys(&after["hooks"]),
        ["Stop", "PreToolUse", "SessionStart", "UserPromptSubmit", "SessionEnd"]
    );
    for event in ["Stop", "PreToolUse"] {
        let (ours, theirs) = after["hooks"][event].as_array().unwrap().split_last().unwrap();
        assert_eq!(theirs, before["hooks"][event].as_array().unwrap());
        assert_eq!(ours["hooks"], json!([our_entry()]));
    }
}

#[test]
fn install_then_uninstall_gives_the_same_bytes() {
    let with_empties = [
        r#"{"hooks":{},"env":{},"pluginConfigs":{},"statusLine":null}"#,
        r#"{"hooks":{"Stop":[],"Other":[]},"env":{"CLAUDE_CODE_PLUGIN_DIRS":""}}"#,
        r#"{"hooks":null}"#,
    ];
    let crlf_and_tabs = THEIRS.replace('\n', "\r\n").replace("    ", "\t");
    for original in [THEIRS, &crlf_and_tabs].into_iter().chain(with_empties) {
        let sandbox = with_settings(original);
        for display in ["mod", "statusline", "message", "statusline"] {
            sandbox.ok(&["install", "--display", display]);
        }
        assert_ne!(text(&sandbox), original);
        sandbox.ok(&["uninstall", "rm"]);
        sandbox.ok(&["uninstall"]);
        assert_eq!(text(&sandbox), original);
    }
}

#[test]
fn each_change_gets_a_backup_and_no_change_gets_no_write() {
    let sandbox = with_settings(THEIRS);
    sandbox.ok(&["uninstall"]);
    assert_eq!(files_in(&sandbox.claude), [sandbox.settings_file()]);

    sandbox.ok(&["install"]);
    let installed = text(&sandbox);
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    fs::File::options().write(true).open(sandbox.settings_file()).unwrap().set_modified(long_ago).unwrap();
    assert!(sandbox.ok(&["install"]).contains("needed no change"));
    assert_eq!(fs::metadata(sandbox.settings_file()).unwrap().modified().unwrap(), long_ago);

    sandbox.ok(&["uninstall"]);
    assert_eq!(backups(&sandbox), [THEIRS.as_bytes(), installed.as_bytes()]);
}

#[test]
fn a_dry_run_writes_nothing() {
    let sandbox = with_settings(THEIRS);
    let said = sandbox.ok(&["install", "--dry-run", "--lang", "ko", "--display", "statusline"]);
    assert!(said.contains("PreToolUse: ") && said.contains("would change: hooks, statusLine."), "{said}");
    assert_eq!((files_in(&sandbox.claude), text(&sandbox)), (vec![sandbox.settings_file()], THEIRS.into()));
}

#[test]
fn a_bom_crlf_utf16_or_an_empty_file_is_read() {
    let source = "\u{feff}{\r\n  \"name\": \"한글\"\r\n}\r\n";
    let utf16 = |bytes_of: fn(u16) -> [u8; 2]| source.encode_utf16().flat_map(bytes_of).collect::<Vec<_>>();
    for bytes in [source.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let sandbox = with_settings(&bytes);
        sandbox.ok(&["install", "rm"]);
        assert_eq!(sandbox.settings()["name"], "한글");
        assert_eq!(text(&sandbox).matches('\n').count(), text(&sandbox).matches("\r\n").count());
        assert_eq!(backups(&sandbox), [bytes]);
    }
    for empty in ["", " \r\n", "\u{feff}"] {
        let sandbox = with_settings(empty);
        sandbox.ok(&["install", "rm"]);
        assert_eq!(sandbox.settings()["hooks"]["PreToolUse"][0]["hooks"][0], our_entry());
    }
}

#[test]
fn a_file_that_cannot_be_understood_is_left_alone() {
    let cases: [(&[u8], &str); 7] = [
        (b"{\n  \"a\": 1,\n}", "settings.json, line 3"),
        (b"{\n  // mine\n}", "settings.json, line 2"),
        (b"{\n\"a\": \"caf\xe9\"}", "settings.json, line 2"),
        (b"[]", "settings.json, line 1"),
        (br#"{"hooks": [1]}"#, "settings.json: `hooks` should be an object"),
        (br#"{"hooks": {"Stop": {"a": 1}}}"#, "settings.json: `hooks.Stop` should be a list"),
        (br#"{"env": {"CLAUDE_CODE_PLUGIN_DIRS": ["a"]}}"#, "`env.CLAUDE_CODE_PLUGIN_DIRS` should be text"),
    ];
    for (bytes, message) in cases {
        let sandbox = with_settings(bytes);
        let ran = sandbox.run(&["install"]);
        assert!(ran.code == Some(1) && ran.stderr.contains(message), "{ran:#?}");
        sandbox.run(&["uninstall"]);
        assert_eq!(fs::read(sandbox.settings_file()).unwrap(), bytes);
        assert_eq!(files_in(&sandbox.claude), [sandbox.settings_file()]);
    }
}

#[test]
fn a_read_only_file_is_left_alone() {
    let sandbox = with_settings(THEIRS);
    let mut permissions = fs::metadata(sandbox.settings_file()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.settings_file(), permissions).unwrap();
    let ran = sandbox.run(&["install"]);
    assert!(ran.code == Some(1) && ran.stderr.contains("is read-only"), "{ran:#?}");
    assert_eq!(text(&sandbox), THEIRS);
}

#[test]
fn parallel_installs_lose_nothing() {
    let sandbox = with_settings(THEIRS);
    let runs = [&["rm"][..], &["context"], &["rm", "--lang", "ko"], &["context", "--display", "statusline"]];
    let start = |args: &&[&str]| {
        sandbox.command(&["install"]).args(*args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut child in runs.iter().chain(&runs).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(text(&sandbox).matches(r#""hook""#).count(), 5);
    let config = read_json(&sandbox.data.join("config.json"));
    assert_eq!(config, json!({ "version": 2, "lang": "ko", "display": "statusline" }));
    sandbox.ok(&["uninstall"]);
    assert_eq!(text(&sandbox), THEIRS);
}

#[test]
fn an_entry_of_a_moved_binary_is_updated_in_place() {
    let old =
        json!({ "type": "command", "command": "/gone/forestall hook", "timeout": 60, "onFailure": "block" });
    let theirs = json!({ "type": "command", "command": "true" });
    let groups = json!([
        { "matcher": MATCHER, "hooks": [old, theirs] },
        { "matcher": "Bash", "hooks": [old] },
    ]);
    let sandbox = with_settings(json!({ "hooks": { "PreToolUse": groups } }).to_string());
    sandbox.ok(&["install", "rm"]);
    let mut updated = our_entry();
    (updated["timeout"], updated["onFailure"]) = (json!(60), json!("block"));
    let left = |entries| json!([{ "matcher": MATCHER, "hooks": entries }]);
    assert_eq!(sandbox.settings()["hooks"]["PreToolUse"], left(json!([updated, theirs])));
    sandbox.ok(&["uninstall"]);
    assert_eq!(sandbox.settings(), json!({ "hooks": { "PreToolUse": left(json!([theirs])) } }));
}

#[test]
fn an_entry_that_lacks_the_file_tools_gains_them_and_keeps_the_users_keys() {
    let mut entry = our_entry();
    entry["onFailure"] = json!("block");
    let under = |matcher| json!([{ "matcher": matcher, "hooks": [entry] }]);
    let sandbox = with_settings(json!({ "hooks": { "PreToolUse": under("Bash|PowerShell") } }).to_string());
    sandbox.ok(&["install", "receipt"]);
    assert_eq!(sandbox.settings()["hooks"]["PreToolUse"], under(MATCHER));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::sandbox::{Ran, run};

    #[test]
    fn a_symlink_stays_a_symlink_and_the_mode_is_kept() {
        for mode in [0o600, 0o664] {
            let sandbox = Sandbox::new();
            let real = sandbox.home.join("dotfiles/claude.json");
            write(&real, THEIRS);
            fs::set_permissions(&real, fs::Permissions::from_mode(mode)).unwrap();
            fs::create_dir(&sandbox.claude).unwrap();
            symlink("../dotfiles/claude.json", sandbox.settings_file()).unwrap();
            sandbox.ok(&["install"]);
            assert!(sandbox.settings_file().is_symlink());
            assert!(read_json(&real)["hooks"]["SessionEnd"].is_array());
            let mode_of = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
            assert_eq!(mode_of(real), mode);
            assert_eq!(mode_of(files_in(&sandbox.claude.join("backups")).remove(0)), 0o600);
        }
    }

    #[test]
    fn a_link_to_a_file_that_is_not_there_yet_is_followed() {
        let sandbox = Sandbox::new();
        fs::create_dir(&sandbox.claude).unwrap();
        symlink(sandbox.home.join("new.json"), sandbox.settings_file()).unwrap();
        sandbox.ok(&["install", "rm"]);
        assert!(sandbox.settings_file().is_symlink() && sandbox.home.join("new.json").is_file());
    }

    /// The kernel stops any write at `blocks` × 512 bytes: with a fatal signal, or with an error if `prelude`
    /// ignores the signal.
    fn install_with_size_limit(sandbox: &Sandbox, prelude: &str, blocks: usize) -> Ran {
        let script =
            format!("{prelude} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" install --display statusline");
        run(sandbox.program("sh").args(["-c", &script, BINARY]), b"")
    }

    #[test]
    fn a_kill_or_a_full_disk_in_mid_write_leaves_the_old_file() {
        for (prelude, code) in [("", None), ("trap '' XFSZ;", Some(1))] {
            // Exactly two blocks, so that the limits cut the saved status line, the backup and the new file.
            let original = format!("{THEIRS:1024}").chars().take(1020).collect::<String>();
            assert_eq!(original.len(), 1024);
            let sandbox = with_settings(&original);
            for blocks in 0..=2 {
                let ran = install_with_size_limit(&sandbox, prelude, blocks);
                assert_eq!(ran.code, code, "{ran:#?}");
                assert_eq!(text(&sandbox), original);
            }
            assert_eq!(backups(&sandbox), [original.as_bytes()]);
            sandbox.ok(&["install", "--display", "statusline"]);
            sandbox.ok(&["uninstall"]);
            assert_eq!(text(&sandbox), original);
            assert_eq!(files_in(&sandbox.claude).len(), 3, "a draft was left behind");
        }
    }

    #[test]
    fn a_path_with_spaces_and_quotes_is_registered_as_started() {
        let sandbox = with_settings(THEIRS);
        let link = sandbox.home.join("O'Neil $bin/forestall");
        fs::create_dir(link.parent().unwrap()).unwrap();
        symlink(BINARY, &link).unwrap();
        run(sandbox.program(&link).args(["install", "--display", "statusline"]), b"").ok();
        let settings = sandbox.settings();
        assert_eq!(settings["hooks"]["PreToolUse"][2]["hooks"][0]["command"], json!(link));
        let line = settings["statusLine"]["command"].as_str().unwrap();
        assert_eq!(run(sandbox.program("sh").args(["-c", line]), b"{}").ok().stdout, "mine\n");
    }
}
