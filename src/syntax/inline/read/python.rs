//! Python's statements, brackets and calls.

use super::{Reader, arm, assign, function, maybe, one_or, repeat, returning, sequence, throwing, wrapped};
use crate::syntax::inline::ast::{Arm, Comparison, Jump, Kind, LinkKind, Logic, Node};
use crate::syntax::inline::scan::{Bracket, Token, TokenKind};

fn is_line(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Line(_))
}

/// One line, and the lines under it that are indented further.
pub fn statement(reader: &mut Reader, mut indent: usize) -> Node {
    if let Some(&TokenKind::Line(own)) = reader.tokens.first().map(|token| &token.kind) {
        indent = own;
        reader.next();
    }
    reader.eat("async");
    let keywords = ["def", "class", "for", "while", "with", "if", "elif", "else", "try", "except", "finally"];
    let keyword = reader.eat_any(&keywords);
    let Some(keyword) = keyword else {
        let mut line = reader.before(is_line);
        if line.tokens.last().is_some_and(|last| last.spelling() == ":") && line.eat("match") {
            return matching(reader, whole_tuple(&mut line), indent);
        }
        let header = simple_statements(&mut line);
        // Syntax that is newer than this reader may have a block too.
        return match indented(reader, indent) {
            lines if lines.is_empty() => header,
            lines => sequence(header, maybe(reader.node(reader.last, Kind::Sequence(lines)))),
        };
    };
    let (mut header, body) = clause(reader, indent);
    match keyword {
        "def" => {
            let name = header.name().unwrap_or_default();
            let target = header.named(name);
            let parameters = header.group(Bracket::Round).map(|inside| inside.parameters());
            assign(target, function(parameters.unwrap_or_default(), body), true)
        }
        "class" => class(header, body),
        "if" => branches(reader, arm(header.whole(), body), indent),
        "try" | "finally" => wrapped(body, Kind::Attempt),
        "for" => repeat(Some(each(&mut header)), body),
        "while" => repeat(None, sequence(header.whole(), body)),
        "with" => sequence(bindings(header), body),
        "except" => maybe(sequence(bindings(header), body)),
        _ => maybe(sequence(header.whole(), body)),
    }
}

/// What stands before the colon, and the block after it.
fn clause<'t>(reader: &mut Reader<'t>, indent: usize) -> (Reader<'t>, Node) {
    let mut line = reader.before(is_line);
    let header = line.before(|token| token.spelling() == ":");
    line.next();
    let start = line.here();
    let lines = std::iter::once(simple_statements(&mut line)).chain(indented(reader, indent)).collect();
    (header, reader.node(start, Kind::Sequence(lines)))
}

/// If the next line starts with `keyword`, and its indentation fits, consumes both and gives the indentation.
fn next_clause(reader: &mut Reader, keyword: &str, fits: impl Fn(usize) -> bool) -> Option<usize> {
    let TokenKind::Line(indent) = reader.tokens.first()?.kind else { return None };
    (fits(indent) && reader.spelling(1) == keyword).then(|| {
        reader.next();
        reader.next();
        indent
    })
}

fn branches(reader: &mut Reader, first: Arm, indent: usize) -> Node {
    let start = first.test.as_ref().map_or(first.body.span, |test| test.span);
    let mut arms = vec![first];
    while next_clause(reader, "elif", |own| own == indent).is_some() {
        let (mut header, body) = clause(reader, indent);
        arms.push(arm(header.whole(), body));
    }
    if next_clause(reader, "else", |own| own == indent).is_some() {
        arms.push(Arm { test: None, body: clause(reader, indent).1 });
    }
    reader.node(start, Kind::If(arms))
}

/// A `match`, as a chain of tests. Only patterns that are strings, or `_`, can be decided.
fn matching(reader: &mut Reader, subject: Node, indent: usize) -> Node {
    let name = Node { kind: Kind::Name(" subject".to_owned()), span: subject.span };
    let mut arms = Vec::new();
    while let Some(own) = next_clause(reader, "case", |own| own > indent) {
        let (mut pattern, body) = clause(reader, own);
        let is_literal = |token: &Token| matches!(token.kind, TokenKind::Text(_)) || token.spelling() == "|";
        let test = match pattern.tokens {
            [only] if only.spelling() == "_" => None,
            tokens if tokens.iter().all(is_literal) => {
                let texts = pattern.pieces("|").map(|mut text| text.whole()).collect();
                let texts = pattern.node(pattern.here(), Kind::List(texts));
                Some(
                    pattern
                        .node(texts.span, Kind::Compare(name.clone().into(), Comparison::In, texts.into())),
                )
            }
            _ => Some(sequence(pattern.whole(), pattern.unknown())),
        };
        arms.push(Arm { test, body });
    }
    let choice = reader.node(subject.span, Kind::If(arms));
    sequence(assign(name, subject, true), choice)
}

