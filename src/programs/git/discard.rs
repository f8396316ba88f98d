//! The verbs that throw work away: `clean`, `reset`, `checkout`, `switch`, `restore`, `rm` and their plumbing.

use super::invocation::{Invocation, Obstacle, Place, has_paths};
use super::syntax;
use crate::effect::{Cause, Conduct, Exit, Status};
use crate::machine::journal::action::{Action, Clean, Depth, HEAD, Onto, Remove, Restore, Untracked};
use crate::machine::{Located, Write};
use crate::programs::options::{Name, Parsed};
use crate::world::mark::{Mark, Marked};
use crate::world::view::Follow;

pub fn clean(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("e", &["exclude"], &[]).parse(arguments);
    let which = match (parsed.has("x", ""), parsed.has("X", "")) {
        (true, true) => return Status::Failure.into(),
        (true, false) => Untracked::All,
        (false, true) => Untracked::Ignored,
        (false, false) => Untracked::Unignored,
    };
    if parsed.has("n", "dry-run") {
        return git.only_looking(parsed.has_only("ndfxX", &["dry-run"]), arguments);
    }
    let unknown_flag = parsed.options.iter().find_map(|(name, _)| match name {
        Name::Short(letter) => Mark::of(*letter).and_then(|_| letter.to_string().unknown()),
        Name::Long(name) => name.unknown(),
    });
    git.perform(false, |git, place| {
        let mut paths = git.pathspec(place, &parsed, &parsed.operands)?;
        paths.unknown = paths.unknown.or(unknown_flag);
        // An unknown word may be `-f`, and the answers to `-i` may be piped in.
        let may_run = parsed.has("f", "force") || parsed.has("i", "interactive") || paths.unknown.is_some();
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
        ("merge", Depth::Merge),
    ];
    let parsed = syntax("", &["pathspec-from-file"], &[]).parse(arguments);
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
    match depth {
        Depth::Hard | Depth::Merge => {
            git.conduct = Conduct::Edits;
            git.perform(in_submodules(git, &parsed), action)
        }
        Depth::Mixed | Depth::Keep => git.attempt(action),
        Depth::Soft => git.note(action),
    }
}

pub fn checkout(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("bB", &["orphan", "conflict", "pathspec-from-file"], &["force"]).parse(arguments);
    let is_forced = parsed.has("f", "force");
    let makes_a_branch = parsed.has("bB", "orphan") || parsed.has("t", "track") || parsed.has("d", "detach");
    let by_patch = parsed.has("p", "patch");
    if !parsed.rest.is_empty() || parsed.operands.contains(&".") {
        git.conduct = Conduct::Edits;
    }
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
            removes: parsed.switch("", "overlay") == Some(false),
        }))
    })
}

pub fn switch(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("cC", &["create", "force-create", "orphan", "conflict"], &["force"]).parse(arguments);
    change_branch(git, &parsed, parsed.has("f", "force") || parsed.has("", "discard-changes"))
}

fn change_branch(git: &mut Invocation, parsed: &Parsed, is_forced: bool) -> Exit {
    let action = branch_change(parsed, parsed.operands.first().copied(), is_forced);
    if matches!(action, Action::Switch { onto: Onto::NewBranch { force: true, .. }, .. }) {
        git.process.analysis.needed_world();
    }
    let action = |_: &Invocation, _: &Place| Ok(action);
    if is_forced {
        git.perform(in_submodules(git, parsed), action)
    } else if parsed.operands.is_empty() || parsed.switch("", "overwrite-ignore") == Some(false) {
        git.note(action)
    } else {
        git.attempt(action)
    }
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
    let parsed = syntax("s", &["source", "conflict", "pathspec-from-file"], &[]).parse(arguments);
    let index = parsed.has("S", "staged");
    let files = parsed.has("W", "worktree") || !index;
    let operands = match has_paths(&parsed, &parsed.operands) {
        true => parsed.operands.as_slice(),
        false if parsed.has("p", "patch") => &[":/"],
        false => return Status::Failure.into(),
    };
    let action = |git: &Invocation, place: &Place| {
        let source = parsed.value("s", "source").or(index.then_some(HEAD)).map(str::to_owned);
        let removes = !parsed.has("", "overlay");
        Ok(Action::Restore(Restore {
            paths: git.pathspec(place, &parsed, operands)?,
            source,
            index,
            files,
            removes,
        }))
    };
    if files {
        return git.perform(in_submodules(git, &parsed), action);
    }
    git.conduct = Conduct::Changes;
    git.attempt(action)
}

