//! Reading and writing files, and unpacking archives over them.

use std::ops::Range;

use super::Interpreter;
use super::actions::Action;
use super::calls::Arguments;
use super::value::{Atom, Object, Value, exact};
use crate::effect::{EffectKind, SourceKind};
use crate::machine::Write;
use crate::syntax::inline::Language;
use crate::world::mark::Marked;
use crate::world::text::Text;

/// What a write puts in the place of a file's bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bytes {
    /// What the code computed. If it has read the file before, that is an edit.
    Computed,
    /// A change to what is there.
    Edited,
    /// Something from elsewhere: a download, an archive.
    Foreign,
}

/// A file that was opened for writing, and so emptied.
#[derive(Clone)]
pub struct Output {
    pub path: Value,
    /// The positions of the effects that opening it had.
    effects: Range<usize>,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Empty,
    ClosedEmpty,
    Written,
}

/// The names under which libraries take the path that they write to.
const PATH_KEYWORDS: &[&str] =
    &["path", "file", "filename", "fname", "fp", "f", "path_or_buf", "excel_writer", "name"];

impl<'a> Interpreter<'a> {
    /// Writes the file that the nth argument names.
    pub(super) fn write_argument(
        &mut self,
        position: usize,
        bytes: Bytes,
        arguments: &Arguments<'a>,
    ) -> Value {
        let named = || PATH_KEYWORDS.iter().find_map(|name| arguments.keyword(name));
        let flag = self.option(arguments, "flag").or_else(|| self.option(arguments, "flags"));
        let mode = flag.or_else(|| self.option(arguments, "mode"));
        let keeps = mode.as_ref().and_then(Atom::exact_text).is_some_and(|mode| mode.contains(['a', 'x']));
        if let Some(path) = arguments.positional.get(position).or_else(named).filter(|_| !keeps) {
            let text =
                arguments.positional.get(position + 1).cloned().unwrap_or_else(|| Atom::Unknown.into());
            self.write_file(path, bytes, text);
        }
        self.hand_to_callback(arguments, &Atom::Unknown.into());
        Atom::Unknown.into()
    }

    /// A method such as `save`, which is only taken for a write if it is given the name of a file.
    pub(super) fn save(&mut self, position: usize, arguments: &Arguments<'a>) -> Value {
        let is_file_name = |atom: &Atom| {
            matches!(atom, Atom::Path(_)) || atom.as_text().is_some_and(|text| text.marked().contains('.'))
        };
        let path = arguments
            .positional
            .get(position)
            .or_else(|| PATH_KEYWORDS.iter().find_map(|name| arguments.keyword(name)));
        if !path.is_some_and(|path| path.possibilities().iter().any(is_file_name)) {
            return self.call_unknown(arguments);
        }
        let positional = arguments.positional.iter().take(position + 1).cloned().collect();
        self.write_argument(position, Bytes::Computed, &Arguments { positional, ..arguments.clone() })
    }

    fn write_file(&mut self, path: &Value, bytes: Bytes, text: Value) {
        self.act(Action::Write(bytes), &Arguments::of([path.clone(), text]));
    }

    /// One way of `Action::Write`.
    pub(super) fn put(&mut self, bytes: Bytes, arguments: &Arguments) {
        let path = match self.pick(&arguments.first()) {
            // A descriptor, or a file that is open already.
            Atom::Nothing | Atom::Number(_) | Atom::Library(_) => return,
            object @ Atom::Object(_) if matches!(self.heap.as_object(&object), Some(Object::Output(_))) => {
                return;
            }
            path => self.text_of(&path),
        };
        if path.unknown().is_some() {
            self.note_blind_write(false);
        }
        let text = arguments.after_first().first().and_then(exact).map(Text::from);
        let absolute = self.here().absolute(path.marked());
        let was_read = path.unknown().is_none() && self.files_read.contains(&absolute);
        let mut process = self.here();
        let first = process.analysis.effect_count();
        match bytes {
            Bytes::Edited => process.edit(path.marked()),
            Bytes::Computed | Bytes::Foreign => {
                process.write(path.marked(), Write::Replace, text.as_ref().map(Text::marked))
            }
        };
        let is_blank = text.is_some_and(|text| text.trim().is_empty());
        process.analysis.revise(first..process.analysis.effect_count(), |effect| match effect {
            EffectKind::Replace(_) if bytes == Bytes::Foreign || is_blank => None,
            EffectKind::Replace(loss) if was_read => Some(EffectKind::Edit(loss.clone())),
            EffectKind::Replace(loss) => Some(EffectKind::WriteText(loss.clone())),
            _ => None,
        });
    }

