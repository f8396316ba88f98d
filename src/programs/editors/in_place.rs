//! Editors that change the files they are given: `sed -i`, `awk -i inplace`, `ed`, `sd` and their kin.

use crate::effect::{Conduct, EffectKind, Reach};
use crate::machine::{Destination, Located, Process, Transfer};
use crate::programs::file_use::{filter, output};
use crate::programs::options::Syntax;
use crate::programs::registry::Call;
use crate::world::disk::Kind;
use crate::world::environment::Tools;
use crate::world::view::Follow;

pub const SED: Syntax =
    Syntax { attached: "i", ..Syntax::new("efl", &["expression", "file", "line-length"]).abbreviated(&[]) };
/// BSD's `-i` takes the next word as its suffix, where GNU's takes only one that is attached.
const BSD_SED: Syntax = Syntax { short: "efiI", attached: "", ..SED };
pub const AWK: Syntax =
    Syntax::new("FvfeiEl", &["field-separator", "assign", "file", "source", "include", "load"])
        .abbreviated(&[]);
pub const YQ: Syntax =
    Syntax::new("LopI", &["from-file", "expression", "indent", "output-format", "input-format"]);
pub const DOS2UNIX: Syntax = Syntax { attached: "i", ..Syntax::new("cD", &["convmode"]).single_dash() };
/// Its options are Perl's.
pub const RUBY: Syntax = Syntax { attached: "i0FW", ..Syntax::new("erICE", &[]) }.up_to_operand();

/// Edits each file, after copying it to its name with `backup` added, if that is given.
pub fn edit_all(process: &mut Process, files: &[&str], backup: Option<&str>) {
    if process.analysis.needed_world().is_none() {
        return files.iter().for_each(|file| process.note_write(file));
    }
    process.maybe(|process| {
        for file in files.iter().filter(|file| **file != "-") {
            if let Some(suffix) = backup.filter(|suffix| !suffix.is_empty()) {
                let path =
                    if suffix.contains('*') { suffix.replace('*', file) } else { [file, suffix].concat() };
                let destination = Destination { path: &path, inside: Some(false), replace: true };
                process.transfer(Transfer::CopyFile, file, destination);
            }
            process.edit(file);
        }
    });
}

pub fn sed(process: &mut Process, call: &Call) {
    let on_bsd = (process.analysis.environment.tools == Tools::Bsd).then(|| BSD_SED.parse(call.arguments));
    let parsed = on_bsd.as_ref().unwrap_or(call);
    let has_script = parsed.has("e", "expression") || parsed.has("f", "file");
    let scripts =
        parsed.values("e", "expression").chain(parsed.operands.first().copied().filter(|_| !has_script));
    scripts.flat_map(sed_outputs).for_each(|path| output::replace(process, path));
    if !parsed.has("iI", "in-place") {
        return;
    }
    // GNU's reading finds every file that BSD's does, and a Mac may well have GNU's sed.
    let files = filter::SED.files(call);
    for file in files.iter().filter(|_| !parsed.has("", "follow-symlinks")) {
        replace_link(process, file);
    }
    edit_all(process, &files, parsed.value("iI", "in-place"));
}

/// The edited text is put in a new file, which takes the place of a link.
fn replace_link(process: &Process, path: &str) {
    if let Located::Found(found) = process.locate(path, Follow::Never) {
        let links = found.entries.iter().filter(|entry| entry.node.kind == Kind::Link);
        links.for_each(|link| process.record_loss(link, Reach::Files, EffectKind::Edit));
    }
}

/// The files of `w FILE`, as a command or as a flag of `s`. The name runs to the end of the line.
fn sed_outputs(script: &str) -> impl Iterator<Item = &str> {
    script.lines().filter_map(|line| {
        let (before, path) = line.rsplit_once("w ")?;
        let before = before.trim_end().trim_end_matches(['g', 'p', 'I']);
        let is_command =
            before.is_empty() || before.ends_with(|c: char| "/|#;{$!".contains(c) || c.is_ascii_digit());
        let delimiter = before.chars().next_back().filter(|c| "/|#".contains(*c));
        // In `s/w x/y/`, the rest of the line closes the command that is still open.
        let is_inside = delimiter.is_some_and(|c| before.matches(c).count() < 2 || path.ends_with(c));
        (is_command && !is_inside).then(|| path.trim_start())
    })
}

pub fn awk(process: &mut Process, call: &Call) {
    if call.values("i", "include").any(|name| name.starts_with("inplace")) {
        let mut files = filter::AWK.files(call);
        files.retain(|file| !file.contains('='));
        let suffixes = ["inplace::suffix=", "INPLACE_SUFFIX="];
        let backup =
            call.arguments.iter().find_map(|word| suffixes.iter().find_map(|name| word.strip_prefix(name)));
        edit_all(process, &files, backup);
    }
    for target in call.arguments.iter().flat_map(|script| awk_outputs(script)) {
        match target
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .filter(|path| !path.contains('"'))
        {
            Some(path) => output::replace(process, path),
            None => process.may_lose_unseen(),
        }
    }
}

