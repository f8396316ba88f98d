//! The syntax of a git settings file.

use std::iter::Peekable;
use std::str::Chars;

use super::Setting;

type Input<'a> = Peekable<Chars<'a>>;

/// `None` for a file that git would refuse.
pub fn settings(text: &str) -> Option<Vec<Setting>> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut input = text.chars().peekable();
    let mut settings = Vec::new();
    let mut section = String::new();
    while let Some(&next) = input.peek() {
        match next {
            '#' | ';' => skip_line(&mut input),
            '[' => section = header(&mut input)?,
            _ if next.is_ascii_alphabetic() => settings.push(setting(&mut input, &section)?),
            _ => drop(input.next_if(char::is_ascii_whitespace)?),
        }
    }
    Some(settings)
}

fn skip_line(input: &mut Input) {
    while input.next_if(|&c| c != '\n').is_some() {}
}

fn skip_blanks(input: &mut Input) {
    while input.next_if(|&c| c == ' ' || c == '\t').is_some() {}
}

fn push_name(input: &mut Input, key: &mut String) {
    while let Some(c) = input.next_if(|&c| c.is_ascii_alphanumeric() || c == '-' || c == '.') {
        key.push(c.to_ascii_lowercase());
    }
}

/// `[section]` or `[section "Subsection"]`, as the start of a key.
fn header(input: &mut Input) -> Option<String> {
    input.next_if_eq(&'[')?;
    let mut section = String::new();
    push_name(input, &mut section);
    skip_blanks(input);
    if input.next_if_eq(&'"').is_some() {
        section.push('.');
        loop {
            match input.next()? {
                '"' => break,
                '\n' => return None,
                '\\' => section.push(input.next()?),
                c => section.push(c),
            }
        }
    }
    input.next_if_eq(&']').map(|_| section)
}

fn setting(input: &mut Input, section: &str) -> Option<Setting> {
    let mut key = format!("{section}.");
    push_name(input, &mut key);
    skip_blanks(input);
    match input.next() {
        None | Some('\n') => Some(Setting { key, value: None }),
        Some('=') => Some(Setting { key, value: Some(value(input)?) }),
        Some(_) => None,
    }
}

fn value(input: &mut Input) -> Option<String> {
    let mut value = String::new();
    // Blanks at the end count only if they were quoted or escaped.
    let mut kept = 0;
    let mut quoted = false;
    while let Some(c) = input.next_if(|&c| c != '\n') {
        match c {
            '#' | ';' if !quoted => {
                skip_line(input);
                break;
            }
            _ if c.is_ascii_whitespace() && !quoted => {
                value.extend((!value.is_empty()).then_some(c));
                continue;
            }
            '"' => quoted = !quoted,
            '\\' => match input.next() {
                None | Some('\n') => {}
                Some('n') => value.push('\n'),
                Some('t') => value.push('\t'),
                Some('b') => value.push('\u{8}'),
                Some(plain @ ('\\' | '"')) => value.push(plain),
                Some(_) => return None,
            },
            _ => value.push(c),
        }
        kept = value.len();
    }
    value.truncate(kept);
    (!quoted).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::repository::Scratch;

    #[test]
    fn files_read_as_git_reads_them() {
        let files = [
            "[Core]\n\tIgnoreCase = true ; why\n\tbare\n",
            "\u{feff}[a] b = \" x \" y  # z\r\n[a \"Sub \\\"q\\\"\"]c=1\\\n 2\r\n",
            "# only\n[alias]\n  nuke = !git reset --hard && git clean -fd\n  e =\n  t = a\\tb\\\\ \"#;\"",
            "[Old.Style]\nk = v",
            "[a]\nb = \"open\n",
            "[a]\nb = \\q\n",
            "[a\nb = 1\n",
            "[a]\nb c\n",
        ];
        let scratch = Scratch::new();
        for file in files {
            scratch.write("settings", file);
            let ours = settings(file).map(|settings| {
                let line = |Setting { key, value }| match value {
                    Some(value) => format!("{key}={value}\n"),
                    None => format!("{key}\n"),
                };
                settings.into_iter().map(line).collect::<String>()
            });
            assert_eq!(ours, scratch.try_git("config --file settings --list"), "{file:?}");
        }
    }
}
