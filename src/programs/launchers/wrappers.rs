//! Programs that start another: `sudo`, `env`, `timeout`, `npx`, `uv run` and their kind.

mod runners;
mod table;
mod wsl;

pub use runners::Runner;
pub use table::ROWS;
pub use wsl::wsl;

use crate::effect::{Exit, Status};
use crate::machine::code::{Code, Language};
use crate::machine::gather::Gathered;
use crate::machine::{Process, Variables};
use crate::programs::options::{Parsed, Syntax};
use crate::programs::registry::Call;

/// An option's letters, and its long name.
type Names = (&'static str, &'static str);

/// A program whose own options are followed by another command.
#[derive(Clone, Copy)]
pub struct Wrapper {
    syntax: Syntax,
    command: Command,
    /// The option that sets the command's directory.
    directory: Names,
    /// The options whose values are lines for the shell.
    shell_lines: &'static [Names],
    /// Options with which it runs no command.
    inert: &'static str,
    takes_variables: bool,
    elevates: bool,
    /// It runs the command in its own time, or prints a report in place of the command's output.
    detaches: bool,
}

/// Where the command stands among a wrapper's arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Command {
    /// After so many operands of the wrapper's own, such as a duration.
    Words(usize),
    /// After the first of these words.
    WordsAfter(&'static [&'static str]),
    /// The operands, joined, are one line for the shell.
    Line,
    /// Each operand is a line for the shell.
    Lines,
    /// It is a script on standard input.
    Input,
    /// It is only ever the value of an option.
    InOption,
}

impl Wrapper {
    pub fn run(self, process: &mut Process, call: &Call) -> Exit {
        if call.has(self.inert, "") || call.asks_for_help() {
            return process.unknown_output(call.name, call.arguments);
        }
        process.context.elevated |= self.elevates;
        self.enter_directory(process, call);
        let exit = process.maybe_if(self.detaches, |process| self.start(process, call));
        match self.command {
            _ if self.detaches => process.opaque(call.name, call.arguments),
            Command::Words(0) | Command::Line | Command::InOption if !self.elevates => exit,
            // It may be refused, or run out of time.
            _ => Exit { status: exit.status.and(Status::Either), ..exit },
        }
    }

    fn start(self, process: &mut Process, call: &Call) -> Exit {
        let optional = self.shell_lines.iter().flat_map(|(letters, long)| call.values(letters, long));
        let mut lines: Vec<String> = optional.map(str::to_owned).collect();
        match self.command {
            Command::Line => lines.push(call.operands.join(" ")),
            Command::Lines => lines.extend(call.operands.iter().map(|line| (*line).to_owned())),
            Command::Input => return process.launch_input(Code::inline(Language::Bash, "")),
            _ if !lines.is_empty() => {}
            Command::InOption => return process.opaque(call.name, call.arguments),
            Command::Words(own) => {
                return self.spawn(process, call, call.rest.get(own..).unwrap_or_default());
            }
            Command::WordsAfter(ends) => {
                let mut parts = call.arguments.splitn(2, |word| ends.contains(&word.as_str()));
                return self.spawn(process, call, parts.nth(1).unwrap_or(call.rest));
            }
        }
        let mut gathered = Gathered::default();
        for line in lines {
            // `concurrently "npm:watch:*"`
            let script =
                line.split_once(':').filter(|(tool, _)| ["bun", "npm", "pnpm", "yarn"].contains(tool));
            let line = script.map(|(_, script)| format!("run-s '{script}'")).unwrap_or(line);
            gathered.run(process, false, |process| process.launch(Code::inline(Language::Bash, line)));
        }
        gathered.finish()
    }

    fn spawn(self, process: &mut Process, call: &Call, words: &[String]) -> Exit {
        let mut argv = words.to_vec();
        if call.name == "env" {
            argv = apply_env_options(process, call, argv);
        }
        let is_variable = |word: &&String| {
            self.takes_variables && word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
        };
        let variables: Vec<String> = argv.drain(..argv.iter().take_while(is_variable).count()).collect();
        for (name, value) in variables.iter().filter_map(|word| word.split_once('=')) {
            process.context.variables.set(name, value);
        }
        match argv.as_mut_slice() {
            [] if self.elevates && call.has("si", "") => {
                process.launch_input(Code::inline(Language::Bash, ""))
            }
            [] => process.unknown_output(call.name, words),
            [flag, line] if flag == "-c" => process.launch(Code::inline(Language::Bash, line.as_str())),
            [script, ..] if call.name == "uv" && (script.ends_with(".py") || script == "-") => {
                process.spawn(&[vec!["python".to_owned()], argv].concat())
            }
            [program, ..] => {
                // `rimraf@5`
                let version = program.rfind('@').filter(|&at| at > 0 && !program.contains('/'));
                program.truncate(version.unwrap_or(program.len()));
                process.spawn(&argv)
            }
        }
    }

    fn enter_directory(self, process: &mut Process, parsed: &Parsed) {
        if let Some(directory) = parsed.value(self.directory.0, self.directory.1) {
            process.context.directory = process.real_path(directory).into();
        }
    }
}

fn apply_env_options(process: &mut Process, parsed: &Parsed, mut argv: Vec<String>) -> Vec<String> {
    let is_dashed = argv.first().is_some_and(|first| first == "-");
    if parsed.has("i", "ignore-environment") || is_dashed {
        process.context.variables = Variables::cleared();
    }
    parsed.values("u", "unset").for_each(|name| process.context.variables.unset(name));
    let split = parsed
        .values("S", "split-string")
        .flat_map(|line| shlex::split(line).unwrap_or_else(|| vec![line.to_owned()]));
    split.chain(argv.drain(usize::from(is_dashed)..)).collect()
}

/// `su -c`, `runuser -c` and `script -c`.
pub fn with_shell_line(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed =
        Syntax::new("csgGu", &["command", "shell", "group", "user"]).abbreviated(&[]).parse(arguments);
    process.context.elevated = true;
    match parsed.value("c", "command") {
        Some(line) => process.launch(Code::inline(Language::Bash, line)),
        None => process.launch_input(Code::inline(Language::Bash, "")),
    }
}
