//! Real git is the oracle: a command is predicted on a scratch repository, then run there.

mod history;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::rc::Rc;

use crate::effect::{EffectKind, Exit, GitRecord, Site, Source};
use crate::machine::code::{Code, Launcher};
use crate::machine::{Analysis, Changes, Context, Process};
use crate::programs::has_delete_word;
use crate::test_support::repository::Scratch;
use crate::world::World;
use crate::world::disk::real::RealDisk;

struct NoShell;

impl Launcher for NoShell {
    fn launch(&self, _: &mut Process, code: &Code, _: &Rc<Source>) -> Exit {
        panic!("no shell is needed for {}", code.text)
    }
}

/// The effects and the last output of git commands, each of which is run whatever the one before did.
fn evaluate(scratch: &Scratch, commands: &[&str]) -> (Vec<EffectKind>, String) {
    let world = World::new(scratch.environment(), Rc::new(RealDisk::default()));
    let analysis = Analysis::new(&world, has_delete_word);
    let context = Context {
        output_wanted: true,
        ..Context::first(Site::whole(&Source::command("git".into())), scratch.project.as_str().into())
    };
    let mut process =
        Process { analysis: &analysis, launcher: &NoShell, changes: &mut Changes::default(), context };
    let outputs =
        commands.iter().map(|command| super::git(&mut process, &shlex::split(command).unwrap()).output);
    let output = outputs.collect::<Vec<_>>().pop().unwrap_or_default().text.to_string();
    (analysis.finish().effects.into_iter().map(|effect| effect.kind).collect(), output)
}

/// Every file at or below a path, with its text. Git's own are left out.
fn files_below(path: &Path, into: &mut BTreeMap<String, String>) {
    match fs::read_dir(path) {
        _ if path.ends_with(".git") => {}
        Ok(entries) => entries.for_each(|entry| files_below(&entry.unwrap().path(), into)),
        Err(_) => {
            drop(into.insert(path.to_str().unwrap().to_owned(), fs::read_to_string(path).unwrap_or_default()))
        }
    }
}

fn files(scratch: &Scratch, name: &str) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    files_below(&scratch.native(name), &mut files);
    let root = scratch.project.spelled();
    files
        .into_iter()
        .map(|(path, text)| {
            (path.replace(&root, "").trim_start_matches(['/', '\\']).replace('\\', "/"), text)
        })
        .collect()
}

/// The files that are predicted to be lost, and the messages of the stashes.
fn predicted(scratch: &Scratch, commands: &[&str]) -> BTreeSet<String> {
    let name = |loss: crate::effect::Loss| loss.origin.unwrap().below(&scratch.project).unwrap().to_owned();
    let lost = |effect| match effect {
        EffectKind::Delete(loss) => files(scratch, &name(loss)).into_keys().collect(),
        EffectKind::Revert(loss) => vec![name(loss)],
        EffectKind::DropFromGit { record, .. } | EffectKind::Unstage { record, .. } => match record {
            GitRecord::Stash { message, .. } => vec![message],
            GitRecord::Staged { path, .. } => vec![path.below(&scratch.project).unwrap().to_owned()],
            GitRecord::Commits { count, .. } => vec![format!("{count} commits")],
            GitRecord::Reference { .. } => Vec::new(),
        },
        EffectKind::Replace(loss) => vec![name(loss)],
        EffectKind::Edit(_) | EffectKind::MayLoseUnseen | EffectKind::MoveAway { .. } => Vec::new(),
        other if other.may_lose_something() => vec![format!("{other:?}")],
        _ => Vec::new(),
    };
    evaluate(scratch, commands).0.into_iter().flat_map(lost).collect()
}

#[track_caller]
fn check(scratch: &Scratch, commands: &[&str], expected: &[&str]) {
    assert_eq!(Vec::from_iter(predicted(scratch, commands)), expected, "{commands:?}");
}

