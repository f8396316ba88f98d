//! `wsl`, which starts a Linux command from Windows.

use crate::effect::Exit;
use crate::machine::Process;
use crate::machine::code::{Code, Language};
use crate::programs::options::Syntax;
use crate::world::path::Flavor;

/// From Windows, the distribution's own files cannot be looked up, but its `/mnt/c` can.
pub fn wsl(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed =
        Syntax::new("du", &["distribution", "user", "cd", "shell-type"]).up_to_operand().parse(arguments);
    if !parsed.has_only("due", &["distribution", "user", "cd", "shell-type", "exec"]) {
        return process.opaque("wsl", arguments);
    }
    let is_windows = process.analysis.environment.flavor == Flavor::Windows;
    let mapped = |word: &str| if is_windows { word.replace("/mnt/", "/") } else { word.to_owned() };
    if is_windows {
        process.context.variables.set("HOME", "/home/wsl");
    }
    if let Some(directory) = parsed.value("", "cd") {
        process.context.directory = process.absolute(&mapped(&directory.replace('~', "/home/wsl"))).into();
    }
    let words: Vec<String> = parsed.rest.iter().map(|word| mapped(word)).collect();
    if parsed.has("e", "exec") {
        return process.spawn(&words);
    }
    let requoted = words.iter().map(|word| {
        if word.contains(' ') { format!("\"{}\"", word.replace('"', "\\\"")) } else { word.clone() }
    });
    process.launch(Code::inline(Language::Bash, requoted.collect::<Vec<_>>().join(" ")))
}
