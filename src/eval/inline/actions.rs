//! The calls that touch files or start programs.

use super::Interpreter;
use super::calls::Arguments;
use super::value::{Atom, Value};
use super::writes::Bytes;
use crate::effect::{EffectKind, Join, Reach, Stream};
use crate::machine::code::{self, Code};
use crate::machine::{Changes, Destination, Process, Transfer};
use crate::syntax::inline::Language;
use crate::world::disk::Kind;
use crate::world::mark::{Hole, Mark, Marked};
use crate::world::path::Flavor;
use crate::world::text::Text;

#[derive(Clone, Copy)]
pub enum Action {
    /// Deletes its first argument.
    Delete(Reach),
    DeleteEach(Reach),
    /// As `Delete`, but the option `recursive` makes it take a whole tree.
    Remove(Reach),
    Rimraf,
    Truncate,
    /// Writes its second argument to the file that its first names.
    Write(Bytes),
    /// Unpacks its first argument into its second.
    Unpack,
    /// Moves or copies its first argument to its second. `inside` is as in `Destination`.
    Transfer {
        how: Transfer,
        inside: Option<bool>,
        replaces: Replaces,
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

/// Whether a move or a copy replaces a file that is in its way.
#[derive(Clone, Copy)]
pub enum Replaces {
    Always,
    /// Only with this option.
    With(&'static str),
    /// Unless its options say `force: false` or `overwrite: false`, or it is given a mode such as `COPYFILE_EXCL`.
    ByDefault,
}

impl<'a> Interpreter<'a> {
    pub(super) fn act(&mut self, action: Action, arguments: &Arguments<'a>) -> Value {
        self.consequences += 1;
        if self.is_dormant()
            && !matches!(action, Action::Temporary(_) | Action::TemporaryPair | Action::TemporaryAt)
        {
            return self.note_dormant(action, arguments);
        }
        let (before, first) = (self.process.changes.clone(), self.process.analysis.effect_count());
        let mut after: Option<Changes> = self.scope.is_in_doubt().then(|| before.clone());
        let value = self.each_way(|this| {
            *this.process.changes = before.clone();
            let value = this.act_one_way(action, arguments);
            after = after.take().join(Some(this.process.changes.clone()));
            value
        });
        *self.process.changes = after.unwrap_or(before);
        self.set_guesses_aside(first);
        self.hand_to_callback(arguments, &value);
        value
    }

    /// The call is not followed to the disk. If it could lose anything but a temporary file, a checkpoint is taken.
    fn note_dormant(&mut self, action: Action, arguments: &Arguments) -> Value {
        let words: Vec<Value> = arguments.positional.iter().flat_map(|value| self.flattened(value)).collect();
        let texts = || words.iter().flat_map(Value::possibilities).filter_map(Atom::as_text);
        let is_temporary = |atom: &Atom| {
            *atom == Atom::Nothing
                || atom
                    .as_text()
                    .is_some_and(|path| path.marks().any(|mark| matches!(mark, Mark::Hole(Hole::Fresh, _))))
        };
        let may_lose = match action {
            Action::Delete(Reach::EmptyFolders) => false,
            Action::Delete(_)
            | Action::DeleteEach(_)
            | Action::Remove(_)
            | Action::Rimraf
            | Action::Truncate
            | Action::Program(_) => !arguments.first().possibilities().iter().all(is_temporary),
            Action::Run | Action::RunWords { .. } | Action::RunList => {
                self.process.analysis.hints_at_delete(&Text::joined(texts(), " "))
            }
            _ => false,
        };
        if may_lose {
            self.process.record(EffectKind::MayLoseUnseen);
        }
        Atom::Unknown.into()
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
                if let Some(path) = self.target(&first) {
                    match length {
                        None | Some(Atom::Number(0) | Atom::Function(_)) => self.here().wipe(path.marked()),
                        Some(_) => self.here().edit(path.marked()),
                    };
                }
            }
            Action::Write(bytes) => self.put(bytes, arguments),
            Action::Unpack => self.unpack(arguments),
            Action::Transfer { how, inside, replaces } => {
                let is_off = |name| self.given_option(arguments, name) == Some(Atom::Bool(false));
                let has_mode = matches!(arguments.positional.get(2).and_then(Value::only), Some(Atom::Library(name)) if name.ends_with("EXCL"));
                let replace = match replaces {
                    Replaces::Always => true,
                    Replaces::With(option) => self.option(arguments, option).is_some(),
                    Replaces::ByDefault => !(is_off("force") || is_off("overwrite") || has_mode),
                };
                let destination = arguments.after_first().first().or(arguments.keyword("dst"));
                let (from, to) =
                    (self.text(&first), destination.map_or_else(|| self.unknown_text(), |to| self.text(to)));
                if to.unknown().is_some() || from.unknown().is_some() {
                    self.note_blind_write(how == Transfer::Move);
                }
                self.here().transfer(how, from.marked(), Destination { path: to.marked(), inside, replace });
            }
            Action::Run => match self.pick(&first) {
                list @ Atom::List(_) => self.run_words(&self.words(&[list.into()]), arguments),
                line => self.run_line(self.text_of(&line).marked(), arguments),
            },
            Action::RunList if arguments.positional.len() == 1 => {
                self.run_line(self.text(&first).marked(), arguments)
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
                    let code = Code { text: text.marked().into(), ..self.code.clone() };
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
                return Atom::text(self.here().make_temporary(prefix.marked(), "", Kind::Folder).1).into();
            }
        }
        Atom::Unknown.into()
    }

    /// A keyword argument, or a field of an options object. `None` if it is missing or false.
    pub(super) fn option(&self, arguments: &Arguments, name: &str) -> Option<Atom> {
        self.given_option(arguments, name).filter(|atom| !matches!(atom, Atom::Nothing | Atom::Bool(false)))
    }

    fn given_option(&self, arguments: &Arguments, name: &str) -> Option<Atom> {
        let field = |options: &Value| self.field(&self.pick(options), name);
        let value =
            arguments.keyword(name).cloned().or_else(|| arguments.after_first().iter().find_map(field))?;
        Some(self.pick(&value))
    }

    fn target(&self, path: &Value) -> Option<Text> {
        let atom = self.pick(path);
        let is_checked = atom == Atom::Nothing && path.only().is_none();
        Some(self.text_of(&atom)).filter(|_| !is_checked)
    }

    fn delete(&mut self, path: &Value, reach: Reach) {
        let Some(path) = self.target(path) else { return };
        match temporary_folder_of(path.marked()) {
            Some(folder) => self.here().maybe(|process| process.delete(folder, Reach::Tree)),
            None => self.here().delete(path.marked(), reach),
        };
    }

    fn words(&self, values: &[Value]) -> Vec<String> {
        let atoms = values
            .iter()
            .flat_map(|value| self.flattened(&self.pick(value).into()))
            .map(|item| self.pick(&item));
        let words = atoms.filter(|atom| {
            !matches!(atom, Atom::Nothing | Atom::Bool(_) | Atom::Record(_) | Atom::Function(_))
        });
        words.map(|word| self.text_of(&word).to_string()).collect()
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
        let code = Code::inline(if uses_cmd { code::Language::Cmd } else { code::Language::Bash }, line);
        self.starter(arguments).launch(code);
    }

    /// The process that starts a program, with the call's directory and input.
    fn starter(&mut self, arguments: &Arguments) -> Process<'_> {
        let text = |name| self.option(arguments, name).map(|atom| self.text_of(&atom));
        let (directory, input) = (text("cwd"), text("input"));
        let mut process = self.here();
        if let Some(directory) = directory {
            process.context.directory = process.enter(directory.marked()).1;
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
