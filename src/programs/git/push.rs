//! `push`, which can destroy history on a server. All that we know of the server is what the last fetch left.

use gix_hash::ObjectId;

use super::invocation::{Invocation, Obstacle};
use super::references::{References, Tip};
use super::syntax;
use crate::effect::{Conduct, EffectKind, Exit, Resource, ResourceKind};
use crate::machine::journal::action::{BRANCHES, HEAD};
use crate::programs::options::{Parsed, Syntax};
use crate::world::mark::Marked;

const SYNTAX: Syntax = syntax("o", &["repo", "receive-pack", "exec", "push-option"], &["force"]);

/// These are taken to be shared, whichever branch the remote names as its default.
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

type Result<T> = std::result::Result<T, Obstacle>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Force {
    No,
    /// Only if the remote's branch is still where we last saw it.
    WithLease,
    Blindly,
}

struct Push<'a> {
    git: &'a Invocation<'a>,
    parsed: &'a Parsed<'a>,
    references: &'a References,
    remote: String,
}

pub fn push(git: &mut Invocation, arguments: &[String]) -> Exit {
    let parsed = SYNTAX.parse(arguments);
    if parsed.has("n", "dry-run") {
        git.conduct = Conduct::Changes;
        return git.printing(arguments);
    }
    let refspecs = parsed.operands.get(1..).unwrap_or_default();
    let is_plain = force_of(&parsed) == Force::No
        && !(parsed.has("d", "delete") || parsed.has("", "mirror") || parsed.has("", "prune"))
        && !refspecs.iter().any(|refspec| refspec.starts_with(['+', ':']));
    // With no refspec, the remote's settings may make it a forced push or a mirror.
    if !is_plain || refspecs.is_empty() {
        git.process.analysis.needed_world();
        let losses = |references: &mut References| Push::new(git, &parsed, references)?.losses();
        let known = git.place().and_then(|place| git.consult_references(&place.tree, losses));
        let resources = known.map(|ways| ways.concat()).or_else(|_| losses(&mut References::new(None)));
        resources
            .into_iter()
            .flatten()
            .for_each(|resource| git.process.record(EffectKind::Destroy(resource)));
    }
    git.printing(arguments)
}

fn force_of(parsed: &Parsed) -> Force {
    match (parsed.has("f", "force"), parsed.has("", "force-with-lease")) {
        (true, _) => Force::Blindly,
        (false, true) => Force::WithLease,
        (false, false) => Force::No,
    }
}

impl<'a> Push<'a> {
    fn new(git: &'a Invocation<'a>, parsed: &'a Parsed<'a>, references: &'a References) -> Result<Self> {
        let current = references.current()?;
        let branch = current.trim_start_matches(BRANCHES);
        let keys = [
            format!("branch.{branch}.pushremote"),
            "remote.pushdefault".into(),
            format!("branch.{branch}.remote"),
        ];
        let given = parsed.operands.first().copied().or(parsed.value("", "repo")).map(str::to_owned);
        let remote = given.or_else(|| keys.iter().find_map(|key| git.setting(key)));
        Ok(Self { git, parsed, references, remote: remote.unwrap_or_else(|| "origin".into()) })
    }

