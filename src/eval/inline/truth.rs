//! Whether a value counts as true, and how two values compare. `Status::Either` means that it is not known.

use super::Interpreter;
use super::value::{Atom, Knowledge, Value};
use crate::effect::{Join, Status};
use crate::syntax::inline::Language;
use crate::syntax::inline::ast::Comparison;
use crate::world::mark::Marked;

impl From<Status> for Value {
    fn from(holds: Status) -> Self {
        match holds {
            Status::Either => Atom::Unknown,
            _ => Atom::Bool(holds == Status::Success),
        }
        .into()
    }
}

/// What a test gives for whichever thing a value turns out to be.
pub fn for_all(value: &Value, test: impl FnMut(&Atom) -> Status) -> Status {
    value.possibilities().iter().map(test).reduce(Join::join).unwrap_or(Status::Either)
}

impl Interpreter<'_> {
    pub(super) fn truth(&self, value: &Value) -> Status {
        for_all(value, |atom| self.truth_of(atom))
    }

    pub(super) fn truth_of(&self, atom: &Atom) -> Status {
        match atom {
            Atom::Nothing => Status::Failure,
            Atom::Bool(holds) => (*holds).into(),
            Atom::Number(number) => (*number != 0).into(),
            Atom::Text(text) if text.is_empty() => Status::Failure,
            Atom::Text(_) if atom.is_wholly_unknown() => Status::Either,
            Atom::Text(_) | Atom::Path(_) | Atom::Class(_) | Atom::Object(_) => Status::Success,
            Atom::List(_) | Atom::Record(_) if self.language == Language::JavaScript => Status::Success,
            Atom::List(_) => self.length(atom).map(|length| length > 0).into(),
            // A function may be a property's getter.
            Atom::Unknown | Atom::Library(_) | Atom::Record(_) | Atom::Function(_) => Status::Either,
        }
    }

    pub(super) fn length(&self, atom: &Atom) -> Option<usize> {
        if let Atom::Text(text) = atom {
            return text.marked().is_ascii().then(|| text.size());
        }
        let list = self.heap.as_list(atom).filter(|list| !list.has_escaped)?;
        (self.knowledge(&atom.clone().into()) >= Knowledge::Members).then_some(list.items.len())
    }

    pub(super) fn compare(&self, left: &Value, comparison: Comparison, right: &Value) -> Status {
        self.process.analysis.spend(left.possibilities().len() * right.possibilities().len() / 4);
        for_all(left, |left| {
            for_all(right, |right| match (comparison, left, right) {
                (Comparison::Equal, ..) => self.equal(left, right),
                (Comparison::In, ..) => self.contains(right, left),
                (Comparison::Less, Atom::Number(left), Atom::Number(right)) => (left < right).into(),
                (Comparison::Greater, Atom::Number(left), Atom::Number(right)) => (left > right).into(),
                _ => Status::Either,
            })
        })
    }

    pub(super) fn equal(&self, left: &Atom, right: &Atom) -> Status {
        let is_opaque =
            |atom: &Atom| matches!(atom, Atom::Library(_) | Atom::Function(_)) || atom.is_wholly_unknown();
        match (left, right) {
            (Atom::Library(_), Atom::Library(_)) if left == right => Status::Success,
            _ if is_opaque(left) || is_opaque(right) => Status::Either,
            (Atom::Nothing, _) | (_, Atom::Nothing) | (Atom::Bool(_), Atom::Bool(_)) => {
                (left == right).into()
            }
            (Atom::Number(left), Atom::Number(right)) => (left == right).into(),
            (Atom::Text(left), Atom::Text(right)) | (Atom::Path(left), Atom::Path(right)) => {
                (left.is_exact() && right.is_exact()).then(|| left == right).into()
            }
            _ => Status::Either,
        }
    }

    pub(super) fn contains(&self, whole: &Atom, part: &Atom) -> Status {
        if let (Atom::Text(whole), Some(part)) = (whole, part.exact_text()) {
            return if whole.marked().contains(part) {
                Status::Success
            } else {
                whole.is_exact().then_some(false).into()
            };
        }
        if let (Some(record), Some(key)) = (self.heap.as_record(whole), part.exact_text()) {
            return record.has(key);
        }
        let Some(list) =
            self.heap.as_list(whole).filter(|list| self.process.analysis.spend(list.items.len() / 4))
        else {
            return Status::Either;
        };
        let matches = list.items.iter().map(|item| for_all(item, |item| self.equal(item, part)));
        match matches.fold(Status::Failure, Status::or) {
            Status::Success if list.knowledge >= Knowledge::Members => Status::Success,
            Status::Failure
                if !list.has_escaped && (list.knowledge >= Knowledge::Members || !list.items.is_empty()) =>
            {
                Status::Failure
            }
            _ => Status::Either,
        }
    }
}
