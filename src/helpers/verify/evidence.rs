//! What a turn changed and tested, in order, as the analyzer reads its commands.

use serde::Serialize;

use super::files;
use crate::effect::Conduct;
use crate::guard::Command;
use crate::helpers::rating;
use crate::session::{Action, Call, Ending, Turn};
use crate::world::World;

pub struct Change {
    /// As a person would name the file.
    shown: String,
    pub is_source: bool,
    /// A shell command changed it.
    pub is_indirect: bool,
    pub is_since_last_pass: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Succeeded,
    Failed,
    /// The command succeeded, but would have even if its tests had failed.
    Hidden,
    Running,
}

pub struct Run {
    pub command: String,
    pub outcome: Outcome,
}

#[derive(Default)]
pub struct Evidence {
    /// One for each file, in the order in which they were first changed.
    changes: Vec<Change>,
    pub(super) edit_calls: usize,
    pub(super) indirect_edit_calls: usize,
    pub(super) commands: Vec<Run>,
    pub(super) tests: Vec<Run>,
    pub(super) tool_errors: usize,
}

impl Evidence {
    /// `None` if the turn changed no file that matters, or time ran out.
    pub fn of(turn: Turn, world: &World) -> Option<Self> {
        let mut evidence = Self::default();
        for call in turn.calls() {
            if world.is_out_of_time() {
                return None;
            }
            evidence.tool_errors +=
                usize::from(matches!(call.ending(), Some(Ending::Failed | Ending::Refused)));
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
        }
        (!evidence.changes.is_empty()).then_some(evidence)
    }

    pub(super) fn files(&self, keep: fn(&Change) -> bool) -> impl Iterator<Item = &str> {
        self.changes.iter().filter(move |change| keep(change)).map(|change| &*change.shown)
    }

    fn add_command(&mut self, command: Command, call: &Call, world: &World) {
        let outcome = match call.ending() {
            Some(Ending::Failed) => Outcome::Failed,
            Some(Ending::Backgrounded) => Outcome::Running,
            _ => Outcome::Succeeded,
        };
        self.commands.push(Run { command: command.text.into(), outcome });

        let mut environment = world.environment.clone();
        environment.directory = call.directory.clone().or(environment.directory);
        let mut has_edited = false;
        for step in rating::steps(command, &environment) {
            for file in &step.files {
                has_edited |= self.add_change(file, call, world);
            }
            if step.conduct == Conduct::Tests {
                let is_hidden =
                    outcome == Outcome::Succeeded && rating::hides_result(command, &environment, &step);
                self.add_test(step.site.text(), if is_hidden { Outcome::Hidden } else { outcome });
            }
        }
        self.indirect_edit_calls += usize::from(has_edited);
    }

    fn add_test(&mut self, command: &str, outcome: Outcome) {
        self.tests.push(Run { command: command.into(), outcome });
        if outcome == Outcome::Succeeded {
            self.changes.iter_mut().for_each(|change| change.is_since_last_pass = false);
        }
    }

    /// Says whether the file matters.
    fn add_change(&mut self, file: &str, call: &Call, world: &World) -> bool {
        let Some((shown, is_source)) = files::describe(file, world) else { return false };
        let is_indirect = matches!(call.action, Action::Run { .. });
        match self.changes.iter_mut().find(|change| change.shown == shown) {
            Some(change) => {
                (change.is_indirect, change.is_since_last_pass) = (change.is_indirect || is_indirect, true)
            }
            None => self.changes.push(Change { shown, is_source, is_indirect, is_since_last_pass: true }),
        }
        true
    }
}
