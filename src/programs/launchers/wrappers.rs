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
    pub fn run(self, process: &mut Process, name: &str, arguments: &[String]) -> Exit {
        let parsed = self.syntax.parse(arguments);
        if parsed.has(self.inert, "") || parsed.asks_for_help() {
            return process.unknown_output(name, arguments);
        }
        process.context.elevated |= self.elevates;
        self.enter_directory(process, &parsed);
        let exit = process.maybe_if(self.detaches, |process| self.start(process, name, &parsed, arguments));
        match self.command {
            _ if self.detaches => process.opaque(name, arguments),
            Command::Words(0) | Command::Line | Command::InOption if !self.elevates => exit,
            // It may be refused, or run out of time.
            _ => Exit { status: exit.status.and(Status::Either), ..exit },
        }
    }

    fn start(self, process: &mut Process, name: &str, parsed: &Parsed, arguments: &[String]) -> Exit {
        let optional = self.shell_lines.iter().flat_map(|(letters, long)| parsed.values(letters, long));
        let mut lines: Vec<String> = optional.map(str::to_owned).collect();
        match self.command {
            Command::Line => lines.push(parsed.operands.join(" ")),
            Command::Lines => lines.extend(parsed.operands.iter().map(|line| (*line).to_owned())),
            Command::Input => return process.launch_input(Code::inline(Language::Bash, "")),
            _ if !lines.is_empty() => {}
            Command::InOption => return process.opaque(name, arguments),
            Command::Words(own) => {
                return self.spawn(process, name, parsed, parsed.rest.get(own..).unwrap_or_default());
            }
            Command::WordsAfter(ends) => {
                let mut parts = arguments.splitn(2, |word| ends.contains(&word.as_str()));
                return self.spawn(process, name, parsed, parts.nth(1).unwrap_or(parsed.rest));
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

    fn spawn(self, process: &mut Process, name: &str, parsed: &Parsed, words: &[String]) -> Exit {
        let mut argv = words.to_vec();
        if name == "env" {
            argv = apply_env_options(process, parsed, argv);
        }
        let is_variable = |word: &&String| {
            self.takes_variables && word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
        };
        let variables: Vec<String> = argv.drain(..argv.iter().take_while(is_variable).count()).collect();
        for (name, value) in variables.iter().filter_map(|word| word.split_once('=')) {
            process.context.variables.set(name, value);
        }
        match argv.as_mut_slice() {
            [] if self.elevates && parsed.has("si", "") => {
                process.launch_input(Code::inline(Language::Bash, ""))
            }
            [] => process.unknown_output(name, words),
            [flag, line] if flag == "-c" => process.launch(Code::inline(Language::Bash, line.as_str())),
            [script, ..] if name == "uv" && (script.ends_with(".py") || script == "-") => {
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
