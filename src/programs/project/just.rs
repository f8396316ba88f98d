//! `just`: finds the justfile, and runs the recipes that are named, with their dependencies.

mod values;

use std::collections::{HashMap, HashSet};

use crate::effect::{Exit, Status};
use crate::machine::code::{Code, Language};
use crate::machine::{Process, script};
use crate::programs::options::Syntax;
use crate::programs::registry::Call;
use crate::syntax::just::{self, Dependency, Expression, Item, Recipe};
use crate::world::environment::Tools;
use crate::world::path::Flavor;

pub const SYNTAX: Syntax = Syntax::new(
    "dfEs",
    &[
        "color",
        "dotenv-filename",
        "dotenv-path",
        "justfile",
        "set",
        "shell",
        "shell-arg",
        "show",
        "working-directory",
    ],
)
.up_to_operand();

const FILE_NAMES: &[&str] = &["justfile", "Justfile", ".justfile", "JUSTFILE"];
const RUNS_NOTHING: &[&str] = &[
    "choose",
    "completions",
    "dry-run",
    "dump",
    "edit",
    "evaluate",
    "fmt",
    "groups",
    "help",
    "init",
    "list",
    "show",
    "summary",
    "variables",
    "version",
];
const SYSTEMS: &[&str] = &["linux", "macos", "openbsd", "unix", "windows"];

pub fn just(process: &mut Process, call: &Call) -> Exit {
    if call.has("nlshVe", "") || RUNS_NOTHING.iter().any(|long| call.has("", long)) {
        return process.opaque(call.name, call.arguments);
    }
    // `--set NAME VALUE` takes two words, so its value looks like the first operand.
    if let Some(at) = call.arguments.iter().position(|word| word == "--set")
        && let Some((before, [_, name, value, after @ ..])) = call.arguments.split_at_checked(at)
    {
        let setting = [format!("{name}={value}")];
        let (options, operands) = after.split_at(after.len() - SYNTAX.parse(after).rest.len());
        return process.spawn(&[&[call.name.to_owned()], before, options, &setting, operands].concat());
    }
    let (settings, words) =
        call.rest.split_at(call.rest.iter().take_while(|word| word.contains('=')).count());
    process.as_tooling(call.name, call.rest, |process| {
        let mut words = words.to_vec();
        // `just docs/build` looks for the justfile from `docs`.
        let start =
            words.first_mut().and_then(|first| Some(first.drain(..=first.rfind('/')?).collect::<String>()));
        let found = match call.value("f", "justfile") {
            Some(path) => script::project_file(process, path).map(|text| (process.absolute(path), text)),
            None => script::nearest_project_file(process, start.as_deref().unwrap_or("."), FILE_NAMES),
        };
        if let Some((path, text)) = found {
            let directory = call.value("d", "working-directory").map(|folder| process.absolute(folder));
            run(process, &Source { path, text, directory }, settings, &words, call.has("", "no-deps"));
        }
        process.opaque(call.name, call.arguments)
    })
}

struct Source {
    path: String,
    text: String,
    /// Where recipes run, if not beside the file.
    directory: Option<String>,
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(folder, _)| folder)
}

/// The items of a file, and of those that it imports.
fn items_of(process: &Process, path: &str, text: &str) -> Vec<Item> {
    let mut items = if process.analysis.spend(8 + text.len() / 16) { just::parse(text) } else { Vec::new() };
    let import = |item: &Item| {
        let Item::Import(name) = item else { return None };
        let path = format!("{}/{name}", folder_of(path));
        process.analysis.deeper(|| Some(items_of(process, &path, &script::project_file(process, &path)?)))?
    };
    let imported: Vec<Item> = items.iter().filter_map(import).flatten().collect();
    items.extend(imported);
    items
}

fn run(
    process: &mut Process,
    source: &Source,
    settings: &[String],
    words: &[String],
    skips_dependencies: bool,
) {
    let items = items_of(process, &source.path, &source.text);
    let settings = settings.iter().filter_map(|setting| setting.split_once('='));
    let mut just = Just {
        invoked_in: process.context.directory.to_string(),
        process: process.child(),
        source,
        items: &items,
        values: settings.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        done: HashSet::new(),
        skips_dependencies,
        status: Status::Success,
    };
    just.enter();
    just.run_words(words);
}

