//! just's tokens and expressions.

use crate::syntax::MAX_DEPTH;

#[derive(Debug, PartialEq)]
pub enum Expression {
    Text(String),
    Name(String),
    /// What a command in backticks prints.
    Command(String),
    /// `+`, and `/` with its slash as one of the parts.
    Joined(Vec<Expression>),
    Call(String, Vec<Expression>),
    /// The two sides of the test, and then the two results.
    If(Comparison, Box<[Expression; 4]>),
    /// `a || b`: the first that is not empty.
    Or(Box<[Expression; 2]>),
    List(Vec<Expression>),
    Unread,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    Unequal,
    Matches,
}

#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    pub rest: &'t str,
    depth: usize,
    /// Inside brackets, the end of a line is a blank.
    open_brackets: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { rest: text, depth: 0, open_brackets: 0 }
    }

    /// What is left of the line.
    pub fn line(&mut self) -> &'t str {
        let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        *self = Self::new(rest);
        line
    }

    pub fn looks_at(&mut self, sign: &str) -> bool {
        loop {
            self.rest = self
                .rest
                .trim_start_matches(|c| matches!(c, ' ' | '\t') || c == '\n' && self.open_brackets > 0);
            match self.rest.strip_prefix("\\\n") {
                Some(rest) => self.rest = rest,
                None => return self.rest.starts_with(sign),
            }
        }
    }

    pub fn is_at_end_of_line(&mut self) -> bool {
        self.looks_at("\n") || self.looks_at("#") || self.rest.is_empty()
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        let is_next = self.looks_at(sign);
        self.rest = self.rest.strip_prefix(sign).unwrap_or(self.rest);
        is_next
    }

    pub fn name(&mut self) -> Option<String> {
        self.looks_at("");
        let length = self.rest.find(|c: char| !(c.is_ascii_alphanumeric() || matches!(c, '_' | '-')));
        let (name, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest;
        (!name.is_empty()).then(|| name.to_owned())
    }

    fn quoted(&mut self, quotes: &[&str]) -> Option<String> {
        let quote = quotes.iter().find(|quote| self.eat(quote))?;
        let mut text = String::new();
        while !self.rest.starts_with(quote) {
            let mut chars = self.rest.chars();
            text.push(match chars.next()? {
                '\\' if quote.starts_with('"') => match chars.next()? {
                    'n' => '\n',
                    't' => '\t',
                    escaped => escaped,
                },
                plain => plain,
            });
            self.rest = chars.as_str();
        }
        self.eat(quote);
        Some(text)
    }

    pub fn text(&mut self) -> Option<String> {
        self.quoted(&["'''", "\"\"\"", "'", "\""])
    }

    pub fn expression(&mut self) -> Option<Expression> {
        self.depth = Some(self.depth + 1).filter(|depth| *depth <= MAX_DEPTH)?;
        let mut parts = Vec::from_iter(self.eat("/").then(|| Expression::Text("/".to_owned())));
        loop {
            parts.push(self.value()?);
            if self.eat("/") {
                parts.push(Expression::Text("/".to_owned()));
            } else if !self.eat("+") {
                break;
            }
        }
        let joined = <[_; 1]>::try_from(parts).map_or_else(Expression::Joined, |[only]| only);
        let whole = if self.eat("||") { Expression::Or([joined, self.expression()?].into()) } else { joined };
        self.depth -= 1;
        Some(whole)
    }

    pub fn value(&mut self) -> Option<Expression> {
        if self.looks_at("'") || self.looks_at("\"") {
            return self.text().map(Expression::Text);
        } else if self.looks_at("`") {
            return self.quoted(&["```", "`"]).map(Expression::Command);
        } else if self.eat("(") {
            return self.enclosed(")")?.pop();
        } else if self.eat("[") {
            return self.enclosed("]").map(Expression::List);
        }
        let name = self.name()?;
        Some(match name.as_str() {
            "if" => self.conditional()?,
            // A string that the shell's rules expand, or one with fields.
            "x" | "f" if self.rest.starts_with(['\'', '"']) => self.text().map(|_| Expression::Unread)?,
            _ if self.rest.starts_with('(') && self.eat("(") => Expression::Call(name, self.enclosed(")")?),
            _ => Expression::Name(name),
        })
    }

    /// The expressions up to the closing bracket.
    fn enclosed(&mut self, close: &str) -> Option<Vec<Expression>> {
        self.open_brackets += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.expression()?);
            self.eat(",");
        }
        self.open_brackets -= 1;
        Some(items)
    }

    /// Starts after the `if`.
    fn conditional(&mut self) -> Option<Expression> {
        const SIGNS: &[(&str, Comparison)] =
            &[("==", Comparison::Equal), ("!=", Comparison::Unequal), ("=~", Comparison::Matches)];
        let left = self.expression()?;
        let (_, comparison) = SIGNS.iter().find(|(sign, _)| self.eat(sign))?;
        let right = self.expression()?;
        let then = self.eat("{").then(|| self.enclosed("}"))??.pop()?;
        self.eat("else").then_some(())?;
        let otherwise = if self.eat("{") { self.enclosed("}")?.pop()? } else { self.expression()? };
        Some(Expression::If(*comparison, [left, right, then, otherwise].into()))
    }
}
