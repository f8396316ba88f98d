//! The ways in which people write a pattern, each turned into gitignore's own.

use crate::world::environment::Environment;

/// `{a,b}{c,d}...` doubles with each pair of braces.
const MAX_ALTERNATIVES: usize = 1024;

/// Variables that stand for the project's root.
const ROOT_VARIABLES: [&str; 3] = ["CLAUDE_PROJECT_DIR", "PWD", "workspaceFolder"];

/// Every pattern that `text` may mean. A name may really hold a brace or a backslash, so `text` itself is one of them.
pub fn readings(text: &str, environment: &Environment) -> Vec<String> {
    let mut spellings = vec![text.to_owned(), with_slashes(text)];
    spellings.extend(text.lines().map(str::to_owned));
    let mut readings: Vec<String> = Vec::new();
    for spelling in spellings {
        let spelling = with_variable(spelling.trim(), environment);
        for reading in alternatives(&spelling).into_iter().chain([spelling]) {
            if !reading.is_empty() && !readings.contains(&reading) {
                readings.push(reading);
            }
        }
    }
    readings
}

/// In JSON, the `\r` of `"data\raw"` is a control character, though its writer meant a folder.
fn with_slashes(text: &str) -> String {
    let slips = [('\\', "/"), ('\u{8}', "/b"), ('\u{c}', "/f"), ('\n', "/n"), ('\r', "/r"), ('\t', "/t")];
    slips.iter().fold(text.to_owned(), |text, (slip, meant)| text.replace(*slip, meant))
}

/// Replaces a leading `$HOME`, `${HOME}`, `$env:USERPROFILE`, `%USERPROFILE%` or the like.
fn with_variable(text: &str, environment: &Environment) -> String {
    let (first, rest) = text.split_at(text.find('/').unwrap_or(text.len()));
    let name = first.strip_prefix(['$', '%']).unwrap_or_default().trim_matches(['{', '}', '%']);
    let name = name.strip_prefix("env:").or(name.strip_prefix("Env:")).unwrap_or(name);
    let value = match name {
        _ if ["HOME", "USERPROFILE"].iter().any(|home| home.eq_ignore_ascii_case(name)) => {
            Some("~".to_owned())
        }
        _ if ROOT_VARIABLES.contains(&name) => Some(".".to_owned()),
        _ => environment.shared_name(name).and_then(|name| Some(environment.path(name)?.as_str().to_owned())),
    };
    value.map_or_else(|| text.to_owned(), |value| value + rest)
}

/// Expands `{a,b}`, innermost first.
fn alternatives(text: &str) -> Vec<String> {
    let (mut pending, mut done) = (vec![text.to_owned()], Vec::new());
    while let Some(text) = pending.pop().filter(|_| done.len() < MAX_ALTERNATIVES) {
        let innermost = text.rmatch_indices('{').find_map(|(at, _)| {
            let (inside, after) = text.get(at + 1..)?.split_once('}')?;
            inside.contains(',').then_some((text.get(..at)?, inside, after))
        });
        match innermost {
            Some((before, inside, after)) => {
                pending.extend(inside.split(',').map(|choice| [before, choice.trim(), after].concat()));
            }
            None => done.push(text),
        }
    }
    done
}
