//! What only git held comes back, even after git has collected its garbage.

use super::*;
use crate::effect::GitRecord;

fn id(scene: &Scene, revision: &str) -> String {
    scene.git(&format!("rev-parse {revision}")).trim().to_owned()
}

fn reference(scene: &Scene, name: &str) -> GitRecord {
    GitRecord::Reference { name: name.into(), target: id(scene, name) }
}

/// Keeps the records, runs the steps, and leaves git no way back.
fn lose(scene: &Scene, records: Vec<GitRecord>, steps: &[&str]) -> u64 {
    let item = |record| Item {
        what: What::Git { root: scene.project.clone(), record },
        loss: LossKind::Revert,
        why: Why::Persons,
    };
    let kept = scene.keep(&records.into_iter().map(item).collect::<Vec<_>>(), false);
    assert!(kept.answers.iter().all(Result::is_ok), "{kept:?}");
    assert!(scene.undo().is_none() || scene.ids().len() > 1, "nothing is lost yet");
    steps
        .iter()
        .chain(&["reflog expire --expire=now --all", "gc --prune=now"])
        .for_each(|step| _ = scene.git(step));
    kept.id.unwrap()
}

fn commit_on_new_branch(scene: &Scene, branch: &str) {
    scene.git(&format!("checkout -b {branch}"));
    scene.write(&format!("src/deep/{branch}"), format!("work on {branch}"));
    scene.commit();
}

#[track_caller]
fn undo_cleanly(scene: &Scene) {
    assert_eq!(obstacles(&scene.undo().unwrap()), []);
    scene.git("fsck --full");
}

#[test]
fn stashes_come_back_in_their_order_with_untracked_files() {
    let scene = Scene::with_commit(&["a", "src/shared"]);
    for text in ["older", "newer"] {
        scene.write("a", text);
        scene.write("untracked", text);
        scene.git(&format!("stash -u -m {text}"));
    }
    let before = scene.git("stash list");
    let stash =
        |(name, text)| GitRecord::Stash { commit: id(&scene, name), message: format!("On main: {text}") };
    // The guard sorts records by id, not by age.
    lose(&scene, [("stash@{1}", "older"), ("stash@{0}", "newer")].map(stash).into(), &["stash clear"]);
    assert!(!scene.store_holds(b"src/shared\n"));
    undo_cleanly(&scene);
    assert_eq!(scene.git("stash list"), before);
    scene.git("stash pop");
    assert_eq!([scene.read("a"), scene.read("untracked")], ["newer", "newer"]);
}

#[test]
fn branches_and_a_tag_that_only_held_each_other_come_back() {
    for format in ["sha1", "sha256"] {
        let scene = Scene::new();
        scene.git(&format!("init -b main --object-format={format}"));
        scene.create(&["src/a"]);
        scene.commit();
        ["one", "two"].into_iter().for_each(|branch| commit_on_new_branch(&scene, branch));
        ["tag -am release v1", "checkout main", "gc"].into_iter().for_each(|step| _ = scene.git(step));
        let before = scene.git("show-ref");
        let records =
            ["refs/heads/one", "refs/heads/two", "refs/tags/v1"].map(|name| reference(&scene, name));
        lose(&scene, records.into(), &["branch -D one two", "tag -d v1"]);
        undo_cleanly(&scene);
        assert_eq!(scene.git("show-ref"), before);
        assert!(scene.undo().is_none());
    }
}

#[test]
fn a_branch_comes_back_after_the_one_that_held_its_commits_went_too() {
    let scene = Scene::with_commit(&["a"]);
    ["one", "two"].into_iter().for_each(|branch| commit_on_new_branch(&scene, branch));
    scene.git("checkout main");
    let records = ["refs/heads/one", "refs/heads/two"].map(|name| reference(&scene, name));
    let first = lose(&scene, records[..1].into(), &["branch -D one"]);
    let item = Item {
        what: What::Git { root: scene.project.clone(), record: records[1].clone() },
        loss: LossKind::Delete,
        why: Why::InGit,
    };
    scene.keep(&[item], false);
    ["branch -D two", "gc --prune=now"].into_iter().for_each(|step| _ = scene.git(step));
    assert_eq!(obstacles(&scene.undo_entry(first)), []);
    assert_eq!(scene.git("show one:src/deep/one"), "work on one");
}

