//! `zmv`, which renames each file that matches a pattern. The new name is made from what the groups matched.

use crate::effect::{Cause, EffectKind, Join, Status};
use crate::eval::bash::builtins::Call;
use crate::eval::bash::expand::extended_pattern;
use crate::eval::bash::options::Opt;
use crate::eval::bash::state::{ShellState, State};
use crate::eval::bash::{Flow, Interpreter, either_way};
use crate::machine::code::{Code, Language};
use crate::programs::escapes::quoted;
use crate::programs::options::Syntax;
use crate::world::mark::Marked;
use crate::world::pattern::Pattern;

const MAX_PIECES: usize = 32;

/// A run of the pattern, and whether it is a group.
type Piece = (String, bool);

pub(super) fn zmv(shell: &mut Interpreter, call: Call, mut state: State) -> Flow {
    let parsed = Syntax::new("opP", &[]).up_to_operand().parse(call.arguments());
    let [source, target] = parsed.operands.as_slice() else { return Flow::new(state, Status::Either) };
    if parsed.has("n", "") {
        return shell.unfollowed_output(call, state);
    }
    let program = match parsed.value("pP", "") {
        Some(program) => program,
        None if parsed.has("C", "") || call.name() == "zcp" => "cp",
        None if parsed.has("L", "") || call.name() == "zln" => "ln",
        None => "mv",
    };
    // Without `-f` it refuses to overwrite.
    let guard = if parsed.has("f", "") { "" } else { "[[ -e $to ]] ||" };
    let options =
        [parsed.value("o", "").unwrap_or_default(), if parsed.has("s", "") { "-s" } else { "" }].join(" ");
    let target = if parsed.has("W", "") { numbered(target) } else { (*target).to_owned() };
    let before = state.clone();
    state.options.set(Opt::ExtendedGlob, Status::Success);
    let calls = pieces(source, parsed.has("wW", ""))
        .filter(|_| !parsed.has("Q", "") && source.is_exact())
        .and_then(|pieces| calls(shell, &pieces, call, &mut state));
    let Some(calls) = calls else {
        let process = shell.process(&mut state, call.span);
        process.record(EffectKind::Unresolved(process.unknown(Cause::Expression)));
        return Flow::new(before, Status::Either);
    };
    let code = format!(
        "_zmv() {{ local f=$1 to; shift; to=\"{target}\"; {guard} {program} {options} -- $f $to }}\n{calls}"
    );
    let renamed = shell
        .subshell(state, |shell, state| shell.evaluate(Code::inline(Language::Bash, code), call.span, state));
    // One clash makes it rename nothing, and the function may not be loaded.
    either_way(renamed.map(|state| Box::new(ShellState { options: before.options, ..*state })))
        .join(Flow::new(before, Status::Failure))
}

/// A line for each file: the function's name, the file, and what each group matched.
fn calls(shell: &mut Interpreter, pieces: &[Piece], call: Call, state: &mut State) -> Option<String> {
    let written = |(text, is_group): &Piece| {
        if *is_group && text != "**/" { format!("({text})") } else { text.clone() }
    };
    // The `(#qN)` also keeps a last group from being read as qualifiers.
    let fields = shell
        .matching_files(pieces.iter().map(written).collect::<String>() + "(#qN)", call.span, state)
        .ok()?;
    let compiled =
        |(text, is_group): &Piece| Some((extended_pattern(&text.replace("**/", "(*/|)"))?, *is_group));
    let patterns: Vec<(Pattern, bool)> = pieces.iter().map(compiled).collect::<Option<_>>()?;
    let line = |file: &String| {
        let chars: Vec<char> = Some(file).filter(|file| file.is_exact())?.chars().collect();
        let groups = shell.with_fuel(|fuel| captures(&patterns, &chars, 0, fuel))??;
        Some(
            groups
                .iter()
                .rev()
                .fold(format!("_zmv {}", quoted(file)), |line, group| line + " " + &quoted(group))
                + "\n",
        )
    };
    fields.texts.iter().map(line).collect()
}

/// What each group matches, the last first. Earlier pieces take as much as they can. `None` if the fuel runs out.
fn captures(
    patterns: &[(Pattern, bool)],
    text: &[char],
    start: usize,
    fuel: &mut usize,
) -> Option<Option<Vec<String>>> {
    let Some(((pattern, is_group), later)) = patterns.split_first() else {
        return Some((start == text.len()).then(Vec::new));
    };
    *fuel = fuel.checked_sub(16)?;
    for end in pattern.ends(text, start, fuel)?.into_iter().rev() {
        if let Some(mut groups) = captures(later, text, end, fuel)? {
            groups.extend(text.get(start..end).filter(|_| *is_group).map(String::from_iter));
            return Some(Some(groups));
        }
    }
    Some(None)
}

/// With `groups_wildcards`, each wildcard is a group too. `None` for groups within groups, and for exclusions.
fn pieces(mut pattern: &str, groups_wildcards: bool) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    let openers: &[char] = if groups_wildcards { &['(', '*', '?', '['] } else { &['('] };
    while !pattern.is_empty() {
        let (length, is_group) = match pattern.find(openers) {
            Some(0) if pattern.starts_with('(') => (pattern.find(')')? + 1, true),
            Some(0) if pattern.starts_with('[') => (pattern.find(']')? + 1, true),
            Some(0) => (if pattern.starts_with("**/") { 3 } else { 1 }, true),
            next => (next.unwrap_or(pattern.len()), false),
        };
        let (text, rest) = pattern.split_at_checked(length)?;
        let inside = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).unwrap_or(text);
        if inside.contains(['(', '\\'])
            || inside.starts_with('#')
            || !is_group && inside.contains(['~', '^'])
            || pieces.len() == MAX_PIECES
        {
            return None;
        }
        pieces.push((inside.to_owned(), is_group));
        pattern = rest;
    }
    Some(pieces)
}

/// Under `-W`, each wildcard of the new name stands for the next group.
fn numbered(target: &str) -> String {
    let target = target.replace("**/", "*");
    let mut runs = target.split(['*', '?']);
    let first = runs.next().unwrap_or_default().to_owned();
    runs.enumerate().fold(first, |text, (index, run)| format!("{text}${{{}}}{run}", index + 1))
}
