//! Programs that pass their input on. What a filter lets through is not worked out: all of it may be.

use crate::effect::{Exit, Extent, Join, Status, Stream};
use crate::machine::Process;
use crate::programs::escapes::{self, Escapes};
use crate::programs::file_use::{self, output};
use crate::programs::options::Syntax;
use crate::programs::registry::Call;
use crate::world::mark::Marked;

pub const CUT: Syntax = Syntax::new("bcdf", &["bytes", "characters", "delimiter", "fields"]).abbreviated(&[]);
pub const GREP: Syntax =
    Syntax::new("efmABCdD", &["regexp", "file", "max-count", "include", "exclude", "exclude-dir", "label"])
        .abbreviated(&[]);
pub const HEAD: Syntax = Syntax::new("cns", &["bytes", "lines", "pid", "sleep-interval"]).abbreviated(&[]);
pub const SHUF: Syntax = Syntax::new("ino", &["input-range", "head-count", "output"]).abbreviated(&[]);
pub const SORT: Syntax =
    Syntax::new("ktoST", &["key", "field-separator", "output", "sort", "buffer-size", "parallel"])
        .abbreviated(&[]);
pub const UNIQ: Syntax = Syntax::new("fsw", &["skip-fields", "skip-chars", "check-chars"]).abbreviated(&[]);

pub fn cat(process: &mut Process, call: &Call) -> Exit {
    if !process.context.output_wanted || !call.has_only("su", &[]) {
        return process.unknown_output("cat", call.arguments);
    }
    if call.operands.is_empty() {
        return Exit::printing(process.input());
    }
    let streams =
        call.operands.iter().map(|path| if *path == "-" { process.input() } else { process.contents(path) });
    let concatenated = streams.reduce(|first, second| match first.is_whole() && second.is_whole() {
        true if process.analysis.spend_on_text(first.text.size() + second.text.size()) => {
            Stream::whole([first.text.marked(), second.text.marked()].concat())
        }
        true => first,
        false => first.join(second).with_extent(Extent::ANY_PART),
    });
    // The row's `Filter` says which files are being read, so the list here is dropped.
    Exit {
        status: Status::Either,
        output: Stream { reading: Vec::new(), ..concatenated.unwrap_or_default() },
    }
}

/// Passes on part of standard input, or of one file.
fn filter(process: &Process, files: &[&str], extent: Extent, call: &Call) -> Exit {
    let input = match files {
        _ if !process.context.output_wanted => return Status::Either.into(),
        [] | ["-"] => process.input(),
        [file] => process.contents(file),
        _ => return process.unknown_output(call.name, call.arguments),
    };
    let extent = match extent {
        Extent::Part { may_be_empty, several } => Extent::Part {
            may_be_empty: may_be_empty || input.extent.may_be_empty() || input.text.is_empty(),
            several: several && input.may_have_several_records(),
        },
        Extent::Whole => input.extent,
    };
    // Each of these ends an unfinished last line.
    let is_finished = input.text.is_empty()
        || input.text.marked().ends_with(['\n', '\0'])
        || input.text.unknown().is_some();
    Exit {
        status: Status::Either,
        output: if is_finished { input } else { Stream::line(input.text.marked()) }.with_extent(extent),
    }
}

pub fn grep(process: &mut Process, call: &Call) -> Exit {
    if call.has("q", "quiet") {
        return Status::Either.into();
    }
    let keeps_lines = "-v -i -z -Z -E -F -G -P -e -f -w -x -m -s -a -I --invert-match --ignore-case --color \
        --extended-regexp --fixed-strings --regexp --file --null-data --line-regexp --word-regexp --max-count";
    if call.is_within(keeps_lines) {
        filter(process, &file_use::filter::GREP.files(call), Extent::ANY_PART, call)
    } else {
        process.unknown_output("grep", call.arguments)
    }
}

