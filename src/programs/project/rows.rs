//! The tools that run a project's own tasks, or clear its folders.

use super::{builders, rimraf};
use crate::effect::Conduct::Changes;
use crate::programs::conduct::Rule::By;
use crate::programs::conduct::project;
use crate::programs::registry::{Program, program};

pub const ROWS: &[Program] = &[
    program("cmake").acts(builders::cmake).does(Changes),
    program("virtualenv").acts(builders::venv).does(Changes),
    program("rimraf del-cli premove").acts(rimraf::rimraf).does(Changes).deletes(),
    program("make gmake").does_by(By(project::task_runner)),
    program("just").does_by(By(project::task_runner)),
];
