use super::*;
use crate::test_support::stand_in::{self, KEY, Reply, StandIn};

fn query(state: Value) -> Query {
    Query::about(state).ask("ok", Question::yes_no("Is it?", "It is.", "It is not."))
}

fn ask(server: &StandIn) -> Exchange {
    Client::of(server).ask(query(json!("state")), Instant::now() + Duration::from_secs(30))
}

fn success() -> Reply {
    Reply::answers(json!({"ok": stand_in::yes(0.9)}))
}

fn status(status: u16, detail: &str) -> Option<Error> {
    Some(Error::Status { status, detail: detail.into() })
}

#[test]
fn all_three_question_types_make_the_round_trip() {
    let server = StandIn::answering(|id, _| match id {
        "ok" => stand_in::yes(0.91),
        "gate" => stand_in::choice("run", 0.6),
        _ => stand_in::score([0.0, 0.0, 1.0]),
    });
    let query = query(json!({"path": "a"}))
        .ask("gate", Question::choice("How?", [("run", "routine"), ("ask", "odd")]))
        .ask("harm", Question::score("What?", &["reads", "changes", "destroys"]));
    let exchange = Client::of(&server).ask(query, Instant::now() + Duration::from_secs(30));

    let request = &server.received()[0];
    assert!(request.head.starts_with("post /v1/systemone "));
    assert!(request.head.contains(&format!("authorization: bearer {KEY}")));
    assert!(request.head.contains("content-type: application/json"));
    let questions = json!({
        "ok": {"type": "noul", "instructions": "Is it?", "criteria": {"true": "It is.", "false": "It is not."}},
        "gate": {"type": "choice", "instructions": "How?", "criteria": {"run": "routine", "ask": "odd"}},
        "harm": {"type": "score", "instructions": "What?", "criteria": ["reads", "changes", "destroys"]},
    });
    assert_eq!(request.body, json!({"model": "jev-latest", "state": {"path": "a"}, "questions": questions}));

    assert_eq!(exchange.answers.yes("ok"), Some(0.91));
    assert_eq!(exchange.answers.choice("gate").unwrap().choice, "run");
    assert_eq!(exchange.answers.score("harm").unwrap().position, 1.0);
    let logged = json!(exchange);
    assert_eq!((&logged["requestId"], &logged["model"]), (&json!("request-1"), &json!("jev-1.13.0")));
}

#[test]
fn refusals_are_explained_and_not_retried() {
    let about_the_key = json!({"detail": {"error_type": "authentication_error"}}).to_string();
    let cases = [
        (401, "{}".into(), Some(Error::KeyRejected)),
        (403, about_the_key, Some(Error::KeyRejected)),
        (403, "<html>Blocked</html>".into(), status(403, "no reason given")),
        (422, json!({"detail": [{"msg": "Field required"}]}).to_string(), status(422, "Field required")),
        (400, json!({"detail": {"error_type": "too_long"}}).to_string(), status(400, "too_long")),
        (400, json!({"error": {"message": format!("bad\n{KEY}")}}).to_string(), status(400, "bad [masked]")),
        (200, "<html>".into(), Some(Error::Unreadable)),
        (200, json!({"answers": []}).to_string(), Some(Error::Unreadable)),
        (200, json!({"answers": {}, "pad": "x".repeat(2 << 20)}).to_string(), Some(Error::Unreadable)),
    ];
    for (code, body, expected) in cases {
        let server = StandIn::scripted(move |_, _| Reply::status(code, &body));
        assert_eq!(ask(&server).error, expected);
        assert_eq!(server.received().len(), 1, "{expected:?}");
    }
}

#[test]
fn passing_faults_are_retried_twice() {
    let recovers = StandIn::scripted(|_, earlier| match earlier {
        0 => Reply::status(529, "busy"),
        1 => Reply::HangUp,
        _ => success(),
    });
    assert_eq!(ask(&recovers).answers.yes("ok"), Some(0.9));

    let overloaded = StandIn::scripted(|_, _| Reply::status(529, ""));
    assert_eq!(ask(&overloaded).error, status(529, "no reason given"));
    assert_eq!(overloaded.received().len(), 3);
}