    fn losses(&self) -> Result<Vec<Resource>> {
        let parsed = self.parsed;
        let given = parsed.operands.get(1..).unwrap_or_default();
        let setting =
            |name| self.git.setting(&format!("remote.{}.{name}", self.remote)).filter(|_| given.is_empty());
        if parsed.has("", "mirror")
            || setting("mirror").is_some_and(|it| crate::world::git::boolean(&it) == Some(true))
        {
            return Ok(vec![self.whole_remote()?]);
        }
        let configured = setting("push");
        let mut refspecs = given.to_vec();
        refspecs.extend((parsed.has("", "all") || parsed.has("", "branches")).then_some("refs/heads/*"));
        refspecs.extend(parsed.has("", "tags").then_some("refs/tags/*"));
        if refspecs.is_empty() {
            refspecs.push(configured.as_deref().unwrap_or(HEAD));
        }
        Ok(refspecs.iter().map(|refspec| self.losses_by(refspec)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn losses_by(&self, refspec: &str) -> Result<Vec<Resource>> {
        let (force, refspec) =
            refspec.strip_prefix('+').map_or((force_of(self.parsed), refspec), |rest| (Force::Blindly, rest));
        let (source, destination) = refspec.split_once(':').unwrap_or((refspec, refspec));
        let branch = match destination {
            HEAD | "@" => self.counterpart_of_current()?,
            name => name.trim_start_matches(BRANCHES).to_owned(),
        };
        let loss = match source {
            _ if refspec == ":" || branch == "*" => return self.every_branch(force),
            _ if source.is_empty() || self.parsed.has("d", "delete") => self.deletion(&branch)?,
            _ => self.update(source, &branch, force)?,
        };
        Ok(Vec::from_iter(loss))
    }

    /// The remote's branch that a push of `HEAD` goes to.
    fn counterpart_of_current(&self) -> Result<String> {
        let current = self.references.current()?;
        let branch = current.trim_start_matches(BRANCHES);
        let goes_upstream = self.parsed.operands.len() < 2
            && self.git.setting("push.default").is_some_and(|mode| mode == "upstream" || mode == "tracking");
        let upstream = goes_upstream.then(|| self.git.setting(&format!("branch.{branch}.merge"))).flatten();
        Ok(upstream.as_deref().map_or(branch, |name| name.trim_start_matches(BRANCHES)).to_owned())
    }

    fn every_branch(&self, force: Force) -> Result<Vec<Resource>> {
        if force == Force::Blindly {
            return Ok(vec![self.whole_remote()?]);
        }
        let mut losses = Vec::new();
        for name in self.references.all()?.keys() {
            let Some(branch) = name.strip_prefix(&self.tracking_name("")) else { continue };
            let local = format!("{BRANCHES}{branch}");
            losses.extend(match self.references.get(&local)? {
                Some(_) => self.update(&local, branch, force)?,
                None if self.parsed.has("", "prune") => self.deletion(branch)?,
                None => None,
            });
        }
        Ok(losses)
    }

    /// Blind force takes whatever anyone has pushed since the last fetch, so it counts even where we know of nothing.
    fn update(&self, source: &str, branch: &str, force: Force) -> Result<Option<Resource>> {
        if force == Force::No || force == Force::WithLease && !self.is_default(branch)? {
            return Ok(None);
        }
        let ours = self.references.resolve(source)?.and_then(Tip::base);
        let going = self.last_seen(branch)?.zip(ours).map(|(theirs, ours)| self.count(&[theirs], &[ours]));
        Ok((force == Force::Blindly || going != Some(0)).then(|| self.resource(Some(branch), going)))
    }

    /// Deleting a topic branch loses nothing while another branch, here or there, has its commits.
    fn deletion(&self, branch: &str) -> Result<Option<Resource>> {
        let mut others =
            self.references.facts().map(|facts| facts.references()).transpose()?.unwrap_or_default();
        others.remove(&self.tracking_name(branch));
        let others = Vec::from_iter(others.into_values());
        let going = self.last_seen(branch)?.map(|theirs| self.count(&[theirs], &others));
        Ok((self.is_default(branch)? || going > Some(0)).then(|| self.resource(Some(branch), going)))
    }

    fn whole_remote(&self) -> Result<Resource> {
        let all = self.references.all()?;
        let tips_below = |folder: &str| {
            Vec::from_iter(
                all.iter().filter(|(name, _)| name.starts_with(folder)).filter_map(|(_, tip)| tip.base()),
            )
        };
        Ok(self.resource(None, Some(self.count(&tips_below(&self.tracking_name("")), &tips_below(BRANCHES)))))
    }

    /// `git push --force origin "$b"` may hit the default branch. With `--force-with-lease` it is nearly always the
    /// current topic branch, so there an unknown name does not count.
    fn is_default(&self, branch: &str) -> Result<bool> {
        let named = self.references.facts().map(|facts| facts.default_branch_of(&self.remote)).transpose()?;
        let is_unknown = branch.unknown().is_some() && !branch.contains('/');
        Ok(USUAL_DEFAULTS.contains(&branch)
            || named.flatten().as_deref() == Some(branch)
            || is_unknown && force_of(self.parsed) != Force::WithLease)
    }

    fn tracking_name(&self, branch: &str) -> String {
        format!("refs/remotes/{}/{branch}", self.remote)
    }

    fn last_seen(&self, branch: &str) -> Result<Option<ObjectId>> {
        Ok(self.references.get(&self.tracking_name(branch))?.and_then(Tip::base))
    }

    fn count(&self, theirs: &[ObjectId], kept: &[ObjectId]) -> usize {
        self.references.facts().map_or(0, |facts| facts.reached_only_by(theirs, kept).count)
    }

    fn resource(&self, branch: Option<&str>, commits: Option<usize>) -> Resource {
        // A URL may hold a token, before its `@`.
        let remote = self.remote.rsplit('@').next().unwrap_or_default();
        let name = branch.map_or_else(|| remote.to_owned(), |branch| format!("{remote}/{branch}"));
        Resource {
            commits: commits.filter(|count| *count > 0),
            ..Resource::new(ResourceKind::Repository, name)
        }
    }
}
