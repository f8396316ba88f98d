//! Which models a conversation fits in, and whether switching to one is worth the cost.

use serde::{Deserialize, Serialize};

use super::{Route, RouteConfig, Tier};

/// The context window that every model has at least, in tokens.
const SMALL_WINDOW: u64 = 200_000;
const LARGE_WINDOW: u64 = 1_000_000;
/// A model whose name holds one of these has the large window. The alias `haiku` is left out, because on some
/// providers it means an older model.
const LARGE: [&str; 7] = ["[1m]", "haiku-5", "sonnet-5", "opus-4-7", "opus-4-8", "opus-5", "fable"];
/// Room for the results that came after the last reply, and for the next reply.
const HEADROOM: u64 = 32_000;
/// Cheapest first.
const FAMILIES: [&str; 4] = ["haiku", "sonnet", "opus", "fable"];

/// The conversation that a step belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Load {
    /// The model that the host would use without routing. The host makes sure that the conversation fits it.
    pub own_model: String,
    pub tokens: u64,
}

impl Load {
    pub(super) fn fits(&self, route: &Route, config: &RouteConfig) -> bool {
        route.model == self.own_model || self.tokens.saturating_add(HEADROOM) <= window(&route.model, config)
    }

    /// After a switch, the new model reads the whole conversation without the cache, and the same happens on
    /// the way back. Past `maxSwitchTokens` that costs more than a cheaper model saves, so only a switch to a
    /// stronger one is made. `None` means the host's own model.
    pub(super) fn is_worth_moving(
        &self,
        from: Option<&Route>,
        to: Option<&Route>,
        config: &RouteConfig,
    ) -> bool {
        let [from, to] = [from, to].map(|route| match route {
            Some(route) => (&*route.model, price(&route.model, Some(route.tier), config)),
            None => (&*self.own_model, price(&self.own_model, None, config)),
        });
        self.tokens <= config.max_switch_tokens || is_same_model(from.0, to.0) || to.1 > from.1
    }
}

/// The alias `opus` matches the full id `claude-opus-5-6`.
pub(super) fn is_same_model(current: &str, wanted: &str) -> bool {
    current == wanted || current.split(['-', '[']).any(|word| word == wanted)
}

fn window(model: &str, config: &RouteConfig) -> u64 {
    let is_large = ["sonnet", "opus"].contains(&model) || LARGE.iter().any(|word| model.contains(word));
    config.windows.get(model).copied().unwrap_or(if is_large { LARGE_WINDOW } else { SMALL_WINDOW })
}

/// Ranks models from cheap to dear: by family, or else by the tier that the model is configured for. An
/// unknown model ranks as strong.
fn price(model: &str, tier: Option<Tier>, config: &RouteConfig) -> usize {
    let tier = tier.or_else(|| Tier::ALL.into_iter().rfind(|tier| is_same_model(model, config.model(*tier))));
    FAMILIES.iter().position(|family| model.contains(family)).unwrap_or(tier.unwrap_or(Tier::Strong) as usize)
}
