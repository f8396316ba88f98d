//! Commands that change the installation: `install`, `uninstall`, `on` and `off`.

mod change;
pub mod install;
mod program;
pub mod switch;
mod takeover;
pub mod uninstall;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::helpers::{self, Helper};
use super::terminal::{Failure, Outcome, warn};
use crate::host::settings::{Layout, Registered};
use crate::host::{self, claude};
use crate::store::{Config, Home, Installed};

pub fn is_claude(host: &Layout) -> bool {
    host.name == claude::settings::LAYOUT.name
}

/// The helpers that a host's entries stand for.
pub fn installed_in(host: &Layout, entries: &[Registered], record: &Installed) -> Vec<&'static Helper> {
    let recorded = |helper: &Helper| is_claude(host) && record.helpers.contains(helper.name);
    // A hook that no recorded helper accounts for was added by hand, or has outlived the record.
    let unclaimed = |helper: &Helper| {
        !helpers::ALL.iter().any(|other| recorded(other) && other.moments.first() == helper.moments.first())
    };
    helpers::those(|helper| {
        helper
            .essential_moments()
            .iter()
            .all(|moment| entries.iter().any(|entry| entry.event.moment == *moment))
            && (recorded(helper) || (helper.by_default && unclaimed(helper)))
    })
}

/// Writes the config, and tells the user if that set a broken one aside.
pub fn save_config(home: &Home, config: &Config) -> Outcome {
    if let Some(aside) = config.save(home).map_err(Failure::writing(&home.config_file()))? {
        let why = config.unreadable().unwrap_or_default();
        warn(format_args!("{why}. A new config was written, and yours is kept as {}", aside.display()));
    }
    Ok(())
}

pub fn lock(home: &Home) -> Outcome<std::fs::File> {
    home.lock().map_err(Failure::writing(home.folder()))
}

fn host_parser() -> impl TypedValueParser<Value = &'static Layout> {
    PossibleValuesParser::new(host::layouts().map(|host| host.name))
        .try_map(|name| host::layouts().find(|host| host.name == name).ok_or("not a host"))
}
