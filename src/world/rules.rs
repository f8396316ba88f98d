//! The gitignore-style patterns of `rm.protect`, `rm.disposable` and `rm.keep.exclude`.

use bstr::BStr;
use gix_glob::pattern::{Case, Mode};
use gix_glob::{Pattern, wildmatch};

use super::disk::Kind;
use super::path::{AbsPath, Flavor};
use super::{World, mark};

struct Rule {
    pattern: Pattern,
    /// The folder that the pattern is anchored to. A bare name has none, and matches anywhere.
    base: Option<AbsPath>,
}

pub struct Rules<'a> {
    world: &'a World,
    /// Where a relative pattern starts.
    root: Option<AbsPath>,
    rules: Vec<Rule>,
}

impl<'a> Rules<'a> {
    /// The person's own patterns. A relative one starts at the project.
    pub fn new(world: &'a World, patterns: &[String]) -> Self {
        let root = patterns.first().and_then(|_| world.project().or(world.start()));
        Self::rooted_at(world, root, patterns)
    }

    pub fn rooted_at(world: &'a World, root: Option<&AbsPath>, patterns: &[String]) -> Self {
        let rules = patterns.iter().flat_map(|text| readings(world, root, text)).collect();
        Self { world, root: root.cloned(), rules }
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// Does the path match, itself or through a folder above it? The project's own ancestors count only if named in full.
    pub fn covers(&self, path: &AbsPath, kind: Kind) -> bool {
        let kinds = std::iter::once(kind).chain(std::iter::repeat(Kind::Folder));
        !self.is_empty()
            && path.ancestors().zip(kinds).find_map(|(path, kind)| self.matches(&path, kind)) == Some(true)
    }

    /// What the last rule that matches this very path says.
    pub fn matches(&self, path: &AbsPath, kind: Kind) -> Option<bool> {
        let case = if self.world.flavor() == Flavor::Windows { Case::Fold } else { Case::Sensitive };
        let applies = |rule: &&Rule| {
            let relative = match &rule.base {
                Some(base) => path.below(base),
                None if self.root.as_ref().is_some_and(|root| root.is_within(path)) => None,
                None => path.below(&path.root()),
            };
            relative.filter(|relative| !relative.is_empty()).is_some_and(|relative| {
                let bytes = mark::to_bytes(relative);
                let name_start = bytes.iter().rposition(|byte| *byte == b'/').map(|slash| slash + 1);
                let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
                rule.pattern.matches_repo_relative_path(
                    BStr::new(&bytes),
                    name_start,
                    Some(kind == Kind::Folder),
                    case,
                    mode,
                )
            })
        };
        self.rules.iter().rev().find(applies).map(|rule| !rule.pattern.is_negative())
    }

    /// `false` only if nothing inside the folder can match, which spares a walk.
    pub fn may_match_below(&self, folder: &AbsPath) -> bool {
        self.rules.iter().any(|rule| {
            let Some(base) = &rule.base else { return true };
            let text = mark::from_bytes(&rule.pattern.text);
            let literal = text.split('/').take_while(|name| !name.contains(['*', '?', '[', '\\']));
            let fixed = literal.fold(base.clone(), |path, name| path.join(name)).folded(self.world.flavor());
            let folder = folder.folded(self.world.flavor());
            fixed.is_within(&folder) || folder.is_within(&fixed)
        })
    }
}

/// `/data` may mean the project's or the machine's, so it is read both ways.
fn readings(world: &World, root: Option<&AbsPath>, text: &str) -> Vec<Rule> {
    let (negation, body) = text.strip_prefix('!').map_or(("", text), |body| ("!", body));
    let anchored = |base: &AbsPath, relative: &str| {
        let pattern = gix_glob::parse(format!("{negation}/{}", relative.trim_start_matches('/')))?;
        Some(Rule { pattern, base: Some(base.clone()) })
    };
    if let Some(relative) = body.strip_prefix("~/") {
        return world.homes().iter().filter_map(|home| anchored(home, relative)).collect();
    }
    let Some(pattern) = gix_glob::parse(text) else { return Vec::new() };
    let is_bare = pattern.mode.contains(Mode::NO_SUB_DIR) && !pattern.mode.contains(Mode::ABSOLUTE)
        || body.starts_with("**/");
    if is_bare && !body.contains(':') {
        return vec![Rule { pattern, base: None }];
    }
    let in_project = root.and_then(|root| anchored(root, body));
    let on_machine = AbsPath::parse(body, world.flavor()).and_then(|path| {
        let slash = if body.ends_with('/') { "/" } else { "" };
        anchored(&path.root(), &[path.below(&path.root())?, slash].concat())
    });
    in_project.into_iter().chain(on_machine).collect()
}
