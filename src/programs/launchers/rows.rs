//! Shells and interpreters. Wrappers have a table of their own.

use super::{foreign, interpreters, powershell, sh, wrappers, xargs};
use crate::programs::bsd::accepts;
use crate::programs::editors::formatter::TOOLCHAIN;
use crate::programs::editors::in_place;
use crate::programs::file_use::FileUse;
use crate::programs::project::env_files;
use crate::programs::registry::Model::Interprets;
use crate::programs::registry::{Program, program};
use crate::programs::toolchains;

pub const ROWS: &[Program] = &[
    program("bash ksh mksh").acts(sh::bash).does_as_modelled(),
    program("sh dash ash").acts(sh::sh).does_as_modelled(),
    program("fish").acts(sh::sh),
    program("zsh").acts(sh::zsh).does_as_modelled(),
    program("powershell").acts(powershell::windows_powershell).does_as_modelled(),
    program("pwsh").acts(powershell::pwsh).does_as_modelled(),
    program("su runuser script").acts(wrappers::with_shell_line),
    program("wsl").acts(wrappers::wsl),
    program("xargs")
        .parses(&xargs::SYNTAX, xargs::xargs)
        .does_as_modelled()
        .on_bsd(&accepts("0oprtx", "EIJLnPRSs")),
    program("gxargs").parses(&xargs::SYNTAX, xargs::xargs).does_as_modelled(),
    program("parallel").acts(xargs::parallel),
    program("python pypy py").acts(interpreters::python).does_as_modelled(),
    program("node nodejs tsx ts-node").acts(interpreters::node).does_as_modelled(),
    program("deno")
        .acts(interpreters::deno)
        .files(FileUse::Formats(&TOOLCHAIN))
        .verbs(&toolchains::TOOLCHAIN),
    program("perl").acts(interpreters::perl).does_as_modelled(),
    program("ruby")
        .modelled(Interprets(&foreign::RUBY))
        .writes(&in_place::RUBY, in_place::ruby)
        .does_as_modelled(),
    program("lua luajit").modelled(Interprets(&foreign::LUA)),
    program("php")
        .modelled(Interprets(&foreign::PHP))
        .files(FileUse::By(env_files::write_for))
        .does_as_modelled(),
    program("rscript").modelled(Interprets(&foreign::R)),
];
