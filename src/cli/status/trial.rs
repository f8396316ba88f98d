//! Runs a registered hook on a sample delete, as its host would. Nothing is deleted.

use std::io;
use std::process::Command;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::child;
use crate::host::settings::{Invocation, Layout, TIMEOUT_SECONDS};
use crate::store::{Home, KEY_VARIABLE, RmConfig};

const SAMPLE_FILE: &str = "forestall-sample.txt";

#[derive(Serialize)]
pub struct Trial {
    pub ok: bool,
    pub detail: String,
}

pub fn run(host: &Layout, hook: &Invocation, config: &RmConfig) -> Trial {
    let program = &hook.program;
    let failed = |what: String| Trial { ok: false, detail: format!("{program} {what}") };
    match answer(host, hook, config) {
        Ok((true, answer)) if stops_the_delete(&answer) => {
            Trial { ok: true, detail: "the registered command stopped a sample delete".into() }
        }
        Ok((true, _)) if !config.disposable.is_empty() => {
            failed("let a sample delete through; rm.disposable may match everything".into())
        }
        Ok((true, _)) => failed("let a sample delete through".into()),
        Ok((false, _)) => failed("exited with an error".into()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => failed("is missing".into()),
        Err(error) if error.kind() == io::ErrorKind::TimedOut => failed("did not answer in time".into()),
        Err(error) => failed(format!("could not be tried: {error}")),
    }
}

/// Whether the hook exited 0, and what it printed.
fn answer(host: &Layout, hook: &Invocation, config: &RmConfig) -> io::Result<(bool, Value)> {
    let scratch = tempfile::tempdir().map_err(io::Error::other)?;
    let project = scratch.path().join("project");
    std::fs::create_dir(&project)?;
    std::fs::write(project.join(SAMPLE_FILE), "Work that git has never seen.\n")?;
    // A folder of its own keeps the trial out of the user's log and store of copies, and away from Jev.
    let home = Home::at(scratch.path().join("data"));
    std::fs::create_dir(home.folder())?;
    std::fs::write(home.config_file(), json!({ "rm": { "disposable": config.disposable } }).to_string())?;

    let mut command = Command::new(&hook.program);
    // The plugin would leave the call to an installed hook, which is not the one on trial.
    command.args(hook.args.iter().filter(|argument| *argument != "--plugin")).current_dir(&project);
    // A project is never temp.
    command.env("CLAUDE_PROJECT_DIR", &project).env("FORESTALL_HOME", home.folder());
    command.env_remove(KEY_VARIABLE);
    let payload = (host.sample)(&format!("rm {SAMPLE_FILE}"), &project).to_string();
    let (status, output) =
        child::run(&mut command, payload.into_bytes(), Duration::from_secs(TIMEOUT_SECONDS))?;
    Ok((status.success(), serde_json::from_slice(&output).unwrap_or_default()))
}

/// Hosts differ in where the decision goes, but all spell it the same.
fn stops_the_delete(answer: &Value) -> bool {
    match answer {
        Value::Object(members) => members.values().any(stops_the_delete),
        decision => decision == "ask" || decision == "deny",
    }
}
