//! Which files a program reads and writes, where nothing else about it needs a model.

pub mod filter;
pub mod output;

use self::filter::Filter;
use super::editors::formatter::Formatter;
use super::registry::Call;
use crate::machine::Process;
use crate::world::path::AbsPath;

/// Lists are words with blanks between.
#[derive(Clone, Copy)]
pub enum FileUse {
    NotKnown,
    /// It reads the files that it is given, and prints.
    Filters(&'static Filter),
    /// It writes to the value of each of these options: `-o --output`.
    Outputs(&'static str),
    /// Like `Outputs`, for a compiler. What an earlier run left there is not worth a question.
    Compiles(&'static str),
    Formats(&'static Formatter),
    By(fn(&mut Process, &Call)),
    /// Each of these.
    All(&'static [FileUse]),
}

impl FileUse {
    /// Records what the program writes. Gives the files that it is certain to read while it prints.
    pub fn apply(self, process: &mut Process, call: &Call) -> Vec<AbsPath> {
        match self {
            _ if call.only_asks_for_help() => {}
            Self::NotKnown => {}
            Self::Filters(filter) => return filter.files_being_read(process, call),
            Self::Outputs(options) => output::write_options(process, options, call),
            Self::Compiles(options) => {
                output::paths(call, options).for_each(|path| output::compile_to(process, path))
            }
            Self::Formats(formatter) => return formatter.run(process, call),
            Self::By(write) => write(process, call),
            Self::All(uses) => return uses.iter().flat_map(|each| each.apply(process, call)).collect(),
        }
        Vec::new()
    }

    /// Could a wildcard among its arguments decide what is lost?
    pub fn may_write(self) -> bool {
        !matches!(self, Self::NotKnown | Self::Filters(_))
    }
}

/// `./convert` is the project's own script, and `.venv/bin/black` is the program of that name.
pub fn is_installed(program: &str) -> bool {
    let folder = program.rsplit(['/', '\\']).nth(1);
    folder.is_none_or(|folder| ["bin", ".bin", "Scripts"].contains(&folder)) || program.ends_with(".exe")
}
