//! Functions from paths to paths, and the working directory.

use std::rc::Rc;

use super::actions::Action;
use super::calls::Arguments;
use super::listing::Listing;
use super::value::{Atom, Value, exact};
use super::writes::Bytes;
use super::{DIRECTORY, Interpreter, tables};
use crate::effect::{Join, Reach};
use crate::machine::Process;
use crate::syntax::inline::Language;
use crate::world::mark::Marked;
use crate::world::path::Flavor;
use crate::world::text::Text;

#[derive(Clone, Copy)]
pub enum PathFunction {
    Text,
    /// An absolute part starts the path afresh.
    Join,
    /// Every part is added, even an absolute one.
    Glue,
    Absolute,
    Real,
    ExpandUser,
    Folder,
    Name,
    Extension,
    FromUrl,
    ToUrl,
    /// `new URL(path, import.meta.url)`
    Url,
    Home,
    TempFolder,
    ShellWord,
    Object,
    HomeObject,
    DirectoryObject,
}

impl<'a> Interpreter<'a> {
    pub(super) fn path_function(&mut self, function: PathFunction, arguments: &Arguments) -> Atom {
        let parts: Vec<Text> = arguments.positional.iter().map(|part| self.text(part)).collect();
        if !self.process.analysis.spend_on_text(parts.iter().map(|part| part.size()).sum()) {
            return Atom::Unknown;
        }
        let path = match function {
            PathFunction::Glue => {
                let parts = parts.iter().filter(|part| !part.is_empty()).map(|part| part.marked());
                self.without_dots(&parts.collect::<Vec<_>>().join("/"))
            }
            PathFunction::Url => match parts.as_slice() {
                [path, base]
                    if let Some(base) = base.known().and_then(|base| base.strip_prefix("file://")) =>
                {
                    self.join_paths([self.split_path(base).0.into(), path.clone()])
                }
                _ => return Atom::Unknown,
            },
            // `path.basename(file, ".md")`
            PathFunction::Name
                if let [path, ending] = parts.as_slice()
                    && let Some((path, ending)) = path.exact().zip(ending.exact()) =>
            {
                path.strip_suffix(ending).unwrap_or(path).to_owned()
            }
            PathFunction::Folder | PathFunction::Name if parts.len() != 1 => return Atom::Unknown,
            _ => self.join_paths(parts),
        };
        let or_here = |path: &str| Text::from(if path.is_empty() { "." } else { path });
        match function {
            PathFunction::Text | PathFunction::Join => Atom::text(path),
            PathFunction::Glue => Atom::Text(or_here(&path)),
            PathFunction::Absolute => Atom::text(self.here().absolute(or_here(&path).marked())),
            PathFunction::Real => Atom::text(self.here().real_path(or_here(&path).marked())),
            PathFunction::ExpandUser => Atom::text(self.expand_user(&path)),
            PathFunction::Folder if self.language == Language::Python => Atom::text(self.split_path(&path).0),
            PathFunction::Folder => Atom::Text(self.parent(&path)),
            PathFunction::Name => Atom::text(self.split_path(&path).1),
            PathFunction::Extension => Atom::text(self.split_extension(&path).1),
            PathFunction::FromUrl => Atom::text(path.trim_start_matches("file://")),
            PathFunction::ToUrl => Atom::text(format!("file://{}", self.here().absolute(&path))),
            PathFunction::Url => Atom::Path(path.into()),
            PathFunction::Home => Atom::Text(self.home()),
            PathFunction::TempFolder => Atom::Text(self.temp_folder()),
            PathFunction::ShellWord => Atom::text(format!("'{}'", path.replace('\'', r"'\''"))),
            PathFunction::Object => self.path_object(&path),
            PathFunction::HomeObject => Atom::Path(self.home()),
            PathFunction::DirectoryObject => Atom::Path(self.here().absolute(".").into()),
        }
    }

    /// pathlib drops a trailing slash, so a link that is named with one is not followed.
    pub(super) fn path_object(&self, path: &str) -> Atom {
        let path = self.without_dots(self.without_trailing_slash(path));
        Atom::Path(if path.is_empty() { ".".into() } else { path.into() })
    }

    /// Drops each `./`, as pathlib and Node's `path.join` do. Code may test how a path starts.
    fn without_dots(&self, path: &str) -> String {
        let names = path.split_inclusive(self.separators());
        names.filter(|name| name.strip_suffix(self.separators()) != Some(".")).collect()
    }

