//! Forestall as a plugin from a Claude Code marketplace. The plugin holds the binary, and hooks that run it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::settings::LAYOUT;
use crate::host::settings::{Registered, SettingsFile, Syntax};
use crate::store::json::{self, Object};

const ROOT_VARIABLE: &str = "${CLAUDE_PLUGIN_ROOT}";

/// The hooks file of our plugin, and its entries, if these settings enable it.
pub fn enabled_plugin(settings: &Object) -> Option<(PathBuf, Vec<Registered>)> {
    let is_ours =
        |(name, enabled): &(&String, &Value)| name.starts_with(env!("CARGO_PKG_NAME")) && **enabled == true;
    let (name, _) = settings.get("enabledPlugins")?.as_object()?.iter().find(is_ours)?;
    let record = json::read(&(LAYOUT.folder)()?.join("plugins/installed_plugins.json")).ok()?;
    let root = record.get("plugins")?.get(name)?.as_array()?.last()?.get("installPath")?.as_str()?;
    let file = Path::new(root).join("hooks").join("hooks.json");
    let mut entries = LAYOUT.registered(&SettingsFile::values_in(&file, Syntax::Json).ok()?);
    for entry in &mut entries {
        entry.invocation.program = entry.invocation.program.replace(ROOT_VARIABLE, root);
    }
    Some((file, entries))
}

/// Whether a hook from `forestall install` gets this payload too. The plugin then keeps quiet, so that nobody is
/// asked twice. In doubt it does not.
pub fn is_answered_by_install(payload: &Value) -> bool {
    let text = |key| payload.get(key).and_then(Value::as_str).unwrap_or_default();
    let answers = |entry: &Registered| {
        entry.event.name == text("hook_event_name")
            && entry.weakness.is_none()
            && entry
                .matcher
                .as_ref()
                .is_none_or(|matcher| matcher.split('|').any(|tool| tool == text("tool_name")))
            && Path::new(&entry.invocation.program).is_file()
    };
    SettingsFile::read(&LAYOUT).is_ok_and(|file| LAYOUT.registered(&file.object).iter().any(answers))
}
