//! A shell command that is about to run.

use std::sync::Arc;

use super::Transcript;
use crate::syntax::Shell;

#[derive(Clone, Debug)]
pub struct ShellCall {
    pub shell: Shell,
    /// A second shell that may be the one, where the host does not say.
    pub other_shell: Option<Shell>,
    pub command: String,
    /// Where the command starts, as the host spells it.
    pub directory: Option<String>,
    /// The host's name for the tool.
    pub tool: String,
    /// What the agent says that the command is for.
    pub description: Option<String>,
    pub session_id: Option<String>,
    pub transcript: Option<Arc<dyn Transcript>>,
    pub tool_use_id: Option<String>,
}

impl ShellCall {
    /// A command with no conversation around it.
    pub fn new(shell: Shell, command: String, directory: Option<String>) -> Self {
        let (tool, description, session_id, transcript, tool_use_id) = Default::default();
        Self {
            shell,
            other_shell: None,
            command,
            directory,
            tool,
            description,
            session_id,
            transcript,
            tool_use_id,
        }
    }
}
