//! Commands and terminal output.

mod analyze;
mod child;
mod config;
mod helpers;
mod here;
mod hook;
mod judgment;
mod key;
mod plugin;
mod report;
mod route;
mod setup;
mod status;
mod status_line;
mod terminal;
mod undo;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::setup::{install, switch, uninstall};
use self::terminal::{Failure, Outcome};
use crate::store::Home;

/// Stops coding agents from destroying files by mistake.
#[derive(Parser)]
#[command(
    name = "forestall",
    version,
    after_help = "Start with `forestall install`, then `forestall status`."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Register the hooks with an agent, and switch helpers on
    Install(install::Args),
    /// Take our entries out of an agent's settings
    Uninstall(uninstall::Args),
    /// Switch helpers on, at once
    On(switch::Args),
    /// Switch helpers off, at once, and leave them installed
    Off(switch::OffArgs),
    /// Show or change a setting, such as the paths to protect
    #[command(subcommand)]
    Config(config::Command),
    /// Show what is installed and on, and try the guard on a sample delete
    Status(status::Args),
    /// Bring back what a call destroyed, or list and forget the copies
    Undo(undo::Args),
    /// List recent advice, and the deletes that were asked about, denied and lifted
    Report(report::Args),
    /// Ask for a TypeSafe API key, check it and save it
    Key,
    /// Show what a command would destroy, without running it
    Analyze(analyze::Args),
    /// Show which model the route helper would choose for a request
    Route(route::Args),
    /// Answer one hook payload, read from standard input
    Hook(hook::Args),
    /// Print a script that completes these commands in your shell
    Completions { shell: clap_complete::Shell },
    /// Print Claude Code's status line
    #[command(hide = true)]
    Statusline,
    /// Answer one event of the Claude Code mod, read from standard input
    #[command(hide = true)]
    Mod,
}

/// Runs the `forestall` command line on this process's arguments.
pub fn run() -> ExitCode {
    // The hook runs before every shell command, and clap would be a good part of its time.
    if let Some(args) = hook::Args::from_process() {
        return hook::run(&args);
    }
    if let Some(code) = hook::run_if_bare() {
        return code;
    }
    match Cli::parse().command {
        Command::Install(args) => at_home(|home| install::run(&args, home)),
        Command::Uninstall(args) => at_home(|home| uninstall::run(&args, home)),
        Command::On(args) => at_home(|home| switch::on(&args, home)),
        Command::Off(args) => at_home(|home| switch::off(&args, home)),
        Command::Config(command) => at_home(|home| config::run(&command, home)),
        Command::Status(args) => at_home(|home| status::run(&args, home)),
        Command::Undo(args) => at_home(|home| undo::run(&args, home)),
        Command::Report(args) => at_home(|home| report::run(&args, home)),
        Command::Key => at_home(key::run),
        Command::Analyze(args) => analyze::run(&args),
        Command::Route(args) => at_home(|home| route::run(&args, home)),
        Command::Hook(args) => hook::run(&args),
        Command::Completions { shell } => completions(shell),
        Command::Statusline => status_line::run(),
        Command::Mod => plugin::run(),
    }
}

fn at_home(command: impl FnOnce(&Home) -> Outcome) -> ExitCode {
    let unknown = || Failure("the home folder is unknown; set HOME or FORESTALL_HOME".into());
    terminal::exit_code(Home::from_env().ok_or_else(unknown).and_then(|home| command(&home)))
}

fn completions(shell: clap_complete::Shell) -> ExitCode {
    // Through a buffer, because the generator panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "forestall", &mut script);
    terminal::exit_code(std::io::stdout().write_all(&script).map_err(Failure::from))
}
