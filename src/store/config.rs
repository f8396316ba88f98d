//! `config.json`: only the values that the user changed. Reading it never fails.

mod fields;
mod keep;
mod rm;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use self::fields::{Fields, Inspection, Problem, Section};
pub use self::keep::KeepConfig;
pub use self::rm::{OnUnresolved, PROJECT_FILE, RmConfig, project_problems, project_protect};
use super::json::{self, Object};
use super::{Home, Installed, Lang, file};

const VERSION: u64 = 2;

/// Where the `context` helper shows its advice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Display {
    #[default]
    Mod,
    Statusline,
    Message,
}

impl Display {
    pub const NAMES: &[(&str, Self)] =
        &[("mod", Self::Mod), ("statusline", Self::Statusline), ("message", Self::Message)];

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, display)| *display == self).map_or("", |(name, _)| name)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub rm: RmConfig,
    pub display: Display,
    lang: Option<Lang>,
    key_file: Option<PathBuf>,
    /// The file as it was read, so that keys unknown to this version survive a write.
    object: Object,
    installed: BTreeSet<String>,
}

impl Config {
    pub fn load(home: &Home) -> Self {
        let (mut object, unreadable) = match json::read(&home.config_file()) {
            Ok(object) => (object, None),
            Err(error) => (Object::new(), Some(error)),
        };
        // Only claude-jev-advisor 0.1 wrote this key. A file written by hand means what it says.
        if object.get("context").is_some_and(|context| context.get("goalDoneYes").is_some()) {
            drop_old_defaults(&mut object);
        }
        let mut config = Self::new(object, Installed::load(home).helpers);
        config.rm.broken = unreadable;
        config
    }

    /// The config that this JSON gives when nothing is installed.
    #[cfg(test)]
    pub fn of(json: Value) -> Self {
        Self::new(serde_json::from_value(json).unwrap(), BTreeSet::new())
    }

    fn new(object: Object, installed: BTreeSet<String>) -> Self {
        let (lang, display, key_file) = read_general(&mut Fields::new(Some(&object), None));
        let mut config = Self { lang, display, key_file, object, installed, ..Self::default() };
        config.rm = RmConfig { enabled: config.is_on(RmConfig::NAME), ..config.section() };
        config
    }

    pub fn lang(&self) -> Lang {
        self.lang.unwrap_or_else(Lang::from_locale)
    }

    /// The key file that the user named, if any.
    pub fn key_file(&self) -> Option<&Path> {
        self.key_file.as_deref()
    }

    /// Whether a helper should act: its `enabled`, or else whether it is installed.
    pub fn is_on(&self, helper: &str) -> bool {
        let enabled = self.object.get(helper).and_then(|section| section.get("enabled")?.as_bool());
        enabled.unwrap_or_else(|| self.acts_unless_off(helper))
    }

    /// Whether a helper is installed, or needs no install.
    pub fn acts_unless_off(&self, helper: &str) -> bool {
        match helper {
            // However its hook got registered, the guard guards.
            RmConfig::NAME => true,
            "context" if self.installed.is_empty() => true,
            _ => self.installed.contains(helper),
        }
    }

    /// A helper's settings, if it is on.
    pub fn helper<S: Section>(&self) -> Option<S> {
        self.is_on(S::NAME).then(|| self.section())
    }

    /// A helper's settings, whether it is on or not.
    pub fn section<S: Section>(&self) -> S {
        S::read(&mut Fields::new(self.object.get(S::NAME).and_then(Value::as_object), None))
    }

    /// The values in force in a helper's section, and its problems.
    pub fn inspect<S: Section>(&self) -> Inspection {
        let mut inspection = Inspection::default();
        Fields::new(Some(&self.object), Some(&mut inspection)).object(S::NAME, |fields| {
            fields.flag("enabled", self.is_on(S::NAME));
            S::read(fields)
        });
        inspection
    }

