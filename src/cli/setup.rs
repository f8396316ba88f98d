//! Commands that change the installation: `install`, `uninstall`, `on` and `off`.

mod change;
pub mod install;
pub mod program;
pub mod switch;
mod takeover;
pub mod uninstall;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::helpers::{self, Helper};
use super::terminal::{Failure, Outcome};
use crate::host::settings::{Layout, Registered};
use crate::host::{self, claude};
use crate::store::text::ReadError;
use crate::store::{Config, Home, Installed};

pub fn is_claude(host: &Layout) -> bool {
    host.name == claude::settings::LAYOUT.name
}

/// The helpers that a host's entries stand for.
pub fn installed_in(host: &Layout, entries: &[Registered], record: &Installed) -> Vec<&'static Helper> {
    let recorded = |helper: &Helper| is_claude(host) && record.helpers.contains(helper.name);
    // A hook that no recorded helper accounts for was added by hand, or has outlived the record.
    let unclaimed = |helper: &Helper| {
        let claims =
            |other: &Helper| helper.moments.first().is_some_and(|first| other.moments.contains(first));
        !helpers::ALL.iter().any(|other| recorded(other) && claims(other))
    };
    helpers::those(|helper| {
        helper
            .essential_moments()
            .iter()
            .all(|moment| entries.iter().any(|entry| entry.event.moment == *moment))
            && (recorded(helper) || (helper.by_default && unclaimed(helper)))
    })
}

pub fn save_config(home: &Home, config: &Config) -> Outcome {
    config.document().map_err(left_alone)?;
    config.save().map_err(Failure::writing(&home.config_file()))
}

/// Writing over a file that cannot be read would drop what it protects.
pub fn left_alone(error: &ReadError) -> Failure {
    Failure(format!("{error}. The file was left alone: mend it and try again"))
}

pub fn lock(home: &Home) -> Outcome<std::fs::File> {
    home.lock().map_err(Failure::writing(home.folder()))
}

fn host_parser() -> impl TypedValueParser<Value = &'static Layout> {
    PossibleValuesParser::new(host::layouts().map(|host| host.name))
        .try_map(|name| host::layouts().find(|host| host.name == name).ok_or("not a host"))
}
