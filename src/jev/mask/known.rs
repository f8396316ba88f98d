//! The actual secrets within reach: those in our environment and in the project's `.env` files.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::names::{self, Secrecy};
use super::values::{literal, looks_secret};
use super::{evident_secrets, is_listed};
use crate::store::text;

/// Hiding a shorter value wherever it occurs would hide ordinary words.
const MIN_BYTES: usize = 6;
const MAX_FILE_BYTES: u64 = 256 << 10;

/// Passwords of development set-ups, which are also words that the text needs.
const DEFAULTS: &str =
    "postgres password secret changeme example development localhost default testing docker mariadb";

/// Read once, when something is first masked.
pub fn of_this_process() -> &'static [String] {
    static KNOWN: OnceLock<Vec<String>> = OnceLock::new();
    KNOWN.get_or_init(|| {
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        gather(variables, &project_folders())
    })
}

/// Hosts start a hook in the session's folder.
fn project_folders() -> Vec<PathBuf> {
    let here = std::env::current_dir().ok();
    let around =
        || here.as_ref()?.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned);
    let project = std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from).or_else(around);
    let mut folders: Vec<PathBuf> = project.into_iter().chain(here).collect();
    folders.dedup();
    folders
}

pub(super) fn gather(variables: impl Iterator<Item = (String, String)>, folders: &[PathBuf]) -> Vec<String> {
    let mut known = Vec::new();
    for (name, value) in variables {
        add(&mut known, &name, &value);
    }
    for text in folders.iter().flat_map(|folder| env_files(folder)) {
        for (name, value) in text.lines().filter_map(|line| line.split_once('=')) {
            let (name, value) = (name.split_whitespace().last().unwrap_or_default(), value.trim());
            let value = match literal(value) {
                quoted if quoted.is_quoted => quoted.text,
                _ => value.split(" #").next().unwrap_or_default().trim_end(),
            };
            add(&mut known, name, value);
            // In such a file, a random string is a secret under any name.
            if value.len() >= 10 && looks_secret(value) && is_random(value) {
                known.push(value.to_owned());
            }
        }
    }
    known.retain(|value| value.len() >= MIN_BYTES && !is_listed(DEFAULTS, value));
    known
}

fn add(known: &mut Vec<String>, name: &str, value: &str) {
    let is_secret = match names::secrecy(name) {
        Secrecy::None => false,
        Secrecy::Possible => looks_secret(value),
        // `GOOGLE_APPLICATION_CREDENTIALS` holds a path.
        Secrecy::Sure | Secrecy::Password => !(Path::new(value).is_absolute() && Path::new(value).exists()),
    };
    if is_secret {
        known.push(value.to_owned());
    }
    if value.contains("://") || value.contains(';') && value.contains('=') && value.len() < 1000 {
        known.extend(
            evident_secrets(value).into_iter().filter_map(|secret| value.get(secret)).map(str::to_owned),
        );
    }
}

/// Unlike `us-east-1`, `10.0.0.12` or `shop_dev_2`.
fn is_random(value: &str) -> bool {
    value.split(['-', '_', '.', '/', ':', ',']).any(|run| run.len() >= 10 && looks_secret(run))
}

fn env_files(folder: &Path) -> impl Iterator<Item = String> {
    let is_env_file = |entry: &std::fs::DirEntry| {
        let name = entry.file_name().into_string().unwrap_or_default();
        let is_sample = name.split('.').any(|part| is_listed("example sample template dist", part));
        (name.starts_with(".env") || name.ends_with(".env") || name == ".dev.vars")
            && !is_sample
            && entry.metadata().is_ok_and(|metadata| metadata.len() <= MAX_FILE_BYTES)
    };
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().filter(is_env_file);
    // One byte that is not UTF-8 must not unmask the whole file.
    files.filter_map(|file| {
        Some(encoding_rs::UTF_8.decode(&text::read_bytes(&file.path()).ok()??).0.into_owned())
    })
}
