//! Checks that what real shells destroy was stopped, or comes back with `undo`. `scripts/differential` starts it, in a sandbox.

mod compare;
mod dice;
mod disk;
mod generate;
mod grammar;
mod oracle;
mod piece;
mod process;
mod product;
mod real;
mod scene;
mod shell;
mod tree;

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use compare::Outcome;
use generate::Case;
use grammar::Grammar;
use oracle::{Oracle, Trial};
use shell::Shell;
use tree::{Entry, PROJECT};

/// Shrinking is slow, and later failures mostly repeat the first ones.
const MAX_SHRUNK_FAILURES: u32 = 25;

/// A run in which fewer commands lose a file proves too little: the shell or the generator is broken.
const MIN_PERCENT_LOSING: u32 = 30;

struct Run {
    shell: Shell,
    seed: u32,
    /// The number of the first case.
    first: u32,
    count: u32,
    /// How many cases to show of each outcome that is safe, but not exact.
    examples: u32,
}

fn main() -> ExitCode {
    match arguments().and_then(|run| run.holds()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("differential: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn arguments() -> Result<Run> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [shell, seed, first, count, examples] = &arguments[..] else {
        bail!("expected SHELL SEED FIRST COUNT EXAMPLES")
    };
    let number = |text: &String| text.parse().with_context(|| format!("{text:?} is not a whole number"));
    let shell = Shell::ALL.into_iter().find(|known| known.name() == shell).context("unknown shell")?;
    Ok(Run {
        shell,
        seed: number(seed)?,
        first: number(first)?,
        count: number(count)?,
        examples: number(examples)?,
    })
}

impl Run {
    /// Prints a line of JSON for each case that it shows, and then the totals.
    fn holds(&self) -> Result<bool> {
        let grammar = Grammar::parse(self.shell.templates());
        let mut oracle = Oracle::start(self.shell)?;
        let mut counts = BTreeMap::from(Outcome::ALL.map(|outcome| (outcome, 0)));
        let (mut losing, mut restored, mut cut_short) = (0, 0, 0);
        for number in self.first..self.first.saturating_add(self.count) {
            let case = generate::case(self.shell, &grammar, self.seed, number)?;
            let trial = oracle.try_case(&case)?;
            losing += u32::from(trial.has_lost);
            restored += u32::from(trial.is_restored);
            cut_short += u32::from(!trial.has_finished);
            let seen = counts.entry(trial.outcome).or_default();
            *seen += 1;
            let shrunk = match trial.outcome {
                Outcome::Exact => 0,
                Outcome::Silent | Outcome::Unrestored => MAX_SHRUNK_FAILURES,
                _ => self.examples,
            };
            if *seen <= shrunk && trial.has_finished {
                let (case, trial) = oracle.shrink(case, trial)?;
                println!("{}", self.describe(number, &case, &trial));
            } else if trial.outcome.is_failure() {
                println!("{}", self.describe(number, &case, &trial));
            }
        }
        let outcomes: Value = counts.iter().map(|(outcome, count)| (outcome.name(), *count)).collect();
        let shell = std::env::var("SHELL").unwrap_or_else(|_| self.shell.name().to_owned());
        let (seed, commands) = (self.seed, self.count);
        println!(
            "{}",
            json!({ "shell": shell, "seed": seed, "commands": commands, "losing": losing, "restored": restored, "cutShort": cut_short, "outcomes": outcomes })
        );
        ensure!(
            losing * 100 >= commands * MIN_PERCENT_LOSING,
            "too few commands lost a file to prove anything"
        );
        Ok(counts.iter().all(|(outcome, count)| !outcome.is_failure() || *count == 0))
    }

    fn describe(&self, number: u32, case: &Case, trial: &Trial) -> Value {
        let short = |path: &String| path.strip_prefix(&format!("{PROJECT}/")).unwrap_or(path).to_owned();
        let entries =
            case.tree.iter().filter(|(path, _)| *path != PROJECT).map(|(path, entry)| match entry {
                Entry::Folder => format!("{}/", short(path)),
                Entry::Link(text) => format!("{} -> {text}", short(path)),
                Entry::File(text) if path.contains("/saved") => format!("{}: {text}", short(path)),
                Entry::File(_) => short(path),
            });
        json!({
            "case": number,
            "outcome": trial.outcome.name(),
            "command": case.command.render(self.shell),
            "grounds": trial.grounds.iter().map(short).collect::<Value>(),
            "tree": entries.collect::<Value>(),
        })
    }
}
