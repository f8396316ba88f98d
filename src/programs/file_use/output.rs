//! Files that a program is told to write its result to.

use std::io::Read;

use crate::effect::Status;
use crate::machine::{Located, Process, Write};
use crate::world::view::{Entry, Follow};

/// How executables, object files and libraries begin: ELF, PE, Mach-O, WebAssembly, `ar` and Java.
const COMPILED: &[&[u8]] = &[
    b"\x7fELF",
    b"MZ\x90",
    b"MZx",
    b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
    b"\0asm",
    b"!<ar",
    b"\x64\x86",
];

/// The values of these options, given as `-o x`, `-ox`, `--output x` or `--output=x`.
pub fn values<'a>(options: &'a str, arguments: &'a [String]) -> impl Iterator<Item = &'a str> {
    let value = move |(at, argument): (usize, &'a String)| {
        options.split_ascii_whitespace().find_map(|option| match argument.strip_prefix(option)? {
            "" => arguments.get(at + 1).map(String::as_str),
            rest => rest.strip_prefix('=').or((option.len() == 2).then_some(rest)),
        })
    };
    arguments.iter().enumerate().filter_map(value).filter(|path| !path.is_empty() && *path != "-")
}

pub fn write_options(process: &mut Process, options: &str, arguments: &[String]) {
    values(options, arguments).for_each(|path| write(process, path, arguments));
}

/// The program may write `path`, which is one of its arguments or the end of one. If another names the same
/// file, as in `convert a.png -resize 50% a.png`, that is an edit.
pub fn write(process: &mut Process, path: &str, arguments: &[String]) {
    let holds_path = |argument: &&String| argument.as_bytes().as_ptr_range().contains(&path.as_ptr());
    let inputs: Vec<String> = arguments.iter().filter(|argument| !holds_path(argument)).cloned().collect();
    let text = process.output_text("the program", &inputs);
    process.maybe(|process| process.write(path, Write::Whole, Some(&text)));
}

/// The program may write something at `path` that owes nothing to what is there.
pub fn replace(process: &mut Process, path: &str) {
    if path != "-" {
        process.maybe(|process| process.write(path, Write::Replace, None));
    }
}

pub fn compile_to(process: &mut Process, path: &str) {
    // A glance would note it as a change to the project's sources.
    if process.analysis.needed_world().is_none() {
        return;
    }
    if process.test_path(path, Follow::Always, |entry| is_compiled(process, entry).into()) != Status::Success
    {
        return replace(process, path);
    }
    if let Located::Found(found) = process.locate(path, Follow::Always) {
        found.entries.iter().for_each(|entry| process.edit_if_small(entry));
    }
}

fn is_compiled(process: &Process, entry: &Entry) -> bool {
    let start = || {
        let mut bytes = [0; 4];
        process
            .analysis
            .world()?
            .disk
            .open(entry.node.origin.backing()?)
            .ok()?
            .read_exact(&mut bytes)
            .ok()?;
        Some(bytes)
    };
    entry.node.origin.backing().is_none()
        || start().is_some_and(|bytes| COMPILED.iter().any(|magic| bytes.starts_with(magic)))
}
