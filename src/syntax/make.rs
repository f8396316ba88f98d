//! GNU make's lines, and the references in them.
//!
//! The result is flat, because a conditional may begin and end anywhere, even in the middle of a recipe. A line that
//! fits no form is taken for a rule, since only its expansion can tell.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    Assignment(Assignment),
    /// `targets: prerequisites`, or a call such as `$(eval ...)` that stands alone.
    Rule(String),
    /// One line of the last rule's recipe.
    Recipe(String),
    If(Condition),
    Else(Option<Condition>),
    EndIf,
    Include(String),
    /// With no names, all variables are exported.
    Export(String),
    Undefine(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub name: String,
    pub operator: Operator,
    pub value: String,
    pub overrides: bool,
    pub exports: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `=`: the value is expanded at each use.
    Deferred,
    /// `:=`
    Immediate,
    /// `?=`
    Default,
    /// `+=`
    Append,
    /// `!=`
    Shell,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub test: Test,
    pub is_negated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Equal(String, String),
    Defined(String),
    Malformed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'t> {
    Text(&'t str),
    /// What stands in `$( )` or `${ }`, or the one character after a `$`.
    Reference(&'t str),
}

pub fn parse(text: &str) -> Vec<Line> {
    let (mut lines, mut rest, mut is_in_rule) = (Vec::new(), text, false);
    while let Some(raw) = next_line(&mut rest) {
        if let Some(recipe) = raw.strip_prefix('\t').filter(|_| is_in_rule) {
            lines.push(Line::Recipe(recipe.replace("\\\n\t", "\\\n")));
            continue;
        }
        let joined = joined(raw);
        let text = without_comment(&joined);
        let Some(line) = statement(text.trim_start(), &mut rest) else { continue };
        is_in_rule = matches!(line, Line::Rule(_))
            || is_in_rule && matches!(line, Line::If(_) | Line::Else(_) | Line::EndIf);
        // `target: prerequisites ; recipe`, where a `#` after the semicolon is the shell's.
        match (&line, split_outside_references(&joined, ';')) {
            (Line::Rule(whole), Some((header, recipe)))
                if header.trim().len() < whole.len() && !header.contains('=') =>
            {
                lines.extend([Line::Rule(header.trim().to_owned()), Line::Recipe(recipe.to_owned())]);
            }
            _ => lines.push(line),
        }
    }
    lines
}

/// A line with the lines that continue it.
fn next_line<'t>(rest: &mut &'t str) -> Option<&'t str> {
    let is_continued = |line: &str| line.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
    let text = Some(*rest).filter(|text| !text.is_empty())?;
    let end =
        text.match_indices('\n').map(|(at, _)| at).find(|at| !text.get(..*at).is_some_and(is_continued));
    *rest = end.and_then(|end| text.get(end + 1..)).unwrap_or_default();
    text.get(..end.unwrap_or(text.len()))
}

fn joined(line: &str) -> std::borrow::Cow<'_, str> {
    match line.contains("\\\n") {
        true => line
            .split("\\\n")
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
            .into(),
        false => line.into(),
    }
}

fn without_comment(line: &str) -> String {
    let (mut kept, mut rest) = (String::new(), line);
    while let Some((before, after)) = split_outside_references(rest, '#') {
        let Some(before) = before.strip_suffix('\\') else { return kept + before };
        kept.extend([before, "#"]);
        rest = after;
    }
    kept + rest
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find([' ', '\t', '(']).unwrap_or(text.len()));
    (word, rest.trim())
}

/// `None` for a line that means nothing to us. A `define` takes its body from `rest`.
fn statement(text: &str, rest: &mut &str) -> Option<Line> {
    let (word, after) = first_word(text);
    Some(match word {
        _ if let Some(condition) = condition(text) => Line::If(condition),
        "else" => Line::Else(condition(after)),
        "endif" => Line::EndIf,
        _ if let Some(assignment) = definition(text, rest).or_else(|| assignment(text)) => {
            Line::Assignment(assignment)
        }
        "include" | "-include" | "sinclude" => Line::Include(after.to_owned()),
        "export" => Line::Export(after.to_owned()),
        "undefine" => Line::Undefine(after.to_owned()),
        "unexport" | "vpath" => return None,
        _ if text.is_empty() => return None,
        _ => Line::Rule(text.trim_end().to_owned()),
    })
}

