//! One run of one program: what it can see, and what it can change.

use std::rc::Rc;

use super::Analysis;
use super::code::Launcher;
use super::journal::Journal;
use super::variables::Variables;
use crate::effect::{Cause, EffectKind, Exit, Extent, Join, Site, Status, Stream};
use crate::world::mark::{Hole, UnknownId};
use crate::world::overlay::Overlay;
use crate::world::spelling::PathStyle;
use crate::world::text::Text;
use crate::world::view::View;

/// What the steps so far have done to the machine. It outlives subshells and child processes.
#[derive(Clone, Default, PartialEq)]
pub struct Changes {
    pub files: Overlay,
    pub git: Journal,
}

impl Join for Changes {
    fn join(self, other: Self) -> Self {
        Self { files: self.files.join(&other.files), git: self.git.join(other.git) }
    }
}

/// What a process inherits from the one that starts it. Cheap to clone.
#[derive(Clone)]
pub struct Context {
    /// The step of the command that started it.
    pub site: Site,
    /// Absolute, in any spelling. It may hold marks.
    pub directory: Rc<str>,
    pub style: PathStyle,
    pub variables: Variables,
    /// `None` if nothing in the command feeds it.
    pub input: Option<Stream>,
    /// Something reads its output. If not, a program that only prints need do no work.
    pub output_wanted: bool,
    /// Behind `sudo`: it can see into folders that we cannot.
    pub elevated: bool,
    /// The Windows command line after the program's name, where the starter's quoting is not the usual one.
    pub raw_arguments: Option<Rc<str>>,
}

impl Context {
    /// That of the agent's own shell, which nothing feeds or reads.
    pub fn first(site: Site, directory: Rc<str>) -> Self {
        Self {
            site,
            directory,
            style: PathStyle::Unix,
            variables: Variables::default(),
            input: None,
            output_wanted: false,
            elevated: false,
            raw_arguments: None,
        }
    }
}

pub struct Process<'a> {
    pub analysis: &'a Analysis<'a>,
    pub launcher: &'a dyn Launcher,
    pub changes: &'a mut Changes,
    pub context: Context,
}

impl Process<'_> {
    /// A process with a context of its own, whose changes are this one's.
    pub fn child(&mut self) -> Process<'_> {
        Process {
            analysis: self.analysis,
            launcher: self.launcher,
            changes: self.changes,
            context: self.context.clone(),
        }
    }

    /// Runs something that is not modelled: it may fail, print anything, and make files.
    pub fn opaque(&mut self, name: &str, arguments: &[String]) -> Exit {
        self.analysis.note_opaque(&self.context.site);
        self.analysis.note_run(&self.context.directory, arguments);
        self.changes.files.disturbed = true;
        self.unknown_output(name, arguments)
    }

    /// Like `opaque`, for a program that is known to change nothing.
    pub fn unknown_output(&self, name: &str, arguments: &[String]) -> Exit {
        if !self.context.output_wanted {
            return Status::Either.into();
        }
        let reading = self.context.input.iter().flat_map(|input| input.reading.clone());
        Exit {
            status: Status::Either,
            output: Stream::whole(self.output_text(name, arguments)).while_reading(reading),
        }
    }

    /// Runs a step that may or may not happen. Its losses count; its changes become possibilities.
    pub fn maybe<R>(&mut self, step: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.changes.clone();
        let result = step(self);
        *self.changes = std::mem::take(self.changes).join(before);
        result
    }

    pub fn maybe_if<R>(&mut self, in_doubt: bool, step: impl FnOnce(&mut Self) -> R) -> R {
        if in_doubt { self.maybe(step) } else { step(self) }
    }

    /// Like `maybe_if`, for a program that may refuse its arguments, and so fail.
    pub fn unless_refused(&mut self, may_refuse: bool, step: impl FnOnce(&mut Self) -> Exit) -> Exit {
        let exit = self.maybe_if(may_refuse, step);
        if may_refuse { Exit { status: exit.status.and(Status::Either), ..exit } } else { exit }
    }

    pub fn input(&self) -> Stream {
        self.context.input.clone().unwrap_or_else(|| Stream::unknown(self.unknown(Cause::Input)))
    }

    /// An exported variable. `None` if it is unset; it may hold an unknown.
    pub fn variable(&self, name: &str) -> Option<Text> {
        self.context.variables.get(self.analysis, &self.context.site, name)
    }

    pub fn unknown(&self, cause: Cause) -> UnknownId {
        self.analysis.unknown(&self.context.site, cause)
    }

    pub fn record(&self, effect: EffectKind) {
        self.analysis.record(&self.context.site, effect);
    }

    /// `None` in a glance.
    pub fn view(&self) -> Option<View<'_>> {
        Some(View::new(self.analysis.world()?, &self.changes.files))
    }

    /// For a listing that came out empty: a program that is not modelled may have left something there by now.
    pub fn listing_or_new(&self, listing: Stream, folder: &str) -> Stream {
        if !(listing.text.is_empty() && self.changes.files.disturbed) {
            return listing;
        }
        let name = self.analysis.hole(&self.context.site, Hole::Fresh, 0);
        Stream::line(&format!("{folder}{name}"))
            .with_extent(Extent::Part { may_be_empty: true, several: false })
    }

    /// How a step ends that needs something which seems not to be there.
    pub fn status_if_missing(&self) -> Status {
        if self.changes.files.disturbed { Status::Either } else { Status::Failure }
    }
}
