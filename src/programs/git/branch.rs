//! The verbs that make, move and delete references: `branch`, `tag` and `update-ref`.

use super::invocation::Invocation;
use super::syntax;
use crate::effect::Exit;
use crate::machine::journal::action::{Action, BRANCHES, HEAD, Repoint, STASH};
use crate::programs::options::{Parsed, Syntax};
use crate::world::mark::Marked;

const TAGS: &str = "refs/tags/";

/// With one of these, the operands of `branch` and `tag` are patterns or commits to list by.
const FILTERS: [&str; 6] = ["list", "merged", "no-merged", "contains", "no-contains", "points-at"];

/// The options that change nothing.
const LISTING: &[&str] = &[
    "list",
    "merged",
    "no-merged",
    "contains",
    "no-contains",
    "points-at",
    "all",
    "remotes",
    "verbose",
    "show-current",
    "sort",
    "format",
    "color",
    "no-color",
    "column",
];

pub fn branch(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("u", &["set-upstream-to", "sort", "format"], &[]).parse(arguments);
    let force = parsed.has("DMC", "") || parsed.has("f", "force");
    let prefix = if parsed.has("r", "remotes") { "refs/remotes/" } else { BRANCHES };
    let full = |name: &str| format!("{prefix}{name}");
    let changes = match parsed.operands.as_slice() {
        names if parsed.has("dD", "delete") => {
            // `git branch -d "$b"` deletes only a merged branch, so a name that is not known is passed over.
            let names = names.iter().filter(|name| force || name.is_exact());
            names.map(|name| Repoint::Delete { name: full(name) }).collect()
        }
        [from @ .., to] if parsed.has("mM", "move") => {
            vec![Repoint::Rename { from: from.first().map(|from| full(from)), to: full(to), force }]
        }
        [from @ .., to] if parsed.has("cC", "copy") => vec![set(full(to), from.first(), force)],
        _ if lists(&parsed) || parsed.has("u", "set-upstream-to") || parsed.has("", "unset-upstream") => {
            Vec::new()
        }
        [name, start @ ..] => vec![set(full(name), start.first(), force)],
        [] => Vec::new(),
    };
    if changes.is_empty() {
        return git.only_looking(parsed.has_only("alrv", LISTING), arguments);
    }
    repoint_all(git, changes, arguments)
}

pub fn tag(git: &mut Invocation, arguments: &[String]) -> Exit {
    const VALUES: &[&str] = &["message", "file", "local-user", "cleanup", "trailer", "sort", "format"];
    let parsed = Syntax { attached: "n", ..syntax("mFu", VALUES, &[]) }.parse(arguments);
    let changes = match parsed.operands.as_slice() {
        names if parsed.has("d", "delete") => {
            names.iter().map(|name| Repoint::Delete { name: format!("{TAGS}{name}") }).collect()
        }
        _ if lists(&parsed) || parsed.has("nv", "verify") => Vec::new(),
        [name, start @ ..] => vec![set(format!("{TAGS}{name}"), start.first(), parsed.has("f", "force"))],
        [] => Vec::new(),
    };
    if changes.is_empty() {
        return git.only_looking(parsed.has_only("ln", LISTING), arguments);
    }
    repoint_all(git, changes, arguments)
}

pub fn symbolic_ref(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("m", &[], &[]).parse(arguments);
    git.only_looking(parsed.operands.len() == 1 && parsed.has_only("q", &["short", "quiet"]), arguments)
}

pub fn update_ref(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("m", &[], &[]).parse(arguments);
    let input = parsed.has("", "stdin").then(|| git.process.input());
    let changes: Vec<Repoint> = match (&input, parsed.operands.as_slice()) {
        (Some(input), _) => input.records().filter_map(instruction).collect(),
        (None, [name, ..]) if parsed.has("d", "") => vec![Repoint::Delete { name: (*name).to_owned() }],
        (None, [name, revision, ..]) => vec![set((*name).to_owned(), Some(revision), true)],
        (None, _) => Vec::new(),
    };
    // The list of stashes is this reference's log, and goes with it.
    if changes.iter().any(|change| matches!(change, Repoint::Delete { name } if name == STASH)) {
        git.perform(false, |_, _| Ok(Action::DropStash { number: None }));
    }
    let is_stash = |change: &Repoint| matches!(change, Repoint::Delete { name } | Repoint::Set { name, .. } if name == STASH);
    repoint_all(git, changes.into_iter().filter(|change| !is_stash(change)).collect(), arguments)
}

/// One line of `update-ref --stdin`.
fn instruction(line: &str) -> Option<Repoint> {
    match line.trim_end_matches(['\n', '\0']).split(' ').collect::<Vec<_>>().as_slice() {
        ["delete", name, ..] => Some(Repoint::Delete { name: (*name).to_owned() }),
        ["update", name, revision, ..] => Some(set((*name).to_owned(), Some(revision), true)),
        _ => None,
    }
}

fn set(name: String, revision: Option<&&str>, force: bool) -> Repoint {
    Repoint::Set { name, revision: revision.map_or(HEAD, |revision| revision).to_owned(), force }
}

fn lists(parsed: &Parsed) -> bool {
    parsed.has("l", "") || FILTERS.iter().any(|long| parsed.has("", long))
}

fn repoint_all(git: &mut Invocation, changes: Vec<Repoint>, arguments: &[String]) -> Exit {
    for change in changes {
        if !matches!(change, Repoint::Set { force: false, .. } | Repoint::Rename { force: false, .. }) {
            git.process.analysis.needed_world();
        }
        git.note(|_, _| Ok(Action::Repoint(change)));
    }
    git.printing(arguments)
}
