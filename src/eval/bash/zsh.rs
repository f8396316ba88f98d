//! What zsh does and bash does not, apart from expansion.

mod assign;
pub mod builtins;
mod compound;
mod zmv;

use crate::effect::Source;
use crate::machine::Analysis;
use crate::machine::code::{Code, ZSH};
use crate::syntax::ParseError;
use crate::syntax::bash::ast::{Argument, Command, CommandKind, List, Part, PartKind, Word};
use crate::syntax::bash::{Dialect, parse_as, parse_leading_lines};

/// A text as one of the shells reads it.
pub struct Reading {
    pub dialect: Dialect,
    pub script: List,
    /// Set if the text cannot be read to its end by any shell that may get it.
    pub error: Option<ParseError>,
}

impl Reading {
    /// A host may hand a "bash" command to the person's zsh. Each reading then gets a way of its own.
    pub fn of(analysis: &Analysis, code: &Code, source: &Source) -> Self {
        let dialect =
            if code.options.iter().any(|option| option == ZSH) { Dialect::Zsh } else { Dialect::Bash };
        let (script, error) = parse_leading_lines(dialect, &source.text);
        let may_differ = dialect == Dialect::Bash
            && source.is_the_command()
            && analysis.environment.may_use_zsh()
            && !(error.is_none() && reads_the_same(&script));
        match may_differ.then(|| parse_as(Dialect::Zsh, &source.text)) {
            Some(Ok(script)) if analysis.either() => Self { dialect: Dialect::Zsh, script, error: None },
            Some(Ok(_)) => Self { dialect, script, error: None },
            _ => Self { dialect, script, error },
        }
    }
}

/// Programs with literal arguments do, which spares most commands a second walk of the disk.
fn reads_the_same(script: &List) -> bool {
    let mut pipelines = script.statements.iter().flat_map(|statement| {
        std::iter::once(&statement.first).chain(statement.rest.iter().map(|(_, pipeline)| pipeline))
    });
    pipelines.all(|pipeline| {
        pipeline.commands.iter().all(|command| is_plain(command, pipeline.commands.len() == 1))
    })
}

fn is_plain(command: &Command, is_alone: bool) -> bool {
    let CommandKind::Simple(simple) = &command.kind else { return false };
    let words: Option<Vec<&Word>> = simple
        .arguments
        .iter()
        .map(|argument| match argument {
            Argument::Word(word) => is_literal(&word.parts).then_some(word),
            Argument::Assignment(_) => None,
        })
        .collect();
    let is_program = match words.unwrap_or_default().iter().map(|word| word.as_bare()).collect::<Vec<_>>()[..]
    {
        [Some("cd"), Some(folder)] => is_alone && !folder.starts_with('-'),
        [Some(name), ..] => {
            super::builtins::find(name, Dialect::Zsh).is_none()
                && !matches!(name, "echo" | "repeat" | "foreach")
        }
        _ => false,
    };
    is_program
        && simple.assignments.is_empty()
        && command.redirects.iter().all(|redirect| is_literal(&redirect.target.parts))
        && command.redirects.iter().all(|redirect| redirect.target.as_bare().is_none_or(|text| !text.starts_with('!')))
        // zsh sends output to every file and pipe that is named for it.
        && command.redirects.iter().filter(|redirect| super::redirect::takes_output(redirect)).count() <= usize::from(is_alone)
}

fn is_literal(parts: &[Part]) -> bool {
    parts.iter().all(|part| match &part.kind {
        PartKind::Bare(text) => {
            text == "{}" || !text.contains(['*', '?', '[', '(', '{']) && !text.starts_with('=')
        }
        PartKind::DoubleQuoted(parts) => is_literal(parts),
        kind => matches!(kind, PartKind::Quoted(_)),
    })
}

/// Does an expression hold what bash's arithmetic lacks or reads otherwise: a fraction, a base, a function?
pub fn exceeds_integers(expression: &str) -> bool {
    let mut tokens = expression.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    let is_unusual = |token: &str| {
        let is_number = token.starts_with(|c: char| c.is_ascii_digit());
        // A variable that is assigned `0x10` keeps that base.
        let has_letters =
            token.contains(char::is_alphabetic) && (!token.starts_with("0x") || expression.contains('='));
        token.len() > 1 && token.ends_with('(')
            || is_number && (has_letters || token.len() > 19 || token.contains('_'))
    };
    let has_power = expression.contains("**")
        && (expression.contains(['&', '|', '^', '-'])
            || expression.contains("<<")
            || expression.contains(">>"));
    expression.contains(['.', '#']) || has_power || tokens.any(is_unusual)
}

/// To zsh, `010` is ten.
pub fn without_octals(expression: &str) -> String {
    let tokens = expression.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    let decimal = |mut token: &str| {
        while let Some(rest) =
            token.strip_prefix('0').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        {
            token = rest;
        }
        token.to_owned()
    };
    tokens.map(decimal).collect()
}
