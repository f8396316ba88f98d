//! `forestall analyze`: the guard's verdict on a command, with its grounds, and the command's band.

mod json;
mod text;

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Deserialize;

use super::terminal::{self, Failure, Outcome, say, say_json};
use crate::guard::STACK_BYTES;
use crate::pipeline::{self, ShellCall};
use crate::store::{Config, Home, Lang};
use crate::syntax::{self, Shell};
use crate::world::mark;

/// Bad usage, as clap reports it.
const USAGE: u8 = 2;

#[derive(clap::Args)]
pub struct Args {
    /// The command's language
    #[arg(long, default_value = "bash", value_parser = shells())]
    shell: Shell,
    /// The folder that the command starts in [default: this one]
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the syntax tree
    #[arg(long, conflicts_with = "batch")]
    ast: bool,
    /// Read JSON lines with "shell" and "command", and print one JSON object for each
    #[arg(long, conflicts_with = "command")]
    batch: bool,
    /// The command, in quotes, or - to read it from standard input. It is never run
    #[arg(required_unless_present = "batch")]
    command: Option<String>,
}

fn shells() -> impl TypedValueParser<Value = Shell> {
    PossibleValuesParser::new(["bash", "zsh", "powershell", "cmd"])
        .try_map(|name| serde_json::from_value(name.into()))
}

pub fn run(args: &Args) -> ExitCode {
    let outcome = directory(args.cwd.as_deref()).and_then(|directory| match &args.command {
        Some(command) => one(args, command, directory),
        None => batch(args, &directory),
    });
    let is_failure = outcome.is_err();
    terminal::exit_code(outcome);
    if is_failure { USAGE.into() } else { ExitCode::SUCCESS }
}

fn directory(given: Option<&Path>) -> Outcome<String> {
    let absolute = given.map_or_else(std::env::current_dir, std::path::absolute);
    let absolute = absolute
        .map_err(|error| Failure(format!("the starting folder is unknown ({error}); give it with --cwd")))?;
    Ok(mark::from_bytes(absolute.as_os_str().as_encoded_bytes()))
}

fn one(args: &Args, command: &str, directory: String) -> Outcome {
    let command = if command == "-" { standard_input()? } else { command.to_owned() };
    if args.ast {
        return tree(args, &command);
    }
    let (verdict, assessment) =
        pipeline::analyze(ShellCall::new(args.shell, command.clone(), Some(directory)));
    if args.json {
        say_json(json::object(&verdict, &assessment, args.shell, lang()));
    } else {
        say(text::page(&verdict, &assessment, &command, args.shell, lang()));
    }
    Ok(())
}

fn lang() -> Lang {
    Home::from_env().map_or_else(Lang::from_locale, |home| Config::load(&home).lang())
}

fn standard_input() -> Outcome<String> {
    let mut bytes = Vec::new();
    io::stdin()
        .read_to_end(&mut bytes)
        .map_err(|error| Failure(format!("standard input could not be read: {error}")))?;
    Ok(mark::from_text(&bytes))
}

fn tree(args: &Args, command: &str) -> Outcome {
    let print = || {
        let tree = syntax::tree(args.shell, command)
            .unwrap_or_else(|error| serde_json::json!({ "error": error.to_string() }));
        if args.json { say_json(tree) } else { say_json(format_args!("{tree:#}")) }
    };
    // Printing a tree recurses.
    std::thread::scope(|scope| {
        Ok(std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, print).map(drop)?)
    })
}

#[derive(Deserialize)]
struct Line {
    shell: Option<Shell>,
    command: String,
    cwd: Option<String>,
}

/// A bad line gets an object of its own, so that answers and lines stay paired.
fn batch(args: &Args, directory: &str) -> Outcome {
    let lang = lang();
    for (index, line) in io::stdin().lock().split(b'\n').enumerate() {
        let line = mark::from_text(&line?);
        if line.trim().is_empty() {
            continue;
        }
        say_json(match crate::host::json::parse::<Line>(line.as_bytes()) {
            Ok(line) => {
                let shell = line.shell.unwrap_or(args.shell);
                let (verdict, assessment) = pipeline::analyze(ShellCall::new(
                    shell,
                    line.command,
                    line.cwd.or(Some(directory.into())),
                ));
                json::object(&verdict, &assessment, shell, lang)
            }
            Err(error) => json::bad_line(&format!(
                "line {} needs a JSON object with \"shell\" and \"command\": {error}",
                index + 1
            )),
        });
    }
    Ok(())
}
