//! The line that every display shows.

use super::{Advice, ContextConfig, Judgment};
use crate::helpers::phrases;
use crate::store::Lang;

/// How full a conversation is, in tokens.
#[derive(Clone, Copy, Debug)]
pub struct Gauge {
    pub size: u64,
    pub window: Option<u64>,
    /// The size at which the host compacts by itself. Only the mod knows it.
    pub auto_compact_at: Option<u64>,
}

pub fn line(gauge: Gauge, judgment: Option<Judgment>, config: &ContextConfig, lang: Lang) -> String {
    let size = format!("{}k", gauge.size.saturating_add(500) / 1000);
    let percent_left =
        gauge.auto_compact_at.map(|limit| 100.0 * limit.saturating_sub(gauge.size) as f64 / limit as f64);
    if let Some(left) = percent_left.filter(|left| *left <= config.red_remaining_pct) {
        let advice = judgment.map(|judgment| format!(" · {}", wording(judgment.possible_advice(), lang)));
        return format!("🔴 {size} {left:.0}%{}", advice.unwrap_or_default());
    }
    let judgment = judgment.filter(|_| gauge.size >= config.min_tokens(gauge.window));
    match judgment.map(|judgment| judgment.advice(gauge.size, gauge.window, config)) {
        None => size,
        Some(None) => format!("🟢 {size}"),
        Some(advice) => format!("🟡 {size} {}", wording(advice, lang)),
    }
}

fn wording(advice: Option<Advice>, lang: Lang) -> String {
    let phrase = match advice {
        Some(Advice::Clear) => phrases::CLEAR,
        Some(Advice::Compact) => phrases::COMPACT,
        None => phrases::COMPACT_SOON,
    };
    phrase.fill(lang, &[])
}