fn condition(text: &str) -> Option<Condition> {
    let (word, operands) = first_word(text);
    let test = match word {
        "ifdef" | "ifndef" => Test::Defined(operands.to_owned()),
        "ifeq" | "ifneq" => {
            compared(operands).map_or(Test::Malformed, |(left, right)| Test::Equal(left.into(), right.into()))
        }
        _ => return None,
    };
    Some(Condition { test, is_negated: word.starts_with("ifn") })
}

/// `(a, b)` or `"a" 'b'`
fn compared(text: &str) -> Option<(&str, &str)> {
    fn quoted(text: &str) -> Option<(&str, &str)> {
        let mut chars = text.trim_start().chars();
        let quote = chars.next().filter(|c| matches!(c, '"' | '\''))?;
        chars.as_str().split_once(quote)
    }
    if let Some(inside) = text.strip_prefix('(') {
        let (left, right) = split_outside_references(inside.strip_suffix(')')?, ',')?;
        return Some((left.trim_end(), right.trim_start()));
    }
    let (left, rest) = quoted(text)?;
    Some((left, quoted(rest)?.0))
}

/// The text after `override`, `export` and `private`, and whether the first two are there.
fn modifiers(mut text: &str) -> (&str, bool, bool) {
    let (mut overrides, mut exports) = (false, false);
    while let (word @ ("override" | "export" | "private"), rest) = first_word(text)
        && !rest.starts_with(['=', ':', '?', '+', '!'])
    {
        (text, overrides, exports) = (rest, overrides || word == "override", exports || word == "export");
    }
    (text, overrides, exports)
}

/// `name = value`, in a makefile, on make's command line, or after a target's colon.
pub fn assignment(text: &str) -> Option<Assignment> {
    const SIGNS: &[(char, Operator)] = &[
        (':', Operator::Immediate),
        ('?', Operator::Default),
        ('+', Operator::Append),
        ('!', Operator::Shell),
    ];
    let (text, overrides, exports) = modifiers(text.trim_start());
    let (before, value) = split_outside_references(text, '=')?;
    let sign = SIGNS.iter().find(|(sign, _)| before.ends_with(*sign));
    let name = sign.map_or(before, |(sign, _)| before.trim_end_matches(*sign)).trim();
    let operator = sign.map_or(Operator::Deferred, |(_, operator)| *operator);
    (!name.is_empty() && split_outside_references(name, ':').is_none()).then(|| Assignment {
        name: name.to_owned(),
        operator,
        value: value.trim_start().to_owned(),
        overrides,
        exports,
    })
}

/// `define name`, and the lines up to its `endef`.
fn definition(text: &str, rest: &mut &str) -> Option<Assignment> {
    let (text, overrides, exports) = modifiers(text);
    let ("define", header) = first_word(text) else { return None };
    let header = assignment(header).or_else(|| assignment(&format!("{header}=")))?;
    let (mut body, mut depth) = (Vec::new(), 1);
    while let Some(line) = next_line(rest) {
        match first_word(line.trim_start()).0 {
            "define" => depth += 1,
            "endef" if depth == 1 => break,
            "endef" => depth -= 1,
            _ => {}
        }
        body.push(joined(line));
    }
    Some(Assignment { value: body.join("\n"), overrides, exports, ..header })
}

/// Splits at the first `separator` that is in no `$( )` or `${ }`.
pub fn split_outside_references(text: &str, separator: char) -> Option<(&str, &str)> {
    let mut rest = text;
    loop {
        let (_, found) = rest.split_at(rest.find(['$', separator])?);
        if let Some(after) = found.strip_prefix(separator) {
            return Some((text.get(..text.len() - found.len())?, after));
        }
        rest = next_piece(found)?.1;
    }
}

