//! `forestall uninstall`.

use super::change::Change;
use super::host_parser;
use crate::cli::helpers::{self, Helper};
use crate::cli::terminal::{Outcome, say};
use crate::host::settings::Layout;
use crate::keep::Store;
use crate::store::{Home, Switch};

#[derive(clap::Args)]
pub struct Args {
    /// The helpers to remove [default: all]
    #[arg(value_name = "HELPER", value_parser = helpers::parser())]
    helpers: Vec<&'static Helper>,
    /// The agent to remove them from
    #[arg(long, default_value = "claude", value_parser = host_parser())]
    host: &'static Layout,
}

pub fn run(args: &Args, home: &Home) -> Outcome {
    let mut preview = Change::begin(home, args.host)?;
    let removed = helpers::those(|helper| preview.helpers.contains(&helper) && args.removes(helper));
    args.edit(&mut preview)?;
    let host = args.host.title;
    if !preview.changes_settings() && !preview.changes_record() {
        say(format_args!("There is nothing to remove from {host}."));
        return Ok(());
    }
    let (change, written) = Change::make(home, args.host, |change| args.edit(change))?;
    if !removed.is_empty() {
        say(format_args!("Removed from {host}: {}.", helpers::names(&removed)));
    }
    say(change.describe(&written));
    if change.helpers.is_empty() {
        say(format_args!(
            "Your config, log, and any saved key or binary stay in {}.",
            home.folder().display()
        ));
        if let Some(store) = Store::from_env().filter(|store| store.folder().exists()) {
            say(format_args!(
                "The copies of your files stay in {}, unencrypted, and only a hook removes old ones.\n\
                 To remove them all, run `forestall undo --forget --all`.",
                store.folder().display()
            ));
        }
    }
    Ok(())
}

impl Args {
    fn removes(&self, helper: &Helper) -> bool {
        let removes_guard = self.helpers.iter().any(|named| named.name == helpers::RM);
        self.helpers.is_empty() || self.helpers.contains(&helper) || (removes_guard && helper.extends_guard())
    }

    fn edit(&self, change: &mut Change) -> Outcome {
        for helper in change.helpers.extract_if(.., |helper| self.removes(helper)) {
            // An `"enabled": true` would keep it running in a hook that it shared. Other hosts share rm's switch.
            if helper.name != helpers::RM {
                change.config.switch(helper.name, Switch::On);
            }
        }
        change.remove_spare_entries()
    }
}
