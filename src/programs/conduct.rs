//! What each step does, for an audit: it looks, changes, edits, tests, sends or destroys.
//!
//! Only `Looks` is a promise, so it is given by lists of what is known and never by default.

pub mod git;
pub mod network;
mod powershell;
pub mod project;
mod rule;
mod table;
pub mod text;
pub mod verbs;

pub use self::rule::Rule;
use self::rule::{Reading, is_among};
use super::program_name;
use crate::effect::{Cause, Conduct, Exit, Status};
use crate::machine::{Process, Setting};
use crate::world::mark::{Mark, Marked, UnknownId};
use crate::world::spelling::Spelled;

/// A program by the name of a known one is that one only if it is found on the `PATH`, or in one of these.
const SYSTEM_FOLDERS: &str =
    "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin c:/windows/system32";

/// Through these a command can make a harmless program run another, or write a file.
const REROUTING_VARIABLES: &str = "PATH BASH_ENV ENV PAGER MANPAGER MANOPT LESS LESSOPEN LESSCLOSE EDITOR VISUAL \
    RIPGREP_CONFIG_PATH TAR_OPTIONS CURL_HOME WGETRC SSLKEYLOGFILE NODE_OPTIONS XDG_CONFIG_HOME";
const REROUTING_PREFIXES: [&str; 4] = ["LD_", "DYLD_", "GIT_", "GH_"];

/// What these print are paths or revisions, which do not pass for options.
const PRINT_NAMES: [&str; 8] =
    ["find", "ls", "pwd", "which", "git ls-files", "git merge-base", "git rev-parse", "git rev-list"];

const DISKS: [&str; 7] = ["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk"];

/// Looking a program up in the tables, in steps.
const LOOKUP_COST: usize = 32;

impl Process<'_> {
    /// Notes what a program does, and runs its model for what that adds: the files written, the programs started.
    pub(super) fn audit(&mut self, program: &str, arguments: &[String]) -> Exit {
        let (analysis, site) = (self.analysis, self.context.site.clone());
        analysis.spend(LOOKUP_COST);
        let name = program_name(program);
        let words: Vec<String> = arguments.iter().map(|word| self.with_names_as_wildcards(word)).collect();
        let (rule, is_fed) = (table::find(&name), self.context.input.is_some());
        let reading = match rule {
            Some(rule) => rule.read(&words, is_fed),
            None => Some(
                powershell::cmdlet(&name, &words, is_fed).unwrap_or_else(|| project::script(program)).into(),
            ),
        };
        let conduct = reading.as_ref().map(|reading| reading.conduct);
        if conduct.is_none_or(|conduct| conduct == Conduct::Looks) && self.may_be_another(program) {
            analysis.note(&site, Conduct::Unknown);
        }
        reading.into_iter().for_each(|reading| self.note_reading(reading));
        if conduct == Some(Conduct::Tests) && analysis.is_taken_to_fail(&site) {
            return Status::Failure.into();
        }
        analysis.in_program(&site, conduct.is_some(), || match rule {
            Some(Rule::Find) => self.audit_find(&words),
            _ => self.run(program, arguments),
        })
    }

    /// Each `-exec` counts once, whatever would be found.
    fn audit_find(&mut self, arguments: &[String]) -> Exit {
        for argv in text::commands_of_find(arguments) {
            self.child().spawn(&argv);
        }
        self.unknown_output("find", arguments)
    }

    fn may_be_another(&self, program: &str) -> bool {
        let path = program.replace('\\', "/").to_ascii_lowercase();
        let reroutes = |name: &str| {
            is_among(REROUTING_VARIABLES, &name.to_ascii_uppercase())
                || REROUTING_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        };
        let is_set =
            |setting: &Setting| matches!(setting, Setting::Text(text) if !matches!(&**text, "" | "cat"));
        let mut settings = self.context.variables.settings();
        path.rsplit_once('/').is_some_and(|(folder, _)| !is_among(SYSTEM_FOLDERS, folder))
            || settings.any(|(name, values)| reroutes(name) && values.possibilities().iter().any(is_set))
    }

    fn note_reading(&self, Reading { conduct, mut files }: Reading) {
        if conduct == Conduct::Edits && files.is_empty() {
            files.push(".");
        }
        let files = files.into_iter().map(|file| self.pattern_of(file)).collect();
        self.analysis.note_files(&self.context.site, conduct, files);
    }

    /// Notes that a path is written, replaced, moved or deleted, whether or not it is known.
    pub fn note_write(&self, path: &str) {
        if !self.analysis.is_audit() {
            return;
        }
        let device = path.strip_prefix("/dev/").unwrap_or_default();
        let conduct = match self.spell(path) {
            _ if device.starts_with("tcp/") || device.starts_with("udp/") => Conduct::Sends,
            _ if DISKS.iter().any(|disk| device.starts_with(disk)) => Conduct::Destroys,
            Spelled::Device | Spelled::Nothing => return,
            Spelled::Remote => Conduct::Unknown,
            Spelled::Local { .. } | Spelled::Unknown(_) => return self.note_reading(Reading::edits([path])),
        };
        self.analysis.note(&self.context.site, conduct);
    }

    /// Notes code that is about to be parsed. A part that is not known could hold more commands.
    pub fn note_unknown_parts(&self, code: &str) {
        if self.analysis.is_audit() && code.unknowns().any(|id| !self.is_a_name(id)) {
            self.analysis.note(&self.context.site, Conduct::Unknown);
        }
    }

    /// Notes a cmdlet that the evaluator runs itself.
    pub fn note_cmdlet(&self, name: &str, arguments: &[String], is_fed: bool) {
        if self.analysis.is_audit() {
            let conduct = powershell::cmdlet(&name.to_ascii_lowercase(), arguments, is_fed);
            self.analysis.note(&self.context.site, conduct.unwrap_or(Conduct::Unknown));
        }
    }

    /// Notes a .NET method. Both names are in lower case, and `kind` is empty for an object of unknown type.
    pub fn note_method(&self, kind: &str, name: &str) {
        if self.analysis.is_audit() {
            self.analysis.note(&self.context.site, powershell::method(kind, name));
        }
    }

    /// Notes one of the commands that cmd runs itself. `tail` is the text after its name.
    pub fn note_cmd_builtin(&self, name: &str, tail: &str) {
        if self.analysis.is_audit() {
            self.analysis.note(&self.context.site, table::cmd_builtin(name, tail));
        }
    }

    fn is_a_name(&self, id: UnknownId) -> bool {
        match self.analysis.cause(id) {
            Cause::NotLookedUp | Cause::Directory => true,
            Cause::Output(program) => PRINT_NAMES.contains(&&*program),
            _ => false,
        }
    }

    /// What is still unknown after this could be anything, an option included.
    fn with_names_as_wildcards(&self, word: &str) -> String {
        word.replace(|c| matches!(Mark::of(c), Some(Mark::Unknown(id)) if self.is_a_name(id)), "*")
    }

    fn pattern_of(&self, path: &str) -> String {
        let starred = |text: &str| text.replace(|c| Mark::of(c).is_some(), "*");
        let pattern = starred(path);
        match self.spell(&pattern).lexical() {
            _ if path.chars().next().and_then(Mark::of).is_some() => pattern,
            Some(absolute) => starred(absolute.as_str()),
            None => format!("*/{pattern}"),
        }
    }
}
