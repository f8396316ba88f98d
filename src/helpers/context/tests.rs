use serde_json::Value;

use super::*;
use crate::store::{Config, Lang};
use crate::test_support::conversation::*;
use crate::test_support::stand_in::yes;

const WORKING: Option<Judgment> = Some(Judgment::WORKING);
const DONE: Option<Judgment> = Some(Judgment { phase: Phase::UnitDone, clear: false });
const CLOSED: Option<Judgment> = Some(Judgment { phase: Phase::UnitDone, clear: true });

fn config(section: Value) -> ContextConfig {
    Config::of(json!({"context": section})).section()
}

fn gauge(size: u64) -> Gauge {
    Gauge { size, window: Some(1_000_000), auto_compact_at: Some(967_000) }
}

#[test]
fn each_situation_has_its_line_in_both_languages() {
    let clear = ["Start fresh? /clear", "새롭게 시작하는 건 어떠세요? /clear"];
    let compact =
        ["Wrap up what you have and continue? /compact", "지금까지 정리하고 이어가는 건 어떠세요? /compact"];
    let soon = [
        "When this work is done, wrap up and continue? /compact",
        "작업이 끝나면 정리하고 이어가는 건 어떠세요? /compact",
    ];
    let cases = [
        (51_500, None, "52k", [""; 2]),
        (249_999, CLOSED, "250k", [""; 2]),
        (312_000, None, "312k", [""; 2]),
        (312_000, WORKING, "🟢 312k", [""; 2]),
        (250_000, CLOSED, "🟡 250k ", clear),
        (312_499, DONE, "🟡 312k ", compact),
        (773_599, WORKING, "🟢 774k", [""; 2]),
        (773_600, None, "🔴 774k 20%", [""; 2]),
        (790_000, CLOSED, "🔴 790k 18% · ", clear),
        (790_000, DONE, "🔴 790k 18% · ", compact),
        (790_000, WORKING, "🔴 790k 18% · ", soon),
        (990_000, None, "🔴 990k 0%", [""; 2]),
    ];
    for (size, judgment, start, advice) in cases {
        for (lang, advice) in [Lang::En, Lang::Ko].into_iter().zip(advice) {
            assert_eq!(
                line(gauge(size), judgment, &ContextConfig::defaults(), lang),
                format!("{start}{advice}")
            );
        }
    }
}

#[test]
fn thresholds_follow_the_window_unless_they_are_set() {
    let shown = |size, window, judgment, section| {
        line(Gauge { size, window, auto_compact_at: None }, judgment, &config(section), Lang::En)
    };
    assert!(shown(100_000, Some(200_000), DONE, json!({})).ends_with("/compact"));
    assert_eq!(shown(99_000, Some(200_000), DONE, json!({})), "99k");
    assert_eq!(shown(200_000, None, DONE, json!({})), "200k");
    assert_eq!(shown(190_000, Some(200_000), DONE, json!({"minTokens": 250_000})), "190k");
    assert_eq!(shown(312_000, None, DONE, json!({"compactMinTokens": 400_000})), "🟢 312k");
    assert!(shown(312_000, None, CLOSED, json!({"compactMinTokens": 400_000})).ends_with("/clear"));
    assert_eq!(shown(990_000, None, WORKING, json!({})), "🟢 990k");
    assert_eq!(line(gauge(500_000), None, &config(json!({"redRemainingPct": 50})), Lang::En), "🔴 500k 48%");
}

#[test]
fn a_closed_stage_outranks_the_unit_but_needs_its_answer() {
    let judged = |unit: Value, phase: Value, section| {
        let query = query(&conversation([]), "", &Mask::default());
        judge(&Answers::read(&query, &json!({"unit_done": unit, "phase_done": phase})), &config(section))
    };
    assert_eq!(judged(yes(0.59), yes(0.59), json!({})), WORKING);
    assert_eq!(judged(yes(0.6), yes(0.59), json!({})), DONE);
    assert_eq!(judged(yes(0.6), Value::Null, json!({})), DONE);
    assert_eq!(judged(yes(0.1), yes(0.6), json!({})), CLOSED);
    assert_eq!(judged(Value::Null, yes(0.9), json!({})), None);
    assert_eq!(judged(yes(0.8), yes(0.8), json!({"unitDoneYes": 0.9, "phaseDoneYes": 0.9})), WORKING);
}

#[test]
fn a_request_or_a_compaction_overtakes_a_judgment() {
    let saved = Saved { session_id: String::new(), at: 5, size: Some(300_000), judgment: DONE };
    assert_eq!(saved.judgment_now(210_000, |_| false), DONE);
    assert_eq!(saved.judgment_now(209_999, |_| false), None);
    assert_eq!(saved.judgment_now(300_000, |at| at.as_millisecond() == 5), None);
}

#[test]
fn jev_sees_three_requests_and_the_ends_of_the_reply() {
    let talk = conversation([
        request("old"),
        request("a"),
        bash("ls"),
        request("token=abc"),
        request(&"나".repeat(2_000)),
    ]);
    let state = query(&talk, &("x".repeat(2_000) + &"y".repeat(2_000)), &Mask::default()).state;
    let expected = json!({
        "recent_requests": ["a", "token=[masked]", "나".repeat(999) + "…"],
        "last_assistant_reply": "x".repeat(1_495) + " […] " + &"y".repeat(1_500),
    });
    assert_eq!(state, expected);
}
