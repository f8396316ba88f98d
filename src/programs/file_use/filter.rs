//! Which arguments a filter is certain to read as files. `sort f > f` is refused on the strength of this, so a
//! word that may be anything else, such as a pattern, is left out.

use crate::machine::Process;
use crate::programs::options::Syntax;
use crate::world::path::AbsPath;

pub struct Filter {
    pub syntax: Syntax,
    takes_files: bool,
    /// If the first operand is a script or a pattern: the options that give one instead, short and long.
    script_options: Option<(&'static str, &'static [&'static str])>,
    /// With one of these words, its operands may be something else.
    doubts: &'static [&'static str],
}

pub const PLAIN: Filter =
    Filter { syntax: Syntax::FLAGS, takes_files: true, script_options: None, doubts: &[] };

/// It takes no file. Every operand is part of its script.
pub const INPUT_ONLY: Filter = Filter { takes_files: false, ..PLAIN };

/// Its options take numbers, separators and encodings, and `-o` a file to write.
pub const VALUED: Filter = Filter {
    syntax: Syntax::new("cdfknostw", &["output", "label", "from-code", "to-code", "table-name"])
        .abbreviated(&["table"]),
    ..PLAIN
};

pub const GREP: Filter = Filter {
    syntax: Syntax::new(
        "efmABCdD",
        &["regexp", "file", "max-count", "include", "exclude", "exclude-dir", "label"],
    )
    .abbreviated(&[]),
    script_options: Some(("ef", &["regexp", "file"])),
    doubts: &["--exclude"],
    ..PLAIN
};

pub const SED: Filter = Filter {
    syntax: Syntax {
        attached: "i",
        ..Syntax::new("efl", &["expression", "file", "line-length"]).abbreviated(&[])
    },
    script_options: Some(("ef", &["expression", "file"])),
    ..PLAIN
};

pub const AWK: Filter = Filter {
    syntax: Syntax::new("FvfeiEl", &["field-separator", "assign", "file", "source", "include", "load"])
        .abbreviated(&[]),
    script_options: Some(("feE", &["file", "source"])),
    doubts: &["ARGV"],
    ..PLAIN
};

/// `--arg NAME VALUE` takes two words, so `files` drops those first.
pub const JQ: Filter = Filter {
    syntax: Syntax::new("Lop", &["indent", "output-format", "input-format"]),
    script_options: Some(("", &[])),
    doubts: &["--args", "--jsonargs", "--null-input"],
    ..PLAIN
};

impl Filter {
    pub fn files<'a>(&self, arguments: &'a [String]) -> Vec<&'a str> {
        let parsed = self.syntax.parse(arguments);
        let starts_with_script = self.script_options.is_some_and(|(letters, longs)| {
            !parsed.has(letters, "") && !longs.iter().any(|long| parsed.has("", long))
        });
        let pairs = arguments.windows(3).filter_map(|words| match words {
            [option, name, value]
                if matches!(option.as_str(), "--arg" | "--argjson" | "--slurpfile" | "--rawfile") =>
            {
                Some([name.as_str(), value.as_str()])
            }
            _ => None,
        });
        let taken: Vec<&str> = pairs.flatten().collect();
        let operands =
            parsed.operands.into_iter().filter(|word| !taken.iter().any(|other| std::ptr::eq(*other, *word)));
        operands.skip(usize::from(starts_with_script)).filter(|_| self.takes_files).collect()
    }

    pub fn files_being_read(&self, process: &Process, arguments: &[String]) -> Vec<AbsPath> {
        let is_in_doubt =
            || arguments.iter().any(|word| self.doubts.iter().any(|doubt| word.contains(doubt)));
        if !process.context.output_wanted || process.view().is_none() || is_in_doubt() {
            return Vec::new();
        }
        match self.files(arguments).as_slice() {
            [] | ["-"] => process.context.input.iter().flat_map(|input| input.reading.clone()).collect(),
            files => process.files_being_read(files),
        }
    }
}
