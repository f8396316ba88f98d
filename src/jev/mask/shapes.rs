//! Secrets that show by their own shape: private keys, issued tokens, random strings, and parts of addresses.

use super::values::{is_stand_in, looks_secret};
use super::{excerpt, from, until, words};

/// How issuers start their tokens: an issuer on each line, then a tab and its prefixes.
const TOKEN_PREFIXES: &str = include_str!("token_prefixes.tsv");

/// Whoever knows the rest of such an address can post to it.
const WEBHOOKS: [&str; 8] = [
    "hooks.slack.com/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "webhook.office.com/",
    "outlook.office.com/webhook/",
    "hooks.zapier.com/",
    "api.telegram.org/bot",
    "maker.ifttt.com/",
];

pub fn find(text: &str) -> Vec<&str> {
    let mut secrets = private_keys(text);
    secrets.extend(
        text.split(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '`')).flat_map(in_address),
    );
    // Korean attaches particles to a word, so each ASCII stretch of it is looked at alone.
    let stretches = words(text).flat_map(|(word, _)| word.split(|c: char| !c.is_ascii()));
    secrets.extend(stretches.map(|word| word.trim_end_matches('.')).filter(|word| is_token(word)));
    secrets.extend(
        text.split(|c: char| !(c.is_ascii_alphanumeric() || matches!(c, '+' | '/')))
            .filter(|run| is_base64(run)),
    );
    secrets
}

/// PEM blocks. One with no end line runs to the end of the text.
fn private_keys(text: &str) -> Vec<&str> {
    let (mut blocks, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find("-----BEGIN ") {
        let block = from(rest, start);
        rest = from(block, 1);
        if excerpt::first(block, 40).contains("PRIVATE KEY") {
            let end = block.split_once("-----END ").and_then(|(_, label)| label.split_once("-----"));
            rest = end.map_or("", |(_, after)| after);
            blocks.extend(block.get(..block.len() - rest.len()));
        }
    }
    blocks
}

fn in_address(word: &str) -> Vec<&str> {
    if !word.contains(':') {
        return Vec::new();
    }
    let mut secrets: Vec<&str> = word.split("://").skip(1).filter_map(login_secret).collect();
    secrets.extend(WEBHOOKS.iter().filter_map(|start| Some(word.split_once(start)?.1)));
    // Oracle's `jdbc:oracle:thin:user/password@host`
    secrets.extend(
        word.split_once(":thin:").and_then(|(_, rest)| Some(rest.rsplit_once('@')?.0.split_once('/')?.1)),
    );
    // Go's `user:password@tcp(host)/db`
    secrets.extend(word.split_once("@tcp(").and_then(|(login, _)| Some(login.split_once(':')?.1)));
    secrets
}

/// The password in `user:password@host`, which may hold `/` or `@`, and a token that stands for the user.
fn login_secret(address: &str) -> Option<&str> {
    let (login, _) = until(address, |c| c == '/').rsplit_once('@').or(address.rsplit_once('@'))?;
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let port = until(password, |c| c == '/');
    let is_path = user.contains('/') || port.len() < password.len() && port.parse::<u16>().is_ok();
    match (user.len() >= 16 && looks_secret(user), is_path) {
        (_, true) => None,
        (true, _) => Some(login),
        _ => Some(password).filter(|password| !is_stand_in(password)),
    }
}

fn is_token(word: &str) -> bool {
    if word.len() < 16 {
        return false;
    }
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let is_issued = || {
        let mut prefixes = TOKEN_PREFIXES
            .lines()
            .filter_map(|line| line.split_once('\t'))
            .flat_map(|(_, all)| all.split(' '));
        prefixes.any(|prefix| word.starts_with(prefix))
    };
    // A string of one case is more often a hash or an id.
    let shortest = |run: &str| {
        if run.contains(char::is_uppercase) && run.contains(char::is_lowercase) { 20 } else { 32 }
    };
    // A token has a long stretch that is no word, as `sk-learn-is-a-long-name` has not.
    let is_plain = !has_digit(word) && !word.contains(|c: char| c.is_ascii_uppercase());
    !is_plain && is_issued()
        || word
            .split(['_', '-', '.'])
            .any(|run| run.len() >= shortest(run) && has_digit(run) && is_jumbled(run))
}

/// A name, however long, rarely switches between digits, capitals and small letters.
fn is_jumbled(run: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let stretches = run.as_bytes().chunk_by(|a, b| class(a) == class(b)).count();
    run.bytes().all(|byte| byte.is_ascii_hexdigit()) || stretches * 5 >= run.len() * 2
}

/// A path is made of the same characters, but has few capitals.
fn is_base64(run: &str) -> bool {
    let count = |test: fn(&u8) -> bool| run.bytes().filter(test).count();
    run.len() >= 40
        && count(u8::is_ascii_uppercase) * 10 >= run.len() * 3
        && count(u8::is_ascii_lowercase) * 5 >= run.len()
        && count(u8::is_ascii_digit) > 0
        && count(|byte| *byte == b'/') * 10 <= run.len()
}
