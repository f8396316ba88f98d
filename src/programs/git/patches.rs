//! The verbs that print, write and apply changes as text or archives.

use super::invocation::{Invocation, Obstacle};
use super::{output, syntax};
use crate::effect::{Cause, Conduct, Exit, Extent, Provenance, Stream};
use crate::machine::Write;
use crate::machine::journal::action::HEAD;
use crate::programs::options::Syntax;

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
        Some(Ok(headers)) if !headers.is_empty() => {
            Exit { output: Stream::whole(headers + &exit.output.text).with_extent(Extent::ANY_PART), ..exit }
        }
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
    git.process.may_lose_unseen();
    git.making_files(arguments)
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
    if let Some(file) = parsed.value("o", "output") {
        git.process.write(file, Write::Replace, None);
    }
    git.printing(arguments)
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
