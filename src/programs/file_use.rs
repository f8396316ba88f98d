//! Which files a program reads and writes, where nothing else about it needs a model.

pub mod filter;
pub mod output;

use self::filter::Filter;
use super::editors::formatter::Formatter;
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
    By(fn(&mut Process, &[String])),
    /// Each of these.
    All(&'static [FileUse]),
}

impl FileUse {
    /// Records what the program writes. Gives the files that it is certain to read while it prints.
    pub fn apply(self, process: &mut Process, arguments: &[String]) -> Vec<AbsPath> {
        if matches!(arguments, [only] if only == "--help" || only == "--version") {
            return Vec::new();
        }
        match self {
            Self::NotKnown => {}
            Self::Filters(filter) => return filter.files_being_read(process, arguments),
            Self::Outputs(options) => output::write_options(process, options, arguments),
            Self::Compiles(options) => {
                output::values(options, arguments).for_each(|path| output::compile_to(process, path))
            }
            Self::Formats(formatter) => return formatter.run(process, arguments),
            Self::By(write) => write(process, arguments),
            Self::All(uses) => return uses.iter().flat_map(|each| each.apply(process, arguments)).collect(),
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

/// Is one of these words among the arguments, alone or before `=`?
pub fn has_word(arguments: &[String], words: &str) -> bool {
    arguments.iter().any(|argument| {
        let name = argument.split_once('=').map_or(argument.as_str(), |(name, _)| name);
        words.split_ascii_whitespace().any(|word| word == name)
    })
}

/// The arguments that are no options, and do not follow one of the `valued` ones. For programs whose options
/// are whole words, such as `-out FILE`.
pub fn operands<'a>(arguments: &'a [String], valued: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    let mut rest = arguments.iter().map(String::as_str);
    while let Some(argument) = rest.next() {
        match argument {
            "--" => found.extend(rest.by_ref()),
            _ if valued.split_ascii_whitespace().any(|option| option == argument) => drop(rest.next()),
            _ if argument.starts_with('-') => {}
            _ => found.push(argument),
        }
    }
    found
}
