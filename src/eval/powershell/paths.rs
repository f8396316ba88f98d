//! PowerShell's paths: drives and providers, `~`, wildcards, and taking paths apart as text.

use super::evaluator::Evaluator;
use super::value::Value;
use crate::effect::Cause;
use crate::machine::Globbed;
use crate::world::glob::GlobOptions;
use crate::world::mark::Marked;
use crate::world::pattern::{Dialect, Pattern};
use crate::world::spelling::Spelled;
use crate::world::text::Text;

const SEPARATORS: [char; 2] = ['/', '\\'];
const DRIVES_WITHOUT_FILES: &[&str] =
    &["env", "alias", "function", "variable", "hkcu", "hklm", "cert", "wsman"];

pub enum Place {
    /// A path as the system reads it. It may hold wildcards and marks.
    Files(String),
    /// A drive that holds no files, in lower case, and the name on it.
    Other(String, String),
}

/// A path that a cmdlet is to act on.
pub struct Target {
    pub path: String,
    /// It is named on every way.
    pub certain: bool,
    pub from_wildcard: bool,
}

impl Evaluator<'_> {
    pub fn place(&mut self, path: &str) -> Place {
        let path = path.strip_prefix(r"\\?\").filter(|rest| has_drive_letter(rest)).unwrap_or(path);
        if let Some((provider, rest)) = path.split_once("::").filter(|(provider, _)| provider.is_exact()) {
            match leaf(provider).to_ascii_lowercase().as_str() {
                "filesystem" => return Place::Files(rest.to_owned()),
                "registry" | "certificate" | "environment" | "alias" | "function" | "variable" | "wsman" => {
                    return Place::Other(String::new(), rest.to_owned());
                }
                _ => {}
            }
        }
        let is_drive = |name: &str| !name.is_empty() && name.is_exact() && !name.contains(['/', '\\', '.']);
        if let Some((drive, rest)) = path.split_once(':').filter(|(drive, _)| is_drive(drive)) {
            return self.on_drive(drive, rest).unwrap_or_else(|| Place::Files(path.to_owned()));
        }
        match path.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with(SEPARATORS) => {
                let home = self.variable("HOME");
                Place::Files(format!("{}{rest}", self.text(&home)))
            }
            _ if self.location().elsewhere && !path.starts_with(SEPARATORS) && path.unknown().is_none() => {
                Place::Other(String::new(), path.to_owned())
            }
            _ => Place::Files(path.to_owned()),
        }
    }

    /// `None` for a drive letter.
    fn on_drive(&mut self, drive: &str, rest: &str) -> Option<Place> {
        let name = drive.to_lowercase();
        let elsewhere = || Place::Other(name.clone(), rest.trim_start_matches(SEPARATORS).to_owned());
        Some(match self.lookup(&format!("drive:{name}")) {
            Some(Value::Text(root)) => Place::Files(self.join_path(root.marked(), rest)),
            Some(_) => elsewhere(),
            None if DRIVES_WITHOUT_FILES.contains(&name.as_str()) => elsewhere(),
            None if name == "temp" => Place::Files(self.join_path(&self.temp_folder(), rest)),
            None if name.len() == 1 => return None,
            None => Place::Files(self.analysis.unknown(&self.site, Cause::Drive(drive.into())).text()),
        })
    }

    /// The path in the file system that a value names, with no wildcard expanded.
    pub fn file_path(&mut self, path: &Value) -> Option<String> {
        match self.place(self.text(path).marked()) {
            Place::Files(path) => Some(path),
            Place::Other(..) => None,
        }
    }

    /// The texts that a path parameter was given, each with whether it is certain.
    pub fn path_texts(&self, paths: &Value) -> Vec<(Text, bool)> {
        let mut texts = Vec::new();
        for element in self.flatten(paths).iter() {
            texts.push((self.text(&element.value), element.certain));
            if let Value::Item(item) = &element.value
                && item.may_be_bare_name
            {
                texts.push((leaf(item.path.marked()).into(), false));
            }
        }
        // A table's keys or values are no array, and the binder may make one text of them.
        if matches!(paths, Value::List(list) if !list.is_exact() && list.least() == list.len()) {
            let mut words: Vec<Text> = texts.iter().map(|(text, _)| text.clone()).collect();
            for _ in 0..2 {
                texts.push((Text::joined(&words, " ").into(), false));
                words.reverse();
            }
        }
        texts
    }

    /// The files that a path names. One without wildcards is a target even if nothing is there.
    pub fn expand(&mut self, path: &str, hidden: bool) -> Vec<Target> {
        let mut targets = self.matches_of(path, hidden);
        if let Some(pattern) = with_last_name_in_any_case(path).filter(|_| !self.on_windows()) {
            let others = self.matches_of(&pattern, hidden).into_iter();
            let others = others.filter(|other| other.from_wildcard && leaf(&other.path) != leaf(path));
            targets.extend(others.map(|other| Target { certain: false, ..other }));
        }
        targets
    }

    fn matches_of(&mut self, path: &str, hidden: bool) -> Vec<Target> {
        let single = |path: String| vec![Target { path, certain: true, from_wildcard: false }];
        let options = GlobOptions {
            dialect: Dialect::POWERSHELL,
            hidden: hidden || self.on_windows(),
            globstar: false,
        };
        self.process(|process| {
            if !path.contains(['*', '?', '[', '`']) || process.spell(path) == Spelled::Remote {
                return single(path.to_owned());
            }
            let pattern = match path.split_at_checked(2) {
                Some((drive, rest)) if has_drive_letter(path) && !rest.starts_with(SEPARATORS) => {
                    format!("{}/{rest}", process.absolute(drive).replace('[', "`["))
                }
                _ => path.to_owned(),
            };
            match process.glob(&folded(&pattern), options) {
                Globbed::Literal => {
                    single(Pattern::new(path, Dialect::POWERSHELL).literal().unwrap_or(path.to_owned()))
                }
                Globbed::Unknown(id) => {
                    vec![Target { path: id.text(), certain: false, from_wildcard: false }]
                }
                Globbed::Matches(matches) => (matches.into_iter())
                    .map(|found| {
                        // Unlike in bash, spelling the dot out does not make every cmdlet see a hidden name.
                        let is_seen = options.hidden || !found.entry.name().starts_with('.');
                        let certain =
                            is_seen && process.view().is_some_and(|view| view.is_certain(&found.entry));
                        Target { path: found.text, certain, from_wildcard: true }
                    })
                    .collect(),
            }
        })
    }

    pub fn current_location(&mut self) -> Value {
        if self.location().elsewhere {
            return Value::Location(r"HKCU:\".into());
        }
        Value::Location(self.process(|process| process.absolute(".")).into())
    }

    pub fn separator(&self) -> &'static str {
        if self.on_windows() { "\\" } else { "/" }
    }

    pub fn join_path(&self, parent: &str, child: &str) -> String {
        self.analysis.spend_on_text(parent.len() + child.len());
        [parent.trim_end_matches(SEPARATORS), self.separator(), child.trim_start_matches(SEPARATORS)].concat()
    }

    /// Empty for a root or a bare name.
    pub fn parent_of(&self, path: &str) -> String {
        let name = leaf(path);
        if let Some(id) = name.unknown() {
            return id.text();
        }
        let parent = path.trim_end_matches(SEPARATORS).strip_suffix(name).unwrap_or_default();
        match parent.trim_end_matches(SEPARATORS) {
            root if root.is_empty() || root.ends_with(':') => parent.to_owned(),
            folder => folder.replace(SEPARATORS, self.separator()),
        }
    }
}

