//! The command lines of Python, Node and Perl.

use crate::effect::{Conduct, Exit};
use crate::machine::code::{Code, Language};
use crate::machine::{Located, Process, Write, script};
use crate::programs::conduct::looks_if;
use crate::programs::editors::in_place;
use crate::programs::options::Syntax;
use crate::programs::project::names;
use crate::programs::project::{builders, packages};
use crate::programs::registry;
use crate::world::view::Follow;

/// Running one of these need not wait for a look at the disk, in case the project has a module of that name.
const INSTALLED_MODULES: &[&str] = &[
    "alembic",
    "behave",
    "black",
    "build",
    "compileall",
    "coverage",
    "django",
    "flake8",
    "nose2",
    "nox",
    "tox",
    "twine",
    "http.server",
    "mypy",
    "pip",
    "py_compile",
    "pytest",
    "ruff",
    "unittest",
    "uvicorn",
];

pub fn python(process: &mut Process, arguments: &[String]) -> Exit {
    const SYNTAX: Syntax = Syntax::new("cmWX", &["check-hash-based-pycs"]).up_to_operand();
    // `-c` and `-m` end the options.
    let is_last_option = |word: &String| {
        let letters = word.strip_prefix('-').filter(|letters| !letters.starts_with(['-', 'W', 'X']));
        letters.is_some_and(|letters| letters.contains(['c', 'm']))
    };
    let mut parsed = SYNTAX.parse(arguments);
    let options = arguments.len() - parsed.rest.len();
    if let Some(last) = arguments.iter().take(options).position(is_last_option) {
        let (own, rest) = arguments.split_at(last + 1);
        parsed = SYNTAX.parse(own);
        let (value, rest) = match (parsed.value("cm", ""), rest.split_first()) {
            (Some(attached), _) => (attached, rest),
            (None, Some((next, rest))) => (next.as_str(), rest),
            (None, None) => return process.unknown_output("python", arguments),
        };
        return match parsed.has("c", "") {
            true => inline(process, Code::inline(Language::Python, value).with_arguments(rest)),
            false => module(process, value, rest),
        };
    }
    if parsed.has("V", "version") || parsed.has("h", "help") {
        process.does(Conduct::Looks);
        return process.unknown_output("python", arguments);
    }
    file_or_input(process, Language::Python, parsed.rest)
}

/// `python -m`
fn module(process: &mut Process, name: &str, arguments: &[String]) -> Exit {
    let as_program = |process: &mut Process, words: &[&str]| {
        process.spawn(&words.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>());
    };
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match (name, words.as_slice()) {
        ("venv" | "virtualenv", _) => return builders::venv(process, arguments),
        ("json.tool" | "json", _) => {
            if let [input, output] = Syntax::new("", &["indent"]).parse(arguments).operands[..] {
                let text = process.made_from(name, &[input]);
                process.maybe(|process| process.write(output, Write::Whole, Some(&text)));
            }
        }
        ("zipfile" | "tarfile", ["-c" | "--create", archive, ..]) => {
            process.write(archive, Write::Replace, None);
        }
        ("zipfile", ["-e" | "--extract", archive, folder]) => {
            as_program(process, &["unzip", "-o", archive, "-d", folder])
        }
        ("tarfile", ["-e" | "--extract", archive, folder @ ..]) => {
            as_program(process, &["tar", "-xf", archive, "-C", folder.first().unwrap_or(&".")]);
        }
        ("gzip", [_, ..]) => as_program(process, &[&["gzip", "-kf"], words.as_slice()].concat()),
        // `python -m black` does what `black` does.
        _ if registry::find(name)
            .is_some_and(|row| row.files.may_write() || INSTALLED_MODULES.contains(&name)) =>
        {
            process.does(Conduct::Changes);
            return process.spawn(&[&[name.to_owned()], arguments].concat());
        }
        _ if INSTALLED_MODULES.contains(&name) => {}
        _ => {
            process.does(Conduct::Unknown);
            let path = name.replace('.', "/");
            let file = first_file(process, &path, &[".py", "/__main__.py"]);
            return script::run(process, &file, Some(Language::Python), arguments);
        }
    }
    process.opaque("python", arguments)
}

