//! Runs `corpus/projects/cases.jsonl`: calls in a project that has files of its own, under the default settings.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::guard::Decision;
use crate::syntax::Shell;
use crate::test_support::corpus::Machine;
use crate::world::path::Flavor;

#[derive(Deserialize)]
struct Project {
    files: BTreeMap<String, String>,
    /// Each command, with `stop`, `pass`, or `checkpoint` for a pass that takes one.
    calls: Vec<(String, String)>,
}

fn answer(machine: &Machine, text: &str) -> &'static str {
    let verdict = machine.judge(Shell::Bash, text);
    match verdict.decision {
        Decision::Ask | Decision::Deny => "stop",
        Decision::Pass if verdict.may_lose_unseen => "checkpoint",
        Decision::Pass => "pass",
    }
}

#[test]
fn every_call_in_a_project_gets_its_label() {
    let mut faults = Vec::new();
    for line in include_str!("../../../corpus/projects/cases.jsonl").lines() {
        let project: Project = serde_json::from_str(line).unwrap();
        let mut machine = Machine::new(Flavor::Posix).with_default_settings();
        project.files.iter().for_each(|(name, text)| machine.write(name, text.as_str()));
        for (command, wanted) in &project.calls {
            let got = answer(&machine, command);
            faults.extend(
                (got != wanted)
                    .then(|| format!("want {wanted}, got {got}: {command} with {:?}", project.files)),
            );
        }
    }
    assert!(faults.is_empty(), "{} wrong:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn on_windows_npm_hands_a_script_to_cmd() {
    let mut machine = Machine::new(Flavor::Windows);
    machine.write("package.json", r#"{"scripts": {"a": "rd /s /q drafts", "b": "rd /s /q dist"}}"#);
    assert_eq!(machine.judge(Shell::PowerShell, "npm run a").decision, Decision::Ask);
    assert_eq!(machine.judge(Shell::PowerShell, "npm run b").decision, Decision::Pass);
}
