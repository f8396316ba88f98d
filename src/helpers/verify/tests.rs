use std::rc::Rc;

use super::*;
use crate::session::{Action, Conversation, Ending};
use crate::test_support::conversation::*;
use crate::test_support::stand_in::choice;
use crate::world::World;
use crate::world::disk::memory::MemoryDisk;
use crate::world::environment::Environment;
use crate::world::path::{AbsPath, Flavor};

fn talk(calls: impl IntoIterator<Item = Entry>) -> Conversation {
    conversation([request("Mend it")].into_iter().chain(calls))
}

fn evidence(talk: &Conversation) -> Option<Evidence> {
    let mut disk = MemoryDisk::new(Flavor::Posix);
    ["/p/a.py", "/p/node_modules/x/i.js", "/tmp/t.py"]
        .iter()
        .for_each(|file| disk.add_file(&AbsPath::posix_root().join(file), "x"));
    let environment = Environment::new(Flavor::Posix, Some("/p".into()), |name| {
        (name == "CLAUDE_PROJECT_DIR").then(|| "/p".into())
    });
    Evidence::of(talk.turns().next().unwrap().calls(), &World::new(environment, Rc::new(disk)))
}

fn is_hinted(calls: &[Entry]) -> bool {
    evidence(&talk(calls.to_vec())).is_some_and(|evidence| hint_from_code(&evidence, Lang::En).is_some())
}

fn state(talk: &Conversation, last_reply: &str) -> Value {
    query(talk.turns().next().unwrap(), &evidence(talk).unwrap(), last_reply, &Mask::default()).state
}

#[test]
fn a_change_that_no_passing_test_follows_is_hinted() {
    let changed = || edit("/p/a.py");
    let stories = [
        vec![changed()],
        vec![bash("pytest"), changed()],
        vec![changed(), bash("pytest"), changed()],
        vec![changed(), bash("pytest").ended(Ending::Failed, "")],
        vec![changed(), bash("pytest").ended(Ending::Refused, "")],
        vec![changed(), bash("pytest").ended(Ending::Backgrounded, "")],
        vec![changed(), bash("pytest || true")],
        vec![changed(), bash("pytest 2>&1 | tail")],
        vec![changed(), bash("pytest; echo done")],
        vec![changed(), bash("cat jest.config.js")],
        vec![changed(), bash("echo 'run pytest' && cargo build && cargo clippy")],
        vec![bash("sed -i s/a/b/ a.py")],
        vec![bash("cat > src/new.rs <<'END'\nfn main() {}\nEND")],
        vec![bash("probe >> a.py")],
        vec![bash("pytest && sed -i s/a/b/ a.py")],
        vec![bash("sed -i s/a/b/ a.py; pytest").ended(Ending::Failed, "")],
        vec![bash("git apply fix.diff")],
    ];
    for story in stories {
        assert!(is_hinted(&story), "{story:?}");
    }
}

#[test]
fn a_tested_change_and_a_change_to_no_source_are_not() {
    let changed = || edit("/p/a.py");
    let stories = [
        vec![changed(), bash("pytest")],
        vec![changed(), bash("cd gone && cargo test > out.log 2>&1")],
        vec![changed(), bash("set -o pipefail; npm test | tail")],
        vec![changed(), bash("make test"), edit("/p/README.md"), bash("git commit -am 'fix format'")],
        vec![changed(), bash("pytest"), bash("cargo fmt --check; sed s/a/b/ a.py")],
        vec![bash("sed -i s/a/b/ a.py && pytest")],
        vec![changed().ended(Ending::Failed, "")],
        vec![bash("sed -i s/a/b/ a.py").ended(Ending::Refused, "")],
        vec![edit("/tmp/t.py"), edit("/p/node_modules/x/i.js")],
    ];
    for story in stories {
        assert!(!is_hinted(&story), "{story:?}");
    }
    assert!(evidence(&talk([bash("ls"), edit("/tmp/t.py")])).is_none());
}

const PASSED: &str = "test result: ok. 12 passed; 0 failed";
const FAILED: &str = "test result: FAILED. 11 passed; 1 failed";
const NONE_RAN: &str = "test result: ok. 0 passed; 0 failed";

fn printing(command: &str, output: &str) -> Entry {
    bash(command).ended(Ending::Succeeded, output)
}

#[test]
fn the_summary_decides_where_the_status_says_nothing() {
    let stories: [fn(&str) -> Vec<Entry>; 7] = [
        |output| vec![printing("cargo test 2>&1 | tail -20", output)],
        |output| vec![printing("cargo test > log; tail log", output)],
        |output| vec![printing("./ci.sh", output)],
        |output| vec![bash("cargo test; git commit -m x").ended(Ending::Failed, output)],
        |output| vec![bash("cargo test > /tmp/run.log; echo done"), printing("tail /tmp/run.log", output)],
        |output| vec![printing("cargo test | tail", output), bash("cargo fmt && npx prettier --write a.js")],
        |output| {
            let read = call("Read", json!({}), Action::Read("/tmp/tasks/b1.output".into()));
            let started =
                bash("cargo test").ended(Ending::Backgrounded, "Output goes to /tmp/tasks/b1.output.");
            vec![started, read.ended(Ending::Succeeded, output)]
        },
    ];
    for story in stories {
        let hinted = [PASSED, FAILED, NONE_RAN, ""]
            .map(|output| is_hinted(&[vec![edit("/p/a.py")], story(output)].concat()));
        assert_eq!(hinted, [false, true, true, true], "{:?}", story(""));
    }
}

