//! One run of git: the options before its verb, its settings, and the work tree that it acts on.

use gix_pathspec::{Defaults, MagicSignature, SearchMode};

use crate::effect::Cause;
use crate::machine::journal::WorkTree;
use crate::machine::journal::pathspec::Pathspec;
use crate::machine::{Located, Process};
use crate::programs::options::{Name, Parsed, Syntax};
use crate::world::git::GitError;
use crate::world::mark::UnknownId;
use crate::world::overlay::Origin;
use crate::world::path::{AbsPath, Flavor};
use crate::world::view::{Entry, Follow, View};

const OPTIONS: Syntax =
    Syntax::new("Cc", &["git-dir", "work-tree", "namespace", "config-env", "attr-source"]).up_to_operand();

pub struct Invocation<'a> {
    pub process: Process<'a>,
    /// From `-c`, by key in lower case.
    settings: Vec<(String, String)>,
    git_dir: Option<String>,
    work_tree: Option<String>,
    pathspec_defaults: Defaults,
}

/// Where git runs.
pub struct Place {
    pub tree: WorkTree,
    /// The folder that it stands in, relative to the root.
    pub prefix: String,
}

/// Why there is nothing to act on.
pub enum Obstacle {
    /// Git would stop with an error.
    Refused,
    Unknown(UnknownId),
    Remote,
    Unreadable,
}

impl From<GitError> for Obstacle {
    fn from(_: GitError) -> Self {
        Self::Unreadable
    }
}

impl<'a> Invocation<'a> {
    pub fn new(process: Process<'a>) -> Self {
        let exported = |name| process.context.variables.setting(name).and_then(|_| process.variable(name));
        let [git_dir, work_tree] = ["GIT_DIR", "GIT_WORK_TREE"].map(|name| Some(exported(name)?.to_string()));
        Self { process, settings: Vec::new(), git_dir, work_tree, pathspec_defaults: Defaults::default() }
    }

