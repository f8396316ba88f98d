//! What the corpus cannot say: classes, settings, wording and limits.

mod classes;
mod copies;
mod docs;
mod limits;
mod long_walks;
mod messages;
mod unknown_parts;

use super::{Decision, Verdict};
use crate::syntax::Shell;
use crate::test_support::corpus::Machine;
use crate::world::path::Flavor;

fn machine() -> Machine {
    Machine::new(Flavor::Posix)
}

impl Machine {
    fn bash(&self, command: &str) -> Verdict {
        self.judge(Shell::Bash, command)
    }

    /// Each command's worst target has this class.
    #[track_caller]
    fn assert_classes(&self, cases: &[(&str, &str)]) {
        for (command, class) in cases {
            let verdict = self.bash(command);
            assert_eq!(verdict.targets.first().map(|target| target.class.name()), Some(*class), "{command}");
        }
    }

    #[track_caller]
    fn assert_decisions(&self, cases: &[(&str, Decision)]) {
        for (command, decision) in cases {
            let verdict = self.bash(command);
            assert_eq!(verdict.decision, *decision, "{:.200}: {}", command, verdict.reason);
        }
    }
}