    /// Writing back a file that the code has read is an edit, like `sed -i`.
    pub(super) fn note_read(&mut self, path: &Value) -> Value {
        if exact(path).is_some() {
            self.check_that_it_is_not_emptied(path);
        }
        self.each_way(|this| {
            let path = this.pick(path);
            let path = this.text_of(&path);
            if path.unknown().is_none() {
                let path = this.here().absolute(path.marked());
                this.files_read.insert(path);
            }
            Atom::Unknown.into()
        })
    }

    /// `open(f, "w").write(open(f).read())` has emptied the file by the time it reads it.
    fn check_that_it_is_not_emptied(&mut self, path: &Value) {
        let Some(Object::Output(output)) =
            self.last_output.as_ref().and_then(|last| self.heap.as_object(last))
        else {
            return;
        };
        let is_listed = exact(path).is_some_and(|path| self.is_listed(path));
        if output.path != *path
            || output.state != State::Empty
            || is_listed
            || self.flow.is_blind
            || self.source.kind >= SourceKind::Tooling
        {
            return;
        }
        let world = self.process.analysis.world();
        self.process.analysis.revise(output.effects.clone(), |effect| {
            let loss = effect.loss()?;
            (world?.meta(loss.origin.as_ref()?)?.size > 0)
                .then(|| EffectKind::EmptiesItsInput(loss.path.clone()))
        });
    }

    /// `open` in any of the languages. Its mode says what it does. With `is_archive`, it is `ZipFile` or `tarfile.open`.
    pub(super) fn open(&mut self, arguments: &Arguments<'a>, is_archive: bool) -> Value {
        let path = arguments
            .positional
            .first()
            .or_else(|| PATH_KEYWORDS.iter().find_map(|name| arguments.keyword(name)));
        let path = path.cloned().unwrap_or_else(|| Atom::Nothing.into());
        let mode = arguments.after_first().first().or(arguments.keyword("mode"));
        let modes = || mode.iter().flat_map(|mode| mode.possibilities()).filter_map(Atom::as_text);
        // What follows a colon is the kind of compression, and Node's `wx` fails on a file that exists.
        let has = |letter| {
            modes().any(|mode| {
                mode.pieces(':')
                    .take(1)
                    .flat_map(|mode| mode.split('|'))
                    .take(1)
                    .any(|mode| mode.contains(letter) && !mode.contains('x'))
            })
        };
        let first = self.process.analysis.effect_count();
        let opened = if has('w') {
            self.write_file(
                &path,
                if is_archive { Bytes::Foreign } else { Bytes::Computed },
                Atom::Unknown.into(),
            );
            let state = if self.language == Language::Python { State::Empty } else { State::Written };
            let effects = first..self.process.analysis.effect_count();
            let output = self.heap.object(Object::Output(Output { path, effects, state }));
            self.last_output = Some(output.clone());
            output.into()
        } else if has('r') && has('+') {
            self.write_file(&path, Bytes::Edited, Atom::Unknown.into());
            self.note_read(&path)
        } else if is_archive {
            self.heap.object(Object::Archive(path)).into()
        } else {
            self.note_read(&path)
        };
        self.hand_to_callback(arguments, &opened);
        opened
    }

    /// `open(F, ">file")`, or `open(my $f, ">", "file")`.
    pub(super) fn open_in_perl(&mut self, arguments: &Arguments<'a>) -> Value {
        let Some((first, rest)) = arguments.after_first().split_first() else { return Atom::Unknown.into() };
        let both = first.only().and_then(Atom::as_text).map_or("", Text::trim);
        let name = both.trim_start_matches(['<', '>', '+']);
        let path = rest.first().cloned().unwrap_or_else(|| Atom::text(name.trim_start()).into());
        match both.strip_suffix(name) {
            _ if name.starts_with('&') || exact(&path) == Some("-") => {}
            Some(">" | "+>") => self.write_file(&path, Bytes::Computed, Atom::Unknown.into()),
            Some("+<") => self.write_file(&path, Bytes::Edited, Atom::Unknown.into()),
            Some("<" | "") => drop(self.note_read(&path)),
            _ => {}
        }
        Atom::Unknown.into()
    }

    /// `os.open`, whose flags are only known by how they are spelled.
    pub(super) fn open_descriptor(&mut self, arguments: &Arguments<'a>) -> Value {
        let has = |flag| self.process.context.site.text().contains(flag);
        match (has("O_TRUNC"), (has("O_WRONLY") || has("O_RDWR")) && !has("O_APPEND")) {
            _ if has("O_EXCL") => {}
            (true, _) => self.write_file(&arguments.first(), Bytes::Computed, Atom::Unknown.into()),
            (false, true) => self.write_file(&arguments.first(), Bytes::Edited, Atom::Unknown.into()),
            (false, false) => {}
        }
        Atom::Unknown.into()
    }

