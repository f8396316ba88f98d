//! `read` and `mapfile`.

use super::Call;
use crate::effect::{Cause, Join, Status, Stream};
use crate::eval::bash::assign::{Expanded, Value, is_name};
use crate::eval::bash::expand::Separators;
use crate::eval::bash::state::{Input, State};
use crate::eval::bash::variable::{Array, Attributes, Held, Key};
use crate::eval::bash::{Flow, Interpreter, zsh};
use crate::machine::code::{Code, Language};
use crate::programs::escapes;
use crate::programs::options::{Parsed, Syntax};
use crate::world::mark::Marked;

/// A character that was read, and whether a backslash keeps it from separating fields.
type Char = (char, bool);

/// What one call of `read` takes.
#[derive(Clone, Copy)]
struct Record {
    /// `None` under `-N`.
    delimiter: Option<char>,
    max_chars: usize,
    is_raw: bool,
    keeps_nul: bool,
    /// What a backslash before it drops, so that the record goes on.
    continuation: char,
}

fn delimiter(parsed: &Parsed) -> char {
    parsed.value("d", "").map_or('\n', |text| text.chars().next().unwrap_or('\0'))
}

fn reads_standard_input(parsed: &Parsed) -> bool {
    parsed.value("u", "").is_none_or(|descriptor| descriptor == "0")
}

pub(super) fn read(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let is_zsh = state.options.is_zsh();
    let parsed =
        Syntax::new(if is_zsh { "du" } else { "adinNptu" }, &[]).up_to_operand().parse(call.arguments());
    if is_zsh && parsed.has("a", "") {
        return zsh::builtins::refuse(call, state);
    }
    if !is_zsh && parsed.has_letter_outside("adeinNprstu") {
        return Flow::new(state, Status::Failure);
    }
    let max_chars = parsed.value("nN", "").map_or(Some(usize::MAX), |count| count.parse().ok());
    let is_modelled = !(is_zsh && parsed.has_letter_outside("Adrsu"))
        && parsed
            .value("t", "")
            .is_none_or(|seconds| seconds.parse().is_ok_and(|seconds: f64| seconds > 0.0));
    let (Some(max_chars), true) = (max_chars, is_modelled && delimiter(&parsed).is_ascii()) else {
        state.input = None;
        return zsh::builtins::unfollowed(shell, call, state);
    };
    if parsed.has("aA", "") && parsed.operands.len() > usize::from(is_zsh) {
        shell.may_err(&state);
    }
    let record = Record {
        keeps_nul: is_zsh,
        delimiter: (!parsed.has("N", "")).then(|| delimiter(&parsed)),
        max_chars,
        is_raw: parsed.has("r", ""),
        continuation: if is_zsh { delimiter(&parsed) } else { '\n' },
    };
    let (chars, status) = match state.input.clone().filter(|_| reads_standard_input(&parsed)) {
        Some(input) => next_record(shell, call, input, record, &mut state),
        None => (plain(&shell.unknown(call.span, Cause::Input)), Status::Either),
    };
    let separators =
        if parsed.has("N", "") { Separators::new("") } else { shell.separators(call.span, &mut state) };
    let unknown = text(&chars).unknown().or(separators.unknown()).map(|id| id.text());
    // zsh takes a prompt after the first name: `read 'answer?Sure? '`.
    let mut names: Vec<&str> = parsed
        .operands
        .iter()
        .map(|name| if is_zsh { name.split('?').next().unwrap_or(name) } else { name })
        .filter(|name| !is_zsh || !name.is_empty())
        .collect();
    let array = parsed
        .value("a", "")
        .or_else(|| parsed.has("A", "").then(|| names.first().copied().unwrap_or("reply")));

    let assigned = if let Some(name) = array {
        let fields =
            unknown.map_or_else(|| fields(&chars, usize::MAX, &separators, is_zsh), |unknown| vec![unknown]);
        shell.assign(
            Expanded {
                name,
                subscript: None,
                append: false,
                value: Value::list(fields, false),
                span: call.span,
            },
            &mut state,
        )
    } else {
        let values = match (unknown, names.len()) {
            (_, 0) if !is_zsh => vec![text(&chars)],
            (Some(unknown), count) => vec![unknown; count.max(1)],
            (None, count) => fields(&chars, count.max(1), &separators, is_zsh),
        };
        names.extend(names.is_empty().then_some("REPLY"));
        let values = values.into_iter().chain(std::iter::repeat(String::new()));
        names
            .iter()
            .zip(values)
            .try_for_each(|(name, value)| shell.set_text(name, value, call.span, &mut state))
    };
    match assigned {
        Ok(()) => Flow::new(state, if parsed.has("t", "") { status.and(Status::Either) } else { status }),
        Err(abort) => shell.abort(state, abort),
    }
}

