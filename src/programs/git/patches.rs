//! The verbs that print, write and apply changes as text or archives.

use super::invocation::{Invocation, Obstacle};
use super::references::Tip;
use super::{go_to_root, output, syntax};
use crate::effect::{Cause, Conduct, Exit, Extent, Provenance, Status, Stream};
use crate::machine::Write;
use crate::machine::journal::action::HEAD;
use crate::programs::archives::listing;
use crate::programs::editors::patch;
use crate::programs::options::{Parsed, Syntax};
use crate::world::git::Version;

/// A verb that takes the options of `git diff`, of which `--output` writes a file.
pub fn report(git: &mut Invocation, arguments: &[String]) -> Exit {
    if arguments.iter().any(|word| word.starts_with("--output")) {
        for file in Syntax::new("", &["output"]).parse(arguments).values("", "output") {
            git.process.write(file, Write::Replace, None);
        }
    }
    git.printing(arguments)
}

/// Of a diff of uncommitted work, the headers are known, so that `git diff | patch -R` finds its files.
pub fn diff(git: &mut Invocation, arguments: &[String]) -> Exit {
    let exit = report(git, arguments);
    let is_read = git.process.context.output_wanted && git.process.view().is_some();
    match is_read.then(|| headers(git, arguments)) {
        Some(Ok(headers)) if !headers.is_empty() => Exit {
            output: Stream::whole(headers + exit.output.text.marked()).with_extent(Extent::ANY_PART),
            ..exit
        },
        _ => exit,
    }
}

/// For every file that the diff may name.
fn headers(git: &Invocation, arguments: &[String]) -> Result<String, Obstacle> {
    const KEEP_THE_FORMAT: &[&str] =
        &["cached", "staged", "binary", "patch", "unified", "full-index", "no-color", "no-ext-diff"];
    let parsed = Syntax { attached: "U", ..Syntax::FLAGS }.parse(arguments);
    if !parsed.has_only("pRU", KEEP_THE_FORMAT) {
        return Ok(String::new());
    }
    let place = git.place()?;
    let operands = parsed.operands.strip_prefix(&[HEAD]).unwrap_or(&parsed.operands);
    let paths = git.pathspec(&place, &parsed, operands)?;
    let names = git.consult(&place.tree, paths.scope(), |model| Ok(model.changed(&paths)))?.concat();
    git.process.analysis.spend(names.len());
    let side = |letter, name| output::quoted(format!("{letter}/{name}"), true);
    Ok(names.iter().map(|name| format!("--- {}\n+++ {}\n", side('a', name), side('b', name))).collect())
}

/// `git show :2:f > f` takes one side of a conflict. While nobody has edited `f`, that is an edit of it.
pub fn show(git: &mut Invocation, arguments: &[String]) -> Exit {
    let exit = report(git, arguments);
    let file_of_a_side = || {
        let name = arguments.last()?.strip_prefix(':')?.strip_prefix(['1', '2', '3'])?.strip_prefix(':')?;
        let place = git.place().ok()?;
        let name = match name.strip_prefix("./") {
            Some(name) => git.name_of(&place, name)?,
            None => name.to_owned(),
        };
        git.consult(&place.tree, &name, |model| model.unedited_conflict(&name)).ok()?.pop()?
    };
    let Some(file) = file_of_a_side() else { return exit };
    let (site, cause) = (&git.process.context.site, Cause::Output("git show".into()));
    let side = git.process.analysis.unknown_made_from(site, cause, arguments, Provenance::of_file(&file));
    Exit { output: Stream::unknown(side), ..exit }
}

