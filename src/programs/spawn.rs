//! Starts a program by its name.

use super::registry;
use crate::effect::{Conduct, Exit, Status};
use crate::machine::{Process, script};
use crate::world::mark::Marked;
use crate::world::spelling::PathStyle;

impl Process<'_> {
    /// Starts the program that `argv` names.
    pub fn spawn(&mut self, argv: &[String]) -> Exit {
        let Some((program, arguments)) = argv.split_first() else { return Status::Success.into() };
        let analysis = self.analysis;
        analysis.spend(argv.len());
        analysis.deeper(|| self.dispatch(program, arguments)).unwrap_or(Status::Either.into())
    }

    fn dispatch(&mut self, program: &str, arguments: &[String]) -> Exit {
        if self.analysis.is_audit() { self.audit(program, arguments) } else { self.run(program, arguments) }
    }

    /// Says what the running program does, for a row that leaves that to its model.
    pub fn does(&self, conduct: Conduct) {
        self.analysis.note(&self.context.site, conduct);
    }

    pub fn run(&mut self, program: &str, arguments: &[String]) -> Exit {
        let name = registry::program_name(program);
        if let Some(id) = name.unknown() {
            let feed = arguments.iter().fold(program.to_owned(), |feed, argument| feed + " " + argument);
            self.analysis.unseen_code(&self.context.site, id, &feed);
            return self.opaque(program, arguments);
        }
        match registry::find(&name).filter(|row| !matches!(row.model, registry::Model::Opaque)) {
            Some(row) => {
                let mut child = self.child();
                child.context.style = PathStyle::Unix;
                if !registry::reads_raw_arguments(&name) {
                    child.context.raw_arguments = None;
                }
                row.run(&mut child, &name, arguments)
            }
            None if program.contains(['/', '\\']) => script::run(self, program, None, arguments),
            None => self.opaque(program, arguments),
        }
    }
}
