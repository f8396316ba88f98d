use std::rc::Rc;

use jiff::{Timestamp, ToSpan};

use super::*;
use crate::session::{Action, Ending, Entry};
use crate::syntax::Shell;
use crate::test_support::conversation::{bash, call, edit};
use crate::test_support::repository::Scratch;
use crate::world::disk::real::RealDisk;

/// A repository in which every file was born after the session's calls were made.
struct Session {
    scratch: Scratch,
    history: History,
}

impl Session {
    fn new(files: &[&str]) -> Self {
        let started = Timestamp::now() - 60.seconds();
        let scratch = Scratch::with_commit(&["kept.txt"]);
        scratch.write(".gitignore", "reports/\n.env\n");
        scratch.create(files);
        Self { scratch, history: History { started, calls: Vec::new() } }
    }

    fn after(&mut self, calls: impl IntoIterator<Item = Entry>) -> &mut Self {
        let (directory, at) = (Some(self.scratch.project.spelled()), Some(self.history.started));
        let placed =
            |entry: Entry| Call { directory: directory.clone(), at, ..entry.call().unwrap().clone() };
        self.history.calls = calls.into_iter().map(placed).collect();
        self
    }

    fn candidate(&self, name: &str) -> Option<Candidate<'_>> {
        let world = World::new(self.scratch.environment(), Rc::new(RealDisk::default()));
        candidate(&world, &self.scratch.path(name), 3, || Some(&self.history))
    }

    fn ground(&self, name: &str) -> Option<&'static str> {
        self.candidate(name).map(|candidate| candidate.ground.code())
    }
}

fn created(path: &str) -> Entry {
    edit(path).ended(Ending::Created, "")
}

fn read(path: &str) -> Entry {
    call("Read", json!({}), Action::Read(path.into()))
}

fn powershell(command: &str) -> Entry {
    call("PowerShell", json!({}), Action::Run { shell: Shell::PowerShell, command: command.into() })
}

#[test]
fn each_way_of_making_a_file_counts() {
    let mut session = Session::new(&["try/out.json"]);
    let makers = [
        created("try/out.json"),
        bash("probe > try/out.json"),
        bash("probe &> try/out.json").ended(Ending::Failed, ""),
        bash("cat > try/out.json <<'END'\n{}\nEND"),
        bash("touch try/out.json; echo more >> try/out.json"),
        bash("curl -o try/out.json http://localhost/"),
        bash("cp kept.txt try/out.json"),
        bash("probe | tee try/out.json"),
        bash("mkdir try && cd try && probe > out.json"),
        bash("rm -f try/out.json && probe > try/out.json"),
        bash("for end in json txt; do probe > try/out.$end; done"),
        powershell("New-Item try/out.json"),
        powershell("Set-Content -Path try/out.json -Value 1"),
        powershell("1 | Out-File try/out.json"),
    ];
    for maker in makers {
        assert_eq!(session.after([maker.clone()]).ground("try/out.json"), Some("session"), "{maker:?}");
    }
    let calls =
        [bash("rm -f try/out.json"), bash("cat about.json"), created("try/out.json"), read("try/out.json")];
    assert_eq!(session.after(calls).ground("try/out.json"), Some("session"));
}

#[test]
fn a_file_that_was_there_or_was_moved_there_keeps_the_ask() {
    let mut session = Session::new(&["out.json"]);
    let stories = [
        vec![],
        vec![edit("out.json")],
        vec![read("out.json"), created("out.json")],
        vec![bash("cat out.json"), bash("probe > out.json")],
        vec![bash("probe >> out.json")],
        vec![bash("probe --into out.json")],
        vec![bash("echo 'probe > out.json'")],
        vec![bash("cd .. && probe > out.json")],
        vec![bash("probe > out.json").ended(Ending::Refused, "")],
        vec![created("other/out.json")],
        vec![bash("mv thesis.json out.json")],
        vec![created("out.json"), bash("mv thesis.json out.json\nfi")],
        vec![bash("touch out.json && mv thesis.json out.json")],
        vec![created("out.json"), bash("mv thesis.json out.json")],
        vec![created("out.json"), powershell("Move-Item thesis.json out.json -Force")],
    ];
    for story in stories {
        assert_eq!(session.after(story.clone()).ground("out.json"), None, "{story:?}");
    }
}

#[test]
fn a_file_born_before_the_session_or_the_call_keeps_the_ask() {
    let mut session = Session::new(&["out.json"]);
    let soon = Timestamp::now() + 60.seconds();
    session.after([bash("probe > out.json")]).history.calls[0].at = Some(soon);
    assert_eq!(session.ground("out.json"), None);
    session.history.started = soon;
    assert_eq!(session.after([created("out.json")]).ground("out.json"), None);
}