/// A seeded source of choices. `FORESTALL_GIT_SEEDS` asks for more rounds than the usual few.
struct Dice(u64);

impl Dice {
    fn for_each_seed(usual: u64) -> impl Iterator<Item = (u64, Self)> {
        let count = std::env::var("FORESTALL_GIT_SEEDS").map_or(usual, |count| count.parse().unwrap());
        (0..count).map(|seed| (seed, Self(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15))))
    }

    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    fn pick<'t>(&mut self, from: &[&'t str]) -> &'t str {
        from[self.below(from.len())]
    }

    fn several(&mut self, most: usize, from: &[&str], separator: &str) -> String {
        (0..self.below(most + 1)).map(|_| self.pick(from)).collect::<Vec<_>>().join(separator)
    }

    fn file(&mut self) -> String {
        let folders = self.several(3, &["a/", "ab/", "b/", "out/"], "");
        folders + self.pick(&["x.c", "y.c", "x.log", "keep.log", "z"])
    }
}

fn generated_tree(dice: &mut Dice) -> Scratch {
    const RULES: &[&str] = &["*.log", "!keep.log", "out/", "/b", "a/*", "!a/ab", "z", "**/b/*.c", "!out"];
    let scratch = Scratch::new();
    scratch.git("init");
    (0..dice.below(5)).for_each(|_| scratch.create(&[&dice.file()]));
    scratch.git("add .");
    (0..16).for_each(|_| scratch.create(&[&dice.file()]));
    for folder in ["", "a/"] {
        scratch.write(&format!("{folder}.gitignore"), dice.several(4, RULES, "\n"));
    }
    scratch
}

fn generated_paths(dice: &mut Dice) -> String {
    const PATHS: &[&str] = &[
        ".",
        "a",
        "a/",
        "ab",
        "b",
        "out",
        "out/a/z",
        "a/b",
        "a/out/x.c",
        "x.c",
        "'*.c'",
        "'*.log'",
        "'a*'",
        "'a/*'",
        "'*/z'",
        "'a/b*/x.*'",
        ":!a",
        "':!*.c'",
        ":!b/z",
        ":/b",
        "':(glob)**/z'",
        "':(glob)*/*.c'",
        "':(icase)OUT'",
    ];
    dice.several(2, PATHS, " ")
}

#[test]
fn clean_takes_what_a_dry_run_lists() {
    for (seed, mut dice) in Dice::for_each_seed(12) {
        let scratch = generated_tree(&mut dice);
        let nested = dice.pick(&["", "", "ab", "b/a"]);
        scratch.git(&format!("init ./{nested}"));
        for _ in 0..25 {
            let from = dice.pick(&["", "", "", "a/"]);
            let options = [
                dice.pick(&["", "-d"]),
                dice.pick(&["", "-x", "-X"]),
                dice.pick(&["", "", "-f"]),
                dice.pick(&["", "", "-e y.c", "-e '!*.log'", "-e b"]),
            ];
            let command =
                format!("-C ./{from} clean -f {} -- {}", options.join(" "), generated_paths(&mut dice));
            let listed = scratch.git(&command.replace("clean", "clean -n"));
            let removed = listed.lines().filter_map(|line| line.strip_prefix("Would remove "));
            let real: BTreeSet<String> =
                removed.flat_map(|name| files(&scratch, &format!("{from}{name}")).into_keys()).collect();
            let ours = predicted(&scratch, &[&command]);
            // An ignored folder is not searched for the nested repositories that git would spare,
            // and what an exclusion does to `-X` depends on git's version.
            let may_be_spared = |name: &String| {
                !nested.is_empty() && name.starts_with(nested)
                    || command.contains("-X") && command.contains(":!")
            };
            let differences = ours.symmetric_difference(&real);
            let wrong: Vec<_> =
                differences.filter(|name| real.contains(*name) || !may_be_spared(name)).collect();
            assert!(
                wrong.is_empty(),
                "seed {seed}: git {command}: wrong about {wrong:?}\n{listed}{}",
                scratch.git("status --short --ignored")
            );
        }
    }
}

