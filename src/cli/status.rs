//! `forestall status`: gathers the facts, which `--json` prints as they are.

mod host;
pub(super) mod patterns;
mod text;
mod trial;

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use self::host::HostStatus;
use self::patterns::Pattern;
use super::helpers::{self, Helper, UsesJev};
use super::judgment::Judgment;
use super::terminal::{Failure, Outcome, say_json};
use crate::keep::Store;
use crate::store::json::Object;
use crate::store::{ApiKey, Config, Home, KEY_VARIABLE, KeySource, Problem};
use crate::world::path::AbsPath;

/// How far back the last judgment is looked for.
const RECENT: SignedDuration = SignedDuration::from_hours(31 * 24);

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Exit with 1 if the guard would not stop a delete here
    #[arg(long)]
    check: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    version: &'static str,
    folder: String,
    lang: &'static str,
    display: &'static str,
    key: Key,
    /// Whether the guard is installed, and would stop a delete in every host that has it.
    guards: bool,
    hosts: Vec<HostStatus>,
    helpers: Vec<HelperStatus>,
    patterns: Vec<Pattern>,
    copies: Option<Copies>,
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
struct Copies {
    folder: String,
    bytes: u64,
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
        say_json(serde_json::to_string_pretty(&status)?);
    } else {
        text::show(&status);
    }
    if args.check && !status.guards {
        return Err(Failure("the guard would not stop a delete".into()));
    }
    Ok(())
}

impl Status {
    fn gather(home: &Home) -> Self {
        let config = Config::load(home);
        let world = super::here::world();
        let mut projects: Vec<_> =
            world.project().into_iter().chain(world.start()).map(AbsPath::to_native).collect();
        projects.dedup();
        let hosts: Vec<_> =
            crate::host::layouts().map(|layout| host::gather(layout, home, &config, &projects)).collect();
        let trials: Vec<bool> = hosts.iter().filter_map(|host| Some(host.trial.as_ref()?.ok)).collect();
        let copies =
            |store: Store| Copies { folder: store.folder().display().to_string(), bytes: store.size() };
        let mut status = Self {
            version: env!("CARGO_PKG_VERSION"),
            folder: home.folder().display().to_string(),
            lang: config.lang().name(),
            display: config.display.name(),
            key: Key { set: false, source: None },
            guards: !trials.is_empty() && !trials.contains(&false),
            problems: hosts.iter().flat_map(|host| host.problems.clone()).collect(),
            hosts,
            helpers: Vec::new(),
            patterns: Vec::new(),
            copies: Store::from_env().map(copies),
            last_judgment: Judgment::since(home, Timestamp::now() - RECENT).last(),
        };
        let switched_off = host::switched_off(&config).filter(|_| !trials.is_empty());
        status.problems.extend(switched_off.map(|why| format!("{why}; `forestall on rm` switches it on")));
        status.add_key(home, &config);
        status.patterns = patterns::gather(&world, home, &config, &mut status.problems);
        status.add_problems(config.inspect_general(helpers::ALL.iter().map(|helper| helper.name)).problems);
        helpers::ALL.iter().for_each(|helper| status.add_helper(helper, &config));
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
