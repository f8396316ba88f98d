#![no_main]

use forestall::unstable::{Flavor, Shell, check_analysis};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    forestall_fuzz::parser(Shell::Zsh, input);
    // Patterns, qualifiers and subscripts are read only when they are expanded.
    let text = String::from_utf8_lossy(input);
    check_analysis(Shell::Zsh, Flavor::Posix, &text).unwrap_or_else(|fault| panic!("{fault}: {text:?}"));
});
