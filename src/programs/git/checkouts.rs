//! The verbs that make, enter and remove whole work trees: `init`, `clone`, `worktree` and `submodule`.

use super::flag;
use super::invocation::{Invocation, Obstacle};
use crate::effect::{Cause, Exit, Reach, Status};
use crate::machine::code::{Code, Language};
use crate::machine::journal::action::Action;
use crate::programs::options::Syntax;
use crate::world::path::AbsPath;

const INIT: Syntax =
    Syntax::new("b", &["initial-branch", "template", "separate-git-dir", "object-format", "ref-format"]);
const CLONE: Syntax = Syntax::new(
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
        _ => git.process.opaque("git", arguments),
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
    let parsed = Syntax::new("bB", &["reason", "expire"]).parse(arguments);
    match parsed.operands.as_slice() {
        ["add", folder, ..] => check_out_into(git, folder),
        ["remove", name] if flag(&parsed, "f", "force") => {
            git.process.analysis.needed_world();
            let outcome = remove_worktree(git, name);
            git.finish(outcome)
        }
        ["list", ..] => git.process.unknown_output("git", arguments),
        _ => git.process.opaque("git", arguments),
    }
}

fn remove_worktree(git: &mut Invocation, name: &str) -> Result<(), Obstacle> {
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
            git.perform_in(tree, Action::Wipe, true)?;
            git.process.vacate(&folder.path, false);
        }
        Some(_) => {}
        None => drop(git.process.delete_entry(&folder, Reach::Tree)),
    }
    Ok(())
}

pub fn submodule(git: &mut Invocation, arguments: &[String]) -> Exit {
    let syntax = Syntax::FLAGS.up_to_operand();
    let Some((_, rest)) = syntax.parse(arguments).rest.split_first().filter(|(verb, _)| *verb == "foreach")
    else {
        return git.process.opaque("git", arguments);
    };
    let parsed = syntax.parse(rest);
    git.process.analysis.needed_world();
    // Where the submodules cannot be listed, the command is run once, in a folder that is not known.
    let folders = match submodules(git, parsed.has("", "recursive")) {
        Ok(roots) => roots.iter().map(|root| root.as_str().to_owned()).collect(),
        Err(Obstacle::Refused) => Vec::new(),
        Err(_) => vec![git.process.unknown(Cause::Unlisted).text()],
    };
    for folder in folders {
        let mut child = git.process.child();
        child.context.directory = folder.into();
        match parsed.rest {
            [script] => child.launch(Code::inline(Language::Bash, script.as_str())),
            argv => child.spawn(argv),
        };
    }
    git.process.unknown_output("git", arguments)
}

/// The roots of the submodules that are checked out.
fn submodules(git: &Invocation, recursive: bool) -> Result<Vec<AbsPath>, Obstacle> {
    let mut roots = Vec::new();
    let mut pending = vec![git.place()?.tree];
    while let Some(tree) = pending.pop() {
        for root in git.consult(&tree, "", |model| Ok(model.submodules()))?.concat() {
            if let Some(submodule) = git.tree_at(&root)?.filter(|_| !roots.contains(&root)) {
                pending.extend(recursive.then_some(submodule));
                roots.push(root);
            }
        }
    }
    Ok(roots)
}
