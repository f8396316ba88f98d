use crate::syntax::bash::tests::outline::outline;
use crate::syntax::bash::{Dialect, parse_as};
use crate::syntax::grammar::{Grammar, check_spans, seeded_bytes};

#[test]
fn empty_parentheses_are_no_word() {
    assert!(parse_as(Dialect::Zsh, "a=(b ())").is_err());
}

#[test]
fn short_forms_give_the_trees_of_the_long_ones() {
    let tree =
        |dialect, text| outline(&parse_as(dialect, text).unwrap_or_else(|error| panic!("{text}: {error}")));
    for (zsh, bash) in [
        ("for f (a b) rm f; c", "for f in a b; do rm f; done; c"),
        ("foreach f (a b)\nrm f\nend", "for f in a b; do rm f; done"),
        ("for ((;;)) a", "for ((;;)); do a; done"),
        (
            "if [[ a ]] { b } elif ((c)) { d } else { e }",
            "if [[ a ]]; then b; elif ((c)); then d; else e; fi",
        ),
        ("if [[ a ]] b && c; d", "if [[ a ]]; then b && c; fi; d"),
        ("while [[ a ]] {b}", "while [[ a ]]; do b; done"),
        ("case a { (b|c) d ;| e) f }", "case a in b|c) d ;;& e) f;; esac"),
        ("a >! b >>| c &>! d &!", "a > b >> c &> d &"),
        ("{ find -exec a {} + }", "{ find -exec a {} +; }"),
        ("a 10>b", "a 10 >b"),
        ("a =(b)", "a <(b)"),
    ] {
        assert_eq!(tree(Dialect::Zsh, zsh), tree(Dialect::Bash, bash), "{zsh}");
    }
    assert_eq!(tree(Dialect::Zsh, "rm **/*(.om[1]) (a|b) f<1-3>"), "(rm **/*(.om[1]) (a|b) f<1-3>)");
}

#[test]
fn text_from_the_grammar_parses() {
    let grammar = Grammar::read(include_str!("../../../../grammars/zsh.ebnf")).unwrap();
    for seed in 0..2000 {
        let text = grammar.generate(&seeded_bytes(seed));
        let tree = parse_as(Dialect::Zsh, &text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        check_spans(&tree, &text).unwrap();
        assert!(!format!("{tree:?}").contains("Invalid"), "{text:?}");
    }
}
