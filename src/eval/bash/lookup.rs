//! Reading variables, the special ones included.

use std::rc::Rc;

use super::Interpreter;
use super::state::{ARGUMENTS, State};
use super::variable::{Array, Attributes, Held, Key};
use crate::effect::{Cause, Status};
use crate::machine::Variables;
use crate::programs::coreutils::condition;
use crate::syntax::Span;
use crate::world::mark::{Hole, Mark, UnknownId};
use crate::world::path::Flavor;
use crate::world::text::Text;

/// Numbers that stay the same throughout a command. Each has a hole of its own.
const STEADY_NUMBERS: &[&str] = &["$", "!", "PPID", "UID", "EUID", "SHLVL"];
const FIRST_STEADY_SERIAL: usize = 2;

pub const CHANGING_NUMBERS: &[&str] = &["RANDOM", "SRANDOM", "SECONDS", "BASHPID", "LINENO", "EPOCHSECONDS"];

/// What a new shell sets, whatever the environment has.
const DEFAULTS: &[(&str, Option<&str>)] = &[
    ("IFS", Some(" \t\n")),
    ("OPTIND", Some("1")),
    ("0", Some("bash")),
    ("BASH_SOURCE", None),
    ("GLOBIGNORE", None),
    ("CDPATH", None),
    ("@", None),
    (super::state::DIRECTORY_STACK, None),
];

impl Interpreter<'_> {
    /// Never `Held::Inherited`.
    pub(super) fn lookup(&self, name: &str, span: Span, state: &mut State) -> Held {
        let name = self.referent(name, state);
        match state.pick(self.analysis, &name) {
            _ if state.variable(&name).attributes.has(Attributes::UNMODELLED) => {
                Held::text(&self.unknown(span, Cause::Expression))
            }
            Held::Inherited if matches!(&*name, "PIPESTATUS" | "pipestatus") => {
                Held::Array(Array { is_partial: true, ..Array::of([self.show_number(None, span)]) })
            }
            // `SECONDS=0` only restarts the count.
            Held::Text(_) if CHANGING_NUMBERS.contains(&&*name) => Held::text(&self.show_number(None, span)),
            Held::Inherited => self.untouched(&name, span, state).map_or(Held::Unset, Held::Text),
            held => held,
        }
    }

    pub(super) fn lookup_text(&self, name: &str, span: Span, state: &mut State) -> Option<Text> {
        match self.lookup(name, span, state) {
            Held::Text(text) => Some(text),
            Held::Array(array) => {
                let first = if matches!(array.items.get_min(), Some((Key::Name(_), _))) {
                    Key::Name("0".into())
                } else {
                    Key::Index(0)
                };
                self.element(&array, Some(first), span)
            }
            Held::Unset | Held::Inherited => None,
        }
    }

    /// The variable that a name stands for, through any `declare -n`.
    pub(super) fn referent(&self, name: &str, state: &mut State) -> Rc<str> {
        const MAX_REFERENCES: usize = 8;
        if state.options.is_zsh() {
            return if name == "argv" { ARGUMENTS } else { name }.into();
        }
        let mut name: Rc<str> = name.into();
        for _ in 0..MAX_REFERENCES {
            let is_reference = state.variable(&name).attributes.has(Attributes::REFERENCE);
            match is_reference.then(|| state.pick(self.analysis, &name)) {
                Some(Held::Text(target)) if !target.is_empty() => name = target.marked().into(),
                _ => return name,
            }
        }
        // They go round in a circle.
        UnknownId::TOO_MANY.text().into()
    }

    /// The agent's own shell has arguments that we cannot see.
    pub(super) fn has_unknown_arguments(&self, state: &State) -> bool {
        self.is_outermost && state.variable(ARGUMENTS).held.only() == Some(&Held::Inherited)
    }

    fn untouched(&self, name: &str, span: Span, state: &mut State) -> Option<Text> {
        let number = |hole: char| Some(hole.to_string().into());
        let name = match name {
            "0" if state.options.is_zsh() => return Some("zsh".into()),
            "IFS" if state.options.is_zsh() => return Some(" \t\n\0".into()),
            "status" if state.options.is_zsh() => "?",
            // It is set only once a job has run in the background.
            "!" if !state.options.is_zsh()
                && !self.source.text.split("&&").any(|text| text.contains('&'))
                && self.analysis.either() =>
            {
                return None;
            }
            name => name,
        };
        if let Some((_, default)) = DEFAULTS.iter().find(|(known, _)| *known == name) {
            return default.map(Text::from);
        }
        if let Some(position) = STEADY_NUMBERS.iter().position(|known| *known == name) {
            return number(Mark::Hole(Hole::Number, (FIRST_STEADY_SERIAL + position) as u16).to_char());
        }
        let site = self.site(span);
        let inherited = |name| state.exported.get(self.analysis, &site, name);
        match name {
            _ if CHANGING_NUMBERS.contains(&name) => number(self.analysis.hole(&site, Hole::Number, 0)),
            "?" => {
                if state.status == Status::Either {
                    state.status = self.analysis.either().into();
                }
                number(if state.status == Status::Success { '0' } else { condition::NOT_ZERO.to_char() })
            }
            "PWD" => Some(self.logical_path(".", span, state).into()),
            // Git Bash makes it from the Windows profile.
            "HOME" if self.analysis.environment.flavor == Flavor::Windows => {
                let home = inherited("HOME")
                    .or_else(|| Variables::default().get(self.analysis, &site, "USERPROFILE"))?;
                Some(self.process(state, span).absolute(home.marked()).into())
            }
            _ => inherited(name),
        }
    }

    /// `key` is `None` where the subscript is not known.
    pub(super) fn element(&self, array: &Array, key: Option<Key>, span: Span) -> Option<Text> {
        let key = match key {
            Some(key) => Some(array.absolute(key)?),
            None => None,
        };
        let Some(key) = key.filter(|_| !array.is_partial) else {
            self.analysis.spend(array.items.len() / 4);
            return match self.analysis.choose(array.items.len() + 1) {
                Some(position) => array.items.values().nth(position).cloned(),
                None => Some(self.unknown(span, Cause::TooMany).into()),
            };
        };
        array.items.get(&key).or_else(|| array.open_end()).cloned()
    }
}
