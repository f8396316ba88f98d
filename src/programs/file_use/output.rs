//! Files that a program is told to write its result to.

use std::io::Read;

use crate::effect::Status;
use crate::machine::{Located, Process, Write};
use crate::programs::options::Syntax;
use crate::programs::registry::Call;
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

/// For programs of which only the output is known. `-o x` may be `-ox`, and `-fomit-frame-pointer` holds no `-o`.
pub const SYNTAX: Syntax = Syntax {
    attached: "o",
    ..Syntax::new("o", &["output", "out", "out-file", "outfile", "export-filename", "sOutputFile", "config"])
        .single_dash()
};

/// The files that these options name.
pub fn paths<'a>(call: &Call<'a>, options: &str) -> impl Iterator<Item = &'a str> {
    call.values_of(options).filter(|path| !path.is_empty() && *path != "-")
}

pub fn write_options(process: &mut Process, options: &str, call: &Call) {
    paths(call, options).for_each(|path| write(process, path, call.arguments));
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
