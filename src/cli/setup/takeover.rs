//! What `install` takes over from claude-jev-advisor.

use super::change::Change;
use crate::cli::helpers::{self, Helper};
use crate::cli::terminal::Outcome;
use crate::host::claude::settings::predecessor::{self, NAME};
use crate::store::{ApiKey, Home, KeyError};

/// Removes the old entries of the helpers that are being installed. Its other helper keeps working.
pub fn take_over(change: &mut Change, installing: &[&Helper]) -> Outcome {
    let mut replaced = false;
    for helper in installing.iter().filter(|helper| [helpers::RM, helpers::CONTEXT].contains(&helper.name)) {
        for moment in helper.essential_moments() {
            replaced |= predecessor::remove_hooks(&mut change.settings, *moment);
        }
        if helper.name == helpers::CONTEXT {
            replaced |= predecessor::remove_mod(&mut change.settings);
            replaced |= predecessor::remove_status_line(&mut change.settings)?;
        }
    }
    if replaced {
        change
            .notes
            .push(format!("Replaces the entries of {NAME} or rm-guard.mjs. Their files are left alone."));
    }
    // Not on a later install, or a setting or key that the user has since removed would come back.
    if let Some(data) = predecessor::data().filter(|_| replaced || !change.home.config_file().exists()) {
        take_config(change, &data);
        take_key(change, &data);
    }
    Ok(())
}

fn take_config(change: &mut Change, data: &Home) {
    match predecessor::config(data) {
        Ok(config) if config.is_empty() => {}
        Ok(config) => {
            change.config.adopt(config);
            change.notes.push(format!("Takes over the settings in {}.", data.config_file().display()));
        }
        Err(error) => change.notes.push(format!("Cannot take over the settings of {NAME}: {error}.")),
    }
}

fn take_key(change: &mut Change, data: &Home) {
    if change.home.key_file().exists() {
        return;
    }
    match ApiKey::read(&data.key_file()) {
        Ok(key) => {
            change.key = Some(key);
            change.notes.push(format!("Copies the key in {}.", data.key_file().display()));
        }
        Err(KeyError::NoFile(_)) => {}
        Err(error) => change.notes.push(format!("Cannot take over the key of {NAME}: {error}.")),
    }
}
