//! The command lines of Python, Node and Perl.

use crate::effect::Exit;
use crate::machine::code::{Code, Language};
use crate::machine::{Process, script};
use crate::programs::options::Syntax;
use crate::programs::project::builders;

/// Running one of these need not wait for a look at the disk, in case the project has a module of that name.
const INSTALLED_MODULES: &[&str] = &[
    "black",
    "build",
    "compileall",
    "coverage",
    "flake8",
    "http.server",
    "json.tool",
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
            true => process.launch(Code::inline(Language::Python, value).with_arguments(rest)),
            false if matches!(value, "venv" | "virtualenv") => builders::venv(process, rest),
            false if INSTALLED_MODULES.contains(&value) => process.opaque("python", arguments),
            false => {
                script::run(process, &format!("{}.py", value.replace('.', "/")), Some(Language::Python), rest)
            }
        };
    }
    if parsed.has("V", "version") || parsed.has("h", "help") {
        return process.unknown_output("python", arguments);
    }
    file_or_input(process, Language::Python, parsed.rest)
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
        return process.unknown_output("node", arguments);
    }
    let (text, rest) =
        match (parsed.value("e", "eval").or(parsed.value("", "print")), parsed.rest.split_first()) {
            (Some(text), _) => (text, parsed.rest),
            (None, Some((text, rest))) if parsed.has("p", "print") => (text.as_str(), rest),
            _ => return file_or_input(process, Language::Node, parsed.rest),
        };
    process.launch(Code::inline(Language::Node, text).with_arguments(rest))
}

/// `deno eval` and `deno run`.
pub fn deno(process: &mut Process, arguments: &[String]) -> Exit {
    let Some((verb, rest)) = arguments.split_first() else { return process.opaque("deno", arguments) };
    let operands = Syntax::new("c", &["config", "ext"]).up_to_operand().parse(rest).rest;
    match (verb.as_str(), operands) {
        ("eval", [text, rest @ ..]) => {
            process.launch(Code::inline(Language::Node, text.as_str()).with_arguments(rest))
        }
        ("run", _) => file_or_input(process, Language::Node, operands),
        _ => process.opaque("deno", arguments),
    }
}

pub fn perl(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax { attached: "CDFMVdimx", ..Syntax::new("eEI", &[]).up_to_operand() }.parse(arguments);
    if parsed.has("vV", "version") || parsed.has("hc", "help") {
        return process.unknown_output("perl", arguments);
    }
    match parsed.values("eE", "").collect::<Vec<_>>().as_slice() {
        [] => file_or_input(process, Language::Perl, parsed.rest),
        lines => process.launch(Code::inline(Language::Perl, lines.join("\n")).with_arguments(parsed.rest)),
    }
}

fn file_or_input(process: &mut Process, language: Language, operands: &[String]) -> Exit {
    match operands.split_first() {
        Some((file, arguments)) if file != "-" => script::run(process, file, Some(language), arguments),
        _ if process.context.input.is_none() => process.opaque("the interpreter", operands),
        _ => process
            .launch_input(Code::inline(language, "").with_arguments(operands.get(1..).unwrap_or_default())),
    }
}
