//! Whose work something is, through all that a session can go through.

use super::*;
use crate::effect::GitRecord;

fn in_a_turn() -> Scene {
    let scene = Scene::with_commit(&["changed", "clean", "other"]);
    scene.write("changed", "the person's change");
    scene.create(&["notes", "drafts/idea", "../elsewhere"]);
    scene.event(Moment::SessionStart(Source::Startup));
    scene.event(Moment::TurnStart);
    scene
}

fn next_turn(scene: &Scene, between: impl FnOnce()) {
    scene.event(Moment::TurnEnd);
    between();
    scene.event(Moment::TurnStart);
}

fn save_by_rename(scene: &Scene, name: &str) {
    scene.write("draft", format!("{name}, saved again"));
    scene.rename("draft", name);
}

fn owns_top_stash(scene: &Scene) -> bool {
    let record =
        GitRecord::Stash { commit: scene.git("rev-parse stash").trim().into(), message: String::new() };
    scene.with(|keeper| keeper.whose(SESSION).is_agents(&What::Git { root: scene.project.clone(), record }))
}

#[test]
fn what_appears_or_changes_in_a_turn_is_the_agents_and_stays_so() {
    let scene = in_a_turn();
    scene.create(&["probe", "try/a/x", "drafts/probe", "../lab/trace"]);
    scene.write("clean", "the agent's change");
    for _ in 0..2 {
        for name in ["probe", "try", "drafts/probe", "../lab", "clean"] {
            assert!(scene.is_agents(name), "{name}");
        }
        for name in ["changed", "notes", "drafts", "../elsewhere", "other", "missing", "."] {
            assert!(!scene.is_agents(name), "{name}");
        }
        next_turn(&scene, || ());
    }
}

#[test]
fn the_persons_work_stays_theirs_through_an_edit_a_rename_and_a_save_by_rename() {
    let scene = in_a_turn();
    scene.write("changed", "edited by the agent");
    save_by_rename(&scene, "notes");
    fs::create_dir(scene.native("try")).unwrap();
    scene.rename("drafts/idea", "try/renamed");
    scene.rename("../elsewhere", "moved in");
    for _ in 0..2 {
        assert_eq!(
            ["changed", "notes", "try/renamed", "try", "moved in"].map(|name| scene.is_agents(name)),
            [false; 5]
        );
        next_turn(&scene, || ());
        ["notes", "try/renamed", "moved in"].into_iter().for_each(|name| save_by_rename(&scene, name));
    }
}

#[test]
fn a_call_that_saves_by_rename_does_not_launder_a_renamed_or_an_outside_file() {
    let scene = in_a_turn();
    scene.rename("notes", "scratch");
    scene.create(&["own", "../own"]);
    for name in ["scratch", "../elsewhere", "own", "../own", "clean"] {
        scene.keep_one(name, LossKind::Edit, Why::Persons);
        save_by_rename(&scene, name);
    }
    for _ in 0..2 {
        let owned = ["scratch", "../elsewhere", "own", "../own", "clean"].map(|name| scene.is_agents(name));
        assert_eq!(owned, [false, false, true, true, true]);
        next_turn(&scene, || ());
    }
}

#[test]
fn a_copy_becomes_the_persons_once_the_original_is_gone() {
    let scene = in_a_turn();
    scene.write("backup", scene.read("notes"));
    assert!(scene.is_agents("backup"));
    scene.remove("notes");
    assert!(!scene.is_agents("backup"));
    next_turn(&scene, || ());
    assert!(!scene.is_agents("backup"));
}

#[test]
fn a_committed_file_that_the_agent_renames_is_its_work_and_a_changed_one_is_not() {
    let scene = in_a_turn();
    scene.rename("../elsewhere", "moved-in");
    ["mv clean was-clean", "mv changed was-changed", "add moved-in"]
        .into_iter()
        .for_each(|step| _ = scene.git(step));
    for _ in 0..2 {
        assert_eq!(
            ["was-clean", "was-changed", "moved-in"].map(|name| scene.is_agents(name)),
            [true, false, false]
        );
        next_turn(&scene, || ());
    }
}

#[test]
fn what_changes_between_turns_is_the_persons() {
    let scene = in_a_turn();
    scene.create(&["probe", "../probe"]);
    next_turn(&scene, || {
        ["probe", "../probe", "clean", "fresh"].into_iter().for_each(|name| scene.write(name, "typed"))
    });
    assert!(!scene.is_agents("../probe"));
    for name in ["probe", "clean", "fresh"] {
        scene.write(name, "edited by the agent");
        assert!(!scene.is_agents(name), "{name}");
    }
}

#[test]
fn it_is_the_persons_until_it_is_committed() {
    let scene = in_a_turn();
    scene.write("notes", "edited by the agent before the commit");
    scene.commit();
    scene.write("changed", "the agent's change");
    assert!(scene.is_agents("changed"));
    next_turn(&scene, || ());
    scene.write("notes", "the agent's change");
    assert!(scene.is_agents("notes") && scene.is_agents("changed"));
}

