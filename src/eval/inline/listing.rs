//! What the code learns from the disk: the names in a folder, and what a path is.

use super::Interpreter;
use super::calls::Arguments;
use super::flow::Turns;
use super::truth::for_all;
use super::value::{Atom, Knowledge, Object, Value, exact};
use crate::effect::{Join, Status};
use crate::machine::{Globbed, Located};
use crate::syntax::inline::Language;
use crate::world::disk::Kind;
use crate::world::glob::GlobOptions;
use crate::world::mark::Marked;
use crate::world::pattern::{self, Dialect};
use crate::world::text::Text;
use crate::world::view::{Entry, Follow};

#[derive(Clone, Copy)]
pub enum Listing {
    /// `os.listdir` and `fs.readdir`
    Names,
    /// `os.scandir`
    Entries,
    /// `Path.iterdir`
    Paths,
    Walk,
    /// `glob.glob`, and the packages of that name for Node.
    Glob,
    /// `Path.glob`. With `at_any_depth`, `Path.rglob`.
    PathGlob {
        at_any_depth: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Question {
    Exists,
    IsFile,
    IsFolder,
    IsLink,
}

/// `os.walk`. It is listed while the loop runs, since each turn may take folders out of the rest.
#[derive(Clone)]
pub struct Walk {
    top: Atom,
    is_bottom_up: bool,
}

impl<'a> Interpreter<'a> {
    pub(super) fn listing(&mut self, listing: Listing, arguments: &Arguments<'a>) -> Value {
        let place = arguments.positional.first().or(arguments.keywords.first().map(|(_, value)| value));
        let place = place.cloned().unwrap_or_else(|| Atom::text(".").into());
        let names = self.each_way(|this| {
            let place = this.pick(&place);
            match listing {
                Listing::Walk => {
                    let order = arguments.after_first().first().or(arguments.keyword("topdown"));
                    let order = order.or(arguments.keyword("top_down"));
                    let is_bottom_up = order.is_some_and(|is_top_down| this.truth(is_top_down).may_fail());
                    this.heap.object(Object::Walk(Walk { top: place, is_bottom_up })).into()
                }
                Listing::Glob => this.library_glob(&place, arguments),
                Listing::PathGlob { at_any_depth } => {
                    this.path_glob(&this.text_of(&place), at_any_depth, arguments)
                }
                _ => this.folder_listing(&this.text_of(&place), listing, arguments),
            }
        });
        self.hand_to_callback(arguments, &names);
        names
    }

    fn folder_listing(&mut self, folder: &Text, listing: Listing, arguments: &Arguments) -> Value {
        let names = match self.option(arguments, "recursive") {
            Some(_) => self.matches(folder.marked(), "**/*", true, true),
            None => self
                .children(folder.marked())
                .map(|entries| entries.iter().map(|entry| entry.name().into()).collect()),
        };
        let listing =
            if self.option(arguments, "withFileTypes").is_some() { Listing::Entries } else { listing };
        self.listed(names, |this, name| {
            let path = this.join_paths([folder.clone(), name.clone()]);
            match listing {
                Listing::Paths => this.path_object(&path),
                Listing::Entries if path.unknown().is_none() => this.heap.object(Object::Entry {
                    path: path.into(),
                    follows_links: this.language == Language::Python,
                }),
                Listing::Entries => Atom::Path(path.into()),
                _ => Atom::Text(name),
            }
        })
    }

    /// A list with an item for each name. With no names, one unknown name stands for all.
    fn listed(&mut self, names: Option<Vec<Text>>, mut item: impl FnMut(&mut Self, Text) -> Atom) -> Value {
        let mut names = names.unwrap_or_else(|| vec![self.unknown_text()]);
        names.dedup();
        // A program that ran earlier may have filled a folder that is empty now.
        let knowledge = if names.is_empty() { Knowledge::Candidates } else { Knowledge::Members };
        names.iter().for_each(|name| self.note_listed(name.marked()));
        let items = names.into_iter().map(|name| item(self, name).into()).collect();
        self.list_with(items, knowledge)
    }

    /// `None` if they are not known.
    fn children(&mut self, folder: &str) -> Option<Vec<Entry>> {
        self.may_list().then_some(())?;
        let process = self.here();
        let Located::Found(found) = process.locate(folder, Follow::Always) else { return None };
        let mut entries = Vec::new();
        for folder in found.entries.iter().filter(|entry| entry.is_folder()) {
            let children = process.children(folder).ok()?;
            process.analysis.spend(4 * children.len()).then_some(())?;
            process.note_sweep(folder, &children);
            entries.extend(children);
        }
        Some(entries)
    }

    /// The paths that a pattern matches, seen from `folder`. `None` if they are not known.
    fn matches(&mut self, folder: &str, pattern: &str, hidden: bool, globstar: bool) -> Option<Vec<Text>> {
        self.may_list().then_some(())?;
        let pattern = pattern.replace(self.separators(), "/");
        let dialect = if self.language == Language::Python { Dialect::POSIX } else { Dialect::EXTGLOB };
        let mut process = self.here();
        process.context.directory = process.absolute(folder).into();
        let mut paths = Vec::new();
        let patterns = if dialect.groups { pattern::braces(&pattern) } else { vec![pattern] };
        for pattern in patterns {
            match process.glob(&pattern, GlobOptions { dialect, hidden, globstar }) {
                Globbed::Literal => paths.push(pattern.into()),
                Globbed::Unknown(_) => return None,
                Globbed::Matches(found) => paths.extend(found.into_iter().map(|found| found.text.into())),
            }
        }
        Some(paths)
    }

    fn library_glob(&mut self, patterns: &Atom, arguments: &Arguments) -> Value {
        let option = |names: [&str; 2]| names.into_iter().find_map(|name| self.option(arguments, name));
        let folder = option(["root_dir", "cwd"]).map_or(".".into(), |folder| self.text_of(&folder));
        let hidden = option(["include_hidden", "dot"]).is_some();
        let globstar = self.language != Language::Python || self.option(arguments, "recursive").is_some();
        let (mut excludes, is_absolute) =
            (option(["ignore", "exclude"]).is_some(), option(["absolute"; 2]).is_some());
        let mut paths = Some(Vec::new());
        for pattern in self.flattened(&patterns.clone().into()) {
            match self.text(&pattern) {
                pattern if pattern.marked().starts_with('!') => excludes = true,
                pattern => {
                    let found = self.matches(folder.marked(), pattern.marked(), hidden, globstar);
                    paths = paths.zip(found).map(|(paths, found)| [paths, found].concat());
                }
            }
        }
        let found = self.listed(paths, |this, path| match is_absolute {
            true => {
                let path = this.join_paths([folder.clone(), path]);
                Atom::text(this.here().absolute(&path))
            }
            false => Atom::Text(path),
        });
        if excludes { self.some_of(&found) } else { found }
    }

    fn path_glob(&mut self, folder: &Text, at_any_depth: bool, arguments: &Arguments) -> Value {
        let pattern =
            arguments.after_first().first().map_or_else(|| self.unknown_text(), |pattern| self.text(pattern));
        let paths = self.matches(
            folder.marked(),
            &format!("{}{pattern}", if at_any_depth { "**/" } else { "" }),
            true,
            true,
        );
        self.listed(paths, |this, path| this.path_object(&this.join_paths([folder.clone(), path])))
    }

    pub(super) fn as_walk(&self, value: &Value) -> Option<Walk> {
        if let Object::Walk(walk) = self.heap.as_object(value.only()?)? { Some(walk.clone()) } else { None }
    }

    pub(super) fn walk(&mut self, walk: &Walk, turns: &Turns, turn: &mut dyn FnMut(&mut Self, Value)) {
        let folder = self.text_of(&walk.top);
        let mut entries = None;
        self.each_way(|this| {
            let found = this.children(folder.marked());
            entries = Some(entries.take().map_or(found, |_| None));
            Atom::Nothing.into()
        });
        let Some(entries) = entries.flatten() else {
            let below = self.below(&walk.top, self.unknown_text());
            return self.any_turns(turns, |this| {
                let (folders, files) = (this.listed(None, as_text), this.listed(None, as_text));
                let item = this.list(vec![below.clone().into(), folders, files]);
                turn(this, item);
            });
        };
        let is_folder = |entry: &&Entry| match entry.node.kind {
            Kind::Link => self.process.view().is_some_and(|view| {
                view.find(&entry.path, Follow::Always).entries.iter().any(Entry::is_folder)
            }),
            kind => kind == Kind::Folder,
        };
        let (folders, files): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(is_folder);
        let names = |entries: &[&Entry]| Some(entries.iter().map(|entry| entry.name().into()).collect());
        let mut entered: Vec<&Entry> = folders.iter().copied().filter(|entry| entry.is_folder()).collect();
        if walk.is_bottom_up {
            self.walk_into(walk, &std::mem::take(&mut entered), turns, turn);
        }
        self.turn(turns, |this| {
            let (folders, files) =
                (this.listed(names(&folders), as_text), this.listed(names(&files), as_text));
            let item = this.list(vec![walk.top.clone().into(), folders.clone(), files]);
            turn(this, item);
            let left = this.elements(&folders);
            entered
                .retain(|entry| left.iter().any(|name| exact(name).is_none_or(|name| name == entry.name())));
        });
        self.walk_into(walk, &entered, turns, turn);
    }

    fn walk_into(
        &mut self,
        walk: &Walk,
        folders: &[&Entry],
        turns: &Turns,
        turn: &mut dyn FnMut(&mut Self, Value),
    ) {
        let analysis = self.process.analysis;
        for folder in folders {
            let inner = Walk { top: self.below(&walk.top, folder.name().into()), ..*walk };
            // A folder that the code may have taken out of the walk.
            match self.was_guessed(folder.name()) {
                true => analysis.deeper(|| self.picking_blindly(|this| this.walk(&inner, turns, turn))),
                false => analysis.deeper(|| self.walk(&inner, turns, turn)),
            };
        }
    }

    fn below(&self, folder: &Atom, name: Text) -> Atom {
        let path = self.join_paths([self.text_of(folder), name]);
        if matches!(folder, Atom::Path(_)) { self.path_object(&path) } else { Atom::text(path) }
    }

    pub(super) fn ask(&mut self, question: Question, path: &Value, follow: Follow) -> Value {
        if self.flow.is_blind || for_all(path, |atom| atom.is_open().into()) == Status::Success {
            return Atom::Unknown.into();
        }
        let mut answer = None;
        self.each_way(|this| {
            let path = this.text(path);
            let follow = if matches!(question, Question::IsLink) { Follow::Never } else { follow };
            answer = answer.join(Some(this.here().test_path(path.marked(), follow, |entry| {
                Status::from(match question {
                    Question::Exists => true,
                    Question::IsFile => entry.node.kind == Kind::File,
                    Question::IsFolder => entry.is_folder(),
                    Question::IsLink => entry.node.kind == Kind::Link,
                })
            })));
            Atom::Nothing.into()
        });
        answer.unwrap_or(Status::Either).into()
    }

    /// `fs.statSync`, `Path.stat` and their kind.
    pub(super) fn stat(&mut self, arguments: &Arguments<'a>, follows_links: bool) -> Value {
        let entry = match exact(&arguments.first()) {
            // With that option, Node gives nothing for a path that is missing.
            Some(path)
                if arguments
                    .after_first()
                    .iter()
                    .all(|more| matches!(more.only(), Some(Atom::Function(_)))) =>
            {
                self.heap.object(Object::Entry { path: path.into(), follows_links })
            }
            _ => Atom::Unknown,
        };
        self.hand_to_callback(arguments, &entry.clone().into());
        entry.into()
    }

    pub(super) fn entry_member(&mut self, path: &Text, name: &str) -> Value {
        let (folder, own_name) = self.split_path(path.marked());
        match name {
            "name" => Atom::text(own_name).into(),
            "path" if self.language == Language::Python => Atom::Text(path.clone()).into(),
            "path" | "parentPath" => Atom::text(folder).into(),
            "size" | "st_size" => self.size(&Atom::Text(path.clone()).into()),
            _ => Atom::Unknown.into(),
        }
    }

    pub(super) fn size(&mut self, path: &Value) -> Value {
        self.each_way(|this| {
            let path = this.text(path);
            let process = this.here();
            let size = || match process.locate(path.marked(), Follow::Always) {
                Located::Found(found) if found.entries.len() == 1 => {
                    process.view()?.meta(found.entries.first()?)
                }
                _ => None,
            };
            size().and_then(|meta| meta.size.try_into().ok()).map_or(Atom::Unknown, Atom::Number).into()
        })
    }

    pub(super) fn entry_method(
        &mut self,
        path: &Text,
        follows_links: bool,
        name: &str,
        arguments: &Arguments<'a>,
    ) -> Option<Value> {
        let path = Value::from(Atom::Text(path.clone()));
        let question = match name {
            "exists" => Question::Exists,
            "is_file" | "isFile" => Question::IsFile,
            "is_dir" | "isDirectory" => Question::IsFolder,
            "is_symlink" | "isSymbolicLink" => Question::IsLink,
            "stat" => return Some(self.stat(&Arguments::of([path]), true)),
            _ => return None,
        };
        let stays =
            arguments.keyword("follow_symlinks").is_some_and(|follows| self.truth(follows).may_fail());
        Some(self.ask(question, &path, if follows_links && !stays { Follow::Always } else { Follow::Never }))
    }
}

fn as_text(_: &mut Interpreter, name: Text) -> Atom {
    Atom::Text(name)
}
