//! Throwaway repositories made by real git. Tests compare what we read from them with what git says.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::rc::Rc;

use crate::world::disk::real::RealDisk;
use crate::world::environment::Environment;
use crate::world::git::Git;
use crate::world::path::{AbsPath, Flavor};

/// A home folder with a `project` in it. Relative paths start in the project.
pub struct Scratch {
    _folder: tempfile::TempDir,
    pub home: AbsPath,
    pub project: AbsPath,
}

impl Scratch {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = AbsPath::from_native(&folder.path().canonicalize().unwrap()).unwrap();
        let project = home.join("project");
        fs::create_dir(project.to_native()).unwrap();
        Self { _folder: folder, home, project }
    }

    /// A repository whose one commit holds these files, each with its own name as its text.
    pub fn with_commit(files: &[&str]) -> Self {
        let scratch = Self::new();
        scratch.git("init -b main");
        scratch.create(files);
        scratch.commit();
        scratch
    }

    pub fn path(&self, name: &str) -> AbsPath {
        self.project.join(name)
    }

    pub fn native(&self, name: &str) -> PathBuf {
        self.path(name).to_native()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let file = self.native(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }

    pub fn create(&self, files: &[&str]) {
        files.iter().for_each(|name| self.write(name, format!("{name}\n")));
    }

    pub fn commit(&self) {
        self.git("add --all");
        self.git("commit --allow-empty -m work");
    }

    /// Runs git with arguments that are split as a shell would, and gives its output if it succeeds.
    pub fn try_git(&self, arguments: &str) -> Option<String> {
        let mut git = Command::new("git");
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            git.env_remove(name);
        }
        let settings = [
            "user.name=dev",
            "user.email=dev@example.com",
            "protocol.file.allow=always",
            "maintenance.auto=false",
        ];
        let output = git
            .args(settings.iter().flat_map(|setting| ["-c", setting]))
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.project.to_native())
            .env_remove("XDG_CONFIG_HOME")
            .env("HOME", self.home.to_native())
            .env("GIT_CEILING_DIRECTORIES", self.home.to_native())
            .envs([("GIT_CONFIG_NOSYSTEM", "1"), ("LC_ALL", "C")])
            .stdin(Stdio::null())
            .output()
            .expect("these tests need git");
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        self.try_git(arguments).unwrap_or_else(|| panic!("git {arguments} failed"))
    }

    pub fn environment(&self) -> Environment {
        Environment::new(Flavor::NATIVE, Some(self.project.spelled()), |name| match name {
            "HOME" | "USERPROFILE" => Some(self.home.spelled()),
            "GIT_CONFIG_NOSYSTEM" => Some("1".into()),
            _ => None,
        })
    }

    /// A reader that has nothing cached.
    pub fn facts(&self) -> Git {
        Git::new(Rc::new(RealDisk::default()), &self.environment())
    }
}
