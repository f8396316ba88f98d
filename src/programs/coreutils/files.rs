//! Programs that make, move and copy files.

use crate::effect::{Exit, Status};
use crate::machine::{Destination, Located, Process, Transfer, Write};
use crate::programs::options::{Parsed, Syntax};
use crate::programs::registry::Call;
use crate::world::environment::Tools;
use crate::world::view::Follow;

pub const TRANSFER: Syntax =
    Syntax::new("tS", &["target-directory", "suffix", "no-preserve", "sparse"]).abbreviated(&[]);
pub const INSTALL: Syntax =
    Syntax::new("tSmog", &["target-directory", "suffix", "mode", "owner", "group"]).abbreviated(&[]);

fn each(paths: &[&str], step: impl FnMut(&&str) -> Status) -> Exit {
    paths.iter().map(step).fold((!paths.is_empty()).into(), Status::and).into()
}

pub fn mkdir(process: &mut Process, call: &Call) -> Exit {
    process.unless_refused(call.has_letter_outside("mpvZ"), |process| {
        each(&call.operands, |path| process.make_folder(path, call.has("p", "parents")))
    })
}

pub fn touch(process: &mut Process, call: &Call) -> Exit {
    if call.has("c", "no-create") {
        return Status::Either.into();
    }
    process.unless_refused(call.has_letter_outside("adfmrt"), |process| {
        each(&call.operands, |path| process.write(path, Write::Touch, Some("")))
    })
}

pub fn mv(process: &mut Process, call: &Call) -> Exit {
    process.unless_refused(call.has("u", "update") || call.has_letter_outside("bfinStTv"), |process| {
        transfer(process, call, Transfer::Move, replaces(process, call))
    })
}

pub fn cp(process: &mut Process, call: &Call) -> Exit {
    let recurses = call.has("rRa", "recursive") || call.has("", "archive");
    let how = if recurses && call.has("HL", "dereference") {
        Transfer::CopyTreeThroughLink
    } else if recurses {
        Transfer::CopyTree
    } else if call.has("s", "symbolic-link") {
        Transfer::Link
    } else {
        Transfer::CopyFile
    };
    if call.has("l", "link") || call.has("s", "symbolic-link") {
        note_hard_links(process, call);
    }
    process.unless_refused(call.has_letter_outside("abdfHilLnPprRsStTuvx"), |process| {
        let replace = replaces(process, call);
        // The result is a tree like a copy, whose names lead where those of the source do.
        let links_a_tree = recurses && call.has("s", "symbolic-link");
        if links_a_tree {
            process.maybe(|process| transfer(process, call, Transfer::Link, replace));
        }
        process.unless_refused(links_a_tree, |process| transfer(process, call, how, replace))
    })
}

/// BSD's `cp -R dir/ there` copies what is in `dir`, as GNU's does for `dir/.`.
pub fn cp_of_any_system(process: &mut Process, call: &Call) -> Exit {
    let names_contents = |word: &String| word.ends_with('/') && !word.starts_with('-');
    match call.arguments.split_last() {
        Some((destination, rest))
            if process.analysis.environment.tools == Tools::Bsd
                && rest.iter().any(names_contents)
                && process.analysis.either() =>
        {
            let dotted =
                rest.iter().map(|word| if names_contents(word) { format!("{word}.") } else { word.clone() });
            cp(
                process,
                &Call::new(&TRANSFER, call.name, &dotted.chain([destination.clone()]).collect::<Vec<_>>()),
            )
        }
        _ => cp(process, call),
    }
}

/// Deleting a hard link loses no more than deleting a copy, but writing into one changes its source.
fn note_hard_links(process: &mut Process, parsed: &Parsed) {
    for path in &parsed.operands {
        if let Located::Found(found) = process.locate(path, Follow::Always) {
            process
                .changes
                .files
                .hard_linked
                .extend(found.entries.iter().filter_map(|entry| entry.node.origin.backing().cloned()));
        }
    }
}

pub fn install(process: &mut Process, call: &Call) -> Exit {
    if call.has("d", "directory") {
        return each(&call.operands, |path| process.make_folder(path, true));
    }
    if let Some(destination) = call.operands.last().filter(|_| call.has("D", "")) {
        process.make_parents(destination);
    }
    transfer(process, call, Transfer::CopyFile, !call.has("b", "backup"))
}

pub fn ln(process: &mut Process, arguments: &[String]) -> Exit {
    let mut parsed = TRANSFER.parse(arguments);
    if parsed.operands.len() == 1 && !parsed.has("t", "target-directory") {
        parsed.operands.push(".");
    }
    // `-r` follows the links in each source.
    let sources = parsed.operands.len().saturating_sub(usize::from(!parsed.has("t", "target-directory")));
    let absolute: Vec<String> = (parsed.operands.iter().enumerate())
        .filter(|_| parsed.has("r", "relative"))
        .map(|(index, path)| if index < sources { process.real_path(path) } else { process.absolute(path) })
        .collect();
    if !absolute.is_empty() {
        parsed.operands = absolute.iter().map(String::as_str).collect();
    }
    let is_link = |path: &&str| process.is_link(path) == Status::Success;
    if parsed.has("nh", "no-dereference") && parsed.operands.last().is_some_and(is_link) {
        parsed.options.push((crate::programs::options::Name::Short('T'), None));
    }
    let how = match parsed.has("s", "symbolic") {
        true => Transfer::Link,
        false if parsed.operands.first().is_some_and(|path| process.is_link(path).may_succeed()) => {
            Transfer::CopyTree
        }
        false => Transfer::CopyFile,
    };
    if how != Transfer::Link {
        note_hard_links(process, &parsed);
    }
    let replace = parsed.has("f", "force") && !parsed.has("b", "backup");
    process
        .unless_refused(how == Transfer::CopyTree || parsed.has_letter_outside("bfhinLPrsStTv"), |process| {
            transfer(process, &parsed, how, replace)
        })
}

