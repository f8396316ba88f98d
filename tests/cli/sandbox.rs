//! A scratch home, Claude config folder and project, and the binary run with nothing else in its environment.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

pub const BINARY: &str = env!("CARGO_BIN_EXE_forestall");

pub struct Sandbox {
    _root: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
    /// `CLAUDE_CONFIG_DIR`. It does not exist until something writes to it.
    pub claude: PathBuf,
    /// Forestall's own folder.
    pub data: PathBuf,
    /// The working directory, and `CLAUDE_PROJECT_DIR`.
    pub project: PathBuf,
    /// More variables for every run.
    pub env: Vec<(&'static str, String)>,
}

/// What a run printed, and how it ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        // macOS reaches its temp folder through a link. Windows would answer with a `\\?\` path.
        let root = if cfg!(unix) { scratch.path().canonicalize().unwrap() } else { scratch.path().into() };
        let (home, project) = (root.join("home"), root.join("home").join("project"));
        fs::create_dir_all(&project).unwrap();
        fs::create_dir(root.join("tmp")).unwrap();
        let claude = home.join("claude config");
        Self { _root: scratch, data: claude.join("forestall"), root, home, claude, project, env: Vec::new() }
    }

    /// `program` with the sandbox's environment and working directory.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(&self.project);
        for name in ["PATH", "SystemRoot", "WINEPATH", "LLVM_PROFILE_FILE"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command.envs(["HOME", "USERPROFILE"].map(|name| (name, &self.home)));
        command.envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, self.root.join("tmp"))));
        command.env("CLAUDE_CONFIG_DIR", &self.claude).env("CLAUDE_PROJECT_DIR", &self.project);
        // Or each install would copy the whole unoptimised binary.
        command.env("FORESTALL_IN_PLACE", "1");
        command.env("LANG", "C.UTF-8").env("TZ", "UTC");
        // A test that sets a key but no stand-in must not reach the real service.
        command.env("TYPESAFE_BASE_URL", "unset:").envs(self.env.iter().cloned());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        run(&mut self.command(args), b"")
    }

    /// Runs the binary, which must succeed, and returns what it printed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        self.run(args).ok().stdout
    }

    /// Sends a payload to `forestall hook`, and returns its answer, or `Null` for silence.
    #[track_caller]
    pub fn hook(&self, payload: &Value) -> Value {
        run(&mut self.command(&["hook"]), payload.to_string().as_bytes()).ok().json()
    }

    /// Claude Code's payload for a shell command that is about to run in the project.
    pub fn pre_tool_use(&self, tool: &str, command: &str) -> Value {
        json!({
            "session_id": "session-1", "cwd": self.project, "hook_event_name": "PreToolUse",
            "tool_name": tool, "tool_input": { "command": command },
        })
    }

    pub fn settings_file(&self) -> PathBuf {
        self.claude.join("settings.json")
    }

    pub fn settings(&self) -> Value {
        read_json(&self.settings_file())
    }

    pub fn set_config(&self, config: &Value) {
        write(&self.data.join("config.json"), config.to_string());
    }

    /// Every line of the log, oldest first.
    pub fn log(&self) -> Vec<Value> {
        let files = files_in(&self.data.join("log"));
        let text: String = files.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        if self.stdout.is_empty() {
            return Value::Null;
        }
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

/// Runs a command to its end with `input` on its standard input.
pub fn run(command: &mut Command, input: &[u8]) -> Ran {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may exit without reading it all.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Writes a file, and the folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

#[track_caller]
pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// What is in a folder, sorted. A missing folder is empty.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|e| e.unwrap().path()).collect();
    paths.sort();
    paths
}
