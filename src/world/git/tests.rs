use std::fs;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use super::FileState::{Changed, Committed, Ignored, New};
use super::*;
use crate::test_support::repository::Scratch;
use crate::world::disk::memory::MemoryDisk;
use crate::world::disk::real::RealDisk;
use crate::world::path::Flavor;

fn repository(scratch: &Scratch) -> Rc<Repository> {
    scratch.facts().repository_at(&scratch.project).unwrap().unwrap()
}

/// Checks each file's state, prepared for the file itself and for every folder above it.
#[track_caller]
fn check(scratch: &Scratch, expected: &[(&str, FileState)]) {
    for (name, state) in expected {
        let file = scratch.path(name);
        let meta = RealDisk::default().stat(&file).unwrap();
        let found = || scratch.facts().repository_at(&file.parent().unwrap()).unwrap().unwrap();
        let root = found().root().clone();
        for scope in file.ancestors().take_while(|scope| scope.is_within(&root)) {
            assert_eq!(found().status(&scope).unwrap().of(&file, &meta), *state, "{name} in {scope:?}");
        }
    }
}

#[track_caller]
fn check_ignored_as_git(scratch: &Scratch, names: &[&str]) {
    let listed = scratch.git(&format!("check-ignore --no-index {}", names.join(" ")));
    let repository = repository(scratch);
    let is_ignored =
        |name: &&str| repository.is_ignored(&scratch.path(name), scratch.native(name).is_dir()).unwrap();
    assert_eq!(
        names.iter().copied().filter(is_ignored).collect::<Vec<_>>(),
        listed.lines().collect::<Vec<_>>()
    );
}

fn set_modified(scratch: &Scratch, name: &str, time: SystemTime) {
    fs::File::options().write(true).open(scratch.native(name)).unwrap().set_modified(time).unwrap();
}

/// One file in each state that the index can be in.
fn busy(init_options: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.git(&format!("init -b main {init_options}"));
    scratch.create(&[
        "same",
        "src/same",
        "src/edited",
        "src/staged",
        "src/undone",
        "src/dropped",
        "src.c",
        "quiet/a/b",
    ]);
    scratch.write(".gitignore", "*.log\n");
    scratch.commit();
    scratch.create(&["src/new", "src/added", "src/promised", "src/out.log", "src/forced.log"]);
    scratch.write("src/edited", "SRC/EDITED\n");
    scratch.write("src/staged", "other");
    scratch.write("src/undone", "other");
    scratch.git("add -f src/staged src/undone src/added src/forced.log");
    scratch.create(&["src/undone"]);
    scratch.git("add --intent-to-add src/promised");
    scratch.git("rm --cached src/dropped");
    scratch
}

const BUSY: &[(&str, FileState)] = &[
    ("same", Committed),
    ("src.c", Committed),
    ("src/same", Committed),
    ("quiet/a/b", Committed),
    ("src/edited", Changed),
    ("src/staged", Changed),
    ("src/undone", Changed),
    ("src/dropped", Changed),
    ("src/new", New),
    ("src/added", New),
    ("src/promised", New),
    ("src/forced.log", New),
    ("src/out.log", Ignored),
    (".git/HEAD", New),
];

#[test]
fn states_hold_in_every_index_version_and_when_packed() {
    let scratch = busy("");
    for step in ["version", "update-index --index-version 4", "gc", "write-tree", "checkout --detach"] {
        scratch.git(step);
        check(&scratch, BUSY);
    }
}

#[test]
fn states_hold_with_sha256() {
    let scratch = busy("--object-format=sha256");
    check(&scratch, BUSY);
    scratch.git("gc");
    check(&scratch, BUSY);
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let scratch = Scratch::new();
    scratch.git("init");
    scratch.create(&["a", "b"]);
    check(&scratch, &[("a", New)]);
    scratch.git("add a");
    scratch.git("write-tree");
    check(&scratch, &[("a", New), ("b", New)]);
}

