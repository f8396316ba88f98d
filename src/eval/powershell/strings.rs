//! String methods, formats and regular expressions.

use std::rc::Rc;

use regex_lite::{Regex, RegexBuilder};

use super::evaluator::Evaluator;
use super::list::List;
use super::value::{Table, Value};
use crate::effect::Status;
use crate::world::mark::{Hole, Mark, Marked};
use crate::world::text::Text;

/// The most that a compiled pattern may take, and the longest text that one is run on.
const MAX_REGEX_BYTES: usize = 1 << 16;
const MAX_SEARCHED_BYTES: usize = 1 << 12;
/// The longest text that a replacement or padding may build.
const MAX_BUILT_BYTES: usize = 1 << 20;

impl Evaluator<'_> {
    /// `None` for what only .NET can read, such as a look-behind.
    fn regex(&mut self, pattern: &Value, case_sensitive: bool) -> Option<Rc<Regex>> {
        let (pattern, analysis) =
            (Some(self.text(pattern)).filter(|pattern| pattern.is_exact())?, self.analysis);
        analysis.spend(4 + pattern.size());
        let compile = || {
            analysis.spend(64);
            let mut builder = RegexBuilder::new(pattern.marked());
            builder.case_insensitive(!case_sensitive).size_limit(MAX_REGEX_BYTES).build().ok().map(Rc::new)
        };
        self.regexes.entry((pattern.clone(), case_sensitive)).or_insert_with(compile).clone()
    }

    pub fn regex_match(&mut self, text: &Value, pattern: &Value, case_sensitive: bool) -> Status {
        let subject = self.text(text);
        let regex = self
            .regex(pattern, case_sensitive)
            .filter(|regex| subject.is_exact() && agrees_with_dotnet(regex, subject.marked()));
        let Some(regex) = regex else {
            self.store_here("matches", self.derived([text]));
            return Status::Either;
        };
        let Some(captures) = regex.captures(subject.marked()) else { return Status::Failure };
        let groups = regex.capture_names().enumerate().filter_map(|(index, name)| {
            Some((name.map_or(index.to_string(), str::to_owned), Value::text(captures.get(index)?.as_str())))
        });
        self.store_here(
            "matches",
            groups.fold(Table::default(), |table, (key, text)| table.with(&key, text)).into(),
        );
        Status::Success
    }

    /// `text -replace pattern, replacement`
    pub fn regex_replace(&mut self, text: &Value, operands: &Value, case_sensitive: bool) -> Value {
        let operands = List::enumerating(operands.clone());
        let replacement = operands.get(1).unwrap_or(&Value::Null);
        let is_plain = operands.is_ordered() && !matches!(replacement, Value::Block(_));
        let regex =
            operands.get(0).filter(|_| is_plain).and_then(|pattern| self.regex(pattern, case_sensitive));
        let replacement = braced_groups(self.text(replacement).marked());
        self.each_text(text, |text| {
            let regex = regex.as_ref().filter(|regex| agrees_with_dotnet(regex, text))?;
            let replacement =
                replacement.as_ref().filter(|with| text.len() * with.len() < MAX_BUILT_BYTES)?;
            Some(Value::text(regex.replace_all(text, replacement)))
        })
    }

    pub fn regex_split(&mut self, text: &Value, pattern: &Value, case_sensitive: bool) -> Value {
        let regex = (!matches!(pattern, Value::List(_) | Value::Block(_)))
            .then(|| self.regex(pattern, case_sensitive));
        let regex = regex.flatten().filter(|regex| regex.captures_len() == 1);
        self.each_text(text, |text| {
            let regex = regex.as_ref().filter(|regex| agrees_with_dotnet(regex, text))?;
            Some(regex.split(text).map(Value::text).collect::<List>().into())
        })
    }

    /// `template -f values`
    pub fn format(&self, template: &str, values: &List) -> Value {
        let values = if values.len() == 1 { values.values().cloned().collect() } else { values.clone() };
        let filled = || {
            let (mut text, mut rest) = (String::new(), Some(template).filter(|_| values.is_ordered())?);
            while let Some((before, after)) = rest.split_once('{') {
                text.push_str(&before.replace("}}", "}"));
                if let Some(after) = after.strip_prefix('{') {
                    text.push('{');
                    rest = after;
                    continue;
                }
                let (field, after) = after.split_once('}')?;
                let (index, style) = field.split_once(':').unwrap_or((field, ""));
                text.push_str(self.styled(values.get(index.parse().ok()?)?, style)?.marked());
                rest = Some(after).filter(|_| self.analysis.spend_on_text(text.len()))?;
            }
            Some(Value::text(text + &rest.replace("}}", "}")))
        };
        filled().unwrap_or_else(|| self.derived([&Value::text(template), &values.clone().into()]))
    }

    /// A value in a .NET format such as `D2` or `yyyyMMdd`.
    pub fn styled(&self, value: &Value, style: &str) -> Option<Text> {
        match value {
            Value::Date(_) if style.len() > 1 => Some(self.formatted_date(style).into()),
            Value::Number(_) if !style.is_empty() => {
                let width: u8 = match style.strip_prefix(['d', 'D']) {
                    Some(width) => width.parse().ok()?,
                    None => style.bytes().all(|byte| byte == b'0').then(|| style.len().try_into().ok())??,
                };
                Some(format!("{:0width$}", value.size()?, width = usize::from(width)).into())
            }
            _ => Some(self.text(value)),
        }
    }

    /// The fields of a date are holes: digits, or letters for the names of months and days.
    pub fn formatted_date(&self, style: &str) -> String {
        let letters: Vec<char> = style.chars().collect();
        let runs = letters.chunk_by(|a, b| a == b).enumerate();
        runs.flat_map(|(nth, run)| match run {
            ['M' | 'd', _, _, ..] | ['t', ..] => vec![self.analysis.hole(&self.site, Hole::Word, nth)],
            ['y' | 'M' | 'd' | 'H' | 'h' | 'm' | 's' | 'f', ..] => {
                vec![self.analysis.hole(&self.site, Hole::Number, nth)]
            }
            literal => literal.to_vec(),
        })
        .collect()
    }

    pub fn string_method(&self, receiver: &Value, method: &str, arguments: &[Value]) -> Value {
        let text = self.text(receiver);
        let is_holes = !text.is_empty()
            && text.only_marks().is_some_and(|marks| marks.iter().all(|mark| matches!(mark, Mark::Hole(..))));
        if method == "tostring" || is_holes && matches!(method, "substring" | "replace") {
            return receiver.clone();
        }
        let texts: Vec<Text> = arguments.iter().flat_map(|argument| self.strings(argument)).collect();
        let known = text.known().zip(texts.iter().map(Text::known).collect::<Option<Vec<_>>>());
        let result = known.and_then(|(text, texts)| string_method(text, method, &texts, arguments));
        self.analysis.spend_on_text(text.size());
        result.unwrap_or_else(|| self.derived(arguments.iter().chain([receiver])))
    }
}

