//! The verbs that throw work away: `clean`, `reset`, `checkout`, `switch`, `restore`, `rm` and their plumbing.

use super::flag;
use super::invocation::{Invocation, Obstacle, Place, has_paths};
use crate::effect::{Cause, Exit, Status};
use crate::machine::Located;
use crate::machine::journal::action::{Action, Clean, Depth, HEAD, Onto, Remove, Restore, Untracked};
use crate::programs::options::{Name, Parsed, Syntax};
use crate::world::mark::{Mark, Marked};
use crate::world::view::Follow;

pub fn clean(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("e", &["exclude"]).parse(arguments);
    let which = match (parsed.has("x", ""), parsed.has("X", "")) {
        (true, true) => return Status::Failure.into(),
        (true, false) => Untracked::All,
        (false, true) => Untracked::Ignored,
        (false, false) => Untracked::Unignored,
    };
    if flag(&parsed, "n", "dry-run") {
        return git.process.unknown_output("git", arguments);
    }
    let unknown_flag = parsed.options.iter().find_map(|(name, _)| match name {
        Name::Short(letter) => Mark::of(*letter).and_then(|_| letter.to_string().unknown()),
        Name::Long(name) => name.unknown(),
    });
    git.perform(false, |git, place| {
        let mut paths = git.pathspec(place, &parsed, &parsed.operands)?;
        paths.unknown = paths.unknown.or(unknown_flag);
        // An unknown word may be `-f`, and the answers to `-i` may be piped in.
        let may_run =
            flag(&parsed, "f", "force") || parsed.has("i", "interactive") || paths.unknown.is_some();
        if !may_run && git.is_set("clean.requireforce") != Some(false) {
            return Err(Obstacle::Refused);
        }
        Ok(Action::Clean(Clean {
            which: if paths.unknown.is_some() && which == Untracked::Ignored {
                Untracked::All
            } else {
                which
            },
            rules: parsed.values("e", "exclude").map(str::to_owned).collect(),
            folders: parsed.has("d", "") || !parsed.operands.is_empty() || unknown_flag.is_some(),
            nested_repositories: parsed.options.iter().filter(|(name, _)| name.is("f", "force")).count() > 1,
            paths,
        }))
    })
}

pub fn reset(git: &mut Invocation, arguments: &[String]) -> Exit {
    const MODES: [(&str, Depth); 5] = [
        ("soft", Depth::Soft),
        ("mixed", Depth::Mixed),
        ("hard", Depth::Hard),
        ("keep", Depth::Keep),
        ("merge", Depth::Keep),
    ];
    let parsed = Syntax::new("", &["pathspec-from-file"]).parse(arguments);
    let mode =
        parsed.options.iter().rev().find_map(|(name, _)| MODES.iter().find(|(mode, _)| name.is("", mode)));
    let depth = mode.map_or(Depth::Mixed, |(_, depth)| *depth);
    let action = |git: &Invocation, place: &Place| {
        let (revision, paths) = revision_and_paths(git, place, &parsed, arguments)?;
        let target = revision.unwrap_or(HEAD).to_owned();
        match depth {
            _ if !has_paths(&parsed, paths) => Ok(Action::Reset { target, depth }),
            Depth::Mixed => {
                let paths = git.pathspec(place, &parsed, paths)?;
                Ok(Action::Restore(Restore {
                    paths,
                    source: Some(target),
                    index: true,
                    files: false,
                    removes: true,
                }))
            }
            // Git refuses paths here, but only `--` proves that a word is one.
            Depth::Hard if parsed.rest.is_empty() => Ok(Action::hard_reset(&target)),
            _ => Err(Obstacle::Refused),
        }
    };
    if depth == Depth::Hard { git.perform(in_submodules(git, &parsed), action) } else { git.note(action) }
}

