//! `forestall hook`. It always exits 0, because to a host any other status means something else.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use serde_json::Value;

use crate::host::claude::marketplace;
use crate::host::{self, input};

#[derive(clap::Args)]
pub struct Args {
    /// The agent that is calling: claude, codex, gemini, copilot, cursor, opencode or pi [default: told from the payload]
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// Given by the Claude Code plugin: say nothing where a hook from `forestall install` answers
    #[arg(long)]
    plugin: bool,
}

impl Args {
    /// `None` if this is not the hook, or help is wanted. Unknown arguments are ignored:
    /// an entry written for another version must not block every command.
    pub fn from_process() -> Option<Self> {
        let mut arguments = std::env::args_os().skip(1);
        if arguments.next()? != "hook" {
            return None;
        }
        let mut arguments = arguments.map(|argument| argument.to_string_lossy().into_owned());
        let (mut host, mut plugin) = (None, false);
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "-h" | "--help" => return None,
                "--plugin" => plugin = true,
                "--host" => host = arguments.next(),
                _ => host = argument.strip_prefix("--host=").map(str::to_owned).or(host),
            }
        }
        Some(Self { host, plugin })
    }
}

pub fn run(args: &Args) -> ExitCode {
    let is_ours = |payload: &Value| !(args.plugin && marketplace::is_answered_by_install(payload));
    quietly(|| input::payload().filter(is_ours).map_or((), |payload| respond(args.host.as_deref(), &payload)))
}

/// Answers a payload that is piped to the bare binary, if that is how it was started. Copilot runs Claude
/// Code's entries without their `args`, and a usage error would make it refuse every command.
pub fn run_if_bare() -> Option<ExitCode> {
    let is_bare = std::env::args_os().len() == 1 && !std::io::stdin().is_terminal();
    let payload = is_bare.then(input::payload)??;
    Some(quietly(|| respond(None, &payload)))
}

fn quietly(work: impl FnOnce() + std::panic::UnwindSafe) -> ExitCode {
    // Some hosts read standard error as an answer.
    std::panic::set_hook(Box::new(|_| {}));
    drop(std::panic::catch_unwind(work));
    ExitCode::SUCCESS
}

fn respond(host: Option<&str>, payload: &Value) {
    host::respond(host, payload, |reply| drop(std::io::stdout().write_all(format!("{reply}\n").as_bytes())));
}
