//! Pipelines and redirections. Each stage runs to its end before the next one starts.

use super::cmdlets;
use super::evaluator::Evaluator;
use super::list::List;
use super::paths::has_wildcard;
use super::state::State;
use crate::effect::{EffectKind, Provenance, Status};
use crate::eval::flow::Flow;
use crate::machine::Write;
use crate::syntax::powershell::ast::{Pipeline, Redirect, Stage, StageKind};

impl Evaluator<'_> {
    pub fn pipeline(&mut self, pipeline: &Pipeline) -> Flow<State> {
        let Some((last, leading)) = pipeline.stages.split_last() else { return self.ending(Status::Success) };
        // Stages that only filter and show what nobody reads need no input, which spares listing a large tree.
        let is_idle = |stage: &&Stage| !self.wanted && only_passes_on(stage);
        let read = leading.len().saturating_sub(pipeline.stages.iter().rev().take_while(is_idle).count());
        self.ways(|this| {
            let (mut input, mut status) = (None, Status::Success);
            let mut first_read = None;
            for (index, stage) in leading.iter().enumerate() {
                let (printed, ended) =
                    this.captured(index < read, |this| this.stage(stage, input.as_ref()))?;
                if index == 0 && reads_lazily(stage) {
                    first_read = Some(this.analysis.provenance(this.stream(&printed).text.marked()));
                }
                input = Some(if index < read { printed } else { List::enumerating(this.derived([])) });
                status = status.and(ended.or(Status::Either));
            }
            let first_loss = this.analysis.effect_count();
            let ended = this.stage(last, input.as_ref());
            if opens_at_once(last) && (first_read.is_some() || leading.is_empty() && reads_lazily(last)) {
                this.note_emptied_input(pipeline, first_loss, first_read.as_ref());
            }
            Some(status.and(ended?))
        })
    }

    /// Really all stages start together, so `Get-Content f | Sort-Object > f` empties `f` before it is read.
    /// `first_read` is what the first stage read, if that is not the last one too.
    fn note_emptied_input(&self, pipeline: &Pipeline, first_loss: usize, first_read: Option<&Provenance>) {
        // A wildcard may take in the last run's output, which is meant to be replaced.
        let first = pipeline.stages.first().map_or("", |stage| stage.span.slice(&self.site.source.text));
        let Some(world) = self.analysis.world().filter(|_| !first.contains('*')) else { return };
        self.analysis.revise(first_loss..self.analysis.effect_count(), |effect| {
            let EffectKind::Edit(loss) = effect else { return None };
            let origin =
                loss.origin.as_ref().filter(|origin| world.meta(origin).is_some_and(|meta| meta.size > 0))?;
            first_read
                .is_none_or(|read| read.includes(origin))
                .then(|| EffectKind::EmptiesItsInput(loss.path.clone()))
        });
    }

    fn stage(&mut self, stage: &Stage, input: Option<&List>) -> Option<Status> {
        self.analysis.spend(2).then_some(())?;
        self.at(stage.span, |this| {
            let act = |this: &mut Self| match &stage.kind {
                StageKind::Command(command) => this.command(command, input),
                StageKind::Expression(expr) => {
                    let value = this.value(expr)?;
                    if !expr.is_increment() {
                        this.emit(value);
                    }
                    Some(Status::Success)
                }
            };
            let files = this.redirected_files(&stage.redirects)?;
            let takes_output =
                stage.redirects.iter().any(|redirect| redirect.output && redirect.target.is_some());
            let (printed, status) = match takes_output {
                true => this.captured(files.iter().any(|(_, redirect)| redirect.output), act)?,
                false => (List::default(), act(this)?),
            };
            for (path, redirect) in files {
                let how = if redirect.append { Write::Append } else { Write::Whole };
                this.redirect_to(&path, how, Some(&printed).filter(|_| redirect.output));
            }
            Some(status)
        })
    }

    /// It is `Out-File`: a wildcard is expanded, and one that matches nothing may be taken as a name.
    fn redirect_to(&mut self, path: &str, how: Write, values: Option<&List>) {
        let mut paths: Vec<String> = self.expand(path, true).into_iter().map(|target| target.path).collect();
        if has_wildcard(path) && !paths.iter().any(|found| found == path) {
            paths.push(path.to_owned());
        }
        let happens = Status::from((!has_wildcard(path)).then_some(true));
        for path in paths {
            self.when(happens, |this| Some(this.write_lines(&path, how, values)));
        }
    }

    /// `> $null` names no file.
    fn redirected_files<'r>(&mut self, redirects: &'r [Redirect]) -> Option<Vec<(String, &'r Redirect)>> {
        let mut files = Vec::new();
        for redirect in redirects {
            let Some(target) = &redirect.target else { continue };
            let target = Some(self.value(target)?).filter(|target| !target.is_null());
            files.extend(target.and_then(|target| self.file_path(&target)).map(|path| (path, redirect)));
        }
        Some(files)
    }
}

fn is_one_of(stage: &Stage, cmdlets: &[&str]) -> bool {
    let StageKind::Command(command) = &stage.kind else { return false };
    command
        .name
        .as_bare_word()
        .is_some_and(|name| cmdlets.contains(&cmdlets::meaning(&name.to_ascii_lowercase())))
}

/// In parentheses it would be an expression, and be read to its end first.
fn reads_lazily(stage: &Stage) -> bool {
    is_one_of(stage, &["get-content", "import-csv"])
}

fn opens_at_once(stage: &Stage) -> bool {
    let is_redirected = stage.redirects.iter().any(|redirect| redirect.output && !redirect.append);
    is_redirected && !is_one_of(stage, &["foreach-object"]) || is_one_of(stage, &["out-file", "export-csv"])
}

fn only_passes_on(stage: &Stage) -> bool {
    let StageKind::Command(command) = &stage.kind else { return false };
    stage.redirects.is_empty() && command.name.as_bare_word().is_some_and(cmdlets::only_passes_on)
}
