//! All that is known of one program.
//!
//! ```text
//! program("mv").parses(&TRANSFER, mv).does(Changes).on_bsd(&accepts("finv", ""))
//! program("tar").parses(&TAR, tar).does_as_modelled().deletes_with("--remove-files")
//! program("mysql").secrets("-p --password")
//! ```

use std::cell::OnceCell;
use std::ops::Deref;

use crate::effect::{Conduct, Exit, Status};
use crate::machine::Process;
use crate::programs::bsd;
use crate::programs::conduct::Rule;
use crate::programs::file_use::FileUse;
use crate::programs::file_use::filter::Filter;
use crate::programs::launchers::{foreign, wrappers};
use crate::programs::options::{Parsed, Syntax};
use crate::programs::verbs::Tool;

/// Lists are words with blanks between.
#[derive(Clone, Copy)]
pub struct Program {
    /// In lower case, with no extension.
    pub names: &'static str,
    /// Its model, its files and its conduct all read the arguments as these split them.
    pub options: &'static Syntax,
    /// The options that its twin on macOS accepts, if those are fewer than GNU's.
    pub on_bsd: Option<&'static bsd::Options>,
    pub model: Model,
    /// It is applied before the model, which then need not know of these files.
    pub files: FileUse,
    pub conduct: Rule,
    /// The options whose values are secrets.
    pub secrets: &'static str,
    /// When its name counts as a delete word, in code that cannot be read: never if this is `None`, always if it is
    /// empty, and otherwise if one of these words follows.
    pub delete_words: Option<&'static str>,
}