#[test]
fn ls_files_prints_what_git_prints() {
    const OPTIONS: &[&str] = &[
        "",
        "-z",
        "-m",
        "-d",
        "-o",
        "-o --exclude-standard",
        "-oi --exclude-standard",
        "-ci --exclude-standard",
        "-co -x '*.c'",
        "--full-name",
    ];
    for (seed, mut dice) in Dice::for_each_seed(6) {
        let scratch = generated_tree(&mut dice);
        scratch.create(&["a/설명서.md", "gone", "edited"]);
        scratch.git("add -f gone edited a/설명서.md");
        scratch.write("edited", "other");
        fs::remove_file(scratch.native("gone")).unwrap();
        for _ in 0..20 {
            let command = format!(
                "-C {} ls-files {} -- {}",
                dice.pick(&[".", ".", "a"]),
                dice.pick(OPTIONS),
                generated_paths(&mut dice)
            );
            assert_eq!(
                evaluate(&scratch, &[&command]).1,
                scratch.git(&command),
                "seed {seed}: git {command}"
            );
        }
    }
}

#[test]
fn rev_parse_prints_what_git_prints() {
    let scratch = Scratch::with_commit(&["a/b/c"]);
    scratch.git("worktree add ../linked");
    for option in
        ["show-toplevel", "show-cdup", "show-prefix", "git-dir", "absolute-git-dir", "is-inside-work-tree"]
    {
        for folder in [".", "a/b", "../linked", "../linked/a"] {
            let command = format!("-C {folder} rev-parse --{option}");
            assert_eq!(evaluate(&scratch, &[&command]).1, scratch.git(&command), "{command}");
        }
    }
}

/// Each piece of uncommitted work is a text of its own: the file's name, a colon, and a word.
fn work_in_progress() -> Scratch {
    let scratch = Scratch::with_commit(&["same", "d/edited", "d/staged", "both", "only-main"]);
    scratch.git("config user.email dev@example.com");
    scratch.write(".gitignore", "*.log\n");
    scratch.commit();
    scratch.git("checkout -b other");
    scratch.git("rm only-main");
    scratch.create(&["clash", "blocked/inner", "roomy"]);
    scratch.commit();
    scratch.git("checkout -b careless main");
    scratch.create(&["a.log", "d/b.log/inner"]);
    scratch.git("add -f a.log d");
    scratch.commit();
    scratch.git("checkout main");
    let write =
        |names: &[&str], word| names.iter().for_each(|name| scratch.write(name, format!("{name}:{word}\n")));
    write(&["d/staged", "both", "added"], "staged");
    scratch.git("add .");
    write(
        &["d/edited", "both", "new", "d/new", "clash", "blocked", "roomy/inner", "a.log", "d/b.log"],
        "unstaged",
    );
    scratch
}

/// The pieces of work that are on disk, in the index, or in any commit or stash.
fn surviving_work(scratch: &Scratch) -> BTreeSet<String> {
    let logged = scratch.git("log --all --reflog --patch --diff-merges=separate --format=");
    let staged = scratch.git("diff --cached");
    let stored =
        logged.lines().chain(staged.lines()).filter_map(|line| line.strip_prefix('+')).map(str::to_owned);
    let on_disk = files(scratch, "").into_values().map(|text| text.trim_end().to_owned());
    stored.chain(on_disk).filter(|line| line.ends_with("staged") && line.contains(':')).collect()
}

fn names_of_lost(before: &BTreeSet<String>, scratch: &Scratch) -> BTreeSet<String> {
    before
        .difference(&surviving_work(scratch))
        .map(|text| text.split(':').next().unwrap().to_owned())
        .collect()
}