fn plain(text: &str) -> Vec<Char> {
    text.chars().map(|c| (c, false)).collect()
}

fn text(chars: &[Char]) -> String {
    chars.iter().map(|(c, _)| c).collect()
}

fn next_record(
    shell: &Interpreter,
    call: Call,
    input: Input,
    record: Record,
    state: &mut State,
) -> (Vec<Char>, Status) {
    let rest = input.stream.text.unread(input.position);
    if !input.stream.is_whole() {
        let Some(delimiter) = record.delimiter.filter(|_| record.max_chars == usize::MAX) else {
            return (plain(&shell.unknown(call.span, Cause::Input)), Status::Either);
        };
        // Any record may come next, and none is used up.
        let records: Vec<&str> = rest
            .split_terminator(delimiter)
            .chain(input.stream.extent.may_be_empty().then_some(""))
            .collect();
        shell.analysis.spend(records.len() / 8);
        let picked = shell.analysis.choose(records.len()).and_then(|index| records.get(index));
        let chars = picked
            .map_or_else(|| plain(&shell.unknown(call.span, Cause::TooMany)), |text| take(text, record).0);
        return (chars, Status::Either);
    }
    let (chars, length) = take(rest, record);
    shell.analysis.spend_on_text(4 * length.unwrap_or(rest.len()));
    // An unknown may hold any number of records, so it is never used up either. Nor can a hole be counted into.
    let taken = text(&chars);
    if taken.unknown().is_some() || record.max_chars != usize::MAX && !taken.is_exact() {
        let taken = if taken.unknown().is_some() { taken } else { shell.unknown(call.span, Cause::Input) };
        state.input = Some(Input::new(Stream::whole(taken.as_str())));
        return (plain(&taken), Status::Either);
    }
    state.input = Some(Input { position: input.position + length.unwrap_or(rest.len()), ..input.clone() });
    (chars, length.is_some().into())
}

/// One record, and how many bytes it takes with its delimiter. `None` if the input ends first.
fn take(text: &str, record: Record) -> (Vec<Char>, Option<usize>) {
    let mut taken = Vec::new();
    let mut chars = text.chars();
    while taken.len() < record.max_chars {
        match chars.next() {
            None => return (taken, None),
            Some('\\') if !record.is_raw => taken.extend(
                chars.next().filter(|escaped| *escaped != record.continuation).map(|escaped| (escaped, true)),
            ),
            c if c == record.delimiter => break,
            Some('\0') if !record.keeps_nul => {}
            Some(c) => taken.push((c, false)),
        }
    }
    (taken, Some(text.len() - chars.as_str().len()))
}

