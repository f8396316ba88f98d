//! `zip`, `unzip`, `7z` and the other archivers that take a verb.

use super::unpack::{Unpacking, note_packed};
use crate::effect::{Conduct, Exit, Reach, Status};
use crate::machine::{Process, Write};
use crate::programs::conduct::looks_if;
use crate::programs::file_use::output;
use crate::programs::options::Syntax;
use crate::programs::registry::Call;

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
    let syntax = Syntax::new("bnPtOZs", &["password", "out", "output-file", "temp-path"]).abbreviated(&[]);
    let parsed = syntax.parse(arguments.get(..end.unwrap_or(arguments.len())).unwrap_or_default());
    let only_shows = parsed.has("", "show-files") || parsed.values("s", "").any(|rest| rest == "f");
    let mut status = Status::Either;
    if let Some((name, members)) = parsed.operands.split_first().filter(|_| !only_shows) {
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

/// After the archive's name, `-l` is a member to unpack.
pub fn unzip_conduct(_: &Process, call: &Call) -> Conduct {
    looks_if(
        call.arguments.first().is_some_and(|first| first.starts_with('-')) && call.is_within("-l -p -t -v"),
    )
}

/// It asks before it overwrites, and with nothing to answer it that is a no.
pub fn unzip(process: &mut Process, call: &Call) {
    let overwrites = call.has("o", "") || process.context.input.is_some();
    let Some((name, patterns)) =
        call.operands.split_first().filter(|_| overwrites && !call.has("nltpcvzZB", ""))
    else {
        return;
    };
    let after_x = call.arguments.iter().skip_while(|word| *word != "-x").skip(1);
    let except: Vec<&str> = after_x.map(String::as_str).take_while(|word| !word.starts_with('-')).collect();
    let only: Vec<&str> = patterns.iter().copied().filter(|pattern| !except.contains(pattern)).collect();
    let archive =
        if process.exists(name) == Status::Failure { format!("{name}.zip") } else { (*name).to_owned() };
    if archive.contains('*') {
        return process.may_lose_unseen();
    }
    let into = call.value("d", "").unwrap_or(".");
    let unpacking =
        Unpacking { only: &only, except: &except, flattens: call.has("j", ""), ..Unpacking::all_into(into) };
    unpacking.run(process, &process.contents(&archive));
}

/// The value of `-o`, `-x`, `-i` and `-v` is always attached: `-oout`.
pub const SEVEN_ZIP: Syntax = Syntax { attached: "oxiv", ..Syntax::WORDS };

pub fn seven_zip(process: &mut Process, call: &Call) -> Exit {
    let mut status = Status::Either;
    match call.operands.as_slice() {
        [verb @ ("x" | "e"), archive, only @ ..] => {
            // To rar, `-o+` and `-o-` say whether to overwrite. To 7z, `-o` gives the folder.
            let (answers, folders): (Vec<&str>, Vec<&str>) =
                call.values_of("-o").partition(|value| matches!(*value, "+" | "-"));
            let overwrites =
                call.has_any("-y -aoa") || answers.contains(&"+") || process.context.input.is_some();
            if overwrites && !call.has_any("-aos -aou -aot -so") && !answers.contains(&"-") {
                let into = folders.first().copied();
                let unpacking =
                    Unpacking { only, flattens: *verb == "e", ..Unpacking::all_into(into.unwrap_or(".")) };
                unpacking.run(process, &process.contents(archive));
            }
        }
        [verb @ ("a" | "u" | "d" | "rn"), name, members @ ..] if !call.has_any("-so") => {
            let archive = with_ending(name, ".7z");
            let members: Vec<String> = members.iter().map(|member| (*member).to_owned()).collect();
            update(process, &archive);
            if call.has_any("-sdel") {
                move_into(process, &archive, &members, Reach::Tree);
            } else if *verb == "a" && !call.has_any("-x -i -v") {
                status = note_packed(process, &archive, &members);
            }
        }
        _ => {}
    }
    Exit { status, ..process.opaque("7z", call.arguments) }
}

/// `jar cf a.jar ...` and `jar xf a.jar`.
pub fn jar(process: &mut Process, call: &Call) {
    match call.arguments {
        [letters, archive, rest @ ..] if letters.contains('f') && !letters.starts_with("--") => {
            if letters.contains('x') {
                let only = Syntax::FLAGS.parse(rest).operands;
                Unpacking { only: &only, ..Unpacking::all_into(".") }
                    .run(process, &process.contents(archive));
            } else if letters.contains('c') && !letters.contains("mf") {
                output::replace(process, archive);
            } else if letters.contains(['u', 'c']) {
                process.may_lose_unseen();
            }
        }
        _ if call.has_any("--create -c") => output::write_options(process, "--file -f", call),
        _ if call.has_any("--extract -x --update -u") => process.may_lose_unseen(),
        _ => {}
    }
}

/// It replaces any file that is older than the archive's.
pub fn cpio(process: &mut Process, call: &Call) {
    if call.has("o", "create") && !call.has("A", "append") {
        call.values("FO", "file").for_each(|path| output::replace(process, path));
    } else if call.has("p", "pass-through") {
        process.may_lose_unseen();
    } else if call.has("i", "extract") && !call.has("t", "list") && !call.has("", "to-stdout") {
        let archive = call.value("FI", "file").map_or_else(|| process.input(), |path| process.contents(path));
        Unpacking::all_into(call.value("D", "directory").unwrap_or(".")).run(process, &archive);
    }
}

/// `unrar x -y`, `unar -f` and `pax -r`, whose archives are not read.
pub fn unpack_unseen(process: &mut Process, call: &Call) {
    if call.has_any("-y -o+ -f -force-overwrite -r -rw") {
        process.may_lose_unseen();
    }
}
