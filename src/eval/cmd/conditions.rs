//! `if`.

use std::cmp::Ordering;

use super::Evaluator;
use super::state::State;
use super::words::unquoted;
use crate::effect::{Site, Status};
use crate::eval::flow::Flow;
use crate::machine::Process;
use crate::syntax::cmd::ast::{Arm, Comparison, Node, Test, Text};
use crate::world::mark::{Mark, Marked};
use crate::world::spelling::split_last_name;
use crate::world::spelling::wildcard::has_wildcard;

impl Evaluator<'_> {
    pub(super) fn conditional(
        &mut self,
        arms: &[Arm],
        otherwise: Option<&Node>,
        mut state: State,
        site: &Site,
    ) -> Flow<State> {
        let mut flow = Flow::NONE;
        for arm in arms {
            let holds = self.test(arm, &mut state, site);
            let taken = if arm.negated { !holds } else { holds };
            if taken.may_succeed() {
                flow.absorb(self.node(&arm.body, state.clone()));
            }
            if !taken.may_fail() {
                return flow;
            }
        }
        flow.absorb(match otherwise {
            Some(node) => self.node(node, state),
            None => Flow::new(state, Status::Success),
        });
        flow
    }

    fn test(&self, arm: &Arm, state: &mut State, site: &Site) -> Status {
        let mut resolve = |text: &Text| self.resolve(state, &text.value, site);
        match &arm.test {
            Test::Exist(path) => {
                let path = unquoted(&resolve(path));
                exists(&self.process(state, site), &path)
            }
            Test::Defined(name) => {
                let name = resolve(name);
                let is_unknown = |c| matches!(Mark::of(c), Some(Mark::Unknown(_)));
                match self.value(state, &name, site) {
                    Some(value) if value.chars().all(is_unknown) => Status::Either,
                    value => value.is_some().into(),
                }
            }
            Test::ErrorLevel(least) => {
                let least = resolve(least).parse::<i32>().ok();
                least.zip(state.error_level).map(|(least, level)| i32::from(level) >= least).into()
            }
            Test::ExtensionVersion(_) => Status::Either,
            Test::Compare(left, how, right) => {
                let sides = [resolve(left), resolve(right)];
                let [left, right] =
                    if arm.ignore_case { sides.map(|side| side.to_lowercase()) } else { sides };
                compare(&left, *how, &right).into()
            }
        }
    }
}

fn exists(process: &Process, path: &str) -> Status {
    let (folder, name) = split_last_name(path);
    // `folder\` and `folder\nul` ask whether it is a folder, and a wildcard for everything matches its `.`.
    if !folder.is_empty() && ["", "nul", "*", "*.*"].iter().any(|idiom| name.eq_ignore_ascii_case(idiom)) {
        return process.is_folder(folder);
    }
    if !has_wildcard(path) {
        return process.exists(path);
    }
    let (Ok(folders), Some(view)) = (process.search(path, false), process.view()) else {
        return Status::Either;
    };
    let found = folders.iter().flat_map(|folder| &folder.matches);
    let present = found.map(|entry| if view.is_certain(entry) { Status::Success } else { Status::Either });
    present.fold(process.status_if_missing(), Status::or)
}

fn compare(left: &str, how: Comparison, right: &str) -> Option<bool> {
    if !left.is_exact() || !right.is_exact() {
        return None;
    }
    let as_numbers = number(left).zip(number(right)).map(|(left, right)| left.cmp(&right));
    let is_equal = as_numbers.map_or(left == right, Ordering::is_eq);
    // Text is ordered by the user's locale, which is not known.
    match how {
        Comparison::Same => Some(left == right),
        Comparison::Equal => Some(is_equal),
        Comparison::NotEqual => Some(!is_equal),
        Comparison::Less => as_numbers.map(Ordering::is_lt),
        Comparison::LessOrEqual => as_numbers.map(Ordering::is_le),
        Comparison::Greater => as_numbers.map(Ordering::is_gt),
        Comparison::GreaterOrEqual => as_numbers.map(Ordering::is_ge),
    }
}

/// Decimal, octal after `0`, or hexadecimal after `0x`.
pub fn number(text: &str) -> Option<i32> {
    match text.strip_prefix('0').filter(|rest| !rest.is_empty()) {
        Some(rest) => rest
            .strip_prefix(['x', 'X'])
            .map_or(i32::from_str_radix(rest, 8), |hex| i32::from_str_radix(hex, 16)),
        None => text.parse(),
    }
    .ok()
}
