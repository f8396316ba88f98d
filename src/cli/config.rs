//! `forestall config`. It learns the keys, and checks the values, from the code that reads them.

use std::path::PathBuf;

use serde_json::Value;

use super::setup::{left_alone, lock, save_config};
use super::terminal::{Failure, Outcome, say, warn};
use super::{helpers, here, status};
use crate::store::{self, ApiKey, Config, Document, Home, Inspection, PROJECT_FILE, same_key};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the value of a key, or of every key. `null` means that it is not set, and Forestall decides
    Get {
        /// A key such as rm.protect, or a group such as rm.keep
        key: Option<String>,
        #[command(flatten)]
        file: Which,
    },
    /// Give a key a value, or a list all of its values
    Set(Change),
    /// Add values to a list: forestall config add rm.protect data/ '*.sqlite'
    Add(Change),
    /// Take values out of a list. With no value, return the key to its default
    Remove {
        /// A key such as rm.protect
        key: String,
        /// The values to take out
        #[arg(value_name = "VALUE")]
        values: Vec<String>,
        #[command(flatten)]
        file: Which,
    },
    /// Print the path of the file
    Path(Which),
}

#[derive(clap::Args)]
pub struct Change {
    /// A key such as rm.protect; `forestall config get` lists them all
    key: String,
    /// Its value. Give each item of a list as an argument of its own
    #[arg(value_name = "VALUE", required = true, allow_negative_numbers = true)]
    values: Vec<String>,
    #[command(flatten)]
    file: Which,
}

#[derive(clap::Args)]
pub struct Which {
    /// Use this project's .forestall.json, which takes rm.protect alone
    #[arg(long)]
    project: bool,
}

/// A file of settings, with any changes that are not saved yet.
#[derive(Clone)]
enum Settings {
    Own(Box<Config>),
    Project(Document),
}

pub fn run(command: &Command, home: &Home) -> Outcome {
    match command {
        Command::Get { key, file } => get(&file.read(home)?, key.as_deref()),
        Command::Set(given) => given.make(home, set),
        Command::Add(given) => given.make(home, add),
        Command::Remove { key, values, file } => {
            change(home, file, key, |settings| remove(settings, key, values))
        }
        Command::Path(file) => {
            say(file.path(home)?.display());
            Ok(())
        }
    }
}

fn get(settings: &Settings, key: Option<&str>) -> Outcome {
    let inspection = settings.inspect();
    if let Some((_, value)) = key.and_then(|key| in_force(&inspection, key)) {
        store::items(value)
            .iter()
            .for_each(|item| say(item.as_str().map_or_else(|| item.to_string(), Into::into)));
        return Ok(());
    }
    let group = key.map(|key| format!("{}.", key.to_ascii_lowercase())).unwrap_or_default();
    let is_in_group = |(name, _): &(&String, &Value)| name.to_ascii_lowercase().starts_with(&group);
    let found: Vec<_> = inspection.values.iter().filter(is_in_group).collect();
    found.iter().for_each(|(name, value)| say(format_args!("{name} = {value}")));
    if found.is_empty() { Err(unknown(&inspection, key.unwrap_or_default())) } else { Ok(()) }
}

fn change(
    home: &Home,
    file: &Which,
    key: &str,
    edit: impl FnOnce(&Settings) -> Outcome<Settings>,
) -> Outcome {
    let _lock = lock(home)?;
    let settings = edit(&file.read(home)?)?;
    match &settings {
        Settings::Own(config) => save_config(home, config)?,
        Settings::Project(document) => document.save().map_err(Failure::writing(&document.path))?,
    }
    match in_force(&settings.inspect(), key) {
        Some((name, value)) => say(format_args!("{name} = {value}")),
        None => say(format_args!("Removed {key}.")),
    }
    match &settings {
        _ if same_key(key, "display") => say("Run `forestall install` to put the display in place."),
        Settings::Own(config) if same_key(key, "keyFile") => {
            ApiKey::find(home, config).err().into_iter().for_each(warn)
        }
        _ => {}
    }
    if let Some(fault) = Document::read(&file.path(home)?)?.stray_protection {
        warn(format_args!("{fault}. Deletes ask until that is mended."));
    }
    Ok(())
}

fn set(settings: &Settings, key: &str, values: &[String]) -> Outcome<Settings> {
    let is_list = in_force(&settings.inspect(), key).is_some_and(|(_, value)| value.is_array());
    match values {
        _ if is_list => settings.with(key, Some(as_items(values).into())),
        // Here a relative path starts in the working folder, but in the file it starts in Forestall's.
        [path] if same_key(key, "keyFile") => {
            settings.with(key, Some(serde_json::to_value(std::path::absolute(path)?)?))
        }
        // `50` is a number, but a model may be named so too.
        [text] => match serde_json::from_str(text) {
            Ok(value) => settings
                .with(key, Some(value))
                .or_else(|why| settings.with(key, Some((&**text).into())).or(Err(why))),
            Err(_) => settings.with(key, Some((&**text).into())),
        },
        _ => Err(Failure(format!("{key} takes one value; put quotes around one that has spaces"))),
    }
}

fn add(settings: &Settings, key: &str, values: &[String]) -> Outcome<Settings> {
    let mut list = settings.list(key)?;
    for item in as_items(values) {
        if !list.contains(&item) {
            list.push(item);
        }
    }
    settings.with(key, Some(list.into()))
}

