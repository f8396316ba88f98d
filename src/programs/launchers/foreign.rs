//! Inline code in the languages that have no evaluator. It is only searched for the calls that delete.

use crate::effect::{Cause, EffectKind, Exit, Reach};
use crate::machine::Process;
use crate::programs::project::names;
use crate::world::mark::Marked;

/// Lists are words with blanks between.
pub struct Language {
    /// The letter of the option whose value is code. With none, any argument may be.
    code_option: Option<char>,
    /// The calls that delete their first argument.
    deletes: &'static str,
    /// The calls that run a command. They count only in code that holds a delete word.
    runs: &'static str,
    /// After one of these, a relative path may lead anywhere.
    changes_directory: &'static str,
}

pub const AWK: Language = Language {
    code_option: None,
    deletes: "",
    runs: r#"system "sh" "bash" "/bin/sh" "xargs"#,
    changes_directory: "",
};
pub const LUA: Language = Language {
    code_option: Some('e'),
    deletes: "os.remove",
    runs: "os.execute io.popen",
    changes_directory: "chdir",
};
pub const PHP: Language = Language {
    code_option: Some('r'),
    deletes: "unlink",
    runs: "system exec shell_exec passthru",
    changes_directory: "chdir",
};
pub const R: Language = Language {
    code_option: Some('e'),
    deletes: "unlink file.remove",
    runs: "system system2",
    changes_directory: "setwd",
};
pub const RUBY: Language = Language {
    code_option: Some('e'),
    deletes: "File.delete File.unlink FileUtils.rm FileUtils.rm_f FileUtils.rm_r FileUtils.rm_rf FileUtils.rmtree \
        FileUtils.remove FileUtils.remove_dir FileUtils.remove_entry FileUtils.remove_entry_secure FileUtils.remove_file",
    runs: "system exec spawn %x",
    changes_directory: "chdir FileUtils.cd",
};

impl Language {
    pub fn run(&self, process: &mut Process, name: &str, arguments: &[String]) -> Exit {
        let takes_code = |option: &str| {
            self.code_option.is_none_or(|letter| {
                option.starts_with('-') && !option.starts_with("--") && option.ends_with(letter)
            })
        };
        let before = std::iter::once("").chain(arguments.iter().map(String::as_str));
        let given =
            before.zip(arguments).filter(|(option, _)| takes_code(option)).map(|(_, code)| code.as_str());
        // With no operand, the code is on standard input.
        let input =
            process.context.input.clone().filter(|_| arguments.iter().all(|word| word.starts_with('-')));
        for code in given.chain(input.iter().map(|input| input.text.marked())) {
            if process.analysis.spend_on_text(code.len()) {
                self.search(process, code);
            }
        }
        if let Some((script, rest)) = arguments
            .split_first()
            .filter(|(script, _)| self.code_option.is_some() && !script.starts_with('-'))
        {
            names::note_script(process, script, rest);
        }
        process.opaque(name, arguments)
    }

    fn search(&self, process: &mut Process, code: &str) {
        let unknown =
            |process: &Process| process.record(EffectKind::Unresolved(process.unknown(Cause::InlineCode)));
        if calls(self.runs, code).next().is_some() && process.analysis.hints_at_delete(code) {
            unknown(process);
        }
        let stays = calls(self.changes_directory, code).next().is_none();
        for after in calls(self.deletes, code).take_while(|_| process.analysis.spend(8)).collect::<Vec<_>>() {
            match literal_argument(after).filter(|_| stays) {
                Some(path) => drop(process.maybe(|process| process.delete(path, Reach::Tree))),
                None => unknown(process),
            }
        }
    }
}

/// What follows each place where one of these names stands as a whole word.
fn calls<'c>(names: &'static str, code: &'c str) -> impl Iterator<Item = &'c str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    names.split_ascii_whitespace().flat_map(move |name| {
        code.match_indices(name).filter_map(move |(at, _)| {
            let (before, after) = (code.get(..at)?, code.get(at + name.len()..)?);
            (!before.ends_with(is_word) && !after.starts_with(is_word)).then_some(after)
        })
    })
}

/// The call's one path, if it is a string with nothing to fill in or expand.
fn literal_argument(after_name: &str) -> Option<&str> {
    let mut chars = after_name.trim_start_matches([' ', '(']).chars();
    let quote = chars.next().filter(|c| matches!(c, '"' | '\''))?;
    let (path, rest) = chars.as_str().split_once(quote)?;
    let rest = rest.trim_start_matches(' ');
    let is_alone = rest.is_empty() || rest.starts_with([')', ';', '\n']);
    (is_alone && path.is_exact() && !path.contains(['#', '$', '\\', '*', '?', '~'])).then_some(path)
}
