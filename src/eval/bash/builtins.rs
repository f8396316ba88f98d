//! The builtins that change the shell itself. Those that only print or test are in `programs`.

mod declare;
mod directory;
mod flow;
mod read;
mod settings;

use super::state::State;
use super::variable::Array;
use super::{Flow, Interpreter};
use crate::effect::Status;
use crate::syntax::Span;
use crate::syntax::bash::ast::Simple;

#[derive(Clone, Copy)]
pub(super) struct Call<'c> {
    /// Never empty.
    pub argv: &'c [String],
    /// Some of the words may be missing, or stand in another order.
    pub in_doubt: bool,
    /// For the assignments that `declare` and its kin are given.
    pub simple: &'c Simple,
    pub span: Span,
}

impl<'c> Call<'c> {
    pub fn name(&self) -> &'c str {
        self.argv.first().map_or("", String::as_str)
    }

    pub fn arguments(&self) -> &'c [String] {
        self.argv.get(1..).unwrap_or_default()
    }

    /// Some of its words, as `$1`, `$2` and so on.
    pub fn positional(&self, words: &[String]) -> Array {
        Array { is_partial: self.in_doubt, ..Array::of(words) }
    }
}

type Builtin = fn(&mut Interpreter, Call, State) -> Flow;

pub(super) fn find(name: &str) -> Option<Builtin> {
    Some(match name {
        "." | "source" => flow::source,
        ":" | "true" => |_, _, state| Flow::new(state, Status::Success),
        "hash" | "umask" | "ulimit" | "disown" => |_, _, state| Flow::new(state, Status::Either),
        "alias" => settings::alias,
        "break" | "continue" => flow::leave_loop,
        "builtin" | "command" => flow::bypass_functions,
        "cd" => directory::cd,
        "declare" | "typeset" | "local" | "export" | "readonly" => declare::declare,
        "eval" => flow::eval,
        "exec" => flow::exec,
        "exit" | "return" => flow::leave,
        "false" => |_, _, state| Flow::new(state, Status::Failure),
        "getopts" => settings::getopts,
        "let" => declare::calculate,
        "mapfile" | "readarray" => read::mapfile,
        "popd" => directory::popd,
        "printf" => declare::printf,
        "pushd" => directory::pushd,
        "pwd" => directory::pwd,
        "read" => read::read,
        "set" => settings::set,
        "setopt" | "unsetopt" => super::zsh::setopt,
        "shift" => settings::shift,
        "shopt" => settings::shopt,
        "trap" => settings::trap,
        "unset" => declare::unset,
        _ => return None,
    })
}

/// The variable in which bash exports a function.
pub(super) fn function_variable(name: &str) -> String {
    format!("BASH_FUNC_{name}%%")
}
