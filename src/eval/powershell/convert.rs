//! Conversions between values, and what stands in when a result is not known.

use super::evaluator::Evaluator;
use super::list::List;
use super::value::{Value, type_key};
use crate::effect::{Cause, TooMany};
use crate::programs::has_delete_word;
use crate::syntax::MAX_COMMAND_BYTES;
use crate::syntax::powershell::number_value;
use crate::world::mark::Marked;
use crate::world::text::Text;

/// A list in doubt is followed one element at a time only while it is this short.
const MAX_CHOSEN: usize = 32;

impl Value {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Bool(value) => Some(f64::from(*value)),
            Self::Null | Self::Nothing => Some(0.0),
            Self::Text(text) => number_value(text.trim()),
            _ => None,
        }
    }

    /// A whole number that can count or index.
    pub fn size(&self) -> Option<usize> {
        self.number().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
    }

    /// The texts in it, one level down.
    pub fn texts(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        match self {
            Self::List(list) => Box::new(list.values().filter_map(Value::as_str)),
            Self::Table(table) => Box::new(table.entries().filter_map(|(_, value)| value.as_str())),
            other => Box::new(other.as_str().into_iter()),
        }
    }
}

impl Evaluator<'_> {
    /// An unknown that was computed from these values. If one of them is unknown, that one stays to blame.
    pub fn derived<'v>(&self, inputs: impl IntoIterator<Item = &'v Value>) -> Value {
        let feed: Vec<&str> = inputs.into_iter().flat_map(Value::texts).collect();
        self.analysis.spend(feed.len());
        Value::unknown(match self.analysis.best_sourced(feed.iter().flat_map(|text| text.unknowns())) {
            Some(id) if !feed.iter().any(|text| has_delete_word(text)) => id,
            _ => self.analysis.unknown_from(&self.site, Cause::Expression, feed),
        })
    }

    pub fn finite(&self, number: Option<f64>) -> Value {
        number.filter(|number| number.is_finite()).map_or_else(|| self.derived([]), Value::Number)
    }

    /// The value of what a pipeline printed: nothing, one value, or a list.
    pub fn collapse(&self, printed: List) -> Value {
        match printed.get(0) {
            None => Value::Nothing,
            Some(only) if printed.len() == 1 && only.is_unknown() => only.clone(),
            Some(_) if printed.most() == 1 && printed.len() <= MAX_CHOSEN => self.one_of(&printed),
            Some(_) => printed.into(),
        }
    }

    /// Any one of a list's values, or none if it may be empty. Each gets a run of its own.
    pub fn one_of(&self, list: &List) -> Value {
        if let Some(unknown) = list.values().find(|value| value.is_unknown()) {
            return unknown.clone();
        }
        let count = list.len() + usize::from(list.least() == 0);
        match (list.len() <= MAX_CHOSEN).then(|| self.analysis.choose(count)).flatten() {
            Some(index) => list.get(index).cloned().unwrap_or(Value::Nothing),
            None => Value::too_many(),
        }
    }

    pub fn text(&self, value: &Value) -> Text {
        match value {
            Value::Text(text) | Value::Location(text) => text.clone(),
            Value::Type(name) => Text::from(&**name),
            Value::Item(item) => item.path.clone(),
            Value::Null | Value::Nothing => "".into(),
            Value::Bool(value) => if *value { "True" } else { "False" }.into(),
            Value::Number(number) => (number + 0.0).to_string().into(),
            Value::Date(_) => self.formatted_date("MM/dd/yyyy HH:mm:ss").into(),
            Value::Block(closure) => closure.text().into(),
            Value::Table(_) => "System.Collections.Hashtable".into(),
            Value::List(_) => self.text(&self.joined(value, " ")),
        }
    }

    pub fn joined(&self, value: &Value, separator: &str) -> Value {
        let list = match value {
            Value::List(list) if list.is_exact() => list,
            Value::List(list) => return Value::Text(self.text(&self.one_of(list))),
            single => return Value::Text(self.text(single)),
        };
        let mut text = String::new();
        for (index, value) in list.values().enumerate() {
            let value = self.text(value);
            let pieces = [if index == 0 { "" } else { separator }, value.marked()];
            if pieces.iter().try_for_each(|piece| self.extend(&mut text, piece)).is_none() {
                break;
            }
        }
        Value::text(text)
    }

    /// Adds to a text and pays for it. `None` once the analysis has halted.
    pub fn extend(&self, text: &mut String, piece: &str) -> Option<()> {
        text.push_str(piece);
        let bytes = if text.len() > MAX_COMMAND_BYTES { text.len() } else { piece.len() };
        (self.analysis.spend(1) && self.analysis.spend_on_text(bytes)).then_some(())
    }

    /// The values in nested lists, side by side, without the nulls.
    pub fn flatten(&self, value: &Value) -> List {
        let Value::List(list) = value else {
            return Some(value.clone()).filter(|value| !value.is_null()).into_iter().collect();
        };
        self.analysis.spend(list.len());
        if !list.values().any(|value| value.is_null() || matches!(value, Value::List(_))) {
            return List::clone(list);
        }
        let mut flat = List::default();
        for element in list.iter().take_while(|_| !self.analysis.is_halted()) {
            let inner = self.flatten(&element.value);
            flat.append(if element.certain { inner } else { inner.some(0, inner.most()) });
        }
        flat.shuffled_if(list.is_shuffled())
    }

    pub fn strings(&self, value: &Value) -> Vec<Text> {
        self.flatten(value).values().map(|value| self.text(value)).collect()
    }

    /// Converts a text, or each one in a list. What has an unknown part is never taken apart.
    pub fn each_text(&self, value: &Value, convert: impl Fn(&str) -> Option<Value>) -> Value {
        let one = |value: &Value| {
            let text = self.text(value);
            let is_known = self.analysis.spend_on_text(text.size()) && text.unknown().is_none();
            is_known.then(|| convert(text.marked())).flatten().unwrap_or_else(|| self.derived([value]))
        };
        match value {
            Value::List(list) => self.flatten(&list.map(one).into()).into(),
            single => one(single),
        }
    }

    pub fn cast(&mut self, name: &str, value: Value) -> Value {
        let name = type_key(name);
        self.note_cast(&name);
        if let Some(stream) = self.open_stream(&name, std::slice::from_ref(&value)) {
            return stream;
        }
        let is_collection = name.ends_with("[]")
            || name == "array"
            || name.starts_with("collections.") && is_list_type(&name);
        match name.as_str() {
            "void" => Value::Nothing,
            _ if value.is_unknown() => value,
            "string" => Value::Text(self.text(&value)),
            "string[]" => self.flatten(&value).map(|value| Value::Text(self.text(value))).into(),
            "bool" | "boolean" | "switch" => self.boolean(value.truth()),
            "int" | "int32" | "int64" | "long" | "uint32" | "uint64" | "byte" => match value.number() {
                Some(number) => self.finite(Some(number.round_ties_even())),
                None if value.as_str().is_some_and(Marked::has_hole) => value,
                None => self.derived([&value]),
            },
            "double" | "decimal" | "float" => self.finite(value.number()),
            "char" => match value {
                Value::Number(code) => {
                    char::from_u32(code as u32).map_or(Value::Null, |c| Value::text(c.to_string()))
                }
                other => other,
            },
            "io.fileinfo" | "io.directoryinfo" => self.dotnet_item(&value),
            "object" | "psobject" | "pscustomobject" | "ordered" | "hashtable" | "scriptblock" | "regex" => {
                value
            }
            _ if is_collection && value.is_null() => value,
            _ if is_collection => List::enumerating(value).into(),
            _ if matches!(value, Value::Date(_) | Value::Item(_) | Value::Table(_) | Value::Null) => value,
            // An enum's name reads the same as the text that it was made from.
            "management.automation.actionpreference" => value,
            _ => self.derived([&value]),
        }
    }
}

/// `ArrayList`, `List[string]` and their kind, by `type_key`.
pub fn is_list_type(name: &str) -> bool {
    let name = name.trim_start_matches("collections.").trim_start_matches("generic.");
    name == "arraylist" || name.starts_with("list[") || name.starts_with("hashset[")
}
