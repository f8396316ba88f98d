//! `forestall on` and `forestall off`. Each hook call reads the config, so they act at once.

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use super::{installed_in, lock, save_config};
use crate::cli::helpers::{self, Helper};
use crate::cli::terminal::{Failure, Outcome, local_time, say, warn};
use crate::host::settings::SettingsFile;
use crate::store::{Config, Home, Installed, Switch};

#[derive(clap::Args)]
pub struct Args {
    /// The helpers to switch [default: all that are installed]
    #[arg(value_name = "HELPER", value_parser = helpers::parser())]
    helpers: Vec<&'static Helper>,
}

#[derive(clap::Args)]
pub struct OffArgs {
    #[command(flatten)]
    helpers: Args,
    /// Switch them on again after this long, such as 30m, 2h or 1d
    #[arg(long = "for", value_name = "TIME", value_parser = after)]
    until: Option<Timestamp>,
}

fn after(text: &str) -> Result<Timestamp, &'static str> {
    let end = || {
        let span = text.parse().ok().filter(Span::is_positive)?;
        let end = Timestamp::now().to_zoned_datetime(TimeZone::UTC).checked_add(span).ok()?;
        Timestamp::from_second(end.timestamp().as_second()).ok()
    };
    end().ok_or("give a number and a unit, such as 30m, 2h or 1d")
}

pub fn on(args: &Args, home: &Home) -> Outcome {
    run(args, home, Switch::On)
}

pub fn off(args: &OffArgs, home: &Home) -> Outcome {
    run(&args.helpers, home, args.until.map_or(Switch::Off, Switch::OffUntil))
}

fn run(args: &Args, home: &Home, switch: Switch) -> Outcome {
    let on = switch == Switch::On;
    let _lock = lock(home)?;
    let before = Config::load(home);
    // Some helpers act with no install, from a hook that was registered by hand or in a project.
    let can_act = |helper: &Helper| before.is_on(helper.name) || before.acts_unless_off(helper.name);
    let stays_off =
        |helper: &Helper| !before.is_on(helper.name) && before.paused_until(helper.name).is_none();
    let chosen = helpers::those(|helper| match args.helpers.as_slice() {
        // The end of a pause must not switch on what was off before it.
        [] if matches!(switch, Switch::OffUntil(_)) => !stays_off(helper),
        [] => can_act(helper),
        named => named.contains(&helper),
    });
    if on && let Some(Helper { name, .. }) = chosen.iter().find(|helper| !can_act(helper)) {
        return Err(Failure(format!("{name} is not installed; run `forestall install {name}`")));
    }

    let mut config = before.clone();
    for helper in chosen.iter().filter(|helper| !(on && before.is_on(helper.name))) {
        config.switch(helper.name, switch);
    }
    if !config.same_values(&before) {
        save_config(home, &config)?;
    }
    let state = match switch {
        Switch::On => "on".to_owned(),
        Switch::Off => "off".to_owned(),
        Switch::OffUntil(end) => format!("off until {}", local_time(end)),
    };
    say(format_args!("Switched {state}: {}.", helpers::names(&chosen)));

    let installed = installed_anywhere(home);
    for Helper { name, .. } in chosen.iter().filter(|helper| on && !installed.contains(helper)) {
        warn(format_args!("{name} is not installed, so nothing calls it; run `forestall install {name}`"));
    }
    Ok(())
}

fn installed_anywhere(home: &Home) -> Vec<&'static Helper> {
    let record = Installed::load(home);
    let in_host =
        |host| Some(installed_in(host, &host.registered(&SettingsFile::read(host).ok()?.object), &record));
    crate::host::layouts().filter_map(in_host).flatten().collect()
}