    /// The dots that a name starts with are not an extension's.
    pub(super) fn split_extension<'p>(&self, path: &'p str) -> (&'p str, &'p str) {
        let name = self.split_path(path).1.trim_start_matches('.');
        match name.rfind('.') {
            _ if path.unknown().is_some() => (path, path),
            Some(dot) => path.split_at_checked(path.len() - (name.len() - dot)).unwrap_or((path, "")),
            None => (path, ""),
        }
    }

    /// The process, moved to one of the directories that the code may be in.
    pub(super) fn here(&mut self) -> Process<'_> {
        let directory = self.text(&self.scope.get(DIRECTORY).unwrap_or_else(|| Atom::Unknown.into()));
        let mut process = self.process.child();
        process.context.directory = directory.marked().into();
        process
    }

    pub(super) fn change_directory(&mut self, path: &Value) -> Value {
        self.consequences += 1;
        if self.is_dormant() {
            return Atom::Unknown.into();
        }
        let directory = self.each_way(|this| {
            let path = this.text(path);
            let goes_on_after_failure = this.language == Language::Perl;
            let process = this.here();
            let old = Value::from(Atom::Text(Rc::clone(&process.context.directory).into()));
            match process.enter(path.marked()) {
                (status, new) if goes_on_after_failure && status.may_fail() => {
                    old.join(Atom::Text(new.into()).into())
                }
                (_, new) => Atom::Text(new.into()).into(),
            }
        });
        self.scope.assign(DIRECTORY, directory);
        Atom::Unknown.into()
    }

    pub(super) fn separators(&self) -> &'static [char] {
        match self.process.analysis.environment.flavor {
            Flavor::Posix => &['/'],
            Flavor::Windows => &['/', '\\'],
        }
    }

    pub(super) fn join_paths(&self, parts: impl IntoIterator<Item = Text>) -> String {
        let has_drive = |part: &str| self.separators().len() > 1 && part.as_bytes().get(1) == Some(&b':');
        parts.into_iter().fold(String::new(), |path, part| {
            self.process.analysis.spend_on_text(path.len() + part.size());
            if path.is_empty() || part.marked().starts_with(self.separators()) || has_drive(part.marked()) {
                part.to_string()
            } else if path.ends_with(self.separators()) {
                path + part.marked()
            } else {
                path + "/" + part.marked()
            }
        })
    }

    /// The folder and the name. An unknown name may hold separators, so it makes both unknown.
    pub(super) fn split_path<'p>(&self, path: &'p str) -> (&'p str, &'p str) {
        match path.rsplit_once(self.separators()).unwrap_or(("", path)) {
            _ if path.unknown().is_some() => (path, path),
            ("", name) if name.len() < path.len() => ("/", name),
            split => split,
        }
    }

    fn without_trailing_slash<'p>(&self, path: &'p str) -> &'p str {
        Some(path.trim_end_matches(self.separators())).filter(|path| !path.is_empty()).unwrap_or(path)
    }

    fn parent(&self, path: &str) -> Text {
        match self.split_path(self.without_trailing_slash(path)).0 {
            "" => ".".into(),
            folder => folder.into(),
        }
    }

    fn known_variable(&self, names: &[&str]) -> Option<Text> {
        names.iter().find_map(|name| self.process.variable(name).filter(|text| !text.is_empty()))
    }

    fn home(&self) -> Text {
        let names: &[&str] = if self.separators().len() > 1 { &["USERPROFILE", "HOME"] } else { &["HOME"] };
        self.known_variable(names).unwrap_or_else(|| self.unknown_text())
    }

    pub(super) fn temp_folder(&self) -> Text {
        self.known_variable(&["TMPDIR", "TEMP", "TMP"]).unwrap_or_else(|| "/tmp".into())
    }

    fn expand_user(&self, path: &str) -> String {
        match path.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with(self.separators()) => {
                format!("{}{rest}", self.home())
            }
            Some(_) => self.unknown_text().to_string(),
            None => path.to_owned(),
        }
    }

    pub(super) fn path_member(&mut self, path: &str, name: &str) -> Value {
        match name {
            "parent" => Atom::Path(self.parent(path)).into(),
            "parents" => {
                let above = |path: &Text| Some(self.parent(path.marked())).filter(|parent| parent != path);
                let parents = std::iter::successors(Some(self.parent(path)), above).take(32);
                self.list(parents.map(|parent| Atom::Path(parent).into()).collect())
            }
            "name" if self.language == Language::Python && path == "." => Atom::text("").into(),
            "name" => Atom::text(self.split_path(path).1).into(),
            "suffix" => Atom::text(self.split_extension(path).1).into(),
            "stem" => Atom::text(self.split_extension(self.split_path(path).1).0).into(),
            "parts" if path.is_exact() => {
                let names =
                    path.split(self.separators()).map(|name| if name.is_empty() { "/" } else { name });
                self.list(names.map(|name| Atom::text(name).into()).collect())
            }
            "path" | "pathname" => Atom::text(path).into(),
            _ => Atom::Unknown.into(),
        }
    }

    /// A method of `pathlib.Path` or `Path::Tiny`. Its deletes count even on a receiver that is not known.
    pub(super) fn path_method(
        &mut self,
        receiver: &Atom,
        name: &str,
        arguments: &Arguments<'a>,
    ) -> Option<Value> {
        let is_path = matches!(receiver, Atom::Path(_));
        let with_receiver =
            Arguments::of([receiver.clone().into()].into_iter().chain(arguments.positional.clone()));
        let may_be_path = self.language == Language::Python && arguments.positional.is_empty();
        let action = match name {
            "unlink" if is_path || may_be_path => Action::Delete(Reach::Files),
            "rmdir" if is_path || may_be_path => Action::Delete(Reach::EmptyFolders),
            "write_text" | "write_bytes" if self.language == Language::Python => {
                Action::Write(Bytes::Computed)
            }
            _ if !is_path => return None,
            "open" => {
                return Some(
                    self.open(&Arguments { keywords: arguments.keywords.clone(), ..with_receiver }, false),
                );
            }
            "read_text" | "read_bytes" | "slurp" | "slurp_utf8" => {
                return Some(self.note_read(&with_receiver.first()));
            }
            "spew" | "spew_utf8" => Action::Write(Bytes::Computed),
            "edit" | "edit_lines" | "edit_utf8" => Action::Write(Bytes::Edited),
            "iterdir" | "children" => return Some(self.listing(Listing::Paths, &with_receiver)),
            "walk" => {
                return Some(self.listing(
                    Listing::Walk,
                    &Arguments { keywords: arguments.keywords.clone(), ..with_receiver },
                ));
            }
            "glob" | "rglob" => {
                return Some(
                    self.listing(Listing::PathGlob { at_any_depth: name == "rglob" }, &with_receiver),
                );
            }
            "exists" | "is_file" | "is_dir" | "is_symlink" | "stat" => {
                return self.entry_method(&self.text_of(receiver), true, name, arguments);
            }
            "match" if exact(&arguments.first()).is_some_and(|pattern| !pattern.contains('/')) => {
                let name = self.path_member(self.text_of(receiver).marked(), "name");
                return Some(self.fits(&name, &arguments.first()).into());
            }
            "copy" => tables::COPY_FILE,
            "remove" => Action::Delete(Reach::Files),
            "remove_tree" | "rmtree" => Action::Delete(Reach::Tree),
            "rename" | "replace" | "move" => tables::RENAME,
            _ => return Some(self.each_way(|this| this.derived_path(receiver, name, &with_receiver))),
        };
        Some(self.act(action, &with_receiver))
    }

    fn derived_path(&mut self, receiver: &Atom, method: &str, with_receiver: &Arguments) -> Value {
        let path = self.text_of(receiver);
        let argument = with_receiver.after_first().first().map(|argument| self.text(argument));
        let parent = self.parent(path.marked());
        let function = match (method, argument) {
            ("joinpath" | "child", _) => PathFunction::Join,
            ("resolve", None) => PathFunction::Real,
            ("absolute", None) => PathFunction::Absolute,
            ("expanduser", None) => PathFunction::ExpandUser,
            ("as_posix", None) => return Atom::Text(path).into(),
            ("with_name", Some(name)) => return self.path_object(&self.join_paths([parent, name])).into(),
            ("relative_to", Some(folder)) if let Some(path) = path.exact() => {
                let below =
                    path.strip_prefix(folder.marked()).and_then(|rest| rest.strip_prefix(self.separators()));
                return below
                    .or((folder.marked() == ".").then_some(path))
                    .map_or(Atom::Unknown, |path| self.path_object(path))
                    .into();
            }
            ("with_suffix", Some(suffix)) if path.unknown().is_none() => {
                return Atom::Path(format!("{}{suffix}", self.split_extension(path.marked()).0).into())
                    .into();
            }
            _ => return Atom::Unknown.into(),
        };
        let path = self.path_function(function, with_receiver);
        self.path_object(self.text_of(&path).marked()).into()
    }
}
