//! Forestall's part of the status line.

use serde_json::Value;

use crate::helpers::context::Gauge;

use crate::helpers::Advisors;
use crate::host::claude::payload::{text, transcript, window};
use crate::host::json;

use crate::store::Display;

/// Enough to see that a new turn has begun, and cheap enough for every few seconds.
const GLANCE_BYTES: u64 = 1 << 20;

/// `input` is what Claude Code gives a status line command.
pub fn status_text(input: &[u8]) -> Option<String> {
    let input: Value = json::parse(input).ok()?;
    let recent = || transcript(&input)?.recent(GLANCE_BYTES);
    let size = input.pointer("/context_window/total_input_tokens").and_then(Value::as_u64);
    let size = size.or_else(|| recent()?.size).filter(|size| *size > 0)?;
    let gauge = Gauge { size, window: window(&input), auto_compact_at: None };
    let moved_on_since = |then| recent().is_some_and(|conversation| conversation.has_moved_on_since(then));
    Advisors::load(text(&input, "session_id")?)?.context_line(Display::Statusline, gauge, moved_on_since)
}