#[test]
fn a_soft_reset_leaves_the_index_ahead_of_head() {
    let scratch = Scratch::with_commit(&["d/a", "d/b"]);
    scratch.write("d/a", "second");
    scratch.create(&["d/c"]);
    scratch.commit();
    scratch.git("reset --soft HEAD~");
    check(&scratch, &[("d/a", Changed), ("d/b", Committed), ("d/c", New)]);
}

#[test]
fn tracking_goes_by_whole_names() {
    let scratch = Scratch::with_commit(&["src/a/b", "src.c", "src-x/c", "build.rs"]);
    let repository = repository(&scratch);
    for (name, tracked) in [
        ("", true),
        ("src", true),
        ("src/a/b", true),
        ("sr", false),
        ("build", false),
        ("SRC", cfg!(any(windows, target_os = "macos"))),
    ] {
        assert_eq!(repository.tracks(&scratch.path(name)), Ok(tracked), "{name}");
    }
    assert_eq!(repository.tracks(&scratch.home), Err(GitError::Outside(scratch.home.clone())));
}

#[test]
fn ignore_rules_nest_as_gits_do() {
    let scratch = Scratch::with_commit(&[]);
    scratch.write("../.config/git/ignore", "*.user\n*.both\n");
    scratch.write(".git/info/exclude", "*.local\n!*.both\n");
    scratch.write(".gitignore", "\u{feff}*.log\r\n!keep.log\nout/\n/top\ndocs/*.md\n**/deep/**\n!out/back\n!a.user\nopen/*\n!open/in\n");
    scratch.write("sub/.gitignore", "!*.log\n/here\nkeep.log\n");
    scratch.write("out/.gitignore", "!*\n");
    let names = [
        "a.log",
        "keep.log",
        "sub/a.log",
        "sub/keep.log",
        "out/back",
        "sub/out",
        "top",
        "sub/top",
        "here",
        "sub/here",
        "sub/x/here",
        "docs/a.md",
        "docs/x/a.md",
        "x/deep/y/z",
        "a.user",
        "b.user",
        "a.local",
        "a.both",
        "open/in/a",
        "open/shut/a",
    ];
    scratch.create(&names);
    check_ignored_as_git(&scratch, &[&names[..], &["out", "x/deep", "open", "A.LOG"]].concat());
    scratch.git("config core.ignorecase true");
    check_ignored_as_git(&scratch, &["A.LOG", "OUT/a", "KEEP.log"]);
}

#[test]
fn included_settings_name_the_users_rules() {
    let scratch = Scratch::with_commit(&[]);
    scratch.git("remote add origin https://example.com/team/a.git");
    scratch.write("../settings/more", "[core]\nexcludesFile = ~/rules\n");
    scratch.write("../rules", "*.mine\n");
    scratch.write("../.config/git/ignore", "*.usual\n");
    let conditions = [
        "gitdir:~/project/",
        "gitdir:project/.git",
        "gitdir:./project/",
        "gitdir:~/other/",
        "gitdir/i:PROJECT/",
        "gitdir:PROJECT/",
        "onbranch:ma*",
        "onbranch:fix/",
        "hasconfig:remote.*.url:https://example.com/team/**",
        "hasconfig:remote.*.url:ssh://**",
    ];
    let headers = conditions.map(|condition| format!("includeIf \"{condition}\""));
    for header in headers.iter().map(String::as_str).chain(["include"]) {
        scratch.write("../.gitconfig", format!("[{header}]\npath = settings/more\n"));
        check_ignored_as_git(&scratch, &["a.mine", "a.usual"]);
    }
    scratch.write("../.gitconfig", "[include]\npath = .gitconfig\n");
    assert!(matches!(repository(&scratch).is_ignored(&scratch.path("a"), false), Err(GitError::Corrupt(_))));
}

