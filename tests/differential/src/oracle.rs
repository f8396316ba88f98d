//! Tries a case on both Forestall and the real shell, and shrinks it.

use std::collections::HashSet;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use crate::compare::{Aftermath, Outcome, compare};
use crate::disk::Sandbox;
use crate::generate::Case;
use crate::process::Server;
use crate::product;
use crate::real::RealShell;
use crate::shell::Shell;
use crate::tree::{self, PROJECT};

/// Well past Forestall's own deadline.
const ANSWER_LIMIT: Duration = Duration::from_secs(60);

pub struct Oracle {
    shell: Shell,
    sandbox: Sandbox,
    forestall: Server,
    real: RealShell,
}

pub struct Trial {
    pub outcome: Outcome,
    pub grounds: Vec<String>,
    pub has_lost: bool,
    /// It lost a file, and `undo` brought back all that it lost.
    pub is_restored: bool,
    pub has_finished: bool,
}

impl Oracle {
    pub fn start(shell: Shell) -> Result<Self> {
        let sandbox = Sandbox::check()?;
        let forestall = Server::start(Command::new("/oracle/forestall").args(["analyze", "--batch"]))?;
        Ok(Self { shell, forestall, real: RealShell::start(shell, &sandbox)?, sandbox })
    }

    pub fn try_case(&mut self, case: &Case) -> Result<Trial> {
        let command = case.command.render(self.shell);
        let laid = self.sandbox.lay(&case.tree)?;
        let question = json!({ "shell": self.shell.name(), "command": command, "cwd": PROJECT });
        let answer = self.forestall.ask(&question, ANSWER_LIMIT)?;
        let told = product::hook(self.shell, &command, &self.sandbox)?;
        let has_finished = self.real.run(&command)?;
        let damage = laid.damage()?;
        let undone = |told| {
            anyhow::Ok(Aftermath {
                told,
                missing: product::not_restored(&damage.gone, &case.tree, &self.sandbox)?,
            })
        };
        let aftermath = told.map(undone).transpose()?;
        let (outcome, grounds) = compare(&answer, &case.tree, &damage, aftermath.as_ref())?;
        let has_lost = !damage.gone.is_empty();
        let is_restored = has_lost && aftermath.is_some_and(|aftermath| aftermath.missing.is_empty());
        Ok(Trial { outcome, grounds, has_lost, is_restored, has_finished })
    }

    /// A case with the same outcome, from which no single part can be taken.
    pub fn shrink(&mut self, mut case: Case, mut trial: Trial) -> Result<(Case, Trial)> {
        let mut tried = HashSet::from([case.command.render(self.shell)]);
        'smaller: loop {
            for command in case.command.simpler() {
                if tried.insert(command.render(self.shell)) {
                    let candidate = Case { command, tree: case.tree.clone() };
                    if self.adopt(candidate, &mut case, &mut trial)? {
                        continue 'smaller;
                    }
                }
            }
            break;
        }
        for path in case.tree.clone().keys().filter(|path| *path != PROJECT) {
            let mut candidate = case.clone();
            candidate.tree.retain(|other, _| !tree::is_within(other, path));
            if candidate.tree.len() < case.tree.len() {
                self.adopt(candidate, &mut case, &mut trial)?;
            }
        }
        Ok((case, trial))
    }

    fn adopt(&mut self, candidate: Case, case: &mut Case, trial: &mut Trial) -> Result<bool> {
        let result = self.try_case(&candidate)?;
        let is_alike = result.outcome == trial.outcome
            && result.grounds.iter().any(|ground| trial.grounds.contains(ground));
        if is_alike {
            (*case, *trial) = (candidate, result);
        }
        Ok(is_alike)
    }
}
