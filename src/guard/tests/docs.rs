//! The docs' examples are true.

use crate::guard::{Decision, Verdict};
use crate::syntax::Shell;
use crate::test_support::corpus::Machine;
use crate::world::path::Flavor;

/// In the page's words. Whether a silent pass loses nothing, or loses it unseen, is not for the guard to know.
fn answers(verdict: &Verdict) -> &'static [&'static str] {
    match verdict.decision {
        Decision::Deny => &["deny"],
        Decision::Ask => &["ask"],
        Decision::Pass if verdict.wants_copies() => &["kept"],
        Decision::Pass if verdict.may_lose_unseen => &["checkpoint"],
        Decision::Pass => &["pass", "unseen"],
    }
}

#[test]
fn every_example_in_the_coverage_page_gets_its_answer() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/coverage.md")).unwrap();
    let mut machine = Machine::new(Flavor::Posix).with_default_settings();
    // A block of code is a file of the project, whose name follows the language's.
    for block in page.replace("\r\n", "\n").split("```").skip(1).step_by(2) {
        let (header, text) = block.split_once('\n').unwrap();
        machine.write(header.split_once(' ').unwrap().1, text);
    }
    let (mut count, mut faults) = (0, Vec::new());
    for row in page.lines().filter(|line| line.starts_with("| ") && line.contains("` |")) {
        let cells: Vec<&str> = row.trim_end_matches(" |").rsplitn(4, " | ").collect();
        let shell: Shell = serde_json::from_value(cells[2].into()).unwrap_or_else(|_| panic!("{row}"));
        let answers = answers(&machine.judge(shell, &cells[1].trim_matches('`').replace(r"\|", "|")));
        faults.extend((!answers.contains(&cells[0])).then(|| format!("got {answers:?}: {row}")));
        count += 1;
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(count > 80);
}
