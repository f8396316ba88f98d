//! Cmdlets that pass objects along: each one, some of them, or in another order.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::Call;
use crate::effect::Status;
use crate::eval::powershell::evaluator::Evaluator;
use crate::eval::powershell::list::{Element, List};
use crate::eval::powershell::operators::order;
use crate::eval::powershell::value::{Table, Value, type_key};
use crate::syntax::powershell::ast::Operator;
use crate::world::mark::Marked;

pub fn write_output(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    shell.emit_all(call.input_or("InputObject"));
    Some(Status::Success)
}

pub fn foreach_object(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let given = |name| call.get(name).map(|value| shell.flatten(value)).unwrap_or_default();
    let [begin, process, rest, end, parallel] =
        ["Begin", "Process", "RemainingScripts", "End", "Parallel"].map(given);
    let mut actions: Vec<&Value> = process.values().chain(parallel.values()).collect();
    let (mut begin, mut end) = (begin.get(0), end.get(0));
    let mut arguments = Vec::new();
    match actions.first() {
        Some(Value::Block(_)) => actions.extend(rest.values()),
        _ => arguments.extend(rest.values().cloned()),
    }
    // Several blocks in a row are `begin`, `process` and `end`.
    if begin.is_none() && actions.len() > 1 {
        begin = Some(actions.remove(0));
    }
    if end.is_none() && actions.len() > 1 {
        end = actions.pop();
    }
    let single = || List::from_iter([call.get("InputObject").cloned().unwrap_or(Value::Null)]);
    let input = call.input.cloned().unwrap_or_else(single);
    let once = |shell: &mut Evaluator, block: Option<&Value>| {
        block.map_or(Some(Status::Success), |block| shell.apply(block, &Value::Null, &[]))
    };
    once(shell, begin)?;
    shell.for_each(&input, |shell, item| {
        let all = |shell: &mut Evaluator| {
            actions.iter().try_fold(Status::Success, |_, action| match action {
                Value::Block(_) => shell.apply(action, item, &arguments),
                _ => shell.each_way(|shell| shell.apply(action, item, &arguments)),
            })
        };
        if call.has("Parallel") { shell.in_new_scope(all) } else { all(shell) }
    })?;
    once(shell, end)
}

pub fn where_object(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let test = call.get("FilterScript").unwrap_or(&Value::Null);
    // In `Where-Object Name -like *.log` the operator is a switch.
    let operator = call.entries().find_map(|(name, _)| Operator::from_text(&format!("-{name}")));
    let operand = call.get("Value").unwrap_or(&Value::Null);
    let name = shell.text(test).to_lowercase();
    let kept = shell.keep(&call.input_or("InputObject"), |shell, item| match test {
        Value::Block(test) => shell.passes(test, item),
        _ => shell.each_way(|shell| {
            let property = shell.property(item, &name);
            Some(match operator {
                Some(operator) => shell.operate(operator, &property, operand).truth(),
                None if call.open.is_some() => Status::Either,
                None if call.may("Not") => !property.truth(),
                None => property.truth(),
            })
        }),
    })?;
    shell.emit_all(kept);
    Some(Status::Success)
}

pub fn select_object(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let mut list = sliced(&call.input_or("InputObject"), call);
    shell.analysis.spend(list.len());
    if let Some(name) = call.get("ExpandProperty") {
        let name = shell.text(name).to_lowercase();
        let expanded = list.map(|item| shell.property(item, &name));
        list = shell.flatten(&expanded.into());
    } else if let Some(properties) =
        call.get("Property").filter(|properties| properties.as_str() != Some("*"))
    {
        let properties = shell.flatten(properties);
        list = list.map(|item| projected(shell, item, &properties).unwrap_or_else(|| shell.derived([item])));
    }
    shell.emit_all(if call.may("Unique") { distinct(&list) } else { list });
    Some(Status::Success)
}

/// `-First`, `-Last`, `-Skip` and their kin. Where the order is not known, only the count is.
fn sliced(list: &List, call: &Call) -> List {
    let counts = ["Skip", "SkipLast", "First", "Last"].map(|name| call.get(name).map(Value::size));
    let is_followed = !(counts.contains(&Some(None)) || call.has("Index") || call.has("SkipIndex"));
    let [skip, skip_last, first, last] = counts.map(Option::flatten);
    if !is_followed || first.is_some() && last.is_some() {
        return list.some(0, list.most());
    }
    // With `-Last`, `-Skip` counts from the end.
    let (skip, skip_last) =
        if last.is_some() { (0, skip.unwrap_or(0)) } else { (skip.unwrap_or(0), skip_last.unwrap_or(0)) };
    let left = |count: usize| count.saturating_sub(skip.saturating_add(skip_last));
    let taken = |count: usize| left(count).min(first.or(last).unwrap_or(usize::MAX));
    if taken(list.most()) == list.most() {
        return list.clone();
    }
    if !list.is_ordered() {
        return list.some(taken(list.least()), taken(list.most()));
    }
    let start = if last.is_some() { left(list.len()) - taken(list.len()) } else { skip };
    list.values().skip(start).take(taken(list.len())).cloned().collect()
}

/// An object with just these properties. `None` if one of them is not a plain name or a known calculation.
fn projected(shell: &mut Evaluator, item: &Value, properties: &List) -> Option<Value> {
    let mut table = Some(Table::default()).filter(|_| !item.is_unknown())?;
    for property in properties.values() {
        let name = match property {
            Value::Table(calculated) => {
                ["Name", "Label", "N", "L"].iter().find_map(|key| calculated.get(key))?
            }
            name => name,
        };
        let name = Some(shell.text(name)).filter(|name| name.is_exact() && !name.marked().contains('*'))?;
        table = table.with(name.marked(), key_of(shell, item, property)?);
    }
    Some(table.into())
}

