//! What the fuzz targets share. The properties that they test are in the crate's `unstable` module.

use std::sync::LazyLock;

use forestall::unstable::{Grammar, Shell, check_grammar, check_parser};

static BASH: LazyLock<Grammar> = LazyLock::new(|| read(include_str!("../../grammars/bash.ebnf")));
static CMD: LazyLock<Grammar> = LazyLock::new(|| read(include_str!("../../grammars/cmd.ebnf")));
static POWERSHELL: LazyLock<Grammar> = LazyLock::new(|| read(include_str!("../../grammars/powershell.ebnf")));
static ZSH: LazyLock<Grammar> = LazyLock::new(|| read(include_str!("../../grammars/zsh.ebnf")));

fn read(text: &str) -> Grammar {
    Grammar::read(text).unwrap()
}

pub fn grammar(shell: Shell) -> &'static Grammar {
    match shell {
        Shell::Bash => &BASH,
        Shell::Cmd => &CMD,
        Shell::PowerShell => &POWERSHELL,
        Shell::Zsh => &ZSH,
    }
}

/// Reads the input twice: as a text, and as choices from the shell's grammar.
pub fn parser(shell: Shell, input: &[u8]) {
    check_parser(shell, &String::from_utf8_lossy(input)).unwrap();
    check_grammar(shell, grammar(shell), input).unwrap();
}
