//! The verbs that take away git's own ways back: `reflog expire`, `gc`, `prune` and `filter-repo`.

use gix_hash::ObjectId;

use super::invocation::{Invocation, Obstacle};
use super::references::{References, Tip};
use super::{patches, save, syntax};
use crate::effect::{Conduct, EffectKind, Exit, GitRecord, Reach};
use crate::machine::journal::WorkTree;
use crate::machine::journal::action::{Action, BRANCHES, HEAD, STASH};
use crate::world::disk::Kind;
use crate::world::git::{Repository, Unshared, full_names};
use crate::world::mark::Marked;
use crate::world::overlay::{Node, Origin};
use crate::world::view::Entry;

type Result<T> = std::result::Result<T, Obstacle>;

pub fn reflog(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("", &[], &["expire"]).parse(arguments);
    let Some((&verb @ ("expire" | "delete" | "drop" | "write"), names)) = parsed.operands.split_first()
    else {
        return patches::report(git, arguments);
    };
    git.conduct = Conduct::Changes;
    if verb == "write" || parsed.has("n", "dry-run") {
        return git.printing(arguments);
    }
    if verb == "delete" {
        for number in names.iter().filter(|name| name.contains("stash")).map(|name| save::stash_number(name))
        {
            git.perform(false, |_, _| Ok(Action::DropStash { number }));
        }
        return git.printing(arguments);
    }
    git.conduct = Conduct::Destroys;
    git.process.analysis.needed_world();
    let by_option = verb == "drop"
        || ["expire", "expire-unreachable"].iter().any(|long| parsed.value("", long).is_some_and(is_recent));
    let is_named = |full_name: &str| {
        parsed.has("", "all")
            || names.iter().any(|name| !name.is_exact() || full_names(name).any(|it| it == full_name))
    };
    // The stash's log is its list, which only an option can expire.
    if by_option && is_named(STASH) {
        git.perform(false, |_, _| Ok(Action::DropStash { number: None }));
    }
    if by_option || expires_logs_by_setting(git) {
        return drop_commits(git, |facts, references| forgotten(facts, references, is_named, Vec::new()));
    }
    git.printing(arguments)
}

pub fn gc(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("", &[], &[]).parse(arguments);
    git.process.analysis.needed_world();
    let limit = parsed.value("", "prune").map(str::to_owned).or_else(|| git.setting("gc.pruneexpire"));
    let prunes = parsed.switch("", "prune") != Some(false) && limit.as_deref().is_some_and(is_recent);
    let expires_logs = expires_logs_by_setting(git);
    if !prunes && !expires_logs {
        return git.printing(arguments);
    }
    git.conduct = Conduct::Destroys;
    drop_commits(git, |facts, references| {
        forgotten(
            facts,
            references,
            |_| expires_logs,
            if prunes { facts.stored_commits()? } else { Vec::new() },
        )
    })
}

pub fn prune(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = syntax("", &["expire"], &[]).parse(arguments);
    if parsed.has("n", "dry-run") || !parsed.value("", "expire").is_none_or(is_recent) {
        git.conduct = Conduct::Changes;
        return git.printing(arguments);
    }
    drop_commits(git, |facts, references| forgotten(facts, references, |_| false, facts.stored_commits()?))
}

/// It rewrites every commit, resets the files, and then expires and prunes the old history. What a remote has is safe.
pub fn filter_repo(git: &mut Invocation, arguments: &[String]) -> Exit {
    if arguments.iter().any(|word| matches!(word.as_str(), "--dry-run" | "--analyze" | "--version")) {
        git.conduct = Conduct::Changes;
        return git.printing(arguments);
    }
    git.perform(false, |_, _| Ok(Action::DropStash { number: None }));
    git.perform(false, |_, _| Ok(Action::hard_reset(HEAD)));
    drop_commits(git, |facts, _| Ok(facts.unpushed_commits()?))
}

