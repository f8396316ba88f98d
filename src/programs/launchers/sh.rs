//! The command lines of `sh`, `bash` and their kin. All are parsed as bash.

use crate::effect::{Exit, Status};
use crate::machine::Process;
use crate::machine::code::{Code, Language, MAYBE_PLAIN, ZSH};
use crate::machine::script::{self, Purpose};
use crate::world::mark::Marked;

pub fn bash(process: &mut Process, arguments: &[String]) -> Exit {
    start(process, arguments, Vec::new())
}

/// On some systems `sh` is bash. On others it knows neither `[[ ]]` nor braces, and stops at much else.
pub fn sh(process: &mut Process, arguments: &[String]) -> Exit {
    process.unless_refused(true, |process| start(process, arguments, vec![MAYBE_PLAIN.to_owned()]))
}

pub fn zsh(process: &mut Process, arguments: &[String]) -> Exit {
    start(process, arguments, vec![ZSH.to_owned()])
}

fn start(process: &mut Process, arguments: &[String], mut options: Vec<String>) -> Exit {
    let mut rest = arguments.iter();
    while let Some(flag) = rest.as_slice().first().filter(|word| word.starts_with(['-', '+'])) {
        rest.next();
        match flag.as_str() {
            "-" | "--" => break,
            "--version" | "--help" => return process.unknown_output("sh", &[]),
            "--rcfile" | "--init-file" => drop(rest.next()),
            "--login" | "--noediting" | "--noprofile" | "--norc" => {}
            "--emulate" => options.extend(rest.next().map(|_| "emulate".to_owned())),
            long if long.starts_with("--") => options.push(long.trim_start_matches('-').to_owned()),
            _ => {
                for letter in flag.chars().skip(1) {
                    let name = if matches!(letter, 'o' | 'O') {
                        rest.next().cloned()
                    } else {
                        Some(letter.to_string())
                    };
                    options.extend(
                        name.map(|name| if flag.starts_with('+') { format!("+{name}") } else { name }),
                    );
                }
            }
        }
    }
    let has = |name: &str| options.iter().any(|option| option == name);
    let code = Code { options: options.clone(), ..Code::inline(Language::Bash, "") };
    match rest.as_slice() {
        _ if has("n") || has("noexec") => Status::Either.into(),
        [text, rest @ ..] if has("c") => {
            let code = Code { text: text.as_str().into(), name: rest.first().cloned(), ..code };
            // In `sh -c '...' $list`, the unknown list may go on past `$0`.
            let is_open = matches!(rest, [only] if only.unknown().is_some());
            process.launch(code.with_arguments(rest.get(usize::from(!is_open)..).unwrap_or_default()))
        }
        [path, rest @ ..] if !has("s") => {
            match script::load(process, path, Some(Language::Bash), Purpose::Run) {
                Ok(loaded) => process.launch(Code { options: code.options, ..loaded }.with_arguments(rest)),
                Err(_) => process.opaque(path, rest),
            }
        }
        rest => process.launch_input(code.with_arguments(rest)),
    }
}
