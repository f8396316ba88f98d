//! Cmdlets that run code, or change what names mean.

use std::time::SystemTime;

use super::Call;
use crate::effect::{Join, Status};
use crate::eval::powershell::command::Arg;
use crate::eval::powershell::evaluator::{Evaluator, Jump};
use crate::eval::powershell::items::date;
use crate::eval::powershell::list::List;
use crate::eval::powershell::paths::Place;
use crate::eval::powershell::value::Value;
use crate::world::mark::{Hole, Marked};
use crate::world::text::Text;

pub fn nothing(_: &mut Evaluator, _: &Call) -> Option<Status> {
    Some(Status::Success)
}

/// A command sleeps to wait for what some other process makes.
pub fn start_sleep(shell: &mut Evaluator, _: &Call) -> Option<Status> {
    shell.state.changes.files.disturbed = true;
    Some(Status::Success)
}

pub fn invoke_expression(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let Some(input) = call.input else {
        return shell.evaluate_text(call.get("Command").unwrap_or(&Value::Null));
    };
    shell.for_each(input, |shell, text| shell.each_way(|shell| shell.evaluate_text(text)))
}

fn arguments(call: &Call) -> Vec<Arg> {
    match call.get("ArgumentList").cloned().map(List::enumerating).unwrap_or_default() {
        list if list.is_exact() => Arg::positional(&list.values().cloned().collect::<Vec<_>>()),
        list => vec![Arg::Unknown(list.into())],
    }
}

fn run_block(shell: &mut Evaluator, call: &Call, parameter: &str, here: bool) -> Option<Status> {
    match call.get(parameter) {
        Some(Value::Block(block)) if here => shell.call_here(block, &arguments(call), call.input),
        Some(Value::Block(block)) => shell.call(block, &arguments(call), call.input),
        Some(code) if code.is_unknown() => {
            shell.run_unseen(code, &[]);
            Some(Status::Either)
        }
        _ => Some(Status::Either),
    }
}

pub fn invoke_command(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let is_here = |host: &Value| matches!(host.as_str(), Some("." | "localhost"));
    let hosts = ["ComputerName", "Session", "HostName", "VMName", "ContainerId"];
    if hosts.iter().filter_map(|name| call.get(name)).any(|host| !is_here(host)) {
        shell.emit(shell.derived([]));
        return Some(Status::Either);
    }
    run_block(shell, call, "ScriptBlock", call.may("NoNewScope"))
}

pub fn measure_command(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let (_, status) = shell.captured(false, |shell| run_block(shell, call, "Expression", true))?;
    shell.emit(shell.derived([]));
    Some(status)
}

/// A job has a session of its own: only its changes to files may be seen here, and at no set time.
pub fn start_job(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let (before, mark) = (shell.state.clone(), shell.jumps.len());
    if let Some(directory) = call.get("WorkingDirectory") {
        let mut there = Call { bound: Default::default(), input: None };
        there.bound.set("LiteralPath", directory.clone());
        super::location::set_location(shell, &there);
    }
    let finished = match call.get("FilePath").and_then(|path| shell.file_path(path)) {
        Some(path) => shell.run_script(&path, false, &arguments(call), call.input),
        None => run_block(shell, call, "ScriptBlock", false),
    };
    let ended = finished.map(|_| shell.state.clone()).join(shell.land(mark, |_: &Jump| true));
    shell.state = before;
    if let Some(ended) = ended {
        shell.state.changes = shell.state.changes.clone().join(ended.changes);
    }
    shell.emit(shell.derived([]));
    Some(Status::Success)
}

/// The arguments are joined by blanks, with no quoting.
pub fn start_process(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let Some(program) = call.get("FilePath").or(call.open.as_ref()) else { return Some(Status::Either) };
    let line = call
        .get("ArgumentList")
        .map(|arguments| Text::joined(&shell.strings(arguments), " "))
        .unwrap_or_default();
    let directory = call.get("WorkingDirectory").and_then(|directory| shell.file_path(directory));
    for output in
        ["RedirectStandardOutput", "RedirectStandardError"].into_iter().filter_map(|name| call.get(name))
    {
        if let Some(path) = shell.file_path(output) {
            shell.write_lines(&path, crate::machine::Write::Replace, None);
        }
    }
    shell.start_process(program, &line, directory);
    if call.may("PassThru") {
        shell.emit(shell.derived([]));
    }
    Some(Status::Either)
}

