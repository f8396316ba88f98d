//! `find`'s command line, in the spellings of GNU and BSD.

use crate::programs::options::is_among;
use crate::syntax::MAX_DEPTH;
use crate::world::mark::Marked;
use crate::world::pattern::{Dialect, Pattern};

use super::test::{Comparison, Test, Time};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Links {
    #[default]
    Never,
    AtStart,
    Always,
}

pub enum Expression<'a> {
    All(Vec<Self>),
    Any(Vec<Self>),
    /// `,`
    Each(Vec<Self>),
    Not(Box<Self>),
    Test(Test),
    Action(Action<'a>),
}

pub enum Action<'a> {
    /// A format in which `%p` is the path.
    Print(&'a str),
    Delete,
    Prune,
    Quit,
    /// The index of its entry in `Query::commands`.
    Run(usize),
}

pub struct Command<'a> {
    pub argv: &'a [String],
    /// `{} +`
    pub is_batched: bool,
    /// `-execdir`
    pub in_folder: bool,
}

#[derive(Default)]
pub struct Query<'a> {
    pub starts: Vec<&'a str>,
    pub links: Links,
    pub min_depth: usize,
    pub max_depth: Option<usize>,
    pub contents_first: bool,
    pub deletes: bool,
    /// `-fprint` and its kin.
    pub writes_list: bool,
    /// How every name that reaches an action ends: `.rs` after `-name '*.rs'`.
    pub ending: Option<&'a str>,
    pub commands: Vec<Command<'a>>,
    /// Some test picks files out by more than their type.
    pub is_selective: bool,
    /// It names no folder, or uses a word that only GNU's `find` knows.
    pub needs_gnu: bool,
    has_action: bool,
}

/// Tests that are not modelled, by how many values they take.
const UNMODELLED: [&str; 2] = [
    "-readable -writable -executable -nouser -nogroup -acl -sparse -xattr",
    "-perm -user -group -uid -gid -links -fstype -lname -ilname -anewer -cnewer -used -context -flags -Btime -Bmin \
     -Bnewer -xattrname",
];

/// Settings that change nothing that matters here.
const IGNORED: &str = "-xdev -mount -noleaf -warn -nowarn -ignore_readdir_race -noignore_readdir_race";

/// macOS's `find` lacks these, in some versions or in all.
const ONLY_GNU: &str = "-printf -fprint -fprint0 -fprintf -fls -regextype -daystart -xtype -readable -writable \
    -executable -used -context -warn -nowarn";

/// `None` if `find` would refuse it.
pub fn parse(arguments: &[String]) -> Option<(Query<'_>, Expression<'_>)> {
    let mut parser =
        Parser { rest: arguments, query: Query::default(), counts_days: false, has_extended_regex: false };
    parser.leading_options();
    while let Some(start) = parser.next_if(|word| !word.starts_with('-') && !matches!(word, "(" | "!")) {
        parser.query.starts.push(start);
    }
    if parser.query.starts.is_empty() {
        parser.query.starts.push(".");
        parser.query.needs_gnu = true;
    }
    let mut expression = parser.list(0)?;
    if arguments.iter().any(|word| matches!(word.as_str(), "-o" | "-or" | ",")) {
        parser.query.ending = None;
    }
    if !parser.query.has_action {
        expression = Expression::All(vec![expression, Expression::Action(Action::Print("%p\n"))]);
    }
    parser.rest.is_empty().then_some((parser.query, expression))
}

struct Parser<'a> {
    rest: &'a [String],
    query: Query<'a>,
    /// `-daystart` shifts every later time.
    counts_days: bool,
    /// `-E`, or a `-regextype` to the same effect.
    has_extended_regex: bool,
}

impl<'a> Parser<'a> {
    fn next_if(&mut self, wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let (first, rest) = self.rest.split_first().filter(|(first, _)| wanted(first))?;
        self.rest = rest;
        Some(first)
    }

