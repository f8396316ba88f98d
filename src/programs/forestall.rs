//! Forestall's own command line. An agent must not switch off its guard without the person knowing.

use super::registry::{Program, program};
use crate::effect::{Conduct, EffectKind, Exit};
use crate::machine::Process;
use crate::world::mark::Marked;

pub(super) const ROWS: &[Program] = &[program("forestall").acts(forestall).does(Conduct::Changes)];

fn forestall(process: &mut Process, arguments: &[String]) -> Exit {
    let options = || arguments.iter().take_while(|word| *word != "--").filter(|word| word.starts_with('-'));
    let words: Vec<&str> =
        arguments.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
    let weakens_the_guard = match words.as_slice() {
        _ if options().any(|option| option == "-h" || option == "--help") => false,
        ["off" | "uninstall", ..] => true,
        ["config", rest @ ..] => !matches!(rest, [] | ["get" | "path" | "help", ..]),
        ["undo", ..] => options().any(|option| option.starts_with("--forget")),
        [verb, ..] => verb.unknown().is_some(),
        [] => false,
    };
    if weakens_the_guard {
        process.record(EffectKind::ReconfigureGuard);
    }
    process.opaque("forestall", arguments)
}
