//! What comes back, and what `undo` refuses to do.

use std::time::SystemTime;

use super::*;

#[test]
fn a_folder_comes_back_with_its_bytes_times_and_empty_folders() {
    let scene = Scene::new();
    fill(&scene, "d", 1);
    scene.write("d/empty file", "");
    fs::create_dir_all(scene.native("d/nothing/inside")).unwrap();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::new(1_000_000_000, 123_456_700);
    fs::File::options().write(true).open(scene.native("d/large")).unwrap().set_modified(long_ago).unwrap();
    let before = tree(&scene.native("d"));
    scene.delete("d");
    assert_eq!(obstacles(&scene.undo().unwrap()), []);
    assert_eq!(tree(&scene.native("d")), before);
    assert!(scene.native("d/nothing/inside").is_dir());
    assert_eq!(scene.native("d/large").metadata().unwrap().modified().unwrap(), long_ago);
    assert!(scene.undo().is_none());
}

#[test]
fn enough_files_for_several_threads_all_come_back() {
    let scene = Scene::new();
    (0..1100).for_each(|number| scene.write(&format!("d/{}/{number}", number % 7), number.to_string()));
    let before = tree(&scene.native("d"));
    scene.delete("d");
    assert_eq!(obstacles(&scene.undo().unwrap()), []);
    assert!(tree(&scene.native("d")) == before);
}

#[test]
fn a_read_only_file_comes_back_read_only() {
    let scene = Scene::new();
    scene.write("f", "text");
    let writable = scene.native("f").metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(scene.native("f"), read_only).unwrap();
    scene.keep_one("f", LossKind::Delete, Why::Persons);
    fs::set_permissions(scene.native("f"), writable).unwrap();
    scene.remove("f");
    scene.undo().unwrap();
    assert!(scene.native("f").metadata().unwrap().permissions().readonly());
}

#[test]
fn undo_goes_back_one_loss_at_a_time_and_can_itself_be_undone() {
    let scene = Scene::new();
    scene.write("f", "first");
    for text in ["second", "third"] {
        scene.keep_one("f", LossKind::Edit, Why::Persons);
        scene.write("f", text);
    }
    let replaced = scene.undo().unwrap().replaced_in.unwrap();
    assert_eq!(scene.read("f"), "second");
    scene.undo().unwrap();
    assert_eq!(scene.read("f"), "first");
    assert!(scene.undo().is_none());
    scene.undo_entry(replaced);
    assert_eq!(scene.read("f"), "third");
}

#[test]
fn a_call_that_was_declined_is_skipped_even_if_its_target_changes_later() {
    for (loss, turn_ends) in [(LossKind::Delete, false), (LossKind::Revert, true)] {
        let scene = Scene::new();
        scene.create(&["gone", "spared"]);
        scene.event(Moment::TurnStart);
        scene.delete("gone");
        scene.keep(&[scene.item("spared", loss, Why::Persons)], true);
        if turn_ends {
            scene.event(Moment::TurnEnd);
        }
        if turn_ends || cfg!(unix) {
            scene.write("spared", "the person went on");
        }
        let spared = scene.read("spared");
        scene.undo().unwrap();
        assert_eq!([scene.read("gone"), scene.read("spared")], ["gone\n".to_owned(), spared]);
    }
}

#[test]
fn an_edit_that_the_hosts_own_prompt_stopped_does_not_take_back_the_persons_typing() {
    let scene = Scene::new();
    scene.write("f", "before");
    scene.event(Moment::TurnStart);
    scene.keep_one("f", LossKind::Edit, Why::Persons);
    scene.event(Moment::TurnEnd);
    scene.write("f", "typed by the person");
    assert!(scene.undo().is_none());
}

#[test]
fn newer_work_in_a_restored_folder_stays_and_spared_paths_are_not_copied() {
    let scene = Scene::new();
    scene.create(&["d/old", "d/both", "d/moved out"]);
    let what = What::Path { path: scene.path("d"), spared: vec![scene.path("d/moved out")] };
    scene.keep(&[Item { what, loss: LossKind::Delete, why: Why::Persons }], false);
    fs::rename(scene.native("d"), scene.home.join("trash").to_native()).unwrap();
    scene.write("d/new", "new");
    scene.write("d/both", "newer");
    let replaced = scene.undo().unwrap().replaced_in.unwrap();
    assert_eq!(["d/old", "d/both", "d/new"].map(|name| scene.read(name)), ["d/old\n", "d/both\n", "new"]);
    assert!(!scene.has("d/moved out"));
    scene.undo_entry(replaced);
    assert_eq!([scene.read("d/both"), scene.read("d/old")], ["newer", "d/old\n"]);
}

