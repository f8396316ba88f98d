//! A store of format 1 must always open. The real hook wrote `format-1/`, and it is never to be written again.

use super::*;
use crate::world::path::Flavor;

#[test]
fn a_store_of_format_1_opens_whole() {
    let scene = Scene::new();
    plant(
        scene.store.folder(),
        &tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/keep/tests/format-1")),
    );
    let entries = scene.entries();
    let fates = [
        (3, Fate::Happened),
        (4, Fate::Happened),
        (5, Fate::Declined),
        (7, Fate::Open),
        (8, Fate::Open),
        (9, Fate::Open),
    ];
    assert_eq!(Vec::from_iter(entries.iter().map(|entry| (entry.id, entry.fate))), fates);
    assert!(
        matches!(&entries[0].occasion, Occasion::Call { text, asked: true, .. } if text == "rm -r drafts")
    );
    assert!(matches!(
        [3, 4, 5].map(|at| &entries[at].occasion),
        [Occasion::Checkpoint { .. }, Occasion::Unseen { .. }, Occasion::Undo]
    ));

    let stash = entries[1].git_copies().next().unwrap();
    let blobs = blobs::Blobs::new(&scene.store);
    assert!(matches!(&stash.record, Record::Stash { message, .. } if message.starts_with("WIP on main")));
    assert!(
        stash
            .objects
            .iter()
            .any(|object| object.kind == "blob" && blobs.read(object.contents).unwrap() == b"stashed\n")
    );

    let session = scene.store.session("s1").unwrap();
    assert_eq!(
        (session.turns.len(), session.turn_since, scene.store.tally().unwrap().next_id()),
        (1, None, 10)
    );

    let old_project = AbsPath::parse("/home/dev/project", Flavor::Posix).unwrap();
    scene.with(|keeper| {
        let history = keeper.history().unwrap();
        let mut selection = history.whole(history.entry(3).unwrap());
        ["idea.txt", "todo.txt"]
            .into_iter()
            .for_each(|name| selection.merge(&history.newest_of(&old_project.join(name), false).unwrap()));
        // Making a link on Windows takes a privilege.
        selection.nodes.retain(|_, node| cfg!(unix) || !matches!(node.body, Body::Link { .. }));
        assert_eq!(obstacles(&keeper.restore(&selection, Placement::Under(&scene.project))), []);
        assert_eq!((history.damaged.len(), history.checkpoints()[0].nodes().count()), (0, 2));
    });
    let read = |name| scene.read(&format!("home/dev/project/{name}"));
    assert_eq!(
        ["drafts/9.md", "idea.txt", "todo.txt"].map(read),
        ["draft 9\n", "unseen\n", "still listed\n"]
    );
    assert!(scene.native("home/dev/project/drafts/empty").is_dir());
}

/// The fixture holds only some variants. These are the positions that the format gives to the others.
#[test]
fn every_variant_keeps_its_number() {
    fn number(value: impl serde::Serialize) -> u8 {
        postcard::to_stdvec(&value).unwrap()[0]
    }
    let (path, text) = (AbsPath::posix_root(), String::new);
    assert_eq!(
        [Fate::Open, Fate::Happened, Fate::Declined, Fate::Undone, Fate::Lost].map(number),
        [0, 1, 2, 3, 4]
    );
    assert_eq!(
        [LossKind::Delete, LossKind::Revert, LossKind::Replace, LossKind::Edit, LossKind::Shred].map(number),
        [0, 1, 2, 3, 4]
    );
    assert_eq!([Why::Persons, Why::Agents, Why::InGit, Why::Generated].map(number), [0, 1, 2, 3]);
    assert_eq!(
        [Body::Committed { root: path.clone(), git_dir: path.clone(), blob: text() }, Body::NotCopied]
            .map(number),
        [3, 4]
    );
    let records = [
        Record::Reference { name: text(), target: text() },
        Record::Staged { path, blob: text(), mode: 0 },
        Record::Commits { tips: Vec::new() },
    ];
    assert_eq!(records.map(number), [1, 2, 3]);
}
