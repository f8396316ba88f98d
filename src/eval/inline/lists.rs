//! Lists, tuples and sets.

use super::Interpreter;
use super::calls::Arguments;
use super::members::any_of;
use super::value::{Atom, Knowledge, List, Value, exact, number};
use crate::effect::{Join, Status};
use crate::syntax::inline::Language;
use crate::syntax::inline::ast::{Comparison, Kind, Node};

impl<'a> Interpreter<'a> {
    pub(super) fn list(&mut self, items: Vec<Value>) -> Value {
        self.list_with(items, Knowledge::Order)
    }

    pub(super) fn list_with(&mut self, items: Vec<Value>, knowledge: Knowledge) -> Value {
        self.process.analysis.spend(items.len());
        self.heap.list(List { items, knowledge, region: self.scope.region, has_escaped: false }).into()
    }

    /// A list that is written out. Perl flattens every list in a list.
    pub(super) fn list_of(&mut self, nodes: &'a [Node]) -> Value {
        let (mut items, mut knowledge) = (Vec::new(), Knowledge::Order);
        for node in nodes {
            let value = self.evaluate(node);
            if matches!(node.kind, Kind::Spread(_)) {
                knowledge = knowledge.min(self.knowledge(&value));
            }
            items.extend(self.spread(node, value));
        }
        self.list_with(items, knowledge)
    }

    pub(super) fn spread(&self, node: &Node, value: Value) -> Vec<Value> {
        match &node.kind {
            Kind::Spread(_) => self.elements(&value),
            _ if self.language == Language::Perl => self.flattened(&value),
            _ => vec![value],
        }
    }

    /// An item that is not known may stand for any number of items.
    pub(super) fn knowledge(&self, value: &Value) -> Knowledge {
        let is_closed = |list: &&List| {
            self.process.analysis.spend(list.items.len() / 16);
            !list.items.iter().flat_map(Value::possibilities).any(Atom::is_open)
        };
        let list = value.only().and_then(|atom| self.heap.as_list(atom)).filter(is_closed);
        list.map_or(Knowledge::Candidates, |list| list.knowledge)
    }

    pub(super) fn has_escaped(&self, value: &Value) -> bool {
        let has_escaped = |atom| self.heap.as_list(atom).is_none_or(|list| list.has_escaped);
        self.language == Language::Perl || value.possibilities().iter().any(has_escaped)
    }

    /// All that a loop over the value may meet.
    pub(super) fn elements(&self, value: &Value) -> Vec<Value> {
        self.unpacked(value, |_| Atom::Unknown)
    }

    /// As `elements`, but what is no list stands for itself.
    pub(super) fn flattened(&self, value: &Value) -> Vec<Value> {
        self.unpacked(value, Atom::clone)
    }

    fn unpacked(&self, value: &Value, other: fn(&Atom) -> Atom) -> Vec<Value> {
        let (mut items, mut others) = (Vec::new(), None);
        for atom in value.possibilities() {
            match self.heap.as_list(atom) {
                Some(list) if list.has_escaped && list.items.is_empty() => items.push(Atom::Unknown.into()),
                Some(list) if self.process.analysis.spend(list.items.len()) => {
                    items.extend_from_slice(&list.items)
                }
                _ if *atom == Atom::Nothing && value.only().is_none() => {}
                _ => others = others.join(Some(Value::from(other(atom)))),
            }
        }
        items.extend(others);
        items
    }

    /// The items of several lists in one, of which no more is known than `knowledge`.
    pub(super) fn concatenated(&mut self, lists: &[Value], knowledge: Knowledge) -> Value {
        let knowledge = lists.iter().map(|list| self.knowledge(list)).fold(knowledge, Ord::min);
        self.list_with(lists.iter().flat_map(|list| self.elements(list)).collect(), knowledge)
    }

    pub(super) fn item_at(&self, list: &List, position: i64) -> Value {
        let from_end = || list.items.len().checked_sub(usize::try_from(position.unsigned_abs()).ok()?);
        let index = if position < 0 { from_end() } else { usize::try_from(position).ok() };
        let has_open_items = || list.items.iter().flat_map(Value::possibilities).any(Atom::is_open);
        match index.and_then(|index| list.items.get(index)) {
            Some(item) if position >= 0 || !has_open_items() => item.clone(),
            None if self.language == Language::JavaScript && !list.has_escaped && !has_open_items() => {
                Atom::Nothing.into()
            }
            _ => Atom::Unknown.into(),
        }
    }

    pub(super) fn slice(&mut self, owner: &Value, from: i64, to: Option<i64>) -> Value {
        self.for_any(owner, |this, atom| match (this.heap.as_list(atom), atom.exact_text()) {
            (Some(list), _) if list.is_ordered() => this.list(cut(&list.items, from, to).to_vec()),
            (Some(_), _) if (from, to) == (0, None) => {
                this.concatenated(&[atom.clone().into()], Knowledge::Order)
            }
            (Some(_), _) => this.some_of(&atom.clone().into()),
            (None, Some(text)) => {
                Atom::text(String::from_iter(cut(&Vec::from_iter(text.chars()), from, to))).into()
            }
            (None, None) => Atom::Unknown.into(),
        })
    }