#[test]
fn a_linked_worktree_has_its_own_head_and_index() {
    let scratch = Scratch::with_commit(&["a", "b"]);
    scratch.write(".git/info/exclude", "*.local\n");
    scratch.git("worktree add ../linked");
    scratch.create(&["../linked/c", "../linked/x.local"]);
    scratch.git("-C ../linked add c");
    scratch.git("-C ../linked commit -m c");
    scratch.write("../linked/b", "edited");
    check(
        &scratch,
        &[
            ("../linked/a", Committed),
            ("../linked/b", Changed),
            ("../linked/c", Committed),
            ("../linked/x.local", Ignored),
            ("b", Committed),
        ],
    );
    let linked = scratch.facts().repository_at(&scratch.path("../linked")).unwrap().unwrap();
    assert!(linked.is_linked_worktree() && !repository(&scratch).is_linked_worktree());
    assert_eq!(linked.common_dir(), &scratch.path(".git"));
}

#[test]
fn a_submodule_answers_for_itself_and_its_parent_cannot_tell() {
    let scratch = Scratch::with_commit(&["a"]);
    scratch.git("clone --shared . ../library");
    check(&scratch, &[("../library/a", Committed)]);
    scratch.git("submodule add ../library vendor/library");
    scratch.commit();
    check(&scratch, &[("vendor/library/a", Committed)]);
    let file = scratch.path("vendor/library/a");
    let status = repository(&scratch).status(&scratch.path("vendor")).unwrap();
    assert_eq!(status.of(&file, &RealDisk::default().stat(&file).unwrap()), Changed);
    assert!(
        !scratch
            .facts()
            .repository_at(&scratch.path("vendor/library"))
            .unwrap()
            .unwrap()
            .is_linked_worktree()
    );
}

#[test]
fn only_a_real_git_folder_makes_a_work_tree() {
    let scratch = Scratch::with_commit(&["a"]);
    scratch.create(&["fake/.git/notes"]);
    scratch.write("lost/.git", "gitdir: ../nowhere\n");
    let git = scratch.facts();
    assert_eq!(git.repository_at(&scratch.path("fake")).unwrap().unwrap().root(), &scratch.project);
    assert!(git.repository_at(&scratch.path("lost")).is_err());
    assert!(git.repository_rooted_at(&scratch.home).unwrap().is_none());
    scratch.git("config core.worktree ../fake");
    assert!(matches!(repository(&scratch).tracks(&scratch.path("a")), Err(GitError::Unsupported(_))));
}

#[test]
fn flags_that_blind_git_are_not_trusted() {
    let scratch = Scratch::with_commit(&["assumed", "skipped", "assumed-same", "skipped-same"]);
    scratch.git("update-index --assume-unchanged assumed assumed-same");
    scratch.git("update-index --skip-worktree skipped skipped-same");
    scratch.write("assumed", "ASSUMED\n");
    scratch.write("skipped", "SKIPPED\n");
    assert_eq!(scratch.git("status --porcelain"), "");
    check(
        &scratch,
        &[
            ("assumed", Changed),
            ("skipped", Changed),
            ("assumed-same", Committed),
            ("skipped-same", Committed),
        ],
    );
}

#[test]
fn times_prove_nothing_for_a_file_written_with_the_index() {
    let scratch = Scratch::with_commit(&["a"]);
    let file = scratch.path("a");
    let recorded = RealDisk::default().stat(&file).unwrap();
    scratch.write("a", "b\n");
    // The recorded times stand for a second write within the same instant.
    for (index_is_later_by, state) in [(0, Changed), (1, Committed)] {
        set_modified(&scratch, ".git/index", recorded.modified + Duration::from_secs(index_is_later_by));
        assert_eq!(repository(&scratch).status(&file).unwrap().of(&file, &recorded), state);
    }
}

#[test]
fn a_conflict_is_never_committed() {
    let scratch = Scratch::with_commit(&["a", "b"]);
    for (step, text) in [("checkout -b other", "theirs"), ("checkout main", "ours")] {
        scratch.git(step);
        scratch.write("a", text);
        scratch.commit();
    }
    assert_eq!(scratch.try_git("merge other"), None);
    check(&scratch, &[("a", Changed), ("b", Committed)]);
    scratch.write("a", "ours");
    check(&scratch, &[("a", Changed)]);
}

