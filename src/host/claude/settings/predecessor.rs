//! Taking over from claude-jev-advisor, and from the `rm-guard.mjs` before it. Their files are only read.

use std::path::{Path, PathBuf};

use super::status_line::{self, Own};
use super::{LAYOUT, mod_entry};
use crate::host::settings::{Invocation, Moment};
use crate::store::json::{self, Object};
use crate::store::text::ReadError;
use crate::store::{Home, claude_folder};

pub const NAME: &str = "claude-jev-advisor";

/// Its data folder, whose files have the same names as ours.
pub fn data() -> Option<Home> {
    // It does not know `CLAUDE_CONFIG_DIR`, but its folder may have been moved there with the rest.
    let folders =
        [claude_folder(), crate::world::name_service::home_folder().map(|home| home.join(".claude"))];
    folders.into_iter().flatten().map(|folder| folder.join(NAME)).find(|folder| folder.is_dir()).map(Home::at)
}

/// Its config. A `keyFile` that only names its own key file is dropped, because that key is copied.
pub fn config(data: &Home) -> Result<Object, ReadError> {
    let mut config = json::read(&data.config_file())?;
    if config.get("keyFile").and_then(|path| path.as_str()).map(PathBuf::from) == Some(data.key_file()) {
        config.shift_remove("keyFile");
    }
    Ok(config)
}

/// Removes its hooks at `moment`, and says whether there were any.
pub fn remove_hooks(settings: &mut Object, moment: Moment) -> bool {
    LAYOUT.remove(settings, moment, is_theirs)
}

/// Removes its mod, and says whether it was there.
pub fn remove_mod(settings: &mut Object) -> bool {
    mod_entry::remove(settings, "jev-advisor", |folder| folder.ends_with(Path::new(NAME).join("mod")))
}

/// Puts back the status line that it displaced, and says whether it had.
pub fn remove_status_line(settings: &mut Object) -> Result<bool, ReadError> {
    let theirs =
        settings.get(status_line::KEY).and_then(Invocation::of_entry).as_ref().is_some_and(is_theirs);
    if theirs {
        data().map(|data| Own::load(&data)).transpose()?.unwrap_or_default().put_back(settings);
    }
    Ok(theirs)
}

/// Judged by the script that runs, so that a user's hook that merely reads its log is left alone.
fn is_theirs(invocation: &Invocation) -> bool {
    let script = match invocation.name() {
        "node" | "nodejs" | "bun" | "npx" => invocation.args.iter().find(|arg| !arg.starts_with('-')),
        _ => Some(&invocation.program),
    };
    script.is_some_and(|script| script.split(['/', '\\']).any(|part| part == NAME || part == "rm-guard.mjs"))
}
