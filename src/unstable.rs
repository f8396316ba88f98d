//! Internals for this repository's fuzz targets and benchmarks. Nothing here is stable.
//!
//! Each `check_` function tests the properties that must hold for any input, and says which one broke.

use std::hint::black_box;
use std::rc::Rc;

use serde::Serialize;

use crate::effect::Unreadable;
use crate::guard::{self, Command, Decision, Verdict};
use crate::host::{claude, input};
use crate::pipeline::Answer;
use crate::store::{Lang, RmConfig};
pub use crate::syntax::Shell;
pub use crate::syntax::grammar::Grammar;
use crate::syntax::grammar::check_spans;
use crate::syntax::inline::{self, Language};
use crate::syntax::{ParseError, bash, cmd, powershell};
use crate::world::World;
use crate::world::disk::memory::MemoryDisk;
use crate::world::environment::Environment;
use crate::world::path::AbsPath;
pub use crate::world::path::Flavor;

pub type Check = Result<(), String>;

/// The files of the machine in memory, from its home folder.
const FILES: &[(&str, &str)] = &[
    ("Documents/thesis.txt", "text"),
    ("project/.env", "KEY=1"),
    ("project/.git/HEAD", "ref: refs/heads/main\n"),
    ("project/.git/config", "[core]\n"),
    ("project/.git/objects/info/packs", ""),
    ("project/.git/refs/heads/.keep", ""),
    ("project/.gitignore", ".env\ndist/\nnode_modules/\n"),
    ("project/dist/app.js", "built"),
    ("project/docs/my notes.md", "text"),
    ("project/docs/설명서.md", "text"),
    ("project/node_modules/pkg/index.js", "installed"),
    ("project/notes.txt", "text"),
    ("project/src/lib/core.py", "code"),
    ("project/src/main.py", "import os, sys\nos.remove(sys.argv[1])\n"),
    ("project/wipe.ps1", "Remove-Item -Recurse $args\n"),
    ("project/wipe.sh", "rm -rf \"$@\"\n"),
];

/// Counts a text's tokens. In bash and PowerShell the parser picks among several lexers; this is the outermost.
pub fn lex(shell: Shell, text: &str) -> usize {
    let count = |end_of_next: &dyn Fn(usize) -> usize| {
        std::iter::successors(Some(0), |&at| Some(end_of_next(at)).filter(|&end| end > at)).count() - 1
    };
    match shell {
        Shell::Bash | Shell::Zsh => count(&|at| bash::lexer::Lexeme::at(text, at).end),
        // A word's token is empty, since the parser finds its end.
        Shell::PowerShell => {
            count(&|at| powershell::lexer::Lexeme::at(text, at).span.end.max(at + 1).min(text.len()))
        }
        Shell::Cmd => cmd::lexer::tokens(text).len(),
    }
}

/// Builds a text's tree and drops it. `false` if it has none.
pub fn parse(shell: Shell, text: &str) -> bool {
    match shell {
        Shell::Bash => black_box(bash::parse(text)).is_ok(),
        Shell::Zsh => black_box(bash::parse_as(bash::Dialect::Zsh, text)).is_ok(),
        Shell::PowerShell => black_box(powershell::parse(text)).is_ok(),
        Shell::Cmd => black_box(cmd::parse(text)).is_ok(),
    }
}

/// A small machine in memory, of which nothing has been looked up yet.
pub struct Machine(World);

impl Machine {
    pub fn new(flavor: Flavor) -> Option<Self> {
        world(flavor, None, None).map(Self)
    }

    /// Parses and evaluates a command, and counts its effects. `None` if it could not be followed to its end.
    pub fn evaluate(&self, shell: Shell, text: &str) -> Option<usize> {
        let findings = guard::effects(Command { shell, text }, &self.0);
        findings.halt.is_none().then_some(findings.effects.len())
    }
}

/// Any text gives a tree or an error, with sound spans.
pub fn check_parser(shell: Shell, text: &str) -> Check {
    if shell == Shell::Bash {
        check_spans(&bash::arithmetic::parse(text), text)?;
    }
    checked_parse(shell, text).map(drop)
}

/// The text that `choices` pick from a shell's grammar has no syntax error.
pub fn check_grammar(shell: Shell, grammar: &Grammar, choices: &[u8]) -> Check {
    let text = grammar.generate(choices);
    match checked_parse(shell, &text)? {
        Some(error @ ParseError::Syntax(_)) => Err(format!("{error}: {text:?}")),
        // A grammar knows nothing of the limits, and one of its rules may nest two levels.
        Some(ParseError::TooDeep(_) | ParseError::TooLong) | None => Ok(()),
    }
}

