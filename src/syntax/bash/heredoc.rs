//! Heredocs. A body is read at the line break after its operator, and put into the tree once that is built.

use std::borrow::Cow;
use std::mem;
use std::ops::Range;
use std::rc::Rc;

use super::ast::{Command, CommandKind, List, Part, PartKind, RedirectOperator, Word};
use super::excerpt::Excerpt;
use super::input::{Input, Parsed, Reader};
use super::zsh::ast::Compound;
use super::{lexer, word};

/// Each substitution has heredocs of its own: a line break within it starts no body from outside.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Script,
    Substitution,
}

#[derive(Default)]
pub struct Heredocs {
    scope: Scope,
    awaited: Vec<Header>,
    bodies: Vec<Word>,
    /// Lines ahead that were already read, as the bodies of a substitution that closed before them.
    taken: Option<Range<usize>>,
}

struct Header {
    delimiter: String,
    quoted: bool,
    strips_tabs: bool,
}

/// Runs a rule, and gives the heredocs of its list their bodies.
pub fn scoped(input: &mut Input, scope: Scope, rule: fn(&mut Input) -> Parsed<List>) -> Parsed<List> {
    let heredocs = &mut input.state().heredocs;
    let inner = Heredocs { scope, taken: heredocs.taken.take(), ..Heredocs::default() };
    let outer = mem::replace(heredocs, inner);
    let mut list = rule(input)?;
    read_ahead(input)?;
    let heredocs = &mut input.state().heredocs;
    let taken = heredocs.taken.take();
    let bodies = mem::replace(heredocs, Heredocs { taken, ..outer }).bodies;
    if !bodies.is_empty() {
        fill_list(&mut list, &mut bodies.into_iter());
    }
    Ok(list)
}

/// Reads the delimiter after `<<`. The word that it gives stands in for the body.
pub fn announce(input: &mut Input, strips_tabs: bool) -> Parsed<Word> {
    let start = input.lexeme().start;
    let word = word::word(input)?;
    let written = input.source(start);
    input.state().spend_lookahead(written.len())?;
    let written = lexer::joined(written);
    let header =
        Header { delimiter: unquote(&written), quoted: written.contains(['\'', '"', '\\']), strips_tabs };
    input.state().heredocs.awaited.push(header);
    Ok(word)
}

/// A delimiter loses its quotes, and is not expanded.
fn unquote(written: &str) -> String {
    let mut delimiter = String::new();
    let mut open = None;
    let mut chars = written.chars().peekable();
    while let Some(c) = chars.next() {
        match (open, c, chars.peek()) {
            (None, '$', Some('\'' | '"')) => {}
            (None, '\'' | '"', _) => open = Some(c),
            (Some(quote), _, _) if c == quote => open = None,
            (None, '\\', _) | (Some('"'), '\\', Some('$' | '`' | '"' | '\\')) => {
                delimiter.extend(chars.next())
            }
            _ => delimiter.push(c),
        }
    }
    delimiter
}

/// Consumes the bodies that start here, after a line break.
pub fn read_bodies(input: &mut Input) -> Parsed<()> {
    let at = input.at();
    let start =
        input.state().heredocs.taken.take().filter(|taken| taken.start == at).map_or(at, |taken| taken.end);
    let end = bodies_from(input, start)?;
    input.advance_to(end);
    Ok(())
}

/// At the end of a scope, bodies that are still awaited start on the next line.
fn read_ahead(input: &mut Input) -> Parsed<()> {
    if input.state().heredocs.awaited.is_empty() {
        return Ok(());
    }
    let at = input.at();
    let taken = input.state().heredocs.taken.take().filter(|taken| taken.start >= at).unwrap_or_else(|| {
        let next_line = line_after(input.text(), at);
        next_line..next_line
    });
    let end = bodies_from(input, taken.end)?;
    input.state().heredocs.taken = Some(taken.start..end);
    Ok(())
}

/// Reads every awaited body, and gives the offset after the last.
fn bodies_from(input: &mut Input, mut at: usize) -> Parsed<usize> {
    for header in mem::take(&mut input.state().heredocs.awaited) {
        let extent = header.extent(input.text(), at, input.state().heredocs.scope);
        let span = input.state().span(at, extent.end);
        let excerpt = Excerpt::new(input.state(), at..extent.end, &extent.tabs);
        let kind = if header.quoted {
            PartKind::Quoted(excerpt.text.into_owned())
        } else {
            let parts = excerpt.parse(input.state(), word::heredoc_body)?;
            parts.map_or(PartKind::Invalid, PartKind::DoubleQuoted)
        };
        input.state().heredocs.bodies.push(Word { parts: vec![Part { kind, span }], span });
        at = extent.resume;
    }
    Ok(at)
}

