//! `forestall route`.

use super::terminal::{Outcome, say};
use crate::helpers::Advisors;
use crate::session::{Conversation, Entry, Request, Sender};
use crate::store::{Config, Home};

#[derive(clap::Args)]
pub struct Args {
    /// A request, as you would type it. It is sent to TypeSafe
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    text: String,
}

pub fn run(args: &Args, home: &Home) -> Outcome {
    let config = Config::load(home);
    let lang = config.lang();
    let advisors = Advisors::new(home.clone(), config, "");
    let request = Request { text: args.text.clone(), sender: Sender::Person, at: None };
    let (decision, exchange) =
        advisors.preview_route(&Conversation { entries: vec![Entry::Request(request)], size: None })?;

    say(decision.describe(lang));
    if let Some(role) = exchange.answers.choice("role") {
        say(format!("  role        {} (confidence {:.2})", role.choice, role.confidence));
    }
    if let Some(complexity) = exchange.answers.score("complexity") {
        say(format!("  complexity  {:.2} (confidence {:.2})", complexity.position, complexity.confidence));
    }
    Ok(())
}