fn class(mut header: Reader, body: Node) -> Node {
    let name = header.name().unwrap_or_default();
    let target = header.named(name);
    let is_derived =
        header.group(Bracket::Round).is_some_and(|bases| !matches!(bases.spelling(0), "" | "object"));
    let member = |line: Node| match line.kind {
        Kind::Assign { target, value, .. } => (target.as_name().map(str::to_owned), *value),
        _ => (None, line),
    };
    let lines = if let Kind::Sequence(lines) = body.kind { lines } else { Vec::new() };
    let members = lines.into_iter().map(member).collect();
    assign(target, Node { kind: Kind::Class { is_derived, members }, span: body.span }, true)
}

fn indented(reader: &mut Reader, indent: usize) -> Vec<Node> {
    let mut lines = Vec::new();
    while reader
        .tokens
        .first()
        .is_some_and(|token| matches!(token.kind, TokenKind::Line(own) if own > indent))
    {
        lines.push(reader.nested(|reader| statement(reader, indent)));
    }
    lines
}

fn simple_statements(line: &mut Reader) -> Node {
    let start = line.here();
    one_or(line.all(simple_statement), start.to(line.last), Kind::Sequence)
}

fn simple_statement(reader: &mut Reader) -> Node {
    const KEYWORDS: &[&str] =
        &["import", "from", "global", "nonlocal", "return", "raise", "break", "continue", "del"];
    let Some(keyword) = reader.eat_any(KEYWORDS) else { return assignments(reader) };
    let mut rest = reader.before(|token| token.spelling() == ";");
    match keyword {
        "return" if rest.tokens.is_empty() => returning(rest.named("None")),
        "return" => returning(whole_tuple(&mut rest)),
        "raise" => throwing(rest.whole()),
        "break" => rest.node(rest.last, Kind::Jump(Jump::Break)),
        "continue" => rest.node(rest.last, Kind::Jump(Jump::Continue)),
        // What matters is `del dirs[:]`, which keeps `os.walk` out of the subfolders.
        "del" => assign(whole_tuple(&mut rest), rest.node(rest.last, Kind::List(Vec::new())), true),
        "import" => imports(&rest, ""),
        "from" => {
            let module = dotted(&mut rest);
            if rest.eat("import") && rest.eat("*") {
                return rest.node(rest.last, Kind::ImportAll(module));
            }
            imports(&rest.group(Bracket::Round).unwrap_or(rest), &format!("{module}."))
        }
        _ => {
            let names = rest.tokens.iter().map(|token| token.spelling().to_owned());
            reader.shared.outer_names.borrow_mut().extend(names);
            reader.unknown()
        }
    }
}

fn dotted(reader: &mut Reader) -> String {
    let name = reader.before(|token| matches!(token.spelling(), "import" | "as"));
    name.tokens.iter().map(Token::spelling).collect()
}

fn imports(list: &Reader, prefix: &str) -> Node {
    let import = |mut piece: Reader| {
        let name = dotted(&mut piece);
        // `import a.b` binds `a`.
        let first = name.split('.').next().unwrap_or_default();
        let (alias, name) = if piece.eat("as") { (piece.spelling(0), name.as_str()) } else { (first, first) };
        assign(piece.named(alias), piece.node(piece.last, Kind::Import(format!("{prefix}{name}"))), true)
    };
    list.node(list.here(), Kind::Sequence(list.pieces(",").map(import).collect()))
}

fn assignments(reader: &mut Reader) -> Node {
    let target = tuple(reader);
    if target.as_name().is_some() && reader.eat(":") {
        let annotation = reader.item();
        if reader.spelling(0) != "=" {
            return maybe(annotation);
        }
    }
    let is_outer = target.as_name().is_some_and(|name| reader.shared.outer_names.borrow().contains(name));
    reader.assignment(target, !is_outer, assignments)
}

/// One item, or a list if there are commas.
fn tuple(reader: &mut Reader) -> Node {
    let first = reader.item();
    if !reader.eat(",") {
        return first;
    }
    let start = first.span;
    let items = std::iter::once(first).chain(reader.items()).collect();
    reader.node(start, Kind::List(items))
}

/// `targets in source`
fn each(reader: &mut Reader) -> (Node, Node) {
    let target = tuple(&mut reader.before(|token| token.spelling() == "in"));
    reader.next();
    (target, whole_tuple(reader))
}

fn whole_tuple(reader: &mut Reader) -> Node {
    let start = reader.here();
    one_or(reader.all(tuple), start.to(reader.last), Kind::Opaque)
}

