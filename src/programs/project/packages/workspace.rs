//! The packages of a workspace, and which of them a command picks.

use super::Package;
use crate::machine::{Globbed, Process, script};
use crate::world::glob::GlobOptions;
use crate::world::pattern::{Dialect, Pattern};

/// `**` is searched only this deep, since it would lead through every `node_modules`.
const DEPTHS: [&str; 3] = ["*", "*/*", "*/*/*"];

pub struct Workspace {
    pub root: Package,
    patterns: Vec<String>,
}

impl Workspace {
    /// The nearest one at or above the current folder.
    pub fn find(process: &Process) -> Option<Self> {
        let mut root = Package::nearest(process, ".")?;
        loop {
            let patterns = patterns_of(process, &root);
            if !patterns.is_empty() {
                return Some(Self { root, patterns });
            }
            root = Package::nearest(process, &format!("{}/..", root.folder))
                .filter(|above| above.folder.len() < root.folder.len())?;
        }
    }

    /// The packages that any of the selectors picks, less those that one with a `!` does. With none, all of them.
    pub fn packages(&self, process: &Process, selectors: &[&str]) -> Vec<Package> {
        let (excluding, including): (Vec<&str>, Vec<&str>) =
            selectors.iter().partition(|selector| selector.starts_with('!'));
        let is_left_out = |package: &Package| {
            let is_in = |pattern: &str| {
                fits(&format!("{}/{}", self.root.folder, pattern.trim_start_matches("./")), &package.folder)
            };
            self.patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')).any(is_in)
                || excluding
                    .iter()
                    .any(|selector| picks(process, selector.trim_start_matches('!'), package) == Some(true))
                || !including.is_empty()
                    && including.iter().all(|selector| picks(process, selector, package) == Some(false))
        };
        let mut paths: Vec<String> =
            self.patterns.iter().flat_map(|pattern| self.manifests(process, pattern)).collect();
        paths.sort();
        paths.dedup();
        let packages =
            paths.iter().filter_map(|path| Package::read(path, &script::project_file(process, path)?));
        packages.filter(|package| !is_left_out(package)).collect()
    }

    fn manifests(&self, process: &Process, pattern: &str) -> Vec<String> {
        let mut root = process.context.clone();
        root.directory = self.root.folder.as_str().into();
        let mut changes = process.changes.clone();
        let root = Process {
            analysis: process.analysis,
            launcher: process.launcher,
            changes: &mut changes,
            context: root,
        };
        let depths = DEPTHS.iter().take(if pattern.contains("**") { DEPTHS.len() } else { 1 });
        let matches = |depth: &&str| {
            let pattern = format!("{}/package.json", pattern.replace("**", depth));
            match root.glob(&pattern, GlobOptions { dialect: Dialect::POSIX, hidden: false, globstar: false })
            {
                Globbed::Matches(found) => found.into_iter().map(|found| found.text).collect(),
                Globbed::Literal | Globbed::Unknown(_) => vec![pattern],
            }
        };
        depths
            .flat_map(matches)
            .filter(|path| !path.contains("node_modules/"))
            .map(|path| root.absolute(&path))
            .collect()
    }
}

fn patterns_of(process: &Process, package: &Package) -> Vec<String> {
    let own = &package.manifest.workspaces;
    if let Some(patterns) = own.get("packages").unwrap_or(own).as_array() {
        return patterns.iter().filter_map(|pattern| pattern.as_str().map(str::to_owned)).collect();
    }
    let yaml =
        script::project_file(process, &format!("{}/pnpm-workspace.yaml", package.folder)).unwrap_or_default();
    let list = yaml.split_once("packages:").map_or("", |(_, list)| list);
    let lines = list
        .lines()
        .enumerate()
        .take_while(|(number, line)| *number == 0 || !line.starts_with(char::is_alphabetic));
    let items = lines.flat_map(|(_, line)| line.split('#').take(1)).flat_map(|line| line.split(','));
    let patterns =
        items.map(|item| item.trim().trim_start_matches("- ").trim_matches([' ', '\'', '"', '[', ']']));
    patterns.filter(|pattern| !pattern.is_empty()).map(str::to_owned).collect()
}

fn fits(pattern: &str, text: &str) -> bool {
    Pattern::new(pattern, Dialect::POSIX).matches(text)
}

/// A selector is a name or a folder, with or without wildcards. `None` for one that follows dependencies or history.
fn picks(process: &Process, selector: &str, package: &Package) -> Option<bool> {
    let unscoped = package.name().rsplit('/').next().unwrap_or_default();
    let folder = process.absolute(selector.trim_matches(['{', '}']));
    (!selector.contains("...") && !selector.contains('[')).then(|| {
        fits(selector, package.name())
            || fits(selector, unscoped)
            || fits(&folder, &package.folder)
            || fits(&format!("{folder}/*"), &package.folder)
    })
}
