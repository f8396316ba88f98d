//! Records the conduct of what runs without starting a program: cmdlets, methods, casts and assignments.

use super::command::Arg;
use super::evaluator::Evaluator;
use super::list::List;
use super::value::Value;
use crate::effect::{Conduct, EffectKind, Resource};
use crate::programs::cmdlets;

/// They take calculated properties, which their models skip: `Sort-Object { Set-Content a.txt x }`.
const WITH_CALCULATED_PROPERTIES: &[&str] = &[
    "compare-object",
    "convertto-html",
    "format-custom",
    "format-list",
    "format-table",
    "format-wide",
    "group-object",
    "measure-object",
    "select-object",
    "sort-object",
];

impl Evaluator<'_> {
    pub fn note_cmdlet(&mut self, name: &str, args: &[Arg], input: Option<&List>) {
        let conduct = cmdlets::conduct(name, || self.words(args), input.is_some());
        self.analysis.note(&self.site, conduct.unwrap_or(Conduct::Unknown));
        if let Some(kind) = cmdlets::destroys(name) {
            let words = self.words(args);
            let is_rehearsal = |arg: &Arg| matches!(arg, Arg::Named { name, value: None | Some(Value::Bool(true)) } if name.eq_ignore_ascii_case("whatif"));
            if !args.iter().any(is_rehearsal) {
                let name = format!("{name} {}", words.join(" "));
                self.analysis.record(&self.site, EffectKind::Destroy(Resource { kind, name, commits: None }));
            }
        }
        if name == "invoke-sqlcmd" {
            let argv = cmdlets::as_sqlcmd(&self.words(args));
            self.process(|process| process.spawn(&argv));
        }
        if WITH_CALCULATED_PROPERTIES.contains(&name) {
            let blocks = self.blocks_in(args);
            self.run_blocks(blocks.iter(), None);
        }
    }

    fn words(&self, args: &[Arg]) -> Vec<String> {
        let mut words = Vec::new();
        for arg in args {
            if let Arg::Named { name, .. } = arg {
                words.push(format!("-{name}"));
            }
            words.extend(arg.value().map(|value| self.text(value).to_string()));
        }
        words
    }

    fn blocks_in(&self, args: &[Arg]) -> Vec<Value> {
        let mut pending: Vec<&Value> = args.iter().filter_map(Arg::value).collect();
        let mut blocks = Vec::new();
        while let Some(value) = pending.pop().filter(|_| self.analysis.spend(1)) {
            match value {
                Value::Block(_) => blocks.push(value.clone()),
                Value::List(list) => pending.extend(list.values()),
                Value::Table(table) => pending.extend(table.entries().map(|(_, value)| value)),
                _ => {}
            }
        }
        blocks
    }

    pub fn note_method(&mut self, owner: &Value, name: &str) {
        let kind = match owner {
            Value::Type(kind) => kind,
            _ if owner.is_unknown() || matches!(owner, Value::Item(_)) => "",
            // A plain value's methods change nothing, and a list's items or a block's body speak for themselves.
            _ => return,
        };
        self.analysis.note(&self.site, cmdlets::method(kind, name));
    }

    /// Setting a property of a real object, such as a file's `Attributes`, acts at once.
    pub fn note_assignment(&self, owner: &Value) {
        if !matches!(owner, Value::Table(_) | Value::List(_)) {
            self.note_unknown();
        }
    }

    /// A cast calls a constructor, and that of a writer opens its file.
    pub fn note_cast(&self, kind: &str) {
        if kind.contains("writer") || kind.contains("stream") {
            self.note_unknown();
        }
    }

    /// `${C:\a.txt} = ...` writes that file.
    pub fn note_variable(&self, name: &str) {
        if name.contains(['/', '\\']) || name.find(':') == Some(1) {
            self.note_unknown();
        }
    }

    /// `using module` runs the module, and is not in the tree.
    pub fn note_usings(&self, code: &str) {
        let loads_module = |statement: &str| {
            let mut words = statement.split_whitespace();
            ["using", "module"]
                .iter()
                .all(|keyword| words.next().is_some_and(|word| word.eq_ignore_ascii_case(keyword)))
        };
        if code.split(['\n', ';']).any(loads_module) {
            self.note_unknown();
        }
    }

    pub fn note_unknown(&self) {
        self.analysis.note(&self.site, Conduct::Unknown);
    }
}
