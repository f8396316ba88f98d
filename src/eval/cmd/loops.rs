//! `for`.

use super::Evaluator;
use super::conditions::number;
use super::state::State;
use super::words::{first_word, unquoted, words};
use crate::effect::{Cause, Join, Site, Status};
use crate::eval::flow::{Fixpoint, Flow, Turn};
use crate::machine::Process;
use crate::machine::code::{Code, Language};
use crate::syntax::cmd::ast::{For, Node, Over};
use crate::world::mark::{Hole, Marked, UnknownId};
use crate::world::spelling::wildcard::{has_wildcard, is_everything};
use crate::world::spelling::{split_last_name, with_name};

/// A longer count is run for any number instead.
const MAX_COUNTED: usize = 4096;

/// `for /f` can split a line into this many variables.
const MAX_TOKENS: usize = 32;

/// A value of the loop's variable.
enum Item {
    Once(String),
    /// A file that may not be there.
    Perhaps(String),
    /// It stands for any number of values.
    Several(String),
}

impl Evaluator<'_> {
    pub(super) fn repetition(&mut self, repetition: &For, mut state: State, site: &Site) -> Flow<State> {
        let set = self.resolve(&mut state, &repetition.set.value, site);
        let (items, variables) = match &repetition.over {
            Over::Names { folders, root } => {
                let root = root.as_ref().map(|root| unquoted(&self.resolve(&mut state, &root.value, site)));
                let process = self.process(&mut state, site);
                (words(&set).flat_map(|word| names(&process, word, *folders, root.as_deref())).collect(), 1)
            }
            Over::Numbers => {
                let any = || vec![Item::Several(self.analysis.hole(site, Hole::Number, 0).into())];
                (numbers(&set).unwrap_or_else(any), 1)
            }
            Over::Lines { options } => {
                let options = unquoted(&options.value).to_ascii_lowercase();
                let mut process = self.process(&mut state, &self.frame.site(repetition.set.span));
                (vec![Item::Several(line(&mut process, set.trim(), &options).text())], token_count(&options))
            }
        };
        let variables: Vec<char> = (repetition.variable..).take(variables).collect();
        let end =
            items.iter().try_fold(state, |state, item| self.item(item, &variables, &repetition.body, state));
        end.map_or(Flow::NONE, |state| Flow::new(state, Status::Either))
    }

    /// `None` if every way leaves the loop.
    fn item(&mut self, item: &Item, variables: &[char], body: &Node, state: State) -> Option<State> {
        let (Item::Once(value) | Item::Perhaps(value) | Item::Several(value)) = item;
        let outer = self.frame.bindings.len();
        self.frame.bindings.extend(variables.iter().map(|&variable| (variable, value.clone())));
        let analysis = self.analysis;
        let mut turn = |state| self.node(body, state).merged().map(|(state, _)| state);
        let after = match item {
            Item::Once(_) => turn(state),
            Item::Perhaps(_) => turn(state.clone()).join(Some(state)),
            Item::Several(_) => {
                let mut fixpoint = Fixpoint::default();
                let next = |before: &State| {
                    fixpoint.next(analysis, before.clone(), turn(before.clone())?, Turn::InDoubt)
                };
                std::iter::successors(Some(state), next).reduce(Join::join)
            }
        };
        self.frame.bindings.truncate(outer);
        after
    }
}

/// A word with no wildcard is a value whether or not a file has that name.
fn names(process: &Process, word: &str, folders: bool, root: Option<&str>) -> Vec<Item> {
    let pattern = unquoted(word);
    let is_wildcard = has_wildcard(&pattern);
    let path = match root {
        None if word.unknown().is_some() => return vec![Item::Several(word.to_owned())],
        None if !is_wildcard => return vec![Item::Once(word.to_owned())],
        None => pattern.clone(),
        Some(root) => {
            let root = process.absolute(if root.is_empty() { "." } else { root });
            with_name(&root, if is_wildcard { &pattern } else { "*" })
        }
    };
    let searched = match process.search(&path, root.is_some()) {
        Ok(searched) => searched,
        Err(id) => return vec![Item::Several(id.text())],
    };
    if !is_wildcard {
        return searched.iter().map(|folder| Item::Once([&folder.prefix, word].concat())).collect();
    }
    let mut items = Vec::new();
    for folder in &searched {
        let wanted = folder.matches.iter().filter(|entry| process.leads_to_folder(entry) == folders);
        if is_everything(split_last_name(&path).1) {
            process.note_sweep(&folder.entry, wanted.clone());
        }
        items.extend(wanted.map(|entry| match process.view().is_some_and(|view| view.is_certain(entry)) {
            true => Item::Once(folder.path_of(entry)),
            false => Item::Perhaps(folder.path_of(entry)),
        }));
    }
    items
}

fn numbers(set: &str) -> Option<Vec<Item>> {
    let mut given = words(set).map(number).chain(std::iter::repeat(Some(0)));
    let (start, step, end) = (given.next()??, given.next()??, given.next()??);
    let counted = std::iter::successors(Some(start), |value| value.checked_add(step));
    let within = counted.take_while(|&value| if step < 0 { value >= end } else { value <= end });
    let items: Vec<Item> = within.take(MAX_COUNTED + 1).map(|value| Item::Once(value.to_string())).collect();
    (items.len() <= MAX_COUNTED).then_some(items)
}

/// What `for /f` reads is never followed, but a command that it reads from is run.
fn line(process: &mut Process, set: &str, options: &str) -> UnknownId {
    let quote = if options.contains("usebackq") { '`' } else { '\'' };
    let cause = match set.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)) {
        Some(command) => {
            process.context.output_wanted = false;
            process.launch(Code::inline(Language::Cmd, command));
            Cause::Output(unquoted(first_word(command).0).into())
        }
        None if set.starts_with(if quote == '`' { '\'' } else { '"' }) => Cause::Expression,
        None => Cause::Contents(unquoted(set).into()),
    };
    set.unknown().unwrap_or_else(|| process.analysis.unknown_from(&process.context.site, cause, [set]))
}

/// `tokens=1,3-4*` fills four variables.
fn token_count(options: &str) -> usize {
    let Some((_, rest)) = options.split_once("tokens=") else { return 1 };
    let list = rest.split(|c: char| !c.is_ascii_digit() && !",-*".contains(c)).next().unwrap_or_default();
    let width = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(usize::from(last.parse::<u8>().ok()?.checked_sub(first.parse().ok()?)?) + 1)
    };
    let numbered: usize = list.trim_end_matches('*').split(',').filter_map(width).sum();
    (numbered + usize::from(list.ends_with('*'))).clamp(1, MAX_TOKENS)
}
