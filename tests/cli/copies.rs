//! The hook, its copies and `undo` together, as a session meets them. The tests do what each call would do.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, write};

struct Session(Sandbox);

impl Session {
    /// A repository with a committed `README.md`, and a `notes.txt` of the person's that git lacks.
    fn new() -> Self {
        let session = Self(Sandbox::new());
        session.write("README.md", "committed\n");
        session.git(&["init", "--quiet"]);
        session.git(&["add", "."]);
        session.git(&["commit", "--quiet", "--message", "start"]);
        session.write("notes.txt", "the only copy\n");
        session
    }

    fn git(&self, arguments: &[&str]) {
        let identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"];
        assert!(self.0.program("git").args(identity).args(arguments).status().unwrap().success());
    }

    /// The pauses keep the file's time on the right side of the events around it.
    fn write(&self, name: &str, text: &str) {
        std::thread::sleep(Duration::from_millis(30));
        write(&self.0.project.join(name), text);
        std::thread::sleep(Duration::from_millis(30));
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.0.project.join(name)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.project.join(name)).unwrap()
    }

    fn event(&self, name: &str) -> Value {
        self.0.hook(&json!({ "hook_event_name": name, "session_id": "session-1", "cwd": self.0.project }))
    }

    fn bash(&self, command: &str) -> Value {
        self.0.hook(&self.0.pre_tool_use("Bash", command))
    }

    fn tool(&self, tool: &str, input: Value) -> Value {
        let mut payload = self.0.pre_tool_use(tool, "");
        payload["tool_input"] = input;
        self.0.hook(&payload)
    }
}

fn reason(answer: &Value) -> &str {
    answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap_or_default()
}

fn notice(answer: &Value) -> &str {
    assert_eq!(answer.get("hookSpecificOutput"), None);
    answer["systemMessage"].as_str().unwrap_or_default()
}

#[test]
fn a_mistaken_yes_can_be_undone() {
    let session = Session::new();
    assert!(
        reason(&session.bash("rm notes.txt")).ends_with("A copy is kept: `forestall undo` brings it back.")
    );
    session.remove("notes.txt");
    session.0.ok(&["undo"]);
    assert_eq!(session.read("notes.txt"), "the only copy\n");
}

#[test]
fn undoing_a_move_onto_a_file_brings_both_back() {
    let session = Session::new();
    session.write("data.csv", "rows\n");
    assert!(reason(&session.bash("mv notes.txt data.csv")).starts_with("Would overwrite data.csv"));
    fs::rename(session.0.project.join("notes.txt"), session.0.project.join("data.csv")).unwrap();
    session.0.ok(&["undo"]);
    assert_eq!([session.read("notes.txt"), session.read("data.csv")], ["the only copy\n", "rows\n"]);
}

#[test]
fn a_committed_file_goes_with_a_notice_whose_command_brings_it_back() {
    let session = Session::new();
    let answer = session.bash("rm README.md");
    let (what, entry) = notice(&answer).split_once(". To bring it back: forestall undo ").unwrap();
    assert_eq!(what, "Deletes README.md (committed in git)");
    assert_eq!(session.0.log()[0]["targets"][0]["kind"], "recoverable");
    session.remove("README.md");
    session.0.ok(&["undo", entry]);
    assert_eq!(session.read("README.md"), "committed\n");
}

#[test]
fn many_committed_files_ask() {
    let session = Session::new();
    (0..26).for_each(|number| write(&session.0.project.join(format!("lib/{number}.py")), number.to_string()));
    session.git(&["add", "lib"]);
    session.git(&["commit", "--quiet", "--message", "more"]);
    session.event("UserPromptSubmit");
    assert!(reason(&session.bash("rm -r lib")).starts_with("Would delete lib/ (26 files"));
    assert!(reason(&session.bash("rm lib/*.py")).contains("and 23 more"));
    assert!(notice(&session.bash("rm lib/1*.py")).starts_with("Deletes lib/1"));
}

#[test]
fn file_tools_go_through_the_same_guard() {
    let session = Session::new();
    session.write(".env", "KEY=1\n");
    let path = |name| session.0.project.join(name);
    let written = |name, text| session.tool("Write", json!({ "file_path": path(name), "content": text }));
    assert_eq!(written("new.txt", "text"), Value::Null);
    assert!(reason(&written(".env", "KEY=2")).starts_with("Would overwrite .env (secrets, "));
    assert!(reason(&written("notes.txt", "")).starts_with("Would overwrite notes.txt"));

    assert_eq!(session.tool("Edit", json!({ "file_path": path("notes.txt") })), Value::Null);
    session.write("notes.txt", "edited\n");
    session.0.ok(&["undo", "notes.txt"]);
    assert_eq!(session.read("notes.txt"), "the only copy\n");

    session.0.set_config(&json!({ "rm": { "protect": ["*.ipynb"] } }));
    session.write("a.ipynb", "{}");
    let edited = session.tool("NotebookEdit", json!({ "notebook_path": path("a.ipynb") }));
    assert!(reason(&edited).starts_with("Would edit a.ipynb (protected, "));
}

