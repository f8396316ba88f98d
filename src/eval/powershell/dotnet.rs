//! The parts of .NET that touch files or build paths. Type and member names are in lower case.

use std::time::SystemTime;

use super::cmdlets::listing::Search;
use super::convert::is_list_type;
use super::evaluator::Evaluator;
use super::items::date;
use super::list::List;
use super::paths::{extension, is_rooted, leaf, stem};
use super::value::{Table, Value};
use crate::effect::{Join, OneOf, Reach, Status};
use crate::machine::Transfer;
use crate::world::disk::Kind;
use crate::world::mark::Marked;
use crate::world::text::Text;

impl Evaluator<'_> {
    /// .NET knows no `~`, no wildcards and no PowerShell location.
    pub fn dotnet_path(&mut self, path: &Value) -> String {
        let directory = self.analysis.pick(&self.state.process_directory);
        let path = self.text(path);
        self.process_in(directory, |process| process.absolute(path.marked()))
    }

    pub fn dotnet_item(&mut self, path: &Value) -> Value {
        let path = self.dotnet_path(path);
        self.item_at(&path).into()
    }

    pub fn set_process_directory(&mut self, path: &Value) {
        let path = self.dotnet_path(path);
        let (entered, real) = self.process(|process| process.enter(&path));
        // Only Windows remembers the name that it was given.
        let moved = OneOf::just(if self.on_windows() { path.into() } else { real });
        if entered.may_fail() {
            self.may_raise();
        }
        self.state.process_directory = match entered {
            Status::Success => moved,
            Status::Either => self.state.process_directory.clone().join(moved),
            Status::Failure => return,
        };
    }

    pub fn temp_folder(&self) -> String {
        let names: &[&str] = if self.on_windows() { &["TMP", "TEMP", "USERPROFILE"] } else { &["TMPDIR"] };
        let set = names
            .iter()
            .map(|name| self.text(&self.environment_variable(name)))
            .find(|folder| !folder.is_empty());
        self.join_path(set.as_ref().map_or("/tmp", Text::marked), "")
    }

    pub fn temporary_file(&mut self) -> String {
        let prefix = self.temp_folder() + "tmp";
        self.process(|process| process.make_temporary(&prefix, ".tmp", Kind::File)).1
    }

    pub fn fresh_name(&self) -> Value {
        Value::text(self.analysis.fresh_hole().to_string())
    }

    pub fn static_property(&mut self, kind: &str, name: &str) -> Value {
        match (kind, name) {
            ("environment", "currentdirectory") => {
                Value::text(self.analysis.pick(&self.state.process_directory))
            }
            ("environment", "newline") => Value::text(if self.on_windows() { "\r\n" } else { "\n" }),
            ("io.path", "directoryseparatorchar") => Value::text(self.separator()),
            ("string", "empty") => Value::text(""),
            ("datetime", "now" | "utcnow") => date(SystemTime::now()),
            // An enum's value reads the same as its name.
            (
                "io.searchoption"
                | "io.filemode"
                | "io.fileaccess"
                | "environment+specialfolder"
                | "management.automation.actionpreference",
                _,
            ) => Value::text(name),
            _ => self.derived([]),
        }
    }

    pub fn static_method(&mut self, kind: &str, name: &str, arguments: &[Value]) -> Option<Value> {
        let first = arguments.first().unwrap_or(&Value::Null);
        let known = match (kind, name) {
            (_, "new") => self.open_stream(kind, arguments).or_else(|| self.construct(kind, first)),
            ("xml.xmlwriter", "create") => self.open_stream("xmltextwriter", arguments),
            ("io.file", _) => self.file_method(name, first, arguments),
            ("io.directory", _) => self.directory_method(name, first, arguments),
            ("io.path", _) => self.path_method(name, first, arguments),
            ("environment", _) => self.environment_method(name, first, arguments),
            ("microsoft.visualbasic.fileio.filesystem", "deletefile") => {
                self.dotnet_delete(first, Reach::Files)
            }
            ("microsoft.visualbasic.fileio.filesystem", "deletedirectory") => {
                self.dotnet_delete(first, Reach::Tree)
            }
            ("array", "sort" | "reverse") => {
                self.update_object(first, &List::enumerating(first.clone()).shuffled_if(true).into());
                Some(Value::Nothing)
            }
            ("guid", "newguid") => Some(self.fresh_name()),
            ("string", "isnullorempty") => Some(self.boolean(!Value::Text(self.text(first)).truth())),
            ("string", "isnullorwhitespace") => {
                Some(self.boolean(!Value::text(self.text(first).trim()).truth()))
            }
            ("string", "concat") => Some(self.joined(&self.rest(arguments, 0).into(), "")),
            ("string", "join") => {
                Some(self.joined(&self.rest(arguments, 1).into(), self.text(first).marked()))
            }
            ("string", "format") => Some(self.format(self.text(first).marked(), &self.rest(arguments, 1))),
            ("regex" | "text.regularexpressions.regex", "escape") => {
                Some(self.each_text(first, |text| Some(Value::text(regex_lite::escape(text)))))
            }
            ("scriptblock" | "management.automation.scriptblock", "create") => {
                self.compile(first).map(Value::Block)
            }
            ("pscmdlet", "shouldprocess") => {
                let what_if = self.variable("WhatIfPreference").truth();
                Some(self.boolean(!what_if))
            }
            ("diagnostics.process", "start") => {
                let line = arguments.get(1).map(|line| self.text(line)).unwrap_or_default();
                self.start_process(first, line.marked(), None);
                Some(self.derived([]))
            }
            _ => None,
        };
        Some(known.unwrap_or_else(|| self.unknown_method(&Value::Null, name, arguments)))
    }

    fn rest(&self, arguments: &[Value], skipped: usize) -> List {
        self.flatten(&arguments.iter().skip(skipped).cloned().collect::<List>().into())
    }

    /// `New-Object` and `::new()`.
    pub fn construct(&mut self, kind: &str, first: &Value) -> Option<Value> {
        match kind {
            "io.fileinfo" | "io.directoryinfo" => Some(self.dotnet_item(first)),
            "hashtable" | "collections.hashtable" => Some(Table::default().into()),
            _ if !is_list_type(kind) => None,
            _ if matches!(first, Value::Number(_)) => Some(List::default().into()),
            _ => Some(self.flatten(first).into()),
        }
    }

    /// The value of a method that returns nothing, and throws if it fails.
    fn finished(&mut self, status: Status) -> Option<Value> {
        if status.may_fail() {
            self.may_raise();
        }
        Some(Value::Nothing)
    }

    fn dotnet_delete(&mut self, path: &Value, reach: Reach) -> Option<Value> {
        let path = self.dotnet_path(path);
        let status = self.process(|process| process.maybe(|process| process.delete(&path, reach)));
        self.finished(status.unwrap_or(Status::Either))
    }

    fn file_method(&mut self, name: &str, first: &Value, arguments: &[Value]) -> Option<Value> {
        let (path, second) = (self.dotnet_path(first), arguments.get(1).unwrap_or(&Value::Null));
        match name {
            "delete" => self.dotnet_delete(first, Reach::Files),
            "exists" => {
                let exists = self.process(|process| process.exists(&path).and(!process.is_folder(&path)));
                Some(self.boolean(exists))
            }
            "move" | "copy" => {
                let how = if name == "move" { Transfer::Move } else { Transfer::CopyFile };
                let status = self.dotnet_transfer(how, &path, second, arguments.get(2));
                self.finished(status)
            }
            "readalltext" | "readallbytes" | "opentext" => Some(self.read_text(first)),
            "readalllines" | "readlines" => Some(self.file_lines(&Value::text(path)).into()),
            _ => self.file_writer(name, first, arguments.get(1..).unwrap_or_default()),
        }
    }

    fn directory_method(&mut self, name: &str, first: &Value, arguments: &[Value]) -> Option<Value> {
        let (path, second) = (self.dotnet_path(first), arguments.get(1).unwrap_or(&Value::Null));
        Some(match name {
            "delete"
                if self.process(|process| process.exists(&path).and(!process.is_folder(&path)))
                    == Status::Success =>
            {
                self.finished(Status::Failure)?
            }
            "delete" if second.truth().may_succeed() => self.dotnet_delete(first, Reach::Tree)?,
            "delete" => self.dotnet_delete(first, Reach::FilesAndEmptyFolders)?,
            "exists" => {
                let exists = self.process(|process| process.is_folder(&path));
                self.boolean(exists)
            }
            "createdirectory" => {
                self.process(|process| process.make_folder(&path, true));
                self.item_at(&path).into()
            }
            "createtempsubdirectory" => {
                let prefix = self.temp_folder() + self.text(first).marked();
                let (_, path) = self.process(|process| process.make_temporary(&prefix, "", Kind::Folder));
                self.item_at(&path).into()
            }
            "move" => {
                let status = self.dotnet_transfer(Transfer::Move, &path, second, None);
                self.finished(status)?
            }
            "getcurrentdirectory" => self.static_property("environment", "currentdirectory"),
            "setcurrentdirectory" => {
                self.set_process_directory(first);
                Value::Nothing
            }
            "getparent" => self.item_at(&self.parent_of(&path)).into(),
            _ => {
                // The paths that it finds begin as its argument does.
                let search = Search::of_method(name, arguments.get(1..)?, self)?;
                let (found, given) = (self.search(&path, &search), self.text(first));
                let spelled = |item: &Value| match item.as_str().and_then(|found| found.strip_prefix(&path)) {
                    Some(below) => Value::text(self.join_path(given.marked(), below)),
                    None => item.clone(),
                };
                found.map(spelled).into()
            }
        })
    }

    fn path_method(&mut self, name: &str, first: &Value, arguments: &[Value]) -> Option<Value> {
        let path = self.text(first);
        Some(Value::text(match name {
            "combine" | "join" => {
                let parts: Vec<Text> = arguments.iter().flat_map(|argument| self.strings(argument)).collect();
                // `Combine` starts afresh at a rooted part, and an unknown one may be.
                let restarts = |part: &str| name == "combine" && is_rooted(part);
                parts.iter().filter(|part| !part.is_empty()).fold(String::new(), |path, part| {
                    if path.is_empty() || restarts(part.marked()) {
                        part.to_string()
                    } else {
                        self.join_path(&path, part.marked())
                    }
                })
            }
            "gettemppath" => self.temp_folder(),
            "gettempfilename" => self.temporary_file(),
            "getrandomfilename" => return Some(self.fresh_name()),
            "getfullpath" if arguments.len() == 1 => self.dotnet_path(first),
            "getfilename" if path.marked().ends_with(['/', '\\']) => String::new(),
            "getfilename" => leaf(path.marked()).to_owned(),
            "getfilenamewithoutextension" => stem(path.marked())?.to_owned(),
            "getextension" => extension(path.marked())?.to_owned(),
            "getdirectoryname" if path.marked().ends_with(['/', '\\']) => {
                path.without_trailing(&['/', '\\']).to_owned()
            }
            "getdirectoryname" => self.parent_of(path.marked()),
            "changeextension" => {
                let new = self.text(arguments.get(1).filter(|new| !new.is_null())?);
                format!(
                    "{}.{}",
                    path.known()?.strip_suffix(extension(path.marked())?)?,
                    new.without_leading(&['.'])
                )
            }
            _ => return None,
        }))
    }

    fn environment_method(&mut self, name: &str, first: &Value, arguments: &[Value]) -> Option<Value> {
        let key = Some(self.text(first)).filter(|key| key.is_exact())?;
        match (name, arguments) {
            ("getenvironmentvariable", [_]) => Some(self.environment_variable(key.marked())),
            ("setenvironmentvariable", [_, value]) => {
                self.set_environment_variable(key.marked(), value);
                Some(Value::Nothing)
            }
            ("expandenvironmentvariables", _) => Some(Value::text(self.expand_percents(key.marked()))),
            // Documents and Desktop can be redirected anywhere, so they stay unknown.
            ("getfolderpath", _) => match key.to_lowercase().as_str() {
                "userprofile" => Some(self.variable("HOME")),
                "localapplicationdata" if self.on_windows() => {
                    Some(self.environment_variable("LOCALAPPDATA"))
                }
                "applicationdata" if self.on_windows() => Some(self.environment_variable("APPDATA")),
                _ => None,
            },
            _ => None,
        }
    }
}
