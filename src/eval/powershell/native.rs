//! Starting programs, with the arguments that they would really get.

use std::rc::Rc;

use super::command::Arg;
use super::evaluator::Evaluator;
use super::list::{Element, List};
use super::paths::with_last_name_in_any_case;
use super::value::{Closure, Value};
use crate::effect::{Exit, Extent, Status, Stream};
use crate::machine::code::{Code, Language};
use crate::machine::{Globbed, Process};
use crate::programs::{is_modelled, program_name};
use crate::syntax::cmd::command_line::{join_legacy, split};
use crate::world::glob::GlobOptions;
use crate::world::mark::Marked;
use crate::world::pattern::Dialect;

/// Git Bash's tools expand wildcards themselves on Windows.
const GLOBBING_TOOLS: &[&str] = &["rm", "rmdir", "unlink", "shred", "truncate", "mv", "cp"];

/// What PowerShell makes of a program's output.
pub fn lines(output: &Stream) -> List {
    let elements = |line: &str| {
        let value = Value::text(line.trim_end_matches(['\r', '\n']));
        // The unknown part of `"log: $text"` may hold more lines.
        let more = line.unknown().filter(|_| !value.is_unknown()).map(Value::unknown);
        [value]
            .into_iter()
            .chain(more)
            .map(|value| Element { certain: output.is_whole() && !value.is_unknown(), value })
    };
    output.records().flat_map(elements).collect()
}

