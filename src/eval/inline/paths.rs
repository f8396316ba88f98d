//! Functions from paths to paths, and the working directory.

use std::rc::Rc;

use super::actions::Action;
use super::calls::Arguments;
use super::value::{Atom, Value};
use super::{DIRECTORY, Interpreter};
use crate::effect::{Join, Reach};
use crate::machine::Process;
use crate::syntax::inline::Language;
use crate::world::mark::Marked;
use crate::world::path::Flavor;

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
    Home,
    TempFolder,
    ShellWord,
    Object,
    HomeObject,
    DirectoryObject,
}

impl<'a> Interpreter<'a> {
    pub(super) fn path_function(&mut self, function: PathFunction, arguments: &Arguments) -> Atom {
        let parts: Vec<Rc<str>> = arguments.positional.iter().map(|part| self.text(part)).collect();
        if !self.process.analysis.spend_on_text(parts.iter().map(|part| part.len()).sum()) {
            return Atom::Unknown;
        }
        let path = match function {
            PathFunction::Glue => {
                parts.iter().filter(|part| !part.is_empty()).map(|part| &**part).collect::<Vec<_>>().join("/")
            }
            PathFunction::Folder | PathFunction::Name if parts.len() != 1 => return Atom::Unknown,
            _ => self.join_paths(parts),
        };
        let or_here = |path: &str| Rc::<str>::from(if path.is_empty() { "." } else { path });
        match function {
            PathFunction::Text | PathFunction::Join => Atom::text(path),
            PathFunction::Glue => Atom::Text(or_here(&path)),
            PathFunction::Absolute => Atom::text(self.here().absolute(&or_here(&path))),
            PathFunction::Real => Atom::text(self.here().real_path(&or_here(&path))),
            PathFunction::ExpandUser => Atom::text(self.expand_user(&path)),
            PathFunction::Folder if self.language == Language::Python => Atom::text(self.split_path(&path).0),
            PathFunction::Folder => Atom::Text(self.parent(&path)),
            PathFunction::Name => Atom::text(self.split_path(&path).1),
            PathFunction::Home => Atom::Text(self.home()),
            PathFunction::TempFolder => Atom::Text(self.temp_folder()),
            PathFunction::ShellWord => Atom::text(format!("'{}'", path.replace('\'', r"'\''"))),
            // pathlib drops a trailing slash, so a link that is named with one is not followed.
            PathFunction::Object => Atom::Path(or_here(self.without_trailing_slash(&path))),
            PathFunction::HomeObject => Atom::Path(self.home()),
            PathFunction::DirectoryObject => Atom::Path(self.here().absolute(".").into()),
        }
    }

