//! JavaScript's statements, functions and objects. An expression ends where it cannot go on, so semicolons
//! and line breaks do not matter.

use super::{Reader, arm, assign, function, maybe, one_or, repeat, returning, sequence, throwing, wrapped};
use crate::syntax::inline::ast::{Arm, Jump, Kind, LinkKind, Node};
use crate::syntax::inline::scan::{Bracket, Segment, TokenKind};

const DECLARATIONS: &[&str] = &["const", "let", "var"];

pub fn statement(reader: &mut Reader) -> Node {
    // This may be the body of a function whose header was not understood, so a `return` in it is not certain.
    if let Some(block) = reader.block() {
        return maybe(block);
    }
    while reader.eat_any(&["export", "default", "async"]).is_some() {}
    match reader.spelling(0) {
        "import" if !reader.is_group(1, Bracket::Round) && reader.spelling(1) != "." => import(reader),
        "const" | "let" | "var" => declarations(reader),
        "function" if !reader.is_group(1, Bracket::Round) => {
            let target = reader.named(reader.spelling(if reader.spelling(1) == "*" { 2 } else { 1 }));
            assign(target, reader.item(), true)
        }
        "class" if !reader.is_group(1, Bracket::Curly) => {
            assign(reader.named(reader.spelling(1)), reader.item(), true)
        }
        keyword @ ("for" | "while" | "if" | "switch" | "catch" | "else" | "try" | "finally" | "do"
        | "return" | "throw" | "break" | "continue") => {
            reader.next();
            control(reader, keyword)
        }
        _ => reader.item(),
    }
}

fn control(reader: &mut Reader, keyword: &str) -> Node {
    match keyword {
        "return" if !reader.starts_operand() => return returning(reader.named("undefined")),
        "return" => return returning(reader.item()),
        "throw" => return throwing(reader.item()),
        // Where a label leads is not followed, so the jump only may happen.
        "break" | "continue" if reader.name().is_some() => {
            return maybe(reader.node(reader.last, Kind::Jump(Jump::Break)));
        }
        "break" => return reader.node(reader.last, Kind::Jump(Jump::Break)),
        "continue" => return reader.node(reader.last, Kind::Jump(Jump::Continue)),
        "if" => return branches(reader),
        "else" => return maybe(body(reader)),
        "try" | "finally" => return wrapped(body(reader), Kind::Attempt),
        "do" => return repeat(None, body(reader)),
        _ => {}
    }
    reader.eat("await");
    let mut header = header(reader);
    if keyword == "switch"
        && let Some(inside) = reader.group(Bracket::Curly)
    {
        return reader.node(header.here(), Kind::Switch(header.whole().into(), cases(inside)));
    }
    let body = body(reader);
    match keyword {
        "for" if header.tokens.iter().any(|token| token.spelling() == ";") => {
            let first = header.before(|token| token.spelling() == ";").statements();
            sequence(first, repeat(None, sequence(body, header.statements())))
        }
        "for" => {
            header.eat_any(DECLARATIONS);
            let target = header.operand();
            let source =
                if header.eat("of") { header.whole() } else { sequence(header.whole(), header.unknown()) };
            repeat(Some((target, source)), body)
        }
        "while" => repeat(None, sequence(header.whole(), body)),
        _ => maybe(sequence(header.whole(), body)),
    }
}

fn header<'t>(reader: &mut Reader<'t>) -> Reader<'t> {
    reader.group(Bracket::Round).unwrap_or_else(|| reader.within(&[]))
}

fn body(reader: &mut Reader) -> Node {
    match reader.group(Bracket::Curly) {
        Some(mut inside) => wrapped(inside.statements(), Kind::Block),
        None => reader.statement(),
    }
}