struct Extent {
    end: usize,
    /// Where commands go on.
    resume: usize,
    /// The indentation that `<<-` strips.
    tabs: Vec<Range<usize>>,
}

impl Header {
    /// Finds the end of the body at `start`. Without its delimiter, a body runs to the end of the text.
    fn extent(&self, text: &str, mut start: usize, scope: Scope) -> Extent {
        let mut tabs = Vec::new();
        while start < text.len() {
            let next = self.logical_line_after(text, start);
            let whole = text.get(start..next).unwrap_or_default();
            let stripped = if self.strips_tabs { whole.trim_start_matches('\t') } else { whole };
            let indent = start..next - stripped.len();
            let line = if self.quoted { Cow::Borrowed(stripped) } else { lexer::joined(stripped) };
            match line.strip_prefix(&self.delimiter) {
                Some("" | "\n") => return Extent { end: start, resume: next, tabs },
                // Bash lets the `)` of a substitution share the delimiter's line.
                Some(rest)
                    if scope == Scope::Substitution && rest.contains(')') && stripped.ends_with(rest) =>
                {
                    return Extent { end: start, resume: next - rest.len(), tabs };
                }
                _ => {}
            }
            if !indent.is_empty() {
                tabs.push(indent);
            }
            start = next;
        }
        Extent { end: start, resume: start, tabs }
    }

    fn logical_line_after(&self, text: &str, start: usize) -> usize {
        if self.quoted {
            return line_after(text, start);
        }
        word::unescaped(lexer::tail(text, start), b'\n').map_or(text.len(), |length| start + length + 1)
    }
}

fn line_after(text: &str, start: usize) -> usize {
    lexer::tail(text, start).find('\n').map_or(text.len(), |length| start + length + 1)
}

type Bodies = std::vec::IntoIter<Word>;

/// Visits heredocs in the order they were written. Those within words have a scope of their own.
fn fill_list(list: &mut List, bodies: &mut Bodies) {
    for statement in &mut list.statements {
        let rest = statement.rest.iter_mut().map(|(_, pipeline)| pipeline);
        for pipeline in std::iter::once(&mut statement.first).chain(rest) {
            pipeline.commands.iter_mut().for_each(|command| fill_command(command, bodies));
        }
    }
}

fn fill_command(command: &mut Command, bodies: &mut Bodies) {
    match &mut command.kind {
        CommandKind::Simple(_) | CommandKind::Arithmetic(_) | CommandKind::Test(_) => {}
        CommandKind::Group(body)
        | CommandKind::Subshell(body)
        | CommandKind::For { body, .. }
        | CommandKind::Select { body, .. }
        | CommandKind::ArithmeticFor { body, .. } => fill_list(body, bodies),
        CommandKind::If { branches, otherwise } => {
            let lists = branches.iter_mut().flat_map(|branch| [&mut branch.condition, &mut branch.body]);
            lists.chain(otherwise).for_each(|list| fill_list(list, bodies));
        }
        CommandKind::While { branch, .. } => {
            fill_list(&mut branch.condition, bodies);
            fill_list(&mut branch.body, bodies);
        }
        CommandKind::Case { arms, .. } => arms.iter_mut().for_each(|arm| fill_list(&mut arm.body, bodies)),
        CommandKind::Function { body, .. } => fill_command(Rc::make_mut(body), bodies),
        CommandKind::Coproc(body) => fill_command(body, bodies),
        CommandKind::Zsh(Compound::ForSeveral { body, .. } | Compound::Repeat { body, .. }) => {
            fill_list(body, bodies)
        }
        CommandKind::Zsh(Compound::Always { body, cleanup }) => {
            fill_list(body, bodies);
            fill_list(cleanup, bodies);
        }
        CommandKind::Zsh(Compound::Anonymous { body, .. }) => fill_command(Rc::make_mut(body), bodies),
    }
    let heredocs =
        command.redirects.iter_mut().filter(|redirect| redirect.operator == RedirectOperator::Heredoc);
    for (redirect, body) in heredocs.zip(bodies) {
        redirect.target = body;
    }
}
