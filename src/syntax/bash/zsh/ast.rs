//! The nodes that only zsh has.

use std::rc::Rc;

use serde::Serialize;

use crate::syntax::bash::ast::{self, List, Word};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Compound {
    /// `for key value in words`
    ForSeveral {
        names: Vec<String>,
        words: Option<Vec<Word>>,
        body: List,
    },
    Repeat {
        count: Word,
        body: List,
    },
    /// `{ body } always { cleanup }`
    Always {
        body: List,
        cleanup: List,
    },
    /// `() { body } arguments`
    Anonymous {
        body: Rc<ast::Command>,
        arguments: Vec<Word>,
    },
}

/// `${(flags)=~^#+name[subscript]operation}`, or the part of that which needs no braces.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Expansion {
    pub flags: Vec<Flag>,
    /// `=` and `==`. Without either, an option decides, as for the next two.
    pub splits: Option<bool>,
    /// `~` and `~~`
    pub globs: Option<bool>,
    /// `^` and `^^`
    pub distributes: Option<bool>,
    /// `#`
    pub counts: bool,
    /// `+`
    pub tests: bool,
    pub subject: Subject,
    /// Each is read as if in double quotes. Its flags and its comma count only once it is expanded.
    pub subscripts: Vec<Word>,
    pub operation: Option<Operation>,
}

impl Expansion {
    pub fn has(&self, letter: char) -> bool {
        self.flags.iter().any(|flag| flag.letter == letter)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Flag {
    pub letter: char,
    /// The `,` of `s:,:`. Of several, the first.
    pub argument: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub enum Subject {
    /// `${:-word}`
    #[default]
    Nothing,
    Name(String),
    /// `${${name%x}#y}`, `${"$(command)"}`
    Nested(Word),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Operation {
    /// A fallback, a trim, a replacement or a slice.
    AsInBash(ast::Operation),
    /// `::=`
    Assign(Word),
    /// `:#`
    Filter(Word),
    /// `:/`
    ReplaceWhole {
        pattern: Word,
        replacement: Word,
    },
    /// `:*` keeps the items that the named array has too, and `:|` the others.
    Compare {
        keeps_shared: bool,
        array: String,
    },
    Modifiers(Vec<Modifier>),
    /// One of bash's that is an error in zsh: `${!name}`, `${name,,}`, `${name@Q}`.
    Rejected,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Modifier {
    /// `:h`, `:t2`. No count is 0.
    Letter(char, usize),
    /// `:s/old/new/`, or with `all`, `:gs/old/new/`.
    Substitute { all: bool, old: String, new: String },
    /// One that repeats, or that depends on an earlier substitution.
    Other,
}
