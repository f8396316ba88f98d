//! The combined result of a program that runs others, or prints, many times over.

use super::Process;
use crate::effect::{Exit, Extent, Status, Stream};

pub struct Gathered {
    status: Status,
    text: String,
    is_partial: bool,
}

impl Default for Gathered {
    fn default() -> Self {
        Self { status: Status::Success, text: String::new(), is_partial: false }
    }
}

impl Gathered {
    /// Runs one step, which with `in_doubt` may not happen at all. Gives how that step ended.
    pub fn run(
        &mut self,
        process: &mut Process,
        in_doubt: bool,
        step: impl FnOnce(&mut Process) -> Exit,
    ) -> Status {
        let exit = process.maybe_if(in_doubt, |process| step(process));
        if process.analysis.spend_on_text(exit.output.text.size()) {
            self.print(exit.output.text.marked(), in_doubt || !exit.output.is_whole());
        }
        self.status = self.status.and(if in_doubt { exit.status.or(Status::Either) } else { exit.status });
        exit.status
    }

    pub fn print(&mut self, text: &str, in_doubt: bool) {
        self.is_partial |= in_doubt && !text.is_empty();
        self.text.push_str(text);
    }

    pub fn finish(self) -> Exit {
        let extent = if self.is_partial { Extent::ANY_PART } else { Extent::Whole };
        Exit { status: self.status, output: Stream::whole(self.text).with_extent(extent) }
    }
}
