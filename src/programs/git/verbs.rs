//! All that is known of each of git's verbs. No alias can take one of these names.

use super::invocation::Invocation;
use super::{branch, checkouts, combine, config, discard, output, patches, prune, push, save, submodule};
use crate::effect::Conduct::{self, Changes, Destroys, Edits, Looks, Sends, Unknown};
use crate::effect::Exit;
use crate::programs::options::is_among;

pub struct Verb {
    /// With blanks between.
    names: &'static str,
    /// What it does, unless its model finds otherwise in the arguments.
    pub conduct: Conduct,
    pub model: fn(&mut Invocation, &[String]) -> Exit,
}

const fn verb(names: &'static str, conduct: Conduct, model: fn(&mut Invocation, &[String]) -> Exit) -> Verb {
    Verb { names, conduct, model }
}

/// The commonest come first.
const VERBS: &[Verb] = &[
    verb("status log blame annotate shortlog whatchanged range-diff rev-list", Looks, patches::report),
    verb("diff", Looks, patches::diff),
    verb("show cat-file", Looks, patches::show),
    verb("add stage", Changes, save::add),
    verb("commit", Changes, save::commit),
    verb("rev-parse", Looks, output::rev_parse),
    verb("ls-files", Looks, output::ls_files),
    verb("grep", Looks, grep),
    verb("diff-files diff-index diff-tree", Looks, patches::report),
    verb(
        "check-attr check-ignore check-ref-format cherry count-objects describe for-each-ref",
        Looks,
        prints,
    ),
    verb(
        "ls-tree merge-base name-rev show-branch show-ref var verify-commit verify-tag version",
        Looks,
        prints,
    ),
    // The files and the index.
    verb("checkout", Changes, discard::checkout),
    verb("switch", Changes, discard::switch),
    verb("restore", Edits, discard::restore),
    verb("reset", Changes, discard::reset),
    verb("clean", Changes, discard::clean),
    verb("rm", Changes, discard::rm),
    verb("mv", Changes, save::mv),
    verb("stash", Changes, save::stash),
    verb("checkout-index", Edits, discard::checkout_index),
    verb("read-tree", Changes, discard::read_tree),
    verb("apply", Edits, patches::apply),
    verb("merge-file", Changes, patches::merge_file),
    verb("interpret-trailers", Changes, patches::interpret_trailers),
    verb("archive", Changes, patches::archive),
    verb("bundle", Changes, patches::bundle),
    verb("format-patch", Changes, patches::format_patch),
    // Commits from elsewhere.
    verb("fetch", Changes, combine::fetch),
    verb("pull", Changes, combine::pull),
    verb("merge", Edits, combine::merge),
    verb("rebase", Edits, combine::rebase),
    verb("cherry-pick", Edits, combine::cherry_pick),
    verb("revert", Edits, combine::revert),
    verb("am", Edits, combine::am),
    verb("bisect", Changes, combine::bisect),
    // References and history.
    verb("branch", Changes, branch::branch),
    verb("tag", Changes, branch::tag),
    verb("update-ref", Changes, branch::update_ref),
    verb("symbolic-ref", Changes, branch::symbolic_ref),
    verb("reflog", Looks, prune::reflog),
    verb("gc", Changes, prune::gc),
    verb("prune", Destroys, prune::prune),
    verb("filter-repo", Destroys, prune::filter_repo),
    verb("filter-branch", Changes, makes_files),
    verb("notes update-index", Changes, prints),
    // Whole work trees.
    verb("init", Changes, checkouts::init),
    verb("clone", Changes, checkouts::clone),
    verb("worktree", Changes, checkouts::worktree),
    verb("submodule", Changes, submodule::submodule),
    verb("sparse-checkout", Changes, checkouts::sparse_checkout),
    // Settings and other machines.
    verb("config", Changes, config::config),
    verb("remote", Changes, config::remote),
    verb("ls-remote", Unknown, config::ls_remote),
    verb("push", Sends, push::push),
    verb("send-email send-pack", Sends, prints),
    verb("lfs subtree", Unknown, extension),
    verb("fsck hash-object help", Unknown, prints),
];

pub fn find(name: &str) -> Option<&'static Verb> {
    VERBS.iter().find(|verb| is_among(verb.names, name))
}

fn prints(git: &mut Invocation, arguments: &[String]) -> Exit {
    git.printing(arguments)
}

fn makes_files(git: &mut Invocation, arguments: &[String]) -> Exit {
    git.making_files(arguments)
}

fn grep(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = super::syntax("efABCm", &[], &["o", "only-matching", "or"]).parse(arguments);
    git.may_start_a_program |= parsed.has("O", "open-files-in-pager");
    git.printing(arguments)
}

fn extension(git: &mut Invocation, arguments: &[String]) -> Exit {
    if arguments.iter().find(|word| !word.starts_with('-')).is_some_and(|word| word == "push") {
        git.conduct = Sends;
    }
    git.making_files(arguments)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_verb_has_one_row() {
        let mut names: Vec<&str> = VERBS.iter().flat_map(|verb| verb.names.split(' ')).collect();
        names.sort_unstable();
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}
