//! The ways in which a program's arguments decide what it does.

use super::network;
use crate::effect::{Conduct, ResourceKind};
use crate::programs::options::{Name, Parsed, Syntax};
use crate::programs::verbs::Tool;

pub struct Reading<'a> {
    pub conduct: Conduct,
    /// As the command spells them.
    pub files: Vec<&'a str>,
    pub target: Option<Target>,
}

/// What a program destroys that is not a file.
pub struct Target {
    pub kind: ResourceKind,
    /// If the command names nothing, this is its verb, and `is_named` is false.
    pub name: String,
    pub is_named: bool,
    /// A setting with which it is there to be thrown away: `RAILS_ENV=test`. Empty if there is none.
    pub disposable_with: &'static str,
}

impl<'a> Reading<'a> {
    /// With no files, the program picks its own.
    pub fn edits(files: impl IntoIterator<Item = &'a str>) -> Self {
        Self { files: files.into_iter().collect(), ..Conduct::Edits.into() }
    }

    pub fn looks_if(only_looks: bool, otherwise: Conduct) -> Self {
        if only_looks { Conduct::Looks } else { otherwise }.into()
    }
}

impl From<Conduct> for Reading<'_> {
    fn from(conduct: Conduct) -> Self {
        Self { conduct, files: Vec::new(), target: None }
    }
}

/// Lists of options are as one types them, with blanks between: `-o --output`.
#[derive(Clone, Copy)]
pub enum Rule {
    Always(Conduct),
    /// It looks, unless it is given one of these options.
    LooksUnless(&'static str),
    /// It looks if it is given no other options than these, and no more operands.
    LooksWithin {
        flags: &'static str,
        valued: &'static str,
        operands: usize,
    },
    /// It looks if it is given one of these options, and changes something if not.
    LooksWith(&'static str),
    Verbs(&'static Tool),
    By(fn(&[String]) -> Reading),
    /// It sends what it is fed, and what else it does is not known.
    SendsInput,
    /// It does nothing but start other programs, which speak for themselves.
    Starts,
    /// Like `Starts`, but it only prints when it is given nothing to start.
    Env,
}

impl Rule {
    /// `None` if it depends on what the program starts.
    pub fn read(self, arguments: &[String], is_fed: bool) -> Option<Reading<'_>> {
        Some(match self {
            Self::Always(conduct @ (Conduct::Looks | Conduct::Destroys)) => return Some(conduct.into()),
            _ if matches!(arguments, [only] if only == "--version" || only == "--help") => {
                Conduct::Looks.into()
            }
            Self::Env if arguments.is_empty() => Conduct::Looks.into(),
            Self::Starts | Self::Env => return None,
            Self::Always(conduct) => conduct.into(),
            Self::LooksUnless(options) => {
                Reading::looks_if(!has_option(arguments, options), Conduct::Changes)
            }
            Self::LooksWith(options) => {
                let parsed = Syntax::FLAGS.up_to_operand().parse(arguments);
                Reading::looks_if(!parsed.options.is_empty() && has_only(&parsed, options), Conduct::Changes)
            }
            Self::LooksWithin { flags, valued, operands } => {
                let parsed = Syntax::new(valued, &[]).parse(arguments);
                let is_known = |name| Name::is_among(name, flags) || Name::is(name, valued, "");
                let is_within = parsed.options.iter().all(|(name, _)| is_known(*name))
                    && parsed.operands.len() <= operands
                    && !parsed.operands.iter().any(|operand| operand.contains('*'));
                Reading::looks_if(is_within, Conduct::Changes)
            }
            Self::Verbs(tool) => tool.read(arguments)?,
            Self::By(read) => read(arguments),
            Self::SendsInput => network::remote_shell(is_fed).into(),
        })
    }
}

pub fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

pub fn has_only(parsed: &Parsed, options: &str) -> bool {
    parsed.options.iter().all(|(name, _)| name.is_among(options))
}

/// Could a word be one of these options: alone, in a cluster, with a value or abbreviated? Values are not told
/// from options, so it errs towards yes.
pub fn has_option(arguments: &[String], options: &str) -> bool {
    let is_it = |word: &str, option: &str| {
        let name = word.split('=').next().unwrap_or(word);
        match (option.strip_prefix('-'), name.strip_prefix('-')) {
            _ if option.starts_with("--") => name.len() > 2 && option.starts_with(name),
            (Some(letter), Some(cluster)) if letter.len() == 1 => {
                !cluster.starts_with('-') && cluster.contains(letter)
            }
            _ => name == option,
        }
    };
    arguments.iter().any(|word| options.split_ascii_whitespace().any(|option| is_it(word, option)))
}
