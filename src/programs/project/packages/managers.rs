//! The command lines of npm, pnpm, yarn and bun, apart from `exec` and its kind.

use super::workspace::Workspace;
use super::{Manner, Package, run_in, with_scripts};
use crate::effect::{Conduct, Exit};
use crate::machine::Process;
use crate::programs::options::{Parsed, Syntax};
use crate::programs::project::names;
use crate::programs::project::scaffolders;
use crate::programs::registry;

/// The commands that run scripts of the project's own on their way. Installing does only if it names no package.
const LIFECYCLES: &[(&[&str], &[&str])] = &[
    (&["install", "i", "ci"], &["preinstall", "install", "postinstall", "prepare"]),
    (&["pack"], &["prepack", "prepare", "postpack"]),
    (&["publish"], &["prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish"]),
    (&["version"], &["preversion", "version", "postversion"]),
];

/// pnpm, yarn and bun take any other word for the name of a script.
const BUILT_IN: &[&str] = &[
    "add",
    "audit",
    "bin",
    "cache",
    "config",
    "dedupe",
    "help",
    "info",
    "init",
    "licenses",
    "link",
    "list",
    "login",
    "ls",
    "outdated",
    "patch",
    "pm",
    "prune",
    "rebuild",
    "remove",
    "rm",
    "root",
    "store",
    "uninstall",
    "unlink",
    "up",
    "update",
    "upgrade",
    "view",
    "why",
];

/// What one command line asks for, whichever manager it is for.
struct Request<'a> {
    manager: &'a str,
    /// All of the command line.
    arguments: &'a [String],
    /// The subcommand and its arguments.
    words: &'a [String],
    directory: Option<&'a str>,
    scope: Scope<'a>,
    ignores_scripts: bool,
}

enum Scope<'a> {
    Nearest,
    Root,
    /// The workspace's packages that these selectors pick.
    Packages(Vec<&'a str>),
}

impl<'a> Request<'a> {
    fn new(manager: &'a str, arguments: &'a [String], words: &'a [String]) -> Self {
        let ignores_scripts = arguments.iter().any(|word| word == "--ignore-scripts");
        Self { manager, arguments, words, directory: None, scope: Scope::Nearest, ignores_scripts }
    }

    fn run(&self, process: &mut Process) -> Exit {
        if let Some(directory) = self.directory {
            process.context.directory = process.real_path(directory).into();
        }
        let (verb, rest) =
            self.words.split_first().map_or(("", self.words), |(verb, rest)| (verb.as_str(), rest));
        let names_something = rest.iter().any(|word| !word.starts_with('-'));
        let lifecycle = LIFECYCLES.iter().find(|(verbs, _)| verbs.contains(&verb));
        if let Some(conduct) = self.conduct_of(verb, lifecycle.is_some()) {
            process.does(conduct);
        }
        match (verb, rest) {
            ("run" | "run-script", [script, arguments @ ..]) => self.run_script(process, script, arguments),
            ("t" | "tst", _) => self.run_script(process, "test", rest),
            ("test" | "start" | "stop" | "restart", _) => self.run_script(process, verb, rest),
            ("create", [package, arguments @ ..]) => scaffolders::create(process, package, arguments),
            ("init", [package, arguments @ ..]) if self.manager == "npm" => {
                scaffolders::create(process, package, arguments)
            }
            _ if let Some((_, scripts)) = lifecycle => match verb {
                "install" | "i" if names_something => process.opaque(self.manager, self.arguments),
                "version" if rest.is_empty() => process.opaque(self.manager, self.arguments),
                _ => self.run_lifecycle(process, scripts),
            },
            _ if self.manager == "npm" || verb.is_empty() || BUILT_IN.contains(&verb) => {
                process.opaque(self.manager, self.arguments)
            }
            _ => self.run_script(process, verb, rest),
        }
    }

