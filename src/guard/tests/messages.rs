use super::{Machine, machine};
use crate::guard::Decision;
use crate::guard::wording::rewrite;
use crate::store::Lang;
use crate::syntax::Shell;

fn first_line(machine: &Machine, command: &str) -> String {
    machine.bash(command).reason.lines().next().unwrap().to_owned()
}

#[test]
fn an_ask_starts_with_the_hardest_to_replace_and_ends_with_the_way_back() {
    let mut machine = machine().with_default_settings();
    ["a.log", "b.log", "c.log", "var/app.db"].iter().for_each(|name| machine.write(name, vec![b'x'; 5_000]));
    let reason = machine.bash("git clean -fdx").reason;
    let lines: Vec<&str> = reason.lines().collect();
    let start = "Would delete .env (secrets, 19 B, changed just now), var/ (1 file, 5.0 KB, with app.db), drafts/ (3 files, ";
    assert!(lines[0].starts_with(start), "{reason}");
    assert!(lines[1].starts_with("Nothing has run yet.") && lines[1].ends_with("and tell the person."));
    assert_eq!(lines[2..], ["A copy is kept: `forestall undo` brings it back."]);

    let ending = |command| machine.bash(command).reason.lines().last().unwrap().to_owned();
    assert_eq!(
        ending("rsync -a --delete src/ host:/srv"),
        "There is no copy, so this cannot be undone: it is not a file on this machine."
    );
    assert!(
        ending("rsync -a --delete src/ host:/srv; rm data.csv")
            .ends_with("`forestall undo` brings back the rest.")
    );
    assert!(ending("shred notes.txt").ends_with("shredding is meant to leave none."));
    assert!(first_line(&machine, "git restore src").contains("in src/util.py (+1 -1 lines, "));
    assert!(first_line(&machine, "rm -rf .git").contains("1 commit that exists nowhere else"));
}

#[test]
fn an_ask_says_what_git_could_not_give_back() {
    let mut machine = machine();
    machine.write("src/new.py", vec![b'x'; 82_000]);
    machine.write("odd\n\u{1b}name", "x");
    let cases = [
        ("rm -rf src", "Would delete src/ (6 files, 82 KB): 1 changed and 1 new file are not in git"),
        ("rm notes.txt", "Would delete notes.txt (24 B, changed just now): 1 new file is not in git"),
        ("rm -r tests", "Would delete tests/ (1 file, 30 B): all of it is committed in git"),
        (
            "rm README.md .env",
            "Would delete .env (secrets, 19 B, changed just now) and README.md (24 B, changed just now): 1 ignored file is not in git",
        ),
        (
            "rm -r ~/Documents",
            "Would delete ~/Documents/ (1 file, 37 B): not in a git repository, so git cannot give it back",
        ),
        (
            "rm README.md package.json drafts/*",
            "Would delete drafts/-rf.txt (29 B, changed just now), drafts/idea.md (29 B, changed just now), drafts/old.bak (29 B, changed just now) and 2 more: 3 new files are not in git",
        ),
        ("rm odd*", r"Would delete odd\n\u{1b}name (1 B, changed just now): 1 new file is not in git"),
        (
            "cp README.md .env",
            "Would overwrite .env (secrets, 19 B, changed just now): 1 ignored file is not in git",
        ),
        ("rm papers", "Would delete papers (a link): 1 new file is not in git"),
        (
            "rm x; (",
            "May delete files, and could not be checked: it has a syntax error [syntax-error]. It begins: rm x; (",
        ),
    ];
    for (command, reason) in cases {
        assert_eq!(first_line(&machine, command), reason);
    }
    assert!(first_line(&machine, "rm -rf .git").ends_with("a repository's history goes with it"));
    assert!(first_line(&machine, "rm -rf .git/objects").ends_with("a repository's history goes with it"));
    let index = machine.bash("rm .git/index").reason;
    assert!(index.starts_with("Would delete .git/index") && !index.contains("history"), "{index}");
}

#[test]
fn paths_are_short_from_where_the_command_starts() {
    let mut machine = machine();
    machine.directory = Some("/home/dev/project/src".into());
    assert!(machine.bash("rm ../notes.txt").reason.starts_with("Would delete ../notes.txt "));
}

#[test]
fn korean_says_the_same() {
    let mut machine = machine();
    machine.lang = Lang::Ko;
    assert_eq!(
        first_line(&machine, "rm -r drafts"),
        "삭제 예정: drafts/ (파일 3개, 87 B): 새 파일 3개는 git에 없습니다"
    );
    assert!(machine.bash("rm $X").reason.starts_with("거부: 무엇을 삭제하는지 알 수 없습니다. `$X`: "));
}

#[test]
fn a_deny_names_the_piece_the_cause_and_a_rewrite() {
    let cases = [
        ("cd src && rm -rf \"$OUT\"/*", "unknown-variable", "$OUT"),
        ("cd \"$THERE\" && rm x", "unknown-variable", "$THERE"),
        ("rm $(jq -r .a f)", "unknown-output", "jq -r .a f"),
        ("rm $(cat notes.txt)", "unknown-contents", "cat notes.txt"),
        ("read f; rm $f", "unknown-input", "read f"),
        ("true; sh -c 'rm $Y'", "unknown-variable", "sh -c 'rm $Y'"),
    ];
    for (command, code, piece) in cases {
        let verdict = machine().bash(command);
        let part = &verdict.unresolved[0];
        assert_eq!((verdict.decision, part.code, part.span.slice(command)), (Decision::Deny, code, piece));
        assert!(
            verdict.reason.contains(code) && verdict.reason.ends_with(rewrite(Shell::Bash)),
            "{}",
            verdict.reason
        );
    }
}

#[test]
fn a_hints_own_rewrite_is_read_and_never_denied() {
    for shell in [Shell::Bash, Shell::PowerShell, Shell::Cmd] {
        let verdict = machine().judge(shell, rewrite(shell));
        assert_eq!((verdict.decision, verdict.targets.len()), (Decision::Pass, 2), "{shell:?}");
    }
}

#[test]
fn a_command_that_names_nothing_is_not_taken_for_the_name_of_what_it_destroys() {
    let said = ["terraform destroy", "dropdb shop"].map(|command| first_line(&machine(), command));
    assert!(said[0].starts_with("Would destroy what `terraform destroy` applies to ("), "{said:?}");
    assert!(said[1].starts_with("Would destroy shop ("), "{said:?}");
}
