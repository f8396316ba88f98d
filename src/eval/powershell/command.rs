//! Commands: their arguments, and which alias, function, cmdlet, script or program a name means.

use std::rc::Rc;

use super::cmdlets;
use super::evaluator::Evaluator;
use super::list::List;
use super::value::Value;
use crate::effect::{Join, Status};
use crate::programs::program_name;
use crate::syntax::powershell::ast::{ArgumentKind, Command, Expr, ExprKind};
use crate::world::mark::Marked;
use crate::world::text::Text;

/// Aliases may name aliases, and go round in a circle.
const MAX_ALIAS_STEPS: usize = 16;

#[derive(Clone, Debug)]
pub enum Arg {
    /// A program would get one that is not `quoted` with its wildcards expanded.
    Value {
        value: Value,
        quoted: bool,
    },
    Named {
        name: Text,
        value: Option<Value>,
    },
    /// Splatted from something unknown: it may be any parameters at all.
    Unknown(Value),
    /// The text after `--%`.
    Verbatim(Text),
}

impl Arg {
    pub fn positional(values: &[Value]) -> Vec<Self> {
        values.iter().map(|value| Self::Value { value: value.clone(), quoted: true }).collect()
    }

    /// An argument that came as plain text, as those of `pwsh -File` do.
    pub fn from_command_line(text: &str) -> Self {
        let Some(parameter) = text.strip_prefix('-').filter(|name| name.starts_with(char::is_alphabetic))
        else {
            return Self::Value { value: Value::text(text), quoted: true };
        };
        let (name, value) =
            parameter.split_once(':').map_or((parameter, None), |(name, value)| (name, Some(value)));
        let value = value.map(|value| match value.trim_start_matches('$').to_ascii_lowercase().as_str() {
            "false" => Value::Bool(false),
            _ => Value::text(value),
        });
        Self::Named { name: name.into(), value }
    }

    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Value { value, .. } | Self::Unknown(value) => Some(value),
            Self::Named { value, .. } => value.as_ref(),
            Self::Verbatim(_) => None,
        }
    }
}

