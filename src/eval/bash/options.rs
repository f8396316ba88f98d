//! The options of `set` and `shopt` that change what a command does.

use crate::effect::{Join, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opt {
    AllExport,
    DotGlob,
    ErrExit,

    FailGlob,
    GlobStar,
    InheritErrExit,
    LastPipe,
    MaybePlain,
    NoCaseGlob,
    NoCaseMatch,
    NoGlob,
    NoUnset,
    NullGlob,
    Physical,
    PipeFail,
    ShWordSplit,
    Zsh,
}

const NAMES: &[(&str, Option<char>, Opt)] = &[
    ("allexport", Some('a'), Opt::AllExport),
    ("dotglob", None, Opt::DotGlob),
    ("errexit", Some('e'), Opt::ErrExit),
    ("failglob", None, Opt::FailGlob),
    ("globstar", None, Opt::GlobStar),
    ("inherit_errexit", None, Opt::InheritErrExit),
    ("lastpipe", None, Opt::LastPipe),
    (crate::machine::code::MAYBE_PLAIN, None, Opt::MaybePlain),
    ("nocaseglob", None, Opt::NoCaseGlob),
    ("nocasematch", None, Opt::NoCaseMatch),
    ("noglob", Some('f'), Opt::NoGlob),
    ("nounset", Some('u'), Opt::NoUnset),
    ("nullglob", None, Opt::NullGlob),
    ("physical", Some('P'), Opt::Physical),
    ("pipefail", None, Opt::PipeFail),
    ("shwordsplit", None, Opt::ShWordSplit),
];

/// What zsh does unasked.
const ZSH_DEFAULTS: [Opt; 5] = [Opt::Zsh, Opt::FailGlob, Opt::GlobStar, Opt::InheritErrExit, Opt::LastPipe];

/// One bit an option: those that are on along some way, and those that are on along every way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    possibly: u32,
    certainly: u32,
}

impl Options {
    pub fn with(names: &[String]) -> Self {
        let mut options = Self::default();
        if names.iter().any(|name| name == crate::machine::code::ZSH) {
            options = options.of_zsh();
        }
        names.iter().for_each(|name| options.set_named(name, true));
        options
    }

    pub fn of_zsh(mut self) -> Self {
        ZSH_DEFAULTS.into_iter().for_each(|option| self.set(option, Status::Success));
        self
    }

    pub fn is_zsh(self) -> bool {
        self.get(Opt::Zsh) == Status::Success
    }

    /// `name` is an option's long name, or its letter.
    pub fn set_named(&mut self, name: &str, on: bool) {
        let is_it = |(long, letter, _): &&(&str, Option<char>, Opt)| {
            *long == name || letter.is_some_and(|l| name.chars().eq([l]))
        };
        if let Some((_, _, option)) = NAMES.iter().find(is_it) {
            self.set(*option, on.into());
        }
    }

    pub fn set(&mut self, option: Opt, on: Status) {
        let bit = 1 << option as u32;
        self.possibly = self.possibly & !bit | if on.may_succeed() { bit } else { 0 };
        self.certainly = self.certainly & !bit | if on.may_fail() { 0 } else { bit };
    }

    pub fn get(self, option: Opt) -> Status {
        let bit = 1 << option as u32;
        Status::from(self.possibly & bit != 0).join((self.certainly & bit != 0).into())
    }
}

impl Join for Options {
    fn join(self, other: Self) -> Self {
        Self { possibly: self.possibly | other.possibly, certainly: self.certainly & other.certainly }
    }
}
