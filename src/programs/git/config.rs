//! The verbs about settings and remotes: `config`, `remote` and `ls-remote`.

use super::invocation::Invocation;
use super::syntax;
use crate::effect::Exit;
use crate::machine::Setting;
use crate::machine::journal::action::Action;
use crate::world::git::normal_key;

/// A setting that is made here holds for the steps that follow.
pub fn config(git: &mut Invocation, arguments: &[String]) -> Exit {
    const SCOPES: &[&str] = &["global", "local", "system", "worktree", "bool"];
    const READING: &[&str] =
        &["list", "get", "get-all", "get-regexp", "show-origin", "show-scope", "name-only"];
    let (verb, rest) = match arguments.split_first() {
        Some((verb, rest)) if matches!(verb.as_str(), "get" | "list" | "set" | "unset") => {
            (verb.as_str(), rest)
        }
        _ => ("", arguments),
    };
    let parsed = syntax("f", &["file", "type"], &["get", "unset"]).up_to_operand().parse(rest);
    let has_only = |letters, longs: &[&str]| parsed.has_only(letters, &[SCOPES, longs].concat());
    let unsets = verb == "unset" || parsed.has("", "unset") || parsed.has("", "unset-all");
    let (key, setting) = match (verb, parsed.operands.as_slice()) {
        (_, [key, ..]) if unsets && has_only("", &["unset", "unset-all", "all"]) => (key, Setting::Unset),
        ("" | "set", [key, value]) if has_only("", &["add", "replace-all", "type"]) => {
            (key, Setting::Text((*value).into()))
        }
        (_, operands) => {
            let reads = matches!((verb, operands), ("get" | "list", _) | ("", []))
                || matches!((verb, operands), ("", [key]) if key.contains('.'));
            return git.only_looking(reads && has_only("lz", READING), arguments);
        }
    };
    // Once it is unset in one file, another file's value may hold.
    let in_doubt = setting == Setting::Unset;
    git.process.maybe_if(in_doubt, |process| process.changes.git.set(normal_key(key), setting));
    git.printing(arguments)
}

pub fn remote(git: &mut Invocation, arguments: &[String]) -> Exit {
    let operands = syntax("", &[], &[]).parse(arguments).operands;
    if operands.first() == Some(&"update") {
        git.note(|_, _| Ok(Action::Fetch));
    }
    git.only_looking(matches!(operands.as_slice(), [] | ["show" | "get-url", ..]), arguments)
}

/// `--upload-pack` names a program to run.
pub fn ls_remote(git: &mut Invocation, arguments: &[String]) -> Exit {
    let is_plain = syntax("", &[], &[]).parse(arguments).has_only("ht", &["heads", "tags", "refs", "symref"]);
    git.only_looking(is_plain, arguments)
}
