//! Settings that live in one line of a script of ours, so that the script needs no other file.

use serde_json::Value;

use crate::store::json::Object;

const LINE_START: &str = "const settings = ";

/// The settings as JSON. `None` if the script is somebody else's.
pub fn settings(script: &str) -> Option<&str> {
    let line = script.lines().find_map(|line| line.strip_prefix(LINE_START)?.strip_suffix(';'));
    line.filter(|_| script.contains("`forestall install`"))
}

pub fn with_settings(code: &str, settings: &Object) -> String {
    code.replacen(
        &format!("{LINE_START}{{}};"),
        &format!("{LINE_START}{};", Value::Object(settings.clone())),
        1,
    )
}