#[test]
fn a_branch_that_exists_is_never_moved() {
    let scene = Scene::with_commit(&["a"]);
    scene.write("b", "in the dropped commit");
    scene.commit();
    lose(&scene, vec![reference(&scene, "refs/heads/main")], &["reset --hard HEAD~"]);
    let head = id(&scene, "HEAD");
    assert_eq!(
        scene.undo().unwrap().steps[0].result,
        Ok(Change::Named(vec!["refs/heads/main-restored".into()]))
    );
    assert_eq!(
        [id(&scene, "HEAD"), scene.git("show main-restored:b")],
        [head, "in the dropped commit".into()]
    );
}

#[test]
fn commits_that_only_the_reflog_knew_come_back_as_a_branch() {
    let scene = Scene::with_commit(&["a"]);
    scene.write("b", "only in the reflog");
    scene.commit();
    let tip = id(&scene, "HEAD");
    scene.git("reset --hard HEAD~");
    lose(&scene, vec![GitRecord::Commits { tips: vec![tip.clone()], count: 1 }], &[]);
    undo_cleanly(&scene);
    assert_eq!(scene.git(&format!("show restored-{}:b", tip.get(..10).unwrap())), "only in the reflog");
}

#[test]
fn a_staged_version_comes_back_and_the_one_that_it_replaces_is_kept() {
    let scene = Scene::with_commit(&["a"]);
    let stage = |text| {
        scene.write("a", text);
        scene.git("add a");
        scene.write("a", "on the disk");
    };
    stage("staged first");
    lose(
        &scene,
        vec![GitRecord::Staged { path: scene.path("a"), blob: id(&scene, ":a"), mode: 0o100644 }],
        &["reset"],
    );
    stage("staged since");
    let replaced = scene.undo().unwrap().replaced_in.unwrap();
    assert_eq!([scene.git("show :a"), scene.read("a")], ["staged first", "on the disk"]);
    scene.git("gc --prune=now");
    scene.undo_entry(replaced);
    assert_eq!(scene.git("show :a"), "staged since");
}

#[test]
fn committed_files_need_no_room_unless_their_repository_goes_too() {
    let mut scene = Scene::with_commit(&["a"]);
    scene.config.call_mb = 1;
    scene.write("data/large", vec![b'x'; 2 << 20]);
    scene.write("data/lines.txt", "one\r\ntwo\r\n");
    scene.write(".gitattributes", "*.txt text eol=crlf\n");
    scene.commit();
    scene.write("data/new", "not in git");
    let before = tree(&scene.native("data"));
    let with_git = ["data", ".git"].map(|name| scene.item(name, LossKind::Delete, Why::Persons));
    assert_eq!(scene.with(|keeper| keeper.would_keep(&with_git)), [Err(NoCopy::TooLarge), Ok(())]);
    scene.delete("data");
    assert!(scene.store.size() < 1 << 20);
    undo_cleanly(&scene);
    assert!(tree(&scene.native("data")) == before);
}

#[test]
fn a_removed_worktrees_committed_files_come_back_from_the_main_repository() {
    let mut scene = Scene::with_commit(&["a"]);
    scene.config.call_mb = 1;
    scene.write("large", vec![b'x'; 2 << 20]);
    scene.commit();
    scene.git("worktree add ../other");
    scene.keep_one("../other", LossKind::Delete, Why::Persons);
    scene.git("worktree remove ../other");
    undo_cleanly(&scene);
    assert_eq!(scene.read("../other/large").len(), 2 << 20);
}

#[test]
fn a_deleted_repository_comes_back_whole() {
    let scene = Scene::with_commit(&["a"]);
    scene.git("clone . inner");
    scene.git("-C inner branch build");
    scene.git("-C inner branch node_modules/x");
    scene.write("inner/a", "changed");
    let before = tree(&scene.native("inner"));
    scene.delete("inner");
    undo_cleanly(&scene);
    assert_eq!(tree(&scene.native("inner")), before);
    assert_eq!(scene.git("-C inner status --short"), " M a\n");
}
