//! The hosts' file tools. They do the same few things, under different names and with differently named arguments.

use serde_json::Value;

use crate::pipeline::FileTool;

/// What the tool does with these arguments, if it changes files.
pub fn read(tool: &str, input: &Value) -> Option<FileTool> {
    let first = |keys: &[&str]| keys.iter().find_map(|key| Some(input.get(key)?.as_str()?.to_owned()));
    let path = || first(&["file_path", "filePath", "path"]);
    let edit = || Some(FileTool::Edit { path: path()? });
    match (tool, input.as_str()) {
        // Copilot sends a patch as a bare string, and calls it an `Edit` when it imitates Claude Code.
        ("apply_patch" | "Edit", Some(patch)) => Some(FileTool::Patch { text: patch.to_owned() }),
        ("apply_patch" | "patch", _) => {
            Some(FileTool::Patch { text: first(&["command", "patchText", "input", "patch"])? })
        }
        ("str_replace_editor", _) => read(input.get("command")?.as_str()?, input),
        ("Write" | "write" | "write_file" | "create", _) => {
            match first(&["content", "contents", "file_text"]) {
                Some(text) => Some(FileTool::Write { path: path()?, text }),
                None => edit(),
            }
        }
        ("Edit" | "edit" | "multiedit" | "replace" | "str_replace" | "insert", _) => edit(),
        ("Delete", _) => Some(FileTool::Delete { path: path()? }),
        _ => None,
    }
}
