//! Asks Jev about a step, and keeps the turn's routes between steps.

use serde_json::json;

use crate::helpers::advisors::{Advisors, from_now};
use crate::helpers::route::{self, Decision, Load, Route, RouteConfig, Trail};
use crate::jev::{self, Exchange};
use crate::session::Conversation;
use crate::store::Section;

const PART: &str = RouteConfig::NAME;

/// A request to the model that the host is about to send.
pub struct Step {
    pub turn: String,
    pub index: u32,
    pub load: Load,
}

pub enum Routing {
    /// The host should call again with the conversation. That is large, so it is fetched only when Jev will
    /// be asked.
    NeedsConversation,
    /// `None` leaves the step to the host's own model.
    Decided(Option<Route>),
}

impl Advisors {
    pub fn route_step(&self, step: &Step, conversation: Option<&Conversation>) -> Routing {
        let Some(config) = self.config.helper::<RouteConfig>() else { return Routing::Decided(None) };
        let mut trail: Trail = self.recall(PART).unwrap_or_default();
        let is_classified = trail.begin(&step.turn, step.index, config.mode);
        trail.load = step.load.clone();
        if is_classified {
            let Some(conversation) = conversation else { return Routing::NeedsConversation };
            let exchange = self.classify(conversation, trail.current().map(|route| &*route.role), &config);
            let decision = trail.decide(exchange.as_ref().and_then(Exchange::answered), &config);
            if let Some(exchange) = exchange {
                trail.jev_is_slow = exchange.error == Some(jev::Error::TimedOut);
                self.log(
                    RouteConfig::NAME,
                    "step",
                    &json!({"decision": decision, "jev": exchange.without_state()}),
                );
            }
        }
        trail.leave_if_outgrown(&config);
        Routing::Decided(self.follow(&trail))
    }

    /// What to try now that the step's routed model has given no response.
    pub fn reroute_step(&self) -> Option<Route> {
        let mut trail: Trail = self.recall(PART)?;
        trail.recover(&self.config.helper()?);
        self.follow(&trail)
    }

    /// Saves the route and returns it. A route that cannot be saved is not used: if its model then failed,
    /// `reroute_step` would not know which model to avoid.
    fn follow(&self, trail: &Trail) -> Option<Route> {
        self.home.write_state(&self.session, PART, trail).ok().and(trail.current().cloned())
    }

    /// Chooses a route for a separate conversation, such as a side question, even if `route` is off. It
    /// changes no state.
    pub(in crate::helpers) fn route_alone(
        &self,
        helper: &str,
        conversation: &Conversation,
    ) -> (Decision, Option<Exchange>) {
        let config = self.config.section::<RouteConfig>();
        let exchange = self.classify(conversation, None, &config);
        let decision = Trail::default().decide(exchange.as_ref().and_then(Exchange::answered), &config);
        if let Some(exchange) = &exchange {
            self.log(helper, "question", &json!({"decision": decision, "jev": exchange.without_state()}));
        }
        (decision, exchange)
    }

    /// The route that a request would get, or why Jev could not say.
    pub fn preview_route(&self, conversation: &Conversation) -> Result<(Decision, Exchange), jev::Error> {
        self.jev().map_err(Clone::clone)?;
        let (decision, exchange) = self.route_alone(RouteConfig::NAME, conversation);
        let exchange = exchange.ok_or(jev::Error::Unreadable)?;
        exchange.error.clone().map_or(Ok((decision, exchange)), Err)
    }

    fn classify(
        &self,
        conversation: &Conversation,
        role: Option<&str>,
        config: &RouteConfig,
    ) -> Option<Exchange> {
        let jev = self.jev().ok()?;
        Some(jev.ask(route::query(conversation, role, config, jev.mask())?, from_now(config.timeout)))
    }

    /// The latest request's decisions, oldest first.
    pub(in crate::helpers) fn routes(&self) -> Vec<Decision> {
        let trail = self.config.is_on(RouteConfig::NAME).then(|| self.recall::<Trail>(PART)).flatten();
        trail.map(|trail| trail.decisions).unwrap_or_default()
    }

    pub fn route_line(&self) -> Option<String> {
        Some(self.routes().last()?.describe(self.config.lang()))
    }
}
