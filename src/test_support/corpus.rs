//! Runs the labelled cases in `corpus/` on the world that `corpus/world.json` describes, held in memory.
//!
//! `CORPUS=FILE cargo test --lib corpus` runs one file.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::guard::without_store::Pretend;
use crate::guard::{Command, Decision, Guard, OwnPlaces, Verdict};
use crate::keep::{NoCopy, What};
use crate::store::{Lang, RmConfig};
use crate::syntax::Shell;
use crate::test_support::repository::Scratch;
use crate::world::World;
use crate::world::disk::memory::MemoryDisk;
use crate::world::environment::{Environment, Tools};
use crate::world::path::{AbsPath, Flavor};

/// Paths are relative to the project, or start with `~/` or `/tmp/`.
#[derive(Deserialize)]
struct Description {
    committed: Vec<String>,
    modified: Vec<String>,
    ignore: Vec<String>,
    others: Vec<String>,
    scripts: serde_json::Map<String, serde_json::Value>,
    links: serde_json::Map<String, serde_json::Value>,
}

/// The in-memory machine on which cases are judged. Tests may add files and variables to it.
#[derive(Clone)]
pub struct Machine {
    flavor: Flavor,
    tools: Tools,
    pub disk: MemoryDisk,
    pub variables: Vec<(&'static str, String)>,
    pub directory: Option<String>,
    /// `recoverable` and `sessionMade` are off, so every real file asks and only the analysis is tested.
    pub config: RmConfig,
    pub agents_work: Vec<AbsPath>,
    /// Forestall's own settings and copies.
    pub guarded: Vec<AbsPath>,
    /// If set, every copy fails for this reason.
    pub no_copy: Option<NoCopy>,
    pub lang: Lang,
}

static DESCRIPTION: LazyLock<Description> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../corpus/world.json")).unwrap());

/// The files of the project's `.git`, as real git writes them.
static GIT_FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let scratch = Scratch::new();
    scratch.git("init -b main");
    for name in &DESCRIPTION.committed {
        let first = DESCRIPTION.modified.contains(name).then(|| "# first version\n".to_owned());
        scratch.write(name, first.unwrap_or_else(|| contents(name)));
    }
    scratch.write(".gitignore", DESCRIPTION.ignore.join("\n") + "\n");
    scratch.commit();
    let mut files = Vec::new();
    let mut pending = vec![".git".to_owned()];
    while let Some(name) = pending.pop() {
        match std::fs::read_dir(scratch.native(&name)) {
            Ok(children) => pending
                .extend(children.map(|child| format!("{name}/{}", child.unwrap().file_name().display()))),
            Err(_) => files.push((name.clone(), std::fs::read(scratch.native(&name)).unwrap())),
        }
    }
    files
});

fn contents(name: &str) -> String {
    format!("# contents of {name}\n")
}

impl Machine {
    pub fn new(flavor: Flavor) -> Self {
        let variables: &[(&str, &str)] = match flavor {
            Flavor::Posix => {
                &[("HOME", "/home/dev"), ("USER", "dev"), ("CLAUDE_PROJECT_DIR", "/home/dev/project")]
            }
            Flavor::Windows => &[
                ("USERPROFILE", r"C:\Users\dev"),
                ("USERNAME", "dev"),
                ("LOCALAPPDATA", r"C:\Users\dev\AppData\Local"),
                ("APPDATA", r"C:\Users\dev\AppData\Roaming"),
                ("TEMP", r"C:\Users\dev\AppData\Local\Temp"),
                ("TMP", r"C:\Users\dev\AppData\Local\Temp"),
                ("CLAUDE_PROJECT_DIR", r"C:\Users\dev\project"),
            ],
        };
        let variables = variables.iter().map(|(name, value)| (*name, value.to_string())).collect();
        let disk = MemoryDisk::new(flavor);
        let mut machine = Self {
            tools: Tools::Gnu,
            flavor,
            disk,
            variables,
            directory: None,
            config: RmConfig { recoverable: false, session_made: false, ..RmConfig::default() },
            agents_work: Vec::new(),
            guarded: Vec::new(),
            no_copy: None,
            lang: Lang::En,
        };
        machine.directory = Some(machine.path("").spelled());
        DESCRIPTION
            .committed
            .iter()
            .chain(&DESCRIPTION.others)
            .for_each(|name| machine.write(name, contents(name)));
        GIT_FILES.iter().for_each(|(name, bytes)| machine.write(name, bytes.clone()));
        DESCRIPTION.scripts.iter().for_each(|(name, text)| machine.write(name, text.as_str().unwrap()));
        machine.write(".gitignore", DESCRIPTION.ignore.join("\n") + "\n");
        machine.disk.add_folder(&machine.path(".git/refs/tags"));
        for (name, target) in DESCRIPTION.links.iter().filter(|_| flavor == Flavor::Posix) {
            machine.disk.add_link(&machine.path(name), machine.path(target.as_str().unwrap()).as_str());
        }
        machine
    }

    pub fn with_default_settings(self) -> Self {
        Self { config: RmConfig::default(), ..self }
    }

    /// The same files, with zsh, BSD's tools and a volume that ignores case.
    pub fn mac() -> Self {
        let mut machine = Self::new(Flavor::Posix);
        machine.variables.push(("SHELL", "/bin/zsh".to_owned()));
        Self { tools: Tools::Bsd, disk: machine.disk.clone().ignoring_case(), ..machine }
    }

