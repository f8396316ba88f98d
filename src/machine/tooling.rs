//! Code that the agent runs but did not type: a project's own tooling, and Python and Node files.
//!
//! It runs many times a day, so it must not nag. What it is known to destroy counts. What cannot be worked out in it
//! takes a checkpoint, and so does a limit.

use std::rc::Rc;

use super::Process;
use crate::effect::{Effect, EffectKind, Exit, Loss, Site, Source, SourceKind};
use crate::world::World;
use crate::world::disk::Kind;
use crate::world::mark::Marked;
use crate::world::path::AbsPath;
use crate::world::precious::Precious;

/// What one run may take: about a twentieth of a second for tooling, and more for a program that is new.
const STEPS_FOR_TOOLING: usize = 200_000;
const STEPS_FOR_A_PROGRAM: usize = 1_200_000;

/// What following code through the folders that it lists may take: a walk of some 15,000 files.
const STEPS_FOR_LISTINGS: usize = 700_000;

/// Whatever is in a folder of one of these names was generated, even where it is committed.
const GENERATED_FOLDERS: &[&str] =
    &["__generated__", "_build", "_site", "coverage", "dist", "gen", "generated", "obj"];
/// A script that removes one of these whole is about to make it again.
const OUTPUT_FOLDERS: &[&str] = &[".tmp", "build", "out", "target", "temp", "tmp"];
const OUTPUT_ENDINGS: &[&str] = &[
    ".a",
    ".class",
    ".d",
    ".dll",
    ".dylib",
    ".elf",
    ".exe",
    ".gcda",
    ".gcno",
    ".gen.go",
    ".gen.ts",
    ".hi",
    ".js.map",
    ".la",
    ".lo",
    ".o",
    ".obj",
    ".pb.go",
    ".pyc",
    ".pyo",
    ".so",
    ".tsbuildinfo",
    "_pb2.py",
    "_pb2_grpc.py",
];
/// People have git ignore these because they are large or private, not because they can be made again.
const DATA_WORDS: &[&str] = &[
    "backup",
    "checkpoint",
    "csv",
    "data",
    "db",
    "download",
    "draft",
    "experiment",
    "export",
    "ipynb",
    "jsonl",
    "local",
    "media",
    "model",
    "note",
    "output",
    "parquet",
    "photo",
    "private",
    "recording",
    "result",
    "run",
    "save",
    "scratch",
    "secret",
    "state",
    "storage",
    "upload",
    "volume",
    "xlsx",
];
/// `make install` writes into these.
const INSTALL_FOLDERS: &[&str] = &["bin", "include", "lib", "lib64", "libexec", "man", "sbin"];

/// What happened in a run that was told not to list folders. It decides whether the code runs again, with listings.
pub struct Blindness {
    pub wanted_listing: bool,
    /// It wrote or moved something to a path that is not known.
    pub wrote_blindly: bool,
}

