//! A host's file tool that is about to run.

use crate::eval::FileTool;

#[derive(Clone, Debug)]
pub struct FileCall {
    pub change: FileTool,
    /// Where a relative path starts, as the host spells it.
    pub directory: Option<String>,
    /// The host's name for the tool.
    pub tool: String,
    pub session_id: Option<String>,
    pub tool_use_id: Option<String>,
}
