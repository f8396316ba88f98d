//! The bash syntax tree. A word is a list of parts, so quoting survives until expansion.

use std::rc::Rc;

use serde::Serialize;

use super::zsh;
use crate::syntax::Span;

/// Commands that run one after another: a whole script, or the body of a compound command.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct List {
    pub statements: Vec<Statement>,
    pub span: Span,
}

/// Pipelines joined by `&&` and `||`. The chain is flat, so its length adds no depth.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Statement {
    pub first: Pipeline,
    pub rest: Vec<(Connector, Pipeline)>,
    pub background: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Connector {
    And,
    Or,
}

/// The `time` keyword is dropped, and `|&` reads as `|`. A bare `!` or `time` has no commands.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pipeline {
    pub negated: bool,
    pub commands: Vec<Command>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Command {
    pub kind: CommandKind,
    pub redirects: Vec<Redirect>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum CommandKind {
    Simple(Simple),
    Group(List),
    Subshell(List),
    If {
        branches: Vec<Branch>,
        otherwise: Option<List>,
    },
    While {
        until: bool,
        branch: Branch,
    },
    /// Without `in`, `words` is `None`.
    For {
        name: String,
        words: Option<Vec<Word>>,
        body: List,
    },
    Select {
        name: String,
        words: Option<Vec<Word>>,
        body: List,
    },
    /// A clause that is left out is a word with no parts.
    ArithmeticFor {
        init: Word,
        condition: Word,
        step: Word,
        body: List,
    },
    Case {
        subject: Word,
        arms: Vec<CaseArm>,
    },
    /// `(( ))`. The word expands as if double-quoted; its text is then parsed as arithmetic.
    Arithmetic(Word),
    /// `[[ ]]`
    Test(Test),
    /// zsh may give several names, with blanks between them.
    Function {
        name: String,
        body: Rc<Command>,
    },
    Coproc(Box<Command>),
    Zsh(zsh::ast::Compound),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Branch {
    pub condition: List,
    pub body: List,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CaseArm {
    pub patterns: Vec<Word>,
    pub body: List,
    pub end: CaseEnd,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum CaseEnd {
    /// `;;`
    Break,
    /// `;&`
    FallThrough,
    /// `;;&`
    KeepMatching,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Argument {
    Word(Word),
    /// Only after `declare`, `typeset`, `local`, `export` and `readonly`, whose assignments are syntax.
    Assignment(Assignment),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assignment {
    pub name: String,
    pub index: Option<Word>,
    pub append: bool,
    pub value: Assigned,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Assigned {
    Scalar(Word),
    Array(Vec<Element>),
}

/// `value`, `[key]=value` or `[key]+=value` in an array literal.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Element {
    pub key: Option<Word>,
    pub append: bool,
    pub value: Word,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Redirect {
    pub descriptor: Option<Descriptor>,
    pub operator: RedirectOperator,
    /// For a heredoc, its body: one double-quoted part, or one quoted part if the delimiter was quoted.
    /// The tabs that `<<-` strips are gone.
    pub target: Word,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Descriptor {
    Number(u32),
    /// `{name}>file`
    Variable(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum RedirectOperator {
    /// `<`
    Read,
    /// `>` and `>|`
    Write,
    /// `>>`
    Append,
    /// `<>`
    ReadWrite,
    /// `<&`
    DuplicateInput,
    /// `>&`
    DuplicateOutput,
    /// `&>`
    WriteBoth,
    /// `&>>`
    AppendBoth,
    /// `<<` and `<<-`
    Heredoc,
    /// `<<<`
    HereString,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Test {
    pub kind: TestKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum TestKind {
    Word(Word),
    Unary { operator: String, operand: Word },
    Binary { left: Word, operator: String, right: Word },
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Word {
    pub parts: Vec<Part>,
    pub span: Span,
}

impl Word {
    /// The word's text, if it is one run of unquoted characters.
    pub fn as_bare(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part { kind: PartKind::Bare(text), .. }] => Some(text),
            _ => None,
        }
    }

    /// The word's text without its quotes, if it holds no `$` expansion.
    pub fn as_literal(&self) -> Option<String> {
        fn text(parts: &[Part]) -> Option<String> {
            let piece = |part: &Part| match &part.kind {
                PartKind::Bare(text) | PartKind::Quoted(text) => Some(text.clone()),
                PartKind::DoubleQuoted(parts) => text(parts),
                _ => None,
            };
            parts.iter().map(piece).collect()
        }
        text(&self.parts)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Part {
    pub kind: PartKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum PartKind {
    /// Unquoted text, in which `~`, braces, wildcards and extglob groups are still to be expanded.
    /// Two of these are never adjacent.
    Bare(String),
    /// Text that stands for itself: `'...'`, an escaped character, or the plain text within double quotes.
    Quoted(String),
    /// `$'...'`, with its escapes as written.
    AnsiC(String),
    /// `"..."` and `$"..."`. It holds no `Bare` part.
    DoubleQuoted(Vec<Part>),
    Parameter(Box<Parameter>),
    /// What zsh has in place of `Parameter`.
    Zsh(Box<zsh::ast::Expansion>),
    /// `$( )` and backticks.
    Command(List),
    /// `$(( ))` and `$[ ]`.
    Arithmetic(Word),
    /// `<( )`, and zsh's `=( )`.
    ProcessOutput(List),
    /// `>( )`
    ProcessInput(List),
    /// Text that bash only parses when it gets there, and then rejects: a bad `${ }`, or a syntax error in backticks.
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parameter {
    /// A variable, digits, or one of `@*#?-$!`.
    pub name: String,
    /// `${!name}`
    pub indirect: bool,
    pub index: Option<Index>,
    pub operation: Option<Operation>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Index {
    /// `[@]`
    Each,
    /// `[*]`
    Joined,
    One(Word),
}

/// Within double quotes, the word of a `Fallback` holds no `Bare` part; patterns and replacements still do.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Operation {
    /// `${#name}`
    Length,
    /// `${!name[@]}`
    Keys,
    /// `${!prefix*}` and `${!prefix@}`
    Names,
    /// With a colon, an empty value counts as unset.
    Fallback {
        kind: Fallback,
        colon: bool,
        word: Word,
    },
    /// `#`, `##`, `%`, `%%`
    Trim {
        end: End,
        longest: bool,
        pattern: Word,
    },
    Replace {
        which: Occurrence,
        pattern: Word,
        replacement: Word,
    },
    Slice {
        offset: Word,
        length: Option<Word>,
    },
    /// `^`, `^^`, `,`, `,,`, `~`, `~~`
    Case {
        to: Case,
        all: bool,
        pattern: Word,
    },
    /// `${name@Q}` and its kin.
    Transform(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Fallback {
    /// `-`
    Default,
    /// `=`
    Assign,
    /// `?`
    Fail,
    /// `+`
    Alternative,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum End {
    Front,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Occurrence {
    First,
    All,
    At(End),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Case {
    Upper,
    Lower,
    Toggle,
}
