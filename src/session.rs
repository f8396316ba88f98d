//! A host-neutral record of a conversation. Every advisor reads this, and none reads a host's own format.

mod answer;
mod call;
mod file_call;
mod sequel;
mod shell_call;

use std::time::Instant;

use jiff::Timestamp;

pub use answer::Answer;
pub use call::{Action, Call, Ending, Outcome};
pub use file_call::FileCall;
pub use sequel::Sequel;
pub use shell_call::ShellCall;

/// Where a host keeps a conversation.
pub trait Transcript: std::fmt::Debug + Send + Sync {
    /// How the log names it, so that `report` can find it again.
    fn location(&self) -> String;

    /// The end of the conversation: its last [`RECENT_REQUESTS`] requests and all that followed them,
    /// as far as they lie in the last `max_bytes`.
    fn recent(&self, max_bytes: u64) -> Option<Conversation>;

    /// Every call of the session and its subagents. `None` unless all of them could be read.
    fn history(&self, deadline: Instant) -> Option<History>;

    /// The calls that subagents have made since then. `None` unless all of them could be read.
    fn delegated(&self, since: Timestamp, deadline: Instant) -> Option<Vec<Call>>;
}

pub const RECENT_REQUESTS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conversation {
    /// Oldest first. Subagents, thinking and the host's own text are left out.
    pub entries: Vec<Entry>,
    /// The tokens that the last reply was answered over, or 0 if a compaction came after it.
    pub size: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct History {
    pub started: Timestamp,
    /// Oldest first.
    pub calls: Vec<Call>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Request(Request),
    /// One response of a model. Its calls follow it.
    Reply(Reply),
    Call(Call),
    /// A request to a model that got no response, with the host's word for why.
    Failure(String),
    /// The person stopped the turn.
    Interruption,
    Compaction {
        automatic: bool,
        at: Option<Timestamp>,
    },
}

/// What starts a turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub text: String,
    pub sender: Sender,
    pub at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sender {
    /// At the keyboard, through a channel, or by starting a headless run.
    Person,
    OtherSession,
    /// A finished background task or a timer. It starts a turn, but asks for nothing.
    Host,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub model: Option<String>,
    pub effort: Option<String>,
}

/// A request and all that has followed it.
#[derive(Clone, Copy, Debug)]
pub struct Turn<'a> {
    pub request: &'a Request,
    pub entries: &'a [Entry],
}

impl Entry {
    /// The request, if somebody asked for something in it.
    pub fn asked(&self) -> Option<&Request> {
        match self {
            Self::Request(request) if request.sender != Sender::Host && !request.text.is_empty() => {
                Some(request)
            }
            _ => None,
        }
    }

    pub fn reply(&self) -> Option<&Reply> {
        if let Self::Reply(reply) = self { Some(reply) } else { None }
    }

    pub fn call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    pub fn at(&self) -> Option<Timestamp> {
        match self {
            Self::Request(Request { at, .. }) | Self::Call(Call { at, .. }) | Self::Compaction { at, .. } => {
                *at
            }
            Self::Reply(_) | Self::Failure(_) | Self::Interruption => None,
        }
    }
}

impl Conversation {
    /// The last requests in which somebody asked for something, oldest first.
    pub fn recent_requests(&self) -> Vec<&Request> {
        let mut requests: Vec<_> =
            self.entries.iter().rev().filter_map(Entry::asked).take(RECENT_REQUESTS).collect();
        requests.reverse();
        requests
    }

    /// Newest first.
    pub fn turns(&self) -> impl Iterator<Item = Turn<'_>> {
        let mut end = self.entries.len();
        self.entries.iter().enumerate().rev().filter_map(move |(start, entry)| {
            let Entry::Request(request) = entry else { return None };
            let entries = self.entries.get(start + 1..std::mem::replace(&mut end, start))?;
            Some(Turn { request, entries })
        })
    }

    /// The last request in which somebody asked for something, with the turns that the host has started since.
    pub fn since_last_asked(&self) -> Option<Turn<'_>> {
        let mut entries = self.entries.iter().enumerate().rev();
        let (start, request) = entries.find_map(|(place, entry)| Some((place, entry.asked()?)))?;
        Some(Turn { request, entries: self.entries.get(start + 1..)? })
    }

    /// Has the reply that the host says it has just shown been recorded yet?
    pub fn ends_with(&self, shown: &str) -> bool {
        let Some(reply) = self.entries.last().and_then(Entry::reply) else { return false };
        // Hosts differ in which blocks of a reply they show, and in what they put between them.
        let [mut recorded, mut shown] =
            [&*reply.text, shown].map(|text| text.chars().rev().filter(|c| !c.is_whitespace()).peekable());
        recorded.peek().is_some() == shown.peek().is_some() && recorded.zip(shown).all(|(a, b)| a == b)
    }

    pub fn has_moved_on_since(&self, then: Timestamp) -> bool {
        self.entries.iter().filter_map(Entry::at).any(|at| at > then)
    }
}

impl<'a> Turn<'a> {
    pub fn calls(self) -> impl Iterator<Item = &'a Call> {
        self.entries.iter().filter_map(Entry::call)
    }

    /// The last thing that the model said.
    pub fn last_words(self) -> &'a str {
        let mut texts = self.entries.iter().rev().filter_map(Entry::reply).map(|reply| &*reply.text);
        texts.find(|text| !text.is_empty()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::conversation::*;

    #[test]
    fn a_turn_runs_from_its_request_to_the_next() {
        let talk =
            conversation([reply("lost"), request("a"), reply("A"), reply(""), request("b"), bash("ls")]);
        let turns: Vec<_> =
            talk.turns().map(|turn| (&*turn.request.text, turn.last_words(), turn.calls().count())).collect();
        assert_eq!(turns, [("b", "", 1), ("a", "A", 0)]);
    }

    #[test]
    fn the_last_three_requests_come_oldest_first_without_the_hosts_own() {
        let talk = conversation([
            request("a"),
            request("b"),
            request(""),
            request("c"),
            notification(),
            request("d"),
        ]);
        assert_eq!(talk.recent_requests().iter().map(|request| &*request.text).collect::<String>(), "bcd");
    }

    #[test]
    fn the_shown_reply_is_recorded_once_its_last_block_is() {
        let recorded = |entries: Vec<Entry>, shown| conversation(entries).ends_with(shown);
        assert!(recorded(vec![request("a"), reply("One.\nTwo.")], "One.Two.\n"));
        assert!(recorded(vec![request("a"), reply("One.\nTwo.")], "Two."));
        assert!(!recorded(vec![request("a"), reply("One.")], "One.\nTwo."));
        assert!(!recorded(vec![request("a"), reply("")], "Done."));
        assert!(!recorded(vec![reply("Done."), request("again")], "Done."));
        assert!(!recorded(vec![request("a"), reply("Done."), bash("ls")], "Done."));
    }
}
