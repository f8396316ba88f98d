//! `submodule`, which runs other verbs in the repositories that this one holds.

use gix_hash::ObjectId;

use super::invocation::{Invocation, Obstacle};
use super::syntax;
use crate::effect::{Cause, Exit};
use crate::machine::code::{Code, Language};
use crate::machine::journal::WorkTree;
use crate::machine::journal::action::{Action, Onto};
use crate::machine::journal::pathspec::Pathspec;
use crate::programs::options::{Parsed, Syntax};

pub fn submodule(git: &mut Invocation, arguments: &[String]) -> Exit {
    let Some((verb, rest)) = Syntax::FLAGS.up_to_operand().parse(arguments).rest.split_first() else {
        return git.only_looking(true, arguments);
    };
    let parsed = syntax("j", &["jobs", "depth", "reference", "filter"], &[]).parse(rest);
    let force = parsed.has("f", "force");
    let outcome = match verb.as_str() {
        "status" => return git.only_looking(true, arguments),
        "foreach" => return for_each_submodule(git, rest),
        "update" => update_submodules(git, &parsed, force),
        "deinit" if parsed.has("", "all") || !parsed.operands.is_empty() => {
            empty_submodules(git, &parsed, force)
        }
        _ => return git.making_files(arguments),
    };
    git.process.analysis.needed_world();
    if force {
        git.finish(outcome)
    } else {
        git.finish_quietly(outcome)
    };
    git.making_files(arguments)
}

fn update_submodules(git: &mut Invocation, parsed: &Parsed, force: bool) -> Result<(), Obstacle> {
    for (tree, commit) in submodules(git, Some(parsed), parsed.has("", "recursive"))? {
        git.perform_in(
            tree,
            Action::Switch { target: commit.to_string(), onto: Onto::Detached, force },
            false,
        )?;
    }
    Ok(())
}

/// Their commits stay, in the outer repository's git folder.
fn empty_submodules(git: &mut Invocation, parsed: &Parsed, force: bool) -> Result<(), Obstacle> {
    for (tree, _) in submodules(git, Some(parsed), false)? {
        let root = tree.root.clone();
        if git.perform_in(tree, Action::Wipe { force }, true)? {
            git.process.vacate(&root, false);
            git.process.make_folder(root.as_str(), false);
        }
    }
    Ok(())
}

fn for_each_submodule(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = Syntax::FLAGS.up_to_operand().parse(arguments);
    git.process.analysis.needed_world();
    // Where the submodules cannot be listed, the command is run once, in a folder that is not known.
    let folders = match submodules(git, None, parsed.has("", "recursive")) {
        Ok(found) => found.iter().map(|(tree, _)| tree.root.as_str().to_owned()).collect(),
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
    git.printing(arguments)
}

/// The submodules that are checked out and that the operands name, each with the commit that is recorded for it.
fn submodules(
    git: &Invocation,
    named: Option<&Parsed>,
    recursive: bool,
) -> Result<Vec<(WorkTree, ObjectId)>, Obstacle> {
    let place = git.place()?;
    let named = named.filter(|parsed| !parsed.operands.is_empty());
    let paths = named.map(|parsed| git.pathspec(&place, parsed, &parsed.operands)).transpose()?;
    let mut found: Vec<(WorkTree, ObjectId)> = Vec::new();
    let mut pending = vec![(place.tree, paths.unwrap_or_default())];
    while let Some((tree, paths)) = pending.pop() {
        for (root, commit) in git.consult(&tree, "", |model| Ok(model.submodules(&paths)))?.concat() {
            let is_new = found.iter().all(|(known, _)| known.root != root);
            if let Some(submodule) = git.tree_at(&root)?.filter(|_| is_new) {
                pending.extend(recursive.then(|| (submodule.clone(), Pathspec::default())));
                found.push((submodule, commit));
            }
        }
    }
    Ok(found)
}
