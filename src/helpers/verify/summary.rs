//! What a test runner's own summary says. The output is read here, and never sent anywhere.

use std::sync::LazyLock;

use regex_lite::Regex;

/// From the least telling to the most: one failure outweighs any number of passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Summary {
    NoTests,
    Passed,
    Failed,
}

use Summary::{Failed, NoTests, Passed};

/// Patterns for the start of a line, in which `{N}` stands for a count above zero. The first that fits a line counts,
/// so a pass need not rule out the failures above it.
#[rustfmt::skip]
const LINES: &[(Summary, &str)] = &[
    // cargo and nextest
    (Failed, r"test result: FAILED|error: (test failed|doctest failed|test run failed|could not compile|{N} targets? failed)"),
    (Failed, r"Summary \[.* run: .*\b{N} (failed|timed out)"),
    (Passed, r"test result: ok\. {N} passed|Summary \[.* run: {N} passed"),
    (NoTests, r"test result: ok\. 0 passed|Summary \[.*\] 0 tests run"),
    // Jest and Vitest
    (Failed, r"(Tests|Test Suites|Test Files|Errors):? +(.* )?{N} (failed|errors?)\b"),
    (Passed, r"Tests:? +(.* )?{N} passed"),
    (NoTests, r"No test(s| files) found|Tests:? +(\d+ (skipped|todo|total)|no tests)"),
    // Deno
    (Failed, r"FAILED \| \d+ passed"),
    (Passed, r"ok \| {N} passed"),
    (NoTests, r"ok \| 0 passed"),
    // pytest and Playwright
    (Failed, r"(=+ )?(\d+ \w+, )*{N} (failed|errors?)(, \d+ \w+)*( in \d|$)"),
    (Passed, r"(=+ )?{N} passed(, \d+ \w+)*( in \d| \(\d|$)"),
    (NoTests, r"(=+ )?(no tests ran|\d+ (skipped|deselected)(, \d+ \w+)*) in \d"),
    // unittest and Django end in a bare `OK`, which `BARE_OK` deals with.
    (Failed, r"FAILED \((failures|errors|unexpected successes)="),
    (NoTests, r"NO TESTS RAN|Ran 0 tests"),
    // node --test, TAP, Mocha, Bun and AVA
    (Failed, r"[#ℹ] (fail|cancelled) +{N}$|{N} (failing|fail|tests? failed)$"),
    (Passed, r"[#ℹ] pass +{N}$|{N} (passing( \(.*)?|pass|tests? passed)$"),
    (NoTests, r"[#ℹ] pass +0$|0 (passing|pass$)"),
    // Go and gotestsum
    (Failed, r"FAIL(\s|$)|--- FAIL: |DONE \d+ tests?, .*\b{N} (failure|error)"),
    (NoTests, r"(ok|\?)\s+\S+\s.*\[no test(s to run| files)\]|DONE 0 tests"),
    (Passed, r"ok\s+\S+\s+(\d+\.\d+s|\(cached\))|DONE {N} tests?\b"),
    // Maven, JUnit, Gradle and sbt
    (Failed, r"(\[\w+\] )?(Tests run: .*(Failures|Errors): {N}|BUILD FAIL(URE|ED))|\d+ tests? completed, {N} failed"),
    (Failed, r"\[\w+\] (Tests: succeeded \d+, failed {N}|Failed: Total)"),
    (Passed, r"(\[\w+\] )?(Tests run: {N}|Tests: succeeded {N}|Passed: Total {N})|OK \({N} tests?\b"),
    (NoTests, r"(\[\w+\] )?(Tests run: 0|No tests to run|Tests are skipped)|> Task \S*:test NO-SOURCE"),
    // .NET and Pester
    (Failed, r"Failed! +- |Test Run Failed|Test summary: .*failed: {N}|Tests Passed: \d+, Failed: {N}"),
    (Passed, r"Passed! +- .*Passed: +{N}|Test Run Successful|Test summary: .*succeeded: {N}|Tests Passed: {N}"),
    (NoTests, r"No test (is available|matches)"),
    // RSpec, Minitest, ExUnit, Jasmine and Bats
    (Failed, r"(\d+ \w+, )+{N} (failures?|errors?)\b"),
    (Passed, r"{N} (examples?|runs?|(doc)?tests?|specs?), (\d+ \w+, )*0 failures"),
    (NoTests, r"0 (examples|runs|tests|specs), "),
    // PHPUnit, whose pass reads like JUnit's
    (Failed, r"(FAILURES|ERRORS)!"),
    (Passed, r"OK, but "),
    (NoTests, r"No tests executed"),
    // CTest, GoogleTest, Catch2, XCTest and Dart
    (Failed, r"\d+% tests passed, {N} tests? failed|\[  FAILED  \]|test cases: .*\b{N} failed"),
    (Failed, r"Executed \d+ tests?, with .*\b{N} failures?|\d\d:\d\d .*Some tests failed"),
    (Passed, r"100% tests passed|\[  PASSED  \] {N} test|(\d\d:\d\d \+{N}.*: )?All tests passed|Executed {N} tests?, with"),
    (NoTests, r"No tests were found|\[  PASSED  \] 0 tests|Executed 0 tests"),
    // Perl's prove
    (Failed, r"Result: FAIL"),
    (Passed, r"Result: PASS"),
    (NoTests, r"Result: NOTESTS"),
    // make, when the tests that it ran failed
    (Failed, r"make(\[\d+\])?: \*\*\* "),
];

