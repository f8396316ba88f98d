//! The tools that run a project's own tasks, or clear its folders.

use super::names;
use super::{builders, env_files, just, make, packages, rimraf, scaffolders};
use crate::effect::Conduct::Changes;
use crate::programs::conduct::Rule::By;
use crate::programs::options::Syntax;
use crate::programs::registry::{Program, program};

pub const ROWS: &[Program] = &[
    program("cmake").acts(builders::cmake).does(Changes),
    program("virtualenv").acts(builders::venv).does(Changes),
    program("rimraf del-cli premove").acts(rimraf::rimraf).does(Changes).deletes(),
    program("make gmake mingw32-make").parses(&make::SYNTAX, make::make).does_by(By(names::task_runner)),
    program("just").parses(&just::SYNTAX, just::just).does_by(By(names::task_runner)),
    program("npm-run-all npm-run-all2 run-s run-p").acts(packages::run_all),
    program("turbo").parses(&Syntax::FLAGS, |process, call| {
        packages::in_each_package(process, call.name, call.arguments)
    }),
    program(scaffolders::PROGRAMS)
        .parses(&Syntax::FLAGS, |process, call| scaffolders::scaffold(process, call.name, call.arguments)),
    program("expo").acts(scaffolders::expo),
    program("eas eas-cli dotenv-vault vc")
        .parses(&Syntax::FLAGS, |process, call| env_files::writer(process, call.name, call.arguments)),
];
