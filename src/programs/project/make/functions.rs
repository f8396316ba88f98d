//! make's functions. A word with an unknown part comes out of each as it went in.

use super::Make;
use super::variables::Origin;
use crate::machine::Globbed;
use crate::machine::code::{Code, Language};
use crate::syntax::make::arguments;
use crate::world::environment::Tools;
use crate::world::glob::GlobOptions;
use crate::world::mark::Marked;
use crate::world::pattern::Dialect;

/// What the `%` in a pattern stands for. A pattern with none has to be the word itself.
pub fn stem<'w>(pattern: &str, word: &'w str) -> Option<&'w str> {
    match pattern.split_once('%') {
        Some((start, end)) => word.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == word).then_some(""),
    }
}

pub fn substituted(pattern: &str, replacement: &str, text: &str) -> String {
    each_word(text, |word| {
        Some(stem(pattern, word).map_or(word.to_owned(), |stem| replacement.replacen('%', stem, 1)))
    })
}

fn each_word(text: &str, mut change: impl FnMut(&str) -> Option<String>) -> String {
    let changed = |word: &str| if word.unknown().is_some() { Some(word.to_owned()) } else { change(word) };
    text.split_whitespace().filter_map(changed).collect::<Vec<_>>().join(" ")
}

/// The folder with its slash, and the name.
pub fn split_path(word: &str) -> (&str, &str) {
    word.split_at(word.rfind('/').map_or(0, |at| at + 1))
}

fn split_suffix(word: &str) -> (&str, &str) {
    word.split_at(word.rfind('.').filter(|at| *at >= split_path(word).0.len()).unwrap_or(word.len()))
}

/// The functions that only work on text. `None` if it is no such function, or its result is not known.
fn of_text(name: &str, values: &[&str]) -> Option<String> {
    let is_exact = values.iter().all(|value| value.is_exact());
    let position = |text: &str| text.trim().parse::<usize>().ok().filter(|_| is_exact);
    let joined = |words: Vec<&str>| words.join(" ");
    Some(match (name, values) {
        ("subst", [from, to, text]) if from.is_exact() && !from.is_empty() => text.replace(from, to),
        ("patsubst", [pattern, to, text]) if pattern.is_exact() => {
            substituted(pattern.trim(), to.trim(), text)
        }
        ("strip", [text]) => joined(text.split_whitespace().collect()),
        ("findstring", [part, text]) if is_exact => if text.contains(part) { *part } else { "" }.to_owned(),
        ("filter" | "filter-out", [patterns, text]) if patterns.is_exact() => each_word(text, |word| {
            let fits = patterns.split_whitespace().any(|pattern| stem(pattern, word).is_some());
            (fits == (name == "filter")).then(|| word.to_owned())
        }),
        ("sort", [text]) => {
            joined(std::collections::BTreeSet::from_iter(text.split_whitespace()).into_iter().collect())
        }
        ("word", [nth, text]) => {
            text.split_whitespace().nth(position(nth)?.checked_sub(1)?).unwrap_or_default().to_owned()
        }
        ("wordlist", [first, last, text]) => joined(
            text.split_whitespace().take(position(last)?).skip(position(first)?.checked_sub(1)?).collect(),
        ),
        ("words", [text]) if is_exact => text.split_whitespace().count().to_string(),
        ("firstword", [text]) => text.split_whitespace().next().unwrap_or_default().to_owned(),
        ("lastword", [text]) => text.split_whitespace().next_back().unwrap_or_default().to_owned(),
        ("dir", [text]) => each_word(text, |word| {
            Some(Some(split_path(word).0).filter(|folder| !folder.is_empty()).unwrap_or("./").into())
        }),
        ("notdir", [text]) => each_word(text, |word| Some(split_path(word).1.into())),
        ("basename", [text]) => each_word(text, |word| Some(split_suffix(word).0.into())),
        ("suffix", [text]) => {
            each_word(text, |word| Some(split_suffix(word).1.to_owned()).filter(|suffix| !suffix.is_empty()))
        }
        ("addprefix", [start, text]) => {
            text.split_whitespace().map(|word| [start.trim(), word].concat()).collect::<Vec<_>>().join(" ")
        }
        ("addsuffix", [end, text]) => {
            text.split_whitespace().map(|word| [word, end.trim()].concat()).collect::<Vec<_>>().join(" ")
        }
        _ => return None,
    })
}

fn most_arguments(function: &str) -> usize {
    match function {
        "and" | "call" | "or" => usize::MAX,
        "foreach" | "if" | "patsubst" | "subst" | "wordlist" => 3,
        "addprefix" | "addsuffix" | "filter" | "filter-out" | "findstring" | "word" => 2,
        _ => 1,
    }
}

