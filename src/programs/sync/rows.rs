//! The programs that copy whole folders.

use super::{robocopy, rsync};
use crate::effect::Conduct::Changes;
use crate::programs::network::download;
use crate::programs::options::Syntax;
use crate::programs::registry::{Program, program};

pub const ROWS: &[Program] = &[
    program("rsync").acts(rsync::rsync).does_as_modelled(),
    program("scp").writes(&Syntax::new("cDFiJloPSX", &[]), download::scp).does_as_modelled(),
    program("robocopy").acts(robocopy::robocopy).does(Changes).deletes_with("mir purge"),
];
