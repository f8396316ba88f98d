//! Reading a settings file, and replacing it without losing anything.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Layout, Syntax, comments, script, splice};
use crate::store::file::{self, Kind};
use crate::store::json::{self, Object};
use crate::store::text::{self, ReadError};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the home folder is unknown; set HOME")]
    NoFolder,
    #[error("{0}. The file was left alone: mend it and try again")]
    Unreadable(#[from] ReadError),
    #[error("`{key}` should be {expected}. The file was left alone: mend it and try again")]
    Shape { key: String, expected: &'static str },
    #[error("{} was not written by Forestall, and was left alone. Rename it and try again", .0.display())]
    Foreign(PathBuf),
    #[error("{} is read-only, and was left alone. Make it writable and try again", .0.display())]
    ReadOnly(PathBuf),
    #[error("{} is being changed by another program, and was left alone. Try again", .0.display())]
    Raced(PathBuf),
    #[error("{} could not be written ({source}). The settings are as they were", path.display())]
    Write { path: PathBuf, source: io::Error },
}

/// A settings file as it was when it was read.
pub struct SettingsFile {
    pub path: PathBuf,
    pub object: Object,
    backups: PathBuf,
    /// `None` if there was no file.
    bytes: Option<Vec<u8>>,
    text: String,
    /// The text with any comments blanked.
    json: String,
    syntax: Syntax,
    goes_when_empty: bool,
}

impl SettingsFile {
    pub fn read(layout: &Layout) -> Result<Self, Error> {
        let folder = (layout.folder)().ok_or(Error::NoFolder)?;
        Self::read_in(&folder, layout)
    }

    /// The values in a settings file that is only read.
    pub fn values_in(path: &Path, syntax: Syntax) -> Result<Object, ReadError> {
        json::parse(path, &as_json(&text::read(path)?.unwrap_or_default(), syntax))
    }

    fn read_in(folder: &Path, layout: &Layout) -> Result<Self, Error> {
        let path = folder.join(layout.file);
        let bytes = text::read_bytes(&path)?;
        let text = text::decode(&path, bytes.as_deref().unwrap_or_default())?;
        let json = as_json(&text, layout.syntax);
        if json.is_empty() && !text.trim().is_empty() {
            return Err(Error::Foreign(path));
        }
        let object = json::parse(&path, &json)?;
        let syntax = layout.syntax;
        let goes_when_empty =
            (layout.version.is_some() || matches!(syntax, Syntax::Script(_))) && !path.is_symlink();
        Ok(Self { path, object, backups: folder.join("backups"), bytes, text, json, syntax, goes_when_empty })
    }

    /// Makes other installs into this host wait, even those that keep their own files elsewhere.
    /// Not every system can lock a folder; [`Self::replace`] still notices most races there.
    pub fn lock(layout: &Layout) -> Option<fs::File> {
        let folder = (layout.folder)()?;
        file::create_private_folder(&folder).ok()?;
        fs::File::open(folder).ok().filter(|folder| folder.lock().is_ok())
    }

    /// Backs the file up and replaces it, as UTF-8. Returns the backup, if there was a file.
    pub fn replace(&self, object: &Object) -> Result<Option<PathBuf>, Error> {
        if fs::metadata(&self.path).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(Error::ReadOnly(self.path.clone()));
        }
        file::sweep_drafts_beside(&self.path);
        let backup = self.bytes.is_some().then(|| self.back_up()).transpose()?;
        // The host writes this file too, and takes no lock.
        if text::read_bytes(&self.path)? != self.bytes {
            return Err(Error::Raced(self.path.clone()));
        }
        let written = if object.is_empty() && self.goes_when_empty {
            file::remove(&self.path)
        } else {
            file::replace(&self.path, self.text_with(object).as_bytes(), Kind::Document)
        };
        written.map_err(|source| Error::Write { path: self.path.clone(), source })?;
        Ok(backup)
    }

    /// Is it a script whose code is not this version's?
    pub fn is_outdated(&self) -> bool {
        matches!(self.syntax, Syntax::Script(_))
            && !self.object.is_empty()
            && self.text != self.text_with(&self.object)
    }

    fn text_with(&self, object: &Object) -> String {
        match self.syntax {
            Syntax::Script(code) => script::with_settings(code, object),
            Syntax::Json | Syntax::JsonWithComments => splice::rewrite(&self.text, &self.json, object),
        }
    }

    fn back_up(&self) -> Result<PathBuf, Error> {
        let name = self.path.file_name().unwrap_or_default().display();
        let now = jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S");
        let path = self.backups.join(format!("{name}.{now}-before-forestall"));
        file::sweep_drafts_beside(&path);
        file::copy_to_new(&self.path, &path).map_err(|source| Error::Write { path, source })
    }
}

fn as_json(text: &str, syntax: Syntax) -> String {
    match syntax {
        Syntax::Json => text.to_owned(),
        Syntax::JsonWithComments => comments::blank(text),
        Syntax::Script(_) => script::settings(text).unwrap_or_default().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_by_another_program_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let settings = SettingsFile::read_in(folder.path(), &crate::host::claude::settings::LAYOUT).unwrap();
        fs::write(&settings.path, r#"{"theirs": 1}"#).unwrap();
        assert!(matches!(settings.replace(&Object::new()), Err(Error::Raced(_))));
        assert_eq!(fs::read_to_string(&settings.path).unwrap(), r#"{"theirs": 1}"#);
    }
}
