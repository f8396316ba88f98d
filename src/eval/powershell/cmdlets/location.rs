//! The current location, and cmdlets that test, resolve, join and split paths.

use std::rc::Rc;

use super::Call;
use crate::effect::{Join, OneOf, Status};
use crate::eval::powershell::evaluator::Evaluator;
use crate::eval::powershell::list::List;
use crate::eval::powershell::paths::{Place, extension, is_rooted, leaf, stem};
use crate::eval::powershell::state::Location;
use crate::eval::powershell::value::Value;
use crate::world::mark::Marked;
use crate::world::text::Text;
use crate::world::view::Follow;

/// Where `cd -` goes. It and the stacks are kept in the global scope, under names that no variable has.
const PREVIOUS: &str = "location:previous";

pub fn set_location(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let path = match call.path().map(|path| shell.text(path)) {
        Some(path) if path.marked() == "-" => {
            shell.lookup(PREVIOUS).map_or(".".into(), |previous| shell.text(&previous))
        }
        // A null path is either refused, or counts as none.
        Some(path) if path.is_empty() && shell.analysis.either() => return Some(Status::Either),
        Some(path) if path.is_empty() => "~".into(),
        Some(path) => path,
        // 7 goes home, and 5.1 stays.
        None if shell.on_windows() && shell.analysis.either() => ".".into(),
        None => "~".into(),
    };
    let status =
        go(shell, path.marked(), call.has("LiteralPath") || call.path().and_then(Value::as_str) == Some("-"));
    if call.path().and_then(Value::as_str) == Some("-") {
        // Another `cd -` goes further back in a history that is not kept.
        let earlier = shell.derived([]);
        shell.store(0, PREVIOUS, earlier);
    }
    if call.may("PassThru") {
        get_location(shell, call);
    }
    Some(status)
}

pub fn go_up(shell: &mut Evaluator, _: &Call) -> Option<Status> {
    Some(go(shell, "..", true))
}

pub fn go_to_root(shell: &mut Evaluator, _: &Call) -> Option<Status> {
    Some(go(shell, "\\", true))
}

/// Never `Either`: a doubt is taken both ways, so that each outcome has its own location.
fn go(shell: &mut Evaluator, path: &str, literal: bool) -> Status {
    let before = shell.current_location();
    let location = match shell.place(path) {
        Place::Other(..) => Some(Location { elsewhere: true, ..shell.location() }),
        Place::Files(path) => {
            folder(shell, path, literal).map(|directory| Location { directory, elsewhere: false })
        }
    };
    let Some(location) = location else {
        // Even an attempt goes into the history.
        shell.maybe(|shell| {
            shell.store(0, PREVIOUS, before);
            Some(())
        });
        return Status::Failure;
    };
    shell.state.location = OneOf::just(location);
    shell.store(0, PREVIOUS, before);
    shell.state.scopes.iter_mut().take(1).for_each(|global| _ = global.remove("pwd"));
    Status::Success
}

fn folder(shell: &mut Evaluator, path: String, literal: bool) -> Option<Rc<str>> {
    let mut paths: Vec<String> = if literal {
        vec![path]
    } else {
        shell.expand(&path, false).into_iter().map(|target| target.path).collect()
    };
    if paths.len() > 1 {
        paths.retain(|path| shell.process(|process| process.is_folder(path)).may_succeed());
    }
    let [path] = <[String; 1]>::try_from(paths).ok()?;
    let (status, _) = shell.process(|process| process.enter(&path));
    if !shell.analysis.decide(status) {
        return None;
    }
    Some(shell.process(|process| {
        if status.may_fail() {
            process.assume_folder(&path);
        }
        process.absolute(&path).into()
    }))
}

fn stack_key(shell: &Evaluator, call: &Call) -> String {
    format!("stack:{}", shell.text(call.get("StackName").unwrap_or(&Value::Null)).to_lowercase())
}

pub fn push_location(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let (key, here) = (stack_key(shell, call), shell.current_location());
    let status = if call.path().is_some() { set_location(shell, call)? } else { Status::Success };
    if status.may_succeed() {
        let below = shell.lookup(&key).unwrap_or(Value::Null);
        shell.store(0, &key, Value::record([("top", here), ("below", below)]));
    }
    Some(status)
}

pub fn pop_location(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let key = stack_key(shell, call);
    let Some(stack) = shell.lookup(&key).filter(|stack| !stack.is_null()) else {
        return Some(Status::Success);
    };
    let (top, below) = (shell.property(&stack, "top"), shell.property(&stack, "below"));
    shell.store(0, &key, below);
    Some(go(shell, shell.text(&top).marked(), true))
}

pub fn get_location(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let here = if call.has("Stack") { shell.derived([]) } else { shell.current_location() };
    shell.emit(here);
    Some(Status::Success)
}