#[test]
fn a_folder_in_a_files_place_is_left_alone() {
    let scene = Scene::new();
    scene.write("f", "file");
    scene.delete("f");
    scene.write("f/work", "work");
    assert_eq!(obstacles(&scene.undo().unwrap()), [Obstacle::InTheWay]);
    assert_eq!(scene.read("f/work"), "work");
}

#[test]
fn a_path_gets_its_newest_copy_that_differs() {
    let scene = Scene::new();
    scene.write("d/f", "first");
    scene.write("d/other", "untouched since");
    scene.keep_one("d/other", LossKind::Edit, Why::Persons);
    scene.write("d/other", "a wanted edit");
    scene.keep_one("d/f", LossKind::Edit, Why::Persons);
    scene.write("d/f", "second");
    scene.keep_one("d/f", LossKind::Edit, Why::Persons);
    scene.undo_path("d/f").unwrap();
    assert_eq!(scene.read("d/f"), "first");
    scene.create(&["d/a", "d/b"]);
    scene.delete("d/a");
    scene.delete("d/b");
    scene.undo_path("d").unwrap();
    assert_eq!(["d/a", "d/b", "d/other"].map(|name| scene.read(name)), ["d/a\n", "d/b\n", "a wanted edit"]);
    assert!(scene.undo_path("never kept").is_none());
}

#[test]
fn copies_can_go_elsewhere_and_a_trial_writes_nothing() {
    let scene = Scene::new();
    scene.create(&["d/f", "../outside"]);
    let items = ["d", "../outside"].map(|name| scene.item(name, LossKind::Delete, Why::Persons));
    assert_eq!(scene.with(|keeper| keeper.would_keep(&items)), [Ok(()), Ok(())]);
    assert!(!scene.store.folder().exists());
    scene.keep(&items, false);
    ["d", "../outside"].into_iter().for_each(|name| scene.remove(name));
    let (before, elsewhere) = (tree(&scene.home.to_native()), scene.home.join("elsewhere"));
    scene.with(|keeper| {
        let latest = keeper.history().unwrap().latest().unwrap();
        assert_eq!(keeper.would_restore(&latest, Placement::InPlace).steps.len(), 3);
        assert_eq!(tree(&scene.home.to_native()), before);
        assert_eq!(obstacles(&keeper.restore(&latest, Placement::Under(&elsewhere))), []);
    });
    assert_eq!(scene.read("../elsewhere/d/f"), "d/f\n");
    assert_eq!(tree(&elsewhere.to_native()).len(), 2);
    assert!(!scene.has("d") && scene.undo().is_some());
}

#[test]
fn names_that_differ_only_by_case_never_overwrite_each_other() {
    let scene = Scene::new();
    scene.write("d/name", "lower");
    let id = scene.delete("d");
    // As a volume that tells them apart would have given it.
    scene.write("d/NAME", "upper");
    let other = scene.delete("d");
    let both = |history: &History| {
        let mut both = history.whole(history.entry(id)?);
        both.merge(&history.whole(history.entry(other)?));
        Some(both)
    };
    let restored = scene.restore(both).unwrap();
    if tree(&scene.native("d")).len() == 2 {
        assert_eq!([scene.read("d/name"), scene.read("d/NAME")], ["lower", "upper"]);
    } else {
        assert_eq!(
            (scene.read("d/NAME"), obstacles(&restored)),
            ("upper".into(), vec![Obstacle::ChangedMeanwhile])
        );
    }
}

#[test]
fn odd_names_come_back() {
    let scene = Scene::new();
    // The last looks like one of the analysis's own marks.
    #[cfg_attr(not(target_os = "linux"), allow(unused_mut))]
    let mut names: Vec<std::ffi::OsString> =
        ["설명서 (2).md", "-rf", "a'b;c", &"n".repeat(if cfg!(windows) { 100 } else { 255 }), "\u{10FF41}"]
            .map(Into::into)
            .into();
    #[cfg(target_os = "linux")]
    names.extend(
        [b"\xff\xfe latin \xe9".to_vec(), b"line\nbreak\\".to_vec()]
            .map(std::os::unix::ffi::OsStringExt::from_vec),
    );
    fs::create_dir(scene.native("d")).unwrap();
    names.iter().for_each(|name| fs::write(scene.native("d").join(name), name.as_encoded_bytes()).unwrap());
    let before = tree(&scene.native("d"));
    scene.delete("d");
    assert_eq!(obstacles(&scene.undo().unwrap()), []);
    assert_eq!(tree(&scene.native("d")), before);
}

