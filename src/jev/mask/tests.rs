use proptest::prelude::*;
use serde_json::json;

use super::*;

fn mask() -> Mask {
    Mask { key: Some("our-own".into()), known: &[] }
}

#[test]
fn secrets_are_hidden() {
    let cases = [
        ("use our-own, twice: xour-ownx", "use [masked], twice: x[masked]x"),
        ("export GITHUB_TOKEN=abc; ls", "export GITHUB_TOKEN=[masked] ls"),
        ("PGPASSWORD='two words' psql", "PGPASSWORD='[masked]' psql"),
        ("DB_PASS = hunter2\nnext", "DB_PASS = [masked]\nnext"),
        (r#"{"apiKey": "abc", "n": 1}"#, r#"{"apiKey": "[masked]", "n": 1}"#),
        (r#"echo "{\"secret\":\"abc\"}""#, r#"echo "{\"secret\":\"[masked]"}""#),
        ("login --password hunter2 --fast", "login --password [masked] --fast"),
        ("my password is hunter2 ok", "my password is [masked] ok"),
        ("비밀번호: 1234 입니다", "비밀번호: [masked] 입니다"),
        ("-H 'Authorization: Bearer abc' x", "-H 'Authorization: Bearer [masked]' x"),
        ("-H 'X-Api-Key: abc'", "-H 'X-Api-Key: [masked]'"),
        ("send Bearer abc now", "send Bearer [masked] now"),
        ("curl -u me:hunter2 x", "curl -u me:[masked] x"),
        ("postgres://me:p@ss@db/x", "postgres://me:[masked]@db/x"),
        ("it is ghp_madeUp0000madeUp0000.", "it is [masked]."),
        ("키는sk-ant-made-up-0000-0000입니다", "키는[masked]입니다"),
        ("AKIAMADEUPMADEUPMADE", "[masked]"),
        ("eyJtYWRlIjoidXAifQ.e30.c2ln", "[masked]"),
        ("x q7Zp2LmV9sKd4RtYb8NcW3hJf6GxA1uE y", "x [masked] y"),
        ("0123456789abcdef0123456789abcdef", "[masked]"),
        ("a\n-----BEGIN RSA PRIVATE KEY-----\nxx\n-----END RSA PRIVATE KEY-----\nb", "a\n[masked]\nb"),
        ("a -----BEGIN OPENSSH PRIVATE KEY-----\ncut off", "a [masked]"),
    ];
    for (text, expected) in cases {
        assert_eq!(mask().whole(text), expected);
        assert_eq!(mask().whole(expected), expected, "masking twice");
    }
}

#[test]
fn ordinary_text_is_left_alone() {
    let cases = [
        "rm -rf /home/dev/project/out.json",
        "max_tokens: 4096, tokenizer = fast, bypass=1",
        "the token is parsed, then the password field is drawn",
        "sort -u names.txt && git push -u origin main",
        "docker login --password-stdin; tool --token --verbose",
        "https://example.invalid:8080/a@b",
        "cf06b285-3e03-45d3-9773-2288b8df6d56",
        "AbstractSingletonProxyFactoryBean2Configuration",
        "sk-learn-is-a-long-name npm_config_registry",
        "-----BEGIN CERTIFICATE-----",
        "The password is required, and the secret is stored in the vault. Rotate the API key every 90 days.",
        "rm secrets/db.yaml token.txt notes2024.md src/auth/password.rs:12",
        "PWD=/home/dev PASSWORD_FILE=/run/secrets/db TOKEN=$TOKEN make",
        "docker run -u 1000:1000 -p 8080:80 app && mkdir -p out2024 && ssh -p 2222 host",
        "rsync -a host:backup2024/x.tar . && sort --key=2 && cp -a src:old new",
        "password = getpass(); token: Option<String>; use token::Parser; primary_key: id",
        "key: name, 12 tests pass, auth: true",
        "git clone ssh://git@example.invalid/a.git https://registry.invalid/@scope/pkg",
        "/Users/Dev/Projects/MyApp2/Sources/UI/Views/HomeView.swift",
        "echo done | tee log; echo x | grep login",
    ];
    for text in cases {
        assert_eq!(mask().whole(text), text);
    }
}

/// Each line holds a secret with `Xy7` or `plum` in it, and `\n` for a line break.
#[test]
fn no_shape_leaves_any_part_of_its_secret() {
    let shapes = include_str!("shapes.txt").lines().map(|line| line.replace("\\n", "\n"));
    let leaks: Vec<String> = shapes
        .map(|text| mask().whole(&text))
        .filter(|masked| masked.contains("Xy7") || masked.contains("plum"))
        .collect();
    assert_eq!(leaks, [""; 0]);
}

#[test]
fn the_values_in_reach_are_hidden_wherever_they_stand() {
    let project = tempfile::tempdir().unwrap();
    let file = "\u{feff}export DB_PASS=\"plum tree\"\r\nURL=mysql://a:pearpear@db/x\nMAIL=a8f3k2m9x7c1 # ours\n\
                REGION=us-east-1\nPOSTGRES_PASSWORD=postgres\nNODE_ENV=production\n";
    std::fs::write(project.path().join(".env.local"), file).unwrap();
    std::fs::write(project.path().join(".env.example"), "TOKEN=yours-here").unwrap();
    let variables = [("CI_TOKEN", "figfigfig"), ("PWD", "/home/dev2"), ("EDITOR", "emacsclient")];
    let variables = variables.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned()));
    let mask = Mask { key: None, known: known::gather(variables, &[project.path().into()]).leak() };
    assert_eq!(
        mask.whole("x plum tree pearpear a8f3k2m9x7c1 figfigfig"),
        "x [masked] [masked] [masked] [masked]"
    );
    let plain = "us-east-1 postgres production yours-here /home/dev2 emacsclient";
    assert_eq!(mask.whole(plain), plain);
}

#[test]
fn a_quotation_leaves_no_part_of_a_secret() {
    let command = "rm $(sshpass -p plumtree ssh host ls ghp_madeUp0000madeUp0000)";
    assert_eq!(
        mask().quoting(command, "`…umtree ssh host ls ghp_madeUp…`"),
        "`…[masked] ssh host ls [masked]…`"
    );
}

#[test]
fn a_cut_leaves_no_part_of_a_secret() {
    assert_eq!(mask().head("say our-own now", 9), "say [mas…");
    assert_eq!(mask().ends("a long way before our-own", 7, 4), "a  […] ked]");
}

#[test]
fn json_is_masked_by_string_and_by_field_name() {
    let value = json!({"content": "a\nghp_madeUp0000madeUp0000", "password": "x", "list": ["our-own", 3]});
    let expected = json!({"content": "a\n[masked]", "password": "[masked]", "list": ["[masked]", 3]});
    assert_eq!(mask().json(&value), expected);
    let write = |path| mask().json(&json!({"file_path": path, "content": "A=b"}))["content"].clone();
    assert_eq!(
        ["/p/.env.local", "/p/db_password.txt", "/p/token.rs"].map(write),
        ["[masked]", "[masked]", "A=b"]
    );
}

proptest! {
    #[test]
    fn the_key_never_survives(before in "(token|-u|[ =:'\"@가é\\\\]|://|.){0,12}", after in ".{0,12}") {
        let masked = mask().whole(&format!("{before}our-own{after}"));
        prop_assert!(!masked.contains("our-own"));
    }
}
