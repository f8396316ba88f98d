//! Words and statuses that were once wrong, against what real bash and zsh make of them. `tests/expansion/README.md`
//! says how they are recorded.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Deserialize;

use crate::guard::{Target, Verdict};
use crate::syntax::Shell;
use crate::test_support::corpus::Machine;
use crate::world::mark::Marked;
use crate::world::path::Flavor;
use crate::world::pattern::Pattern;

/// `p` deletes each of its words under `/o`.
const PROBE: &str = r#"p() { for _w; do rm -rf -- "/o/$_w"; done; }; unset u v w; "#;

#[derive(Deserialize)]
struct Case {
    shell: Shell,
    command: String,
    /// What the real shell handed to `rm`.
    paths: BTreeSet<String>,
    /// The worst that is accepted.
    outcome: Outcome,
}

#[derive(Debug, Deserialize, PartialEq, PartialOrd)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Exact,
    Superset,
    Unknown,
    Wrong,
}

fn named(verdict: &Verdict) -> BTreeSet<String> {
    verdict.targets.iter().filter_map(Target::path).map(|path| path.as_str().to_owned()).collect()
}

fn outcome(real: &BTreeSet<String>, verdict: &Verdict) -> Outcome {
    let named = named(verdict);
    let is_covered = |path: &String| {
        named.contains(path)
            || named.iter().any(|own| own.has_hole() && Pattern::of_holes(own, false).matches(path))
    };
    if !verdict.unresolved.is_empty() || verdict.unreadable.is_some() {
        Outcome::Unknown
    } else if named == *real {
        Outcome::Exact
    } else if real.iter().all(is_covered) {
        Outcome::Superset
    } else {
        Outcome::Wrong
    }
}

#[test]
fn what_was_mended_stays_as_the_real_shells_have_it() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/expansion/mended.jsonl");
    let (lines, machine) = (std::fs::read_to_string(file).unwrap(), Machine::new(Flavor::Posix));
    let fault = |line: &str| {
        let case: Case = serde_json::from_str(line).unwrap();
        let verdict = machine.judge(case.shell, &[PROBE, &case.command].concat());
        let found = outcome(&case.paths, &verdict);
        (found > case.outcome).then(|| format!("{line}\n    is {found:?}: {:?}", named(&verdict)))
    };
    let faults: Vec<String> = lines.lines().filter_map(fault).collect();
    assert!(!lines.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}
