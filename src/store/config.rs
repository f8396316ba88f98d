//! `config.json`: only the values that the user changed. Reading it never fails.

mod document;
mod fields;
mod keep;
mod project;
mod rewrite;
mod rm;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::Value;

pub use self::document::{Document, items, same_key};
pub use self::fields::{Fields, Inspection, Problem, Section};
pub use self::keep::KeepConfig;
pub use self::project::{PROJECT_FILE, inspect_project, project_protect};
pub use self::rm::{OnUnresolved, RmConfig};
use super::json::Object;
use super::text::ReadError;
use super::{Home, Installed, Lang};

const ENABLED: &str = "enabled";
const OFF_UNTIL: &str = "offUntil";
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    /// On for as long as the helper is installed.
    On,
    Off,
    OffUntil(Timestamp),
}

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub rm: RmConfig,
    pub display: Display,
    lang: Option<Lang>,
    key_file: Option<PathBuf>,
    document: Document,
    /// Why the file could not be read at all. It is then never written.
    unreadable: Option<ReadError>,
    installed: BTreeSet<String>,
}

impl Config {
    pub fn load(home: &Home) -> Self {
        let (mut document, unreadable) = match Document::read(&home.config_file()) {
            Ok(document) => (document, None),
            Err(error) => (Document::default(), Some(error)),
        };
        // Only claude-jev-advisor 0.1 wrote this key. A file written by hand means what it says.
        if document.get(&["context", "goalDoneYes"]).is_some() {
            drop_old_defaults(&mut document.object);
        }
        Self { document, unreadable, installed: Installed::load(home).helpers, ..Self::default() }
            .interpreted()
    }

    /// The config that this JSON gives when nothing is installed.
    #[cfg(test)]
    pub fn of(json: Value) -> Self {
        let document = Document::parse(Path::new("config.json"), json.to_string()).unwrap();
        Self { document, ..Self::default() }.interpreted()
    }

    fn interpreted(mut self) -> Self {
        (self.lang, self.display, self.key_file) = read_general(&mut self.fields(None));
        let broken = self.unreadable.clone().or_else(|| self.document.stray_protection.clone());
        self.rm = RmConfig { enabled: self.is_on(RmConfig::NAME), broken, ..self.section() };
        self
    }

    fn fields<'a>(&'a self, inspection: Option<&'a mut Inspection>) -> Fields<'a> {
        Fields::new(Some(&self.document.object), inspection)
    }

    pub fn lang(&self) -> Lang {
        self.lang.unwrap_or_else(Lang::from_locale)
    }

    /// The key file that the user named, if any.
    pub fn key_file(&self) -> Option<&Path> {
        self.key_file.as_deref()
    }

    /// Whether a helper should act: it is not paused, and is `enabled` or else installed.
    pub fn is_on(&self, helper: &str) -> bool {
        self.is_enabled(helper) && self.paused_until(helper).is_none()
    }

    fn is_enabled(&self, helper: &str) -> bool {
        let enabled = self.document.get(&[helper, ENABLED]).and_then(Value::as_bool);
        enabled.unwrap_or_else(|| self.acts_unless_off(helper))
    }

    /// When a helper that was switched off for a while comes back.
    pub fn paused_until(&self, helper: &str) -> Option<Timestamp> {
        let end = self.document.get(&[helper, OFF_UNTIL])?.as_str()?.parse().ok()?;
        (Timestamp::now() < end).then_some(end)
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
        S::read(&mut Fields::new(self.document.get(&[S::NAME]).and_then(Value::as_object), None))
    }

    /// The values in force in a helper's section, and its problems.
    pub fn inspect<S: Section>(&self) -> Inspection {
        let mut inspection = Inspection::default();
        self.fields(Some(&mut inspection)).object(S::NAME, |fields| {
            fields.flag(ENABLED, self.is_enabled(S::NAME));
            fields.time(OFF_UNTIL);
            S::read(fields)
        });
        inspection
    }

    /// The values in force outside the sections of `helpers`, and the problems there.
    pub fn inspect_general<'a>(&self, helpers: impl IntoIterator<Item = &'a str>) -> Inspection {
        let mut inspection = Inspection::default();
        let mut fields = self.fields(Some(&mut inspection));
        read_general(&mut fields);
        helpers.into_iter().chain(["version", "$schema"]).for_each(|key| fields.accept(key));
        fields.name_unknown_keys();
        inspection
    }

    /// The file, unless it could not be read.
    pub fn document(&self) -> Result<&Document, &ReadError> {
        self.unreadable.as_ref().map_or(Ok(&self.document), Err)
    }

    /// Sets a dotted key, or with `None` returns it to its default.
    pub fn set(&mut self, key: &str, value: Option<Value>) {
        self.edit(|document| document.set(&Vec::from_iter(key.split('.')), value));
    }

    pub fn switch(&mut self, helper: &str, switch: Switch) {
        let end = if let Switch::OffUntil(end) = switch { Some(end.to_string().into()) } else { None };
        self.edit(|document| {
            // A helper that is on only by its `"enabled": true` needs that when its pause ends.
            if end.is_none() || document.get(&[helper, ENABLED]) != Some(&Value::Bool(true)) {
                document.set(&[helper, ENABLED], (switch == Switch::Off).then_some(false.into()));
            }
            document.set(&[helper, OFF_UNTIL], end);
        });
    }

    /// Takes the values of a claude-jev-advisor config, except where this one has its own.
    pub fn adopt(&mut self, mut old: Object) {
        drop_old_defaults(&mut old);
        self.edit(|document| fill_gaps(&mut document.object, old));
    }

    fn edit(&mut self, change: impl FnOnce(&mut Document)) {
        change(&mut self.document);
        *self = std::mem::take(self).interpreted();
    }

    /// Whether saving would write the same values as saving `other`.
    pub fn same_values(&self, other: &Self) -> bool {
        self.document.object == other.document.object
    }

    /// Writes the file, with its comments. One that could not be read is left alone.
    pub fn save(&self) -> io::Result<()> {
        let mut document = self.document().map_err(|error| io::Error::other(error.clone()))?.clone();
        if document.get(&["version"]).is_none() {
            document.object.shift_insert(0, "version".into(), VERSION.into());
        }
        document.save()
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
        let ours = object.iter_mut().find(|(name, _)| same_key(name, &key)).map(|(_, ours)| ours);
        match (ours, value) {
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
