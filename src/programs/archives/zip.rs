//! `zip`, `unzip`, `7z` and the other archivers that take a verb.

use super::unpack::{Unpacking, note_packed};
use crate::effect::{Exit, Reach, Status};
use crate::machine::{Process, Write};
use crate::programs::file_use::{has_word, operands, output};
use crate::programs::options::Syntax;

/// Adds to the archive if it is there, which may replace what it holds.
fn update(process: &mut Process, archive: &str) {
    process.edit(archive);
    process.write(archive, Write::Append, None);
}

fn with_ending(name: &str, ending: &str) -> String {
    let has_one = name.rsplit(['/', '\\']).next().is_some_and(|last| last.contains('.'));
    if has_one { name.to_owned() } else { [name, ending].concat() }
}

/// Each is removed only once it has been packed.
fn move_into(process: &mut Process, archive: &str, members: &[String], reach: Reach) {
    process.maybe(|process| {
        for member in members {
            process.note_backup(member, archive);
            process.delete(member, reach);
        }
    });
}

pub fn zip(process: &mut Process, arguments: &[String]) -> Exit {
    // The words after `-x` or `-i` are patterns.
    let end =
        arguments.iter().position(|word| matches!(word.as_str(), "-x" | "-i" | "--exclude" | "--include"));
    let syntax = Syntax::new("bnPtOZs", &["password", "out", "output-file", "temp-path"]);
    let parsed = syntax.parse(arguments.get(..end.unwrap_or(arguments.len())).unwrap_or_default());
    let mut status = Status::Either;
    if let Some((name, members)) =
        parsed.operands.split_first().filter(|_| !has_word(arguments, "-sf --show-files"))
    {
        let mut members: Vec<String> = members.iter().map(|member| (*member).to_owned()).collect();
        if parsed.has("@", "names-stdin") {
            members.extend(process.input().text.lines().map(str::to_owned));
        }
        let archive = with_ending(name, ".zip");
        match parsed.value("O", "out").or_else(|| parsed.value("", "output-file")) {
            Some(copy) => output::replace(process, copy),
            None if *name == "-" => {}
            None => update(process, &archive),
        }
        let recurses = parsed.has("r", "recurse-paths");
        if parsed.has("m", "move") {
            move_into(
                process,
                &archive,
                &members,
                if recurses { Reach::Tree } else { Reach::FilesAndEmptyFolders },
            );
        } else if end.is_none() && parsed.has_only("rqvyX0123456789", &["recurse-paths", "quiet", "symlinks"])
        {
            members.retain(|member| recurses || process.is_folder(member) == Status::Failure);
            status = note_packed(process, &archive, &members);
        }
    }
    Exit { status, ..process.opaque("zip", arguments) }
}

/// It asks before it overwrites, and with nothing to answer it that is a no.
pub fn unzip(process: &mut Process, arguments: &[String]) {
    let parsed = Syntax::new("dPOI", &[]).parse(arguments);
    let overwrites = parsed.has("o", "") || process.context.input.is_some();
    let Some((name, patterns)) =
        parsed.operands.split_first().filter(|_| overwrites && !parsed.has("nltpcvzZB", ""))
    else {
        return;
    };
    let after_x = arguments.iter().skip_while(|word| *word != "-x").skip(1);
    let except: Vec<&str> = after_x.map(String::as_str).take_while(|word| !word.starts_with('-')).collect();
    let only: Vec<&str> = patterns.iter().copied().filter(|pattern| !except.contains(pattern)).collect();
    let archive =
        if process.exists(name) == Status::Failure { format!("{name}.zip") } else { (*name).to_owned() };
    if archive.contains('*') {
        return process.may_lose_unseen();
    }
    let into = parsed.value("d", "").unwrap_or(".");
    let unpacking = Unpacking {
        only: &only,
        except: &except,
        flattens: parsed.has("j", ""),
        ..Unpacking::all_into(into)
    };
    unpacking.run(process, &process.contents(&archive));
}

pub fn seven_zip(process: &mut Process, arguments: &[String]) -> Exit {
    let words = operands(arguments, "");
    let mut status = Status::Either;
    match words.as_slice() {
        [verb @ ("x" | "e"), archive, only @ ..] => {
            let overwrites = has_word(arguments, "-y -aoa -o+") || process.context.input.is_some();
            if overwrites && !has_word(arguments, "-aos -aou -aot -so -o-") {
                let into =
                    arguments.iter().find_map(|word| word.strip_prefix("-o").filter(|rest| *rest != "+"));
                let unpacking =
                    Unpacking { only, flattens: *verb == "e", ..Unpacking::all_into(into.unwrap_or(".")) };
                unpacking.run(process, &process.contents(archive));
            }
        }
        [verb @ ("a" | "u" | "d" | "rn"), name, members @ ..] if !has_word(arguments, "-so") => {
            let archive = with_ending(name, ".7z");
            let members: Vec<String> = members.iter().map(|member| (*member).to_owned()).collect();
            let picks =
                arguments.iter().any(|word| ["-x", "-i", "-v"].iter().any(|start| word.starts_with(start)));
            update(process, &archive);
            if has_word(arguments, "-sdel") {
                move_into(process, &archive, &members, Reach::Tree);
            } else if *verb == "a" && !picks {
                status = note_packed(process, &archive, &members);
            }
        }
        _ => {}
    }
    Exit { status, ..process.opaque("7z", arguments) }
}

/// `jar cf a.jar ...` and `jar xf a.jar`.
pub fn jar(process: &mut Process, arguments: &[String]) {
    match arguments {
        [letters, archive, rest @ ..] if letters.contains('f') && !letters.starts_with("--") => {
            if letters.contains('x') {
                let only = operands(rest, "");
                Unpacking { only: &only, ..Unpacking::all_into(".") }
                    .run(process, &process.contents(archive));
            } else if letters.contains('c') && !letters.contains("mf") {
                output::replace(process, archive);
            } else if letters.contains(['u', 'c']) {
                process.may_lose_unseen();
            }
        }
        _ if has_word(arguments, "--create -c") => output::write_options(process, "--file -f", arguments),
        _ if has_word(arguments, "--extract -x --update -u") => process.may_lose_unseen(),
        _ => {}
    }
}

/// It replaces any file that is older than the archive's.
pub fn cpio(process: &mut Process, arguments: &[String]) {
    let parsed = Syntax::new("FOIHDECR", &["file", "format", "directory"]).parse(arguments);
    if parsed.has("o", "create") && !parsed.has("A", "append") {
        parsed.values("FO", "file").for_each(|path| output::replace(process, path));
    } else if parsed.has("p", "pass-through") {
        process.may_lose_unseen();
    } else if parsed.has("i", "extract") && !parsed.has("t", "list") && !parsed.has("", "to-stdout") {
        let archive =
            parsed.value("FI", "file").map_or_else(|| process.input(), |path| process.contents(path));
        Unpacking::all_into(parsed.value("D", "directory").unwrap_or(".")).run(process, &archive);
    }
}

/// `unrar x -y`, `unar -f` and `pax -r`, whose archives are not read.
pub fn unpack_unseen(process: &mut Process, arguments: &[String]) {
    if has_word(arguments, "-y -o+ -f -force-overwrite -r -rw") {
        process.may_lose_unseen();
    }
}
