//! Tools that write a `.env` file, or another file of secrets.

use crate::effect::Exit;
use crate::machine::{Process, Write};
use crate::programs::options::{Syntax, is_among};
use crate::programs::registry::Call;

/// Where a tool is told which file to write.
#[derive(Clone, Copy)]
enum Named {
    /// So many operands after its subcommand.
    Operand(usize),
    /// An option's letters, and its long name.
    Option(&'static str, &'static str),
}

struct Writer {
    /// With blanks between.
    programs: &'static str,
    subcommand: &'static [&'static str],
    file: Named,
    /// The file that it writes if none is named.
    default: Option<&'static str>,
    /// It changes some lines, and keeps the rest.
    edits: bool,
}

const fn replaces(
    programs: &'static str,
    subcommand: &'static [&'static str],
    file: Named,
    default: Option<&'static str>,
) -> Writer {
    Writer { programs, subcommand, file, default, edits: false }
}

const fn edits(programs: &'static str, subcommand: &'static [&'static str], file: Named) -> Writer {
    Writer { programs, subcommand, file, default: Some(".env"), edits: true }
}

const WRITERS: &[Writer] = &[
    replaces("vercel vc", &["env", "pull"], Named::Operand(0), Some(".env.local")),
    replaces("eas eas-cli", &["env:pull"], Named::Option("", "path"), Some(".env.local")),
    replaces("dotenv-vault", &["pull"], Named::Operand(1), Some(".env")),
    replaces("doppler", &["secrets", "download"], Named::Operand(0), None),
    replaces("infisical", &["export"], Named::Option("o", "output-file"), None),
    replaces("op", &["inject"], Named::Option("o", "out-file"), None),
    replaces("op", &["read"], Named::Option("o", "out-file"), None),
    edits("dotenvx", &["set"], Named::Option("f", "env-file")),
    edits("dotenvx", &["encrypt"], Named::Option("f", "env-file")),
    edits("dotenvx", &["decrypt"], Named::Option("f", "env-file")),
    edits("php", &["artisan", "key:generate"], Named::Option("", "")),
];

const SYNTAX: Syntax = Syntax::new(
    "cefiopSt",
    &[
        "config",
        "cwd",
        "env",
        "env-file",
        "environment",
        "format",
        "git-branch",
        "in-file",
        "out-file",
        "output-file",
        "path",
        "project",
        "scope",
        "token",
    ],
);

/// For a program that does nothing else that we follow.
pub fn writer(process: &mut Process, name: &str, arguments: &[String]) -> Exit {
    write(process, name, arguments);
    process.opaque(name, arguments)
}

/// For a program whose row has a model of its own.
pub fn write_for(process: &mut Process, call: &Call) {
    write(process, call.name, call.arguments);
}

/// Writes the file that this command does, if it is one of those in the table.
fn write(process: &mut Process, name: &str, arguments: &[String]) {
    let parsed = SYNTAX.parse(arguments);
    let is_meant =
        |writer: &&Writer| is_among(writer.programs, name) && parsed.operands.starts_with(writer.subcommand);
    let only_prints = ["help", "no-file", "show", "stdout"].iter().any(|long| parsed.has("", long));
    let Some(writer) = WRITERS.iter().find(is_meant).filter(|_| !only_prints) else { return };
    let named = match writer.file {
        Named::Operand(position) => {
            parsed.operands.get(writer.subcommand.len() + position).map(|file| (*file).to_owned())
        }
        Named::Option(letters, long) => parsed.value(letters, long).map(str::to_owned),
    };
    // `dotenv-vault pull staging` writes `.env.staging`.
    let of_stage = parsed
        .operands
        .get(1)
        .filter(|stage| name == "dotenv-vault" && **stage != "development")
        .map(|stage| format!(".env.{stage}"));
    let Some(file) = named.or(of_stage).or(writer.default.map(str::to_owned)) else { return };
    let file = parsed.value("", "cwd").map_or_else(|| file.clone(), |folder| format!("{folder}/{file}"));
    process.maybe(|process| {
        if writer.edits { process.edit(&file) } else { process.write(&file, Write::Replace, None) }
    });
}