fn remove(settings: &Settings, key: &str, values: &[String]) -> Outcome<Settings> {
    if values.is_empty() {
        return settings.with(key, None);
    }
    let (list, unwanted) = (settings.list(key)?, as_items(values));
    if let Some(absent) = unwanted.iter().find(|item| !list.contains(item)) {
        return Err(Failure(format!("{key} does not hold {absent}; it is {}", Value::from(list))));
    }
    settings.with(key, Some(list.into_iter().filter(|item| !unwanted.contains(item)).collect()))
}

/// Each value is an item, or a whole list in JSON.
fn as_items(values: &[String]) -> Vec<Value> {
    let items =
        |text: &String| serde_json::from_str::<Vec<String>>(text).unwrap_or_else(|_| vec![text.clone()]);
    values.iter().flat_map(items).map(Value::from).collect()
}

/// The key as we spell it, and its value.
fn in_force<'a>(inspection: &'a Inspection, key: &str) -> Option<(&'a String, &'a Value)> {
    inspection.values.iter().find(|(name, _)| same_key(name, key))
}

fn unknown(inspection: &Inspection, key: &str) -> Failure {
    let is_near = |name: &&String| {
        name.strip_prefix(key).is_some_and(|rest| rest.starts_with('.'))
            || name.rsplit('.').next().is_some_and(|last| same_key(last, key))
            || strsim::osa_distance(name, key) <= 2
    };
    Failure(match inspection.values.keys().find(is_near) {
        Some(near) => format!("{key} is not a setting; did you mean {near}?"),
        None => format!("{key} is not a setting in this file; `forestall config get` lists them"),
    })
}

impl Change {
    fn make(&self, home: &Home, edit: fn(&Settings, &str, &[String]) -> Outcome<Settings>) -> Outcome {
        change(home, &self.file, &self.key, |settings| edit(settings, &self.key, &self.values))?;
        if same_key(&self.key, "rm.protect") {
            // `'data/,src/'` is one pattern, and protects neither folder.
            let patterns =
                status::patterns::gather(&here::world(), home, &Config::load(home), &mut Vec::new());
            for idle in
                patterns.iter().filter(|found| found.count == 0 && self.values.contains(&found.pattern))
            {
                let pattern = Value::from(idle.pattern.as_str());
                warn(format_args!(
                    "{pattern} matches nothing in this project. Each argument is one pattern."
                ));
            }
        }
        Ok(())
    }
}

impl Which {
    fn path(&self, home: &Home) -> Outcome<PathBuf> {
        if !self.project {
            return Ok(home.config_file());
        }
        let world = here::world();
        let root = world
            .project()
            .or(world.start())
            .ok_or_else(|| Failure("the working folder is unknown".into()))?;
        Ok(root.to_native().join(PROJECT_FILE))
    }

    fn read(&self, home: &Home) -> Outcome<Settings> {
        if self.project {
            return Ok(Settings::Project(
                Document::read(&self.path(home)?).map_err(|error| left_alone(&error))?,
            ));
        }
        let config = Config::load(home);
        config.document().map_err(left_alone)?;
        Ok(Settings::Own(config.into()))
    }
}

impl Settings {
    fn inspect(&self) -> Inspection {
        let config = match self {
            Self::Own(config) => config,
            Self::Project(document) => return store::inspect_project(document),
        };
        let mut all = config.inspect_general(helpers::ALL.iter().map(|helper| helper.name));
        for inspection in helpers::ALL.iter().map(|helper| (helper.inspect)(config)) {
            all.values.extend(inspection.values);
            all.problems.extend(inspection.problems);
        }
        all
    }

    /// The value as the file has it.
    fn written(&self, key: &str) -> Option<&Value> {
        let document = match self {
            Self::Own(config) => config.document().ok()?,
            Self::Project(document) => document,
        };
        document.get(&Vec::from_iter(key.split('.')))
    }

    fn list(&self, key: &str) -> Outcome<Vec<Value>> {
        let inspection = self.inspect();
        match in_force(&inspection, key) {
            Some((_, Value::Array(_))) => {
                Ok(self.written(key).map(store::items).unwrap_or_default().to_vec())
            }
            Some((name, _)) => Err(Failure(format!("{name} is not a list; use `forestall config set`"))),
            None => Err(unknown(&inspection, key)),
        }
    }

    /// These settings with one key changed, unless that makes a new problem.
    fn with(&self, key: &str, value: Option<Value>) -> Outcome<Self> {
        let before = self.inspect();
        let key = in_force(&before, key).map_or(key, |(name, _)| name);
        // A key that nothing reads can still be taken out of the file.
        let is_removal = value.is_none() && self.written(key).is_some();
        let mut changed = self.clone();
        match &mut changed {
            Self::Own(config) => config.set(key, value),
            Self::Project(document) => document.set(&Vec::from_iter(key.split('.')), value),
        }
        // Some keys exist only once they are set, such as those of a new role.
        let after = changed.inspect();
        if !is_removal && in_force(&after, key).is_none() {
            return Err(unknown(&before, key));
        }
        let is_about_key = |fault: &str| fault.strip_prefix(key).is_some_and(|rest| rest.starts_with(" is "));
        match after
            .problems
            .iter()
            .find(|problem| !before.problems.contains(problem) || is_about_key(problem.fault()))
        {
            Some(problem) => Err(Failure(format!("{}. Nothing was changed", problem.fault()))),
            None => Ok(changed),
        }
    }
}
