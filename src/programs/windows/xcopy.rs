//! `xcopy`.

use super::native_argument;
use crate::effect::{Exit, Status};
use crate::machine::{Destination, Process, Transfer};
use crate::world::spelling::wildcard::has_wildcard;
use crate::world::spelling::{PathStyle, with_name};

pub fn xcopy(process: &mut Process, arguments: &[String]) -> Exit {
    process.analysis.needed_world();
    process.context.style = PathStyle::Windows;
    let is_switch = |word: &String| word.starts_with('/') && (word.len() <= 3 || word.contains(':'));
    let (switches, paths): (Vec<_>, Vec<_>) =
        arguments.iter().map(|argument| native_argument(process, argument)).partition(is_switch);
    let only_lists = switches.iter().any(|switch| switch.eq_ignore_ascii_case("/l"));
    let Some(source) = paths.first().filter(|_| !only_lists) else { return Status::Either.into() };
    let path = paths.get(1).map_or(".", String::as_str);
    let is_wildcard = has_wildcard(source);
    let into_folder =
        is_wildcard || path.ends_with(['\\', '/']) || process.is_folder(source) == Status::Success;
    if into_folder {
        process.make_folder(path, true);
    }
    let sources = match process.is_folder(source) {
        Status::Success => process.matching_paths(&with_name(source, "*")),
        _ if is_wildcard => process.matching_paths(source),
        _ => vec![source.clone()],
    };
    // Its many filters are not followed, so each copy is only a possibility.
    process.maybe(|process| {
        for source in &sources {
            process.transfer(Transfer::CopyTree, source, Destination { path, inside: None, replace: true });
        }
    });
    Status::Either.into()
}
