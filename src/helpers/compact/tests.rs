use serde_json::{Value, json};

use super::*;
use crate::jev::{Mask, Query};
use crate::session::Ending;
use crate::store::Config;
use crate::test_support::conversation::*;
use crate::test_support::stand_in::choice;

fn config(section: Value) -> CompactConfig {
    Config::of(json!({"compact": section})).section()
}

/// A conversation with a result of each of these lengths, whose id is its length, and one more at the end.
fn span(lengths: &[usize]) -> Span {
    let result = |length: &usize| {
        let Entry::Call(call) =
            bash("make").ended(Ending::Succeeded, &format!("<{}>", "나".repeat(length - 2)))
        else {
            panic!()
        };
        Entry::Call(Call { id: length.to_string(), ..call })
    };
    let entries = [request("Build it")].into_iter().chain(lengths.iter().chain(&[5_000]).map(result));
    let chars = lengths.iter().sum::<usize>() + 5_000;
    Span {
        conversation: conversation(entries),
        chars,
        tokens: None,
        room: 167_000,
        has_instructions: false,
        has_media: false,
    }
}

fn verdicts(plan: &Plan, answers: Value) -> Result<Verdicts, Fallback> {
    plan.verdicts(&[&Answers::read(&plan.queries(&Mask::default(), |_| true)[0], &answers)])
}

fn lengths(plan: &Plan) -> Vec<usize> {
    plan.candidates.iter().map(|candidate| candidate.chars).collect()
}

#[test]
fn candidates_are_the_largest_results_but_no_error_and_not_the_last() {
    let mut span = span(&[1_199, 1_200, 9_000, 8_000, 3_000]);
    span.conversation.entries[4] = bash("make").ended(Ending::Failed, &"x".repeat(8_000));
    assert_eq!(lengths(&Plan::new(&span, &config(json!({}))).unwrap()), [9_000, 3_000, 1_200]);
    assert_eq!(lengths(&Plan::new(&span, &config(json!({"maxCandidates": 2}))).unwrap()), [9_000, 3_000]);
}

#[test]
fn jev_alone_shortens_only_what_it_is_sure_of_and_saw_whole() {
    let (span, config) =
        (span(&[9_000, 8_000, 2_400, 2_300, 2_200, 2_100]), config(json!({"minReduction": 0})));
    let plan = Plan::new(&span, &config).unwrap();
    let (shorten, keep) = (choice("shorten", 0.8), choice("keep", 0.8));
    let answers = json!({"r0": shorten, "r1": keep, "r2": shorten, "r3": choice("shorten", 0.79), "r4": choice("keep", 0.5)});
    let verdicts = verdicts(&plan, answers).unwrap();
    assert_eq!(verdicts, Verdicts { shorten: vec![2], doubtful: vec![0, 3, 4, 5] });

    let shortened = |reply: Option<&str>| {
        plan.conclude(&verdicts, reply.as_slice()).unwrap().shortened.into_keys().collect::<Vec<_>>()
    };
    assert_eq!(
        shortened(Some("```json\n{\"shorten\": [\"r0\", \"r1\", \"r0\", \"r99\"]}\n```")),
        ["2400", "9000"]
    );
    for reply in [None, Some("Shorten r0."), Some("{\"shorten\": \"r0\"}"), Some("} {")] {
        assert_eq!(shortened(reply), ["2400"]);
    }

    let compacted = plan.conclude(&verdicts, &[]).unwrap();
    let text = format!("<{}\n[… 2000 characters omitted …]\n{}>", "나".repeat(239), "나".repeat(159));
    assert_eq!(compacted.chars_before - compacted.chars_after, 2_400 - text.chars().count());
    assert_eq!(compacted.shortened["2400"], text);
}

#[test]
fn each_fallback_has_its_cause() {
    let defaults = config(json!({}));
    let cause = |span: Span| Plan::new(&span, &defaults).err();
    assert_eq!(cause(span(&[9_000])), None);
    assert_eq!(cause(Span { has_instructions: true, ..span(&[9_000]) }), Some(Fallback::Instructions));
    assert_eq!(cause(Span { has_media: true, ..span(&[9_000]) }), Some(Fallback::Media));
    assert_eq!(cause(span(&[])), Some(Fallback::TooLittleGain));
    assert_eq!(cause(span(&[1_300])), Some(Fallback::TooLittleGain));
    assert_eq!(cause(Span { tokens: Some(140_000), ..span(&[40_000]) }), None);
    assert_eq!(cause(Span { tokens: Some(167_000), ..span(&[40_000]) }), Some(Fallback::TooLarge));
    assert_eq!(cause(Span { chars: 100_000, room: 20_000, ..span(&[40_000]) }), Some(Fallback::TooLarge));
    let limited = config(json!({"maxSummaryChars": 5_000}));
    assert_eq!(Plan::new(&span(&[9_000]), &limited).err(), Some(Fallback::TooLarge));

    let span = span(&[9_000]);
    let plan = Plan::new(&span, &defaults).unwrap();
    assert_eq!(verdicts(&plan, json!({"r0": choice("keep", 1.0)})), Err(Fallback::TooLittleGain));
    assert_eq!(plan.conclude(&verdicts(&plan, json!({})).unwrap(), &[]), Err(Fallback::TooLittleGain));
}

#[test]
fn queries_hold_ten_results_or_as_many_as_fit() {
    let (span, config) = (span(&[[3_000; 11].as_slice(), &[2_000]].concat()), config(json!({})));
    let plan = Plan::new(&span, &config).unwrap();
    let count = |query: &Query| query.state["results"].as_object().unwrap().len();
    let counts = |most: usize| {
        plan.queries(&Mask::default(), |query| count(query) <= most).iter().map(count).collect::<Vec<_>>()
    };
    assert_eq!((counts(99), counts(5), counts(0)), (vec![10, 2], vec![5, 5, 2], vec![]));

    let state = plan.queries(&Mask::default(), |_| true).remove(1).state;
    assert_eq!([&state["results"]["r10"]["complete"], &state["results"]["r11"]["complete"]], [false, true]);
    assert!(state["results"]["r10"]["text"].as_str().unwrap().contains("[… 600 characters omitted …]"));
    assert_eq!(state["context"]["user_requests"], json!(["Build it"]));
}

#[test]
fn the_candidates_and_the_second_look_grow_with_the_window() {
    let config = config(json!({}));
    let looked_at = |room| {
        let span = Span { room, ..span(&[3_000; 150]) };
        let plan = Plan::new(&span, &config).unwrap();
        assert!(plan.second_look(&Verdicts::default(), "haiku", &Mask::default()).is_empty());
        let requests = plan.second_look(&verdicts(&plan, json!({})).unwrap(), "haiku", &Mask::default());
        let results = requests.iter().map(|request| request.prompt.matches('나').count() / 2_998);
        (plan.candidates.len(), results.collect::<Vec<_>>())
    };
    assert_eq!(looked_at(70_000), (140, vec![22; 3]));
    assert_eq!(looked_at(967_000), (150, [vec![22; 6], vec![18]].concat()));
}

#[test]
fn a_reply_counts_only_for_the_results_that_its_request_showed() {
    let (span, config) = (span(&[3_000; 30]), config(json!({})));
    let plan = Plan::new(&span, &config).unwrap();
    let (verdicts, reply) = (verdicts(&plan, json!({})).unwrap(), r#"{"shorten": ["r21", "r22"]}"#);
    assert_eq!([plan.agreed(&verdicts, &[reply, ""]), plan.agreed(&verdicts, &["", reply])], [[21], [22]]);
}
