use serde_json::{Value, json};

use crate::advisors::stand_in::{KEY, Reply, StandIn, choice, score, yes};
use crate::sandbox::{Sandbox, write};

/// It calls everything green. Its verdict is the command's last word, or else `allow`.
fn jev() -> StandIn {
    StandIn::answering(|id, state| match id {
        "rating" => score([1.0, 0.0, 0.0]),
        "verdict" => {
            let last = state["command"].as_str().unwrap().rsplit(' ').next().unwrap();
            choice(if ["ask", "deny"].contains(&last) { last } else { "allow" }, 0.9)
        }
        _ => yes(1.0),
    })
}

fn reaching(jev: &StandIn) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.env.extend([("TYPESAFE_API_KEY", KEY.into()), ("TYPESAFE_BASE_URL", jev.url())]);
    sandbox
}

fn switched_on(jev: &StandIn) -> Sandbox {
    let sandbox = reaching(jev);
    sandbox.set_config(&json!({"advise": {"enabled": true}}));
    sandbox
}

/// The decision, the reason and the notice.
fn before(sandbox: &Sandbox, command: &str) -> [String; 3] {
    let answer = sandbox.hook(&sandbox.pre_tool_use("Bash", command));
    let output = &answer["hookSpecificOutput"];
    [&output["permissionDecision"], &output["permissionDecisionReason"], &answer["systemMessage"]]
        .map(|text| text.as_str().unwrap_or_default().to_owned())
}

#[test]
fn it_acts_only_between_install_and_off() {
    let jev = jev();
    let sandbox = reaching(&jev);
    assert_eq!(before(&sandbox, "ls"), ["", "", ""]);
    assert!(jev.received().is_empty());

    sandbox.ok(&["install", "advise"]);
    assert_eq!(before(&sandbox, "ls"), ["", "", "[forestall] 🟢 green (confidence 1.00): only looks"]);
    let line = sandbox.log().pop().unwrap();
    assert_eq!([&line["helper"], &line["band"], &line["jev"]["state"]["command"]], ["advise", "green", "ls"]);

    let sent = jev.received().len();
    sandbox.ok(&["off", "advise"]);
    assert_eq!(before(&sandbox, "ls"), ["", "", ""]);
    assert_eq!(jev.received().len(), sent);
}

#[test]
fn install_refuses_when_jev_does_not_answer() {
    let sandbox = reaching(&StandIn::failing());
    let ran = sandbox.run(&["install", "advise"]);
    assert!(ran.code == Some(1) && ran.stderr.contains("nothing was installed"), "{ran:?}");
    assert!(!sandbox.claude.exists());
}

#[test]
fn the_verdict_tightens_and_the_rating_stays_out_of_its_reason() {
    let jev = jev();
    let sandbox = switched_on(&jev);
    for verdict in ["ask", "deny"] {
        let [decision, reason, notice] = before(&sandbox, &format!("echo {verdict}"));
        assert_eq!(decision, verdict);
        assert!(notice.contains("green") && reason.contains("Jev") && !reason.contains("green"), "{reason}");
    }
    let [decision, _, notice] = before(&sandbox, "git push");
    assert!(decision.is_empty() && notice.starts_with("[forestall] 🔴 red (Jev: green"), "{notice}");
}

#[test]
fn the_guards_ask_is_only_rated_and_its_deny_is_never_sent() {
    let jev = jev();
    let sandbox = switched_on(&jev);
    write(&sandbox.project.join("deny"), "work");
    let [decision, reason, notice] = before(&sandbox, "rm deny");
    assert!(
        decision == "ask" && reason.starts_with("Would delete deny") && notice.contains("🔴 red"),
        "{reason} {notice}"
    );
    assert_eq!(jev.received()[0].body["questions"]["verdict"], Value::Null);

    let [decision, _, notice] = before(&sandbox, "rm -rf ~");
    assert_eq!((decision.as_str(), notice.as_str(), jev.received().len()), ("deny", "", 1));
}

#[test]
fn only_the_shell_and_the_masked_ends_of_the_command_are_sent() {
    let jev = jev();
    let sandbox = switched_on(&jev);
    let mut payload = sandbox.pre_tool_use("Bash", &format!("echo {KEY} {} end", "가".repeat(9_000)));
    payload["tool_input"]["description"] = "Quite harmless".into();
    sandbox.hook(&payload);
    let state = jev.states().remove(0);
    let command = state["command"].as_str().unwrap();
    assert_eq!(state, json!({"shell": "bash", "command": command}));
    assert!(command.chars().count() < 2_100 && command.ends_with(" end") && !command.contains(KEY));
    assert!(!json!(sandbox.log()).to_string().contains(KEY));
}

#[test]
fn with_no_usable_answer_a_harmless_command_asks_and_is_unrated() {
    let replies: [fn() -> Reply; 4] = [
        || Reply::status(403, "<html>blocked</html>"),
        || Reply::status(200, "not JSON"),
        || Reply::answers(json!({})),
        || Reply::HangUp,
    ];
    let servers = replies.map(|reply| StandIn::scripted(move |_, _| reply()));
    let without_a_key = Sandbox::new();
    without_a_key.set_config(&json!({"advise": {"enabled": true}}));
    for sandbox in servers.iter().map(switched_on).chain([without_a_key]) {
        let [decision, reason, notice] = before(&sandbox, "ls");
        assert_eq!(decision, "ask");
        assert!(notice.contains("unrated") && reason.contains("`forestall off advise`"), "{reason} {notice}");
    }
}
