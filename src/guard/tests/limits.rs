use super::machine;
use crate::guard::Decision::{Ask, Pass};
use crate::programs::escapes::quoted;
use crate::syntax::{MAX_TOKENS, ParseError, Shell, bash, cmd, inline, powershell};

#[test]
fn text_that_cannot_be_parsed_asks_only_with_a_delete_word() {
    let texts = [
        (format!("{}:{}", "( ".repeat(70), " )".repeat(70)), "too-deep"),
        (format!(": {}", "x".repeat(5 << 20)), "too-long"),
        ("echo (".to_owned(), "syntax-error"),
    ];
    let machine = machine();
    for (text, code) in texts {
        let verdict = machine.bash(&format!("{text}; rm -rf dist"));
        assert_eq!(
            (verdict.decision, verdict.unreadable.map(|why| why.code())),
            (Ask, Some(code)),
            "{text:.40}"
        );
        assert_eq!(machine.bash(&text).decision, Pass, "{text:.40}");
    }
}

#[test]
fn only_the_step_that_exhausts_a_limit_becomes_unknown() {
    let bombs = [
        "f() { f; f; }; f".to_owned(),
        r#"export e='sh -c "$e"'; sh -c "$e""#.to_owned(),
        "echo {1..999999999}".to_owned(),
        format!("echo {}", "{a,b}".repeat(40)),
        format!("x=a{}", "; x=$x$x".repeat(40)),
        format!("x={}; for i in {{1..9999}}; do y=$x$x; done", "x".repeat(100_000)),
    ];
    let machine = machine();
    for bomb in bombs {
        assert_eq!(machine.bash(&format!("{bomb}; rm -rf dist")).decision, Pass, "{bomb:.40}");
        let verdict = machine.bash(&format!("{{ {bomb}; cp README.md .env; }}"));
        assert_eq!((verdict.targets.len(), verdict.unreadable), (1, None), "{bomb:.40}");
    }
    for (shell, bomb) in [
        (Shell::PowerShell, "function f { f; f }; f; Copy-Item README.md .env".to_owned()),
        (Shell::Cmd, format!("cmd /v /c \"set x=a& {}copy README.md .env\"", "set x=!x!!x!& ".repeat(30))),
    ] {
        assert_eq!(machine.judge(shell, &bomb).targets.len(), 1, "{bomb:.40}");
    }
}

#[test]
fn an_unknown_step_hides_no_loss() {
    let machine = machine();
    for text in [
        "f() { f; rm -rf docs; }; f",
        "f() { f; d=docs; }; d=dist; f; rm -rf $d",
        "f() { f; cd ..; }; f; rm -rf dist",
        "f() { mv notes.txt dist; f; }; f; rm -rf dist",
    ] {
        assert_ne!(machine.bash(text).decision, Pass, "{text}");
    }
    let many_steps = format!("x={}; {}true", "x".repeat(100_000), "y=$x$x; ".repeat(2000));
    assert_eq!(machine.bash(&many_steps).unreadable.map(|why| why.code()), Some("too-many-steps"));
}

#[test]
fn a_loop_goes_on_until_nothing_changes() {
    let chain = |link: fn(u8) -> String| (0..12).map(link).collect::<String>();
    let (set, shift) = (chain(|n| format!("v{n}=dist; ")), chain(|n| format!("v{n}=$v{}; ", n + 1)));
    let moves = chain(|n| format!("mv dist/{} dist/{n}; ", n + 1));
    let powershell = format!(
        "{}$v12='docs'; while (tool) {{ {}ri -r $v0 }}",
        chain(|n| format!("$v{n}='dist'; ")),
        chain(|n| format!("$v{n}=$v{}; ", n + 1))
    );
    let machine = machine();
    for (shell, text) in [
        (Shell::Bash, format!("{set}v12=docs; while tool; do {shift}rm -rf $v0; done")),
        (Shell::Bash, format!("mv notes.txt dist/12; while tool; do {moves}rm dist/0; done")),
        (Shell::PowerShell, powershell),
        (
            Shell::Bash,
            "python3 -c 'import shutil\na=b=c=\"dist\"\nwhile f():\n a=b; b=c; c=\"docs\"; shutil.rmtree(a)'"
                .into(),
        ),
    ] {
        assert_ne!(machine.judge(shell, &text).decision, Pass, "{text}");
    }
    machine.assert_decisions(&[("while tool; do t=$(mktemp); mv $t dist/x; done; rm -rf dist", Pass)]);
}

