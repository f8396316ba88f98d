//! The builtins that change the shell itself. Those that only print or test lean on `programs`.

mod declare;
mod directory;
mod flow;
mod getopts;
mod output;
mod read;
mod settings;
mod unset;

pub(super) use output::{echo, print};
pub(super) use settings::change_language;

use super::state::State;
use super::variable::Array;
use super::{Flow, Interpreter};
use crate::effect::Status;
use crate::syntax::Span;
use crate::syntax::bash::Dialect;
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

pub(super) type Builtin = fn(&mut Interpreter, Call, State) -> Flow;

pub(super) fn find(name: &str, dialect: Dialect) -> Option<Builtin> {
    if dialect == Dialect::Zsh
        && let Some(builtin) = super::zsh::builtins::find(name)
    {
        return Some(builtin);
    }
    Some(match name {
        "." | "source" => flow::source,
        ":" | "true" => |_, _, state| Flow::new(state, Status::Success),
        "alias" => super::alias::alias,
        "break" | "continue" => flow::leave_loop,
        "builtin" | "command" => flow::bypass_functions,
        "cd" => directory::cd,
        "compgen" => flow::compgen,
        "declare" | "typeset" | "local" | "export" | "readonly" => declare::declare,
        "dirs" => directory::dirs,
        "disown" | "ulimit" | "umask" | "unalias" => {
            |shell, call, state| shell.unfollowed_output(call, state)
        }
        "enable" => settings::change_language,
        "eval" => flow::eval,
        "exec" => flow::exec,
        "exit" | "return" => flow::leave,
        "false" => |_, _, state| Flow::new(state, Status::Failure),
        "getopts" => getopts::getopts,
        "hash" => settings::hash,
        "kill" => flow::kill,
        "let" => declare::calculate,
        "mapfile" | "readarray" => read::mapfile,
        "popd" => directory::popd,
        "printf" => output::printf,
        "pushd" => directory::pushd,
        "pwd" => directory::pwd,
        "read" => read::read,
        "set" => settings::set,
        "setopt" | "unsetopt" => |_, _, state| Flow::new(state, Status::Failure),
        "shift" => settings::shift,
        "shopt" => settings::shopt,
        "trap" => super::trap::trap,
        "unset" => unset::unset,
        "wait" => flow::wait,
        _ => return None,
    })
}

/// The key among the functions that marks one as read-only.
pub(super) fn read_only_mark(name: &str) -> String {
    format!("readonly {name}")
}

/// The variable in which bash exports a function.
pub(super) fn function_variable(name: &str) -> String {
    format!("BASH_FUNC_{name}%%")
}
