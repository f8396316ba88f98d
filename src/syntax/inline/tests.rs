use super::Language::{JavaScript, Perl, Python};
use super::ast::{Arm, Kind, LinkKind, Node};
use super::*;
use crate::syntax::grammar::check_spans;

fn outline(node: &Node) -> String {
    let all = |nodes: &[Node], separator| nodes.iter().map(outline).collect::<Vec<_>>().join(separator);
    let arms = |arms: &[Arm]| {
        let arm = |arm: &Arm| {
            format!("{} {{{}}}", arm.test.as_ref().map_or("else".into(), outline), outline(&arm.body))
        };
        arms.iter().map(arm).collect::<Vec<_>>().join(" ")
    };
    match &node.kind {
        Kind::Regex(pattern, flags) => format!("/{pattern}/{flags}"),
        Kind::Attempt(body) => format!("try {{{}}}", outline(body)),
        Kind::If(branches) => format!("if {}", arms(branches)),
        Kind::Switch(subject, cases) => format!("switch {}: {}", outline(subject), arms(cases)),
        Kind::Logic(logic, operands) => format!("{logic:?}({})", all(operands, ", ")),
        Kind::Not(test) => format!("!{}", outline(test)),
        Kind::Compare(left, comparison, right) => {
            format!("({} {comparison:?} {})", outline(left), outline(right))
        }
        Kind::Jump(jump) => format!("{jump:?}"),
        Kind::Block(body) => outline(body),
        Kind::Hoisted(target) => format!("var {}", outline(target)),
        Kind::Yield(value) => format!("yield {}", outline(value)),
        Kind::Class { members, .. } => {
            let named = members.iter().filter(|(name, _)| name.is_some()).cloned().collect();
            format!("class {}", outline(&Node { kind: Kind::Record(named), span: node.span }))
        }
        Kind::Text(text) => format!("<{text}>"),
        Kind::Number(number) => number.to_string(),
        Kind::Name(name) => name.clone(),
        Kind::Import(name) => format!("import {name}"),
        Kind::ImportAll(name) => format!("import {name}.*"),
        Kind::Template(pieces) => format!("`{}`", all(pieces, " ")),
        Kind::List(items) => format!("[{}]", all(items, ", ")),
        Kind::Record(fields) => {
            let field = |(key, value): &(Option<String>, Node)| {
                format!("{}: {}", key.as_deref().unwrap_or("?"), outline(value))
            };
            format!("{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        Kind::Spread(list) => format!("*{}", outline(list)),
        Kind::Keyword(name, value) => format!("{name}={}", outline(value)),
        Kind::Chain(first, links) => links.iter().fold(outline(first), |text, link| match &link.kind {
            LinkKind::Member(name) => format!("{text}.{name}"),
            LinkKind::Index(key) => format!("{text}[{}]", outline(key)),
            LinkKind::Slice(from, to) => {
                format!("{text}[{from}:{}]", to.map_or(String::new(), |to| to.to_string()))
            }
            LinkKind::Call(arguments) => format!("{text}({})", all(arguments, ", ")),
        }),
        Kind::Operation(first, rest) => rest.iter().fold(outline(first), |text, (operator, next)| {
            format!("({text} {operator:?} {})", outline(next))
        }),
        Kind::Either(options) => format!("either({})", all(options, " | ")),
        Kind::Assign { target, value, declares } => {
            format!("{} {} {}", outline(target), if *declares { ":=" } else { "=" }, outline(value))
        }
        Kind::Function(function) => {
            format!("fn({}) {{{}}}", all(&function.parameters, ", "), outline(&function.body))
        }
        Kind::Return(value) => format!("return {}", outline(value)),
        Kind::Sequence(steps) => {
            steps.iter().map(outline).filter(|step| !step.is_empty()).collect::<Vec<_>>().join("; ")
        }
        Kind::Loop { each: Some(each), filter, body } => {
            let filter = filter.as_ref().map_or(String::new(), |filter| format!(" if {}", outline(filter)));
            format!("for {} in {}{filter} {{{}}}", outline(&each.0), outline(&each.1), outline(body))
        }
        Kind::Loop { each: None, body, .. } => format!("loop {{{}}}", outline(body)),
        Kind::Opaque(parts) => format!("?({})", all(parts, ", ")),
    }
}

#[track_caller]
fn check(language: Language, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let tree = parse(text, language).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        check_spans(&tree, text).unwrap();
        assert_eq!(outline(&tree), *expected, "{text:?}");
    }
}

#[test]
fn python() {
    check(
        Python,
        &[
            (r#"f('\x41\d\'', r'\n\'', b"""a"b""") # g()"#, r#"f(<A\d'>, <\n\'>, <a"b>)"#),
            (r#"f"{{{a["k"]}}}{b:>{c}}" 'd'"#, "``<{> a[<k>] <}> b ?()` <d>`"),
            ("import a.b, c.d as e", "a := import a; e := import c.d"),
            (
                "from a.b import (c as d,\n e)\nfrom f import *",
                "d := import a.b.c; e := import a.b.e; import f.*",
            ),
            ("a: str = b + c / d", "a := (b Concatenate (c Slash d))"),
            ("a, *b = c[1:], f(k=1)", "[a, *b] := [c[1:], f(k=1)]"),
            ("if a:\n  b\n\n# c\n  d\ne", "if a {b; d}; e"),
            (
                "if a:\n  if b: c\nelif not d in e: break\nelse: f[:-1]",
                "if a {if b {c}} !(d In e) {Break} else {f[0:-1]}",
            ),
            ("a or b is not c and d", "Or(a, And(!(b Equal c), d))"),
            (
                "match a:\n  case 'b' | 'c': d\n  case _: e",
                " subject := a; if ( subject In [<b>, <c>]) {d} else {e}",
            ),
            ("class A:\n  b = 1\n  def c(self): yield d", "A := class {b: 1, c: fn(self) {yield d}}"),
            ("def f(a: int, b=1) -> str:\n  global g\n  g = a", "f := fn(a, b := 1) {?(); g = a}"),
            ("with a() as b, c: d", "b := a(); c; d"),
            ("[f(a) for a in b if c]", "for a in b if And(c) {f(a)}"),
            ("a if b else lambda c: d", "if b {a} else {fn(c) {return d}}"),
        ],
    );
}

#[test]
fn javascript() {
    check(
        JavaScript,
        &[
            (r"f('\u{41}', `a${b(`c`)}`) /* g() */ // h()", "f(<A>, `<a> b(<c>)`)"),
            ("a = b / c / d; e = /[/']/g", "a = ((b Slash c) Slash d); e = /[/']/g"),
            ("const { a, b: c } = require('m')\nlet d: string[] = e", "{a: a, b: c} := require(<m>); d := e"),
            ("import a, { b as c } from 'm'", "a := import m; {b: c} := import m"),
            ("f(); async function f(a = 1) { await b?.(a) }", "f := fn(a := 1) {b(a)}; f()"),
            (
                "for (const a of b) c(d => e, (f): void => { g })",
                "for a in b {c(fn(d) {return e}, fn(f) {g})}",
            ),
            ("a ||= b ? c : d", "a = either(a | if b {c} else {d})"),
            (
                "if (!a) return\nb(); if (c) d; else if (e >= 1) { var f = 1 }",
                "if !a {return undefined}; b(); if c {d} !(e Less 1) {var f := 1}",
            ),
            (
                "switch (a) { case 1: case 2: break; default: b }",
                "switch a: 1 {?()} 2 {?(); Break} else {?(); b}",
            ),
            ("class A { b = 1; static async c(d) { e } }", "A := A; class {b: 1, c: fn(d) {e}}"),
            ("$`a ${b}`", "$(`<a > b`)"),
        ],
    );
}

#[test]
fn perl() {
    check(
        Perl,
        &[
            (r#"f 'a\'\n', q{b{c}}, "$d[0]/${e}@" # g"#, r"f(<a'\n>, <b{c}>, `@d[0] </> $e <@>`)"),
            ("f qw(a b) or g $h{k}", "f(<a>, <b>); either(g(%h[<k>]))"),
            ("my ($a) = @_; $a .= $b / 2", "[$a] := @_; $a = ($a Concatenate ?($b, 2))"),
            ("unlink for @a", "for $_ in [@a] {unlink($_)}"),
            ("$a =~ s{'}{\"}g; f(/#/, $#b)", "$a = ?(); f(?(), $#b)"),
            ("f(<<A, <<'B'); g\n$a\nA\n$b\nB\n;h", "f(`$a <\n>`, <$b\n>); g(); h()"),
            ("A::B->c(qx/d/, { e => 1 })", "A::B.c(readpipe(<d>), {e: 1})"),
            ("f;\n=pod\ng;\n=cut\nh;\n__END__\ni", "f(); h()"),
        ],
    );
}

#[test]
fn what_is_left_open_is_a_syntax_error() {
    for language in [Python, JavaScript, Perl] {
        for text in ["f('a", "f(a", "f(a]", "a)"] {
            assert!(matches!(parse(text, language), Err(ParseError::Syntax(_))), "{language:?} {text}");
        }
    }
}

#[test]
fn nesting_is_limited_and_chains_are_flat() {
    let deep = [
        (Python, "("),
        (Python, "f'{"),
        (Python, "lambda "),
        (Python, "a = "),
        (Python, "not "),
        (JavaScript, "`${"),
        (JavaScript, "a => "),
        (JavaScript, "if (a) "),
        (Perl, "f "),
    ];
    for (language, piece) in deep {
        assert!(matches!(parse(&piece.repeat(10_000), language), Err(ParseError::TooDeep(_))), "{piece}");
    }
    let long =
        [(Python, "a + "), (Python, "a()."), (JavaScript, "if (a) {} else "), (Perl, "$a or "), (Perl, "é")];
    for (language, piece) in long {
        assert!(parse(&piece.repeat(10_000), language).is_ok(), "{piece}");
    }
}
