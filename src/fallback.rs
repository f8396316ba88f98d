//! Real PowerShell as a parser of last resort. It is asked to parse a text, never to run it, and its
//! answer is checked against that text before anyone relies on it.

mod answer;
mod process;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::{Duration, Instant};

use crate::syntax::powershell::ast::Script;

const TIME_PER_CALL: Duration = Duration::from_secs(3);
const TIME_IN_ALL: Duration = Duration::from_secs(9);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FallbackError {
    #[error("PowerShell is not installed, or did not start")]
    Unavailable,
    #[error("PowerShell did not answer in time")]
    TimedOut,
    #[error("PowerShell finds a syntax error too")]
    Syntax,
    #[error("PowerShell's answer does not fit the command")]
    BadAnswer,
    #[error("PowerShell would load other code just to parse the command")]
    LoadsCode,
}

/// Asks `pwsh`, or else `powershell`, from `PATH`. `started` is when the analysis began: its calls share a budget.
pub fn parse(text: &str, started: Instant) -> Result<Script, FallbackError> {
    if loads_code(text) {
        return Err(FallbackError::LoadsCode);
    }
    // Unit tests must not depend on what is installed.
    let program = process::on_path().filter(|_| !cfg!(test));
    parse_with(&program.ok_or(FallbackError::Unavailable)?, text, time_allowed(started.elapsed()))
}

fn time_allowed(spent: Duration) -> Duration {
    TIME_PER_CALL.min(TIME_IN_ALL.saturating_sub(spent))
}

fn parse_with(program: &Path, text: &str, limit: Duration) -> Result<Script, FallbackError> {
    if limit.is_zero() {
        return Err(FallbackError::TimedOut);
    }
    answer::checked(&process::ask(program, text, limit)?, text)
}

/// PowerShell's parser itself loads what `using module`, `using assembly` and DSC configurations name.
fn loads_code(text: &str) -> bool {
    let has =
        |word: &str| text.split(|c: char| !c.is_alphabetic()).any(|found| found.eq_ignore_ascii_case(word));
    has("configuration") || has("using") && (has("module") || has("assembly"))
}
