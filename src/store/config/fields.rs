//! Reading one object of the config, a value at a time, so that a wrong value costs only itself.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::document::{items, member, same_key};
use crate::store::json::Object;

const DEFAULT_APPLIES: &str = "; the default applies";
const IS_IGNORED: &str = "; it is ignored";

/// A helper's part of the config. The defaults and the checks live in [`Section::read`] alone.
pub trait Section: Sized {
    /// The helper's name, which is also its key in `config.json`.
    const NAME: &'static str;

    /// Reads every key but `enabled`, which [`super::Config::is_on`] handles.
    fn read(fields: &mut Fields<'_>) -> Self;

    fn defaults() -> Self {
        Self::read(&mut Fields::new(None, None))
    }
}

/// Something in a config file that is ignored, for `status` to name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(pub String);

impl Problem {
    /// What is wrong, without what follows from it.
    pub fn fault(&self) -> &str {
        self.0.trim_end_matches(DEFAULT_APPLIES).trim_end_matches(IS_IGNORED)
    }
}

/// What reading found, beside the typed result.
#[derive(Debug, Default)]
pub struct Inspection {
    /// The values in force by dotted key, defaults included.
    pub values: Object,
    pub problems: Vec<Problem>,
}

/// One JSON object. Each getter gives the default where the value is missing, `null` or wrong.
pub struct Fields<'a> {
    object: Option<&'a Object>,
    /// `None` in the hook, which has no use for problems and no time to word them.
    inspection: Option<&'a mut Inspection>,
    prefix: String,
    known: Vec<String>,
}

impl<'a> Fields<'a> {
    pub(super) fn new(object: Option<&'a Object>, inspection: Option<&'a mut Inspection>) -> Self {
        Self { object, inspection, prefix: String::new(), known: Vec::new() }
    }

    pub fn flag(&mut self, key: &str, default: bool) -> bool {
        let value = self.get(key, "true or false", Value::as_bool).unwrap_or(default);
        self.in_force(key, value)
    }

    pub fn probability(&mut self, key: &str, default: f64) -> f64 {
        self.number(key, default, 0.0..=1.0)
    }

    pub fn number(&mut self, key: &str, default: f64, range: RangeInclusive<f64>) -> f64 {
        let expected = format_args!("a number from {} to {}", range.start(), range.end());
        let value = self.get(key, expected, |value| value.as_f64().filter(|number| range.contains(number)));
        self.in_force(key, value.unwrap_or(default))
    }

    /// A whole number, zero or more.
    pub fn count<T: TryFrom<u64> + Into<Value> + Clone>(&mut self, key: &str, default: T) -> T {
        let value = self.optional_count(key).unwrap_or(default);
        self.in_force(key, value)
    }

