//! The operators and literals that the languages share, from the loosest binding to the tightest.

use super::{Reader, arm, assign, javascript, linked, maybe, one_or, perl, python, sequence, wrapped};
use crate::syntax::inline::Language::{self, JavaScript, Perl, Python};
use crate::syntax::inline::ast::{Arm, Comparison, Kind, LinkKind, Logic, Node, Operator};
use crate::syntax::inline::scan::{Bracket, Segment, TokenKind};

const ASSIGNMENTS: &[&str] = &[
    "=", ":=", "+=", ".=", "/=", "%=", "||=", "??=", "//=", "&&=", "-=", "*=", "|=", "&=", "^=", "**=",
    "<<=", ">>=",
];

/// Operators whose result is no path.
const OTHER_SIGNS: &[&str] = &[
    "==", "!=", "===", "!==", "<", ">", "<=", ">=", "<=>", "=~", "!~", "-", "*", "**", "&", "|", "^", "<<",
    ">>", "..",
];

struct Words {
    /// Operators that give one of their operands, the loosest first.
    logic: &'static [(&'static str, Logic)],
    others: &'static [&'static str],
    /// Words before an operand that leave its value as it is.
    prefixes: &'static [&'static str],
    /// Words that end an expression.
    reserved: &'static [&'static str],
}

fn words(language: Language) -> &'static Words {
    match language {
        Python => &Words {
            logic: &[("or", Logic::Or), ("and", Logic::And)],
            others: &["in", "not", "is", "//", "@"],
            prefixes: &["await"],
            reserved: &["if", "else", "for", "in", "as"],
        },
        JavaScript => &Words {
            logic: &[("??", Logic::Coalesce), ("||", Logic::Or), ("&&", Logic::And)],
            others: &["in", "instanceof"],
            prefixes: &["await", "new", "async"],
            reserved: &[],
        },
        Perl => &Words {
            logic: &[("//", Logic::Coalesce), ("||", Logic::Or), ("&&", Logic::And)],
            others: &["eq", "ne", "lt", "gt", "le", "ge", "cmp", "x", "+", "/", "%"],
            prefixes: &["\\", "&", "+"],
            reserved: &["if", "unless", "for", "foreach", "while", "until", "or", "and", "xor"],
        },
    }
}

