//! What `:h`, `:t` and zsh's other modifiers make of a text.

use crate::effect::Cause;
use crate::eval::bash::Interpreter;
use crate::eval::bash::expand::operation::recase;
use crate::eval::bash::state::State;
use crate::syntax::Span;
use crate::syntax::bash::ast::Case;
use crate::syntax::bash::zsh::ast::Modifier;
use crate::world::mark::Marked;

impl Interpreter<'_> {
    pub(in crate::eval::bash) fn modified(
        &self,
        text: String,
        modifiers: &[Modifier],
        span: Span,
        state: &mut State,
    ) -> String {
        modifiers.iter().fold(text, |text, modifier| match text.unknown() {
            Some(id) => id.text(),
            None => self
                .modify(&text, modifier, span, state)
                .unwrap_or_else(|| self.unknown(span, Cause::Expression)),
        })
    }

    fn modify(&self, text: &str, modifier: &Modifier, span: Span, state: &mut State) -> Option<String> {
        let growth = if let Modifier::Substitute { all: true, new, .. } = modifier { new.len() } else { 1 };
        self.analysis.spend_on_text(64 + text.len().saturating_mul(growth)).then_some(())?;
        (!text.contains('\0')).then_some(())?;
        let trimmed = text.trim_end_matches('/');
        let (folder, name) = trimmed.rsplit_once('/').unwrap_or(("", trimmed));
        let extension = text.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'));
        Some(match modifier {
            Modifier::Letter('h', 0) => match folder.trim_end_matches('/') {
                _ if text.starts_with("//") => return None,
                "" if text.starts_with('/') => "/",
                "" => ".",
                folder => folder,
            }
            .to_owned(),
            Modifier::Letter('t', 0 | 1) => name.to_owned(),
            Modifier::Letter('r', _) => extension.map_or(text, |(root, _)| root).to_owned(),
            Modifier::Letter('e', _) => extension.map_or("", |(_, extension)| extension).to_owned(),
            Modifier::Letter('l', _) => recase(text, Case::Lower, true, None),
            Modifier::Letter('u', _) => recase(text, Case::Upper, true, None),
            Modifier::Letter('a' | 'A', _) if text.is_empty() => String::new(),
            Modifier::Letter('a', _) => self.process(state, span).absolute(text),
            Modifier::Letter('A', _) => {
                let process = self.process(state, span);
                process.real_path(&process.absolute(text))
            }
            Modifier::Letter('P', _) if !text.is_empty() && !text.ends_with('/') => {
                self.process(state, span).real_path(text)
            }
            Modifier::Letter('q' | 'Q', _) if needs_no_quotes(text) => text.to_owned(),
            Modifier::Substitute { all, old, new } if !text.has_hole() => {
                text.replacen(old, new, if *all { usize::MAX } else { 1 })
            }
            _ => return None,
        })
    }
}

pub fn needs_no_quotes(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_./-+,:@%".contains(c))
}
