//! git's rows. Its verbs have a table of their own.

use crate::programs::registry::{Program, program};

pub const ROWS: &[Program] = &[
    program("git")
        .acts(super::git)
        .does_as_modelled()
        .deletes_with("clean reset checkout restore switch worktree stash"),
    program("git-filter-repo").acts(super::filter_repo).does_as_modelled(),
];