#[test]
fn retry_after_is_obeyed_unless_it_passes_the_deadline() {
    let limited = |headers: &'static str| {
        StandIn::scripted(move |_, earlier| match earlier {
            0 => Reply::Http(429, headers.into(), String::new()),
            _ => success(),
        })
    };
    let exchange = ask(&limited("retry-after: 60\r\nretry-after-ms: 600\r\n"));
    assert!(exchange.error.is_none() && exchange.ms >= 600);

    for headers in ["retry-after: 60\r\n", "retry-after: Fri, 01 Jan 2100 00:00:00 GMT\r\n"] {
        let server = limited(headers);
        assert_eq!(ask(&server).error, status(429, "no reason given"));
        assert_eq!(server.received().len(), 1);
    }
}

#[test]
fn the_deadline_ends_a_stall_in_mid_body() {
    let server = StandIn::scripted(|_, _| Reply::Stall);
    let exchange = Client::of(&server).ask(query(json!("")), Instant::now() + Duration::from_millis(300));
    assert_eq!(exchange.error, Some(Error::TimedOut));
}

#[test]
fn the_key_follows_no_redirect() {
    let elsewhere = StandIn::scripted(|_, _| success());
    let location = format!("location: {}/v1/systemone\r\n", elsewhere.url());
    for code in [302, 307] {
        let location = location.clone();
        let server = StandIn::scripted(move |_, _| Reply::Http(code, location.clone(), String::new()));
        assert_eq!(ask(&server).error, status(code, "no reason given"));
    }
    assert!(elsewhere.received().is_empty());
}

#[test]
fn a_proxy_carries_https_and_never_plain_http() {
    let (proxy, server) = (StandIn::failing(), StandIn::scripted(|_, _| success()));
    let check = |base: String| {
        let variable = |name: &str| (name == "TYPESAFE_BASE_URL").then(|| base.clone());
        Client::at(Endpoint::new(variable, ureq::Proxy::new(&proxy.url()).ok()).unwrap(), KEY)
            .unwrap()
            .check()
    };
    assert_eq!(check(server.url()), Ok(()));
    assert!(proxy.received().is_empty());

    assert!(matches!(check(server.url().replace("http:", "https:")), Err(Error::Unreachable(_))));
    let head = &proxy.received()[0].head;
    assert!(head.starts_with("connect 127.0.0.1:") && !head.contains(KEY), "{head}");
}

#[test]
fn state_is_masked_and_halved_until_it_fits() {
    let server = StandIn::scripted(|_, _| success());
    let state = json!({"short": format!("key {KEY}"), "long": [format!("start{}end", "가".repeat(40_000))]});
    let exchange = Client::of(&server).ask(query(state), Instant::now() + Duration::from_secs(30));

    let body = &server.received()[0].body;
    assert!((12_000..=24_000).contains(&body.to_string().len()));
    assert_eq!(body["state"]["short"], "key [masked]");
    let long = body["state"]["long"][0].as_str().unwrap();
    assert!(long.starts_with("start") && long.ends_with("end"));
    assert_eq!(server.states(), [exchange.state]);
}

#[test]
fn what_cannot_fit_is_not_sent() {
    let server = StandIn::scripted(|_, _| success());
    let exchange = Client::of(&server).ask(query(json!(vec![1; 20_000])), Instant::now() + CHECK_LIMIT);
    assert_eq!((exchange.error, server.received().len()), (Some(Error::TooLarge), 0));
}

#[test]
fn a_key_that_cannot_be_a_header_is_refused() {
    for key in ["", "two words", "line\nbreak", "키"] {
        let endpoint =
            Endpoint::new(|name| (name == "TYPESAFE_BASE_URL").then(|| "http://[::1]".into()), None);
        assert_eq!(Client::at(endpoint.unwrap(), key).err(), Some(Error::MalformedKey));
    }
}
