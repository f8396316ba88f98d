//! A file of settings as people write it: with comments, trailing commas, any letter case and repeated keys.

use std::io;
use std::path::{Path, PathBuf};

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::Value;

use super::rewrite;
use crate::store::file;
use crate::store::json::{self, Object};
use crate::store::text::{self, ReadError};

/// Where one of these is repeated, its values add up. For any other key, the last value counts.
const LISTS: [&str; 4] = ["protect", "disposable", "exclude", "resources"];

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub path: PathBuf,
    /// The values, with repeated keys merged. `save` writes what changed in here.
    pub object: Object,
    /// A key that seems meant to protect something, and does not.
    pub stray_protection: Option<ReadError>,
    text: String,
}

impl Document {
    /// A missing or blank file is an empty one.
    pub fn read(path: &Path) -> Result<Self, ReadError> {
        Self::parse(path, text::read(path)?.unwrap_or_default())
    }

    pub fn parse(path: &Path, text: String) -> Result<Self, ReadError> {
        let at = |offset: usize, cause: String| {
            let line = text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
            ReadError::new(path, Some(line), cause)
        };
        let parsed =
            jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &options()).map_err(|error| {
                let line = text.lines().nth(error.line_display().saturating_sub(1)).unwrap_or_default();
                let advice = json::advice(line).map(|advice| format!("; {advice}")).unwrap_or_default();
                at(error.range().start, format!("not valid JSON ({}{advice})", error.kind()))
            })?;
        let (object, stray_protection) = match parsed.value {
            None => Default::default(),
            Some(ast::Value::Object(root)) => {
                let stray = stray_protection(&root, Level::Top).map(|(offset, cause)| at(offset, cause));
                (merged(root), stray)
            }
            Some(other) => return Err(at(other.start(), "expected an object, `{ ... }`".into())),
        };
        Ok(Self { path: path.to_owned(), object, stray_protection, text })
    }

    /// The value under a path of keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        let (first, rest) = keys.split_first()?;
        rest.iter().try_fold(member(&self.object, first)?, |value, key| member(value.as_object()?, key))
    }

    /// `None` removes the key, and any object that this leaves empty.
    pub fn set(&mut self, keys: &[&str], value: Option<Value>) {
        set_in(&mut self.object, keys, value);
    }

    /// Writes the file. Comments, and all that did not change, stay as they were.
    pub fn save(&self) -> io::Result<()> {
        let before = Self::parse(&self.path, self.text.clone()).map_err(io::Error::other)?;
        let text = rewrite::rewrite(&self.text, &before.object, &self.object).map_err(io::Error::other)?;
        file::replace(&self.path, text.as_bytes(), file::Kind::Document)
    }
}

pub(super) fn options() -> ParseOptions {
    // JSON5's escapes would read `"C:\Users"` as `C:Users`, which protects nothing.
    ParseOptions { allow_extended_string_escapes: false, ..ParseOptions::default() }
}

pub fn same_key(one: &str, other: &str) -> bool {
    one.trim().eq_ignore_ascii_case(other.trim())
}

pub(super) fn member<'a>(object: &'a Object, key: &str) -> Option<&'a Value> {
    object.iter().find(|(name, _)| same_key(name, key)).map(|(_, value)| value)
}

/// The key as the object spells it, if it has it.
fn spelling(object: &Object, key: &str) -> String {
    object.keys().find(|name| same_key(name, key)).map_or(key, String::as_str).to_owned()
}

fn set_in(object: &mut Object, keys: &[&str], value: Option<Value>) {
    let Some((key, rest)) = keys.split_first() else { return };
    let key = spelling(object, key);
    let value = if rest.is_empty() {
        value
    } else {
        let before = object.get(&key).and_then(Value::as_object).cloned().unwrap_or_default();
        let mut inner = before.clone();
        set_in(&mut inner, rest, value);
        if inner == before {
            return;
        }
        (!inner.is_empty()).then(|| inner.into())
    };
    match value {
        Some(value) => object.insert(key, value),
        None => object.shift_remove(&key),
    };
}

fn merged(written: ast::Object) -> Object {
    let mut object = Object::new();
    for property in written.properties {
        let value = match property.value {
            ast::Value::Object(inner) => merged(inner).into(),
            other => other.into(),
        };
        merge(&mut object, property.name.as_str(), value);
    }
    object
}

fn merge(object: &mut Object, key: &str, value: Value) {
    let key = spelling(object, key);
    match (object.get_mut(&key), value) {
        (Some(Value::Object(earlier)), Value::Object(later)) => {
            later.into_iter().for_each(|(key, value)| merge(earlier, &key, value));
        }
        (Some(earlier), later) if LISTS.iter().any(|list| same_key(list, &key)) => {
            *earlier = items(earlier).iter().chain(items(&later)).cloned().collect();
        }
        // A later `"rm": null` must not take the patterns with it.
        (Some(Value::Object(_)), _) => {}
        (_, value) => drop(object.insert(key, value)),
    }
}

