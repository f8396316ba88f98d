//! The calls that touch files or start programs.

use std::rc::Rc;

use super::Interpreter;
use super::calls::Arguments;
use super::value::{Atom, Value};
use crate::effect::{Join, Reach, Stream};
use crate::machine::code::{self, Code};
use crate::machine::{Changes, Destination, Process, Transfer, Write};
use crate::syntax::inline::Language;
use crate::world::disk::Kind;
use crate::world::mark::{Hole, Mark, Marked};
use crate::world::path::Flavor;

#[derive(Clone, Copy)]
pub enum Action {
    /// Deletes its first argument.
    Delete(Reach),
    DeleteEach(Reach),
    /// As `Delete`, but the option `recursive` makes it take a whole tree.
    Remove(Reach),
    Rimraf,
    Truncate,
    /// Replaces the contents of the file that its nth argument names.
    Overwrite(usize),
    /// `inside` is as in `Destination`.
    Move {
        inside: Option<bool>,
    },
    /// Its first argument is a command line, or a list of words.
    Run,
    /// Its arguments, less the first `skip`, are words or lists of words.
    RunWords {
        skip: usize,
    },
    /// One argument is a command line, and several are words.
    RunList,
    /// Its arguments are this program's.
    Program(&'static str),
    /// Runs text as code in the same language.
    Evaluate,
    Temporary(Kind),
    /// Gives a handle and a path.
    TemporaryPair,
    /// Makes a folder whose path starts with its argument.
    TemporaryAt,
}

impl<'a> Interpreter<'a> {
    pub(super) fn act(&mut self, action: Action, arguments: &Arguments<'a>) -> Value {
        self.consequences += 1;
        let before = self.process.changes.clone();
        let mut after: Option<Changes> = self.scope.is_in_doubt().then(|| before.clone());
        let value = self.each_way(|this| {
            *this.process.changes = before.clone();
            let value = this.act_one_way(action, arguments);
            after = after.take().join(Some(this.process.changes.clone()));
            value
        });
        *self.process.changes = after.unwrap_or(before);
        // Node hands the result to a callback.
        if let Some(callback) =
            arguments.positional.last().filter(|last| matches!(last.only(), Some(Atom::Function(_))))
        {
            self.call(callback, &Arguments::of([Atom::Unknown.into(), value.clone()]));
        }
        value
    }

