//! Git's settings: the system's, the user's and the repository's, with what they include.

mod parse;

use gix_glob::wildmatch::Mode;

use super::layout::Layout;
use super::{GitError, Result, refs};
use crate::world::mark;
use crate::world::path::AbsPath;

/// Git's own limit.
const MAX_INCLUDE_DEPTH: usize = 10;

/// One `key = value`. In the key, the section and the last name are in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    key: String,
    /// A key that stands alone has no value, and counts as true.
    value: Option<String>,
}

/// In the order read, so a later setting wins.
#[derive(Clone, Debug, Default)]
pub struct Config(Vec<Setting>);

impl Config {
    fn last(&self, key: &str) -> Option<&Setting> {
        self.0.iter().rfind(|setting| setting.key == key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.last(key)?.value.as_deref()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.last(key)?.value.as_deref().map_or(Some(true), boolean)
    }

    fn remote_urls(&self) -> Vec<String> {
        let urls = self.0.iter().filter(|it| it.key.starts_with("remote.") && it.key.ends_with(".url"));
        urls.filter_map(|setting| setting.value.clone()).collect()
    }
}

pub fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" | "" => Some(false),
        number => number.parse::<i64>().ok().map(|number| number != 0),
    }
}

/// A key as git compares it: only the middle of `remote.Origin.URL` keeps its case.
pub fn normal_key(key: &str) -> String {
    match key.split_once('.').and_then(|(section, rest)| Some((section, rest.rsplit_once('.')?))) {
        Some((section, (middle, name))) => {
            format!("{}.{middle}.{}", section.to_ascii_lowercase(), name.to_ascii_lowercase())
        }
        None => key.to_ascii_lowercase(),
    }
}

/// The settings that `GIT_CONFIG_COUNT` numbers, and those in `GIT_CONFIG_PARAMETERS`, where git passes `-c` on.
pub fn settings_in_variables(lookup: impl Fn(&str) -> Option<String>) -> Vec<(String, String)> {
    let count = lookup("GIT_CONFIG_COUNT").and_then(|count| count.parse().ok()).unwrap_or(0usize);
    let numbered = (0..count).map_while(|number| {
        lookup(&format!("GIT_CONFIG_KEY_{number}")).zip(lookup(&format!("GIT_CONFIG_VALUE_{number}")))
    });
    let words = lookup("GIT_CONFIG_PARAMETERS").and_then(|text| shlex::split(&text)).unwrap_or_default();
    let passed = words.iter().map(|word| word.split_once('=').unwrap_or((word, "true")));
    let passed = passed.map(|(key, value)| (key.to_owned(), value.to_owned()));
    numbered.chain(passed).map(|(key, value)| (normal_key(&key), value)).collect()
}

pub fn load(layout: &Layout) -> Result<Config> {
    let first = Loader::run(layout, Vec::new())?;
    // A condition on remotes also sees those that are set after it.
    if first.asked_about_remotes {
        return Ok(Loader::run(layout, first.config.remote_urls())?.config);
    }
    Ok(first.config)
}

struct Loader<'a> {
    layout: &'a Layout,
    config: Config,
    remote_urls: Vec<String>,
    asked_about_remotes: bool,
}

impl<'a> Loader<'a> {
    fn run(layout: &'a Layout, remote_urls: Vec<String>) -> Result<Self> {
        let mut loader = Self { layout, config: Config::default(), remote_urls, asked_about_remotes: false };
        for file in shared_files(layout).iter().flatten() {
            loader.read(file, 0)?;
        }
        loader.read(&layout.common_dir.join("config"), 0)?;
        if loader.config.flag("extensions.worktreeconfig") == Some(true) {
            loader.read(&layout.git_dir.join("config.worktree"), 0)?;
        }
        for (key, value) in &layout.environment.git_settings {
            loader.add(
                Setting { key: key.clone(), value: Some(value.clone()) },
                &layout.root.join(".git"),
                0,
            )?;
        }
        Ok(loader)
    }

    fn read(&mut self, file: &AbsPath, depth: usize) -> Result<()> {
        let bytes = self.layout.read_setting_file(Some(file))?;
        let settings = parse::settings(&mark::from_bytes(&bytes)).filter(|_| depth <= MAX_INCLUDE_DEPTH);
        for setting in settings.ok_or_else(|| GitError::Corrupt(file.clone()))? {
            self.add(setting, file, depth)?;
        }
        Ok(())
    }

    fn add(&mut self, setting: Setting, file: &AbsPath, depth: usize) -> Result<()> {
        match self.included_by(&setting, file) {
            Some(included) => self.read(&included, depth + 1)?,
            None => self.config.0.push(setting),
        }
        Ok(())
    }

    fn included_by(&mut self, setting: &Setting, file: &AbsPath) -> Option<AbsPath> {
        let section = setting.key.strip_suffix(".path")?;
        let folder = file.parent()?;
        if section != "include" && !self.holds(section.strip_prefix("includeif.")?, &folder)? {
            return None;
        }
        self.layout.setting_path(&folder, setting.value.as_deref()?)
    }

    fn holds(&mut self, condition: &str, folder: &AbsPath) -> Option<bool> {
        let (test, pattern) = condition.split_once(':')?;
        let open_ended = if pattern.ends_with('/') { format!("{pattern}**") } else { pattern.to_owned() };
        match test {
            "gitdir" | "gitdir/i" => {
                let flavor = self.layout.environment.flavor;
                let pattern = if open_ended.starts_with("~/") || open_ended.starts_with("./") {
                    self.layout.setting_path(folder, &open_ended)?.as_str().to_owned()
                } else if AbsPath::parse(pattern, flavor).is_some() {
                    open_ended
                } else {
                    format!("**/{open_ended}")
                };
                let case = if test == "gitdir" { Mode::empty() } else { Mode::IGNORE_CASE };
                Some(matches(&pattern, self.layout.git_dir.as_str(), case))
            }
            "onbranch" => {
                Some(matches(&open_ended, &refs::current_branch(self.layout).ok()??, Mode::empty()))
            }
            "hasconfig" => {
                let pattern = pattern.strip_prefix("remote.*.url:")?;
                self.asked_about_remotes = true;
                Some(self.remote_urls.iter().any(|url| matches(pattern, url, Mode::empty())))
            }
            _ => None,
        }
    }
}

/// The system's file, then the user's.
fn shared_files(layout: &Layout) -> [Option<AbsPath>; 3] {
    let environment = &layout.environment;
    let skips_system = environment.variable("GIT_CONFIG_NOSYSTEM").and_then(boolean) == Some(true);
    let system = match environment.variable("GIT_CONFIG_SYSTEM") {
        _ if skips_system => None,
        Some(_) => environment.path("GIT_CONFIG_SYSTEM"),
        None => layout.system_file("gitconfig"),
    };
    match environment.variable("GIT_CONFIG_GLOBAL") {
        Some(_) => [system, environment.path("GIT_CONFIG_GLOBAL"), None],
        None => [system, layout.user_file("config"), layout.home().map(|home| home.join(".gitconfig"))],
    }
}

fn matches(pattern: &str, text: &str, case: Mode) -> bool {
    gix_glob::wildmatch(pattern.into(), text.into(), case | Mode::NO_MATCH_SLASH_LITERAL)
}