impl Process<'_> {
    /// Runs a project's tooling. `given` is what the agent handed to it.
    pub fn as_tooling(
        &mut self,
        name: &str,
        given: &[String],
        run: impl FnOnce(&mut Process) -> Exit,
    ) -> Exit {
        self.quietly(SourceKind::Tooling, name, given, run)
    }

    pub(super) fn quietly(
        &mut self,
        kind: SourceKind,
        name: &str,
        given: &[String],
        run: impl FnOnce(&mut Process) -> Exit,
    ) -> Exit {
        let (analysis, site) = (self.analysis, self.context.site.clone());
        if analysis.needed_world().is_none() {
            return self.opaque(name, given);
        }
        let (first, before) = (analysis.effect_count(), self.changes.clone());
        let mut inner = self.child();
        inner.context.site =
            Site { source: Source::nested(Rc::clone(&site.source.text), kind, &site), span: site.span };
        let steps = if kind == SourceKind::Program { STEPS_FOR_A_PROGRAM } else { STEPS_FOR_TOOLING };
        let exit = analysis.on_allowance(steps, || run(&mut inner));
        if kind == SourceKind::Tooling && site.source.kind < kind {
            self.excuse_outputs(first, given, |_| false);
        }
        exit.unwrap_or_else(|| {
            *self.changes = before;
            self.record(EffectKind::MayLoseUnseen);
            self.opaque(name, given)
        })
    }

    /// Most code that lists folders loses nothing, and is not worth a walk of the disk. So `run` is first told not to
    /// list. It runs again, with listings, only if they may decide what is lost.
    pub fn listing_only_if_needed(&mut self, run: impl Fn(Process, bool) -> Blindness) {
        let (analysis, before, first) = (self.analysis, self.changes.clone(), self.analysis.effect_count());
        let depends_on_names = |effect: &Effect| match effect.kind {
            EffectKind::Edit(_) | EffectKind::WriteText(_) | EffectKind::DeleteMissing(_) => false,
            _ => effect.kind.may_lose_something(),
        };
        let Blindness { wanted_listing, wrote_blindly } = run(self.child(), false);
        let may_list = wanted_listing && analysis.world().is_some() && !analysis.is_halted();
        if !(may_list && (wrote_blindly || analysis.any_effect_since(first, depends_on_names))) {
            return;
        }
        analysis.forget_effects_since(first);
        *self.changes = before.clone();
        if analysis.on_allowance(STEPS_FOR_LISTINGS, || run(self.child(), true)).is_none() {
            // What was found before the limit stands, and the rest is unknown.
            *self.changes = before;
            run(self.child(), false);
        }
    }

    /// Tooling rewrites and clears what it generates. Among the effects from `first` on, such a loss becomes an edit,
    /// which is copied and passes. `is_built` says which files the tooling itself declares to be its products.
    pub fn excuse_outputs(&self, first: usize, given: &[String], is_built: impl Fn(&AbsPath) -> bool) {
        let Some(world) = self.analysis.world().filter(|_| self.analysis.effect_count() > first) else {
            return;
        };
        let words = given.iter().flat_map(|word| word.rsplit('=').take(1)).filter(|word| word.is_exact());
        let named: Vec<AbsPath> = words.filter_map(|word| self.spell(word).lexical()).collect();
        let is_named = |path: &AbsPath| {
            named
                .iter()
                .any(|named| path == named || path.is_within(named) && is_ignored(world, named, Kind::Folder))
        };
        self.analysis.revise(first..self.analysis.effect_count(), |effect| {
            let loss = effect.loss().filter(|loss| !loss.survives && !is_named(&loss.path))?;
            let origin = loss.origin.as_ref()?;
            match effect {
                EffectKind::Replace(_) | EffectKind::WriteText(_) => {
                    rewritten(world, origin, loss, is_built(origin))
                }
                EffectKind::Delete(_) if is_output(world, origin, loss.kind, is_built(origin)) => {
                    Some(EffectKind::Delete(Loss { survives: true, ..loss.clone() }))
                }
                _ => None,
            }
        });
    }
}

fn rewritten(world: &World, path: &AbsPath, loss: &Loss, is_built: bool) -> Option<EffectKind> {
    if path.name().and_then(Precious::of).is_some() {
        return None;
    }
    let is_program = world.meta(path).is_some_and(|meta| meta.executable);
    Some(if is_built && (is_program || is_ignored(world, path, loss.kind)) {
        // Copying a program before each build would cost more than building it again.
        EffectKind::Create(loss.path.clone())
    } else if path.names().any(|name| INSTALL_FOLDERS.contains(&name)) {
        EffectKind::Edit(loss.clone())
    } else {
        EffectKind::WriteText(loss.clone())
    })
}

fn is_output(world: &World, path: &AbsPath, kind: Kind, is_built: bool) -> bool {
    let Some(below) = world.project().or(world.start()).and_then(|project| path.below(project)) else {
        return false;
    };
    let name = path.name().unwrap_or_default();
    let is_named_so = below.split('/').any(|name| GENERATED_FOLDERS.contains(&name))
        || if kind == Kind::Folder {
            OUTPUT_FOLDERS.contains(&name)
        } else {
            OUTPUT_ENDINGS.iter().any(|ending| name.ends_with(ending))
        };
    let words = || below.split(|c: char| !c.is_ascii_alphabetic());
    let is_data = || {
        words().any(|word| {
            DATA_WORDS.contains(&word.to_ascii_lowercase().trim_end_matches('s'))
                || word.starts_with("dataset")
        })
    };
    !below.is_empty()
        && !world.is_build_output(path, kind)
        && (is_named_so || is_built && kind != Kind::Folder || !is_data() && is_ignored(world, path, kind))
        && world.meta(&path.join(".git")).is_none()
        && !world.holds_something_precious(path, kind)
}

fn is_ignored(world: &World, path: &AbsPath, kind: Kind) -> bool {
    let check = || {
        let repository = world.git.repository_at(&path.parent()?).ok()??;
        // A repository of dotfiles ignores nearly all of home.
        Some(!world.is_vital(repository.root()) && repository.is_ignored(path, kind == Kind::Folder).ok()?)
    };
    check() == Some(true)
}
