//! The tools of a project: test runners, formatters, and scripts that are known only by their names.

use super::rule::{Reading, Rule, has_option, is_among};
use crate::effect::Conduct::{self, Changes, Destroys, Edits, Looks, Sends, Tests, Unknown};
use crate::programs::options::Syntax;
use crate::programs::services::frameworks;
use crate::programs::{registry, toolchains};

pub const TOOLCHAIN: Rule = Rule::Verbs(&toolchains::TOOLCHAIN);
pub const ENVIRONMENT_MANAGER: Rule = Rule::Verbs(&toolchains::ENVIRONMENT_MANAGER);

/// With one of these a test runner runs no test.
const RUNS_NO_TEST: &str = "--collect-only --co --fixtures --list --listTests --list-tests --no-run --dry-run \
    --help -h --version -DskipTests --init";

/// With one of these a formatter only reports.
const ONLY_CHECKS: &str = "--check --check-only --diff --dry-run --verify-no-changes";

const FIXES: &str = "--write --fix --apply --in-place --autocorrect --autocorrect-all -w -i -a -A";

fn has_word(arguments: &[String], list: &str) -> bool {
    arguments.iter().any(|word| is_among(list, word))
}

/// `conduct`, unless an option stops it from testing or editing.
pub fn unless_held_back(conduct: Conduct, arguments: &[String]) -> Conduct {
    match conduct {
        Tests if has_word(arguments, RUNS_NO_TEST) => Changes,
        Edits if has_word(arguments, ONLY_CHECKS) => Changes,
        _ => conduct,
    }
}

pub fn test_runner(arguments: &[String]) -> Reading<'_> {
    unless_held_back(Tests, arguments).into()
}

/// It rewrites files unless told not to.
pub fn formatter(arguments: &[String]) -> Reading<'_> {
    const SYNTAX: Syntax =
        Syntax::new("l", &["config", "edition", "exclude", "ext", "line-length", "profile", "select"]);
    match unless_held_back(Edits, arguments) {
        Edits => Reading::edits(SYNTAX.parse(arguments).operands),
        conduct => conduct.into(),
    }
}

/// It rewrites files only if told to.
pub fn fixer(arguments: &[String]) -> Reading<'_> {
    if has_word(arguments, FIXES) { formatter(arguments) } else { Changes.into() }
}

/// `ruff` and `biome`, which have a verb for each.
pub fn linter(arguments: &[String]) -> Reading<'_> {
    match arguments.split_first() {
        Some((verb, rest)) if verb == "format" => formatter(rest),
        Some((verb, rest)) if !verb.starts_with('-') => fixer(rest),
        _ => fixer(arguments),
    }
}

/// A task or a script, by the words in its name. A name is no proof, so none only looks.
fn named(name: &str) -> Conduct {
    let name = name.to_ascii_lowercase();
    let has = |list| name.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| is_among(list, word));
    if has("fix fmt format codegen generate") {
        if has("check") { Unknown } else { Edits }
    } else if has("test tests runtests spec e2e") && !has("build clean setup") {
        Tests
    } else {
        Unknown
    }
}

/// A program that is in no table. `scripts/run-tests.sh` runs tests.
pub fn script(path: &str) -> Conduct {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    if named(name) == Tests && name != path { Tests } else { Unknown }
}

pub fn task_runner(arguments: &[String]) -> Reading<'_> {
    let parsed = Syntax::new("Cfpx", &["directory", "file"]).parse(arguments);
    let tasks = parsed.operands.iter().filter(|task| !task.contains('='));
    let conducts: Vec<Conduct> =
        tasks.map(|task| if is_among("check verify", task) { Tests } else { named(task) }).collect();
    let conduct = [Tests, Edits].into_iter().find(|conduct| conducts.contains(conduct)).unwrap_or(Unknown);
    if parsed.has("n", "") { Unknown } else { unless_held_back(conduct, arguments) }.into()
}

/// rake, Maven and Gradle, some of whose tasks come with a framework and are known to drop its database.
pub fn framework_task_runner(arguments: &[String]) -> Reading<'_> {
    let known = frameworks::TASKS.read(arguments).filter(|reading| reading.conduct == Destroys);
    known.unwrap_or_else(|| task_runner(arguments))
}

