use serde_json::{Value, json};

use super::*;
use crate::jev::Mask;
use crate::session::Ending;
use crate::store::Config;
use crate::test_support::conversation::*;
use crate::test_support::stand_in::{choice, score};

const TRIVIAL: [f64; 3] = [1.0, 0.0, 0.0];
const COMPLEX: [f64; 3] = [0.0, 0.0, 1.0];
/// Confidence 0.7: enough for a new request, and not for a switch.
const FAIRLY_COMPLEX: [f64; 3] = [0.0, 0.2, 0.8];

fn config(section: Value) -> RouteConfig {
    Config::of(json!({"route": section})).section()
}

struct Router {
    trail: Trail,
    config: RouteConfig,
    steps: u32,
    load: Load,
}

impl Router {
    fn new(section: Value) -> Self {
        Self {
            trail: Trail::default(),
            config: config(section),
            steps: 0,
            load: Load { own_model: "claude-opus-5-6".into(), tokens: 0 },
        }
    }

    /// Routes the next step of a turn with these answers from Jev, and returns the line that the user would
    /// see.
    fn answered(&mut self, turn: &str, answers: Option<Value>) -> String {
        self.steps += 1;
        assert!(self.trail.begin(turn, self.steps, self.config.mode));
        let query = query(&conversation([request("go")]), None, &self.config, &Mask::default()).unwrap();
        let answers = answers.map(|answers| Answers::read(&query, &answers));
        self.trail.load = self.load.clone();
        self.trail.decide(answers.as_ref(), &self.config).describe(Lang::En)
    }

    fn step(&mut self, turn: &str, role: &str, confidence: f64, levels: [f64; 3]) -> String {
        self.answered(turn, Some(json!({"role": choice(role, confidence), "complexity": score(levels)})))
    }

    fn failed(&mut self) -> String {
        self.trail.recover(&self.config).describe(Lang::En)
    }
}

#[test]
fn complexity_chooses_the_tier() {
    let cases = [
        (TRIVIAL, "quick → haiku"),
        ([0.1, 0.8, 0.1], "quick → sonnet"),
        (FAIRLY_COMPLEX, "quick → opus"),
        ([0.5, 0.2, 0.3], "quick → haiku (majority)"),
        ([0.4, 0.0, 0.6], "quick → opus (majority)"),
        ([0.4, 0.15, 0.45], "quick → sonnet (default tier)"),
    ];
    for (levels, expected) in cases {
        assert_eq!(Router::new(json!({})).step("a", "quick", 0.6, levels), expected);
    }
    for (value, expected) in [(0.68, "haiku"), (0.69, "sonnet"), (1.33, "sonnet"), (1.34, "opus")] {
        let answers = json!({"role": choice("quick", 1.0), "complexity": {"type": "score", "score": value, "confidence": 0.6}});
        assert_eq!(Router::new(json!({})).answered("a", Some(answers)), format!("quick → {expected}"));
    }
    let no_score = json!({"role": choice("quick", 1.0)});
    assert_eq!(Router::new(json!({})).answered("a", Some(no_score)), "quick → sonnet (default tier)");
}

#[test]
fn a_doubtful_role_keeps_the_route_or_takes_the_fallback() {
    for (role, confidence) in [("none", 1.0), ("cooking", 1.0), ("review", 0.59)] {
        let mut router = Router::new(json!({"fallbackRole": "research"}));
        assert_eq!(router.step("a", role, confidence, COMPLEX), "research → sonnet (unsure role)");
        router.step("b", "quick", 1.0, TRIVIAL);
        assert_eq!(router.step("c", role, confidence, COMPLEX), "quick → haiku (unsure role)");
    }
}