    /// `None` for a script, or for whatever else is not known.
    fn conduct_of(&self, verb: &str, has_lifecycle: bool) -> Option<Conduct> {
        let has_no_options = self.arguments.first().is_some_and(|first| first == verb);
        Some(match verb {
            "" if self.arguments == ["-v"] => Conduct::Looks,
            "ls" | "list" | "outdated" | "view" | "why" | "explain" | "root" | "whoami" if has_no_options => {
                Conduct::Looks
            }
            "publish" | "unpublish" if !self.arguments.iter().any(|word| word == "--dry-run") => {
                Conduct::Sends
            }
            _ if verb.is_empty() || has_lifecycle || BUILT_IN.contains(&verb) => Conduct::Changes,
            _ => return None,
        })
    }

    fn manner(&self) -> Manner {
        Manner { has_hooks: !self.ignores_scripts, has_own_shell: self.manager == "bun" }
    }

    fn packages(&self, process: &Process) -> Vec<Package> {
        let nearest = || Vec::from_iter(Package::nearest(process, "."));
        match &self.scope {
            Scope::Nearest => nearest(),
            Scope::Root => Workspace::find(process).map_or_else(nearest, |workspace| vec![workspace.root]),
            Scope::Packages(selectors) => Workspace::find(process)
                .map_or_else(nearest, |workspace| workspace.packages(process, selectors)),
        }
    }

    fn run_lifecycle(&self, process: &mut Process, scripts: &[&str]) -> Exit {
        if self.ignores_scripts {
            return process.opaque(self.manager, self.arguments);
        }
        let scripts: Vec<(&str, &[String])> = scripts.iter().map(|name| (*name, &[][..])).collect();
        with_scripts(process, self.manager, &[], |process| {
            // `npm install` has made files by the time that it runs `postinstall`.
            process.changes.files.disturbed = true;
            for package in self.packages(process) {
                process.maybe(|process| package.run_each(process, &scripts, self.manner()));
            }
        })
    }

    fn run_script(&self, process: &mut Process, script: &str, arguments: &[String]) -> Exit {
        let arguments = arguments.strip_prefix(&["--".to_owned()]).unwrap_or(arguments);
        names::note_task(process, script, arguments);
        let packages =
            if process.analysis.needed_world().is_some() { self.packages(process) } else { Vec::new() };
        if self.manager == "npm" || packages.iter().any(|package| package.script(script).is_some()) {
            return with_scripts(process, self.manager, arguments, |process| {
                run_in(process, &packages, script, arguments, self.manner())
            });
        }
        // With no such script, the others run the installed program, and bun the file, of that name.
        match registry::find(script).is_some() {
            true => process.spawn(&[&[script.to_owned()], arguments].concat()),
            false if self.manager == "bun" => {
                process.spawn(&[&["node".to_owned(), script.to_owned()], arguments].concat())
            }
            false => process.opaque(self.manager, self.arguments),
        }
    }
}

/// npm takes its own options from anywhere before `--`.
pub fn npm(process: &mut Process, name: &str, arguments: &[String]) -> Exit {
    const WITH_VALUE: &[&str] =
        &["cache", "include", "loglevel", "omit", "otp", "prefix", "registry", "tag", "workspace"];
    let parsed =
        Syntax::new("wC", WITH_VALUE).abbreviated(&["workspaces", "include-workspace-root"]).parse(arguments);
    let words: Vec<String> = parsed.operands.iter().map(|word| (*word).to_owned()).collect();
    let all = arguments.iter().any(|word| matches!(word.as_str(), "-ws" | "--ws" | "--workspaces"));
    let selectors: Vec<&str> = parsed.values("w", "workspace").filter(|_| !all).collect();
    let scope = if all || !selectors.is_empty() { Scope::Packages(selectors) } else { Scope::Nearest };
    let request =
        Request { directory: parsed.value("C", "prefix"), scope, ..Request::new(name, arguments, &words) };
    if parsed.has("h", "help") {
        return process.opaque(name, arguments);
    }
    if parsed.has("", "include-workspace-root") && !matches!(request.scope, Scope::Nearest) {
        Request { scope: Scope::Root, ..request }.run(&mut process.child());
    }
    request.run(process)
}