impl Reader<'_> {
    /// An expression with no comma in it.
    pub(super) fn item(&mut self) -> Node {
        self.nested(|reader| {
            let declares =
                reader.language == Perl && reader.eat_any(&["my", "our", "local", "state"]).is_some();
            let target = reader.conditional();
            // Python's other assignments are statements.
            if reader.language == Python && reader.spelling(0) != ":=" {
                return target;
            }
            reader.assignment(target, declares, Self::item)
        })
    }

    /// Makes an assignment of `target`, if an operator follows it.
    pub(super) fn assignment(&mut self, target: Node, declares: bool, value: fn(&mut Self) -> Node) -> Node {
        let Some(sign) = self.eat_any(ASSIGNMENTS) else { return target };
        let value = self.nested(value);
        let span = target.span.to(value.span);
        // Copying a larger target at each level of nesting would double the tree each time.
        let old = match &target.kind {
            Kind::Name(_) => target.clone(),
            _ => self.unknown(),
        };
        let kind = match (sign, sign.strip_suffix('=').and_then(|sign| self.operator(sign))) {
            ("=" | ":=", _) => return assign(target, value, declares),
            ("||=" | "??=" | "//=" | "&&=", _) => Kind::Either(vec![old, value]),
            (_, Some(operator)) => Kind::Operation(old.into(), vec![(operator, value)]),
            (_, None) => Kind::Opaque(vec![value]),
        };
        assign(target, Node { kind, span }, declares)
    }

    /// Items and the commas between them.
    pub(super) fn items(&mut self) -> Vec<Node> {
        let mut items = Vec::new();
        while self.starts_operand() {
            items.push(self.item());
            if self.eat_any(&[",", "=>"]).is_none() {
                break;
            }
        }
        items
    }

    fn conditional(&mut self) -> Node {
        let first = self.choices();
        if !self.eat(if self.language == Python { "if" } else { "?" }) {
            return first;
        }
        let (condition, then) =
            if self.language == Python { (self.choices(), first) } else { (first, self.item()) };
        let otherwise = if self.eat_any(&["else", ":"]).is_some() { self.item() } else { self.unknown() };
        let start = condition.span.to(then.span);
        match self.language {
            Perl => sequence(condition, self.node(then.span, Kind::Either(vec![then, otherwise]))),
            _ => self.node(start, Kind::If(vec![arm(condition, then), Arm { test: None, body: otherwise }])),
        }
    }

    pub(super) fn choices(&mut self) -> Node {
        self.logic(words(self.language).logic)
    }

    fn logic(&mut self, levels: &[(&str, Logic)]) -> Node {
        let Some((&(sign, logic), tighter)) = levels.split_first() else { return self.comparison() };
        let first = self.logic(tighter);
        if self.spelling(0) != sign {
            return first;
        }
        let start = first.span;
        let mut operands = vec![first];
        while self.eat(sign) {
            operands.push(self.logic(tighter));
        }
        // Perl's conditions are never decided.
        self.node(
            start,
            if self.language == Perl { Kind::Either(operands) } else { Kind::Logic(logic, operands) },
        )
    }

    fn comparison(&mut self) -> Node {
        if self.language == Python && self.eat("not") {
            return wrapped(self.nested(Self::comparison), Kind::Not);
        }
        let first = self.operation(true);
        if self.tokens.get(1).is_some_and(|token| matches!(token.kind, TokenKind::Edit)) && self.eat("=~") {
            self.next();
            return assign(first, self.unknown(), false);
        }
        let start = first.span;
        let (mut operands, mut meaning) = (vec![first], None);
        while let Some(sign) = self.eat_any(OTHER_SIGNS).or_else(|| self.eat_any(words(self.language).others))
        {
            meaning = self.meaning_of(sign);
            operands.push(self.operation(true));
        }
        match (<[Node; 2]>::try_from(operands), meaning) {
            (Ok([left, right]), Some((comparison, holds))) => {
                let test = self.node(start, Kind::Compare(left.into(), comparison, right.into()));
                if holds { test } else { wrapped(test, Kind::Not) }
            }
            (Ok(pair), None) => self.node(start, Kind::Opaque(pair.into())),
            (Err(operands), _) => one_or(operands, start.to(self.last), Kind::Opaque),
        }
    }

    /// What a sign tests, and whether that test has to hold or to fail. It consumes the rest of `not in` and `is not`.
    fn meaning_of(&mut self, sign: &str) -> Option<(Comparison, bool)> {
        Some(match (sign, self.language) {
            (_, Perl) => return None,
            ("==" | "===", _) => (Comparison::Equal, true),
            ("!=" | "!==", _) => (Comparison::Equal, false),
            ("is", _) => (Comparison::Equal, !self.eat("not")),
            ("<" | ">=", _) => (Comparison::Less, sign == "<"),
            (">" | "<=", _) => (Comparison::Greater, sign == ">"),
            ("in", Python) => (Comparison::In, true),
            ("not", _) if self.eat("in") => (Comparison::In, false),
            _ => return None,
        })
    }

    fn operator(&self, sign: &str) -> Option<Operator> {
        match (sign, self.language) {
            ("+", Python | JavaScript) | (".", Perl) => Some(Operator::Concatenate),
            ("/", Python | JavaScript) => Some(Operator::Slash),
            ("%", Python | JavaScript) => Some(Operator::Percent),
            _ => None,
        }
    }

    /// A concatenation, or one of its operands: `/` and `%` bind tighter.
    fn operation(&mut self, concatenates: bool) -> Node {
        let operand =
            |reader: &mut Self| if concatenates { reader.operation(false) } else { reader.operand() };
        let first = operand(self);
        let mut rest = Vec::new();
        while let Some(operator) = self.operator(self.spelling(0))
            && (operator == Operator::Concatenate) == concatenates
        {
            self.next();
            rest.push((operator, operand(self)));
        }
        if rest.is_empty() { first } else { self.node(first.span, Kind::Operation(first.into(), rest)) }
    }

    pub(super) fn starts_operand(&self) -> bool {
        let words = words(self.language);
        match self.tokens.first().map(|token| &token.kind) {
            None | Some(TokenKind::Line(_)) => false,
            Some(TokenKind::Name(name)) => !words.reserved.contains(name),
            Some(TokenKind::Sign(sign)) => {
                matches!(
                    *sign,
                    "-" | "+" | "!" | "~" | "*" | "**" | "..." | "++" | "--" | "$" | "@" | "\\" | "&"
                )
            }
            Some(_) => true,
        }
    }

    pub(super) fn operand(&mut self) -> Node {
        let start = self.here();
        while self.eat_any(words(self.language).prefixes).is_some() {}
        if self.eat_any(&["*", "**", "..."]).is_some() {
            let list = self.nested(Self::choices);
            return self.node(start, Kind::Spread(list.into()));
        }
        if self.language != Perl && self.eat("yield") {
            let yields_each = self.eat("from");
            let value = self.nested(Self::choices);
            let value = if yields_each { wrapped(value, Kind::Spread) } else { value };
            return self.node(start, Kind::Yield(value.into()));
        }
        if let Some(sign) = self.eat_any(&["-", "+", "!", "~", "++", "--", "not", "typeof", "void"]) {
            let operand = self.nested(Self::operand);
            let kind = match (sign, &operand.kind) {
                ("-", Kind::Number(number)) => Kind::Number(number.wrapping_neg()),
                ("!", _) if self.language == JavaScript => Kind::Not(operand.into()),
                ("++" | "--", _) => return assign(operand, self.unknown(), false),
                _ => Kind::Opaque(vec![operand]),
            };
            return self.node(start, kind);
        }
        if !self.starts_operand() {
            return self.unknown();
        }
        let own = match self.language {
            Python => python::primary(self),
            JavaScript => javascript::primary(self),
            Perl => perl::primary(self),
        };
        let mut subject = own.unwrap_or_else(|| self.literal());
        while let Some(link) = self.link() {
            subject = linked(subject, link, self.last);
        }
        match self.eat_any(&["++", "--"]) {
            Some(_) => assign(subject, self.unknown(), false),
            None => subject,
        }
    }

    fn link(&mut self) -> Option<LinkKind> {
        match self.language {
            Python => python::link(self),
            JavaScript => javascript::link(self),
            Perl => perl::link(self),
        }
    }

    fn literal(&mut self) -> Node {
        let Some(token) = self.next() else { return self.unknown() };
        let kind = match &token.kind {
            TokenKind::Name(name) => Kind::Name((*name).to_owned()),
            TokenKind::Number(digits) => digits.parse().map_or(Kind::Opaque(Vec::new()), Kind::Number),
            TokenKind::Text(segments) => return self.text(segments),
            TokenKind::Regex(pattern, flags) => Kind::Regex((*pattern).to_owned(), (*flags).to_owned()),
            TokenKind::Group(Bracket::Square, inside) => Kind::List(self.within(inside).all(Self::item)),
            TokenKind::Group(_, inside) => Kind::Opaque(self.within(inside).all(Self::item)),
            TokenKind::Edit => return assign(self.named("$_"), self.unknown(), false),
            TokenKind::Sign(_) | TokenKind::Line(_) | TokenKind::Opaque => Kind::Opaque(Vec::new()),
        };
        Node { kind, span: token.span }
    }
}