#[test]
fn line_endings_convert_as_gits_do() {
    let rules = "[attr]plain text\n*.text text\n*.auto text=auto\n*.eol eol=crlf\n*.off -text\n*.bin text binary\n*.macro plain\n*.old crlf\n";
    let kinds = ["text", "auto", "eol", "off", "bin", "macro", "old", "none"];
    let names =
        kinds.iter().flat_map(|kind| ["words", "zero", "sub/words"].map(|stem| format!("{stem}.{kind}")));
    let names: Vec<String> = names.collect();
    let text = |name: &str| if name.starts_with("zero") { "a\0\nb\n" } else { "a\nb\n" };
    let scratch = Scratch::with_commit(&[]);
    scratch.write(".gitattributes", rules);
    scratch.write("sub/.gitattributes", "*.text !text\n*.off text\n");
    names.iter().for_each(|name| scratch.write(name, text(name)));
    scratch.commit();
    names.iter().for_each(|name| scratch.write(name, text(name).replace('\n', "\r\n")));
    for autocrlf in ["false", "true", "input"] {
        scratch.git(&format!("config core.autocrlf {autocrlf}"));
        let changed = scratch.git("diff --numstat");
        let state =
            |name: &String| if changed.contains(&format!("\t{name}\n")) { Changed } else { Committed };
        let expected: Vec<_> = names.iter().map(|name| (name.as_str(), state(name))).collect();
        assert!(expected.contains(&("words.off", Changed)) && expected.contains(&("words.text", Committed)));
        check(&scratch, &expected);
    }
}

#[test]
fn a_filtered_file_counts_as_changed() {
    let scratch = Scratch::with_commit(&["a.ipynb", "b.ipynb", "a.c"]);
    scratch.write(".git/info/attributes", "*.ipynb filter=strip\nb.ipynb -filter\n");
    check(&scratch, &[("a.ipynb", Changed), ("b.ipynb", Committed), ("a.c", Committed)]);
}

#[cfg(unix)]
#[test]
fn links_and_modes_count() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::with_commit(&["tool", "rules"]);
    for link in ["kept", "moved", "flattened", ".gitignore"] {
        symlink("rules", scratch.native(link)).unwrap();
    }
    scratch.commit();
    fs::remove_file(scratch.native("moved")).unwrap();
    symlink("RULES", scratch.native("moved")).unwrap();
    fs::remove_file(scratch.native("flattened")).unwrap();
    scratch.write("flattened", "rules");
    fs::set_permissions(scratch.native("tool"), fs::Permissions::from_mode(0o755)).unwrap();
    check(&scratch, &[("kept", Committed), ("moved", Changed), ("flattened", Changed), ("tool", Changed)]);
    assert_eq!(repository(&scratch).is_ignored(&scratch.path("rules"), false), Ok(false));
    scratch.git("config core.filemode false");
    scratch.git("config core.symlinks false");
    check(&scratch, &[("flattened", Committed), ("tool", Committed)]);
}

#[test]
fn a_sparse_index_cannot_tell_of_what_it_leaves_out() {
    let scratch = Scratch::with_commit(&["in/a", "out/b"]);
    scratch.git("sparse-checkout set --sparse-index in");
    scratch.write("out/b", "edited");
    check(&scratch, &[("in/a", Committed), ("out/b", Changed)]);
    assert_eq!(repository(&scratch).tracks(&scratch.path("out/b")), Ok(true));
}

#[test]
fn a_split_index_is_read_with_its_shared_part() {
    for version in [2, 4] {
        let scratch = Scratch::with_commit(&["dropped", "same", "staged", "z/edited"]);
        // Enough for whole words of the bitmaps to be all set, and others all clear.
        (0..300).for_each(|number| scratch.write(&format!("many/{}/{number}", number % 2), ""));
        scratch.commit();
        scratch.git("config splitIndex.maxPercentChange 100");
        scratch.git(&format!("update-index --index-version {version} --split-index"));
        ["added", "staged", "z/edited"].iter().for_each(|name| scratch.write(name, "work"));
        scratch.git("add added staged");
        scratch.git("rm -r --cached dropped many/1");
        let status = repository(&scratch).status(&scratch.project).unwrap();
        let entries = status
            .tracked(b"")
            .filter_map(|file| Some(format!("{} {}\n", file.entry?.version.id, file.name)));
        let real = scratch.git("ls-files --stage").replace("100644 ", "").replace(" 0\t", " ");
        assert_eq!(String::from_iter(entries), real);
        check(&scratch, &[("same", Committed), ("staged", Changed), ("z/edited", Changed), ("added", New)]);
    }
}