    fn act_one_way(&mut self, action: Action, arguments: &Arguments) -> Value {
        let first = arguments.first();
        match action {
            Action::Delete(reach) => self.delete(&first, reach),
            Action::DeleteEach(reach) => {
                // Hashes and numbers among them are options.
                let is_path =
                    |value: &&Value| !matches!(value.only(), Some(Atom::Record(_) | Atom::Number(_)));
                arguments.positional.iter().filter(is_path).for_each(|path| self.delete(path, reach));
            }
            Action::Remove(reach) => {
                let has_unknown_options = arguments.after_first().first().is_some_and(|options| {
                    options
                        .possibilities()
                        .iter()
                        .any(|atom| matches!(atom, Atom::Unknown | Atom::Library(_)))
                });
                let recursive = has_unknown_options || self.option(arguments, "recursive").is_some();
                self.delete(&first, if recursive { Reach::Tree } else { reach });
            }
            Action::Rimraf => {
                let mut argv = vec!["rimraf".to_owned(), "--glob".to_owned()];
                argv.extend(self.words(&[first]));
                self.run_words(&argv, &Arguments::default());
            }
            Action::Truncate => {
                let length = arguments.after_first().first().and_then(Value::only);
                if let Some(path) =
                    self.target(&first).filter(|_| matches!(length, None | Some(Atom::Number(0))))
                {
                    self.here().wipe(&path);
                }
            }
            Action::Overwrite(position) => {
                let named = arguments.positional.get(position).or(arguments.keyword("dst"));
                if let Some(path) = named
                    .and_then(|path| self.literal_path(path))
                    .filter(|path| !self.files_read.contains(path))
                {
                    self.here().maybe(|process| process.write(&path, Write::Replace, None));
                }
            }
            Action::Move { inside } => {
                let destination = arguments.after_first().first().or(arguments.keyword("dst"));
                let (from, to) =
                    (self.text(&first), destination.map_or_else(|| self.unknown_text(), |to| self.text(to)));
                self.here().transfer(Transfer::Move, &from, Destination { path: &to, inside, replace: true });
            }
            Action::Run => match self.pick(&first) {
                list @ Atom::List(_) => self.run_words(&self.words(&[list.into()]), arguments),
                line => self.run_line(&self.text_of(&line), arguments),
            },
            Action::RunList if arguments.positional.len() == 1 => {
                self.run_line(&self.text(&first), arguments)
            }
            Action::RunList => self.run_words(&self.words(&arguments.positional), arguments),
            Action::RunWords { skip } => {
                self.run_words(&self.words(arguments.positional.get(skip..).unwrap_or_default()), arguments);
            }
            Action::Program(name) => {
                let line = [vec![name.to_owned()], self.words(&arguments.positional)].concat().join(" ");
                self.run_line(&line, &Arguments::default());
            }
            Action::Evaluate => {
                if let Atom::Text(text) = self.pick(&first) {
                    let code = Code { text, ..self.code.clone() };
                    self.here().launch(code);
                }
            }
            Action::Temporary(kind) => return self.temporary(kind, arguments).into(),
            Action::TemporaryPair => {
                let path = self.temporary(Kind::File, arguments);
                return self.list(vec![Atom::Unknown.into(), path.into()]);
            }
            Action::TemporaryAt => {
                let prefix = self.text(&first);
                return Atom::text(self.here().make_temporary(&prefix, "", Kind::Folder).1).into();
            }
        }
        Atom::Unknown.into()
    }

    /// A keyword argument, or a field of an options object. `None` if it is missing or false.
    fn option(&self, arguments: &Arguments, name: &str) -> Option<Atom> {
        let field = |options: &Value| match self.pick(options) {
            Atom::Record(id) => self.field(id, name),
            _ => None,
        };
        let value =
            arguments.keyword(name).cloned().or_else(|| arguments.after_first().iter().find_map(field))?;
        Some(self.pick(&value)).filter(|atom| *atom != Atom::Nothing)
    }

    /// In a script file, only literal paths count.
    pub(super) fn counts_unknowns(&self) -> bool {
        self.code.file.is_none()
    }

    fn target(&self, path: &Value) -> Option<Rc<str>> {
        let atom = self.pick(path);
        let is_checked = atom == Atom::Nothing && path.only().is_none();
        Some(self.text_of(&atom))
            .filter(|path| !is_checked && (self.counts_unknowns() || path.unknown().is_none()))
    }

    fn literal_path(&mut self, path: &Value) -> Option<String> {
        let path = self.pick(path).as_text().filter(|path| path.unknown().is_none())?.to_owned();
        Some(self.here().absolute(&path))
    }

    /// Writing back a file that the code has read is an edit, like `sed -i`, and no overwrite.
    pub(super) fn note_read(&mut self, path: &Value) -> Value {
        self.each_way(|this| {
            let path = this.literal_path(path);
            this.files_read.extend(path);
            Atom::Unknown.into()
        })
    }

    /// Python's `open`, whose mode says which it is.
    pub(super) fn open(&mut self, arguments: &Arguments<'a>) -> Value {
        let mode = arguments.after_first().first().or(arguments.keyword("mode"));
        match mode.and_then(Value::only).and_then(Atom::as_text) {
            Some(mode) if mode.contains('w') => self.overwrite(0, arguments),
            _ => self.note_read(&arguments.first()),
        }
    }

