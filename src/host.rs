//! The agents that call the hook. Claude Code has every helper; each of the others is an [`Adapter`] for the guard.

mod adapter;
pub mod claude;
mod codex;
mod copilot;
mod cursor;
mod file_tools;
mod gemini;
pub mod input;
pub mod json;
pub mod scopes;
pub mod settings;
mod shim;

use serde_json::Value;

use self::adapter::Adapter;
use self::settings::Layout;

static ADAPTERS: &[&Adapter] =
    &[&codex::ADAPTER, &gemini::ADAPTER, &copilot::ADAPTER, &cursor::ADAPTER, &shim::OPENCODE, &shim::PI];

/// Every host's settings file, Claude Code's first.
pub fn layouts() -> impl Iterator<Item = &'static Layout> {
    [&claude::settings::LAYOUT].into_iter().chain(ADAPTERS.iter().map(|adapter| &adapter.layout))
}

/// Acts on one payload. `print` is called at most once.
pub fn respond(host: Option<&str>, payload: &Value, print: impl FnOnce(Value)) {
    let named = ADAPTERS.iter().find(|adapter| Some(adapter.layout.name) == host);
    // Cursor and Copilot also run the hooks in Claude Code's settings.
    match named.or_else(|| ADAPTERS.iter().find(|adapter| (adapter.recognises)(payload))) {
        Some(adapter) => adapter.respond(payload, print),
        None => claude::payload::respond(payload, print),
    }
}
