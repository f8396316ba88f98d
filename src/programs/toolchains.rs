//! Compilers, checkers, test runners and package managers, of which only what they do is known.

use super::conduct::Rule::{By, Verbs};
use super::conduct::{project, verbs};
use super::editors::formatter::TOOLCHAIN;
use super::file_use::FileUse::{All, Compiles, Formats, Outputs};
use super::registry::{Program, program};
use crate::effect::Conduct::Changes;

pub(super) const ROWS: &[Program] = &[
    program("as c++ cc clang clang++ g++ gcc gfortran ghc ld nasm nvcc rustc swiftc")
        .files(Compiles("-o"))
        .does(Changes),
    program("esbuild").files(Outputs("--outfile")).does(Changes),
    program("javac ninja vite webpack").does(Changes),
    // They run the project's own configuration, and keep caches.
    program("flake8 golangci-lint mypy pylint pyright tsc vue-tsc").does(Changes),
    program(
        "ava bats behave ctest jasmine jest karma minitest mocha nose2 nosetests nox pest phpunit py.test",
    )
    .does_by(By(project::test_runner)),
    program("gotestsum prove pytest rspec tap tox unittest vitest").does_by(By(project::test_runner)),
    program("playwright cypress coverage").does_by(Verbs(&verbs::BROWSER_TESTS)),
    program("task rake mvn mvnw gradle gradlew gradlew.bat sbt bazel").does_by(By(project::task_runner)),
    program("cargo").files(Formats(&TOOLCHAIN)).does_by(By(project::cargo)),
    program("go").files(All(&[Compiles("-o"), Formats(&TOOLCHAIN)])).does_by(Verbs(&verbs::GO)),
    program("pip pip3").does_by(Verbs(&verbs::PIP)),
    program("gem composer").does_by(project::ENVIRONMENT_MANAGER),
    program("dotnet swift mix dart flutter zig stack cabal rails meson")
        .files(Formats(&TOOLCHAIN))
        .does_by(project::TOOLCHAIN),
    program("twine").does_by(Verbs(&verbs::TWINE)).secrets("-p"),
    program("svn hg").does_by(Verbs(&verbs::SVN)),
    program("java"),
];
