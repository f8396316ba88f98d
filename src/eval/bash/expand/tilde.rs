//! Tilde expansion.

use super::split::Quoting;
use super::{Expansion, Tildes};
use crate::effect::{Cause, Status};
use crate::eval::bash::Interpreter;
use crate::eval::bash::assign::{is_name, split_subscript};
use crate::eval::bash::state::State;
use crate::syntax::Span;
use crate::world::view::Follow;

/// Where a run of unquoted text stands in its word.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub tildes: Tildes,
    pub is_first: bool,
    pub is_last: bool,
}

impl Interpreter<'_> {
    pub(super) fn expand_tildes(
        &self,
        text: &str,
        place: Place,
        bare: Quoting,
        span: Span,
        state: &mut State,
        into: &mut Expansion,
    ) {
        let assigned = text.split_once('=').filter(|(name, _)| {
            place.is_first
                && place.tildes == Tildes::AsInArgument
                && is_name(split_subscript(name.strip_suffix('+').unwrap_or(name)).0)
        });
        if let Some((name, _)) = assigned {
            into.push(format!("{name}="), bare);
        }
        let is_zsh = state.options.is_zsh();
        let at_colons = assigned.is_some() || place.tildes == Tildes::AsInAssignment;
        let ends_prefix = |c: char| c == '/' || c == ':';
        for (index, segment) in
            assigned.map_or(text, |(_, value)| value).split_inclusive(|c| at_colons && c == ':').enumerate()
        {
            let prefix =
                segment.strip_prefix('~').filter(|_| place.is_first || index > 0).and_then(|rest| match rest
                    .find(ends_prefix)
                {
                    Some(end) => rest.split_at_checked(end),
                    None => (place.is_last || is_zsh).then_some((rest, "")),
                });
            match prefix.and_then(|(user, rest)| Some((self.home_of(user, span, state)?, rest))) {
                // To zsh, what follows in `~"/a"` or `~$user` still belongs to the prefix.
                Some((_, "")) if !place.is_last => {
                    into.push(self.unknown(span, Cause::Expression), Quoting::Quoted)
                }
                Some((home, rest)) => {
                    into.push(home, Quoting::Quoted);
                    into.push(rest, bare);
                }
                None => into.push(segment, bare),
            }
        }
    }

    /// `None` if the text stays as it is.
    fn home_of(&self, user: &str, span: Span, state: &mut State) -> Option<String> {
        let unknown = || self.unknown(span, Cause::Variable(format!("~{user}").into()));
        let is_us = self.analysis.environment.variable("USER") == Some(user);
        let variable = match user {
            "+" => "PWD",
            "-" => "OLDPWD",
            // An entry of the directory stack.
            _ if user.parse::<i32>().is_ok() => return Some(unknown()),
            _ if user.is_empty() || is_us => "HOME",
            _ if !user.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')) => {
                return None;
            }
            // Editors leave files with such names. Otherwise it is a home that only the user database knows.
            _ => {
                let is_file = self
                    .process(state, span)
                    .test_path(&format!("~{user}"), Follow::Never, |_| Status::Success);
                return (is_file != Status::Success).then(unknown);
            }
        };
        // Without HOME, bash asks the user database.
        Some(self.lookup_text(variable, span, state).map_or_else(unknown, |home| home.to_string()))
    }
}
