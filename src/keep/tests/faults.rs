//! Kills, a full disk, damage, and many writers at once.

use std::sync::Arc;
use std::time::Instant;

use super::*;
use crate::keep::files::Time;

type Tree = BTreeMap<PathBuf, Vec<u8>>;

/// What a kill before each step would leave in the home folder, which holds the project and the store.
fn kills(scene: &Scene, act: impl FnOnce()) -> Vec<Tree> {
    let (states, home) = (Arc::new(Mutex::new(Vec::new())), scene.home.to_native());
    let seen = Arc::clone(&states);
    scene.store.faults.set(move |_| {
        seen.lock().unwrap().push(tree(&home));
        Ok(())
    });
    act();
    scene.store.faults.clear();
    let mut states = std::mem::take(&mut *states.lock().unwrap());
    states.push(tree(&scene.home.to_native()));
    states.dedup();
    assert!(states.len() > 3);
    states
}

fn prune(scene: &Scene) {
    scene.with(|keeper| {
        keeper.prune(scene.store.enter_alone(Instant::now()).unwrap(), None, Time::now()).unwrap()
    });
}

/// Everything that is named has its contents.
#[track_caller]
fn assert_sound(scene: &Scene) {
    let holdings = scene.store.holdings().unwrap();
    assert!(holdings.damaged.is_empty());
    let blobs = blobs::Blobs::new(&scene.store);
    let listed = holdings.listings.iter().flat_map(entry::Listing::contents);
    for (hash, size) in holdings.entries.iter().flat_map(Entry::contents).chain(listed) {
        assert_eq!(blobs.read(hash).unwrap().len() as u64, size);
    }
}

#[test]
fn a_kill_while_keeping_leaves_the_entry_whole_or_absent_and_pruning_tidies_up() {
    let scene = Scene::new();
    fill(&scene, "d", 1);
    let files = tree(&scene.native("d"));
    for state in kills(&scene, || _ = scene.keep_one("d", LossKind::Delete, Why::Persons)) {
        plant(&scene.home.to_native(), &state);
        assert_sound(&scene);
        assert!(scene.entries().iter().all(|entry| entry.contents().count() == files.len()));
        prune(&scene);
        assert!(!scene.entries().is_empty() || scene.store.size() == 0);
        scene.delete("d");
        scene.undo().unwrap();
        assert_eq!(tree(&scene.native("d")), files);
    }
}

#[test]
fn a_kill_during_a_checkpoint_loses_no_earlier_version() {
    let scene = Scene::new();
    fill(&scene, "d", 1);
    let first = tree(&scene.native("d"));
    scene.event(Moment::TurnStart);
    fill(&scene, "d", 2);
    for state in kills(&scene, || _ = scene.event(Moment::TurnEnd)) {
        plant(&scene.home.to_native(), &state);
        prune(&scene);
        assert_sound(&scene);
        scene.undo_path("d").unwrap();
        assert!(tree(&scene.native("d")) == first);
    }
}

#[test]
fn a_kill_while_forgetting_spares_the_rest() {
    let scene = Scene::new();
    fill(&scene, "d", 1);
    scene.delete("d");
    for state in
        kills(&scene, || _ = scene.with(|keeper| keeper.forget_paths(&[scene.path("d/sub/3")]).unwrap()))
    {
        plant(&scene.home.to_native(), &state);
        assert_sound(&scene);
        assert_eq!(obstacles(&scene.undo().unwrap()), []);
        assert!(tree(&scene.native("d")).len() >= 10);
    }
}

#[test]
fn a_kill_during_undo_leaves_both_versions_within_reach() {
    let scene = Scene::new();
    scene.write("f", "old version");
    let id = scene.keep_one("f", LossKind::Replace, Why::Persons);
    scene.write("f", "newer version");
    for state in kills(&scene, || _ = scene.undo()) {
        plant(&scene.home.to_native(), &state);
        assert_sound(&scene);
        if scene.read("f") != "newer version" {
            assert_eq!(scene.read("f"), "old version");
            scene.undo_entry(*scene.ids().last().unwrap());
            assert_eq!(scene.read("f"), "newer version");
        }
        scene.undo_entry(id);
        assert_eq!(scene.read("f"), "old version");
    }
}

