//! `fd`, which may run a command on what it finds. It is taken to find ignored files too.

use crate::effect::{Cause, Exit};
use crate::machine::Process;
use crate::programs::options::{Parsed, Syntax};
use crate::world::mark::Marked;

const SYNTAX: Syntax = Syntax::new("deEjt", &["extension", "exclude", "max-depth", "threads", "type"]);
/// The letters that take no value, and so may stand before `x` in one word.
const FLAGS: &str = "0HILFaglpsiu";
const PLACEHOLDERS: [&str; 5] = ["{}", "{/}", "{//}", "{.}", "{/.}"];

pub fn fd(process: &mut Process, arguments: &[String]) -> Exit {
    let (mut own, mut commands) = (Vec::new(), Vec::new());
    for part in arguments.split(|word| word == ";") {
        let (before, command) =
            part.split_at(part.iter().position(|word| starts_command(word)).map_or(part.len(), |at| at + 1));
        own.extend_from_slice(before);
        commands.extend((!command.is_empty()).then_some(command));
    }
    let search = as_find(&SYNTAX.parse(&own));
    for command in commands {
        let has = |slot: &&str| command.iter().any(|word| word.contains(slot));
        let command =
            [command, &Vec::from_iter((!PLACEHOLDERS.iter().any(has)).then(|| "{}".to_owned()))].concat();
        let argv = match search.as_ref().filter(|_| !PLACEHOLDERS.iter().skip(1).any(has)) {
            Some(search) => [search, &["-exec".to_owned()][..], &command, &[";".to_owned()]].concat(),
            None => {
                let found = process.unknown(Cause::Output("fd".into())).text();
                let filled =
                    |word: String| PLACEHOLDERS.iter().fold(word, |word, slot| word.replace(slot, &found));
                command.into_iter().map(filled).collect()
            }
        };
        process.maybe(|process| process.spawn(&argv));
    }
    process.unknown_output("fd", arguments)
}

fn starts_command(word: &str) -> bool {
    let before = word.strip_prefix('-').and_then(|letters| letters.strip_suffix(['x', 'X']));
    matches!(word, "--exec" | "--exec-batch")
        || before.is_some_and(|flags| flags.chars().all(|c| FLAGS.contains(c)))
}

/// A `find` that finds at least as much. `None` for options and patterns that have no such translation.
fn as_find(parsed: &Parsed) -> Option<Vec<String>> {
    let known =
        ["exec-batch", "extension", "exclude", "glob", "hidden", "max-depth", "no-ignore", "threads", "type"];
    parsed.has_only("deEgHiIjstuxX", &known).then_some(())?;
    let (pattern, folders) = parsed.operands.split_first().unwrap_or((&"", &[]));
    let name = if parsed.has("g", "glob") { Some((*pattern).to_owned()) } else { as_wildcard(pattern) };
    let name = name.filter(|name| name.is_exact() && !name.is_empty() && !name.contains(['{', '/']))?;
    let mut words = [&["find", "-H"], folders, &["-mindepth", "1"]].concat();
    words.extend(parsed.value("d", "max-depth").into_iter().flat_map(|depth| ["-maxdepth", depth]));
    if !parsed.has("Hu", "hidden") {
        words.extend(["-name", ".*", "-prune", "-o"]);
    }
    match parsed.values("t", "type").collect::<Vec<_>>()[..] {
        ["f" | "file"] => words.extend(["-type", "f"]),
        ["d" | "dir" | "directory"] => words.extend(["-type", "d"]),
        ["l" | "symlink"] => words.extend(["-type", "l"]),
        _ => {}
    }
    let endings: Vec<String> = parsed
        .values("e", "extension")
        .map(|ending| format!("*.{}", ending.trim_start_matches('.')))
        .collect();
    words.extend(["-iname", &name, "(", if endings.is_empty() { "-true" } else { "-false" }]);
    words.extend(endings.iter().flat_map(|ending| ["-o", "-iname", ending]).chain([")"]));
    Some(words.into_iter().map(str::to_owned).collect())
}

/// For a regular expression that is no more than a piece of a name.
fn as_wildcard(pattern: &str) -> Option<String> {
    let (start, rest) = pattern.strip_prefix('^').map_or(("*", pattern), |rest| ("", rest));
    let (end, rest) = rest.strip_suffix('$').map_or(("*", rest), |rest| ("", rest));
    let piece = rest.split(r"\.").map(|run| run.replace('.', "?")).collect::<Vec<_>>().join(".");
    let is_plain = !rest.contains('?') && piece.chars().all(|c| c.is_alphanumeric() || "_-.? ".contains(c));
    is_plain.then(|| [start, &piece, end].concat())
}
