//! The verbs that move work between the disk, the index, the stash and commits: `add`, `commit`, `stash` and `mv`.

use super::invocation::{Invocation, Obstacle, Place, has_paths};
use super::syntax;
use crate::effect::{Conduct, Exit, Status};
use crate::machine::journal::action::{Action, Stash, Untracked};
use crate::machine::journal::pathspec::Pathspec;
use crate::machine::{Destination, Transfer};
use crate::programs::options::{Parsed, Syntax};

const COMMIT: Syntax = Syntax {
    attached: "uS",
    ..syntax(
        "mFCct",
        &[
            "message",
            "file",
            "author",
            "date",
            "fixup",
            "squash",
            "template",
            "trailer",
            "cleanup",
            "reuse-message",
            "reedit-message",
            "pathspec-from-file",
        ],
        &[],
    )
};

pub fn add(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("", &["chmod", "pathspec-from-file"], &[]).parse(arguments);
    let only_tracked = parsed.has("u", "update");
    let has_files = has_paths(&parsed, &parsed.operands) || only_tracked || parsed.has("A", "all");
    if !has_files || saves_nothing_for_certain(&parsed, "npie") {
        return git.printing(arguments);
    }
    git.note(|git, place| {
        let untracked = if parsed.has("f", "force") { Untracked::All } else { Untracked::Unignored };
        Ok(Action::Add {
            paths: paths_or_everything(git, place, &parsed, &parsed.operands)?,
            untracked: (!only_tracked).then_some(untracked),
            only_names: parsed.has("N", "intent-to-add"),
        })
    });
    // A failure is rare, and following it would make every `git add -A && git stash` look as if it saved nothing.
    Status::Success.into()
}

pub fn commit(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = COMMIT.parse(arguments);
    if saves_nothing_for_certain(&parsed, "p") {
        return git.printing(arguments);
    }
    if may_be_refused(git, &parsed) && git.process.analysis.either() {
        return Status::Failure.into();
    }
    let stages_first = parsed.has("a", "all") || parsed.has("i", "include");
    let paths = |git: &Invocation, place: &Place| paths_or_everything(git, place, &parsed, &parsed.operands);
    if stages_first {
        git.note(|git, place| {
            Ok(Action::Add { paths: paths(git, place)?, untracked: None, only_names: false })
        });
    }
    let is_partial = !stages_first && has_paths(&parsed, &parsed.operands);
    let amends = parsed.has("", "amend");
    git.note(|git, place| {
        Ok(Action::Commit { only: is_partial.then(|| paths(git, place)).transpose()?, amends })
    });
    git.process.unknown_output("git", &[])
}

/// A hook may turn a commit down, and git does so itself if it does not know the author.
fn may_be_refused(git: &Invocation, parsed: &Parsed) -> bool {
    let (Some(world), Ok(Some(facts))) =
        (git.process.analysis.world(), git.place().map(|place| place.tree.facts))
    else {
        return false;
    };
    let has_hook = |name| world.meta(&facts.common_dir().join("hooks").join(name)).is_some();
    let runs_hooks = !parsed.has("n", "no-verify")
        && (git.setting("core.hookspath").is_some()
            || ["pre-commit", "commit-msg"].into_iter().any(has_hook));
    runs_hooks || git.setting("user.email").is_none()
}

