//! Syntax trees to effects: one evaluator a shell, and one place that starts them.

mod bash;
mod cmd;
mod flow;
mod inline;
mod powershell;
mod sink;
mod tool;
mod unfinished;

use std::rc::Rc;

pub use self::tool::FileTool;
use crate::effect::{Cause, Exit, Findings, Parser, Site, Source, Status, Unreadable};
use crate::machine::code::{Code, Language, Launcher, ZSH};
use crate::machine::{Analysis, Changes, Context, Process};
use crate::syntax::Shell;
use crate::world::spelling::{self, PathStyle, Spelled};

/// Evaluates a whole command.
pub fn evaluate(analysis: Analysis, shell: Shell, command: &str) -> Findings {
    let options = Vec::from_iter((shell == Shell::Zsh).then(|| ZSH.to_owned()));
    let code = Code { options, ..Code::inline(shell.into(), command) };
    evaluate_with(analysis, Rc::clone(&code.text), |process, source| {
        Evaluators.launch(process, &code, source).status
    })
}

/// Runs a call, whose text is `text`, in the first process, once for each way through it.
fn evaluate_with(
    analysis: Analysis,
    text: Rc<str>,
    run: impl Fn(&mut Process, &Rc<Source>) -> Status,
) -> Findings {
    let source = Source::command(text);
    let site = Site::whole(&source);
    let context = Context::first(site.clone(), start(&analysis, &site));
    analysis.each_way(|| {
        let mut changes = Changes::default();
        let mut process = Process {
            analysis: &analysis,
            launcher: &Evaluators,
            changes: &mut changes,
            context: context.clone(),
        };
        analysis.note_status(run(&mut process, &source));
        process.check_what_was_put_back();
    });
    analysis.fail_closed(&site);
    analysis.finish()
}

fn start(analysis: &Analysis, site: &Site) -> Rc<str> {
    let is_absolute =
        |text: &&str| spelling::read(text, "", PathStyle::Unix, analysis.environment) != Spelled::Nothing;
    match analysis.environment.directory.as_deref().filter(is_absolute) {
        Some(directory) => directory.into(),
        None => analysis.unknown(site, Cause::Directory).text().into(),
    }
}

type Evaluator = fn(&mut Process, &Code, &Rc<Source>) -> Exit;

struct Evaluators;

impl Launcher for Evaluators {
    fn launch(&self, process: &mut Process, code: &Code, source: &Rc<Source>) -> Exit {
        let (run, style): (Evaluator, _) = match code.language {
            Language::Bash => (bash::run, PathStyle::Unix),
            Language::PowerShell => (powershell::run, PathStyle::Windows),
            Language::Cmd => (cmd::run, PathStyle::Windows),
            Language::Python | Language::Node | Language::Perl => {
                (inline::run, PathStyle::native(process.analysis.environment.flavor))
            }
        };
        process.context.style = style;
        process.context.raw_arguments = None;
        run(process, code, source)
    }
}

/// What an evaluator does with a text that it cannot parse.
fn reject(process: &mut Process, source: &Rc<Source>, why: Unreadable) -> Exit {
    if source.is_the_command() {
        process.analysis.note_parser(Parser::None);
        process.analysis.needed_world();
    }
    process.analysis.unreadable_code(&Site::whole(source), why, &source.text);
    process.changes.files.disturbed = true;
    Status::Either.into()
}
