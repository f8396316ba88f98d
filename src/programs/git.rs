//! `git`: what its commands would destroy that git cannot give back.
//!
//! A verb turns its arguments into an `Action`. A harmless one is only noted in the `Journal`, which reads
//! nothing. One that may destroy work builds a `Model` of the repository, replays the journal on it, and
//! then takes its own step.

mod branch;
mod checkouts;
mod discard;
mod invocation;
mod model;
mod output;
mod references;
mod report;
mod rows;
mod save;
#[cfg(test)]
mod tests;

use invocation::Invocation;
pub(super) use rows::ROWS;

use super::options::{Name, Parsed, Syntax};
use crate::effect::{Exit, SourceKind, Status};
use crate::machine::Process;
use crate::machine::code::{Code, Language};
use crate::world::mark::Marked;

type Verb = fn(&mut Invocation, &[String]) -> Exit;

const VERBS: &[(&str, Verb)] = &[
    ("add", save::add),
    ("bisect", bisect),
    ("branch", branch::branch),
    ("checkout", discard::checkout),
    ("checkout-index", discard::checkout_index),
    ("clean", discard::clean),
    ("clone", checkouts::clone),
    ("commit", save::commit),
    ("config", config),
    ("init", checkouts::init),
    ("ls-files", output::ls_files),
    ("mv", save::mv),
    ("read-tree", discard::read_tree),
    ("rebase", rebase),
    ("reset", discard::reset),
    ("restore", discard::restore),
    ("rev-parse", output::rev_parse),
    ("rm", discard::rm),
    ("stage", save::add),
    ("stash", save::stash),
    ("submodule", checkouts::submodule),
    ("switch", discard::switch),
    ("tag", branch::tag),
    ("update-ref", branch::update_ref),
    ("worktree", checkouts::worktree),
];

/// Git's own commands that write no file in the work tree. Like those below, no alias can take their names.
const READERS: &[&str] = &[
    "blame",
    "cat-file",
    "check-attr",
    "check-ignore",
    "cherry",
    "count-objects",
    "describe",
    "diff",
    "diff-files",
    "diff-index",
    "diff-tree",
    "fetch",
    "for-each-ref",
    "fsck",
    "gc",
    "grep",
    "hash-object",
    "help",
    "log",
    "ls-remote",
    "ls-tree",
    "merge-base",
    "name-rev",
    "notes",
    "push",
    "range-diff",
    "reflog",
    "remote",
    "rev-list",
    "shortlog",
    "show",
    "show-ref",
    "status",
    "symbolic-ref",
    "update-index",
    "version",
];

/// Git's own commands that write files, and refuse to overwrite uncommitted work.
const WRITERS: &[&str] = &[
    "am",
    "apply",
    "archive",
    "bundle",
    "cherry-pick",
    "format-patch",
    "merge",
    "pull",
    "revert",
    "sparse-checkout",
];

pub fn git(process: &mut Process, arguments: &[String]) -> Exit {
    run(&mut Invocation::new(process.child()), arguments)
}

fn run(git: &mut Invocation, arguments: &[String]) -> Exit {
    let Some((verb, rest)) = git.take_options(arguments).split_first() else {
        return git.process.unknown_output("git", arguments);
    };
    let asks_for_help = rest.iter().take_while(|word| *word != "--").any(|word| word == "--help");
    if asks_for_help && rest.len() <= 2 || rest == ["-h"] || READERS.contains(&verb.as_str()) {
        return git.process.unknown_output(&format!("git {verb}"), arguments);
    }
    if let Some((_, model)) = VERBS.iter().find(|(name, _)| name == verb) {
        return model(git, rest);
    }
    if let Some(id) = verb.unknown() {
        git.process.analysis.unseen_code(
            &git.process.context.site,
            id,
            &format!("git {}", arguments.join(" ")),
        );
    } else if !WRITERS.contains(&verb.as_str())
        && git.process.analysis.needed_world().is_some()
        && let Some(definition) = git.setting(&format!("alias.{}", verb.to_ascii_lowercase()))
    {
        return alias(git, &definition, rest);
    }
    git.process.opaque("git", arguments)
}

fn alias(git: &mut Invocation, definition: &str, arguments: &[String]) -> Exit {
    if let Some(script) = definition.strip_prefix('!') {
        go_to_root(git);
        let text = if arguments.is_empty() { script.to_owned() } else { format!("{script} \"$@\"") };
        let code = Code { kind: SourceKind::Script, ..Code::inline(Language::Bash, text) };
        return git.process.launch(code.with_arguments(arguments));
    }
    let expanded = [shlex::split(definition).unwrap_or_default().as_slice(), arguments].concat();
    let analysis = git.process.analysis;
    analysis.in_nested_shell(|| run(git, &expanded)).unwrap_or(Status::Either.into())
}

/// Where git starts the commands that it is given.
fn go_to_root(git: &mut Invocation) {
    git.process.analysis.needed_world();
    if let Ok(place) = git.place() {
        git.process.context.directory = place.tree.root.as_str().into();
    }
}

fn rebase(git: &mut Invocation, arguments: &[String]) -> Exit {
    for line in Syntax::new("xsX", &["exec", "onto"]).parse(arguments).values("x", "exec") {
        go_to_root(git);
        git.process.maybe(|process| process.launch(Code::inline(Language::Bash, line)));
    }
    git.process.opaque("git", arguments)
}

fn bisect(git: &mut Invocation, arguments: &[String]) -> Exit {
    if let Some((_, argv)) = arguments.split_first().filter(|(verb, _)| *verb == "run") {
        go_to_root(git);
        git.process.maybe(|process| process.spawn(argv));
    }
    git.process.opaque("git", arguments)
}

/// A setting that is made here holds for the steps that follow.
fn config(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("f", &["file", "type"]).up_to_operand().parse(arguments);
    if let ([key, value] | ["set", key, value], true) = (
        parsed.operands.as_slice(),
        parsed.has_only("", &["global", "local", "system", "add", "replace-all", "bool"]),
    ) {
        git.process.changes.git.set(key, value);
    }
    git.process.unknown_output("git", arguments)
}

/// Is a flag on? Git lets a later `--no-NAME` turn it off again.
fn flag(parsed: &Parsed, letters: &str, long: &str) -> bool {
    let state = |(name, _): &(Name, _)| match name {
        _ if name.is(letters, long) => Some(true),
        Name::Long(name) if name.strip_prefix("no-") == Some(long) => Some(false),
        _ => None,
    };
    parsed.options.iter().rev().find_map(state).unwrap_or(false)
}