    /// The problems outside the sections of `helpers`.
    pub fn general_problems<'a>(&self, helpers: impl IntoIterator<Item = &'a str>) -> Vec<Problem> {
        let mut inspection = Inspection::default();
        let mut fields = Fields::new(Some(&self.object), Some(&mut inspection));
        read_general(&mut fields);
        helpers.into_iter().chain(["version"]).for_each(|key| fields.accept(key));
        fields.name_unknown_keys();
        let unreadable = self.unreadable().map(|why| Problem(format!("{why}; the defaults apply")));
        unreadable.into_iter().chain(inspection.problems).collect()
    }

    pub fn unreadable(&self) -> Option<String> {
        self.rm.broken.as_ref().map(ToString::to_string)
    }

    /// Sets a top-level key, or with `None` returns it to its default.
    pub fn set(&mut self, key: &str, value: Option<Value>) {
        self.edit(|object| match value {
            Some(value) => drop(object.insert(key.to_owned(), value)),
            None => drop(object.shift_remove(key)),
        });
    }

    /// Switches a helper off, or takes the switch away so that it is on while it is installed.
    pub fn set_off(&mut self, helper: &str, off: bool) {
        self.edit(|object| match object.get_mut(helper) {
            Some(Value::Object(section)) if off => drop(section.insert("enabled".into(), false.into())),
            Some(Value::Object(section)) if section.keys().eq(["enabled"]) => {
                drop(object.shift_remove(helper))
            }
            Some(Value::Object(section)) => drop(section.shift_remove("enabled")),
            _ if off => drop(object.insert(helper.to_owned(), serde_json::json!({ "enabled": false }))),
            _ => {}
        });
    }

    /// Takes the values of a claude-jev-advisor config, except where this one has its own.
    pub fn adopt(&mut self, mut old: Object) {
        drop_old_defaults(&mut old);
        self.edit(|object| fill_gaps(object, old));
    }

    fn edit(&mut self, change: impl FnOnce(&mut Object)) {
        let Self { mut object, installed, rm, .. } = std::mem::take(self);
        change(&mut object);
        *self = Self::new(object, installed);
        self.rm.broken = rm.broken;
    }

    /// Whether saving would write the same values as saving `other`.
    pub fn same_values(&self, other: &Self) -> bool {
        self.object == other.object
    }

    /// Writes the file. One that could not be read is first copied aside, and the copy's path returned.
    pub fn save(&self, home: &Home) -> io::Result<Option<PathBuf>> {
        let path = home.config_file();
        let aside = match self.rm.broken {
            Some(_) => Some(file::copy_to_new(&path, &path.with_extension("json.broken"))?),
            None => None,
        };
        let mut object = Object::from_iter([("version".to_owned(), VERSION.into())]);
        fill_gaps(&mut object, self.object.clone());
        file::replace(&path, format!("{:#}\n", Value::Object(object)).as_bytes(), file::Kind::Document)?;
        Ok(aside)
    }
}

fn read_general(fields: &mut Fields<'_>) -> (Option<Lang>, Display, Option<PathBuf>) {
    (
        fields.optional_choice("lang", Lang::NAMES),
        fields.choice("display", Display::default(), Display::NAMES),
        fields.text("keyFile").map(PathBuf::from),
    )
}

fn fill_gaps(object: &mut Object, from: Object) {
    for (key, value) in from {
        match (object.get_mut(&key), value) {
            (Some(Value::Object(ours)), Value::Object(theirs)) => fill_gaps(ours, theirs),
            (Some(_), _) => {}
            (None, value) => drop(object.insert(key, value)),
        }
    }
}

/// claude-jev-advisor 0.1 wrote no version and saved every value, so its defaults are nobody's choice.
fn drop_old_defaults(object: &mut Object) {
    if object.contains_key("version") {
        return;
    }
    let defaults = serde_json::json!({
        "keyFile": null,
        "display": "mod",
        "context": {
            "enabled": true, "minTokens": 100_000, "compactMinTokens": 200_000, "redRemainingPct": 20,
            "unitDoneYes": 0.7,
        },
        "rm": { "enabled": true, "jev": true, "throwawayYes": 0.8, "maxDirFiles": 50 },
    });
    if let Some(Value::Object(context)) = object.get_mut("context") {
        // The question that this threshold belonged to is no longer asked.
        context.shift_remove("goalDoneYes");
    }
    drop_equal(object, &defaults);
}

fn drop_equal(object: &mut Object, defaults: &Value) {
    object.retain(|key, value| match (value, defaults.get(key)) {
        (Value::Object(section), Some(defaults)) => {
            drop_equal(section, defaults);
            !section.is_empty()
        }
        (value, default) => default != Some(value),
    });
}
