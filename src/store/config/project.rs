//! `.forestall.json`: the patterns that a project adds to `rm.protect`.
//!
//! A repository may be anyone's, so its file can only tighten: no other key counts, and neither does a `!` pattern.

use std::path::Path;

use super::{Document, Fields, Inspection};
use crate::store::text::{self, ReadError};

pub const PROJECT_FILE: &str = ".forestall.json";

pub fn project_protect(path: &Path, bytes: &[u8]) -> Result<Vec<String>, ReadError> {
    let document = Document::parse(path, text::decode(path, bytes)?)?;
    let patterns = read(&mut Fields::new(Some(&document.object), None));
    document.stray_protection.map_or(Ok(patterns), Err)
}

/// The values in force in a project's file, and what is ignored in it.
pub fn inspect_project(document: &Document) -> Inspection {
    let mut inspection = Inspection::default();
    read(&mut Fields::new(Some(&document.object), Some(&mut inspection)));
    inspection
}

fn read(fields: &mut Fields<'_>) -> Vec<String> {
    fields.accept("version");
    let patterns = fields.object("rm", |rm| {
        let adds_protection = |pattern: &str| !pattern.lines().any(|line| line.trim_start().starts_with('!'));
        rm.list_of("protect", "but a project can only add protection", adds_protection)
    });
    fields.name_unknown_keys();
    patterns
}
