//! The folders that mean something to the guard: home, the temp folders and the project.

use std::cell::OnceCell;

use super::World;
use super::path::{AbsPath, Flavor};
use super::spelling::{self, PathStyle};

/// Each is found on first use, with its links followed.
#[derive(Default)]
pub struct Places {
    homes: OnceCell<Vec<AbsPath>>,
    temp_folders: OnceCell<Vec<AbsPath>>,
    start: OnceCell<Option<AbsPath>>,
    project: OnceCell<Option<AbsPath>>,
}

impl World {
    /// Git Bash's `HOME` can differ from the Windows profile, and a home can be a link: all of them count.
    pub fn homes(&self) -> &[AbsPath] {
        self.places.homes.get_or_init(|| {
            let named = ["USERPROFILE", "HOME"].into_iter().filter_map(|name| self.named_folder(name));
            named.flat_map(|home| [self.canonical(&home), home]).collect()
        })
    }

    /// A root, a drive, the home folder or a folder above it.
    pub fn is_vital(&self, path: &AbsPath) -> bool {
        let path = path.folded(self.flavor());
        path.is_root() || self.homes().iter().any(|home| home.folded(self.flavor()).is_within(&path))
    }

    pub fn temp_folders(&self) -> &[AbsPath] {
        self.places.temp_folders.get_or_init(|| {
            let fixed = ["/tmp", "/var/tmp"].into_iter().filter(|_| self.flavor() == Flavor::Posix);
            let fixed = fixed.filter_map(|text| AbsPath::parse(text, Flavor::Posix));
            let named = ["TMPDIR", "TEMP", "TMP"].into_iter().filter_map(|name| self.named_folder(name));
            fixed
                .chain(named)
                .map(|folder| self.canonical(&folder))
                .filter(|folder| !self.is_vital(folder))
                .collect()
        })
    }

    /// The repository that the agent works in is never temp, even if the agent started in one of its subfolders.
    pub fn is_inside_temp_folder(&self, path: &AbsPath) -> bool {
        let is_below_temp =
            |path: &AbsPath| self.temp_folders().iter().any(|temp| path.is_strictly_within(temp));
        let holds_the_work = |folder: AbsPath| {
            (path.is_within(&folder) || folder.is_within(path))
                && self.is_work_tree(&folder)
                && !self.is_vital(&folder)
        };
        let around_project =
            || self.project().into_iter().flat_map(AbsPath::ancestors).take_while(is_below_temp);
        is_below_temp(path) && !around_project().any(holds_the_work)
    }

    /// A repository that cannot be read counts too.
    pub fn is_work_tree(&self, folder: &AbsPath) -> bool {
        self.meta(&folder.join(".git")).is_some()
    }

    /// Where the command starts.
    pub fn start(&self) -> Option<&AbsPath> {
        let find = || Some(self.canonical(&self.absolute(self.environment.directory.as_deref()?)?));
        self.places.start.get_or_init(find).as_ref()
    }

    /// The folder that the host names as the project, else the work tree around the start.
    pub fn project(&self) -> Option<&AbsPath> {
        let find = || match self.named_folder("CLAUDE_PROJECT_DIR") {
            Some(named) => Some(self.canonical(&named)),
            None => self.start()?.ancestors().find(|folder| self.is_work_tree(folder)),
        };
        self.places.project.get_or_init(find).as_ref()
    }

    fn named_folder(&self, variable: &str) -> Option<AbsPath> {
        self.absolute(self.environment.variable(variable)?)
    }

    fn absolute(&self, text: &str) -> Option<AbsPath> {
        spelling::read(text, "", PathStyle::Unix, &self.environment).lexical()
    }
}