/// Starts after the `if`. A chain of `else if` stays flat, however long it is.
fn branches(reader: &mut Reader) -> Node {
    let start = reader.last;
    let mut arms = Vec::new();
    loop {
        arms.push(arm(header(reader).whole(), body(reader)));
        reader.eat(";");
        if !reader.eat("else") {
            break;
        }
        if !reader.eat("if") {
            arms.push(Arm { test: None, body: body(reader) });
            break;
        }
    }
    reader.node(start, Kind::If(arms))
}

fn cases(mut inside: Reader) -> Vec<Arm> {
    inside.all(|reader| {
        let test = (reader.eat_any(&["case", "default"]) == Some("case")).then(|| reader.choices());
        reader.eat(":");
        let mut steps = reader.before(|token| matches!(token.spelling(), "case" | "default"));
        let first = if steps.is_group(0, Bracket::Curly) { body(&mut steps) } else { steps.unknown() };
        Arm { test, body: sequence(first, steps.statements()) }
    })
}

/// A method or a field of a class.
fn class_member(reader: &mut Reader) -> (Option<String>, Node) {
    const MODIFIERS: &[&str] =
        &["static", "async", "public", "private", "protected", "readonly", "override", "*"];
    while !reader.is_group(1, Bracket::Round) && reader.eat_any(MODIFIERS).is_some() {}
    let is_accessor = !reader.is_group(1, Bracket::Round) && reader.eat_any(&["get", "set"]).is_some();
    let Some(name) = reader.name() else {
        return (None, reader.block().map_or_else(|| reader.item(), |block| function(Vec::new(), block)));
    };
    let name = (!is_accessor).then(|| name.to_owned());
    if reader.is_group(0, Bracket::Round) {
        return (name, function_from_parameters(reader));
    }
    if reader.eat(":") {
        skip_type(reader);
    }
    if reader.eat("=") { (name, reader.item()) } else { (None, reader.unknown()) }
}

fn declarations(reader: &mut Reader) -> Node {
    let (start, is_hoisted) = (reader.here(), reader.spelling(0) == "var");
    let mut declarations = Vec::new();
    while reader.next().is_some() {
        let target = reader.name().map(|name| reader.named(name)).unwrap_or_else(|| reader.operand());
        if reader.eat(":") {
            skip_type(reader);
        }
        let value = if reader.eat("=") { reader.item() } else { reader.named("undefined") };
        declarations.push(assign(
            if is_hoisted { wrapped(target, Kind::Hoisted) } else { target },
            value,
            true,
        ));
        if reader.spelling(0) != "," {
            break;
        }
    }
    one_or(declarations, start.to(reader.last), Kind::Sequence)
}

/// How many tokens the TypeScript type has that starts `ahead` tokens on.
fn type_length(reader: &Reader, ahead: usize) -> usize {
    const LONGEST: usize = 32;
    let mut after_term = false;
    let tokens = reader.tokens.iter().skip(ahead).take(LONGEST);
    let fitting = tokens.take_while(|token| {
        let (fits, is_term) = match token.kind {
            TokenKind::Sign(sign) => {
                (matches!(sign, "." | "|" | "&" | "<" | ">" | ">>"), sign.starts_with('>'))
            }
            TokenKind::Group(Bracket::Square, _) => (true, true),
            TokenKind::Group(Bracket::Round, _) => (false, true),
            _ => (!after_term, true),
        };
        after_term = is_term;
        fits
    });
    fitting.count()
}

fn skip_type(reader: &mut Reader) {
    for _ in 0..type_length(reader, 0) {
        reader.next();
    }
}