/// At most `count` fields, of which the last takes all that is left. In zsh a separator at the end starts one more.
fn fields(chars: &[Char], count: usize, separators: &Separators, is_zsh: bool) -> Vec<String> {
    let is_blank = |&(c, is_escaped): &Char| !is_escaped && separators.has_blank(c);
    let separates = |&(c, is_escaped): &Char| !is_escaped && separators.has(c);
    let unpadded = |chars: &'_ [Char]| chars.iter().take_while(|c| is_blank(c)).count();
    let mut rest = chars.get(unpadded(chars)..).unwrap_or_default();
    let mut fields = Vec::new();
    while !rest.is_empty() {
        let (field, mut after) = rest.split_at(rest.iter().position(separates).unwrap_or(rest.len()));
        after = after.get(unpadded(after)..).unwrap_or_default();
        let has_separator = after.first().is_some_and(separates);
        after = after.get(usize::from(has_separator)..).unwrap_or_default();
        after = after.get(unpadded(after)..).unwrap_or_default();
        if fields.len() + 1 == count && (!after.is_empty() || is_zsh) {
            // Here even an escaped blank at the end is dropped.
            let padding = rest.iter().rev().take_while(|(c, _)| separators.has_blank(*c)).count();
            fields.push(text(rest.get(..rest.len() - padding).unwrap_or_default()));
            return fields;
        }
        fields.push(text(field));
        rest = after;
    }
    if is_zsh && count == usize::MAX && chars.last().is_none_or(separates) {
        fields.push(String::new());
    }
    fields
}

pub(super) fn mapfile(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let parsed = Syntax::new("dnOsuCc", &[]).up_to_operand().parse(call.arguments());
    if parsed.has_letter_outside("dnOstuCc") {
        return Flow::new(state, Status::Failure);
    }
    let name = shell.referent(parsed.operands.first().unwrap_or(&"MAPFILE"), &mut state);
    if let Some(callback) = parsed.value("C", "") {
        let code = format!("{callback} {}", shell.unknown(call.span, Cause::Input));
        let called = shell.evaluate(Code::inline(Language::Bash, code), call.span, state.clone());
        state = called.merged().into_iter().fold(state, |state, (called, _)| state.join(called));
    }
    let number = |letter| parsed.value(letter, "").map_or(Some(0), |number| number.parse::<u32>().ok());
    let (Some(skipped), Some(most), Some(origin)) = (number("s"), number("n"), number("O")) else {
        return zsh::builtins::unfollowed(
            shell,
            Call { argv: &[call.name().to_owned(), name.to_string()], ..call },
            state,
        );
    };
    let input = state.input.clone().filter(|_| reads_standard_input(&parsed));
    let stream = match &input {
        Some(input) if input.stream.is_whole() => Stream::whole(input.stream.text.unread(input.position)),
        Some(input) => input.remaining(),
        None => shell.unknown_input(call.span),
    };
    let is_partial = !stream.is_whole() || stream.text.unknown().is_some();
    let (skipped, most) = if is_partial {
        (0, usize::MAX)
    } else {
        (skipped as usize, if most == 0 { usize::MAX } else { most as usize })
    };
    let delimiter = delimiter(&parsed);
    let records: Vec<&str> = stream
        .text
        .pieces(delimiter)
        .take(skipped.saturating_add(most))
        .take_while(|_| shell.analysis.spend(2))
        .collect();
    let mut array =
        if parsed.has("O", "") { shell.lookup_array(&name, &mut state) } else { Array::default() };
    for (record, index) in records.iter().skip(skipped).zip(i64::from(origin)..) {
        let record = record.strip_suffix(delimiter).filter(|_| parsed.has("t", "")).unwrap_or(record);
        let index = if is_partial { array.next_index() } else { index };
        array.items.insert(Key::Index(index), escapes::up_to_nul(record).into());
    }
    if let Some(input) = input.filter(|_| !is_partial) {
        state.input = Some(Input {
            position: input.position + records.iter().map(|record| record.len()).sum::<usize>(),
            ..input
        });
    }
    let before = state.variable(&name);
    shell.may_have_erred |=
        before.attributes.has(Attributes::READONLY.with(Attributes::ASSOCIATIVE)) || !is_name(&name);
    shell.commit(
        &name,
        before,
        Held::Array(Array { is_partial: is_partial || array.is_partial, ..array }),
        &mut state,
    );
    Flow::new(state, Status::Success)
}
