//! `tar`, as GNU and BSD have it.

use super::unpack::{Unpacking, note_packed};
use crate::effect::{Exit, Reach, Status};
use crate::machine::{Process, Write};
use crate::programs::conduct::looks_if;
use crate::programs::options::{Parsed, Syntax};

const VALUED_LETTERS: &str = "fCTXbHKLNVgIF";

const SYNTAX: Syntax = Syntax::new(
    VALUED_LETTERS,
    &[
        "file",
        "directory",
        "files-from",
        "exclude",
        "exclude-from",
        "include",
        "strip-components",
        "transform",
        "xform",
        "owner",
        "group",
        "mode",
        "mtime",
        "format",
        "newer",
        "newer-mtime",
        "after-date",
        "listed-incremental",
        "use-compress-program",
        "to-command",
        "blocking-factor",
        "label",
        "sort",
        "suffix",
    ],
)
.abbreviated(&["list", "exclude-vcs"]);

pub fn tar(process: &mut Process, arguments: &[String]) -> Exit {
    let spelled_out = with_dashes(arguments);
    let parsed = SYNTAX.parse(&spelled_out);
    process.does(looks_if(
        parsed.has("t", "list") && parsed.is_within("-t -f -v -z -j -J --list --file --verbose"),
    ));
    let archive = parsed.value("f", "file").filter(|path| *path != "-");
    let mut status = Status::Either;
    if parsed.has("x", "extract") || parsed.has("", "get") {
        extract(process, &parsed, archive);
    } else if parsed.has("cru", "create") || parsed.has("", "append") || parsed.has("", "update") {
        status = pack(process, &parsed, archive);
    } else if let Some(path) = archive.filter(|_| parsed.has("", "delete")) {
        process.maybe(|process| process.edit(path));
    }
    Exit { status, ..process.opaque("tar", arguments) }
}

/// In `tar czf a.tgz d`, the letters of the first word take their values from the words after it.
fn with_dashes(arguments: &[String]) -> Vec<String> {
    let Some((letters, rest)) = arguments.split_first().filter(|(first, _)| !first.starts_with('-')) else {
        return arguments.to_vec();
    };
    let mut rest = rest.iter().cloned();
    let mut words = Vec::new();
    for letter in letters.chars() {
        words.push(format!("-{letter}"));
        words.extend(VALUED_LETTERS.contains(letter).then(|| rest.next()).flatten());
    }
    words.extend(rest);
    words
}

/// Where its `-C` options lead, each from the one before.
fn folder(process: &mut Process, parsed: &Parsed) -> String {
    let mut inside = process.child();
    for folder in parsed.values("C", "directory") {
        inside.context.directory = inside.real_path(folder).into();
    }
    inside.context.directory.to_string()
}

fn extract(process: &mut Process, parsed: &Parsed, archive: Option<&str>) {
    let has_any = |longs: &[&str]| longs.iter().any(|long| parsed.has("", long));
    if parsed.has("kO", "keep-old-files") || has_any(&["skip-old-files", "to-stdout", "to-command", "backup"])
    {
        return;
    }
    // These change the members' names, or where they are taken from.
    if parsed.has("sPT", "transform") || has_any(&["xform", "one-top-level", "absolute-names", "files-from"])
    {
        return process.may_lose_unseen();
    }
    let unpacking = Unpacking {
        into: &folder(process, parsed),
        only: &parsed.operands,
        except: &parsed.values("", "exclude").collect::<Vec<_>>(),
        strip: parsed.value("", "strip-components").and_then(|count| count.parse().ok()).unwrap_or(0),
        flattens: false,
        replaces_folders: has_any(&["recursive-unlink"]),
    };
    unpacking.run(process, &archive.map_or_else(|| process.input(), |path| process.contents(path)));
}

fn pack(process: &mut Process, parsed: &Parsed, archive: Option<&str>) -> Status {
    let how = if parsed.has("c", "create") { Write::Replace } else { Write::Append };
    if archive.is_some_and(|path| process.write(path, how, None) == Status::Failure) {
        return Status::Failure;
    }
    let members = members(process, parsed);
    if parsed.has("", "remove-files") {
        // It removes only what it has packed.
        process.maybe(|process| {
            for member in &members {
                archive.iter().for_each(|path| process.note_backup(member, path));
                process.delete(member, Reach::Tree);
            }
        });
        return Status::Either;
    }
    let takes_all = parsed.has_only(
        "cfCzjJavpPSr",
        &[
            "create",
            "file",
            "directory",
            "gzip",
            "bzip2",
            "xz",
            "zstd",
            "auto-compress",
            "verbose",
            "owner",
            "group",
        ],
    );
    match archive.filter(|_| takes_all && parsed.values("C", "directory").count() < 2) {
        Some(path) => note_packed(process, path, &members),
        None => Status::Either,
    }
}

/// As absolute paths.
fn members(process: &mut Process, parsed: &Parsed) -> Vec<String> {
    let mut names: Vec<String> = parsed.operands.iter().map(|name| (*name).to_owned()).collect();
    for list in parsed.values("T", "files-from") {
        let list = if list == "-" { process.input() } else { process.contents(list) };
        names.extend(list.records().map(|record| record.trim_end_matches(['\n', '\0']).to_owned()));
    }
    let directory = folder(process, parsed).into();
    let mut inside = process.child();
    inside.context.directory = directory;
    names.iter().filter(|name| !name.is_empty()).map(|name| inside.absolute(name)).collect()
}