#[test]
fn formats_that_are_not_read_are_errors() {
    let scratch = Scratch::with_commit(&["a"]);
    scratch.git("config extensions.refStorage other");
    assert_eq!(
        repository(&scratch).status(&scratch.project).err(),
        Some(GitError::Unsupported("an unknown store of references"))
    );
}

#[test]
fn a_large_index_is_read_in_parts() {
    let scratch = Scratch::with_commit(&["first", "m/kept", "m/edited", "z/last"]);
    let blob = scratch.git("rev-parse HEAD:first");
    for folder in 0..10 {
        let entry = |file| format!("--cacheinfo 100644,{},n{folder}/{file}", blob.trim());
        scratch.git(&format!("update-index --add {}", (0..300).map(entry).collect::<Vec<_>>().join(" ")));
    }
    scratch.git("commit -m many");
    scratch.write("m/edited", "other");
    for version in [2, 4] {
        scratch.git(&format!("update-index --index-version {version}"));
        check(
            &scratch,
            &[("first", Committed), ("m/kept", Committed), ("m/edited", Changed), ("z/last", Committed)],
        );
        let repository = repository(&scratch);
        for folder in 0..12 {
            assert_eq!(repository.tracks(&scratch.path(&format!("n{folder}/299"))), Ok(folder < 10));
        }
    }
}

#[test]
fn revisions_resolve_as_gits_do() {
    let scratch = Scratch::with_commit(&["a"]);
    for step in [
        "tag -a v1 -m v1",
        "checkout -b fix/one",
        "commit --allow-empty -m two",
        "checkout main",
        "merge --no-ff fix/one",
        "remote add origin .",
        "fetch origin",
        "branch -u origin/fix/one",
        "remote set-head origin main",
    ] {
        scratch.git(step);
    }
    let full = scratch.git("rev-parse fix/one");
    let short = scratch.git("rev-parse --short fix/one");
    let revisions = [
        "HEAD",
        "@",
        "HEAD~",
        "HEAD^2",
        "HEAD^2~1",
        "HEAD^0",
        "HEAD~2",
        "main^^",
        "v1",
        "v1^{commit}",
        "fix/one",
        "fix",
        "heads/main",
        "origin",
        "origin/main",
        "@{u}",
        "main@{upstream}~",
        "ORIG_HEAD",
        "FETCH_HEAD",
        "HEAD@{1}",
        "@{-1}",
        "config",
        "../config",
        ".",
        "a",
        full.trim(),
        short.trim(),
    ];
    for step in ["version", "gc"] {
        scratch.git(step);
        for revision in revisions {
            let ours =
                repository(&scratch).commit(revision).unwrap().map(|commit| format!("{}\n", commit.id));
            assert_eq!(
                ours,
                scratch.try_git(&format!("rev-parse --verify {revision}^{{commit}}")),
                "{revision}"
            );
        }
    }
}

#[test]
fn stashes_are_listed_newest_first() {
    let scratch = Scratch::with_commit(&["a"]);
    for message in ["older", "dropped", "newer"] {
        scratch.write("a", message);
        scratch.git(&format!("stash -m {message}"));
    }
    scratch.git("stash drop 1");
    let messages =
        Vec::from_iter(repository(&scratch).stashes().unwrap().into_iter().map(|stash| stash.message));
    assert_eq!(messages, ["On main: newer", "On main: older"]);
}

