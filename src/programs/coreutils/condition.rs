//! `test` and `[`, and the primaries that `[[ ]]` shares with them.

use crate::effect::{Exit, Status};
use crate::machine::Process;
use crate::world::disk::Kind;
use crate::world::mark::{Hole, Mark, Marked};
use crate::world::view::{Entry, Follow};

/// The exit status of a command that failed: some number, but not zero.
pub const NOT_ZERO: Mark = Mark::Hole(Hole::Number, 0);

const NUMERIC: &[(&str, &[std::cmp::Ordering])] = {
    use std::cmp::Ordering::{Equal, Greater, Less};
    &[
        ("-eq", &[Equal]),
        ("-ne", &[Less, Greater]),
        ("-lt", &[Less]),
        ("-le", &[Less, Equal]),
        ("-gt", &[Greater]),
        ("-ge", &[Greater, Equal]),
    ]
};

pub fn test(process: &mut Process, arguments: &[String]) -> Exit {
    evaluate(process, &arguments.iter().map(String::as_str).collect::<Vec<_>>())
        .unwrap_or(Status::Either)
        .into()
}

pub fn bracket(process: &mut Process, arguments: &[String]) -> Exit {
    match arguments.split_last() {
        Some((last, inside)) if last == "]" => test(process, inside),
        _ => Status::Failure.into(),
    }
}

/// Up to four words are read by their number, as POSIX says. `None` if it may be an error, or be read in another way.
fn evaluate(process: &Process, words: &[&str]) -> Option<Status> {
    match *words {
        [] => Some(Status::Failure),
        [word] => Some(is_filled(word)),
        [left, operator, right] if let Some(status) = binary(left, operator, right) => {
            let is_no_number = |word: &str| word.is_exact() && number(word).is_none();
            (!compares_numbers(operator) || !is_no_number(left) && !is_no_number(right)).then_some(status)
        }
        ["!", ref rest @ ..] if rest.len() < 4 && !matches!(rest, ["-a" | "-o", _]) => {
            evaluate(process, rest).map(|status| !status)
        }
        ["(", ref inside @ .., ")"] if inside.len() < 3 => evaluate(process, inside),
        // zsh has no such operator here.
        ["-a", _] => None,
        [operator, operand] => unary(process, operator, operand),
        _ => connected(process, words),
    }
}

/// Tests with `-a` and `-o` between them.
fn connected(process: &Process, words: &[&str]) -> Option<Status> {
    const MAX_WORDS: usize = 64;
    if words.len() > MAX_WORDS
        || words.contains(&"(")
        || !words.iter().any(|word| matches!(*word, "-a" | "-o"))
    {
        return None;
    }
    let one = |words: &[&str]| match *words {
        // An operator would take the `-a` after it for its operand.
        [] | ["!"] | ["!", "!"] => None,
        [word] | ["!", word] if word.starts_with('-') => None,
        [_, "=" | "==" | "!="] => None,
        ["!", operator, _] if binary("", operator, "").is_some() => None,
        _ => evaluate(process, words),
    };
    let all = |words: &[&str]| {
        words
            .split(|word| *word == "-a")
            .try_fold(Status::Success, |status, words| Some(status.and(one(words)?)))
    };
    words.split(|word| *word == "-o").try_fold(Status::Failure, |status, words| Some(status.or(all(words)?)))
}

/// zsh takes no blank after it.
fn number(text: &str) -> Option<i64> {
    text.trim_start().parse().ok()
}

pub fn is_filled(text: &str) -> Status {
    match text.chars().any(|c| !matches!(Mark::of(c), Some(Mark::Unknown(_)))) {
        true => Status::Success,
        false if text.is_empty() => Status::Failure,
        false => Status::Either,
    }
}

pub fn are_equal(left: &str, right: &str) -> Status {
    let is_failure_code = |text: &str| text.chars().eq([NOT_ZERO.to_char()]);
    match (left, right) {
        _ if left.is_exact() && right.is_exact() => (left == right).into(),
        ("", other) | (other, "") => !is_filled(other),
        ("0", other) | (other, "0") if is_failure_code(other) => Status::Failure,
        _ => Status::Either,
    }
}

/// `None` for an operator that is not modelled.
pub fn unary(process: &Process, operator: &str, operand: &str) -> Option<Status> {
    let is = |kind, follow| process.test_path(operand, follow, |entry| (entry.node.kind == kind).into());
    let has_contents = |entry: &Entry| match process.view().and_then(|view| view.meta(entry)) {
        Some(meta) if meta.size > 0 => Status::Success,
        Some(_) => process.status_if_missing(),
        None => Status::Either,
    };
    Some(match operator {
        "-n" => is_filled(operand),
        "-z" => !is_filled(operand),
        "-e" | "-a" => process.exists(operand),
        "-d" => is(Kind::Folder, Follow::Always),
        "-f" => is(Kind::File, Follow::Always),
        "-L" | "-h" => is(Kind::Link, Follow::Never),
        "-s" => process.test_path(operand, Follow::Always, has_contents),
        "-r" | "-w" | "-x" | "-O" | "-G" | "-N" | "-p" | "-S" | "-b" | "-c" => {
            process.exists(operand).and(Status::Either)
        }
        _ => return None,
    })
}

/// A POSIX extended expression, if it keeps to what means the same to `regex_lite`.
pub fn regex(expression: &str, ignore_case: bool) -> Option<regex_lite::Regex> {
    const MAX_BYTES: usize = 512;
    let has_class_escape = expression
        .split('\\')
        .skip(1)
        .any(|rest| rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "<>`'".contains(c)));
    let escapes_in_brackets = expression
        .split('[')
        .skip(1)
        .any(|rest| rest.split(']').next().is_some_and(|set| set.contains('\\')));
    let is_portable = expression.len() <= MAX_BYTES
        && expression.is_ascii()
        && !has_class_escape
        && !escapes_in_brackets
        && !["(?", "^*", "+?", "}?", "&&", "[=", "[.", "[:^", "[:word:", "[:ascii:"]
            .iter()
            .any(|own| expression.replace("[.]", "").contains(own));
    let mut builder = regex_lite::RegexBuilder::new(expression);
    is_portable.then(|| {
        builder.case_insensitive(ignore_case).dot_matches_new_line(true).size_limit(1 << 16).build().ok()
    })?
}

pub fn compares_numbers(operator: &str) -> bool {
    NUMERIC.iter().any(|(name, _)| *name == operator)
}

/// `None` for what is no binary operator.
pub fn binary(left: &str, operator: &str, right: &str) -> Option<Status> {
    if let Some((_, holds)) = NUMERIC.iter().find(|(name, _)| *name == operator) {
        let is_failure_code = left.chars().eq([NOT_ZERO.to_char()]) && right == "0";
        let order = if is_failure_code {
            Some(std::cmp::Ordering::Greater)
        } else {
            number(left).zip(number(right)).map(|(a, b)| a.cmp(&b))
        };
        return Some(order.map(|order| holds.contains(&order)).into());
    }
    match operator {
        "=" | "==" => Some(are_equal(left, right)),
        "!=" => Some(!are_equal(left, right)),
        "<" | ">" | "-nt" | "-ot" | "-ef" | "=~" => Some(Status::Either),
        _ => None,
    }
}
