//! The command line of `cmd`, and the Windows tools that go with it.

mod forfiles;
mod rows;
mod search;
mod xcopy;

pub use forfiles::forfiles;
pub(super) use rows::ROWS;
pub use xcopy::xcopy;

use crate::effect::{Exit, Status};
use crate::machine::Process;
use crate::machine::code::{Code, Language};
use crate::syntax::cmd::DELAYED_EXPANSION;
use crate::syntax::cmd::command_line::{Invocation, join};
use crate::world::path::Flavor;
use crate::world::spelling::{self, PathStyle};

pub fn cmd(process: &mut Process, arguments: &[String]) -> Exit {
    let tail = match process.context.raw_arguments.take() {
        Some(raw) => raw.to_string(),
        None => tail_of(process, arguments),
    };
    process.context.style = PathStyle::Windows;
    let invocation = Invocation::parse(&tail);
    let is_program = |name: &str| {
        process.analysis.needed_world();
        let is_elsewhere = name.get(1..2) == Some(":") && name.to_ascii_lowercase().ends_with(".exe");
        is_elsewhere || ["", ".bat", ".cmd"].iter().any(|it| is_file(process, &format!("{name}{it}")))
    };
    let command = invocation.command(is_program);
    let options = Vec::from_iter(invocation.delayed_expansion.then(|| DELAYED_EXPANSION.to_owned()));
    let code = Code { options, ..Code::inline(Language::Cmd, command.as_deref().unwrap_or_default()) };
    if command.is_some() { process.launch(code) } else { process.launch_input(code) }
}

fn is_file(process: &Process, path: &str) -> bool {
    process.exists(path) == Status::Success && process.is_folder(path) == Status::Failure
}

/// Most starters escape a quote with a backslash, which cmd then reads as the drive's root. Cygwin hands
/// `cmd /c TEXT` on as it is. Where the two differ, both are followed.
fn tail_of(process: &Process, arguments: &[String]) -> String {
    let arguments: Vec<String> =
        arguments.iter().map(|argument| native_argument(process, argument)).collect();
    let has_quote = arguments.iter().any(|argument| argument.contains('"'));
    if has_quote && process.analysis.either() { arguments.join(" ") } else { join(&arguments) }
}

/// What Git Bash makes of an argument to a Windows program: `//s` is a switch, and `/c/x` a path.
pub(super) fn native_argument(process: &Process, argument: &str) -> String {
    let Some(rest) = argument.strip_prefix('/') else { return argument.to_owned() };
    if rest.strip_prefix('/').is_some_and(|switch| !switch.contains('/')) {
        return rest.to_owned();
    }
    let environment = process.analysis.environment;
    let is_switches = rest.split('/').all(|letter| letter.len() == 1);
    let path = || spelling::read(argument, "", PathStyle::Unix, environment).lexical();
    let converted = (environment.flavor == Flavor::Windows && !is_switches).then(path).flatten();
    converted.map_or_else(|| argument.to_owned(), |path| path.spelled())
}