    pub fn for_cases_in(file: &Path) -> Self {
        if file.ends_with("macos.jsonl") {
            return Self::mac();
        }
        let is_windows =
            file.to_string_lossy().rsplit(['/', '\\']).take(2).any(|name| name.starts_with("windows"));
        let mut machine = Self::new(if is_windows { Flavor::Windows } else { Flavor::Posix });
        machine.variables.extend(file.ends_with("zsh.jsonl").then(|| ("SHELL", "/bin/zsh".to_owned())));
        machine
    }

    pub fn path(&self, name: &str) -> AbsPath {
        let (home, temp) = match self.flavor {
            Flavor::Posix => ("/home/dev", "/tmp"),
            Flavor::Windows => ("C:/Users/dev", "C:/Users/dev/AppData/Local/Temp"),
        };
        let (base, rest) = match (name.strip_prefix("~/"), name.strip_prefix("/tmp/")) {
            (Some(rest), _) => (home.to_owned(), rest),
            (_, Some(rest)) => (temp.to_owned(), rest),
            _ => (format!("{home}/project"), name),
        };
        AbsPath::parse(&base, self.flavor).unwrap().join(rest)
    }

    pub fn write(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.disk.add_file(&self.path(name), bytes);
    }

    pub fn environment(&self) -> Environment {
        let lookup = |wanted: &str| {
            self.variables.iter().rev().find(|(name, _)| *name == wanted).map(|(_, value)| value.clone())
        };
        let mut environment = Environment::new(self.flavor, self.directory.clone(), lookup);
        environment.tools = self.tools;
        environment
    }

    /// Runs the full analysis. Also asserts that the quick pass, which reads no disk, would not have let
    /// through a command that needs a question or a copy.
    pub fn judge(&self, shell: Shell, text: &str) -> Verdict {
        let command = Command { shell, text };
        let analyse = || {
            let world = World::new(self.environment(), Rc::new(self.disk.clone()));
            let places = OwnPlaces { guarded: self.guarded.clone(), ..OwnPlaces::default() };
            let is_agents =
                |what: &What| matches!(what, What::Path { path, .. } if self.agents_work.contains(path));
            let guard = Guard {
                world: &world,
                config: &self.config,
                lang: self.lang,
                places: &places,
                is_agents: &is_agents,
            };
            let verdict = guard.weigh(command, &crate::guard::effects(command, &world));
            let verdict = guard.conclude(command, verdict, &Pretend(self.no_copy.map_or(Ok(()), Err)));
            let is_waved_through = crate::guard::is_plainly_harmless(command, &world.environment);
            assert!(
                !is_waved_through || verdict.decision == Decision::Pass && !verdict.wants_copies(),
                "the glance misses {text:?}"
            );
            verdict
        };
        let thread = std::thread::Builder::new().stack_size(crate::guard::STACK_BYTES);
        std::thread::scope(|scope| thread.spawn_scoped(scope, analyse).unwrap().join().unwrap())
    }
}

#[derive(Deserialize)]
struct Case {
    shell: Shell,
    expect: String,
    command: String,
    /// What a real shell destroyed.
    #[serde(default)]
    loses: Vec<String>,
    /// It is judged under the default settings.
    #[serde(default)]
    defaults: bool,
}

/// The files that a real shell destroyed, but that the guard neither asks about nor copies.
fn unaccounted<'c>(case: &'c Case, verdict: &Verdict) -> Vec<&'c String> {
    let is_covered = |file: &&String| {
        let file = AbsPath::parse(file, Flavor::Posix).unwrap();
        let counts = |target: &&crate::guard::Target| target.is_kept() || target.decision() != Decision::Pass;
        verdict
            .targets
            .iter()
            .filter(counts)
            .filter_map(crate::guard::Target::path)
            .any(|path| file.is_within(path))
    };
    let is_moot =
        verdict.decision == Decision::Deny || verdict.has_unknown_targets() || verdict.may_lose_unseen;
    // `loses` lists every file that left the work tree. That includes files that are still safe in git, as
    // after `git stash` or `git rm` of a committed file.
    let is_with_git = |file: &str| {
        let is = |name: &String| file.ends_with(&format!("project/{name}"));
        let is_committed = DESCRIPTION.committed.iter().any(is) && !DESCRIPTION.modified.iter().any(is);
        case.command.contains("git stash") || case.command.starts_with("git ") && is_committed
    };
    case.loses.iter().filter(|file| !is_moot && !is_with_git(file) && !is_covered(file)).collect()
}

fn faults_in(file: &Path) -> Vec<String> {
    let machine = Machine::for_cases_in(file);
    let usual = machine.clone().with_default_settings();
    let fault = |line: &str| {
        let case: Case = serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"));
        let verdict = if case.defaults { &usual } else { &machine }.judge(case.shell, &case.command);
        let is_right = case.expect == verdict.decision.name()
            || case.expect == "stop" && verdict.decision != Decision::Pass;
        let missed = unaccounted(&case, &verdict);
        if !missed.is_empty() {
            return Some(format!("no target holds {missed:?}: {:?}", case.command));
        }
        (!is_right).then(|| {
            format!(
                "want {}, got {}: {:?}\n    {}",
                case.expect,
                verdict.decision.name(),
                case.command,
                verdict.reason
            )
        })
    };
    std::fs::read_to_string(file).unwrap().lines().filter_map(fault).collect()
}

#[test]
fn every_case_gets_its_label() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let all = || std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<PathBuf> = match std::env::var_os("CORPUS") {
        Some(file) => vec![file.into()],
        None => all().filter(|path| path.extension().is_some_and(|extension| extension == "jsonl")).collect(),
    };
    assert!(!files.is_empty());
    let faults: Vec<String> = files.iter().flat_map(|file| faults_in(file)).collect();
    assert!(faults.is_empty(), "{} wrong:\n{}", faults.len(), faults.join("\n"));
}