/// `import a, * as b, { c as d } from "module"`
fn import(reader: &mut Reader) -> Node {
    let start = reader.here();
    reader.next();
    let clause = reader.before(|token| matches!(token.kind, TokenKind::Text(_)) || token.spelling() == "=");
    if reader.eat("=") {
        return assign(reader.named(clause.spelling(0)), reader.item(), true);
    }
    let Some(TokenKind::Text(segments)) = reader.next().map(|token| &token.kind) else {
        return reader.unknown();
    };
    let [Segment::Literal(module)] = segments.as_slice() else { return reader.unknown() };
    let module = reader.node(reader.last, Kind::Import(module.clone()));
    let target = |mut piece: Reader| match piece.group(Bracket::Curly) {
        Some(names) => {
            let field = |name: Reader| {
                let alias = name.spelling(if name.spelling(1) == "as" { 2 } else { 0 });
                (Some(name.spelling(0).to_owned()), name.named(alias))
            };
            piece.node(piece.last, Kind::Record(names.pieces(",").map(field).collect()))
        }
        None => piece.named(piece.spelling(if piece.spelling(0) == "*" { 2 } else { 0 })),
    };
    let assignments = clause.pieces(",").take(2).map(|piece| assign(target(piece), module.clone(), true));
    reader.node(start, Kind::Sequence(assignments.collect()))
}

pub fn primary(reader: &mut Reader) -> Option<Node> {
    if reader.eat("function") {
        reader.eat("*");
        reader.name();
        return Some(function_from_parameters(reader));
    }
    if reader.eat("class") {
        let mut header = reader.before(|token| token.group(Bracket::Curly).is_some());
        let is_derived = header.tokens.iter().any(|token| token.spelling() == "extends");
        let members =
            reader.group(Bracket::Curly).map(|mut inside| inside.all(class_member)).unwrap_or_default();
        return Some(sequence(header.whole(), reader.node(reader.last, Kind::Class { is_derived, members })));
    }
    if reader.spelling(1) == "=>" && !reader.is_group(0, Bracket::Round) {
        let name = reader.next()?.spelling();
        return Some(function_body(reader, vec![reader.named(name)]));
    }
    let after_parameters = |at: usize| match reader.spelling(at) {
        ":" => at + 1 + type_length(reader, at + 1),
        _ => at,
    };
    if reader.is_group(0, Bracket::Round) && reader.spelling(after_parameters(1)) == "=>" {
        return Some(function_from_parameters(reader));
    }
    // A method. A call is never followed at once by a brace.
    if reader.is_group(1, Bracket::Round)
        && reader.is_group(after_parameters(2), Bracket::Curly)
        && reader.name().is_some()
    {
        return Some(function_from_parameters(reader));
    }
    if let Some(mut inside) = reader.group(Bracket::Round) {
        // Several items with no comma between them are an expression that was not understood.
        let has_commas = inside.tokens.iter().any(|token| token.spelling() == ",");
        return Some(one_or(
            inside.all(Reader::item),
            reader.last,
            if has_commas { Kind::Sequence } else { Kind::Opaque },
        ));
    }
    let fields = reader.group(Bracket::Curly)?.all(Reader::field);
    Some(reader.node(reader.last, Kind::Record(fields)))
}

fn function_from_parameters(reader: &mut Reader) -> Node {
    let parameters = reader.group(Bracket::Round).map(|inside| inside.parameters()).unwrap_or_default();
    if reader.eat(":") {
        skip_type(reader);
    }
    function_body(reader, parameters)
}

fn function_body(reader: &mut Reader, parameters: Vec<Node>) -> Node {
    reader.eat("=>");
    function(parameters, reader.block().unwrap_or_else(|| returning(reader.item())))
}

pub fn link(reader: &mut Reader) -> Option<LinkKind> {
    if reader.eat("as") {
        skip_type(reader);
    }
    if reader.eat_any(&[".", "?."]).is_some()
        && let Some(name) = reader.name()
    {
        return Some(LinkKind::Member(name.to_owned()));
    }
    if let Some(mut inside) = reader.group(Bracket::Square) {
        return Some(LinkKind::Index(inside.whole()));
    }
    // A tagged template.
    if let Some(token) = reader.tokens.first()
        && let TokenKind::Text(segments) = &token.kind
        && token.span.start == reader.last.end
    {
        reader.next();
        return Some(LinkKind::Call(vec![reader.text(segments)]));
    }
    reader.group(Bracket::Round).map(|mut inside| LinkKind::Call(inside.all(Reader::item)))
}
