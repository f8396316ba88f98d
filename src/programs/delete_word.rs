//! The last resort for code that cannot be read: does its text so much as name a delete?

use super::registry;

/// The deletes of PowerShell, cmd, Python, Node and Perl. Those of programs are in their rows.
const LANGUAGE_WORDS: [&str; 14] = [
    "remove-item",
    "ri",
    "del",
    "erase",
    "rd",
    "clear-content",
    "clc",
    "rmtree",
    "rmsync",
    "unlinksync",
    "rmdirsync",
    "remove_tree",
    "removedirs",
    "-delete",
];

/// No delete word is longer, so a long word costs no look-up.
const MAX_WORD_BYTES: usize = 32;

pub fn has_delete_word(text: &str) -> bool {
    // Quotes and escapes may stand inside a word (`r''m`) or between two (`"rm"x`), so both readings are tried.
    let is_quoting = |c: char| matches!(c, '\'' | '"' | '\\' | '`' | '^');
    scan(text) || text.contains(is_quoting) && scan(&text.replace(is_quoting, ""))
}

fn scan(text: &str) -> bool {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_') || !c.is_ascii();
    // `git` alone is no delete word, but is once `clean` follows.
    let mut awaited: Vec<&str> = Vec::new();
    for piece in text.split_inclusive(|c| !is_in_word(c)) {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        if word.is_empty() || word.len() > MAX_WORD_BYTES {
            continue;
        }
        let is = |known: &str| known.eq_ignore_ascii_case(word);
        if LANGUAGE_WORDS.into_iter().any(is)
            || word.starts_with("--delete")
            || piece.eq_ignore_ascii_case("delete(")
            || awaited.iter().any(|words| words.split_ascii_whitespace().any(is))
        {
            return true;
        }
        match if is("os") { Some("remove") } else { registry::find(word).and_then(|row| row.delete_words) } {
            Some("") => return true,
            Some(words) if !awaited.contains(&words) => awaited.push(words),
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::has_delete_word;

    #[test]
    fn only_whole_words_that_name_a_delete_count() {
        let deletes = [
            "/bin/rm x",
            "RM.exe x",
            "r''m x",
            "Re`move-Item",
            "find -delete",
            "rsync --delete-after",
            "$f.Delete()",
            "git -C x clean -f",
            "robocopy a b /MIR",
            "dd of=x",
        ];
        let harmless = [
            "docker run --rm",
            "format",
            "find . | xargs sh",
            "git status",
            "clean git",
            "delete me",
            "rm_x",
        ];
        for text in deletes {
            assert!(has_delete_word(text), "{text}");
        }
        for text in harmless {
            assert!(!has_delete_word(text), "{text}");
        }
    }
}
