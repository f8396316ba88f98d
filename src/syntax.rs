//! Text to tree. Nothing here does I/O or knows any program.

pub mod bash;
pub mod cmd;
#[cfg(any(test, feature = "unstable"))]
pub mod grammar;
pub mod inline;
pub mod just;
pub mod make;
pub mod powershell;
pub mod sql;

use serde::{Deserialize, Serialize};

/// The longest command that is read, in bytes.
pub const MAX_COMMAND_BYTES: usize = 4 << 20;

/// The most words, expansions and signs in one text. Each takes some hundred bytes in the tree, and more than
/// these could hardly be evaluated within the budget of steps.
pub const MAX_TOKENS: usize = 500_000;

/// The deepest nesting that is read. It is enforced before a tree is built, because dropping a tree recurses.
pub const MAX_DEPTH: usize = 64;

/// A language that commands are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(clippy::enum_variant_names, reason = "PowerShell is its name")]
pub enum Shell {
    /// Where the person's shell is zsh, a host may hand this to either.
    Bash,
    Zsh,
    PowerShell,
    Cmd,
}

/// A range of bytes in the parsed text, on character boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub fn slice(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or_default()
    }
}

impl From<std::ops::Range<usize>> for Span {
    fn from(range: std::ops::Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// Why a text has no tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum ParseError {
    #[error("syntax error at byte {}", .0.start)]
    Syntax(Span),
    #[error("nested more than {MAX_DEPTH} deep at byte {}", .0.start)]
    TooDeep(Span),
    #[error("longer than {MAX_COMMAND_BYTES} bytes or {MAX_TOKENS} tokens")]
    TooLong,
}

/// A text's tree as data, for people and tests to look at.
pub fn tree(shell: Shell, text: &str) -> Result<serde_json::Value, ParseError> {
    let tree = match shell {
        Shell::Bash => serde_json::to_value(bash::parse(text)?),
        Shell::Zsh => serde_json::to_value(bash::parse_as(bash::Dialect::Zsh, text)?),
        Shell::PowerShell => serde_json::to_value(powershell::parse(text)?),
        Shell::Cmd => serde_json::to_value(cmd::parse(text)?),
    };
    Ok(tree.unwrap_or_default())
}
