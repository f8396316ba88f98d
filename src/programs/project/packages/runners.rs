//! The other programs that run a package's scripts.

use super::workspace::Workspace;
use super::{Manner, Package, run_in, with_scripts};
use crate::effect::Exit;
use crate::machine::{Process, script};
use crate::programs::options::Syntax;
use crate::world::pattern::{Dialect, Pattern};

/// `node --run`
pub fn node_run(process: &mut Process, script: &str, arguments: &[String]) -> Exit {
    with_scripts(process, "node", arguments, |process| {
        let packages = Vec::from_iter(Package::nearest(process, "."));
        run_in(process, &packages, script, arguments, Manner { has_hooks: false, ..Manner::NPM });
    })
}

pub fn deno_task(process: &mut Process, task: &str, arguments: &[String]) -> Exit {
    with_scripts(process, "deno", arguments, |process| {
        let found = script::nearest_project_file(process, ".", &["deno.json", "package.json"]);
        let packages = Vec::from_iter(found.and_then(|(path, text)| Package::read(&path, &text)));
        run_in(process, &packages, task, arguments, Manner { has_hooks: false, has_own_shell: true });
    })
}

/// `npm-run-all`, `run-s` and `run-p`. Each operand is a pattern of names, perhaps with arguments: `"clean:* -- -v"`.
pub fn run_all(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("", &["max-parallel", "npm-path"]).parse(arguments);
    with_scripts(process, "npm-run-all", &[], |process| {
        let Some(package) = Package::nearest(process, ".") else { return };
        for words in parsed.operands.iter().filter_map(|operand| shlex::split(operand)) {
            let Some((names, rest)) = words.split_first() else { continue };
            let (pattern, given) = (Pattern::new(names, Dialect::POSIX), Syntax::FLAGS.parse(rest).operands);
            let given: Vec<String> = given.into_iter().map(str::to_owned).collect();
            // One star does not reach past a colon.
            let fits = |name: &&String| {
                pattern.matches(name)
                    && (names.contains("**") || names.matches(':').count() == name.matches(':').count())
            };
            for name in package.manifest.scripts.keys().filter(fits) {
                process.maybe(|process| package.run(process, name, &given, Manner::NPM));
            }
        }
    })
}

/// `turbo run` and `lerna run`. The tasks that their own settings add are not followed.
pub fn in_each_package(process: &mut Process, name: &str, arguments: &[String]) -> Exit {
    let mut halves = arguments.splitn(2, |word| word == "--");
    let (own, given) = (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
    let parsed = Syntax::new("F", &["concurrency", "filter", "ignore", "scope"]).parse(own);
    let scripts = match parsed.operands.split_first() {
        _ if parsed.has("", "dry-run") => &[][..],
        Some((&"run", scripts)) => scripts,
        _ if name == "turbo" => &parsed.operands,
        _ => &[],
    };
    if scripts.is_empty() {
        return process.opaque(name, arguments);
    }
    let ignored: Vec<String> = parsed.values("", "ignore").map(|name| format!("!{name}")).collect();
    let selectors = parsed
        .values("F", "filter")
        .chain(parsed.values("", "scope"))
        .chain(ignored.iter().map(String::as_str));
    with_scripts(process, name, given, |process| {
        let Some(workspace) = Workspace::find(process) else { return };
        let packages = workspace.packages(process, &selectors.collect::<Vec<_>>());
        scripts.iter().for_each(|script| run_in(process, &packages, script, given, Manner::NPM));
    })
}
