//! The object that `analyze --json` prints. Programs depend on its fields: add to them, and never change one.

use serde_json::{Value, json};

use crate::effect::Parser;
use crate::guard::wording::Wording;
use crate::guard::{Target, Verdict};
use crate::helpers::rating::{Assessment, Band};
use crate::store::Lang;
use crate::syntax::Shell;

pub fn object(verdict: &Verdict, assessment: &Assessment, shell: Shell, lang: Lang) -> Value {
    let wording = Wording::new(lang, shell, None);
    let Assessment { ground, span, piece } = assessment;
    let step = || json!({"code": ground.code(), "span": span, "piece": piece, "why": ground.explain(lang)});
    json!({
        "decision": verdict.decision,
        "reason": verdict.reason,
        "parser": verdict.parser,
        "targets": verdict.targets.iter().map(|each| target(each, &wording)).collect::<Value>(),
        "unresolved": verdict.unresolved,
        "unreadable": verdict.unreadable.map(|why| why.code()),
        "band": assessment.band(),
        "bandStep": (assessment.band() != Band::Green).then(step),
    })
}

pub fn bad_line(error: &str) -> Value {
    let verdict = Verdict { parser: Parser::None, ..Verdict::pass() };
    let mut object = object(&verdict, &Assessment::unread("", &verdict), Shell::Bash, Lang::En);
    object.as_object_mut().map(|fields| fields.insert("error".into(), error.into()));
    object
}

fn target(target: &Target, wording: &Wording) -> Value {
    let count = target.survey.as_ref().map(|survey| {
        json!({ "files": survey.files, "bytes": survey.bytes, "notInGit": survey.not_in_git(), "partial": survey.is_partial })
    });
    json!({
        "path": target.spelled(),
        "class": target.class.name(),
        "action": target.action.name(),
        "decision": target.decision(),
        "ground": target.ground.name(),
        "copy": target.copy.map(|copy| if copy.is_ok() { "kept" } else { "none" }),
        "reason": wording.explain(target),
        "count": count,
    })
}
