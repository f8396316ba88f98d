//! What the hook knows of the process that the command will run in.

use super::path::{AbsPath, Flavor};
use super::{git, mark};

/// The variables that a command is taken to share with the hook. Any other may differ, and is unknown.
const SHARED: &[&str] =
    &["HOME", "USERPROFILE", "USER", "USERNAME", "TMPDIR", "TEMP", "TMP", "LOCALAPPDATA", "APPDATA"];

/// Variables that say who runs the command, and where the project, git's settings and the system's own folders are.
const SETTINGS: &[&str] = &[
    "CLAUDE_PROJECT_DIR",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SHELL",
    "SHELL",
    "XDG_CONFIG_HOME",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
    "ProgramFiles",
];

/// Whose `cp`, `sed` and `mktemp` the system has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tools {
    /// As on Linux and in Git Bash.
    Gnu,
    /// As on macOS, where GNU's may have been installed too.
    Bsd,
}

impl Tools {
    const NATIVE: Self = if cfg!(target_os = "macos") { Self::Bsd } else { Self::Gnu };
}

/// Plain data, so that it can be handed to the thread that does the analysis.
#[derive(Clone, Debug)]
pub struct Environment {
    pub flavor: Flavor,
    pub tools: Tools,
    /// Where the command starts, as the host spelled it. `None` if the host did not say.
    pub directory: Option<String>,
    /// What git's variables add to its files of settings.
    pub git_settings: Vec<(String, String)>,
    variables: Vec<(&'static str, String)>,
}

impl Environment {
    pub fn new(flavor: Flavor, directory: Option<String>, lookup: impl Fn(&str) -> Option<String>) -> Self {
        let variables =
            SHARED.iter().chain(SETTINGS).filter_map(|&name| Some((name, lookup(name)?))).collect();
        Self {
            flavor,
            tools: Tools::Gnu,
            directory,
            git_settings: git::settings_in_variables(lookup),
            variables,
        }
    }

    pub fn of_this_process(directory: Option<String>) -> Self {
        let lookup =
            |name: &str| std::env::var_os(name).map(|value| mark::from_bytes(value.as_encoded_bytes()));
        Self { tools: Tools::NATIVE, ..Self::new(Flavor::NATIVE, directory, lookup) }
    }

    /// The name under which a variable is shared with the command, if it is.
    pub fn shared_name(&self, name: &str) -> Option<&'static str> {
        let same = |shared: &&str| match self.flavor {
            Flavor::Posix => *shared == name,
            Flavor::Windows => shared.eq_ignore_ascii_case(name),
        };
        SHARED.iter().copied().find(same)
    }

    /// One of the variables named in this file.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.as_str())
    }

    /// `None` unsets it.
    pub fn set(&mut self, name: &'static str, value: Option<String>) {
        self.variables.retain(|(known, _)| *known != name);
        self.variables.extend(value.map(|value| (name, value)));
    }

    /// A variable that holds an absolute path.
    pub fn path(&self, name: &str) -> Option<AbsPath> {
        AbsPath::parse(self.variable(name)?, self.flavor)
    }

    /// Claude Code runs a command as `eval '...' && pwd`, and bash ignores `set -e` anywhere on the left of `&&`.
    pub fn tests_the_commands_status(&self) -> bool {
        self.variable("CLAUDE_CODE_SESSION_ID").is_some()
    }

    /// Most hosts hand a "bash" command to the person's own shell, which on macOS is zsh. No payload says so.
    pub fn may_use_zsh(&self) -> bool {
        self.variable("CLAUDE_CODE_SHELL")
            .or(self.variable("SHELL"))
            .is_some_and(|shell| shell.contains("zsh"))
    }

    pub fn home(&self) -> Option<AbsPath> {
        match self.flavor {
            Flavor::Posix => self.path("HOME"),
            Flavor::Windows => self.path("USERPROFILE").or_else(|| self.path("HOME")),
        }
    }
}
