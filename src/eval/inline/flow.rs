//! Branches, loops, and the statements that leave them.

use std::collections::HashSet;

use super::Interpreter;
use super::scope::Variable;
use super::value::{Atom, Knowledge, Value};
use crate::effect::{Join, Status};
use crate::syntax::inline::Language;
use crate::syntax::inline::ast::{Arm, Comparison, Jump, Kind, Logic, Node};

#[derive(Default)]
pub struct Flow {
    /// Every way has left the normal order, so nothing is evaluated until this lands.
    pub jump: Option<Jump>,
    /// Jumps that only some ways took, and that have not landed yet.
    possible_jumps: Vec<Jump>,
    /// How many branches whose conditions are not known enclose the running code.
    pub guesses: usize,
    /// As `guesses`, plus each possible jump that the running code comes after.
    pub doubts: usize,
    /// Counts the conditions that were decided.
    pub decisions: usize,
    /// When or whether the running function is called is not known, so no condition in it is decided.
    pub is_blind: bool,
}

impl Flow {
    pub fn mark(&self) -> usize {
        self.possible_jumps.len()
    }

    /// Ends the jumps of these kinds that were made since `mark`. `true` if there was one.
    pub fn land(&mut self, mark: usize, kinds: &[Jump]) -> bool {
        let since = mark.min(self.mark());
        let some_land = self.possible_jumps.extract_if(since.., |jump| kinds.contains(jump)).count() > 0;
        if some_land && self.jump.is_some_and(|jump| !kinds.contains(&jump)) {
            self.make_jump_possible();
        }
        self.jump.take_if(|jump| kinds.contains(jump)).is_some() || some_land
    }

    /// Code after a `throw` or an exit that was not taken is no less certain than code after any call.
    fn make_jump_possible(&mut self) {
        self.possible_jumps.extend(self.jump.take().filter(|jump| !matches!(jump, Jump::Throw | Jump::Exit)));
    }
}

/// The turns of one loop.
pub struct Turns {
    mark: usize,
    /// Each turn happens, and in this order.
    are_certain: bool,
}

impl<'a> Interpreter<'a> {
    /// Runs code that may be skipped, or left halfway. Also gives the older variables that it changed.
    pub(super) fn maybe<R>(&mut self, step: impl FnOnce(&mut Self) -> R) -> (R, Vec<Variable<'a>>) {
        let is_left = self.flow.jump.is_some();
        let region = self.scope.enter_region();
        let output = step(self);
        if !is_left {
            self.flow.make_jump_possible();
        }
        let changed = self.scope.leave_region(region);
        self.process.analysis.spend(std::mem::take(&mut self.scope.comparisons) / 16);
        (output, changed)
    }

    /// Runs a branch whose condition is not known.
    pub(super) fn guess<R>(&mut self, step: impl FnOnce(&mut Self) -> R) -> R {
        self.flow.guesses += 1;
        let output = self.doubting(|this| this.maybe(step).0);
        self.flow.guesses -= 1;
        output
    }

    fn doubting<R>(&mut self, step: impl FnOnce(&mut Self) -> R) -> R {
        self.flow.doubts += 1;
        let output = step(self);
        self.flow.doubts -= 1;
        output
    }

    pub(super) fn sequence(&mut self, mut steps: &'a [Node]) -> Value {
        let (mark, mut value) = (self.flow.mark(), Atom::Nothing.into());
        while self.flow.jump.is_none()
            && let Some(step) = steps.split_off_first()
        {
            value = self.evaluate(step);
            if self.flow.mark() > mark && self.flow.jump.is_none() && !steps.is_empty() {
                return self.after_possible_jump(steps);
            }
        }
        value
    }

    /// A jump that ends these steps stays certain, since the ways that skip them have jumped already.
    fn after_possible_jump(&mut self, steps: &'a [Node]) -> Value {
        let region = self.scope.enter_region();
        let value = self.doubting(|this| {
            steps.iter().fold(Atom::Nothing.into(), |_, step| {
                let mark = this.flow.mark();
                let value = this.evaluate(step);
                if this.flow.mark() > mark {
                    this.scope.renew_region();
                }
                value
            })
        });
        self.scope.leave_region(region);
        value
    }

