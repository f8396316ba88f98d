//! Values that a name announces: `TOKEN=x`, `"password": "x"`, `--secret x`, `the password is x`.

use super::names::{self, Secrecy};
use super::{excerpt, from, is_listed, until, words};

const BLANKS: [char; 2] = [' ', '\t'];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// These carry the value of a name that came just before: `name: DB_PASSWORD`, then `value: x`.
const CARRIERS: &str = "value default ParameterValue --value -value --body -b";
const WORDS_TO_A_CARRIER: usize = 8;

/// What makes `key` a secret in prose.
const KINDS_OF_KEY: &str = "api access secret private license licence encryption signing master";

/// In `setx API_TOKEN x`, only the first word shows that a value follows.
const SETTERS: &str = "setx setenv ENV -x -gx -Ux";

/// What stands where a secret would, in code and in messages.
const NOT_SECRETS: &str = "true false null nil none undefined yes no on off str string int bool boolean number any \
    text varchar bytes required optional await new not the a an in too wrong invalid incorrect correct empty set sent \
    never always now still also only kept read weak strong";
const LOOK_UPS: [&str; 8] = ["os.", "process.env", "self.", "this.", "config.", "settings.", "var.", "&str"];

pub fn find(text: &str) -> Vec<&str> {
    let mut secrets: Vec<&str> = Vec::new();
    let mut before = ["", ""];
    let mut carrier_may_come = 0_usize;
    for (word, rest) in words(text) {
        // A name inside a secret is part of it. Reading on from each would also take quadratic time.
        if secrets.last().is_some_and(|secret| word.as_ptr() < secret.as_bytes().as_ptr_range().end) {
            continue;
        }
        let secrecy = match names::secrecy(word) {
            Secrecy::None if carrier_may_come > 0 && is_listed(CARRIERS, word) => Secrecy::Sure,
            Secrecy::Possible if word == "Bearer" => Secrecy::Sure,
            Secrecy::Possible if is_listed("key 키", word) && is_listed(KINDS_OF_KEY, before[1]) => {
                Secrecy::Sure
            }
            secrecy => secrecy,
        };
        carrier_may_come = carrier_may_come.saturating_sub(1);
        if secrecy > Secrecy::None {
            let lead = text.get(..text.len() - rest.len() - word.len()).unwrap_or_default();
            match (Name { word, secrecy, before, lead }).value(rest) {
                Some(value) => secrets.push(value),
                None if secrecy >= Secrecy::Sure => carrier_may_come = WORDS_TO_A_CARRIER,
                None => {}
            }
        }
        before = [before[1], word];
    }
    secrets
}

struct Name<'t> {
    word: &'t str,
    secrecy: Secrecy,
    /// The two words before it.
    before: [&'t str; 2],
    /// All the text before it.
    lead: &'t str,
}

/// A value as it is written.
pub struct Literal<'t> {
    pub text: &'t str,
    pub is_quoted: bool,
}

