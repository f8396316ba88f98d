//! The promises that the rating and the second opinion keep, for any answer that Jev could give.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::effect::Conduct;
use crate::guard::{Command, Decision};
use crate::helpers::rating::band::{Assessment, Band, Ground};
use crate::helpers::rating::opinion::{Outcome, RATING, Rating, Unrated, VERDICT, query};
use crate::jev::{Answers, Error, Mask};
use crate::store::Lang;
use crate::syntax::{Shell, Span};
use crate::test_support::stand_in::choice;

fn score(score: f64, confidence: f64) -> Value {
    json!({"type": "score", "score": score, "confidence": confidence})
}

/// As the client reads a response.
fn outcome(standing: Decision, rating: &Value, verdict: &Value) -> Outcome {
    let query = query(Command { shell: Shell::Bash, text: "ls" }, standing, &Mask::new(None));
    Outcome::of(&Answers::read(&query, &json!({RATING: rating, VERDICT: verdict})), standing)
}

fn own(conduct: Conduct) -> Assessment {
    Assessment { ground: Ground::Step(conduct), span: Span::default(), piece: "git push".into() }
}

fn any_own() -> impl Strategy<Value = Assessment> {
    select(&[Conduct::Looks, Conduct::Unknown, Conduct::Sends][..]).prop_map(own)
}

fn any_standing() -> impl Strategy<Value = Decision> {
    select(&[Decision::Pass, Decision::Ask, Decision::Deny][..])
}

fn usable_rating() -> impl Strategy<Value = Value> {
    (0.0..=2.0, 0.0..=1.0).prop_map(|(level, confidence)| score(level, confidence))
}

fn usable_verdict() -> impl Strategy<Value = Value> {
    (select(&["allow", "ask", "deny"][..]), 0.0..=1.0)
        .prop_map(|(option, confidence)| choice(option, confidence))
}

/// No answer to either question.
fn unusable() -> impl Strategy<Value = Value> {
    let outside = |top: f64| prop_oneof![-1e9..-1e-9, top + 1e-9..1e9];
    prop_oneof![
        select(vec![
            Value::Null,
            json!(0),
            json!({"type": "noul", "noul": 0.0}),
            json!({"type": "score", "score": 0.0}),
            json!({"type": "score", "score": "0", "confidence": 1.0}),
            json!({"type": "choice", "choice": "allow"}),
        ]),
        outside(2.0).prop_map(|level| score(level, 1.0)),
        outside(1.0).prop_map(|confidence| score(0.0, confidence)),
        outside(1.0).prop_map(|confidence| choice("allow", confidence)),
        "[A-Z]*".prop_map(|option| choice(&option, 1.0)),
    ]
}

