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
