//! What a script of SQL drops, empties or changes.

use super::text;
use crate::machine::Process;
use crate::syntax::sql::Token::{self, Command, End, Name, Sign, Text, Word};
use crate::syntax::sql::{Dialect, tokens};
use crate::world::mark::Marked;

/// Dropping one of these loses rows. An index, a view or a function can be made again from its definition.
const HOLDS_DATA: &str = "table database schema keyspace columnfamily owned";

/// After `ALTER TABLE t DROP`, these name something other than a column.
const NOT_COLUMNS: &str = "constraint index key primary foreign check default not identity expression trigger period system projection";

/// A statement that begins with one of these may name a drop or a delete without running it: `GRANT DELETE ON t`.
const ONLY_MENTIONS: &str = "grant revoke deny comment prepare show help describe desc";

const READS: &str = "select with values table pragma explain show describe desc begin commit end rollback";
const WRITES: &str = "insert update delete into";

/// A `DELETE` with one of these picks its rows.
const FILTERS: &str = "where limit top join";

/// How deep files may include files, and strings hold code.
const MAX_DEPTH: usize = 4;

#[derive(Default)]
pub struct Outcome {
    /// What is dropped or emptied: `table orders`.
    pub lost: Vec<String>,
    /// It may change something.
    pub changes: bool,
    /// The lines that are for the client itself, each split into words.
    pub commands: Vec<Vec<String>>,
}

/// Reads the scripts that one run of a client is given, in order.
pub struct Reader<'a> {
    process: &'a Process<'a>,
    dialect: Dialect,
    outcome: Outcome,
    /// What the script has made itself, in lower case.
    made: Vec<String>,
    /// How many losses came before the open transaction.
    committed: Option<usize>,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(process: &'a Process<'a>, dialect: Dialect) -> Self {
        Self { process, dialect, outcome: Outcome::default(), made: Vec::new(), committed: None, depth: 0 }
    }

    pub fn finish(self) -> Outcome {
        self.outcome
    }

    pub fn read(&mut self, script: &str) {
        if self.depth == MAX_DEPTH || !self.process.analysis.spend(8 + script.len() / 16) {
            return;
        }
        self.depth += 1;
        let (mut statement, mut body) = (Vec::new(), Body::default());
        for token in tokens(script, self.dialect).chain([End]) {
            match token {
                End | Command(_) if !body.is_open() => {
                    self.statement(&statement);
                    if let Command(line) = token {
                        self.command(line, &statement);
                    }
                    (statement, body) = Default::default();
                }
                _ => {
                    statement.push(token);
                    body.follow(&statement);
                }
            }
        }
        self.depth -= 1;
    }

    fn command(&mut self, line: &str, before: &[Token]) {
        let words = shlex::split(line.trim_start_matches('\\').trim_end_matches(';')).unwrap_or_default();
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            // psql runs each row of the query before it as a statement.
            ["gexec"] => self.read_strings(before),
            ["i" | "ir" | "include" | "." | ".read" | ":r", file] => {
                self.read(&text::of_file(self.process, file))
            }
            [source, file] if source.eq_ignore_ascii_case("source") => {
                self.read(&text::of_file(self.process, file))
            }
            _ => self.outcome.commands.push(words),
        }
    }

    /// Code that is put together from strings: `EXECUTE 'DROP TABLE ' || name`.
    fn read_strings(&mut self, statement: &[Token]) {
        let strings =
            statement.iter().filter_map(|token| if let Text(text) = token { Some(*text) } else { None });
        // A string that ends in a blank is followed by a name that is computed.
        let piece = |text: &str| [text, if text.ends_with(' ') { "… " } else { " " }].concat();
        self.read(&strings.map(piece).collect::<String>());
    }

    fn statement(&mut self, statement: &[Token]) {
        let Some((&first, rest)) = statement.split_first() else { return };
        let has = |keywords| rest.iter().any(|token| token.is(keywords));
        self.outcome.changes |=
            !first.is(READS) || has(WRITES) || first.is("pragma") && rest.contains(&Sign('='));
        match rest {
            _ if self.dialect == Dialect::Mongo => self.method_calls(statement),
            _ if first.is(ONLY_MENTIONS) || first.is("explain") && !has("analyze") => {}
            _ if first.is("create") => self.create(rest),
            _ if first.is("do") => self.read_strings(rest),
            [kind, rest @ ..] if first.is("alter") && kind.is("table") => self.alter_table(rest),
            // SQL Server needs no `;`, and `ALTER DATABASE app SET SINGLE_USER` often comes before its `DROP`.
            _ if first.is("alter") && self.dialect != Dialect::SqlServer => {}
            _ if first.is("commit end") => self.committed = None,
            _ if first.is("rollback") && !has("to") => {
                let kept = self.committed.take().unwrap_or(self.outcome.lost.len());
                self.outcome.lost.truncate(kept);
            }
            _ => {
                if first.is("begin start") {
                    self.committed.get_or_insert(self.outcome.lost.len());
                }
                self.search(statement);
            }
        }
    }

    /// A drop may stand inside a statement: after `IF EXISTS (...)`, or in `WITH gone AS (DELETE FROM t)`.
    fn search(&mut self, statement: &[Token]) {
        let mut rest = statement;
        while let Some((&token, after)) = rest.split_first() {
            let is_first = rest.len() == statement.len();
            match after {
                [kind, names @ ..] if token.is("drop") && kind.is(HOLDS_DATA) => {
                    self.lose_at_once(*kind, names)
                }
                // `TRUNCATE(1.5, 0)` is a function.
                [Word(_) | Name(_), ..]
                    if token.is("truncate")
                        && (is_first || after.first().is_some_and(|next| next.is("table"))) =>
                {
                    self.lose_at_once(Word("table"), after);
                }
                [next, ..] if token.is("delete") && (is_first || next.is("from")) && !is_filtered(after) => {
                    self.lose(Word("table"), after);
                }
                _ if token.is("execute exec") => return self.read_strings(after),
                _ => {}
            }
            rest = after;
        }
    }

    /// MySQL commits before and after a `DROP` or `TRUNCATE`, so no rollback brings it back.
    fn lose_at_once(&mut self, kind: Token, names: &[Token]) {
        self.lose(kind, names);
        if self.dialect == Dialect::MySql {
            self.committed = None;
        }
    }

    fn lose(&mut self, kind: Token, rest: &[Token]) {
        const MAX_NAMES: usize = 32;
        let Word(kind) = kind else { return };
        let mut next = Some(rest);
        while let Some(rest) = next.filter(|_| self.outcome.lost.len() < MAX_NAMES) {
            let (name, after) = name_at(rest);
            // SQL Server's temporary tables begin with `#`.
            if !self.made.contains(&name.to_lowercase()) && !name.starts_with('#') {
                self.outcome.lost.push(format!("{} {name}", kind.to_lowercase()).trim_end().to_owned());
            }
            next = after.strip_prefix(&[Sign(',')]);
        }
    }

    fn create(&mut self, rest: &[Token]) {
        const MAX_REMEMBERED: usize = 256;
        let Some(at) = rest.iter().take(4).position(|token| token.is(HOLDS_DATA)) else { return };
        let (before, after) = rest.split_at(at + 1);
        let has = |keywords| before.iter().any(|token| token.is(keywords));
        let may_have_existed = has("replace") || after.first().is_some_and(|token| token.is("if"));
        if (has("temp temporary") || !may_have_existed) && self.made.len() < MAX_REMEMBERED {
            self.made.push(name_at(after).0.to_lowercase());
        }
    }

    fn alter_table(&mut self, rest: &[Token]) {
        let (table, actions) = name_at(rest);
        let drops = |action: &[Token]| match action {
            [drop, next, ..] if drop.is("drop truncate") && !next.is(NOT_COLUMNS) => {
                Some(name_at(action.get(1..)?).0)
            }
            _ => None,
        };
        if let Some(column) = actions.split(|token| *token == Sign(',')).find_map(drops)
            && !self.made.contains(&table.to_lowercase())
        {
            self.outcome.lost.push(format!("column {table}.{column}"));
        }
    }

    /// `db.dropDatabase()`, `db.orders.drop()` and `db.orders.deleteMany({})`.
    fn method_calls(&mut self, statement: &[Token]) {
        for at in 0..statement.len() {
            let (before, call) = statement.split_at(at);
            let owner = || {
                before.iter().rev().find_map(|token| match token {
                    Word(name) | Text(name) => Some(*name),
                    _ => None,
                })
            };
            let lost = match call {
                [Sign('.'), Word("dropDatabase"), Sign('('), ..] => "database",
                [Sign('.'), Word("drop"), Sign('('), ..]
                | [Sign('.'), Word("deleteMany" | "remove"), Sign('('), Sign('{'), Sign('}'), ..]
                | [Sign('.'), Word("deleteMany"), Sign('('), Sign(')'), ..] => "collection",
                _ => continue,
            };
            self.outcome.lost.push(format!("{lost} {}", owner().unwrap_or_default()));
        }
    }
}

