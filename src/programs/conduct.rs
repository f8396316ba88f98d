//! How a row says what its program does: it looks, changes, edits, tests, sends or destroys.
//!
//! Only `Looks` is a promise, so it is given by lists of what is known and never by default.

use super::options::is_among;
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
    LooksWithin(&'static str, usize),
    Verbs(&'static Tool),
    By(fn(&Process, &Call) -> Conduct),
    /// Its model says, or the programs that it starts do.
    Modelled,
    /// Like `Modelled`, but given nothing to start it only prints.
    Env,
}

impl Program {
    /// What it does with these arguments. `None` if that is for its model to say.
    pub fn conduct(&self, process: &Process, call: &Call) -> Option<Conduct> {
        Some(match self.conduct {
            Rule::Always(conduct @ (Looks | Destroys)) => conduct,
            _ if call.only_asks_for_help() => Looks,
            Rule::Env if call.arguments.is_empty() => Looks,
            Rule::Modelled | Rule::Env => return None,
            Rule::Always(conduct) => conduct,
            Rule::LooksUnless(options) => looks_if(!call.may_mention(options)),
            Rule::LooksWithin(options, operands) => looks_if(
                call.is_within(options)
                    && call.operands.len() <= operands
                    && !call.operands.iter().any(|operand| operand.contains('*')),
            ),
            Rule::Verbs(tool) => tool.conduct(process, call)?,
            Rule::By(read) => read(process, call),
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
