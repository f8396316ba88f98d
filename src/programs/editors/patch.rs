//! `patch`, and the reading of a diff that it shares with `git apply`.

use crate::effect::{Reach, Stream};
use crate::machine::{Destination, Process, Transfer};
use crate::programs::escapes::{self, Escapes};
use crate::programs::file_use::output;
use crate::programs::options::Syntax;
use crate::programs::registry::Call;
use crate::world::mark::Marked;

const MAX_DIFF_BYTES: u64 = 4 << 20;

pub const SYNTAX: Syntax = Syntax::new(
    "pidoFrBDzYVg",
    &["strip", "input", "directory", "output", "fuzz", "reject-file", "prefix", "suffix", "ifdef"],
)
.abbreviated(&[]);

/// The names of one file before and after. `None` where it does not exist.
#[derive(Debug, PartialEq, Eq)]
struct Change {
    old: Option<String>,
    new: Option<String>,
    is_rename: bool,
}

pub fn patch(process: &mut Process, call: &Call) {
    if call.has("C", "dry-run") || call.has("", "check") {
        return;
    }
    let mut process = process.child();
    if let Some(folder) = call.value("d", "directory") {
        process.context.directory = process.absolute(folder).into();
    }
    match (call.value("o", "output"), call.operands.first()) {
        (Some("-"), _) => {}
        (Some(path), _) => output::write(&mut process, path, call.arguments),
        (None, Some(file)) => drop(process.maybe(|process| process.edit(file))),
        (None, None) => {
            let file = call.value("i", "input").filter(|file| *file != "-");
            let diff = file.map_or_else(|| process.input(), |file| process.contents(file));
            let strip = call.value("p", "strip").and_then(|count| count.parse().ok());
            apply(&mut process, &diff, strip, call.has("R", "reverse"));
        }
    }
}

/// Applies a diff in the current directory. `strip` is the number of `-p`; without it, folders may be dropped.
pub fn apply(process: &mut Process, diff: &Stream, strip: Option<usize>, reverse: bool) {
    process.analysis.needed_world();
    let text = process.text_on_disk(diff, MAX_DIFF_BYTES).unwrap_or_else(|| diff.text.to_string());
    if text.unknown().is_some() {
        process.may_lose_unseen();
    }
    process.analysis.spend_on_text(text.len());
    process.maybe(|process| {
        for Change { old, new, is_rename } in changes(&text) {
            let (old, new) = if reverse { (new, old) } else { (old, new) };
            // git's `rename` lines have no `a/` and `b/`.
            let strip = strip.map(|count| count.saturating_sub(usize::from(is_rename)));
            let [old, new] = [old, new].map(|name| name.map_or_else(Vec::new, |name| stripped(&name, strip)));
            match (old.first(), new.first()) {
                (Some(from), Some(path)) if is_rename => {
                    process.make_parents(path);
                    process.transfer(
                        Transfer::Move,
                        from,
                        Destination { path, inside: Some(false), replace: true },
                    );
                }
                (_, None) => old.iter().for_each(|path| _ = process.delete(path, Reach::Files)),
                _ => old
                    .iter()
                    .filter(|path| !new.contains(path))
                    .chain(&new)
                    .for_each(|path| _ = process.edit(path)),
            }
        }
    });
    process.changes.files.disturbed = true;
}

/// With no `-p`, GNU's patch takes only the last name, and BSD's the whole path.
fn stripped(name: &str, strip: Option<usize>) -> Vec<String> {
    let mut paths = match strip {
        Some(count) => Vec::from_iter(name.splitn(count.saturating_add(1), '/').nth(count)),
        None => [name].into_iter().chain(name.rsplit('/').next()).collect(),
    };
    paths.dedup();
    paths.into_iter().map(str::to_owned).collect()
}

/// Hunks are not counted, since the counts in a diff that an agent wrote are often wrong.
fn changes(diff: &str) -> Vec<Change> {
    const PAIRS: [(&str, &str); 3] = [("--- ", "+++ "), ("*** ", "--- "), ("rename from ", "rename to ")];
    let change = |(first, second): (&str, &str)| {
        let both = |(old, new): (&str, &str)| Some((first.strip_prefix(old)?, second.strip_prefix(new)?));
        let (old, new) = PAIRS.into_iter().find_map(both).filter(|(old, _)| !old.ends_with("****"))?;
        Some(Change { old: file_name(old), new: file_name(new), is_rename: first.starts_with("rename") })
    };
    // A binary file has no such lines, but its header names it.
    let binary =
        diff.split("diff --git ").filter(|part| part.contains("\nGIT binary patch")).filter_map(|part| {
            let name = file_name(&format!("b/{}", part.lines().next()?.rsplit_once(" b/")?.1));
            let new = name.clone().filter(|_| !part.contains("\ndeleted file mode"));
            Some(Change { old: name, new, is_rename: false })
        });
    diff.lines().zip(diff.lines().skip(1)).filter_map(change).chain(binary).collect()
}

/// `diff -N` gives a missing file its name and the first moment of 1970.
fn file_name(header: &str) -> Option<String> {
    let (name, date) = header.split_once('\t').unwrap_or((header.trim_end(), ""));
    if name == "/dev/null" || date.starts_with("1970-01-01") || date.starts_with("1969-12-31") {
        return None;
    }
    Some(match name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => escapes::decode(quoted, Escapes::C).0,
        None => name.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_name_the_files_that_change() {
        let diff = "--- a/x y\t2024-01-01\r\n+++ b/x y\t2024-01-01\r\n@@ -1 +1 @@\n--- a comment\n+z\n\
            --- \"a/\\355\\225\\234\"\n+++ /dev/null\n\
            diff --git a/p b/q\nrename from p\nrename to q\n\
            diff --git a/i.png b/i.png\nindex 1..2\nGIT binary patch\n";
        let change = |old: &str, new: Option<&str>, is_rename| Change {
            old: Some(old.to_owned()),
            new: new.map(str::to_owned),
            is_rename,
        };
        assert_eq!(
            changes(diff),
            [
                change("a/x y", Some("b/x y"), false),
                change("a/한", None, false),
                change("p", Some("q"), true),
                change("b/i.png", Some("b/i.png"), false),
            ]
        );
    }
}