    /// Only a literal path counts, so most writes need no step.
    pub(super) fn overwrite(&mut self, position: usize, arguments: &Arguments<'a>) -> Value {
        let is_known = |path: &Value| {
            path.possibilities().iter().any(|atom| atom.as_text().is_some() && !atom.is_open())
        };
        match arguments.positional.get(position).or(arguments.keyword("dst")).is_some_and(is_known) {
            true => self.act(Action::Overwrite(position), arguments),
            false => self.call_unknown(arguments),
        }
    }

    fn delete(&mut self, path: &Value, reach: Reach) {
        let Some(path) = self.target(path) else { return };
        match temporary_folder_of(&path) {
            Some(folder) => self.here().maybe(|process| process.delete(folder, Reach::Tree)),
            None => self.here().delete(&path, reach),
        };
    }

    fn words(&self, values: &[Value]) -> Vec<String> {
        let atoms = values
            .iter()
            .flat_map(|value| self.flattened(&self.pick(value).into()))
            .map(|item| self.pick(&item));
        let words = atoms.filter(|atom| !matches!(atom, Atom::Nothing | Atom::Record(_) | Atom::Function(_)));
        words.map(|word| self.countable(&self.text_of(&word))).collect()
    }

    /// Where unknown paths do not count, each unknown becomes a name that nothing has.
    fn countable(&self, text: &str) -> String {
        self.process.analysis.spend_on_text(text.len());
        let is_dropped = |c: char| !self.counts_unknowns() && matches!(Mark::of(c), Some(Mark::Unknown(_)));
        text.chars().map(|c| if is_dropped(c) { self.process.analysis.fresh_hole() } else { c }).collect()
    }

    fn run_words(&mut self, words: &[String], arguments: &Arguments) {
        if self.option(arguments, "shell").is_some() {
            return self.run_line(&words.join(" "), arguments);
        }
        self.starter(arguments).spawn(words);
    }

    fn run_line(&mut self, line: &str, arguments: &Arguments) {
        // Git Bash's own Perl starts `sh`.
        let uses_cmd =
            self.process.analysis.environment.flavor == Flavor::Windows && self.language != Language::Perl;
        let code = Code::inline(
            if uses_cmd { code::Language::Cmd } else { code::Language::Bash },
            self.countable(line),
        );
        self.starter(arguments).launch(code);
    }

    /// The process that starts a program, with the call's directory and input.
    fn starter(&mut self, arguments: &Arguments) -> Process<'_> {
        let text = |name| self.option(arguments, name).map(|atom| self.countable(&self.text_of(&atom)));
        let (directory, input) = (text("cwd"), text("input"));
        let mut process = self.here();
        if let Some(directory) = directory {
            process.context.directory = process.enter(&directory).1;
        }
        process.context.input = input.map(Stream::whole).or(process.context.input.take());
        process.context.output_wanted = false;
        process
    }

    /// An unknown folder is taken for the usual one: either way, nothing has the name yet.
    fn temporary(&mut self, kind: Kind, arguments: &Arguments) -> Atom {
        let given = self.option(arguments, "dir").map(|folder| self.text_of(&folder));
        let folder = given.filter(|folder| folder.unknown().is_none()).unwrap_or_else(|| self.temp_folder());
        let prefix = self.here().absolute(&format!("{folder}/tmp"));
        Atom::text(self.here().make_temporary(&prefix, "", kind).1)
    }
}

/// For an unknown path inside a folder that the command made under a fresh name, that folder.
fn temporary_folder_of(path: &str) -> Option<&str> {
    let (known, _) = path.split_once(|c| matches!(Mark::of(c), Some(Mark::Unknown(_))))?;
    let fresh = known.rfind(|c| matches!(Mark::of(c), Some(Mark::Hole(Hole::Fresh, _))))?;
    let name = known.get(fresh..)?.find(['/', '\\'])?;
    known.get(..fresh + name).filter(|_| !path.contains(".."))
}
