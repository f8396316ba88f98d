use super::{Machine, machine};
use crate::guard::Decision::{Ask, Deny, Pass};
use crate::store::OnUnresolved;
use crate::syntax::Shell;

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(ToString::to_string).collect()
}

fn with(files: &[&str]) -> Machine {
    let mut machine = machine();
    files.iter().for_each(|name| machine.write(name, "text"));
    machine
}

#[test]
fn every_row_of_the_table() {
    let mut machine = machine();
    machine.write("blank.txt", "");
    machine.write("README.md", "");
    machine.disk.add_folder(&machine.path("hollow/inner"));
    machine.assert_classes(&[
        ("rm -rf /home", "vital"),
        ("rm -rf ~/*", "vital"),
        ("rm nothing", "missing"),
        ("touch x; rm x", "fresh"),
        ("rm blank.txt", "empty"),
        ("rm -r hollow", "empty"),
        ("rm README.md", "real"),
        ("rm /tmp/old.log", "temp"),
        ("rm -r .superpowers", "disposable"),
        ("rm -r dist", "build"),
        ("rm -r logs", "real"),
        ("mv src /tmp/x; rm -r /tmp/x", "real"),
    ]);
    let remote = machine.judge(Shell::Bash, "rsync -a --delete src/ host:/srv");
    assert_eq!((remote.decision, remote.targets[0].class.name()), (Ask, "remote"));
}

#[test]
fn a_build_name_counts_only_where_git_ignores_it() {
    let machine =
        with(&["out/report.md", "venv/notes.md", "~/other/build/a.c", "~/bin/tool", "dist/keep/.git/HEAD"]);
    machine.assert_classes(&[
        ("rm -r out", "real"),
        ("rm -r venv", "real"),
        ("rm -r ~/other/build", "real"),
        ("rm -r ~/bin", "real"),
        ("rm -r dist/keep", "real"),
        ("rm dist/app.js", "build"),
    ]);
}

#[test]
fn unmistakable_caches_count_without_git() {
    let machine = with(&[
        "~/other/node_modules/a/i.js",
        "~/other/env/pyvenv.cfg",
        "~/other/env/lib/x.py",
        "tool/CACHEDIR.TAG",
        "~/other/pyvenv.cfg.d/x",
    ]);
    machine.assert_classes(&[
        ("rm -r ~/other/node_modules", "build"),
        ("rm -r ~/other/node_modules/a", "build"),
        ("rm -r ~/other/env", "build"),
        ("rm -r tool", "build"),
        ("rm -r ~/other", "real"),
    ]);
    with(&["pyvenv.cfg"]).assert_classes(&[("rm notes.txt", "real")]);
}

#[test]
fn a_build_folder_that_holds_work_is_real() {
    with(&["dist/.env", "node_modules/.git/HEAD"])
        .assert_classes(&[("rm -r dist", "real"), ("rm -r node_modules", "real")]);
}

#[test]
fn a_folder_whose_contents_are_all_ignored_is_build_output() {
    let mut machine = with(&["out/a.js", "obj/a.js", "obj/notes.md"]);
    machine.write(".gitignore", "out/*\nobj/*.js\n");
    machine.assert_classes(&[("rm -r out", "build"), ("rm -r obj", "real"), ("rm obj/a.js", "build")]);
}

#[test]
fn where_git_cannot_be_read_the_target_is_real() {
    let mut machine = machine();
    machine.write(".git/index", "DIRC and then nonsense");
    machine.assert_classes(&[("rm -r dist", "real")]);
    assert!(machine.bash("rm -r docs").reason.contains("git's records could not be read\n"));
}

#[test]
fn a_mount_below_a_recursive_delete_is_real() {
    let mut machine = with(&["dist/data/a", "/tmp/scratch/drive/a"]);
    ["dist/data", "/tmp/scratch/drive", "node_modules"]
        .iter()
        .for_each(|name| machine.disk.add_mount(&machine.path(name)));
    machine.assert_classes(&[
        ("rm -r dist", "real"),
        ("rm -r /tmp/scratch", "real"),
        ("rm -r /tmp/scratch/drive", "real"),
        ("rm -r node_modules", "build"),
    ]);
}

#[test]
fn a_temp_variable_counts_unless_it_is_at_or_above_home() {
    let mut machine = with(&["~/scratch/a"]);
    machine.variables.extend([
        ("TMPDIR", "/home/dev/scratch/".to_owned()),
        ("TEMP", "/home".to_owned()),
        ("TMP", "/".to_owned()),
    ]);
    machine.assert_classes(&[
        ("rm ~/scratch/a", "temp"),
        ("rm -r ~/scratch", "real"),
        ("rm -r ~/Documents", "real"),
    ]);
}

