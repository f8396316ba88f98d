//! Writes changed values into a file of settings, and leaves its comments and layout alone.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::errors::ParseError;
use serde_json::Value;

use super::document::{self, member, same_key};
use crate::store::json::Object;

/// `old` holds the values that `text` has now.
pub fn rewrite(text: &str, old: &Object, new: &Object) -> Result<String, ParseError> {
    let root = CstRootNode::parse(if text.trim().is_empty() { "{}\n" } else { text }, &document::options())?;
    update_object(&[root.object_value_or_set()], old, new);
    Ok(root.to_string())
}

/// `written` is more than one object where the file repeats a key.
fn update_object(written: &[CstObject], old: &Object, new: &Object) {
    let added = new.keys().filter(|key| member(old, key).is_none());
    for key in old.keys().chain(added).filter(|key| member(old, key) != member(new, key)) {
        let has_key =
            |property: &CstObjectProp| property.decoded_name().is_some_and(|name| same_key(&name, key));
        let properties: Vec<_> = written.iter().flat_map(CstObject::properties).filter(has_key).collect();
        let objects: Vec<_> = properties.iter().filter_map(CstObjectProp::object_value).collect();
        let lists: Option<Vec<_>> = properties.iter().map(CstObjectProp::array_value).collect();
        match (member(old, key), member(new, key), lists) {
            (Some(Value::Object(old)), Some(Value::Object(new)), _) => update_object(&objects, old, new),
            (Some(Value::Object(old)), None, _) if objects.iter().any(holds_comment) => {
                update_object(&objects, old, &Object::new());
            }
            (Some(Value::Array(old)), Some(Value::Array(new)), Some(lists)) => update_list(&lists, old, new),
            (_, value, _) => replace(written, properties, key, value),
        }
    }
}

fn replace(written: &[CstObject], mut properties: Vec<CstObjectProp>, key: &str, value: Option<&Value>) {
    if let Some(value) = value.map(input) {
        match (properties.pop(), written.last()) {
            (Some(last), _) => last.set_value(value),
            (None, Some(object)) => drop(object.append(key, value)),
            (None, None) => {}
        }
    }
    properties.into_iter().for_each(CstObjectProp::remove);
}

/// An item that stays in its order keeps its place, and so its comment.
fn update_list(written: &[CstArray], old: &[Value], new: &[Value]) {
    let mut wanted = new.iter().peekable();
    let elements: Vec<CstNode> = written.iter().flat_map(CstArray::elements).collect();
    for (element, value) in elements.into_iter().zip(old) {
        if wanted.next_if_eq(&value).is_none() {
            element.remove();
        }
    }
    if let Some(last) = written.last() {
        wanted.for_each(|value| drop(last.append(input(value))));
    }
}

fn holds_comment(object: &CstObject) -> bool {
    fn is_or_holds(node: &CstNode) -> bool {
        node.is_comment() || node.children().iter().any(is_or_holds)
    }
    object.children().iter().any(is_or_holds)
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use serde_json::json;

    use super::super::Document;
    use super::*;

    /// The new text, which must read back as the value that was set.
    fn edited(text: &str, keys: &[&str], value: Option<Value>) -> String {
        let before = Document::parse(Path::new("f"), text.to_owned()).unwrap();
        let mut after = before.clone();
        after.set(keys, value.clone());
        let text = rewrite(text, &before.object, &after.object).unwrap();
        assert_eq!(
            Document::parse(Path::new("f"), text.clone()).unwrap().get(keys),
            value.as_ref(),
            "{text}"
        );
        text
    }

    #[test]
    fn comments_and_line_ends_stay() {
        let text = "// mine\r\n{\r\n\t\"RM\": {\r\n\t\t\"protect\": [\r\n\t\t\t\"a\", // raw\r\n\t\t\t\"b\",\r\n\t\t],\r\n\t},\r\n}\r\n";
        let changed = edited(text, &["rm", "protect"], Some(json!(["a", "c\\\"d"])));
        assert_eq!(changed, text.replace("\"b\"", r#""c\\\"d""#));
        let switched = edited(text, &["rm", "enabled"], Some(json!(false)));
        assert_eq!(edited(&switched, &["rm", "enabled"], None), text);
    }

    #[test]
    fn a_repeated_key_is_changed_everywhere() {
        let text = r#"{"rm": {"protect": ["a"], "jev": true}, "rm": {"protect": "b", "jev": true}}"#;
        edited(text, &["rm", "protect"], Some(json!(["b"])));
        edited(text, &["rm", "jev"], Some(json!(false)));
        edited(text, &["rm", "jev"], None);
    }

    #[test]
    fn an_emptied_object_stays_only_for_its_comment() {
        assert!(edited("{\"rm\": {\n// why\n\n\"jev\": false\n}}", &["rm", "jev"], None).contains("// why"));
        assert!(!edited("{\"rm\": {\"jev\": false}}", &["rm", "jev"], None).contains("rm"));
    }
}
