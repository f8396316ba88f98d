//! The rules of `docs/architecture.md` that the compiler cannot check.

use std::fs;
use std::path::Path;

use crate::sandbox::files_in;

#[test]
fn no_layer_imports_one_below_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let library = fs::read_to_string(source.join("lib.rs")).unwrap();
    let layers: Vec<&str> =
        library.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert_eq!(layers.len(), 16);
    for (position, layer) in layers.iter().enumerate() {
        let mut pending = vec![source.join(layer), source.join(layer).with_extension("rs")];
        while let Some(path) = pending.pop() {
            pending.extend(files_in(&path));
            // Tests may drive a layer from above.
            let is_product = path.extension().is_some_and(|extension| extension == "rs")
                && !path
                    .strip_prefix(&source)
                    .unwrap()
                    .iter()
                    .any(|name| name.to_string_lossy().starts_with("tests"));
            let text = if is_product { fs::read_to_string(&path).unwrap() } else { String::new() };
            let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for later in &layers[position + 1..] {
                assert!(!product.contains(&format!("crate::{later}")), "{} imports {later}", path.display());
            }
        }
    }
}

#[test]
fn text_that_may_have_an_unknown_part_is_not_cut_by_way_of_its_marked_form() {
    const CUTS: [&str; 8] =
        ["trim", "split", "rsplit", "strip_", "get(", "lines(", "replace", "chars().skip"];
    let mut pending = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
    while let Some(path) = pending.pop() {
        pending.extend(files_in(&path));
        let code: String = fs::read_to_string(&path).unwrap_or_default().split_whitespace().collect();
        let cut = CUTS.iter().find(|cut| code.contains(&format!(".marked().{cut}")));
        assert_eq!(cut, None, "{}: use `Text::known`, or one of its own methods", path.display());
    }
}
