//! Which arguments a filter is certain to read as files. `sort f > f` is refused on the strength of this, so a
//! word that may be anything else, such as a pattern, is left out.

use crate::machine::Process;
use crate::programs::registry::Call;
use crate::world::path::AbsPath;

pub struct Filter {
    takes_files: bool,
    /// If the first operand is a script or a pattern: the options that give one instead.
    script_options: Option<&'static str>,
    /// With one of these words, its operands may be something else.
    doubts: &'static [&'static str],
}

pub const PLAIN: Filter = Filter { takes_files: true, script_options: None, doubts: &[] };

/// It takes no file. Every operand is part of its script.
pub const INPUT_ONLY: Filter = Filter { takes_files: false, ..PLAIN };

pub const GREP: Filter =
    Filter { script_options: Some("-e -f --regexp --file"), doubts: &["--exclude"], ..PLAIN };
pub const SED: Filter = Filter { script_options: Some("-e -f --expression --file"), ..PLAIN };
pub const AWK: Filter =
    Filter { script_options: Some("-f -e -E --file --source"), doubts: &["ARGV"], ..PLAIN };
pub const JQ: Filter =
    Filter { script_options: Some(""), doubts: &["--args", "--jsonargs", "--null-input"], ..PLAIN };

impl Filter {
    pub fn files<'a>(&self, call: &Call<'a>) -> Vec<&'a str> {
        let starts_with_script = self.script_options.is_some_and(|options| !call.has_any(options));
        // jq's `--arg NAME VALUE` takes two words, which read as operands.
        let pairs = call.arguments.windows(3).filter_map(|words| match words {
            [option, name, value]
                if matches!(option.as_str(), "--arg" | "--argjson" | "--slurpfile" | "--rawfile") =>
            {
                Some([name.as_str(), value.as_str()])
            }
            _ => None,
        });
        let taken: Vec<&str> = pairs.flatten().collect();
        let operands = call
            .operands
            .iter()
            .copied()
            .filter(|word| !taken.iter().any(|other| std::ptr::eq(*other, *word)));
        operands.skip(usize::from(starts_with_script)).filter(|_| self.takes_files).collect()
    }

    pub fn files_being_read(&self, process: &Process, call: &Call) -> Vec<AbsPath> {
        let is_in_doubt =
            || call.arguments.iter().any(|word| self.doubts.iter().any(|doubt| word.contains(doubt)));
        if !process.context.output_wanted || process.view().is_none() || is_in_doubt() {
            return Vec::new();
        }
        match self.files(call).as_slice() {
            [] | ["-"] => process.context.input.iter().flat_map(|input| input.reading.clone()).collect(),
            files => process.files_being_read(files),
        }
    }
}
