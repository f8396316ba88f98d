//! `forestall status`: gathers the facts, which `--json` prints as they are.

mod text;
mod trial;

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use self::trial::Trial;
use super::helpers::{self, Helper, UsesJev};
use super::judgment::Judgment;
use super::setup::{installed_in, is_claude};
use super::terminal::{Outcome, say};
use crate::host::claude::plugin;
use crate::host::claude::settings::{mod_entry, status_line};
use crate::host::settings::{Layout, Moment, Registered, SettingsFile};
use crate::store::json::Object;
use crate::store::{self, ApiKey, Config, Display, Home, Installed, KEY_VARIABLE, KeySource, Problem};

/// How far back the last judgment is looked for.
const RECENT: SignedDuration = SignedDuration::from_hours(31 * 24);

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    version: &'static str,
    folder: String,
    lang: &'static str,
    display: &'static str,
    key: Key,
    hosts: Vec<HostStatus>,
    helpers: Vec<HelperStatus>,
    last_judgment: Option<Judgment>,
    problems: Vec<String>,
}

#[derive(Serialize)]
struct Key {
    set: bool,
    /// The variable or the file.
    source: Option<String>,
}

#[derive(Serialize)]
struct HostStatus {
    name: &'static str,
    #[serde(skip)]
    title: &'static str,
    settings: Option<String>,
    hooks: Vec<Hook>,
    helpers: Vec<&'static str>,
    trial: Option<Trial>,
}

#[derive(Serialize)]
struct Hook {
    event: &'static str,
    command: String,
}

#[derive(Serialize)]
struct HelperStatus {
    name: &'static str,
    installed: bool,
    on: bool,
    /// The values in force, defaults included. `null` is a default that depends on the session.
    settings: Object,
}

pub fn run(args: &Args, home: &Home) -> Outcome {
    let status = Status::gather(home);
    if args.json {
        say(serde_json::to_string_pretty(&status)?);
    } else {
        text::show(&status);
    }
    Ok(())
}

impl Status {
    fn gather(home: &Home) -> Self {
        let config = Config::load(home);
        let mut status = Self {
            version: env!("CARGO_PKG_VERSION"),
            folder: home.folder().display().to_string(),
            lang: config.lang().name(),
            display: config.display.name(),
            key: Key { set: false, source: None },
            hosts: Vec::new(),
            helpers: Vec::new(),
            last_judgment: Judgment::since(home, Timestamp::now() - RECENT).last(),
            problems: Vec::new(),
        };
        status.add_key(home, &config);
        crate::host::layouts().for_each(|host| status.add_host(host, home, &config));
        status.add_problems(config.general_problems(helpers::ALL.iter().map(|helper| helper.name)));
        helpers::ALL.iter().for_each(|helper| status.add_helper(helper, &config));
        status.add_problems(
            project_folder().map(|folder| store::project_problems(&folder)).unwrap_or_default(),
        );
        status
    }

    fn add_problems(&mut self, problems: Vec<Problem>) {
        self.problems.extend(problems.into_iter().map(|Problem(what)| what));
    }

    fn add_key(&mut self, home: &Home, config: &Config) {
        let source = match ApiKey::find(home, config) {
            Ok(None) => return,
            Ok(Some((_, KeySource::Environment))) => KEY_VARIABLE.to_owned(),
            Ok(Some((_, KeySource::File(path)))) => path.display().to_string(),
            Err(error) => return self.problems.push(error.to_string()),
        };
        self.key = Key { set: true, source: Some(source) };
    }

    fn add_host(&mut self, host: &Layout, home: &Home, config: &Config) {
        let settings = SettingsFile::read(host).map_err(|error| self.problems.push(error.to_string())).ok();
        let entries = settings.as_ref().map(|file| host.registered(&file.object)).unwrap_or_default();
        let installed = installed_in(host, &entries, &Installed::load(home));
        let guard = entries.iter().find(|entry| entry.event.moment == Moment::BeforeCommand);
        let trial = guard.map(|guard| trial::run(host, &guard.invocation));

        let mut faults =
            Vec::from_iter(trial.iter().filter(|trial| !trial.ok).map(|trial| trial.detail.clone()));
        faults.extend(guard.and_then(narrowed));
        if let Some(file) = settings.as_ref().filter(|_| !entries.is_empty()) {
            faults.extend(display_fault(&file.object, &installed, home, config.display).map(str::to_owned));
            let obstacle = (host.obstacle)(&file.object);
            self.problems.extend(obstacle.map(|why| format!("{} runs no hook while {why}", host.title)));
        }
        let flag = if is_claude(host) { String::new() } else { format!(" --host {}", host.name) };
        let mend = |fault| format!("{}: {fault}; run `forestall install{flag}` again", host.title);
        self.problems.extend(faults.into_iter().map(mend));

        let hook =
            |entry: &Registered| Hook { event: entry.event.name, command: entry.invocation.to_string() };
        self.hosts.push(HostStatus {
            name: host.name,
            title: host.title,
            settings: settings.map(|file| file.path.display().to_string()),
            hooks: entries.iter().map(hook).collect(),
            helpers: installed.iter().map(|helper| helper.name).collect(),
            trial,
        });
    }

    fn add_helper(&mut self, helper: &Helper, config: &Config) {
        let name = helper.name;
        let installed = self.hosts.iter().any(|host| host.helpers.contains(&name));
        let on = installed && config.is_on(name);
        let inspection = (helper.inspect)(config);
        self.add_problems(inspection.problems);
        if on && helper.uses_jev == UsesJev::OrFailsClosed && !self.key.set {
            self.problems.push(format!("{name} has no key, so every command asks; run `forestall key`"));
        }
        let own_key = |(key, value): (String, _)| Some((key.split_once('.')?.1.to_owned(), value));
        let settings = inspection.values.into_iter().filter_map(own_key).filter(|(key, _)| key != "enabled");
        self.helpers.push(HelperStatus { name, installed, on, settings: settings.collect() });
    }
}

fn narrowed(guard: &Registered) -> Option<String> {
    let (wanted, found) = (guard.event.matcher?, guard.matcher.as_deref()?);
    (found != wanted && found != "*").then(|| format!("the guard's matcher is `{found}`, not `{wanted}`"))
}

fn display_fault(
    settings: &Object,
    installed: &[&Helper],
    home: &Home,
    display: Display,
) -> Option<&'static str> {
    let has_context = installed.iter().any(|helper| helper.name == helpers::CONTEXT);
    if has_context && display == Display::Statusline && !status_line::is_registered(settings) {
        return Some("the display is `statusline`, but the status line is not ours");
    }
    if !installed.iter().any(|helper| helper.wants_mod(display)) {
        return None;
    }
    if !mod_entry::is_registered(settings, &home.mod_folder()) {
        return Some("the mod is not registered");
    }
    (!plugin::is_current(&home.mod_folder())).then_some("the mod's files are missing or from another version")
}

/// The project that a hook started here would see.
fn project_folder() -> Option<PathBuf> {
    std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from).or_else(|| {
        let here = std::env::current_dir().ok()?;
        Some(here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here).to_owned())
    })
}
