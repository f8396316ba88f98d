//! One run of git: the options before its verb, its settings, and the work tree that it acts on.

use std::rc::Rc;

use gix_pathspec::{Defaults, MagicSignature, SearchMode};

use crate::effect::{Cause, Conduct, Exit, Status};
use crate::machine::journal::WorkTree;
use crate::machine::journal::pathspec::Pathspec;
use crate::machine::{Located, Process, Setting};
use crate::programs::options::{Name, Parsed, Syntax};
use crate::world::git::{GitError, Repository, normal_key, settings_in_variables};
use crate::world::mark::UnknownId;
use crate::world::overlay::Origin;
use crate::world::path::{AbsPath, Flavor};
use crate::world::view::{Entry, Follow, View};

const OPTIONS: Syntax =
    Syntax::new("Cc", &["git-dir", "work-tree", "namespace", "config-env", "attr-source"]).up_to_operand();

/// With any other option before the verb, or any other setting, a verb that only looks could start a program.
const HARMLESS_OPTIONS: (&str, &[&str]) =
    ("CcPv", &["no-pager", "git-dir", "work-tree", "no-optional-locks", "literal-pathspecs", "version"]);
const HARMLESS_SETTINGS: [&str; 3] = ["color.", "core.quotepath=", "advice."];

/// The variables that say where git's files of settings are.
const SETTINGS_FILES: [&str; 5] =
    ["HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"];

pub struct Invocation<'a> {
    pub process: Process<'a>,
    pub verb: String,
    /// What it does. The table of verbs sets this, and a verb's model corrects it by the arguments.
    pub conduct: Conduct,
    pub may_start_a_program: bool,
    /// From `-c` and from variables that the command sets, by `normal_key`.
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
#[derive(Clone, Copy)]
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
        Self {
            verb: String::new(),
            conduct: Conduct::Unknown,
            may_start_a_program: false,
            settings: settings_in_variables(|name| variable(&process, name)),
            git_dir: variable(&process, "GIT_DIR"),
            work_tree: variable(&process, "GIT_WORK_TREE"),
            pathspec_defaults: Defaults::default(),
            process,
        }
    }

    /// Takes in the options before the verb, and gives what follows them.
    pub fn take_options<'w>(&mut self, arguments: &'w [String]) -> &'w [String] {
        let parsed = OPTIONS.parse(arguments);
        let is_harmless = |setting: &str| {
            let setting = setting.to_ascii_lowercase();
            setting == "core.pager=cat" || HARMLESS_SETTINGS.iter().any(|start| setting.starts_with(start))
        };
        self.may_start_a_program |= !(parsed.has_only(HARMLESS_OPTIONS.0, HARMLESS_OPTIONS.1)
            && parsed.values("c", "").all(is_harmless));
        for option in &parsed.options {
            match *option {
                (Name::Short('C'), Some(folder)) if !folder.is_empty() => {
                    self.process.context.directory = self.process.real_path(folder).into();
                }
                (Name::Short('c'), Some(setting)) => {
                    let (key, value) = setting.split_once('=').unwrap_or((setting, "true"));
                    self.settings.push((normal_key(key), value.to_owned()));
                }
                (Name::Long("config-env"), Some(setting)) => {
                    let (key, name) = setting.rsplit_once('=').unwrap_or((setting, ""));
                    self.settings
                        .extend(self.process.variable(name).map(|it| (normal_key(key), it.to_string())));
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

    /// The key must be as `normal_key` gives it.
    pub fn setting(&self, key: &str) -> Option<String> {
        if let Some((_, value)) = self.settings.iter().rfind(|(given, _)| given == key) {
            return Some(value.clone());
        }
        match self.process.changes.git.setting(key).map(|setting| self.process.analysis.pick(setting)) {
            Some(Setting::Text(text)) => Some(text.to_string()),
            Some(Setting::Unset) => None,
            Some(Setting::Inherited) | None => match self.place().ok().and_then(|place| place.tree.facts) {
                Some(facts) => facts.setting(key).ok()?.map(str::to_owned),
                None => self.process.analysis.world()?.git.user_setting(key).ok()?,
            },
        }
    }

    pub fn is_set(&self, key: &str) -> Option<bool> {
        crate::world::git::boolean(&self.setting(key)?)
    }

    pub fn place(&self) -> Result<Place, Obstacle> {
        if variable(&self.process, "GIT_INDEX_FILE").is_some() {
            return Err(Obstacle::Unreadable);
        }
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
        let tree = WorkTree { facts: tree.facts.map(|facts| self.as_configured(facts)), ..tree };
        Ok(Place { prefix: here.path.below(&tree.root).unwrap_or_default().to_owned(), tree })
    }

    /// `GIT_CONFIG_GLOBAL=/dev/null git clean -f` takes what the user's own rules ignore, and so may `-c`.
    fn as_configured(&self, facts: Rc<Repository>) -> Rc<Repository> {
        let is_set = |name: &&&str| self.process.context.variables.setting(name).is_some();
        let has_settings =
            self.settings.iter().any(|(key, _)| key.starts_with("core.") || key.starts_with("include"));
        if !has_settings && !SETTINGS_FILES.iter().any(|name| is_set(&name)) {
            return facts;
        }
        let mut environment = self.process.analysis.environment.clone();
        for name in SETTINGS_FILES.iter().filter(is_set) {
            environment.set(name, variable(&self.process, name));
        }
        environment.git_settings.extend(self.settings.iter().cloned());
        Rc::new(facts.in_environment(environment))
    }

    pub fn say_what_it_does(&self) {
        if self.conduct == Conduct::Edits {
            self.process.note_write(".");
        }
        let is_unsure = self.conduct == Conduct::Looks && self.may_start_a_program;
        self.process.does(if is_unsure { Conduct::Unknown } else { self.conduct });
    }

    /// Ends a verb that leaves the work tree's files alone.
    pub fn printing(&self, arguments: &[String]) -> Exit {
        match self.process.context.output_wanted {
            true => self.process.unknown_output(format!("git {}", self.verb).trim_end(), arguments),
            false => Status::Either.into(),
        }
    }

    /// Ends a verb that may make files of which we know nothing.
    pub fn making_files(&mut self, arguments: &[String]) -> Exit {
        self.process.changes.files.disturbed = true;
        self.printing(arguments)
    }

    /// Ends the form of a verb that only reports. `is_certain` is false with an option that we do not know.
    pub fn only_looking(&mut self, is_certain: bool, arguments: &[String]) -> Exit {
        if is_certain {
            self.conduct = Conduct::Looks;
        }
        self.printing(arguments)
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

/// As the command has set it, or else as the agent's own environment has it.
fn variable(process: &Process, name: &str) -> Option<String> {
    match process.context.variables.setting(name).map(|setting| process.analysis.pick(setting)) {
        Some(Setting::Text(text)) => Some(text.to_string()),
        Some(Setting::Unset) => None,
        Some(Setting::Inherited) | None => process.analysis.environment.variable(name).map(str::to_owned),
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
