//! Reading a script line by line, and jumping about in it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::expand::Expanded;
use super::state::{List, State};
use super::words::first_word;
use super::{Evaluator, Step};
use crate::effect::{Site, Source, Status};
use crate::eval::flow::{Fixpoint, Flow, Turn};
use crate::machine::Analysis;
use crate::syntax::cmd::ast::Line;
use crate::syntax::cmd::{DELIMITERS, parse_line};
use crate::syntax::{ParseError, Span};
use crate::world::mark::Marked;

pub struct Script {
    pub source: Rc<Source>,
    /// A batch file has parameters and writes `%%f`. A command line has neither.
    pub is_batch: bool,
    /// Where the lines with each label start, in order.
    labels: HashMap<String, Vec<usize>>,
    /// On a command line, `%a%b` is two loop variables if there is a loop over `%a`.
    loop_variables: HashSet<char>,
}

/// One run of a script, or one `call :label` in it.
pub struct Frame {
    pub script: Rc<Script>,
    /// The file's path and the arguments, before any `shift`.
    pub given: List,
    /// The variables of the loops that are running, the innermost last.
    pub bindings: Vec<(char, String)>,
    /// The ways that have come to the end, or to `exit /b`.
    pub returned: Flow<State>,
    /// The ways that wait at the start of a line. The earliest line runs first, so that ways meet again.
    pub waiting: BTreeMap<usize, Flow<State>>,
    /// For each label that was jumped back to, the state of the last jump.
    loops: BTreeMap<usize, (Fixpoint, State)>,
    line: Expanded,
    next_line: usize,
}

impl Script {
    pub fn new(source: &Rc<Source>, is_batch: bool) -> Rc<Self> {
        let mut labels: HashMap<String, Vec<usize>> = HashMap::new();
        let mut start = 0;
        for line in source.text.split_inclusive('\n') {
            if let Some(label) = line.trim_start_matches(DELIMITERS).trim_start_matches('@').strip_prefix(':')
            {
                labels.entry(label_name(label)).or_default().push(start);
            }
            start += line.len();
        }
        let declared = |after_percent: &str| {
            let (name, rest) = first_word(after_percent);
            name.parse::<char>().ok().filter(|_| first_word(rest).0.eq_ignore_ascii_case("in"))
        };
        let loop_variables = source.text.split('%').filter(|_| !is_batch).filter_map(declared).collect();
        Rc::new(Self { source: Rc::clone(source), is_batch, labels, loop_variables })
    }

    pub fn starts_with_loop_variable(&self, text: &str) -> bool {
        let mut chars = text.chars();
        chars.next().is_some_and(|first| self.loop_variables.contains(&first))
            && !chars.next().is_some_and(char::is_alphanumeric)
    }
}

fn label_name(text: &str) -> String {
    let name = first_word(text).0;
    name.split([':', '+', '&', '|', '<', '>']).next().unwrap_or(name).to_lowercase()
}

impl Frame {
    pub fn new(script: Rc<Script>, given: List) -> Self {
        let (bindings, waiting, loops, line) = Default::default();
        Self { script, given, bindings, returned: Flow::NONE, waiting, loops, line, next_line: 0 }
    }

    /// For a span of the line that is running.
    pub fn site(&self, span: Span) -> Site {
        Site::new(&self.script.source, self.line.in_source(span))
    }

    /// The lines that a label may mean. cmd searches forwards, and then from the top.
    pub fn find_label(&self, text: &str) -> Vec<usize> {
        let name = label_name(text.trim_start_matches(DELIMITERS).trim_start_matches(':'));
        if !name.is_exact() {
            let mut all: Vec<usize> = self.script.labels.values().flatten().copied().collect();
            all.sort_unstable();
            return all;
        }
        let starts = self.script.labels.get(&name).map_or(&[][..], Vec::as_slice);
        let ahead = starts.get(starts.partition_point(|&start| start < self.next_line));
        ahead.or(starts.first()).into_iter().copied().collect()
    }

    fn wait_at(&mut self, start: usize, flow: Flow<State>) {
        if flow.status().is_some() {
            self.waiting.entry(start).or_insert(Flow::NONE).absorb(flow);
        }
    }

