//! Tokens to tree. A token that fits no rule is skipped, and reading goes on with the next.

mod expression;
mod javascript;
mod perl;
mod python;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use super::Language;
use super::ast::{Arm, Function, Jump, Kind, Link, LinkKind, Node};
use super::scan::{Bracket, Token, TokenKind};
use crate::syntax::{MAX_DEPTH, ParseError, Span};

/// A level of brackets takes up to two of these: a statement, and an expression within it.
const MAX_RULE_DEPTH: usize = 2 * MAX_DEPTH;

type Tokens<'t> = &'t [Token<'t>];

pub fn program<'t>(tokens: Tokens<'t>, language: Language) -> Result<Node, ParseError> {
    let shared = Shared::default();
    let tree = Reader { tokens, last: Span::default(), language, shared: &shared }.statements();
    shared.too_deep.get().map_or(Ok(tree), |span| Err(ParseError::TooDeep(span)))
}

#[derive(Default)]
struct Shared {
    depth: Cell<usize>,
    too_deep: Cell<Option<Span>>,
    /// The names that Python's `global` and `nonlocal` have listed.
    outer_names: RefCell<HashSet<String>>,
}

/// Reads the tokens of one bracket.
struct Reader<'t> {
    tokens: Tokens<'t>,
    /// The span of the token that was last consumed.
    last: Span,
    language: Language,
    shared: &'t Shared,
}

impl<'t> Reader<'t> {
    fn within(&self, tokens: Tokens<'t>) -> Self {
        Self { tokens, ..*self }
    }

    /// Wrap every recursion in this.
    fn nested(&mut self, rule: impl FnOnce(&mut Self) -> Node) -> Node {
        let depth = self.shared.depth.get();
        if depth == MAX_RULE_DEPTH || self.shared.too_deep.get().is_some() {
            self.shared.too_deep.set(self.shared.too_deep.get().or(Some(self.here())));
            self.tokens = &[];
            return self.unknown();
        }
        self.shared.depth.set(depth + 1);
        let node = rule(self);
        self.shared.depth.set(depth);
        node
    }

    /// Applies a rule until no token is left, skipping those that it makes nothing of.
    fn all<T>(&mut self, mut rule: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut outputs = Vec::new();
        while !self.tokens.is_empty() {
            let left = self.tokens.len();
            let output = rule(self);
            if self.tokens.len() < left {
                outputs.push(output);
            } else {
                self.next();
            }
        }
        outputs
    }

    fn statements(&mut self) -> Node {
        let start = self.here();
        let mut statements = self.all(Self::statement);
        // Outside Python, a function may be called above its definition.
        if self.language != Language::Python {
            statements.sort_by_key(|statement| match &statement.kind {
                Kind::Assign { value, declares: true, .. } => !matches!(value.kind, Kind::Function(_)),
                _ => true,
            });
        }
        self.node(start, Kind::Sequence(statements))
    }

    fn statement(&mut self) -> Node {
        self.nested(|reader| match reader.language {
            Language::Python => python::statement(reader, 0),
            Language::JavaScript => javascript::statement(reader),
            Language::Perl => perl::statement(reader),
        })
    }

    /// The statements in the braces that are next.
    fn block(&mut self) -> Option<Node> {
        self.group(Bracket::Curly).map(|mut inside| inside.statements())
    }

    fn next(&mut self) -> Option<&'t Token<'t>> {
        let token = self.tokens.split_off_first()?;
        self.last = token.span;
        Some(token)
    }