    pub(super) fn test(&mut self, condition: &'a Node) -> Status {
        let value = self.evaluate(condition);
        self.decide(self.truth(&value))
    }

    pub(super) fn decide(&mut self, holds: Status) -> Status {
        let holds = if self.flow.is_blind { Status::Either } else { holds };
        self.flow.decisions += usize::from(holds != Status::Either);
        holds
    }

    pub(super) fn branches(&mut self, arms: &'a [Arm]) -> Value {
        let (mut value, mut jump, mut all_jump) = (None, None, true);
        let mut is_in_doubt = false;
        for arm in arms {
            let holds = match &arm.test {
                Some(test) if is_in_doubt => self.guess(|this| this.test(test)),
                Some(test) => self.test(test),
                None => Status::Success,
            };
            if holds == Status::Success && !is_in_doubt {
                return self.evaluate(&arm.body);
            }
            if holds.may_succeed() {
                is_in_doubt = true;
                let (own, own_jump) = self.guess(|this| (this.evaluate(&arm.body), this.flow.jump));
                (value, jump, all_jump) = (value.join(Some(own)), own_jump, all_jump && own_jump.is_some());
            }
            if holds == Status::Success {
                self.flow.jump = self.flow.jump.or(jump.filter(|_| all_jump));
                break;
            }
        }
        value.unwrap_or_else(|| Atom::Nothing.into())
    }

    pub(super) fn switch(&mut self, subject: &'a Node, arms: &'a [Arm]) -> Value {
        let subject = self.evaluate(subject);
        let mut matches = Vec::new();
        for test in arms.iter().map(|arm| arm.test.as_ref()) {
            let value = test.map(|test| self.evaluate(test));
            matches.push(value.map(|value| self.decide(self.compare(&subject, Comparison::Equal, &value))));
        }
        let none_matches = !matches.iter().flatten().fold(Status::Failure, |any, holds| any.or(*holds));
        let mut runs_on = Status::Failure;
        for (arm, holds) in arms.iter().zip(matches) {
            let mark = self.flow.mark();
            let run = |this: &mut Self| {
                this.evaluate(&arm.body);
                let ends = this.flow.jump.is_some();
                (ends, this.flow.land(mark, &[Jump::Break]))
            };
            runs_on = match runs_on.or(holds.unwrap_or(none_matches)) {
                Status::Failure => Status::Failure,
                entered => match if entered == Status::Success { run(self) } else { self.guess(run) } {
                    (true, _) => Status::Failure,
                    (false, true) => Status::Either,
                    (false, false) => entered,
                },
            };
        }
        Atom::Nothing.into()
    }

    pub(super) fn logic(&mut self, logic: Logic, operands: &'a [Node]) -> Value {
        let mut results: Option<Value> = None;
        for (position, operand) in operands.iter().enumerate() {
            let value = match results {
                Some(_) => self.guess(|this| this.evaluate(operand)),
                None => self.evaluate(operand),
            };
            if position + 1 == operands.len() {
                return results.map_or_else(|| value.clone(), |results| results.join(value.clone()));
            }
            let mut goes_on = false;
            for atom in value.possibilities() {
                let stops = self.decide(match logic {
                    Logic::And => !self.truth_of(atom),
                    Logic::Or => self.truth_of(atom),
                    Logic::Coalesce => !self.equal(atom, &Atom::Nothing),
                });
                goes_on |= stops.may_fail();
                // `unknown and f.endswith(".bak")` is false if its last part is.
                let result =
                    if logic == Logic::And && stops == Status::Either { &Atom::Nothing } else { atom };
                results = results.join(stops.may_succeed().then(|| result.clone().into()));
            }
            if !goes_on {
                break;
            }
        }
        results.unwrap_or_else(|| Atom::Unknown.into())
    }

