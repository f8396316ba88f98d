//! The patterns in force in the working folder, and what each matches.

use std::path::Path;

use serde::Serialize;

use crate::store::text::ReadError;
use crate::store::{self, Config, Document, Home, PROJECT_FILE, Problem};
use crate::world::World;
use crate::world::path::AbsPath;
use crate::world::rules::Rules;

/// For each pattern, so that `status` stays quick in a large project.
const MAX_ENTRIES_SEARCHED: usize = 50_000;
const MAX_MATCHES_NAMED: usize = 5;

#[derive(Serialize)]
pub struct Pattern {
    /// The list that holds it, such as `protect`.
    pub list: &'static str,
    pub pattern: String,
    pub file: String,
    /// The first few. A folder stands for all that is in it.
    pub matches: Vec<String>,
    pub count: usize,
}

pub fn gather(world: &World, home: &Home, config: &Config, problems: &mut Vec<String>) -> Vec<Pattern> {
    let fails_closed = |error: &ReadError| format!("{error}. Deletes ask until that is mended");
    let root = world.project().or(world.start());
    let (rm, own_file) = (&config.rm, home.config_file());
    problems.extend(rm.broken.as_ref().map(fails_closed));
    let mut found = Vec::new();
    for (list, patterns) in
        [("protect", &rm.protect), ("disposable", &rm.disposable), ("keep.exclude", &rm.keep.exclude)]
    {
        found.extend(patterns.iter().map(|pattern| matched(world, root, list, pattern, &own_file)));
    }
    for folder in world.start().into_iter().flat_map(AbsPath::ancestors).chain(outside_start(world)) {
        let path = folder.join(PROJECT_FILE).to_native();
        let document =
            Document::read(&path).map_err(|error| problems.push(fails_closed(&error))).unwrap_or_default();
        problems.extend(document.stray_protection.as_ref().map(fails_closed));
        let inspection = store::inspect_project(&document);
        problems
            .extend(inspection.problems.iter().map(|Problem(what)| format!("{}: {what}", path.display())));
        let patterns =
            inspection.values.values().flat_map(store::items).filter_map(|pattern| pattern.as_str());
        found.extend(patterns.map(|pattern| matched(world, Some(&folder), "protect", pattern, &path)));
    }
    found
}

/// The project, if the working folder is not in it.
fn outside_start(world: &World) -> Option<AbsPath> {
    world.project().filter(|project| !world.start().is_some_and(|start| start.is_within(project))).cloned()
}

fn matched(world: &World, root: Option<&AbsPath>, list: &'static str, pattern: &str, file: &Path) -> Pattern {
    let positive = [pattern.trim_start_matches('!').to_owned()];
    let rules = if list == "protect" {
        Rules::protecting(world, root, &positive)
    } else {
        Rules::new(world, &positive)
    };
    let mut paths = rules.find(MAX_ENTRIES_SEARCHED);
    paths.sort();
    let shown = |path: &AbsPath| {
        let relative = root.and_then(|root| path.below(root)).filter(|relative| !relative.is_empty());
        relative.map_or_else(|| path.spelled(), str::to_owned)
    };
    let matches = paths.iter().take(MAX_MATCHES_NAMED).map(shown).collect();
    Pattern {
        list,
        pattern: pattern.to_owned(),
        file: file.display().to_string(),
        matches,
        count: paths.len(),
    }
}
