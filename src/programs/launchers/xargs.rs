//! `xargs`, and GNU `parallel` in its simplest forms.

use crate::effect::{Exit, Stream};
use crate::machine::Process;
use crate::machine::code::{Code, Language};
use crate::machine::gather::Gathered;
use crate::programs::escapes::{self, Escapes};
use crate::programs::options::{Parsed, Syntax};
use crate::programs::registry::{Call, acts_on_arguments};
use crate::world::environment::Tools;
use crate::world::mark::{Marked, UnknownId};

pub const SYNTAX: Syntax = Syntax {
    short: "adEIJLnPsRS",
    attached: "eil",
    long: &["arg-file", "delimiter", "max-args", "max-procs", "max-chars", "process-slot-var"],
    ..Syntax::FLAGS.up_to_operand().abbreviated(&[])
};

/// Could what a stage of a pipe reads decide what is lost? For `xargs wc -l` it could not, so the `find` before it
/// need not walk the disk. `None` is an argument whose text is not known yet.
pub fn acts_on_input<'a>(program: &str, arguments: impl Iterator<Item = Option<&'a str>>) -> bool {
    if program != "xargs" {
        return acts_on_arguments(program);
    }
    let words: Vec<String> =
        arguments.map(|word| word.map_or_else(|| UnknownId::TOO_MANY.text(), str::to_owned)).collect();
    let parsed = SYNTAX.parse(&words);
    let placeholder = parsed.value("IiJ", "replace").unwrap_or("{}");
    parsed.rest.first().is_some_and(|inner| inner.contains(placeholder) || acts_on_arguments(inner))
}

pub fn xargs(process: &mut Process, call: &Call) -> Exit {
    if call.asks_for_help() {
        return process.unknown_output("xargs", call.arguments);
    }
    let command = if call.rest.is_empty() { &["echo".to_owned()][..] } else { call.rest };
    let input = call.value("a", "arg-file").map_or_else(|| process.input(), |file| process.contents(file));
    let placeholder = call
        .has("Ii", "replace")
        .then(|| call.value("Ii", "replace").unwrap_or("{}"))
        .filter(|text| !text.is_empty())
        .filter(|_| !(is_replace_overruled(call) && process.analysis.either()));
    let mut batches = batches(&input, call, placeholder.is_some());
    // An unknown may be several items, so for `xargs sh -c 'rm "$2"'` it may stand at each later position too.
    let ends_at_unknown = |batch: &Vec<String>| {
        let end = batch.iter().position(|item| item.unknown().is_some())? + 1;
        batch
            .get(..end)
            .filter(|_| batch.iter().skip(end).any(|item| item.unknown().is_none()))
            .map(<[_]>::to_vec)
    };
    batches.extend(batches.iter().filter_map(ends_at_unknown).collect::<Vec<_>>());
    // It gives up at a quote that is not closed, as in `it's.txt`.
    let may_give_up =
        !call.has("0", "null") && !call.has("d", "delimiter") && input.text.marked().contains(['\'', '"']);
    // Given no items, GNU's runs the command once, and BSD's does not.
    let may_not_run = process.analysis.environment.tools == Tools::Bsd && batches.iter().all(Vec::is_empty);
    // With `-P` the runs come in any order, and with `-p` each may be declined.
    let in_doubt = may_give_up
        || may_not_run
        || !input.is_whole()
        || call.has("P", "max-procs")
        || call.has("p", "interactive");
    process.context.input = None;
    // BSD's `-J %` puts the items in place of the first `%`, or at the end if there is none.
    let mut around = command.splitn(2, |word| call.value("J", "") == Some(word));
    let (before, after) = (around.next().unwrap_or_default(), around.next().unwrap_or_default());
    let mut gathered = Gathered::default();
    for batch in &batches {
        let argv: Vec<String> = match placeholder {
            Some(placeholder) => {
                command.iter().map(|word| word.replace(placeholder, &batch.concat())).collect()
            }
            None => [before, batch, after].concat(),
        };
        if !process.analysis.spend_on_text(argv.iter().map(String::len).sum()) {
            break;
        }
        gathered.run(process, in_doubt, |process| process.spawn(&argv));
    }
    gathered.finish()
}

/// GNU's `xargs` forgets `-I` at a later `-L`, or `-n` of more than one, and adds the items at the end. BSD's does not.
fn is_replace_overruled(parsed: &Parsed) -> bool {
    let mut later = parsed.options.iter().rev().take_while(|(name, _)| !name.is("Ii", "replace"));
    later.any(|(name, count)| name.is("Ll", "max-lines") || name.is("n", "max-args") && *count != Some("1"))
}