/// pnpm, yarn and bun take their options before the subcommand, and between `run` and the script's name.
fn around_run<'a>(syntax: Syntax, arguments: &'a [String]) -> (Parsed<'a>, Vec<String>) {
    let mut parsed = syntax.up_to_operand().parse(arguments);
    let Some((verb, rest)) =
        parsed.rest.split_first().filter(|(verb, _)| matches!(verb.as_str(), "run" | "run-script"))
    else {
        let words = parsed.rest.to_vec();
        return (parsed, words);
    };
    let inner = syntax.up_to_operand().parse(rest);
    parsed.options.extend(inner.options);
    (parsed, [std::slice::from_ref(verb), inner.rest].concat())
}

pub fn pnpm(process: &mut Process, name: &str, arguments: &[String]) -> Exit {
    const SYNTAX: Syntax = Syntax::new("CF", &["dir", "filter", "reporter", "workspace-concurrency"]);
    let (parsed, words) = around_run(SYNTAX, arguments);
    let scope = match parsed.values("F", "filter").collect::<Vec<_>>() {
        _ if parsed.has("w", "workspace-root") => Scope::Root,
        selectors if !selectors.is_empty() || parsed.has("r", "recursive") || parsed.has("", "parallel") => {
            Scope::Packages(selectors)
        }
        _ => Scope::Nearest,
    };
    Request { directory: parsed.value("C", "dir"), scope, ..Request::new(name, arguments, &words) }
        .run(process)
}

pub fn yarn(process: &mut Process, name: &str, arguments: &[String]) -> Exit {
    const SYNTAX: Syntax = Syntax::new("j", &["cwd", "exclude", "from", "include", "jobs"]);
    let outer = SYNTAX.up_to_operand().parse(arguments);
    let (scope, command) = match outer.rest {
        [verb, package, command @ ..] if verb == "workspace" => (Some(vec![package.as_str()]), command),
        [verb, each, command @ ..] if verb == "workspaces" && each == "foreach" => {
            (Some(Vec::new()), command)
        }
        [verb, command @ ..] if verb == "workspaces" && command.first().is_some_and(|verb| verb == "run") => {
            (Some(Vec::new()), command)
        }
        _ => (None, arguments),
    };
    let (parsed, mut words) = around_run(SYNTAX, command);
    words.extend(
        (words.is_empty() && !parsed.has("v", "version") && !parsed.has("h", "help"))
            .then(|| "install".to_owned()),
    );
    let excluded: Vec<String> = parsed.values("", "exclude").map(|name| format!("!{name}")).collect();
    let scope = match scope {
        Some(named) => Scope::Packages(
            named
                .into_iter()
                .chain(parsed.values("", "include"))
                .chain(excluded.iter().map(String::as_str))
                .collect(),
        ),
        None if parsed.has("T", "top-level") => Scope::Root,
        None => Scope::Nearest,
    };
    Request { directory: outer.value("", "cwd"), scope, ..Request::new(name, arguments, &words) }.run(process)
}

pub fn bun(process: &mut Process, name: &str, arguments: &[String]) -> Exit {
    let (parsed, words) =
        around_run(Syntax::new("Fer", &["cwd", "env-file", "eval", "filter", "preload"]), arguments);
    if parsed.has("e", "eval") || parsed.has("p", "print") {
        return process.spawn(&[&["node".to_owned()], arguments].concat());
    }
    if let Some(verb) = words.first().filter(|verb| matches!(verb.as_str(), "test" | "build")) {
        names::note_task(process, verb, arguments);
        return process.opaque(name, arguments);
    }
    let selectors: Vec<&str> = parsed.values("F", "filter").collect();
    let scope = if selectors.is_empty() && !parsed.has("", "workspaces") {
        Scope::Nearest
    } else {
        Scope::Packages(selectors)
    };
    Request { directory: parsed.value("", "cwd"), scope, ..Request::new(name, arguments, &words) }
        .run(process)
}