/// With `/` between names. PowerShell folds `..` before it matches anything.
fn folded(pattern: &str) -> String {
    let mut names: Vec<&str> = Vec::new();
    for name in pattern.split(SEPARATORS) {
        let is_plain = |last: &mut &str| {
            !matches!(*last, "" | "." | "..") && !last.ends_with(':') && last.unknown().is_none()
        };
        if name != ".." || names.pop_if(is_plain).is_none() {
            names.push(name);
        }
    }
    names.join("/")
}

fn has_drive_letter(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

pub fn has_wildcard(path: &str) -> bool {
    path.contains(['*', '?', '['])
}

/// A plain name as a pattern, which ignores case.
pub fn in_any_case(name: &str) -> String {
    name.chars().map(|c| if c.is_alphabetic() { format!("[{c}]") } else { c.to_string() }).collect()
}

/// After a wildcard, a plain last name may be taken as a pattern too. `None` for any other path.
pub fn with_last_name_in_any_case(path: &str) -> Option<String> {
    let name = Some(leaf(path)).filter(|name| !has_wildcard(name) && !name.contains('`'))?;
    let folder = path.strip_suffix(name).filter(|folder| has_wildcard(folder))?;
    Some(format!("{folder}{}", in_any_case(name)))
}

pub fn is_rooted(path: &str) -> bool {
    path.starts_with(SEPARATORS) || has_drive_letter(path)
}

pub fn leaf(path: &str) -> &str {
    path.trim_end_matches(SEPARATORS).rsplit(SEPARATORS).next().unwrap_or_default()
}

/// With its dot. `None` if the name is not known well enough.
pub fn extension(path: &str) -> Option<&str> {
    let name = leaf(path);
    let extension = name.rfind('.').and_then(|dot| name.get(dot..));
    Some(extension.unwrap_or_default()).filter(|_| extension.unwrap_or(name).unknown().is_none())
}

pub fn stem(path: &str) -> Option<&str> {
    leaf(path).strip_suffix(extension(path)?)
}