pub fn stash(git: &mut Invocation, arguments: &[String]) -> Exit {
    let (verb, rest) = match arguments.split_first() {
        Some((verb, rest)) if !verb.starts_with('-') => (verb.as_str(), rest),
        _ => ("push", arguments),
    };
    let parsed = syntax("m", &["message", "pathspec-from-file"], &[]).parse(rest);
    let number = |position| parsed.operands.get(position).map_or(Some(0), |name: &&str| stash_number(name));
    let apply = |git: &mut Invocation, number: Option<usize>, then_drop| {
        git.conduct = Conduct::Edits;
        let with_index = parsed.has("", "index") || verb == "branch";
        git.note(|_, _| Ok(Action::ApplyStash { number: number.unwrap_or(0), with_index, then_drop }))
    };
    match verb {
        "push" => push_stash(git, &parsed, &parsed.operands),
        "save" => push_stash(git, &parsed, &[]),
        "apply" => apply(git, number(0), false),
        "pop" => apply(git, number(0), true),
        "branch" => apply(git, number(1), true),
        // A stash whose number is not known may be any of them.
        "drop" => git.perform(false, |_, _| Ok(Action::DropStash { number: number(0) })),
        "list" | "show" => {
            git.conduct = Conduct::Looks;
            super::patches::report(git, rest)
        }
        "clear" => git.perform(false, |_, _| Ok(Action::DropStash { number: None })),
        _ => git.printing(arguments),
    }
}

fn push_stash(git: &mut Invocation, parsed: &Parsed, operands: &[&str]) -> Exit {
    if saves_nothing_for_certain(parsed, "p") {
        return Status::Either.into();
    }
    git.note(|git, place| {
        let unignored = parsed.has("u", "include-untracked").then_some(Untracked::Unignored);
        Ok(Action::Stash(Stash {
            paths: paths_or_everything(git, place, parsed, operands)?,
            untracked: parsed.has("a", "all").then_some(Untracked::All).or(unignored),
            keeps_index: parsed.has("k", "keep-index"),
            only_staged: parsed.has("S", "staged"),
        }))
    })
}

pub fn stash_number(name: &str) -> Option<usize> {
    match name.strip_prefix("refs/").unwrap_or(name) {
        "stash" => Some(0),
        name => {
            name.strip_prefix("stash@{").and_then(|rest| rest.strip_suffix('}')).unwrap_or(name).parse().ok()
        }
    }
}

pub fn mv(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("", &[], &[]).parse(arguments);
    let Some((destination, sources)) = parsed.operands.split_last().filter(|_| !parsed.has("n", "dry-run"))
    else {
        return Status::Either.into();
    };
    parsed.operands.iter().for_each(|path| git.process.note_write(path));
    git.process.analysis.needed_world();
    let replace = parsed.has("f", "force");
    let goes_inside = git.process.is_folder(destination) == Status::Success;
    for source in sources {
        let rename = git.place().and_then(|place| {
            let from = git.name_of(&place, source).ok_or(Obstacle::Refused)?;
            let last_name = if goes_inside { from.rsplit('/').next().unwrap_or_default() } else { "." };
            let to = git.name_of(&place, &format!("{destination}/{last_name}")).ok_or(Obstacle::Refused)?;
            let tracked = git.consult(&place.tree, &from, |model| Ok(model.tracks(&from)))?;
            Ok((place.tree, Action::Rename { from, to }, !tracked.contains(&false)))
        });
        // Git moves only what it tracks.
        let is_certain = matches!(rename, Ok((_, _, true)));
        let status = git.process.maybe_if(!is_certain, |process| {
            process.transfer(Transfer::Move, source, Destination { path: destination, inside: None, replace })
        });
        if let (Ok((tree, action, _)), true) = (rename, status.may_succeed()) {
            git.journal(tree, action);
        }
    }
    Status::Either.into()
}

/// A dry run saves nothing, and an interactive one only what is picked.
fn saves_nothing_for_certain(parsed: &Parsed, letters: &str) -> bool {
    parsed.has(letters, "dry-run") || ["patch", "interactive"].iter().any(|long| parsed.has("", long))
}

/// With no paths, these verbs take the whole work tree, wherever they are run.
fn paths_or_everything(
    git: &Invocation,
    place: &Place,
    parsed: &Parsed,
    operands: &[&str],
) -> Result<Pathspec, Obstacle> {
    if has_paths(parsed, operands) { git.pathspec(place, parsed, operands) } else { Ok(Pathspec::default()) }
}
