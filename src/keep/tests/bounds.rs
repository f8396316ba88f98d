//! What is not copied, what is pruned, and what is forgotten.

use std::time::Instant;

use super::*;
use crate::keep::files::Time;

const KB: usize = 1 << 10;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

fn answers(scene: &Scene, names: &[&str]) -> Vec<Result<(), NoCopy>> {
    let items: Vec<_> = names.iter().map(|name| scene.item(name, LossKind::Delete, Why::Persons)).collect();
    let expected = scene.with(|keeper| keeper.would_keep(&items));
    assert_eq!(scene.keep(&items, false).answers, expected);
    expected
}

fn prune_at(scene: &Scene, now: Time) {
    scene.with(|keeper| keeper.prune(scene.store.enter_alone(Instant::now()).unwrap(), None, now).unwrap());
}

#[test]
fn each_item_says_why_it_has_no_copy() {
    let mut scene = Scene::new();
    scene.config = KeepConfig { call_mb: 1, exclude: vec!["*.key".into()], ..scene.config };
    scene.write("huge", noise(1, 2000 * KB));
    scene.write("large", noise(2, 700 * KB));
    scene.write("less", noise(3, 600 * KB));
    scene.write("d/id.key", "never to be copied");
    scene.create(&["d/f", "small"]);
    let too_large = Err(NoCopy::TooLarge);
    assert_eq!(answers(&scene, &["huge", "large", "less", "small"]), [too_large, too_large, Ok(()), Ok(())]);
    assert_eq!(
        answers(&scene, &["d", "d/id.key", "missing"]),
        [Err(NoCopy::Excluded), Err(NoCopy::Excluded), Ok(())]
    );
    assert_eq!(answers(&scene, &["../state"]), [Err(NoCopy::HoldsTheStore)]);
    scene.event(Moment::TurnStart);
    assert!(!scene.store_holds(b"never to be copied"));
    scene.store.disk_reserve = u64::MAX;
    assert_eq!(answers(&scene, &["small"]), [Err(NoCopy::NoRoom)]);
    scene.config.enabled = false;
    assert_eq!(answers(&scene, &["small"]), [Err(NoCopy::SwitchedOff)]);
}

#[test]
fn a_loss_with_no_copy_is_reported_once_and_not_passed_over() {
    let mut scene = Scene::new();
    scene.config.call_mb = 1;
    scene.write("earlier", "earlier");
    scene.delete("earlier");
    scene.write("huge", noise(1, 2000 * KB));
    answers(&scene, &["huge"]);
    scene.remove("huge");
    assert_eq!(obstacles(&scene.undo().unwrap()), [Obstacle::NeverCopied]);
    assert!(!scene.has("earlier"));
    scene.undo().unwrap();
    assert!(scene.has("earlier"));
}

#[test]
fn build_output_inside_a_folder_is_left_out() {
    let scene = Scene::new();
    scene.write("app/node_modules/x/index.js", "installed package");
    scene.write("app/main.js", "work");
    scene.delete("app");
    assert!(!scene.store_holds(b"installed package"));
}

#[test]
fn a_large_log_does_not_cost_a_folder_its_copy_or_a_checkpoint_its_room() {
    let mut scene = Scene::with_commit(&["a"]);
    scene.config.call_mb = 1;
    scene.write(".gitignore", "*.log\n");
    ["app/debug.log", "top.log"].into_iter().for_each(|name| scene.write(name, vec![b'x'; 2000 * KB]));
    scene.write("app/main.js", "work");
    scene.delete("app");
    assert!(scene.store_holds(b"work") && scene.event(Moment::TurnStart).is_whole);
    assert!(scene.store.size() < 100 * KB as u64);
}

