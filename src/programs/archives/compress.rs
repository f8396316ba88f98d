//! `gzip` and its kin. Each puts a new file in place of the one that it is given, which makes it a move.

use crate::effect::Exit;
use crate::machine::{Destination, Located, Process, Transfer, Write};
use crate::programs::conduct::looks_if;
use crate::programs::options::{Parsed, Syntax};
use crate::programs::registry::Call;
use crate::world::view::Follow;

const SYNTAX: Syntax = Syntax::new("STp", &["suffix", "threads", "processes"]).abbreviated(&[]);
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

fn only_reads(parsed: &Parsed) -> bool {
    let options = [("c", "stdout"), ("", "to-stdout"), ("t", "test"), ("l", "list")];
    options.iter().any(|(letter, long)| parsed.has(letter, long))
}

fn rename_each(process: &mut Process, parsed: &Parsed, renamed: impl Fn(&str) -> Option<String>) {
    process.does(looks_if(only_reads(parsed) || parsed.operands.is_empty() && !parsed.has("", "files")));
    for source in parsed.operands.iter().filter(|source| **source != "-" && !only_reads(parsed)) {
        if parsed.has("r", "recursive") && process.is_folder(source).may_succeed() {
            process.may_lose_unseen();
        }
        if let Some(path) = renamed(source).filter(|_| process.is_folder(source).may_fail()) {
            convert(process, source, &path, parsed.has("k", "keep"), parsed.has("f", "force"));
        }
    }
}

fn convert(process: &mut Process, source: &str, path: &str, keeps_source: bool, replace: bool) {
    if keeps_source {
        let how = if replace { Write::Replace } else { Write::Touch };
        process.maybe(|process| process.write(path, how, None));
        return;
    }
    process.maybe(|process| {
        // Its bytes change on the way, so that undoing it takes a copy.
        if let Located::Found(found) = process.locate(source, Follow::Never) {
            found.entries.iter().for_each(|entry| process.edit_if_small(entry));
        }
        process.transfer(Transfer::Move, source, Destination { path, inside: Some(false), replace })
    });
}

/// `zstd`, `lz4` and `brotli` leave the file that they are given, unless told `--rm`.
pub fn keeping(process: &mut Process, call: &Call) {
    let (keeps_source, replace) = (!call.has("j", "rm"), call.has("f", "force"));
    match (call.value("o", "output"), call.operands.first()) {
        _ if only_reads(call) => {}
        (Some(path), source) => {
            convert(process, source.unwrap_or(&"-"), path, keeps_source || source.is_none(), replace)
        }
        (None, _) if replace || !keeps_source => process.may_lose_unseen(),
        (None, _) => {}
    }
}