/// What a program does that another one runs in its own process. The project could have its own of that name.
fn as_module<'a>(name: &str, arguments: &'a [String]) -> Option<Reading<'a>> {
    // A chain of these would recurse for as long as the command goes on.
    let recurses = is_among(
        "python pypy py php node nodejs tsx ts-node npm pnpm yarn bun",
        name.trim_end_matches(".cmd"),
    );
    let reading = registry::find(name).filter(|_| !recurses)?.conduct.read(arguments, false)?;
    Some(if reading.conduct == Looks { Unknown.into() } else { reading })
}

/// `php artisan`, `php bin/console` and `node ace`: the script is a program with a row of its own.
pub fn console(arguments: &[String]) -> Reading<'_> {
    let script = Syntax::new("cd", &[]).up_to_operand().parse(arguments).rest.split_first();
    let reading =
        script.and_then(|(path, rest)| as_module(registry::program_name(path).trim_end_matches(".js"), rest));
    reading.unwrap_or(Unknown.into())
}

pub fn python(arguments: &[String]) -> Reading<'_> {
    let is_own_flag = |word: &&String| word.starts_with('-') && !is_among("-m -c -", word);
    let rest = arguments.get(arguments.iter().take_while(is_own_flag).count()..).unwrap_or_default();
    match rest {
        [] if arguments == ["-V"] => Looks.into(),
        [flag, module, rest @ ..] if flag == "-m" => as_module(module, rest).unwrap_or(Unknown.into()),
        [file, rest @ ..] if file.ends_with("manage.py") => {
            as_module("manage.py", rest).unwrap_or(Unknown.into())
        }
        [file, ..] if file.ends_with(".py") => script(&format!("./{file}")).into(),
        _ => Unknown.into(),
    }
}

pub fn node(arguments: &[String]) -> Reading<'_> {
    let parsed = Syntax::new("er", &["eval", "import", "require", "run"]).up_to_operand().parse(arguments);
    match (parsed.value("", "run"), parsed.operands.first()) {
        _ if arguments == ["-v"] => Looks,
        _ if parsed.has("ep", "eval") => Unknown,
        _ if has_word(arguments, "--test") => Tests,
        (_, Some(&("ace" | "ace.js"))) => return console(parsed.rest),
        (Some(task), _) => named(task),
        (None, Some(file)) => script(&format!("./{file}")),
        (None, None) => Unknown,
    }
    .into()
}

/// npm and its kin. All but npm run a script or a program by its bare name.
pub fn package_manager(arguments: &[String]) -> Reading<'_> {
    const SYNTAX: Syntax =
        Syntax::new("CFw", &["cwd", "dir", "filter", "prefix", "workspace"]).up_to_operand();
    const READERS: &str = "ls list outdated view why explain root whoami";
    const CHANGERS: &str = "add audit build cache ci config dedupe dlx exec i init install link pack prune rebuild \
        remove rm uninstall unlink up update upgrade version x";
    let parsed = SYNTAX.parse(arguments);
    let task = |name: &str, rest| match named(name) {
        Unknown if has_option(rest, "--fix --write") => Edits,
        conduct => unless_held_back(conduct, rest),
    };
    match parsed.rest {
        [] if arguments == ["-v"] => Looks,
        [] => Changes,
        [verb, ..] if is_among(READERS, verb) && parsed.options.is_empty() => Looks,
        [verb, ..] if is_among("publish unpublish", verb) && !has_word(arguments, "--dry-run") => Sends,
        [verb, ..] if is_among(CHANGERS, verb) => Changes,
        [verb, rest @ ..] if verb == "t" => task("test", rest),
        [verb, rest @ ..] => {
            let rest = if is_among("run run-script", verb) { SYNTAX.parse(rest).rest } else { parsed.rest };
            let Some((name, rest)) = rest.split_first() else { return Unknown.into() };
            let program =
                as_module(name, rest).filter(|reading| matches!(reading.conduct, Tests | Edits | Destroys));
            return program.unwrap_or_else(|| task(name, rest).into());
        }
    }
    .into()
}

pub fn cargo(arguments: &[String]) -> Reading<'_> {
    let toolchains = arguments.iter().take_while(|word| word.starts_with('+')).count();
    match arguments.get(toolchains..).unwrap_or_default() {
        [verb, rest @ ..] if verb == "clippy" && has_word(rest, "--fix") => Edits.into(),
        rest => toolchains::CARGO.read(rest).unwrap_or(Unknown.into()),
    }
}
