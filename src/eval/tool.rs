//! A host's file tools. Each comes to the same effects as the command that would do the same.

use super::evaluate_with;
use crate::effect::{EffectKind, Findings, GitRecord, Reach, Status, Stream};
use crate::machine::{Analysis, Process, Write};
use crate::world::World;
use crate::world::git::Repository;
use crate::world::spelling::PathStyle;

/// Paths are as the host spells them, and may be relative to where the call starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileTool {
    /// Puts new text whole over a file, or makes it.
    Write {
        path: String,
        text: String,
    },
    /// Changes a part of a file.
    Edit {
        path: String,
    },
    Delete {
        path: String,
    },
    /// A patch in the format of OpenAI's `apply_patch`.
    Patch {
        text: String,
    },
    /// Removes the git work tree that the call starts in.
    RemoveWorktree {
        discards_changes: bool,
    },
}

impl FileTool {
    /// What it is aimed at, in a line for the log and for the list of copies.
    pub fn subject(&self) -> String {
        match self {
            Self::Write { path, .. } | Self::Edit { path } | Self::Delete { path } => path.clone(),
            Self::Patch { text } => {
                let paths =
                    text.lines().filter_map(|line| Some(line.strip_prefix("*** ")?.split_once(": ")?.1));
                paths.collect::<Vec<_>>().join(" ")
            }
            Self::RemoveWorktree { .. } => "remove".to_owned(),
        }
    }

    /// `label` stands for the call where a command's text would.
    pub fn evaluate(&self, analysis: Analysis, label: &str) -> Findings {
        evaluate_with(analysis, label.into(), |process, _| {
            process.context.style = PathStyle::native(process.analysis.environment.flavor);
            self.run(process)
        })
    }

    fn run(&self, process: &mut Process) -> Status {
        match self {
            // No later step reads the text, so all that matters is whether there is any.
            Self::Write { path, text } => {
                process.write(path, Write::Whole, Some(if text.trim().is_empty() { "" } else { "text" }))
            }
            Self::Edit { path } => process.edit(path),
            Self::Delete { path } => process.delete(path, Reach::Tree).unwrap_or(Status::Failure),
            Self::Patch { text } => {
                process.context.input = Some(Stream::whole(text.as_str()));
                process.spawn(&["apply_patch".to_owned()]).status
            }
            Self::RemoveWorktree { discards_changes } => remove_worktree(process, *discards_changes),
        }
    }
}

fn remove_worktree(process: &mut Process, discards_changes: bool) -> Status {
    let repository =
        process.analysis.needed_world().and_then(|world| world.git.repository_at(world.start()?).ok()?);
    let Some(repository) = repository else { return Status::Failure };
    let root = repository.root().spelled();
    let force = discards_changes.then_some("--force");
    let remove = ["git", "worktree", "remove"].into_iter().chain(force).chain([root.as_str()]);
    let status = process.spawn(&remove.map(str::to_owned).collect::<Vec<_>>()).status;
    if let Some(effect) = process.analysis.world().and_then(|world| loss_of_its_branch(world, &repository)) {
        process.record(effect);
    }
    status
}

/// The host deletes the work tree's branch too, and its commits may be on no other.
fn loss_of_its_branch(world: &World, worktree: &Repository) -> Option<EffectKind> {
    const MAX_HEAD_BYTES: u64 = 4096;
    let head =
        String::from_utf8(world.disk.read(&worktree.git_dir().join("HEAD"), MAX_HEAD_BYTES).ok()?).ok()?;
    let name = head.trim().strip_prefix("ref: ").filter(|_| worktree.is_linked_worktree())?;
    let record = GitRecord::Reference {
        name: name.to_owned(),
        target: worktree.reference_target(name).ok()??.to_string(),
    };
    Some(EffectKind::DropFromGit { root: worktree.common_dir().parent()?, record })
}
