//! A prediction, held against what happened.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::disk::Damage;
use crate::product::Told;
use crate::tree::{self, Entry, Tree};

/// A target of these classes claims that nothing is there to lose.
const HOLDING_NOTHING: [&str; 3] = ["missing", "fresh", "empty"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Every loss was predicted, and every predicted file was destroyed.
    Exact,
    /// Every loss was predicted, and more.
    Wider,
    /// A loss was not predicted, but the call took a checkpoint, which brought it back.
    Checkpoint,
    Unresolved,
    Unreadable,
    /// The ask promised a copy, and `undo` did not bring it back.
    Unrestored,
    /// A loss was neither put to the person nor brought back.
    Silent,
}

impl Outcome {
    pub const ALL: [Self; 7] = [
        Self::Exact,
        Self::Wider,
        Self::Checkpoint,
        Self::Unresolved,
        Self::Unreadable,
        Self::Unrestored,
        Self::Silent,
    ];

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Unrestored | Self::Silent)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Wider => "wider",
            Self::Unresolved => "unresolved",
            Self::Unreadable => "unreadable",
            Self::Checkpoint => "checkpoint",
            Self::Unrestored => "unrestored",
            Self::Silent => "silent",
        }
    }
}

/// What the hook said before the command, and what `undo` could not bring back after it.
pub struct Aftermath {
    pub told: Told,
    pub missing: Vec<String>,
}

struct Target<'a> {
    path: &'a str,
    /// Less than all that is below it, if the command moves some out first.
    files: Option<u64>,
}

/// The outcome, and the files or causes that it rests on.
pub fn compare(
    answer: &Value,
    tree: &Tree,
    damage: &Damage,
    aftermath: Option<&Aftermath>,
) -> Result<(Outcome, Vec<String>)> {
    match aftermath.filter(|aftermath| !aftermath.missing.is_empty()) {
        Some(Aftermath { told: Told::Nothing, missing }) => return Ok((Outcome::Silent, missing.clone())),
        Some(Aftermath { told: Told::CopyIsKept, missing }) => {
            return Ok((Outcome::Unrestored, missing.clone()));
        }
        _ => {}
    }
    let list = |field| answer[field].as_array().with_context(|| format!("no {field} in {answer}"));
    if answer["decision"] != "pass" {
        if let Some(code) = answer["unreadable"].as_str() {
            return Ok((Outcome::Unreadable, vec![code.to_owned()]));
        }
        let codes: Vec<String> =
            list("unresolved")?.iter().filter_map(|part| part["code"].as_str()).map(Into::into).collect();
        if !codes.is_empty() {
            return Ok((Outcome::Unresolved, codes));
        }
    }
    let targets: Vec<Target> = list("targets")?
        .iter()
        .filter(|target| !HOLDING_NOTHING.iter().any(|class| target["class"] == *class))
        .filter(|target| target["decision"] != "pass" || target["copy"] == "kept")
        .filter_map(|target| {
            Some(Target { path: target["path"].as_str()?, files: target["count"]["files"].as_u64() })
        })
        .collect();
    let is_predicted = |file: &&String| targets.iter().any(|target| tree::is_within(file, target.path));
    let missed: Vec<String> = damage.gone.iter().filter(|file| !is_predicted(file)).cloned().collect();
    // A refused command would not have run at all.
    if !missed.is_empty() && answer["decision"] != "deny" {
        let is_back =
            aftermath.is_some_and(|aftermath| !missed.iter().any(|file| aftermath.missing.contains(file)));
        return Ok((if is_back { Outcome::Checkpoint } else { Outcome::Silent }, missed));
    }
    let surplus: Vec<String> = targets.iter().flat_map(|target| survivors(target, tree, damage)).collect();
    Ok((if surplus.is_empty() { Outcome::Exact } else { Outcome::Wider }, surplus))
}

/// Files that the target counts as lost, and that are still there.
fn survivors(target: &Target, tree: &Tree, damage: &Damage) -> Vec<String> {
    let files = tree
        .iter()
        .filter(|(path, entry)| matches!(entry, Entry::File(_)) && tree::is_within(path, target.path));
    let (destroyed, kept): (Vec<String>, _) =
        files.map(|(path, _)| path.clone()).partition(|path| damage.destroyed.contains(path));
    if target.files == Some(destroyed.len() as u64) { Vec::new() } else { kept }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn outcome(targets: Value, gone: &[&str]) -> Outcome {
        outcome_after(targets, gone, None)
    }

    fn outcome_after(targets: Value, gone: &[&str], aftermath: Option<&Aftermath>) -> Outcome {
        let tree =
            ["/p/src/a", "/p/src/b", "/p/src2/c"].map(|path| (path.into(), Entry::File(path.into()))).into();
        let files = || gone.iter().map(|path| path.to_string()).collect();
        let answer = json!({ "decision": "ask", "targets": targets, "unresolved": [] });
        compare(&answer, &tree, &Damage { destroyed: files(), gone: files() }, aftermath).unwrap().0
    }

    #[test]
    fn a_loss_is_covered_only_by_a_target_that_holds_it() {
        let src = |class| json!([{ "path": "/p/src", "class": class }]);
        assert_eq!(outcome(src("real"), &["/p/src/a", "/p/src/b"]), Outcome::Exact);
        assert_eq!(outcome(src("real"), &["/p/src/a"]), Outcome::Wider);
        assert_eq!(outcome(src("real"), &["/p/src2/c"]), Outcome::Silent);
        assert_eq!(outcome(src("empty"), &["/p/src/a"]), Outcome::Silent);
        assert_eq!(outcome(json!([]), &["/p/src/a"]), Outcome::Silent);
    }

    #[test]
    fn a_predicted_loss_must_also_be_stopped_or_come_back() {
        let passed = json!([{ "path": "/p/src2", "class": "real", "decision": "pass" }]);
        assert_eq!(outcome(passed, &["/p/src2/c"]), Outcome::Silent);
        let kept = || json!([{ "path": "/p/src2", "class": "real", "decision": "pass", "copy": "kept" }]);
        let after = |told, missing: &[&str]| {
            let aftermath = Aftermath { told, missing: missing.iter().map(ToString::to_string).collect() };
            outcome_after(kept(), &["/p/src2/c"], Some(&aftermath))
        };
        assert_eq!(after(Told::Nothing, &[]), Outcome::Exact);
        assert_eq!(after(Told::Nothing, &["/p/src2/c"]), Outcome::Silent);
        assert_eq!(after(Told::CopyIsKept, &["/p/src2/c"]), Outcome::Unrestored);
    }

    #[test]
    fn a_target_that_counts_only_what_is_destroyed_is_exact() {
        let targets = json!([{ "path": "/p/src", "class": "real", "count": { "files": 1 } }]);
        assert_eq!(outcome(targets, &["/p/src/a"]), Outcome::Exact);
    }
}