#[test]
fn model_and_effort_are_resolved_apart() {
    let mut router = Router::new(json!({
        "tiers": {"fast": {"model": "tiny", "effort": "low"}, "strong": {"effort": "xhigh"}},
        "roles": {"review": {"fast": {"model": "picky"}, "strong": {"effort": "max"}}, "sql": {"description": "Queries."}},
    }));
    assert_eq!(router.step("a", "review", 1.0, TRIVIAL), "review → picky, low");
    assert_eq!(router.step("b", "review", 1.0, COMPLEX), "review → opus, max");
    assert_eq!(router.step("c", "verification", 1.0, TRIVIAL), "verification → tiny, medium");
    assert_eq!(router.step("d", "sql", 1.0, COMPLEX), "sql → opus, xhigh");
    router.config = config(json!({"roles": {"sql": {"strong": {"model": "new"}}}}));
    assert_eq!(router.step("d", "sql", 1.0, COMPLEX), "sql → new");
}

#[test]
fn the_cache_penalty_holds_back_only_an_unsure_switch_in_mid_request() {
    let second = |section: Value, turn, role, confidence, levels| {
        let mut router = Router::new(section);
        router.step("a", "quick", 1.0, TRIVIAL);
        router.step(turn, role, confidence, levels)
    };
    assert_eq!(second(json!({}), "a", "review", 0.75, COMPLEX), "review → opus");
    assert_eq!(second(json!({}), "a", "review", 0.74, COMPLEX), "quick → haiku (cache penalty)");
    assert_eq!(second(json!({}), "a", "review", 1.0, FAIRLY_COMPLEX), "quick → haiku (cache penalty)");
    assert_eq!(second(json!({}), "b", "review", 0.6, FAIRLY_COMPLEX), "review → opus");
    assert_eq!(second(json!({}), "a", "verification", 0.6, TRIVIAL), "verification → haiku, medium");
    assert_eq!(
        second(json!({"cachePenalty": 0}), "a", "review", 0.6, [0.4, 0.0, 0.6]),
        "review → opus (majority)"
    );
    assert_eq!(second(json!({"cachePenalty": 0.9}), "a", "review", 1.0, COMPLEX), "review → opus");
}

#[test]
fn a_large_conversation_moves_only_to_a_stronger_model() {
    let mut router = Router::new(json!({}));
    router.load.tokens = 60_001;
    assert_eq!(router.step("a", "quick", 1.0, TRIVIAL), "session's model (too large to switch)");
    assert_eq!(router.step("b", "none", 1.0, TRIVIAL), "session's model (too large to switch)");
    router.load.own_model = "claude-sonnet-5-6".into();
    assert_eq!(router.step("c", "review", 1.0, COMPLEX), "review → opus");
    assert_eq!(router.step("d", "quick", 1.0, TRIVIAL), "review → opus (too large to switch)");
    assert_eq!(router.answered("e", None), "review → opus (too large to switch)");
    assert_eq!(router.failed(), "session's model (first choice unavailable)");
    router.load.tokens = 60_000;
    assert_eq!(router.step("f", "quick", 1.0, TRIVIAL), "quick → haiku");
}

#[test]
fn no_model_gets_a_conversation_that_it_cannot_hold() {
    let shown = |model: &str, tokens| {
        let mut router = Router::new(json!({
            "maxSwitchTokens": 1_000_000, "windows": {"local": 64_000}, "tiers": {"fast": {"model": model}},
        }));
        router.load.tokens = tokens;
        router.step("a", "quick", 1.0, TRIVIAL)
    };
    for (model, tokens) in
        [("haiku", 170_000), ("claude-opus-4-6", 300_000), ("local", 40_000), ("sonnet", 990_000)]
    {
        assert_eq!(shown(model, tokens), "session's model (too large for the first choice)");
    }
    for (model, tokens) in [("haiku", 160_000), ("claude-opus-4-6[1m]", 300_000), ("local", 30_000)] {
        assert_eq!(shown(model, tokens), format!("quick → {model}"));
    }

    let mut router = Router::new(json!({"mode": "request"}));
    router.step("a", "quick", 1.0, TRIVIAL);
    router.trail.load.tokens = 190_000;
    router.trail.leave_if_outgrown(&router.config);
    assert_eq!(router.trail.current(), None);
}