    fn next(&mut self) -> Option<&'a str> {
        self.next_if(|_| true)
    }

    fn leading_options(&mut self) {
        let is_option = |word: &str| {
            word == "--"
                || word.starts_with("-O")
                || word.strip_prefix('-').is_some_and(|letters| {
                    !letters.is_empty() && letters.chars().all(|c| "HLPEXdsxDf".contains(c))
                })
        };
        while let Some(option) = self.next_if(is_option) {
            for letter in option.chars() {
                match letter {
                    'H' => self.query.links = Links::AtStart,
                    'L' => self.query.links = Links::Always,
                    'P' => self.query.links = Links::Never,
                    'd' => self.query.contents_first = true,
                    'E' => self.has_extended_regex = true,
                    'D' => drop(self.next()),
                    'f' => {
                        let start = self.next();
                        self.query.starts.extend(start);
                    }
                    _ => {}
                }
            }
        }
    }

    fn list(&mut self, depth: usize) -> Option<Expression<'a>> {
        let any = |parser: &mut Self| {
            parser.separated(&["-o", "-or"], |parser| parser.all(depth)).map(Expression::Any)
        };
        self.separated(&[","], any).map(Expression::Each)
    }

    fn separated(
        &mut self,
        separators: &[&str],
        mut item: impl FnMut(&mut Self) -> Option<Expression<'a>>,
    ) -> Option<Vec<Expression<'a>>> {
        let mut items = vec![item(self)?];
        while self.next_if(|word| separators.contains(&word)).is_some() {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn all(&mut self, depth: usize) -> Option<Expression<'a>> {
        let mut items = Vec::new();
        while let Some(word) = self.next_if(|word| !matches!(word, "-o" | "-or" | "," | ")")) {
            if !matches!(word, "-a" | "-and") {
                items.push(self.unary(word, depth)?);
            }
        }
        Some(Expression::All(items))
    }

    fn unary(&mut self, word: &'a str, depth: usize) -> Option<Expression<'a>> {
        self.query.needs_gnu |= is_among(ONLY_GNU, word);
        if word == "-name" && depth == 0 && !self.query.has_action {
            let ending = self.rest.first().and_then(|pattern| pattern.strip_prefix('*'));
            self.query.ending =
                ending.filter(|ending| ending.chars().all(|c| c == '.' || c.is_alphanumeric()));
        }
        match word {
            _ if depth > MAX_DEPTH => None,
            "!" | "-not" => {
                let next = self.next()?;
                Some(Expression::Not(Box::new(self.unary(next, depth + 1)?)))
            }
            "(" => self.list(depth + 1).filter(|_| self.next() == Some(")")),
            _ if let Some(action) = self.action(word)? => Some(Expression::Action(action)),
            _ if self.setting(word)? => Some(Expression::Test(Test::Constant(true))),
            _ => self.test(word).map(Expression::Test),
        }
    }

    /// `Some(None)` if the word is no action.
    fn action(&mut self, word: &str) -> Option<Option<Action<'a>>> {
        self.query.writes_list |= word.starts_with("-fprint") || word == "-fls";
        let action = match word {
            "-prune" => return Some(Some(Action::Prune)),
            "-quit" => return Some(Some(Action::Quit)),
            "-print" => Action::Print("%p\n"),
            "-print0" => Action::Print("%p\0"),
            "-printf" => Action::Print(self.next()?),
            "-ls" => Action::Print("%?\n"),
            "-fprint" | "-fprint0" | "-fls" => self.next().map(|_| Action::Print(""))?,
            "-fprintf" => self.next().and(self.next()).map(|_| Action::Print(""))?,
            "-delete" => {
                (self.query.deletes, self.query.contents_first) = (true, true);
                Action::Delete
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => self.command(word.ends_with("dir"))?,
            _ => return Some(None),
        };
        self.query.has_action = true;
        Some(Some(action))
    }

    fn command(&mut self, in_folder: bool) -> Option<Action<'a>> {
        let ends = |(index, word): (usize, &String)| {
            word == ";"
                || word == "+"
                    && self.rest.get(index.wrapping_sub(1)).is_some_and(|before| before.contains("{}"))
        };
        let (argv, rest) = self.rest.split_at(self.rest.iter().enumerate().position(ends)?);
        self.rest = rest;
        let is_batched = self.next()? == "+";
        self.query.commands.push(Command { argv, is_batched, in_folder });
        Some(Action::Run(self.query.commands.len() - 1))
    }

    /// Is the word a setting? A depth that is not known limits nothing.
    fn setting(&mut self, word: &str) -> Option<bool> {
        match word {
            "-maxdepth" => self.query.max_depth = self.next()?.parse().ok(),
            "-mindepth" => self.query.min_depth = self.next()?.parse().unwrap_or_default(),
            "-depth" if self.rest.first().is_some_and(|next| Comparison::parse(next).is_some()) => {
                return Some(false);
            }
            "-depth" | "-d" => self.query.contents_first = true,
            "-follow" => self.query.links = Links::Always,
            "-regextype" => {
                self.has_extended_regex = matches!(self.next()?, "posix-extended" | "posix-egrep" | "egrep")
            }
            "-daystart" => self.counts_days = true,
            _ => return Some(is_among(IGNORED, word)),
        }
        Some(true)
    }

    fn skip_unmodelled(&mut self, word: &str) -> bool {
        let values = UNMODELLED.iter().position(|tests| is_among(tests, word));
        self.rest = self.rest.get(values.unwrap_or(0)..).unwrap_or_default();
        values.is_some()
    }

    fn test(&mut self, word: &str) -> Option<Test> {
        self.query.is_selective |= word != "-type";
        let pattern = |text: &str| {
            text.unknown().is_none().then(|| {
                Pattern::new(text, Dialect { ignore_case: word.starts_with("-i"), ..Dialect::POSIX })
                    .with_open_holes()
            })
        };
        let test = match word {
            "-true" | "-false" => Some(Test::Constant(word == "-true")),
            "-empty" => Some(Test::Empty),
            "-name" | "-iname" => {
                self.next().map(|text| pattern(text).map(|pattern| Test::Name(pattern, text.has_hole())))?
            }
            "-path" | "-ipath" | "-wholename" | "-iwholename" => {
                self.next().map(|text| pattern(text).map(|pattern| Test::Path(pattern, text.has_hole())))?
            }
            "-type" => Some(self.next()?)
                .filter(|letters| letters.is_exact())
                .map(|letters| Test::Type(letters.to_owned())),
            "-xtype" => (self.next()? == "l" && self.query.links == Links::Never).then_some(Test::BrokenLink),
            "-depth" => Comparison::parse(self.next()?).map(|(comparison, _)| Test::Depth(comparison)),
            "-size" => Test::size(self.next()?),
            "-regex" | "-iregex" => Test::regex(self.next()?, self.has_extended_regex, word == "-iregex"),
            "-inum" => Comparison::parse(self.next()?).map(|(comparison, _)| Test::Inode(comparison)),
            "-samefile" => Some(Test::Same(self.next()?.to_owned())),
            "-newermt" => Test::since(self.next()?),
            "-mtime" | "-mmin" | "-ctime" | "-cmin" | "-atime" | "-amin" => {
                let time = match word.get(..2) {
                    Some("-m") => Time::Modified,
                    Some("-a") => Time::Accessed,
                    _ => Time::Changed,
                };
                Test::age(time, word.ends_with("min"), self.next()?).filter(|_| !self.counts_days)
            }
            "-newer" | "-mnewer" => Some(Test::Newer(self.next()?.to_owned())),
            _ if word.starts_with("-newer") => self.next().map(|_| None)?,
            _ if word.unknown().is_some() || self.skip_unmodelled(word) => None,
            _ => return None,
        };
        Some(test.unwrap_or(Test::Unmodelled))
    }
}
