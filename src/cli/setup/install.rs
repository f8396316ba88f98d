//! `forestall install`.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::change::Change;
use super::program::Program;
use super::{host_parser, is_claude, takeover};
use crate::cli::helpers::{self, Helper, UsesJev};
use crate::cli::key;
use crate::cli::terminal::{Failure, HEADING, Outcome, say, warn};
use crate::host::settings::Layout;
use crate::jev;
use crate::store::{ApiKey, Display, Home, KEY_VARIABLE, Lang, Switch};

#[derive(clap::Args)]
pub struct Args {
    /// The helpers to install [default: rm and context]
    #[arg(value_name = "HELPER", value_parser = helpers::parser())]
    helpers: Vec<&'static Helper>,
    /// The language of prompts and advice [default: your locale's]
    #[arg(long, value_parser = one_of(Lang::NAMES))]
    lang: Option<Lang>,
    /// A file with a line TYPESAFE_API_KEY=...; only its path is saved
    #[arg(long, value_name = "PATH")]
    key_file: Option<PathBuf>,
    /// Where the context helper shows its advice [default: mod]
    #[arg(long, value_parser = one_of(Display::NAMES))]
    display: Option<Display>,
    /// The agent to install into
    #[arg(long, default_value = "claude", value_parser = host_parser())]
    host: &'static Layout,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args, home: &Home) -> Outcome {
    let program = Program::find(home)?;
    let chosen = args.chosen()?;
    let edit = |change: &mut Change| args.edit(change, &chosen, &program.path);

    // Whatever can be refused is refused before any file or folder is made.
    let mut preview = Change::begin(home, args.host)?;
    edit(&mut preview)?;
    if args.dry_run {
        show_dry_run(&preview, &chosen);
    } else {
        let needs = chosen.iter().map(|helper| helper.uses_jev).max();
        if needs == Some(UsesJev::OrFailsClosed) {
            require_jev(&preview)?;
        }
        program.put_in_place()?;
        let (change, written) = Change::make(home, args.host, edit)?;
        show_helpers("Installed in", &change, &chosen);
        say(change.describe(&written));
        if let Some(source) = &program.copied_from {
            say(format_args!(
                "{} may not last, so the hooks run a copy: {}.",
                source.display(),
                program.path
            ));
        }
        say(args.host.after_install);
        if change.wants_mod() {
            say("Forestall's display and advisors load when you next start a Claude Code session.");
        }
        if needs >= Some(UsesJev::Mostly) {
            offer_key(&change);
        }
        say("`forestall status` checks that it works.");
    }
    warnings(&preview).for_each(warn);
    Ok(())
}

impl Args {
    fn chosen(&self) -> Outcome<Vec<&'static Helper>> {
        let offered = |helper: &Helper| is_claude(self.host) || helper.name == helpers::RM;
        if let Some(helper) = self.helpers.iter().find(|helper| !offered(helper)) {
            let (name, host) = (helper.name, self.host.title);
            return Err(Failure(format!("{name} works in Claude Code only; {host} can have rm")));
        }
        if self.helpers.is_empty() {
            return Ok(helpers::those(|helper| helper.by_default && offered(helper)));
        }
        let needs_guard = self.helpers.iter().any(|helper| helper.extends_guard());
        Ok(helpers::those(|helper| {
            self.helpers.contains(&helper) || (needs_guard && helper.name == helpers::RM)
        }))
    }

    fn edit(&self, change: &mut Change, chosen: &[&'static Helper], program: &str) -> Outcome {
        if is_claude(self.host) {
            takeover::take_over(change, chosen)?;
        }
        if let Some(lang) = self.lang {
            change.config.set("lang", Some(lang.name().into()));
        }
        if let Some(display) = self.display {
            change.config.set("display", (display != Display::default()).then(|| display.name().into()));
        }
        if let Some(path) = &self.key_file {
            let path = std::path::absolute(path)?;
            ApiKey::read(&path)?;
            change.config.set("keyFile", Some(serde_json::to_value(path)?));
        }
        for helper in chosen {
            change.config.switch(helper.name, Switch::On);
        }
        change.helpers =
            helpers::those(|helper| chosen.contains(&helper) || change.helpers.contains(&helper));
        change.add_entries(program)
    }
}

