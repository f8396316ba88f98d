//! The gitignore-style patterns of `rm.protect`, `rm.disposable` and `rm.keep.exclude`.

mod spelling;

use std::collections::VecDeque;

use bstr::BStr;
use gix_glob::pattern::Case;
use gix_glob::{Pattern, wildmatch};
use unicode_normalization::UnicodeNormalization;

use super::disk::Kind;
use super::path::{AbsPath, Flavor};
use super::{World, mark};
use crate::world::environment::Tools;

#[derive(Clone)]
struct Rule {
    scope: Scope,
    is_negative: bool,
}

#[derive(Clone)]
enum Scope {
    /// A bare name, such as `*.db`.
    Anywhere(Pattern),
    /// A path with a wildcard, split before it: `data/` and `*.db`.
    Below(AbsPath, Pattern),
    Exactly {
        path: AbsPath,
        only_folder: bool,
    },
}

/// Paths and patterns are held in their comparable form.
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
        Self::build(world, root, patterns, |path| vec![path])
    }

    /// Patterns that also reach through links: where `data` is one, `data/raw` covers what lies behind it.
    pub fn protecting(world: &'a World, root: Option<&AbsPath>, patterns: &[String]) -> Self {
        Self::build(world, root, patterns, |path| {
            let behind = world.canonical(&path);
            if behind == path { vec![path] } else { vec![path, behind] }
        })
    }

    fn build(
        world: &'a World,
        root: Option<&AbsPath>,
        patterns: &[String],
        places: impl Fn(AbsPath) -> Vec<AbsPath>,
    ) -> Self {
        let mut rules = Vec::new();
        for text in patterns {
            let (is_negative, body) = text.strip_prefix('!').map_or((false, &**text), |body| (true, body));
            for reading in spelling::readings(body, &world.environment) {
                let found = scopes(world, root, &reading, &places);
                rules.extend(found.into_iter().map(|scope| Rule { scope, is_negative }));
            }
        }
        Self { world, root: root.map(|root| comparable_path(world, root)), rules }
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
        let path = comparable_path(self.world, path);
        let applies = |rule: &&Rule| match &rule.scope {
            Scope::Anywhere(_) if self.root.as_ref().is_some_and(|root| root.is_within(&path)) => false,
            Scope::Anywhere(pattern) => matches_below(pattern, &path.root(), &path, kind),
            Scope::Below(base, pattern) => matches_below(pattern, base, &path, kind),
            Scope::Exactly { path: named, only_folder } => {
                *named == path && (kind == Kind::Folder || !only_folder)
            }
        };
        self.rules.iter().rev().find(applies).map(|rule| !rule.is_negative)
    }

    /// `false` only if nothing inside the folder can match, which spares a walk.
    pub fn may_match_below(&self, folder: &AbsPath) -> bool {
        let folder = comparable_path(self.world, folder);
        self.rules.iter().any(|rule| match &rule.scope {
            Scope::Anywhere(_) => true,
            Scope::Below(base, _) => base.is_within(&folder) || folder.is_within(base),
            Scope::Exactly { path, .. } => path.is_within(&folder),
        })
    }

    /// The outermost matches among the first `max_entries` looked at. A bare name is looked for in the project alone.
    pub fn find(&self, max_entries: usize) -> Vec<AbsPath> {
        let is_anchored = self.rules.iter().all(|rule| !matches!(rule.scope, Scope::Anywhere(_)));
        let Some(start) = self.world.project().or(self.world.start()) else { return Vec::new() };
        let is_match = |path: &AbsPath, kind| self.matches(path, kind) == Some(true);
        let enters = |folder: &AbsPath| !is_match(folder, Kind::Folder) && self.may_match_below(folder);
        let entries =
            self.world.shallowest_first(if is_anchored { start.root() } else { start.clone() }, enters);
        entries.take(max_entries).filter(|(path, kind)| is_match(path, *kind)).map(|(path, _)| path).collect()
    }
}

