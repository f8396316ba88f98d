//! Chooses the model for a step, from Jev's view of the step's role and complexity.

mod capacity;
mod config;
mod evidence;
mod run;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::capacity::Load;
use self::capacity::is_same_model;
pub use self::config::{Effort, Mode, RouteConfig, Tier, VERIFICATION};
pub use self::evidence::query;
pub use self::run::{Routing, Step};
use super::phrases;
use crate::jev::{Answers, Score};
use crate::store::Lang;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    pub role: String,
    pub tier: Tier,
    pub model: String,
    /// `None` leaves the host's own setting.
    pub effort: Option<Effort>,
}

/// Why a step got its route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Note {
    Confident,
    /// Jev was unsure of the complexity, but one level had most of the probability.
    Majority,
    /// Jev was unsure of the complexity, so the middle tier was taken.
    DefaultTier,
    UnsureRole,
    CachePenalty,
    /// Reading the conversation again would cost more than the cheaper model saves.
    LargeConversation,
    /// The conversation is larger than the chosen model's window.
    DoesNotFit,
    Unavailable,
    JevError,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// `None` leaves the step to the host's own model.
    pub route: Option<Route>,
    pub note: Note,
}

/// What routing remembers of a session.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trail {
    /// The route that the request before this one ended on.
    earlier: Option<Route>,
    /// This request's decisions, oldest first.
    pub decisions: Vec<Decision>,
    /// Models that have failed in this request.
    unavailable: Vec<String>,
    /// The host's id for the latest step.
    step: Option<(String, u32)>,
    /// Jev has timed out in this request. It is not asked again, or each step would wait as long.
    pub jev_is_slow: bool,
    /// The conversation's size and the host's own model, as of the latest step.
    #[serde(default)]
    pub load: Load,
}

impl Trail {
    pub fn current(&self) -> Option<&Route> {
        self.decisions.last().map_or(self.earlier.as_ref(), |decision| decision.route.as_ref())
    }

    /// Starts a step, and returns whether to ask Jev about it. A retry of the same step keeps its route.
    pub fn begin(&mut self, turn: &str, index: u32, mode: Mode) -> bool {
        let step = Some((turn.to_owned(), index));
        let is_retry = self.step == step;
        if self.step.as_ref().is_none_or(|(latest, _)| latest != turn) {
            *self = Self { earlier: self.current().cloned(), ..Self::default() };
        }
        self.step = step;
        !is_retry && !self.jev_is_slow && (self.decisions.is_empty() || mode == Mode::Step)
    }

    /// `answers` is `None` if Jev failed.
    pub fn decide(&mut self, answers: Option<&Answers>, config: &RouteConfig) -> Decision {
        let is_mid_request = !self.decisions.is_empty();
        let (route, note) = match answers.map(|answers| propose(answers, config)) {
            // A new request does not stay on a model that was chosen for another.
            None => (self.current().filter(|_| is_mid_request).cloned(), Note::JevError),
            Some(None) => (self.kept(is_mid_request, config), Note::UnsureRole),
            Some(Some(proposal)) => {
                let current_model = self.current().map_or(&self.load.own_model, |route| &route.model);
                let is_switch = !is_same_model(current_model, &proposal.route.model);
                if self.unavailable.contains(&proposal.route.model) {
                    (self.kept(is_mid_request, config), Note::Unavailable)
                } else if is_mid_request && is_switch && !proposal.is_worth_the_cache {
                    (self.current().cloned(), Note::CachePenalty)
                } else {
                    (Some(proposal.route), proposal.note)
                }
            }
        };
        let decision = self.weighed(Decision { route, note }, config);
        self.record(decision)
    }

    /// Returns `wanted`, unless the conversation is too large for that model, or for a switch to be worth it.
    fn weighed(&self, wanted: Decision, config: &RouteConfig) -> Decision {
        let current = self.current().filter(|route| self.load.fits(route, config));
        let note = if !self.load.is_worth_moving(current, wanted.route.as_ref(), config) {
            Note::LargeConversation
        } else if wanted.route.as_ref().is_some_and(|route| !self.load.fits(route, config)) {
            Note::DoesNotFit
        } else {
            return wanted;
        };
        Decision { route: current.cloned(), note }
    }