    /// The text of the name or sign that is `ahead` tokens on.
    fn spelling(&self, ahead: usize) -> &'t str {
        self.tokens.get(ahead).map_or("", Token::spelling)
    }

    fn is_group(&self, ahead: usize, bracket: Bracket) -> bool {
        self.tokens.get(ahead).is_some_and(|token| token.group(bracket).is_some())
    }

    fn eat(&mut self, spelling: &str) -> bool {
        self.eat_any(&[spelling]).is_some()
    }

    fn eat_any(&mut self, spellings: &[&str]) -> Option<&'t str> {
        spellings.contains(&self.spelling(0)).then(|| self.next()).flatten().map(Token::spelling)
    }

    fn name(&mut self) -> Option<&'t str> {
        let TokenKind::Name(name) = self.tokens.first()?.kind else { return None };
        self.next();
        Some(name)
    }

    fn group(&mut self, bracket: Bracket) -> Option<Self> {
        let inside = self.tokens.first()?.group(bracket)?;
        self.next();
        Some(self.within(inside))
    }

    /// Splits off the tokens before the first that `is_end` accepts.
    fn before(&mut self, is_end: impl Fn(&Token) -> bool) -> Self {
        let length = self.tokens.iter().position(is_end).unwrap_or(self.tokens.len());
        let tokens = self.tokens.split_off(..length).unwrap_or_default();
        let head = self.within(tokens);
        self.last = tokens.last().map_or(self.last, |token| token.span);
        head
    }

    /// What is left, cut at each separator.
    fn pieces(&self, separator: &'static str) -> impl Iterator<Item = Self> {
        let pieces = self.tokens.split(move |token| token.spelling() == separator);
        pieces.filter(|piece| !piece.is_empty()).map(|piece| self.within(piece))
    }

    fn here(&self) -> Span {
        self.tokens.first().map_or(self.last, |token| token.span)
    }

    /// A node from `start` to the last token consumed.
    fn node(&self, start: Span, kind: Kind) -> Node {
        Node { kind, span: Span::new(start.start, start.end.max(self.last.end)) }
    }

    fn unknown(&self) -> Node {
        self.node(self.last, Kind::Opaque(Vec::new()))
    }

    fn named(&self, name: &str) -> Node {
        self.node(self.last, Kind::Name(name.to_owned()))
    }
}

fn assign(target: Node, value: Node, declares: bool) -> Node {
    let span = target.span.to(value.span);
    Node { kind: Kind::Assign { target: target.into(), value: value.into(), declares }, span }
}

/// Code that may or may not run.
fn maybe(node: Node) -> Node {
    Node { span: node.span, kind: Kind::Either(vec![node]) }
}

fn wrapped(node: Node, kind: fn(Box<Node>) -> Kind) -> Node {
    Node { span: node.span, kind: kind(node.into()) }
}

fn arm(test: Node, body: Node) -> Arm {
    Arm { test: Some(test), body }
}

fn throwing(error: Node) -> Node {
    let jump = Node { span: error.span, kind: Kind::Jump(Jump::Throw) };
    sequence(error, jump)
}

fn sequence(first: Node, second: Node) -> Node {
    Node { span: first.span.to(second.span), kind: Kind::Sequence(vec![first, second]) }
}

fn repeat(each: Option<(Node, Node)>, body: Node) -> Node {
    Node { span: body.span, kind: Kind::Loop { each: each.map(Box::new), filter: None, body: body.into() } }
}

fn function(parameters: Vec<Node>, body: Node) -> Node {
    Node { span: body.span, kind: Kind::Function(Function { parameters, body: body.into() }) }
}

fn returning(value: Node) -> Node {
    Node { span: value.span, kind: Kind::Return(value.into()) }
}

fn linked(subject: Node, kind: LinkKind, end: Span) -> Node {
    let span = subject.span.to(end);
    let (first, mut links) = match subject.kind {
        Kind::Chain(first, links) => (first, links),
        _ => (subject.into(), Vec::new()),
    };
    links.push(Link { kind, span });
    Node { kind: Kind::Chain(first, links), span }
}

/// One node stands for itself, and any other number for `several` of them.
fn one_or(nodes: Vec<Node>, span: Span, several: fn(Vec<Node>) -> Kind) -> Node {
    <[Node; 1]>::try_from(nodes).map_or_else(|nodes| Node { kind: several(nodes), span }, |[only]| only)
}
