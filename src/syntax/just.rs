//! A justfile: its variables, settings and recipes. An item that cannot be read is skipped.

mod expression;

pub use expression::{Comparison, Expression};

use self::expression::Cursor;

#[derive(Debug, PartialEq)]
pub enum Item {
    Variable {
        name: String,
        value: Expression,
        exports: bool,
    },
    Alias {
        name: String,
        recipe: String,
    },
    /// One with no value is switched on.
    Setting {
        name: String,
        value: Option<Expression>,
    },
    Import(String),
    Module {
        name: String,
        path: Option<String>,
    },
    Recipe(Recipe),
}

#[derive(Debug, Default, PartialEq)]
pub struct Recipe {
    pub name: String,
    /// Each with its first argument.
    pub attributes: Vec<(String, Option<String>)>,
    pub parameters: Vec<Parameter>,
    pub before: Vec<Dependency>,
    /// The dependencies after `&&`.
    pub after: Vec<Dependency>,
    /// With the indentation that its lines share taken off.
    pub body: String,
}

#[derive(Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub default: Option<Expression>,
    pub takes_the_rest: bool,
    pub exports: bool,
}

#[derive(Debug, PartialEq)]
pub struct Dependency {
    pub recipe: String,
    pub arguments: Vec<Expression>,
}

impl Recipe {
    /// `Some(None)` for one that has no argument.
    pub fn attribute(&self, name: &str) -> Option<Option<&str>> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_deref())
    }
}

pub fn parse(text: &str) -> Vec<Item> {
    let (mut cursor, mut items, mut attributes) = (Cursor::new(text), Vec::new(), Vec::new());
    while !cursor.rest.is_empty() {
        if cursor.eat("[") {
            attributes.extend(std::iter::from_fn(|| attribute(&mut cursor)));
        } else if let Some(item) = item(&mut cursor, &mut attributes) {
            attributes.clear();
            let has_taken_its_lines = matches!(item, Item::Recipe(_));
            items.push(item);
            if has_taken_its_lines {
                continue;
            }
        }
        cursor.line();
    }
    items
}

fn attribute(cursor: &mut Cursor) -> Option<(String, Option<String>)> {
    cursor.eat(",");
    let name = cursor.name()?;
    let value = (cursor.eat(":") || cursor.eat("(")).then(|| cursor.text()).flatten();
    while cursor.looks_at(",") && value.is_some() && cursor.eat(",") && cursor.text().is_some() {}
    cursor.eat(")");
    Some((name, value))
}

fn item(cursor: &mut Cursor, attributes: &mut Vec<(String, Option<String>)>) -> Option<Item> {
    cursor.eat("@");
    let first = cursor.name()?;
    if cursor.eat(":=") {
        return Some(Item::Variable { name: first, value: cursor.expression()?, exports: false });
    }
    let mut ahead = *cursor;
    let directive = directive(&first, &mut ahead).filter(|_| ahead.is_at_end_of_line());
    if directive.is_some() {
        *cursor = ahead;
    }
    directive.or_else(|| {
        recipe(cursor, Recipe { name: first, attributes: std::mem::take(attributes), ..Recipe::default() })
    })
}

/// These words may be the names of recipes too.
fn directive(keyword: &str, cursor: &mut Cursor) -> Option<Item> {
    cursor.eat("?");
    if keyword == "import" {
        return cursor.text().map(Item::Import);
    }
    let name = cursor.name()?;
    Some(match (keyword, cursor.eat(":=")) {
        ("export", true) => Item::Variable { name, value: cursor.expression()?, exports: true },
        ("alias", true) => Item::Alias { name, recipe: cursor.name()? },
        ("set", true) => Item::Setting { name, value: Some(cursor.expression()?) },
        ("set", false) => Item::Setting { name, value: None },
        ("mod", false) => Item::Module { name, path: cursor.text() },
        _ => return None,
    })
}

