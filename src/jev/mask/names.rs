//! Which names say that their value is a secret.

use super::{excerpt, is_listed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    None,
    /// The name is also an everyday one, such as `key`, so the value must look like a secret too.
    Possible,
    Sure,
    /// People choose these, so one may be a plain word, or several.
    Password,
}

/// These count anywhere in a name, even run together with other words: `PGPASSWORD`.
const PASSWORD_STEMS: [&str; 8] =
    ["passwor", "passwd", "passphrase", "passcode", "비밀번호", "비번", "암호", "패스워드"];
const SECRET_STEMS: [&str; 13] = [
    "secret",
    "apikey",
    "accesskey",
    "accountkey",
    "authkey",
    "privatekey",
    "privkey",
    "masterkey",
    "credential",
    "authorization",
    "cookie",
    "mnemonic",
    "토큰",
];

/// In a longer name that ends with one of these, it is a secret: `DB_PW`. Anywhere else it may be.
const KEY_WORDS: [&str; 19] = [
    "key",
    "keys",
    "auth",
    "pw",
    "pwd",
    "pass",
    "pin",
    "psk",
    "otp",
    "pat",
    "jwt",
    "salt",
    "pepper",
    "sig",
    "signature",
    "creds",
    "bearer",
    "sessionid",
    "키",
];

/// A name that ends with one of these is about a secret, and holds none: `PASSWORD_FILE`, `token.rs`.
const ABOUT_A_SECRET: &str = "file files path dir folder name names type kind length len size count limit stdin env \
    field label prompt url uri endpoint enabled required policy helper store manager ttl expiry expires timeout \
    rs py js ts jsx tsx go rb java kt cs php c h cpp sh ps1 md txt json yaml yml toml xml html css sql pem log bak";

/// What stands before `key` in the name of one that opens nothing.
const PLAIN_KEYS: &str =
    "primary foreign sort partition cache public pub object row hot short map group unique parameter tag";

pub fn secrecy(name: &str) -> Secrecy {
    let name = excerpt::last(name.trim_matches(['-', '.']), 64);
    // Most words end here, which keeps masking cheap.
    if name.is_ascii() && !name.as_bytes().windows(2).any(starts_a_secret_word) {
        return Secrecy::None;
    }
    let parts = parts(name);
    let (joined, last) = (parts.concat(), parts.last().map_or("", String::as_str));
    let holds = |stems: &[&str]| stems.iter().any(|stem| joined.contains(stem));
    let is_pass = last.len() > 4
        && last.ends_with("pass")
        && !is_listed("bypass compass surpass overpass askpass", last);
    let secrecy = match &parts[..] {
        _ if holds(&PASSWORD_STEMS) || is_pass || ["PASS", "Pwd", "pw", "PW"].contains(&name) => {
            Secrecy::Password
        }
        _ if holds(&SECRET_STEMS) && !joined.contains("secretar") => Secrecy::Sure,
        _ if parts.iter().any(|part| part.ends_with("token")) => Secrecy::Sure,
        [.., kind, key] if key.starts_with("key") && is_listed(PLAIN_KEYS, kind) => Secrecy::None,
        [_, .., _] if KEY_WORDS.contains(&last) => Secrecy::Sure,
        _ if parts.iter().any(|part| KEY_WORDS.contains(&part.as_str())) => Secrecy::Possible,
        _ => Secrecy::None,
    };
    if secrecy > Secrecy::None && is_listed(ABOUT_A_SECRET, last) { Secrecy::None } else { secrecy }
}

/// Is this the path of a file that is kept for secrets?
pub fn holds_secrets(path: &str) -> bool {
    const NAMES: &str =
        ".netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .dev.vars id_rsa id_ecdsa id_ed25519";
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_data = extension.is_empty() || is_listed("json yaml yml toml txt ini", extension);
    name.starts_with(".env")
        || is_listed(NAMES, name)
        || is_listed("env pem key tfvars", extension)
        || is_data && secrecy(stem) >= Secrecy::Sure
}

/// Every ASCII word in the lists above holds one of these pairs of letters.
fn starts_a_secret_word(pair: &[u8]) -> bool {
    let [first, second] = pair else { return false };
    matches!(
        &[first.to_ascii_lowercase(), second.to_ascii_lowercase()],
        b"pa"
            | b"cr"
            | b"ke"
            | b"au"
            | b"ki"
            | b"mn"
            | b"pw"
            | b"pi"
            | b"sk"
            | b"tp"
            | b"jw"
            | b"lt"
            | b"pp"
            | b"si"
            | b"be"
    )
}

/// `dbPassword_2` is `db` and `password`.
fn parts(name: &str) -> Vec<String> {
    let (mut parts, mut previous) = (Vec::<String>::new(), '_');
    for c in name.chars() {
        if c.is_alphabetic() {
            let starts_part = !previous.is_alphabetic() || previous.is_lowercase() && c.is_uppercase();
            match parts.last_mut() {
                Some(part) if !starts_part => part.push(c.to_ascii_lowercase()),
                _ => parts.push(c.to_ascii_lowercase().into()),
            }
        }
        previous = c;
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_lets_every_listed_word_through() {
        for word in PASSWORD_STEMS.iter().chain(&SECRET_STEMS).chain(&KEY_WORDS).chain(&["token"]) {
            assert!(secrecy(word) > Secrecy::None, "{word}");
        }
    }
}