/// The path with the first of these endings that makes it a file, or else with the first ending.
fn first_file(process: &Process, path: &str, endings: &[&str]) -> String {
    let is_file = |file: &String| match process.locate(file, Follow::Always) {
        Located::Found(found) => found.entries.iter().any(|entry| !entry.is_folder()),
        _ => true,
    };
    let mut files = endings.iter().map(|ending| [path, ending].concat());
    files.clone().find(is_file).or_else(|| files.next()).unwrap_or_default()
}

pub fn node(process: &mut Process, arguments: &[String]) -> Exit {
    const WITH_VALUE: &[&str] = &[
        "conditions",
        "env-file",
        "eval",
        "experimental-loader",
        "import",
        "input-type",
        "loader",
        "project",
        "require",
        "run",
        "title",
        "tsconfig",
    ];
    let parsed = Syntax::new("erCP", WITH_VALUE).up_to_operand().parse(arguments);
    if parsed.has("v", "version") || parsed.has("h", "help") || parsed.has("c", "check") {
        process.does(looks_if(arguments.len() == 1));
        return process.unknown_output("node", arguments);
    }
    if parsed.has_any("--test") {
        process.does(Conduct::Tests);
        return process.opaque("node", arguments);
    }
    if let Some(script) = parsed.value("", "run") {
        names::note_task(process, script, parsed.rest);
        return packages::node_run(process, script, parsed.rest);
    }
    let (text, rest) =
        match (parsed.value("e", "eval").or(parsed.value("", "print")), parsed.rest.split_first()) {
            (Some(text), _) => (text, parsed.rest),
            (None, Some((text, rest))) if parsed.has("p", "print") => (text.as_str(), rest),
            _ => return file_or_input(process, Language::Node, parsed.rest),
        };
    inline(process, Code::inline(Language::Node, text).with_arguments(rest))
}

/// `deno eval` and `deno run`.
pub fn deno(process: &mut Process, arguments: &[String]) -> Exit {
    let Some((verb, rest)) = arguments.split_first() else { return process.opaque("deno", arguments) };
    let operands = Syntax::new("c", &["config", "ext"]).up_to_operand().parse(rest).rest;
    match (verb.as_str(), operands) {
        ("eval", [text, rest @ ..]) => {
            process.launch(Code::inline(Language::Node, text.as_str()).with_arguments(rest))
        }
        ("task", [task, rest @ ..]) => packages::deno_task(process, task, rest),
        ("run", _) => file_or_input(process, Language::Node, operands),
        _ => process.opaque("deno", arguments),
    }
}

pub fn perl(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax { attached: "CDFMVdimx", ..Syntax::new("eEI", &[]).up_to_operand() }.parse(arguments);
    if parsed.has("vV", "version") || parsed.has("hc", "help") {
        return process.unknown_output("perl", arguments);
    }
    process.does(if parsed.has("i", "") { Conduct::Edits } else { Conduct::Unknown });
    if parsed.has("i", "") {
        let files = parsed.operands.get(usize::from(!parsed.has("eE", ""))..).unwrap_or_default();
        in_place::edit_all(process, files, parsed.value("i", ""));
    }
    match parsed.values("eE", "").collect::<Vec<_>>().as_slice() {
        [] => file_or_input(process, Language::Perl, parsed.rest),
        lines => process.launch(Code::inline(Language::Perl, lines.join("\n")).with_arguments(parsed.rest)),
    }
}

/// Only some of what code does is followed, so the rest is unknown.
fn inline(process: &mut Process, code: Code) -> Exit {
    process.does(Conduct::Unknown);
    process.launch(code)
}

fn file_or_input(process: &mut Process, language: Language, operands: &[String]) -> Exit {
    match operands.split_first() {
        Some((file, arguments)) if file != "-" => {
            names::note_script(process, file, arguments);
            let endings: &[&str] = match language {
                Language::Node => &["", ".js", ".ts", "/index.js"],
                Language::Python => &["", "/__main__.py"],
                _ => &[""],
            };
            script::run(process, &first_file(process, file, endings), Some(language), arguments)
        }
        _ if process.context.input.is_none() => process.opaque("the interpreter", operands),
        _ => {
            process.does(Conduct::Unknown);
            process.launch_input(
                Code::inline(language, "").with_arguments(operands.get(1..).unwrap_or_default()),
            )
        }
    }
}
