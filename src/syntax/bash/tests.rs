pub(super) mod outline;

use self::outline::outline;
use super::ast::{Argument, CommandKind, List, PartKind};
use super::*;
use crate::syntax::MAX_DEPTH;
use crate::syntax::grammar::{Grammar, check_spans, seeded_bytes};

/// Each text must parse, with sound spans, to the tree beside it. See `outline` for the notation.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let tree = parse(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        check_spans(&tree, text).unwrap();
        assert_eq!(outline(&tree), *expected, "{text:?}");
    }
}

#[test]
fn lists_and_pipelines() {
    check(&[
        ("", ""),
        (" \n# only a comment\n", ""),
        ("a;b &c\n\nd # e", "(a); (b) &; (c); (d)"),
        ("a &&\n b || # why\n c", "(a) And (b) Or (c)"),
        ("a | b |&\n c", "(a) | (b) | (c)"),
        ("! a | b", "! (a) | (b)"),
        ("! ! time -p -- a", "(a)"),
        ("time", ""),
        ("a | time b", "(a) | (time b)"),
        ("!(a)", "! (Subshell (a))"),
        ("echo if then } a#b", "(echo if then } a#b)"),
    ]);
}

#[test]
fn line_continuations_vanish_anywhere() {
    check(&[
        ("r\\\nm \\\n a\\\n#b", "(rm a#b)"),
        ("i\\\nf a; then\\\n b; fi", "(If (a) => (b))"),
        ("a &\\\n& b >\\\n> c", "(a) And (b Append:c)"),
        ("A\\\nB=$C\\\nD $\\\n(e)", "(AB:=${CD} $((e)))"),
        ("echo \"a\\\nb\" 'c\\\nd'", "(echo \"'ab'\" 'c\\\nd')"),
        ("a # b \\\nc", "(a); (c)"),
    ]);
}