#[test]
fn a_file_that_changes_between_being_kept_and_being_replaced_stays() {
    let scene = Scene::new();
    scene.write("f", "old");
    scene.keep_one("f", LossKind::Replace, Why::Persons);
    scene.write("f", "new");
    let (file, project) = (scene.native("f"), scene.project.to_native());
    scene.store.faults.set(move |_| {
        if fs::read_dir(&project)?.count() > 1 { fs::write(&file, "typed just now") } else { Ok(()) }
    });
    assert_eq!(obstacles(&scene.undo().unwrap()), [Obstacle::ChangedMeanwhile]);
    assert_eq!(tree(&scene.project.to_native()).into_values().collect::<Vec<_>>(), [b"typed just now"]);
}

/// Making a link on Windows takes a privilege.
#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o7777
    }

    #[test]
    fn modes_and_links_come_back_and_the_store_is_private() {
        let scene = Scene::new();
        scene.create(&["d/run", "d/private/key", "../target/theirs"]);
        symlink("../../target", scene.native("d/link")).unwrap();
        symlink("nowhere", scene.native("d/dangling")).unwrap();
        let _socket = std::os::unix::net::UnixListener::bind(scene.native("d/s")).unwrap();
        let modes = [("d/run", 0o755), ("d/private/key", 0o400), ("d/private", 0o700), ("d", 0o750)];
        for (name, mode) in modes {
            fs::set_permissions(scene.native(name), fs::Permissions::from_mode(mode)).unwrap();
        }
        scene.delete("d");
        assert!(!scene.store_holds(b"target/theirs"));
        assert_eq!(obstacles(&scene.undo().unwrap()), []);
        assert_eq!(modes.map(|(name, _)| (name, mode(&scene.native(name)))), modes);
        assert_eq!(fs::read_link(scene.native("d/dangling")).unwrap(), Path::new("nowhere"));
        assert_eq!(fs::read_link(scene.native("d/link")).unwrap(), Path::new("../../target"));
        let mut kept = tree(scene.store.folder()).into_keys().map(|name| scene.store.folder().join(name));
        assert!(kept.all(|file| (mode(&file) | mode(file.parent().unwrap())) & 0o077 == 0));
    }

    #[test]
    fn nothing_is_written_through_a_link_that_was_swapped_in() {
        let scene = Scene::new();
        scene.create(&["above/f", "folder/f", "file", "../victim/f"]);
        let [above, folder, file] = ["above/f", "folder", "file"].map(|name| scene.delete(name));
        scene.remove("above");
        for (link, target) in [("above", "../victim"), ("folder", "../victim"), ("file", "../victim/f")] {
            symlink(target, scene.native(link)).unwrap();
        }
        assert_eq!(obstacles(&scene.undo_entry(above)), [Obstacle::LinkAbove(scene.path("above"))]);
        assert_eq!(obstacles(&scene.undo_entry(folder)), []);
        let link_kept_in = scene.undo_entry(file).replaced_in.unwrap();
        assert_eq!(
            ["folder/f", "file", "../victim/f"].map(|name| scene.read(name)),
            ["folder/f\n", "file\n", "../victim/f\n"]
        );
        scene.undo_entry(link_kept_in);
        assert!(scene.native("file").is_symlink());
    }

    #[test]
    fn a_link_that_stays_because_it_cannot_be_kept_is_not_followed() {
        let mut scene = Scene::new();
        scene.create(&["folder/new", "../victim/f"]);
        scene.delete("folder");
        symlink("../victim", scene.native("folder")).unwrap();
        scene.store.disk_reserve = u64::MAX;
        let expected = [Obstacle::CannotKeep(NoCopy::NoRoom), Obstacle::LinkAbove(scene.path("folder"))];
        assert_eq!(obstacles(&scene.undo().unwrap()), expected);
        assert!(!scene.has("../victim/new"));
    }

    #[test]
    fn a_copy_does_not_change_with_its_original_and_other_hard_links_stay() {
        let scene = Scene::new();
        scene.write("f", "before");
        fs::hard_link(scene.native("f"), scene.native("twin")).unwrap();
        scene.keep_one("f", LossKind::Replace, Why::Persons);
        scene.write("f", "after!");
        scene.undo().unwrap();
        assert_eq!([scene.read("f"), scene.read("twin")], ["before", "after!"]);
    }
}