/// Lines that a runner prints whether or not it found a test. They are a pass unless another line says that it found none.
const BARE_OK: &str = r"OK( \(.*\))?$|(\[INFO\] )?BUILD SUCCESS|PASS$";

/// Colours, and what `grep -n` and a file viewer put before a line.
const NOISE: &str = r"\x1b\[[0-9;]*[A-Za-z]|^\s*[1-9]\d*(:|\t|→)";

/// Summaries are short, and come at the end.
const LAST_LINES: usize = 1_000;
const LONGEST_LINE: usize = 400;

struct Patterns {
    lines: Vec<(Summary, Regex)>,
    bare_ok: Regex,
    noise: Regex,
}

static PATTERNS: LazyLock<Option<Patterns>> = LazyLock::new(|| {
    let line = |pattern: &str| Regex::new(&format!("^(?:{})", pattern.replace("{N}", r"[1-9]\d*"))).ok();
    Some(Patterns {
        lines: LINES
            .iter()
            .map(|(summary, pattern)| Some((*summary, line(pattern)?)))
            .collect::<Option<_>>()?,
        bare_ok: line(BARE_OK)?,
        noise: Regex::new(NOISE).ok()?,
    })
});

/// What the output of a test run says. `None` if it holds no summary that is known.
pub fn read(output: &str) -> Option<Summary> {
    let is_bare_ok =
        |line: String| PATTERNS.as_ref().is_some_and(|patterns| patterns.bare_ok.is_match(&line));
    counted(output).or_else(|| lines(output).any(is_bare_ok).then_some(Passed))
}

/// Like [`read`], but only by lines that nothing but a test run prints.
pub fn counted(output: &str) -> Option<Summary> {
    let known = &PATTERNS.as_ref()?.lines;
    lines(output).filter_map(|line| Some(known.iter().find(|(_, pattern)| pattern.is_match(&line))?.0)).max()
}

fn lines(output: &str) -> impl Iterator<Item = String> {
    let last = output.lines().rev().take(LAST_LINES).filter(|line| line.len() <= LONGEST_LINE);
    last.filter_map(|line| Some(PATTERNS.as_ref()?.noise.replace_all(line, "").trim().to_owned()))
}

/// `cargo test | tail -5` shows only the doc tests, of which most crates have none. Cargo reaches them only when all
/// its other tests have passed. With a filter, though, those may have been none as well.
pub fn is_cargos_empty_last_stage(command: &str, output: &str) -> bool {
    const TAKE_A_VALUE: [&str; 5] = ["-p", "--package", "-F", "--features", "--manifest-path"];
    let words: Vec<_> = command.split_whitespace().skip_while(|word| *word != "test").collect();
    let arguments = words.iter().zip(words.iter().skip(1)).take_while(|(_, word)| !word.contains('>'));
    let is_narrowed = arguments.into_iter().any(|(before, word)| {
        ["--doc", "--no-fail-fast"].contains(word)
            || !(word.starts_with('-') || TAKE_A_VALUE.contains(before))
    });
    !is_narrowed
        && output.split_once("Doc-tests ").is_some_and(|(before, _)| !before.contains("test result:"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runners_summary_is_read() {
        let cases = include_str!("summaries.txt").split("\n## ").skip(1);
        for (heading, output) in cases.map(|case| case.split_once('\n').unwrap()) {
            let read = read(&output.replace("<ESC>", "\x1b").replace('\n', "\r\n"));
            let name = read.map_or("None".into(), |summary| format!("{summary:?}"));
            assert!(heading.starts_with(&name), "{heading} was read as {name}");
        }
    }
}