#[test]
fn quoting() {
    check(&[
        (r#"a'b'\c"d"e '' """#, r#"(a'bc'"'d'"e '' "")"#),
        (r#""\$ \a \" \\ ' $ $'""#, r#"("'$ \a " \ ' $ $''")"#),
        (r#"$'a\'b\n' $"c""#, r#"($'a\'b\n' "'c'")"#),
        ("a$ $/ b\\", r"(a$ $/ b'\')"),
        ("\\한 \u{100000}x", "('한' \u{100000}x)"),
        ("ls !(a|b c) x@(+(y)|$z)", "(ls !(a|b c) x@(+(y)|${z}))"),
    ]);
}

#[test]
fn parameters() {
    check(&[
        ("$a_1.$12$@$$", "(${a_1}.${1}2${@}${$})"),
        ("${12} ${#} ${!} ${#a} ${##} ${!a}", "(${12} ${#} ${!} ${a Length} ${# Length} ${!a})"),
        ("${a[@]} ${#a[*]} ${a[i + $b]}", "(${a[@]} ${a[*] Length} ${a[i + ${b}]})"),
        ("${!a[@]} ${!a*} ${!a[0]}", "(${a[@] Keys} ${a[*] Names} ${!a[0]})"),
        ("${a:-b c} ${a+} ${#:?x}", "(${a Default: b c} ${a Alternative } ${# Fail: x})"),
        (r#""${a:-'}'~ "b"\}}""#, r#"("${a Default: ''}'~ '"'b'"'}'}")"#),
        (r#""${a##*'/'}" ${a%b}"#, r#"("${a Front! *'/'}" ${a Back b})"#),
        (r"${a/b\/c/d/e} ${a////_} ${a/%b}", "(${a First b'/'c d/e} ${a All / _} ${a At(Back) b })"),
        ("${a: -1} ${a:b?1:2:$c}", "(${a Slice ' -1'} ${a Slice 'b?1:2' ${c}})"),
        ("${a^^} ${a,x} ${a@Q}", "(${a Upper! } ${a Lower x} ${a Transform('Q')})"),
        ("${a:-{b}}", "(${a Default: {b}})"),
        ("${} ${a b} ${a:} ${a[} ${#a:-b} ${${a}}", "(⊥ ⊥ ⊥ ⊥ ⊥ ⊥)"),
    ]);
}

#[test]
fn substitutions() {
    check(&[
        ("$(a; b) $() <(c)>(d) 2>(e)", "($((a); (b)) $() <((c))>((d)) 2>((e)))"),
        ("$(case a in b) c;; esac)", "($((Case a [b => (c) Break])))"),
        ("$(a # )\n)", "($((a)))"),
        (r#""$(a ")")""#, r#"("$((a "')'"))")"#),
        (r"`a \`b \\\$c\` \$d`", "($((a $((b ${c})) ${d})))"),
        (r#""`a \"b\"`" `a \"`"#, r#"("$((a "'b'"))" $((a '"')))"#),
        ("a `if`", "(a ⊥)"),
    ]);
}

#[test]
fn double_parentheses() {
    check(&[
        ("$(( (1) * $a )) $[b[1]]", "($[' (1) * '${a}' '] $['b[1]'])"),
        ("$((a) | (b))", "($((Subshell (a)) | (Subshell (b))))"),
        ("$(( $(a ')') ))", "($[' '$((a ')'))' '])"),
        ("((a < 1)) >b", "(Arithmetic 'a < 1' Write:b)"),
        ("((a); b)", "(Subshell (Subshell (a)); (b))"),
        ("(((a)); b)", "(Subshell (Arithmetic 'a'); (b))"),
    ]);
}

#[test]
fn assignments() {
    check(&[
        ("a=1 b+= c[i + 1]=~ d e=2", "(a:=1 b+:= c[i + 1]:=~ d e=2)"),
        ("a=(1 # one\n [k]=v [x] $b)", "(a:=(1 [k]:=v [x] ${b}))"),
        ("local -a a=(1) b=$c 'd'=e", "(local -a a:=(1) b:=${c} 'd'=e)"),
        (">f a=1 if", "(a:=1 if Write:f)"),
        ("a[1] 1=b", "(a[1] 1=b)"),
        ("eval a=(1 $b)", "(eval a=(1 ${b}))"),
    ]);
}

#[test]
fn redirections() {
    check(&[
        ("a <b >|c 2>>d <>e", "(a Read:b Write:c 2Append:d ReadWrite:e)"),
        ("a 2>&1>b <&- &>c &>>d", "(a 2DuplicateOutput:1 Write:b DuplicateInput:- WriteBoth:c AppendBoth:d)"),
        ("{fd}>a b2>c 2 <<<d", "(b2 2 {fd}Write:a Write:c HereString:d)"),
        ("a 99999999999>b < <(c)", "(a 99999999999 Write:b Read:<((c)))"),
    ]);
}

#[test]
fn heredocs() {
    check(&[
        ("a <<E; b\n\"$c\" \\$ \\\"\nE\nd", "(a Heredoc:\"'\"'${c}'\" $ \\\"\n'\"); (b); (d)"),
        ("a <<'E' <<E\\F\n$b\\\nE\nc\nEF", "(a Heredoc:'$b\\\n' Heredoc:'c\n')"),
        ("a <<-E\n\t\tb\n\t$(c)\n\tE\n", "(a Heredoc:\"'b\n'$((c))'\n'\")"),
        ("a <<E\nb\\\nE\n E\nE", "(a Heredoc:\"'bE\n E\n'\")"),
        ("a <<E\nnever closed", "(a Heredoc:\"'never closed'\")"),
        ("a <<E", "(a Heredoc:\"\")"),
        ("a <<''\nb\n\nc", "(a Heredoc:'b\n'); (c)"),
        ("a <<'E' |\nb\nE\nc", "(a Heredoc:'b\n') | (c)"),
        ("f() { a <<'E'; } <<'F'\n1\nE\n2\nF", "(Function f (Group (a Heredoc:'1\n') Heredoc:'2\n'))"),
        ("a <<E\n$(b) `c\nE\nd", "(a Heredoc:\"$((b))' '⊥\"); (d)"),
        ("a <<E\n$(b) $(c |)\nE\nd", "(a Heredoc:\"$((b))' '⊥\"); (d)"),
    ]);
}

#[test]
fn heredocs_in_substitutions() {
    check(&[
        ("a \"$(b <<'E'\nit's )\nE\n)\"", "(a \"$((b Heredoc:'it's )\n'))\")"),
        ("a $(b <<'E'\nc\nE) d", "(a $((b Heredoc:'c\n')) d)"),
        ("a $(b <<'E') c\nd\nE\ne", "(a $((b Heredoc:'d\n')) c); (e)"),
        ("a <<'E' $(b\nc)\nd\nE", "(a $((b); (c)) Heredoc:'d\n')"),
        ("`a <<'E'\nb\nE\n`", "($((a Heredoc:'b\n')))"),
    ]);
}

#[test]
fn compound_commands() {
    check(&[
        ("{ (a) }", "(Group (Subshell (a)))"),
        ("if a; then b; elif c\nthen d; else e; fi", "(If (a) => (b), (c) => (d), (e))"),
        ("until a; do b; done <c", "(Until (a) => (b) Read:c)"),
        ("for a in b do; do c; done", "(For a [b do] => (c))"),
        ("for a do b; done; for a in; { b; }", "(For a => (b)); (For a [] => (b))"),
        ("select a\nin b\ndo c; done", "(Select a [b] => (c))"),
        ("for ((a=(1); ; a++)) do b; done", "(For 'a=(1)';;'a++' => (b))"),
        ("case a in esac", "(Case a)"),
        (
            "case in\nin (esac|b) ;& c) d;;& *) e\nesac",
            "(Case in [esac|b =>  FallThrough] [c => (d) KeepMatching] [* => (e) Break])",
        ),
        ("a-b ( )\n{ c; } >d", "(Function a-b (Group (c) Write:d))"),
        ("function a (b); function c() ((d))", "(Function a (Subshell (b))); (Function c (Arithmetic 'd'))"),
        ("coproc a b; coproc a { b; }", "(Coproc (a b)); (Coproc (Group (b)))"),
    ]);
}

#[test]
fn conditions() {
    check(&[
        ("[[ a ]]", "(Test a)"),
        ("[[ ! -f a &&\n b<c || ( 1 -eq 2 ) ]]", "(Test Any(All(Not(-f a), b < c), 1 -eq 2))"),
        ("[[ a == @(b|c) && ! ! d ]]", "(Test All(a == @(b|c), d))"),
        ("[[ a =~ ^(b c|[d])+|'e'$ ]]", "(Test a =~ ^(b c|[d])+|'e'$)"),
        ("[[ (a =~ (b)) ]]", "(Test a =~ (b))"),
    ]);
}

#[test]
fn syntax_errors_point_at_their_token() {
    let cases = [
        ("a; ; b", ";"),
        ("a && || b", "||"),
        ("a | ! b", "!"),
        ("a )", ")"),
        ("if a; then fi", "fi"),
        ("while a; b; done", "done"),
        ("a b (c)", "("),
        ("f() g", "g"),
        ("a=(b)c", "c"),
        ("a > ;", ";"),
        ("a > 2>b", "2"),
        ("a;; b", ";;"),
        ("[[ a b ]]", "b"),
        ("[[ -f ]]", "]]"),
        ("$(a; fi)", "fi"),
        ("{ a }", ""),
        ("a \"b", ""),
        ("a ${b", ""),
        ("a @(b", ""),
    ];
    for (text, culprit) in cases {
        let Err(ParseError::Syntax(span)) = parse(text) else { panic!("{text:?} gave {:?}", parse(text)) };
        assert_eq!(span.slice(text), culprit, "{text:?}");
    }
}

/// The text of the last argument of the first command, and so on into each substitution that it holds.
fn last_arguments<'t>(list: &List, text: &'t str) -> Vec<&'t str> {
    let command = &list.statements[0].first.commands[0];
    let CommandKind::Simple(simple) = &command.kind else { panic!("{command:?}") };
    let word = match (command.redirects.first(), simple.arguments.last()) {
        (Some(redirect), _) => &redirect.target,
        (_, Some(Argument::Word(word))) => word,
        _ => panic!("{command:?}"),
    };
    let parts = match &word.parts[0].kind {
        PartKind::DoubleQuoted(parts) => parts,
        _ => &word.parts,
    };
    let inner = parts.iter().flat_map(|part| match &part.kind {
        PartKind::Command(list) => last_arguments(list, text),
        _ => Vec::new(),
    });
    std::iter::once(word.span.slice(text)).chain(inner).collect()
}

#[test]
fn spans_lead_back_through_backticks_and_heredocs() {
    let text = "é <<-E\n\t\tx\n\t`b \\`c \\\\\\$d\\``\n\tE\n";
    assert_eq!(
        last_arguments(&parse(text).unwrap(), text),
        ["\t\tx\n\t`b \\`c \\\\\\$d\\``\n", "\\`c \\\\\\$d\\`", "\\\\\\$d"]
    );
}

const NESTS: [(&str, &str); 12] = [
    ("( ", " )"),
    ("{ ", "; }"),
    ("a=(\"$(", ")\")"),
    ("a >\"$(", ")\""),
    ("a || b | c <(", ")"),
    ("\"${a:-", "}\""),
    ("${a[", "]}"),
    ("$((", "))"),
    ("if a; then b; elif c; then ", "; fi"),
    ("for a; do ", "; done"),
    ("case a in b) ", ";; esac"),
    ("function f { ", "; }"),
];

#[test]
fn nesting_is_read_up_to_the_limit_on_a_small_stack() {
    let check = || {
        for (open, close) in NESTS {
            let nest = |depth| format!("{}x{}", open.repeat(depth), close.repeat(depth));
            assert!(parse(&nest(MAX_DEPTH)).is_ok(), "{open}");
            assert!(matches!(parse(&nest(MAX_DEPTH + 1)), Err(ParseError::TooDeep(_))), "{open}");
            assert!(matches!(parse(&open.repeat(10_000)), Err(ParseError::TooDeep(_))), "{open}");
            assert!(matches!(parse(&open.repeat(30)), Err(ParseError::Syntax(_))), "{open}");
        }
        let test = |depth| format!("[[ {}a{} ]]", "! ( ".repeat(depth), " )".repeat(depth));
        assert!(parse(&test(MAX_DEPTH - 1)).is_ok());
        assert!(matches!(parse(&test(MAX_DEPTH)), Err(ParseError::TooDeep(_))));
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_limit_broken_in_an_excerpt_is_not_forgiven() {
    let deep = "$(".repeat(MAX_DEPTH + 1);
    for text in [format!("`{deep}`"), format!("a <<E\n{deep}\nE")] {
        assert!(matches!(parse(&text), Err(ParseError::TooDeep(_))), "{text}");
    }
}

#[test]
fn long_chains_are_flat() {
    let text =
        format!("{}a {}; [[ {}a ]]", "! ".repeat(5000), "&& b | c ".repeat(5000), "! a || ".repeat(5000));
    assert_eq!(parse(&text).unwrap().statements[0].rest.len(), 5000);
}

#[test]
fn length_is_limited() {
    let heredoc = |bytes: usize| format!("a <<'E'\n{}", "b".repeat(bytes - 8));
    assert!(parse(&heredoc(MAX_COMMAND_BYTES)).is_ok());
    assert_eq!(parse(&heredoc(MAX_COMMAND_BYTES + 1)), Err(ParseError::TooLong));
}

#[test]
fn text_from_the_grammar_parses() {
    let grammar = Grammar::read(include_str!("../../../grammars/bash.ebnf")).unwrap();
    for seed in 0..2000 {
        let text = grammar.generate(&seeded_bytes(seed));
        let tree = parse(&text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        check_spans(&tree, &text).unwrap();
        assert!(!outline(&tree).contains('⊥'), "{text:?}");
    }
}
