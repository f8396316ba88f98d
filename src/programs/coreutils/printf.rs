//! `printf`.

use std::iter::Peekable;
use std::str::Chars;

use crate::effect::{Exit, Status, Stream};
use crate::machine::Process;
use crate::programs::escapes::{self, Escapes};
use crate::world::mark::Marked;

const MAX_WIDTH: usize = 4096;

pub fn printf(process: &mut Process, arguments: &[String]) -> Exit {
    let words = arguments.strip_prefix(&["--".to_owned()]).unwrap_or(arguments);
    let Some((format, values)) = words.split_first().filter(|_| process.context.output_wanted) else {
        return Status::Success.into();
    };
    let (format, _) = escapes::decode(format, Escapes::C);
    let mut values = values.iter();
    let mut text = String::new();
    loop {
        let (left, written) = (values.len(), text.len());
        if apply(&format, &mut values, &mut text).is_none() {
            return process.unknown_output("printf", arguments);
        }
        // The format is used again for as long as it takes up values.
        if values.len() == 0
            || values.len() == left
            || !process.analysis.spend(1 + (text.len() - written) / 8)
        {
            return Exit::printing(Stream::whole(text));
        }
    }
}

/// `None` for a conversion that is not modelled.
fn apply(format: &str, values: &mut std::slice::Iter<String>, text: &mut String) -> Option<()> {
    let mut chars = format.chars().peekable();
    while let Some(c) = chars.next() {
        if c != '%' || chars.next_if_eq(&'%').is_some() {
            text.push(c);
            continue;
        }
        let flags: String = std::iter::from_fn(|| chars.next_if(|flag| matches!(flag, '-' | '0'))).collect();
        let width = digits(&mut chars)?;
        let precision = if chars.next_if_eq(&'.').is_some() { Some(digits(&mut chars)?) } else { None };
        let value = values.next().map_or("", String::as_str);
        let converted = convert(chars.next()?, value, precision)?;
        let padding = if value.is_exact() { width.saturating_sub(converted.chars().count()) } else { 0 };
        match (flags.contains('-'), flags.contains('0') && !converted.starts_with('-')) {
            (true, _) => text.extend([converted, " ".repeat(padding)]),
            (false, is_zeroed) => text.extend([if is_zeroed { "0" } else { " " }.repeat(padding), converted]),
        }
        if text.len() > crate::syntax::MAX_COMMAND_BYTES {
            return None;
        }
    }
    Some(())
}

fn digits(chars: &mut Peekable<Chars>) -> Option<usize> {
    let digits: String = std::iter::from_fn(|| chars.next_if(char::is_ascii_digit)).collect();
    if digits.is_empty() { Some(0) } else { digits.parse().ok().filter(|width| *width <= MAX_WIDTH) }
}

fn convert(conversion: char, value: &str, precision: Option<usize>) -> Option<String> {
    let number = || {
        if value.is_empty() {
            Some(0)
        } else {
            value.parse::<i64>().ok().filter(|_| value == "0" || !value.starts_with('0'))
        }
    };
    Some(match (conversion, precision) {
        ('s', None) => value.to_owned(),
        ('b', None) => escapes::decode(value, Escapes::Echo).0,
        ('q', None)
            if value.chars().all(|c| c.is_alphanumeric() || "_./-".contains(c)) && !value.is_empty() =>
        {
            value.to_owned()
        }
        ('q', None) => escapes::quoted(value),
        ('d' | 'i' | 'u', None) if !value.is_exact() => value.to_owned(),
        _ if !value.is_exact() => return None,
        ('s', Some(length)) => value.chars().take(length).collect(),
        ('c', _) => value.chars().take(1).collect(),
        ('d' | 'i' | 'u', precision) => format!("{:01$}", number()?, precision.unwrap_or_default()),
        ('x', None) => format!("{:x}", number()?),
        _ => return None,
    })
}