#[test]
fn sequences_lose_what_they_lose_in_git() {
    const SAVING: &[&str] = &[
        "add -A",
        "add -u",
        "add d",
        "add -f a.log",
        "commit -m x",
        "commit -am x",
        "commit -m x d",
        "stash",
        "stash -u",
        "stash -a",
        "stash -k",
        "stash push d",
        "stash pop",
        "stash apply",
        "reset",
        "reset d",
        "restore --staged .",
        "rm --cached -r d",
        "mv d e",
        "mv added moved",
        "checkout other",
        "switch -c third",
        "branch -f other careless",
        "reset --soft careless",
    ];
    const DISCARDING: &[&str] = &[
        "reset --hard",
        "reset --hard other",
        "checkout .",
        "checkout HEAD -- .",
        "checkout other -- .",
        "checkout -f",
        "switch -f other",
        "restore both",
        "restore -SW .",
        "restore -s other .",
        "rm -rf .",
        "rm -f both",
        "clean -f",
        "clean -fd",
        "clean -fdx",
        "stash drop",
        "stash clear",
        "update-ref -d refs/stash",
        "reset --merge",
        "reset --keep careless",
        "read-tree -um HEAD",
        "checkout-index -fa",
        "checkout careless",
        "switch --no-overwrite-ignore careless",
        "merge careless",
        "cherry-pick careless",
        "rebase careless",
        "pull --no-rebase . careless",
    ];
    for (seed, mut dice) in Dice::for_each_seed(40) {
        let scratch = work_in_progress();
        let mut commands: Vec<&str> = (0..dice.below(4)).map(|_| dice.pick(SAVING)).collect();
        commands.push(dice.pick(DISCARDING));
        let (last, earlier) = commands.split_last().unwrap();
        let (ours, earlier_losses) = (predicted(&scratch, &commands), predicted(&scratch, earlier));
        let all_ran = earlier.iter().filter(|command| scratch.try_git(command).is_none()).count() == 0;
        let before = surviving_work(&scratch);
        let all_ran = scratch.try_git(last).is_some() && all_ran;
        let real = names_of_lost(&before, &scratch);
        // Where git gives up on a step, it is enough that no loss is missed.
        assert!(
            ours.is_superset(&real) && (!all_ran || ours.is_subset(&(&real | &earlier_losses))),
            "seed {seed}: {commands:?}: {ours:?}, really {real:?}"
        );
    }
}

#[test]
fn a_stored_stash_is_lost_unless_its_work_is_elsewhere() {
    let scratch = Scratch::with_commit(&["a", "b"]);
    scratch.write("a", "older");
    scratch.git("stash -m older");
    scratch.write("b", "newer");
    scratch.create(&["new"]);
    scratch.git("stash -u -m newer");
    check(&scratch, &["stash drop"], &["On main: newer"]);
    check(&scratch, &["stash drop stash@{1}"], &["On main: older"]);
    check(&scratch, &["stash drop 2"], &[]);
    check(&scratch, &["stash clear"], &["On main: newer", "On main: older"]);
    // With nothing to save, no stash is made, and the drop hits an old one.
    check(&scratch, &["stash", "stash drop"], &["On main: newer"]);
    check(&scratch, &["stash apply", "stash drop"], &[]);
    check(&scratch, &["stash pop", "stash drop"], &["On main: older"]);
    check(&scratch, &["stash pop", "reset --hard", "clean -f"], &["On main: newer"]);
    scratch.git("stash apply");
    check(&scratch, &["stash drop"], &[]);
    check(&scratch, &["checkout .", "clean -f"], &[]);
    check(&scratch, &["checkout .", "stash drop"], &["On main: newer"]);
}

fn records(scratch: &Scratch, commands: &[&str]) -> Vec<GitRecord> {
    let record = |effect| match effect {
        EffectKind::DropFromGit { record, .. } => Some(record),
        _ => None,
    };
    evaluate(scratch, commands).0.into_iter().filter_map(record).collect()
}