impl World {
    /// What is in a folder, level by level, following no link. A folder that cannot be listed is passed over.
    pub fn shallowest_first(
        &self,
        folder: AbsPath,
        enters: impl Fn(&AbsPath) -> bool,
    ) -> impl Iterator<Item = (AbsPath, Kind)> {
        let mut folders = VecDeque::from([folder]);
        let mut listing = None;
        std::iter::from_fn(move || {
            loop {
                let (folder, children) = match &mut listing {
                    Some(listing) => listing,
                    None => {
                        let folder = folders.pop_front()?;
                        let children = self.list(&folder).into_iter().flatten().map_while(Result::ok);
                        listing.insert((folder, children))
                    }
                };
                let Some(child) = children.next() else {
                    listing = None;
                    continue;
                };
                let path = folder.join(&child.name);
                if child.kind == Kind::Folder && enters(&path) {
                    folders.push_back(path.clone());
                }
                return Some((path, child.kind));
            }
        })
    }
}

fn matches_below(pattern: &Pattern, base: &AbsPath, path: &AbsPath, kind: Kind) -> bool {
    path.below(base).filter(|relative| !relative.is_empty()).is_some_and(|relative| {
        let bytes = mark::to_bytes(relative);
        let name_start = bytes.iter().rposition(|byte| *byte == b'/').map(|slash| slash + 1);
        let (is_folder, mode) = (Some(kind == Kind::Folder), wildmatch::Mode::NO_MATCH_SLASH_LITERAL);
        pattern.matches_repo_relative_path(BStr::new(&bytes), name_start, is_folder, Case::Sensitive, mode)
    })
}

/// `/data` may mean the project's or the machine's, so it is read both ways.
fn scopes(
    world: &World,
    root: Option<&AbsPath>,
    text: &str,
    places: impl Fn(AbsPath) -> Vec<AbsPath>,
) -> Vec<Scope> {
    let name = text.trim_end_matches('/');
    let is_bare = !name.contains('/') && !["", ".", "..", "~"].contains(&name) && !name.ends_with(':');
    if is_bare || text.starts_with("**/") {
        // To gitignore, a line that starts with `#` is a comment. In a list it can only be a name.
        let escape = if text.starts_with(['#', '!']) { "\\" } else { "" };
        return Vec::from_iter(
            gix_glob::parse(comparable(world, &[escape, text].concat())).map(Scope::Anywhere),
        );
    }
    let wildcard = text.find(['*', '?', '[', '\\']);
    let split = wildcard
        .map_or(text.len(), |at| text.get(..at).and_then(|text| text.rfind('/')).map_or(0, |at| at + 1));
    let (fixed, rest) = text.split_at(split);
    let starts = |fixed: &str| -> Vec<AbsPath> {
        match fixed.strip_prefix("~/").or((fixed == "~").then_some("")) {
            Some(relative) => world.homes().iter().map(|home| home.join(relative)).collect(),
            None => {
                // `/*` is all of the project, and never all of the machine.
                let is_vague = fixed == "/" && !rest.starts_with("**/");
                let on_machine = AbsPath::parse(fixed, world.flavor()).filter(|_| !is_vague);
                root.map(|root| root.join(fixed)).into_iter().chain(on_machine).collect()
            }
        }
    };
    let places_of =
        |fixed| starts(fixed).into_iter().flat_map(&places).map(|path| comparable_path(world, &path));
    // Brackets are common in real names, such as `app/[id]/`, so the whole text is also read as a plain path.
    let only_folder = text.ends_with('/');
    let is_plain = !text.contains(['*', '?', '\\']);
    let exact = is_plain
        .then(|| places_of(text))
        .into_iter()
        .flatten()
        .map(|path| Scope::Exactly { path, only_folder });
    let pattern = wildcard.and_then(|_| gix_glob::parse(comparable(world, &format!("/{rest}"))));
    let below =
        pattern.iter().flat_map(|pattern| places_of(fixed).map(|base| Scope::Below(base, pattern.clone())));
    exact.chain(below).collect()
}

/// One spelling for all that look the same: macOS may store `é` as two characters, and ignores case, as Windows does.
fn comparable(world: &World, text: &str) -> String {
    let text: String = if text.is_ascii() { text.to_owned() } else { text.nfc().collect() };
    if ignores_case(world) { text.to_lowercase() } else { text }
}

fn comparable_path(world: &World, path: &AbsPath) -> AbsPath {
    if path.as_str().is_ascii() && !ignores_case(world) {
        return path.clone();
    }
    let root = path.root();
    root.join(&comparable(world, path.below(&root).unwrap_or_default()))
}

fn ignores_case(world: &World) -> bool {
    world.flavor() == Flavor::Windows || world.environment.tools == Tools::Bsd
}
