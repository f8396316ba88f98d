//! How a row says what its program does: it looks, changes, edits, tests, sends or destroys.
//!
//! Only `Looks` is a promise, so it is given by lists of what is known and never by default.

use super::options::{Name, Parsed, Syntax};
use super::registry::{Call, Program};
use super::verbs::Tool;
use crate::effect::Conduct::{self, Changes, Destroys, Edits, Formats, Looks, Tests};
use crate::machine::Process;

/// With one of these a test runner runs no test.
const RUNS_NO_TEST: &str = "--collect-only --co --fixtures --list --listTests --list-tests --no-run --dry-run \
    --help -h --version -DskipTests --init";

/// With one of these a formatter only reports.
const ONLY_CHECKS: &str = "--check --check-only --diff --dry-run --verify-no-changes";

/// Lists of options are as one types them, with blanks between: `-o --output`.
#[derive(Clone, Copy)]
pub enum Rule {
    Always(Conduct),
    /// It looks, unless it is given one of these options.
    LooksUnless(&'static str),
    /// It looks if it is given no other options than these, and no more operands.
    LooksWithin {
        flags: &'static str,
        valued: &'static str,
        operands: usize,
    },
    /// It looks if it is given one of these options, and changes something if not.
    LooksWith(&'static str),
    Verbs(&'static Tool),
    By(fn(&Process, &Call) -> Conduct),
    /// Its model says, or the programs that it starts do.
    Modelled,
    /// Like `Modelled`, but given nothing to start it only prints.
    Env,
}

impl Program {
    /// What it does with these arguments. `None` if that is for its model to say.
    pub fn conduct(&self, process: &Process, name: &str, arguments: &[String]) -> Option<Conduct> {
        Some(match self.conduct {
            Rule::Always(conduct @ (Looks | Destroys)) => conduct,
            _ if matches!(arguments, [only] if only == "--version" || only == "--help") => Looks,
            Rule::Env if arguments.is_empty() => Looks,
            Rule::Modelled | Rule::Env => return None,
            Rule::Always(conduct) => conduct,
            Rule::LooksUnless(options) => looks_if(!has_option(arguments, options)),
            Rule::LooksWith(options) => {
                let parsed = Syntax::FLAGS.up_to_operand().parse(arguments);
                looks_if(!parsed.options.is_empty() && has_only(&parsed, options))
            }
            Rule::LooksWithin { flags, valued, operands } => {
                let parsed = Syntax::new(valued, &[]).parse(arguments);
                let is_known = |name: Name| name.is_among(flags) || name.is(valued, "");
                looks_if(
                    parsed.options.iter().all(|(name, _)| is_known(*name))
                        && parsed.operands.len() <= operands
                        && !parsed.operands.iter().any(|operand| operand.contains('*')),
                )
            }
            Rule::Verbs(tool) => tool.conduct(process, name, arguments)?,
            Rule::By(read) => read(process, &self.call(name, arguments)),
        })
    }
}

pub fn looks_if(only_looks: bool) -> Conduct {
    if only_looks { Looks } else { Changes }
}

/// `conduct`, unless an option stops it from testing or editing.
pub fn unless_held_back(conduct: Conduct, arguments: &[String]) -> Conduct {
    let has = |options| arguments.iter().any(|word| is_among(options, word));
    match conduct {
        Tests if has(RUNS_NO_TEST) => Changes,
        Formats | Edits if has(ONLY_CHECKS) => Changes,
        _ => conduct,
    }
}

pub fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

pub fn has_only(parsed: &Parsed, options: &str) -> bool {
    parsed.options.iter().all(|(name, _)| name.is_among(options))
}

/// Could a word be one of these options: alone, in a cluster, with a value or abbreviated? Values are not told
/// from options, so it errs towards yes.
pub fn has_option(arguments: &[String], options: &str) -> bool {
    let is_it = |word: &str, option: &str| {
        let name = word.split('=').next().unwrap_or(word);
        match (option.strip_prefix('-'), name.strip_prefix('-')) {
            _ if option.starts_with("--") => name.len() > 2 && option.starts_with(name),
            (Some(letter), Some(cluster)) if letter.len() == 1 => {
                !cluster.starts_with('-') && cluster.contains(letter)
            }
            _ => name == option,
        }
    };
    arguments.iter().any(|word| options.split_ascii_whitespace().any(|option| is_it(word, option)))
}
