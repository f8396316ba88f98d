//! `split` and `csplit`, which write as many numbered files as it takes.

use crate::machine::{Located, Process};
use crate::programs::options::Syntax;
use crate::programs::registry::Call;
use crate::world::view::Follow;

pub const SPLIT: Syntax = Syntax::new(
    "ablnCtp",
    &["suffix-length", "bytes", "lines", "number", "line-bytes", "additional-suffix", "filter", "separator"],
)
.abbreviated(&[]);
pub const CSPLIT: Syntax = Syntax::new("bfn", &["suffix-format", "prefix", "digits"]).abbreviated(&[]);

pub fn split(process: &mut Process, call: &Call) {
    if !call.has("", "filter") {
        let first =
            if call.has("dx", "numeric-suffixes") || call.has("", "hex-suffixes") { '0' } else { 'a' };
        let length = call.value("a", "suffix-length").and_then(|length| length.parse().ok()).unwrap_or(2);
        let ending = call.value("", "additional-suffix").unwrap_or_default();
        write_pieces(process, call.operands.get(1).unwrap_or(&"x"), first, length, ending);
    }
}

pub fn csplit(process: &mut Process, call: &Call) {
    if call.has("b", "suffix-format") {
        return process.may_lose_unseen();
    }
    let length = call.value("n", "digits").and_then(|length| length.parse().ok()).unwrap_or(2);
    write_pieces(process, call.value("f", "prefix").unwrap_or("xx"), '0', length, "");
}

/// The first pieces, `xaa` to `xaz`, are taken to be written. Whether a later one such as `xml` is reached is not known.
fn write_pieces(process: &mut Process, prefix: &str, first: char, length: usize, ending: &str) {
    process.analysis.needed_world();
    let (folder, start) = prefix.rsplit_once('/').unwrap_or((".", prefix));
    let Located::Found(found) = process.locate(&format!("{folder}/"), Follow::Always) else {
        return process.may_lose_unseen();
    };
    let present: Vec<_> =
        found.entries.iter().flat_map(|folder| process.children(folder).unwrap_or_default()).collect();
    for entry in present.iter().filter(|entry| !entry.is_folder()) {
        let Some(count) = entry.name().strip_prefix(start).and_then(|rest| rest.strip_suffix(ending)) else {
            continue;
        };
        if count.len() != length || !count.chars().all(|c| c.is_ascii_alphanumeric()) {
            continue;
        }
        let is_early = count.chars().rev().skip(1).all(|c| c == first)
            && count.ends_with(|c: char| c.is_ascii_digit() == first.is_ascii_digit());
        if is_early {
            process.maybe(|process| process.replace_entry(entry, false))
        } else {
            process.may_lose_unseen()
        }
    }
}
