//! The tables beside this file come from git 2.47, with `reftable.blockSize=256` so that they span several blocks.
//! The first holds one commit, the tag `v1`, the branches `b10` to `b21` and three stashes.
//! The second deletes `b15`, and the third drops the middle stash.

use std::rc::Rc;

use crate::world::disk::memory::MemoryDisk;
use crate::world::environment::Environment;
use crate::world::git::{Git, GitError, Repository, refs};
use crate::world::path::{AbsPath, Flavor};

const SHA1: [&[u8]; 3] =
    [include_bytes!("sha1-0.ref"), include_bytes!("sha1-1.ref"), include_bytes!("sha1-2.ref")];
const SHA256: [&[u8]; 3] =
    [include_bytes!("sha256-0.ref"), include_bytes!("sha256-1.ref"), include_bytes!("sha256-2.ref")];

fn repository(tables: &[&[u8]]) -> Rc<Repository> {
    let root = AbsPath::posix_root().join("project");
    let mut disk = MemoryDisk::new(Flavor::Posix);
    let mut add = |name: &str, bytes: &[u8]| disk.add_file(&root.join(".git").join(name), bytes);
    add("HEAD", b"ref: refs/heads/.invalid\n");
    add("config", b"[extensions]\nrefStorage = reftable\n");
    add(
        "reftable/tables.list",
        (0..tables.len()).map(|number| format!("{number}\n")).collect::<String>().as_bytes(),
    );
    tables.iter().enumerate().for_each(|(number, table)| add(&format!("reftable/{number}"), table));
    let git = Git::new(Rc::new(disk), &Environment::new(Flavor::Posix, None, |_| None));
    git.repository_at(&root).unwrap().unwrap()
}

#[test]
fn a_newer_table_overrides_an_older() {
    for (tables, commit, stash) in [(SHA1, "98248000", "c3b6af54"), (SHA256, "ff71fca0", "246c05a5")] {
        let repository = repository(&tables);
        let target = |name| {
            refs::resolve(&repository.layout, name).unwrap().map(|id| id.to_hex_with_len(8).to_string())
        };
        for name in ["HEAD", "refs/heads/b10", "refs/heads/b21"] {
            assert_eq!(target(name).as_deref(), Some(commit), "{name}");
        }
        assert_eq!(target("refs/heads/b15"), None);
        // An annotated tag is its own object, which is what has to be put back.
        assert!(target("refs/tags/v1").is_some_and(|tag| tag != commit));
        let listed = repository.references().unwrap();
        assert!(listed.len() == 14 && !listed.contains_key("refs/heads/b15"), "{listed:?}");
        assert_eq!(target("refs/stash").as_deref(), Some(stash));
        assert_eq!(refs::current_branch(&repository.layout), Ok(Some("main".to_owned())));
        let messages = Vec::from_iter(repository.stashes().unwrap().into_iter().map(|stash| stash.message));
        assert_eq!(messages, ["On main: newer", "On main: older"]);
    }
}

#[test]
fn a_damaged_table_is_an_error_or_an_answer() {
    assert!(matches!(repository(&[&SHA1[0][..100]]).reference_target("HEAD"), Err(GitError::Corrupt(_))));
    for at in (0..SHA1[0].len()).step_by(7) {
        let mut damaged = SHA1[0].to_vec();
        damaged[at] ^= 0x81;
        let repository = repository(&[&damaged]);
        for error in
            [repository.reference_target("HEAD").err(), repository.stashes().err()].into_iter().flatten()
        {
            assert!(matches!(error, GitError::Corrupt(_)), "byte {at}: {error}");
        }
    }
}
