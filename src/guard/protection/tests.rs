use super::*;
use crate::guard::Class;
use crate::syntax::Shell;
use crate::test_support::corpus::Machine;
use crate::world::path::Flavor;

const PROTECT_DATA: &str = r#"{"rm": {"protect": ["data/raw"]}}"#;

fn class(machine: &Machine, command: &str) -> Class {
    machine.judge(Shell::Bash, command).targets[0].class
}

fn protects(flavor: Flavor, pattern: &str, file: &str) -> bool {
    let mut machine = Machine::new(flavor);
    machine.write(file, "work");
    machine.config.protect = vec![pattern.to_owned()];
    class(&machine, &format!("rm '{}'", machine.path(file).as_str())) == Class::Protected
}

#[test]
fn a_pattern_is_read_as_people_write_it() {
    for pattern in [
        "./out/",
        ".\\out",
        "out\\",
        "out\\*",
        "out//raw/",
        "out\raw",
        "out/./raw/*.bin",
        "other/../out",
        "{dist,out}/",
        "{a, o{ut,n}}/raw/*.{bin,csv}",
        "$HOME/project/out",
        "${HOME}/project/out/",
        "%USERPROFILE%\\project\\out",
        "$env:USERPROFILE\\project\\out",
        "~\\project",
        "$CLAUDE_PROJECT_DIR/out",
        "../project/out/**",
        "docs/\nout/",
        ".",
    ] {
        for flavor in [Flavor::Posix, Flavor::Windows] {
            assert!(protects(flavor, pattern, "out/raw/a.bin"), "{pattern:?} on {flavor:?}");
        }
    }
    for pattern in ["./raw/", "OUT/", "{,x}", "out/raw/a.bin/", "$OTHER/out"] {
        assert!(!protects(Flavor::Posix, pattern, "out/raw/a.bin"), "{pattern:?}");
    }
    assert!(protects(Flavor::Windows, "OUT/Raw", "out/raw/a.bin"));
}

#[test]
fn names_that_look_like_syntax_are_names_too() {
    for (pattern, file) in [
        ("app/[id]/", "app/[id]/page.tsx"),
        ("{a,b}/", "{a,b}/x"),
        ("#notes#", "#notes#"),
        ("r\u{e9}sum\u{e9}/", "re\u{301}sume\u{301}/a"),
        ("docs/\u{1112}\u{1161}\u{11ab}/*.md", "docs/\u{d55c}/a.md"),
    ] {
        assert!(protects(Flavor::Posix, pattern, file), "{pattern:?}");
    }
}

#[test]
fn a_project_file_counts_wherever_the_agent_started() {
    let mut machine = Machine::new(Flavor::Posix);
    for file in ["/tmp/work/app/data/raw/a", "/tmp/work/app/data/b"] {
        machine.write(file, "work");
    }
    machine.write("/tmp/work/app/.forestall.json", PROTECT_DATA);
    for command in ["rm /tmp/work/app/data/raw/a", "rm -r /tmp/work/app", "rm -r /tmp/work"] {
        assert_eq!(class(&machine, command), Class::Protected, "{command}");
    }
    assert_eq!(class(&machine, "rm /tmp/work/app/data/b"), Class::Temp);
}

#[test]
fn the_configs_paths_also_start_at_the_targets_repository() {
    let mut machine = Machine::new(Flavor::Posix);
    machine.write("/tmp/app/.git/HEAD", "ref: refs/heads/main\n");
    machine.write("/tmp/app/data/raw/a", "work");
    machine.config.protect = vec!["data/raw".to_owned()];
    assert_eq!(class(&machine, "rm -r /tmp/app/data"), Class::Protected);
}

#[test]
fn a_broken_file_protects_all_that_it_governs() {
    let mut machine = Machine::new(Flavor::Posix);
    machine.write("/tmp/app/.forestall.json", "{\n\"protect\": []}");
    machine.write("/tmp/app/a", "work");
    machine.write("/tmp/b", "work");
    assert_eq!(
        [class(&machine, "rm /tmp/app/a"), class(&machine, "rm /tmp/b")],
        [Class::Protected, Class::Temp]
    );
    machine.config.broken = Some(ReadError::new("config.json".as_ref(), Some(1), "oops"));
    assert_eq!(class(&machine, "rm /tmp/b"), Class::Protected);
}

#[test]
fn a_repository_in_a_temp_folder_is_not_temp_from_its_subfolder() {
    let mut machine = Machine::new(Flavor::Posix);
    for file in ["/tmp/app/.git/HEAD", "/tmp/app/src/a", "/tmp/app/drafts/b", "/tmp/other"] {
        machine.write(file, "work");
    }
    machine.variables.push(("CLAUDE_PROJECT_DIR", "/tmp/app/src".to_owned()));
    assert_eq!(
        [class(&machine, "rm -r /tmp/app/drafts"), class(&machine, "rm /tmp/other")],
        [Class::Real, Class::Temp]
    );
}