pub fn checkout(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("bB", &["orphan", "conflict", "pathspec-from-file"]).parse(arguments);
    let is_forced = flag(&parsed, "f", "force");
    let makes_a_branch = parsed.has("bB", "orphan") || parsed.has("t", "track") || parsed.has("d", "detach");
    let by_patch = parsed.has("p", "patch");
    if makes_a_branch || !(by_patch || may_name_a_file(git, &parsed)) {
        return change_branch(git, &parsed, is_forced);
    }
    git.perform(in_submodules(git, &parsed), |git, place| {
        let (revision, paths) = revision_and_paths(git, place, &parsed, arguments)?;
        if !has_paths(&parsed, paths) && !by_patch {
            return Ok(branch_change(&parsed, revision, is_forced));
        }
        Ok(Action::Restore(Restore {
            paths: git.pathspec(place, &parsed, if has_paths(&parsed, paths) { paths } else { &[":/"] })?,
            source: revision.map(str::to_owned),
            index: revision.is_some(),
            files: true,
            removes: parsed.options.iter().any(|(name, _)| *name == Name::Long("no-overlay")),
        }))
    })
}

pub fn switch(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("cC", &["create", "force-create", "orphan", "conflict"]).parse(arguments);
    change_branch(git, &parsed, flag(&parsed, "f", "force") || flag(&parsed, "", "discard-changes"))
}

fn change_branch(git: &mut Invocation, parsed: &Parsed, is_forced: bool) -> Exit {
    let action = branch_change(parsed, parsed.operands.first().copied(), is_forced);
    if matches!(action, Action::Switch { onto: Onto::NewBranch { force: true, .. }, .. }) {
        git.process.analysis.needed_world();
    }
    let action = |_: &Invocation, _: &Place| Ok(action);
    if is_forced { git.perform(in_submodules(git, parsed), action) } else { git.note(action) }
}

fn branch_change(parsed: &Parsed, revision: Option<&str>, force: bool) -> Action {
    let target = match revision {
        Some("-") => "@{-1}",
        revision => revision.unwrap_or(HEAD),
    };
    let new_branch = |name: &str, force| Onto::NewBranch { name: name.to_owned(), force };
    let onto = match (parsed.value("BC", "force-create"), parsed.value("bc", "create")) {
        (Some(name), _) => new_branch(name, true),
        (None, Some(name)) => new_branch(name, false),
        _ if parsed.has("d", "detach") => Onto::Detached,
        _ if parsed.has("t", "track") => {
            new_branch(target.split_once('/').map_or(target, |(_, name)| name), false)
        }
        _ => Onto::Target,
    };
    Action::Switch { target: target.to_owned(), onto, force }
}

pub fn restore(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("s", &["source", "conflict", "pathspec-from-file"]).parse(arguments);
    let index = flag(&parsed, "S", "staged");
    let files = flag(&parsed, "W", "worktree") || !index;
    let operands = match has_paths(&parsed, &parsed.operands) {
        true => parsed.operands.as_slice(),
        false if parsed.has("p", "patch") => &[":/"],
        false => return Status::Failure.into(),
    };
    let action = |git: &Invocation, place: &Place| {
        let source = parsed.value("s", "source").or(index.then_some(HEAD)).map(str::to_owned);
        let removes = !flag(&parsed, "", "overlay");
        Ok(Action::Restore(Restore {
            paths: git.pathspec(place, &parsed, operands)?,
            source,
            index,
            files,
            removes,
        }))
    };
    if files { git.perform(in_submodules(git, &parsed), action) } else { git.note(action) }
}

/// Forced, it is `git restore`.
pub fn checkout_index(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("", &["prefix", "stage"]).parse(arguments);
    if !flag(&parsed, "f", "force") || parsed.has("", "prefix") || parsed.has("", "temp") {
        return git.process.opaque("git", arguments);
    }
    let paths: &[&str] = match parsed.has("a", "all") || parsed.has("", "stdin") {
        true => &["."],
        false => &parsed.operands,
    };
    restore(git, &["--"].iter().chain(paths).map(|word| (*word).to_owned()).collect::<Vec<_>>())
}

