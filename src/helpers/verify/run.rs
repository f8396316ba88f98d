//! Gives the hint at the end of a turn, and keeps its request for the editor.

use std::rc::Rc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::helpers::route::VERIFICATION;
use crate::helpers::verify::{self, Evidence, VerifyConfig};
use crate::helpers::{Advisors, Stop};
use crate::jev;
use crate::session::{Conversation, Turn};
use crate::store::Section;
use crate::world::World;
use crate::world::disk::real::RealDisk;
use crate::world::environment::Environment;

const PART: &str = VerifyConfig::NAME;
const PUT_OFF: &str = "verify-later";

/// The last hint's request.
#[derive(Serialize, Deserialize)]
struct Prepared {
    request: String,
    /// The turn that it is about has only just ended.
    fresh: bool,
}

impl Advisors {
    pub(in crate::helpers) fn verify(
        &self,
        config: &VerifyConfig,
        stop: &Stop,
        conversation: &Conversation,
        deadline: Instant,
    ) -> Option<String> {
        // A turn that goes on after a stop may have answered the hint that it got there.
        self.take_fresh_request();
        let turn = self.turn_to_verify(stop, conversation)?;
        let role =
            self.routes().into_iter().next().and_then(|decision| decision.route).map(|route| route.role);
        if !verify::is_eligible(turn) || role.as_deref() == Some(VERIFICATION) {
            return None;
        }
        let world =
            World::new(Environment::of_this_process(stop.directory.clone()), Rc::new(RealDisk::default()));
        let delegated = match turn.request.at {
            Some(start) => stop.transcript.delegated(start, deadline)?,
            None => Vec::new(),
        };
        let evidence = Evidence::of(verify::in_order(turn, &delegated), &world)?;
        let lang = self.config.lang();
        let hint = match self.jev() {
            Err(jev::Error::NoKey) => verify::hint_from_code(&evidence, lang),
            Err(_) => None,
            Ok(jev) => {
                let last_reply = stop.last_reply.as_deref().unwrap_or(turn.last_words());
                let exchange = jev.ask(verify::query(turn, &evidence, last_reply, jev.mask()), deadline);
                let hint = verify::hint_from_jev(&exchange.answers, &evidence, config, lang);
                self.log(VerifyConfig::NAME, "stop", &json!({"hint": hint.is_some(), "jev": exchange}));
                hint
            }
        }?;
        self.remember(PART, &Prepared { request: hint.request, fresh: true });
        Some(hint.message)
    }

    /// A request whose subagents work on in the background is judged when the turn ends that reports the last of them.
    fn turn_to_verify<'a>(&self, stop: &Stop, conversation: &'a Conversation) -> Option<Turn<'a>> {
        if stop.busy_agents > 0 {
            self.remember(PUT_OFF, &true);
            return None;
        }
        if self.recall::<bool>(PUT_OFF).is_none() {
            return conversation.turns().next();
        }
        self.forget(PUT_OFF);
        conversation.since_last_asked()
    }

    /// The request to offer at the end of a turn. Each is offered once.
    pub fn take_fresh_request(&self) -> Option<String> {
        let prepared = self.recall::<Prepared>(PART).filter(|prepared| prepared.fresh)?;
        self.remember(PART, &Prepared { request: prepared.request.clone(), fresh: false });
        self.config.is_on(VerifyConfig::NAME).then_some(prepared.request)
    }

    pub(in crate::helpers) fn last_request(&self) -> Option<String> {
        self.recall(PART).map(|prepared: Prepared| prepared.request)
    }
}
