//! What a line of the corpus cannot set up: batch files, other drives and junctions.

use crate::effect::Unreadable;
use crate::syntax::{Shell, grammar};
use crate::test_support::corpus::Machine;
use crate::world::path::{AbsPath, Flavor};

#[track_caller]
fn check(machine: &Machine, cases: &[(&str, &str)]) {
    for (expected, command) in cases {
        let verdict = machine.judge(Shell::Cmd, command);
        assert_eq!(verdict.decision.name(), *expected, "{command}: {}", verdict.reason);
    }
}

/// Runs `command` with `script` in `docs\job.bat`.
#[track_caller]
fn check_batch(script: &str, cases: &[(&str, &str)]) {
    let mut machine = Machine::new(Flavor::Windows);
    machine.write("docs/job.bat", script.replace('\n', "\r\n"));
    check(&machine, cases);
}

const JOB: &str = r"docs\job";

#[test]
fn parameters_and_their_modifiers() {
    check_batch("@rd /s /q \"%~2\"", &[("ask", r#"docs\job x "src""#), ("pass", r"docs\job src dist")]);
    check_batch("del %*", &[("ask", r"docs\job.bat a notes.txt"), ("pass", JOB)]);
    check_batch("shift\ndel %*", &[("ask", r"docs\job notes.txt")]);
    check_batch("del %~n1.txt", &[("ask", r"docs\job a\notes.md")]);
    check_batch("del \"%~dp0guide.md\"", &[("ask", JOB)]);
    check_batch("cd /d \"%~dp0..\"\nrd /s /q dist", &[("pass", JOB)]);
    check_batch("for %%f in (*.csv) do del \"%%~ff\"", &[("ask", JOB)]);
}

#[test]
fn an_unknown_target_in_a_file_asks() {
    check_batch("rd /s /q %OUT%", &[("ask", JOB), ("pass", "set OUT=dist& docs\\job")]);
}

#[test]
fn goto_skips_and_loops() {
    check_batch("goto END\ndel notes.txt\n:end", &[("pass", JOB)]);
    check_batch(
        "goto %1\n:a\nexit /b\n:b\ndel notes.txt",
        &[("pass", r"docs\job a"), ("ask", r"docs\job b")],
    );
    check_batch("goto %WHERE%\nexit /b\n:b\ndel notes.txt", &[("ask", JOB)]);
    let each = ":next\nif \"%~1\"==\"\" goto :eof\nrd /s /q %1\nshift\ngoto next";
    check_batch(each, &[("pass", r"docs\job dist build"), ("ask", r"docs\job dist build src")]);
    check_batch(":again\nset /a n+=1\nset s=%s%x\nping x || goto again\nrd /s /q dist", &[("pass", JOB)]);
    check_batch("set D=dist\n:again\nrd /s /q %D%\nset D=src\nping x || goto again", &[("ask", JOB)]);
}

#[test]
fn subroutines_return() {
    let script = "call :wipe dist\ncall :wipe %1\nexit /b\n:wipe\nrd /s /q %1\ngoto :eof\ndel notes.txt";
    check_batch(script, &[("pass", r"docs\job build"), ("ask", r"docs\job src")]);
    check_batch("call :stop\ndel notes.txt\n:stop\nexit", &[("pass", JOB)]);
    check_batch(":self\ncall :self\nrd dist", &[("ask", JOB)]);
}

#[test]
fn a_file_changes_its_caller_unless_it_says_setlocal() {
    let command = r"call docs\job & del main.py";
    check_batch("cd src", &[("ask", command)]);
    check_batch("setlocal\ncd src", &[("pass", command)]);
    check_batch("set D=src\nsetlocal\nset D=dist\nendlocal\nrd /s /q %D%", &[("ask", JOB)]);
}

#[test]
fn a_block_is_expanded_before_it_runs() {
    let block = |reference| {
        format!(
            "setlocal EnableDelayedExpansion\nset D=src\nif 1==1 (\n set D=dist\n rem )\n\n rd /s /q {reference}\n)"
        )
    };
    check_batch(&block("%D%"), &[("ask", JOB)]);
    check_batch(&block("!D!"), &[("pass", JOB)]);
}

#[test]
fn checking_the_error_level_guards_a_change_of_directory() {
    for guard in ["if errorlevel 1 exit /b 1", "if %ERRORLEVEL% neq 0 goto :eof"] {
        check_batch(&format!("npm run build\ncd out\n{guard}\ndel /q *"), &[("pass", JOB)]);
    }
    check_batch("npm run build\ncd out\ndel /q *", &[("ask", JOB)]);
}

#[test]
fn cd_stays_on_its_drive() {
    let mut machine = Machine::new(Flavor::Windows);
    machine.disk.add_file(&AbsPath::drive('d').join("work/a.txt"), "a");
    let cases = [
        ("ask", r"cd D:\work && del notes.txt"),
        ("pass", r"cd /d D:\work && del notes.txt"),
        ("ask", r"cd D:\work & D: & del a.txt"),
        ("ask", r"D: & C: & del notes.txt"),
        ("deny", "rd /s /q D:"),
    ];
    check(&machine, &cases);
}

#[test]
fn del_enters_a_junction_and_rd_does_not() {
    let mut machine = Machine::new(Flavor::Windows);
    machine.disk.add_link(&machine.path("dist/deep/papers"), r"\\?\C:\Users\dev\Documents");
    machine.disk.add_link(&machine.path("build/round"), r"C:\Users\dev\project\build");
    let cases = [
        ("pass", "rd /s /q dist"),
        ("pass", r"rd /s /q dist\deep\papers"),
        ("ask", "del /s /q dist"),
        ("ask", r"del dist\deep\papers\thesis.txt"),
        ("pass", r"del /s build\*.o"),
    ];
    check(&machine, &cases);
}

#[test]
fn values_that_keep_growing_hit_a_limit() {
    let doubling = "set a=%a%%a%\n".repeat(40);
    check(&Machine::new(Flavor::Windows), &[("ask", &format!("set a=x\n{doubling}rd /s /q dist"))]);
}

#[test]
fn an_unknown_is_underlined_where_it_was_written() {
    let command = "set A=a long value\necho %A% & rd /s /q %OUT%\\x";
    let verdict = Machine::new(Flavor::Windows).judge(Shell::Cmd, command);
    assert_eq!(verdict.unresolved[0].span.slice(command), "%OUT%");
}

/// `judge` also asserts that the glance lets nothing through that the full analysis stops.
#[test]
fn generated_scripts_are_evaluated_to_the_end() {
    let grammar = grammar::Grammar::read(include_str!("../../../grammars/cmd.ebnf")).unwrap();
    let machine = Machine::new(Flavor::Windows);
    for seed in 0..200 {
        let text = grammar.generate(&grammar::seeded_bytes(seed));
        let unreadable = machine.judge(Shell::Cmd, &text).unreadable;
        assert!(matches!(unreadable, None | Some(Unreadable::Syntax)), "{unreadable:?}: {text:?}");
    }
}