/// Forced, it is `git restore`.
pub fn checkout_index(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("", &["prefix", "stage"], &[]).parse(arguments);
    if !parsed.has("f", "force") || parsed.has("", "temp") {
        return git.making_files(arguments);
    }
    let paths: &[&str] = match parsed.has("a", "all") || parsed.has("", "stdin") {
        true => &["."],
        false => &parsed.operands,
    };
    if let Some(prefix) = parsed.value("", "prefix").filter(|prefix| !prefix.is_empty()) {
        git.process.analysis.needed_world();
        if export(git, &parsed, paths, prefix).is_err() {
            git.process.may_lose_unseen();
        }
        return git.making_files(arguments);
    }
    restore(git, &["--"].iter().chain(paths).map(|word| (*word).to_owned()).collect::<Vec<_>>())
}

/// Writes the index's files under other names, over whatever has them.
fn export(git: &mut Invocation, parsed: &Parsed, paths: &[&str], prefix: &str) -> Result<(), Obstacle> {
    let place = git.place()?;
    let paths = git.pathspec(&place, parsed, paths)?;
    git.process.context.directory = place.tree.root.as_str().into();
    if !git.process.exists(prefix.rsplit_once('/').map_or(".", |(folder, _)| folder)).may_succeed() {
        return Ok(());
    }
    for name in git.consult(&place.tree, paths.scope(), |model| Ok(model.staged(&paths)))?.concat() {
        let file = format!("{prefix}{name}");
        if git.process.exists(&file).may_succeed() {
            git.process.write(&file, Write::Replace, None);
        }
    }
    Ok(())
}

/// With `-u` it does to the files what a reset does.
pub fn read_tree(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("", &["prefix", "index-output", "exclude-per-directory"], &[]).parse(arguments);
    let updates_files = parsed.has("u", "") && !parsed.has("n", "dry-run") && !parsed.has("", "prefix");
    let Some(tree) = parsed.operands.last().filter(|_| updates_files) else {
        return git.making_files(arguments);
    };
    git.conduct = Conduct::Edits;
    if parsed.has("", "reset") {
        return restore(git, &["-SW", "-s", tree, ":/"].map(str::to_owned));
    }
    // Given the old tree too, it carries staged changes over.
    let depth = if parsed.operands.len() == 1 { Depth::Merge } else { Depth::Keep };
    git.perform(false, |_, _| Ok(Action::Reset { target: (*tree).to_owned(), depth }))
}

pub fn rm(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("", &["pathspec-from-file"], &[]).parse(arguments);
    if parsed.has("n", "dry-run") || !has_paths(&parsed, &parsed.operands) {
        return git.printing(arguments);
    }
    let (force, keeps_files) = (parsed.has("f", "force"), parsed.has("", "cached"));
    parsed.operands.iter().filter(|_| !keeps_files).for_each(|path| git.process.note_write(path));
    let action = |git: &Invocation, place: &Place| {
        let paths = git.pathspec(place, &parsed, &parsed.operands)?;
        Ok(Action::Remove(Remove { paths, force, recursive: parsed.has("r", ""), keeps_files }))
    };
    if force {
        return if keeps_files { git.attempt(action) } else { git.perform(false, action) };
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
    parsed.switch("", "recurse-submodules").or_else(|| git.is_set("submodule.recurse")) == Some(true)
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
