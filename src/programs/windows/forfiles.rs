//! `forfiles`, Windows' `find -exec`.

use super::native_argument;
use crate::effect::{Cause, Exit};
use crate::machine::Process;
use crate::syntax::cmd::command_line::split;
use crate::world::spelling::{PathStyle, with_name};

pub fn forfiles(process: &mut Process, arguments: &[String]) -> Exit {
    process.context.style = PathStyle::Windows;
    let arguments: Vec<String> =
        arguments.iter().map(|argument| native_argument(process, argument)).collect();
    let position = |letter: &str| {
        arguments
            .iter()
            .position(|word| word.strip_prefix(['/', '-']).is_some_and(|it| it.eq_ignore_ascii_case(letter)))
    };
    let value = |letter| arguments.get(position(letter)? + 1).map(String::as_str);
    let Some(command) = value("c") else { return process.unknown_output("forfiles", &arguments) };
    let root = with_name(&process.absolute(value("p").unwrap_or(".")), "");
    // Dates are not compared: every file may be old enough.
    process.maybe(|process| {
        match process.search(&(root.clone() + value("m").unwrap_or("*")), position("s").is_some()) {
            Err(id) => run(process, command, &root, &id.text(), &id.text(), &id.text()),
            Ok(folders) => {
                for (folder, entry) in
                    folders.iter().flat_map(|it| it.matches.iter().map(move |entry| (it, entry)))
                {
                    let is_folder = if process.leads_to_folder(entry) { "TRUE" } else { "FALSE" };
                    run(process, command, &root, &folder.prefix, entry.name(), is_folder);
                }
            }
        }
    });
    process.unknown_output("forfiles", &arguments)
}

fn run(process: &mut Process, command: &str, root: &str, folder: &str, name: &str, is_folder: &str) {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let unknown = process.unknown(Cause::Expression).text();
    let values = [
        ("@file", format!("\"{name}\"")),
        ("@fname", format!("\"{stem}\"")),
        ("@ext", format!("\"{extension}\"")),
        ("@path", format!("\"{folder}{name}\"")),
        ("@relpath", format!("\".\\{}{name}\"", folder.strip_prefix(root).unwrap_or(folder))),
        ("@isdir", is_folder.to_owned()),
        ("@fsize", unknown.clone()),
        ("@fdate", unknown.clone()),
        ("@ftime", unknown),
        ("0x22", "\"".to_owned()),
    ];
    if !process.analysis.spend(16 + command.len()) {
        return;
    }
    let line = filled(command, &values);
    let mut child = process.child();
    child.context.directory = child.absolute(folder).into();
    child.context.raw_arguments = line.trim_start().split_once(' ').map(|(_, tail)| tail.into());
    child.spawn(&split(&line));
}

fn filled(mut command: &str, values: &[(&str, String)]) -> String {
    let mut line = String::new();
    while let Some(next) = command.chars().next() {
        let starts =
            |name: &str| command.get(..name.len()).is_some_and(|head| head.eq_ignore_ascii_case(name));
        let found = values.iter().find(|(name, _)| starts(name));
        match found {
            Some((_, value)) => line.push_str(value),
            None => line.push(next),
        }
        command = command.get(found.map_or(next.len_utf8(), |(name, _)| name.len())..).unwrap_or_default();
    }
    line
}