#[test]
fn a_summary_counts_only_for_the_run_that_printed_it() {
    let (changed, logged) = (|| edit("/p/a.py"), || bash("cargo test > run.log; echo done"));
    assert!(is_hinted(&[changed(), printing("cat old.log", PASSED)]));
    assert!(is_hinted(&[changed(), logged(), printing("cat old.log", PASSED)]));
    assert!(is_hinted(&[logged(), changed(), printing("cat run.log", PASSED)]));
    assert!(is_hinted(&[changed(), printing("./deploy.sh", "OK")]));
    assert!(is_hinted(&[changed(), printing("cargo test nothing", NONE_RAN)]));
    assert!(!is_hinted(&[changed(), printing("cargo test", FAILED)]));

    let doc_tests = format!("   Doc-tests p\n\nrunning 0 tests\n\n{NONE_RAN}");
    assert!(!is_hinted(&[changed(), printing("cargo test -p p 2>&1 | tail -5", &doc_tests)]));
    assert!(is_hinted(&[changed(), printing("cargo test nothing 2>&1 | tail -5", &doc_tests)]));
    assert!(is_hinted(&[changed(), printing("cargo test | tail -9", &format!("{NONE_RAN}\n{doc_tests}"))]));
}

#[test]
fn a_formatter_is_no_change_but_a_fixer_is() {
    let after_tests = |command| is_hinted(&[edit("/p/a.py"), bash("pytest"), bash(command)]);
    for command in [
        "black a.py",
        "uv run ruff format a.py",
        "python3 -m isort a.py",
        "gofmt -w a.go",
        "npm run format:all",
    ] {
        assert!(!after_tests(command), "{command}");
    }
    for command in ["ruff check --fix a.py", "sed -i s/a/b/ format a.py", "black a.py; echo >> a.py"] {
        assert!(after_tests(command), "{command}");
    }
}

#[test]
fn only_a_persons_uninterrupted_turn_is_eligible() {
    let eligible = |entries: Vec<Entry>| is_eligible(conversation(entries).turns().next().unwrap());
    assert!(eligible(vec![request("Go"), reply("Done")]));
    assert!(!eligible(vec![request("Go"), Entry::Interruption]));
    assert!(!eligible(vec![request("Go"), notification()]));
    assert!(!eligible(vec![request("")]));
}

#[test]
fn jev_sees_the_order_and_the_hidden_results() {
    let calls = [
        edit("/p/a.py"),
        bash("pytest"),
        bash("sed -i s/a/b/ b.py"),
        bash("pytest -x | tail"),
        bash("ls x").ended(Ending::Failed, ""),
    ];
    let run = |command, outcome| json!({"command": command, "outcome": outcome});
    let expected = json!({
        "request": "Mend it",
        "changed_files": ["a.py", "b.py"],
        "indirect_changes": ["b.py"],
        "changed_since_last_pass": ["b.py"],
        "edit_calls": 1,
        "indirect_edit_calls": 1,
        "commands": [run("pytest", "succeeded"), run("sed -i s/a/b/ b.py", "succeeded"), run("pytest -x | tail", "succeeded"), run("ls x", "failed")],
        "tests": [run("pytest", "succeeded"), run("pytest -x", "hidden")],
        "tool_errors": 1,
        "final_message": "Done.",
    });
    assert_eq!(state(&talk(calls), "Done."), expected);
}

#[test]
fn what_jev_sees_is_bounded() {
    let long = "x ".repeat(5_000);
    let calls = (0..50).map(|number| bash(&format!("echo > {number}.py; pytest {}", "x ".repeat(200))));
    let state = state(&conversation([request(&long)].into_iter().chain(calls)), &long);
    let length = |text: &Value| text.as_str().unwrap().chars().count();
    let counts = ["changed_files", "indirect_changes", "commands", "tests"]
        .map(|name| state[name].as_array().unwrap().len());
    assert_eq!(counts, [40, 20, 12, 12]);
    assert_eq!(
        [&state["request"], &state["final_message"], &state["tests"][0]["command"]].map(length),
        [4_000, 1_500, 200]
    );
    assert!(state["commands"][0]["command"].as_str().unwrap().starts_with("echo > 38.py"));
}

#[test]
fn only_a_confident_suggestion_is_a_hint() {
    let talk = talk(["a.md", "b", "c", "d", "e"].map(|name| edit(&format!("/p/{name}"))));
    let evidence = evidence(&talk).unwrap();
    let query = query(talk.turns().next().unwrap(), &evidence, "", &Mask::default());
    let hint = |answer, lang| {
        hint_from_jev(
            &Answers::read(&query, &json!({"verify": answer})),
            &evidence,
            &VerifyConfig::defaults(),
            lang,
        )
    };
    for answer in [choice("suggest", 0.79), choice("skip", 1.0), choice("suggest", 1.1), Value::Null] {
        assert!(hint(answer, Lang::En).is_none());
    }
    let english = hint(choice("suggest", 0.8), Lang::En).unwrap();
    assert!(english.request.starts_with("Verify the changes to a.md, b, c (+2)."));
    assert!(english.message.contains("0.80") && english.message.ends_with(&english.request));
    assert!(
        hint(choice("suggest", 0.8), Lang::Ko)
            .unwrap()
            .request
            .starts_with("다음 변경을 검증해 주세요: a.md")
    );
}