    /// Which of the items are taken is not known.
    pub(super) fn some_of(&mut self, list: &Value) -> Value {
        let items = self.elements(list);
        items.iter().for_each(|item| self.note_guessed_item(item));
        self.list_with(items, Knowledge::Candidates)
    }

    /// The order is known only for plain texts, with no key or comparing function.
    pub(super) fn sorted(&mut self, list: &Value, is_plain: bool) -> Value {
        let mut items = self.elements(list);
        let is_known = is_plain && items.iter().all(|item| exact(item).is_some());
        match self.knowledge(list) {
            Knowledge::Members | Knowledge::Order if is_known => {
                items.sort_by(|left, right| exact(left).cmp(&exact(right)));
                self.list(items)
            }
            knowledge => self.list_with(items, knowledge.min(Knowledge::Members)),
        }
    }

    /// Python's `enumerate`.
    pub(super) fn numbered(&mut self, list: &Value, start: Option<i64>) -> Value {
        let knowledge = self.knowledge(list);
        let start = start.filter(|_| knowledge == Knowledge::Order);
        let pair = |(item, position): (Value, i64)| {
            let position =
                start.and_then(|start| start.checked_add(position)).map_or(Atom::Unknown, Atom::Number);
            vec![position.into(), item]
        };
        let pairs: Vec<Vec<Value>> = self.elements(list).into_iter().zip(0..).map(pair).collect();
        let pairs = pairs.into_iter().map(|pair| self.list(pair)).collect();
        self.list_with(pairs, knowledge)
    }

    pub(super) fn list_method(
        &mut self,
        list: &Atom,
        name: &str,
        arguments: &Arguments<'a>,
    ) -> Option<Value> {
        let whole = Value::from(list.clone());
        let first = arguments.first();
        Some(match name {
            "append" | "push" | "add" => self.append(list, arguments.positional.clone()),
            "extend" | "update" => {
                let knowledge = self.knowledge(&first);
                self.heap.as_list_mut(list)?.know_at_most(knowledge);
                self.append(list, self.elements(&first))
            }
            "insert" | "unshift" => {
                self.heap.as_list_mut(list)?.know_at_most(Knowledge::Members);
                self.append(
                    list,
                    arguments.positional.iter().skip(usize::from(name == "insert")).cloned().collect(),
                )
            }
            "shift" => {
                let region = self.scope.region;
                match self.heap.as_list_mut(list)? {
                    list if list.is_ordered() && list.region == region && !list.items.is_empty() => {
                        list.items.remove(0)
                    }
                    _ => return self.list_method(list, "pop", arguments),
                }
            }
            "remove" | "discard" | "delete" => self.remove_item(list, &first)?,
            "clear" => self.refill(list, &Atom::Nothing.into())?,
            "pop" | "splice" => {
                self.some_of(&whole);
                self.heap.as_list_mut(list)?.know_at_most(Knowledge::Candidates);
                self.append(list, arguments.positional.iter().skip(2).cloned().collect());
                if name == "pop" { any_of(self.elements(&whole)) } else { self.some_of(&whole) }
            }
            "sort" | "reverse" => {
                let sorted = self.sorted(&whole, name == "sort" && arguments.is_empty());
                self.call_unknown(arguments);
                self.refill(list, &sorted)?;
                whole
            }
            "slice" | "copy" => match arguments.positional.iter().map(number).collect::<Option<Vec<_>>>() {
                Some(bounds) => {
                    self.slice(&whole, bounds.first().copied().unwrap_or(0), bounds.get(1).copied())
                }
                None => self.some_of(&whole),
            },
            "at" => self.index(&whole, &first),
            "concat" => {
                let lists: Vec<Value> = [&whole].into_iter().chain(&arguments.positional).cloned().collect();
                let lists: Vec<Value> = lists.iter().map(|list| self.as_list(list)).collect();
                self.concatenated(&lists, Knowledge::Order)
            }
            "forEach" | "map" => self.map(&whole, &first),
            "flatMap" | "flat" => {
                let nested = if name == "flat" { whole } else { self.map(&whole, &first) };
                let lists: Vec<Value> =
                    self.elements(&nested).iter().map(|list| self.as_list(list)).collect();
                self.concatenated(&lists, self.knowledge(&nested))
            }
            "filter" => self.filter(&whole, &first),
            "find" => {
                let found = self.filter(&whole, &first);
                match self.knowledge(&found) {
                    Knowledge::Order => self.index(&found, &Atom::Number(0).into()),
                    _ => {
                        self.some_of(&found);
                        any_of(self.elements(&found).into_iter().chain([Atom::Nothing.into()]))
                    }
                }
            }
            "some" | "every" => {
                let results = self.map(&whole, &first);
                self.holds_for(&results, name == "every").into()
            }
            "includes" | "has" => self.compare(&first, Comparison::In, &whole).into(),
            "indexOf" | "index" => self.position(&whole, &first).map_or(Atom::Unknown, Atom::Number).into(),
            "join" => {
                self.each_way(|this| this.joined(&this.elements(&whole), this.text(&first).marked()).into())
            }
            _ => return None,
        })
    }

