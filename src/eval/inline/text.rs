//! Building text. Whatever picks a value runs within `each_way`.

use super::Interpreter;
use super::calls::Arguments;
use super::truth::for_all;
use super::value::{Atom, Knowledge, Object, Value, exact};
use crate::effect::{Cause, Status};
use crate::syntax::inline::Language;
use crate::syntax::inline::ast::{Comparison, Operator};
use crate::world::mark::Marked;
use crate::world::text::Text;

impl<'a> Interpreter<'a> {
    pub(super) fn unknown_text(&self) -> Text {
        self.process.unknown(Cause::InlineCode).text().into()
    }

    pub(super) fn text(&self, value: &Value) -> Text {
        self.text_of(&self.pick(value))
    }

    pub(super) fn text_of(&self, atom: &Atom) -> Text {
        match atom {
            Atom::Text(text) | Atom::Path(text) => text.clone(),
            Atom::Number(number) => number.to_string().into(),
            _ if let Some(Object::Entry { path, .. }) = self.heap.as_object(atom) => path.clone(),
            _ => self.unknown_text(),
        }
    }

    /// Something computed from these values. It remembers a delete word, in case it is run as a command.
    pub(super) fn derived_from<'v>(&self, values: impl IntoIterator<Item = &'v Value>) -> Atom {
        let analysis = self.process.analysis;
        let atoms = values.into_iter().flat_map(Value::possibilities);
        match atoms.filter_map(Atom::as_text).find(|text| analysis.hints_at_delete(text.marked())) {
            Some(feed) => Atom::text(
                analysis.unknown_from(&self.process.context.site, Cause::InlineCode, [feed]).text(),
            ),
            None => Atom::Unknown,
        }
    }

    fn built(&self, pieces: impl IntoIterator<Item = Text>, separator: &str) -> Atom {
        let mut text = String::new();
        for (position, piece) in pieces.into_iter().enumerate() {
            text.extend([if position == 0 { "" } else { separator }, piece.marked()]);
            if !self.process.analysis.spend_on_text(text.len()) {
                return Atom::Unknown;
            }
        }
        Atom::text(text)
    }

    pub(super) fn joined(&self, pieces: &[Value], separator: &str) -> Atom {
        let texts = pieces.iter().map(|piece| match self.pick(piece) {
            // Perl puts blanks between the items of a list in a string.
            list @ Atom::List(_) if self.language == Language::Perl => {
                let items = self.elements(&list.into());
                self.text_of(&self.built(items.iter().map(|item| self.text(item)), " "))
            }
            atom => self.text_of(&atom),
        });
        self.built(texts, separator)
    }

    pub(super) fn operate(&mut self, left: &Value, operator: Operator, right: &Value) -> Value {
        let (left, right) = (self.pick(left), self.pick(right));
        let is_list = |atom: &Atom| matches!(atom, Atom::List(_)) && self.language == Language::Python;
        let has_text = left.as_text().or(right.as_text()).is_some();
        match operator {
            Operator::Concatenate if is_list(&left) || is_list(&right) => {
                return self.concatenated(&[left.into(), right.into()], Knowledge::Order);
            }
            Operator::Concatenate if has_text => self.joined(&[left.into(), right.into()], ""),
            Operator::Slash if has_text => {
                self.path_object(&self.join_paths([self.text_of(&left), self.text_of(&right)]))
            }
            Operator::Percent if left.as_text().is_some() => {
                self.percent(self.text_of(&left).marked(), &self.flattened(&right.into()))
            }
            _ => Atom::Unknown,
        }
        .into()
    }

    /// `printf`'s formats. Only `%s` and `%d` give known text.
    pub(super) fn percent(&self, format: &str, values: &[Value]) -> Atom {
        let (mut pieces, mut values, mut rest) = (Vec::new(), values.iter(), format);
        while let Some((before, after)) = rest.split_once('%') {
            let end =
                after.find(|c: char| c.is_ascii_alphabetic() || c == '%').map_or(after.len(), |at| at + 1);
            let (conversion, after) = after.split_at(end);
            let value = if conversion == "%" { None } else { values.next() };
            pieces.push(before.into());
            pieces.push(match (conversion, value) {
                ("%", _) => "%".into(),
                ("s" | "d", Some(value)) => self.text(value),
                _ => self.unknown_text(),
            });
            rest = after;
        }
        self.built(pieces.into_iter().chain([rest.into()]), "")
    }

    /// Python's `str.format`.
    fn braces(&self, format: &str, arguments: &Arguments) -> Atom {
        let (mut pieces, mut next, mut rest) = (Vec::new(), arguments.positional.iter(), format);
        while let Some((before, (field, after))) =
            rest.split_once('{').and_then(|(before, after)| Some((before, after.split_once('}')?)))
        {
            let value = match field.parse::<usize>() {
                Ok(position) => arguments.positional.get(position),
                Err(_) if field.is_empty() || field.starts_with([':', '!']) => {
                    next.next().filter(|_| field.is_empty())
                }
                Err(_) => arguments.keyword(field),
            };
            pieces
                .extend([before.into(), value.map_or_else(|| self.unknown_text(), |value| self.text(value))]);
            rest = after;
        }
        self.built(pieces.into_iter().chain([rest.into()]), "")
    }

    pub(super) fn text_method(&mut self, text: &str, name: &str, arguments: &Arguments<'a>) -> Option<Value> {
        let first = arguments.first();
        Some(match (name, arguments.positional.len()) {
            ("format", _) => self.each_way(|this| this.braces(text, arguments).into()),
            ("join", 1) => self.each_way(|this| this.joined(&this.elements(&first), text).into()),
            ("strip" | "trim", 0) => Atom::text(text.trim()).into(),
            ("toString" | "encode" | "filename" | "dirname", 0) => Atom::text(text).into(),
            ("split", 0) if self.language == Language::Python => self.texts(text.split_whitespace()),
            ("splitlines", 0) => self.texts(text.lines()),
            ("startswith" | "startsWith", 1) => {
                self.has_any(text, &first, |text, part| text.starts_with(part)).into()
            }
            ("endswith" | "endsWith", 1) => {
                self.has_any(text, &first, |text, part| text.ends_with(part)).into()
            }
            ("includes", 1) => self.compare(&first, Comparison::In, &Atom::text(text).into()).into(),
            ("slice" | "substring", _) => return self.list_method(&Atom::text(text), "slice", arguments),
            ("split", 1) => {
                let separator = first.only()?.exact_text().filter(|text| !text.is_empty())?;
                self.texts(text.split(separator))
            }
            _ if !text.is_exact() => return None,
            _ => {
                return self
                    .text_with_expression(text, name, arguments)
                    .or_else(|| self.rewritten(text, name, arguments));
            }
        })
    }

    /// Python takes one text or a tuple of them.
    fn has_any(&self, text: &str, parts: &Value, has: fn(&str, &str) -> bool) -> Status {
        let has =
            |part: &Atom| part.exact_text().filter(|_| text.is_exact()).map(|part| has(text, part)).into();
        match parts.only() {
            Some(_) => {
                self.flattened(parts).iter().map(|part| for_all(part, has)).fold(Status::Failure, Status::or)
            }
            None => for_all(parts, has),
        }
    }

    /// The methods that make one known text of another.
    fn rewritten(&mut self, text: &str, name: &str, arguments: &Arguments) -> Option<Value> {
        let given: Vec<&str> = arguments.positional.iter().map(exact).collect::<Option<_>>()?;
        self.process
            .analysis
            .spend_on_text(text.len().saturating_mul(given.last().map_or(1, |last| last.len())))
            .then_some(())?;
        let text = match (name, given.as_slice()) {
            ("lower" | "toLowerCase", []) => text.to_lowercase(),
            ("upper" | "toUpperCase", []) => text.to_uppercase(),
            ("replace", [old, new]) if self.language == Language::JavaScript => text.replacen(old, new, 1),
            ("replace" | "replaceAll", [old, new]) => text.replace(old, new),
            ("removeprefix", [start]) => text.strip_prefix(start).unwrap_or(text).to_owned(),
            ("removesuffix", [end]) => text.strip_suffix(end).unwrap_or(text).to_owned(),
            ("lstrip", [chars]) => text.trim_start_matches(|c| chars.contains(c)).to_owned(),
            ("rstrip", [chars]) => text.trim_end_matches(|c| chars.contains(c)).to_owned(),
            ("strip", [chars]) => text.trim_matches(|c| chars.contains(c)).to_owned(),
            _ => return None,
        };
        Some(Atom::text(text).into())
    }

    /// Python's `shlex.split`.
    pub(super) fn shell_words(&mut self, text: &str) -> Value {
        let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
        let mut chars = text.chars();
        while let Some(c) = chars.next() {
            match (quote, c) {
                (None, ' ' | '\t' | '\n') => words.extend(word.take()),
                (None, '\'' | '"') => quote = Some(c),
                (Some(open), _) if c == open => quote = None,
                (None | Some('"'), '\\') => word.get_or_insert_default().extend(chars.next()),
                _ => word.get_or_insert_default().push(c),
            }
        }
        self.texts(words.iter().chain(&word).map(String::as_str))
    }

    /// An unknown part may hold separators, so the positions after it are in doubt.
    fn texts<'t>(&mut self, texts: impl Iterator<Item = &'t str>) -> Value {
        let atoms: Vec<Atom> = texts.map(Atom::text).collect();
        self.process.analysis.spend_on_text(atoms.iter().filter_map(Atom::as_text).map(Text::size).sum());
        let is_open = atoms.iter().any(Atom::is_open);
        let items = atoms.into_iter().map(Value::from).collect();
        self.list_with(items, if is_open { Knowledge::Candidates } else { Knowledge::Order })
    }
}
