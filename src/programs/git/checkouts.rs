//! The verbs that make, narrow and remove whole work trees: `init`, `clone`, `worktree` and `sparse-checkout`.

use super::invocation::{Invocation, Obstacle};
use super::{prune, syntax};
use crate::effect::{Exit, Reach, Status};
use crate::machine::journal::action::{Action, BRANCHES, HEAD, Repoint};
use crate::programs::options::Syntax;
use crate::world::mark::Marked;
use crate::world::path::AbsPath;

const INIT: Syntax =
    syntax("b", &["initial-branch", "template", "separate-git-dir", "object-format", "ref-format"], &[]);
const CLONE: Syntax = syntax(
    "bocuj",
    &[
        "branch",
        "origin",
        "config",
        "upload-pack",
        "jobs",
        "depth",
        "filter",
        "reference",
        "reference-if-able",
        "template",
        "separate-git-dir",
        "shallow-since",
        "shallow-exclude",
        "server-option",
        "bundle-uri",
        "ref-format",
        "revision",
    ],
    &[],
);

pub fn init(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = INIT.parse(arguments);
    let folder = parsed.operands.first().unwrap_or(&".");
    let made = if parsed.has("", "bare") { folder.to_string() } else { format!("{folder}/.git") };
    git.process.make_folder(&made, true).or(Status::Either).into()
}

pub fn clone(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = CLONE.parse(arguments);
    let is_bare = parsed.has("", "bare") || parsed.has("", "mirror");
    match parsed.operands.as_slice() {
        [source] => {
            check_out_into(git, &format!("{}{}", usual_name(source), if is_bare { ".git" } else { "" }))
        }
        [_, folder] => check_out_into(git, folder),
        _ => git.making_files(arguments),
    }
}

/// The folder that a clone gets if none is named.
fn usual_name(source: &str) -> &str {
    let trimmed = source.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
    trimmed.rsplit(['/', ':', '\\']).next().unwrap_or(trimmed)
}

/// Fills a new or empty folder with files that are not known. It may well fail, and then leaves nothing.
fn check_out_into(git: &mut Invocation, folder: &str) -> Exit {
    let is_taken = git.entry(folder).is_ok_and(|entry| git.process.is_empty(&entry) == Status::Failure);
    if is_taken || git.process.analysis.either() {
        return Status::Failure.into();
    }
    git.process.make_folder(&format!("{folder}/.git"), true);
    git.process.changes.files.disturbed = true;
    Status::Success.into()
}

pub fn worktree(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("bB", &["reason", "expire"], &[]).parse(arguments);
    match parsed.operands.as_slice() {
        ["add", folder, start @ ..] => {
            if let Some(branch) = parsed.value("B", "") {
                let (name, revision) =
                    (format!("{BRANCHES}{branch}"), start.first().unwrap_or(&HEAD).to_string());
                git.process.analysis.needed_world();
                git.note(|_, _| Ok(Action::Repoint(Repoint::Set { name, revision, force: true })));
            }
            check_out_into(git, folder)
        }
        ["remove", name] => {
            let force = parsed.has("f", "force");
            git.process.analysis.needed_world();
            let outcome = remove_worktree(git, name, force);
            if force { git.finish(outcome) } else { git.finish_quietly(outcome) }
        }
        ["list"] => git.only_looking(true, arguments),
        _ => git.making_files(arguments),
    }
}

fn remove_worktree(git: &mut Invocation, name: &str, force: bool) -> Result<(), Obstacle> {
    let linked =
        git.place()?.tree.facts.map(|facts| facts.linked_worktrees()).transpose()?.unwrap_or_default();
    // A worktree goes by the last names of its path too, if no other shares them.
    let ends_so: Vec<&AbsPath> =
        linked.iter().filter(|root| root.as_str().ends_with(&format!("/{name}"))).collect();
    let folder = match ends_so.as_slice() {
        [only] => git.entry(only.as_str())?,
        _ => git.entry(name)?,
    };
    let tree = git.tree_at(&folder.path)?.ok_or(Obstacle::Refused)?;
    match &tree.facts {
        Some(facts) if facts.is_linked_worktree() => {
            if git.perform_in(tree.clone(), Action::Wipe { force }, true)? {
                prune::leave_commits_of(git, &tree)?;
                git.process.lose_behind_junctions(folder.path.as_str());
                git.process.vacate(&folder.path, false);
            }
        }
        Some(_) => {}
        None => drop(git.process.maybe_if(!force, |process| process.delete_entry(&folder, Reach::Tree))),
    }
    Ok(())
}

/// In cone mode, which is the default, a folder that is left out goes with its ignored files.
pub fn sparse_checkout(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("", &[], &[]).parse(arguments);
    let Some((&verb @ ("set" | "init"), folders)) = parsed.operands.split_first() else {
        return git.making_files(arguments);
    };
    let listed = parsed.has("", "stdin").then(|| git.process.input());
    git.attempt(|git, place| {
        let is_sparse = git.is_set("core.sparsecheckout") == Some(true);
        let was_by_patterns = is_sparse && git.is_set("core.sparsecheckoutcone") == Some(false);
        if !parsed.switch("", "cone").unwrap_or(!was_by_patterns) || verb == "init" && is_sparse {
            return Err(Obstacle::Refused);
        }
        let folders = folders.iter().copied().chain(listed.iter().flat_map(|list| list.text.lines()));
        let cone = |folder: &str| match folder.unknown() {
            Some(id) => Err(Obstacle::Unknown(id)),
            None => git.name_of(place, folder).ok_or(Obstacle::Refused),
        };
        Ok(Action::Narrow { cones: folders.map(cone).collect::<Result<_, _>>()? })
    });
    git.making_files(arguments)
}
