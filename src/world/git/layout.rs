//! Where one work tree and its git folders are, and the settings that hold there.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use bstr::ByteSlice;
use gix_glob::pattern::Case;

use super::config::{self, Config};
use super::{GitError, Result, once, optional, read, stat};
use crate::world::disk::{Disk, Kind};
use crate::world::environment::{Environment, Tools};
use crate::world::mark;
use crate::world::path::{AbsPath, Flavor};

pub struct Layout {
    pub disk: Rc<dyn Disk>,
    pub environment: Rc<Environment>,
    pub root: AbsPath,
    /// Holds this work tree's `HEAD` and index.
    pub git_dir: AbsPath,
    /// Holds the objects, branches and settings, which linked worktrees share.
    pub common_dir: AbsPath,
    /// The command line named the work tree, which overrides the settings.
    root_was_chosen: bool,
    config: OnceCell<Result<Config>>,
}

pub fn precomposed(name: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(name).map(|name| gix_utils::str::precompose(name.into())) {
        Ok(Cow::Owned(composed)) => composed.into_bytes().into(),
        _ => name.into(),
    }
}

impl Layout {
    pub fn new(
        disk: &Rc<dyn Disk>,
        environment: &Rc<Environment>,
        root: &AbsPath,
        git_dir: AbsPath,
        common_dir: AbsPath,
    ) -> Self {
        let (disk, environment, root) = (disk.clone(), environment.clone(), root.clone());
        Self { disk, environment, root, git_dir, common_dir, root_was_chosen: false, config: OnceCell::new() }
    }

    /// The work tree whose root is exactly this folder.
    pub fn discover(
        disk: &Rc<dyn Disk>,
        environment: &Rc<Environment>,
        root: &AbsPath,
    ) -> Result<Option<Self>> {
        Self::open(disk, environment, &root.join(".git"), root)
    }

    /// `dot_git` is a git folder, or a link or file that points to one.
    pub fn open(
        disk: &Rc<dyn Disk>,
        environment: &Rc<Environment>,
        dot_git: &AbsPath,
        root: &AbsPath,
    ) -> Result<Option<Self>> {
        let follow = |base: &AbsPath, text: &[u8]| {
            locate(base, &mark::from_bytes(text.trim_ascii_end()), environment.flavor)
        };
        let damaged = || GitError::Corrupt(dot_git.clone());
        let git_dir = match stat(&**disk, dot_git)?.map(|meta| meta.kind) {
            None | Some(Kind::Special) => return Ok(None),
            Some(Kind::Folder) => dot_git.clone(),
            Some(Kind::Link) => {
                let target = optional(dot_git, disk.link_target(dot_git))?.unwrap_or_default();
                locate(&dot_git.join(".."), &target, environment.flavor)
            }
            Some(Kind::File) => {
                let pointer = read(&**disk, dot_git)?.unwrap_or_default();
                follow(&dot_git.join(".."), pointer.strip_prefix(b"gitdir: ").ok_or_else(damaged)?)
            }
        };
        if stat(&**disk, &git_dir.join("HEAD"))?.is_none() {
            // Git passes over a folder that is merely named `.git`, but stops at a pointer that leads nowhere.
            return if git_dir == *dot_git { Ok(None) } else { Err(damaged()) };
        }
        let may_be_linked = git_dir.name() != Some(".git");
        let pointer = if may_be_linked { read(&**disk, &git_dir.join("commondir"))? } else { None };
        let common_dir = pointer.map_or_else(|| git_dir.clone(), |text| follow(&git_dir, &text));
        Ok(Some(Self::new(disk, environment, root, git_dir, common_dir)))
    }

    pub fn in_environment(&self, environment: Environment) -> Self {
        let (git_dir, common_dir) = (self.git_dir.clone(), self.common_dir.clone());
        let layout = Self::new(&self.disk, &Rc::new(environment), &self.root, git_dir, common_dir);
        Self { root_was_chosen: self.root_was_chosen, ..layout }
    }

    pub fn with_chosen_root(self) -> Self {
        Self { root_was_chosen: true, ..self }
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.git_dir != self.common_dir
    }

    pub fn config(&self) -> Result<&Config> {
        once(&self.config, || {
            let config = config::load(self)?;
            if self.root_was_chosen || self.is_linked_worktree() || self.is_work_tree_of(&config) {
                Ok(config)
            } else {
                Err(GitError::Unsupported("a work tree in another place"))
            }
        })
    }

    fn is_work_tree_of(&self, config: &Config) -> bool {
        let flavor = self.environment.flavor;
        let Some(named) = config.text("core.worktree") else { return config.flag("core.bare") != Some(true) };
        let named = locate(&self.git_dir, named, flavor);
        let identity = |path| self.disk.stat(path).ok().map(|meta| (meta.device, meta.inode));
        named.folded(flavor) == self.root.folded(flavor)
            || identity(&named).is_some_and(|found| found.1 != 0 && Some(found) == identity(&self.root))
    }

    pub fn case(&self) -> Result<Case> {
        Ok(if self.config()?.flag("core.ignorecase") == Some(true) { Case::Fold } else { Case::Sensitive })
    }

