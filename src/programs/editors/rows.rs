//! The editors, patchers and formatters.

use super::formatter::{Formatter, GNU_SYNTAX, SYNTAX};
use super::scripts;
use super::{apply_patch, in_place, patch};
use crate::effect::Conduct::{Changes, Edits};
use crate::programs::conduct::Rule::{self, LooksUnless};
use crate::programs::file_use::FileUse::{All, By, Filters, Formats};
use crate::programs::file_use::filter;
use crate::programs::launchers::foreign;
use crate::programs::options::Syntax;
use crate::programs::registry::Model::Interprets;
use crate::programs::registry::{Program, program};

const PYTHON: &str = "py pyi ipynb";
const WEB: &str = "js jsx mjs cjs ts tsx mts cts vue svelte css scss less html json yaml yml md mdx";
const SCRIPTS: &str = "js jsx mjs cjs ts tsx mts cts vue svelte";
const C: &str = "c h cc cpp cxx hpp m mm java proto";

/// When it does not rewrite, it may still keep a cache.
const fn formatter(names: &'static str, formatter: &'static Formatter) -> Program {
    rewriter(names, formatter).does(Changes)
}

/// What else it does depends on its verb or its script.
pub const fn rewriter(names: &'static str, formatter: &'static Formatter) -> Program {
    program(names).options(&SYNTAX).files(Formats(formatter))
}

pub const ROWS: &[Program] = &[
    program("sed gsed")
        .files(All(&[By(in_place::sed), Filters(&filter::SED)]))
        .options(&in_place::SED)
        .does_by(Rule::By(scripts::sed)),
    program("awk gawk mawk nawk")
        .modelled(Interprets(&foreign::AWK))
        .files(All(&[By(in_place::awk), Filters(&filter::AWK)]))
        .options(&in_place::AWK)
        .does_by(Rule::By(scripts::awk)),
    program("yq")
        .options(&in_place::YQ)
        .files(All(&[By(in_place::yq), Filters(&filter::JQ)]))
        .does_by(LooksUnless("-i -s --inplace --in-place --split-exp")),
    program("ed ex vi vim nvim")
        .writes(&Syntax::new("cSuipt", &["cmd"]).single_dash(), in_place::line_editor),
    program("sd").writes(&Syntax::new("fn", &["flags", "max-replacements"]), in_place::sd).does(Edits),
    program("dos2unix unix2dos mac2unix unix2mac fromdos todos")
        .writes(&in_place::DOS2UNIX, in_place::dos2unix)
        .does(Edits),
    program("rename").writes(&Syntax::new("eE", &[]), in_place::rename).does(Edits),
    program("patch gpatch").writes(&patch::SYNTAX, patch::patch).does(Edits),
    program("apply_patch applypatch").acts(apply_patch::apply_patch).does(Edits),
    rewriter("fallocate", &Formatter::with("-c -p -z --collapse-range --punch-hole --zero-range", ""))
        .options(&GNU_SYNTAX),
    rewriter("mlr", &Formatter::with("-I", "")),
    rewriter("crudini", &Formatter::with("--set --del --merge", "")),
    rewriter("dasel", &Formatter::with("put delete", "")),
    rewriter("xmlstarlet", &Formatter::with("-L --inplace", "")),
    rewriter("rpl", &Formatter::always("").unless("-s")),
    rewriter("fastmod", &Formatter::with("--accept-all", "").finding_files()),
    rewriter("comby", &Formatter::with("-i -in-place", "").finding_files()),
    rewriter("ast-grep", &Formatter::with("-U --update-all", "").finding_files()),
    rewriter("semgrep", &Formatter::with("--autofix -a", "").finding_files()),
    rewriter("jscodeshift", &Formatter::always(SCRIPTS).unless("-d --dry")),
    formatter("black isort", &Formatter::always(PYTHON).of_layout().unless("--diff -c --stdout")),
    formatter("pyupgrade", &Formatter::always(PYTHON)),
    formatter("rustfmt", &Formatter::always("rs").of_layout().unless("--emit")),
    formatter("stylua", &Formatter::always("lua").of_layout()),
    formatter("mdformat", &Formatter::always("md").of_layout()),
    formatter("nixfmt alejandra", &Formatter::always("nix").of_layout()),
    formatter("astyle", &Formatter::always(C).of_layout()),
    formatter("swiftformat", &Formatter::always("swift").of_layout().unless("--lint --dryrun")),
    formatter(
        "ktfmt scalafmt pint phpcbf",
        &Formatter::always("kt scala php").unless("--test").finding_files(),
    ),
    formatter("prettier", &Formatter::with("--write -w", WEB).of_layout()),
    formatter("eslint oxlint xo", &Formatter::with("--fix", SCRIPTS).finding_files()),
    formatter(
        "stylelint markdownlint markdownlint-cli2",
        &Formatter::with("--fix", "css scss less md").finding_files(),
    ),
    formatter("gofmt goimports gofumpt golines", &Formatter::with("-w", "go").of_layout()),
    formatter("shfmt", &Formatter::with("-w --write", "sh bash").of_layout()),
    formatter("clang-format google-java-format", &Formatter::with("-i --replace", C).of_layout()),
    formatter("clang-tidy", &Formatter::with("--fix --fix-errors", C).finding_files()),
    formatter("autopep8 yapf autoflake docformatter", &Formatter::with("-i --in-place", PYTHON).of_layout())
        .options(&GNU_SYNTAX),
    formatter(
        "rubocop standardrb",
        &Formatter::with("-a -A -x --fix --autocorrect --autocorrect-all --auto-correct", "rb")
            .finding_files(),
    )
    .options(&GNU_SYNTAX),
    formatter("codespell typos", &Formatter::with("-w --write-changes", "").finding_files())
        .options(&GNU_SYNTAX),
    formatter("ktlint swiftlint", &Formatter::with("-F --format --fix", "kt kts swift").finding_files()),
    rewriter("php-cs-fixer sqlfluff", &Formatter::with("fix format", "php sql").finding_files()),
    rewriter("dprint taplo", &Formatter::with("fmt format", "toml").finding_files()),
    rewriter("pre-commit", &Formatter::with("run", "").finding_files()),
    formatter("ruff", &Formatter::with("format --fix --fix-only", PYTHON).unless("--diff").finding_files()),
    formatter("biome", &Formatter::with("--write --fix --apply --apply-unsafe", WEB).finding_files()),
];