impl<'t> Name<'t> {
    fn value(&self, rest: &'t str) -> Option<&'t str> {
        let closed = rest.trim_start_matches(['"', '\'', '`', '\\', ']', '*', '}']);
        let after = closed.trim_start_matches(BLANKS);
        let value = match after.chars().next()? {
            _ if after.starts_with("::") => return None,
            '=' | ':' | '：' => self.assigned(after)?,
            '?' | '+' if from(after, 1).starts_with('=') => self.assigned(from(after, 1))?,
            // A default in code: `process.env.TOKEN || "x"`
            '|' | '?' if after.starts_with("||") || after.starts_with("??") => {
                Some(literal(from(after, 2).trim_start())).filter(|value| value.is_quoted)?.text
            }
            dash @ ('—' | '–' | '→') => Some(literal(from(after, dash.len_utf8()).trim_start()).text)
                .filter(|value| looks_secret(value))?,
            // A row of a Markdown table.
            '|' if self.lead.trim_end_matches([' ', '*', '`']).ends_with('|') => {
                Some(literal(from(after, 1).trim_start()).text).filter(|value| looks_secret(value))?
            }
            '>' if self.lead.ends_with('<') => until(from(after, 1).trim_start(), |c| c == '<'),
            // `define('DB_PASSWORD', 'x')`
            ',' if rest.starts_with(QUOTES) && self.lead.trim_end_matches(QUOTES).ends_with('(') => {
                Some(literal(from(after, 1).trim_start())).filter(|value| value.is_quoted)?.text
            }
            _ if after.len() < closed.len() => self.spaced(after)?,
            _ => return None,
        };
        let is_secret =
            if self.secrecy == Secrecy::Possible { looks_secret(value) } else { !is_stand_in(value) };
        is_secret.then_some(value)
    }

    /// `after` starts at the `=` or `:`.
    fn assigned(&self, after: &'t str) -> Option<&'t str> {
        let value = after.trim_start_matches(['=', ':', '：', '>']);
        // `**Password:** x`
        let value = value.strip_prefix("** ").unwrap_or(value);
        if after.starts_with("= ")
            && self.is_glued_to(after)
            && !looks_secret(literal(value.trim_start()).text)
        {
            return None;
        }
        let value = value.trim_start_matches(BLANKS);
        let line = until(excerpt::first(value, 8), |c| c == '\n').trim_end();
        if matches!(line, "" | "|" | "|-" | "|+" | "-") && after.starts_with(':') {
            return self.indented_block(from(value, line.len()));
        }
        // `password: str = "x"`
        let typed = ["str", "string", "String", "&str"]
            .iter()
            .find_map(|name| value.strip_prefix(name)?.strip_prefix(" = "));
        let value = typed.unwrap_or(value);
        let scheme = until(excerpt::first(value, 12), |c| c == ' ');
        let has_scheme = is_listed("bearer basic token digest apikey bot ssws negotiate ntlm", scheme);
        let value =
            if has_scheme && scheme.len() < value.len() { from(value, scheme.len() + 1) } else { value };
        let takes_the_line = is_listed("cookie set-cookie", self.word)
            || self.secrecy == Secrecy::Password
                && after.starts_with(':')
                && self.word.is_ascii()
                && self.indent().is_some();
        Some(match literal(value) {
            Literal { text, is_quoted: true } => text,
            // `String::from("x")`
            Literal { text, .. } if is_code(text) => {
                Some(literal(from(value, text.len())).text).filter(|argument| looks_secret(argument))?
            }
            _ if takes_the_line => until(value, |c| matches!(c, '\n' | '\r' | '"' | '\'')),
            Literal { text, .. } => text,
        })
    }

    /// `TOKEN= make` gives no value, but `TOKEN = x` does.
    fn is_glued_to(&self, after: &str) -> bool {
        self.word.as_bytes().as_ptr_range().end == after.as_ptr() && !self.word.contains(char::is_lowercase)
    }

    /// How far the name is indented, if it starts its line.
    fn indent(&self) -> Option<usize> {
        let unindented = self.lead.trim_end_matches([' ', '\t', '-']);
        (unindented.is_empty() || unindented.ends_with('\n')).then_some(self.lead.len() - unindented.len())
    }

    /// YAML's value on the following lines. A mapping there has names of its own.
    fn indented_block(&self, rest: &'t str) -> Option<&'t str> {
        let block = rest.trim_start_matches([' ', '\r']).strip_prefix('\n')?;
        let indent = self.indent().unwrap_or_default();
        let is_inside = |line: &&str| line.len() - line.trim_start_matches(BLANKS).len() > indent;
        let first = until(block, |c| c == '\n').trim();
        if first.contains(": ") || first.ends_with(':') || self.indent().is_none() && !looks_secret(first) {
            return None;
        }
        Some(block.get(..block.split_inclusive('\n').take_while(is_inside).map(str::len).sum())?.trim())
    }

    /// After a space, the next word is a value only if something says so.
    fn spaced(&self, after: &'t str) -> Option<&'t str> {
        let next = literal(after);
        let is_announced = self.word.starts_with('-')
            || self.word == "Bearer"
            || is_listed(SETTERS, self.before[1])
            // A line of `.netrc`.
            || self.secrecy == Secrecy::Password && self.before[0] == "login";
        match self.secrecy {
            _ if after.starts_with(['-', '|', '&', ';', '<', '>']) => None,
            _ if self.word == "Bearer" => Some(next.text),
            _ if is_announced => Some(next.text).filter(|value| !is_path(value)),
            Secrecy::None | Secrecy::Possible => None,
            // `secrets/` and `token.txt` are files, and so is what follows them.
            _ if self.lead.ends_with('/')
                || self.word.ends_with(['s', '.']) && self.secrecy != Secrecy::Password =>
            {
                None
            }
            Secrecy::Password if next.is_quoted => Some(next.text),
            _ if looks_secret(next.text) => Some(next.text),
            _ => self.in_prose(after),
        }
    }

    /// `the password for the admin is x`
    fn in_prose(&self, after: &'t str) -> Option<&'t str> {
        let line = until(excerpt::first(after, 60), |c| c == '\n');
        // Also `PASSWORD FOR 'me'@'%' = 'x'`.
        let separated = |rest: &str| {
            rest.trim_start_matches(['\'', '@', '%', ' ']).strip_prefix([':', '=']).map(str::len)
        };
        let is_link =
            |(word, rest): &(&str, &str)| matches!(*word, "is" | "was" | "to") || separated(rest).is_some();
        words(line).take(5).filter(is_link).find_map(|(link, rest)| {
            let value = literal(from(after, line.len() - separated(rest).unwrap_or(rest.len())).trim_start());
            let is_plain_word =
                ["ed", "ing", "ly"].iter().any(|end| value.text.trim_end_matches(['.', ',']).ends_with(end));
            let is_direct = self.secrecy == Secrecy::Password && link == "is" && after.starts_with("is ");
            (looks_secret(value.text) || is_direct && !is_plain_word).then_some(value.text)
        })
    }
}

/// The quoted or bare value that the text starts with.
pub fn literal(text: &str) -> Literal<'_> {
    // `b"x"`, `f"x"`, `$'x'`, `N'x'`
    let unprefixed =
        text.strip_prefix(['b', 'f', 'r', '$', 'N', '@']).filter(|rest| rest.starts_with(['"', '\'']));
    let quoted = unprefixed.unwrap_or(text);
    // Inside another string, a quote is written `\"`.
    let (is_nested, quoted) = quoted.strip_prefix('\\').map_or((false, quoted), |rest| (true, rest));
    let closers = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
    let Some(&(open, close)) = closers.iter().find(|(open, _)| quoted.starts_with(*open)) else {
        let mut escaped = false;
        let ends = |c: char| {
            !std::mem::replace(&mut escaped, c == '\\') && c.is_whitespace() || matches!(c, '"' | '\'')
        };
        return Literal { text: until(text, ends), is_quoted: false };
    };
    let inside = quoted.strip_prefix("\"\"\"").unwrap_or(from(quoted, open.len_utf8()));
    let mut escaped = false;
    let ends = |c: char| {
        let was_escaped = escaped;
        escaped = c == '\\' && !was_escaped && !is_nested;
        c == '\n' || c == close && !was_escaped
    };
    Literal { text: until(inside, ends), is_quoted: true }
}

/// Not a word of any language, a small number or a path.
pub fn looks_secret(value: &str) -> bool {
    let value = value.trim_end_matches(['.', ',', ';', ':', ')', '!', '?']);
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_mixed =
        has(u8::is_ascii_digit) || has(|byte| b"!@#%^".contains(byte)) && has(u8::is_ascii_alphabetic);
    value.len() >= 6 && is_mixed && !value.contains(' ') && !is_path(value) && !is_stand_in(value)
}

fn is_path(value: &str) -> bool {
    let extension = value.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start))
        || value.contains("://")
        || value.contains(":\\")
        || (1..=4).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// `$TOKEN`, `${{ secrets.x }}`, `$(cat f)`, `true`
pub fn is_stand_in(value: &str) -> bool {
    let value = value.trim_end_matches([',', ';', '.', ')']);
    let variable =
        value.strip_prefix('$').map(|name| name.trim_start_matches("env:").trim_matches(['{', '}']));
    let is_name = |name: &str| {
        name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
            || name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    };
    matches!(value, "" | "{" | "[")
        || value.starts_with("$(")
        || variable.is_some_and(is_name)
        || is_listed(NOT_SECRETS, value)
}

/// `getpass()`, `os.environ[...]`, `Option<String>`
fn is_code(value: &str) -> bool {
    let name = until(value, |c| !(c.is_ascii_alphabetic() || matches!(c, '_' | '.' | ':')));
    let is_call = name.len() > 2
        && from(value, name.len()).starts_with(['(', '<'])
        && !value.contains(|c: char| c.is_ascii_digit());
    is_call || LOOK_UPS.iter().any(|start| value.starts_with(start))
}
