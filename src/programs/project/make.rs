//! GNU make: reads the makefiles, and runs the recipes that the goals lead to.

mod functions;
mod reading;
mod rules;
mod variables;

use std::collections::{HashMap, HashSet};

use self::rules::Rule;
use self::variables::{Origin, Variable};
use crate::effect::{Cause, Exit, Status};
use crate::machine::{Blindness, Process};
use crate::programs::options::Syntax;
use crate::programs::registry::Call;
use crate::syntax::make;

pub const SYNTAX: Syntax = Syntax {
    attached: "jlO",
    ..Syntax::new("CEfIoW", &["directory", "eval", "file", "include-dir", "makefile", "old-file", "what-if"])
        .abbreviated(&[])
};

const FILE_NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

/// The variable through which make tells the makes that it starts which variables its command line set.
const OVERRIDES: &str = "MAKEOVERRIDES";

pub fn make(process: &mut Process, call: &Call) -> Exit {
    let runs_nothing = [
        ("n", "just-print"),
        ("", "dry-run"),
        ("", "recon"),
        ("q", "question"),
        ("t", "touch"),
        ("v", "version"),
        ("h", "help"),
    ];
    if runs_nothing.iter().any(|(letters, long)| call.has(letters, long)) {
        return process.opaque(call.name, call.arguments);
    }
    for folder in call.values("C", "directory") {
        process.context.directory = process.real_path(folder).into();
    }
    let (settings, mut goals): (Vec<&str>, Vec<&str>) =
        call.operands.iter().partition(|word| word.contains('='));
    // The count in `-j 4`.
    goals.retain(|goal| !goal.bytes().all(|byte| byte.is_ascii_digit()));
    let given: Vec<String> = settings.iter().map(|setting| (*setting).to_owned()).collect();
    process.as_tooling(call.name, &given, |process| {
        process.listing_only_if_needed(|process, lists| {
            let mut make = Make::new(process, lists, call.has("B", "always-make"));
            make.start(call, &settings, &goals);
            make.excuse_targets(&given);
            Blindness { wanted_listing: make.wanted_listing, wrote_blindly: false }
        });
        process.opaque(call.name, call.arguments)
    })
}

struct Make<'a> {
    process: Process<'a>,
    variables: HashMap<String, Variable>,
    exported: HashSet<String>,
    exports_all: bool,
    rules: Vec<Rule>,
    /// For each target that has no `%`, the positions of its rules.
    rules_of: HashMap<String, Vec<usize>>,
    /// The positions of the rules that have a `%` in a target.
    pattern_rules: Vec<usize>,
    phony: HashSet<String>,
    first_target: Option<String>,
    /// The targets that were looked at, and whether each was made anew.
    visited: HashMap<String, bool>,
    /// Nothing in the makefiles was left unread, so a variable that they do not set is really missing.
    is_complete: bool,
    /// An earlier recipe may have failed, which stops make.
    status: Status,
    remakes_all: bool,
    /// `$(wildcard)` and `$(shell)` are followed. If not, what they give is unknown.
    lists: bool,
    wanted_listing: bool,
    first_effect: usize,
}

impl<'a> Make<'a> {
    fn new(process: Process<'a>, lists: bool, remakes_all: bool) -> Self {
        Self {
            first_effect: process.analysis.effect_count(),
            process,
            variables: HashMap::new(),
            exported: HashSet::new(),
            exports_all: false,
            rules: Vec::new(),
            rules_of: HashMap::new(),
            pattern_rules: Vec::new(),
            phony: HashSet::new(),
            first_target: None,
            visited: HashMap::new(),
            is_complete: true,
            status: Status::Success,
            remakes_all,
            lists,
            wanted_listing: false,
        }
    }

    fn start(&mut self, call: &Call, settings: &[&str], goals: &[&str]) {
        self.process.context.output_wanted = false;
        self.take_settings(settings);
        self.set("MAKECMDGOALS", goals.join(" "), Origin::File);
        call.values("E", "eval").for_each(|text| self.read(text));
        let named: Vec<&str> = call.values("f", "file").chain(call.values("", "makefile")).collect();
        if named.is_empty() {
            FILE_NAMES.iter().any(|name| self.read_file(name));
        }
        for name in named {
            self.read_file(if name == "-" { "/dev/stdin" } else { name });
        }
        let default = Some(self.expand("$(.DEFAULT_GOAL)"))
            .filter(|goal| !goal.is_empty())
            .or(self.first_target.take());
        for goal in
            goals.iter().copied().chain(default.as_deref().map(str::trim).filter(|_| goals.is_empty()))
        {
            if call.has("ki", "keep-going") {
                self.status = self.status.or(Status::Either);
            }
            self.update(goal, true);
        }
    }

    /// `NAME=value` on the command line beats the makefile, here and in each make that this one starts.
    fn take_settings(&mut self, settings: &[&str]) {
        let inherited = self.set_by_the_command(OVERRIDES).unwrap_or_default();
        let mut names: Vec<String> =
            inherited.lines().flat_map(str::split_whitespace).map(str::to_owned).collect();
        for name in &names {
            let value = self.set_by_the_command(name).unwrap_or_default();
            self.set(name, value, Origin::CommandLine);
        }
        for assignment in settings.iter().filter_map(|setting| make::assignment(setting)) {
            self.assign(&assignment, Origin::CommandLine, Status::Success);
            names.push(assignment.name);
        }
        self.process.context.variables.set(OVERRIDES, &names.join(" "));
        self.exported.extend(names);
    }

    fn unknown(&self) -> String {
        self.process.unknown(Cause::Expression).text()
    }
}
