//! What each program does.

use super::rule::Rule;
use crate::effect::Conduct::{self, Changes, Looks, Unknown};
use crate::programs::registry;
use crate::world::mark::Marked;

pub fn find(name: &str) -> Option<Rule> {
    let name = match name.split_once('.') {
        Some(("mkfs", _)) => "mkfs",
        Some((stem, "cmd")) => stem,
        _ => name,
    };
    registry::find(name).map(|row| row.conduct)
}

pub fn cmd_builtin(name: &str, tail: &str) -> Conduct {
    match name {
        "copy" | "del" | "erase" | "md" | "mkdir" | "mklink" | "move" | "rd" | "rmdir" | "ren" | "rename" => {
            Changes
        }
        "assoc" | "ftype" if tail.contains('=') || !tail.is_exact() => Changes,
        "date" | "time" if !tail.trim().eq_ignore_ascii_case("/t") => Changes,
        "path" if !tail.trim().is_empty() => Unknown,
        _ => Looks,
    }
}