/// A list's items. A bare value is a list of one.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        bare => std::slice::from_ref(bare),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Top,
    Guard,
    Other,
}

/// The offset of the first key that holds patterns which nothing reads, and what is wrong with it.
fn stray_protection(object: &ast::Object, level: Level) -> Option<(usize, String)> {
    const RIGHT: &str = r#"write "rm": { "protect": ["data/"] }"#;
    object.properties.iter().find_map(|property| {
        let (key, value) = (property.name.as_str(), &property.value);
        let fault = |what: &str| Some((property.name.start(), format!("{key:?} {what}; {RIGHT}")));
        let may_be_patterns = matches!(value, ast::Value::StringLit(_) | ast::Value::Array(_));
        let is_guard = level == Level::Top && same_key(key, "rm");
        match value {
            _ if level == Level::Guard && same_key(key, "protect") => match value {
                ast::Value::StringLit(_) | ast::Value::NullKeyword(_) => None,
                ast::Value::Array(list)
                    if list.elements.iter().all(|item| item.as_string_lit().is_some()) =>
                {
                    None
                }
                _ => fault("should be a list of patterns in quotes"),
            },
            _ if is_guard && may_be_patterns => fault("should be an object"),
            _ if same_key(key, "protect") || may_be_patterns && resembles_protect(key) => {
                fault("is misspelled or in the wrong place")
            }
            ast::Value::Object(inner) => {
                stray_protection(inner, if is_guard { Level::Guard } else { Level::Other })
            }
            _ => None,
        }
    })
}

/// `protected`, `rm.protect` or `portect`. A key such as `"// protect"` was put out of use on purpose.
fn resembles_protect(key: &str) -> bool {
    let key = key.trim().to_ascii_lowercase();
    let is_remark = key.starts_with(['/', '#', '_', '$']) || key.contains("comment");
    !is_remark
        && !key.starts_with("project")
        && (key.contains("protect") || strsim::osa_distance(&key, "protect") <= 2)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(text: &str) -> Result<Document, ReadError> {
        Document::parse(Path::new("f"), text.to_owned())
    }

    #[test]
    fn patterns_are_found_however_they_are_written() {
        for text in [
            "{ // keep\r\n \"rm\": { /* both */ \"protect\": [\"a\", \"b\",], }, }",
            "{rm: {protect: ['a' 'b']}}",
            r#"{"RM": {"Protect": ["a", "b"]}, "// protect": "old", "project": "mine"}"#,
            r#"{"rm": {"protect": "a", "PROTECT": "b"}}"#,
            r#"{"rm": {"protect": ["a"]}, "rm": {}, "Rm": {"protect": "b"}, "rm": null}"#,
        ] {
            let document = parse(text).unwrap();
            assert_eq!(document.get(&["rm", "protect"]), Some(&json!(["a", "b"])), "{text}");
            assert_eq!(document.stray_protection, None, "{text}");
        }
        assert_eq!(parse(r#"{"lang": "en", "lang": "ko"}"#).unwrap().get(&["lang"]), Some(&json!("ko")));
        assert!(parse("// nothing yet\n").unwrap().object.is_empty());
    }

    #[test]
    fn patterns_that_nothing_reads_are_named_with_their_line() {
        for text in [
            "{\n\"protect\": [\"a\"]}",
            "{\n\"rm.protect\": \"a\"}",
            "{\n\"rm\": [\"a\"]}",
            "{\"rn\": {\n\"protect\": [\"a\"]}}",
            "{\"rm\": {\"keep\": {\n\"protect\": [\"a\"]}}}",
            "{\"rm\": {\n\"portect\": [\"a\"]}}",
            "{\"rm\": {\n\"protectedPaths\": [\"a\"]}}",
            "{\"rm\": {\n\"protect\": {\"a\": true}}}",
            "{\"rm\": {\n\"protect\": [[\"a\"]]}}",
        ] {
            assert_eq!(parse(text).unwrap().stray_protection.and_then(|fault| fault.line), Some(2), "{text}");
        }
    }

    #[test]
    fn errors_name_the_line_and_the_slip() {
        for (text, expected) in [
            ("{\n\"a\": \"C:\\Users\"}", "write `\\` as"),
            ("{\n\"a\": “b”}", "straight double quotes"),
            ("{\n# note\n}", "starts with `//`"),
            ("\n[]", "expected an object"),
            ("{}\n{}", "not valid JSON"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.starts_with("f, line 2: ") && error.contains(expected), "{error}");
        }
    }
}
