//! The table of helpers. Install, uninstall, on, off, status and completions all read it.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::helpers::compact::CompactConfig;
use crate::helpers::context::ContextConfig;
use crate::helpers::psst::PsstConfig;
#[cfg(feature = "advise")]
use crate::helpers::rating::opinion::AdviseConfig;
use crate::helpers::receipt::ReceiptConfig;
use crate::helpers::route::RouteConfig;
use crate::helpers::verify::VerifyConfig;
use crate::host::settings::Moment::{self, BeforeCommand, SessionEnd, SessionStart, TurnEnd, TurnStart};
use crate::store::{Config, Display, Inspection, RmConfig, Section};

pub struct Helper {
    pub name: &'static str,
    pub does: &'static str,
    /// What leaves the machine, and for whom.
    pub sends: &'static str,
    /// Whether `install` with no name installs it.
    pub by_default: bool,
    /// The hooks that it needs. Helpers that need the same one share it.
    pub moments: &'static [Moment],
    pub uses_mod: UsesMod,
    pub uses_jev: UsesJev,
    pub inspect: fn(&Config) -> Inspection,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UsesMod {
    Never,
    /// Only to show something, and so only if the mod is the display.
    AsDisplay,
    Always,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum UsesJev {
    Never,
    /// It does its main job without a key.
    IfThereIsAKey,
    /// It does little or nothing without a key, so `install` asks for one.
    Mostly,
    /// It stops commands when Jev is silent, so `install` refuses unless Jev answers.
    OrFailsClosed,
}

pub const RM: &str = RmConfig::NAME;
pub const CONTEXT: &str = ContextConfig::NAME;

pub static ALL: &[Helper] = &[
    Helper {
        name: RM,
        does: "Keeps a copy of what the agent would destroy, and asks first if it is your work",
        sends: "Nothing without a key. With one, and only for a file that the session made or a folder that git \
                ignores, to TypeSafe: the path, the command and its description, up to three tool calls that name \
                the path, and up to ten file names",
        by_default: true,
        moments: &[BeforeCommand, SessionStart, TurnStart, TurnEnd],
        uses_mod: UsesMod::Never,
        uses_jev: UsesJev::IfThereIsAKey,
        inspect: Config::inspect::<RmConfig>,
    },
    Helper {
        name: CONTEXT,
        does: "Suggests /compact or /clear when a large conversation reaches a break",
        sends: "With a key, after each turn of a large conversation, to TypeSafe: the first 1,000 characters of your \
                last three requests, and the first and last 1,500 of the last reply",
        by_default: true,
        moments: &[TurnEnd, SessionEnd],
        uses_mod: UsesMod::AsDisplay,
        uses_jev: UsesJev::Mostly,
        inspect: Config::inspect::<ContextConfig>,
    },
    Helper {
        name: VerifyConfig::NAME,
        does: "Suggests verifying a change that no passing test has followed",
        sends: "Nothing without a key. With one, after each turn that changed files, to TypeSafe: your request, the \
                changed paths, the last 12 commands and test runs, and 1,500 characters of the last reply",
        by_default: false,
        moments: &[TurnEnd, SessionEnd],
        uses_mod: UsesMod::AsDisplay,
        uses_jev: UsesJev::IfThereIsAKey,
        inspect: Config::inspect::<VerifyConfig>,
    },
    Helper {
        name: ReceiptConfig::NAME,
        does: "Says after each turn which models answered and which tools ran",
        sends: "Nothing",
        by_default: false,
        moments: &[TurnEnd],
        uses_mod: UsesMod::Never,
        uses_jev: UsesJev::Never,
        inspect: Config::inspect::<ReceiptConfig>,
    },
    Helper {
        name: RouteConfig::NAME,
        does: "Chooses a small, middle or large model for each step",
        sends: "With a key, before each step, to TypeSafe: your request, the exchange before it, and up to 8,000 \
                characters of the latest replies, tool calls and tool results",
        by_default: false,
        moments: &[SessionEnd],
        uses_mod: UsesMod::Always,
        uses_jev: UsesJev::Mostly,
        inspect: Config::inspect::<RouteConfig>,
    },
    Helper {
        name: PsstConfig::NAME,
        does: "Adds /psst, for side questions that stay out of the conversation",
        sends: "For each side question, to Claude: the question and the earlier side questions. With a key, to \
                TypeSafe: the question, and the side question and answer before it",
        by_default: false,
        moments: &[SessionEnd],
        uses_mod: UsesMod::Always,
        uses_jev: UsesJev::IfThereIsAKey,
        inspect: Config::inspect::<PsstConfig>,
    },
    Helper {
        name: CompactConfig::NAME,
        does: "Compacts by shortening large tool results, and keeps everything else whole",
        sends: "With a key, at a compaction, to TypeSafe: your last three requests, the last reply, and 2,400 \
                characters each of up to 40 tool results. To Claude: more of the results that are in doubt",
        by_default: false,
        moments: &[SessionEnd],
        uses_mod: UsesMod::Always,
        uses_jev: UsesJev::Mostly,
        inspect: Config::inspect::<CompactConfig>,
    },
    #[cfg(feature = "advise")]
    Helper {
        name: AdviseConfig::NAME,
        does: "Rates every shell command green, yellow or red, and lets Jev stop one that the guard would pass",
        sends: "Every shell command that the guard does not deny, to TypeSafe: the name of its shell, and its first \
                1,500 and last 500 characters",
        by_default: false,
        moments: &[BeforeCommand],
        uses_mod: UsesMod::Never,
        uses_jev: UsesJev::OrFailsClosed,
        inspect: Config::inspect::<AdviseConfig>,
    },
];

/// The one name that is known and can lack a row.
const ADVISE: &str = "advise";
const NOT_BUILT: &str = "this build has no advise helper, which would send every command to TypeSafe. To get it, \
                         run `cargo install --locked --features advise --path .` in Forestall's source";

impl Helper {
    /// The hooks that show that it is installed. The guard works without those of its checkpoints.
    pub fn essential_moments(&self) -> &'static [Moment] {
        if self.moments.contains(&BeforeCommand) { &[BeforeCommand] } else { self.moments }
    }

    pub fn wants_mod(&self, display: Display) -> bool {
        self.uses_mod == UsesMod::Always || (self.uses_mod == UsesMod::AsDisplay && display == Display::Mod)
    }

    /// Whether it works inside the guard's hook, and so is installed and removed with the guard.
    pub fn extends_guard(&self) -> bool {
        self.name != RM && self.moments.contains(&BeforeCommand)
    }
}

impl PartialEq for Helper {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// The rows that `keep` accepts, in the table's order.
pub fn those(keep: impl Fn(&'static Helper) -> bool) -> Vec<&'static Helper> {
    ALL.iter().filter(|helper| keep(helper)).collect()
}

pub fn names(helpers: &[&Helper]) -> String {
    helpers.iter().map(|helper| helper.name).collect::<Vec<_>>().join(", ")
}

pub fn parser() -> impl TypedValueParser<Value = &'static Helper> {
    let built = ALL.iter().map(|helper| PossibleValue::new(helper.name).help(helper.does));
    PossibleValuesParser::new(built.chain([PossibleValue::new(ADVISE).hide(true)]))
        .try_map(|name| ALL.iter().find(|helper| helper.name == name).ok_or(NOT_BUILT))
}
