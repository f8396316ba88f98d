//! Merges that are given up, history that is pruned or pushed over, and repositories that are large or sparse.

use super::*;
use crate::world::environment::Environment;
use crate::world::git::Git;
use crate::world::path::Flavor;

/// `main` and `side` disagree on `fought`. Only `side` changes `taken`, and both change `merged`, far apart.
fn diverged() -> Scratch {
    let scratch = Scratch::with_commit(&["fought", "taken", "aside", "loose"]);
    let merged = |first: &str, last: &str| scratch.write("merged", format!("{first}\n1\n2\n3\n4\n{last}\n"));
    merged("", "");
    scratch.commit();
    scratch.git("checkout -b side");
    ["fought", "taken"].iter().for_each(|name| scratch.write(name, "side\n"));
    merged("side", "");
    scratch.commit();
    scratch.git("checkout main");
    scratch.write("fought", "main\n");
    merged("", "main");
    scratch.commit();
    scratch
}

#[test]
fn giving_an_operation_up_loses_what_it_loses_in_git() {
    for command in
        ["merge --abort", "rebase --abort", "rebase --skip", "cherry-pick --abort", "cherry-pick --skip"]
    {
        let scratch = diverged();
        let verb = command.split(' ').next().unwrap();
        scratch.write("loose", "loose:unstaged\n");
        check(&scratch, &[command, &format!("{verb} side"), command], &[]);
        scratch.git("checkout loose");
        assert_eq!(scratch.try_git(&format!("{verb} side")), None);
        check(&scratch, &[command], &[]);

        scratch.write("aside", "aside:staged\n");
        scratch.git("add aside");
        ["fought", "loose"].iter().for_each(|name| scratch.write(name, format!("{name}:unstaged\n")));
        let (ours, before) = (predicted(&scratch, &[command]), surviving_work(&scratch));
        scratch.git(command);
        assert!(ours.contains("fought"));
        assert_eq!(ours, names_of_lost(&before, &scratch), "{command}");
    }
}

#[test]
fn taking_one_side_of_an_unedited_conflict_is_an_edit() {
    let scratch = diverged();
    assert_eq!(scratch.try_git("merge side"), None);
    let edits = |command| {
        let edited = |effect| match effect {
            EffectKind::Edit(loss) => Some(loss.path.name().unwrap().to_owned()),
            _ => None,
        };
        check(&scratch, &[command], &[]);
        BTreeSet::from_iter(evaluate(&scratch, &[command]).0.into_iter().filter_map(edited))
    };
    assert_eq!(Vec::from_iter(edits("merge --abort")), ["fought", "merged"]);
    assert_eq!(Vec::from_iter(edits("checkout --theirs fought")), ["fought"]);
    // As older versions of git leave it.
    scratch.try_git("update-ref -d AUTO_MERGE");
    assert_eq!(Vec::from_iter(edits("restore --ours fought")), ["fought"]);
}

#[test]
fn an_ignored_file_is_lost_only_where_the_other_side_brings_one() {
    let scratch = Scratch::with_commit(&[".env"]);
    scratch.git("checkout -b topic");
    scratch.create(&["feature"]);
    scratch.commit();
    scratch.git("checkout main");
    scratch.git("rm --cached .env");
    scratch.write(".gitignore", ".env\n");
    scratch.commit();
    check(&scratch, &["checkout topic"], &[]);
    scratch.write(".env", "secret");
    check(&scratch, &["merge topic", "cherry-pick topic", "rebase HEAD~1", "checkout -b new", "pull"], &[]);
    for command in ["checkout topic", "switch --detach HEAD~1", "rebase topic", "revert HEAD"] {
        check(&scratch, &[command], &[".env"]);
    }
}

#[test]
fn a_sparse_checkout_takes_ignored_files_as_git_does() {
    let scratch =
        Scratch::with_commit(&["in/a", "in/deep/a", "out/a", "busy/a", "edited/a", "up/in/a", "up/out/a"]);
    scratch.write(".git/info/exclude", ".env\n");
    for folder in ["in", "in/deep", "out", "busy", "edited", "up", "up/in", "up/out"] {
        scratch.write(&format!("{folder}/.env"), format!("{folder}/.env:unstaged\n"));
    }
    ["busy/new", "edited/a"].iter().for_each(|name| scratch.write(name, "work"));
    check(&scratch, &["sparse-checkout set --no-cone in", "sparse-checkout add in"], &[]);
    let (ours, before) = (predicted(&scratch, &["sparse-checkout set in up/in"]), surviving_work(&scratch));
    scratch.git("sparse-checkout set in up/in");
    assert!(ours.contains("out/.env"));
    assert_eq!(ours, names_of_lost(&before, &scratch));
}

