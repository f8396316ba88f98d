//! What the languages' libraries do. `tables` says which name does what.

use super::actions::Action;
use super::calls::Arguments;
use super::listing::{Listing, Question};
use super::paths::PathFunction;
use super::value::{Atom, Knowledge, Value, exact, number};
use super::writes::Bytes;
use super::{Interpreter, tables};
use crate::effect::Join;
use crate::syntax::inline::Language;
use crate::syntax::inline::ast::Jump;
use crate::world::mark::{Hole, Marked};
use crate::world::view::Follow;

/// Longer names are in no table, and a long chain of members must not build one.
const MAX_NAME_BYTES: usize = 100;

#[derive(Clone, Copy)]
pub enum Behaviour {
    Act(Action),
    Path(PathFunction),
    ChangeDirectory,
    Open,
    OpenArchive,
    OpenDescriptor,
    Read,
    /// Writes the file that its nth argument names.
    Write(usize, Bytes),
    /// As `Write`, for a name that other things have too.
    Save(usize),
    FileInput,
    MakeArchive,
    List(Listing),
    Ask(Question),
    Stat {
        follows_links: bool,
    },
    Size,
    Exit,
    ArgumentParser,
    ParseArguments,
    /// Makes a regular expression, and calls this method of it.
    Compile(Option<&'static str>),
    Fits,
    Fitting,
    /// It changes none of its arguments, and what it gives is not known.
    Looks,
    Length,
    Truth,
    Integer,
    /// Python's `any` and `all`.
    Holds {
        needs_all: bool,
    },
    Sort,
    Enumerate,
    /// Lists a record's `keys`, `values` or `entries`.
    Entries(&'static str),
    /// Gives the items of its argument, in the same order.
    Copy,
    /// Keeps the items of its second argument for which its first is true.
    Filter,
    /// Calls its first argument before long.
    Defer,
    SplitPath,
    SplitExtension,
    Require,
    /// Gives its argument back.
    Same,
    /// Gives the items of its arguments, in some order.
    Reorder,
    /// Calls its first argument with each item of its second.
    Map,
    /// Calls its first argument with the others.
    Apply,
    /// Is this method of its first argument, an array.
    ListMethod(&'static str),
    /// Joins its other arguments with the first.
    Join,
    Variable,
    Format,
    SplitWords,
    Unique(Hole),
}

impl Behaviour {
    pub fn deletes(self) -> bool {
        matches!(
            self,
            Self::Act(Action::Delete(_) | Action::DeleteEach(_) | Action::Remove(_) | Action::Rimraf)
        )
    }
}

/// A name that only ever means one thing is also known by its last part, whatever it is a member of.
pub fn find(language: Language, name: &str) -> Option<Behaviour> {
    let last = name.rsplit(['.', ':']).next().unwrap_or(name);
    match language {
        Language::Python => tables::python(name, last),
        Language::JavaScript => tables::javascript(name, last),
        Language::Perl => tables::perl(name, last),
    }
}

/// The one name of what JavaScript knows under several.
fn canonical(name: &str) -> &str {
    let name = name.strip_prefix("node:").unwrap_or(name);
    match name.strip_suffix(".default").unwrap_or(name) {
        "fs/promises" | "fs.promises" | "fs-extra" | "fs-extra/esm" | "graceful-fs" => "fs",
        "require.main" => "module",
        "fast-glob" | "globby" | "tinyglobby" => "glob",
        "path.posix" | "path/posix" => "path",
        name => name,
    }
}

impl<'a> Interpreter<'a> {
    /// A name that the code has not defined.
    pub(super) fn global(&mut self, name: &str) -> Value {
        self.process.analysis.spend(self.open_modules.len());
        let mut imported = self.open_modules.iter().map(|module| format!("{module}.{name}"));
        match imported.find(|name| find(self.language, name).is_some() || name == "os.path") {
            Some(imported) => self.library(&imported),
            None => self.library(name),
        }
    }

    pub(super) fn library(&mut self, name: &str) -> Value {
        let name = if self.language == Language::JavaScript { canonical(name) } else { name };
        let file = || self.code.file.as_ref().map(|file| self.process.absolute(file));
        let atom = match name {
            "None" | "null" | "undefined" | "undef" => Some(Atom::Nothing),
            "False" | "false" => Some(Atom::Bool(false)),
            "True" | "true" | "import.meta.main" => Some(Atom::Bool(true)),
            "__name__" => Some(Atom::text("__main__")),
            "Deno.args" => {
                return self.list(self.code.arguments.iter().map(|word| Atom::text(word).into()).collect());
            }
            "import.meta.url" => file().map(|file| Atom::text(format!("file://{file}"))),
            "sys.argv" | "process.argv" | "Bun.argv" => {
                return self.scope.get("@ARGV").unwrap_or_else(|| Atom::Unknown.into());
            }
            "os.sep" | "os.path.sep" | "path.sep" => Some(Atom::text("/")),
            "sys.executable" => Some(Atom::text("python")),
            "process.execPath" => Some(Atom::text("node")),
            "__file__" | "__filename" | "import.meta.filename" | "$0" => file().map(Atom::text),
            "__dirname" | "import.meta.dirname" | "import.meta.dir" | "$FindBin::Bin" => match (file(), name)
            {
                (Some(file), _) => Some(Atom::text(self.split_path(&file).0)),
                (None, "__dirname") => Some(Atom::text(".")),
                (None, _) => None,
            },
            "process.pid" | "$$" => Some(self.unique(Hole::Number)),
            _ => (name.len() <= MAX_NAME_BYTES).then(|| Atom::Library(name.into())),
        };
        atom.unwrap_or(Atom::Unknown).into()
    }

    /// Every language's list of arguments is kept under Perl's name for it.
    pub(super) fn declare_arguments(&mut self) {
        let own = match (self.language, &self.code.file) {
            (Language::Perl, _) => Vec::new(),
            (Language::JavaScript, file) => ["node".to_owned()]
                .into_iter()
                .chain(file.as_ref().map(|file| self.process.absolute(file)))
                .collect(),
            (Language::Python, file) => vec![file.clone().unwrap_or_else(|| "-c".to_owned())],
        };
        let arguments =
            self.list(own.iter().chain(&self.code.arguments).map(|word| Atom::text(word).into()).collect());
        self.scope.declare("@ARGV", arguments.clone());
        self.scope.declare("@_", arguments);
    }

    pub(super) fn perform(&mut self, behaviour: Behaviour, arguments: &Arguments<'a>) -> Value {
        let first = arguments.first();
        let second = arguments.after_first().first().cloned().unwrap_or_else(|| Atom::Unknown.into());
        match behaviour {
            Behaviour::Act(action) => self.act(action, arguments),
            Behaviour::Path(function) => self.each_way(|this| this.path_function(function, arguments).into()),
            Behaviour::ChangeDirectory => self.change_directory(&first),
            Behaviour::Open if self.language == Language::Perl => self.open_in_perl(arguments),
            Behaviour::Open => self.open(arguments, false),
            Behaviour::OpenArchive => self.open(arguments, true),
            Behaviour::OpenDescriptor => self.open_descriptor(arguments),
            Behaviour::Read => {
                let text = self.note_read(&first);
                self.hand_to_callback(arguments, &text);
                text
            }
            Behaviour::Write(position, bytes) => self.write_argument(position, bytes, arguments),
            Behaviour::Save(position) => self.save(position, arguments),
            Behaviour::FileInput => self.file_input(arguments),
            Behaviour::MakeArchive => self.make_archive(arguments),
            Behaviour::List(listing) => self.listing(listing, arguments),
            Behaviour::Ask(question) => self.ask(question, &first, Follow::Always),
            Behaviour::Stat { follows_links } => self.stat(arguments, follows_links),
            Behaviour::Size => self.size(&first),
            // In Node, code that we evaluate later may run before a function that has waited for something exits.
            Behaviour::Exit => {
                self.jump(if self.language == Language::Python { Jump::Exit } else { Jump::Throw })
            }
            Behaviour::ArgumentParser => self.new_parser(arguments).into(),
            Behaviour::ParseArguments => {
                self.parse_node_arguments(&first).unwrap_or_else(|| Atom::Unknown.into())
            }
            Behaviour::Compile(method) => self.compile(method, arguments),
            Behaviour::Fits => self.fits(&first, &second).into(),
            Behaviour::Fitting => self.fitting(&first, &second),
            Behaviour::Looks => self.pass_to_unknown(arguments, &Atom::Nothing.into()),
            Behaviour::Length => self.for_any(&first, |this, atom| this.length_value(atom)),
            Behaviour::Truth => self.truth(&first).into(),
            Behaviour::Integer => {
                let parsed = number(&first).or_else(|| exact(&first)?.parse().ok());
                parsed.filter(|_| arguments.positional.len() == 1).map_or(Atom::Unknown, Atom::Number).into()
            }
            Behaviour::Holds { needs_all } => self.holds_for(&first, needs_all).into(),
            Behaviour::Sort => {
                self.pass_to_unknown(arguments, &first);
                self.sorted(&first, arguments.keywords.is_empty())
            }
            Behaviour::Enumerate => {
                let start = arguments.after_first().first().or(arguments.keyword("start"));
                self.numbered(&first, start.map_or(Some(0), number))
            }
            Behaviour::Entries(view) => self.for_any(&first, |this, record| {
                this.entries(record, view).unwrap_or_else(|| Atom::Unknown.into())
            }),
            Behaviour::Copy if self.as_walk(&first).is_some() => first,
            Behaviour::Copy => {
                self.concatenated(arguments.positional.get(..1).unwrap_or_default(), Knowledge::Order)
            }
            Behaviour::Filter => self.filter(&second, &first),
            Behaviour::Defer => self.call_back(&first, &Arguments::unknown()),
            Behaviour::SplitPath | Behaviour::SplitExtension => self.each_way(|this| {
                let path = this.text(&first);
                let (start, end) = match behaviour {
                    Behaviour::SplitPath => this.split_path(path.marked()),
                    _ => this.split_extension(path.marked()),
                };
                this.list(vec![Atom::text(start).into(), Atom::text(end).into()])
            }),
            Behaviour::Require => self.for_any(&first, |this, name| match name {
                Atom::Text(name) => this.library(name.marked()),
                _ => Atom::Unknown.into(),
            }),
            Behaviour::Same => first,
            Behaviour::Reorder if self.language == Language::Perl => {
                self.list_with(arguments.positional.clone(), Knowledge::Candidates)
            }
            Behaviour::Reorder => self.concatenated(&arguments.positional, Knowledge::Members),
            Behaviour::Map => self.map(arguments.after_first().first().unwrap_or(&first), &first),
            Behaviour::Apply => self.call_back(&first, &Arguments::of(arguments.after_first().to_vec())),
            Behaviour::ListMethod(name) => {
                let rest = Arguments::of(arguments.after_first().to_vec());
                self.for_any(&first, |this, list| this.method(list, name, &rest))
            }
            Behaviour::Join => {
                self.each_way(|this| this.joined(arguments.after_first(), this.text(&first).marked()).into())
            }
            Behaviour::Variable => self.variable(&first, arguments.after_first().first()),
            Behaviour::Format => {
                self.each_way(|this| this.percent(this.text(&first).marked(), arguments.after_first()).into())
            }
            Behaviour::SplitWords => self.each_way(|this| this.shell_words(this.text(&first).marked())),
            Behaviour::Unique(hole) => self.unique(hole).into(),
        }
    }

    fn unique(&self, hole: Hole) -> Atom {
        let analysis = self.process.analysis;
        Atom::text(String::from(match hole {
            Hole::Fresh => analysis.fresh_hole(),
            _ => analysis.hole(&self.process.context.site, hole, 0),
        }))
    }

    /// An environment variable. The default counts wherever the variable may be unset.
    pub(super) fn variable(&mut self, name: &Value, default: Option<&Value>) -> Value {
        let default = default.cloned().unwrap_or_else(|| Atom::Nothing.into());
        self.each_way(|this| {
            let name = this.text(name);
            match name.is_exact().then(|| this.process.variable(name.marked())) {
                Some(Some(text)) if text.unknown().is_none() => Atom::Text(text).into(),
                Some(None) => default.clone(),
                _ => default.clone().join(Atom::Unknown.into()),
            }
        })
    }
}
