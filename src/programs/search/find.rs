//! `find`, evaluated against the disk.

mod copies;
mod expression;
mod test;
mod walk;

use std::collections::BTreeMap;

use self::copies::Copies;
use self::expression::{Action, Command, Expression, Links, Query};
use self::walk::Visit;
use crate::effect::{Cause, Conduct, Exit, Extent, Reach, Status, Unreadable};
use crate::machine::Process;
use crate::machine::gather::Gathered;
use crate::programs::escapes::{self, Escapes};
use crate::programs::{bsd, registry};
use crate::world::glob::MAX_PATHS;
use crate::world::mark::Marked;
use crate::world::path::AbsPath;

/// Later steps can count on what this many actions did. Past them, a copy is only checked for what it would replace.
const FOLLOWED_IN_FULL: usize = 256;

/// Could these arguments do more than print?
pub fn acts(arguments: &[String]) -> bool {
    arguments.iter().any(|word| matches!(word.as_str(), "-delete" | "-exec" | "-execdir" | "-ok" | "-okdir"))
}

/// No `find` runs anything when an `-exec` lacks its `;`.
fn has_unfinished_command(arguments: &[String]) -> bool {
    let last = arguments.iter().rev().find(|word| {
        matches!(word.as_str(), ";" | "+" | "-exec" | "-execdir" | "-ok" | "-okdir")
            || word.unknown().is_some()
    });
    last.is_some_and(|word| word.starts_with('-') && word.unknown().is_none())
}

pub fn find(process: &mut Process, arguments: &[String]) -> Exit {
    let Some((query, expression)) = expression::parse(arguments) else {
        // Another `find` may know what ours does not.
        if acts(arguments) && !has_unfinished_command(arguments) {
            process.analysis.unreadable_code(&process.context.site, Unreadable::Syntax, &arguments.join(" "));
        }
        return process.unknown_output("find", arguments);
    };
    process.does(if query.deletes || query.writes_list { Conduct::Changes } else { Conduct::Looks });
    let may_act = |program: &String| program.contains("{}") || registry::acts_on_arguments(program);
    let runs_something = query.commands.iter().any(|command| command.argv.first().is_some_and(may_act));
    if !(query.deletes || runs_something || process.context.output_wanted) {
        // What `-exec grep` does is the same for every file, so the disk is not walked for it.
        for command in &query.commands {
            let path = any_match(process, &query);
            let argv: Vec<String> = command.argv.iter().map(|word| word.replace("{}", &path)).collect();
            process.maybe(|process| process.spawn(&argv));
        }
        return Status::Either.into();
    }
    if bsd::fails_if(process, || query.needs_gnu) {
        return Status::Failure.into();
    }
    let mut search = Search {
        query: &query,
        gathered: Gathered::default(),
        batches: BTreeMap::new(),
        taken: BTreeMap::new(),
        replays: Vec::new(),
        copies: query.commands.iter().map(|command| Copies::of(process, command)).collect(),
        actions: 0,
        may_have_quit: false,
    };
    for start in &query.starts {
        walk::walk(process, &query, start, |process, visit| {
            let mut pruned = Status::Failure;
            search.evaluate(process, &expression, visit, visit.in_doubt || search.may_have_quit, &mut pruned);
            pruned
        });
    }
    search.finish(process)
}

/// A stand-in for whichever file is found: `src/*.rs` for `find src -name '*.rs'`.
fn any_match(process: &Process, query: &Query) -> String {
    let unknown = process.unknown(Cause::NotLookedUp).text();
    match (query.starts.as_slice(), query.ending) {
        ([start], Some(ending)) if !start.ends_with(ending) => format!("{start}/{unknown}{ending}"),
        _ => unknown,
    }
}