    /// Takes in the options before the verb, and gives what follows them.
    pub fn take_options<'w>(&mut self, arguments: &'w [String]) -> &'w [String] {
        let parsed = OPTIONS.parse(arguments);
        for option in &parsed.options {
            match *option {
                (Name::Short('C'), Some(folder)) if !folder.is_empty() => {
                    self.process.context.directory = self.process.real_path(folder).into();
                }
                (Name::Short('c'), Some(setting)) => {
                    let (key, value) = setting.split_once('=').unwrap_or((setting, "true"));
                    self.settings.push((key.to_ascii_lowercase(), value.to_owned()));
                }
                (Name::Long("git-dir"), folder) => self.git_dir = folder.map(str::to_owned),
                (Name::Long("work-tree"), folder) => self.work_tree = folder.map(str::to_owned),
                (Name::Long("literal-pathspecs"), _) => self.pathspec_defaults.literal = true,
                (Name::Long("noglob-pathspecs"), _) => {
                    self.pathspec_defaults.search_mode = SearchMode::Literal
                }
                (Name::Long("glob-pathspecs"), _) => {
                    self.pathspec_defaults.search_mode = SearchMode::PathAwareGlob
                }
                (Name::Long("icase-pathspecs"), _) => {
                    self.pathspec_defaults.signature = MagicSignature::ICASE
                }
                (Name::Short('h' | 'v') | Name::Long("help" | "version"), _) => return &[],
                _ => {}
            }
        }
        parsed.rest
    }

    /// The key must be in lower case.
    pub fn setting(&self, key: &str) -> Option<String> {
        let given = self.settings.iter().rfind(|(given, _)| given == key).map(|(_, value)| value);
        given.or_else(|| self.process.changes.git.setting(key)).cloned().or_else(|| {
            match self.place().ok().and_then(|place| place.tree.facts) {
                Some(facts) => facts.setting(key).ok()?.map(str::to_owned),
                None => self.process.analysis.world()?.git.user_setting(key).ok()?,
            }
        })
    }

    pub fn is_set(&self, key: &str) -> Option<bool> {
        crate::world::git::boolean(&self.setting(key)?)
    }

    pub fn place(&self) -> Result<Place, Obstacle> {
        let here = self.entry(".")?;
        let chosen_root = self.work_tree.as_deref().map(|path| self.entry(path)).transpose()?;
        let tree = match (&self.git_dir, chosen_root) {
            (None, None) => self.tree_around(&here.path)?,
            (None, Some(root)) => {
                let facts = self.tree_around(&here.path)?.facts;
                self.tree_with(facts.as_ref().map(|facts| facts.git_dir()), root)?
            }
            (Some(git_dir), root) => {
                self.tree_with(on_disk(&self.entry(git_dir)?), root.unwrap_or_else(|| here.clone()))?
            }
        };
        Ok(Place { prefix: here.path.below(&tree.root).unwrap_or_default().to_owned(), tree })
    }

    /// What a path leads to. It chooses, if that can be several things.
    pub fn entry(&self, path: &str) -> Result<Entry, Obstacle> {
        let mut entries = match self.process.locate(path, Follow::Always) {
            Located::Found(found) => found.entries,
            Located::Unknown(id) => return Err(Obstacle::Unknown(id)),
            Located::Remote => return Err(Obstacle::Remote),
            Located::Device => return Err(Obstacle::Refused),
        };
        let entry = match self.process.analysis.choose(entries.len()) {
            Some(index) => entries.swap_remove(index),
            None if entries.is_empty() => return Err(Obstacle::Refused),
            None => return Err(Obstacle::Unknown(UnknownId::TOO_MANY)),
        };
        if let Origin::Unknown(id) = entry.node.origin { Err(Obstacle::Unknown(id)) } else { Ok(entry) }
    }

    pub fn view(&self) -> Result<View<'_>, Obstacle> {
        self.process.view().ok_or_else(|| Obstacle::Unknown(self.process.unknown(Cause::NotLookedUp)))
    }

    fn tree_around(&self, folder: &AbsPath) -> Result<WorkTree, Obstacle> {
        folder.ancestors().find_map(|root| self.tree_at(&root).transpose()).unwrap_or(Err(Obstacle::Refused))
    }

    /// The work tree whose root is exactly this folder. Earlier steps may have made it, or moved it here.
    pub fn tree_at(&self, root: &AbsPath) -> Result<Option<WorkTree>, Obstacle> {
        let view = self.view()?;
        let found = view.find(&root.join(".git"), Follow::Never).entries;
        let tree = |facts| WorkTree { root: root.clone(), facts };
        Ok(match found.iter().find_map(on_disk).and_then(AbsPath::parent) {
            Some(origin) => view.world.git.repository_rooted_at(&origin)?.map(|facts| tree(Some(facts))),
            None => (!found.is_empty()).then(|| tree(None)),
        })
    }

    fn tree_with(&self, git_dir: Option<&AbsPath>, root: Entry) -> Result<WorkTree, Obstacle> {
        let git = &self.view()?.world.git;
        let open = |git_dir| {
            git.repository_with(git_dir, on_disk(&root).unwrap_or(&root.path))?.ok_or(Obstacle::Refused)
        };
        Ok(WorkTree { facts: git_dir.map(open).transpose()?, root: root.path })
    }

    /// The operands as a pathspec, or else those in the file that an option names.
    pub fn pathspec(&self, place: &Place, parsed: &Parsed, operands: &[&str]) -> Result<Pathspec, Obstacle> {
        let listed = parsed.value("", "pathspec-from-file").map(|file| match file {
            "-" => self.process.input(),
            _ => self.process.contents(file),
        });
        let records = listed
            .iter()
            .flat_map(|list| list.records())
            .map(|record| record.trim_end_matches(['\0', '\n', '\r']));
        let is_windows = self.process.analysis.environment.flavor == Flavor::Windows;
        let spelled = |text: &str| if is_windows { text.replace('\\', "/") } else { text.to_owned() };
        let texts: Vec<String> = operands.iter().copied().chain(records).map(spelled).collect();
        let is_absolute = |path: &str| path.starts_with('/') || is_windows && path.get(1..3) == Some(":/");
        let name_of = |path: &str| self.name_of(place, Some(path).filter(|path| is_absolute(path))?);
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        Pathspec::parse(&texts, &place.prefix, self.pathspec_defaults, name_of).ok_or(Obstacle::Refused)
    }

    /// A path's name in the work tree, which it may reach through links.
    pub fn name_of(&self, place: &Place, path: &str) -> Option<String> {
        let (view, path) = (self.view().ok()?, self.process.spell(path).lexical()?);
        let outermost_first = path.ancestors().collect::<Vec<_>>().into_iter().rev();
        outermost_first.into_iter().find_map(|folder| {
            let reached = view.find(&folder, Follow::Always).entries.pop()?.path;
            Some(reached.join(path.below(&folder)?).below(&place.tree.root)?.to_owned())
        })
    }
}

pub fn has_paths(parsed: &Parsed, operands: &[&str]) -> bool {
    !operands.is_empty() || parsed.value("", "pathspec-from-file").is_some()
}

fn on_disk(entry: &Entry) -> Option<&AbsPath> {
    match &entry.node.origin {
        Origin::Disk(origin) => Some(origin),
        _ => None,
    }
}
