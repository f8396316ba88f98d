//! Programs with subcommands, each described by a table of phrases.
//!
//! A phrase is a row of terms, and a comma separates two phrases. It fits if its words begin the operands, in any case.
//!
//! | Term | Fits |
//! |---|---|
//! | `rm\|remove` | either word |
//! | `s3://*` | a word that begins so |
//! | `..` | any number of words before the next |
//! | `-v\|--volumes` | if one of these options is given, anywhere, and not as `=false` |
//! | `!--keep` | if none of these options is given |

use super::conduct::unless_held_back;
use super::options::{Name, Parsed, Syntax};
use super::registry::Call;
use crate::effect::{Conduct, Exit, ResourceKind};
use crate::machine::Process;

/// With one of these, a subcommand that reports may also write a file or start a program.
const SIDE_EFFECTS: &str =
    "-w -toolexec -exec --web --log --log-file --fix --output-directory --post-renderer";

/// With one of these, nothing is sent or destroyed.
const REHEARSALS: &str = "--dry-run --dryrun --dry_run --dry --pretend --what-if --noop --simulate --preview-only \
    --generate-cli-skeleton --validate-only --dump-sql --help";

/// The value of an option whose name ends so says what the subcommand acts on.
const NAMING_OPTIONS: [&str; 9] =
    ["name", "-id", "-ids", "identifier", "bucket", "app", "database", "source", "target"];

/// How many operands are looked at.
const MAX_WORDS: usize = 32;

pub struct Tool {
    /// Options that take a value need not all be listed: a word after an unknown option may be passed over.
    pub options: Syntax,
    /// The first that fits decides. With none, what the program does is unknown.
    verbs: &'static [Verb],
}

pub struct Verb {
    phrases: &'static str,
    meaning: Meaning,
}

/// It is given the arguments after the subcommand.
type Model = fn(&mut Process, &[String]) -> Exit;

#[derive(Clone, Copy)]
enum Meaning {
    Does(Conduct),
    Destroys { kind: ResourceKind, disposable_with: &'static str },
    Runs(Model),
    By(fn(&Parsed) -> Conduct),
}

pub const fn tool(options: Syntax, verbs: &'static [Verb]) -> Tool {
    Tool { options, verbs }
}

/// It colours the band, and never stops the command.
pub const fn does(conduct: Conduct, phrases: &'static str) -> Verb {
    Verb { phrases, meaning: Meaning::Does(conduct) }
}

/// The guard asks first.
pub const fn destroys(kind: ResourceKind, phrases: &'static str) -> Verb {
    destroys_unless("", kind, phrases)
}

/// Like `destroys`, unless `setting` is in the environment or among the arguments: `RAILS_ENV=test`.
pub const fn destroys_unless(setting: &'static str, kind: ResourceKind, phrases: &'static str) -> Verb {
    Verb { phrases, meaning: Meaning::Destroys { kind, disposable_with: setting } }
}

pub const fn by(read: fn(&Parsed) -> Conduct, phrases: &'static str) -> Verb {
    Verb { phrases, meaning: Meaning::By(read) }
}

pub const fn runs(model: Model, phrases: &'static str) -> Verb {
    Verb { phrases, meaning: Meaning::Runs(model) }
}

/// Is the program only asked what it would do? kubectl's `--dry-run=none` is no rehearsal.
pub fn is_rehearsal(parsed: &Parsed) -> bool {
    let asks_for_help =
        parsed.operands.last() == Some(&"help") || parsed.options.last() == Some(&(Name::Short('h'), None));
    asks_for_help || given(parsed).any(|name| name.is_among(REHEARSALS))
}

/// The options, but for those that are switched off: `--force=false`.
fn given<'a>(parsed: &Parsed<'a>) -> impl Iterator<Item = Name<'a>> {
    let is_off = |value: &str| ["false", "none", "no", "0"].iter().any(|off| off.eq_ignore_ascii_case(value));
    parsed.options.iter().filter(move |(_, value)| !value.is_some_and(is_off)).map(|(name, _)| *name)
}

/// An operand.
struct Word<'a> {
    text: &'a str,
    /// The option just before it, of which it may really be the value.
    after: Option<&'a str>,
    /// The arguments that follow it.
    rest: &'a [String],
}

fn words<'a>(call: &Call<'a>) -> Vec<Word<'a>> {
    let arguments = call.arguments;
    let word = |text: &&'a str| {
        let at = arguments.iter().position(|argument| std::ptr::eq(argument.as_str(), *text))?;
        let (before, rest) = (arguments.get(..at)?.last(), arguments.get(at + 1..)?);
        let after =
            before.filter(|option| option.starts_with('-') && *option != "--" && !option.contains('='));
        Some(Word { text, after: after.map(String::as_str), rest })
    };
    // `cargo +nightly test`
    call.operands.iter().skip_while(|text| text.starts_with('+')).take(MAX_WORDS).filter_map(word).collect()
}

/// A phrase that fits.
#[derive(Default)]
struct Fit<'a> {
    /// The words and options that it asked for.
    terms: Vec<&'a str>,
    /// How many operands it took or passed over.
    length: usize,
    /// No word of it could be an option's value.
    is_certain: bool,
}

