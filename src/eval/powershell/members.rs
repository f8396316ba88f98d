//! Properties, indices and methods.

use super::command::Arg;
use super::evaluator::Evaluator;
use super::list::List;
use super::value::{Table, Value};
use crate::effect::{EffectKind, Status};
use crate::syntax::powershell::ast::{Expr, Step};
use crate::world::mark::Marked;

const SECONDS_IN: &[(&str, f64)] = &[
    ("addseconds", 1.0),
    ("addminutes", 60.0),
    ("addhours", 3600.0),
    ("adddays", 86_400.0),
    ("addmonths", 30.44 * 86_400.0),
    ("addyears", 365.25 * 86_400.0),
];

/// Members that values have beside those that are followed.
const OTHER_MEMBERS: &[&str] = &[
    "capacity",
    "chars",
    "isfixedsize",
    "isreadonly",
    "longlength",
    "psbase",
    "psobject",
    "pstypenames",
    "rank",
];

impl Evaluator<'_> {
    pub fn access(&mut self, base: &Expr, steps: &[Step]) -> Option<Value> {
        let mut value = self.value(base)?;
        for (taken, step) in steps.iter().enumerate() {
            self.analysis.spend(1).then_some(())?;
            value = match step {
                Step::Index(index) => {
                    let index = self.value(index)?;
                    self.index(&value, &index)
                }
                Step::Member { member, arguments, .. } => {
                    let name = self.value(member)?;
                    let name = self.text(&name).to_lowercase();
                    let Some(arguments) = arguments else {
                        value = self.property(&value, &name);
                        continue;
                    };
                    let arguments = self.values(arguments)?;
                    match self.changed_by(&value, &name, &arguments) {
                        Some(changed) => {
                            self.replace_object(base, steps.get(..taken)?, &value, changed)?;
                            // Depending on the kind of list, these give nothing, a position, or whether it worked.
                            let may_answer =
                                matches!((&value, name.as_str()), (Value::List(_), "add" | "remove"));
                            if may_answer {
                                List::from_iter([Value::Bool(true)]).some(0, 1).into()
                            } else {
                                Value::Nothing
                            }
                        }
                        None => self.method(&value, &name, &arguments)?,
                    }
                }
                Step::Increment(_) => value,
            };
        }
        Some(value)
    }

    /// `name` is in lower case, here and below.
    pub fn property(&mut self, owner: &Value, name: &str) -> Value {
        match (owner, name) {
            _ if owner.is_unknown() || name.unknown().is_some() => self.derived([owner, &Value::text(name)]),
            (Value::Table(table), _) => self.table_property(table, name),
            _ if OTHER_MEMBERS.contains(&name) && !owner.is_null() => self.derived([owner]),
            (Value::Bool(_), "ispresent") => owner.clone(),
            (Value::List(list), "count" | "length") if list.least() == list.most() => {
                Value::count(list.least())
            }
            (Value::List(_), "count" | "length") => self.derived([]),
            (Value::List(list), _) => {
                self.analysis.spend(list.len());
                let each = list.map(|value| self.property(value, name));
                self.collapse(self.flatten(&each.into()))
            }
            (Value::Type(kind), _) => self.static_property(kind, name),
            (Value::Null | Value::Nothing, "count" | "length") => Value::count(0),
            (_, "count") => Value::count(1),
            (Value::Item(item), _) => self.item_property(item, name),
            (Value::Location(path), "path" | "providerpath") => Value::text(path),
            (Value::Text(text), "length") if let Some(text) = text.exact() => {
                Value::count(text.encode_utf16().count())
            }
            (Value::Text(text), "guid") if text.has_hole() => owner.clone(),
            (
                Value::Date(_),
                "year" | "month" | "day" | "hour" | "minute" | "second" | "millisecond" | "ticks",
            ) => Value::text(self.formatted_date("y")),
            (Value::Text(_), "length") | (Value::Location(_) | Value::Date(_) | Value::Block(_), _) => {
                self.derived([owner])
            }
            _ => Value::Null,
        }
    }

    fn table_property(&self, table: &Table, name: &str) -> Value {
        match (table.get(name), name) {
            (Some(value), _) => value.clone(),
            (None, "count") => self.derived([]),
            (None, "keys") => in_any_order(table.entries().map(|(key, _)| Value::text(key))),
            (None, "values") => in_any_order(table.entries().map(|(_, value)| value.clone())),
            (None, _) if OTHER_MEMBERS.contains(&name) => self.derived([&table.clone().into()]),
            (None, _) => Value::Null,
        }
    }

    fn index(&mut self, owner: &Value, index: &Value) -> Value {
        match (owner, index) {
            _ if owner.is_unknown() => owner.clone(),
            (_, Value::List(indices)) => {
                self.analysis.spend(indices.len());
                let picked = indices.map(|index| self.index(owner, index));
                self.flatten(&picked.into()).into()
            }
            (Value::Table(table), _) => match self.text(index) {
                key if key.is_exact() => table.get(key.marked()).cloned().unwrap_or(Value::Null),
                _ => self.derived([index]),
            },
            (Value::Text(_), _) => self.derived([owner]),
            _ => {
                let list = List::enumerating(owner.clone());
                let at = index.number().map(|at| if at < 0.0 { at + list.len() as f64 } else { at });
                match at {
                    Some(at) if list.is_ordered() => {
                        list.get(at as usize).filter(|_| at >= 0.0).cloned().unwrap_or(Value::Null)
                    }
                    _ => {
                        self.analysis.spend(list.len());
                        let is_there =
                            index.number().is_some_and(|at| at.abs().max(at + 1.0) <= list.least() as f64);
                        self.collapse(list.some(usize::from(is_there), 1))
                    }
                }
            }
        }
    }

    /// What a method that changes a list or table in place makes of it.
    fn changed_by(&self, owner: &Value, method: &str, arguments: &[Value]) -> Option<Value> {
        Some(match (owner, method, arguments) {
            (Value::List(list), "add" | "addrange" | "insert", [.., new]) => {
                let mut list = List::clone(list).shuffled_if(method == "insert");
                match method {
                    "addrange" => list.append(List::enumerating(new.clone())),
                    _ => list.push(new.clone(), true),
                }
                list.into()
            }
            (Value::List(list), "remove", [gone]) => {
                list.filter(|element| (!self.equal(&element.value, gone, true)).or(Status::Either)).into()
            }
            (Value::List(list), "removeat" | "removeall" | "removerange", _) => {
                list.some(0, list.most()).into()
            }
            (Value::List(list), "sort" | "reverse", _) => List::clone(list).shuffled_if(true).into(),
            (Value::List(_), "clear", []) => List::default().into(),
            (Value::Table(_), "clear", []) => Table::default().into(),
            (Value::Table(table), "add" | "remove", [key, value @ ..]) => {
                match (self.text(key), value.first()) {
                    (name, _) if name.unknown().is_some() => self.derived([key]),
                    (name, Some(value)) => Table::clone(table).with(name.marked(), value.clone()).into(),
                    (name, None) => Table::clone(table).without(name.marked()).into(),
                }
            }
            _ => return None,
        })
    }

    pub fn method(&mut self, owner: &Value, name: &str, arguments: &[Value]) -> Option<Value> {
        if let Some(Value::Block(method)) = self.lookup(&format!("method:{name}")) {
            return self.printed_by(|this| this.call(&method, &Arg::positional(arguments), None));
        }
        self.note_method(owner, name);
        Some(match (owner, name, arguments) {
            (Value::Type(kind), ..) => self.static_method(kind, name, arguments)?,
            (_, "foreach", [action, rest @ ..]) => {
                let items = List::enumerating(owner.clone());
                self.printed_by(|this| this.for_each(&items, |this, item| this.apply(action, item, rest)))?
            }
            (_, "where", [Value::Block(test), mode @ ..]) => {
                let items = List::enumerating(owner.clone());
                let kept = self.keep(&items, |this, item| this.passes(test, item))?;
                if mode.is_empty() { kept } else { items.some(0, items.most()) }.into()
            }
            (Value::Block(block), "invoke" | "invokereturnasis", _) => {
                self.printed_by(|this| this.call(block, &Arg::positional(arguments), None))?
            }
            (Value::Block(_), "getnewclosure", _) | (Value::List(_), "toarray" | "getenumerator", _) => {
                owner.clone()
            }
            (Value::List(list), "clone", _) => List::clone(list).into(),
            (Value::List(_), "contains" | "indexof" | "tostring", _) => self.derived([]),
            (Value::List(list), ..) => self.printed_by(|this| {
                // The first file that it fails on ends it for the others.
                let may_end_early =
                    list.len() > 1 && list.values().any(|item| matches!(item, Value::Item(_)));
                let list = if may_end_early {
                    list.some(0, list.most()).shuffled_if(list.is_shuffled())
                } else {
                    List::clone(list)
                };
                this.for_each(&list, |this, item| {
                    this.each_way(|this| this.apply(&Value::text(name), item, arguments))
                })
            })?,
            (Value::Table(table), "clone", _) => Table::clone(table).into(),
            (Value::Table(table), "containskey" | "contains", [key]) => {
                let key = self.text(key);
                self.boolean(key.is_exact().then(|| table.get(key.marked()).is_some()).into())
            }
            (Value::Table(table), "getenumerator", _) => {
                let pair = |(key, value): (_, &Value)| {
                    Value::record([
                        ("Key", Value::text(key)),
                        ("Name", Value::text(key)),
                        ("Value", value.clone()),
                    ])
                };
                in_any_order(table.entries().map(pair))
            }
            (Value::Item(item), "moveto", [destination, ..]) => {
                let (result, moved) =
                    (self.item_method(item, name, arguments), self.dotnet_item(destination));
                // The object goes along, if the move works.
                self.maybe(|this| {
                    this.update_object(owner, &moved);
                    Some(())
                });
                result
            }
            (Value::Item(item), ..) => self.item_method(item, name, arguments),
            (Value::Date(_) | Value::Number(_) | Value::Location(_) | Value::Block(_), "tostring", _) => {
                let style = arguments.first().map(|style| self.text(style)).unwrap_or_default();
                self.styled(owner, style.marked()).map_or_else(|| self.derived([owner]), Value::Text)
            }
            (Value::Date(_), "touniversaltime" | "tolocaltime", _) => owner.clone(),
            (Value::Date(seconds), _, [count]) => {
                match SECONDS_IN.iter().find(|(method, _)| *method == name).zip(count.number()) {
                    Some(((_, unit), count)) if count.is_finite() => Value::Date(seconds + unit * count),
                    _ => self.derived([count]),
                }
            }
            (Value::Null | Value::Nothing, ..) => {
                self.may_raise();
                Value::Null
            }
            (Value::Text(_), ..) if !owner.is_unknown() => self.string_method(owner, name, arguments),
            _ => self.unknown_method(owner, name, arguments),
        })
    }

    /// What `ForEach-Object` and `.ForEach()` do with one item: run a block, or use a member by name.
    pub fn apply(&mut self, action: &Value, item: &Value, arguments: &[Value]) -> Option<Status> {
        const METHODS: &[&str] = &[
            "delete",
            "moveto",
            "copyto",
            "tostring",
            "trim",
            "trimend",
            "trimstart",
            "tolower",
            "toupper",
            "invoke",
        ];
        if let Value::Block(block) = action {
            return self.with_current(item, |this| this.call_here(block, &Arg::positional(arguments), None));
        }
        if action.is_unknown() {
            self.note_unfollowable();
        }
        let name = self.text(action).to_lowercase();
        let analysis = self.analysis;
        let result = match METHODS.contains(&name.as_str()) || !arguments.is_empty() {
            true => analysis.deeper(|| self.method(item, &name, arguments))??,
            false => {
                // It may be a method too.
                self.note_method(item, &name);
                self.property(item, &name)
            }
        };
        self.emit(result);
        Some(Status::Success)
    }

    pub fn printed_by(&mut self, step: impl FnOnce(&mut Self) -> Option<Status>) -> Option<Value> {
        let (printed, _) = self.captured(true, step)?;
        Some(self.collapse(printed))
    }

    pub fn unknown_method(&mut self, owner: &Value, name: &str, arguments: &[Value]) -> Value {
        self.may_raise();
        self.write_by_method(owner, name, arguments);
        let id = owner.as_str().and_then(Marked::unknown);
        match (name, arguments, id) {
            // Registry keys and WMI objects have a `Delete` too.
            ("delete", _, Some(id)) if self.saw_items => {
                self.analysis.record(&self.site, EffectKind::Unresolved(id))
            }
            ("moveto" | "copyto" | "create" | "createtext" | "openwrite", ..) if self.saw_items => {
                self.process(|process| process.may_lose_unseen())
            }
            // Scripting.FileSystemObject
            ("getfile" | "getfolder", ..) => self.saw_items = true,
            ("deletefile" | "deletefolder", [path, ..], _) => {
                self.remove_matching(path, name == "deletefolder")
            }
            ("invoke" | "invokereturnasis" | "invokescript" | "invokewithcontext", ..) => {
                self.run_unseen(owner, arguments)
            }
            _ => self.run_blocks(arguments.iter(), None),
        }
        self.derived(arguments.iter().chain([owner]))
    }
}

/// A table's order is not known, so no turn of a loop over it can count on another having run.
fn in_any_order(values: impl Iterator<Item = Value>) -> Value {
    let list: List = values.collect();
    if list.len() < 2 { list } else { list.some(list.len(), list.len()) }.into()
}
