//! The corners of build tools that delete whatever path they are given: `cmake -E` and `venv --clear`.

use crate::effect::{Exit, Reach};
use crate::machine::Process;
use crate::programs::options::Syntax;

/// Each of `cmake -E`'s commands, as the Unix tools spell it.
const CMAKE_COMMANDS: &[(&str, &[&str])] = &[
    ("chdir", &["env", "-C"]),
    ("env", &["env"]),
    ("remove", &["rm"]),
    ("remove_directory", &["rm", "-rf", "--"]),
    ("rename", &["mv", "-T", "--"]),
    ("rm", &["rm"]),
];

pub fn cmake(process: &mut Process, arguments: &[String]) -> Exit {
    if let [flag, verb, rest @ ..] = arguments
        && flag == "-E"
        && let Some((_, start)) = CMAKE_COMMANDS.iter().find(|(name, _)| name == verb)
    {
        let argv: Vec<String> =
            start.iter().map(|word| (*word).to_owned()).chain(rest.iter().cloned()).collect();
        process.maybe(|process| process.spawn(&argv));
    }
    process.opaque("cmake", arguments)
}

/// `python -m venv` and `virtualenv`. With `--clear` they empty the folder first, whatever it holds.
pub fn venv(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("p", &["prompt", "python"]).abbreviated(&[]).parse(arguments);
    for folder in parsed.operands.iter().filter(|_| parsed.has("", "clear")) {
        process.maybe(|process| process.delete(&format!("{folder}/"), Reach::Tree));
    }
    process.opaque("venv", arguments)
}