#[test]
fn a_staged_version_is_named_by_its_blob_unless_the_disk_has_it_too() {
    let scratch = work_in_progress();
    let blob = scratch.git("rev-parse :both").trim_end().to_owned();
    let staged = [GitRecord::Staged { path: scratch.path("both"), blob, mode: 0o100_644 }];
    assert_eq!(records(&scratch, &["reset --hard"]), staged);
    assert_eq!(records(&scratch, &["stash", "stash drop"]), staged);
    assert_eq!(records(&scratch, &["checkout .", "reset"]), []);
    for command in ["reset", "restore --staged .", "rm -f --cached both", "reset --keep"] {
        let effects = evaluate(&scratch, &[command]).0.into_iter().filter(EffectKind::may_lose_something);
        let unstaged = EffectKind::Unstage { root: scratch.project.clone(), record: staged[0].clone() };
        assert_eq!(Vec::from_iter(effects), [unstaged], "{command}");
    }
}

#[test]
fn references_that_lose_commits_are_named_with_their_targets() {
    let scratch = work_in_progress();
    scratch.git("stash -u");
    scratch.git("tag -am first v1 other");
    let taken = |commands: &[&str], names: &[&str]| {
        let record = |name: &&str| GitRecord::Reference {
            name: format!("refs/{name}"),
            target: scratch.git(&format!("rev-parse refs/{name}")).trim_end().to_owned(),
        };
        assert_eq!(records(&scratch, commands), Vec::from_iter(names.iter().map(record)), "{commands:?}");
    };
    for command in
        ["branch -D other", "branch -f other", "branch -M other", "checkout -B other", "switch -C other"]
    {
        taken(&[command], &["heads/other"]);
    }
    taken(&["update-ref -d refs/heads/other", "tag -d v1"], &["heads/other", "tags/v1"]);
    taken(&["tag -f v1"], &["tags/v1"]);
    taken(&["reset --hard HEAD~1"], &["heads/main"]);
    taken(&["checkout other", "branch -D main other"], &["heads/main"]);
    taken(&["branch other", "tag v1", "branch -m other", "branch -D main", "branch -l other"], &[]);
    taken(&["reset --hard other", "branch -f new", "branch -m other moved", "reset --soft HEAD~1"], &[]);
    check(&scratch, &["update-ref -d refs/stash"], &[scratch.git("log -1 --format=%s stash").trim_end()]);
}

#[test]
fn a_stash_that_restores_older_rules_exposes_ignored_files() {
    let scratch = Scratch::with_commit(&[]);
    scratch.write(".gitignore", "*.log\n");
    scratch.commit();
    scratch.write(".gitignore", "data/\n");
    scratch.create(&["data/set"]);
    check(&scratch, &["clean -fd"], &[]);
    check(&scratch, &["stash", "clean -fd"], &["data/set"]);
}

#[test]
fn what_a_merge_wrote_is_no_loss_until_it_is_edited() {
    let scratch = Scratch::with_commit(&["a", "b"]);
    for (step, names) in [("checkout -b other", &["a", "b"][..]), ("checkout main", &["a"])] {
        scratch.git(step);
        names.iter().for_each(|name| scratch.write(name, step));
        scratch.commit();
    }
    assert_eq!(scratch.try_git("merge other"), None);
    check(&scratch, &["checkout --theirs a"], &[]);
    check(&scratch, &["reset --hard"], &[]);
    scratch.write("a", "resolved");
    check(&scratch, &["checkout --theirs a"], &["a"]);
}