#[test]
fn when_jev_fails_a_request_keeps_its_model_and_a_new_one_is_left_alone() {
    let mut router = Router::new(json!({}));
    router.step("a", "quick", 1.0, TRIVIAL);
    assert_eq!(router.answered("a", None), "quick → haiku (no answer from Jev)");
    assert_eq!(router.answered("b", None), "session's model (no answer from Jev)");
    assert_eq!(router.step("b", "quick", 0.7, TRIVIAL), "session's model (cache penalty)");
    assert_eq!(router.step("b", "review", 0.7, COMPLEX), "review → opus");
}

#[test]
fn an_unavailable_model_gives_way_to_the_previous_one_or_the_other_tiers() {
    let mut router = Router::new(json!({}));
    router.step("a", "review", 1.0, COMPLEX);
    let tried = [router.failed(), router.failed(), router.failed()]
        .map(|shown| shown.replace(" (first choice unavailable)", ""));
    assert_eq!(tried, ["implementation → sonnet", "implementation → haiku", "session's model"]);

    router.step("b", "quick", 1.0, TRIVIAL);
    assert_eq!(router.step("b", "review", 1.0, COMPLEX), "review → opus");
    assert_eq!(router.failed(), "quick → haiku (first choice unavailable)");
    assert_eq!(router.step("b", "review", 1.0, COMPLEX), "quick → haiku (first choice unavailable)");
    assert_eq!([router.failed(), router.failed()][1], "session's model (first choice unavailable)");
}

#[test]
fn retries_and_request_mode_continuations_are_not_classified() {
    let mut router = Router::new(json!({"mode": "request"}));
    router.step("a", "quick", 1.0, TRIVIAL);
    assert!(!router.trail.begin("a", 1, Mode::Step));
    assert!(!router.trail.begin("a", 2, Mode::Request));
    assert_eq!(router.trail.current().unwrap().model, "haiku");
    assert!(router.trail.begin("b", 0, Mode::Request));
}

#[test]
fn what_jev_sees_is_bounded() {
    let long = |letter: &str| letter.repeat(20_000);
    let state = |steps: Vec<_>, section| {
        let start = [request("oldest"), request(&long("p")), reply(&long("r")), request(&long("q"))];
        query(
            &conversation(start.into_iter().chain(steps)),
            Some("quick"),
            &config(section),
            &Mask::default(),
        )
        .unwrap()
        .state
    };
    let length = |text: &Value| text.as_str().unwrap().chars().count();
    let big = || vec![reply(&long("x")), bash(&long("y")).ended(Ending::Failed, &long("z"))];

    let first = state(vec![], json!({}));
    assert_eq!(
        ["prompt", "previous_prompt", "previous_reply"].map(|name| length(&first[name])),
        [16_000, 500, 1_500]
    );
    assert_eq!((&first["current_role"], first.get("recent_steps")), (&json!("quick"), None));
    assert_eq!(state(big(), json!({"mode": "request"})), first);

    let steps = state(big(), json!({}))["recent_steps"].as_str().unwrap().to_owned();
    let lines: Vec<_> = steps
        .lines()
        .map(|line| line.split_once(": ").unwrap())
        .map(|(label, text)| (label, text.chars().count()))
        .collect();
    assert_eq!(lines, [("assistant", 1_500), ("call Bash", 1_000), ("error", 2_000)]);
    assert_eq!(length(&state([big(), big(), big()].concat(), json!({}))["recent_steps"]), 8_000);

    let many = state((0..12).map(|number| reply(&number.to_string())).collect(), json!({}));
    assert!(many["recent_steps"].as_str().unwrap().starts_with("assistant: 4\n"));
}

#[test]
fn a_fallback_role_must_exist() {
    let config = Config::of(json!({"route": {"fallbackRole": "cooking"}}));
    assert_eq!(config.section::<RouteConfig>().fallback_role, "implementation");
    assert_eq!(config.inspect::<RouteConfig>().problems.len(), 1);
}