struct Just<'a> {
    process: Process<'a>,
    source: &'a Source,
    items: &'a [Item],
    invoked_in: String,
    /// The variables that were given, or have been worked out.
    values: HashMap<String, String>,
    /// A recipe runs once for each list of arguments.
    done: HashSet<(&'a str, Vec<String>)>,
    skips_dependencies: bool,
    /// An earlier line may have failed, which stops just.
    status: Status,
}

/// A recipe's parameters.
type Arguments<'a> = [(&'a str, String)];

impl<'a> Just<'a> {
    fn setting(&self, wanted: &str) -> Option<Option<&'a Expression>> {
        self.items.iter().find_map(|item| match item {
            Item::Setting { name, value } if name == wanted => Some(value.as_ref()),
            _ => None,
        })
    }

    fn is_set(&self, name: &str) -> bool {
        self.setting(name)
            .is_some_and(|value| !matches!(value, Some(Expression::Name(word)) if word == "false"))
    }

    fn enter(&mut self) {
        self.process.context.output_wanted = false;
        self.process.context.directory =
            self.source.directory.as_deref().unwrap_or(folder_of(&self.source.path)).into();
        if let Some(Some(folder)) = self.setting("working-directory") {
            let folder = self.evaluate(folder, &[]);
            self.process.context.directory = self.process.absolute(&folder).into();
        }
        let exports_all = self.is_set("export");
        for item in self.items {
            if let Item::Variable { name, exports, .. } = item
                && (*exports || exports_all)
            {
                let value = self.variable(name);
                self.process.context.variables.set(name, &value);
            }
        }
    }

    fn recipes(&self) -> impl Iterator<Item = &'a Recipe> + use<'a> {
        let (system, family) = self.system();
        let is_for_here = move |recipe: &Recipe| {
            SYSTEMS.iter().all(|name| recipe.attribute(name).is_none())
                || [system, family].iter().any(|name| recipe.attribute(name).is_some())
        };
        self.items.iter().filter_map(move |item| match item {
            Item::Recipe(recipe) if is_for_here(recipe) => Some(recipe),
            _ => None,
        })
    }

    /// As `os()` and `os_family()` name it.
    fn system(&self) -> (&'static str, &'static str) {
        match (self.process.analysis.environment.flavor, self.process.analysis.environment.tools) {
            (Flavor::Windows, _) => ("windows", "windows"),
            (Flavor::Posix, Tools::Bsd) => ("macos", "unix"),
            (Flavor::Posix, Tools::Gnu) => ("linux", "unix"),
        }
    }

    fn recipe(&self, wanted: &str) -> Option<&'a Recipe> {
        self.process.analysis.spend(self.items.len() / 16);
        let aliased = self.items.iter().find_map(|item| match item {
            Item::Alias { name, recipe } if name == wanted => Some(recipe.as_str()),
            _ => None,
        });
        self.recipes().find(|recipe| recipe.name == aliased.unwrap_or(wanted))
    }

    fn run_words(&mut self, words: &[String]) {
        let mut words = words.strip_prefix(&[String::new()]).unwrap_or(words);
        let default =
            || self.recipes().find(|recipe| recipe.attribute("default").is_some()).or(self.recipes().next());
        if let Some(recipe) = default().filter(|_| words.is_empty()) {
            self.run_recipe(recipe, &[]);
        }
        while let Some((name, rest)) = words.split_first() {
            let Some(recipe) = self.recipe(name) else { return self.run_in_module(name, rest) };
            let takes_all = recipe.parameters.iter().any(|parameter| parameter.takes_the_rest);
            let (own, next) =
                rest.split_at(if takes_all { rest.len() } else { recipe.parameters.len().min(rest.len()) });
            self.run_recipe(recipe, own);
            words = next;
        }
    }

    /// `just db reset`, or `just db::reset`.
    fn run_in_module(&mut self, path: &str, rest: &[String]) {
        let (wanted, inner) = path.split_once("::").unwrap_or((path, ""));
        let paths = self.items.iter().find_map(|item| match item {
            Item::Module { name, path } if name == wanted => Some(path.as_ref().unwrap_or(name)),
            _ => None,
        });
        let Some(name) = paths else { return };
        let file = |ending: &&str| {
            let path = self.process.absolute(&format!("{}/{name}{ending}", folder_of(&self.source.path)));
            Some(Source { text: script::project_file(&self.process, &path)?, path, directory: None })
        };
        if let Some(source) = ["", ".just", "/mod.just", "/justfile"].iter().find_map(file) {
            let (analysis, words) = (self.process.analysis, [&[inner.to_owned()], rest].concat());
            analysis.deeper(|| run(&mut self.process, &source, &[], &words, self.skips_dependencies));
        }
    }

    fn run_recipe(&mut self, recipe: &'a Recipe, given: &[String]) {
        if !self.done.insert((&recipe.name, given.to_vec())) {
            return;
        }
        let mut arguments = Vec::new();
        for (position, parameter) in recipe.parameters.iter().enumerate() {
            let value = match (given.get(position..).unwrap_or_default(), &parameter.default) {
                ([], Some(default)) => self.evaluate(default, &arguments),
                (words, _) if parameter.takes_the_rest => words.join(" "),
                ([word, ..], _) => word.clone(),
                // just refuses to run it.
                ([], None) => return,
            };
            arguments.push((parameter.name.as_str(), value));
        }
        self.run_dependencies(&recipe.before, &arguments);
        self.run_body(recipe, &arguments, given);
        self.run_dependencies(&recipe.after, &arguments);
    }

    fn run_dependencies(&mut self, dependencies: &'a [Dependency], arguments: &Arguments) {
        let (analysis, are_skipped) = (self.process.analysis, self.skips_dependencies);
        for dependency in dependencies.iter().filter(|_| !are_skipped) {
            let given: Vec<String> =
                dependency.arguments.iter().map(|value| self.evaluate(value, arguments)).collect();
            analysis.deeper(|| match self.recipe(&dependency.recipe) {
                Some(recipe) => self.run_recipe(recipe, &given),
                None => self.run_in_module(&dependency.recipe, &given),
            });
        }
    }

    fn run_body(&mut self, recipe: &Recipe, arguments: &Arguments, given: &[String]) {
        let body: String =
            just::interpolated(&recipe.body).iter().map(|part| self.evaluate(part, arguments)).collect();
        let (script, shell) = match recipe.attribute("script") {
            Some(program) => (true, script::language_of("", &format!("#!{}", program.unwrap_or("sh")))),
            None if body.starts_with("#!") => (true, script::language_of("", &body)),
            None => (false, self.shell()),
        };
        let Some(language) = shell else { return };
        let outer = self.process.context.clone();
        match recipe.attribute("working-directory") {
            Some(Some(folder)) => self.process.context.directory = self.process.absolute(folder).into(),
            _ if recipe.attribute("no-cd").is_some() => {
                self.process.context.directory = self.invoked_in.as_str().into()
            }
            _ => {}
        }
        let exports_all = self.is_set("export");
        for (_, (name, value)) in
            recipe.parameters.iter().zip(arguments).filter(|(own, _)| own.exports || exports_all)
        {
            self.process.context.variables.set(name, value);
        }
        let defaults = arguments
            .iter()
            .skip(given.len())
            .map(|(_, value)| value.clone())
            .filter(|value| !value.is_empty());
        let is_positional =
            self.is_set("positional-arguments") || recipe.attribute("positional-arguments").is_some();
        let positional: Vec<String> =
            given.iter().cloned().chain(defaults).filter(|_| is_positional).collect();
        let joined = body.replace("\\\n", "");
        let commands = if script {
            vec![body.as_str()]
        } else {
            joined.lines().map(|line| line.trim_start_matches(['@', '-'])).collect()
        };
        for command in commands {
            let code = Code::inline(language, command).with_arguments(&positional);
            let exit = self.process.maybe_if(self.status != Status::Success, |process| process.launch(code));
            self.status = self.status.and(exit.status.or(Status::Either));
        }
        self.process.context = outer;
    }

    /// The language of the lines of recipes. `None` for a shell that we do not know.
    fn shell(&self) -> Option<Language> {
        let is_windows = self.system().0 == "windows";
        match self.setting("windows-shell").filter(|_| is_windows).or(self.setting("shell")).flatten() {
            _ if is_windows && self.is_set("windows-powershell") => Some(Language::PowerShell),
            Some(Expression::List(words)) => match words.first()? {
                Expression::Text(program) => script::language_of("", &format!("#!{program}")),
                _ => None,
            },
            _ => Some(Language::Bash),
        }
    }
}
