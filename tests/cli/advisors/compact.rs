use serde_json::{Value, json};

use super::stand_in::{StandIn, choice};
use super::talk::{Talk, merged};

fn on() -> Value {
    json!({"compact": {"enabled": true}})
}

/// Results of these lengths, with their places as their ids, then a last one.
fn event(letter: &str, lengths: &[usize]) -> Value {
    let message = |(id, length): (usize, &usize)| json!({"role": "assistant", "toolUses": [{"tool_use_id": id.to_string(), "tool": "Bash", "text": letter.repeat(*length)}]});
    let messages: Value = lengths.iter().chain(&[9]).enumerate().map(message).collect();
    json!({"event": "compact", "messages": messages, "blockTypes": ["text", "tool_result"]})
}

fn shortened(answer: &Value) -> Vec<&str> {
    answer["shortened"].as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn a_result_that_jev_saw_in_part_needs_the_second_look() {
    let jev = StandIn::answering(|_, _| choice("shorten", 0.9));
    let config = merged(on(), json!({"receipt": {"enabled": true}}));
    let (mut talk, event) = (Talk::with_jev(config, &jev), event("x", &[2_400, 5_000]));
    let first = talk.tell(event.clone());
    assert_eq!([&first["completeAll"][0]["model"], &first["completeAll"][0]["effort"]], ["haiku", "low"]);

    let second = |completion: Value| {
        talk.tell(merged(event.clone(), json!({"carry": first["carry"], "completions": [completion]})))
    };
    assert_eq!(shortened(&second(json!({"reason": "aborted"}))), ["0"]);
    let agreed = second(json!({"text": "{\"shorten\": [\"r0\"]}", "model": "small"}));
    assert_eq!(shortened(&agreed), ["0", "1"]);
    assert!(agreed["text"].as_str().unwrap().ends_with("Second look: small."));
    assert_eq!(jev.received().len(), 1);

    talk.request("Go on").reply("Done.", 1);
    assert!(talk.stop(json!({})).ends_with("Compaction: haiku (failed) ×1 · small ×1"));
    assert!(!talk.stop(json!({})).contains("Compaction"));
}

#[test]
fn wide_characters_make_smaller_batches_and_are_never_cut_to_fit() {
    let jev = StandIn::answering(|_, _| choice("shorten", 0.9));
    let answer = Talk::with_jev(on(), &jev).tell(event("가", &[2_400; 7]));
    assert_eq!(shortened(&answer).len(), 7);
    assert_eq!(json!(jev.states()).to_string().matches('가').count(), 7 * 2_400);
}

#[test]
fn a_fallback_is_the_empty_answer_and_is_logged() {
    let (keeping, failing) = (StandIn::answering(|_, _| choice("keep", 0.9)), StandIn::failing());
    let cases = [
        (Talk::with_jev(on(), &keeping), json!({"instructions": "be brief"}), "instructions"),
        (Talk::with_jev(on(), &keeping), json!({"blockTypes": ["document"]}), "media"),
        (Talk::with_jev(on(), &keeping), json!({}), "too_little_gain"),
        (Talk::with_jev(on(), &failing), json!({}), "jev_error"),
        (Talk::new(on()), json!({}), "no_jev"),
    ];
    for (talk, fields, reason) in cases {
        assert_eq!(talk.tell(merged(event("x", &[2_400]), fields)), json!({}));
        assert_eq!(talk.last_logged()["reason"], reason);
    }
    assert_eq!(Talk::with_jev(json!({}), &keeping).tell(event("x", &[2_400])), json!({}));
    assert_eq!(keeping.received().len(), 1);
}