fn string_method(text: &str, method: &str, texts: &[&str], arguments: &[Value]) -> Option<Value> {
    let trims =
        |c: char| if texts.is_empty() { c.is_whitespace() } else { texts.iter().any(|set| set.contains(c)) };
    let is_exact = text.is_exact() && texts.iter().all(|text| text.is_exact());
    let position = |found: Option<usize>| Value::Number(found.map_or(-1.0, |at| at as f64));
    Some(match (method, texts) {
        ("tolower" | "tolowerinvariant", _) => Value::text(text.to_lowercase()),
        ("toupper" | "toupperinvariant", _) => Value::text(text.to_uppercase()),
        ("trim", _) => Value::text(text.trim_matches(trims)),
        ("trimstart", _) => Value::text(text.trim_start_matches(trims)),
        ("trimend", _) => Value::text(text.trim_end_matches(trims)),
        ("replace", [old, new]) if text.len() * new.len() < MAX_BUILT_BYTES => {
            Value::text(text.replace(*old, new))
        }
        // 5.1 splits at each character of a longer separator, and 7 at the whole.
        ("split", [separator]) if separator.chars().count() == 1 => {
            text.split(*separator).map(Value::text).collect::<List>().into()
        }
        _ if !is_exact => return None,
        ("startswith", [start]) => Value::Bool(text.starts_with(*start)),
        ("endswith", [end]) => Value::Bool(text.ends_with(*end)),
        ("contains", [part]) => Value::Bool(text.contains(*part)),
        ("equals", [other]) => Value::Bool(text == *other),
        // Positions count UTF-16 units, which are bytes only in ASCII.
        _ if !text.is_ascii() => return None,
        ("indexof", [part]) => position(text.find(*part)),
        ("lastindexof", [part]) => position(text.rfind(*part)),
        ("substring", _) => {
            let rest = text.get(arguments.first()?.size()?..)?;
            Value::text(arguments.get(1).map_or(Some(rest), |length| rest.get(..length.size()?))?)
        }
        ("padleft", [_, fill]) if fill.len() == 1 => {
            let width = arguments.first()?.size().filter(|width| *width < MAX_SEARCHED_BYTES)?;
            Value::text(fill.repeat(width.saturating_sub(text.len())) + text)
        }
        _ => return None,
    })
}

/// Our engine's letter classes and case folding know only ASCII.
fn agrees_with_dotnet(regex: &Regex, text: &str) -> bool {
    let pattern = regex.as_str();
    let knows_letters =
        !pattern.is_ascii() || [r"\w", r"\W", r"\b", r"\B"].iter().any(|class| pattern.contains(class));
    text.len() <= MAX_SEARCHED_BYTES && (text.is_ascii() || !knows_letters)
}

/// .NET reads `$1_x` as group 1 and then text; our engine needs `${1}_x`. `None` for its other `$` forms.
fn braced_groups(replacement: &str) -> Option<String> {
    let mut pieces = replacement.split('$');
    let first = pieces.next()?.to_owned();
    pieces.try_fold(first, |text, piece| {
        match piece.find(|c: char| !c.is_ascii_digit()).unwrap_or(piece.len()) {
            0 => piece.starts_with('{').then(|| format!("{text}${piece}")),
            digits => piece.split_at_checked(digits).map(|(group, rest)| format!("{text}${{{group}}}{rest}")),
        }
    })
}
