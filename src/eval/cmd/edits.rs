//! What a reference can do to a value: `%name:old=new%`, `%name:~1,2%` and `%~dpnx1`.

use crate::effect::Cause;
use crate::machine::Process;
use crate::world::mark::{Mark, Marked};
use crate::world::spelling::split_last_name;

/// The letters that may follow `%~`.
pub fn is_modifier(letter: char) -> bool {
    "fdpnxsatz".contains(letter.to_ascii_lowercase())
}

/// Applies what follows the colon. `None` if the result cannot be told.
pub fn edited(value: &str, edit: &str) -> Option<String> {
    if let Some(id) = value.unknown() {
        return Some(id.text());
    }
    match edit.strip_prefix('~') {
        // Part of a hole is a hole.
        Some(_) if value.chars().all(|c| matches!(Mark::of(c), Some(Mark::Hole(..)))) => {
            Some(value.to_owned())
        }
        Some(range) => substring(value, range).filter(|_| value.is_exact()),
        None => edit.split_once('=').and_then(|(old, new)| replaced(value, old, new)),
    }
}

fn substring(value: &str, range: &str) -> Option<String> {
    let count = value.chars().count();
    let number = |text: &str| if text.is_empty() { Some(0) } else { text.trim().parse::<isize>().ok() };
    let place =
        |from: usize, offset: isize| if offset < 0 { count } else { from }.saturating_add_signed(offset);
    let (start, length) =
        range.split_once(',').map_or((range, None), |(start, length)| (start, Some(length)));
    let start = place(0, number(start)?);
    let end = length.map_or(Some(count), |length| Some(place(start, number(length)?)))?;
    Some(value.chars().take(end).skip(start).collect())
}

/// Ignores case. `*old` stands for everything up to and including the first `old`.
fn replaced(value: &str, old: &str, new: &str) -> Option<String> {
    let needle = old.strip_prefix('*').unwrap_or(old).to_ascii_lowercase();
    let lowered = value.to_ascii_lowercase();
    let could_outgrow_a_command = value.len().saturating_mul(new.len()) > crate::syntax::MAX_COMMAND_BYTES;
    if needle.is_empty() || !needle.is_exact() || could_outgrow_a_command {
        return None;
    }
    let mut result = String::new();
    let mut copied = 0;
    for (at, _) in lowered.match_indices(&needle) {
        if old.starts_with('*') {
            return Some([new, value.get(at + needle.len()..)?].concat());
        }
        result.extend([value.get(copied..at)?, new]);
        copied = at + needle.len();
    }
    Some(result + value.get(copied..)?)
}

/// Takes the quotes off a parameter or a loop variable, and then the parts of its path that `letters` name.
pub fn modified(process: &Process, value: &str, letters: &str) -> String {
    let value = value.strip_prefix('"').map_or(value, |rest| rest.strip_suffix('"').unwrap_or(rest));
    let letters = letters.to_ascii_lowercase();
    if letters.is_empty() || value.is_empty() {
        return value.to_owned();
    }
    // Attributes, time and size.
    if letters.contains(['a', 't', 'z']) {
        return process.unknown(Cause::Expression).text();
    }
    let mut path = process.absolute(&value.replace('"', ""));
    if path.unknown().is_some() {
        return path;
    }
    if value.ends_with(['\\', '/']) && !path.ends_with(['\\', '/']) {
        path.push('\\');
    }
    if !letters.contains(['d', 'p', 'n', 'x']) {
        return path;
    }
    let (folder, name) = split_last_name(&path);
    let (drive, folder) = folder.split_at(if folder.get(1..2) == Some(":") { 2 } else { 0 });
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let parts = [('d', drive), ('p', folder), ('n', stem), ('x', extension)];
    parts.into_iter().filter(|(letter, _)| letters.contains(*letter)).map(|(_, part)| part).collect()
}
