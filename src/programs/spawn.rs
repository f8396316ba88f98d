//! Starts a program by its name.

use std::borrow::Cow;

use super::cmdlets;
use super::conduct::{Rule, is_among};
use super::file_use;
use super::project::names;
use super::registry::{self, Model, Program};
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
        let words = self.as_rules_read(arguments);
        let (exit, conduct) = analysis.in_program(&site, || {
            self.state_conduct(described, program, &name, &words);
            self.run(row, program, &name, arguments)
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

    fn run(&mut self, row: Option<&Program>, program: &str, name: &str, arguments: &[String]) -> Exit {
        if let Some(id) = name.unknown() {
            let feed = arguments.iter().fold(program.to_owned(), |feed, argument| feed + " " + argument);
            self.analysis.unseen_code(&self.context.site, id, &feed);
            return self.opaque(program, arguments);
        }
        let mut reading = Vec::new();
        if let Some(row) = row.filter(|_| file_use::is_installed(program)) {
            let mut child = self.child();
            child.context.style = PathStyle::Unix;
            reading = row.files.apply(&mut child, arguments);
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
                row.run(&mut child, name, arguments)
            }
            None if program.contains(['/', '\\']) => script::run(self, program, None, arguments),
            None => self.opaque(program, arguments),
        };
        Exit { output: exit.output.while_reading(reading), ..exit }
    }

    fn as_rules_read<'a>(&self, arguments: &'a [String]) -> Cow<'a, [String]> {
        match arguments.iter().any(|word| word.unknown().is_some()) {
            true => arguments.iter().map(|word| self.with_names_as_wildcards(word)).collect(),
            false => arguments.into(),
        }
    }

    fn state_conduct(&self, row: Option<&Program>, program: &str, name: &str, words: &[String]) {
        let by_name = || match cmdlets::conduct(name, || words.to_vec(), self.context.input.is_some()) {
            None if program.contains(['/', '\\']) => names::of_script(program),
            conduct => conduct.unwrap_or(Conduct::Unknown),
        };
        if let Some(conduct) = row.map_or_else(|| Some(by_name()), |row| row.conduct(self, name, words)) {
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
        let is_set =
            |setting: &Setting| matches!(setting, Setting::Text(text) if !matches!(&**text, "" | "cat"));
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