pub fn sort(process: &mut Process, call: &Call) -> Exit {
    if let Some(file) = call.value("o", "output") {
        output::write(process, file, call.arguments);
        return Status::Either.into();
    }
    filter(process, &call.operands, Extent::REORDERED, call)
}

/// `uniq`, `tac` and `shuf`.
pub fn reorder(process: &mut Process, call: &Call) -> Exit {
    match call.has_only("nfswzdDu", &[]) {
        true => filter(
            process,
            &call.operands,
            if call.has("dDu", "") { Extent::ANY_PART } else { Extent::REORDERED },
            call,
        ),
        false => process.unknown_output(call.name, call.arguments),
    }
}

/// `head` and `tail`.
pub fn cut_lines(process: &mut Process, call: &Call) -> Exit {
    if call.has("c", "bytes") {
        return process.unknown_output(call.name, call.arguments);
    }
    let (old_style, files): (Vec<&str>, Vec<&str>) =
        call.operands.iter().partition(|operand| operand.starts_with('+'));
    let short = || {
        call.arguments
            .iter()
            .find_map(|argument| argument.strip_prefix('-').filter(|digits| digits.parse::<u32>().is_ok()))
    };
    let count = call.value("n", "lines").or(old_style.first().copied()).or_else(short).unwrap_or("10");
    let is_plain = count.bytes().all(|byte| byte.is_ascii_digit()) && count != "0";
    filter(process, &files, Extent::Part { may_be_empty: !is_plain, several: count != "1" }, call)
}

/// One field of each line of the input.
pub fn cut(process: &mut Process, call: &Call) -> Exit {
    let delimiter = call.value("d", "").unwrap_or("\t");
    let index = call.value("f", "").and_then(|field| field.parse::<usize>().ok()?.checked_sub(1));
    let is_plain = call.operands.is_empty()
        && call.has_only("df", &[])
        && delimiter.chars().count() == 1
        && delimiter.is_exact();
    let input = process
        .context
        .input
        .as_ref()
        .filter(|_| is_plain)
        .and_then(|input| Some((input.text.exact()?, input.extent)));
    let Some((index, (text, extent))) = index.zip(input) else {
        return process.unknown_output("cut", call.arguments);
    };
    let fields = text.lines().map(|line| {
        if line.contains(delimiter) { line.split(delimiter).nth(index).unwrap_or_default() } else { line }
    });
    Exit::printing(Stream::lines(fields).with_extent(extent))
}

const UPPER: &[&str] = &["A-Z", "[A-Z]", "[:upper:]"];
const LOWER: &[&str] = &["a-z", "[a-z]", "[:lower:]"];

/// Only a change of case, one character for another, or one deleted: `tr '\n' '\0'`, `tr -d '\r'`.
pub fn tr(process: &mut Process, arguments: &[String]) -> Exit {
    let decoded: Vec<String> =
        arguments.iter().map(|argument| escapes::decode(argument, Escapes::C).0).collect();
    let single = |text: &str| text.parse::<char>().ok().filter(|_| text.is_exact());
    let input = process.input();
    let text = match decoded.as_slice() {
        // Joining the lines of a filtered list would fix which of them are in it.
        [from, to]
            if let Some((old, _)) = single(from).zip(single(to))
                && (!input.extent.may_be_empty() && input.may_have_several_records()
                    || input.is_whole()
                    || from != "\n"
                    || to == "\0") =>
        {
            input.text.replace(old, to)
        }
        [from, to] if UPPER.contains(&from.as_str()) && LOWER.contains(&to.as_str()) => {
            input.text.marked().to_ascii_lowercase()
        }
        [from, to] if LOWER.contains(&from.as_str()) && UPPER.contains(&to.as_str()) => {
            input.text.marked().to_ascii_uppercase()
        }
        [flag, set]
            if flag == "-d"
                && let Some(old) = single(set)
                && (input.is_whole() || set != "\n") =>
        {
            input.text.replace(old, "")
        }
        _ => return process.unknown_output("tr", arguments),
    };
    Exit::printing(Stream::whole(text).with_extent(input.extent))
}
