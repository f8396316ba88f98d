//! The parts of .NET and COM that open a file to write it. Type and member names are in lower case.

use super::evaluator::Evaluator;
use super::value::Value;
use crate::effect::{Cause, Status};
use crate::machine::{Destination, Transfer, Write};
use crate::programs::Unpacking;

impl Evaluator<'_> {
    /// A constructor. `None` if the type opens no file.
    pub fn open_stream(&mut self, kind: &str, arguments: &[Value]) -> Option<Value> {
        let (path, rest) = arguments.split_first()?;
        // It wraps a stream that is already open, whose file has been seen to.
        if path.is_unknown() && self.is_stream(path) {
            return None;
        }
        match kind.rsplit('.').next()? {
            "streamreader" => return Some(self.read_text(path)),
            "streamwriter" if rest.first().is_some_and(|append| *append == Value::Bool(true)) => {
                self.write_file(path, Write::Append, None)
            }
            "streamwriter" | "xmltextwriter" => self.write_later(path),
            "filestream" => self.open_file(path, rest),
            _ => return None,
        }
        Some(self.stream_object())
    }

    /// A method of `[IO.File]`, or of a file object with its path put first.
    pub fn file_writer(&mut self, name: &str, path: &Value, rest: &[Value]) -> Option<Value> {
        let second = rest.first().unwrap_or(&Value::Null);
        let (how, text) = match name {
            "writealltext" | "writealltextasync" | "writeallbytes" => (Write::Whole, self.text(second)),
            "writealllines" => (Write::Whole, self.stream(&self.flatten(second)).text),
            "appendalltext" => (Write::Append, self.text(second)),
            "appendalllines" => (Write::Append, self.stream(&self.flatten(second)).text),
            "replace" => {
                self.replace_file(path, second, rest.get(1).filter(|backup| backup.truth().may_succeed()));
                return Some(Value::Nothing);
            }
            _ => {
                match name {
                    "create" => self.write_file(path, Write::Replace, None),
                    "createtext" => self.write_later(path),
                    "open" => self.open_file(path, rest),
                    "openwrite" => self.open_file(path, &[Value::text("OpenOrCreate")]),
                    _ => return None,
                }
                return Some(self.stream_object());
            }
        };
        self.write_file(path, how, Some(text.marked()));
        Some(Value::Nothing)
    }

    /// The methods of other types, and of objects that are not followed, that take the path of a file to write.
    pub fn write_by_method(&mut self, owner: &Value, name: &str, arguments: &[Value]) {
        match (name, arguments) {
            // An XML document, an image or a workbook.
            ("save" | "saveas" | "savetofile" | "writexml", [path, ..]) if !self.is_stream(path) => {
                let text = self.text(&self.derived([owner]));
                self.write_file(path, Write::Whole, Some(text.marked()))
            }
            ("downloadfile" | "downloadfiletaskasync", [_, path]) => {
                self.write_file(path, Write::Replace, None)
            }
            ("createtextfile", [path, rest @ ..])
                if rest.first().is_none_or(|it| it.truth().may_succeed()) =>
            {
                self.write_later(path)
            }
            ("opentextfile", [path, Value::Number(2.0), ..]) => self.write_later(path),
            ("copyfile", [from, to, rest @ ..]) if rest.first().is_none_or(|it| it.truth().may_succeed()) => {
                let (from, path) = (self.dotnet_path(from), self.dotnet_path(to));
                let destination = Destination { path: &path, inside: None, replace: true };
                self.process(|process| {
                    process.maybe(|process| process.transfer(Transfer::CopyFile, &from, destination))
                });
            }
            ("extracttodirectory", [archive, folder, .., Value::Bool(true)]) => {
                let (archive, folder) = (self.dotnet_path(archive), self.dotnet_path(folder));
                self.process(|process| {
                    Unpacking::all_into(&folder).run(process, &process.contents(&archive))
                });
            }
            ("extracttofile", [.., path, Value::Bool(true)]) => self.write_file(path, Write::Replace, None),
            _ => {}
        }
    }

    pub fn read_text(&mut self, path: &Value) -> Value {
        let path = self.dotnet_path(path);
        Value::Text(self.process(|process| process.contents(&path)).text)
    }

    /// `arguments` are a `FileMode`, then a `FileAccess`.
    fn open_file(&mut self, path: &Value, arguments: &[Value]) {
        let word = |at: usize| arguments.get(at).map(|it| self.text(it).to_lowercase()).unwrap_or_default();
        match (word(0).as_str(), word(1).as_str()) {
            ("createnew" | "1" | "append" | "6", _) | (_, "read" | "1") => {}
            ("create" | "2" | "truncate" | "5", _) => self.write_file(path, Write::Replace, None),
            _ => {
                let path = self.dotnet_path(path);
                self.process(|process| process.edit(&path));
            }
        }
    }

    /// The file is emptied now, and the command's own text follows by calls that are not followed.
    pub fn write_later(&mut self, path: &Value) {
        let text = self.text(&self.unknown(Cause::Expression));
        self.write_file(path, Write::Whole, Some(text.marked()));
    }

    fn write_file(&mut self, path: &Value, how: Write, text: Option<&str>) {
        let path = self.dotnet_path(path);
        if self.process(|process| process.write(&path, how, text)) != Status::Success {
            self.may_raise();
        }
    }

    fn replace_file(&mut self, new: &Value, old: &Value, backup: Option<&Value>) {
        let (new_path, old_path) = (self.dotnet_path(new), self.dotnet_path(old));
        if let Some(backup) = backup {
            self.dotnet_transfer(Transfer::CopyFile, &old_path, backup, Some(&Value::Bool(true)));
        }
        self.dotnet_transfer(Transfer::Move, &new_path, old, Some(&Value::Bool(true)));
        self.may_raise();
    }

    fn stream_object(&self) -> Value {
        self.unknown(Cause::Output(STREAM.into()))
    }

    fn is_stream(&self, value: &Value) -> bool {
        use crate::world::mark::Marked;
        let id = value.as_str().and_then(Marked::unknown);
        id.is_some_and(|id| self.analysis.cause(id) == Cause::Output(STREAM.into()))
    }
}

const STREAM: &str = "a .NET stream";