    /// For a step that Jev is not asked about: falls back to the host's own model if the conversation no
    /// longer fits the routed one.
    pub fn leave_if_outgrown(&mut self, config: &RouteConfig) {
        if self.current().is_some_and(|route| !self.load.fits(route, config)) {
            self.record(Decision { route: None, note: Note::DoesNotFit });
        }
    }

    /// The latest route's model gave no response, even after the host's retries. Chooses what to try next.
    pub fn recover(&mut self, config: &RouteConfig) -> Decision {
        let failed = self.decisions.pop().and_then(|decision| decision.route);
        self.unavailable.extend(failed.map(|route| route.model));
        let route = self.kept(!self.decisions.is_empty(), config);
        let route = route.filter(|route| self.load.is_worth_moving(self.current(), Some(route), config));
        self.record(Decision { route, note: Note::Unavailable })
    }

    fn record(&mut self, decision: Decision) -> Decision {
        self.decisions.push(decision.clone());
        decision
    }

    /// The route so far, or for a request that has none, the fallback role on the first tier that works.
    fn kept(&self, is_mid_request: bool, config: &RouteConfig) -> Option<Route> {
        let fallbacks =
            [Tier::Medium, Tier::Fast, Tier::Strong].map(|tier| config.resolve(&config.fallback_role, tier));
        let mut routes =
            self.current().cloned().into_iter().chain(fallbacks.into_iter().filter(|_| !is_mid_request));
        routes.find(|route| !self.unavailable.contains(&route.model) && self.load.fits(route, config))
    }
}

struct Proposal {
    route: Route,
    note: Note,
    /// Jev is confident enough to justify losing the prompt cache in the middle of a request.
    is_worth_the_cache: bool,
}

fn propose(answers: &Answers, config: &RouteConfig) -> Option<Proposal> {
    let role = answers
        .choice("role")
        .filter(|role| role.confidence >= config.min_confidence && config.has_role(&role.choice))?;
    let complexity = answers.score("complexity");
    let (tier, note) =
        complexity.and_then(|score| tier(score, config)).unwrap_or((Tier::Medium, Note::DefaultTier));

    // In floating point, 0.1 + 0.2 is just over 0.3, and a confidence of exactly 0.3 should be enough.
    let needed = (config.min_confidence + config.cache_penalty).min(1.0) - 1e-9;
    let is_sure = complexity.is_some_and(|score| score.confidence.min(role.confidence) >= needed);
    Some(Proposal {
        route: config.resolve(&role.choice, tier),
        note,
        is_worth_the_cache: is_sure || config.cache_penalty == 0.0,
    })
}

fn tier(score: &Score, config: &RouteConfig) -> Option<(Tier, Note)> {
    if score.confidence >= config.min_confidence {
        let tier = match score.position {
            position if position <= config.fast_max => Tier::Fast,
            position if position >= config.strong_min => Tier::Strong,
            _ => Tier::Medium,
        };
        return Some((tier, Note::Confident));
    }
    let (tier, share) = Tier::ALL.into_iter().zip(&score.probabilities).max_by(|a, b| a.1.total_cmp(b.1))?;
    (*share >= config.tier_majority).then_some((tier, Note::Majority))
}

impl Decision {
    /// For example `review → opus, high (majority)`.
    pub fn describe(&self, lang: Lang) -> String {
        let route = self.route.as_ref().map_or(phrases::OWN_MODEL.fill(lang, &[]), |route| {
            let effort = route.effort.map(|effort| format!(", {}", effort.name()));
            format!("{} → {}{}", route.role, route.model, effort.unwrap_or_default())
        });
        let noted = match self.note {
            Note::Confident => return route,
            Note::Majority => phrases::MAJORITY,
            Note::DefaultTier => phrases::DEFAULT_TIER,
            Note::UnsureRole => phrases::UNSURE_ROLE,
            Note::CachePenalty => phrases::CACHE_PENALTY,
            Note::LargeConversation => phrases::LARGE_CONVERSATION,
            Note::DoesNotFit => phrases::DOES_NOT_FIT,
            Note::Unavailable => phrases::UNAVAILABLE,
            Note::JevError => phrases::NO_ANSWER,
        };
        noted.fill(lang, &[&route])
    }
}
