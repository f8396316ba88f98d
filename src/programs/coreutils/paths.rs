//! Programs that print paths: `pwd`, `dirname`, `basename`, `realpath`, `readlink`, `cygpath` and `mktemp`.

use crate::effect::{Exit, Status, Stream};
use crate::machine::{Located, Process};
use crate::programs::options::{Parsed, Syntax};
use crate::world::disk::Kind;
use crate::world::environment::Tools;
use crate::world::mark::Marked;
use crate::world::path::Flavor;
use crate::world::view::Follow;

pub fn pwd(process: &mut Process, arguments: &[String]) -> Exit {
    if !process.context.output_wanted {
        return Status::Success.into();
    }
    let is_physical = Syntax::FLAGS.parse(arguments).has("P", "physical");
    Exit::printing(Stream::line(&if is_physical { process.real_path(".") } else { process.absolute(".") }))
}

/// An unknown may hold slashes, so no part of a path that holds one is known.
fn each_path(paths: &[&str], part: impl Fn(&str) -> &str) -> Exit {
    let lines = paths.iter().map(|path| path.unknown().map_or_else(|| part(path).to_owned(), |id| id.text()));
    Exit { status: (!paths.is_empty()).into(), output: Stream::lines(lines) }
}

/// `dirname -x.txt` takes the name for options, fails and prints nothing, so `"$(dirname "$f")/a"` becomes `/a`.
fn refuses(process: &Process, parsed: &Parsed, letters: &str) -> bool {
    parsed.has_letter_outside(letters) && process.analysis.either()
}

pub fn dirname(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::FLAGS.parse(arguments);
    if refuses(process, &parsed, "z") {
        return Status::Failure.into();
    }
    each_path(&parsed.operands, |path| {
        let folder =
            path.trim_end_matches('/').rsplit_once('/').map(|(folder, _)| folder.trim_end_matches('/'));
        folder.filter(|folder| !folder.is_empty()).unwrap_or(if path.starts_with('/') { "/" } else { "." })
    })
}

pub fn basename(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("s", &["suffix"]).abbreviated(&[]).up_to_operand().parse(arguments);
    if refuses(process, &parsed, "asz") {
        return Status::Failure.into();
    }
    let (paths, suffix) = match parsed.operands.as_slice() {
        all if parsed.has("as", "multiple") || parsed.has("", "suffix") => {
            (all, parsed.value("s", "suffix").unwrap_or_default())
        }
        [path, suffix] => (std::slice::from_ref(path), *suffix),
        all => (all, ""),
    };
    if suffix.unknown().is_some() {
        return process.unknown_output("basename", arguments);
    }
    each_path(paths, |path| {
        let name =
            path.rsplit('/').find(|name| !name.is_empty()).unwrap_or(if path.is_empty() { "" } else { "/" });
        name.strip_suffix(suffix).filter(|stem| !stem.is_empty()).unwrap_or(name)
    })
}

pub fn realpath(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("", &["relative-to", "relative-base"]).abbreviated(&[]).parse(arguments);
    if !process.context.output_wanted
        || !parsed
            .has_only("emsqPf", &["canonicalize-existing", "canonicalize-missing", "no-symlinks", "quiet"])
    {
        return process.unknown_output("realpath", arguments);
    }
    let (mut status, mut lines) = (Status::Success, Vec::new());
    for path in &parsed.operands {
        let resolves = match process.locate(path, Follow::Always) {
            _ if parsed.has("m", "canonicalize-missing") => Status::Success,
            _ if parsed.has("e", "canonicalize-existing") => process.exists(path),
            Located::Found(found) if found.may_be_cut_off => process.exists(path),
            // BSD's needs the last name to exist too.
            _ if process.analysis.environment.tools == Tools::Bsd => process.exists(path).or(Status::Either),
            _ => Status::Success,
        };
        // Printing nothing is how `rm -rf "$(realpath x)"/*` comes to mean the root.
        if process.analysis.decide(resolves) {
            lines.push(if parsed.has("s", "no-symlinks") {
                process.absolute(path)
            } else {
                process.real_path(path)
            });
        } else {
            status = Status::Failure;
        }
    }
    Exit { status, output: Stream::lines(lines) }
}

pub fn readlink(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::FLAGS.parse(arguments);
    if parsed.has("fem", "") {
        return realpath(process, arguments);
    }
    let target = |path: &str| {
        let Located::Found(found) = process.locate(path, Follow::Never) else { return None };
        let [link] = found.entries.as_slice() else { return None };
        process.view()?.link_target(link).filter(|_| link.node.kind == Kind::Link && !found.may_be_absent())
    };
    match parsed.operands.iter().map(|path| target(path)).collect::<Option<Vec<String>>>() {
        Some(targets) => Exit::printing(Stream::lines(targets)),
        None => process.unknown_output("readlink", arguments),
    }
}

/// Git Bash's, for one path on a drive.
pub fn cygpath(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::FLAGS.parse(arguments);
    let is_followed = process.analysis.environment.flavor == Flavor::Windows && parsed.has_only("amuw", &[]);
    let is_absolute =
        |path: &str| parsed.has("a", "") || path.starts_with('/') || path.get(1..2) == Some(":");
    let place = match parsed.operands.as_slice() {
        [path] if is_followed && is_absolute(path) && !path.ends_with(['/', '\\']) => {
            process.spell(path).lexical()
        }
        _ => None,
    };
    let Some(place) = place else { return process.unknown_output("cygpath", arguments) };
    Exit::printing(Stream::line(&match (parsed.has("w", ""), parsed.has("m", "")) {
        (true, _) => place.spelled(),
        (_, true) => place.as_str().to_owned(),
        _ => process.show(&place),
    }))
}

pub fn mktemp(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("p", &["suffix"]).abbreviated(&[]).parse(arguments);
    let template = parsed.operands.first().copied();
    let folder = match parsed.value("p", "tmpdir").filter(|folder| !folder.is_empty()) {
        Some(folder) => format!("{folder}/"),
        None if template.is_some() && !parsed.has("tp", "tmpdir") => String::new(),
        None => format!(
            "{}/",
            process
                .variable("TMPDIR")
                .filter(|folder| !folder.is_empty())
                .unwrap_or_else(|| "/tmp".into())
                .without_trailing(&['/'])
        ),
    };
    let (stem, ending) = match template.map(|template| template.rsplit_once("XXX").ok_or(template)) {
        None => ("tmp.", ""),
        Some(Ok((stem, ending))) => (stem.trim_end_matches('X'), ending),
        // BSD's takes `-t prefix`.
        Some(Err(prefix)) if parsed.has("t", "") || prefix.unknown().is_some() => (prefix, ""),
        Some(Err(_)) => return Status::Failure.into(),
    };
    let (prefix, suffix) = (folder + stem, [ending, parsed.value("", "suffix").unwrap_or_default()].concat());
    if parsed.has("u", "dry-run") {
        return Exit::printing(Stream::line(&format!("{prefix}{}{suffix}", process.analysis.fresh_hole())));
    }
    let (status, path) = process.make_temporary(
        &prefix,
        &suffix,
        if parsed.has("d", "directory") { Kind::Folder } else { Kind::File },
    );
    if process.analysis.decide(status) { Exit::printing(Stream::line(&path)) } else { Status::Failure.into() }
}
