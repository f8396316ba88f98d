//! The status, for a person.

use super::{HelperStatus, HostStatus, Status};
use crate::cli::terminal::{BAD, GOOD, HEADING, NOTABLE, local_time, say};
use crate::guard::wording::one_line;
use crate::helpers::context::ContextConfig;
use crate::store::Section;

const MAX_PROBLEM_CHARS: usize = 600;

pub fn show(status: &Status) {
    say(format_args!(
        "{HEADING}forestall {}{HEADING:#}, with its files in {}",
        status.version, status.folder
    ));
    let hosts: Vec<_> = status.hosts.iter().filter(|host| !host.hooks.is_empty()).collect();
    if hosts.is_empty() {
        say(format_args!("\n{NOTABLE}Not installed.{NOTABLE:#} Run `forestall install`."));
    }
    hosts.into_iter().for_each(show_host);

    say(format_args!("\n{HEADING}Helpers{HEADING:#}"));
    status.helpers.iter().for_each(show_helper);

    say(format_args!("\nLanguage       {}", status.lang));
    say(format_args!("Display        {}", status.display));
    match &status.key.source {
        Some(source) => say(format_args!("TypeSafe key   set, in {source}")),
        None => say("TypeSafe key   not set, so nothing is sent to Jev"),
    }
    match &status.last_judgment {
        Some(judgment) => {
            say(format_args!("Last judgment  {}  {}", local_time(judgment.at), judgment.summary()))
        }
        None => say("Last judgment  none"),
    }

    if !status.problems.is_empty() {
        say(format_args!("\n{BAD}Problems{BAD:#}"));
    }
    for problem in &status.problems {
        say(format_args!("  {}", one_line(problem, MAX_PROBLEM_CHARS)));
    }
}

fn show_host(host: &HostStatus) {
    say(format_args!(
        "\n{HEADING}{}{HEADING:#}: {}",
        host.title,
        host.settings.as_deref().unwrap_or_default()
    ));
    let width = host.hooks.iter().map(|hook| hook.event.len()).max().unwrap_or_default();
    for hook in &host.hooks {
        say(format_args!("  {:width$}  {}", hook.event, hook.command));
    }
    if let Some(trial) = &host.trial {
        let (style, verdict) =
            if trial.ok { (GOOD, "The guard works") } else { (BAD, "The guard is broken") };
        say(format_args!("  {style}{verdict}{style:#}: {}.", trial.detail));
    }
}

fn show_helper(helper: &HelperStatus) {
    let name = helper.name;
    if !helper.installed {
        return say(format_args!("  {name:8} not installed"));
    }
    let (style, state) = if helper.on { (GOOD, "on ") } else { (NOTABLE, "off") };
    let in_force = helper.settings.iter().filter(|(_, value)| !value.is_null());
    let settings: String = in_force.map(|(key, value)| format!(" {key}={value}")).collect();
    say(format!("  {name:8} {style}{state}{style:#} {settings}").trim_end());
    if name == ContextConfig::NAME && helper.settings.get("minTokens").is_some_and(|set| set.is_null()) {
        let floor = ContextConfig::defaults().min_tokens(None);
        say(format_args!("{:15}Judges from {floor} tokens, or from half the window if that is less.", ""));
    }
}
