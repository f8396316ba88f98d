//! The PowerShell evaluator. Where Windows PowerShell 5.1 and PowerShell 7 differ, it takes the reading
//! that deletes more.

mod assign;
mod binder;
mod cmdlets;
mod command;
mod conduct;
mod convert;
mod dotnet;
mod errors;
mod evaluator;
mod expression;
mod invoke;
mod items;
mod list;
mod loops;
mod members;
mod native;
mod operators;
mod paths;
mod pipeline;
mod state;
mod statement;
mod strings;
#[cfg(test)]
mod tests;
mod turns;
mod value;
mod variables;
mod writers;

use std::rc::Rc;

use self::command::Arg;
use self::evaluator::Evaluator;
use self::value::Closure;
use crate::effect::{EffectKind, Exit, Join, Parser, Source, Status, Unreadable};
use crate::fallback;
use crate::machine::code::{Code, POWERSHELL_7};
use crate::machine::{Analysis, Process};
use crate::syntax::{ParseError, powershell};

pub fn run(process: &mut Process, code: &Code, source: &Rc<Source>) -> Exit {
    let closure = match parse(process.analysis, source) {
        Ok(closure) => closure,
        Err(why) => return super::reject(process, source, why),
    };
    let mut evaluator = Evaluator::new(process, source);
    evaluator.is_seven = code.options.iter().any(|option| option == POWERSHELL_7);
    evaluator.note_usings(&source.text);
    let arguments: Vec<Arg> = code.arguments.iter().map(|text| Arg::from_command_line(text)).collect();
    let status = evaluator.each_way(|this| {
        this.describe_script(code.file.as_deref());
        let input = this.context.input.clone().map(|input| native::lines(&input));
        this.call_here(&closure, &arguments, input.as_ref())
    });
    let finished = status.map(|status| (evaluator.state.clone(), status));
    let left = evaluator.land(0, |_| true);
    if let Some(site) = &evaluator.unfollowed
        && process.analysis.any_effect(|effect| is_delete(&effect.kind))
    {
        process.analysis.record(site, EffectKind::Unreadable(Unreadable::Unfollowable));
    }
    let status = status.join(left.as_ref().map(|_| Status::Either)).unwrap_or(Status::Either);
    let Some(end) = finished.map(|(state, _)| state).join(left) else { return status.into() };
    let output = evaluator.stream(&end.output.0);
    *process.changes = end.changes;
    Exit { status, output }
}

fn is_delete(effect: &EffectKind) -> bool {
    use EffectKind::*;
    matches!(effect, Delete(_) | DeleteMissing(_) | DeleteRemote(_) | Unresolved(_))
}

/// Real PowerShell is asked only about a text that our parser rejects and that holds a delete word.
fn parse(analysis: &Analysis, source: &Rc<Source>) -> Result<Closure, Unreadable> {
    let script = powershell::parse(&source.text).or_else(|error| {
        let worth_asking = matches!(error, ParseError::Syntax(_)) && analysis.hints_at_delete(&source.text);
        let world = worth_asking.then(|| analysis.needed_world()).flatten().ok_or(error)?;
        let script = fallback::parse(&source.text, world.started).map_err(|_| error)?;
        analysis.note_parser(Parser::PowerShell);
        Ok::<_, ParseError>(script)
    })?;
    Ok(Closure { script: Rc::new(script), source: Rc::clone(source) })
}