#[test]
fn copying_stops_when_its_time_is_up() {
    let scene = Scene::new();
    fill(&scene, "d", 1);
    let past = Instant::now();
    let gathered = scene.with(|keeper| keeper.gather(&scene.path("d"), &[], Why::Persons, past));
    assert_eq!((gathered.flaw, gathered.nodes.len()), (Some(NoCopy::OutOfTime), 1));
    let mut file =
        scene.with(|keeper| keeper.gather(&scene.path("d/large"), &[], Why::Persons, past)).nodes.remove(0);
    assert_eq!(
        blobs::Writer::new(&scene.store, 1, store::Flush::Later, past).add_file(&mut file),
        Err(NoCopy::OutOfTime)
    );
    assert!(scene.with(|keeper| keeper.scan(&scene.project, past)).is_partial);
}

#[test]
fn equal_contents_are_stored_once() {
    let scene = Scene::new();
    for folder in ["a", "b"] {
        fill(&scene, folder, 1);
        scene.write(&format!("{folder}/twin"), noise(100, 300));
        scene.delete(folder);
    }
    let held = |part| tree(&scene.store.part(part)).values().map(Vec::len).sum::<usize>();
    assert_eq!((held(Part::Blobs), held(Part::Packs)), (600_000, 10 * (300 + 44) + 8));
}

#[test]
fn a_full_store_gives_up_edits_before_deletes_and_the_agents_work_before_the_persons() {
    let mut scene = Scene::new();
    scene.config.total_mb = 1;
    let mut seed = 0;
    let mut add = |loss, why, size| {
        seed += 1;
        scene.write("f", noise(seed, size * KB));
        scene.keep(&[scene.item("f", loss, why)], false)
    };
    let (delete, edit) = (LossKind::Delete, LossKind::Edit);
    let oldest_first =
        [(delete, Why::Persons), (delete, Why::Agents), (edit, Why::Persons), (edit, Why::Agents)];
    let mut old = oldest_first.map(|(loss, why)| add(loss, why, 220).id.unwrap()).to_vec();
    while let Some(least) = old.pop() {
        assert_eq!(add(delete, Why::Persons, 220).answers, [Ok(())]);
        assert!(!scene.ids().contains(&least) && old.iter().all(|id| scene.ids().contains(id)));
        assert!(scene.store.size() <= 1 << 20);
    }
    let persons = scene.ids();
    assert_eq!(add(delete, Why::Agents, 220).answers, [Err(NoCopy::NoRoom)]);
    assert_eq!(add(delete, Why::Generated, 220).answers, [Err(NoCopy::NoRoom)]);
    (0..20).for_each(|_| assert_eq!(add(edit, Why::Persons, 20).answers, [Ok(())]));
    assert!(persons.iter().all(|id| scene.ids().contains(id)));
}

#[test]
fn a_database_that_changes_in_every_turn_does_not_push_out_other_work() {
    let mut scene = Scene::new();
    scene.config.total_mb = 8;
    scene.write("notes", "first thoughts");
    scene.write("app.db", noise(0, 1024 * KB));
    scene.event(Moment::TurnStart);
    scene.write("notes", "overwritten unseen");
    for turn in 1..=16 {
        scene.write("app.db", noise(turn, 1024 * KB));
        assert!(scene.event(Moment::TurnEnd).is_whole);
        assert!(scene.store.size() < 6 << 20);
    }
    scene.undo_path("notes").unwrap();
    scene.undo_path("app.db").unwrap();
    assert_eq!(scene.read("notes"), "first thoughts");
    assert!(fs::read(scene.native("app.db")).unwrap() == noise(15, 1024 * KB));
    assert!(scene.store_holds(&noise(0, 64)));
}

#[test]
fn copies_go_after_their_days() {
    let scene = Scene::new();
    scene.write("f", "deleted long ago");
    scene.write("g", "listed long ago");
    scene.event(Moment::TurnStart);
    scene.delete("f");
    prune_at(&scene, Time::now().plus(13 * DAY));
    assert!(scene.store_holds(b"deleted long ago") && scene.store_holds(b"listed long ago"));
    prune_at(&scene, Time::now().plus(15 * DAY));
    assert!(!scene.store_holds(b"long ago"));
}

