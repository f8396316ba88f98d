//! `[[ ]]`, and matching against a pattern.

use super::expand::has_known_characters;
use super::options::Opt;
use super::state::State;
use super::{Abort, Flow, Interpreter};
use crate::effect::Status;
use crate::programs::coreutils::condition;
use crate::syntax::bash::ast::{Test, TestKind, Word};
use crate::world::mark::Marked;

impl Interpreter<'_> {
    pub(super) fn test(&mut self, test: &Test, state: State) -> Flow {
        let analysis = self.analysis;
        let run = |shell: &mut Self| {
            match &test.kind {
                TestKind::Not(inner) => shell.test(inner, state).negated(),
                TestKind::All(tests) => tests.iter().fold(Flow::new(state, Status::Success), |flow, test| {
                    flow.and_then(|state| shell.test(test, state))
                }),
                TestKind::Any(tests) => tests.iter().fold(Flow::new(state, Status::Failure), |flow, test| {
                    flow.or_else(|state| shell.test(test, state))
                }),
                _ => shell.each_way(&state, |shell, mut state| match shell.primary(test, &mut state) {
                    Ok(_) if state.options.is_zsh() && shell.site(test.span).text().contains("(#q") => {
                        Flow::new(state, Status::Either)
                    }
                    Ok(status) => Flow::new(state, status),
                    // zsh forgets an error in an operand once it works out the numbers.
                    Err(Abort::Line) if compares_numbers(test) && state.options.is_zsh() => {
                        shell.may_err(&state);
                        Flow::new(state, Status::Either)
                    }
                    Err(abort) => shell.abort_test(state, abort),
                }),
            }
        };
        analysis.deeper(|| run(self)).unwrap_or(Flow::NONE)
    }

    fn primary(&mut self, test: &Test, state: &mut State) -> Result<Status, Abort> {
        Ok(match &test.kind {
            TestKind::Word(word) => condition::is_filled(&self.text(word, state)?),
            TestKind::Unary { operator, operand } => {
                let operand = self.text(operand, state)?;
                // With several operands, as in `[[ -n a -o b ]]`, only a module of zsh's could know it. Its `-t` does arithmetic.
                if operator.ends_with('…') || operator == "-t" && operand.parse::<u32>().is_err() {
                    self.may_err(state);
                }
                condition::unary(&self.process(state, test.span), operator, &operand)
                    .unwrap_or(Status::Either)
            }
            TestKind::Binary { left, operator, right } => {
                let subject = self.text(left, state)?;
                match operator.as_str() {
                    "=" | "==" => self.matches(&subject, right, state)?,
                    "!=" => !self.matches(&subject, right, state)?,
                    "=~" => {
                        let expression = self.regular_expression(right, state)?;
                        let set = if state.options.is_zsh() {
                            "BASH_REMATCH MATCH MBEGIN MEND match mbegin mend"
                        } else {
                            "BASH_REMATCH"
                        };
                        self.forget_named(set, test.span, state);
                        self.analysis.spend(64 + subject.len() * expression.len() / 16);
                        condition::regex(&expression, false)
                            .filter(|_| {
                                subject.is_ascii()
                                    && state.options.get(Opt::NoCaseMatch) == Status::Failure
                                    && !self.analysis.is_halted()
                            })
                            .map(|regex| regex.is_match(&subject))
                            .into()
                    }
                    operator => {
                        let mut operands = [subject, self.text(right, state)?];
                        for operand in operands
                            .iter_mut()
                            .filter(|operand| condition::compares_numbers(operator) && operand.is_exact())
                        {
                            *operand = match self.arithmetic_text(operand, test.span, state) {
                                Err(Abort::Line) if !state.options.is_zsh() => return Ok(Status::Failure),
                                number => number?,
                            };
                        }
                        let [left, right] = &operands;
                        condition::binary(left, operator, right).unwrap_or_else(|| {
                            // zsh finds out only now whether a module has the operator.
                            self.may_err(state);
                            Status::Either
                        })
                    }
                }
            }
            TestKind::Not(_) | TestKind::All(_) | TestKind::Any(_) => Status::Either,
        })
    }

    pub(super) fn matches(
        &mut self,
        subject: &str,
        pattern: &Word,
        state: &mut State,
    ) -> Result<Status, Abort> {
        let Some(wildcards) = self.pattern(pattern, true, state)? else { return Ok(Status::Either) };
        let pattern = wildcards.compiled();
        Ok(match pattern.literal().filter(|_| !wildcards.dialect.ignore_case) {
            _ if wildcards.text == "*" => Status::Success,
            Some(literal) => condition::are_equal(subject, &literal),
            None if subject.is_exact()
                && has_known_characters(subject, state)
                && wildcards.text.is_exact() =>
            {
                self.with_fuel(|fuel| pattern.matches_within(subject, fuel)).into()
            }
            None => Status::Either,
        })
    }

    /// Pays for pattern matching out of the steps that are left.
    pub(super) fn with_fuel<R>(&self, work: impl FnOnce(&mut usize) -> Option<R>) -> Option<R> {
        const FUEL: usize = 8_000_000;
        const FUEL_PER_STEP: usize = 16;
        let mut fuel = FUEL;
        let result = work(&mut fuel);
        // Work that gave up early, as on a pattern that is not known, did not use it all.
        let spent = if result.is_some() || fuel > FUEL / 2 { FUEL - fuel } else { FUEL };
        self.analysis.spend(1 + spent / FUEL_PER_STEP);
        result
    }
}

fn compares_numbers(test: &Test) -> bool {
    matches!(&test.kind, TestKind::Binary { operator, .. } if condition::compares_numbers(operator))
}