/// The dotted name that comes next, and what follows it.
fn name_at<'t, 'a>(mut rest: &'t [Token<'a>]) -> (String, &'t [Token<'a>]) {
    while let [keyword, after @ ..] = rest
        && keyword.is("if not exists only table from by column")
    {
        rest = after;
    }
    let mut name = String::new();
    loop {
        match rest {
            [Sign(sign @ ('.' | '#')), ..] => name.push(*sign),
            [Word(part) | Name(part), ..] if name.is_empty() || name.ends_with(['.', '#']) => name += part,
            _ => return (name, rest),
        }
        rest = rest.get(1..).unwrap_or_default();
    }
}

/// Does the `DELETE` that these tokens follow pick its rows? An unknown part after the table may be a `WHERE`.
fn is_filtered(rest: &[Token]) -> bool {
    if rest.first().is_some_and(|token| token.is("top")) {
        return true;
    }
    let mut depth = 0_usize;
    for token in name_at(rest).1 {
        match token {
            Sign('(') => depth += 1,
            Sign(')') if depth == 0 => break,
            Sign(')') => depth -= 1,
            Word(word) if depth == 0 && (token.is(FILTERS) || word.unknown().is_some()) => return true,
            _ if depth == 0 && token.is("delete select") => break,
            _ => {}
        }
    }
    false
}

/// The body of a trigger or a procedure that is being defined. A `;` in it ends no statement, and none of it runs now.
#[derive(Default)]
struct Body {
    is_routine: bool,
    depth: usize,
}

impl Body {
    fn is_open(&self) -> bool {
        self.depth > 0
    }

    /// `statement` has just grown by a token.
    fn follow(&mut self, statement: &[Token]) {
        let [first, .., last] = statement else { return };
        let follows_end = statement.iter().rev().nth(1).is_some_and(|token| token.is("end"));
        if !self.is_routine {
            self.is_routine =
                first.is("create") && statement.len() < 12 && last.is("trigger procedure function event");
        } else if last.is("end") {
            self.depth = self.depth.saturating_sub(1);
        } else if if follows_end { last.is("if loop while repeat") } else { last.is("begin case") } {
            // `END IF` closes what was not counted when it opened.
            self.depth += 1;
        }
    }
}
