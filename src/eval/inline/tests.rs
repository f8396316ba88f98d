//! What `corpus/inline.jsonl` cannot say: exact targets, Windows, and limits.

use crate::guard::{Decision, Verdict};
use crate::syntax::Shell;
use crate::test_support::corpus::Machine;
use crate::world::path::Flavor;

fn inline(flavor: Flavor, interpreter: &str, code: &str) -> Verdict {
    Machine::new(flavor).judge(Shell::Bash, &format!("{interpreter} - <<'END'\n{code}\nEND"))
}

fn script(interpreter: &str, code: &str) -> Verdict {
    let mut machine = Machine::new(Flavor::Posix);
    machine.write("/tmp/script", code);
    machine.judge(Shell::Bash, &format!("{interpreter} /tmp/script"))
}

#[track_caller]
fn assert_asks_about(verdict: &Verdict, name: &str) {
    assert_eq!((verdict.decision, verdict.unresolved.len(), verdict.unreadable), (Decision::Ask, 0, None));
    assert!(verdict.reason.contains(name), "{}", verdict.reason);
}

#[test]
fn windows_paths_are_read_as_windows_reads_them() {
    let cases = [
        ("python", r"import os; os.remove(r'src\main.py')", "main.py"),
        (
            "python",
            r"import os; os.remove(os.path.join('dist', r'C:\Users\dev\project\notes.txt'))",
            "notes.txt",
        ),
        ("python", r"import os, shutil; shutil.rmtree(os.path.expanduser('~\\Documents'))", "Documents"),
        ("node", r"fs.rmSync(path.dirname('docs\\guide.md'), { recursive: true })", "docs"),
    ];
    for (interpreter, code, name) in cases {
        assert_asks_about(&inline(Flavor::Windows, interpreter, code), name);
    }
}

#[test]
fn a_computed_path_asks_inline_and_passes_in_a_file() {
    let code = "import os\nos.remove(input())";
    let verdict = inline(Flavor::Posix, "python", code);
    assert_eq!((verdict.decision, verdict.unresolved[0].code), (Decision::Ask, "computed-in-code"));
    assert_eq!(script("python", code).decision, Decision::Pass);
}

#[test]
fn a_relative_path_is_unknown_once_the_directory_is() {
    let code = |path| format!("import os, shutil\nos.chdir(input())\nshutil.rmtree('{path}')");
    assert_eq!(script("python", &code("drafts")).decision, Decision::Pass);
    assert_eq!(inline(Flavor::Posix, "python", &code("dist")).decision, Decision::Ask);
    assert_asks_about(&script("python", &code("/home/dev/project/drafts")), "drafts");
}

#[test]
fn functions_that_call_each_other_are_followed_to_the_end() {
    let fan = (0..40).map(|n| format!("def f{n}():\n    f{0}(); f{0}(); f{0}()\n", n + 1));
    let code = fan.collect::<String>() + "f0()\nos.remove('notes.txt')";
    assert_asks_about(&script("python", &code), "notes.txt");

    let ring = (0..8).map(|n| format!("const f{n} = p => g(() => f0(p), () => f{}(p));", n + 1));
    let code = ring.collect::<String>() + "f0(); fs.unlinkSync('notes.txt')";
    assert_asks_about(&script("node", &code), "notes.txt");
}

#[test]
fn a_value_that_explodes_stops_the_evaluation_and_asks() {
    let doubling = |first: &str| format!("a = {first}\n{}os.remove('notes.txt')", "a = a + a\n".repeat(64));
    let loops = (0..20).map(|depth| format!("{}for a in 'a', 'b', 'c':\n", " ".repeat(depth)));
    let loops = loops.collect::<String>() + &" ".repeat(20) + "pass\nos.remove('notes.txt')";
    for code in [doubling("'a'"), doubling("['a']"), loops] {
        let verdict = inline(Flavor::Posix, "python", &code);
        assert!(verdict.decision == Decision::Ask && verdict.unreadable.is_some(), "{code}");
    }
}
