//! `HEAD`, branches and other references.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};

use bstr::ByteSlice;
use gix_hash::ObjectId;

use super::layout::Layout;
use super::{GitError, Result, optional, read, reftable};
use crate::world::disk::Kind;
use crate::world::mark;
use crate::world::path::AbsPath;

/// Git's own limit on references that name each other.
const MAX_DEPTH: usize = 5;

/// What the file `HEAD` names where the real one is in a reftable.
const PLACEHOLDER: &str = "refs/heads/.invalid";

pub enum Target {
    Object(ObjectId),
    Reference(String),
}

/// What a reference, named in full, points to. `None` if it does not exist, as a branch before its first commit.
pub fn resolve(layout: &Layout, name: &str) -> Result<Option<ObjectId>> {
    let mut name = name.to_owned();
    for _ in 0..MAX_DEPTH {
        match target(layout, &name)? {
            Some(Target::Object(id)) => return Ok(Some(id)),
            Some(Target::Reference(other)) => name = other,
            None => return Ok(None),
        }
    }
    Err(GitError::Corrupt(layout.common_dir.join(&name)))
}

/// All below `refs/` that point straight at an object, by full name.
pub fn all(layout: &Layout) -> Result<BTreeMap<String, ObjectId>> {
    if uses_reftable(layout)? {
        return reftable::all(layout, &layout.common_dir);
    }
    let packed = read(&*layout.disk, &layout.common_dir.join("packed-refs"))?.unwrap_or_default();
    let entry = |line: &[u8]| {
        let (hex, name) = line.split_once_str(" ")?;
        Some((mark::from_bytes(name), ObjectId::from_hex(hex).ok()?))
    };
    let mut all: BTreeMap<String, ObjectId> = packed.split_str("\n").filter_map(entry).collect();
    let mut folders = vec!["refs".to_owned()];
    while let Some(folder) = folders.pop() {
        let path = layout.common_dir.join(&folder);
        for child in optional(&path, layout.disk.list(&path))?.into_iter().flatten().flatten() {
            let name = format!("{folder}/{}", child.name);
            if child.kind == Kind::Folder {
                folders.push(name);
            // Git passes over a file that is no reference, such as `.DS_Store`.
            } else if let Ok(Some(Target::Object(id))) = loose(layout, path.join(&child.name)) {
                all.insert(name, id);
            }
        }
    }
    Ok(all)
}

/// The settings may depend on this, so it does not look at them.
pub fn current_branch(layout: &Layout) -> Result<Option<String>> {
    let head = match loose(layout, layout.git_dir.join("HEAD"))? {
        Some(Target::Reference(name)) if name == PLACEHOLDER => {
            reftable::reference(layout, &layout.git_dir, "HEAD")?
        }
        head => head,
    };
    Ok(match head {
        Some(Target::Reference(name)) => name.strip_prefix("refs/heads/").map(str::to_owned),
        _ => None,
    })
}

/// What a reference has pointed to, and why. Newest first.
pub fn log(layout: &Layout, name: &str) -> Result<Vec<(ObjectId, String)>> {
    let folder = folder_of(layout, name);
    if uses_reftable(layout)? {
        return reftable::log(layout, folder, name);
    }
    let text = read(&*layout.disk, &folder.join("logs").join(name))?.unwrap_or_default();
    let entry = |line: &[u8]| {
        let (fields, message) = line.split_once_str("\t").unwrap_or((line, b""));
        Some((ObjectId::from_hex(fields.split_str(" ").nth(1)?).ok()?, mark::from_bytes(message)))
    };
    Ok(text.rsplit_str("\n").filter_map(entry).collect())
}

pub fn target(layout: &Layout, name: &str) -> Result<Option<Target>> {
    let folder = folder_of(layout, name);
    // These two are always plain files.
    if uses_reftable(layout)? && !matches!(name, "FETCH_HEAD" | "MERGE_HEAD") {
        return reftable::reference(layout, folder, name);
    }
    match loose(layout, folder.join(name))? {
        None if name.starts_with("refs/") => Ok(packed(layout, name)?.map(Target::Object)),
        found => Ok(found),
    }
}

fn uses_reftable(layout: &Layout) -> Result<bool> {
    match layout.config()?.text("extensions.refstorage") {
        None | Some("files") => Ok(false),
        Some("reftable") => Ok(true),
        Some(_) => Err(GitError::Unsupported("an unknown store of references")),
    }
}

/// The git folder that holds a reference and its log.
fn folder_of<'a>(layout: &'a Layout, name: &str) -> &'a AbsPath {
    if name.starts_with("refs/") { &layout.common_dir } else { &layout.git_dir }
}

fn loose(layout: &Layout, file: AbsPath) -> Result<Option<Target>> {
    let text = match read(&*layout.disk, &file) {
        Ok(Some(text)) => text,
        Ok(None) => return Ok(None),
        // `refs/heads/fix` is a folder while there is a branch `fix/typo`.
        Err(_) if layout.disk.stat(&file).is_ok_and(|meta| meta.kind == Kind::Folder) => return Ok(None),
        Err(error) => return Err(error),
    };
    if let Some(other) = text.strip_prefix(b"ref:") {
        return Ok(Some(Target::Reference(mark::from_bytes(other.trim_ascii()))));
    }
    let hex = text.split(u8::is_ascii_whitespace).next().unwrap_or_default();
    ObjectId::from_hex(hex).map(|id| Some(Target::Object(id))).map_err(|_| GitError::Corrupt(file))
}

fn packed(layout: &Layout, name: &str) -> Result<Option<ObjectId>> {
    let file = layout.common_dir.join("packed-refs");
    let Some(reader) = optional(&file, layout.disk.open(&file))? else { return Ok(None) };
    let name = mark::to_bytes(name);
    let mut reader = BufReader::new(reader);
    let mut line = Vec::new();
    while optional(&file, reader.read_until(b'\n', &mut line))?.is_some_and(|len| len > 0) {
        if let Some((hex, _)) =
            line.trim_ascii_end().split_once_str(" ").filter(|(_, found)| *found == &*name)
        {
            return ObjectId::from_hex(hex).map(Some).map_err(|_| GitError::Corrupt(file));
        }
        line.clear();
    }
    Ok(None)
}
