//! Where zsh makes something else of the same text, and so deletes other files than bash would.

use super::builtins::{self, Call};
use super::state::State;
use super::variable::Held;
use super::{Flow, Interpreter};
use crate::effect::{Source, Status};
use crate::machine::Analysis;
use crate::syntax::bash::ast::{
    Argument, Command, CommandKind, List, Operation, Parameter, Part, PartKind, Word,
};

/// zsh's names for options that bash has too.
const OPTION_NAMES: [(&str, &str, bool); 5] = [
    ("globdots", "dotglob", true),
    ("nomatch", "failglob", true),
    ("nonomatch", "failglob", false),
    ("nullglob", "failglob", false),
    ("cshnullglob", "failglob", false),
];

/// Is this the way on which zsh runs the agent's command? There is always one on which bash does.
pub fn takes_over(analysis: &Analysis, source: &Source, script: &List) -> bool {
    source.is_the_command()
        && analysis.environment.may_use_zsh()
        && !reads_the_same(script)
        && analysis.either()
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
        [Some(name), ..] => builtins::find(name).is_none(),
        _ => false,
    };
    is_program
        && simple.assignments.is_empty()
        && command.redirects.iter().all(|redirect| is_literal(&redirect.target.parts))
}

fn is_literal(parts: &[Part]) -> bool {
    parts.iter().all(|part| match &part.kind {
        PartKind::Bare(text) => text == "{}" || !text.contains(['*', '?', '[', '(', '{']),
        PartKind::DoubleQuoted(parts) => is_literal(parts),
        kind => matches!(kind, PartKind::Quoted(_)),
    })
}

/// `setopt` and `unsetopt`.
pub fn setopt(_: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let (is_zsh, on) = (state.options.is_zsh(), call.name() == "setopt");
    for name in call.arguments().iter().filter(|_| is_zsh) {
        let name = name.replace('_', "").to_ascii_lowercase();
        state.options.set_named(&name, on);
        for (_, in_bash, agrees) in OPTION_NAMES.iter().filter(|(known, ..)| *known == name) {
            state.options.set_named(in_bash, on == *agrees);
        }
    }
    Flow::new(state, is_zsh.into())
}

/// Is it one of bash's builtins, or options to them, that zsh lacks?
pub fn lacks(call: Call) -> bool {
    let has = |letter| call.arguments().iter().any(|word| word.starts_with('-') && word.contains(letter));
    match call.name() {
        "shopt" | "mapfile" | "readarray" => true,
        "read" => has('a'),
        "declare" | "typeset" | "local" => has('n'),
        "export" => has('f'),
        _ => false,
    }
}

/// What it would have filled stays empty. Left unknown, that would stop commands that only bash will run.
pub fn refuse(call: Call, mut state: State) -> Flow {
    let assigned = call.simple.arguments.iter().filter_map(|argument| match argument {
        Argument::Assignment(assignment) => Some(assignment.name.as_str()),
        Argument::Word(_) => None,
    });
    for name in call.arguments().last().map(String::as_str).into_iter().chain(assigned) {
        if state.variable(name).held.only() == Some(&Held::Inherited) {
            state.hold(name, Held::Unset);
        }
    }
    Flow::new(state, Status::Failure)
}

/// `${!name}`, `${name,,}` and `${name@Q}` end the shell, or the `$( )` that they stand in.
pub fn rejects(parameter: &Parameter) -> bool {
    use Operation::{Case, Keys, Names, Transform};
    parameter.indirect || matches!(parameter.operation, Some(Keys | Names | Case { .. } | Transform(_)))
}

/// In `$files[1]` and `$file:h`, what follows the name belongs to it.
pub fn continues_parameter(parameter: &Part, next: &Part, source: &Source) -> bool {
    let is_modifier = |text: &str| {
        text.strip_prefix(':').is_some_and(|rest| rest.starts_with(['a', 'A', 'e', 'h', 'l', 'r', 't', 'u']))
    };
    let following = next.span.slice(&source.text);
    matches!(parameter.kind, PartKind::Parameter(_))
        && !parameter.span.slice(&source.text).ends_with('}')
        && (following.starts_with('[') || is_modifier(following))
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

/// A pattern in bash's terms. It may match more than zsh's does.
pub struct Glob {
    pub pattern: String,
    pub is_wider: bool,
    /// The qualifiers `D` and `N`.
    pub hidden: bool,
    pub may_be_empty: bool,
}

impl Glob {
    pub fn read(pattern: &str) -> Self {
        let qualified = pattern.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        let (plain, qualifiers) =
            qualified.filter(|(_, group)| !group.contains('|')).unwrap_or((pattern, ""));
        // Only `**/` reaches into subfolders.
        let flat = plain.strip_suffix('*').filter(|rest| *rest == "*" || rest.ends_with("/*"));
        Self {
            pattern: flat.unwrap_or(plain).to_owned(),
            is_wider: qualifiers.contains(|c| c != 'D' && c != 'N'),
            hidden: qualifiers.contains('D'),
            may_be_empty: qualifiers.contains('N'),
        }
    }
}
