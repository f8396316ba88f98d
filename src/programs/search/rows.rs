//! The programs that search a folder.

use super::{fd, find};
use crate::programs::conduct::Rule::LooksUnless;
use crate::programs::registry::{Program, program};

pub const ROWS: &[Program] = &[
    program("find gfind bfs").acts(find::find).does_as_modelled().deletes_with("-delete"),
    program("fd fdfind").acts(fd::fd).does_by(LooksUnless("-x -X --exec --exec-batch")),
    program("rg").inert().does_by(LooksUnless("--pre --hostname-bin")),
    program("ag ack").does_by(LooksUnless("--pager --output")),
];
