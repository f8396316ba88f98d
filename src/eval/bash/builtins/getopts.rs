//! `getopts`.

use super::Call;
use crate::effect::{Cause, Status};
use crate::eval::bash::state::{GETOPTS_POSITION, State};
use crate::eval::bash::variable::Held;
use crate::eval::bash::{Flow, Interpreter};
use crate::world::mark::Marked;

struct Found {
    /// `None` once the options have ended.
    letter: Option<char>,
    argument: Option<String>,
    index: usize,
    offset: usize,
}

pub(super) fn getopts(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let [letters, name, given @ ..] = call.arguments() else { return Flow::new(state, Status::Failure) };
    let arguments = if given.is_empty() { state.arguments(shell.analysis) } else { call.positional(given) };
    shell.analysis.spend(arguments.items.len() / 4);
    let words: Vec<&str> = arguments.items.values().map(|item| item.marked()).collect();
    let index = shell.lookup_text("OPTIND", call.span, &mut state).unwrap_or_else(|| "1".into());
    let offset = match state.pick(shell.analysis, GETOPTS_POSITION) {
        Held::Text(ref position) if let Some(position) = position.exact() => Some(
            position.strip_prefix(&format!("{index} ")).and_then(|offset| offset.parse().ok()).unwrap_or(1),
        ),
        Held::Text(_) => None,
        _ => Some(1),
    };
    let place = index
        .exact()
        .and_then(|index| index.parse().ok())
        .zip(offset)
        .filter(|_| !arguments.is_partial && letters.is_exact() && !letters.starts_with('-'));
    let found = place.and_then(|(index, offset)| next(letters, &words, index, offset));
    // zsh counts words differently, and has an `OPTIND` for each function.
    let is_followed = |found: &Found| {
        !state.options.is_zsh()
            || found.letter.is_none()
                && found.index == 1
                && !words.first().is_some_and(|word| word.starts_with(['-', '+']))
    };
    let Some(found) = found.filter(is_followed) else {
        let unknown = shell.unknown(call.span, Cause::Output("getopts".into()));
        [name, "OPTARG", GETOPTS_POSITION]
            .into_iter()
            .for_each(|name| state.hold(name, Held::text(&unknown)));
        state.hold("OPTIND", Held::text(&shell.show_number(None, call.span)));
        return Flow::new(state, Status::Either);
    };
    if state.options.is_zsh() {
        return Flow::new(state, Status::Failure);
    }
    state.hold("OPTIND", Held::text(&found.index.to_string()));
    state.hold(GETOPTS_POSITION, Held::text(&format!("{} {}", found.index, found.offset)));
    state.hold("OPTARG", found.argument.as_deref().map_or(Held::Unset, Held::text));
    match shell.set_text(name, found.letter.unwrap_or('?').to_string(), call.span, &mut state) {
        Ok(()) => Flow::new(state, found.letter.is_some().into()),
        Err(abort) => shell.abort(state, abort),
    }
}

/// `None` if it cannot be told.
fn next(letters: &str, words: &[&str], index: usize, offset: usize) -> Option<Found> {
    let ended = |index| Some(Found { letter: None, argument: None, index, offset: 1 });
    let word = match words.get(index.checked_sub(1)?) {
        None => {
            return words
                .last()
                .is_none_or(|last| last.unknown().is_none())
                .then(|| ended(words.len() + 1))?;
        }
        Some(word) if word.unknown().is_some() && !word.starts_with(|c: char| c.is_ascii() && c != '-') => {
            return None;
        }
        Some(&"--") => return ended(index + 1),
        Some(word) if !word.starts_with('-') || *word == "-" => return ended(index),
        Some(word) => word,
    };
    let letter = word.get(offset..)?.chars().next().filter(char::is_ascii)?;
    let rest = word.get(offset + 1..)?;
    let found = |letter, argument: Option<String>, (index, offset)| {
        Some(Found { letter: Some(letter), argument, index, offset })
    };
    let onward = if rest.is_empty() { (index + 1, 1) } else { (index, offset + 1) };
    let silent_argument = letters.starts_with(':').then(|| letter.to_string());
    match letters.split_once(letter).filter(|_| letter != ':').map(|(_, after)| after.starts_with(':')) {
        None => found('?', silent_argument, onward),
        Some(false) => found(letter, None, onward),
        Some(true) if !rest.is_empty() => found(letter, Some(rest.to_owned()), (index + 1, 1)),
        Some(true) => match words.get(index) {
            Some(argument) => found(letter, Some((*argument).to_owned()), (index + 2, 1)),
            None => found(if silent_argument.is_some() { ':' } else { '?' }, silent_argument, onward),
        },
    }
}
