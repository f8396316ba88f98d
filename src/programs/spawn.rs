//! Starts a program by its name.

use std::borrow::Cow;

use super::conduct::Rule;
use super::file_use;
use super::options::{Syntax, is_among};
use super::project::names;
use super::registry::{self, Call, Model, Program};
use crate::effect::{Conduct, Exit, Status};
use crate::machine::{Process, Setting, script};
use crate::world::mark::{Mark, Marked};
use crate::world::spelling::PathStyle;

/// A program by the name of a known one is that one only if it is found on the `PATH`, or in one of these.
const SYSTEM_FOLDERS: &str =
    "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin c:/windows/system32";

/// Through these a command can make a harmless program run another, or write a file.
const REROUTING_VARIABLES: &str = "PATH BASH_ENV ENV PAGER MANPAGER MANOPT LESS LESSOPEN LESSCLOSE EDITOR VISUAL \
    RIPGREP_CONFIG_PATH TAR_OPTIONS CURL_HOME WGETRC SSLKEYLOGFILE NODE_OPTIONS XDG_CONFIG_HOME";
const REROUTING_PREFIXES: [&str; 4] = ["LD_", "DYLD_", "GIT_", "GH_"];

impl Process<'_> {
    /// Starts the program that `argv` names.
    pub fn spawn(&mut self, argv: &[String]) -> Exit {
        let Some((program, arguments)) = argv.split_first() else { return Status::Success.into() };
        let analysis = self.analysis;
        analysis.spend(argv.len());
        analysis.deeper(|| self.dispatch(program, arguments)).unwrap_or(Status::Either.into())
    }

    fn dispatch(&mut self, program: &str, arguments: &[String]) -> Exit {
        let (analysis, site) = (self.analysis, self.context.site.clone());
        let name = registry::program_name(program);
        let row = registry::find(&name);
        // npm installs each program as `NAME.cmd` on Windows.
        let described = row.or_else(|| registry::find(name.strip_suffix(".cmd")?));
        let first_effect = analysis.effect_count();
        let options = described.map_or(&Syntax::FLAGS, |row| row.options);
        let words = self.as_rules_read(arguments);
        let call = Call::new(options, &name, arguments);
        let (exit, conduct) = analysis.in_program(&site, || {
            match &words {
                Cow::Borrowed(_) => self.state_conduct(described, program, &call),
                Cow::Owned(words) => {
                    self.state_conduct(described, program, &Call::new(options, &name, words))
                }
            }
            self.run(row, program, &call)
        });
        let may_hide_an_option = conduct == Some(Conduct::Looks)
            && !matches!(described.map(|row| row.conduct), Some(Rule::Always(Conduct::Looks)))
            && words.iter().any(|word| may_be_any_option(word));
        if may_hide_an_option || conduct <= Some(Conduct::Looks) && self.may_be_another(program) {
            analysis.note(&site, Conduct::Unknown);
        }
        // `git apply` and `npm run fix` pick their own files.
        if conduct == Some(Conduct::Edits) && !analysis.has_modified_since(first_effect) {
            self.note_write(".");
        }
        let fails = conduct == Some(Conduct::Tests) && analysis.is_failing_test(&site);
        if fails { Status::Failure.into() } else { exit }
    }

    fn run(&mut self, row: Option<&Program>, program: &str, call: &Call) -> Exit {
        let (name, arguments) = (call.name, call.arguments);
        if let Some(id) = name.unknown() {
            let feed = arguments.iter().fold(program.to_owned(), |feed, argument| feed + " " + argument);
            self.analysis.unseen_code(&self.context.site, id, &feed);
            return self.opaque(program, arguments);
        }
        let mut reading = Vec::new();
        if let Some(row) = row.filter(|_| file_use::is_installed(program)) {
            let mut child = self.child();
            child.context.style = PathStyle::Unix;
            reading = row.files.apply(&mut child, call);
        }
        let applies = |row: &&Program| match row.model {
            Model::Opaque => false,
            // A script of the project's may share a harmless name: `./sum`, `/tmp/w`.
            Model::Inert => file_use::is_installed(program),
            _ => true,
        };
        let exit = match row.filter(applies) {
            Some(row) => {
                let mut child = self.child();
                child.context.style = PathStyle::Unix;
                if !registry::reads_raw_arguments(name) {
                    child.context.raw_arguments = None;
                }
                row.run(&mut child, call)
            }
            None if program.contains(['/', '\\']) => script::run(self, program, None, arguments),
            None => self.opaque(program, arguments),
        };
        Exit { output: exit.output.while_reading(reading), ..exit }
    }

    /// A file name that a glance could not look up is read as `*`, so that `cat $(ls)` is seen to get no option.
    fn as_rules_read<'a>(&self, arguments: &'a [String]) -> Cow<'a, [String]> {
        match arguments.iter().any(|word| word.unknown().is_some()) {
            true => arguments.iter().map(|word| self.with_names_as_wildcards(word)).collect(),
            false => arguments.into(),
        }
    }

    /// Records what the row of a cmdlet says that it does. PowerShell's evaluator runs it.
    pub fn note_cmdlet(&self, name: &str, arguments: &[String]) {
        let row = registry::find(name);
        let call = Call::new(&Syntax::FLAGS, name, arguments);
        self.analysis.in_program(&self.context.site, || self.state_conduct(row, name, &call));
    }

    fn state_conduct(&self, row: Option<&Program>, program: &str, call: &Call) {
        let by_name =
            || if program.contains(['/', '\\']) { names::of_script(program) } else { Conduct::Unknown };
        if let Some(conduct) = row.map_or_else(|| Some(by_name()), |row| row.conduct(self, call)) {
            self.does(conduct);
        }
    }

    /// `./ls` is not `ls`, and neither is `PATH=. ls`.
    fn may_be_another(&self, program: &str) -> bool {
        let is_elsewhere = |(folder, _): (&str, _)| {
            !is_among(SYSTEM_FOLDERS, &folder.replace('\\', "/").to_ascii_lowercase())
        };
        let reroutes = |name: &str| {
            is_among(REROUTING_VARIABLES, &name.to_ascii_uppercase())
                || REROUTING_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        };
        let is_set = |setting: &Setting| matches!(setting, Setting::Text(text) if !matches!(text.marked(), "" | "cat"));
        let mut settings = self.context.variables.settings();
        program.rsplit_once(['/', '\\']).is_some_and(is_elsewhere)
            || settings.any(|(name, values)| reroutes(name) && values.possibilities().iter().any(is_set))
    }
}

/// `$FLAGS` and `-n$MORE` could be any option, but `src/$FILE` and `--author=$NAME` could not.
fn may_be_any_option(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| word.starts_with('-') && (c == '-' || c.is_alphanumeric()));
    rest.starts_with(|c| matches!(Mark::of(c), Some(Mark::Unknown(_))))
}