    /// The process, moved to one of the directories that the code may be in.
    pub(super) fn here(&mut self) -> Process<'_> {
        let directory = self.text(&self.scope.get(DIRECTORY).unwrap_or_else(|| Atom::Unknown.into()));
        let mut process = self.process.child();
        process.context.directory = directory;
        process
    }

    pub(super) fn change_directory(&mut self, path: &Value) -> Value {
        self.consequences += 1;
        let directory = self.each_way(|this| {
            let path = this.text(path);
            // A script's literal paths are judged from the last directory that is known.
            let is_skipped = !this.counts_unknowns() && path.unknown().is_some();
            let goes_on_after_failure = this.language == Language::Perl;
            let process = this.here();
            let old = Value::from(Atom::Text(Rc::clone(&process.context.directory)));
            match process.enter(&path) {
                _ if is_skipped => old,
                (status, new) if goes_on_after_failure && status.may_fail() => {
                    old.join(Atom::Text(new).into())
                }
                (_, new) => Atom::Text(new).into(),
            }
        });
        self.scope.assign(DIRECTORY, directory);
        Atom::Unknown.into()
    }

    fn separators(&self) -> &'static [char] {
        match self.process.analysis.environment.flavor {
            Flavor::Posix => &['/'],
            Flavor::Windows => &['/', '\\'],
        }
    }

    pub(super) fn join_paths(&self, parts: impl IntoIterator<Item = Rc<str>>) -> String {
        let has_drive = |part: &str| self.separators().len() > 1 && part.as_bytes().get(1) == Some(&b':');
        parts.into_iter().fold(String::new(), |path, part| {
            self.process.analysis.spend_on_text(path.len() + part.len());
            if path.is_empty() || part.starts_with(self.separators()) || has_drive(&part) {
                part.to_string()
            } else if path.ends_with(self.separators()) {
                path + &part
            } else {
                path + "/" + &part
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

    fn parent(&self, path: &str) -> Rc<str> {
        match self.split_path(self.without_trailing_slash(path)).0 {
            "" => ".".into(),
            folder => folder.into(),
        }
    }

    fn known_variable(&self, names: &[&str]) -> Option<Rc<str>> {
        names.iter().find_map(|name| self.process.variable(name).filter(|text| !text.is_empty()))
    }

    fn home(&self) -> Rc<str> {
        let names: &[&str] = if self.separators().len() > 1 { &["USERPROFILE", "HOME"] } else { &["HOME"] };
        self.known_variable(names).unwrap_or_else(|| self.unknown_text())
    }

    pub(super) fn temp_folder(&self) -> Rc<str> {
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
                let above = |path: &Rc<str>| Some(self.parent(path)).filter(|parent| parent != path);
                let parents = std::iter::successors(Some(self.parent(path)), above).take(32);
                self.list(parents.map(|parent| Atom::Path(parent).into()).collect())
            }
            "name" => Atom::text(self.split_path(path).1).into(),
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
            _ if !is_path => return None,
            "open" => {
                return Some(self.open(&Arguments { keywords: arguments.keywords.clone(), ..with_receiver }));
            }
            "read_text" | "read_bytes" | "slurp" => return Some(self.note_read(&with_receiver.first())),
            "write_text" | "write_bytes" | "spew" => return Some(self.overwrite(0, &with_receiver)),
            "remove" => Action::Delete(Reach::Files),
            "remove_tree" | "rmtree" => Action::Delete(Reach::Tree),
            "rename" | "replace" => Action::Move { inside: Some(false) },
            _ => return Some(self.each_way(|this| this.derived_path(receiver, name, &with_receiver))),
        };
        Some(self.act(action, &with_receiver))
    }

    fn derived_path(&mut self, receiver: &Atom, method: &str, with_receiver: &Arguments) -> Value {
        let path = self.text_of(receiver);
        let argument = with_receiver.after_first().first().map(|argument| self.text(argument));
        let (parent, name) = (self.parent(&path), self.split_path(&path).1);
        let function = match (method, argument) {
            ("joinpath" | "child", _) => PathFunction::Join,
            ("resolve", None) => PathFunction::Real,
            ("absolute", None) => PathFunction::Absolute,
            ("expanduser", None) => PathFunction::ExpandUser,
            ("as_posix", None) => return Atom::Text(path).into(),
            ("with_name", Some(name)) => return Atom::Path(self.join_paths([parent, name]).into()).into(),
            ("with_suffix", Some(suffix)) if path.unknown().is_none() => {
                let stem = name
                    .rsplit_once('.')
                    .map(|(stem, _)| stem)
                    .filter(|stem| !stem.is_empty())
                    .unwrap_or(name);
                return Atom::Path(self.join_paths([parent, format!("{stem}{suffix}").into()]).into()).into();
            }
            ("glob" | "rglob" | "iterdir" | "children", _) => {
                let entry = Atom::Path(self.join_paths([path, self.unknown_text()]).into());
                return self.unordered_list(vec![entry.into()]);
            }
            _ => return Atom::Unknown.into(),
        };
        let path = self.path_function(function, with_receiver);
        Atom::Path(self.text_of(&path)).into()
    }
}
