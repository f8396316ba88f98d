//! File and folder objects.

use std::time::SystemTime;

use super::cmdlets::listing::Search;
use super::evaluator::Evaluator;
use super::paths::{extension, leaf, stem};
use super::value::{Item, Value};
use crate::effect::{Cause, Join, Reach, Status};
use crate::machine::{Destination, Located, Transfer};
use crate::world::disk::Kind;
use crate::world::text::Text;
use crate::world::view::{Entry, Follow};

pub fn date(time: SystemTime) -> Value {
    Value::Date(time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs_f64())
}

impl Evaluator<'_> {
    /// The object for a path, whether or not anything is there.
    pub fn item_at(&mut self, path: &str) -> Item {
        self.saw_items = true;
        self.process(|process| {
            let entry = match process.locate(path, Follow::Never) {
                Located::Found(mut found) if found.entries.len() == 1 => found.entries.pop(),
                _ => None,
            };
            let is_folder = entry.as_ref().map_or(Status::Either, |_| process.is_folder(path));
            Item { path: process.absolute(path).into(), entry, is_folder, may_be_bare_name: false }
        })
    }

    /// The object for something that a listing gave.
    pub fn listed_item(&mut self, path: Text, entry: Entry) -> Item {
        let is_folder = match entry.node.kind {
            _ if !entry.node.origin.is_known() => Status::Either,
            Kind::Link => self.process(|process| process.is_folder(path.marked())),
            kind => (kind == Kind::Folder).into(),
        };
        Item { path, entry: Some(entry), is_folder, may_be_bare_name: false }
    }

    pub fn item_property(&mut self, item: &Item, name: &str) -> Value {
        let own = Value::text(&item.path);
        let meta = |this: &mut Self| this.process(|process| process.view()?.meta(item.entry.as_ref()?));
        let known = match name {
            "fullname" | "pspath" => Some(own.clone()),
            "name" | "pschildname" => Some(Value::text(leaf(item.path.marked()))),
            "basename" if item.is_folder == Status::Success => Some(Value::text(leaf(item.path.marked()))),
            "basename" => stem(item.path.marked()).map(Value::text),
            "extension" => extension(item.path.marked()).map(Value::text),
            "psiscontainer" => Some(self.boolean(item.is_folder)),
            // A folder has a `Parent` and a file a `Directory`, and neither has the other.
            "parent" if item.is_folder == Status::Failure => Some(Value::Null),
            "directory" | "directoryname" if item.is_folder == Status::Success => Some(Value::Null),
            "directoryname" | "psparentpath" => Some(Value::text(self.parent_of(item.path.marked()))),
            "directory" | "parent" => Some(match self.parent_of(item.path.marked()) {
                parent if parent.is_empty() => Value::Null,
                parent => self.item_at(&parent).into(),
            }),
            "exists" => {
                let exists = self.process(|process| process.exists(item.path.marked()));
                Some(self.boolean(if item.entry.is_some() { exists.join(Status::Success) } else { exists }))
            }
            "length" if item.is_folder == Status::Success => Some(Value::count(1)),
            "length" => meta(self).map(|meta| Value::Number(meta.size as f64)),
            "lastwritetime" | "lastwritetimeutc" => meta(self).map(|meta| date(meta.modified)),
            "linktype" | "linktarget"
                if item.entry.as_ref().is_some_and(|entry| entry.node.kind != Kind::Link) =>
            {
                Some(Value::Null)
            }
            "path" => Some(Value::Null),
            _ => None,
        };
        known.unwrap_or_else(|| self.derived([&own]))
    }

    pub fn item_method(&mut self, item: &Item, name: &str, arguments: &[Value]) -> Value {
        let first = arguments.first().unwrap_or(&Value::Null);
        let status = match name {
            "tostring" => return Value::text(&item.path),
            "delete" => {
                let reach =
                    if first.truth().may_succeed() { Reach::Tree } else { Reach::FilesAndEmptyFolders };
                self.process(|process| process.maybe(|process| process.delete(item.path.marked(), reach)))
                    .unwrap_or(Status::Either)
            }
            "moveto" | "copyto" => {
                let how = if name == "moveto" { Transfer::Move } else { Transfer::CopyFile };
                self.dotnet_transfer(how, item.path.marked(), first, arguments.get(1))
            }
            "create"
                if item.is_folder == Status::Success
                    || item.entry.is_none() && self.analysis.world().is_some() =>
            {
                self.process(|process| process.make_folder(item.path.marked(), true))
            }
            "refresh" => Status::Success,
            _ => {
                return match Search::of_method(name, arguments, self) {
                    Some(search) => self.search(item.path.marked(), &search).into(),
                    None => (self.file_writer(name, &Value::text(&item.path), arguments))
                        .unwrap_or_else(|| self.unknown(Cause::Expression)),
                };
            }
        };
        if status.may_fail() {
            self.may_raise();
        }
        Value::Nothing
    }

    pub fn dotnet_transfer(
        &mut self,
        how: Transfer,
        from: &str,
        to: &Value,
        overwrite: Option<&Value>,
    ) -> Status {
        let path = self.dotnet_path(to);
        let replace = overwrite.is_some_and(|overwrite| overwrite.truth().may_succeed());
        self.process(|process| {
            process.transfer(how, from, Destination { path: &path, inside: Some(false), replace })
        })
    }
}
