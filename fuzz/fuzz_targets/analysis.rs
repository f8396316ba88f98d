//! The first byte names the shell: `b`, `z`, `p` or `c`, in capitals for a Windows machine. The rest is the
//! command, or after a `%` the choices from the shell's grammar.

#![no_main]

use forestall::unstable::{Flavor, Shell, check_analysis};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((first, rest)) = input.split_first() else { return };
    let shell = match first.to_ascii_lowercase() {
        b'p' => Shell::PowerShell,
        b'z' => Shell::Zsh,
        b'c' => Shell::Cmd,
        _ => Shell::Bash,
    };
    let flavor = if first.is_ascii_uppercase() { Flavor::Windows } else { Flavor::Posix };
    let text = match rest.strip_prefix(b"%") {
        Some(choices) => forestall_fuzz::grammar(shell).generate(choices),
        None => String::from_utf8_lossy(rest).into_owned(),
    };
    check_analysis(shell, flavor, &text).unwrap_or_else(|fault| panic!("{fault}: {shell:?} {text:?}"));
});