#[test]
fn the_lines_before_a_syntax_error_are_judged() {
    let machine = machine();
    for (text, targets) in [
        ("cp README.md .env\necho \"unclosed", 1),
        ("cat <<E\n)\nE\ncp README.md .env;\nfi", 1),
        ("eval 'cp README.md .env\n('", 1),
        ("cp README.md .env; echo \"unclosed", 0),
        ("if true; then\ncp README.md .env\n", 0),
    ] {
        assert_eq!(machine.bash(text).targets.len(), targets, "{text}");
    }
}

#[test]
fn every_parser_stops_at_the_limit_on_tokens() {
    let many = |piece: &str| piece.repeat(MAX_TOKENS + 1);
    assert_eq!(bash::parse(&many("a ")).err(), Some(ParseError::TooLong));
    assert_eq!(bash::parse(&format!("`{}`", many("$a"))).err(), Some(ParseError::TooLong));
    assert_eq!(powershell::parse(&many(";")).err(), Some(ParseError::TooLong));
    assert_eq!(cmd::parse(&many("a ")).err(), Some(ParseError::TooLong));
    assert_eq!(inline::parse(&many("a "), inline::Language::Python).err(), Some(ParseError::TooLong));
}

#[test]
fn shells_are_followed_eight_deep() {
    let nested =
        |depth| (0..depth).fold("rm -rf dist".to_owned(), |inner, _| format!("sh -c {}", quoted(&inner)));
    machine().assert_decisions(&[(&nested(8), Pass), (&nested(9), Ask)]);
}

#[test]
fn large_but_ordinary_commands_are_read_normally() {
    let heredoc = format!("cat > /tmp/big <<'END'\n{}END\n", "rm -rf src, says the text\n".repeat(120_000));
    let branches: String = (0..300).map(|n| format!("if tool {n}; then v{n}=a; else v{n}=b; fi; ")).collect();
    machine().assert_decisions(&[
        (&format!("{heredoc}rm -rf dist"), Pass),
        (&format!("{heredoc}rm -rf docs"), Ask),
        (&format!("{branches}rm -rf dist"), Pass),
        ("while true; do sleep 1; n=$((n + 1)); done; rm -rf src", Pass),
        ("n=0; until tool; do n=$((n + 1)); [ $n -gt 500 ] && rm -rf src; done", Ask),
    ]);
}

#[test]
fn a_script_past_its_limit_asks_only_with_a_delete_word() {
    let mut machine = machine();
    machine.write("long.sh", "echo a line\n".repeat(100_000));
    machine.write("longer.sh", "echo a line\n".repeat(100_000) + "rm -rf dist\n");
    machine.write("program", b"\x7fELF\0\0rm -rf src".as_slice());
    machine.assert_decisions(&[("sh long.sh", Pass), ("sh longer.sh", Ask), ("./program", Pass)]);
}

#[test]
fn commands_that_cannot_delete_need_no_look_at_the_disk() {
    let environment = machine().environment();
    let harmless = [
        "git status",
        "cd src && ls -la **/* | head -20",
        "for f in *.py; do wc -l \"$f\"; done 2>&1 >/dev/null",
        "find / -name '*.py' -exec grep -l x {} + | sort",
        "git commit -m \"$(cat <<'E'\nrm the old code\nE\n)\"",
        "mkdir -p out && cargo build >> build.log",
    ];
    for text in harmless {
        let command = crate::guard::Command { shell: crate::syntax::Shell::Bash, text };
        assert!(crate::guard::is_plainly_harmless(command, &environment), "{text}");
    }
}