/// How a run of the program is simulated.
#[derive(Clone, Copy)]
pub enum Model {
    /// It is not: it may fail, print anything, and make files.
    Opaque,
    /// It makes no files, so what was missing before it is still missing after. What it prints is not followed.
    Inert,
    /// It only prints, so it matters only where its output is read.
    Prints(fn(&mut Process, &[String]) -> Exit),
    /// Like `Prints`, with the arguments split by the row's options.
    Filters(fn(&mut Process, &Call) -> Exit),
    /// It may change files, or start something that does. It reads its arguments itself.
    Acts(fn(&mut Process, &[String]) -> Exit),
    /// Like `Acts`, with the arguments split by the row's options.
    Parses(fn(&mut Process, &Call) -> Exit),
    Wraps(&'static wrappers::Wrapper),
    Runs(&'static wrappers::Runner),
    /// Some of its subcommands have models.
    Verbs(&'static Tool),
    /// It runs code in a language that is only searched, not followed.
    Interprets(&'static foreign::Language),
}

/// One run of a program. It derefs to the arguments as the row's options split them, which is done once, if at all.
pub struct Call<'a> {
    /// Which of the row's names was used.
    pub name: &'a str,
    pub arguments: &'a [String],
    options: &'a Syntax,
    parsed: OnceCell<Parsed<'a>>,
}

impl<'a> Call<'a> {
    pub fn new(options: &'a Syntax, name: &'a str, arguments: &'a [String]) -> Self {
        Self { name, arguments, options, parsed: OnceCell::new() }
    }

    /// `--help` or `--version`, and nothing else.
    pub fn only_asks_for_help(&self) -> bool {
        matches!(self.arguments, [only] if only == "--help" || only == "--version")
    }
}

impl<'a> Deref for Call<'a> {
    type Target = Parsed<'a>;

    fn deref(&self) -> &Self::Target {
        self.parsed.get_or_init(|| self.options.parse(self.arguments))
    }
}

/// A row of which nothing is known yet but the names.
pub const fn program(names: &'static str) -> Program {
    Program {
        names,
        options: &Syntax::FLAGS,
        on_bsd: None,
        model: Model::Opaque,
        files: FileUse::NotKnown,
        conduct: Rule::Always(Conduct::Unknown),
        secrets: "",
        delete_words: None,
    }
}

impl Program {
    pub const fn modelled(self, model: Model) -> Self {
        Self { model, ..self }
    }

    pub const fn acts(self, model: fn(&mut Process, &[String]) -> Exit) -> Self {
        self.modelled(Model::Acts(model))
    }

    pub const fn parses(self, options: &'static Syntax, model: fn(&mut Process, &Call) -> Exit) -> Self {
        Self { options, ..self.modelled(Model::Parses(model)) }
    }

    /// It looks, unless a later call says otherwise.
    pub const fn prints(self, model: fn(&mut Process, &[String]) -> Exit) -> Self {
        self.modelled(Model::Prints(model)).does(Conduct::Looks)
    }

    /// It prints what it makes of its input, or of the files that `filter` finds among its arguments.
    pub const fn filters(
        self,
        options: &'static Syntax,
        filter: &'static Filter,
        model: fn(&mut Process, &Call) -> Exit,
    ) -> Self {
        self.modelled(Model::Filters(model))
            .options(options)
            .files(FileUse::Filters(filter))
            .does(Conduct::Looks)
    }

    /// It looks, unless a later call says otherwise.
    pub const fn inert(self) -> Self {
        self.modelled(Model::Inert).does(Conduct::Looks)
    }

    /// What it does whatever its arguments. The files that its model writes are added to that.
    pub const fn does(self, conduct: Conduct) -> Self {
        self.does_by(Rule::Always(conduct))
    }

    pub const fn options(self, options: &'static Syntax) -> Self {
        Self { options, ..self }
    }

    pub const fn does_by(self, conduct: Rule) -> Self {
        Self { conduct, ..self }
    }

    /// Its model says what it does: with `Process::does`, by writing files, or by starting another program. If it
    /// says nothing, or comes to `Process::opaque` before `Process::does`, that is unknown.
    pub const fn does_as_modelled(self) -> Self {
        self.does_by(Rule::Modelled)
    }

    pub const fn files(self, files: FileUse) -> Self {
        Self { files, ..self }
    }

    /// `write` records the files that it writes, and nothing else about it is modelled.
    pub const fn writes(self, options: &'static Syntax, write: fn(&mut Process, &Call)) -> Self {
        self.options(options).files(FileUse::By(write))
    }

    pub const fn on_bsd(self, options: &'static bsd::Options) -> Self {
        Self { on_bsd: Some(options), ..self }
    }

    /// Its subcommand decides what it does.
    pub const fn verbs(self, tool: &'static Tool) -> Self {
        let model = if tool.has_models() { Model::Verbs(tool) } else { self.model };
        Self { options: &tool.options, model, conduct: Rule::Verbs(tool), ..self }
    }

    pub const fn secrets(self, secrets: &'static str) -> Self {
        Self { secrets, ..self }
    }

    pub const fn deletes(self) -> Self {
        self.deletes_with("")
    }

    pub const fn deletes_with(self, words: &'static str) -> Self {
        Self { delete_words: Some(words), ..self }
    }

    pub fn run(&self, process: &mut Process, call: &Call) -> Exit {
        let is_unheard =
            matches!(self.model, Model::Prints(_) | Model::Filters(_)) && !process.context.output_wanted;
        let is_rejected = || !is_unheard && self.on_bsd.is_some_and(|bsd| bsd.reject(call, self.options));
        if bsd::fails_if(process, is_rejected) {
            return Status::Failure.into();
        }
        match self.model {
            _ if matches!(self.conduct, Rule::Modelled) && call.only_asks_for_help() => {
                process.unknown_output(call.name, call.arguments)
            }
            Model::Opaque => process.opaque(call.name, call.arguments),
            Model::Inert => process.unknown_output(call.name, call.arguments),
            Model::Acts(run) | Model::Prints(run) => run(process, call.arguments),
            Model::Parses(run) | Model::Filters(run) => run(process, call),
            Model::Wraps(wrapper) => wrapper.run(process, call),
            Model::Runs(runner) => runner.run(process, call.name, call.arguments),
            Model::Verbs(tool) => tool.run(process, call),
            Model::Interprets(language) => language.run(process, call.name, call.arguments),
        }
    }
}