#[test]
fn the_agent_may_rewrite_its_own_notes_but_nothing_else_outside_the_project() {
    let session = Session::new();
    let written = |path: std::path::PathBuf| {
        write(&path, "old");
        session.tool("Write", json!({ "file_path": path, "content": "new" }))
    };
    assert_eq!(written(session.0.claude.join("projects/p/memory/MEMORY.md")), Value::Null);
    assert!(reason(&written(session.0.home.join(".zshrc"))).starts_with("Would overwrite ~/.zshrc"));
    assert!(
        reason(&written(session.0.data.join("installed.json"))).contains("Forestall's settings or copies")
    );
}

#[test]
fn leaving_a_work_tree_with_its_changes_asks() {
    let session = Session::new();
    session.git(&["worktree", "add", "--quiet", "trees/a"]);
    session.write("trees/a/draft.md", "uncommitted\n");
    let exit = |action| {
        let mut payload = session.0.pre_tool_use("ExitWorktree", "");
        payload["cwd"] = json!(session.0.project.join("trees/a"));
        payload["tool_input"] = json!({ "action": action, "discard_changes": true });
        session.0.hook(&payload)
    };
    assert!(reason(&exit("remove")).starts_with("Would delete "));
    assert_eq!(exit("keep"), Value::Null);
}

#[test]
fn only_the_persons_work_asks() {
    let session = Session::new();
    assert_eq!(
        [session.event("SessionStart"), session.event("UserPromptSubmit")],
        [Value::Null, Value::Null]
    );
    session.write("probe.py", "print(1)\n");
    assert!(notice(&session.bash("rm probe.py")).starts_with("Deletes probe.py (the agent's own work)"));
    assert!(reason(&session.bash("rm probe.py notes.txt")).starts_with("Would delete notes.txt ("));

    session.event("Stop");
    session.write("README.md", "committed\nand a line of the person's\n");
    session.event("UserPromptSubmit");
    let reverted = session.bash("git restore README.md");
    assert!(reason(&reverted).starts_with("Would discard uncommitted changes in README.md (+1 -0 lines, "));
}

#[test]
fn committed_files_in_a_folder_that_the_agent_moved_are_its_own() {
    let session = Session::new();
    session.write("old/a.txt", "committed too\n");
    session.git(&["add", "old"]);
    session.git(&["commit", "--quiet", "--message", "more"]);
    session.event("UserPromptSubmit");
    session.git(&["mv", "old", "new"]);
    assert!(notice(&session.bash("git rm -f new/a.txt")).contains("new/a.txt (the agent's own work)"));
}

#[test]
fn work_that_goes_unseen_is_named_when_the_turn_ends() {
    let session = Session::new();
    session.event("UserPromptSubmit");
    session.remove("notes.txt");
    let answer = session.event("Stop");
    let (what, entry) = notice(&answer).split_once(" To bring it back: forestall undo ").unwrap();
    assert_eq!(what, "Some of your work was lost during this turn: notes.txt.");
    session.0.ok(&["undo", entry]);
    assert_eq!(session.read("notes.txt"), "the only copy\n");
}

#[test]
fn uncommitted_work_in_a_repository_under_temp_is_kept() {
    let session = Session::new();
    let clone = session.0.root.join("tmp/scratch/clone");
    session.git(&["clone", "--quiet", ".", clone.to_str().unwrap()]);
    write(&clone.join("fix.patch"), "work");
    assert_eq!(session.bash(r#"rm -rf "$TMPDIR/scratch""#), Value::Null);
    fs::remove_file(clone.join("fix.patch")).unwrap();
    session.0.ok(&["undo"]);
    assert_eq!(fs::read_to_string(clone.join("fix.patch")).unwrap(), "work");
}

#[test]
fn analyze_writes_nothing() {
    let session = Session::new();
    let verdict = session.0.run(&["analyze", "--json", "rm notes.txt"]).ok().json();
    assert_eq!(
        (&verdict["targets"][0]["ground"], &verdict["targets"][0]["copy"]),
        (&json!("person"), &json!("kept"))
    );
    assert_eq!(crate::sandbox::files_in(&session.0.home), std::slice::from_ref(&session.0.project));
}
