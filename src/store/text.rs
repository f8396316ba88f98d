//! Text files as people save them: with a BOM, with CRLF, or as UTF-16.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Far above any settings file, and small enough to read within the hook's deadline.
const MAX_BYTES: u64 = 64 << 20;

/// Why a file could not be read. It is shown with the file's name and, where there is one, the line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct ReadError {
    pub path: PathBuf,
    pub line: Option<usize>,
    pub cause: String,
}

impl ReadError {
    pub fn new(path: &Path, line: Option<usize>, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), line, cause: cause.to_string() }
    }
}

/// The file's text, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>, ReadError> {
    read_bytes(path)?.map(|bytes| decode(path, &bytes)).transpose()
}

pub fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>, ReadError> {
    let fail = |cause: &dyn std::fmt::Display| ReadError::new(path, None, cause);
    match std::fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(fail(&error)),
        // Opening a pipe would hang the hook.
        Ok(metadata) if !metadata.is_file() => Err(fail(&"this is not a regular file")),
        Ok(metadata) if metadata.len() > MAX_BYTES => Err(fail(&"the file is larger than 64 MiB")),
        Ok(_) => {
            let mut bytes = Vec::new();
            std::fs::File::open(path)
                .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
                .map_err(|error| fail(&error))?;
            Ok(Some(bytes))
        }
    }
}

/// Decodes UTF-8, or the UTF-16 that a BOM announces. Line ends stay as they are.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String, ReadError> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
            Err(ReadError::new(path, line.map(|index| index + 1), "the text is not UTF-8; save it as UTF-8"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "{\r\n\"이름\": 1}\r\n";

    fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes_of).collect()
    }

    #[test]
    fn every_unicode_form_gives_the_same_text() {
        let marked = format!("\u{feff}{TEXT}");
        for bytes in
            [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), marked.into(), TEXT.into()]
        {
            assert_eq!(decode(Path::new("f"), &bytes).unwrap(), TEXT, "{bytes:?}");
        }
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        let error = decode(Path::new("f"), b"{\n\"caf\xe9\": 1}").unwrap_err();
        assert_eq!(error.to_string(), "f, line 2: the text is not UTF-8; save it as UTF-8");
    }

    #[test]
    fn a_missing_file_is_none_and_a_folder_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        assert!(read(&folder.path().join("missing")).unwrap().is_none());
        assert!(read(folder.path()).unwrap_err().to_string().contains("not a regular file"));
    }
}