    fn jump(&mut self, analysis: &Analysis, start: usize, mut state: State) {
        if start < self.next_line {
            // The loops inside this one start afresh.
            self.loops.split_off(&(start + 1));
            let turn = if self.waiting.is_empty() && self.returned.status().is_none() {
                Turn::Certain
            } else {
                Turn::MayHaveLeft
            };
            if let Some((fixpoint, last)) = self.loops.get_mut(&start) {
                let Some(next) = fixpoint.next(analysis, last.clone(), state, turn) else { return };
                state = next;
                *last = state.clone();
            } else {
                self.loops.insert(start, (Fixpoint::default(), state.clone()));
            }
        }
        self.wait_at(start, Flow::new(state, Status::Success));
    }
}

impl Evaluator<'_> {
    /// Runs the frame's script from the line at `start` until every way has left it.
    pub(super) fn run_from(&mut self, start: usize, state: State) -> Flow<State> {
        let (analysis, source) = (self.analysis, Rc::clone(&self.frame.script.source));
        self.frame.wait_at(start, Flow::new(state, Status::Success));
        while let Some((start, flow)) = self.frame.waiting.pop_first().filter(|_| analysis.spend(1)) {
            let Some(line) = source.text.get(start..).and_then(|rest| rest.lines().next()) else {
                self.frame.returned.absorb(flow);
                continue;
            };
            for state in ways_into(flow, line) {
                analysis.each_way(|| self.run_line(start, state.clone()));
            }
        }
        std::mem::replace(&mut self.frame.returned, Flow::NONE)
    }

    fn run_line(&mut self, start: usize, mut state: State) {
        let source = Rc::clone(&self.frame.script.source);
        let (expanded, parsed) = self.read_line(start, &mut state);
        let line = match parsed {
            Ok(line) => line,
            Err(error) => {
                let process = &mut self.process(&mut state, &Site::whole(&source));
                let exit = crate::eval::reject(process, &source, error.into());
                return self.frame.returned.absorb(Flow::new(state, exit.status));
            }
        };
        let next = line.next.map_or(source.text.len(), |next| expanded.in_source(Span::new(0, next)).end);
        self.frame.line = expanded;
        self.frame.next_line = next;
        let flow = match &line.node {
            Some(node) => self.node(node, state),
            None => Flow::new(state, Status::Success),
        };
        self.frame.wait_at(next, flow);
    }

    /// Takes twice as many lines each time that a bracket is still open, which keeps a long block linear.
    fn read_line(&self, start: usize, state: &mut State) -> (Expanded, Result<Line, ParseError>) {
        const STEPS_PER_PARSE: usize = 32;
        let rest = self.frame.script.source.text.get(start..).unwrap_or_default();
        let mut lines = rest.split_inclusive('\n').peekable();
        let mut expanded = Expanded::starting_at(start);
        let mut count = 1;
        loop {
            lines.by_ref().take(count).for_each(|line| self.expand_line(state, line, &mut expanded));
            let parsed = parse_line(&expanded.text);
            let is_open = match &parsed {
                Ok(line) => line.next.is_none(),
                Err(error) => matches!(error, ParseError::Syntax(at) if at.start == expanded.text.len()),
            };
            let may_go_on = self.analysis.spend(STEPS_PER_PARSE + expanded.text.len() / 4);
            if !(is_open && may_go_on && lines.peek().is_some()) {
                return (expanded, parsed);
            }
            count *= 2;
        }
    }

    pub(super) fn goto(&mut self, state: State, step: Step) -> Flow<State> {
        let starts = self.frame.find_label(step.tail);
        if starts.is_empty() && !self.frame.script.is_batch {
            return Flow::new(state, Status::Either);
        }
        self.analysis.spend(starts.len());
        // `:eof` and a label that is missing both end the file.
        if starts.is_empty() || !step.tail.is_exact() {
            self.frame.returned.absorb(Flow::new(state.clone(), Status::Either));
        }
        starts.into_iter().for_each(|start| self.frame.jump(self.analysis, start, state.clone()));
        Flow::NONE
    }
}

/// Success and failure stay apart only for a command that asks which it was.
pub fn ways_into(flow: Flow<State>, command: &str) -> Vec<State> {
    const ASKS: &[u8] = b"errorlevel";
    if command.as_bytes().windows(ASKS.len()).any(|window| window.eq_ignore_ascii_case(ASKS)) {
        flow.succeeded.into_iter().chain(flow.failed).collect()
    } else {
        flow.merged().into_iter().map(|(state, _)| state).collect()
    }
}