struct Search<'a> {
    query: &'a Query<'a>,
    gathered: Gathered,
    /// The paths for each `{} +`: by command, directory, and whether they are in doubt.
    batches: BTreeMap<(usize, String, bool), Vec<String>>,
    /// What was acted on, by folder, where nothing was picked out by name.
    taken: BTreeMap<AbsPath, Vec<AbsPath>>,
    /// Moves to try once more at the end, since any of them may have come after the others.
    replays: Vec<(String, Vec<String>)>,
    /// For each command, if it is a plain copy.
    copies: Vec<Option<Copies>>,
    actions: usize,
    /// Which file comes first is not known, so the walk goes on after `-quit`, in doubt.
    may_have_quit: bool,
}

impl Search<'_> {
    fn evaluate(
        &mut self,
        process: &mut Process,
        expression: &Expression,
        visit: &Visit,
        in_doubt: bool,
        pruned: &mut Status,
    ) -> Status {
        let mut in_turn = |items: &[Expression], going_on: Status| {
            let mut so_far = going_on;
            for item in items {
                if so_far == !going_on {
                    break;
                }
                let status =
                    self.evaluate(process, item, visit, in_doubt || so_far == Status::Either, pruned);
                so_far = if going_on == Status::Success { so_far.and(status) } else { so_far.or(status) };
            }
            so_far
        };
        match expression {
            Expression::All(items) => in_turn(items, Status::Success),
            Expression::Any(items) => in_turn(items, Status::Failure),
            Expression::Each(items) => items
                .iter()
                .fold(Status::Success, |_, item| self.evaluate(process, item, visit, in_doubt, pruned)),
            Expression::Not(inner) => !self.evaluate(process, inner, visit, in_doubt, pruned),
            Expression::Test(test) => test.on(process, visit),
            Expression::Action(Action::Prune) => {
                *pruned = pruned.or(if in_doubt { Status::Either } else { Status::Success });
                Status::Success
            }
            Expression::Action(action) => self.act(process, action, visit, in_doubt),
        }
    }

    fn act(&mut self, process: &mut Process, action: &Action, visit: &Visit, in_doubt: bool) -> Status {
        if let Action::Run(index) = action
            && self.actions >= FOLLOWED_IN_FULL
            && let Some(Some(copies)) = self.copies.get(*index)
            && copies.make_if_free(process, visit)
        {
            return Status::Either;
        }
        self.actions += 1;
        if self.actions > MAX_PATHS {
            process.analysis.halt(Unreadable::TooManyPaths);
        }
        let entry = visit.link.as_ref().or(visit.seen.as_ref());
        if let Some(entry) = entry.filter(|_| !self.query.is_selective && visit.depth == 1) {
            self.taken.entry(entry.path.join("..")).or_default().push(entry.path.clone());
        }
        match action {
            Action::Print(format) if process.context.output_wanted => {
                self.gathered.print(&printed(process, format, visit), in_doubt)
            }
            Action::Print(_) | Action::Prune => {}
            Action::Quit => self.may_have_quit = true,
            Action::Delete => {
                // A link that was followed to a folder is taken for one, and so is not removed.
                return process.maybe_if(in_doubt || visit.link.is_some(), |process| match entry {
                    Some(entry) => process.delete_entry(
                        entry,
                        if entry.is_folder() && entry.node.origin.is_known() {
                            Reach::EmptyFolders
                        } else {
                            Reach::Files
                        },
                    ),
                    None => process.delete(&visit.text, Reach::Tree).unwrap_or(Status::Either),
                });
            }
            Action::Run(index) => {
                return self
                    .query
                    .commands
                    .get(*index)
                    .map_or(Status::Either, |command| self.run(process, *index, command, visit, in_doubt));
            }
        }
        Status::Success
    }

    fn run(
        &mut self,
        process: &mut Process,
        index: usize,
        command: &Command,
        visit: &Visit,
        in_doubt: bool,
    ) -> Status {
        let (directory, path) = match visit.text.trim_end_matches('/').rsplit_once('/') {
            // A start keeps its last slash, which leads through a link.
            Some((folder, _)) if command.in_folder => {
                (format!("{folder}/"), format!(".{}", visit.text.get(folder.len()..).unwrap_or_default()))
            }
            _ if process.view().is_none() && visit.text.unknown().is_some() => {
                (String::new(), any_match(process, self.query))
            }
            _ => (String::new(), visit.text.clone()),
        };
        if command.is_batched {
            self.batches.entry((index, directory, in_doubt)).or_default().push(path);
            return Status::Success;
        }
        let argv: Vec<String> = command.argv.iter().map(|word| word.replace("{}", &path)).collect();
        if argv.first().is_some_and(|program| registry::program_name(program) == "mv") {
            self.replays.push((directory.clone(), argv.clone()));
        }
        let order_matters = self.order_matters(command)
            || visit.seen.as_ref().is_some_and(|entry| process.is_roundabout(&visit.text, entry));
        self.gathered.run(process, in_doubt, |process| {
            process.maybe_if(order_matters, |process| spawn_in(process, &directory, &argv))
        })
    }

    /// The order of the walk is not known, so what one run changes cannot be relied on by the next, except for plain deletes.
    fn order_matters(&self, command: &Command) -> bool {
        self.query.links != Links::Never
            || command
                .argv
                .first()
                .is_some_and(|program| !matches!(registry::program_name(program).as_str(), "rm" | "rmdir"))
    }

    fn finish(mut self, process: &mut Process) -> Exit {
        const MAX_TRIED_ALONE: usize = 64;
        for (directory, argv) in &self.replays {
            process.maybe(|process| spawn_in(process, directory, argv));
        }
        for ((index, directory, in_doubt), paths) in &self.batches {
            let Some(command) = self.query.commands.get(*index) else { continue };
            let Some((_, start)) = command.argv.split_last() else { continue };
            // Any of the paths may come first.
            if (2..=MAX_TRIED_ALONE).contains(&paths.len()) && self.order_matters(command) {
                for path in paths.chunks(1) {
                    process.maybe(|process| spawn_in(process, directory, &[start, path].concat()));
                }
            }
            self.gathered
                .run(process, *in_doubt, |process| spawn_in(process, directory, &[start, paths].concat()));
        }
        self.taken.into_iter().for_each(|(folder, taken)| process.sweep(folder, taken));
        let start = self.query.starts.first().map_or_else(String::new, |start| format!("{start}/"));
        let output = process.listing_or_new(self.gathered.finish().output, &start);
        // Folders are read in whatever order the file system keeps them.
        let is_unordered = output.is_whole() && output.may_have_several_records();
        Exit {
            status: Status::Either,
            output: if is_unordered { output.with_extent(Extent::REORDERED) } else { output },
        }
    }
}

fn spawn_in(process: &mut Process, directory: &str, argv: &[String]) -> Exit {
    let mut child = process.child();
    if !directory.is_empty() {
        child.context.directory = child.real_path(directory).into();
    }
    child.spawn(argv)
}

/// `-printf`, with the directives that give a path.
fn printed(process: &Process, format: &str, visit: &Visit) -> String {
    let unknown =
        || visit.text.unknown().unwrap_or_else(|| process.unknown(Cause::Output("find".into()))).text();
    let (format, _) = escapes::decode(format, Escapes::C);
    let mut pieces = format.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let mut chars = piece.chars();
        text += &match chars.next() {
            Some('p') => visit.text.clone(),
            Some('f') => visit.name().to_owned(),
            Some('h') if visit.seen.is_some() => {
                visit.text.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned()
            }
            Some('P') if visit.seen.is_some() => {
                let names: Vec<&str> = visit.text.split('/').collect();
                names.get(names.len().saturating_sub(visit.depth)..).unwrap_or_default().join("/")
            }
            _ => unknown(),
        };
        text += chars.as_str();
    }
    text
}