/// `value as name, ...`
fn bindings(mut header: Reader) -> Node {
    if header.tokens.len() == 1
        && let Some(inside) = header.group(Bracket::Round)
    {
        header = inside;
    }
    let bindings = header.all(|reader| {
        let value = reader.item();
        if reader.eat("as") { assign(reader.operand(), value, true) } else { value }
    });
    header.node(header.last, Kind::Sequence(bindings))
}

/// The inside of a bracket, if it is a comprehension.
fn comprehension(inside: &mut Reader) -> Option<Node> {
    inside.tokens.iter().find(|token| token.spelling() == "for")?;
    let value = inside.before(|token| token.spelling() == "for").whole();
    Some(clauses(inside, value))
}

fn clauses(reader: &mut Reader, value: Node) -> Node {
    reader.nested(|reader| {
        reader.next();
        let mut clause = reader.before(|token| token.spelling() == "for");
        let each = each(&mut clause.before(|token| token.spelling() == "if"));
        let tests: Vec<Node> = clause.pieces("if").map(|mut test| test.whole()).collect();
        let filter =
            (!tests.is_empty()).then(|| clause.node(clause.here(), Kind::Logic(Logic::And, tests)).into());
        let body = match reader.tokens {
            [] => value,
            _ => Node { span: value.span, kind: Kind::Spread(clauses(reader, value).into()) },
        };
        Node { span: body.span, kind: Kind::Loop { each: Some(each.into()), filter, body: body.into() } }
    })
}

pub fn primary(reader: &mut Reader) -> Option<Node> {
    let token = reader.tokens.first()?;
    match &token.kind {
        TokenKind::Name("lambda") => {
            reader.next();
            let parameters = reader.before(|token| token.spelling() == ":").parameters();
            reader.next();
            Some(function(parameters, returning(reader.item())))
        }
        // Strings side by side are one.
        TokenKind::Text(_) => {
            let mut texts = Vec::new();
            while let Some(TokenKind::Text(segments)) = reader.tokens.first().map(|token| &token.kind) {
                reader.next();
                texts.push(reader.text(segments));
            }
            Some(one_or(texts, token.span.to(reader.last), Kind::Template))
        }
        TokenKind::Group(bracket, _) => {
            let mut inside = reader.group(*bracket)?;
            let is_dictionary = inside.tokens.iter().any(|token| matches!(token.spelling(), ":" | "**"));
            let kind = match (comprehension(&mut inside), bracket) {
                (Some(list), Bracket::Curly) if is_dictionary => Kind::Opaque(vec![list]),
                (Some(list), _) => list.kind,
                (None, Bracket::Round) => whole_tuple(&mut inside).kind,
                (None, Bracket::Curly) if is_dictionary || inside.tokens.is_empty() => {
                    Kind::Record(inside.all(Reader::field))
                }
                (None, _) => Kind::List(inside.all(Reader::item)),
            };
            Some(Node { kind, span: token.span })
        }
        _ => None,
    }
}

pub fn link(reader: &mut Reader) -> Option<LinkKind> {
    if reader.eat(".") {
        return reader.name().map(|name| LinkKind::Member(name.to_owned()));
    }
    if let Some(mut inside) = reader.group(Bracket::Square) {
        return Some(match inside.tokens {
            tokens if let Some(slice) = slice(tokens) => slice,
            tokens if tokens.iter().any(|token| token.spelling() == ":") => {
                LinkKind::Index(sequence(inside.whole(), inside.unknown()))
            }
            _ => LinkKind::Index(inside.whole()),
        });
    }
    reader.group(Bracket::Round).map(|mut inside| LinkKind::Call(arguments(&mut inside)))
}

fn slice(tokens: &[Token]) -> Option<LinkKind> {
    let bound = |tokens: &[Token]| match tokens {
        [] => Some(None),
        [sign @ .., Token { kind: TokenKind::Number(digits), .. }] => {
            let text: String = sign.iter().map(Token::spelling).chain([*digits]).collect();
            text.parse().ok().filter(|_| sign.iter().all(|sign| sign.spelling() == "-")).map(Some)
        }
        _ => None,
    };
    let mut bounds = tokens.splitn(2, |token| token.spelling() == ":").map(bound);
    Some(LinkKind::Slice(bounds.next()??.unwrap_or(0), bounds.next()??))
}

fn arguments(inside: &mut Reader) -> Vec<Node> {
    if let Some(generator) = comprehension(inside) {
        return vec![generator];
    }
    inside.all(|reader| match (reader.spelling(1) == "=").then(|| reader.name()).flatten() {
        Some(keyword) => {
            let start = reader.last;
            reader.next();
            let value = reader.item();
            reader.node(start, Kind::Keyword(keyword.to_owned(), value.into()))
        }
        None => reader.item(),
    })
}