    pub fn optional_count<T: TryFrom<u64> + Into<Value> + Clone>(&mut self, key: &str) -> Option<T> {
        let value = self.get(key, "a whole number, 0 or more", |value| {
            // `2.5e5` and `50.0` are whole numbers too.
            let whole = || value.as_f64().filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| n as u64);
            T::try_from(value.as_u64().or_else(whole)?).ok()
        });
        self.in_force(key, value)
    }

    /// Text that is not blank.
    pub fn text(&mut self, key: &str) -> Option<String> {
        let value = self.get(key, "text that is not empty", non_blank);
        self.in_force(key, value)
    }

    /// A list of texts, or one text. A wrong item is dropped, and the others still count.
    pub fn list(&mut self, key: &str) -> Vec<String> {
        self.list_of(key, "", |_| true)
    }

    /// A list that holds only what `accepts` does. `objection` is said of any other text.
    pub fn list_of(
        &mut self,
        key: &str,
        objection: impl std::fmt::Display,
        accepts: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let mut texts = Vec::new();
        for item in self.get(key, "a list", Some).map(items).unwrap_or_default() {
            match item.as_str().filter(|text| !text.trim().is_empty()).map(|text| text.trim_matches(' ')) {
                Some(text) if accepts(text) => texts.push(text.to_owned()),
                Some(_) => self.problem(key, format_args!("holds {item}, {objection}{IS_IGNORED}")),
                None => self.problem(key, format_args!("holds {item}, which is not a pattern{IS_IGNORED}")),
            }
        }
        self.in_force(key, texts)
    }

    /// A moment, such as `2026-01-31T09:30:00Z`.
    pub fn time(&mut self, key: &str) -> Option<jiff::Timestamp> {
        let time =
            self.get(key, "a time, such as \"2026-01-31T09:30:00Z\"", |value| value.as_str()?.parse().ok());
        self.in_force(key, time.as_ref().map(jiff::Timestamp::to_string));
        time
    }

    pub fn choice<T: Copy + PartialEq>(&mut self, key: &str, default: T, names: &[(&str, T)]) -> T {
        let chosen = self.optional_choice(key, names).unwrap_or(default);
        self.in_force(key, names.iter().find(|(_, value)| *value == chosen).map(|(name, _)| *name));
        chosen
    }

    pub fn optional_choice<T: Copy>(&mut self, key: &str, names: &[(&str, T)]) -> Option<T> {
        let expected = std::fmt::from_fn(|f| {
            write!(f, "one of {}", Value::from_iter(names.iter().map(|(name, _)| *name)))
        });
        let named = |value: &Value| {
            names.iter().find(|(name, _)| value.as_str().is_some_and(|text| same_key(text, name)))
        };
        let chosen = self.get(key, expected, named);
        self.in_force(key, chosen.map(|(name, _)| *name));
        chosen.map(|(_, value)| *value)
    }

    /// Reads the object under `key`, or an empty one.
    pub fn object<T>(&mut self, key: &str, read: impl FnOnce(&mut Fields<'_>) -> T) -> T {
        let object = self.get(key, "an object, `{ ... }`", Value::as_object);
        let mut inner = Fields::new(object, self.inspection.as_deref_mut());
        inner.prefix = format!("{}{key}.", self.prefix);
        let result = read(&mut inner);
        inner.name_unknown_keys();
        result
    }

    /// The keys that are present, for an object whose keys the user chooses.
    pub fn keys(&self) -> Vec<String> {
        self.object.into_iter().flat_map(Object::keys).cloned().collect()
    }

    /// Records a problem that no getter can see, such as two values that contradict each other.
    pub fn problem(&mut self, key: &str, what: impl std::fmt::Display) {
        if let Some(inspection) = &mut self.inspection {
            inspection.problems.push(Problem(format!("{}{} {what}", self.prefix, key.escape_debug())));
        }
    }

    /// Marks a key as one that is read elsewhere.
    pub(super) fn accept(&mut self, key: &str) {
        if self.inspection.is_some() {
            self.known.push(key.to_owned());
        }
    }

    pub(super) fn name_unknown_keys(&mut self) {
        for key in self.object.into_iter().flat_map(Object::keys) {
            if self.inspection.is_some() && !self.known.iter().any(|known| same_key(known, key)) {
                self.problem(key, format_args!("is not a setting here{IS_IGNORED}"));
            }
        }
    }

    fn get<T>(
        &mut self,
        key: &str,
        expected: impl std::fmt::Display,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Option<T> {
        self.accept(key);
        let value = member(self.object?, key).filter(|value| !value.is_null())?;
        let converted = convert(value);
        if converted.is_none() {
            self.problem(key, format_args!("is {value}, but should be {expected}{DEFAULT_APPLIES}"));
        }
        converted
    }

    fn in_force<T: Into<Value> + Clone>(&mut self, key: &str, value: T) -> T {
        if let Some(inspection) = &mut self.inspection {
            inspection.values.insert(format!("{}{key}", self.prefix), value.clone().into());
        }
        value
    }
}

fn non_blank(value: &Value) -> Option<String> {
    value.as_str().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}
