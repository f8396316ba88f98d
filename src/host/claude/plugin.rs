//! The mod, which Claude Code loads from Forestall's folder, and the status line.
//!
//! The mod only forwards: it sends an event to `forestall mod`, and applies the answer.

mod events;
mod messages;
mod status_line;

use std::path::Path;
use std::{fs, io};

pub use self::events::serve;
pub use self::status_line::status_text;
use crate::store::{Home, file};

/// The mod's key in `pluginConfigs`.
pub const NAME: &str = "forestall";

const FILES: [(&str, &str); 3] = [
    ("hooks/register.js", include_str!("../../../integrations/claude-code-mod/hooks/register.js")),
    ("hooks/hooks.json", include_str!("../../../integrations/claude-code-mod/hooks/hooks.json")),
    (
        ".claude-plugin/plugin.json",
        include_str!("../../../integrations/claude-code-mod/.claude-plugin/plugin.json"),
    ),
];

/// Leaves alone each file that is already right, because Claude Code reloads a mod that changes.
pub fn write(folder: &Path) -> io::Result<()> {
    outdated(folder)
        .try_for_each(|(name, text)| file::replace(&folder.join(name), text.as_bytes(), file::Kind::Scratch))
}

pub fn is_current(folder: &Path) -> bool {
    outdated(folder).next().is_none()
}

/// After an upgrade, brings an installed mod up to this binary's.
pub fn refresh(home: &Home) {
    let folder = home.mod_folder();
    if folder.is_dir() {
        let _ = write(&folder);
    }
}

fn outdated(folder: &Path) -> impl Iterator<Item = (&str, &str)> {
    FILES
        .into_iter()
        .filter(|(name, text)| !fs::read(folder.join(name)).is_ok_and(|found| found == text.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refresh_mends_an_installed_mod_and_installs_none() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        refresh(&home);
        assert!(!home.mod_folder().exists());

        write(&home.mod_folder()).unwrap();
        fs::write(home.mod_folder().join("hooks/register.js"), "older").unwrap();
        assert!(!is_current(&home.mod_folder()));
        refresh(&home);
        assert!(is_current(&home.mod_folder()));
    }

    #[test]
    fn the_manifest_has_the_crates_name_and_version() {
        let manifest: serde_json::Value = serde_json::from_str(FILES[2].1).unwrap();
        assert_eq!(
            (&manifest["name"], &manifest["version"]),
            (&NAME.into(), &env!("CARGO_PKG_VERSION").into())
        );
    }
}