fn recipe(cursor: &mut Cursor, mut recipe: Recipe) -> Option<Item> {
    while !cursor.eat(":") {
        let (takes_the_rest, exports) = (cursor.eat("+") || cursor.eat("*"), cursor.eat("$"));
        let name = cursor.name()?;
        let default = if cursor.eat("=") { Some(cursor.value()?) } else { None };
        recipe.parameters.push(Parameter { name, default, takes_the_rest, exports });
    }
    recipe.before.extend(std::iter::from_fn(|| dependency(cursor)));
    cursor.eat("&&");
    recipe.after.extend(std::iter::from_fn(|| dependency(cursor)));
    cursor.line();
    let mut indentation = None;
    while cursor.rest.starts_with([' ', '\t', '\n']) {
        let line = cursor.line();
        if !line.trim().is_empty() {
            let indentation =
                *indentation.get_or_insert(line.strip_suffix(line.trim_start()).unwrap_or_default());
            recipe.body.extend([line.strip_prefix(indentation).unwrap_or(line), "\n"]);
        }
    }
    Some(Item::Recipe(recipe))
}

fn dependency(cursor: &mut Cursor) -> Option<Dependency> {
    let has_arguments = cursor.eat("(");
    let mut recipe = cursor.name()?;
    while cursor.eat("::") {
        recipe = format!("{recipe}::{}", cursor.name()?);
    }
    let mut arguments = Vec::new();
    while has_arguments && !cursor.eat(")") {
        arguments.push(cursor.expression()?);
    }
    Some(Dependency { recipe, arguments })
}

/// A recipe's text, as the parts that are joined: what is written out, and what stands in `{{ }}`.
pub fn interpolated(text: &str) -> Vec<Expression> {
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some((before, after)) = rest.split_once("{{") {
        parts.push(Expression::Text(before.to_owned()));
        let mut cursor = Cursor::new(after);
        parts.push(match after.strip_prefix("{{") {
            Some(after) => {
                cursor.rest = after;
                Expression::Text("{{".to_owned())
            }
            None => cursor.expression().filter(|_| cursor.eat("}}")).unwrap_or_else(|| {
                cursor.rest = after.split_once("}}").map_or("", |(_, after)| after);
                Expression::Unread
            }),
        });
        rest = cursor.rest;
    }
    parts.push(Expression::Text(rest.to_owned()));
    parts
}

#[cfg(test)]
mod tests {
    use super::Expression::{Call, Joined, Name, Text};
    use super::*;

    #[test]
    fn a_recipe_has_attributes_parameters_dependencies_and_a_body() {
        let text =
            "# a\n[unix, working-directory: 'b']\n@set $c='d' *e: f (g c) && h # i\n  j\n\n    k\nl := m\n";
        let [Item::Recipe(recipe), Item::Variable { name, .. }] = &parse(text)[..] else { panic!() };
        assert_eq!((recipe.name.as_str(), recipe.body.as_str(), name.as_str()), ("set", "j\n  k\n", "l"));
        assert_eq!(recipe.attribute("working-directory"), Some(Some("b")));
        let parameters: Vec<_> =
            recipe.parameters.iter().map(|one| (one.exports, one.takes_the_rest)).collect();
        assert_eq!(parameters, [(true, false), (false, true)]);
        assert_eq!((recipe.before.len(), recipe.before[1].arguments.len(), recipe.after.len()), (2, 1, 1));
    }

    #[test]
    fn expressions_may_span_lines_inside_brackets() {
        let [Item::Variable { value, exports: true, .. }] =
            &parse("export a := b / f(\n\"c\\n\",\n) + 'd'")[..]
        else {
            panic!()
        };
        let call = Call("f".into(), vec![Text("c\n".into())]);
        assert_eq!(*value, Joined(vec![Name("b".into()), Text("/".into()), call, Text("d".into())]));
    }

    #[test]
    fn four_braces_stand_for_two() {
        let parts = interpolated("{{{{a}} {{ b }}");
        assert_eq!(parts[1..4], [Text("{{".into()), Text("a}} ".into()), Name("b".into())]);
    }

    proptest::proptest! {
        #[test]
        fn no_text_panics(text in r#"([a(){}\[\]:=+/'"`,\\\n é]|if |else |:=)*"#) {
            proptest::prop_assert!(parse(&text).len() <= text.len() && !interpolated(&text).is_empty());
        }
    }
}