    /// What is no list becomes a list of itself.
    pub(super) fn as_list(&mut self, value: &Value) -> Value {
        match value.only() {
            Some(Atom::List(_)) => value.clone(),
            Some(_) => self.list(vec![value.clone()]),
            None => self.list_with(self.flattened(value), Knowledge::Candidates),
        }
    }

    /// -1 if it is not there.
    fn position(&self, list: &Value, wanted: &Value) -> Option<i64> {
        if self.knowledge(list) != Knowledge::Order || self.has_escaped(list) {
            return None;
        }
        let matches =
            self.elements(list).into_iter().map(|item| self.compare(&item, Comparison::Equal, wanted));
        match matches.zip(0..).find(|(holds, _)| holds.may_succeed()) {
            Some((holds, position)) => (holds == Status::Success).then_some(position),
            None => Some(-1),
        }
    }

    fn remove_item(&mut self, list: &Atom, item: &Value) -> Option<Value> {
        let (region, is_known) = (self.scope.region, exact(item).is_some());
        let held = self.heap.as_list_mut(list)?;
        match held.items.iter().position(|other| other == item) {
            Some(position) if is_known && held.region == region => drop(held.items.remove(position)),
            _ => {
                held.know_at_most(Knowledge::Candidates);
                self.note_guessed_item(item);
            }
        }
        Some(Atom::Unknown.into())
    }

    /// `list[:] = items`. With no items, the list is emptied.
    pub(super) fn refill(&mut self, list: &Atom, items: &Value) -> Option<Value> {
        let (items, knowledge) = match items.only() {
            Some(Atom::Nothing) => (Vec::new(), Knowledge::Order),
            _ => (self.elements(items), self.knowledge(items)),
        };
        let region = self.scope.region;
        let held = self.heap.as_list_mut(list)?;
        if held.region == region {
            (held.items, held.knowledge) = (items, knowledge);
        } else {
            let is_reordering = held.items.len() == items.len() && knowledge >= Knowledge::Members;
            self.process.analysis.spend(held.items.len() * items.len() / 16).then_some(())?;
            let new: Vec<Value> = items.into_iter().filter(|item| !held.items.contains(item)).collect();
            held.know_at_most(if is_reordering && new.is_empty() {
                Knowledge::Members
            } else {
                Knowledge::Candidates
            });
            held.items.extend(new);
        }
        Some(Atom::Unknown.into())
    }

    pub(super) fn append(&mut self, list: &Atom, items: Vec<Value>) -> Value {
        for item in &items {
            self.note_kept(item);
            self.note_collected(item);
        }
        let region = self.scope.region;
        if let Some(list) = self.heap.as_list_mut(list) {
            let is_certain = list.region == region;
            list.know_at_most(if is_certain { Knowledge::Order } else { Knowledge::Candidates });
            // A flag that may be left out, such as a dry run's, must not count as given.
            list.items.extend(items.into_iter().map(|item| match item.only().and_then(Atom::as_text) {
                Some(flag) if !is_certain && flag.marked().starts_with('-') => {
                    item.join(Atom::Nothing.into())
                }
                _ => item,
            }));
        }
        Atom::Unknown.into()
    }

    pub(super) fn map(&mut self, list: &Value, function: &Value) -> Value {
        let mut values = Vec::new();
        let knowledge = self.for_each(list, &mut |this, item| {
            values.push(this.call(function, &Arguments::of([item, Atom::Unknown.into()])));
        });
        self.list_with(values, knowledge)
    }

    pub(super) fn filter(&mut self, list: &Value, function: &Value) -> Value {
        let (mut values, mut kept) = (Vec::new(), Knowledge::Order);
        let knowledge = self.for_each(list, &mut |this, item| {
            let verdict = this.call(function, &Arguments::of([item.clone(), Atom::Unknown.into()]));
            let holds = this.decide(this.truth(&verdict));
            if holds == Status::Either {
                kept = Knowledge::Candidates;
                this.note_guessed_item(&item);
            }
            values.extend(holds.may_succeed().then_some(item));
        });
        self.list_with(values, knowledge.min(kept))
    }

    /// Python's `any`, or with `needs_all` its `all`.
    pub(super) fn holds_for(&self, list: &Value, needs_all: bool) -> Status {
        let flip = |holds: Status| if needs_all { !holds } else { holds };
        let any =
            self.elements(list).iter().map(|item| flip(self.truth(item))).fold(Status::Failure, Status::or);
        flip(match any {
            Status::Success if self.knowledge(list) == Knowledge::Candidates => Status::Either,
            _ => any,
        })
    }
}

/// A bound below zero counts from the end.
fn cut<T>(items: &[T], from: i64, to: Option<i64>) -> &[T] {
    let place = |bound: i64| {
        let distance = usize::try_from(bound.unsigned_abs()).unwrap_or(usize::MAX).min(items.len());
        if bound < 0 { items.len() - distance } else { distance }
    };
    items.get(place(from)..to.map_or(items.len(), place)).unwrap_or_default()
}
