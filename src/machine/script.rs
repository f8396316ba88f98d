//! Script files: which ones count, and what language they are in.

use std::io::Read;

use super::code::{Code, Language};
use super::{Located, Process};
use crate::effect::{EffectKind, Exit, SourceKind, Status, Unreadable};
use crate::world::World;
use crate::world::disk::Kind;
use crate::world::git::FileState;
use crate::world::mark::{self, Marked};
use crate::world::overlay::{Content, Origin};
use crate::world::path::AbsPath;
use crate::world::view::{Entry, Follow};

const MAX_SCRIPT_BYTES: usize = 1 << 20;

/// A longer script is only searched for a delete word, up to here. One longer still asks.
const MAX_SEARCHED_BYTES: u64 = 16 << 20;

/// Tooling runs all day, so it is read only while that is cheap. What is longer was generated, like `configure`.
const MAX_TOOLING_BYTES: u64 = 128 << 10;
const MAX_INSTALLED_BYTES: u64 = 32 << 10;

/// For a Makefile or a `package.json`.
const MAX_PROJECT_FILE_BYTES: u64 = 512 << 10;

const EXTENSIONS: &[(&str, Language)] = &[
    (".ps1", Language::PowerShell),
    (".psm1", Language::PowerShell),
    (".bat", Language::Cmd),
    (".cmd", Language::Cmd),
    (".py", Language::Python),
    (".js", Language::Node),
    (".mjs", Language::Node),
    (".cjs", Language::Node),
    (".ts", Language::Node),
    (".mts", Language::Node),
    (".pl", Language::Perl),
];

const INTERPRETERS: &[(&[&str], Language)] = &[
    (&["sh", "bash", "dash", "zsh", "ksh", "ash"], Language::Bash),
    (&["pwsh", "powershell"], Language::PowerShell),
    (&["python"], Language::Python),
    (&["node", "bun", "tsx"], Language::Node),
    (&["perl"], Language::Perl),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Run,
    /// It is read into the running shell, so its variables and functions matter even if a tool installed it.
    Source,
}

/// Runs a script file. With no language, its first line or its extension decides.
pub fn run(process: &mut Process, path: &str, language: Option<Language>, arguments: &[String]) -> Exit {
    match load(process, path, language, Purpose::Run) {
        Ok(code) => process.launch(code.with_arguments(arguments)),
        Err(Status::Failure) => Status::Failure.into(),
        Err(_) => process.opaque(path, arguments),
    }
}

/// A script's code, if it counts. If not, how running it ends.
pub fn load(
    process: &Process,
    path: &str,
    language: Option<Language>,
    purpose: Purpose,
) -> Result<Code, Status> {
    let world = process.analysis.needed_world().ok_or(Status::Either)?;
    let file = |language, text: &str, kind| Code {
        kind,
        file: Some(path.to_owned()),
        ..Code::inline(language, text)
    };
    let found = match process.locate(path, Follow::Always) {
        Located::Found(found) => found,
        Located::Device if path == "/dev/stdin" => {
            return Ok(Code::inline(language.ok_or(Status::Either)?, process.input().text.marked()));
        }
        Located::Device | Located::Remote | Located::Unknown(_) => return Err(Status::Either),
    };
    let files: Vec<&Entry> = found.entries.iter().filter(|entry| entry.node.kind == Kind::File).collect();
    let entry =
        process.analysis.choose(files.len()).and_then(|index| files.get(index)).ok_or(Status::Either)?;
    let kind = kind_of(process, world, entry, language, purpose).ok_or(Status::Either)?;
    let text = text_of(process, world, entry).ok_or(Status::Either)?;
    let language = language.or_else(|| language_of(entry.name(), &text)).ok_or(Status::Either)?;
    let kind = kind.max(least_kind(Some(language)));
    let dialect = match text.strip_prefix("#!").and_then(|rest| rest.lines().next()) {
        Some(line) => line.contains("zsh").then_some(super::code::ZSH),
        // bash runs such a script itself, and zsh hands it to `sh`.
        None => process.analysis.environment.may_use_zsh().then_some(super::code::MAYBE_PLAIN),
    };
    Ok(Code { options: Vec::from_iter(dialect.map(str::to_owned)), ..file(language, &text, kind) })
}

/// `None` for a file that is not followed.
fn kind_of(
    process: &Process,
    world: &World,
    entry: &Entry,
    language: Option<Language>,
    purpose: Purpose,
) -> Option<SourceKind> {
    let least =
        least_kind(language.or_else(|| language_of(entry.name(), ""))).max(process.context.site.source.kind);
    let size = entry.node.origin.backing().and_then(|path| world.meta(path)).map_or(0, |meta| meta.size);
    let kind = match (&entry.node.origin, &entry.node.content) {
        (Origin::Disk(path), Content::Original) if !is_near(world, path) => return None,
        (Origin::Disk(path), Content::Original) if world.is_build_output(path, Kind::File) => {
            SourceKind::Installed
        }
        (Origin::Disk(path), Content::Original)
            if least < SourceKind::Tooling && is_committed(world, path) =>
        {
            SourceKind::Tooling
        }
        _ => least,
    };
    let is_followed = match kind {
        SourceKind::Command | SourceKind::Script => true,
        SourceKind::Program => size <= MAX_SCRIPT_BYTES as u64,
        SourceKind::Tooling => size <= MAX_TOOLING_BYTES,
        SourceKind::Installed => size <= MAX_INSTALLED_BYTES && purpose == Purpose::Source,
    };
    is_followed.then_some(kind)
}