    /// `fileinput.input`. With no files, it takes the program's arguments.
    pub(super) fn file_input(&mut self, arguments: &Arguments<'a>) -> Value {
        let in_place = arguments.after_first().first().or(arguments.keyword("inplace"));
        let files = match arguments.positional.first().or(arguments.keyword("files")) {
            Some(files) => self.flattened(files),
            None => self.code.arguments.iter().map(|file| Atom::text(file).into()).collect(),
        };
        if in_place.is_some_and(|in_place| self.truth(in_place).may_succeed()) {
            files.iter().for_each(|file| self.write_file(file, Bytes::Edited, Atom::Unknown.into()));
        }
        Atom::Unknown.into()
    }

    pub(super) fn output_method(&mut self, object: &Atom, name: &str, arguments: &Arguments<'a>) -> Value {
        let writes = match name {
            "close" | "flush" | "truncate" => false,
            _ => exact(&arguments.first()).is_none_or(|text| !text.is_empty()),
        };
        if writes {
            self.note_written(&object.clone().into());
        } else if let Some(Object::Output(output @ Output { state: State::Empty, .. })) =
            self.heap.as_object_mut(object)
        {
            output.state = State::ClosedEmpty;
        }
        self.call_unknown(arguments)
    }

    /// If the value is an open file, something may be written to it.
    pub(super) fn note_written(&mut self, value: &Value) {
        for atom in value.possibilities() {
            if let Some(Object::Output(output)) = self.heap.as_object_mut(atom) {
                output.state = State::Written;
            }
        }
    }

    /// A file that was opened, and had nothing written to it, was emptied as by `: > file`. Programs do that to their
    /// own logs and state, so it counts only in inline code.
    pub(super) fn judge_unwritten_outputs(&self) {
        for object in &self.heap.objects {
            if let Object::Output(output) = object
                && (output.state == State::ClosedEmpty
                    || output.state == State::Empty && self.flow.decisions == 0)
                && !self.is_file()
            {
                self.process.analysis.revise(output.effects.clone(), |effect| match effect {
                    EffectKind::WriteText(loss) => Some(EffectKind::Replace(loss.clone())),
                    _ => None,
                });
            }
        }
    }

    pub(super) fn archive_method(
        &mut self,
        archive: &Value,
        name: &str,
        arguments: &Arguments<'a>,
    ) -> Option<Value> {
        let (member, folder) = match name {
            "extractall" | "extractAllTo" => (None, arguments.positional.first()),
            "extract" => (arguments.positional.first().cloned(), arguments.after_first().first()),
            _ => return None,
        };
        let folder = folder.or(arguments.keyword("path")).cloned().unwrap_or_else(|| Atom::text(".").into());
        // A member that is not known may be any of them.
        let member = member.filter(|member| exact(member).is_some());
        Some(self.act(Action::Unpack, &Arguments::of([archive.clone(), folder].into_iter().chain(member))))
    }

    /// One way of `Action::Unpack`: the archive, the folder, and perhaps one member.
    pub(super) fn unpack(&mut self, arguments: &Arguments) {
        const ZIP_ENDINGS: &[&str] = &[".zip", ".jar", ".whl"];
        let archive = self.text(&arguments.first());
        let folder = arguments.after_first().first().or(arguments.keyword("extract_dir"));
        let folder = folder.map_or(".".into(), |folder| self.text(folder));
        let members = arguments.positional.iter().skip(2).filter_map(exact);
        let words: Vec<&str> = match ZIP_ENDINGS.iter().any(|ending| archive.marked().ends_with(ending)) {
            true => ["unzip", "-o", archive.marked()]
                .into_iter()
                .chain(members)
                .chain(["-d", folder.marked()])
                .collect(),
            false => {
                ["tar", "-xf", archive.marked(), "-C", folder.marked()].into_iter().chain(members).collect()
            }
        };
        let words: Vec<String> = words.into_iter().map(str::to_owned).collect();
        self.here().spawn(&words);
    }

    /// `shutil.make_archive`
    pub(super) fn make_archive(&mut self, arguments: &Arguments<'a>) -> Value {
        const ENDINGS: &[(&str, &str)] = &[
            ("zip", ".zip"),
            ("tar", ".tar"),
            ("gztar", ".tar.gz"),
            ("bztar", ".tar.bz2"),
            ("xztar", ".tar.xz"),
        ];
        let format = arguments.after_first().first().or(arguments.keyword("format")).and_then(exact);
        let ending = ENDINGS.iter().find(|(name, _)| Some(*name) == format);
        let ending = ending.map_or(Atom::Unknown, |(_, ending)| Atom::text(ending));
        let base = arguments.keyword("base_name").cloned().unwrap_or_else(|| arguments.first());
        let path = self.each_way(|this| this.joined(&[base.clone(), ending.clone().into()], "").into());
        self.write_file(&path, Bytes::Foreign, Atom::Unknown.into());
        path
    }
}
