//! The options of `set`, `shopt` and `setopt` that change what a command does.

use crate::effect::{Join, Status};
use crate::machine::code::{MAYBE_PLAIN, ZSH};
use crate::syntax::bash::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opt {
    AllExport,
    DotGlob,
    EchoEscapes,
    ErrExit,
    /// Subshells keep the `ERR` and `DEBUG` traps.
    ErrTrace,
    /// zsh's `^`, `~` and `#`.
    ExtendedGlob,
    ExtGlob,
    FailGlob,
    GlobStar,
    GlobSubst,
    InheritErrExit,
    LastPipe,
    /// The running function's options end with it.
    LocalOptions,
    MaybePlain,
    NoCaseGlob,
    NoCaseMatch,
    NoClobber,
    NoGlob,
    NoUnset,
    NullGlob,
    Physical,
    PipeFail,
    RcExpand,
    ShWordSplit,
    /// Something has changed the language in a way that is not followed. Every expansion and status is unknown.
    Unmodelled,
    XTrace,
    Zsh,
}

/// A shell's options by name. Lists are separated by blanks.
struct Table {
    /// Each name, its option, and whether turning the name on turns the option on.
    modelled: &'static [(&'static str, Opt, bool)],
    /// Options that change the language, by how a shell starts. Only that setting is followed.
    start_on: &'static str,
    start_off: &'static str,
    harmless: &'static str,
}

const BASH: Table = Table {
    modelled: &[
        ("allexport a", Opt::AllExport, true),
        ("dotglob", Opt::DotGlob, true),
        ("errexit e", Opt::ErrExit, true),
        ("errtrace E functrace T", Opt::ErrTrace, true),
        ("extglob", Opt::ExtGlob, true),
        ("failglob", Opt::FailGlob, true),
        ("globstar", Opt::GlobStar, true),
        ("inherit_errexit", Opt::InheritErrExit, true),
        ("lastpipe", Opt::LastPipe, true),
        (MAYBE_PLAIN, Opt::MaybePlain, true),
        ("nocaseglob", Opt::NoCaseGlob, true),
        ("nocasematch", Opt::NoCaseMatch, true),
        ("noclobber C", Opt::NoClobber, true),
        ("noglob f", Opt::NoGlob, true),
        ("nounset u", Opt::NoUnset, true),
        ("nullglob", Opt::NullGlob, true),
        ("physical P", Opt::Physical, true),
        ("pipefail", Opt::PipeFail, true),
        ("xpg_echo", Opt::EchoEscapes, true),
        ("xtrace x", Opt::XTrace, true),
    ],
    start_on: "braceexpand B extquote globasciiranges globskipdots patsub_replacement",
    start_off: "assoc_expand_once cdable_vars compat31 compat32 compat40 compat41 compat42 compat43 compat44 execfail \
        extdebug keyword k localvar_inherit localvar_unset noexec n posix",
    harmless: "autocd b cdspell checkhash checkjobs checkwinsize cmdhist direxpand dirspell emacs expand_aliases h H \
        hashall histappend histexpand history huponexit ignoreeof interactive-comments interactive_comments lithist m \
        monitor nolog notify onecmd p privileged progcomp promptvars shift_verbose sourcepath t v verbose vi",
};