fn least_kind(language: Option<Language>) -> SourceKind {
    match language {
        Some(Language::Python | Language::Node | Language::Perl) => SourceKind::Program,
        _ => SourceKind::Script,
    }
}

/// The text of a file that a task runner reads, as earlier steps have left it. `None` if it is missing or too long.
pub fn project_file(process: &Process, path: &str) -> Option<String> {
    let world = process.analysis.needed_world()?;
    let mut files = match process.locate(path, Follow::Always) {
        Located::Found(found) => found.entries,
        Located::Device if path == "/dev/stdin" => return Some(process.input().text.to_string()),
        Located::Device | Located::Remote | Located::Unknown(_) => return None,
    };
    files.retain(|entry| entry.node.kind == Kind::File);
    let entry = files.get(process.analysis.choose(files.len())?)?;
    let on_disk = || {
        let bytes = world.disk.read(entry.node.origin.backing()?, MAX_PROJECT_FILE_BYTES).ok()?;
        process.analysis.spend_on_text(bytes.len()).then(|| decoded(&bytes))
    };
    contents(entry, on_disk)
}

/// The first of these files in `start` or a folder above it, with its absolute path.
pub fn nearest_project_file(process: &Process, start: &str, names: &[&str]) -> Option<(String, String)> {
    let start = process.spell(start).lexical()?;
    let paths =
        start.ancestors().flat_map(|folder| names.iter().map(move |name| process.show(&folder.join(name))));
    paths.into_iter().find_map(|path| project_file(process, &path).map(|text| (path, text)))
}

/// In the project or a temp folder. Anything else was installed.
fn is_near(world: &World, path: &AbsPath) -> bool {
    let work_tree =
        || world.git.repository_at(world.start()?).ok().flatten().map(|repository| repository.root().clone());
    let is_in = |folder: &AbsPath| {
        path.is_within(folder) && (!world.is_vital(folder) || path.parent().as_ref() == Some(folder))
    };
    world.project().is_some_and(is_in)
        || world.start().is_some_and(is_in)
        || world.is_inside_temp_folder(path)
        || work_tree().as_ref().is_some_and(is_in)
}

fn is_committed(world: &World, path: &AbsPath) -> bool {
    let state = || {
        let repository = world.git.repository_at(&path.parent()?).ok()??;
        Some(repository.status(path).ok()?.of(path, &world.meta(path)?))
    };
    state() == Some(FileState::Committed)
}

fn contents(entry: &Entry, on_disk: impl FnOnce() -> Option<String>) -> Option<String> {
    match &entry.node.content {
        Content::Original => on_disk(),
        Content::Appended(more) => Some(on_disk().unwrap_or_default() + more.marked()),
        Content::Text(text) => Some(text.to_string()),
        Content::Opaque => None,
    }
}

fn text_of(process: &Process, world: &World, entry: &Entry) -> Option<String> {
    let text = contents(entry, || read(process, world, entry.node.origin.backing()?))?;
    if text.len() > MAX_SCRIPT_BYTES {
        process.analysis.unreadable_code(&process.context.site, Unreadable::TooLong, &text);
        return None;
    }
    Some(text)
}

/// `None` for a compiled program.
fn read(process: &Process, world: &World, path: &AbsPath) -> Option<String> {
    const SNIFFED_BYTES: u64 = 128;
    let mut file = world.disk.open(path).ok()?;
    let mut bytes = Vec::new();
    file.by_ref().take(SNIFFED_BYTES).read_to_end(&mut bytes).ok()?;
    if encoding_rs::Encoding::for_bom(&bytes).is_none() && bytes.contains(&0) {
        return None;
    }
    if file.take(MAX_SEARCHED_BYTES).read_to_end(&mut bytes).ok()? as u64 == MAX_SEARCHED_BYTES {
        process.record(EffectKind::Unreadable(Unreadable::TooLong));
        return None;
    }
    Some(decoded(&bytes))
}

/// Git Bash ignores the carriage returns that would break a script elsewhere.
fn decoded(bytes: &[u8]) -> String {
    mark::from_text(bytes).replace("\r\n", "\n")
}

/// By the script's first line, or else by its name.
pub fn language_of(name: &str, text: &str) -> Option<Language> {
    let name = name.to_ascii_lowercase();
    let by_extension =
        EXTENSIONS.iter().find(|(extension, _)| name.ends_with(extension)).map(|(_, language)| *language);
    let Some(first_line) =
        text.strip_prefix("#!").and_then(|rest| rest.lines().next()).filter(|line| line.is_exact())
    else {
        return by_extension.or(Some(Language::Bash));
    };
    let named = |word: &str| {
        let program = super::program_name(word);
        INTERPRETERS
            .iter()
            .find(|(names, _)| names.contains(&program.as_str()))
            .map(|(_, language)| *language)
    };
    first_line.split_whitespace().find_map(named).or(by_extension)
}
