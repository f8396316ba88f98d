//! Where in the command something happens.

use std::rc::Rc;

use crate::syntax::Span;

/// Whose code a text is. Code started by other code is at least as far down this list as its starter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SourceKind {
    /// The agent typed it, and can rewrite it.
    Command,
    /// A shell script that is new or changed. What is unknown in it asks, because a hint to rewrite the command
    /// would not help.
    Script,
    /// A Python, Node or Perl file that is new or changed. From here on, what is unknown only takes a checkpoint.
    Program,
    /// A committed script or program, a Makefile, a justfile, or a script in `package.json`.
    Tooling,
    /// What a tool has installed, such as a virtual environment's `activate`. It is read only for what it defines.
    Installed,
}

/// A text that is evaluated: the command, or code that it hands to another shell.
#[derive(Debug)]
pub struct Source {
    pub text: Rc<str>,
    pub kind: SourceKind,
    /// The step of the command that led here. `None` for the command itself.
    anchor: Option<Span>,
}

impl Source {
    pub fn command(text: Rc<str>) -> Rc<Self> {
        Rc::new(Self { text, kind: SourceKind::Command, anchor: None })
    }

    pub fn nested(text: Rc<str>, kind: SourceKind, started_at: &Site) -> Rc<Self> {
        Rc::new(Self {
            text,
            kind: kind.max(started_at.source.kind),
            anchor: Some(started_at.span_in_command()),
        })
    }

    pub fn is_the_command(&self) -> bool {
        self.anchor.is_none()
    }
}

#[derive(Clone, Debug)]
pub struct Site {
    pub source: Rc<Source>,
    pub span: Span,
}

impl Site {
    pub fn new(source: &Rc<Source>, span: Span) -> Self {
        Self { source: Rc::clone(source), span }
    }

    pub fn whole(source: &Rc<Source>) -> Self {
        Self::new(source, Span::new(0, source.text.len()))
    }

    pub fn text(&self) -> &str {
        self.span.slice(&self.source.text)
    }

    pub fn span_in_command(&self) -> Span {
        self.source.anchor.unwrap_or(self.span)
    }

    /// The same for each visit to one place, even where its text was parsed again.
    pub fn identity(&self) -> (Span, Span) {
        (self.span_in_command(), self.span)
    }
}
