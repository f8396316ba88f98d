//! A command's steps, from the effects that a glance finds. Nothing here reads the disk.

use crate::effect::{Conduct, Effect, EffectKind, Findings, Site, Source, Status};
use crate::eval;
use crate::guard::Command;
use crate::machine::Analysis;
use crate::programs::has_delete_word;
use crate::world::environment::Environment;

pub struct Step {
    pub conduct: Conduct,
    pub site: Site,
    /// What it edits, as `EffectKind::Modify` gives it.
    pub files: Vec<String>,
}

/// Every step that may do more than look, in order. What could not be read is a last, unknown step.
pub fn steps(command: Command, environment: &Environment) -> Vec<Step> {
    let analysis = Analysis::glance(environment, has_delete_word);
    let Findings { effects, halt, .. } = eval::evaluate(analysis, command.shell, command.text);
    let unread = halt.map(|_| Effect {
        kind: EffectKind::Does(Conduct::Unknown),
        site: Site::whole(&Source::command(command.text.into())),
    });
    let step = |Effect { kind, site }| Step {
        conduct: kind.conduct(),
        site,
        files: if let EffectKind::Modify(pattern) = kind { vec![pattern] } else { Vec::new() },
    };
    effects.into_iter().chain(unread).map(step).collect()
}

/// Can the command succeed although this test run fails? Then its success says nothing about the tests.
pub fn hides_result(command: Command, environment: &Environment, test: &Step) -> bool {
    let analysis = Analysis::glance(environment, has_delete_word).with_failing_test(&test.site);
    let findings = eval::evaluate(analysis, command.shell, command.text);
    findings.halt.is_some() || findings.status.is_none_or(Status::may_succeed)
}
