//! Tiers, roles and thresholds.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Route;
use crate::store::{Fields, Section};

pub const VERIFICATION: &str = "verification";
/// What Jev answers when no role fits. No role may have this name.
pub const NO_ROLE: &str = "none";
const DEFAULT_ROLE: &str = "implementation";

const ROLES: [(&str, &str); 6] = [
    ("planning", "Working out a design or a plan, or weighing options, before anything is built."),
    (DEFAULT_ROLE, "Writing, changing or repairing code, settings or documents."),
    (VERIFICATION, "Testing whether a change really works, and making sense of the results."),
    ("review", "Reading existing work to find faults and risks in it."),
    ("research", "Finding or explaining facts, in the code or outside it."),
    ("quick", "A short answer or a mechanical step that takes little thought."),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Fast,
    Medium,
    Strong,
}

impl Tier {
    pub const ALL: [Self; 3] = [Self::Fast, Self::Medium, Self::Strong];

    pub fn name(self) -> &'static str {
        self.of(["fast", "medium", "strong"])
    }

    fn of<T>(self, [fast, medium, strong]: [T; 3]) -> T {
        match self {
            Self::Fast => fast,
            Self::Medium => medium,
            Self::Strong => strong,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

impl Effort {
    pub const NAMES: &[(&str, Self)] = &[
        ("low", Self::Low),
        ("medium", Self::Medium),
        ("high", Self::High),
        ("xhigh", Self::Xhigh),
        ("max", Self::Max),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, effort)| *effort == self).map_or("", |(name, _)| name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Jev is asked before every call to the model.
    Step,
    /// Jev is asked only before the first call of each user request.
    Request,
}

#[derive(Clone, Debug)]
struct Setting {
    model: Option<String>,
    effort: Option<Effort>,
}

#[derive(Clone, Debug)]
struct Role {
    name: String,
    description: String,
    tiers: [Setting; 3],
}

#[derive(Clone, Debug)]
pub struct RouteConfig {
    pub mode: Mode,
    pub timeout: Duration,
    pub(super) min_confidence: f64,
    pub(super) fast_max: f64,
    pub(super) strong_min: f64,
    pub(super) tier_majority: f64,
    pub(super) cache_penalty: f64,
    pub(super) max_switch_tokens: u64,
    /// Context windows in tokens, by model.
    pub(super) windows: BTreeMap<String, u64>,
    pub(super) fallback_role: String,
    tiers: [Setting; 3],
    roles: Vec<Role>,
}

impl Section for RouteConfig {
    const NAME: &'static str = "route";

    fn read(fields: &mut Fields<'_>) -> Self {
        let mut config = Self {
            mode: fields.choice("mode", Mode::Step, &[("step", Mode::Step), ("request", Mode::Request)]),
            timeout: Duration::from_millis(fields.count("timeoutMs", 8_000)),
            min_confidence: fields.probability("minConfidence", 0.6),
            fast_max: fields.probability("fastMax", 0.34),
            strong_min: fields.probability("strongMin", 0.67),
            tier_majority: fields.probability("tierMajority", 0.5),
            cache_penalty: fields.probability("cachePenalty", 0.15),
            max_switch_tokens: fields.count("maxSwitchTokens", 60_000),
            windows: fields.object("windows", read_windows),
            fallback_role: DEFAULT_ROLE.into(),
            tiers: fields.object("tiers", read_tiers),
            roles: fields.object("roles", read_roles),
        };
        match fields.text("fallbackRole") {
            Some(role) if config.has_role(&role) => config.fallback_role = role,
            Some(role) => fields
                .problem("fallbackRole", format_args!("is {role:?}, which is no role; the default applies")),
            None => {}
        }
        config
    }
}

fn read_windows(fields: &mut Fields<'_>) -> BTreeMap<String, u64> {
    let models = fields.keys().into_iter();
    models.filter_map(|model| fields.optional_count(&model).map(|tokens| (model, tokens))).collect()
}

fn read_tiers(fields: &mut Fields<'_>) -> [Setting; 3] {
    let read = |tier: &mut Fields<'_>| Setting {
        model: tier.text("model"),
        effort: tier.optional_choice("effort", Effort::NAMES),
    };
    Tier::ALL.map(|tier| fields.object(tier.name(), read))
}

/// The built-in roles, then the user's own. If a role has no description, Jev sees only its name.
fn read_roles(fields: &mut Fields<'_>) -> Vec<Role> {
    let keys = fields.keys();
    let own = keys.iter().filter(|key| *key != NO_ROLE && ROLES.iter().all(|(name, _)| name != key));
    let roles = ROLES.into_iter().chain(own.map(|name| (name.as_str(), name.as_str())));
    let read = |(name, description): (&str, &str)| {
        fields.object(name, |role| Role {
            name: name.into(),
            description: role.text("description").unwrap_or_else(|| description.into()),
            tiers: read_tiers(role),
        })
    };
    roles.map(read).collect()
}

impl RouteConfig {
    pub(super) fn roles(&self) -> impl Iterator<Item = (&str, &str)> {
        self.roles.iter().map(|role| (&*role.name, &*role.description))
    }

    pub(super) fn has_role(&self, name: &str) -> bool {
        self.roles.iter().any(|role| role.name == name)
    }

    pub fn fallback(&self) -> Route {
        self.resolve(&self.fallback_role, Tier::Medium)
    }

    /// A tier's model, where no role says otherwise.
    pub fn model(&self, tier: Tier) -> &str {
        tier.of(self.tiers.each_ref()).model.as_deref().unwrap_or(tier.of(["haiku", "sonnet", "opus"]))
    }

    /// The model and the effort are each taken from the role if it sets them, else from the tier.
    pub(super) fn resolve(&self, role: &str, tier: Tier) -> Route {
        let own =
            self.roles.iter().find(|known| known.name == role).map(|role| tier.of(role.tiers.each_ref()));
        let raised = (role == VERIFICATION).then(|| tier.of([Effort::Medium, Effort::High, Effort::High]));
        Route {
            role: role.into(),
            tier,
            model: own.and_then(|own| own.model.as_deref()).unwrap_or(self.model(tier)).into(),
            effort: own.and_then(|own| own.effort).or(raised).or(tier.of(self.tiers.each_ref()).effort),
        }
    }
}
