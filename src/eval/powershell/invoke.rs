//! Running script blocks, functions, script files, and code in strings.

use std::rc::Rc;

use super::binder::{Bound, Param, Signature, Takes};
use super::command::Arg;
use super::evaluator::{Evaluator, Jump};
use super::list::List;
use super::state::Scope;
use super::value::{Closure, Value, type_key};
use crate::effect::{Cause, Site, Source, SourceKind, Status};
use crate::machine::code::{Code, Language};
use crate::machine::script::{self, Purpose};
use crate::syntax::powershell::ast::{Attribute, ExprKind, Parameter, Part, Phase, Script};
use crate::syntax::powershell::number_value;
use crate::world::mark::Marked;

impl Evaluator<'_> {
    /// Runs a block in a scope of its own.
    pub fn call(&mut self, block: &Closure, args: &[Arg], input: Option<&List>) -> Option<Status> {
        self.in_new_scope(|this| {
            this.store_here("args", List::default().into());
            this.call_here(block, args, input)
        })
    }

    pub fn in_new_scope(&mut self, body: impl FnOnce(&mut Self) -> Option<Status>) -> Option<Status> {
        let (mark, depth) = (self.jumps.len(), self.state.scopes.len());
        self.state.scopes.push(Scope::default());
        let status = body(self);
        self.state.scopes.truncate(depth);
        self.jumps.iter_mut().skip(mark).for_each(|(_, state)| state.scopes.truncate(depth));
        status
    }

    /// Runs a block in the current scope.
    pub fn call_here(&mut self, block: &Closure, args: &[Arg], input: Option<&List>) -> Option<Status> {
        let script = &block.script;
        let caller = std::mem::replace(&mut self.site, Site::new(&block.source, script.span));
        let status = self.analysis.deeper(|| {
            if !(script.parameters.is_empty() && script.attributes.is_empty() && args.is_empty()) {
                let Some(bound) = signature(script).bind(args) else { return Some(Status::Either) };
                self.receive(script, bound)?;
            }
            self.sections(script, input)
        });
        self.site = caller;
        status?
    }

    fn receive(&mut self, script: &Script, bound: Bound) -> Option<()> {
        for parameter in &script.parameters {
            let value = match (bound.get(&parameter.name).or(bound.open.as_ref()), &parameter.default) {
                (Some(given), _) => given.clone(),
                (None, Some(default)) => self.value(default)?,
                (None, None) => Value::Null,
            };
            self.set_parameter(parameter, value);
        }
        for (common, preference) in [("WhatIf", "whatifpreference"), ("ErrorAction", "erroractionpreference")]
        {
            if let Some(value) =
                bound.get(common).filter(|_| !script.parameters.iter().any(|own| own.name == common))
            {
                self.store_here(preference, value.clone());
            }
        }
        self.store_here(
            "psboundparameters",
            Value::record(bound.entries().map(|(name, value)| (name, value.clone()))),
        );
        let mut rest: List = bound.rest.into_iter().collect();
        bound.open.into_iter().for_each(|unknown| rest.push(unknown, false));
        self.store_here("args", rest.into());
        Some(())
    }

    fn set_parameter(&mut self, parameter: &Parameter, value: Value) {
        let is_type = |attribute: &&Attribute| !attribute.span.slice(&self.site.source.text).contains('(');
        let value = match parameter.attributes.iter().find(is_type) {
            Some(kind) => self.cast(&kind.name, value),
            None => value,
        };
        self.set_variable(&parameter.name, value);
    }

    /// `return` ends one section, or one turn of `process`.
    fn sections(&mut self, script: &Script, input: Option<&List>) -> Option<Status> {
        let mut status = Status::Success;
        for (phase, body) in &script.sections {
            let once = |this: &mut Self| this.catching(|this| this.block(body), |jump| *jump == Jump::Return);
            status = match (phase, input) {
                (Phase::Process, Some(input)) => self.for_each(input, |this, item| {
                    this.take_from_pipeline(script, item);
                    this.with_current(item, once)
                })?,
                (Phase::End, Some(input)) => {
                    self.store_here("input", input.clone().into());
                    let last = if input.is_ordered() { input.values().next_back().cloned() } else { None };
                    self.take_from_pipeline(script, &last.unwrap_or_else(|| input.some(0, 1).into()));
                    once(self)?
                }
                _ => once(self)?,
            };
        }
        Some(status)
    }

    fn take_from_pipeline(&mut self, script: &Script, item: &Value) {
        for parameter in &script.parameters {
            let by_name = setting(&parameter.attributes, "ValueFromPipelineByPropertyName").is_some();
            let mut properties = names(parameter)
                .into_iter()
                .filter(|_| by_name)
                .map(|name| self.property(item, &name.to_lowercase()));
            let property = properties.find(|value| !value.is_null());
            let whole = || setting(&parameter.attributes, "ValueFromPipeline").map(|_| item.clone());
            if let Some(value) = property.or_else(whole) {
                self.set_parameter(parameter, value);
            }
        }
    }

    /// Whether a filter block lets an item through.
    pub fn passes(&mut self, test: &Closure, item: &Value) -> Option<Status> {
        Some(self.block_output(test, item)?.truth())
    }

    pub fn block_output(&mut self, block: &Closure, item: &Value) -> Option<List> {
        Some(self.captured(true, |this| this.with_current(item, |this| this.call_here(block, &[], None)))?.0)
    }

    /// The elements that may pass a test which runs code.
    pub fn keep(
        &mut self,
        list: &List,
        mut test: impl FnMut(&mut Self, &Value) -> Option<Status>,
    ) -> Option<List> {
        let mut goes_on = true;
        let kept = list.filter(|element| {
            let passes = match element.certain {
                _ if !goes_on => return Status::Either,
                true => test(self, &element.value),
                false => self.maybe(|this| test(this, &element.value)).or(Some(Status::Either)),
            };
            goes_on = passes.is_some();
            passes.unwrap_or(Status::Either)
        });
        goes_on.then_some(kept)
    }

    /// Script blocks that are handed to something unmodelled may well be run, on any input.
    pub fn run_blocks<'v>(&mut self, values: impl Iterator<Item = &'v Value>, input: Option<&List>) {
        for value in values {
            let Value::Block(block) = value else { continue };
            let unknown = self.unknown(Cause::Input);
            let items = input.cloned().unwrap_or_else(|| List::from_iter([unknown.clone()]));
            let run = |this: &mut Self, item: &Value| {
                this.with_current(item, |this| this.call(block, &[Arg::Unknown(unknown.clone())], None))
            };
            self.maybe(|this| this.captured(false, |this| this.for_each(&items, run)));
        }
    }

    /// A method that runs code was called on something unknown.
    pub fn run_unseen(&mut self, code: &Value, arguments: &[Value]) {
        self.note_unfollowable();
        let unseen = self.derived(arguments.iter().chain([code]));
        let feed = self.text(&unseen);
        feed.unknowns().for_each(|id| self.analysis.unseen_code(&self.site, id, feed.marked()));
    }

    /// Parses code and hands it to `then`. `None` if it cannot be seen or read.
    fn with_parsed<R>(&mut self, code: Code, then: impl FnOnce(&mut Self, Closure, &Code) -> R) -> Option<R> {
        let parsed = |code: &Code, source: &Rc<Source>, analysis| {
            let closure = super::parse(analysis, source);
            let report = |why: &_| analysis.unreadable_code(&Site::whole(source), *why, &source.text);
            closure.inspect_err(report).ok().map(|closure| (closure, code.clone()))
        };
        let analysis = self.analysis;
        let loaded =
            self.process(|process| process.with_code(code, |_, code, source| parsed(code, source, analysis)));
        let (closure, code) = loaded.flatten()?;
        analysis.in_nested_shell(|| then(self, closure, &code))
    }

    /// `[scriptblock]::Create`
    pub fn compile(&mut self, text: &Value) -> Option<Closure> {
        self.with_parsed(Code::inline(Language::PowerShell, self.text(text).marked()), |_, closure, _| {
            closure
        })
    }

    /// `Invoke-Expression`
    pub fn evaluate_text(&mut self, text: &Value) -> Option<Status> {
        let code = Code::inline(Language::PowerShell, self.text(text).marked());
        let was_evaluating = std::mem::replace(&mut self.evaluating, true);
        let ran = self.with_parsed(code, |this, closure, _| this.call_here(&closure, &[], None));
        self.evaluating = was_evaluating;
        ran.unwrap_or_else(|| {
            self.note_unfollowable();
            self.state.changes.files.disturbed = true;
            self.emit(self.derived([text]));
            Some(Status::Either)
        })
    }

    /// A script runs in this session, so a change of location outlasts it. `exit` ends only the script.
    pub fn run_script(
        &mut self,
        path: &str,
        dotted: bool,
        args: &[Arg],
        input: Option<&List>,
    ) -> Option<Status> {
        let purpose = if dotted { Purpose::Source } else { Purpose::Run };
        let code = self.process(|process| script::load(process, path, Some(Language::PowerShell), purpose));
        let run = |this: &mut Self, script: Closure, _: &Code| {
            let body = |this: &mut Self| {
                this.describe_script(Some(path));
                let outer = this.script_scope;
                this.script_scope = if dotted { outer } else { this.state.scopes.len() - 1 };
                let status =
                    this.catching(|this| this.call_here(&script, args, input), |jump| *jump == Jump::Exit);
                this.script_scope = outer;
                status
            };
            if !dotted {
                return this.in_new_scope(body);
            }
            let caller = this.variable("PSCommandPath");
            let status = body(this);
            this.describe_script(caller.as_str().filter(|path| !path.is_empty()));
            status
        };
        let first = self.analysis.effect_count();
        let is_tooling = code.as_ref().is_ok_and(|code| code.kind == SourceKind::Tooling);
        let status = code.ok().and_then(|code| self.with_parsed(code, run));
        if is_tooling {
            let word = |arg: &Arg| match arg {
                Arg::Value { value, .. } | Arg::Named { value: Some(value), .. } => {
                    value.as_str().map(str::to_owned)
                }
                _ => None,
            };
            let given: Vec<String> = args.iter().filter_map(word).collect();
            self.process(|process| process.excuse_outputs(first, &given, |_| false));
        }
        status.unwrap_or_else(|| {
            self.note_unknown();
            self.state.changes.files.disturbed = true;
            self.emit(self.unknown(Cause::Output(path.into())));
            self.may_raise();
            Some(Status::Either)
        })
    }
}