#[test]
fn flags_in_the_index_decide_what_is_overwritten() {
    let scratch = Scratch::with_commit(&["assumed", "skipped"]);
    scratch.git("update-index --assume-unchanged assumed");
    scratch.git("update-index --skip-worktree skipped");
    ["assumed", "skipped", "promised"].iter().for_each(|name| scratch.write(name, "edited"));
    check(&scratch, &["stash", "reset --hard"], &["assumed"]);
    scratch.git("add -N promised");
    check(&scratch, &["reset --hard"], &["assumed", "promised"]);
    scratch.git("reset --hard");
    assert_eq!(Vec::from_iter(files(&scratch, "").into_values()), ["assumed\n", "edited"]);
}

#[test]
fn a_forced_removal_takes_a_worktree_with_its_work() {
    let scratch = Scratch::with_commit(&["a", "b"]);
    scratch.write(".git/info/exclude", ".env\n");
    scratch.git("worktree add trees/fix");
    check(&scratch, &["worktree remove -f trees/fix"], &[]);
    ["a", "new", ".env"].iter().for_each(|name| scratch.write(&format!("trees/fix/{name}"), "work"));
    check(&scratch, &["worktree remove --force fix"], &["trees/fix/.env", "trees/fix/a", "trees/fix/new"]);
    check(&scratch, &["-C trees/fix stash -u", "worktree remove -f fix"], &["trees/fix/.env"]);
    check(&scratch, &["worktree remove trees/fix", "reset --hard", "clean -fd"], &[]);
    check(&scratch, &["-C trees/fix stash -u", "worktree remove fix"], &["trees/fix/.env"]);
    scratch.git("-C trees/fix checkout --detach");
    scratch.git("-C trees/fix add -A");
    scratch.git("-C trees/fix commit -m alone");
    check(&scratch, &["worktree remove fix"], &["1 commits", "trees/fix/.env"]);
}

#[test]
fn a_submodule_is_reached_only_when_asked_for() {
    let scratch = Scratch::with_commit(&["a"]);
    scratch.git("clone . ../library");
    scratch.git("submodule add ../library lib");
    scratch.commit();
    check(&scratch, &["rm -f lib"], &[]);
    ["lib/a", "lib/new"].iter().for_each(|name| scratch.write(name, "work"));
    check(&scratch, &["reset --hard", "clean -ffdx", "rm lib"], &[]);
    check(&scratch, &["reset --hard --recurse-submodules"], &["lib/a"]);
    check(&scratch, &["submodule foreach --recursive git clean -fd"], &["lib/new"]);
    check(&scratch, &["rm -f lib/"], &["lib/a", "lib/new"]);
    check(
        &scratch,
        &["submodule update --init --recursive", "submodule deinit lib", "submodule update -f a"],
        &[],
    );
    check(&scratch, &["submodule update --init --force"], &["lib/a"]);
    check(&scratch, &["submodule deinit -f --all"], &["lib/a", "lib/new"]);
}

#[test]
fn aliases_come_from_the_settings() {
    let scratch = Scratch::with_commit(&["a"]);
    scratch.write("a", "work");
    scratch.write(
        "../.gitconfig",
        "[alias]\nco = checkout\nUndo = co '--'\nstatus = reset --hard\nloop = loop\n",
    );
    check(&scratch, &["undo a"], &["a"]);
    check(&scratch, &["co main", "status", "unheard-of", "loop"], &[]);
}

#[test]
fn a_bare_repository_can_be_given_a_work_tree() {
    let scratch = Scratch::with_commit(&["a"]);
    scratch.git("clone --bare . ../dotfiles");
    scratch.write("a", "work");
    scratch.create(&["new"]);
    check(&scratch, &["--git-dir ../dotfiles --work-tree . checkout -f"], &["a"]);
}

#[test]
fn a_repository_that_cannot_be_read_stops_only_what_may_destroy() {
    let scratch = Scratch::with_commit(&["a"]);
    scratch.write(".git/index", "damaged");
    check(&scratch, &["add -A", "stash", "checkout main", "reset", "rm a"], &[]);
    assert!(matches!(evaluate(&scratch, &["reset --hard"]).0[..], [EffectKind::Unresolved(_), ..]));
}
