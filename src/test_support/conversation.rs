//! Short ways to write a conversation in a test.

use serde_json::{Value, json};

use crate::session::*;
use crate::syntax::Shell;

pub fn conversation(entries: impl IntoIterator<Item = Entry>) -> Conversation {
    Conversation { entries: entries.into_iter().collect(), size: None }
}

pub fn request(text: &str) -> Entry {
    Entry::Request(Request { text: text.into(), sender: Sender::Person, at: None })
}

pub fn notification() -> Entry {
    Entry::Request(Request { text: "A task has finished.".into(), sender: Sender::Host, at: None })
}

pub fn reply(text: &str) -> Entry {
    Entry::Reply(Reply { text: text.into(), ..Reply::default() })
}

pub fn call(tool: &str, input: Value, action: Action) -> Entry {
    let outcome = Some(Outcome { ending: Ending::Succeeded, text: String::new() });
    Entry::Call(Call {
        id: String::new(),
        tool: tool.into(),
        input,
        action,
        directory: None,
        at: None,
        outcome,
    })
}

pub fn bash(command: &str) -> Entry {
    call("Bash", json!({"command": command}), Action::Run { shell: Shell::Bash, command: command.into() })
}

pub fn edit(path: &str) -> Entry {
    call("Edit", json!({"file_path": path}), Action::Change(path.into()))
}

impl Entry {
    /// The same call, with another outcome.
    pub fn ended(mut self, ending: Ending, text: &str) -> Self {
        if let Self::Call(call) = &mut self {
            call.outcome = Some(Outcome { ending, text: text.into() });
        }
        self
    }
}
