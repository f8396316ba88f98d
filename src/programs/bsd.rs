//! The tools of macOS are BSD's. Given an option of GNU's they print their usage and fail, so that
//! `cd "$(mktemp -d --suffix=.x)"` stays where it is.

use super::options::{Name, Syntax};
use super::registry::Call;
use crate::effect::Conduct;
use crate::machine::Process;
use crate::world::environment::Tools;

/// What macOS 13 accepts. An option that only a later one has counts as one that may be rejected.
pub enum Options {
    /// Letters without a value, and with one.
    Letters(&'static str, &'static str),
    /// macOS does not come with the program.
    Missing,
}

pub const fn accepts(flags: &'static str, valued: &'static str) -> Options {
    Options::Letters(flags, valued)
}

/// Whether this way through the command is the one on which BSD's tool rejects the call. There is always another,
/// since GNU's tools may come first on a Mac's `PATH`.
pub fn fails_if(process: &Process, is_rejected: impl FnOnce() -> bool) -> bool {
    let fails =
        process.analysis.environment.tools == Tools::Bsd && is_rejected() && process.analysis.either();
    if fails {
        process.does(Conduct::Looks);
    }
    fails
}

impl Options {
    /// An option after an operand is read as a file's name, which the tool then fails on.
    pub fn reject(&self, call: &Call, gnu: &Syntax) -> bool {
        let Self::Letters(flags, valued) = *self else { return true };
        let syntax = Syntax { stop_at_operand: gnu.stop_at_operand, ..Syntax::new(valued, &[]) };
        let options = syntax.parse(call.arguments).options;
        let is_accepted = |(name, value): &(Name, Option<&str>)| {
            name.is(flags, "") || name.is(valued, "") && value.is_some()
        };
        !options.iter().all(is_accepted)
            || syntax.up_to_operand().parse(call.arguments).options.len() < options.len()
    }
}