fn fit<'a>(phrase: &'static str, words: &[Word<'a>], parsed: &Parsed) -> Option<Fit<'a>> {
    let mut fit = Fit { is_certain: true, ..Fit::default() };
    let mut may_skip = false;
    for term in phrase.split_ascii_whitespace() {
        if term == ".." {
            may_skip = true;
        } else if let Some(options) = term.strip_prefix('!') {
            options.split('|').all(|option| !given(parsed).any(|name| name.is_among(option))).then_some(())?;
        } else if term.starts_with('-') {
            let is_given = |option: &&str| given(parsed).any(|name| parsed.is_among(name, option));
            fit.terms.push(term.split('|').find(is_given)?);
        } else {
            let rest = words.get(fit.length..)?;
            let at = rest
                .iter()
                .position(|word| is_one_of(term, word.text) || !may_skip && word.after.is_none())?;
            let word = rest.get(at).filter(|word| is_one_of(term, word.text))?;
            fit.is_certain &= at == 0 && (fit.length > 0 || word.after.is_none());
            fit.terms.push(word.text);
            (fit.length, may_skip) = (fit.length + at + 1, false);
        }
    }
    Some(fit)
}

fn is_one_of(term: &str, word: &str) -> bool {
    term.split('|').any(|wanted| match wanted.strip_suffix('*') {
        Some(start) => word.get(..start.len()).is_some_and(|begun| begun.eq_ignore_ascii_case(start)),
        None => word.eq_ignore_ascii_case(wanted),
    })
}

impl Tool {
    pub const fn has_models(&self) -> bool {
        let mut verbs = self.verbs;
        while let [verb, rest @ ..] = verbs {
            if matches!(verb.meaning, Meaning::Runs(_)) {
                return true;
            }
            verbs = rest;
        }
        false
    }

    fn find<'a>(&self, words: &[Word<'a>], parsed: &Parsed) -> Option<(Meaning, Fit<'a>)> {
        let fitting = |verb: &Verb| verb.phrases.split(',').find_map(|phrase| fit(phrase, words, parsed));
        self.verbs.iter().find_map(|verb| Some((verb.meaning, fitting(verb)?)))
    }

    /// Also records what it destroys. `None` if the subcommand has a model, which says what it does.
    pub fn conduct(&self, process: &Process, call: &Call) -> Option<Conduct> {
        use Conduct::{Changes, Destroys, Looks, Sends, Unknown};
        let (arguments, words) = (call.arguments, words(call));
        let Some((meaning, fit)) = self.find(&words, call) else { return Some(Unknown) };
        Some(match meaning {
            Meaning::Runs(_) => return None,
            Meaning::Destroys { .. } | Meaning::Does(Sends | Destroys) if is_rehearsal(call) => Changes,
            Meaning::Destroys { disposable_with, .. } if is_set(process, arguments, disposable_with) => {
                Changes
            }
            Meaning::Destroys { kind, .. } => {
                match name_in(words.get(fit.length..).unwrap_or_default(), call) {
                    Some(name) => process.destroy(kind, name),
                    None => {
                        process.destroy_unnamed(kind, [&[call.name], fit.terms.as_slice()].concat().join(" "))
                    }
                }
                Destroys
            }
            Meaning::Does(Looks) if !fit.is_certain || call.may_mention(SIDE_EFFECTS) => Unknown,
            Meaning::Does(conduct) => unless_held_back(conduct, arguments),
            Meaning::By(read) => unless_held_back(read(call), arguments),
        })
    }

    pub fn run(&self, process: &mut Process, call: &Call) -> Exit {
        let words = words(call);
        match self.find(&words, call) {
            Some((Meaning::Runs(model), fit)) => {
                let last = words.get(..fit.length).and_then(<[Word]>::last);
                model(process, last.map_or(call.arguments, |word| word.rest))
            }
            _ => process.opaque(call.name, call.arguments),
        }
    }
}

fn is_set(process: &Process, arguments: &[String], setting: &str) -> bool {
    setting.split_once('=').is_some_and(|(name, value)| {
        arguments.iter().any(|word| word == setting)
            || process.variable(name).is_some_and(|set| set == *value)
    })
}

/// What a subcommand acts on: the value of `--stack-name` and its like, or else the operands after it.
fn name_in(words: &[Word], parsed: &Parsed) -> Option<String> {
    let is_naming = |option: &str| NAMING_OPTIONS.iter().any(|end| option.ends_with(end));
    let is_switch = |option: &str| {
        ["-f", "-r", "-y", "-R", "-rf", "--force", "--yes", "--recursive", "--quiet", "--if-exists"]
            .contains(&option)
    };
    let values = parsed.options.iter().filter_map(|option| match option {
        (Name::Long(name), value) if is_naming(name) => *value,
        _ => None,
    });
    let operands =
        words.iter().filter(|word| word.after.is_none_or(|option| is_naming(option) || is_switch(option)));
    // The operands of `rake db:drop db:create` are more tasks.
    let is_a_name = |text: &&str| !text.contains('=') && !text.starts_with("db:");
    let names: Vec<&str> = operands.map(|word| word.text).chain(values).filter(is_a_name).collect();
    (!names.is_empty()).then(|| names.join(" "))
}
