//! The table for real files under the default settings, against a store whose answers the test chooses.

use super::{Machine, machine};
use crate::guard::Decision::{Ask, Deny, Pass};
use crate::guard::Ground;
use crate::keep::NoCopy;

fn usual() -> Machine {
    machine().with_default_settings()
}

#[track_caller]
fn assert_grounds(machine: &Machine, cases: &[(&str, Ground)]) {
    for (command, ground) in cases {
        assert_eq!(
            machine.bash(command).targets.first().map(|target| &target.ground),
            Some(ground),
            "{command}"
        );
    }
}

#[test]
fn each_loss_gets_the_first_row_that_fits() {
    let mut machine = usual();
    machine.write("probe.py", "print(1)");
    machine.agents_work = vec![machine.path("probe.py")];
    machine.config.protect = vec!["package.json".to_owned()];
    assert_grounds(
        &machine,
        &[
            ("echo {} > package.json", Ground::Protected),
            ("mv package.json old.json", Ground::Protected),
            ("rm logs/app.log", Ground::Generated),
            ("rm README.md", Ground::InGit),
            ("cp src/main.py docs/guide.md", Ground::InGit),
            ("echo new > notes.txt", Ground::Edit),
            ("mv notes.txt /tmp/", Ground::Edit),
            ("cp notes.txt notes.old && rm notes.txt", Ground::Edit),
            ("rm probe.py", Ground::AgentsWork),
            ("cp README.md probe.py", Ground::AgentsWork),
            ("mv notes.txt data.csv", Ground::PersonsWork),
            (": > notes.txt", Ground::PersonsWork),
            ("echo A=1 > .env", Ground::PersonsWork),
            ("echo new > ~/Documents/thesis.txt", Ground::PersonsWork),
            ("echo new > notes.txt; rm notes.txt", Ground::PersonsWork),
        ],
    );
    machine.assert_decisions(&[("mv notes.txt notes.md", Pass), ("sort data.csv > data.csv", Deny)]);
}

#[test]
fn with_both_settings_off_only_edits_pass() {
    let mut machine = machine();
    machine.agents_work = vec![machine.path("notes.txt")];
    machine.assert_decisions(&[
        ("rm logs/app.log", Ask),
        ("rm README.md", Ask),
        ("rm notes.txt", Ask),
        ("echo new > notes.txt", Pass),
    ]);
}

#[test]
fn without_a_copy_the_person_is_asked_and_told_why() {
    let mut machine = usual();
    machine.agents_work = vec![machine.path("data.csv")];
    machine.no_copy = Some(NoCopy::TooLarge);
    machine.assert_decisions(&[
        ("rm data.csv", Ask),
        ("echo new > notes.txt", Ask),
        ("echo new > README.md", Pass),
        ("rm README.md", Pass),
        ("rm logs/app.log", Pass),
    ]);
    let reason = machine.bash("rm data.csv").reason;
    assert!(
        reason.ends_with("There is no copy, so this cannot be undone: it is larger than rm.keep allows.")
    );

    machine.no_copy = Some(NoCopy::SwitchedOff);
    machine.assert_decisions(&[("rm data.csv", Ask), ("echo new > notes.txt", Pass), ("rm README.md", Pass)]);
}

#[test]
fn git_is_not_counted_on_when_its_history_goes_too() {
    assert!(
        usual().bash("rm -rf docs .git").targets.iter().all(|target| target.ground == Ground::PersonsWork)
    );
}

#[test]
fn generated_files_must_be_ignored_but_caches_and_litter_need_no_git() {
    let mut machine = usual();
    let files = [
        "dev.log",
        "app.exe",
        "kept.so",
        "tmp/a/b.txt",
        "src/.DS_Store",
        "~/.gradle/caches/a",
        "~/.gradle/init.gradle",
    ];
    files.iter().for_each(|name| machine.write(name, "text"));
    machine.write(".gitignore", "*.log\n*.exe\n/tmp\n");
    machine.assert_classes(&[
        ("rm dev.log", "generated"),
        ("rm app.exe", "generated"),
        ("rm -r tmp/a", "generated"),
        ("rm src/.DS_Store", "generated"),
        ("rm -r ~/.gradle/caches", "generated"),
        ("rm kept.so", "real"),
        ("rm -r ~/.gradle", "real"),
    ]);
}

#[test]
fn a_folder_whose_name_proves_nothing_gets_a_look_inside() {
    let mut machine = usual();
    let files = [
        "out/run/best.pt",
        "out/logs/a.txt",
        "build/keys/upload.jks",
        "tmp/prod.sql.gz",
        "dist/node_modules/x/test.key",
    ];
    files.iter().for_each(|name| machine.write(name, "text"));
    machine.write(".gitignore", "out/\nbuild/\ndist/\n/tmp\n");
    machine.assert_classes(&[
        ("rm -r out", "real"),
        ("rm out/run/best.pt", "real"),
        ("rm -r build", "real"),
        ("rm -r tmp", "real"),
        ("rm -r out/logs", "build"),
        ("rm -r dist", "build"),
    ]);
}

#[test]
fn our_own_settings_and_copies_ask() {
    let mut machine = usual();
    machine.write("~/.state/copies/1", "copy");
    machine.write(".forestall.json", "{}");
    machine.guarded = vec![machine.path("~/.state/copies"), machine.path("~/Documents/config.json")];
    machine.agents_work = vec![machine.path("~/.state")];
    machine.assert_classes(&[
        ("rm ~/.state/copies/1", "guard"),
        ("rm -r ~/.state", "guard"),
        ("mv ~/.state ~/old", "guard"),
        ("echo {} > ~/Documents/config.json", "guard"),
        ("echo {} > .forestall.json", "guard"),
    ]);
    machine.assert_decisions(&[
        ("rm -r ~/.state", Ask),
        ("echo {} > .forestall.json", Ask),
        ("cat .forestall.json", Pass),
    ]);
}
