//! The settings files that a host reads besides the user's own. They can switch our hook off, or hold it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::settings::{Layout, SettingsFile};
use crate::store::json::Object;

/// What a host reads, and in which order. A later file overrules an earlier one.
struct Files {
    host: &'static str,
    in_project: &'static [&'static str],
    /// The administrator's file on Linux, macOS and Windows.
    managed: [&'static str; 3],
}

const FILES: [Files; 2] = [
    Files {
        host: "claude",
        in_project: &[".claude/settings.json", ".claude/settings.local.json"],
        managed: [
            "/etc/claude-code/managed-settings.json",
            "/Library/Application Support/ClaudeCode/managed-settings.json",
            "C:/Program Files/ClaudeCode/managed-settings.json",
        ],
    },
    Files {
        host: "gemini",
        in_project: &[".gemini/settings.json"],
        managed: [
            "/etc/gemini-cli/settings.json",
            "/Library/Application Support/GeminiCli/settings.json",
            "C:/ProgramData/gemini-cli/settings.json",
        ],
    },
];

pub struct Scope {
    pub path: PathBuf,
    pub object: Object,
    pub is_managed: bool,
}

/// Every settings file that a session in these folders would read, the user's own first.
pub struct Scopes {
    pub files: Vec<Scope>,
    /// Why some could not be read.
    pub errors: Vec<String>,
}

impl Scopes {
    pub fn read(host: &Layout, projects: &[PathBuf]) -> Self {
        let known = FILES.iter().find(|files| files.host == host.name);
        let own = (host.folder)().map(|folder| folder.join(host.file));
        let names = known.map_or(&[][..], |files| files.in_project);
        let in_projects = projects.iter().flat_map(|project| names.iter().map(|name| project.join(name)));
        let managed = known.map(managed_files).unwrap_or_default();

        let mut scopes = Self { files: Vec::new(), errors: Vec::new() };
        let paths = own.iter().cloned().chain(in_projects.filter(|path| Some(path) != own.as_ref()));
        for (path, is_managed) in
            paths.map(|path| (path, false)).chain(managed.into_iter().map(|path| (path, true)))
        {
            match SettingsFile::values_in(&path, host.syntax) {
                Ok(object) => scopes.files.push(Scope { path, object, is_managed }),
                Err(error) => scopes.errors.push(error.to_string()),
            }
        }
        scopes
    }

    /// The settings in force.
    pub fn merged(&self) -> Object {
        let mut merged = Object::new();
        self.files.iter().for_each(|file| overlay(&mut merged, &file.object));
        merged
    }

    /// Each thing that keeps the host from running our hook, with its file.
    pub fn obstacles(&self, host: &Layout) -> Vec<String> {
        let merged = self.merged();
        let has_our_hook = |file: &Scope| !host.registered(&file.object).is_empty();
        let is_ours_managed = self.files.iter().any(|file| file.is_managed && has_our_hook(file));
        let mut found = Vec::new();
        for file in &self.files {
            let only_managed = file.object.get("allowManagedHooksOnly") == Some(&Value::Bool(true));
            let causes = [
                (host.obstacle)(&file.object).and((host.obstacle)(&merged)),
                is_minimal(&file.object).and(is_minimal(&merged)),
                (file.is_managed && only_managed && !is_ours_managed)
                    .then_some("`allowManagedHooksOnly` is true"),
            ];
            found.extend(
                causes.into_iter().flatten().map(|cause| format!("{cause} in {}", file.path.display())),
            );
        }
        found
    }
}

/// This variable does what Claude Code's `--bare` does.
fn is_minimal(settings: &Object) -> Option<&'static str> {
    let value = settings.get("env")?.get("CLAUDE_CODE_SIMPLE")?.as_str()?;
    matches!(value, "1" | "true").then_some("`env.CLAUDE_CODE_SIMPLE` is set")
}

/// The administrator's file, then those in the folder of the same name with `.d`.
fn managed_files(files: &Files) -> Vec<PathBuf> {
    let [linux, macos, windows] = files.managed;
    let file = Path::new(match std::env::consts::OS {
        "windows" => windows,
        "macos" => macos,
        _ => linux,
    });
    let parts =
        std::fs::read_dir(file.with_extension("d")).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut parts: Vec<PathBuf> =
        parts.filter(|path| path.extension().is_some_and(|end| end == "json")).collect();
    parts.sort();
    parts.insert(0, file.to_owned());
    parts
}

fn overlay(object: &mut Object, later: &Object) {
    for (key, value) in later {
        match (object.get_mut(key), value) {
            (Some(Value::Object(earlier)), Value::Object(later)) => overlay(earlier, later),
            _ => drop(object.insert(key.clone(), value.clone())),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::host::claude::settings::LAYOUT;

    fn obstacles(files: [Value; 3]) -> Vec<String> {
        let scope = |(object, name): (Value, &str)| Scope {
            path: name.into(),
            object: serde_json::from_value(object).unwrap(),
            is_managed: name == "managed",
        };
        let files = files.into_iter().zip(["user", "project", "managed"]).map(scope).collect();
        Scopes { files, errors: Vec::new() }.obstacles(&LAYOUT)
    }

    #[test]
    fn a_later_file_overrules_an_earlier_one() {
        let (on, off) = (json!({ "disableAllHooks": false }), json!({ "disableAllHooks": true }));
        assert_eq!(obstacles([on.clone(), off.clone(), json!({})]), ["`disableAllHooks` is true in project"]);
        assert_eq!(obstacles([off, on, json!({})]), [""; 0]);
    }

    #[test]
    fn only_an_administrator_can_allow_managed_hooks_alone() {
        let only = json!({ "allowManagedHooksOnly": true });
        assert_eq!(
            obstacles([only.clone(), only.clone(), only]),
            ["`allowManagedHooksOnly` is true in managed"]
        );
    }
}