impl<'t> Reader<'t> {
    /// The string that was just consumed.
    pub(super) fn text(&self, segments: &'t [Segment<'t>]) -> Node {
        let piece = |segment: &'t Segment<'t>| match segment {
            Segment::Literal(text) => self.node(self.last, Kind::Text(text.clone())),
            Segment::Code(tokens) => self.within(tokens).whole(),
        };
        match segments {
            [only @ Segment::Literal(_)] => piece(only),
            _ => self.node(self.last, Kind::Template(segments.iter().map(piece).collect())),
        }
    }

    /// All that is left, as one value.
    pub(super) fn whole(&mut self) -> Node {
        let start = self.here();
        one_or(self.all(Self::item), start.to(self.last), Kind::Opaque)
    }

    /// `key: value`, or in JavaScript a name that is both.
    pub(super) fn field(&mut self) -> (Option<String>, Node) {
        let is_async = self.spelling(0) == "async";
        let method =
            self.is_group(1 + usize::from(is_async), Bracket::Round).then(|| self.spelling(is_async.into()));
        let first = self.item();
        let key = match &first.kind {
            Kind::Function(_) => method.map(str::to_owned),
            Kind::Text(key) => Some(key.clone()),
            Kind::Name(key) if self.language != Python => Some(key.clone()),
            Kind::Assign { target, .. } => target.as_name().map(str::to_owned),
            _ => None,
        };
        match (self.eat_any(&[":", "=>"]).is_some(), &key) {
            (true, Some(_)) => (key, self.item()),
            (true, None) => (key, sequence(maybe(first), self.item())),
            (false, _) => (key, first),
        }
    }

    /// The names in a function's header, without their types.
    pub(super) fn parameters(&self) -> Vec<Node> {
        let parameter = |mut piece: Self| {
            let target = piece.nested(Self::operand);
            piece.before(|token| token.spelling() == "=");
            if piece.eat("=") { assign(target, piece.whole(), true) } else { target }
        };
        self.pieces(",").map(parameter).collect()
    }
}
