//! `cd`, `pushd`, `popd` and changing drive.

use std::rc::Rc;

use super::state::State;
use super::words::{after_switch, unquoted};
use super::{Evaluator, Step};
use crate::effect::{Exit, OneOf, Site, Status, Stream};
use crate::eval::flow::Flow;
use crate::machine::Process;
use crate::syntax::cmd::DELIMITERS;
use crate::world::spelling::wildcard::has_wildcard;
use crate::world::text::Text;

/// cmd keeps each drive's folder in a variable of this name.
fn folder_variable(drive: char) -> String {
    format!("={}:", drive.to_ascii_uppercase())
}

fn drive_of(process: &Process, path: &str) -> Option<char> {
    process.spell(path).lexical()?.drive_letter()
}

/// The whole tail is one path, blanks included. A wildcard means the first folder that it matches.
fn destination(process: &Process, tail: &str) -> String {
    let path = unquoted(tail.trim_matches(DELIMITERS));
    if !has_wildcard(&path) {
        return path;
    }
    let searched = match process.search(&path, false) {
        Ok(searched) => searched,
        Err(id) => return id.text(),
    };
    let mut found =
        searched.iter().flat_map(|folder| folder.matches.iter().map(move |entry| (folder, entry)));
    found
        .find(|(_, entry)| process.leads_to_folder(entry))
        .map_or(path, |(folder, entry)| folder.path_of(entry))
}

impl Evaluator<'_> {
    pub(super) fn cd(&mut self, mut state: State, step: Step) -> Flow<State> {
        let with_drive = after_switch(step.tail, "/d").filter(|rest| !rest.starts_with(char::is_alphabetic));
        let process = self.process(&mut state, step.site);
        let path = destination(&process, with_drive.unwrap_or(step.tail));
        if path.is_empty() {
            return self
                .perform(state, step.site, |process| Exit::printing(Stream::line(&process.absolute("."))));
        }
        // Without `/d`, a folder on another drive is only noted for that drive: the shell stays where it is.
        let drives = drive_of(&process, &path).zip(drive_of(&process, "."));
        let Some((other, _)) = drives.filter(|(there, here)| there != here && with_drive.is_none()) else {
            return self.enter(state, &path, step.site);
        };
        let (status, folder) = (process.is_folder(&path), process.absolute(&path));
        Flow::new(state, status).and_then(|mut state| {
            state.set(self.analysis, &folder_variable(other), &folder);
            Flow::new(state, Status::Success)
        })
    }

    /// `D:`
    pub(super) fn change_drive(&mut self, mut state: State, step: Step) -> Flow<State> {
        let here = drive_of(&self.process(&mut state, step.site), ".");
        let other = step.tail.chars().next().filter(|drive| Some(drive.to_ascii_uppercase()) != here);
        let name = other.map(folder_variable).filter(|name| state.has_set(name));
        let noted = name.and_then(|name| state.variable(self.analysis, step.site, &name));
        self.enter(state, noted.as_ref().map_or(step.tail, Text::marked), step.site)
    }

    pub(super) fn pushd(&mut self, mut state: State, step: Step) -> Flow<State> {
        let path = destination(&self.process(&mut state, step.site), step.tail);
        if path.is_empty() {
            return Flow::new(state, Status::Success);
        }
        let left = state.directory(self.analysis);
        self.enter(state, &path, step.site).and_then(|mut state| {
            state.pushed = state.pushed.map(|pushed| {
                self.analysis.spend(pushed.items().len() / 8);
                pushed.with_first(Rc::clone(&left).into())
            });
            Flow::new(state, Status::Success)
        })
    }

    pub(super) fn popd(&mut self, mut state: State, _: Step) -> Flow<State> {
        let pushed = self.analysis.pick(&state.pushed);
        let Some(folder) = pushed.get(0) else { return Flow::new(state, Status::Failure) };
        state.scope.directory = OneOf::just(folder.marked().into());
        state.pushed = OneOf::just(pushed.without(0));
        Flow::new(state, Status::Success)
    }

    pub(super) fn enter(&self, mut state: State, path: &str, site: &Site) -> Flow<State> {
        let process = self.process(&mut state, site);
        let (status, folder) = (process.enter(path).0, process.absolute(path));
        let here = drive_of(&process, ".");
        let left =
            here.filter(|_| drive_of(&process, path) != here).map(|drive| (drive, process.absolute(".")));
        let Flow { succeeded, failed } = Flow::new(state, status);
        let arrive = |mut state: State| {
            if status == Status::Either {
                self.process(&mut state, site).make_folder(path, true);
            }
            if let Some((drive, folder)) = left {
                state.set(self.analysis, &folder_variable(drive), &folder);
            }
            state.scope.directory = OneOf::just(folder.into());
            State { error_level: Some(0), ..state }
        };
        Flow {
            succeeded: succeeded.map(arrive),
            failed: failed.map(|state| State { error_level: Some(1), ..state }),
        }
    }
}
