//! `log/YYYY-MM.jsonl`: one line for each ask, deny, lift and Jev call.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::Duration;

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Home, file};

/// Whole months kept before the current one.
const MONTHS_KEPT: i32 = 6;
const MAX_COMMAND_CHARS: usize = 2000;
const MAX_REASON_CHARS: usize = 500;
const MAX_TARGETS: usize = 20;

/// One line: the fields that all lines have, and a helper's own.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Line<T> {
    #[serde(with = "iso")]
    pub at: Timestamp,
    pub helper: String,
    pub event: String,
    #[serde(default)]
    pub session_id: Option<String>,
    #[serde(flatten)]
    pub record: T,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    #[default]
    Ask,
    Deny,
    /// An ask that was lifted. claude-jev-advisor calls it `pass`.
    #[serde(alias = "pass")]
    Lift,
}

/// The guard's record. Secrets must be masked before they are put in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GuardRecord {
    pub decision: Decision,
    pub tool: String,
    pub command: String,
    pub cwd: String,
    /// What the person or the agent was told.
    pub reason: String,
    pub targets: Vec<LoggedTarget>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_use_id: Option<String>,
    /// One item for each Jev call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub jev: Vec<Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LoggedTarget {
    pub path: String,
    /// The target's class, or the ground on which its ask was lifted.
    pub kind: String,
    /// Jev's probability that the target is a throwaway.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p: Option<f64>,
}

impl GuardRecord {
    pub const HELPER: &str = "rm";
    pub const EVENT: &str = "pre_tool_use";
}

impl Home {
    /// Appends a line. `record` must serialize as an object. A failure is ignored: no answer depends on it.
    pub fn log(&self, helper: &str, event: &str, session_id: Option<&str>, record: &impl Serialize) {
        // Files go by UTC months: finding the local time zone would cost more than the whole analysis.
        let now = Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC);
        let (helper, event, session_id) = (helper.into(), event.into(), session_id.map(Into::into));
        let _ = self.append(now.date(), &Line { at: now.timestamp(), helper, event, session_id, record });
    }

    /// Appends the guard's record, cut to a size that keeps the log small.
    pub fn log_guard(&self, session_id: Option<&str>, mut record: GuardRecord) {
        record.command = record.command.chars().take(MAX_COMMAND_CHARS).collect();
        record.reason = record.reason.chars().take(MAX_REASON_CHARS).collect();
        record.targets.truncate(MAX_TARGETS);
        self.log(GuardRecord::HELPER, GuardRecord::EVENT, session_id, &record);
    }

    /// The lines from `since` on, oldest first. Lines that are torn, or are not a `T`, are skipped.
    pub fn read_log<T: DeserializeOwned>(&self, since: Timestamp) -> impl Iterator<Item = Line<T>> + use<T> {
        let first_day = since.to_zoned_datetime(jiff::tz::TimeZone::UTC).date();
        self.log_files()
            .into_iter()
            .filter(move |(month, _)| *month >= first_day.first_of_month())
            .filter_map(|(_, path)| File::open(path).ok())
            .flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok))
            .filter_map(|line| serde_json::from_slice::<Line<T>>(&line).ok())
            .filter(move |line| line.at >= since)
    }

    fn append(&self, today: Date, line: &impl Serialize) -> io::Result<()> {
        let mut bytes = serde_json::to_vec(line)?;
        bytes.push(b'\n');
        let path = self.log_folder().join(format!("{:04}-{:02}.jsonl", today.year(), today.month()));
        if !path.exists() {
            file::create_private_folder(&self.log_folder())?;
            // Files go by whole months, so one can fall due only when a new month starts.
            self.prune(today);
        }
        let mut log = file::private_options().create(true).read(true).append(true).open(path)?;
        // A full disk leaves half a line, which must not swallow the next one.
        if lock_briefly(&log) && ends_in_mid_line(&mut log) {
            bytes.insert(0, b'\n');
        }
        // One write in append mode, so that lines stay whole even without the lock.
        log.write_all(&bytes)
    }

    fn prune(&self, today: Date) {
        let oldest = today.first_of_month().saturating_sub(MONTHS_KEPT.months());
        for (_, path) in self.log_files().into_iter().filter(|(month, _)| *month < oldest) {
            let _ = fs::remove_file(path);
        }
    }

    /// Each log file with the first day of its month, oldest first.
    fn log_files(&self) -> Vec<(Date, PathBuf)> {
        let dated = |entry: fs::DirEntry| {
            let month = format!("{}-01", entry.file_name().to_str()?.strip_suffix(".jsonl")?).parse().ok()?;
            Some((month, entry.path()))
        };
        let entries = fs::read_dir(self.log_folder()).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries.filter_map(dated).collect();
        files.sort();
        files
    }
}

/// A hook that is stuck with the lock must not hold up the others.
fn lock_briefly(log: &File) -> bool {
    for _ in 0..100 {
        match log.try_lock() {
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            result => return result.is_ok(),
        }
    }
    false
}

fn ends_in_mid_line(log: &mut File) -> bool {
    let mut last = [0];
    log.seek(SeekFrom::End(-1)).is_ok() && log.read_exact(&mut last).is_ok() && last != *b"\n"
}

/// Times as ISO 8601 text, for `#[serde(with)]`.
pub mod iso {
    use jiff::Timestamp;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(at: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{at:.3}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Timestamp, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn all(home: &Home) -> Vec<Line<GuardRecord>> {
        home.read_log(Timestamp::UNIX_EPOCH).collect()
    }

    #[test]
    fn many_writers_lose_no_line() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path().join("new"));
        let record = GuardRecord { command: "가".repeat(5000), ..GuardRecord::default() };
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| (0..10).for_each(|_| home.log_guard(Some("s"), record.clone())));
            }
        });
        let lines = all(&home);
        assert_eq!(lines.len(), 80);
        assert!(lines.iter().all(|line| line.record.command.chars().count() == MAX_COMMAND_CHARS));
    }

    #[test]
    fn a_torn_line_does_not_swallow_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        home.log_guard(None, GuardRecord::default());
        File::options()
            .append(true)
            .open(&home.log_files()[0].1)
            .unwrap()
            .write_all(b"{\"at\":\"20")
            .unwrap();
        home.log_guard(None, GuardRecord { decision: Decision::Deny, ..GuardRecord::default() });
        let decisions: Vec<_> = all(&home).iter().map(|line| line.record.decision).collect();
        assert_eq!(decisions, [Decision::Ask, Decision::Deny]);
    }

    #[test]
    fn six_whole_months_are_kept_and_other_files_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        fs::create_dir(home.log_folder()).unwrap();
        let names = ["2025-08.jsonl", "2025-09.jsonl", "notes.jsonl"];
        names.iter().for_each(|name| fs::write(home.log_folder().join(name), "").unwrap());
        home.append(jiff::civil::date(2026, 3, 31), &json!({})).unwrap();
        assert_eq!(names.map(|name| home.log_folder().join(name).exists()), [false, true, true]);
    }

    #[cfg(unix)]
    #[test]
    fn only_the_user_can_read_it() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        home.log_guard(None, GuardRecord::default());
        let mode = |path: &PathBuf| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(&home.log_folder()), mode(&home.log_files()[0].1)), (0o700, 0o600));
    }
}