impl Evaluator<'_> {
    /// What a program reads when these values are piped to it. Objects become a table, which is not followed.
    pub fn stream(&self, values: &List) -> Stream {
        let line = |value: &Value| match value {
            Value::Item(_) | Value::Table(_) | Value::Location(_) | Value::List(_) => {
                self.text(&self.derived([value]))
            }
            _ => self.text(value),
        };
        let stream = Stream::lines(values.values().filter(|value| !value.is_null()).map(line));
        let is_whole = values.iter().all(|element| element.certain || element.value.is_unknown());
        let part = Extent::Part { may_be_empty: values.least() == 0, several: values.most() > 1 };
        if is_whole { stream } else { stream.with_extent(part) }
    }

    pub fn native(&mut self, program: &str, args: &[Arg], input: Option<&List>) -> Option<Status> {
        let name = program_name(program);
        let input = input.map(|input| self.stream(input));
        let block = args.iter().enumerate().find_map(|(at, arg)| match arg.value() {
            Some(Value::Block(block)) if matches!(name.as_str(), "pwsh" | "powershell") => Some((at, block)),
            _ => None,
        });
        let exit = match block {
            Some((at, block)) => self.child_shell(block, args.get(at + 1..).unwrap_or_default(), input),
            None => {
                let (argv, line, in_doubt) = self.command_line(program, &name, args);
                self.process(|process| {
                    process.context.input = input;
                    process.context.raw_arguments = line;
                    process.maybe_if(in_doubt, |process| process.spawn(&argv))
                })
            }
        };
        self.emit_all(lines(&exit.output));
        self.forget(self.state.scopes.len(), "lastexitcode");
        if !is_modelled(program) {
            self.may_raise();
        }
        Some(exit.status)
    }

    /// `pwsh { block } -args ...`
    fn child_shell(&mut self, block: &Closure, after: &[Arg], input: Option<Stream>) -> Exit {
        let arguments = after.iter().filter_map(Arg::value).flat_map(|value| self.strings(value));
        let arguments: Vec<String> = arguments.map(|text| text.to_string()).collect();
        self.process(|process| {
            process.context.input = input;
            process.launch(Code::inline(Language::PowerShell, block.text()).with_arguments(&arguments))
        })
    }

    /// The program's arguments; its command line where it reads that itself; and whether some are in doubt.
    fn command_line(
        &mut self,
        program: &str,
        name: &str,
        args: &[Arg],
    ) -> (Vec<String>, Option<Rc<str>>, bool) {
        let is_batch = name == "cmd" || name.ends_with(".bat") || name.ends_with(".cmd");
        let globs =
            if self.on_windows() { GLOBBING_TOOLS.contains(&name) } else { !is_batch && name != "robocopy" };
        let (mut words, mut verbatim, mut in_doubt) = (Vec::new(), String::new(), false);
        for arg in args {
            let (prefix, value, quoted) = match arg {
                Arg::Value { value, quoted } => (String::new(), value, *quoted),
                Arg::Unknown(value) => (String::new(), value, true),
                Arg::Named { name, value: Some(value) } => (format!("-{name}:"), value, true),
                Arg::Named { name, value: None } => (String::new(), &Value::text(format!("-{name}")), true),
                Arg::Verbatim(text) => {
                    verbatim = self.expand_percents(text.marked());
                    continue;
                }
            };
            // A list that is written with commas may reach the program with them.
            in_doubt |= matches!(value, Value::List(list) if list.len() > 1);
            for (text, certain) in self.path_texts(value) {
                in_doubt |= !certain;
                match globs && (!quoted || self.on_windows()) {
                    true => words.extend(self.expand_for_program(text.marked())),
                    false => words.push(format!("{prefix}{text}")),
                }
            }
        }
        // 5.1 escapes nothing, so a quote or a last backslash changes what the program gets. 7 does the same to cmd.
        let line = [join_legacy(&words), verbatim.clone()].join(" ").trim().to_owned();
        words.extend(split(&verbatim));
        if is_batch || self.on_windows() && split(&line) != words && self.analysis.either() {
            words = split(&line);
        }
        words.insert(0, program.to_owned());
        (words, is_batch.then(|| line.into()), in_doubt)
    }

    /// Outside Windows, PowerShell expands `~` and wildcards for a program. What matches nothing stays as it is.
    fn expand_for_program(&mut self, word: &str) -> Vec<String> {
        let word = match word == "~" || word.starts_with("~/") {
            true => self.file_path(&Value::text(word)).unwrap_or_default(),
            false => word.to_owned(),
        };
        if !word.contains(['*', '?', '[']) || word.unknown().is_some() {
            return vec![word];
        }
        let options = GlobOptions { dialect: Dialect::POWERSHELL, hidden: false, globstar: false };
        let pattern = with_last_name_in_any_case(&word).unwrap_or_else(|| word.clone());
        match self.process(|process| process.glob(&pattern.replace('\\', "/"), options)) {
            Globbed::Matches(matches) if !matches.is_empty() => {
                matches.into_iter().map(|found| found.text).collect()
            }
            // A glance cannot expand it; a program that deletes ends the glance whatever it is given.
            Globbed::Unknown(id) if self.analysis.world().is_some() => {
                vec![id.text()]
            }
            _ => vec![word],
        }
    }

    /// `%NAME%`, as `--%` and .NET expand it.
    pub fn expand_percents(&self, text: &str) -> String {
        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('%') {
            expanded.push_str(before);
            let name = after.split_once('%').filter(|(name, _)| !name.is_empty() && !name.contains(' '));
            match name.map(|(name, after)| (self.environment_variable(name), after)) {
                Some((Value::Text(value), after)) if self.analysis.spend_on_text(expanded.len()) => {
                    expanded.push_str(value.marked());
                    rest = after;
                }
                _ => {
                    expanded.push('%');
                    rest = after;
                }
            }
        }
        expanded + rest
    }

    /// Starts a program with a ready-made command line, and does not wait for it.
    pub fn start_process(&mut self, program: &Value, line: &str, directory: Option<String>) {
        if program.is_unknown() {
            self.note_unfollowable();
        }
        let mut argv = split(line);
        argv.insert(0, self.file_path(program).unwrap_or_default());
        self.process(|process| {
            if let Some(directory) = directory {
                process.context.directory = process.absolute(&directory).into();
            }
            process.context.raw_arguments = Some(line.into());
            process.context.output_wanted = false;
            process.maybe(|process: &mut Process| process.spawn(&argv))
        });
    }
}