pub fn test_path(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let kind = call.get("PathType").map(|kind| shell.text(kind).to_lowercase()).unwrap_or_default();
    let has_conditions =
        ["IsValid", "OlderThan", "NewerThan"].iter().any(|name| call.has(name)) || !kind.is_exact();
    let parameter = if call.has("LiteralPath") { "LiteralPath" } else { "Path" };
    let paths = call.path().map(|paths| shell.flatten(paths)).unwrap_or_default();
    let answers = paths.map(|path| {
        let mut one = Call { bound: call.bound.clone(), input: None };
        one.bound.set(parameter, path.clone());
        let mut found =
            if has_conditions || one.reaches_elsewhere(shell) { Status::Either } else { Status::Failure };
        for target in one.targets(shell) {
            let exists = shell.process(|process| match kind.chars().next() {
                Some('c') => process.is_folder(&target.path),
                // A link that leads nowhere is a leaf too.
                Some('l') => process
                    .test_path(&target.path, Follow::Never, |_| Status::Success)
                    .and(!process.is_folder(&target.path)),
                _ => process.test_path(&target.path, Follow::Never, |_| Status::Success),
            });
            found =
                found.or(if target.certain && !has_conditions { exists } else { exists.and(Status::Either) });
        }
        let may_be_new = found == Status::Failure && shell.state.changes.files.disturbed;
        shell.boolean(if may_be_new { Status::Either } else { found })
    });
    shell.emit_all(answers);
    Some(Status::Success)
}

pub fn resolve_path(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    resolve(shell, call, Value::Location)
}

pub fn convert_path(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    resolve(shell, call, Value::Text)
}

fn resolve(shell: &mut Evaluator, call: &Call, wrap: fn(Text) -> Value) -> Option<Status> {
    let (mut paths, mut status) = (List::default(), Status::Success);
    let here = shell.process(|process| process.absolute(".")) + shell.separator();
    for target in call.targets(shell) {
        let Some((item, certain)) = shell.found_item(&target) else {
            status = Status::Failure;
            continue;
        };
        let relative =
            item.path.known().and_then(|path| path.strip_prefix(&here)).filter(|_| call.may("Relative"));
        let path = match relative {
            Some(relative) => Value::text(shell.join_path(".", relative)),
            None if item.path.unknown().is_some() => Value::Text(item.path),
            None => wrap(item.path),
        };
        paths.push(path, certain);
        paths = paths.shuffled_if(target.from_wildcard);
        status = if certain { status } else { status.join(Status::Failure) };
    }
    shell.emit_all(paths);
    Some(status)
}

pub fn join_path(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let Some(parents) = call.path().filter(|parents| parents.truth().may_succeed()) else {
        shell.may_raise();
        return Some(Status::Either);
    };
    let children = ["ChildPath", "AdditionalChildPath"].into_iter().filter_map(|name| call.get(name));
    let child = |child: &Value| match child {
        Value::List(list) if list.is_exact() => shell.strings(child),
        _ => vec![shell.text(child)],
    };
    let children: Vec<Text> = children.flat_map(child).collect();
    let joined = shell.flatten(parents).map(|parent| {
        Value::text(
            children
                .iter()
                .fold(shell.text(parent).to_string(), |path, child| shell.join_path(&path, child.marked())),
        )
    });
    if call.may("Resolve") {
        let mut found = Call { bound: Default::default(), input: None };
        found.bound.set("Path", joined.into());
        return convert_path(shell, &found);
    }
    shell.emit_all(joined);
    Some(Status::Success)
}

pub fn split_path(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let paths = match call.may("Resolve") {
        true => shell.captured(true, |shell| convert_path(shell, call))?.0,
        false => call.path().map(|paths| shell.flatten(paths)).unwrap_or_default(),
    };
    let parts = paths.map(|path| {
        let text = match shell.text(path) {
            dots if matches!(leaf(dots.marked()), "." | "..") && call.may("Leaf") => {
                shell.process(|process| process.absolute(dots.marked())).into()
            }
            text => text,
        };
        let part = match () {
            () if call.may("Leaf") => Some(Value::text(leaf(text.marked()))),
            () if call.may("LeafBase") => stem(text.marked()).map(Value::text),
            () if call.may("Extension") => extension(text.marked()).map(Value::text),
            () if call.may("IsAbsolute") => text.is_exact().then(|| Value::Bool(is_rooted(text.marked()))),
            () if call.may("Qualifier") || call.may("NoQualifier") => None,
            () => Some(Value::text(shell.parent_of(text.marked()))),
        };
        part.unwrap_or_else(|| shell.derived([path]))
    });
    shell.emit_all(parts);
    Some(Status::Success)
}