impl Evaluator<'_> {
    pub fn command(&mut self, command: &Command, input: Option<&List>) -> Option<Status> {
        let name = match self.value(&command.name)? {
            Value::List(names) => self.one_of(&names),
            name => name,
        };
        let mut args = Vec::with_capacity(command.arguments.len());
        for argument in &command.arguments {
            match &argument.kind {
                ArgumentKind::Value(expr) => {
                    let quoted = matches!(*expr.kind, ExprKind::Text { bare: false, .. });
                    args.push(Arg::Value { value: self.argument(expr)?, quoted });
                }
                ArgumentKind::Parameter { name, value } => {
                    let value = value.as_ref().map_or(Some(None), |value| self.argument(value).map(Some))?;
                    args.push(Arg::Named { name: name.as_str().into(), value });
                }
                ArgumentKind::Splat(name) => args.extend(self.at(argument.span, |this| this.splat(name))),
                ArgumentKind::Verbatim(text) => args.push(Arg::Verbatim(text.as_str().into())),
            }
        }
        let name = match &name {
            Value::Block(block) if command.dotted => return self.call_here(block, &args, input),
            Value::Block(block) => return self.call(block, &args, input),
            Value::Table(found) => self.text(found.get("Name").unwrap_or(&Value::Null)),
            name => self.text(name),
        };
        self.named_command(name, command.dotted, &args, input)
    }

    /// Among arguments a number keeps its spelling: `007` is not `7`.
    fn argument(&mut self, expr: &Expr) -> Option<Value> {
        match &*expr.kind {
            ExprKind::Number(spelling) => {
                let number = self.value(expr)?;
                Some(if self.text(&number) == **spelling { number } else { Value::text(spelling) })
            }
            ExprKind::Array(items) if items.iter().any(|item| matches!(*item.kind, ExprKind::Number(_))) => {
                Some(items.iter().map(|item| self.argument(item)).collect::<Option<List>>()?.into())
            }
            _ => self.value(expr),
        }
    }

    fn splat(&mut self, name: &str) -> Vec<Arg> {
        let splatted = self.variable(name);
        let arg = |value: &Value| match value {
            Value::Text(text)
                if name.eq_ignore_ascii_case("args")
                    && text.exact().is_some_and(|text| text.chars().skip(1).all(char::is_alphanumeric)) =>
            {
                Arg::from_command_line(text.marked())
            }
            _ => Arg::Value { value: value.clone(), quoted: false },
        };
        match &splatted {
            _ if splatted.is_unknown() => vec![Arg::Unknown(splatted)],
            Value::Table(table) => table
                .entries()
                .map(|(name, value)| Arg::Named { name: Rc::clone(name).into(), value: Some(value.clone()) })
                .collect(),
            Value::List(list) if list.is_exact() => list.values().map(arg).collect(),
            Value::Null | Value::Nothing => Vec::new(),
            _ => vec![arg(&splatted)],
        }
    }

    fn named_command(
        &mut self,
        mut name: Text,
        dotted: bool,
        args: &[Arg],
        input: Option<&List>,
    ) -> Option<Status> {
        for _ in 0..MAX_ALIAS_STEPS {
            let Some(target) = self.lookup(&format!("alias:{}", name.to_lowercase())) else { break };
            name = self.text(&target);
        }
        let key = name.to_lowercase();
        // A built-in alias comes before a function of the same name.
        let meant = cmdlets::meaning(&key);
        let program = cmdlets::shadowing_program(&key).filter(|_| !self.on_windows());
        let function = self.lookup(&format!("function:{}", program.unwrap_or(meant)));
        match function {
            Some(Value::Block(body)) if dotted => return self.call_here(&body, args, input),
            Some(Value::Block(body)) => return self.call(&body, args, input),
            Some(_) => self.note_unfollowable(),
            None => {}
        }
        if let Some(cmdlet) = cmdlets::find(meant) {
            self.analysis.note(&self.site, cmdlet.conduct);
            self.run_calculated_properties(meant, args);
            return match (cmdlet.bind(args), program) {
                (Some(bound), Some(program)) if !args.iter().any(is_spelled_out) => self
                    .both(|this| this.cmdlet(cmdlet, bound, input), |this| this.native(program, args, input)),
                (Some(bound), _) => self.cmdlet(cmdlet, bound, input),
                (None, Some(program)) => self.native(program, args, input),
                (None, None) => {
                    self.may_raise();
                    self.emit(self.derived(args.iter().filter_map(Arg::value)));
                    Some(Status::Either)
                }
            };
        }
        // gsudo hands its arguments back to the shell that called it.
        match (key.as_str(), args) {
            ("gsudo", [Arg::Value { value: Value::Block(block), .. }, ..]) => {
                return self.call(block, &[], input);
            }
            ("gsudo", [Arg::Value { value, .. }, rest @ ..])
                if cmdlets::find(cmdlets::meaning(&self.text(value).to_lowercase())).is_some() =>
            {
                return self.named_command(self.text(value), false, rest, input);
            }
            _ => {}
        }
        if program_name(name.marked()).unknown().is_some() {
            self.note_unfollowable();
        }
        match self.script_named(name.marked()) {
            Some(path)
                if path.to_ascii_lowercase().ends_with(".ps1") && !crate::programs::is_modelled(&path) =>
            {
                self.run_script(&path, dotted, args, input)
            }
            Some(path) => self.native(&path, args, input),
            None if cmdlets::looks_like_one(meant) || meant.contains('-') && args.iter().any(is_block) => {
                self.note_unmodelled(meant, args, input);
                Some(self.unmodelled_cmdlet(meant, args, input))
            }
            None => self.native(name.marked(), args, input),
        }
    }

    /// Two readings of one step, each from the same state.
    fn both(
        &mut self,
        first: impl FnOnce(&mut Self) -> Option<Status>,
        second: impl FnOnce(&mut Self) -> Option<Status>,
    ) -> Option<Status> {
        let start = self.state.clone();
        let first = first(self).map(|status| self.ending(status));
        let second = second(self.from(start)).map(|status| self.ending(status));
        self.resume(first.join(second)?)
    }

    /// The file that a command's name points to, if it is a path. PowerShell tries the usual endings.
    fn script_named(&mut self, name: &str) -> Option<String> {
        let path = self.file_path(&Value::text(Some(name).filter(|name| name.contains(['/', '\\']))?))?;
        if super::paths::extension(&path) != Some("") || crate::programs::is_modelled(&path) {
            return Some(path);
        }
        let endings: &[&str] = if self.on_windows() { &[".ps1", ".bat", ".cmd"] } else { &[".ps1"] };
        self.analysis.needed_world();
        let mut candidates = endings.iter().map(|ending| format!("{path}{ending}"));
        Some(
            self.process(|process| candidates.find(|file| process.exists(file) == Status::Success))
                .unwrap_or(path),
        )
    }
}

/// `-Recurse` is meant for the cmdlet, and the program of the same name would refuse it.
fn is_spelled_out(arg: &Arg) -> bool {
    matches!(arg, Arg::Named { name, .. } if name.size() > 2)
}

fn is_block(arg: &Arg) -> bool {
    matches!(arg.value(), Some(Value::Block(_)))
}
