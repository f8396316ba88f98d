//! The band on the machine of the labelled cases.

use std::rc::Rc;

use super::conduct::with_stack;
use crate::guard::{self, Command};
use crate::helpers::rating::{Assessment, Band};
use crate::syntax::Shell;
use crate::test_support::corpus::Machine;
use crate::world::World;
use crate::world::path::Flavor;

fn assessed(machine: &Machine, shell: Shell, text: &str) -> Assessment {
    with_stack(|_| {
        let (command, world) =
            (Command { shell, text }, World::new(machine.environment(), Rc::new(machine.disk.clone())));
        let verdict = guard::judge(command, &world, &machine.config, machine.lang);
        Assessment::of(text, &verdict, &guard::effects(command, &world))
            .raised_by(guard::glance(command, &world.environment).as_ref())
    })
}

#[test]
fn the_worst_step_gives_the_band() {
    let machine = Machine::new(Flavor::Posix);
    for (command, band, code, step) in [
        ("ls; git status", Band::Green, "looks", "ls; git status"),
        ("", Band::Green, "looks", ""),
        ("ls; git add .; git commit", Band::Yellow, "changes", "git add ."),
        ("ls && frobnicate", Band::Yellow, "unknown", "frobnicate"),
        ("cd src; pytest", Band::Yellow, "tests", "pytest"),
        ("ls; rm -rf dist", Band::Yellow, "edits", "rm -rf dist"),
        ("sh tidy.sh", Band::Yellow, "unknown", "sh tidy.sh"),
        ("rm -rf dist; test -f missing && git push", Band::Red, "sends", "git push"),
        ("git commit && git push", Band::Red, "sends", "git push"),
        ("rm -rf dist; rm notes.txt; ls", Band::Red, "loses", "rm notes.txt"),
        ("mv notes.txt a; rm a", Band::Red, "loses", "rm a"),
        ("ls; rm -rf ~/*", Band::Red, "loses", "rm -rf ~/*"),
        ("ls; rm -rf $X", Band::Red, "loses", "rm -rf $X"),
        ("ls; git checkout .", Band::Red, "loses", "git checkout ."),
        ("ls; sh wipe.sh", Band::Red, "loses", "sh wipe.sh"),
    ] {
        let found = assessed(&machine, Shell::Bash, command);
        assert_eq!((found.band(), found.ground.code(), found.span.slice(command)), (band, code, step));
    }
}

/// The guard's cases are a large stock of commands that destroy files in every way that it knows.
#[test]
fn no_command_that_the_guard_stops_would_be_green_by_its_steps_alone() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut green = Vec::new();
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "jsonl")) {
        let environment = Machine::for_cases_in(&file).environment();
        for line in std::fs::read_to_string(file).unwrap().lines() {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            let shell = serde_json::from_value(case["shell"].clone()).unwrap();
            let command = Command { shell, text: case["command"].as_str().unwrap() };
            let only_looks = |_: &_| {
                let steps = crate::helpers::rating::steps(command, &environment);
                steps.iter().all(|step| step.conduct == crate::effect::Conduct::Looks)
            };
            if case["expect"] != "pass" && with_stack(only_looks) {
                green.push(command.text.to_owned());
            }
        }
    }
    assert!(green.is_empty(), "{green:#?}");
}