/// The value of a property that is given by name, as a block, or as `@{ Expression = ... }`.
fn key_of(shell: &mut Evaluator, item: &Value, property: &Value) -> Option<Value> {
    match property {
        Value::Table(calculated) => {
            key_of(shell, item, calculated.get("Expression").or(calculated.get("E"))?)
        }
        Value::Block(block) => {
            let printed = shell.block_output(block, item)?;
            printed
                .get(0)
                .filter(|_| printed.len() == 1 && printed.is_exact())
                .cloned()
                .or_else(|| Some(shell.derived([])))
        }
        name => Some(shell.property(item, &shell.text(name).to_lowercase())),
    }
}

/// Which of two equal values goes is not followed, unless they are plainly the same text.
fn distinct(list: &List) -> List {
    let mut seen = HashSet::new();
    let mut is_new = |text: &str| seen.insert(text.to_lowercase());
    list.filter(|element| match &element.value {
        Value::Text(text) if is_new(text.marked()) => Status::Success,
        _ => Status::Either,
    })
}

pub fn get_unique(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    shell.emit_all(distinct(&call.input_or("InputObject")));
    Some(Status::Success)
}

pub fn sort_object(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let input = call.input_or("InputObject");
    shell.analysis.spend(4 * input.len());
    let list = sorted(shell, &input, call).unwrap_or_else(|| input.shuffled_if(true));
    let is_cut = ["Top", "Bottom", "Unique"].iter().any(|name| call.has(name));
    shell.emit_all(if is_cut { list.some(list.least().min(1), list.most()) } else { list });
    Some(Status::Success)
}

/// `None` unless every key is known, and no tie or culture can change the order.
fn sorted(shell: &mut Evaluator, input: &List, call: &Call) -> Option<List> {
    let property = call.get("Property");
    if !shell.wanted
        || matches!(property, Some(Value::List(_) | Value::Table(_)))
        || call.switch("Descending") == Status::Either
    {
        return None;
    }
    let key = |element: &Element| {
        Some((
            property
                .map_or(Some(element.value.clone()), |property| key_of(shell, &element.value, property))?,
            element.clone(),
        ))
    };
    let mut keyed: Vec<(Value, Element)> = input.iter().map(key).collect::<Option<_>>()?;
    keyed.sort_by(|(a, _), (b, _)| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal));
    if !keyed.is_sorted_by(|(a, _), (b, _)| surely_before(a, b)) {
        return None;
    }
    if call.may("Descending") {
        keyed.reverse();
    }
    Some(keyed.into_iter().map(|(_, element)| element).collect())
}

fn rank(key: &Value) -> (f64, String) {
    match key {
        Value::Number(number) | Value::Date(number) => (*number, String::new()),
        other => (0.0, other.as_str().unwrap_or_default().to_lowercase()),
    }
}

/// Cultures agree on two texts that first differ in an ASCII letter or digit.
fn surely_before(a: &Value, b: &Value) -> bool {
    let (Value::Text(a), Value::Text(b)) = (a, b) else { return order(a, b) == Some(Ordering::Less) };
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    let difference = a.chars().zip(b.chars()).find(|(a, b)| a != b);
    difference.is_some_and(|(a, b)| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a < b)
}

/// Any number of groups, each with some of the objects.
pub fn group_object(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let input = call.input_or("InputObject");
    if call.may("AsHashTable") {
        shell.emit(shell.derived([]));
        return Some(Status::Success);
    }
    let (members, unknown) = (input.some(1, input.most()), shell.derived([]));
    let group = Value::record([("Group", members.into()), ("Name", unknown.clone()), ("Count", unknown)]);
    shell.emit_all(List::from_iter([group]).some(0, input.most()));
    Some(Status::Success)
}

pub fn measure_object(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let input = call.input_or("InputObject");
    let unknown = shell.derived([]);
    let is_counted = input.least() == input.most()
        && !["Property", "Line", "Word", "Character"].iter().any(|name| call.has(name));
    let count = if is_counted { Value::count(input.least()) } else { unknown.clone() };
    let rest = ["Sum", "Average", "Maximum", "Minimum", "StandardDeviation", "Lines", "Words", "Characters"]
        .map(|name| (name, unknown.clone()));
    shell.emit(Value::record(rest.into_iter().chain([("Count", count)])));
    Some(Status::Success)
}

pub fn new_object(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let kind = type_key(shell.text(call.get("TypeName").unwrap_or(&Value::Null)).marked());
    let made = call.get("Property").filter(|_| kind.ends_with("object")).cloned();
    let given = call.get("ArgumentList").unwrap_or(&Value::Null);
    let arguments: Vec<Value> = shell.flatten(given).values().cloned().collect();
    let made =
        made.or_else(|| shell.open_stream(&kind, &arguments)).or_else(|| shell.construct(&kind, given));
    // A collection comes out whole, not element by element.
    let made = made.unwrap_or_else(|| shell.derived([]));
    shell.emit_all(List::from_iter([made]));
    Some(Status::Success)
}

/// A file with one more property is still that file. What any other object then holds is not followed.
pub fn add_member(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let changed = call.input_or("InputObject").map(|object| match object {
        Value::Item(_) => object.clone(),
        _ => {
            let unknown = shell.derived([object]);
            shell.update_object(object, &unknown);
            unknown
        }
    });
    if call.may("PassThru") {
        shell.emit_all(changed);
    }
    Some(Status::Success)
}