#[test]
fn the_project_is_never_temp() {
    let mut machine = with(&["/tmp/work/app/main.c", "/tmp/work/other.log"]);
    machine.variables.push(("CLAUDE_PROJECT_DIR", "/tmp/work/app".to_owned()));
    machine.assert_classes(&[
        ("rm /tmp/work/app/main.c", "real"),
        ("rm -r /tmp/work", "real"),
        ("rm /tmp/work/other.log", "temp"),
    ]);
}

#[test]
fn protect_outranks_every_pass() {
    let mut machine = with(&["dist/db/users.sqlite", "/tmp/scratch/a.sqlite", "~/Downloads/keep/a"]);
    machine.config.protect = strings(&["*.sqlite", "/coverage/", "~/Downloads/keep", "data.csv"]);
    machine.config.disposable = strings(&["dist", "~/Downloads"]);
    machine.assert_classes(&[
        ("rm -r dist", "protected"),
        ("rm dist/app.js", "disposable"),
        ("rm -r /tmp/scratch", "protected"),
        ("rm coverage/lcov.info", "protected"),
        ("rm -r ~/Downloads", "protected"),
        ("rm ~/Downloads/photo.jpg", "disposable"),
        ("touch new.sqlite; rm new.sqlite", "protected"),
        ("rm none.sqlite", "missing"),
        ("rm -r build", "build"),
    ]);
    machine.assert_decisions(&[
        ("echo > data.csv", Ask),
        ("echo >> data.csv", Pass),
        ("echo x > notes.txt", Pass),
    ]);
}

#[test]
fn disposable_takes_gitignore_patterns() {
    let mut machine = machine();
    machine.config.disposable = strings(&["drafts/*", "!drafts/idea.md", "logs/", "project"]);
    machine.assert_decisions(&[
        ("rm drafts/old.bak", Pass),
        ("rm drafts/idea.md", Ask),
        ("rm -r logs", Pass),
        ("rm notes.txt", Ask),
    ]);
}

#[test]
fn recoverable_lifts_only_what_git_has_whole() {
    let mut machine = with(&["app/.env", "bin/vendor/.git/HEAD"]);
    machine.config.recoverable = true;
    machine.config.protect = strings(&["package.json"]);
    machine.assert_decisions(&[
        ("rm -r docs README.md", Pass),
        ("rm -r src/lib", Pass),
        ("rm -r src", Ask),
        ("rm notes.txt", Ask),
        ("rm -r app", Ask),
        ("rm -r bin", Ask),
        ("rm -r docs .git", Ask),
        ("rm package.json", Ask),
        ("rm -r ~/Documents", Ask),
    ]);
    assert!(machine.bash("rm README.md").targets[0].is_let_go());
}

#[test]
fn unresolved_can_ask_but_vital_still_denies() {
    let mut machine = machine();
    machine.config.unresolved = OnUnresolved::Ask;
    machine.assert_decisions(&[("rm -r \"$OUT\"", Ask), ("rm -r ~", Deny)]);
}

#[test]
fn without_a_directory_only_absolute_paths_are_known() {
    let mut machine = machine();
    machine.directory = None;
    machine.assert_decisions(&[("rm x", Deny), ("rm /tmp/old.log", Pass), ("cd /tmp && rm old.log", Pass)]);
}

#[test]
fn a_link_loop_leads_nowhere() {
    let mut machine = machine();
    machine.disk.add_link(&machine.path("a"), "b");
    machine.disk.add_link(&machine.path("b"), "a");
    machine.disk.add_link(&machine.path("docs/up"), "..");
    machine.assert_decisions(&[
        ("rm -r a/x a/", Pass),
        ("find -L . -name '*.none' -delete", Pass),
        ("find -L docs -name notes.txt -delete", Ask),
    ]);
}

#[test]
fn set_e_does_not_protect_a_command_in_claude_code() {
    let mut machine = machine();
    machine.assert_decisions(&[("set -e; cd nowhere; rm -rf *", Pass)]);
    machine.variables.push(("CLAUDE_CODE_SESSION_ID", "a-session".to_owned()));
    machine.assert_decisions(&[
        ("set -e; cd nowhere; rm -rf *", Ask),
        ("bash -ec 'cd nowhere; rm -rf *'", Pass),
    ]);
}
