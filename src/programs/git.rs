//! `git`: what its commands would destroy that git cannot give back.
//!
//! A verb turns its arguments into an `Action`. A harmless one is only noted in the `Journal`, which reads
//! nothing. One that may destroy work builds a `Model` of the repository, replays the journal on it, and
//! then takes its own step.

mod branch;
mod checkouts;
mod combine;
mod config;
mod discard;
mod invocation;
mod model;
mod output;
mod patches;
mod prune;
mod push;
mod references;
mod report;
mod rows;
mod save;
mod submodule;
#[cfg(test)]
mod tests;
mod verbs;

use invocation::Invocation;
pub use rows::ROWS;

use super::options::Syntax;
use crate::effect::{Conduct, Exit, SourceKind, Status};
use crate::machine::Process;
use crate::machine::code::{Code, Language};
use crate::world::mark::Marked;

pub fn git(process: &mut Process, arguments: &[String]) -> Exit {
    run(&mut Invocation::new(process.child()), arguments)
}

/// `git-filter-repo` is often run under its own name.
pub fn filter_repo(process: &mut Process, arguments: &[String]) -> Exit {
    git(process, &[&["filter-repo".to_owned()], arguments].concat())
}

/// Git's own commands accept the start of a long option's name, and a `--no-` form of each. `flags` are the long
/// options without a value whose names start another's.
const fn syntax(
    short: &'static str,
    long: &'static [&'static str],
    flags: &'static [&'static str],
) -> Syntax {
    Syntax::new(short, long).abbreviated(flags).negatable()
}

fn run(git: &mut Invocation, arguments: &[String]) -> Exit {
    let exit = match git.take_options(arguments).split_first() {
        None => git.only_looking(true, arguments),
        Some((name, rest)) => match verbs::find(name) {
            // `--help` starts a pager or a browser.
            _ if asks_for_help(rest) => git.printing(arguments),
            Some(verb) => {
                (git.verb, git.conduct) = (name.clone(), verb.conduct);
                (verb.model)(git, rest)
            }
            None => return other_verb(git, name, rest),
        },
    };
    git.say_what_it_does();
    exit
}

fn asks_for_help(arguments: &[String]) -> bool {
    let mut options = arguments.iter().take_while(|word| *word != "--");
    arguments.len() <= 2 && options.any(|word| word == "--help") || arguments == ["-h"]
}

fn other_verb(git: &mut Invocation, verb: &str, arguments: &[String]) -> Exit {
    git.process.does(Conduct::Unknown);
    if let Some(id) = verb.unknown() {
        let text = format!("git {verb} {}", arguments.join(" "));
        git.process.analysis.unseen_code(&git.process.context.site, id, &text);
    } else if git.process.analysis.needed_world().is_some()
        && let Some(definition) = git.setting(&format!("alias.{}", verb.to_ascii_lowercase()))
    {
        return alias(git, &definition, arguments);
    }
    git.process.opaque("git", arguments)
}

fn alias(git: &mut Invocation, definition: &str, arguments: &[String]) -> Exit {
    if let Some(script) = definition.strip_prefix('!') {
        go_to_root(git);
        let text = if arguments.is_empty() { script.to_owned() } else { format!("{script} \"$@\"") };
        let code = Code { kind: SourceKind::Script, ..Code::inline(Language::Bash, text) };
        return git.process.launch(code.with_arguments(arguments));
    }
    let expanded = [shlex::split(definition).unwrap_or_default().as_slice(), arguments].concat();
    let analysis = git.process.analysis;
    analysis.in_nested_shell(|| run(git, &expanded)).unwrap_or(Status::Either.into())
}

/// Where git starts the commands that it is given.
fn go_to_root(git: &mut Invocation) {
    git.process.analysis.needed_world();
    if let Ok(place) = git.place() {
        git.process.context.directory = place.tree.root.as_str().into();
    }
}