/// A named argument of an attribute that is not `$false`, as a number where it is one.
fn setting(attributes: &[Attribute], name: &str) -> Option<f64> {
    let named = attributes.iter().flat_map(|attribute| &attribute.named);
    let (_, value) = named.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    match value.as_ref().map(|value| &*value.kind) {
        Some(ExprKind::Variable(name)) if name.eq_ignore_ascii_case("false") => None,
        Some(ExprKind::Number(number)) => number_value(number),
        _ => Some(1.0),
    }
}

fn has_attribute(attributes: &[Attribute], names: &[&str]) -> bool {
    attributes.iter().any(|attribute| names.contains(&type_key(&attribute.name).as_str()))
}

fn names(parameter: &Parameter) -> Vec<&str> {
    let aliases =
        parameter.attributes.iter().filter(|attribute| attribute.name.eq_ignore_ascii_case("alias"));
    let aliases =
        aliases.flat_map(|attribute| &attribute.positional).filter_map(|alias| match &*alias.kind {
            ExprKind::Text { parts, .. } => match parts.as_slice() {
                [Part::Literal(name)] => Some(name.as_str()),
                _ => None,
            },
            _ => None,
        });
    [parameter.name.as_str()].into_iter().chain(aliases).collect()
}

fn signature(script: &Script) -> Signature<'_> {
    let position =
        |parameter: &Parameter| setting(&parameter.attributes, "Position").map(|position| position as i64);
    let is_advanced = has_attribute(&script.attributes, &["cmdletbinding"])
        || script.parameters.iter().any(|parameter| has_attribute(&parameter.attributes, &["parameter"]));
    let has_positions = script.parameters.iter().any(|parameter| position(parameter).is_some());
    let mut parameters: Vec<&Parameter> = script.parameters.iter().collect();
    parameters.sort_by_key(|parameter| position(parameter));
    let params = parameters.into_iter().map(|parameter| {
        let takes =
            if has_attribute(&parameter.attributes, &["switch", "management.automation.switchparameter"]) {
                Takes::Nothing
            } else if setting(&parameter.attributes, "ValueFromRemainingArguments").is_some() {
                Takes::Remaining
            } else if has_positions && position(parameter).is_none() {
                Takes::ByName
            } else {
                Takes::ByPosition
            };
        Param { names: names(parameter), takes, is_dynamic: false }
    });
    // Always loose: parameter sets and dynamic parameters are not modelled, so no call is refused for them.
    Signature { params: params.collect(), is_loose: true, has_common: is_advanced }
}
