//! The net under the analysis: what a checkpoint saves, and what it reports as gone.

use super::*;
use crate::world::environment::Environment;
use crate::world::path::Flavor;

fn gone_names(scene: &Scene) -> Vec<String> {
    let paths = scene.event(Moment::TurnEnd).gone.map(|gone| gone.paths).unwrap_or_default();
    paths.iter().map(|path| path.below(&scene.project).unwrap().to_owned()).collect()
}

/// The person has changed one file, added two, and has one that git ignores.
fn at_work() -> Scene {
    let scene = Scene::with_commit(&["changed", "clean", "src/clean"]);
    scene.write(".git/info/exclude", ".env\ndist\n");
    scene.write("changed", "the person's change");
    scene.create(&["new", "drafts/idea", ".env", "dist/built.js"]);
    assert!(scene.event(Moment::TurnStart).is_whole);
    scene
}

#[test]
fn uncommitted_work_is_copied_and_nothing_else() {
    let scene = at_work();
    let held = ["person's change", "new\n", "drafts/idea\n", ".env\n", "clean\n", "built.js"];
    assert_eq!(held.map(|text| scene.store_holds(text.as_bytes())), [true, true, true, true, false, false]);
    let contents = || [Part::Blobs, Part::Packs, Part::Entries].map(|part| tree(&scene.store.part(part)));
    let before = contents();
    scene.event(Moment::TurnEnd);
    scene.event_of("another", Moment::TurnStart);
    assert_eq!(contents(), before);
}

#[test]
fn work_that_goes_unseen_is_reported_and_comes_back() {
    let scene = at_work();
    let before = ["changed", "drafts/idea", ".env"].map(|name| scene.read(name));
    scene.git("checkout -- changed");
    scene.remove("drafts");
    scene.event(Moment::MidTurn);
    scene.write(".env", "");
    assert_eq!(gone_names(&scene), [".env", "changed", "drafts/idea"]);
    scene.undo().unwrap();
    assert_eq!(["changed", "drafts/idea", ".env"].map(|name| scene.read(name)), before);
}

#[test]
fn a_file_whose_every_line_is_replaced_unseen_counts_as_gone_and_an_edited_one_does_not() {
    let scene = Scene::new();
    ["replaced", "formatted"]
        .into_iter()
        .for_each(|name| scene.write(name, format!("{name} = 1\ny = 'two'\nz = 3\n")));
    scene.event(Moment::TurnStart);
    scene.write("replaced", "something else\n");
    scene.write("formatted", "  formatted=1;\r\n  y=\"two\";\r\n  z=3;\r\n");
    assert_eq!(gone_names(&scene), ["replaced"]);
}

#[test]
fn undo_finds_a_loss_before_the_turn_has_ended() {
    let scene = at_work();
    scene.delete("new");
    scene.write("agents", "made in this turn");
    scene.event(Moment::MidTurn);
    scene.remove("agents");
    scene.undo().unwrap();
    assert!(scene.has("agents") && !scene.has("new"));
}

#[test]
fn work_that_lives_on_or_that_a_call_took_is_not_reported() {
    let acts: [fn(&Scene); 8] = [
        |scene| {
            scene.rename("new", "scratch");
            scene.delete("scratch");
        },
        |scene| _ = scene.git("stash --include-untracked"),
        |scene| {
            ["checkout -b side", "add .", "commit -m work", "checkout main"]
                .into_iter()
                .for_each(|step| _ = scene.git(step))
        },
        |scene| scene.rename("drafts", "src/moved"),
        |scene| {
            scene.write("twin", scene.read("new"));
            scene.remove("new");
        },
        |scene| _ = scene.delete("drafts"),
        |scene| {
            let moved = Explained { path: scene.path("new"), moved_to: Some(scene.path("../new")) };
            scene.with(|keeper| keeper.explain(SESSION, &[moved]));
            scene.rename("new", "../new");
        },
        |scene| {
            scene.write("scratch", "the agent's own");
            scene.event(Moment::MidTurn);
            scene.remove("scratch");
        },
    ];
    for (number, act) in acts.into_iter().enumerate() {
        let scene = at_work();
        act(&scene);
        assert_eq!(gone_names(&scene), [""; 0], "act {number}");
    }
}

#[test]
fn what_the_person_deletes_between_turns_is_not_reported_and_can_still_come_back() {
    let scene = at_work();
    scene.event(Moment::TurnEnd);
    scene.remove("new");
    assert!(scene.undo().is_none());
    scene.event(Moment::TurnStart);
    assert_eq!(gone_names(&scene), [""; 0]);
    assert!(scene.undo().is_none());
    scene.undo_path("new").unwrap();
    assert_eq!(scene.read("new"), "new\n");
}

