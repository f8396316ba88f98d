//! Cutting or splitting text must not lose a part that is not known.

use super::machine;
use crate::guard::{Class, Verdict};
use crate::syntax::Shell;

/// What stands before and after the unknown part.
const SURROUNDINGS: [(&str, &str); 5] = [("", ""), ("a:", ":b"), ("", ":b"), ("a ", " b"), ("a/", "/b")];

/// What that part may turn out to be. `src` is a folder of the project.
const REAL_PARTS: [&str; 12] = [
    "src", "src/x", "x/src", "src.x", "../src", "x:src", "src:x", "x:y:src", "src x", "x src", "x y src",
    "x\nsrc",
];

fn has_all_targets_of(verdict: &Verdict, real: &Verdict) -> bool {
    let mut lost = real.targets.iter().filter(|target| target.class != Class::Missing);
    lost.all(|lost| verdict.targets.iter().any(|target| target.place == lost.place))
}

#[test]
fn a_delete_is_unresolved_unless_it_is_the_same_whatever_the_unknown_part_is() {
    let machine = machine();
    let (mut faults, mut cuts) = (Vec::new(), 0);
    for section in include_str!("unknown_parts.txt").split("\n== ").skip(1) {
        let mut lines = section.lines();
        let heading: Vec<&str> = lines.next().unwrap().splitn(3, " | ").collect();
        let shell: Shell = serde_json::from_value(heading[0].into()).unwrap();
        for (cut, (before, after)) in lines.flat_map(|cut| SURROUNDINGS.map(|around| (cut, around))) {
            let command = |part: &str| {
                let command = heading[2].replace("‹value›", &[before, part, after].concat());
                command.replace("‹cut›", cut).replace('⏎', "\n")
            };
            let verdict = machine.judge(shell, &command(heading[1]));
            assert_eq!(verdict.unreadable, None, "{}", command(heading[1]));
            let is_missed = |real: &String| !has_all_targets_of(&verdict, &machine.judge(shell, real));
            if verdict.unresolved.is_empty() {
                faults.extend(REAL_PARTS.into_iter().map(command).find(is_missed));
            }
            cuts += 1;
        }
    }
    assert!(
        cuts > 500 && faults.is_empty(),
        "{cuts} cuts; these are missed if the value is unknown: {faults:#?}"
    );
}
