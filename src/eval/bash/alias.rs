//! Aliases. One applies only on later lines and in some shells, so a name may always mean itself too.

use std::ops::Bound::{Included, Unbounded};

use super::builtins::Call;
use super::options::Opt;
use super::state::{Definition, State};
use super::{Flow, Interpreter};
use crate::effect::{Cause, Join, OneOf, Status};
use crate::machine::code::{Code, Language};
use crate::programs::options::Syntax;
use crate::syntax::Span;
use crate::syntax::bash::ast::{Argument, Command, CommandKind, Simple};
use crate::syntax::bash::{Dialect, parse_as};

/// Each is a prefix of keys among the functions.
const FIRST_WORD: &str = "alias ";
const ANY_WORD: &str = "alias -g ";

pub fn may_apply(name: &str, state: &State) -> bool {
    !state.functions.is_empty() && state.functions.contains_key(&*[FIRST_WORD, name].concat())
}

fn has_aliases(state: &State) -> bool {
    let first = state.functions.range::<_, str>((Included(FIRST_WORD), Unbounded)).next();
    first.is_some_and(|(key, _)| key.starts_with(FIRST_WORD))
}

fn is_one_simple_command(text: &str, dialect: Dialect) -> bool {
    parse_as(dialect, text).is_ok_and(|script| match script.statements.as_slice() {
        [] => true,
        [only] => {
            only.rest.is_empty()
                && !only.background
                && !only.first.negated
                && matches!(only.first.commands.as_slice(), [Command { kind: CommandKind::Simple(_), .. }])
        }
        _ => false,
    })
}

/// A function keeps the aliases that it was defined with, so a new one only adds a possibility.
pub(super) fn alias(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let parsed = Syntax::FLAGS.up_to_operand().parse(call.arguments());
    let definitions: Vec<_> = parsed.operands.iter().filter_map(|operand| operand.split_once('=')).collect();
    for (name, text) in &definitions {
        // zsh's `alias -s md=less` runs for each command that ends in `.md`.
        if parsed.has("s", "") {
            shell.unfollowed_code(text, call.span, &mut state);
        }
        let key = [if parsed.has("g", "") { ANY_WORD } else { FIRST_WORD }, name].concat();
        let before =
            state.functions.get(&*key).cloned().unwrap_or_else(|| OneOf::just(Definition::Undefined));
        let alias = Definition::Text((*text).into(), shell.site(call.span));
        state.functions.insert(key.into(), before.join(OneOf::just(alias)));
    }
    let is_plain = |(name, _): &&(&str, &str)| {
        name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) && !name.is_empty()
    };
    match definitions.iter().filter(is_plain).count() {
        count @ 1.. if count == call.arguments().len() => Flow::new(state, Status::Success),
        _ => shell.unfollowed_output(call, state),
    }
}

impl Interpreter<'_> {
    /// An alias such as `a='cd x; ls'` changes how the whole of `true || a` is parsed, which is not followed.
    pub(super) fn doubt_aliases_in(&self, line: Span, state: &mut State) {
        if !has_aliases(state) {
            return;
        }
        let written = line.slice(&self.source.text);
        let words = written.split(|c: char| c.is_whitespace() || ";&|()`".contains(c));
        let keys = words.flat_map(|word| [FIRST_WORD, ANY_WORD].map(|prefix| [prefix, word].concat()));
        let definitions = keys.filter_map(|key| state.functions.get(&*key)).flat_map(OneOf::possibilities);
        let texts: Vec<&str> = definitions
            .filter_map(|definition| match definition {
                Definition::Text(text, _) if self.analysis.spend(1 + text.len() / 8) => Some(&**text),
                _ => None,
            })
            .collect();
        if !texts.iter().all(|text| is_one_simple_command(text, state.options.dialect())) {
            self.unfollowed_code(&format!("{} {written}", texts.join(" ")), line, state);
            state.options.set(Opt::Unmodelled, Status::Success);
        }
    }

    /// Runs a command as its aliases rewrite it, or gives the state back if none applies on this way.
    pub(super) fn aliased(
        &mut self,
        command: &Command,
        simple: &Simple,
        mut state: State,
    ) -> Result<Flow, Box<State>> {
        if !has_aliases(&state) {
            return Err(Box::new(state));
        }
        let written = |span| self.site(span).text().to_owned();
        let mut words: Vec<String> =
            simple.assignments.iter().map(|assignment| written(assignment.span)).collect();
        let (mut used, mut is_first) = (Vec::new(), true);
        for argument in &simple.arguments {
            let (span, name) = match argument {
                Argument::Word(word) => (word.span, word.as_bare()),
                Argument::Assignment(assignment) => (assignment.span, None),
            };
            let prefixes = is_first.then_some(FIRST_WORD).into_iter().chain([ANY_WORD]);
            let mut keys = prefixes.filter_map(|prefix| Some([prefix, name?].concat()));
            let found = keys.find_map(|key| Some((state.functions.get(&*key)?.clone(), key)));
            is_first = false;
            match found.map(|(definitions, key)| (self.analysis.pick(&definitions), definitions, key)) {
                Some((Definition::Text(text, _), definitions, key)) => {
                    // Only the line's first word is looked up again below.
                    if !used.is_empty()
                        && text
                            .split_whitespace()
                            .next()
                            .is_some_and(|first| Some(first) != name && may_apply(first, &state))
                    {
                        words.push(self.unknown(span, Cause::Expression));
                    }
                    // After `alias sudo='sudo '`, the next word may be an alias too.
                    is_first = text.ends_with([' ', '\t']);
                    words.push(text.to_string());
                    used.push((key, definitions));
                }
                Some((Definition::TooMany, ..)) => return Ok(self.give_up()),
                _ => words.push(written(span)),
            }
        }
        if used.is_empty() {
            return Err(Box::new(state));
        }
        // An alias is not expanded again within itself.
        used.iter().for_each(|(key, _)| drop(state.functions.remove(&**key)));
        let code = Code::inline(Language::Bash, words.join(" "));
        Ok(self.scoped(
            |shell| {
                shell.redirected(command, state, |shell, state| shell.evaluate(code, command.span, state))
            },
            |_, state| {
                state
                    .functions
                    .extend(used.iter().map(|(key, definitions)| (key.as_str(), definitions.clone())))
            },
        ))
    }
}