#[test]
fn a_second_call_that_was_judged_before_the_first_had_run_is_covered() {
    let scene = at_work();
    scene.with(|keeper| {
        keeper.explain(SESSION, &[Explained { path: scene.path("new"), moved_to: Some(scene.path("b")) }])
    });
    scene.rename("new", "b");
    scene.remove("b");
    assert_eq!(gone_names(&scene), ["new"]);
    scene.undo().unwrap();
    assert_eq!(scene.read("new"), "new\n");
}

#[test]
fn a_stash_and_a_staged_version_are_saved_too() {
    let scene = Scene::with_commit(&["a", "b"]);
    scene.write("a", "stashed");
    scene.git("stash");
    scene.write("b", "staged");
    scene.git("add b");
    scene.write("b", "on the disk");
    scene.event(Moment::TurnStart);
    ["stash clear", "reset --hard", "reflog expire --expire=now --all", "gc --prune=now"]
        .into_iter()
        .for_each(|step| _ = scene.git(step));
    let gone = scene.event(Moment::TurnEnd).gone.unwrap();
    assert_eq!((gone.paths, gone.stashes), (vec![scene.path("b")], 1));
    assert_eq!(obstacles(&scene.undo().unwrap()), []);
    assert_eq!(
        [scene.git("show stash:a"), scene.git("show :b"), scene.read("b")],
        ["stashed", "staged", "on the disk"]
    );
}

#[test]
fn a_popped_stash_is_not_gone() {
    let scene = Scene::with_commit(&["a"]);
    scene.write("a", "stashed");
    scene.git("stash");
    scene.event(Moment::TurnStart);
    scene.git("stash pop");
    assert_eq!(scene.event(Moment::TurnEnd).gone, None);
}

#[test]
fn a_nested_repository_is_listed_by_its_own_status() {
    let scene = Scene::with_commit(&["a"]);
    scene.git("clone . inner");
    scene.write("inner/new", "work in the clone");
    scene.event(Moment::TurnStart);
    let listed: Vec<_> =
        scene.store.holdings().unwrap().listings[0].files.iter().map(|file| file.item.path.clone()).collect();
    assert_eq!(listed, [scene.path("inner"), scene.path("inner/new")]);
}

#[test]
fn a_project_that_is_part_of_a_repository_is_listed_alone() {
    for project in ["tracked", "untracked"] {
        let scene = Scene::with_commit(&["tracked/a"]);
        scene.create(&["tracked/new", "untracked/new", "beside"]);
        let environment = Environment::new(Flavor::NATIVE, None, |name| {
            (name == "CLAUDE_PROJECT_DIR").then(|| scene.path(project).spelled())
        });
        let world = World::new(environment, Rc::new(RealDisk::default()));
        assert!(Keeper::new(&scene.store, &world, &scene.config).checkpoint(None, Moment::MidTurn).is_whole);
        let listing = scene.store.holdings().unwrap().listings.remove(0);
        assert_eq!(
            Vec::from_iter(listing.files.into_iter().map(|file| file.item.path)),
            [scene.path(project).join("new")]
        );
    }
}

#[test]
fn what_goes_in_a_turn_that_is_interrupted_is_the_latest_loss() {
    let scene = at_work();
    scene.remove("new");
    scene.event(Moment::TurnStart);
    scene.undo().unwrap();
    assert!(scene.has("new"));
}

#[test]
fn what_does_not_fit_is_listed_and_the_small_files_are_copied() {
    let mut scene = Scene::new();
    scene.config.call_mb = 1;
    scene.write("huge", noise(1, 2 << 20));
    scene.write(".env", "small and precious");
    assert!(!scene.event(Moment::TurnStart).is_whole);
    assert!(scene.store_holds(b"small and precious") && scene.store.size() < 1 << 20);
    scene.write("huge", "rewritten by the agent");
    assert!(!scene.is_agents("huge"));
}

#[test]
fn old_data_takes_only_its_share_of_the_store_and_fresh_work_still_gets_in() {
    let mut scene = Scene::new();
    scene.config.total_mb = 1;
    (0..160).for_each(|number| scene.write(&format!("data/{number}"), noise(number, 2048)));
    scene.event(Moment::TurnStart);
    let held = || scene.store.holdings().unwrap().listings[0].contents().count();
    assert_eq!(held(), 128);
    scene.write("fresh", "new work");
    scene.event(Moment::TurnEnd);
    assert!(held() == 129 && scene.store_holds(b"new work"));
}

#[test]
fn a_home_folder_gets_none_and_a_store_in_the_project_does_not_copy_itself() {
    let mut scene = Scene::new();
    scene.write("f", "a file");
    scene.store = Store::at(scene.native("state/copies"));
    scene.store.disk_reserve = 0;
    let project = std::mem::replace(&mut scene.scratch.project, scene.scratch.home.clone());
    assert!(!scene.event(Moment::TurnStart).is_whole && !scene.store_holds(b"a file"));
    scene.scratch.project = project;
    (0..2).for_each(|_| assert!(scene.event(Moment::TurnStart).is_whole));
    assert_eq!(scene.store.list(Part::Blobs).unwrap().len(), 1);
}