    pub fn hash_kind(&self) -> Result<gix_hash::Kind> {
        match self.config()?.text("extensions.objectformat") {
            None | Some("sha1") => Ok(gix_hash::Kind::Sha1),
            Some("sha256") => Ok(gix_hash::Kind::Sha256),
            Some(_) => Err(GitError::Unsupported("an unknown hash")),
        }
    }

    /// The name that git has for a path: relative to the root, which is itself empty.
    pub fn name_of<'a>(&self, path: &'a AbsPath) -> Result<Cow<'a, [u8]>> {
        let name = path.below(&self.root).ok_or_else(|| GitError::Outside(path.clone()))?;
        let name = mark::to_bytes(name);
        Ok(if !name.is_ascii() && self.precomposes() { precomposed(&name).into_owned().into() } else { name })
    }

    /// On a Mac, git records `é` as one character even where the volume has it as `e` and an accent.
    pub fn precomposes(&self) -> bool {
        self.environment.tools == Tools::Bsd
            && self.config().is_ok_and(|config| config.flag("core.precomposeunicode") == Some(true))
    }

    pub fn path_of(&self, name: &[u8]) -> AbsPath {
        self.root.join(&mark::from_bytes(name))
    }

    /// Git prefers `HOME` on Windows too.
    pub fn home(&self) -> Option<AbsPath> {
        self.environment.path("HOME").or_else(|| self.environment.home())
    }

    /// A file in the user's own folder of git settings.
    pub fn user_file(&self, name: &str) -> Option<AbsPath> {
        let settings =
            self.environment.path("XDG_CONFIG_HOME").or_else(|| Some(self.home()?.join(".config")));
        Some(settings?.join("git").join(name))
    }

    /// A file among the settings that came with git.
    pub fn system_file(&self, name: &str) -> Option<AbsPath> {
        let folder = match self.environment.flavor {
            Flavor::Posix => AbsPath::posix_root(),
            Flavor::Windows => self.environment.path("ProgramFiles")?.join("Git"),
        };
        Some(folder.join("etc").join(name))
    }

    /// A path as a setting spells it, perhaps with `~/`.
    pub fn setting_path(&self, base: &AbsPath, text: &str) -> Option<AbsPath> {
        match text.strip_prefix('~') {
            Some(rest) => Some(self.home()?.join(rest.strip_prefix('/')?)),
            None => (!text.is_empty()).then(|| locate(base, text, self.environment.flavor)),
        }
    }

    /// The user's own rules for all repositories: the file that a setting names, or else the usual one.
    pub fn user_rules(&self, setting: &str, usual_name: &str) -> Result<Vec<u8>> {
        let file = match self.config()?.text(setting) {
            Some(text) => self.setting_path(&self.root, text),
            None => self.user_file(usual_name),
        };
        self.read_setting_file(file.as_ref())
    }

    pub fn read_setting_file(&self, file: Option<&AbsPath>) -> Result<Vec<u8>> {
        // The null device is the usual way to turn such a file off.
        match file.filter(|file| file.as_str() != "/dev/null") {
            Some(file) => Ok(read(&*self.disk, file)?.unwrap_or_default()),
            None => Ok(Vec::new()),
        }
    }
}

/// A path that is absolute, or else relative to `base`.
pub fn locate(base: &AbsPath, text: &str, flavor: Flavor) -> AbsPath {
    AbsPath::parse(text, flavor).unwrap_or_else(|| match flavor {
        Flavor::Posix => base.join(text),
        Flavor::Windows => base.join(&text.replace('\\', "/")),
    })
}

/// The folder that holds a name. The root, which is empty, has none.
pub fn parent(name: &[u8]) -> Option<&[u8]> {
    (!name.is_empty()).then(|| name.rsplit_once_str("/").map_or(&b""[..], |(folder, _)| folder))
}

/// The folders above a name, from the innermost to the root.
pub fn folders_above(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(parent(name), |folder| parent(folder))
}

pub fn child(folder: &[u8], name: &[u8]) -> Vec<u8> {
    if folder.is_empty() { name.to_vec() } else { [folder, b"/", name].concat() }
}

/// Is `name` the same as `folder`, or inside it?
pub fn is_within(name: &[u8], folder: &[u8], case: Case) -> bool {
    name.split_at_checked(folder.len()).is_some_and(|(start, rest)| {
        (folder.is_empty() || matches!(rest.first(), None | Some(b'/')))
            && match case {
                Case::Sensitive => start == folder,
                Case::Fold => start.eq_ignore_ascii_case(folder),
            }
    })
}

/// Is one of the two names the other, or inside it?
pub fn overlap(one: &[u8], other: &[u8], case: Case) -> bool {
    if one.len() < other.len() { is_within(other, one, case) } else { is_within(one, other, case) }
}

/// Matches a line of the `.gitignore` or `.gitattributes` in `folder` against a name inside that folder.
pub fn rule_matches(
    rule: &gix_glob::Pattern,
    folder: &[u8],
    name: &[u8],
    is_folder: bool,
    case: Case,
) -> bool {
    let inside = if folder.is_empty() { name } else { name.get(folder.len() + 1..).unwrap_or_default() };
    rule.matches_repo_relative_path(
        inside.as_bstr(),
        inside.rfind_byte(b'/').map(|slash| slash + 1),
        Some(is_folder),
        case,
        gix_glob::wildmatch::Mode::NO_MATCH_SLASH_LITERAL,
    )
}
