//! What a step that was given up on may have changed in its shell. Only its text is left to go by.

/// Whole words, each with the text before it.
fn words(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut end = 0;
    text.split_inclusive(|c: char| !is_in_name(c)).filter_map(move |piece| {
        let before = text.get(..end)?;
        end += piece.len();
        Some((before, piece.trim_end_matches(|c| !is_in_name(c)))).filter(|(_, word)| !word.is_empty())
    })
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn names(text: &str) -> impl Iterator<Item = &str> {
    words(text).map(|(_, word)| word)
}

/// The names that stand with no `$` before them, which is how a POSIX shell spells one that it assigns to.
pub fn bare_names(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|(before, _)| !before.ends_with('$')).map(|(_, word)| word)
}

pub fn may_change_directory(text: &str) -> bool {
    // `Location` is the end of `Set-Location`, `Push-Location` and `Pop-Location`.
    const WORDS: &[&str] =
        &["cd", "chdir", "pushd", "popd", "sl", "location", "source", "eval", "iex", "call"];
    names(text).any(|name| WORDS.iter().any(|word| word.eq_ignore_ascii_case(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_only_read_is_not_bare() {
        assert_eq!(
            bare_names("for i in $list; do n=$((n+$i))").collect::<Vec<_>>(),
            ["for", "i", "in", "do", "n", "n"]
        );
        assert!(may_change_directory("x; Set-Location y") && !may_change_directory("echo abcd"));
    }
}