/// The expression after the `>` of each `print` or `printf`. One inside parentheses or a string compares.
fn awk_outputs(script: &str) -> impl Iterator<Item = &str> {
    const MAX_STATEMENT_BYTES: usize = 1024;
    script.match_indices("print").filter_map(|(start, _)| {
        let statement = script.get(start..)?;
        let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
        for (at, c) in statement.char_indices().take(MAX_STATEMENT_BYTES) {
            match c {
                _ if std::mem::take(&mut is_escaped) => {}
                '\\' => is_escaped = true,
                '"' => in_string = !in_string,
                _ if in_string => {}
                '(' | '[' => depth += 1,
                ')' | ']' => depth = depth.checked_sub(1)?,
                ';' | '}' | '\n' | '|' => return None,
                '>' if depth == 0 => {
                    let target = statement.get(at + 1..).filter(|rest| !rest.starts_with('>'))?;
                    return target.split([';', '}', '\n']).next().map(str::trim);
                }
                _ => {}
            }
        }
        None
    })
}

/// `ed`, `ex` and `vim`, which an agent can only drive with a script.
pub fn line_editor(process: &mut Process, call: &Call) {
    let mut files = call.operands.clone();
    files.retain(|file| !file.starts_with(['+', '-']));
    if files.is_empty() && process.context.input.is_some() {
        process.may_lose_unseen();
    }
    edit_all(process, &files, None);
}

/// `sd FIND REPLACE FILE...`
pub fn sd(process: &mut Process, call: &Call) {
    if !call.has("p", "preview") {
        edit_all(process, call.operands.get(2..).unwrap_or_default(), None);
    }
}

pub fn yq(process: &mut Process, call: &Call) {
    if call.has("i", "inplace") || call.has("", "in-place") {
        // Its expression may be left out, and names no file.
        edit_all(process, &call.operands, None);
    }
}

pub fn dos2unix(process: &mut Process, call: &Call) {
    if call.has_any("-n --newfile") {
        call.operands.iter().skip(1).step_by(2).for_each(|path| output::write(process, path, call.arguments));
    } else if !call.has_any("-i --info -O") {
        edit_all(process, &call.operands, None);
    }
}

/// `ruby -i`
pub fn ruby(process: &mut Process, call: &Call) {
    if call.has("i", "") {
        process.does(Conduct::Edits);
        let files = call.operands.get(usize::from(!call.has("e", ""))..).unwrap_or_default();
        edit_all(process, files, call.value("i", ""));
    }
}

/// util-linux's `rename FROM TO FILE...` moves over what is there. Perl's takes code, and does so only with `-f`.
pub fn rename(process: &mut Process, call: &Call) {
    if call.has("n", "no-act") || call.has("", "nono") {
        return;
    }
    let is_code =
        |word: &str| word.starts_with(['s', 'y']) && word.contains(['/', '|', '#']) || word.contains('$');
    match call.operands.as_slice() {
        [from, to, files @ ..] if !files.is_empty() && !is_code(from) && !call.has("eE", "") => {
            for file in files {
                let (folder, name) = file.split_at(file.rfind('/').map_or(0, |at| at + 1));
                let path = [folder, &name.replacen(from, to, 1)].concat();
                let destination =
                    Destination { path: &path, inside: Some(false), replace: !call.has("o", "no-overwrite") };
                process.maybe(|process| process.transfer(Transfer::Move, file, destination));
            }
        }
        _ => process.may_lose_unseen(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sed_writes_only_with_the_w_command_or_flag() {
        let cases = [
            ("w out", Some("out")),
            ("/x/w logs/out", Some("logs/out")),
            ("s/a/b/gw out", Some("out")),
            ("1,5w out", Some("out")),
            ("s/new file/x/", None),
            ("s/w x/y/", None),
            ("s/a/w x/", None),
        ];
        for (script, path) in cases {
            assert_eq!(sed_outputs(script).next(), path, "{script}");
        }
    }

    #[test]
    fn awk_writes_only_where_print_is_redirected() {
        let cases = [
            (r#"{print $1 > "out"}"#, Some(r#""out""#)),
            (r#"{printf("%s", $1) > $2 ".txt"; next}"#, Some(r#"$2 ".txt""#)),
            (r#"{print >> "out"}"#, None),
            (r#"{print ($1 > 2), "a > b"} $3 > 4"#, None),
        ];
        for (script, target) in cases {
            assert_eq!(awk_outputs(script).next(), target, "{script}");
        }
    }
}
