//! A project's tasks and scripts, by the words in their names. A name is no proof, so none only looks.

use crate::effect::Conduct::{self, Edits, Formats, Tests, Unknown};
use crate::machine::Process;
use crate::programs::conduct::unless_held_back;
use crate::programs::options::{Parsed, Syntax, is_among};
use crate::programs::registry::{self, Call};

/// Scripts that come with a framework, and have rows of their own.
const CONSOLES: &str = "ace artisan console manage.py rails";

fn named(name: &str) -> Conduct {
    let name = name.to_ascii_lowercase();
    let has = |list| name.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| is_among(list, word));
    if has("check") && has("fix fmt format codegen generate") {
        Unknown
    } else if has("fmt format prettier spotless spotlessapply") {
        Formats
    } else if has("fix codegen generate") {
        Edits
    } else if has("test tests runtests spec e2e") && !has("build clean setup") {
        Tests
    } else {
        Unknown
    }
}

/// `scripts/run-tests.sh` runs tests.
pub fn of_script(path: &str) -> Conduct {
    if named(path.rsplit(['/', '\\']).next().unwrap_or(path)) == Tests { Tests } else { Unknown }
}

/// For an interpreter that is given a file: `python manage.py flush`, `node run-tests.js`.
pub fn note_script(process: &Process, path: &str, arguments: &[String]) {
    let name = registry::program_name(path);
    let console = registry::find(&name).filter(|_| is_among(CONSOLES, &name));
    process.does(
        console
            .and_then(|row| row.conduct(process, &Call::new(row.options, &name, arguments)))
            .unwrap_or_else(|| of_script(path)),
    );
}

/// For a package manager's script. What is not known is left to whatever runs it.
pub fn note_task(process: &Process, name: &str, arguments: &[String]) {
    match named(name) {
        Unknown if Syntax::FLAGS.parse(arguments).may_mention("--fix --write") => process.does(Edits),
        Unknown => {}
        conduct => process.does(unless_held_back(conduct, arguments)),
    }
}

/// The operands of `make` and its kin. With `-n` they only print what they would do.
pub fn of_tasks(parsed: &Parsed) -> Conduct {
    let tasks = parsed.operands.iter().filter(|task| !task.contains('=') && !parsed.has("n", ""));
    let conducts = tasks.map(|task| if is_among("check verify", task) { Tests } else { named(task) });
    conducts.filter(|conduct| *conduct != Unknown).max().unwrap_or(Unknown)
}

pub fn task_runner(_: &Process, call: &Call) -> Conduct {
    unless_held_back(of_tasks(call), call.arguments)
}