pub fn apply(git: &mut Invocation, arguments: &[String]) -> Exit {
    const REPORTS: &[&str] = &["check", "stat", "numstat", "summary"];
    const VALUES: &[&str] = &["directory", "exclude", "include", "whitespace", "build-fake-ancestor"];
    let parsed = syntax("pC", VALUES, &[]).parse(arguments);
    if REPORTS.iter().any(|long| parsed.has("", long)) && !parsed.has("", "apply") {
        return git.only_looking(parsed.has_only("vR", REPORTS), arguments);
    }
    if parsed.has("", "cached") {
        return git.printing(arguments);
    }
    let read = |file: &&str| if *file == "-" { git.process.input() } else { git.process.contents(file) };
    let files = if parsed.operands.is_empty() { &["-"] } else { parsed.operands.as_slice() };
    let diffs: Vec<Stream> = files.iter().map(read).collect();
    let strip = parsed.value("p", "").and_then(|count| count.parse().ok()).unwrap_or(1);
    // Git's own diffs name files from the root, and others from where it runs.
    let here = git.process.absolute(".");
    go_to_root(git);
    let mut folders = vec![git.process.absolute("."), here];
    folders.dedup_by(|one, other| git.process.spell(one).lexical() == git.process.spell(other).lexical());
    for folder in folders {
        let mut child = git.process.child();
        child.context.directory = format!("{folder}/{}", parsed.value("", "directory").unwrap_or(".")).into();
        diffs.iter().for_each(|diff| patch::apply(&mut child, diff, Some(strip), parsed.has("R", "reverse")));
    }
    git.printing(arguments)
}

pub fn merge_file(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("L", &["marker-size", "diff-algorithm"], &[]).parse(arguments);
    if let Some(file) =
        parsed.operands.first().filter(|_| !parsed.has("p", "stdout") && !parsed.has("", "object-id"))
    {
        git.process.edit(file);
    }
    git.printing(arguments)
}

pub fn interpret_trailers(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("", &["trailer", "where", "if-exists", "if-missing"], &[]).parse(arguments);
    for file in parsed.operands.iter().filter(|_| parsed.has("", "in-place")) {
        git.process.edit(file);
    }
    git.printing(arguments)
}

pub fn archive(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("o", &["output", "format", "prefix", "remote", "exec", "add-file", "mtime"], &[])
        .parse(arguments);
    let file = parsed.value("o", "output");
    let is_read = (file.is_some() || git.process.context.output_wanted) && git.process.view().is_some();
    let members = is_read.then(|| members(git, &parsed).ok()).flatten().unwrap_or_default();
    let bytes = members + &git.process.unknown(Cause::Output("git archive".into())).text();
    match file {
        Some(file) => git.process.write(file, Write::Replace, Some(&bytes)).and(Status::Either).into(),
        None => Exit { status: Status::Either, output: Stream::whole(bytes) },
    }
}

/// What the archive will hold, so that `git archive HEAD | tar x` is known to write over those files.
fn members(git: &Invocation, parsed: &Parsed) -> Result<String, Obstacle> {
    let place = git.place()?;
    let (revision, operands) = parsed.operands.split_first().ok_or(Obstacle::Refused)?;
    let tips = git.consult_references(&place.tree, |references| references.resolve(revision))?;
    let (Some(facts), [Some(Tip::Stored(id))], false) = (&place.tree.facts, &*tips, parsed.has("", "remote"))
    else {
        return Err(Obstacle::Refused);
    };
    let paths = git.pathspec(&place, parsed, operands)?;
    let files = facts.files_in(facts.commit_by_id(*id)?.tree, paths.scope())?;
    let prefix = parsed.value("", "prefix").unwrap_or_default();
    let member = |(name, version): &(String, Version)| {
        paths
            .matches(name)
            .then(|| (format!("{prefix}{}", output::relative(name, &place.prefix)), version.id))
    };
    Ok(listing::announce(&Vec::from_iter(files.iter().filter_map(member))))
}

pub fn bundle(git: &mut Invocation, arguments: &[String]) -> Exit {
    match syntax("", &["version"], &[]).parse(arguments).operands.as_slice() {
        ["create", file, ..] if *file != "-" => drop(git.process.write(file, Write::Replace, None)),
        ["verify" | "list-heads", ..] => git.conduct = Conduct::Looks,
        _ => {}
    }
    git.printing(arguments)
}

pub fn format_patch(git: &mut Invocation, arguments: &[String]) -> Exit {
    report(git, arguments);
    git.making_files(arguments)
}