#[test]
fn a_file_that_git_tracks_or_may_track_keeps_the_ask() {
    let mut session = Session::new(&["staged.txt", "new.txt"]);
    session.scratch.git("add staged.txt");
    session.after([created("kept.txt"), created("staged.txt"), created("new.txt")]);
    assert_eq!(
        ["kept.txt", "staged.txt", "new.txt"].map(|name| session.ground(name)),
        [None, None, Some("session")]
    );
    session.scratch.write(".git/index", "damaged");
    assert_eq!(session.ground("new.txt"), None);
}

#[test]
fn a_folder_must_be_small_and_hold_only_what_is_new() {
    let mut session =
        Session::new(&["try/a", "try/sub/b", "big/a", "big/b", "big/c", "big/d", "clone/sub/.git/HEAD"]);
    assert_eq!(session.after([created("try/a")]).ground("try"), Some("session"));
    session.after([bash("mkdir try big clone")]);
    assert_eq!(["try", "big", "clone"].map(|name| session.ground(name)), [Some("session"), None, None]);
    assert_eq!(session.after([bash("mkdir try && mv a try/")]).ground("try"), None);
    assert_eq!(session.after([bash("mkdir try"), bash("mv *.md try")]).ground("try"), None);
}

#[test]
fn a_folder_that_holds_an_older_file_keeps_the_ask() {
    let mut session = Session::new(&["old.txt"]);
    let pause = || std::thread::sleep(std::time::Duration::from_millis(50));
    pause();
    session.history.started = Timestamp::now();
    pause();
    session.scratch.create(&["try/new.txt"]);
    assert_eq!(session.after([bash("mkdir try")]).ground("try"), Some("session"));
    std::fs::rename(session.scratch.native("old.txt"), session.scratch.native("try/old.txt")).unwrap();
    assert_eq!(session.ground("try"), None);
}

#[test]
fn an_ignored_folder_counts_and_an_ignored_file_does_not() {
    let session = Session::new(&["reports/a", ".env", "notes/a", "a/reports/.env", "b/reports/x/.git/HEAD"]);
    assert_eq!(session.ground("reports"), Some("ignored"));
    for name in ["reports/a", ".env", "notes", "a/reports", "b/reports"] {
        assert_eq!(session.ground(name), None, "{name}");
    }
    session.scratch.git("add -f reports/a");
    assert_eq!(session.ground("reports"), None);
}

#[test]
fn jev_sees_three_calls_and_ten_names() {
    let names: Vec<_> = (0..12).map(|number| format!("reports/{number}")).collect();
    let mut session = Session::new(&names.iter().map(String::as_str).chain(["out"]).collect::<Vec<_>>());
    let long = format!("cat out {}", "x ".repeat(400));
    session.after([
        bash("TOKEN=abc probe > out"),
        bash("head out"),
        bash("wc out"),
        bash(&long),
        bash("rm out"),
    ]);
    let state = |name| query(&session.candidate(name).unwrap(), "rm it", "Tidy", &Mask::default()).state;

    let file = state("out");
    let inputs: Vec<_> =
        file["created_by"].as_array().unwrap().iter().map(|call| call["input"].as_str().unwrap()).collect();
    assert_eq!(inputs[..2], [r#"{"command":"TOKEN=[masked] probe > out"}"#, r#"{"command":"wc out"}"#]);
    assert_eq!((inputs.len(), inputs[2].chars().count()), (3, 600));
    assert_eq!([&file["command"], &file["description"], &file["git"]], ["rm it", "Tidy", "untracked"]);

    let folder = state("reports");
    assert_eq!((&folder["target"]["files"], &folder["git"]), (&json!(12), &json!("ignored")));
    assert_eq!(folder["target"]["sample"].as_array().unwrap().len(), 10);
    assert_eq!(folder.get("created_by"), None);
}

#[test]
fn the_notice_and_the_doubt_are_in_both_languages() {
    let (made, ignored) = (Ground::SessionMade(Vec::new()), Ground::IgnoredFolder);
    let judged = |shown: &str, is_made, probability| Judged {
        shown: shown.into(),
        ground: if is_made { &made } else { &ignored },
        probability,
    };
    let one = [judged("out.json", true, Some(0.93))];
    assert_eq!(
        notice(&one, Lang::En),
        "[forestall] Deleting without asking: out.json (this session's throwaway, Jev 0.93)"
    );
    assert_eq!(
        notice(&one, Lang::Ko),
        "[forestall] 묻지 않고 지웁니다: out.json (이 세션의 시험 파일, Jev 0.93)"
    );
    assert_eq!(doubt(&[judged("a", true, Some(0.42))], Lang::Ko).unwrap(), " · Jev: 시험용 파일일 확률 0.42");

    let several = [judged("a", true, None), judged("b/", false, Some(0.3)), judged("c", true, Some(0.9))];
    assert_eq!(doubt(&several, Lang::En).unwrap(), " · Jev: chance of generated output 0.30 (b/)");
}