#[test]
fn commits_are_lost_when_the_last_thing_that_remembers_them_goes() {
    const EXPIRE: &str = "reflog expire --expire=now --all";
    let scratch = diverged();
    check(&scratch, &[EXPIRE, "gc --prune=now", "prune"], &[]);
    check(&scratch, &["reset --keep HEAD~1", "gc --prune=now", "reflog expire --all"], &[]);
    check(&scratch, &["reset --keep HEAD~1", EXPIRE], &["1 commits"]);
    check(&scratch, &["filter-repo --force --path a"], &["4 commits"]);
    scratch.git("branch -D side");
    check(&scratch, &["gc --prune=now", "reflog expire --expire=now main", &format!("{EXPIRE} -n")], &[]);
    check(&scratch, &["-c gc.reflogExpireUnreachable=now gc"], &["1 commits"]);
    scratch.git(EXPIRE);
    for _ in ["loose", "in a pack"] {
        check(&scratch, &["gc", "gc --prune=now --no-prune", "prune --expire 2.weeks.ago"], &[]);
        check(&scratch, &["gc --prune=now"], &["1 commits"]);
        scratch.git("gc");
    }
    scratch.write("aside", "work");
    scratch.git("stash -m work");
    check(&scratch, &[EXPIRE], &["On main: work"]);
}

#[test]
fn a_push_destroys_only_by_force_or_by_deleting() {
    let scratch = diverged();
    scratch.git("config user.email dev@example.com");
    scratch.git("clone --bare . ../remote");
    scratch.git("remote add origin ../remote");
    scratch.git("push -u origin main side side:refs/heads/theirs");
    let destroys = |commands: &[&str], expected: &[(&str, Option<usize>)]| {
        let resource = |effect| match effect {
            EffectKind::Destroy(resource) => Some((resource.name, resource.commits)),
            _ => None,
        };
        let found = Vec::from_iter(evaluate(&scratch, commands).0.into_iter().filter_map(resource));
        assert_eq!(
            Vec::from_iter(found.iter().map(|(name, count)| (&**name, *count))),
            expected,
            "{commands:?}"
        );
    };
    destroys(
        &["push", "push -u origin HEAD", "push -fn", "push -f --no-force", "push origin :side :v1"],
        &[],
    );
    destroys(&["commit -m more", "push --force-with-lease"], &[]);
    destroys(&["checkout side", "commit --amend", "push --force-with-lease"], &[]);
    destroys(&["commit --amend", "push --force-with-lease"], &[("origin/main", Some(1))]);
    destroys(&["push -f", "push origin +side:main"], &[("origin/main", None), ("origin/main", Some(1))]);
    destroys(&["push -d origin main"], &[("origin/main", None)]);
    destroys(&["push -f https://me:token@host/x main"], &[("host/x/main", None)]);
    scratch.git("branch -D side");
    destroys(&["push --mirror"], &[("origin", Some(1))]);
    scratch.git("push origin :theirs");
    destroys(&["push origin --delete side"], &[("origin/side", Some(1))]);
    destroys(&["push --prune --all origin"], &[("origin/side", Some(1))]);
}

#[test]
fn settings_may_come_from_the_environment() {
    let scratch = Scratch::with_commit(&["a"]);
    scratch.write("../.gitconfig", "[core]\nexcludesFile = ~/ignored\n");
    scratch.write("../ignored", "notes\n");
    scratch.create(&["notes"]);
    check(&scratch, &["clean -f"], &[]);
    check(&scratch, &["-c core.excludesFile= clean -f"], &["notes"]);
    let lookup = |name: &str| match name {
        "GIT_CONFIG_COUNT" => Some("1".to_owned()),
        "GIT_CONFIG_KEY_0" => Some("Remote.Origin.URL".to_owned()),
        "GIT_CONFIG_VALUE_0" => Some("there".to_owned()),
        "GIT_CONFIG_PARAMETERS" => Some("'alias.x'='reset --hard'".to_owned()),
        _ => None,
    };
    let environment = Environment::new(Flavor::NATIVE, None, lookup);
    let git = Git::new(Rc::new(RealDisk::default()), &environment);
    let repository = git.repository_at(&scratch.project).unwrap().unwrap();
    let settings = ["remote.Origin.url", "alias.x"].map(|key| repository.setting(key).unwrap());
    assert_eq!(settings, [Some("there"), Some("reset --hard")]);
}

/// Past some hundred files, the model finds changes by a scan and holds only those.
#[test]
fn a_large_repository_gives_the_same_answers_as_a_small_one() {
    let scratch = Scratch::with_commit(&["d/e/edited", "d/same"]);
    scratch.git("config user.email dev@example.com");
    (0..600).for_each(|number| scratch.write(&format!("many/{}/{number}", number % 5), ""));
    scratch.commit();
    ["d/e/edited", "many/2/new"].iter().for_each(|name| scratch.write(name, "work"));
    check(&scratch, &["reset --hard"], &["d/e/edited"]);
    check(&scratch, &["checkout -- ."], &["d/e/edited"]);
    check(&scratch, &["clean -fd"], &["many/2/new"]);
    check(&scratch, &["add .", "commit -m all", "reset --hard", "clean -fd"], &[]);
    check(&scratch, &["rm --cached d/same", "commit -m out", "clean -f d"], &[]);
    check(&scratch, &["mv d f", "reset --hard"], &["d/e/edited"]);
}
