//! The verbs whose output is known, since commands build paths from it: `rev-parse` and `ls-files`.

use super::invocation::{Invocation, Obstacle, Place};
use super::model::Model;
use super::syntax;
use crate::effect::{Exit, Join, Status, Stream};
use crate::machine::journal::action::Untracked;
use crate::machine::journal::pathspec::Pathspec;
use crate::programs::options::Parsed;
use crate::world::mark;
use crate::world::path::AbsPath;

pub fn rev_parse(git: &mut Invocation, arguments: &[String]) -> Exit {
    let answer: fn(&Place) -> Option<String> =
        match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["--show-toplevel"] => |place| Some(place.tree.root.as_str().to_owned()),
            ["--show-cdup"] => |place| Some(place.prefix.split_terminator('/').map(|_| "../").collect()),
            ["--show-prefix"] => {
                |place| Some(place.prefix.split_terminator('/').flat_map(|name| [name, "/"]).collect())
            }
            ["--is-inside-work-tree"] => |_| Some("true".to_owned()),
            ["--absolute-git-dir"] => |place| Some(place.tree.facts.as_ref()?.git_dir().as_str().to_owned()),
            ["--git-dir"] => |place| Some(git_folder(place, place.tree.facts.as_ref()?.git_dir())),
            _ => return git.printing(arguments),
        };
    match git.place().map(|place| answer(&place)) {
        Ok(Some(line)) => Exit::printing(Stream::line(&line)),
        Err(Obstacle::Refused) if !git.process.changes.files.disturbed => Status::Failure.into(),
        _ => git.printing(arguments),
    }
}

fn git_folder(place: &Place, folder: &AbsPath) -> String {
    let is_right_here = place.prefix.is_empty() && *folder == place.tree.root.join(".git");
    if is_right_here { ".git" } else { folder.as_str() }.to_owned()
}

pub fn ls_files(git: &mut Invocation, arguments: &[String]) -> Exit {
    const KNOWN: &[&str] = &[
        "cached",
        "deleted",
        "modified",
        "others",
        "ignored",
        "exclude-standard",
        "full-name",
        "deduplicate",
    ];
    let parsed = syntax("x", &["exclude"], &["exclude-standard"]).parse(arguments);
    let is_known = parsed.has_only("cdmoixz", KNOWN) && git.process.context.output_wanted;
    match is_known.then(|| listing(git, &parsed)) {
        Some(Ok(Some(output))) => Exit::printing(output),
        _ => git.printing(arguments),
    }
}

fn listing(git: &Invocation, parsed: &Parsed) -> Result<Option<Stream>, Obstacle> {
    let place = git.place()?;
    let paths = git.pathspec(&place, parsed, &parsed.operands)?;
    // What a new clone holds is not known.
    if paths.unknown.is_some() || place.tree.facts.is_none() {
        return Ok(None);
    }
    let from = if parsed.has("", "full-name") { "" } else { &place.prefix };
    let quotes_all_but_ascii = git.is_set("core.quotepath") != Some(false);
    let record = |name: &String| match relative(name, from) {
        name if parsed.has("z", "") => name + "\0",
        name => quoted(name, quotes_all_but_ascii) + "\n",
    };
    let listings = git.consult(&place.tree, paths.scope(), |model| names(model, parsed, &paths))?;
    git.process.analysis.spend(listings.iter().map(Vec::len).sum());
    Ok(listings
        .iter()
        .map(|names| Stream::whole(names.iter().map(record).collect::<String>()))
        .reduce(Join::join))
}

fn names(model: &Model, parsed: &Parsed, paths: &Pathspec) -> Result<Vec<String>, Obstacle> {
    let only_ignored = parsed.has("i", "ignored");
    let is_standard = parsed.has("", "exclude-standard");
    let rules = model.rules(is_standard, parsed.values("x", "exclude"), only_ignored);
    let [others, deleted, modified] =
        [("o", "others"), ("d", "deleted"), ("m", "modified")].map(|(letter, long)| parsed.has(letter, long));
    let cached = parsed.has("c", "cached") || !(others || deleted || modified);

    let which = if only_ignored { Untracked::Ignored } else { Untracked::Unignored };
    let mut names = if others { model.untracked(paths, &rules, which)? } else { Vec::new() };
    for name in model.staged(paths) {
        let is_listed = cached || deleted && model.is_missing(&name) || modified && model.is_modified(&name);
        if is_listed && (!only_ignored || rules.cover(&name, false)?) {
            names.push(name.to_string());
        }
    }
    Ok(names)
}

pub fn relative(name: &str, folder: &str) -> String {
    let shared =
        name.split('/').zip(folder.split_terminator('/')).take_while(|(ours, theirs)| ours == theirs).count();
    let up = folder.split_terminator('/').skip(shared).map(|_| "..");
    up.chain(name.split('/').skip(shared)).collect::<Vec<_>>().join("/")
}

/// Git prints an unusual name as a C string.
pub fn quoted(name: String, all_but_ascii: bool) -> String {
    const NAMED: [(u8, u8); 9] = [
        (7, b'a'),
        (8, b'b'),
        (9, b't'),
        (10, b'n'),
        (11, b'v'),
        (12, b'f'),
        (13, b'r'),
        (b'"', b'"'),
        (b'\\', b'\\'),
    ];
    let bytes = mark::to_bytes(&name);
    let mut escaped = Vec::new();
    for &byte in bytes.iter() {
        match NAMED.iter().find(|(plain, _)| *plain == byte) {
            Some(&(_, letter)) => escaped.extend([b'\\', letter]),
            None if byte.is_ascii_control() || all_but_ascii && !byte.is_ascii() => {
                escaped.extend(format!("\\{byte:03o}").bytes())
            }
            None => escaped.push(byte),
        }
    }
    if escaped.len() == bytes.len() { name } else { format!("\"{}\"", mark::from_bytes(&escaped)) }
}