pub fn pieces(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, rest) = next_piece(text)?;
        text = rest;
        Some(piece)
    })
}

fn next_piece(text: &str) -> Option<(Piece<'_>, &str)> {
    let Some(after) = text.strip_prefix('$') else {
        let (plain, rest) = text.split_at(text.find('$').unwrap_or(text.len()));
        return (!text.is_empty()).then_some((Piece::Text(plain), rest));
    };
    let first = after.chars().next()?;
    let (name, inside) = after.split_at(first.len_utf8());
    let close = match first {
        '(' => b')',
        '{' => b'}',
        '$' => return Some((Piece::Text(name), inside)),
        _ => return Some((Piece::Reference(name), inside)),
    };
    let mut depth = 1_usize;
    let is_end = |byte: u8| {
        depth = depth + usize::from(char::from(byte) == first) - usize::from(byte == close);
        depth == 0
    };
    let (reference, rest) = inside.split_at(inside.bytes().position(is_end).unwrap_or(inside.len()));
    Some((Piece::Reference(reference), rest.get(1..).unwrap_or_default()))
}

/// A function's arguments. The last of at most `most` keeps its commas.
pub fn arguments(text: &str, most: usize) -> Vec<&str> {
    let (mut depth, mut count) = (0_usize, 1);
    let ends_one = |c: char| {
        depth =
            (depth + usize::from(matches!(c, '(' | '{'))).saturating_sub(usize::from(matches!(c, ')' | '}')));
        let is_end = c == ',' && depth == 0 && count < most;
        count += usize::from(is_end);
        is_end
    };
    text.split(ends_one).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(text: &str) -> Vec<String> {
        let line = |line| match line {
            Line::Assignment(Assignment { name, operator, value, .. }) => {
                format!("{name} {operator:?} {value}")
            }
            other => format!("{other:?}"),
        };
        parse(text).into_iter().map(line).collect()
    }

    #[test]
    fn a_tab_starts_a_recipe_only_after_a_rule() {
        assert_eq!(
            outline(
                "\tA := b \\\n  c# d\nx: y\n\te # f\n\n# g\nifdef A\n\th \\\n\ti\nendif\nB += \\#\n\tC ?= $(j:k=l)\n"
            ),
            [
                "A Immediate b c",
                r#"Rule("x: y")"#,
                r#"Recipe("e # f")"#,
                r#"If(Condition { test: Defined("A"), is_negated: false })"#,
                r#"Recipe("h \\\ni")"#,
                "EndIf",
                "B Append #",
                "C Default $(j:k=l)",
            ]
        );
    }

    #[test]
    fn rules_definitions_and_directives_are_told_apart() {
        assert_eq!(outline("x: ; A=b c"), [r#"Rule("x:")"#, r#"Recipe(" A=b c")"#]);
        assert_eq!(outline("x: A = b; c"), [r#"Rule("x: A = b; c")"#]);
        assert_eq!(
            outline("export define A :=\nb\n\tc\nendef\n-include d"),
            ["A Immediate b\n\tc", r#"Include("d")"#]
        );
        assert_eq!(
            outline("else ifneq ($(a b,c), d)"),
            [r#"Else(Some(Condition { test: Equal("$(a b,c)", "d"), is_negated: true }))"#]
        );
    }

    #[test]
    fn references_nest() {
        let pieces: Vec<Piece> = pieces("a$$$(b $(c),(d,e))$@${f").collect();
        let expected = [
            Piece::Text("a"),
            Piece::Text("$"),
            Piece::Reference("b $(c),(d,e)"),
            Piece::Reference("@"),
            Piece::Reference("f"),
        ];
        assert_eq!(pieces, expected);
        assert_eq!(arguments("a,$(b c,d),e,f", 3), ["a", "$(b c,d)", "e,f"]);
    }

    proptest::proptest! {
        #[test]
        fn no_text_panics(text in r#"([$(){}:=;#,\\\n\t é"]|define |endef|ifeq |export )*"#) {
            parse(&text);
            proptest::prop_assert!(pieces(&text).count() <= text.len());
        }
    }
}
