//! SQLite and DuckDB. Their databases are files, so the guard can keep a copy.

use super::sql::Reader;
use super::text;
use crate::effect::{Conduct, Exit, ResourceKind};
use crate::machine::Process;
use crate::machine::guest::GuestKind;
use crate::programs::file_use::output::replace;
use crate::programs::options::Syntax;
use crate::programs::registry::Call;
use crate::syntax::sql::Dialect;

pub const SYNTAX: Syntax = Syntax::new(
    "cfs",
    &["cmd", "init", "separator", "newline", "nullvalue", "vfs", "mmap", "maxsize", "escape"],
)
.single_dash();

pub fn sqlite(process: &mut Process, call: &Call) -> Exit {
    process.does(Conduct::Unknown);
    let mut reader = Reader::new(process, Dialect::Sqlite);
    call.values_of("--init -f").for_each(|file| reader.read(&text::of_file(process, file)));
    let mut scripts = call.values_of("--cmd -c -s").chain(call.operands.iter().skip(1).copied());
    scripts.by_ref().for_each(|script| reader.read(script));
    // With SQL among its arguments it does not read its input.
    if call.operands.len() < 2 {
        reader.read(&text::of_input(process));
    }
    let mut outcome = reader.finish();

    let mut database = call.operands.first().copied().filter(|_| !call.has_any("--readonly"));
    for command in &outcome.commands {
        match command.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [".open", "--new", file] => replace(process, file),
            [".open", file] => database = Some(file),
            [".output" | ".once" | ".out" | ".o" | ".backup" | ".save", .., file] if is_output(file) => {
                replace(process, file)
            }
            [".restore", ..] => outcome.lost.push("database".to_owned()),
            [".import", ..] => outcome.changes = true,
            _ => {}
        }
    }
    if let Some(path) = database.and_then(file_of) {
        change(process, path, outcome.lost.first(), outcome.changes);
    }
    process.opaque(call.name, call.arguments)
}

/// `None` for a database in memory, or one that is opened only to read.
fn file_of(database: &str) -> Option<&str> {
    let (path, settings) = match database.strip_prefix("file:") {
        Some(uri) => uri.split_once('?').unwrap_or((uri, "")),
        None => (database, ""),
    };
    let is_unchanged =
        settings.split('&').any(|setting| matches!(setting, "mode=ro" | "mode=memory" | "immutable=1"));
    (!is_unchanged && !matches!(path, "" | ":memory:")).then_some(path)
}

fn is_output(file: &str) -> bool {
    !file.starts_with(['|', '-']) && !matches!(file, "stdout" | "stderr" | "off")
}

fn change(process: &mut Process, path: &str, lost: Option<&String>, changes: bool) {
    let is_in_use = process.analysis.guest().is_some_and(|guest| guest.kind == GuestKind::RunningContainer);
    match lost {
        Some(lost) if is_in_use || process.in_guest(path).is_some() => {
            process.destroy(ResourceKind::Database, lost)
        }
        Some(_) => replace(process, path),
        None if changes => _ = process.edit(path),
        None => return,
    }
    // The newest rows may be only in the write-ahead log.
    process.edit(&format!("{path}-wal"));
}