#[test]
fn a_stash_belongs_to_whoever_made_the_work_in_it() {
    let scene = in_a_turn();
    scene.write("clean", "the agent's change");
    scene.git("stash -- clean");
    assert!(owns_top_stash(&scene));
    next_turn(&scene, || ());
    assert!(owns_top_stash(&scene));
    scene.git("stash");
    assert!(!owns_top_stash(&scene));
    next_turn(&scene, || ());
    scene.git("stash pop");
    assert!(!scene.is_agents("changed"));
    scene.rename("notes", "renamed");
    scene.git("stash -u -- renamed");
    assert!(!owns_top_stash(&scene));
}

#[test]
fn an_old_stash_claims_its_files_only_once_it_is_applied_or_popped() {
    for step in ["stash pop", "stash apply"] {
        let scene = Scene::with_commit(&["a"]);
        scene.write("a", "stashed last week");
        scene.git("stash");
        scene.event(Moment::TurnStart);
        scene.write("a", "the agent's change");
        assert!(scene.is_agents("a") && !owns_top_stash(&scene));
        scene.git("checkout a");
        scene.git(step);
        assert!(!scene.is_agents("a"), "{step}");
        next_turn(&scene, || ());
        assert!(!scene.is_agents("a"), "{step}");
    }
}

#[test]
fn after_an_interruption_only_what_came_before_the_last_call_is_the_agents() {
    let scene = in_a_turn();
    scene.write("before", "x");
    scene.event(Moment::MidTurn);
    scene.write("after", "the person may have typed this");
    scene.event(Moment::TurnStart);
    assert_eq!([scene.is_agents("before"), scene.is_agents("after")], [true, false]);
}

#[test]
fn resuming_and_compacting_remember_and_clearing_forgets() {
    let scene = in_a_turn();
    scene.write("first", "x");
    scene.event(Moment::SessionStart(Source::Compact));
    scene.write("second", "y");
    scene.event(Moment::TurnEnd);
    scene.write("overnight", "z");
    scene.event(Moment::SessionStart(Source::Resume));
    scene.event(Moment::TurnStart);
    assert_eq!(["first", "second", "overnight"].map(|name| scene.is_agents(name)), [true, true, false]);
    scene.event(Moment::SessionStart(Source::Clear));
    scene.event(Moment::TurnStart);
    assert!(!scene.is_agents("first"));
}

#[test]
fn a_hook_that_starts_in_mid_session_takes_all_for_the_persons() {
    let scene = Scene::new();
    scene.write("early", "x");
    scene.event(Moment::MidTurn);
    scene.write("later", "y");
    assert!(!scene.is_agents("early") && !scene.is_agents("later"));
    next_turn(&scene, || ());
    scene.write("next", "z");
    assert_eq!(["early", "later", "next"].map(|name| scene.is_agents(name)), [false, false, true]);
}

#[test]
fn one_sessions_work_is_not_anothers() {
    let scene = in_a_turn();
    scene.write("ours", "x");
    scene.event(Moment::TurnEnd);
    scene.event_of("two", Moment::TurnStart);
    scene.write("theirs", "y");
    scene.event(Moment::TurnStart);
    let of_two = |name| scene.with(|keeper| keeper.whose("two").is_agents(&scene.what(name)));
    assert_eq!(
        [scene.is_agents("ours"), scene.is_agents("theirs"), of_two("ours"), of_two("theirs")],
        [true, false, false, true]
    );
}

#[test]
fn a_worktree_is_the_agents_if_it_made_it() {
    let scene = Scene::with_commit(&["a"]);
    scene.git("worktree add ../persons");
    scene.write("../persons/a", "the person's change");
    scene.event(Moment::TurnStart);
    for name in ["../agents", ".claude/worktrees/inner"] {
        scene.git(&format!("worktree add {name}"));
        scene.write(&format!("{name}/a"), "the agent's change");
        assert!(scene.is_agents(name) && scene.is_agents(&format!("{name}/a")), "{name}");
    }
    scene.write("../persons/a", "edited by the agent");
    assert!(!scene.is_agents("../persons/a") && !scene.is_agents("../persons"));
}

#[test]
fn a_scratch_file_does_not_make_many_committed_files_the_agents() {
    let names: Vec<_> = (0..30).map(|number| format!("many/{number}")).collect();
    let scene = Scene::with_commit(&names.iter().map(String::as_str).collect::<Vec<_>>());
    scene.event(Moment::TurnStart);
    assert!(!scene.is_agents("many"));
    scene.write("many/probe", "x");
    assert!(!scene.is_agents("many"));
}

#[test]
fn without_git_a_turn_still_tells_the_two_apart() {
    let scene = Scene::new();
    scene.write("notes", "the person's");
    scene.event(Moment::TurnStart);
    scene.write("probe", "x");
    scene.write("notes", "edited by the agent");
    assert_eq!([scene.is_agents("probe"), scene.is_agents("notes")], [true, false]);
}