fn copy_into(disk: &mut MemoryDisk, from: &std::path::Path, to: &AbsPath) {
    for entry in fs::read_dir(from).unwrap().map(|entry| entry.unwrap()) {
        let copy = to.join(entry.file_name().to_str().unwrap());
        match fs::read(entry.path()) {
            Ok(bytes) => disk.add_file(&copy, bytes),
            Err(_) => copy_into(disk, &entry.path(), &copy),
        }
    }
}

/// A copy of the repository on a Windows drive, and its root there.
fn on_windows(scratch: &Scratch) -> (MemoryDisk, AbsPath) {
    let root = AbsPath::drive('C').join("Users/dev/project");
    let mut disk = MemoryDisk::new(Flavor::Windows);
    copy_into(&mut disk, &scratch.project.to_native(), &root);
    (disk, root)
}

fn state_in(disk: &MemoryDisk, file: &AbsPath) -> Result<FileState> {
    let git = Git::new(Rc::new(disk.clone()), &Environment::new(Flavor::Windows, None, |_| None));
    let repository = git.repository_at(&file.parent().unwrap())?.unwrap();
    Ok(repository.status(file)?.of(file, &disk.stat(file).unwrap()))
}

#[test]
fn a_repository_on_windows_ignores_case() {
    let scratch = busy("");
    scratch.git("config core.ignorecase true");
    let (disk, root) = on_windows(&scratch);
    for (name, state) in BUSY {
        assert_eq!(state_in(&disk, &root.join(name)), Ok(*state), "{name}");
        assert_eq!(state_in(&disk, &root.join(&name.to_uppercase())), Ok(*state), "{name}");
    }
}

#[test]
fn a_damaged_index_never_makes_a_changed_file_committed() {
    let scratch = Scratch::with_commit(&["d/a", "d/b"]);
    scratch.write("d/a", "D/A\n");
    let (mut disk, root) = on_windows(&scratch);
    for version in [2, 4] {
        scratch.git(&format!("update-index --index-version {version}"));
        let index = fs::read(scratch.native(".git/index")).unwrap();
        let mut state_with = |index: &[u8]| {
            disk.add_file(&root.join(".git/index"), index);
            state_in(&disk, &root.join("d/a"))
        };
        assert_eq!(state_with(&index), Ok(Changed));
        assert_eq!(state_with(&index[..70]), Err(GitError::Corrupt(root.join(".git/index"))));
        for at in 0..index.len() {
            assert_ne!(state_with(&index[..at]), Ok(Committed));
            let mut damaged = index.clone();
            damaged[at] ^= 0xFF;
            assert_ne!(state_with(&damaged), Ok(Committed));
        }
    }
}

#[test]
fn a_file_has_its_committed_version_whatever_is_staged() {
    let scratch = Scratch::with_commit(&["d/a"]);
    scratch.write("d/a", "staged");
    scratch.git("add d/a");
    scratch.write("d/a", "on disk");
    let repository = repository(&scratch);
    let committed = |name| repository.committed_bytes(&scratch.path(name)).unwrap();
    assert_eq!(committed("d/a"), Some(b"d/a\n".to_vec()));
    assert_eq!(["d", "d/a/b", "new"].map(committed), [None, None, None]);
}

/// Linux keeps the two spellings apart, so the decomposed file stands in for a Mac's volume.
#[cfg(target_os = "linux")]
#[test]
fn a_decomposed_name_is_the_one_that_git_composed() {
    let (composed, decomposed) = ("caf\u{e9}", "cafe\u{301}");
    let scratch = Scratch::with_commit(&[composed]);
    std::fs::rename(scratch.native(composed), scratch.native(decomposed)).unwrap();
    let file = scratch.path(decomposed);
    let state = || {
        let mut environment = scratch.environment();
        environment.tools = crate::world::environment::Tools::Bsd;
        let git = crate::world::git::Git::new(Rc::new(RealDisk::default()), &environment);
        let status = git.repository_at(&scratch.project).unwrap().unwrap().status(&file).unwrap();
        status.of(&file, &RealDisk::default().stat(&file).unwrap())
    };
    assert_eq!(state(), FileState::New);
    scratch.git("config core.precomposeunicode true");
    assert_eq!(state(), FileState::Committed);
}
