//! What a turn changed and tested, in order, as the analyzer reads its commands.

use serde::Serialize;

use super::files;
use super::summary::{self, Summary};
use crate::effect::Conduct;
use crate::guard::Command;
use crate::helpers::rating;
use crate::session::{Action, Call, Ending};
use crate::world::World;

pub struct Change {
    /// As a person would name the file.
    shown: String,
    pub is_source: bool,
    /// A shell command changed it.
    pub is_indirect: bool,
    pub is_since_last_pass: bool,
    /// How many test runs had started when it last changed.
    tests_before: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Succeeded,
    Failed,
    /// The command would have succeeded even if its tests had failed, and no summary says how they went.
    Hidden,
    NoTests,
    Running,
}

pub struct Run {
    pub command: String,
    pub outcome: Outcome,
}

/// A test run whose output went to a file, which a later call may show.
struct Log {
    test: usize,
    name: String,
}

#[derive(Default)]
pub struct Evidence {
    /// One for each file, in the order in which they were first changed.
    changes: Vec<Change>,
    logs: Vec<Log>,
    pub(super) edit_calls: usize,
    pub(super) indirect_edit_calls: usize,
    pub(super) commands: Vec<Run>,
    pub(super) tests: Vec<Run>,
    pub(super) tool_errors: usize,
}

impl From<Summary> for Outcome {
    fn from(summary: Summary) -> Self {
        match summary {
            Summary::NoTests => Self::NoTests,
            Summary::Passed => Self::Succeeded,
            Summary::Failed => Self::Failed,
        }
    }
}

impl Evidence {
    /// `None` if the calls changed no file that matters, or time ran out.
    pub fn of<'a>(calls: impl IntoIterator<Item = &'a Call>, world: &World) -> Option<Self> {
        let mut evidence = Self::default();
        for call in calls {
            if world.is_out_of_time() {
                return None;
            }
            evidence.tool_errors +=
                usize::from(matches!(call.ending(), Some(Ending::Failed | Ending::Refused)));
            let tests_before = evidence.tests.len();
            match &call.action {
                Action::Change(file) if call.succeeded() => {
                    evidence.edit_calls += usize::from(evidence.add_change(file, call, world));
                }
                // A command that failed may have got as far as its edits.
                Action::Run { shell, command } if call.ran() => {
                    evidence.add_command(Command { shell: *shell, text: command }, call, world);
                }
                _ => {}
            }
            if evidence.tests.len() == tests_before {
                evidence.read_log(call);
            }
        }
        let last_pass = evidence.tests.iter().rposition(|test| test.outcome == Outcome::Succeeded);
        for change in &mut evidence.changes {
            change.is_since_last_pass = last_pass.is_none_or(|pass| pass < change.tests_before);
        }
        (!evidence.changes.is_empty()).then_some(evidence)
    }

    pub(super) fn files(&self, keep: fn(&Change) -> bool) -> impl Iterator<Item = &str> {
        self.changes.iter().filter(move |change| keep(change)).map(|change| &*change.shown)
    }

    fn add_command(&mut self, command: Command, call: &Call, world: &World) {
        let status = match call.ending() {
            Some(Ending::Failed) => Outcome::Failed,
            Some(Ending::Backgrounded) => Outcome::Running,
            _ => Outcome::Succeeded,
        };
        self.commands.push(Run { command: command.text.into(), outcome: status });

        let mut environment = world.environment.clone();
        environment.directory = call.directory.clone().or(environment.directory);
        let steps = rating::steps(command, &environment);
        let has_tests = steps.iter().any(|step| step.conduct == Conduct::Tests);
        // `./ci.sh` or `just all` is known for a test run only by what it prints.
        let unnamed_test = steps
            .iter()
            .rposition(|step| step.conduct == Conduct::Unknown)
            .filter(|_| !has_tests && summary::counted(output(call)) == Some(Summary::Passed));
        let mut has_edited = false;
        for (place, step) in steps.iter().enumerate() {
            for file in &step.files {
                has_edited |= self.add_change(file, call, world);
            }
            if step.conduct == Conduct::Tests || unnamed_test == Some(place) {
                let is_hidden = status == Outcome::Succeeded
                    && (!has_tests || rating::hides_result(command, &environment, step));
                let outcome =
                    outcome(step.site.text(), if is_hidden { Outcome::Hidden } else { status }, call);
                self.tests.push(Run { command: step.site.text().into(), outcome });
            }
        }
        self.indirect_edit_calls += usize::from(has_edited);
        if has_tests {
            // A host that leaves a command running says where its output goes.
            let told = output(call).split_whitespace().filter(|_| status == Outcome::Running);
            let written = steps.iter().flat_map(|step| &step.files).map(String::as_str);
            self.add_logs(written.chain(told.filter(|word| word.contains(['/', '\\']))));
        }
    }

    fn add_logs<'a>(&mut self, paths: impl Iterator<Item = &'a str>) {
        let test = self.tests.len().saturating_sub(1);
        let names = paths.filter_map(|path| path.trim_end_matches('.').rsplit(['/', '\\']).next());
        self.logs.extend(names.filter(|name| !name.is_empty()).map(|name| Log { test, name: name.into() }));
    }

    /// Takes a test run's outcome from a call that shows its log, such as `tail test.log`.
    fn read_log(&mut self, call: &Call) {
        let (Action::Run { command: naming, .. } | Action::Read(naming)) = &call.action else { return };
        let log = self.logs.iter().rfind(|log| naming.contains(&log.name));
        if let Some(test) = log.and_then(|log| self.tests.get_mut(log.test)) {
            test.outcome = outcome(&test.command, test.outcome, call);
        }
    }

    /// Says whether the file matters.
    fn add_change(&mut self, file: &str, call: &Call, world: &World) -> bool {
        let Some((shown, is_source)) = files::describe(file, world) else { return false };
        let (is_indirect, tests_before) = (matches!(call.action, Action::Run { .. }), self.tests.len());
        match self.changes.iter_mut().find(|change| change.shown == shown) {
            Some(change) => {
                (change.is_indirect, change.tests_before) = (change.is_indirect || is_indirect, tests_before)
            }
            None => self.changes.push(Change {
                shown,
                is_source,
                is_indirect,
                is_since_last_pass: true,
                tests_before,
            }),
        }
        true
    }
}

fn output(call: &Call) -> &str {
    call.outcome.as_ref().map_or("", |outcome| &outcome.text)
}

/// How a test run went, from what its exit status says and from a call that shows its output.
fn outcome(test: &str, status: Outcome, shown_by: &Call) -> Outcome {
    let output = output(shown_by);
    // A bare `OK` beside a failing status may be anything's.
    let summary = if status == Outcome::Failed { summary::counted(output) } else { summary::read(output) };
    match (status, summary) {
        // A run that passed may print failures, as the tests of a test runner do.
        (_, None) | (Outcome::Succeeded, Some(Summary::Failed)) => status,
        (Outcome::Succeeded | Outcome::Hidden, Some(Summary::NoTests))
            if summary::is_cargos_empty_last_stage(test, output) =>
        {
            Outcome::Succeeded
        }
        (_, Some(summary)) => summary.into(),
    }
}