/// As `check_parser`, for Python, JavaScript and Perl.
pub fn check_inline(text: &str) -> Check {
    [Language::Python, Language::JavaScript, Language::Perl]
        .into_iter()
        .try_for_each(|language| check_spans(&inline::parse(text, language), text))
}

/// Any command gets a verdict that explains itself, and the glance waves through none that would be stopped.
pub fn check_analysis(shell: Shell, flavor: Flavor, text: &str) -> Check {
    judge(Command { shell, text }, flavor, None).map(drop)
}

/// Any input is either no shell call, or gets a reply that never allows.
pub fn check_payload(bytes: &[u8]) -> Check {
    let Some(call) = input::object(bytes).as_ref().and_then(claude::payload::shell_call) else {
        return Ok(());
    };
    let Verdict { decision, reason, .. } =
        judge(Command { shell: call.shell, text: &call.command }, Flavor::Posix, call.directory)?;
    let reply = claude::payload::reply(&Answer { decision, reason, ..Answer::default() }).unwrap_or_default();
    let said = reply.pointer("/hookSpecificOutput/permissionDecision").and_then(|said| said.as_str());
    require(said == (decision != Decision::Pass).then(|| decision.name()), "the reply is not the verdict")
}

/// Checks the spans, and gives the syntax error if there is one.
fn checked_parse(shell: Shell, text: &str) -> Result<Option<ParseError>, String> {
    fn checked(result: Result<impl Serialize, ParseError>, text: &str) -> Result<Option<ParseError>, String> {
        check_spans(&result, text).map(|()| result.err())
    }
    match shell {
        Shell::Bash => checked(bash::parse(text), text),
        Shell::Zsh => checked(bash::parse_as(bash::Dialect::Zsh, text), text),
        Shell::PowerShell => checked(powershell::parse(text), text),
        Shell::Cmd => checked(cmd::parse(text), text),
    }
}

fn judge(command: Command, flavor: Flavor, directory: Option<String>) -> Result<Verdict, String> {
    let analyse = || {
        // With zsh as the person's shell, a command gets both readings.
        let world = world(flavor, directory, Some("/bin/zsh")).ok_or("the machine's paths do not parse")?;
        let verdict = guard::judge(command, &world, &RmConfig::default(), Lang::En);
        let passes = verdict.decision == Decision::Pass;
        require(passes == verdict.reason.is_empty(), "a stop needs a reason, and a pass has none")?;
        // The full pass follows more, such as what is appended to a file, so it alone may meet a limit. That is no loss.
        let only_ran_out = matches!(
            verdict.unreadable,
            Some(Unreadable::TooManySteps | Unreadable::TooLong | Unreadable::OutOfTime)
        ) && verdict.unresolved.is_empty()
            && verdict.stopping_targets().next().is_none();
        require(
            passes || only_ran_out || !guard::is_plainly_harmless(command, &world.environment),
            "the glance misses a stop",
        )?;
        verdict.unresolved.iter().try_for_each(|part| check_spans(&part.span, command.text))?;
        Ok(verdict)
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(guard::STACK_BYTES).spawn_scoped(scope, analyse);
        thread.map_err(|error| error.to_string())?.join().map_err(|_| "the analysis panicked")?
    })
}

fn world(flavor: Flavor, directory: Option<String>, login_shell: Option<&str>) -> Option<World> {
    let (home, temp) = match flavor {
        Flavor::Posix => ("/home/dev", "/tmp"),
        Flavor::Windows => ("C:/Users/dev", "C:/Temp"),
    };
    let (home, temp) = (AbsPath::parse(home, flavor)?, AbsPath::parse(temp, flavor)?);
    let project = home.join("project");
    let mut disk = MemoryDisk::new(flavor);
    FILES.iter().for_each(|(name, text)| disk.add_file(&home.join(name), *text));
    disk.add_file(&temp.join("old.log"), "text");
    disk.add_link(&project.join("papers"), "../Documents");
    disk.add_link(&project.join("loop"), "loop");
    let variable = |name: &str| match name {
        "HOME" | "USERPROFILE" => Some(home.spelled()),
        "TEMP" => Some(temp.spelled()),
        "SHELL" => login_shell.map(str::to_owned),
        _ => None,
    };
    let environment = Environment::new(flavor, directory.or_else(|| Some(project.spelled())), variable);
    Some(World::new(environment, Rc::new(disk)))
}

fn require(holds: bool, fault: &str) -> Check {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}
