//! The scripts in a `package.json`, and the programs that run them.

mod managers;
mod runners;
mod workspace;

use serde::Deserialize;
use serde_json::{Map, Value};

pub use self::managers::{bun, npm, pnpm, yarn};
pub use self::runners::{deno_task, in_each_package, node_run, run_all};
use crate::effect::{Exit, Status};
use crate::machine::code::{Code, Language};
use crate::machine::{Process, script};
use crate::programs::escapes;
use crate::world::path::Flavor;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    name: Value,
    /// Deno calls them tasks.
    #[serde(alias = "tasks")]
    scripts: Map<String, Value>,
    workspaces: Value,
}

struct Package {
    /// Absolute.
    folder: String,
    manifest: Manifest,
}

/// How a package's scripts are run.
#[derive(Clone, Copy)]
struct Manner {
    /// `prebuild` and `postbuild` run around `build`.
    has_hooks: bool,
    /// It has a shell of its own, so a script is not handed to cmd on Windows.
    has_own_shell: bool,
}

impl Manner {
    const NPM: Self = Self { has_hooks: true, has_own_shell: false };
}

impl Package {
    fn read(path: &str, text: &str) -> Option<Self> {
        // An edit by an earlier step leaves a mark after the text, so only the first value is read.
        let manifest = serde_json::Deserializer::from_str(text).into_iter().next()?.ok()?;
        Some(Self { folder: path.rsplit_once('/')?.0.to_owned(), manifest })
    }

    fn nearest(process: &Process, start: &str) -> Option<Self> {
        let (path, text) = script::nearest_project_file(process, start, &["package.json"])?;
        Self::read(&path, &text)
    }

    fn name(&self) -> &str {
        self.manifest.name.as_str().unwrap_or_default()
    }

    fn script(&self, name: &str) -> Option<&str> {
        let script = self.manifest.scripts.get(name)?;
        script.as_str().or_else(|| script.get("command")?.as_str())
    }

    /// Runs a script, if the package has it, with the scripts around it.
    fn run(&self, process: &mut Process, name: &str, arguments: &[String], manner: Manner) {
        let (before, after) = (format!("pre{name}"), format!("post{name}"));
        match self.script(name) {
            Some(_) if manner.has_hooks => {
                self.run_each(process, &[(&before, &[]), (name, arguments), (&after, &[])], manner)
            }
            _ => self.run_each(process, &[(name, arguments)], manner),
        }
    }

    /// A script that fails stops those after it.
    fn run_each(&self, process: &mut Process, scripts: &[(&str, &[String])], manner: Manner) {
        let uses_cmd = process.analysis.environment.flavor == Flavor::Windows && !manner.has_own_shell;
        let quoted = |word: &String| if uses_cmd { format!("\"{word}\"") } else { escapes::quoted(word) };
        let mut status = Status::Success;
        for (name, arguments) in scripts {
            let Some(script) = self.script(name) else { continue };
            let line = arguments.iter().fold(script.to_owned(), |line, word| line + " " + &quoted(word));
            let mut shell = process.child();
            let started_in = std::mem::replace(&mut shell.context.directory, self.folder.as_str().into());
            shell.context.output_wanted = false;
            for (variable, value) in
                [("INIT_CWD", &*started_in), ("npm_package_name", self.name()), ("npm_lifecycle_event", name)]
            {
                shell.context.variables.set(variable, value);
            }
            let code = Code::inline(if uses_cmd { Language::Cmd } else { Language::Bash }, line);
            status = status.and(shell.maybe_if(status != Status::Success, |shell| shell.launch(code)).status);
        }
    }
}

/// Runs a step as the project's tooling. What the program prints, and how it ends, are not known.
fn with_scripts(
    process: &mut Process,
    name: &str,
    given: &[String],
    step: impl FnOnce(&mut Process),
) -> Exit {
    process.as_tooling(name, given, |process| {
        step(process);
        process.opaque(name, given)
    })
}

/// Each package's script may fail, or run at the same time as another's.
fn run_in(process: &mut Process, packages: &[Package], name: &str, arguments: &[String], manner: Manner) {
    for package in packages {
        process.maybe_if(packages.len() > 1, |process| package.run(process, name, arguments, manner));
    }
}
