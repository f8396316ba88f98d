//! Reading makefiles: conditionals, assignments, rules and includes, in order.

use super::Make;
use super::rules::Rule;
use super::variables::Origin;
use crate::effect::Status;
use crate::machine::script;
use crate::syntax::make::{self, Condition, Line, Test};
use crate::world::mark::Marked;

/// A generator wrote such a makefile. It is large, and removes only what it builds.
const GENERATED_HEADERS: &[&str] = &["# CMAKE generated file"];

/// One `if`, with the `else` branches so far.
#[derive(Clone, Copy)]
struct Conditional {
    is_read: Status,
    /// An earlier branch, or this one, was taken.
    has_taken_a_branch: Status,
}

impl Make<'_> {
    /// `false` if there is no such file.
    pub(super) fn read_file(&mut self, path: &str) -> bool {
        let Some(text) = script::project_file(&self.process, path) else { return false };
        let earlier = self.value("MAKEFILE_LIST").unwrap_or_default();
        self.set("MAKEFILE_LIST", format!("{earlier} {path}"), Origin::File);
        if !GENERATED_HEADERS.iter().any(|header| text.starts_with(header)) {
            self.read(&text);
        }
        true
    }

    pub(super) fn read(&mut self, text: &str) {
        let analysis = self.process.analysis;
        analysis.spend(text.len() / 16);
        analysis.deeper(|| self.follow(make::parse(text)));
    }

    fn follow(&mut self, lines: Vec<Line>) {
        let (mut open, mut rule): (Vec<Conditional>, Option<usize>) = (Vec::new(), None);
        let innermost = |open: &[Conditional]| open.last().map_or(Status::Success, |last| last.is_read);
        for line in lines {
            let happens = innermost(&open);
            match line {
                _ if !self.process.analysis.spend(2) => return,
                Line::If(condition) => {
                    let holds = if happens.may_succeed() { self.test(&condition) } else { Status::Failure };
                    open.push(Conditional { is_read: happens.and(holds), has_taken_a_branch: holds });
                }
                Line::Else(condition) => {
                    let Some(Conditional { has_taken_a_branch, .. }) = open.pop() else { continue };
                    let is_reached = innermost(&open).and(!has_taken_a_branch);
                    let holds = condition
                        .filter(|_| is_reached.may_succeed())
                        .map_or(Status::Success, |test| self.test(&test));
                    open.push(Conditional {
                        is_read: is_reached.and(holds),
                        has_taken_a_branch: has_taken_a_branch.or(holds),
                    });
                }
                Line::EndIf => drop(open.pop()),
                _ if happens == Status::Failure => {}
                Line::Assignment(assignment) => self.assign(&assignment, Origin::File, happens),
                Line::Rule(header) => rule = self.add_rule(&header),
                Line::Recipe(text) => {
                    let rule = rule.and_then(|rule| self.rules.get_mut(rule));
                    rule.into_iter().for_each(|rule| rule.recipe.push((text.as_str().into(), happens)));
                }
                Line::Include(names) => self.include(&names),
                Line::Export(names) if names.is_empty() => self.exports_all = true,
                Line::Export(names) => {
                    let names = self.expand(&names);
                    self.exported.extend(names.split_whitespace().map(str::to_owned));
                }
                Line::Undefine(name) => drop(self.variables.remove(&name)),
            }
        }
    }

    fn test(&mut self, condition: &Condition) -> Status {
        let holds = match &condition.test {
            Test::Equal(left, right) => {
                let (left, right) = (self.expand(left), self.expand(right));
                (left.is_exact() && right.is_exact()).then(|| left == right)
            }
            Test::Defined(name) => {
                let name = self.expand(name);
                let text = self.lookup(&name).map(|variable| variable.text).unwrap_or_default();
                (name.is_exact() && text.is_exact()).then(|| !text.is_empty())
            }
            Test::Malformed => None,
        };
        holds.map(|holds| holds != condition.is_negated).into()
    }

    fn include(&mut self, names: &str) {
        // A compiler writes one `.d` file for each source, and they hold only prerequisites.
        for name in self
            .expand(names)
            .split_whitespace()
            .filter(|name| !name.ends_with(".d") && !name.contains(".deps/"))
        {
            let lists = std::mem::replace(&mut self.lists, true);
            let found = self.wildcard(name).unwrap_or_default();
            self.lists = lists;
            self.is_complete &= !found.is_empty();
            for path in found.split_whitespace() {
                self.is_complete &= self.read_file(path);
            }
        }
    }

    /// Gives the position of the rule that the next recipe lines belong to.
    fn add_rule(&mut self, header: &str) -> Option<usize> {
        let words = |text: &str| -> Vec<String> {
            text.split_whitespace().map(|word| word.trim_start_matches("./").to_owned()).collect()
        };
        let Some((targets, rest)) = make::split_outside_references(header, ':') else {
            self.is_complete &= self.expand(header).trim().is_empty();
            return None;
        };
        let targets = words(&self.expand(targets.trim_end_matches('&')));
        let mut rule = Rule { is_one_of_several: rest.starts_with(':'), ..Rule::default() };
        let rest = rest.trim_start_matches(':');
        rule.setting = make::assignment(rest);
        let rest = if rule.setting.is_some() { String::new() } else { self.expand(rest) };
        // `objects: %.o: %.c`
        let (pattern, rest) = rest
            .split_once(": ")
            .map_or((None, &*rest), |(pattern, rest)| (Some(pattern.trim().to_owned()), rest));
        let (inputs, earlier) = rest.split_once('|').unwrap_or((rest, ""));
        (rule.pattern, rule.prerequisites, rule.order_only) = (pattern, words(inputs), words(earlier));
        let position = self.rules.len();
        for target in targets {
            match target.as_str() {
                ".PHONY" => self.phony.extend(rule.prerequisites.iter().cloned()),
                ".EXPORT_ALL_VARIABLES" => self.exports_all = true,
                _ if target.contains('%') => rule.target_patterns.push(target),
                _ => {
                    if rule.setting.is_none() && (!target.starts_with('.') || target.contains('/')) {
                        self.first_target.get_or_insert_with(|| target.clone());
                    }
                    self.rules_of.entry(target).or_default().push(position);
                }
            }
        }
        self.pattern_rules.extend((!rule.target_patterns.is_empty()).then_some(position));
        self.rules.push(rule);
        Some(position)
    }
}
