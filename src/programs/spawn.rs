//! Starts a program by its name.

use std::borrow::Cow;

use super::cmdlets;
use super::conduct::{Reading, Rule, Target, is_among, project};
use super::file_use;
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
        let rule = row.or_else(|| registry::find(name.strip_suffix(".cmd")?)).map(|row| row.conduct);
        let words = self.as_rules_read(arguments);
        let (exit, conduct) = analysis.in_program(&site, || {
            self.state_conduct(rule, program, &name, &words);
            self.run(row, program, &name, arguments)
        });
        let may_hide_an_option = conduct == Some(Conduct::Looks)
            && !matches!(rule, Some(Rule::Always(Conduct::Looks)))
            && words.iter().any(|word| may_be_any_option(word));
        if may_hide_an_option || conduct <= Some(Conduct::Looks) && self.may_be_another(program) {
            analysis.note(&site, Conduct::Unknown);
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
        let exit = match row.filter(|row| !matches!(row.model, Model::Opaque)) {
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

    fn state_conduct(&self, rule: Option<Rule>, program: &str, name: &str, words: &[String]) {
        let is_fed = self.context.input.is_some();
        let by_name =
            || cmdlets::conduct(name, || words.to_vec(), is_fed).unwrap_or_else(|| project::script(program));
        let reading = rule.map_or_else(|| Some(by_name().into()), |rule| rule.read(words, is_fed));
        let Some(Reading { conduct, files, target }) = reading else { return };
        if let Some(target) = target {
            return self.destroy_target(target, name, words);
        }
        if conduct == Conduct::Edits && files.is_empty() {
            self.note_write(".");
        }
        files.iter().for_each(|file| self.note_write(file));
        self.does(conduct);
    }

    fn destroy_target(&self, target: Target, program: &str, words: &[String]) {
        let is_disposable = target.disposable_with.split_once('=').is_some_and(|(name, value)| {
            words.iter().any(|word| word == target.disposable_with)
                || self.variable(name).as_deref() == Some(value)
        });
        match target.is_named {
            _ if is_disposable => self.does(Conduct::Changes),
            true => self.destroy(target.kind, target.name),
            false => self.destroy(target.kind, format!("{program} {}", target.name).trim_end()),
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
