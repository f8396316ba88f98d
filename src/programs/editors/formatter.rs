//! Formatters and fixers: programs that rewrite the files they are given, or all of a kind in a folder.

use crate::effect::Conduct;
use crate::machine::{Located, Process};
use crate::programs::options::{Syntax, is_among};
use crate::programs::registry::Call;
use crate::world::disk::Kind;
use crate::world::path::AbsPath;
use crate::world::view::{Entry, Follow};

/// `cargo fmt`, `go fmt`, `terraform fmt`, `dotnet format` and their kin.
pub const TOOLCHAIN: Formatter =
    Formatter::with("fmt format fix --fix", "go dart zig ex exs swift tf").finding_files();

/// How much of a folder is looked through. The rest is left to the checkpoint.
const MAX_ENTRIES: usize = 256;

/// The options whose value may look like a file to rewrite.
#[rustfmt::skip]
pub const SYNTAX: Syntax = Syntax::new("", &[
    "config", "config-file", "config-path", "ignore-path", "exclude", "extend-exclude", "ignore", "ignore-pattern",
    "settings-path", "settings-file", "manifest-path", "stdin-filepath", "stdin-filename", "assume-filename",
    "output-file", "cache-location", "plugin", "parser", "line-length", "select", "edition", "profile", "ext",
    "rule", "format", "style", "target-version", "log-level",
]).single_dash();

/// For those that take `-ri` as `-r -i`, and `--in-pl` as `--in-place`.
pub const GNU_SYNTAX: Syntax = Syntax { single_dash: false, ..SYNTAX.abbreviated(&[]) };

/// With one of these, none of them writes.
const ONLY_CHECKS: &str = "--check --check-only --dry-run --verify-no-changes --check-formatted --help";

/// Lists are words with blanks between.
pub struct Formatter {
    /// It rewrites only with one of these verbs or options. Empty if it always does.
    pub with: &'static str,
    /// It does not with one of these.
    pub unless: &'static str,
    /// The endings of the files that it takes from a folder.
    pub endings: &'static str,
    /// Given no file, it takes the whole project.
    pub finds_files: bool,
    /// It never changes what the code does.
    pub only_layout: bool,
}

impl Formatter {
    pub const fn always(endings: &'static str) -> Self {
        Self::with("", endings)
    }

    pub const fn with(with: &'static str, endings: &'static str) -> Self {
        Self { with, unless: "", endings, finds_files: false, only_layout: false }
    }

    pub const fn unless(self, unless: &'static str) -> Self {
        Self { unless, ..self }
    }

    pub const fn of_layout(self) -> Self {
        Self { only_layout: true, ..self }
    }

    pub const fn finding_files(self) -> Self {
        Self { finds_files: true, ..self }
    }

    /// Gives the files that it reads while it prints, as `prettier a.js` does.
    pub fn run(&self, process: &mut Process, call: &Call) -> Vec<AbsPath> {
        let is_asked = self.with.is_empty() || call.mentions(self.with);
        let mut paths: Vec<&str> =
            call.operands.iter().copied().filter(|path| !path.starts_with('-')).collect();
        if !is_asked || call.mentions(self.unless) || call.mentions(ONLY_CHECKS) {
            let prints_them = process.context.output_wanted && !self.finds_files;
            return if prints_them { process.files_being_read(&paths) } else { Vec::new() };
        }
        let only_layout = self.only_layout || call.mentions("fmt format");
        process.does(if only_layout { Conduct::Formats } else { Conduct::Edits });
        if process.analysis.needed_world().is_none() {
            // Without the disk, a bare word may as well be a verb: `ruff check --fix`.
            let files = paths.iter().filter(|path| !only_layout && path.contains(['.', '/']));
            files.for_each(|path| process.note_write(path));
            return Vec::new();
        }
        paths.retain(|path| !is_among(self.with, path));
        if paths.is_empty() && self.finds_files {
            process.may_lose_unseen();
        }
        process.maybe(|process| paths.iter().for_each(|path| self.rewrite(process, path)));
        Vec::new()
    }

    fn rewrite(&self, process: &mut Process, path: &str) {
        let is_pattern = path.contains(['*', '{']) || path.ends_with("...");
        match process.locate(path, Follow::Always) {
            Located::Found(found) if found.entries.iter().any(Entry::is_folder) => {
                // Its own settings and ignore files pick from the folder, and none of them is read.
                process.may_lose_unseen();
                let holds_project = |folder: &Entry| {
                    let start = process.analysis.world().and_then(|world| world.start());
                    start.is_none_or(|start| start.is_within(&folder.path))
                };
                let folders = found.entries.into_iter().filter(|entry| !holds_project(entry)).collect();
                self.rewrite_below(process, folders);
            }
            Located::Found(found) if found.entries.is_empty() && (is_pattern || self.finds_files) => {
                // It is a pattern that the program expands itself, or a verb such as `check`.
                process.may_lose_unseen()
            }
            _ => drop(process.edit(path)),
        }
    }

    fn rewrite_below(&self, process: &mut Process, mut folders: Vec<Entry>) {
        let mut seen = 0;
        while let Some(folder) = folders.pop().filter(|_| seen < MAX_ENTRIES) {
            for child in process.children(&folder).unwrap_or_default().into_iter().take(MAX_ENTRIES - seen) {
                seen += 1;
                let ending = child.name().rsplit_once('.').map_or("", |(_, ending)| ending);
                match child.node.kind {
                    _ if child.name().starts_with('.') || child.name() == "node_modules" => {}
                    Kind::Folder => folders.push(child),
                    _ if is_among(self.endings, ending) => process.edit_if_small(&child),
                    _ => {}
                }
            }
        }
    }
}
