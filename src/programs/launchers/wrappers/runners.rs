//! Tools that start a program under one of their subcommands: `npm exec`, `uv run`, `direnv exec`.

use super::{Names, Wrapper};
use crate::effect::{Cause, Conduct, Exit};
use crate::machine::{Located, Process};
use crate::programs::options::Parsed;
use crate::programs::registry::{self, Call};
use crate::world::view::{Entry, Follow};

/// How far below the start a workspace's packages are looked for.
const MAX_PACKAGE_DEPTH: usize = 3;

#[derive(Clone, Copy)]
pub struct Runner {
    pub(super) verbs: &'static [&'static str],
    /// The options before the subcommand.
    pub(super) before: Wrapper,
    pub(super) after: Wrapper,
    /// The model of its other subcommands.
    pub(super) otherwise: fn(&mut Process, &str, &[String]) -> Exit,
    pub(super) packages: Packages,
}

/// When the program runs in the folders of a workspace's packages.
#[derive(Clone, Copy)]
pub(super) enum Packages {
    Never,
    With(&'static [Names]),
    Always,
}

impl Runner {
    pub fn run(self, process: &mut Process, name: &str, arguments: &[String]) -> Exit {
        let parsed = self.before.syntax.parse(arguments);
        let Some(command) = self.command(parsed.rest) else {
            return (self.otherwise)(process, name, arguments);
        };
        // It may fetch what it starts.
        process.does(Conduct::Changes);
        self.before.enter_directory(process, &parsed);
        let inner = Call::new(&self.after.syntax, name, command);
        let acts = || inner.rest.first().is_none_or(|program| registry::acts_on_arguments(program));
        if !(self.enters_packages(&parsed) || self.enters_packages(&inner)) || !acts() {
            return self.after.run(process, &inner);
        }
        for folder in package_folders(process) {
            process.maybe(|process| {
                let mut child = process.child();
                child.context.directory = folder.into();
                self.after.run(&mut child, &inner)
            });
        }
        process.opaque(name, arguments)
    }

    fn command(self, operands: &[String]) -> Option<&[String]> {
        operands
            .split_first()
            .filter(|(verb, _)| self.verbs.contains(&verb.as_str()))
            .map(|(_, command)| command)
    }

    fn enters_packages(self, parsed: &Parsed) -> bool {
        match self.packages {
            Packages::Never => false,
            Packages::With(options) => options.iter().any(|(letters, long)| parsed.has(letters, long)),
            Packages::Always => true,
        }
    }
}

/// The current folder and each package below it. Which of them the tool picks is not followed.
fn package_folders(process: &Process) -> Vec<String> {
    let mut folders = vec![process.context.directory.to_string()];
    let (Some(view), Located::Found(start)) = (process.view(), process.locate(".", Follow::Always)) else {
        process.analysis.needed_world();
        return folders;
    };
    let is_entered =
        |child: &Entry| child.is_folder() && !child.name().starts_with('.') && child.name() != "node_modules";
    let mut pending: Vec<(Entry, usize)> = start.entries.into_iter().map(|entry| (entry, 0)).collect();
    while let Some((folder, depth)) = pending.pop().filter(|_| !process.analysis.is_halted()) {
        if depth > 0 && !view.find_in(&folder, "package.json", Follow::Always).entries.is_empty() {
            folders.push(process.show(&folder.path));
        } else if depth < MAX_PACKAGE_DEPTH {
            let Ok(children) = process.children(&folder) else {
                return vec![process.unknown(Cause::Unlisted).text()];
            };
            process.analysis.spend(children.len());
            pending.extend(children.into_iter().filter(is_entered).map(|child| (child, depth + 1)));
        }
    }
    folders
}
