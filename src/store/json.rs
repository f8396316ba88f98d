//! Strict JSON files that people edit by hand, such as a host's settings.

use std::path::Path;

use serde_json::Value;

use super::text::{self, ReadError};

pub type Object = serde_json::Map<String, Value>;

/// The object in a file. A missing or blank file is an empty object.
pub fn read(path: &Path) -> Result<Object, ReadError> {
    parse(path, &text::read(path)?.unwrap_or_default())
}

pub fn parse(path: &Path, text: &str) -> Result<Object, ReadError> {
    if text.trim().is_empty() {
        return Ok(Object::new());
    }
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = match error.classify() {
            serde_json::error::Category::Data => "expected an object, `{ ... }`",
            _ => message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause),
        };
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let at_comment =
            line.get(error.column().saturating_sub(1)..).is_some_and(|rest| rest.starts_with(['/', '#']));
        let advice = if at_comment { Some("JSON has no comments") } else { advice(line) };
        let advice = advice.map(|advice| format!("; {advice}")).unwrap_or_default();
        ReadError::new(path, Some(error.line()), format!("not valid JSON ({cause}{advice})"))
    })
}

/// Names the usual slip in a line that does not parse. Some cannot be seen in an editor.
pub(super) fn advice(line: &str) -> Option<&'static str> {
    const SLIPS: [(&[char], &str); 5] = [
        (&['\0'], "save the file as UTF-8"),
        (&['“', '”', '‘', '’', '\''], "use straight double quotes"),
        (&['\u{a0}', '\u{200b}', '\u{3000}', '\u{feff}'], "the line holds a special space character"),
        (&['\\'], "write `\\` as `\\\\` or `/`"),
        (&['#'], "a comment starts with `//`"),
    ];
    SLIPS.iter().find(|(characters, _)| line.contains(*characters)).map(|(_, advice)| *advice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_name_the_line_and_the_slip() {
        for (text, expected) in [
            ("{\n\"a\": 1,\n}", "f, line 3: not valid JSON (trailing comma)"),
            ("{\r\n// note\r\n}", "f, line 2: not valid JSON (key must be a string; JSON has no comments)"),
            ("{“a”: 1}", "use straight double quotes"),
            ("{\u{a0}\"a\": 1}", "special space"),
            ("{\"a\": \"C:\\Users\"}", "write `\\` as"),
            ("[]", "expected an object"),
        ] {
            let error = parse(Path::new("f"), text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
