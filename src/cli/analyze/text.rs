//! The verdict laid out for a terminal.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::cli::terminal::{BAD, GOOD, NOTABLE};
use crate::guard::wording::{Wording, printable};
use crate::guard::{Decision, Unresolved, Verdict};
use crate::helpers::rating::{Assessment, Band};
use crate::store::Lang;
use crate::syntax::{Shell, Span};

const MAX_TARGETS: usize = 40;

/// How much of a long line is shown on each side of an underline.
const CONTEXT_CHARS: usize = 60;

pub fn page(verdict: &Verdict, assessment: &Assessment, command: &str, shell: Shell, lang: Lang) -> String {
    let wording = Wording::new(lang, shell, None);
    let style = style_of(verdict.decision);
    let separator = if verdict.reason.is_empty() { "" } else { ": " };
    let (decision, band) = (verdict.decision.name(), band_line(assessment, lang));
    let mut sections = vec![format!("{style}{decision}{style:#}{separator}{}\n{band}", verdict.reason)];
    let mut rows: Vec<String> = (verdict.targets.iter().take(MAX_TARGETS))
        .map(|target| {
            let style = style_of(target.decision());
            format!(
                "  {style}{:10}{style:#} {}  ({})",
                target.class.name(),
                printable(&target.spelled()),
                wording.explain(target)
            )
        })
        .collect();
    if verdict.targets.len() > MAX_TARGETS {
        rows.push(format!("  +{} (--json)", verdict.targets.len() - MAX_TARGETS));
    }
    sections.extend((!rows.is_empty()).then(|| rows.join("\n")));
    sections.extend(verdict.unresolved.iter().map(|part| underlined(command, part)));
    sections.join("\n\n")
}

fn band_line(assessment: &Assessment, lang: Lang) -> String {
    let style = match assessment.band() {
        Band::Green => GOOD,
        Band::Yellow => NOTABLE,
        Band::Red => BAD,
    };
    format!("{style}{}{style:#}: {}", assessment.band().name(lang), assessment.explain(lang))
}

fn style_of(decision: Decision) -> Style {
    match decision {
        Decision::Pass => GOOD,
        Decision::Ask => NOTABLE,
        Decision::Deny => BAD,
    }
}

fn underlined(command: &str, part: &Unresolved) -> String {
    let first_line = |text: &str| {
        printable(&text.lines().next().unwrap_or_default().chars().take(CONTEXT_CHARS).collect::<String>())
    };
    let before = Span::new(0, part.span.start).slice(command).rsplit('\n').next().unwrap_or_default();
    let before = printable(
        &before.chars().skip(before.chars().count().saturating_sub(CONTEXT_CHARS)).collect::<String>(),
    );
    let piece = first_line(part.span.slice(command));
    let is_cut = piece != printable(part.span.slice(command));
    let after = if is_cut {
        "…".into()
    } else {
        first_line(Span::new(part.span.end, command.len()).slice(command))
    };
    let (indent, carets) = (" ".repeat(before.width()), "^".repeat(piece.width().max(1)));
    let style = style_of(part.decision);
    format!("  {before}{piece}{after}\n  {indent}{style}{carets}{style:#} {} [{}]", part.why, part.code)
}
