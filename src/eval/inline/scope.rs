//! Variables, and what they may hold after code that may not have run.

use std::collections::{BTreeMap, HashMap};

use super::value::{Atom, Value};
use crate::effect::Join;

/// One call of one function, or one run through a JavaScript block. The default is the top level.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Frame(usize);

pub type Variable<'a> = (Frame, &'a str);

/// One run through code that may be skipped or left halfway. The default is the code that always runs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Region(usize);

pub struct Entered {
    outer: Region,
    overwritten: usize,
}

#[derive(Default)]
pub struct Scope<'a> {
    variables: HashMap<Variable<'a>, Value>,
    /// For each frame but the top level, the one in which its function was defined.
    parents: Vec<Frame>,
    pub frame: Frame,
    /// The innermost frame that is not a block's.
    pub function_frame: Frame,
    pub region: Region,
    regions: usize,
    /// The work of joining values, which has not been paid for yet.
    pub comparisons: usize,
    /// What the open regions have replaced, oldest first.
    overwritten: Vec<(Variable<'a>, Option<Value>)>,
}

impl<'a> Scope<'a> {
    pub fn get(&self, name: &'a str) -> Option<Value> {
        self.variables.get(&self.find(name)?).cloned()
    }

    pub fn declare(&mut self, name: &'a str, value: Value) {
        self.set((self.frame, name), value);
    }

    /// Sets the nearest variable of this name, or else a global one.
    pub fn assign(&mut self, name: &'a str, value: Value) {
        self.set(self.find(name).unwrap_or((Frame::default(), name)), value);
    }

    pub fn widen(&mut self, variable: Variable<'a>) {
        self.allow(variable, Atom::Unknown.into());
    }

    pub fn new_frame(&mut self, parent: Frame) -> Frame {
        self.parents.push(parent);
        Frame(self.parents.len())
    }

    pub fn is_in_doubt(&self) -> bool {
        self.region != Region::default()
    }

    pub fn enter_region(&mut self) -> Entered {
        self.regions += 1;
        Entered {
            outer: std::mem::replace(&mut self.region, Region(self.regions)),
            overwritten: self.overwritten.len(),
        }
    }

    /// Some ways have left the region here, so what follows is less certain than what came before.
    pub fn renew_region(&mut self) {
        self.regions += 1;
        self.region = Region(self.regions);
    }

    /// A region may be left at any point, so each variable may hold any value that it had in there.
    /// Gives the variables that were there before it and have changed.
    pub fn leave_region(&mut self, entered: Entered) -> Vec<Variable<'a>> {
        self.region = entered.outer;
        let overwritten = self.overwritten.split_off(entered.overwritten.min(self.overwritten.len()));
        let mut before = BTreeMap::new();
        for (variable, old) in overwritten {
            before.entry(variable).or_insert_with(|| old.clone());
            old.into_iter().for_each(|old| self.allow(variable, old));
        }
        // The enclosing region has to know what they held at first, too.
        if self.is_in_doubt() {
            self.overwritten.extend(before.iter().map(|(variable, old)| (*variable, old.clone())));
        }
        let count = |value: &Value| value.possibilities().len();
        before.retain(|variable, old| {
            old.as_ref().zip(self.variables.get(variable)).is_some_and(|(old, new)| count(old) != count(new))
        });
        before.into_keys().collect()
    }

    fn find(&self, name: &'a str) -> Option<Variable<'a>> {
        let outwards = |frame: &Frame| self.parents.get(frame.0.checked_sub(1)?).copied();
        let frames = std::iter::successors(Some(self.frame), outwards);
        frames.map(|frame| (frame, name)).find(|variable| self.variables.contains_key(variable))
    }

    fn set(&mut self, variable: Variable<'a>, value: Value) {
        let old = self.variables.insert(variable, value);
        if self.is_in_doubt() {
            self.overwritten.push((variable, old));
        }
    }

    fn allow(&mut self, variable: Variable<'a>, value: Value) {
        if let Some(held) = self.variables.get_mut(&variable) {
            self.comparisons += held.possibilities().len() * value.possibilities().len();
            *held = held.clone().join(value);
        }
    }
}