/// For a linked work tree that is removed. Commits made there on a detached `HEAD` are in no other log, and those on
/// its branch are often deleted next.
pub fn leave_commits_of(git: &Invocation, tree: &WorkTree) -> Result<()> {
    let Some(facts) = &tree.facts else { return Ok(()) };
    let own_commits = |references: &mut References| {
        let (head, mut others) = (references.resolve(HEAD)?.and_then(Tip::base), references.all()?);
        let is_detached = others.remove(&references.current()?).is_none();
        let others = Vec::from_iter(others.into_values().filter_map(Tip::base));
        Ok((facts.reached_only_by(head.as_slice(), &others), is_detached))
    };
    for (commits, is_detached) in git.consult_references(tree, own_commits)? {
        keep_checked_out_files(git, facts, &commits)?;
        if is_detached {
            record(git, tree, &commits);
        }
    }
    Ok(())
}

/// Is this time limit so near that today's work falls under it?
fn is_recent(limit: &str) -> bool {
    !limit.is_exact()
        || ["now", "all", "0"].contains(&limit)
        || limit.starts_with("0.")
        || ["sec", "min", "hour"].iter().any(|unit| limit.contains(unit))
}

fn expires_logs_by_setting(git: &Invocation) -> bool {
    ["gc.reflogexpire", "gc.reflogexpireunreachable"]
        .iter()
        .any(|key| git.setting(key).is_some_and(|it| is_recent(&it)))
}

/// The commits that nothing reaches once some logs have expired: of those in these logs, and of `candidates`.
fn forgotten(
    facts: &Repository,
    references: &References,
    expires: impl Fn(&str) -> bool,
    mut candidates: Vec<ObjectId>,
) -> Result<Unshared> {
    let now = references.all()?;
    let mut kept: Vec<ObjectId> =
        now.values().copied().chain(references.resolve(HEAD)?).filter_map(Tip::base).collect();
    // Stashes are reported as such.
    kept.extend(facts.logged(STASH)?);
    let stored = facts.references()?.into_keys().filter(|name| name.starts_with(BRANCHES));
    for name in stored.chain([HEAD.to_owned()]) {
        // A deleted branch's log has gone with it.
        if expires(&name) {
            candidates.extend(facts.logged(&name)?);
        } else if name == HEAD || now.contains_key(&name) {
            kept.extend(facts.logged(&name)?);
        }
    }
    for name in now.keys().filter(|name| name.starts_with("refs/remotes/")) {
        kept.extend(facts.logged(name)?);
    }
    Ok(facts.reached_only_by(&candidates, &kept))
}

fn drop_commits(git: &mut Invocation, find: impl Fn(&Repository, &References) -> Result<Unshared>) -> Exit {
    git.process.analysis.needed_world();
    let outcome = git.place().and_then(|place| record_commits(git, &place.tree, find));
    git.finish(outcome)
}

fn record_commits(
    git: &Invocation,
    tree: &WorkTree,
    find: impl Fn(&Repository, &References) -> Result<Unshared>,
) -> Result<()> {
    let Some(facts) = &tree.facts else { return Ok(()) };
    for commits in git.consult_references(tree, |references| find(facts, references))? {
        keep_checked_out_files(git, facts, &commits)?;
        record(git, tree, &commits);
    }
    Ok(())
}

fn record(git: &Invocation, tree: &WorkTree, Unshared { tips, count, .. }: &Unshared) {
    if *count > 0 {
        let tips = tips.iter().map(ObjectId::to_string).collect();
        git.drop_from_git(tree, GitRecord::Commits { tips, count: *count });
    }
}

/// If the commits that go were checked out, their files may be gone too: `git reset --hard HEAD~; git prune`.
/// Naming those as edited stops nothing, and lets undo put back the files as well as the commits.
fn keep_checked_out_files(git: &Invocation, facts: &Repository, commits: &Unshared) -> Result<()> {
    const MAX_FILES: usize = 1000;
    let head = facts.commit(HEAD)?.filter(|head| commits.commits.contains(&head.id));
    let Some((head, world)) = head.zip(git.process.analysis.world()) else { return Ok(()) };
    let base = commits.fork.map(|fork| facts.commit_by_id(fork)).transpose()?.map(|fork| fork.tree);
    for (name, _) in facts.changes(base, head.tree)?.into_iter().take(MAX_FILES) {
        let path = facts.root().join(&name);
        if let Some(meta) = world.meta(&path).filter(|meta| meta.kind != Kind::Folder) {
            let node = Node::unchanged(meta.kind, Origin::Disk(path.clone()));
            git.process.record_loss(&Entry { path, node }, Reach::Files, EffectKind::Edit);
        }
    }
    Ok(())
}
