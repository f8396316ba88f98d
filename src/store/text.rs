//! Text files as people save them: with a BOM, with CRLF, or as UTF-16.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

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

/// Decodes UTF-8 or UTF-16 and drops the BOM. Line ends stay as they are.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String, ReadError> {
    let not_unicode = |line| ReadError::new(path, line, "the text is not UTF-8 or UTF-16; save it as UTF-8");
    let encoding = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => return Err(not_unicode(None)),
        [0xff, 0xfe, ..] | [_, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let text = decode_as(encoding, bytes).map_err(|line| not_unicode(Some(line)))?;
    // Some tools add a BOM to text that already has one.
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// The text, or the line of the first byte that does not fit the encoding.
fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> Result<String, usize> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or_default();
    let mut text = String::with_capacity(room);
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true).0 {
        DecoderResult::InputEmpty => Ok(text),
        _ => Err(text.matches('\n').count() + 1),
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
        for text in [TEXT.to_owned(), format!("\u{feff}{TEXT}"), format!("\u{feff}\u{feff}{TEXT}")] {
            for bytes in [utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes), text.into_bytes()] {
                assert_eq!(decode(Path::new("f"), &bytes).unwrap(), TEXT, "{bytes:?}");
            }
        }
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        let error = decode(Path::new("f"), b"{\n\"caf\xe9\": 1}").unwrap_err();
        assert_eq!(error.to_string(), "f, line 2: the text is not UTF-8 or UTF-16; save it as UTF-8");
        assert!(decode(Path::new("f"), b"\xff\xfe\0\0{\0\0\0").is_err());
    }

    #[test]
    fn a_missing_file_is_none_and_a_folder_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        assert!(read(&folder.path().join("missing")).unwrap().is_none());
        assert!(read(folder.path()).unwrap_err().to_string().contains("not a regular file"));
    }
}
