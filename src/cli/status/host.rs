//! One host: where our hooks are, and whether the guard would stop a delete there.

use std::path::PathBuf;

use serde::Serialize;

use super::trial::{self, Trial};
use crate::cli::helpers::{self, Helper};
use crate::cli::setup::{installed_in, is_claude, program};
use crate::cli::terminal::local_time;
use crate::host::claude::settings::{mod_entry, status_line};
use crate::host::claude::{marketplace, plugin};
use crate::host::scopes::Scopes;
use crate::host::settings::{Layout, Moment, Registered, SettingsFile};
use crate::store::json::Object;
use crate::store::{Config, Display, Home, Installed};

#[derive(Serialize)]
pub struct HostStatus {
    pub name: &'static str,
    #[serde(skip)]
    pub title: &'static str,
    /// The file that holds the hooks, or else the one that would.
    pub settings: Option<String>,
    /// The hooks file of the marketplace plugin, if that is enabled.
    pub plugin: Option<String>,
    pub hooks: Vec<Hook>,
    pub helpers: Vec<&'static str>,
    /// `None` if the guard has no hook here.
    pub trial: Option<Trial>,
    #[serde(skip)]
    pub problems: Vec<String>,
}

#[derive(Serialize)]
pub struct Hook {
    pub event: &'static str,
    pub command: String,
}

pub fn gather(host: &Layout, home: &Home, config: &Config, projects: &[PathBuf]) -> HostStatus {
    let scopes = Scopes::read(host, projects);
    let settings = scopes.merged();
    let plugin = is_claude(host).then(|| marketplace::enabled_plugin(&settings)).flatten();
    let plugin_file = plugin.as_ref().map(|(file, _)| file.display().to_string());
    let in_files = scopes.files.iter().map(|file| (file.path.clone(), host.registered(&file.object)));
    let (file, entries) = in_files.chain(plugin).find(|(_, entries)| !entries.is_empty()).unzip();
    let entries = entries.unwrap_or_default();
    let file = file.or_else(|| Some((host.folder)()?.join(host.file))).map(|file| file.display().to_string());
    let mut installed = installed_in(host, &entries, &Installed::load(home));
    if file == plugin_file {
        installed.retain(|helper| helper.name == helpers::RM);
    }

    let flag = if is_claude(host) { String::new() } else { format!(" --host {}", host.name) };
    let mend = |fault: &str| format!("{}: {fault}; run `forestall install{flag}` again", host.title);
    let mut problems = scopes.errors.clone();
    let obstacles = if entries.is_empty() { Vec::new() } else { scopes.obstacles(host) };
    problems.extend(obstacles.iter().map(|why| format!("{} runs no hook while {why}", host.title)));

    let guard = entries.iter().find(|entry| entry.event.moment == Moment::BeforeCommand);
    let trial = guard.map(|guard| {
        let trial = trial::run(host, &guard.invocation, &config.rm);
        problems.extend((!trial.ok).then(|| mend(&trial.detail)));
        problems.extend(narrowed(guard).as_deref().map(mend));
        problems.extend(guard.weakness.map(|why| {
            format!("{}: {why}; take that out of {}", host.title, file.as_deref().unwrap_or_default())
        }));
        let causes = [
            switched_off(config),
            obstacles.into_iter().next(),
            guard.weakness.map(str::to_owned),
            narrowed(guard).filter(|_| !sees_commands(host, guard)),
        ];
        causes.into_iter().flatten().next().map_or(trial, |detail| Trial { ok: false, detail })
    });
    if !entries.is_empty() {
        let is_stale = entries.iter().any(|entry| program::is_other_copy(&entry.invocation.program, home));
        let faults = [
            lacks_hooks(host, &entries, &installed)
                .then_some("some of this version's hooks are not registered"),
            SettingsFile::read(host)
                .is_ok_and(|file| file.is_outdated())
                .then_some("its script is from another version"),
            is_stale.then_some("the hooks run a copy of another build"),
            display_fault(&settings, &installed, home, config.display),
        ];
        problems.extend(faults.into_iter().flatten().map(mend));
    }

    let hook = |entry: &Registered| Hook { event: entry.event.name, command: entry.invocation.to_string() };
    HostStatus {
        name: host.name,
        title: host.title,
        settings: file,
        plugin: plugin_file,
        hooks: entries.iter().map(hook).collect(),
        helpers: installed.iter().map(|helper| helper.name).collect(),
        trial,
        problems,
    }
}

pub fn switched_off(config: &Config) -> Option<String> {
    let until = config.paused_until(helpers::RM).map(|end| format!(" until {}", local_time(end)));
    (!config.rm.enabled).then(|| format!("rm is switched off{}", until.unwrap_or_default()))
}

/// An older version registered fewer.
fn lacks_hooks(host: &Layout, entries: &[Registered], installed: &[&Helper]) -> bool {
    let is_needed = |moment| installed.iter().any(|helper| helper.moments.contains(&moment));
    let mut needed = host.events.iter().filter(|event| is_needed(event.moment));
    needed.any(|event| entries.iter().all(|entry| entry.event.name != event.name))
}

fn narrowed(guard: &Registered) -> Option<String> {
    let (wanted, found) = (guard.event.matcher?, guard.matcher.as_deref()?);
    (![wanted, "*", ""].contains(&found)).then(|| format!("the guard's matcher is `{found}`, not `{wanted}`"))
}

fn sees_commands(host: &Layout, guard: &Registered) -> bool {
    let sample = (host.sample)("", "".as_ref());
    let tool = ["tool_name", "toolName"].iter().find_map(|key| sample.get(key)?.as_str());
    tool.zip(guard.matcher.as_ref()).is_none_or(|(tool, matcher)| {
        regex_lite::Regex::new(&format!("^(?:{matcher})$")).is_ok_and(|matcher| matcher.is_match(tool))
    })
}

fn display_fault(
    settings: &Object,
    installed: &[&Helper],
    home: &Home,
    display: Display,
) -> Option<&'static str> {
    let has_context = installed.iter().any(|helper| helper.name == helpers::CONTEXT);
    if has_context && display == Display::Statusline && !status_line::is_registered(settings) {
        return Some("the display is `statusline`, but the status line is not ours");
    }
    if !installed.iter().any(|helper| helper.wants_mod(display)) {
        return None;
    }
    if !mod_entry::is_registered(settings, &home.mod_folder()) {
        return Some("the mod is not registered");
    }
    (!plugin::is_current(&home.mod_folder())).then_some("the mod's files are missing or from another version")
}
