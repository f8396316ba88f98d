//! The status, for a person.

use super::{HelperStatus, HostStatus, Pattern, Status};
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
    for from_one_file in status.patterns.chunk_by(|one, other| one.file == other.file) {
        let file = from_one_file.first().map_or("", |pattern| &pattern.file);
        say(format_args!("\n{HEADING}Patterns{HEADING:#} in {}", one_line(file, MAX_PROBLEM_CHARS)));
        from_one_file.iter().for_each(show_pattern);
    }

    say(format_args!("\nLanguage       {}", status.lang));
    say(format_args!("Display        {}", status.display));
    match &status.key.source {
        Some(source) => say(format_args!("TypeSafe key   set, in {source}")),
        None => say("TypeSafe key   not set, so nothing is sent to Jev"),
    }
    if let Some(copies) = &status.copies {
        let megabytes = copies.bytes as f64 / f64::from(1 << 20);
        say(format_args!("Copies         {megabytes:.1} MB, in {}", copies.folder));
    }
    match &status.last_judgment {
        Some(judgment) => {
            say(format_args!("Last advice    {}  {}", local_time(judgment.at), judgment.summary()))
        }
        None => say("Last advice    none"),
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
    if host.plugin.is_some() && host.plugin != host.settings {
        say("  The plugin is enabled too. It leaves to these hooks every call that they get.");
    }
    if let Some(trial) = &host.trial {
        let (style, verdict) = if trial.ok { (GOOD, "The guard works") } else { (BAD, "The guard is off") };
        say(format_args!("  {style}{verdict}{style:#}: {}.", trial.detail));
    }
}

fn show_pattern(pattern: &Pattern) {
    let named = one_line(&pattern.matches.join(", "), MAX_PROBLEM_CHARS);
    let matches = match pattern.count - pattern.matches.len() {
        _ if pattern.count == 0 => format!("{NOTABLE}matches nothing here{NOTABLE:#}"),
        0 => format!("matches {named}"),
        more => format!("matches {named} and {more} more"),
    };
    say(format_args!("  {:12} {}  {matches}", pattern.list, one_line(&pattern.pattern, MAX_PROBLEM_CHARS)));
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
