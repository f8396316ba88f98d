use serde_json::{Value, json};

use super::stand_in::{StandIn, yes};
use super::talk::{Talk, merged};
use crate::sandbox::{run, write};

/// Jev's answer is in the target's name: 0.42 for `doubtful`, 0.8 for `edge`, none for `mute`, else 0.93.
fn jev() -> StandIn {
    StandIn::answering(|_, state| {
        match state["target"]["path"].as_str().unwrap().rsplit(['/', '\\']).next() {
            Some("doubtful") => yes(0.42),
            Some("edge") => yes(0.8),
            Some("mute") => Value::Null,
            _ => yes(0.93),
        }
    })
}

/// A session that made each file but `old` and those in the ignored `reports/`.
fn session(mut talk: Talk) -> Talk {
    run(talk.sandbox.program("git").arg("init"), b"").ok();
    write(&talk.sandbox.project.join(".gitignore"), "reports/\n");
    talk.request("Try things");
    for name in ["a", "b", "c", "d", "e", "f", "doubtful", "edge", "mute", ".env"] {
        talk.shell(&format!("probe > {name}"));
        write(&talk.sandbox.project.join(name), "x");
    }
    ["old", "reports/index.html"].iter().for_each(|name| write(&talk.sandbox.project.join(name), "x"));
    talk
}

/// The decision, and what was said with it.
fn before(talk: &Talk, command: &str) -> (String, String) {
    let answer =
        talk.sandbox.hook(&merged(talk.sandbox.pre_tool_use("Bash", command), talk.payload(json!({}))));
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let output = &answer["hookSpecificOutput"];
    let said = text(&output["permissionDecisionReason"]).or(text(&answer["systemMessage"]));
    (text(&output["permissionDecision"]).unwrap_or("none".into()), said.unwrap_or_default())
}

#[test]
fn a_lifted_ask_is_no_decision_with_a_notice_a_log_line_and_a_place_in_the_report() {
    let jev = jev();
    let talk = session(Talk::with_jev(json!({}), &jev));
    let notice = "[forestall] Deleting without asking: a (this session's throwaway, Jev 0.93). To bring it back: forestall undo 1";
    assert_eq!(before(&talk, "rm a"), ("none".into(), notice.into()));

    let line = talk.last_logged();
    assert_eq!(
        [&line["decision"], &line["targets"][0]["kind"], &line["jev"][0]["state"]["command"]],
        ["lift", "session", "rm a"]
    );
    assert!(talk.sandbox.ok(&["report"]).contains("0.93"));

    assert!(before(&talk, "rm -r reports").1.contains("reports/ (generated output, Jev 0.93). "));
    assert_eq!(before(&talk, "rm a b c d edge missing").0, "none");
    assert_eq!(jev.received().len(), 1 + 1 + 5);
}

#[test]
fn one_low_or_missing_answer_keeps_the_ask() {
    let jev = jev();
    let talk = session(Talk::with_jev(json!({}), &jev));
    let (decision, reason) = before(&talk, "rm a doubtful");
    assert!(
        decision == "ask" && reason.contains(" · Jev: chance of a throwaway 0.42 (doubtful)\n"),
        "{reason}"
    );
    assert_eq!(talk.last_logged()["decision"], "ask");
    assert_eq!(before(&talk, "rm a mute").0, "ask");

    talk.sandbox.set_config(&json!({"rm": {"throwawayYes": 0.95}}));
    assert_eq!(before(&talk, "rm a").0, "ask");
}

#[test]
fn when_jev_fails_or_is_not_to_be_asked_the_ask_is_the_guards_own() {
    let own = before(&session(Talk::new(json!({}))), "rm a");
    assert_eq!(own.0, "ask");
    assert_eq!(before(&session(Talk::with_jev(json!({}), &StandIn::failing())), "rm a"), own);

    let jev = jev();
    assert_eq!(before(&session(Talk::with_jev(json!({"rm": {"jev": false}}), &jev)), "rm a"), own);
    let talk = session(Talk::with_jev(json!({}), &jev));
    std::fs::remove_file(talk.transcript()).unwrap();
    assert_eq!(before(&talk, "rm a"), own);
    assert!(jev.received().is_empty());
}

#[test]
fn nothing_is_sent_unless_every_target_qualifies() {
    let jev = jev();
    let talk = session(Talk::with_jev(json!({"rm": {"protect": ["f"]}}), &jev));
    let cases = [
        ("rm old", "ask"),
        ("rm a old", "ask"),
        ("rm a b c d e edge", "ask"),
        ("rm f", "ask"),
        ("mv old a && rm a", "ask"),
        ("rm reports/index.html", "ask"),
        ("echo > .env", "ask"),
        ("rm a; python3 -c 'import os; os.remove(input())'", "ask"),
        ("rm a \"$(pick)\"", "deny"),
    ];
    for (command, expected) in cases {
        assert_eq!(before(&talk, command).0, expected, "{command}");
    }
    assert!(jev.received().is_empty());
}

#[test]
fn a_transcript_alone_never_shows_whose_work_a_file_is() {
    assert_eq!(before(&session(Talk::new(json!({"rm": {"sessionMade": true}}))), "rm doubtful").0, "ask");
}

#[test]
fn an_ask_with_no_copy_is_never_lifted() {
    let jev = jev();
    let talk = session(Talk::with_jev(json!({"rm": {"keep": {"enabled": false}}}), &jev));
    assert_eq!(before(&talk, "rm a").0, "ask");
    assert!(jev.received().is_empty());
}
