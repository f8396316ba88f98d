//! `forestall report`: the advice and what followed it, and the deletes that were stopped or let through.

mod asks;

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use self::asks::{Counts, Item, Repeat};
use super::helpers::CONTEXT;
use super::judgment::Judgment;
use super::terminal::{HEADING, Outcome, local_time, say, say_json};
use crate::guard::wording::one_line;
use crate::host::claude::transcript::TranscriptFile;
use crate::keep::{Entry, Keeper, Store};
use crate::session::Sequel;
use crate::store::log::{Decision, GuardRecord, Line};
use crate::store::{Config, Home};

const MAX_SHOWN_CHARS: usize = 200;
/// Enough of a session's id to tell it from the others.
const SESSION_CHARS: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// How many days to look back
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..=9999))]
    days: u16,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    days: u16,
    advice: Vec<Advice>,
    deletes: Deletes,
}

#[derive(Serialize)]
struct Advice {
    #[serde(flatten)]
    judgment: Judgment,
    followed: Followed,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Followed {
    Compacted,
    AutoCompacted,
    Cleared,
    KeptGoing,
    Nothing,
}

#[derive(Serialize)]
struct Deletes {
    asked: usize,
    denied: usize,
    lifted: usize,
    #[serde(flatten)]
    counts: Counts,
    repeats: Vec<Repeat>,
    items: Vec<Item>,
}

pub fn run(args: &Args, home: &Home) -> Outcome {
    let since = Timestamp::now().checked_sub(SignedDuration::from_hours(24 * i64::from(args.days)))?;
    let report = Report { days: args.days, advice: advice(home, since), deletes: deletes(home, since) };
    if args.json {
        say_json(serde_json::to_string_pretty(&report)?);
    } else {
        report.show();
    }
    Ok(())
}

fn advice(home: &Home, since: Timestamp) -> Vec<Advice> {
    #[derive(Deserialize)]
    struct End {
        reason: String,
    }
    let cleared: HashMap<_, _> = home
        .read_log::<End>(since)
        .filter(|line| line.helper == CONTEXT && line.event == "session_end" && line.record.reason == "clear")
        .filter_map(|line| Some((line.session_id?, line.at)))
        .collect();
    let mut transcripts = HashMap::new();
    let with_sequel = |judgment: Judgment| {
        let path = judgment.transcript_path.clone().unwrap_or_default();
        let entries =
            transcripts.entry(path).or_insert_with_key(|path| TranscriptFile(path.into()).milestones());
        let cleared_at = judgment.session_id.as_ref().and_then(|session| cleared.get(session));
        let followed = match Sequel::after(judgment.at, entries) {
            Sequel::Compacted => Followed::Compacted,
            Sequel::AutoCompacted => Followed::AutoCompacted,
            Sequel::KeptGoing => Followed::KeptGoing,
            Sequel::Nothing if cleared_at.is_some_and(|at| *at >= judgment.at) => Followed::Cleared,
            Sequel::Nothing => Followed::Nothing,
        };
        Advice { judgment, followed }
    };
    Judgment::since(home, since).filter(|judgment| judgment.advice.is_some()).map(with_sequel).collect()
}

fn deletes(home: &Home, since: Timestamp) -> Deletes {
    let lines = home.read_log::<GuardRecord>(since);
    let mut items: Vec<_> =
        lines.filter(|line| line.helper == GuardRecord::HELPER && line.event == GuardRecord::EVENT).collect();
    // What was sent to Jev is in the log, and too much for a report.
    items.iter_mut().for_each(|line| line.record.jev.clear());
    let (store, world, config) = (Store::from_env(), super::here::world(), Config::load(home));
    let keeper = store.as_ref().map(|store| Keeper::new(store, &world, &config.rm.keep));
    // The log is worth showing even if the store cannot be read.
    let history = keeper.as_ref().and_then(|keeper| keeper.history().ok());
    let is_in_log = |entry: &Entry| {
        entry.at.timestamp() >= since && (entry.asked() || entry.fate != crate::keep::Fate::Open)
    };
    let fates = history.as_ref().map(|history| history.fates(is_in_log)).unwrap_or_default();
    let items: Vec<_> = items.into_iter().map(|line| Item::new(line, &fates)).collect();
    let count = |decision| items.iter().filter(|item| item.line.record.decision == decision).count();
    Deletes {
        asked: count(Decision::Ask),
        denied: count(Decision::Deny),
        lifted: count(Decision::Lift),
        counts: Counts::of(items.iter()),
        repeats: asks::repeats(&items),
        items,
    }
}

impl Report {
    fn show(&self) {
        let period = if self.days == 1 { "day".to_owned() } else { format!("{} days", self.days) };
        say(format_args!("{HEADING}Advice in the last {period}{HEADING:#}: {}", self.advice.len()));
        self.advice.iter().for_each(show_advice);
        let Deletes { asked, denied, lifted, counts, repeats, items } = &self.deletes;
        say(format_args!(
            "\n{HEADING}Deletes in the last {period}{HEADING:#}: {asked} asked, {denied} denied, {lifted} lifted{}",
            sequels(*counts)
        ));
        items.iter().for_each(show_delete);
        if !repeats.is_empty() {
            say(format_args!("\n{HEADING}Asked more than once{HEADING:#}"));
            repeats.iter().for_each(show_repeat);
        }
    }
}

fn show_advice(Advice { judgment, followed }: &Advice) {
    let followed = match followed {
        Followed::Compacted => "compacted",
        Followed::AutoCompacted => "auto-compacted",
        Followed::Cleared => "cleared",
        Followed::KeptGoing => "kept going",
        Followed::Nothing => "nothing yet",
    };
    let (at, summary) = (local_time(judgment.at), judgment.summary());
    let session = one_line(judgment.session_id.as_deref().unwrap_or_default(), SESSION_CHARS);
    say(format_args!("  {at}  {session}  {summary}; then: {followed}"));
    judgment.request.iter().for_each(|request| show_detail(request));
}

/// Empty if nothing is known.
fn sequels(Counts { approved, declined, undone }: Counts) -> String {
    let counts = [(approved, "approved"), (declined, "declined"), (undone, "undone")];
    let known: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!("{count} {word}"))
        .collect();
    if known.is_empty() { String::new() } else { format!(" ({})", known.join(", ")) }
}