    pub(super) fn repeat(
        &mut self,
        each: Option<&'a (Node, Node)>,
        filter: Option<&'a Node>,
        body: &'a Node,
    ) -> Value {
        let source = each.map_or(Atom::Unknown.into(), |(_, source)| self.evaluate(source));
        let (mut values, mut kept) = (Vec::new(), Knowledge::Order);
        let knowledge = self.for_each(&source, &mut |this, item| {
            if let Some((target, _)) = each {
                this.bind(target, item.clone(), true);
            }
            let value = match filter.map_or(Status::Success, |filter| this.test(filter)) {
                Status::Failure => return,
                Status::Success => this.evaluate(body),
                Status::Either => {
                    kept = Knowledge::Candidates;
                    this.note_guessed_item(&item);
                    this.guess(|this| this.evaluate(body))
                }
            };
            if matches!(body.kind, Kind::Spread(_)) {
                kept = kept.min(this.knowledge(&value));
            }
            values.extend(this.spread(last_step(body), value));
        });
        self.list_with(values, knowledge.min(kept))
    }

    /// Runs `turn` for each item, and says how well the turns are known. An item that is not known stands for any
    /// number of turns.
    pub(super) fn for_each(&mut self, source: &Value, turn: &mut dyn FnMut(&mut Self, Value)) -> Knowledge {
        let knowledge = self.knowledge(source);
        // Perl's `next` and `last` are not followed.
        let are_certain = knowledge == Knowledge::Order && self.language != Language::Perl;
        let turns = Turns { mark: self.flow.mark(), are_certain };
        match self.as_walk(source) {
            Some(walk) => self.walk(&walk, &turns, turn),
            None => self.each_item(source, &turns, turn),
        }
        self.flow.land(turns.mark, &[Jump::Break]);
        knowledge
    }

    fn each_item(&mut self, source: &Value, turns: &Turns, turn: &mut dyn FnMut(&mut Self, Value)) {
        let items = self.elements(source);
        let mut last_open = None;
        for item in &items {
            let is_open = item.possibilities().iter().any(Atom::is_open);
            if self.flow.jump.is_some() || self.process.analysis.is_halted() {
                return;
            } else if !is_open {
                self.turn(turns, |this| turn(this, item.clone()));
            } else if last_open.replace(item) != Some(item) {
                self.any_turns(turns, |this| turn(this, item.clone()));
            }
        }
        // Something that we do not follow may have filled the list, or the loop itself has added to it.
        if items.is_empty() && self.has_escaped(source) || self.elements(source).len() > items.len() {
            self.any_turns(turns, |this| turn(this, Atom::Unknown.into()));
        }
    }

    /// One turn. Gives the older variables that it may or may not have changed.
    pub(super) fn turn(&mut self, turns: &Turns, body: impl FnOnce(&mut Self)) -> Vec<Variable<'a>> {
        let mark = self.flow.mark();
        let step = |this: &mut Self| {
            body(this);
            this.flow.land(mark, &[Jump::Continue]);
        };
        match (mark > turns.mark, turns.are_certain) {
            (true, _) => self.doubting(|this| this.maybe(step).1),
            (false, false) => self.maybe(step).1,
            (false, true) => {
                step(self);
                Vec::new()
            }
        }
    }

    /// Whatever one turn changes is taken to be anything in the next. After `a = b; b = c`, a change to `c` takes two
    /// more turns to reach `a`.
    pub(super) fn any_turns(&mut self, turns: &Turns, mut body: impl FnMut(&mut Self)) {
        let turns = Turns { are_certain: false, ..*turns };
        let mut widened = HashSet::new();
        for round in 0_usize.. {
            let before = (self.heap.stores, self.flow.decisions, widened.len());
            for variable in self.turn(&turns, &mut body) {
                if widened.insert(variable) {
                    self.scope.widen(variable);
                }
            }
            // What the first turn stored in a record may turn a condition that it decided.
            let may_turn = round == 0 && self.heap.stores > before.0 && self.flow.decisions > before.1;
            if widened.len() == before.2 && !may_turn {
                break;
            }
        }
    }
}

fn last_step(node: &Node) -> &Node {
    match &node.kind {
        Kind::Sequence(steps) => steps.last().unwrap_or(node),
        _ => node,
    }
}
