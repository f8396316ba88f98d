//! What a text or a file was made from. It tells an edit from a replacement.

use super::{EffectKind, Loss};
use crate::world::path::AbsPath;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Provenance {
    /// Files on the disk that were read to make it. Sorted, with no repeats.
    files: Vec<AbsPath>,
    /// Some of it is text that the command itself holds: a heredoc, the words of `echo`.
    pub is_typed: bool,
}

impl Provenance {
    pub const TYPED: Self = Self { files: Vec::new(), is_typed: true };

    pub fn of_file(file: &AbsPath) -> Self {
        Self { files: vec![file.clone()], is_typed: false }
    }

    pub fn includes(&self, file: &AbsPath) -> bool {
        self.files.binary_search(file).is_ok()
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// For what a program makes of it. `echo "$query" | sqlite3 app.db` prints the database, not the query.
    pub fn processed(self) -> Self {
        Self { is_typed: self.is_typed && self.files.is_empty(), ..self }
    }

    /// The effect of putting these bytes in the place of a file's own.
    pub fn written_over(&self, loss: Loss) -> EffectKind {
        match &loss.origin {
            Some(origin) if self.files.binary_search(origin).is_ok() => EffectKind::Edit(loss),
            _ if self.is_typed => EffectKind::WriteText(loss),
            _ => EffectKind::Replace(loss),
        }
    }
}

impl FromIterator<Self> for Provenance {
    fn from_iter<T: IntoIterator<Item = Self>>(parts: T) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.files.extend(part.files);
            whole.is_typed |= part.is_typed;
        }
        whole.files.sort();
        whole.files.dedup();
        whole
    }
}
