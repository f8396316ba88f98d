//! cmd and the tools that go with it. cmd's builtins belong to its evaluator.

use crate::effect::Conduct::Changes;
use crate::programs::registry::{Program, program};

pub const ROWS: &[Program] = &[
    program("cmd").acts(super::cmd).does_as_modelled(),
    program("forfiles").acts(super::forfiles),
    program("xcopy").acts(super::xcopy).does(Changes),
];