fn show_repeat(Repeat { asked, counts, paths, command, config }: &Repeat) {
    let about = if paths.is_empty() { command.clone() } else { paths.join(", ") };
    say(format_args!("  {asked} times{}  {}", sequels(*counts), one_line(&about, MAX_SHOWN_CHARS)));
    let Some(config) = config else { return };
    if counts.declined + counts.undone > 0 {
        show_detail("You declined or undid some of these, so the ask may be worth keeping.");
    }
    show_detail("To let these go with no ask and no copy:");
    say(format_args!("        {config}"));
}

fn show_delete(Item { line: Line { at, record, .. }, then }: &Item) {
    let decision = match record.decision {
        Decision::Ask => "asked ",
        Decision::Deny => "denied",
        Decision::Lift => "lifted",
    };
    let then = match then {
        Some(asks::Sequel::Approved) => "; then: approved",
        Some(asks::Sequel::Declined) => "; then: declined",
        Some(asks::Sequel::Undone) => "; then: undone",
        Some(asks::Sequel::Unknown) | None => "",
    };
    say(format_args!(
        "  {}  {decision}  {}{then}",
        local_time(*at),
        one_line(&record.command, MAX_SHOWN_CHARS)
    ));
    if record.decision != Decision::Lift {
        return record.reason.lines().take(1).for_each(show_detail);
    }
    for target in &record.targets {
        let probability = target.p.map(|p| format!(", {p:.2}")).unwrap_or_default();
        show_detail(&format!("{} ({}{probability})", target.path, target.kind));
    }
}

fn show_detail(text: &str) {
    say(format_args!("      {}", one_line(text, MAX_SHOWN_CHARS)));
}