/// The items for each run of the command.
fn batches(input: &Stream, parsed: &Parsed, replaces: bool) -> Vec<Vec<String>> {
    let delimiter =
        parsed.value("d", "delimiter").and_then(|text| escapes::decode(text, Escapes::C).0.chars().next());
    let delimiter = delimiter.or(parsed.has("0", "null").then_some('\0'));
    let mut lines: Vec<Vec<String>> = match delimiter {
        Some(delimiter) => input
            .text
            .pieces(delimiter)
            .map(|item| vec![item.strip_suffix(delimiter).unwrap_or(item).to_owned()])
            .collect(),
        None => input
            .text
            .lines()
            .map(|line| words(&escapes::up_to_nul(line), !replaces))
            .filter(|words| !words.is_empty())
            .collect(),
    };
    // `-E STOP` ends the input at that item.
    let end = parsed.value("Ee", "eof").filter(|_| delimiter.is_none() && input.is_whole());
    if let Some(last) = lines.iter().position(|line| line.iter().any(|item| Some(item.as_str()) == end)) {
        lines.truncate(last + 1);
        lines.iter_mut().for_each(|line| {
            line.truncate(line.iter().take_while(|item| Some(item.as_str()) != end).count())
        });
        lines.retain(|line| !line.is_empty());
    }
    // If the lines may come in another order, the quote in `it's.txt` may pair with a different one. So such lines are
    // also split as if they had no quotes.
    if !input.is_whole() && !replaces && delimiter.is_none() {
        let quoting = input.text.lines().filter(|line| line.contains(['\'', '"']));
        lines.extend(quoting.map(|line| line.split_whitespace().map(str::to_owned).collect()));
    }
    // An unknown may stand for several items, so it is given twice: `xargs mv` must find an unknown second operand too.
    lines.extend(input.text.unknown().filter(|_| !replaces).map(|id| vec![id.text()]));
    let count = |letters, long| {
        parsed
            .has(letters, long)
            .then(|| parsed.value(letters, long).and_then(|count| count.parse().ok()).unwrap_or(1).max(1))
    };
    match (replaces.then_some(1).or(count("Ll", "max-lines")), count("n", "max-args")) {
        _ if lines.is_empty() && !replaces && !parsed.has("r", "no-run-if-empty") => vec![Vec::new()],
        // `-s` cuts the list where a command line would grow too long, so any item may be the first.
        (None, None) if parsed.has("s", "max-chars") => {
            let items = lines.concat();
            items.iter().map(|item| vec![item.clone()]).chain([items.clone()]).collect()
        }
        (Some(per_run), _) => lines.chunks(per_run).map(<[_]>::concat).collect(),
        (None, per_run) => lines.concat().chunks(per_run.unwrap_or(usize::MAX)).map(<[_]>::to_vec).collect(),
    }
}

/// Blanks split a line unless quoted or escaped, which is how a name with a space becomes two wrong ones.
fn words(line: &str, splits: bool) -> Vec<String> {
    let mut words = Vec::new();
    let (mut word, mut quote): (Option<String>, _) = (None, None);
    let mut chars = line.trim_start().chars();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (None, '\'' | '"') => quote = Some(c),
            (None, ' ' | '\t') if splits => words.extend(word.take()),
            (None, '\\') => word.get_or_insert_default().extend(chars.next()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}

/// Each item makes one shell command line. Its other replacement strings are not followed.
pub fn parallel(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("jPnNLaIS", &["jobs", "max-args", "arg-file", "colsep", "joblog", "timeout"])
        .abbreviated(&[])
        .up_to_operand()
        .parse(arguments);
    if parsed.has("", "dry-run") {
        return process.unknown_output("parallel", arguments);
    }
    let mut sections = parsed.rest.split(|word| word == ":::");
    let command = sections.next().unwrap_or_default().join(" ");
    let listed: Vec<&String> = sections.flatten().collect();
    let input = if listed.is_empty() { process.input() } else { Stream::lines(listed) };
    let is_followed = !["{.}", "{/", "{1", "{2", "{=", "::::"].iter().any(|form| command.contains(form))
        && !parsed.has("aI", "colsep");
    let input = if is_followed {
        input
    } else {
        Stream::whole(process.unknown(crate::effect::Cause::Output("parallel".into())).text())
    };
    let mut gathered = Gathered::default();
    for item in input.records().map(|record| record.trim_end_matches(['\n', '\0'])) {
        let line = match command.as_str() {
            "" => item.to_owned(),
            _ if command.contains("{}") && is_followed => command.replace("{}", &escapes::quoted(item)),
            _ => format!("{command} {}", escapes::quoted(item)),
        };
        gathered
            .run(process, !input.is_whole(), |process| process.launch(Code::inline(Language::Bash, line)));
    }
    gathered.finish()
}
