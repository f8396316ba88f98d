//! Records the conduct of what runs without starting a program: cmdlets, methods, casts and assignments.

use super::command::Arg;
use super::evaluator::Evaluator;
use super::list::List;
use super::value::Value;
use crate::effect::{Conduct, Stream};
use crate::programs::cmdlets;
use crate::programs::options::is_among;

/// They take calculated properties, which their models skip: `Sort-Object { Set-Content a.txt x }`.
const WITH_CALCULATED_PROPERTIES: &str = "compare-object convertto-html format-custom format-list format-table \
    format-wide group-object measure-object select-object sort-object";

impl Evaluator<'_> {
    /// For a cmdlet with no model: its row in the registry says what it does.
    pub fn note_unmodelled(&mut self, name: &str, args: &[Arg], input: Option<&List>) {
        let words = self.words(args);
        self.process_in(self.context.directory.clone(), |process| {
            process.context.input = input.map(|_| Stream::default());
            process.note_cmdlet(name, &words)
        });
        if name == "invoke-sqlcmd" {
            let argv = cmdlets::as_sqlcmd(&words);
            self.process(|process| process.spawn(&argv));
        }
        self.run_calculated_properties(name, args);
    }

    pub fn run_calculated_properties(&mut self, name: &str, args: &[Arg]) {
        if is_among(WITH_CALCULATED_PROPERTIES, name) {
            let blocks = self.blocks_in(args);
            self.run_blocks(blocks.iter(), None);
        }
    }

    fn words(&self, args: &[Arg]) -> Vec<String> {
        let mut words = Vec::new();
        for arg in args {
            if let Arg::Named { name, value } = arg {
                // `-WhatIf:$false` is as if it were not given.
                if name.marked().eq_ignore_ascii_case("WhatIf")
                    && !matches!(value, None | Some(Value::Bool(true)))
                {
                    continue;
                }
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
        self.analysis.note(&self.site, of_method(kind, name));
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

/// No method of these types changes anything outside the shell.
const PURE_TYPES: &str = "array bitconverter char collections.arraylist collections.hashtable convert datetime \
    double guid hashtable int math pscustomobject psobject regex string text.encoding text.regularexpressions.regex \
    text.stringbuilder timespan uri version";

/// No common type has a method by one of these names that does.
const PURE_METHODS: &str = "adddays addhours addminutes addseconds combine compareto contains containskey endswith \
    enumeratedirectories enumeratefiles equals exists getcurrentdirectory getdirectories getdirectoryname \
    getenumerator getenvironmentvariable getextension getfilename getfilenamewithoutextension getfiles \
    getfolderpath getfullpath getstring gettemppath gettype indexof lastindexof padleft padright readallbytes \
    readalllines readalltext readlines split startswith substring tochararray tolower tolowerinvariant tostring \
    toupper toupperinvariant trim trimend trimstart where";

/// `ForEach-Object NAME` may read a property or call a method. These are properties.
const PROPERTIES: &str = "basename count directoryname extension fullname id length line name path";

/// `kind` is empty for an object of unknown type.
fn of_method(kind: &str, name: &str) -> Conduct {
    match name {
        _ if is_among(PURE_TYPES, kind) || is_among(PURE_METHODS, name) || is_among(PROPERTIES, name) => {
            Conduct::Looks
        }
        _ if name.starts_with("upload") => Conduct::Sends,
        _ => Conduct::Unknown,
    }
}
