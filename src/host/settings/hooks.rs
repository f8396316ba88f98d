//! Finding, adding and removing entries under `hooks`, among the user's own.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Error, Event, Invocation, Layout, Moment};
use crate::store::json::Object;

/// One of our entries.
pub struct Registered {
    pub event: &'static Event,
    pub invocation: Invocation,
    /// The matcher that it sits under, which the user may have changed.
    pub matcher: Option<String>,
    /// What the user added to it that keeps it from stopping a command.
    pub weakness: Option<&'static str>,
}

impl Layout {
    pub fn registered(&self, settings: &Object) -> Vec<Registered> {
        let mut found = Vec::new();
        for event in self.events {
            let list = settings.get("hooks").and_then(|hooks| hooks.get(event.name)?.as_array());
            for item in list.into_iter().flatten() {
                found.extend(self.entries(item).iter().filter_map(|entry| {
                    let invocation = Invocation::of_entry(entry).filter(is_our_hook)?;
                    let matcher = matcher_of(item).map(str::to_owned);
                    Some(Registered { event, invocation, matcher, weakness: weakness(entry) })
                }));
            }
        }
        found
    }

    /// Leaves one entry that runs `program` for each of the host's events at `moment`.
    /// One that is there keeps any key that the user added
    /// to it, and also its place if its matcher is right.
    pub fn register(&self, settings: &mut Object, moment: Moment, program: &str) -> Result<(), Error> {
        let mut events = self.events.iter().filter(|event| event.moment == moment);
        events.try_for_each(|event| self.register_event(settings, event, program))
    }

    fn register_event(&self, settings: &mut Object, event: &Event, program: &str) -> Result<(), Error> {
        let wanted = (self.entry)(program);
        let list = child(settings, "hooks")?.entry(event.name).or_insert(Value::Null);
        if list.is_null() {
            *list = json!([]);
        }
        let shape = || Error::Shape { key: format!("hooks.{}", event.name), expected: "a list" };
        let list = list.as_array_mut().ok_or_else(shape)?;
        let (mut placed, mut moved) = (false, None);
        self.retain(list, |entry, matcher| {
            if !Invocation::of_entry(entry).as_ref().is_some_and(is_our_hook) {
                return true;
            }
            let keep = !placed && matcher == event.matcher;
            point_at(entry, &wanted);
            placed |= keep;
            moved.get_or_insert_with(|| entry.clone());
            keep
        });
        if !placed {
            list.push(self.item(event, moved.unwrap_or(wanted)));
        }
        Ok(())
    }

    /// Removes our entries, except at the moments to `keep`.
    pub fn unregister(&self, settings: &mut Object, keep: &BTreeSet<Moment>) {
        for event in self.events.iter().filter(|event| !keep.contains(&event.moment)) {
            self.remove(settings, event.moment, is_our_hook);
        }
    }

    /// Removes the entries at `moment` that `unwanted` picks, and says whether there were any.
    pub fn remove(&self, settings: &mut Object, moment: Moment, unwanted: fn(&Invocation) -> bool) -> bool {
        let mut removed = false;
        for event in self.events.iter().filter(|event| event.moment == moment) {
            let list = settings.get_mut("hooks").and_then(|hooks| hooks.get_mut(event.name)?.as_array_mut());
            let Some(list) = list else { continue };
            self.retain(list, |entry, _| {
                let remove = Invocation::of_entry(entry).as_ref().is_some_and(unwanted);
                removed |= remove;
                !remove
            });
        }
        removed
    }

    fn entries<'a>(&self, item: &'a Value) -> &'a [Value] {
        if !self.grouped {
            return std::slice::from_ref(item);
        }
        item.get("hooks").and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    fn item(&self, event: &Event, mut entry: Value) -> Value {
        match (self.grouped, event.matcher) {
            (true, Some(matcher)) => json!({ "matcher": matcher, "hooks": [entry] }),
            (true, None) => json!({ "hooks": [entry] }),
            (false, matcher) => {
                if let (Some(entry), Some(matcher)) = (entry.as_object_mut(), matcher) {
                    entry.insert("matcher".into(), matcher.into());
                }
                entry
            }
        }
    }

    /// Keeps the entries that `keep` accepts, given each with its matcher. A group goes with its last entry.
    fn retain(&self, list: &mut Vec<Value>, mut keep: impl FnMut(&mut Value, Option<&str>) -> bool) {
        list.retain_mut(|item| {
            let matcher = matcher_of(item).map(str::to_owned);
            if !self.grouped {
                return keep(item, matcher.as_deref());
            }
            let entries = item.get_mut("hooks").and_then(Value::as_array_mut);
            entries.filter(|entries| !entries.is_empty()).is_none_or(|entries| {
                entries.retain_mut(|entry| keep(entry, matcher.as_deref()));
                !entries.is_empty()
            })
        });
    }
}

/// The object under `key`, which is made if it is missing or `null`.
pub fn child<'a>(parent: &'a mut Object, key: &str) -> Result<&'a mut Object, Error> {
    let value = parent.entry(key).or_insert(Value::Null);
    if value.is_null() {
        *value = json!({});
    }
    value.as_object_mut().ok_or_else(|| Error::Shape { key: key.to_owned(), expected: "an object" })
}

fn point_at(entry: &mut Value, wanted: &Value) {
    let (Some(entry), Some(wanted)) = (entry.as_object_mut(), wanted.as_object()) else { return };
    for key in ["exec", "command", "args"].into_iter().filter(|key| !wanted.contains_key(*key)) {
        entry.shift_remove(key);
    }
    // A longer timeout is the user's choice. A shorter one would let commands run unchecked.
    for (key, value) in wanted {
        let ours = entry.entry(key).or_insert(Value::Null);
        if !ours.as_f64().zip(value.as_f64()).is_some_and(|(theirs, least)| theirs >= least) {
            ours.clone_from(value);
        }
    }
}

fn matcher_of(item: &Value) -> Option<&str> {
    item.get("matcher")?.as_str().filter(|matcher| !matcher.is_empty())
}

fn weakness(entry: &Value) -> Option<&'static str> {
    match entry.get("async") {
        Some(Value::Bool(true)) => Some("the guard's entry has `async`, so commands do not wait for it"),
        _ => entry.get("if").map(|_| "the guard's entry has an `if`, so it sees only some commands"),
    }
}

fn is_our_hook(invocation: &Invocation) -> bool {
    invocation.is_ours("hook")
}