/// With `--reset -u` it does to the files what a hard reset does, and leaves `HEAD` where it is.
pub fn read_tree(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = Syntax::FLAGS.parse(arguments);
    match parsed.operands.last() {
        Some(tree) if parsed.has("", "reset") && parsed.has("u", "") && !parsed.has("n", "dry-run") => {
            restore(git, &["-SW", "-s", tree, ":/"].map(str::to_owned))
        }
        _ => git.process.opaque("git", arguments),
    }
}

pub fn rm(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("", &["pathspec-from-file"]).parse(arguments);
    if flag(&parsed, "n", "dry-run") || !has_paths(&parsed, &parsed.operands) {
        return git.process.unknown_output("git", arguments);
    }
    let (force, keeps_files) = (flag(&parsed, "f", "force"), flag(&parsed, "", "cached"));
    let action = |git: &Invocation, place: &Place| {
        let paths = git.pathspec(place, &parsed, &parsed.operands)?;
        Ok(Action::Remove(Remove { paths, force, recursive: parsed.has("r", ""), keeps_files }))
    };
    if force && !keeps_files {
        return git.perform(false, action);
    }
    // Nothing can be lost, but the steps that follow should find the files gone.
    if let Ok(place) = git.place()
        && let Ok(action) = action(git, &place)
    {
        match keeps_files {
            true => git.journal(place.tree, action),
            false => drop(git.perform_in(place.tree, action, false)),
        }
    }
    Status::Either.into()
}

fn in_submodules(git: &Invocation, parsed: &Parsed) -> bool {
    flag(parsed, "", "recurse-submodules") || git.is_set("submodule.recurse") == Some(true)
}

/// Could `git checkout` mean files? A single word that names none is a branch, or else restores a missing file.
fn may_name_a_file(git: &Invocation, parsed: &Parsed) -> bool {
    let is_for_files = ["ours", "theirs", "pathspec-from-file"].iter().any(|long| parsed.has("", long));
    match parsed.operands.as_slice() {
        _ if is_for_files || !parsed.rest.is_empty() => true,
        [] => false,
        [only] => git.process.analysis.needed_world().is_some() && looks_like_a_path(git, only),
        _ => true,
    }
}

fn looks_like_a_path(git: &Invocation, word: &str) -> bool {
    const LISTERS: [&str; 6] =
        ["git diff", "git diff-index", "git grep", "git ls-files", "git status", "find"];
    match git.process.locate(word, Follow::Never) {
        // An unknown word is a branch far more often than a path, unless it comes from a list of files.
        Located::Unknown(id) if word.unknown().is_some() => {
            matches!(git.process.analysis.cause(id), Cause::Output(program) if LISTERS.contains(&&*program))
        }
        Located::Found(found) if !found.entries.is_empty() => true,
        _ => word == "." || word.starts_with(':') || word.contains(['*', '?', '[']),
    }
}

/// Splits `[REVISION] [--] [PATH...]`. With no `--`, a first word that could be either is a revision if there is one.
fn revision_and_paths<'p, 'w>(
    git: &Invocation,
    place: &Place,
    parsed: &'p Parsed<'w>,
    arguments: &[String],
) -> Result<(Option<&'w str>, &'p [&'w str]), Obstacle> {
    let Some((first, others)) = parsed.operands.split_first() else { return Ok((None, &[])) };
    let is_revision = if arguments.iter().any(|word| word == "--") {
        parsed.operands.len() > parsed.rest.len()
    } else if !looks_like_a_path(git, first) && !parsed.has("", "ours") && !parsed.has("", "theirs") {
        true
    } else {
        place.tree.facts.as_ref().map(|facts| facts.commit(first)).transpose()?.flatten().is_some()
    };
    Ok(if is_revision { (Some(first), others) } else { (None, &parsed.operands) })
}
