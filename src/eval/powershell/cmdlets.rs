//! The cmdlets that delete, change files, or decide which files are meant.
//!
//! To add one, write its function and give it a row in `table.rs`.

mod archives;
mod content;
mod filters;
mod items;
pub mod listing;
mod location;
mod objects;
mod remove;
mod session;
mod table;

pub use self::table::{find, meaning, shadowing_program};
use super::binder::{Bound, Signature};
use super::command::Arg;
use super::evaluator::Evaluator;
use super::list::List;
use super::value::Value;
use crate::effect::{Cause, Conduct, Join, Provenance, Status};
use crate::machine::Write;

/// A cmdlet with one of these verbs makes no file.
const READING_VERBS: &[&str] = &[
    "get",
    "test",
    "write",
    "select",
    "format",
    "measure",
    "convertto",
    "convertfrom",
    "out",
    "compare",
    "read",
    "stop",
    "wait",
    "show",
    "clear",
    "remove",
];

type Model = fn(&mut Evaluator, &Call) -> Option<Status>;

#[derive(Clone, Copy)]
pub struct Cmdlet {
    signature: &'static str,
    piped: Piped,
    /// It honours `-WhatIf`.
    changes_things: bool,
    /// Its model adds the files, and code that it runs speaks for itself.
    pub conduct: Conduct,
    model: Model,
}

/// What a cmdlet does with pipeline input.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Piped {
    /// It runs once for each object, which is its path.
    AsPath,
    /// It runs once, and is given all of it.
    Whole,
}

pub struct Call<'c> {
    pub bound: Bound,
    pub input: Option<&'c List>,
}

impl std::ops::Deref for Call<'_> {
    type Target = Bound;

    fn deref(&self) -> &Bound {
        &self.bound
    }
}

impl Call<'_> {
    /// What was piped in, or else given as this parameter.
    fn input_or(&self, name: &str) -> List {
        self.input.cloned().or_else(|| self.get(name).cloned().map(List::enumerating)).unwrap_or_default()
    }
}

impl Cmdlet {
    fn does(self, conduct: Conduct) -> Self {
        Self { conduct, ..self }
    }

    pub fn bind(self, args: &[Arg]) -> Option<Bound> {
        Signature::read(self.signature).bind(args)
    }
}

/// `Verb-Noun`, as opposed to a program such as `docker-compose`.
pub fn looks_like_one(name: &str) -> bool {
    const OTHER_VERBS: &[&str] = &[
        "invoke", "start", "new", "set", "add", "import", "export", "register", "install", "expand",
        "compress", "use",
    ];
    name.split_once('-').is_some_and(|(verb, _)| READING_VERBS.contains(&verb) || OTHER_VERBS.contains(&verb))
}

/// Does it do nothing with its input but filter or show it?
pub fn only_passes_on(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "where-object",
        "select-object",
        "sort-object",
        "group-object",
        "measure-object",
        "select-string",
        "out-null",
        "out-string",
        "out-host",
        "write-host",
        "format-table",
        "format-list",
        "format-wide",
    ];
    NAMES.contains(&meaning(&name.to_ascii_lowercase()))
}

