//! Programs that rewrite files in place: stream editors, patchers and formatters.

use super::conduct::Rule::{By, LooksUnless};
use super::conduct::{project, text};
use super::launchers::foreign;
use super::registry::Model::Interprets;
use super::registry::{Program, program};
use crate::effect::Conduct::Edits;

pub(super) const ROWS: &[Program] = &[
    program("sed gsed").does_by(By(text::sed)),
    program("awk gawk mawk nawk").modelled(Interprets(&foreign::AWK)).does_by(By(text::awk)),
    program("yq").does_by(LooksUnless("-i -s --inplace --in-place --split-exp")),
    program("patch dos2unix unix2dos rename").does(Edits),
    program("black isort rustfmt stylua").does_by(By(project::formatter)),
    program("prettier eslint stylelint gofmt goimports shfmt clang-format autopep8 yapf rubocop")
        .does_by(By(project::fixer)),
    program("ruff biome").does_by(By(project::linter)),
];
