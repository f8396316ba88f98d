//! Brings a selection back, or shows what that would do, and says what happened.

use std::io::Write;
use std::time::Duration;

use super::Undo;
use crate::cli::terminal::{BAD, Failure, GOOD, HEADING, Outcome, say};
use crate::guard::wording::printable;
use crate::keep::{Body, Change, History, Node, Placement, Restored, Selection, Step, Subject};
use crate::world::disk::Kind;
use crate::world::path::AbsPath;

const MAX_COMPARED_BYTES: u64 = 4 << 20;
const TIME_FOR_A_DIFF: Duration = Duration::from_secs(2);

impl Undo<'_> {
    pub(super) fn bring_back(
        &self,
        history: &History,
        selection: &Selection,
        placement: Placement,
    ) -> Outcome {
        self.announce(history, selection);
        self.tell(&self.keeper.restore(selection, placement), false)
    }

    pub(super) fn preview(
        &self,
        history: &History,
        selection: &Selection,
        placement: Placement,
        with_diff: bool,
    ) -> Outcome {
        self.announce(history, selection);
        let restored = self.keeper.would_restore(selection, placement);
        for (node, step) in selection.nodes().zip(&restored.steps).filter(|_| with_diff) {
            if let Step {
                subject: Subject::File(to),
                result: Ok(change @ (Change::Created | Change::Replaced)),
            } = step
            {
                self.show_diff(node, to, *change == Change::Created);
            }
        }
        self.tell(&restored, true)
    }

    fn announce(&self, history: &History, selection: &Selection) {
        if let Some(entry) = selection.entry.and_then(|id| history.entry(id)) {
            say(format_args!("{HEADING}{}{HEADING:#}", self.words.heading(entry)));
        }
    }

    fn tell(&self, restored: &Restored, is_preview: bool) -> Outcome {
        let mut steps = restored.steps.iter().filter(|step| step.result != Ok(Change::Unchanged)).peekable();
        if steps.peek().is_none() {
            say(self.words.nothing_differs());
        }
        let mut failed = 0;
        while let Some(Step { subject, result }) = steps.next() {
            // A folder stands for all in it that fared the same.
            let is_inside = |step: &&Step| match (subject, &step.subject) {
                (Subject::Folder(folder), Subject::Folder(path) | Subject::File(path)) => {
                    path.is_within(folder) && step.result == *result
                }
                _ => false,
            };
            let inside = std::iter::from_fn(|| steps.next_if(is_inside))
                .filter(|step| matches!(step.subject, Subject::File(_)))
                .count();
            let name = self.words.subject(subject, inside);
            match result {
                Ok(change) => say(self.words.change(&name, change, is_preview)),
                Err(obstacle) => {
                    failed += inside.max(1);
                    let _ = writeln!(anstream::stderr(), "{}", self.words.obstacle(&name, obstacle));
                }
            }
        }
        restored.replaced_in.into_iter().for_each(|id| say(self.words.replaced_in(id)));
        if failed == 0 { Ok(()) } else { Err(Failure(self.words.failed(failed))) }
    }

    /// From what is on the disk to the copy.
    fn show_diff(&self, node: &Node, to: &AbsPath, is_missing: bool) {
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let disk = &self.world.disk;
        let now = match disk.stat(to).map(|meta| meta.kind) {
            _ if is_missing => Some(String::new()),
            Ok(Kind::Link) => disk.link_target(to).ok().map(|target| format!("-> {target}\n")),
            _ => disk.read(to, MAX_COMPARED_BYTES).ok().and_then(text),
        };
        let copy = match &node.body {
            Body::Link { target, .. } => Some(format!("-> {target}\n")),
            _ => self.keeper.contents(node, MAX_COMPARED_BYTES).and_then(text),
        };
        let name = self.words.path(to);
        let Some((now, copy)) = now.zip(copy) else { return say(self.words.not_text(&name)) };
        say(format_args!(
            "{HEADING}--- {}\n+++ {name}{HEADING:#}",
            if is_missing { "/dev/null" } else { &name }
        ));
        let diff = similar::TextDiff::configure().timeout(TIME_FOR_A_DIFF).diff_lines(&now, &copy);
        for line in diff.unified_diff().to_string().lines() {
            let style = match line.chars().next() {
                Some('+') => GOOD,
                Some('-') => BAD,
                _ => anstyle::Style::new(),
            };
            // A file's text must not be able to steer the terminal.
            let line = line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
            say(format_args!("{style}{line}{style:#}"));
        }
    }
}
