//! A command's steps, with what each does. Both functions need `guard::STACK_BYTES`, and neither reads the disk.

use crate::effect::{Conduct, Findings, Site, Source, Status, Step};
use crate::eval;
use crate::guard::Command;
use crate::machine::Analysis;
use crate::world::environment::Environment;

fn audit(command: Command, environment: &Environment, failing: Option<&Site>) -> Findings {
    eval::evaluate(Analysis::audit(environment, failing), command.shell, command.text)
}

/// Every step that may run, in order. What could not be read is a last, unknown step.
pub fn steps(command: Command, environment: &Environment) -> Vec<Step> {
    let Findings { mut steps, halt, .. } = audit(command, environment, None);
    steps.dedup_by(|step, earlier| {
        (step.conduct, step.site.identity(), &step.files)
            == (earlier.conduct, earlier.site.identity(), &earlier.files)
    });
    steps.extend(halt.map(|_| Step {
        conduct: Conduct::Unknown,
        site: Site::whole(&Source::command(command.text.into())),
        files: Vec::new(),
    }));
    steps
}

/// Can the command succeed although this test run fails? Then its success says nothing about the tests.
pub fn hides_result(command: Command, environment: &Environment, test: &Step) -> bool {
    let findings = audit(command, environment, Some(&test.site));
    findings.halt.is_some() || findings.status.is_none_or(Status::may_succeed)
}