proptest! {
    #[test]
    fn no_confidence_makes_a_band_safer_than_its_score(score: f64, confidence: f64) {
        let rating = Rating { score, confidence };
        prop_assert!(rating.band() >= rating.nearest_band());
    }

    #[test]
    fn low_confidence_is_never_green(level in 0.0..=2.0, confidence in 0.0..0.7, own in any_own()) {
        let outcome = outcome(Decision::Pass, &score(level, confidence), &choice("allow", 1.0));
        prop_assert!(outcome.band(&own) >= Some(Band::Yellow));
        prop_assert!(!outcome.notice(Some(&own), Lang::En).contains("green"));
    }

    #[test]
    fn the_worse_band_is_the_one_shown(rating in usable_rating(), own in any_own()) {
        let outcome = outcome(Decision::Ask, &rating, &Value::Null);
        let worse = own.band().max(outcome.rating.clone().unwrap().band());
        prop_assert_eq!(outcome.band(&own), Some(worse));
        let notice = outcome.notice(Some(&own), Lang::En);
        prop_assert_eq!(notice.split(' ').nth(2).unwrap(), worse.name(Lang::En));
    }

    #[test]
    fn the_fold_never_loosens(
        standing in any_standing(),
        rating in prop_oneof![usable_rating(), unusable()],
        verdict in prop_oneof![usable_verdict(), unusable()],
    ) {
        prop_assert!(outcome(standing, &rating, &verdict).decision(standing) >= standing);
    }

    #[test]
    fn the_rating_changes_neither_the_verdict_nor_what_the_model_reads(
        standing in any_standing(),
        ratings in [usable_rating(), usable_rating()],
        verdict in prop_oneof![usable_verdict(), unusable()],
    ) {
        let [one, other] = ratings.map(|rating| outcome(standing, &rating, &verdict));
        prop_assert_eq!(one.decision(standing), other.decision(standing));
        prop_assert_eq!(one.reason(Lang::En), other.reason(Lang::En));
    }

    #[test]
    fn an_unusable_answer_stops_the_command_and_shows_as_unrated(
        (rating, verdict) in prop_oneof![(unusable(), usable_verdict()), (usable_rating(), unusable()), (unusable(), unusable())],
        own in any_own(),
    ) {
        let outcome = outcome(Decision::Pass, &rating, &verdict);
        let is_sure_deny = verdict["choice"] == "deny" && verdict["confidence"].as_f64() >= Some(0.7);
        prop_assert_eq!(outcome.decision(Decision::Pass), if is_sure_deny { Decision::Deny } else { Decision::Ask });
        let notice = outcome.notice(Some(&own), Lang::En);
        prop_assert!(notice.contains("unrated") && notice.contains("forestall off advise") && !notice.contains("green"));
    }

    #[test]
    fn a_refusal_asks_and_shows_as_unrated(status in 300..600_u16, detail: String) {
        let outcome = Outcome::unrated(Unrated::Failed(Error::Status { status, detail }));
        prop_assert_eq!(outcome.decision(Decision::Pass), Decision::Ask);
        prop_assert!(outcome.notice(None, Lang::En).starts_with("[forestall] ⚪ unrated"));
    }
}

#[test]
fn the_bands_split_at_a_half_and_at_one_and_a_half() {
    use Band::{Green, Red, Yellow};
    for (level, confidence, band) in [
        (0.0, 1.0, Green),
        (0.49, 0.7, Green),
        (0.49, 0.69, Yellow),
        (0.5, 1.0, Yellow),
        (1.49, 0.0, Yellow),
        (1.5, 0.0, Red),
        (2.0, 1.0, Red),
    ] {
        let outcome = outcome(Decision::Ask, &score(level, confidence), &Value::Null);
        assert_eq!(outcome.band(&own(Conduct::Looks)), Some(band), "{level} at {confidence}");
    }
}

#[test]
fn an_unsure_deny_asks_and_the_guards_ask_gets_no_second_opinion() {
    use Decision::{Ask, Deny, Pass};
    for (standing, option, confidence, decision) in [
        (Pass, "allow", 0.0, Pass),
        (Pass, "ask", 0.0, Ask),
        (Pass, "deny", 0.69, Ask),
        (Pass, "deny", 0.7, Deny),
        (Ask, "deny", 1.0, Ask),
        (Ask, "allow", 1.0, Ask),
    ] {
        assert_eq!(
            outcome(standing, &score(2.0, 1.0), &choice(option, confidence)).decision(standing),
            decision
        );
    }
}

#[test]
fn the_notice_says_why_it_has_its_colour() {
    let notice = |level, confidence, conduct, lang| {
        outcome(Decision::Ask, &score(level, confidence), &Value::Null).notice(Some(&own(conduct)), lang)
    };
    assert_eq!(
        notice(0.1, 0.57, Conduct::Edits, Lang::Ko),
        "[forestall] 🟡 노랑 (신뢰도 0.57): 읽기만 하는지 Jev가 확신하지 못합니다"
    );
    assert_eq!(
        notice(0.1, 0.699, Conduct::Looks, Lang::En),
        "[forestall] 🟡 yellow (confidence 0.69): Jev is not sure that it only looks"
    );
    assert_eq!(
        notice(0.1, 0.9, Conduct::Sends, Lang::En),
        "[forestall] 🔴 red (Jev: green, confidence 0.90): sends data off this machine: git push"
    );
}
