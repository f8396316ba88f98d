//! git's row. Its verbs have a table of their own.

use crate::programs::conduct::{self, Rule::By};
use crate::programs::registry::{Program, program};

pub const ROWS: &[Program] = &[program("git")
    .acts(super::git)
    .does_by(By(conduct::git::git))
    .deletes_with("clean reset checkout restore switch worktree stash")];
