//! What the three languages have in common. Statements and the targets of assignments are expressions too.

use serde::Serialize;

use crate::syntax::Span;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Kind {
    Text(String),
    Number(i64),
    /// A JavaScript regular expression, and its flags.
    Regex(String, String),
    /// Perl's names keep their sigil.
    Name(String),
    /// A module, or something in one, by its dotted name.
    Import(String),
    /// `from module import *`
    ImportAll(String),
    /// The pieces of an interpolated string.
    Template(Vec<Node>),
    List(Vec<Node>),
    /// A field whose key is computed has `None`.
    Record(Vec<(Option<String>, Node)>),
    /// `*list` and `...list`
    Spread(Box<Node>),
    /// `name=value` among the arguments of a Python call.
    Keyword(String, Box<Node>),
    Chain(Box<Node>, Vec<Link>),
    /// Folded from the left.
    Operation(Box<Node>, Vec<(Operator, Node)>),
    /// The value of any one of these, each of which may or may not be evaluated.
    Either(Vec<Node>),
    /// Code that starts, but may be left at any point: the body of a `try`.
    Attempt(Box<Node>),
    /// Conditions, each with its body. A final `else` has no condition.
    If(Vec<Arm>),
    /// JavaScript's, where an arm runs on into the next. `default` has no test.
    Switch(Box<Node>, Vec<Arm>),
    Logic(Logic, Vec<Node>),
    Not(Box<Node>),
    Compare(Box<Node>, Comparison, Box<Node>),
    Jump(Jump),
    /// JavaScript's braces: what `let` and `const` declare in them ends with them.
    Block(Box<Node>),
    /// The target of a `var`, which belongs to the whole function.
    Hoisted(Box<Node>),
    Assign {
        target: Box<Node>,
        value: Box<Node>,
        /// It makes a variable of the running function, even if an outer one has that name.
        declares: bool,
    },
    Function(Function),
    Class {
        /// It has a base class, which may hold more.
        is_derived: bool,
        /// One that has no plain name, such as a getter, has `None`.
        members: Vec<(Option<String>, Node)>,
    },
    Return(Box<Node>),
    Yield(Box<Node>),
    /// One after another. Its value is the last one's.
    Sequence(Vec<Node>),
    /// A loop or a comprehension. Its value is a list of the body's values.
    Loop {
        /// The target and the source. A `while` has neither.
        each: Option<Box<(Node, Node)>>,
        /// A comprehension's `if`.
        filter: Option<Box<Node>>,
        body: Box<Node>,
    },
    /// Anything else. Its parts are evaluated, and its value is not known.
    Opaque(Vec<Node>),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Arm {
    pub test: Option<Node>,
    pub body: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Logic {
    And,
    Or,
    /// `??`
    Coalesce,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Comparison {
    Equal,
    Less,
    Greater,
    In,
}

/// A way to leave the normal order of statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Jump {
    Continue,
    Break,
    Return,
    Throw,
    Exit,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Link {
    pub kind: LinkKind,
    /// From the start of the chain.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum LinkKind {
    Member(String),
    Index(Node),
    /// `[from:to]`, with plain numbers. One below zero counts from the end.
    Slice(i64, Option<i64>),
    Call(Vec<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Operator {
    /// `+`, and Perl's `.`
    Concatenate,
    /// `/`, which joins paths in Python.
    Slash,
    /// `%`, which formats text in Python.
    Percent,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Function {
    /// Targets. One with a default is an `Assign`.
    pub parameters: Vec<Node>,
    pub body: Box<Node>,
}

impl Node {
    pub fn as_name(&self) -> Option<&str> {
        if let Kind::Name(name) = &self.kind { Some(name) } else { None }
    }
}
