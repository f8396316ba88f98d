//! The command lines of `pwsh` and `powershell`.

use base64::Engine;

use crate::effect::{Exit, Status};
use crate::machine::code::{Code, Language, POWERSHELL_7};
use crate::machine::{Process, script};
use crate::syntax::cmd::command_line::split;
use crate::world::mark::{self, Marked};
use crate::world::spelling::PathStyle;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Command,
    CommandWithArguments,
    Encoded,
    File,
    Directory,
    /// It takes a value that does not matter here.
    Valued,
}

/// Each option's name, and the shortest beginning of it that is accepted. Any other option is a switch.
const OPTIONS: &[(&str, &str, Role)] = &[
    ("command", "c", Role::Command),
    ("commandwithargs", "commandw", Role::CommandWithArguments),
    ("cwa", "cwa", Role::CommandWithArguments),
    ("executionpolicy", "ex", Role::Valued),
    ("ep", "ep", Role::Valued),
    ("encodedcommand", "e", Role::Encoded),
    ("ec", "ec", Role::Encoded),
    ("encodedarguments", "encodeda", Role::Valued),
    ("ea", "ea", Role::Valued),
    ("file", "f", Role::File),
    ("windowstyle", "w", Role::Valued),
    ("workingdirectory", "wo", Role::Directory),
    ("wd", "wd", Role::Directory),
    ("inputformat", "inp", Role::Valued),
    ("if", "if", Role::Valued),
    ("outputformat", "o", Role::Valued),
    ("of", "of", Role::Valued),
    ("version", "v", Role::Valued),
    ("configurationname", "config", Role::Valued),
    ("configurationfile", "configurationf", Role::Valued),
    ("custompipename", "cus", Role::Valued),
    ("settingsfile", "se", Role::Valued),
    ("psconsolefile", "ps", Role::Valued),
];

pub fn pwsh(process: &mut Process, arguments: &[String]) -> Exit {
    start(process, arguments, true)
}

pub fn windows_powershell(process: &mut Process, arguments: &[String]) -> Exit {
    start(process, arguments, false)
}

fn start(process: &mut Process, arguments: &[String], is_seven: bool) -> Exit {
    // A first argument that is no option is a script file to 7, and starts a command to 5.1.
    let default = if is_seven { Role::File } else { Role::Command };
    let resplit = process.context.raw_arguments.take().map(|line| split(&line));
    let mut arguments = resplit.as_deref().unwrap_or(arguments);
    while let Some((first, rest)) = arguments.split_first() {
        let Some(name) = option_name(first) else { return run(process, default, arguments, is_seven) };
        let is_named =
            |(full, shortest, _): &&(&str, &str, Role)| full.starts_with(&name) && name.starts_with(shortest);
        arguments = match OPTIONS.iter().find(is_named).map(|(.., role)| *role) {
            None => rest,
            Some(Role::Valued) => rest.get(1..).unwrap_or_default(),
            Some(Role::Directory) => {
                if let Some(directory) = rest.first() {
                    process.context.directory = process.absolute(directory).into();
                }
                rest.get(1..).unwrap_or_default()
            }
            Some(role) => return run(process, role, rest, is_seven),
        };
    }
    from_input(process)
}

/// `-Name`, `--name` or `/Name`, in lower case. A path such as `/tmp/a.ps1` is none.
fn option_name(argument: &str) -> Option<String> {
    let name = argument.strip_prefix("--").or_else(|| argument.strip_prefix(['-', '/', '–', '—']))?;
    (!name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic() || c == '?'))
        .then(|| name.to_ascii_lowercase())
}

fn run(process: &mut Process, role: Role, arguments: &[String], is_seven: bool) -> Exit {
    let Some((first, rest)) = arguments.split_first().filter(|(first, _)| *first != "-") else {
        return from_input(process);
    };
    let options = || Vec::from_iter(is_seven.then(|| POWERSHELL_7.to_owned()));
    let inline = |text: String| Code { options: options(), ..Code::inline(Language::PowerShell, text) };
    match role {
        Role::File => {
            // Git Bash turns its own paths into Windows ones on the way.
            process.context.style = if first.starts_with('/') { PathStyle::Unix } else { PathStyle::Windows };
            let path = process.spell(first).lexical().map_or_else(|| first.clone(), |path| path.spelled());
            process.context.style = PathStyle::Windows;
            script::run(process, &path, Some(Language::PowerShell), rest)
        }
        Role::Encoded if first.unknown().is_some() => process.launch(inline(first.clone())),
        Role::Encoded => decoded(first).map_or(Status::Failure.into(), |text| process.launch(inline(text))),
        Role::CommandWithArguments => process.launch(inline(first.clone()).with_arguments(rest)),
        _ => process.launch(inline(arguments.join(" "))),
    }
}

fn from_input(process: &mut Process) -> Exit {
    match process.context.input {
        Some(_) => process.launch_input(Code::inline(Language::PowerShell, "")),
        None => process.unknown_output("PowerShell", &[]),
    }
}

/// Base64 of UTF-16.
fn decoded(encoded: &str) -> Option<String> {
    let bytes =
        base64::engine::general_purpose::STANDARD.decode(encoded.replace(char::is_whitespace, "")).ok()?;
    Some(mark::from_bytes(encoding_rs::UTF_16LE.decode(&bytes).0.as_bytes()))
}
