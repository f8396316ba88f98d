//! The verbs that bring in other commits: `fetch`, `pull`, `merge`, `rebase`, `cherry-pick`, `revert`, `am` and `bisect`.

use super::invocation::Invocation;
use super::{go_to_root, syntax};
use crate::effect::Exit;
use crate::machine::code::{Code, Language};
use crate::machine::journal::action::{Action, BRANCHES, Onto, Operation, Repoint};
use crate::programs::options::{Parsed, Syntax};
use crate::world::git::boolean;

const UPSTREAM: &str = "@{u}";

const FETCH: Syntax = syntax(
    "jo",
    &["depth", "deepen", "shallow-since", "shallow-exclude", "jobs", "upload-pack", "filter", "refmap"],
    &[],
);
const PULL: Syntax = Syntax {
    attached: "Sj",
    ..syntax("sXo", &["strategy", "strategy-option", "cleanup", "depth", "deepen", "upload-pack"], &[])
};
const MERGE: Syntax = Syntax {
    attached: "S",
    ..syntax("mFsX", &["message", "file", "strategy", "strategy-option", "cleanup", "into-name"], &[])
};
const REBASE: Syntax = Syntax {
    attached: "Sr",
    ..syntax("xsXC", &["exec", "onto", "strategy", "strategy-option", "whitespace", "empty"], &[])
};
const PICK: Syntax = Syntax {
    attached: "S",
    ..syntax("mX", &["mainline", "strategy", "strategy-option", "cleanup", "empty"], &[])
};

pub fn fetch(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = FETCH.parse(arguments);
    if parsed.has("", "dry-run") {
        return git.printing(arguments);
    }
    git.note(|_, _| Ok(Action::Fetch));
    // `git fetch origin +main:main` moves a local branch by force.
    let forced = parsed.operands.iter().skip(1).filter(|it| it.starts_with('+') || parsed.has("f", "force"));
    for (_, name) in forced.filter_map(|refspec| refspec.split_once(':')) {
        let name = if name.starts_with("refs/") { name.to_owned() } else { format!("{BRANCHES}{name}") };
        if name.starts_with(BRANCHES) {
            git.process.analysis.needed_world();
            git.note(|_, _| Ok(Action::Repoint(Repoint::Set { name, revision: String::new(), force: true })));
        }
    }
    git.printing(arguments)
}

/// What the remote has by now is not known. What it had at the last fetch is judged.
pub fn pull(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = PULL.parse(arguments);
    if parsed.has("", "dry-run") {
        return git.printing(arguments);
    }
    let revision = match parsed.operands.as_slice() {
        [".", branch, ..] => (*branch).to_owned(),
        [remote, branch, ..] => format!("{remote}/{branch}"),
        _ => UPSTREAM.to_owned(),
    };
    if parsed.operands.first() != Some(&".") {
        git.note(|_, _| Ok(Action::Fetch));
    }
    let is_on = |value: &str| boolean(value) != Some(false);
    let rebases = match parsed.switch("r", "rebase") {
        Some(given) => given && parsed.value("", "rebase").is_none_or(is_on),
        None => git.setting("pull.rebase").is_some_and(|value| is_on(&value)),
    };
    combine(git, if rebases { Operation::Rebase } else { Operation::Merge }, &[&revision], arguments)
}

pub fn merge(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = MERGE.parse(arguments);
    let revisions: &[&str] = match parsed.operands.as_slice() {
        _ if parsed.switch("", "overwrite-ignore") == Some(false) => &[],
        [] => &[UPSTREAM],
        revisions => revisions,
    };
    resume(git, Operation::Merge, &parsed, arguments)
        .unwrap_or_else(|| combine(git, Operation::Merge, revisions, arguments))
}

pub fn rebase(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = REBASE.parse(arguments);
    if let Some(exit) = resume(git, Operation::Rebase, &parsed, arguments) {
        return exit;
    }
    let from_root = parsed.has("", "root");
    if let Some(branch) = parsed.operands.get(usize::from(!from_root)) {
        git.attempt(|_, _| {
            Ok(Action::Switch { target: (*branch).to_owned(), onto: Onto::Target, force: false })
        });
    }
    let upstream = (!from_root).then(|| parsed.operands.first().copied().unwrap_or(UPSTREAM));
    let base = Vec::from_iter(parsed.value("", "onto").or(upstream));
    let exit = combine(git, Operation::Rebase, &base, arguments);
    for line in parsed.values("x", "exec") {
        go_to_root(git);
        git.process.maybe(|process| process.launch(Code::inline(Language::Bash, line)));
    }
    exit
}

pub fn cherry_pick(git: &mut Invocation, arguments: &[String]) -> Exit {
    pick(git, Operation::Pick, arguments)
}

pub fn revert(git: &mut Invocation, arguments: &[String]) -> Exit {
    pick(git, Operation::Revert, arguments)
}

fn pick(git: &mut Invocation, operation: Operation, arguments: &[String]) -> Exit {
    let parsed = PICK.parse(arguments);
    resume(git, operation, &parsed, arguments)
        .unwrap_or_else(|| combine(git, operation, &parsed.operands, arguments))
}

/// It refuses to patch a file with uncommitted work, or to make one that exists, ignored or not.
pub fn am(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("pC", &["directory", "exclude", "include", "patch-format"], &[]).parse(arguments);
    resume(git, Operation::Mailbox, &parsed, arguments).unwrap_or_else(|| {
        git.note(|_, _| Ok(Action::Combine { operation: Operation::Mailbox, revision: String::new() }));
        git.making_files(arguments)
    })
}

pub fn bisect(git: &mut Invocation, arguments: &[String]) -> Exit {
    if let Some((_, argv)) = arguments.split_first().filter(|(verb, _)| *verb == "run") {
        go_to_root(git);
        git.process.maybe(|process| process.spawn(argv));
    }
    git.making_files(arguments)
}

fn combine(git: &mut Invocation, operation: Operation, revisions: &[&str], arguments: &[String]) -> Exit {
    for revision in revisions {
        let revision = if *revision == "-" { "@{-1}" } else { revision };
        git.attempt(|_, _| Ok(Action::Combine { operation, revision: revision.to_owned() }));
    }
    git.making_files(arguments)
}

/// `None` unless the options are about an operation that is under way.
fn resume(git: &mut Invocation, operation: Operation, parsed: &Parsed, arguments: &[String]) -> Option<Exit> {
    let wholly = parsed.has("", "abort");
    if wholly || parsed.has("", "skip") {
        // In a folder that is not known, it is far more often clean-up after a failure than a loss.
        git.attempt(|_, _| Ok(Action::Abandon { operation, wholly }));
    } else if !["continue", "quit", "edit-todo", "show-current-patch"]
        .iter()
        .any(|long| parsed.options.iter().any(|(name, _)| name.is("", long) && !name.is("", "edit")))
    {
        return None;
    }
    Some(git.making_files(arguments))
}
