//! Compilers, checkers, test runners and package managers, of which only what they do is known.

use super::conduct::Rule::By;
use super::conduct::unless_held_back;
use super::editors::formatter;
use super::file_use::FileUse::{self, All, Compiles, Formats, Outputs};
use super::file_use::output;
use super::options::Syntax;
use super::project::names;
use super::project::scaffolders;
use super::registry::{Program, program};
use super::services::frameworks::TASKS;
use super::verbs::{Tool, destroys, destroys_unless, does, tool};
use crate::effect::Conduct::{self, Changes, Edits, Looks, Sends, Tests};
use crate::effect::ResourceKind::Database;

pub(super) const ROWS: &[Program] = &[
    program("as c++ cc clang clang++ g++ gcc gfortran ghc ld nasm nvcc rustc swiftc")
        .options(&output::SYNTAX)
        .files(Compiles("-o"))
        .does(Changes),
    program("esbuild").options(&output::SYNTAX).files(Outputs("--outfile")).does(Changes),
    program("javac ninja vite webpack").does(Changes),
    // They run the project's own configuration, and keep caches.
    program("flake8 golangci-lint mypy pylint pyright tsc vue-tsc").does(Changes),
    program(TEST_RUNNERS).does_by(By(|_, call| unless_held_back(Tests, call.arguments))),
    program("playwright cypress coverage").verbs(&BROWSER_TESTS),
    program("rake mvn mvnw gradle gradlew gradlew.bat sbt").verbs(&TASKS),
    program("task bazel").does_by(By(names::task_runner)),
    program("cargo").files(Formats(&formatter::TOOLCHAIN)).verbs(&CARGO),
    program("go").files(All(&[Compiles("-o"), Formats(&formatter::TOOLCHAIN)])).verbs(&GO),
    program("pip pip3").verbs(&PIP),
    program("gem composer").verbs(&ENVIRONMENT_MANAGER),
    program("dotnet swift mix dart flutter zig stack cabal meson")
        .files(All(&[Formats(&formatter::TOOLCHAIN), FileUse::By(scaffolders::toolchain)]))
        .verbs(&TOOLCHAIN),
    program("twine").verbs(&TWINE).secrets("-p"),
    program("svn hg").verbs(&SVN),
    program("java"),
];

const TEST_RUNNERS: &str = "ava bats behave ctest jasmine jest karma minitest mocha nose2 nosetests nox pest \
    gotestsum phpunit prove py.test pytest rspec tap tox unittest vitest";

/// Even `cargo tree` may write the lock file.
const CARGO: Tool = tool(
    Syntax::new("C", &["config", "manifest-path", "edition", "exclude"]),
    &[
        does(Looks, "version|locate-project|search"),
        does(Tests, "test|t|llvm-cov|tarpaulin, nextest run, insta|miri test"),
        does(Conduct::Formats, "fmt"),
        does(Edits, "fix, clippy --fix"),
        does(Sends, "publish|yank"),
        destroys(Database, "sqlx database|db drop|reset, loco db reset|truncate"),
        does(
            Changes,
            "add|b|build|c|check|clean|clippy|doc|fetch|init|install|metadata|new|remove|tree|update",
        ),
    ],
);

const GO: Tool = tool(
    Syntax::new("Co", &[]).single_dash(),
    &[
        does(Looks, "version|doc"),
        does(Tests, "test"),
        does(Conduct::Formats, "fmt"),
        does(Edits, "fix|generate"),
        does(Changes, "build|clean|env|get|install|list|mod|vet"),
    ],
);

const PIP: Tool = tool(
    Syntax::FLAGS,
    &[does(Looks, "list|show|freeze|check"), does(Changes, "install|uninstall|download|wheel")],
);

pub const ENVIRONMENT_MANAGER: Tool = tool(
    Syntax::FLAGS,
    &[
        does(Looks, "pip list|show|freeze, env list"),
        does(Tests, "test, run test"),
        does(Sends, "publish|push"),
        does(Changes, "add|build|create|exec|init|install|lock|pip|remove|run|sync|update|venv"),
    ],
);

/// The tools of many languages share their verbs.
pub const TOOLCHAIN: Tool = tool(
    Syntax::new("", &["config", "exclude", "ignore", "ext", "line-length"]),
    &[
        does(Tests, "test, build|task test"),
        does(Conduct::Formats, "format|fmt"),
        does(Sends, "nuget push"),
        destroys(Database, "ef database drop, ef database update 0"),
        destroys_unless(
            "MIX_ENV=test",
            Database,
            "ecto.drop|ecto.reset|ash.reset, do .. ecto.drop*|ecto.reset*, ecto.rollback --all",
        ),
        does(Changes, "add|build|clean|compile|restore"),
    ],
);

const BROWSER_TESTS: Tool = tool(Syntax::FLAGS, &[does(Tests, "test|run")]);

const TWINE: Tool = tool(Syntax::FLAGS, &[does(Sends, "upload")]);

const SVN: Tool =
    tool(Syntax::new("mF", &[]), &[does(Looks, "status|st|log|diff|info"), does(Sends, "push")]);
