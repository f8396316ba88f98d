//! Joins the guard to the store of copies, for one call.

use std::cell::OnceCell;

use super::tool_call::ToolCall;
use crate::guard::Copier;
use crate::helpers::Advisors;
use crate::keep::{Call, Explained, Item, Keeper, Kept, Moment, NoCopy, Store, What, Whose};
use crate::store::KeepConfig;
use crate::world::World;

/// How much of a call's text stands beside its copies.
const MAX_CALL_CHARS: usize = 300;

pub struct Copies<'a> {
    pub world: &'a World,
    /// `None` if the environment names no folder for it.
    pub store: Option<&'a Store>,
    keeper: Option<Keeper<'a>>,
    /// `None` on trial, where nothing is written and there is no session.
    call: Option<&'a ToolCall>,
    advisors: Option<&'a Advisors>,
    whose: OnceCell<Whose<'a>>,
}

impl<'a> Copies<'a> {
    pub fn on_trial(store: Option<&'a Store>, world: &'a World, config: &'a KeepConfig) -> Self {
        let keeper = store.map(|store| Keeper::new(store, world, config));
        Self { world, store, keeper, call: None, advisors: None, whose: OnceCell::new() }
    }

    pub fn of_call(
        store: Option<&'a Store>,
        world: &'a World,
        config: &'a KeepConfig,
        call: &'a ToolCall,
        advisors: Option<&'a Advisors>,
    ) -> Self {
        Self { call: Some(call), advisors, ..Self::on_trial(store, world, config) }
    }

    pub fn is_agents(&self, what: &What) -> bool {
        self.in_session()
            .is_some_and(|(keeper, session)| self.whose.get_or_init(|| keeper.whose(session)).is_agents(what))
    }

    fn in_session(&self) -> Option<(&Keeper<'a>, &'a str)> {
        self.keeper.as_ref().zip(self.call?.caller().session)
    }
}

impl Copier for Copies<'_> {
    fn keep(&self, items: &[Item], asks: bool) -> Kept {
        let Some(keeper) = &self.keeper else {
            return Kept { id: None, answers: vec![Err(NoCopy::NoRoom); items.len()] };
        };
        let Some(call) = self.call else { return Kept { id: None, answers: keeper.would_keep(items) } };
        let masked = self.advisors.map(|advisors| advisors.mask().head(call.command().text, MAX_CALL_CHARS));
        let (caller, text) = (call.caller(), &masked.unwrap_or_default());
        let call = Call {
            session: caller.session,
            tool_use_id: caller.tool_use_id,
            tool: caller.tool,
            text,
            asked: asks,
        };
        keeper.keep(&call, items)
    }

    fn explain(&self, paths: &[Explained]) {
        if let Some((keeper, session)) = self.in_session() {
            keeper.explain(session, paths);
        }
    }

    fn checkpoint(&self) -> bool {
        match (&self.keeper, self.call) {
            (Some(keeper), Some(call)) => keeper.checkpoint(call.caller().session, Moment::MidTurn).is_whole,
            (keeper, _) => keeper.as_ref().is_some_and(|keeper| keeper.project().is_some()),
        }
    }
}
