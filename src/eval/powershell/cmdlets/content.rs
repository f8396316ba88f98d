//! Reading and writing files' text.

use super::Call;
use crate::effect::{Cause, Status};
use crate::eval::powershell::evaluator::Evaluator;
use crate::eval::powershell::list::List;
use crate::eval::powershell::native::lines;
use crate::eval::powershell::paths::leaf;
use crate::eval::powershell::value::Value;
use crate::machine::Write;
use crate::world::mark::Marked;
use crate::world::text::Text;

impl Evaluator<'_> {
    pub fn file_lines(&mut self, path: &Value) -> List {
        let Some(path) = self.file_path(path) else { return List::enumerating(self.derived([])) };
        lines(&self.process(|process| process.contents(&path)))
    }

    /// `None` is text that is not followed. Lines in doubt are all written, in case the file is run later.
    pub fn write_lines(&mut self, path: &str, how: Write, values: Option<&List>) -> Status {
        let text = values.map(|values| self.stream(&self.flatten(&values.clone().into())).text);
        self.process(|process| process.write(path, how, text.as_ref().map(Text::marked)))
    }
}

pub fn get_content(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    if call.reaches_elsewhere(shell) {
        shell.emit(shell.derived([]));
    }
    for target in if shell.wanted { call.targets(shell) } else { Vec::new() } {
        let contents = shell.process(|process| process.contents(&target.path));
        let found =
            if call.may("Raw") { List::enumerating(Value::Text(contents.text)) } else { lines(&contents) };
        let is_all = target.certain && !call.has("TotalCount") && !call.has("Tail");
        shell.emit_all(if is_all { found } else { found.some(0, found.most()) });
    }
    Some(Status::Either)
}

fn write(shell: &mut Evaluator, call: &Call, how: Write, values: Option<&List>) -> Option<Status> {
    let how = match how {
        _ if call.switch("Append") == Status::Success => Write::Append,
        _ if call.switch("NoClobber") == Status::Success => Write::Touch,
        how => how,
    };
    let mut status = Status::Success;
    for target in call.targets(shell) {
        let happens = Status::from(target.certain.then_some(true));
        status = status.and(shell.when(happens, |shell| Some(shell.write_lines(&target.path, how, values)))?);
    }
    Some(status)
}

/// These two write an object as its text, where the others write a table.
fn texts(shell: &Evaluator, call: &Call) -> List {
    shell.flatten(&call.input_or("Value").into()).map(|value| Value::Text(shell.text(value)))
}

pub fn set_content(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    write(shell, call, Write::Whole, Some(&texts(shell, call)))
}

pub fn add_content(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    write(shell, call, Write::Append, Some(&texts(shell, call)))
}

pub fn out_file(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    write(shell, call, Write::Whole, Some(&call.input_or("InputObject")))
}

pub fn export(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let table = shell.derived(call.input_or("InputObject").values());
    write(shell, call, Write::Whole, Some(&List::enumerating(table)))
}

pub fn tee_object(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let input = call.input_or("InputObject");
    if let Some(name) = call.get("Variable") {
        shell.set_variable(shell.text(name).marked(), shell.collapse(input.clone()));
    }
    shell.emit_all(input);
    out_file(shell, call)
}

pub fn out_string(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let stream = shell.stream(&call.input_or("InputObject"));
    match stream.text.without_trailing(&['\n', '\r', ' ']) {
        _ if call.may("Stream") => shell.emit_all(lines(&stream)),
        only if Value::text(only).is_unknown() => shell.emit(Value::text(only)),
        _ => shell.emit(Value::Text(stream.text)),
    }
    Some(Status::Success)
}

/// Any of the files or lines may match. A match in a file has that file's path, which `Remove-Item` takes.
pub fn select_string(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let unknown = shell.unknown(Cause::Output("Select-String".into()));
    if !shell.wanted || call.may("Quiet") || call.may("Raw") {
        shell.emit(unknown);
        return Some(Status::Either);
    }
    let mut sources = call.input_or("InputObject");
    for target in call.targets(shell) {
        sources.push(shell.item_at(&target.path).into(), false);
    }
    let matches = sources.map(|source| match source {
        Value::Item(file) if file.path.unknown().is_none() => {
            let rest = ["Line", "LineNumber", "Matches", "Context"].map(|name| (name, unknown.clone()));
            let own =
                [("Path", Value::text(&file.path)), ("Filename", Value::text(leaf(file.path.marked())))];
            Value::record(own.into_iter().chain(rest))
        }
        other => shell.derived([other]),
    });
    shell.emit_all(matches.some(0, usize::MAX));
    Some(Status::Either)
}