pub fn import_module(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let names = call.get("Name").map(|names| shell.strings(names)).unwrap_or_default();
    let is_script =
        |name: &&Text| [".ps1", ".psm1"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    for name in names.iter().filter(is_script) {
        if let Place::Files(path) = shell.place(name.marked()) {
            shell.run_script(&path, true, &[], None)?;
        }
    }
    Some(Status::Either)
}

/// It may or may not be found. If it is, running it or its path runs that name.
pub fn get_command(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let found = call.get("Name").map(|names| shell.flatten(names)).unwrap_or_default().map(|name| {
        let folder = shell.text(&shell.derived([]));
        let path = Value::text(shell.join_path(folder.marked(), shell.text(name).marked()));
        let paths = ["Source", "Path", "Definition"].map(|property| (property, path.clone()));
        Value::record(paths.into_iter().chain([("Name", name.clone())]))
    });
    shell.emit_all(if call.has("Name") {
        found.some(0, found.most())
    } else {
        List::enumerating(shell.derived([]))
    });
    Some(Status::Either)
}

/// The name that a cmdlet sets, with the scope that `-Scope` gives it. One that is unknown could be any.
fn scoped_name(shell: &mut Evaluator, call: &Call) -> Option<String> {
    let name = shell.text(call.get("Name")?);
    if name.unknown().is_some() {
        shell.note_unfollowable();
    }
    Some(match call.get("Scope").map(|scope| shell.text(scope).to_lowercase()).as_deref() {
        None | Some("local" | "private" | "0") => name.to_string(),
        Some("script") => format!("script:{name}"),
        Some(_) => format!("global:{name}"),
    })
}

pub fn set_alias(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    if let Some((name, target)) = scoped_name(shell, call).zip(call.get("Value")) {
        if target.is_unknown() {
            shell.note_unfollowable();
        }
        let (scope, name) = shell.scoped(&name);
        shell.store(scope, &format!("alias:{name}"), target.clone());
    }
    Some(Status::Either)
}

pub fn set_variable(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let piped = || call.input.map(|input| shell.collapse(input.clone()));
    let value = call.get("Value").cloned().or_else(piped).unwrap_or(Value::Null);
    let value = if call.may("Append") { shell.derived([&value]) } else { value };
    Some(scoped_name(shell, call).map_or(Status::Either, |name| shell.set_variable(&name, value)))
}

pub fn remove_variable(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    for name in call.get("Name").map(|names| shell.strings(names)).unwrap_or_default() {
        shell.set_variable(name.marked(), Value::Null);
    }
    Some(Status::Either)
}

pub fn get_variable(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let name = shell.text(call.get("Name").unwrap_or(&Value::text("*")));
    let value = shell.variable(name.marked());
    let is_bare = call.may("ValueOnly") || value.is_unknown();
    shell.emit(if is_bare { value } else { Value::record([("Name", Value::Text(name)), ("Value", value)]) });
    Some(Status::Either)
}

/// `Set-Item` and `New-Item` on the drives of variables, aliases and functions.
pub fn set_item(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let path = shell.text(call.path().unwrap_or(&Value::Null));
    if let Place::Other(drive, name) = shell.place(path.marked())
        && matches!(drive.as_str(), "env" | "variable" | "alias" | "function")
    {
        let name = call.get("Name").map_or(name, |name| shell.text(name).to_string());
        shell.set_variable(&format!("{drive}:{name}"), call.get("Value").cloned().unwrap_or(Value::Null));
    }
    Some(Status::Either)
}

pub fn new_drive(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    shell.note_unfollowable();
    let text = |name| shell.text(call.get(name).unwrap_or(&Value::Null)).to_lowercase();
    let (name, holds_no_files) =
        (text("Name"), text("PSProvider").is_exact() && !text("PSProvider").contains("filesystem"));
    let root = call.get("Root").filter(|_| !holds_no_files).and_then(|root| shell.file_path(root));
    let root = root.map_or(Value::Null, |root| Value::text(shell.process(|process| process.absolute(&root))));
    shell.store(0, &format!("drive:{name}"), root);
    shell.emit(shell.derived([]));
    Some(Status::Either)
}

pub fn get_date(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let style = |name| call.get(name).map(|style| shell.text(style));
    let digits = || Value::text(shell.formatted_date("y"));
    let value = match (style("Format"), style("UFormat")) {
        (Some(style), _) if style.marked().starts_with("FileDate") => {
            Value::text(shell.formatted_date(if style.marked().contains("Time") { "yTH" } else { "y" }))
        }
        (Some(style), _) if style.size() > 1 => Value::text(shell.formatted_date(style.marked())),
        (None, Some(style)) => {
            unix_style(style.marked()).map_or_else(digits, |style| Value::text(shell.formatted_date(&style)))
        }
        (None, None) if !call.has("Date") && call.rest.is_empty() && call.input.is_none() => {
            date(SystemTime::now())
        }
        _ => shell.derived([]),
    };
    shell.emit(value);
    Some(Status::Success)
}

/// `%Y-%m-%d` in .NET's letters. Every field becomes a run of digits.
fn unix_style(style: &str) -> Option<String> {
    let mut fields = style.split('%');
    let start = fields.next()?.to_owned();
    fields.try_fold(start, |style, field| Some(style + "y" + field.get(1..)?))
}

pub fn get_random(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let listed = call.get("InputObject").or(call.get("Maximum").filter(|limit| limit.number().is_none()));
    match call.input.cloned().or_else(|| listed.cloned().map(List::enumerating)) {
        Some(values) => shell
            .emit_all(values.some(values.least().min(1), if call.has("Count") { values.most() } else { 1 })),
        None => shell.emit(Value::text(shell.analysis.hole(&shell.site, Hole::Number, 0).to_string())),
    }
    Some(Status::Success)
}

pub fn new_guid(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let is_random = !call.has("InputObject") && !call.may("Empty") && call.input.is_none();
    shell.emit(if is_random { shell.fresh_name() } else { shell.derived([]) });
    Some(Status::Success)
}