fn show_helpers(verb: &str, change: &Change, chosen: &[&Helper]) {
    say(format_args!("{verb} {}:", change.host.title));
    for Helper { name, does, sends, .. } in chosen {
        say(format_args!("  {HEADING}{name}{HEADING:#}: {does}.\n    Sends: {sends}."));
    }
    change.notes.iter().for_each(say);
}

fn show_dry_run(change: &Change, chosen: &[&Helper]) {
    show_helpers("Would install in", change, chosen);
    let path = change.file.path.display();
    if change.changes_settings() {
        say(format_args!("Would change {path}, to run:"));
        for entry in change.host.registered(&change.settings) {
            say(format_args!("  {}: {}", entry.event.name, entry.invocation));
        }
        // Only the keys: the values may hold secrets, and this output gets pasted into bug reports.
        let differs = |key: &&String| change.settings.get(*key) != change.file.object.get(*key);
        let keys = change.settings.keys().chain(change.file.object.keys()).filter(differs);
        let keys: std::collections::BTreeSet<_> = keys.map(String::as_str).collect();
        say(format_args!("The keys that would change: {}.", Vec::from_iter(keys).join(", ")));
    } else {
        say(format_args!("{path} needs no change."));
    }
    say("This was a dry run: nothing was written.");
}

fn warnings(change: &Change) -> impl Iterator<Item = String> {
    let (host, path) = (change.host.title, change.file.path.display());
    let obstacle = (change.host.obstacle)(&change.settings);
    let own_home = std::env::var_os("FORESTALL_HOME").filter(|folder| !folder.is_empty());
    [
        change
            .config
            .rm
            .broken
            .as_ref()
            .map(|error| format!("{error}. Every delete asks until that is mended.")),
        obstacle.map(|obstacle| format!("{host} will not run the hook while {obstacle} in {path}.")),
        own_home
            .map(|_| format!("FORESTALL_HOME is set. Set it for {host} too, or the hook will not find it.")),
    ]
    .into_iter()
    .flatten()
}

fn require_jev(change: &Change) -> Outcome {
    let refuse = |why: &dyn std::fmt::Display| {
        Failure(format!("{why}. Every command would ask without Jev, so nothing was installed"))
    };
    let found = ApiKey::find(change.home, &change.config).map_err(|error| refuse(&error))?;
    let key = found.map(|(key, _)| key).or_else(|| change.key.clone());
    let key = key.ok_or_else(|| refuse(&"there is no TypeSafe key; run `forestall key` first"))?;
    jev::Client::new(key.expose()).and_then(|client| client.check()).map_err(|error| refuse(&error))
}

/// The helpers are installed by now, so a key that fails is only a warning.
fn offer_key(change: &Change) {
    let saved = match ApiKey::find(change.home, &change.config) {
        Ok(Some(_)) => Ok(true),
        Ok(None) if std::io::stdin().is_terminal() => key::ask_and_save(change.home),
        Ok(None) => Ok(false),
        Err(error) => Err(error.into()),
    };
    match saved {
        Ok(true) => {}
        Ok(false) => say(format_args!(
            "There is no TypeSafe key, so nothing is sent and Jev gives no advice. The guard needs no key.\n\
             To add one, run `forestall key` or set {KEY_VARIABLE}."
        )),
        Err(Failure(why)) => warn(why),
    }
}

fn one_of<T: Copy + Send + Sync>(names: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names.iter().map(|(name, _)| name)).try_map(|given| {
        names.iter().find(|(name, _)| *name == given).map(|(_, value)| *value).ok_or("not a choice")
    })
}
