//! One row for each program, and the way from a name to its row.

mod index;
mod row;

pub use row::{Call, Model, Program, program};

use super::search::{self, find};
use super::{
    archives, cmdlets, converters, coreutils, editors, forestall, git, launchers, logins, network, project,
    services, sync, system, toolchains, windows,
};
pub use crate::machine::program_name;
use crate::world::mark::Marked;

/// A name that stands in two rows fails the build.
const TABLES: &[&[Program]] = &[
    archives::ROWS,
    cmdlets::ROWS,
    converters::ROWS,
    coreutils::ROWS,
    editors::ROWS,
    forestall::ROWS,
    git::ROWS,
    launchers::ROWS,
    launchers::wrappers::ROWS,
    logins::ROWS,
    network::ROWS,
    project::ROWS,
    search::ROWS,
    services::clouds::ROWS,
    services::clusters::ROWS,
    services::containers::ROWS,
    services::databases::ROWS,
    services::disks::ROWS,
    services::frameworks::ROWS,
    services::infrastructure::ROWS,
    services::platforms::ROWS,
    services::remote::ROWS,
    services::storage::ROWS,
    sync::ROWS,
    system::ROWS,
    toolchains::ROWS,
    windows::ROWS,
];

static INDEX: index::Index = index::Index::of(TABLES);

/// `name` is as `program_name` gives it.
pub fn find(name: &str) -> Option<&'static Program> {
    INDEX.find(name)
}

fn model_of(program: &str) -> Model {
    find(&program_name(program)).map_or(Model::Opaque, |row| row.model)
}

pub fn is_modelled(program: &str) -> bool {
    !matches!(model_of(program), Model::Opaque)
}

/// Could what it is given decide what is lost? A path may be a script, and an unknown may be anything.
pub fn acts_on_arguments(program: &str) -> bool {
    let row = find(&program_name(program));
    match row.map_or(Model::Opaque, |row| row.model) {
        _ if row.is_some_and(|row| row.files.may_write()) => true,
        Model::Opaque => program.contains(['/', '\\']) || program.unknown().is_some(),
        Model::Prints(_) | Model::Filters(_) | Model::Inert | Model::Interprets(_) => false,
        _ => true,
    }
}

/// Does it only print a list of files, which may take a walk of the disk?
pub fn only_lists(argv: &[String]) -> bool {
    argv.split_first()
        .is_some_and(|(program, arguments)| program == "ls" || program == "find" && !find::acts(arguments))
}

/// The options of `program` whose values are secrets, as one types them: `-p`, `--password`.
pub fn secret_options(program: &str) -> impl Iterator<Item = &'static str> + use<> {
    find(&program_name(program)).map_or("", |row| row.secrets).split_ascii_whitespace()
}

/// These parse their Windows command line themselves.
pub fn reads_raw_arguments(name: &str) -> bool {
    matches!(name, "cmd" | "powershell" | "pwsh")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::effect::Conduct;
    use crate::programs::conduct::Rule;
    use crate::programs::file_use::FileUse;

    #[test]
    fn a_program_that_only_looks_is_never_taken_to_make_files() {
        let only_looks = |row: &&Program| matches!(row.conduct, Rule::Always(Conduct::Looks));
        for row in TABLES.iter().copied().flatten().filter(only_looks) {
            assert!(!matches!(row.model, Model::Opaque), "{}", row.names);
        }
    }

    #[test]
    fn every_option_that_names_an_output_takes_a_value() {
        fn outputs(files: FileUse) -> Vec<&'static str> {
            match files {
                FileUse::Outputs(options) | FileUse::Compiles(options) => options.split(' ').collect(),
                FileUse::All(uses) => uses.iter().copied().flat_map(outputs).collect(),
                _ => Vec::new(),
            }
        }
        for row in TABLES.iter().copied().flatten() {
            for option in outputs(row.files) {
                let arguments = [option, "file"].map(str::to_owned);
                let values: Vec<_> = row.options.parse(&arguments).values_of(option).collect();
                assert_eq!(values, ["file"], "{} {option}", row.names);
            }
        }
    }

    #[test]
    fn every_name_leads_to_its_own_row() {
        for row in TABLES.iter().copied().flatten() {
            for name in row.names.split_ascii_whitespace() {
                assert_eq!(find(&program_name(name)).map(|found| found.names), Some(row.names), "{name}");
            }
        }
    }

    #[test]
    fn a_part_of_a_name_is_no_name() {
        for name in ["", "r", "rmd", "rm grm", " "] {
            assert!(find(name).is_none(), "{name}");
        }
    }

    #[test]
    fn a_row_names_its_secret_options() {
        assert_eq!(secret_options("/usr/bin/mysql").collect::<Vec<_>>(), ["-p", "--password"]);
        assert_eq!(secret_options("mkdir").count(), 0);
    }
}