impl Make<'_> {
    pub(super) fn function(&mut self, name: &str, text: &str) -> String {
        let parts = arguments(text, most_arguments(name));
        let result = match (name, parts.as_slice()) {
            // An `$(error)` may only mean that the environment has something that we do not see, so make goes on.
            ("error" | "info" | "warning", _) => Some(String::new()),
            ("if", [condition, branches @ ..]) => self
                .is_filled(condition)
                .map(|holds| self.expand(branches.get(usize::from(!holds)).unwrap_or(&""))),
            ("and" | "or", parts) => self.logic(name == "or", parts),
            ("foreach", [variable, words, body]) => Some(self.for_each(variable.trim(), words, body)),
            _ => {
                let values: Vec<String> = parts.iter().map(|part| self.expand(part)).collect();
                self.of_values(name, &values.iter().map(String::as_str).collect::<Vec<_>>())
            }
        };
        result.unwrap_or_else(|| self.unknown())
    }

    fn is_filled(&mut self, text: &str) -> Option<bool> {
        let value = self.expand(text);
        let is_filled = value.split_whitespace().any(|word| word.unknown().is_none());
        (is_filled || value.unknown().is_none()).then_some(is_filled)
    }

    fn logic(&mut self, stops_at_filled: bool, parts: &[&str]) -> Option<String> {
        let mut value = String::new();
        for part in parts {
            value = self.expand(part.trim());
            if value.unknown().is_some() {
                return None;
            } else if value.is_empty() != stops_at_filled {
                break;
            }
        }
        Some(value)
    }

    fn for_each(&mut self, variable: &str, words: &str, body: &str) -> String {
        let words = self.expand(words);
        self.restoring(&[variable], |make| {
            let analysis = make.process.analysis;
            let turn = |word: &str| {
                make.set(variable, word, Origin::Override);
                make.expand(body)
            };
            let turns = words.split_whitespace().map(turn);
            turns
                .take_while(|text| analysis.spend(1) && analysis.spend_on_text(text.len()))
                .collect::<Vec<_>>()
                .join(" ")
        })
    }

    fn of_values(&mut self, name: &str, values: &[&str]) -> Option<String> {
        // It pays in advance for the worst case: each word of the last argument against all the text of the others.
        let words = values.last().map_or(0, |last| last.len() / 4 + 1);
        let others: usize = values.iter().rev().skip(1).map(|value| value.len()).sum();
        self.process.analysis.spend(words.saturating_mul(others + 8) / 64).then_some(())?;
        match (name, values) {
            ("call", [function, ..]) => {
                let names: Vec<String> =
                    (0..values.len().max(10)).map(|position| position.to_string()).collect();
                Some(self.restoring(&names, |make| {
                    for (position, name) in names.iter().enumerate() {
                        make.set(name, values.get(position).copied().unwrap_or_default(), Origin::Override);
                    }
                    make.value(function.trim()).unwrap_or_default()
                }))
            }
            ("eval", [text]) => {
                self.read(text);
                Some(String::new())
            }
            ("value", [variable]) => {
                Some(self.lookup(variable).map_or(String::new(), |variable| variable.text.to_string()))
            }
            ("origin", [variable]) => Some(match self.lookup(variable).map(|variable| variable.origin) {
                None => "undefined".to_owned(),
                Some(Origin::CommandLine) => "command line".to_owned(),
                Some(Origin::File | Origin::Override) => "file".to_owned(),
            }),
            ("abspath", [text]) => Some(each_word(text, |path| Some(self.process.absolute(path)))),
            ("realpath", [text]) => Some(each_word(text, |path| Some(self.process.real_path(path)))),
            ("wildcard", [text]) => Some(each_word(text, |pattern| self.wildcard(pattern))),
            ("shell", [line]) => self.shell(line.trim()),
            _ => of_text(name, values),
        }
    }

    pub(super) fn wildcard(&mut self, pattern: &str) -> Option<String> {
        if pattern.contains(['*', '?', '[']) && !self.may_list() {
            return Some(self.unknown());
        }
        match self
            .process
            .glob(pattern, GlobOptions { dialect: Dialect::POSIX, hidden: false, globstar: false })
        {
            Globbed::Literal => self.is_there(pattern).then(|| pattern.to_owned()),
            Globbed::Unknown(id) => Some(id.text()),
            Globbed::Matches(found) if found.is_empty() => None,
            Globbed::Matches(found) => {
                Some(found.into_iter().map(|found| found.text).collect::<Vec<_>>().join(" "))
            }
        }
    }

    fn may_list(&mut self) -> bool {
        self.wanted_listing = true;
        self.lists
    }

    fn shell(&mut self, line: &str) -> Option<String> {
        let environment = self.process.analysis.environment;
        match line {
            "pwd" => return Some(self.process.context.directory.to_string()),
            "uname" | "uname -s" if environment.flavor == crate::world::path::Flavor::Posix => {
                return Some(if environment.tools == Tools::Bsd { "Darwin" } else { "Linux" }.to_owned());
            }
            _ if !self.may_list() && !self.process.analysis.hints_at_delete(line) => return None,
            _ => {}
        }
        let mut shell = self.process.child();
        shell.context.output_wanted = true;
        let output = shell.launch(Code::inline(Language::Bash, line)).output;
        Some(output.text.without_trailing(&['\n']).replace('\n', " "))
    }
}
