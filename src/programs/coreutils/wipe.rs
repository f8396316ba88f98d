//! Programs that destroy a file's contents: `shred`, `truncate` and `dd`.

use crate::effect::{Exit, Reach, Status};
use crate::machine::{Process, Write};
use crate::programs::options::Syntax;
use crate::programs::registry::Call;
use crate::world::view::{Entry, Follow};

pub const SHRED: Syntax = Syntax::new("ns", &["iterations", "size", "random-source"]).abbreviated(&[]);
pub const TRUNCATE: Syntax = Syntax::new("sr", &["size", "reference"]).abbreviated(&[]);

pub fn shred(process: &mut Process, call: &Call) -> Exit {
    for path in call.operands.iter().filter(|path| **path != "-" && !call.asks_for_help()) {
        process.shred(path);
        if call.has("u", "remove") {
            // It removes only what it could overwrite, which a link to a folder is not.
            let may_stay = process.is_link(path).may_succeed();
            process.maybe_if(may_stay, |process| process.delete(path, Reach::Files));
        }
    }
    Status::Either.into()
}

pub fn truncate(process: &mut Process, call: &Call) -> Exit {
    let size = call.value("s", "size");
    // Growing a file loses nothing, and taking a little off its end is an edit.
    let is_relative = size.is_some_and(|size| size.starts_with(['+', '>', '%', '-', '/']))
        || size.is_none() && !call.has("r", "reference");
    let bytes = size.and_then(|size| parse_size(size.trim_start_matches('<'))).filter(|bytes| *bytes > 0);
    for path in &call.operands {
        let fits = |entry: &Entry| {
            process
                .view()
                .and_then(|view| view.meta(entry))
                .zip(bytes)
                .is_some_and(|(meta, bytes)| meta.size <= bytes)
                .into()
        };
        if !is_relative && process.test_path(path, Follow::Always, fits) != Status::Success {
            process.wipe(path);
        }
        if size.is_some_and(|size| size.starts_with(['-', '/'])) {
            process.edit(path);
        }
        if !call.has("c", "no-create") {
            process.write(path, Write::Touch, None);
        }
    }
    Status::Either.into()
}

/// `10`, `4K`, `1MB`. It may be a little low, never high.
fn parse_size(text: &str) -> Option<u64> {
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let power = unit
        .chars()
        .next()
        .map_or(Some(0), |unit| "KMGT".find(unit.to_ascii_uppercase()).map(|position| position + 1))?;
    digits.parse::<u64>().ok()?.checked_mul(1000_u64.pow(power as u32))
}

pub fn dd(process: &mut Process, arguments: &[String]) -> Exit {
    let has = |key: &str, flag: &str| {
        arguments
            .iter()
            .filter_map(|argument| argument.strip_prefix(key))
            .any(|flags| flags.split(',').any(|each| each == flag))
    };
    let Some(output) = arguments.iter().rev().find_map(|argument| argument.strip_prefix("of=")) else {
        return process.unknown_output("dd", arguments);
    };
    // A few bytes are patched at an offset.
    if has("conv=", "notrunc")
        && arguments.iter().any(|word| word.starts_with("seek="))
        && process.exists(output) == Status::Success
    {
        process.edit(output);
    } else if !(has("oflag=", "append") && has("conv=", "notrunc") || has("conv=", "excl")) {
        process.wipe(output);
    }
    process.write(output, Write::Append, None);
    Status::Either.into()
}
