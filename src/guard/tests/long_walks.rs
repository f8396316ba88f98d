//! `find` over more files than it follows one by one.

use super::machine;
use crate::guard::Decision::{Ask, Pass};

#[test]
fn a_copy_of_each_of_many_files_is_still_checked_for_what_it_replaces() {
    const COMMANDS: [&str; 2] =
        [r"find many -name '*.c' -exec cp {} {}.bak \;", r"find many -name '*.c' -exec cp -p {} drafts \;"];
    let mut machine = machine();
    (1000..1400).for_each(|number| machine.write(&format!("many/{number}.c"), "code"));
    machine.assert_decisions(&COMMANDS.map(|command| (command, Pass)));
    ["many/1399.c.bak", "drafts/1399.c"].iter().for_each(|name| machine.write(name, "an older version"));
    machine.assert_decisions(&COMMANDS.map(|command| (command, Ask)));
}

#[test]
fn a_listing_is_followed_through_xargs_only_to_a_program_that_acts() {
    use crate::programs::acts_on_input;
    let acts = |line: &str| acts_on_input("xargs", line.split(' ').map(|word| (word != "?").then_some(word)));
    assert_eq!(["wc -l", "-0 -n 1 grep ?", "-I {} cat {}"].map(acts), [false; 3]);
    assert_eq!(["rm", "-n 1 sh -c ?", "?", "-I % % a", "./tool"].map(acts), [true; 5]);
    assert_ne!(machine().bash("find drafts -type f | xargs grep -l contents | xargs rm").decision, Pass);
}