const ZSH_TABLE: Table = Table {
    modelled: &[
        ("allexport a", Opt::AllExport, true),
        ("bsdecho", Opt::EchoEscapes, false),
        ("caseglob", Opt::NoCaseGlob, false),
        ("casematch", Opt::NoCaseMatch, false),
        ("chaselinks physical w", Opt::Physical, true),
        ("clobber", Opt::NoClobber, false),
        ("C", Opt::NoClobber, true),
        ("errexit e", Opt::ErrExit, true),
        ("extendedglob", Opt::ExtendedGlob, true),
        ("glob", Opt::NoGlob, false),
        ("F", Opt::NoGlob, true),
        ("globdots dotglob 4", Opt::DotGlob, true),
        ("globsubst", Opt::GlobSubst, true),
        ("localoptions", Opt::LocalOptions, true),
        ("nomatch", Opt::FailGlob, true),
        ("3", Opt::FailGlob, false),
        ("nullglob cshnullglob G", Opt::NullGlob, true),
        ("pipefail", Opt::PipeFail, true),
        ("rcexpandparam P", Opt::RcExpand, true),
        ("shwordsplit y", Opt::ShWordSplit, true),
        ("unset", Opt::NoUnset, false),
        ("u", Opt::NoUnset, true),
        ("xtrace x", Opt::XTrace, true),
    ],
    start_on: "bareglobqual braceexpand equals exec functionargzero globalexport multibyte multifuncdef multios \
        shortloops",
    start_off: "8 D I N T n appendcreate autocd autopushd braceccl cbases cdablevars chasedots clobberempty \
        continueonerror cprecedences cshjunkieloops cshjunkiequotes cshnullcmd emulate errreturn forcefloat globassign \
        globstarshort histsubstpattern ignorebraces ignoreclosebraces ksharrays kshglob kshtypeset kshzerosubscript \
        localloops localtraps magicequalsubst markdirs numericglobsort octalzeroes posixargzero posixbuiltins posixcd \
        posixidentifiers posixstrings posixtraps pushdignoredups pushdminus pushdtohome rcquotes rematchpcre \
        restricted shfileexpansion shglob shnullcmd shoptionletters typesettounset",
    harmless: "aliases banghist bashrematch d f interactivecomments monitor notify rcs rmstarsilent typesetsilent v \
        verbose warncreateglobal",
};

/// What zsh does unasked.
const ZSH_DEFAULTS: [Opt; 7] = [
    Opt::Zsh,
    Opt::EchoEscapes,
    Opt::ErrTrace,
    Opt::FailGlob,
    Opt::GlobStar,
    Opt::InheritErrExit,
    Opt::LastPipe,
];

/// One bit an option: those that are on along some way, and those that are on along every way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    possibly: u32,
    certainly: u32,
}

impl Options {
    pub fn new(dialect: Dialect) -> Self {
        let mut options = Self::default();
        if dialect == Dialect::Zsh {
            ZSH_DEFAULTS.into_iter().for_each(|option| options.set(option, Status::Success));
        }
        options
    }

    /// Sets the options of a shell's command line, where `+name` is off. It may refuse them, and then runs nothing.
    pub fn start_with(&mut self, names: &[String]) -> Status {
        let names = names.iter().filter(|name| !matches!(name.as_str(), ZSH | "c" | "i" | "l" | "s"));
        names.fold(Status::Success, |status, name| {
            status.and(self.set_named(name.trim_start_matches('+'), !name.starts_with('+')))
        })
    }

    pub fn is_zsh(self) -> bool {
        self.get(Opt::Zsh) == Status::Success
    }

    pub fn dialect(self) -> Dialect {
        if self.is_zsh() { Dialect::Zsh } else { Dialect::Bash }
    }

    /// The options once a function has returned, which started with `outer`.
    pub fn after_function(self, outer: Self) -> Self {
        let mut options = match self.get(Opt::LocalOptions) {
            Status::Success => outer,
            Status::Failure => self,
            Status::Either => self.join(outer),
        };
        options.set(Opt::LocalOptions, outer.get(Opt::LocalOptions));
        options
    }

    pub fn is_unmodelled(self) -> bool {
        self.get(Opt::Unmodelled).may_succeed()
    }

    /// `name` is an option's long name, or its letter. The shell may refuse one that is not known here.
    pub fn set_named(&mut self, name: &str, on: bool) -> Status {
        let is_known = if !name.is_ascii() {
            self.set(Opt::Unmodelled, Status::Success);
            false
        } else if !self.is_zsh() {
            self.set_from(&BASH, name, on)
        } else if name.len() == 1 {
            self.set_from(&ZSH_TABLE, name, on)
        } else {
            let name = name.replace(['_', '-'], "").to_ascii_lowercase();
            self.set_from(&ZSH_TABLE, &name, on)
                || name.strip_prefix("no").is_some_and(|name| self.set_from(&ZSH_TABLE, name, !on))
        };
        if is_known { Status::Success } else { Status::Either }
    }

    fn set_from(&mut self, table: &Table, name: &str, on: bool) -> bool {
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        if let Some((_, option, agrees)) = table.modelled.iter().find(|(names, ..)| is_among(names)) {
            self.set(*option, (on == *agrees).into());
            return true;
        }
        if is_among(if on { table.start_off } else { table.start_on }) {
            self.set(Opt::Unmodelled, Status::Success);
        }
        [table.start_on, table.start_off, table.harmless].into_iter().any(is_among)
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
