//! Bringing a target up to date.

use std::rc::Rc;
use std::time::SystemTime;

use super::Make;
use super::functions::{split_path, stem};
use super::variables::Origin;
use crate::effect::Status;
use crate::machine::Located;
use crate::machine::code::{Code, Language};
use crate::syntax::make::Assignment;
use crate::world::mark::Marked;
use crate::world::path::AbsPath;
use crate::world::view::Follow;

#[derive(Clone, Default)]
pub struct Rule {
    /// Its targets that hold a `%`.
    pub target_patterns: Vec<String>,
    /// The middle part of `objects: %.o: %.c`.
    pub pattern: Option<String>,
    pub prerequisites: Vec<String>,
    /// These are made first, but their age does not count.
    pub order_only: Vec<String>,
    /// Each line, with whether the conditionals around it hold.
    pub recipe: Vec<(Rc<str>, Status)>,
    /// `target: NAME = value`
    pub setting: Option<Assignment>,
    /// It has two colons, so its recipe does not replace an earlier one.
    pub is_one_of_several: bool,
}

const AUTOMATIC: [&str; 9] = ["@", "@D", "@F", "<", "^", "+", "?", "*", "<D"];

impl Make<'_> {
    /// `true` if the target may have been made anew.
    pub(super) fn update(&mut self, target: &str, is_goal: bool) -> bool {
        if let Some(is_new) = self.visited.get(target) {
            return *is_new;
        }
        self.visited.insert(target.to_owned(), false);
        let (rule, settings) = self.rule_for(target, is_goal);
        let names: Vec<&str> = settings.iter().map(|setting| setting.name.as_str()).collect();
        let analysis = self.process.analysis;
        let make = |make: &mut Self| {
            settings.iter().for_each(|setting| make.assign(setting, Origin::File, Status::Success));
            make.apply(target, &rule)
        };
        let is_new = analysis.deeper(|| self.restoring(&names, make)).unwrap_or(true);
        self.visited.insert(target.to_owned(), is_new);
        is_new
    }

    /// All of a target's rules as one, with its `pattern` set to the stem, and the variables that are its own.
    fn rule_for(&self, target: &str, is_goal: bool) -> (Rule, Vec<Assignment>) {
        let own =
            self.rules_of.get(target).into_iter().flatten().filter_map(|position| self.rules.get(*position));
        let mut rules: Vec<(&Rule, Option<&str>)> =
            own.map(|rule| (rule, rule.pattern.as_ref().and_then(|pattern| stem(pattern, target)))).collect();
        if rules.iter().all(|(rule, _)| rule.recipe.is_empty())
            && self.process.analysis.spend(self.pattern_rules.len() / 4)
        {
            // A rule like `%.o: %.c` writes only its own target, so it is not worth a step for each source.
            let is_task = |rule: &&Rule| {
                !rule.recipe.is_empty() && !rule.prerequisites.iter().any(|name| name.contains('%'))
            };
            let fitting =
                self.pattern_rules.iter().filter_map(|at| self.rules.get(*at)).filter(is_task).filter_map(
                    |rule| {
                        let mut patterns =
                            rule.target_patterns.iter().filter(|pattern| is_goal || *pattern != "%");
                        Some((rule, Some(patterns.find_map(|pattern| stem(pattern, target))?)))
                    },
                );
            rules.extend(fitting.min_by_key(|(_, stem)| stem.map(str::len)));
        }
        let (mut whole, mut settings) = (Rule::default(), Vec::new());
        for (rule, stem) in rules {
            self.process.analysis.spend(rule.prerequisites.len() + rule.recipe.len());
            let filled =
                |name: &String| stem.map_or_else(|| name.clone(), |stem| name.replacen('%', stem, 1));
            // `$<` is the first prerequisite of the rule that has the recipe.
            let at = if rule.recipe.is_empty() { whole.prerequisites.len() } else { 0 };
            whole.prerequisites.splice(at..at, rule.prerequisites.iter().map(filled));
            whole.order_only.extend(rule.order_only.iter().map(filled));
            whole.pattern = stem.map(str::to_owned).or(whole.pattern);
            settings.extend(rule.setting.clone());
            let is_certain = rule.recipe.iter().any(|(_, happens)| *happens == Status::Success);
            if is_certain && !rule.is_one_of_several {
                whole.recipe.clear();
            }
            whole.recipe.extend_from_slice(&rule.recipe);
        }
        (whole, settings)
    }

    fn apply(&mut self, target: &str, rule: &Rule) -> bool {
        let mut has_new_input = false;
        for name in &rule.prerequisites {
            has_new_input |= self.update(name, false);
        }
        for name in &rule.order_only {
            self.update(name, false);
        }
        let is_phony = self.phony.contains(target);
        if rule.recipe.is_empty() {
            // `FORCE:` names no file, so whatever needs it is always made.
            return is_phony || has_new_input || self.rules_of.contains_key(target) && !self.is_there(target);
        }
        let is_stale =
            is_phony || has_new_input || self.remakes_all || self.is_older(target, &rule.prerequisites);
        if is_stale && rule.recipe.iter().all(|(line, _)| only_compiles(line)) {
            self.process.changes.files.disturbed = true;
        } else if is_stale && target.unknown().is_none() {
            self.restoring(&AUTOMATIC, |make| make.run_recipe(target, rule));
        }
        is_stale
    }

    pub(super) fn is_there(&self, path: &str) -> bool {
        self.process.exists(path) == Status::Success
    }

    /// A file that is missing, or that an earlier step has changed, has no time.
    fn is_older(&self, target: &str, inputs: &[String]) -> bool {
        let time = |path: &str| -> Option<SystemTime> {
            let Located::Found(found) = self.process.locate(path, Follow::Always) else { return None };
            let entry = found.entries.first().filter(|_| !found.may_be_absent())?;
            Some(self.process.view()?.meta(entry)?.modified)
        };
        time(target)
            .is_none_or(|made| inputs.iter().any(|input| time(input).is_none_or(|changed| changed > made)))
    }

    fn run_recipe(&mut self, target: &str, rule: &Rule) {
        let folder = |path| {
            Some(split_path(path).0.trim_end_matches('/')).filter(|folder| !folder.is_empty()).unwrap_or(".")
        };
        let (first, all) =
            (rule.prerequisites.first().map_or("", String::as_str), rule.prerequisites.join(" "));
        let stem = rule.pattern.as_deref().unwrap_or_default();
        let values =
            [target, folder(target), split_path(target).1, first, &all, &all, &all, stem, folder(first)];
        AUTOMATIC.iter().zip(values).for_each(|(name, value)| self.set(name, value, Origin::Override));
        let names = self.variables.keys().filter(|name| self.exports_all || self.exported.contains(*name));
        for name in names.cloned().collect::<Vec<_>>() {
            let value = self.value(&name).unwrap_or_default();
            self.process.context.variables.set(&name, &value);
        }
        let mut lines: Vec<(String, Status)> = Vec::new();
        for (text, happens) in &rule.recipe {
            // A variable may hold several lines, and each is a command of its own.
            let text = self.expand(text).replace("\\\n", "");
            lines.extend(text.lines().map(|line| (line.to_owned(), *happens)));
        }
        if self.rules_of.contains_key(".ONESHELL") {
            let script: Vec<&str> = lines.iter().map(|(line, _)| without_prefixes(line)).collect();
            lines = vec![(script.join("\n"), Status::Either)];
        }
        lines.iter().for_each(|(line, happens)| self.run_line(line, *happens));
    }

    fn run_line(&mut self, line: &str, happens: Status) {
        let command = without_prefixes(line);
        if command.is_empty() || self.status == Status::Failure {
            return;
        }
        let in_doubt = self.status.and(happens) != Status::Success;
        let status = self
            .process
            .maybe_if(in_doubt, |process| process.launch(Code::inline(Language::Bash, command)))
            .status;
        // Only a check such as `test -n "$(NAME)"` is trusted to stop make. Another line may seem to fail for want of a
        // file that an earlier recipe has made unseen.
        let is_check = happens == Status::Success
            && ["test ", "[ ", "if ", "exit ", "false"].iter().any(|start| command.starts_with(start));
        let may_fail_freely = line.strip_suffix(command).is_some_and(|prefixes| prefixes.contains('-'));
        if !may_fail_freely {
            self.status = self.status.and(if is_check { status } else { status.or(Status::Either) });
        }
    }

    /// What a rule builds from other files can be built again.
    pub(super) fn excuse_targets(&self, given: &[String]) {
        let Some(here) = self.process.spell(".").lexical() else { return };
        let is_built = |path: &AbsPath| {
            let positions = path
                .below(&here)
                .filter(|name| !self.phony.contains(*name))
                .and_then(|name| self.rules_of.get(name));
            positions
                .into_iter()
                .flatten()
                .filter_map(|at| self.rules.get(*at))
                .any(|rule| !rule.prerequisites.is_empty())
        };
        self.process.excuse_outputs(self.first_effect, given, is_built);
    }
}

/// `$(CC) -c $< -o $@` writes only its target. A large project has thousands of such lines.
fn only_compiles(line: &str) -> bool {
    const COMPILERS: &[&str] =
        &["$(CC)", "$(CXX)", "${CC}", "${CXX}", "$(LINK", "$(COMPILE", "cc ", "gcc ", "g++ ", "clang"];
    COMPILERS.iter().any(|compiler| without_prefixes(line).starts_with(compiler))
        && line.contains("-o $@")
        && !line.contains([';', '&', '|', '>'])
}

fn without_prefixes(line: &str) -> &str {
    line.trim_start_matches(['@', '-', '+', ' ', '\t'])
}