/// Makes the store's writes fail from one step on, or at that step alone. Gives whether it was reached.
fn fail_at(scene: &Scene, step: usize, lasts: bool) -> impl Fn() -> bool + use<> {
    let count = Arc::new(Mutex::new(0));
    let shared = Arc::clone(&count);
    scene.store.faults.set(move |_| {
        let mut count = shared.lock().unwrap();
        *count += 1;
        if *count == step || lasts && *count > step { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    });
    move || *count.lock().unwrap() >= step
}

#[test]
fn a_disk_that_fills_up_at_any_step_is_never_reported_as_a_copy() {
    for lasts in [true, false] {
        for step in 1.. {
            let scene = Scene::new();
            fill(&scene, "d", 1);
            scene.write("f", "one file");
            let before = tree(&scene.project.to_native());
            let was_reached = fail_at(&scene, step, lasts);
            let kept =
                scene.keep(&["f", "d"].map(|name| scene.item(name, LossKind::Delete, Why::Persons)), false);
            scene.store.faults.clear();
            assert_sound(&scene);
            ["f", "d"].into_iter().for_each(|name| scene.remove(name));
            scene.undo();
            let after = tree(&scene.project.to_native());
            for (name, answer) in ["f", "d"].into_iter().zip(&kept.answers) {
                let is_back = before
                    .iter()
                    .filter(|(path, _)| path.starts_with(name))
                    .all(|(path, bytes)| after.get(path) == Some(bytes));
                assert_eq!(*answer, if is_back { Ok(()) } else { Err(NoCopy::NoRoom) }, "step {step}");
            }
            if !was_reached() {
                break;
            }
        }
    }
}

#[test]
fn on_a_full_disk_undo_replaces_nothing_that_it_could_not_keep() {
    for step in 1.. {
        let scene = Scene::new();
        scene.write("f", "old version");
        scene.keep_one("f", LossKind::Replace, Why::Persons);
        scene.write("f", "newer version");
        let was_reached = fail_at(&scene, step, false);
        let restored = scene.undo().unwrap();
        scene.store.faults.clear();
        assert_eq!(obstacles(&restored).is_empty(), scene.read("f") == "old version");
        if obstacles(&restored).is_empty() {
            scene.undo_entry(restored.replaced_in.unwrap());
        }
        assert_eq!(tree(&scene.project.to_native()).into_values().collect::<Vec<_>>(), [b"newer version"]);
        if !was_reached() {
            break;
        }
    }
}

#[test]
fn damage_to_any_file_of_the_store_never_restores_wrong_bytes() {
    let scene = Scene::new();
    fill(&scene, "d", 1);
    let files = tree(&scene.native("d"));
    scene.delete("d");
    let sound = tree(scene.store.folder());
    let damages: [fn(&mut Vec<u8>); 5] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes[0] ^= 1,
        |bytes| *bytes.iter_mut().rev().nth(30).unwrap() ^= 1,
        |bytes| *bytes.last_mut().unwrap() ^= 0x80,
    ];
    for (name, damage) in sound
        .iter()
        .filter(|(_, bytes)| bytes.len() > 30)
        .flat_map(|(name, _)| damages.map(|damage| (name, damage)))
    {
        let mut damaged = sound.clone();
        damage(damaged.get_mut(name).unwrap());
        plant(scene.store.folder(), &damaged);
        let is_reported = match scene.undo() {
            Some(restored) => obstacles(&restored).contains(&Obstacle::Damaged),
            None => scene.with(|keeper| keeper.history().unwrap().damaged.len() == 1),
        };
        let back = tree(&scene.native("d"));
        assert!(back.iter().all(|(name, bytes)| files[name] == *bytes), "{name:?}");
        assert_eq!(is_reported, back != files, "{name:?}");
        // Damaged contents must not pass for a copy of the same bytes.
        plant(&scene.native("d"), &files);
        let id = scene.delete("d");
        assert_eq!(obstacles(&scene.undo_entry(id)), [], "{name:?}");
        scene.remove("d");
    }
}

#[test]
fn a_copy_that_a_power_cut_left_empty_is_made_again() {
    let scene = Scene::new();
    scene.write("f", "unchanged for days");
    scene.event(Moment::TurnStart);
    fs::write(scene.store.list(Part::Blobs).unwrap()[0].path(), "").unwrap();
    prune(&scene);
    scene.event(Moment::TurnEnd);
    assert!(scene.store_holds(b"unchanged for days"));
}

#[test]
fn fifty_writers_at_once_each_get_an_entry_while_the_store_is_pruned() {
    let scene = Scene::new();
    let names: Vec<_> = (0..50).map(|number| format!("f{number}")).collect();
    // Equal contents make them race for the same file.
    names.iter().enumerate().for_each(|(number, name)| scene.write(name, noise(number as u64 % 5, 5000)));
    let before = tree(&scene.project.to_native());
    let start = std::sync::Barrier::new(names.len());
    std::thread::scope(|scope| {
        for name in &names {
            scope.spawn(|| {
                start.wait();
                scene.delete(name);
                if let Ok(alone) = scene.store.enter_alone(Instant::now()) {
                    scene.with(|keeper| keeper.prune(alone, None, Time::now()).unwrap());
                }
            });
        }
    });
    assert_eq!((scene.ids().len(), scene.store.list(Part::Blobs).unwrap().len()), (50, 5));
    scene.ids().into_iter().for_each(|id| _ = scene.undo_entry(id));
    assert_eq!(tree(&scene.project.to_native()), before);
}

#[test]
fn a_ledger_that_lost_its_end_gives_no_id_twice() {
    let scene = Scene::new();
    scene.create(&["a", "b", "c"]);
    let first = scene.delete("a");
    let ledger = scene.store.folder().join("v1/ledger");
    let early = fs::read(&ledger).unwrap();
    let second = scene.delete("b");
    fs::write(&ledger, early).unwrap();
    let third = scene.delete("c");
    assert!(first < second && second < third);
    assert_eq!(scene.ids().len(), 3);
}
