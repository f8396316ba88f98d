//! What really happened in a turn: which models answered, and what they ran. No model is asked.

use super::phrases;
use super::route::Decision;
use crate::session::{Ending, Entry, Turn};
use crate::store::{Fields, Lang, Section};

pub struct ReceiptConfig;

impl Section for ReceiptConfig {
    const NAME: &'static str = "receipt";

    fn read(_: &mut Fields<'_>) -> Self {
        Self
    }
}

/// `compaction` names the models that `compact` has called. Returns `None` if the turn called no model.
pub fn receipt(turn: Turn, routes: &[Decision], compaction: &[String], lang: Lang) -> Option<String> {
    let models = turn.entries.iter().filter_map(Entry::reply).map(|reply| {
        let model = reply.model.as_deref().unwrap_or("?");
        reply.effort.as_ref().map_or(model.into(), |effort| format!("{model} ({effort})"))
    });
    let tools = turn.calls().filter(|call| call.ran()).map(|call| match call.ending() {
        Some(Ending::Failed) => phrases::FAILED_TOOL.fill(lang, &[&call.tool]),
        _ => call.tool.clone(),
    });
    let failures = turn.entries.iter().filter_map(|entry| match entry {
        Entry::Failure(why) => Some(why.clone()),
        Entry::Interruption => Some(phrases::INTERRUPTED.fill(lang, &[])),
        _ => None,
    });
    let rows = [
        (phrases::MODELS, tally(models)),
        (phrases::ROUTES, tally(routes.iter().map(|decision| decision.describe(lang)))),
        (phrases::COMPACTION, tally(compaction.iter().cloned())),
        (phrases::TOOLS, tally(tools)),
        (phrases::FAILED_ATTEMPTS, tally(failures)),
    ];
    let lines: Vec<_> = rows
        .iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(row, items)| row.fill(lang, &[items]))
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// Each item with its count, in order of first appearance.
fn tally(items: impl Iterator<Item = String>) -> String {
    let mut counts: Vec<(String, usize)> = Vec::new();
    for item in items {
        match counts.iter_mut().find(|(known, _)| *known == item) {
            Some((_, count)) => *count += 1,
            None => counts.push((item, 1)),
        }
    }
    counts.iter().map(|(item, count)| format!("{item} ×{count}")).collect::<Vec<_>>().join(" · ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::helpers::route::{Note, Route, Tier};
    use crate::session::Reply;
    use crate::test_support::conversation::*;

    fn answered(model: &str, effort: Option<&str>) -> Entry {
        Entry::Reply(Reply { text: String::new(), model: Some(model.into()), effort: effort.map(Into::into) })
    }

    #[test]
    fn it_names_the_models_that_answered_in_this_turn_whatever_was_routed() {
        let talk = conversation([
            request("before"),
            answered("older", None),
            request("now"),
            answered("big", Some("high")),
            bash("a"),
            bash("b").ended(Ending::Failed, ""),
            edit("c").ended(Ending::Refused, ""),
            Entry::Failure("529".into()),
            answered("small", None),
            bash("d"),
            answered("big", Some("high")),
        ]);
        let route = Route { role: "quick".into(), tier: Tier::Fast, model: "proposed".into(), effort: None };
        let routes = [Decision { route: Some(route), note: Note::Majority }];
        let turn = talk.turns().next().unwrap();
        let expected = "Models: big (high) ×2 · small ×1\nRoutes: quick → proposed (majority) ×1\n\
            Compaction: small ×1\nTools: Bash ×2 · Bash (failed) ×1\nFailed attempts: 529 ×1";
        assert_eq!(receipt(turn, &routes, &["small".into()], Lang::En).unwrap(), expected);
        assert_eq!(receipt(talk.turns().last().unwrap(), &[], &[], Lang::Ko).unwrap(), "모델: older ×1");
    }

    #[test]
    fn an_empty_turn_has_no_receipt() {
        assert_eq!(receipt(conversation([request("a")]).turns().next().unwrap(), &[], &[], Lang::En), None);
    }
}