impl Evaluator<'_> {
    pub fn cmdlet(&mut self, cmdlet: Cmdlet, bound: Bound, input: Option<&List>) -> Option<Status> {
        let call = Call { bound, input };
        let acts = match call.get("WhatIf").or(call.open.as_ref()) {
            _ if !cmdlet.changes_things => Status::Success,
            Some(what_if) => !what_if.truth(),
            None => !self.variable("WhatIfPreference").truth(),
        };
        self.fill_side_variables(&call);
        let act = |this: &mut Self| match input.filter(|_| cmdlet.piped == Piped::AsPath) {
            Some(input) => {
                this.for_each(input, |this, item| this.each_way(|this| this.on_piped(cmdlet, &call, item)))
            }
            None => (cmdlet.model)(this, &call),
        };
        let status = match call.get("OutVariable") {
            None => self.when(acts, act)?,
            Some(name) => {
                let (printed, status) = self.captured(true, |this| this.when(acts, act))?;
                self.keep_output(name, printed);
                status
            }
        };
        let status = match call.path() {
            // Whether a change to files reports an error is never relied on.
            _ if cmdlet.changes_things => Status::Either,
            // The binder refuses a null or empty path before most cmdlets run.
            Some(path) if path.truth().may_fail() => status.join(Status::Failure),
            _ => status,
        };
        self.reported(status, call.get("ErrorAction"))
    }

    fn fill_side_variables(&mut self, bound: &Bound) {
        let parameters = ["PipelineVariable", "ErrorVariable", "WarningVariable", "InformationVariable"];
        for name in parameters.into_iter().filter_map(|parameter| bound.get(parameter)) {
            self.set_variable(self.text(name).without_leading(&['+']), self.derived([]));
        }
    }

    /// Stores output in a variable, and passes it on. `+name` appends.
    fn keep_output(&mut self, name: &Value, printed: List) {
        let name = self.text(name);
        let (appends, name) = (name.marked().starts_with('+'), name.without_leading(&['+']));
        let mut kept = if appends { List::enumerating(self.variable(name)) } else { List::default() };
        kept.append(printed.clone());
        self.set_variable(name, kept.into());
        self.emit_all(printed);
    }

    /// One turn of a cmdlet whose path comes down the pipeline. A script block argument is run on the object.
    fn on_piped(&mut self, cmdlet: Cmdlet, call: &Call, item: &Value) -> Option<Status> {
        let mut bound = call.bound.clone();
        for (name, value) in call.entries() {
            if let Value::Block(block) = value {
                let printed = self.block_output(block, item)?;
                bound.set(name, self.collapse(printed));
            }
        }
        if !bound.has("Path") && !bound.has("LiteralPath") {
            let property =
                |name| if let Value::Table(table) = item { table.get(name).cloned() } else { None };
            match (item, property("LiteralPath").or_else(|| property("PSPath"))) {
                (Value::Item(item), _) => bound.set("LiteralPath", Value::text(&item.path)),
                (_, Some(path)) => bound.set("LiteralPath", path),
                _ => bound.set("Path", property("Path").unwrap_or_else(|| item.clone())),
            }
        }
        (cmdlet.model)(self, &Call { bound, input: None })
    }

    /// The file that a cmdlet with no model of its own is told to write.
    fn write_outputs(&mut self, name: &str, args: &[Arg]) {
        let signature = match name {
            "start-bitstransfer" => "Source# OutFile|Destination# ...",
            "start-transcript" => "OutFile|Path|LiteralPath# Append? NoClobber? Force? ...",
            "export-modulemember" => return,
            _ if name.starts_with("export-") => {
                "OutFile|Path|FilePath|LiteralPath Append? NoClobber? Force? ..."
            }
            _ if name.starts_with("invoke-") => "OutFile Append|Resume? ...",
            _ => return,
        };
        let bound = Signature::read(signature).bind(args).unwrap_or_default();
        let keeps = ["Append", "NoClobber"].iter().any(|name| bound.switch(name) == Status::Success);
        if let Some(path) = bound.get("OutFile").filter(|_| !keeps).and_then(|path| self.file_path(path)) {
            self.process(|process| {
                // Given a folder, it picks the name itself.
                if process.is_folder(&path) == Status::Success {
                    process.may_lose_unseen();
                }
                process.maybe(|process| process.write(&path, Write::Replace, None))
            });
        }
    }

    pub fn unmodelled_cmdlet(&mut self, name: &str, args: &[Arg], input: Option<&List>) -> Status {
        let values = || args.iter().filter_map(Arg::value);
        self.run_blocks(values(), input);
        if let Some(bound) = Signature::read("OutFile ...").bind(args) {
            self.fill_side_variables(&bound);
            if let Some(name) = bound.get("OutVariable") {
                self.set_variable(self.text(name).without_leading(&['+']), self.derived([]));
            }
        }
        self.write_outputs(name, args);
        let verb = name.split('-').next().unwrap_or_default();
        self.state.changes.files.disturbed |= !READING_VERBS.contains(&verb);
        if matches!(
            name,
            "write-host" | "write-verbose" | "write-warning" | "write-debug" | "out-null" | "out-host"
        ) {
            return Status::Success;
        }
        if self.wanted {
            let piped = || input.into_iter().flat_map(List::values);
            let words: Vec<String> = values().flat_map(Value::texts).map(str::to_owned).collect();
            // `Import-Csv f` is made from `f`, and `@{ a = 1 } | ConvertTo-Json` from the command's own text.
            let read = self.process(|process| process.provenance_of_arguments(&words));
            let converted = (verb.starts_with("convert")).then(|| {
                self.analysis.provenance(self.text(&self.derived(piped().chain(values()))).marked())
            });
            let made_from = converted.into_iter().chain([read]).collect::<Provenance>().processed();
            let feed = values().chain(piped()).flat_map(Value::texts);
            let cause = Cause::Output(name.into());
            self.emit(Value::unknown(self.analysis.unknown_made_from(&self.site, cause, feed, made_from)));
        }
        self.may_raise();
        Status::Either
    }
}