/// With nothing to answer it, a prompt is a no.
fn replaces(process: &Process, parsed: &Parsed) -> bool {
    let declines =
        parsed.has("i", "interactive") && !parsed.has("f", "force") && process.context.input.is_none();
    !(declines
        || parsed.has("n", "no-clobber")
        || parsed.has("b", "backup")
        || parsed.value("", "update") == Some("none"))
}

fn transfer(process: &mut Process, parsed: &Parsed, how: Transfer, replace: bool) -> Exit {
    let (sources, path, inside) = match (parsed.value("t", "target-directory"), parsed.operands.split_last())
    {
        (Some(folder), _) => (parsed.operands.as_slice(), folder, Some(true)),
        (None, Some((last, sources))) if parsed.has("T", "no-target-directory") => {
            (sources, *last, Some(false))
        }
        (None, Some((last, sources))) => (sources, *last, (sources.len() > 1).then_some(true)),
        (None, None) => return Status::Failure.into(),
    };
    let destination = Destination { path, inside, replace };
    if how != Transfer::Move || sources.len() < 2 {
        return each(sources, |source| transfer_one(process, parsed, how, source, destination));
    }
    let before = process.changes.clone();
    let opened = process.is_folder(path).may_succeed().then(|| process.real_path(path));
    each(sources, |source| {
        // Newer tools open the folder once, so moving a link that led to it, or the current folder, does not stop them.
        let leads_to = |folder: &str| {
            process.test_path(path, Follow::Always, |entry| (process.show(&entry.path) == folder).into())
        };
        if let Some(folder) = opened.as_deref().filter(|folder| leads_to(folder).may_fail()) {
            process
                .maybe(|process| process.transfer(how, source, Destination { path: folder, ..destination }));
        }
        process.move_as_if_first(&before, source, destination);
        transfer_one(process, parsed, how, source, destination)
    })
}

fn transfer_one(
    process: &mut Process,
    parsed: &Parsed,
    how: Transfer,
    source: &str,
    destination: Destination,
) -> Status {
    let Destination { path, inside, .. } = destination;
    // Only a folder can take a name that ends in a slash.
    let follow =
        if matches!(how, Transfer::Move | Transfer::CopyTree) { Follow::Never } else { Follow::Always };
    let is_no_folder = || {
        how == Transfer::Link
            || process.test_path(source, follow, |entry| entry.is_folder().into()) == Status::Failure
    };
    let inside = inside.or_else(|| (path.ends_with('/') && is_no_folder()).then_some(true));
    if parsed.has("", "parents") {
        let path = format!("{path}/{source}");
        process.make_parents(&path);
        return process.transfer(
            how,
            source,
            Destination { path: &path, inside: Some(false), ..destination },
        );
    }
    if parsed.has("b", "backup") {
        set_aside(process, parsed, source, path);
    }
    // Given `link/`, macOS moves the folder that it leads to, and Linux refuses.
    let may_refuse = how == Transfer::Move
        && source.ends_with('/')
        && process.is_link(source.trim_end_matches('/')).may_succeed();
    process
        .unless_refused(may_refuse, |process| {
            process.transfer(how, source, Destination { inside, ..destination }).into()
        })
        .status
}

/// `-b` renames what is in the way. Unless backups are numbered, that replaces the backup before it.
fn set_aside(process: &mut Process, parsed: &Parsed, source: &str, destination: &str) {
    let name = source.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let path = match process.is_folder(destination) {
        Status::Success => format!("{destination}/{name}"),
        _ => destination.to_owned(),
    };
    let backup = Destination {
        path: &[&path, parsed.value("S", "suffix").unwrap_or("~")].concat(),
        inside: Some(false),
        replace: !matches!(parsed.value("", "backup"), Some("t" | "numbered")),
    };
    process.maybe(|process| process.transfer(Transfer::Move, &path, backup));
}

pub fn tee(process: &mut Process, call: &Call) -> Exit {
    let input = process.input();
    let write = |path: &&str| match call.has("a", "append") {
        true => process.write(path, Write::Append, Some(input.text.marked())),
        false => process.write_stream(path, &input),
    };
    Exit { status: each(&call.operands, write).status, output: input }
}

/// It reads all its input before it opens the file, so `sort f | sponge f` is safe.
pub fn sponge(process: &mut Process, call: &Call) -> Exit {
    process.context.input.iter_mut().for_each(|input| input.reading.clear());
    tee(process, call)
}