#[test]
fn a_clock_that_jumps_neither_empties_the_store_nor_reorders_it() {
    let scene = Scene::new();
    scene.create(&["a", "b", "c"]);
    let ids = ["a", "b", "c"].map(|name| scene.delete(name));
    let (future, past) = (Time::now().plus(3650 * DAY), Time(0));
    for (id, at) in [(ids[1], future), (ids[2], past)] {
        scene
            .store
            .enter(Instant::now())
            .unwrap()
            .update(&Entry { at, ..scene.store.entry(id).unwrap() })
            .unwrap();
    }
    for now in [future, Time::now(), past, Time::now(), Time::now()] {
        prune_at(&scene, now);
        assert_eq!(scene.ids(), ids);
    }
    scene.undo().unwrap();
    assert_eq!(["a", "b", "c"].map(|name| scene.has(name)), [false, false, true]);
    // The one that is dated in the future does not hold the others for ever.
    prune_at(&scene, Time::now().plus(15 * DAY));
    assert_eq!(scene.ids(), [0; 0]);
}

#[test]
fn once_a_shred_has_run_no_copy_of_its_target_is_left() {
    let scene = Scene::new();
    fill(&scene, "d", 1);
    scene.write("d/secret", "the first password");
    scene.event(Moment::TurnStart);
    scene.keep_one("d/secret", LossKind::Edit, Why::Persons);
    scene.write("d/secret", "the second password");
    scene.event(Moment::MidTurn);
    let shred = || scene.keep(&[scene.item("d/secret", LossKind::Shred, Why::Persons)], true).answers;
    assert_eq!(shred(), [Err(NoCopy::Shredded)]);
    scene.event(Moment::TurnEnd);
    scene.write("d/secret", "the third password, typed after the shred was declined");
    scene.event(Moment::TurnStart);
    assert!(scene.store_holds(b"first password") && scene.store_holds(b"second password"));
    shred();
    scene.remove("d/secret");
    assert_eq!(scene.event(Moment::TurnEnd).gone, None);
    assert!(!scene.store_holds(b"password"));
    scene.remove("d");
    assert_eq!(obstacles(&scene.undo_path("d").unwrap()), []);
    assert_eq!(tree(&scene.native("d")).len(), 11);
}

#[test]
fn forgetting_a_calls_entry_leaves_no_copy_in_the_turns_checkpoint() {
    for turn_has_ended in [false, true] {
        let scene = Scene::new();
        scene.write("f", "private text");
        scene.event(Moment::TurnStart);
        let id = scene.delete("f");
        if turn_has_ended {
            scene.event(Moment::TurnEnd);
        }
        scene.with(|keeper| keeper.forget_entry(id).unwrap());
        assert!(!scene.store_holds(b"private text"));
    }
}

#[test]
fn forgetting_takes_what_is_named_and_leaves_equal_contents_of_other_paths() {
    let scene = Scene::new();
    [("a", "shared text"), ("b", "shared text"), ("c", "text of its own")]
        .into_iter()
        .for_each(|(name, text)| scene.write(name, text));
    let [_, b, c] = ["a", "b", "c"].map(|name| scene.delete(name));
    assert_eq!(scene.with(|keeper| keeper.forget_paths(&[scene.path("a")]).unwrap()), Forgotten(1));
    assert_eq!(
        scene.with(|keeper| [c, c].map(|id| keeper.forget_entry(id).unwrap())),
        [Some(Forgotten(1)), None]
    );
    assert!(scene.undo_path("a").is_none() && !scene.store_holds(b"of its own"));
    assert_eq!(obstacles(&scene.undo_entry(b)), []);
    scene.event(Moment::TurnStart);
    scene.with(|keeper| keeper.forget_all().unwrap());
    assert!(!scene.store_holds(b"text"));
    assert!(scene.delete("b") > c);
}
