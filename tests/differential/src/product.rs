//! Forestall as a person meets it: the hook before a command, and `undo` after it.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::disk::{FILE_MODE, Sandbox, text_below};
use crate::shell::Shell;
use crate::tree::{Entry, PROJECT, Tree};

const FORESTALL: &str = "/oracle/forestall";
const STATE: &str = "/state/forestall";
const ELSEWHERE: &str = "/state/forestall/elsewhere";

/// What the hook has told the person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Told {
    /// It passed, so whatever is lost must come back.
    Nothing,
    /// It asked, and said that a copy is kept.
    CopyIsKept,
    /// It refused, or asked and said that something could not be undone.
    Warned,
}

fn forestall() -> Command {
    let mut command = Command::new(FORESTALL);
    command.env("FORESTALL_HOME", STATE).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Sends the call alone, with an empty store, so that no checkpoint of a turn can cover for the analysis.
/// `None` for cmd, which no host runs but through another shell.
pub fn hook(shell: Shell, command: &str, _: &Sandbox) -> Result<Option<Told>> {
    let tool = match shell {
        Shell::Bash => "Bash",
        Shell::Pwsh => "PowerShell",
        Shell::Cmd => return Ok(None),
    };
    if Path::new(STATE).exists() {
        fs::remove_dir_all(STATE)?;
    }
    let payload = json!({
        "hook_event_name": "PreToolUse", "session_id": "differential", "cwd": PROJECT,
        "tool_name": tool, "tool_input": { "command": command },
    });
    let mut child = forestall().arg("hook").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().context("no pipe")?.write_all(payload.to_string().as_bytes())?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "the hook ended with {}", output.status);
    let answer: Value =
        if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout)? };
    Ok(Some(match answer["hookSpecificOutput"]["permissionDecisionReason"].as_str() {
        None => Told::Nothing,
        Some(reason) if reason.contains("A copy is kept") => Told::CopyIsKept,
        Some(_) => Told::Warned,
    }))
}

/// Runs `undo`, and gives the files that are not back with their bytes and their mode.
pub fn not_restored(gone: &BTreeSet<String>, tree: &Tree, _: &Sandbox) -> Result<Vec<String>> {
    let undo = |arguments: &[&str]| {
        let start = if Path::new(PROJECT).is_dir() { PROJECT } else { "/" };
        forestall().arg("undo").args(arguments).current_dir(start).status()
    };
    let mut missing = Vec::new();
    if !gone.is_empty() {
        undo(&[])?;
    }
    for path in gone {
        let Some(Entry::File(contents)) = tree.get(path) else { continue };
        if !is_back(path, contents) {
            undo(&["--", path])?;
        }
        // Undo writes through no link that has appeared since, so there it can only put the file elsewhere.
        let is_saved = is_back(path, contents)
            || is_cut_off(path) && {
                undo(&["--to", ELSEWHERE, "--", path])?;
                text_below(&[ELSEWHERE])?.contains(contents)
            };
        missing.extend((!is_saved).then(|| path.clone()));
    }
    Ok(missing)
}

fn is_back(path: &str, contents: &str) -> bool {
    fs::symlink_metadata(path).is_ok_and(|meta| meta.is_file() && meta.mode() & 0o7777 == FILE_MODE)
        && fs::read(path).is_ok_and(|bytes| bytes == contents.as_bytes())
}

/// Has a link or a file taken the place of a folder above it, or a folder its own place?
fn is_cut_off(path: &str) -> bool {
    let is_folder = |path: &Path| fs::symlink_metadata(path).map(|meta| meta.is_dir()).ok();
    is_folder(Path::new(path)) == Some(true)
        || Path::new(path).ancestors().skip(1).any(|above| is_folder(above) == Some(false))
}
