//! `gzip` and its kin. Each puts a new file in place of the one that it is given, which makes it a move.

use crate::effect::Exit;
use crate::machine::{Destination, Process, Transfer};
use crate::programs::options::{Parsed, Syntax};

const SYNTAX: Syntax = Syntax::new("STp", &["suffix", "threads", "processes"]);
/// Each ending of a packed file, and what takes its place.
const ENDINGS: [(&str, &str); 6] =
    [(".gz", ""), (".bz2", ""), (".xz", ""), (".tgz", ".tar"), (".tbz2", ".tar"), (".txz", ".tar")];

pub fn gzip(process: &mut Process, arguments: &[String]) -> Exit {
    pack(process, arguments, ".gz")
}

pub fn bzip2(process: &mut Process, arguments: &[String]) -> Exit {
    pack(process, arguments, ".bz2")
}

pub fn xz(process: &mut Process, arguments: &[String]) -> Exit {
    pack(process, arguments, ".xz")
}

fn pack(process: &mut Process, arguments: &[String], ending: &str) -> Exit {
    let parsed = SYNTAX.parse(arguments);
    if parsed.has("d", "decompress") || parsed.has("", "uncompress") {
        return expand(process, arguments);
    }
    let ending = parsed.value("S", "suffix").unwrap_or(ending);
    rename_each(process, &parsed, |path| Some(format!("{path}{ending}")));
    process.opaque("the compressor", arguments)
}

pub fn expand(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = SYNTAX.parse(arguments);
    let own = parsed.value("S", "suffix").map(|ending| (ending, ""));
    rename_each(process, &parsed, |path| {
        own.iter()
            .chain(&ENDINGS)
            .find_map(|(packed, plain)| Some([path.strip_suffix(packed)?, plain].concat()))
    });
    process.opaque("the compressor", arguments)
}

fn rename_each(process: &mut Process, parsed: &Parsed, renamed: impl Fn(&str) -> Option<String>) {
    let keeping = [("k", "keep"), ("c", "stdout"), ("", "to-stdout"), ("t", "test"), ("l", "list")];
    if keeping.iter().any(|(letter, long)| parsed.has(letter, long)) {
        return;
    }
    for source in parsed.operands.iter().filter(|source| **source != "-") {
        if let Some(path) = renamed(source).filter(|_| process.is_folder(source).may_fail()) {
            let destination =
                Destination { path: &path, inside: Some(false), replace: parsed.has("f", "force") };
            process.maybe(|process| process.transfer(Transfer::Move, source, destination));
        }
    }
}
