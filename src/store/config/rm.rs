//! The delete guard's settings, from the user's config and from a project.

use std::path::Path;

use super::{Fields, Inspection, KeepConfig, Problem, Section};
use crate::store::json;
use crate::store::text::{self, ReadError};

pub const PROJECT_FILE: &str = ".forestall.json";

/// The answer to a delete whose target cannot be worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnUnresolved {
    Deny,
    Ask,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RmConfig {
    pub enabled: bool,
    /// Whether Jev may lift an ask.
    pub jev: bool,
    /// The probability that Jev must give each target to lift an ask.
    pub throwaway_yes: f64,
    /// The most files that a folder may hold and still count as made by the session.
    pub max_dir_files: usize,
    /// Gitignore-style patterns that always ask.
    pub protect: Vec<String>,
    /// Gitignore-style patterns that pass.
    pub disposable: Vec<String>,
    /// Generated files, and a few files that git can restore, go without a question.
    pub recoverable: bool,
    /// The agent's own work goes without a question.
    pub session_made: bool,
    pub unresolved: OnUnresolved,
    /// Kinds of resource whose loss does not ask.
    pub resources: Vec<String>,
    pub keep: KeepConfig,
    /// Why `config.json` cannot be understood. Nobody then knows what it protects.
    pub broken: Option<ReadError>,
}

impl Section for RmConfig {
    const NAME: &'static str = "rm";

    fn read(fields: &mut Fields<'_>) -> Self {
        let answers = [("deny", OnUnresolved::Deny), ("ask", OnUnresolved::Ask)];
        Self {
            enabled: true,
            jev: fields.flag("jev", true),
            throwaway_yes: fields.probability("throwawayYes", 0.8),
            max_dir_files: fields.count("maxDirFiles", 50),
            protect: fields.list("protect"),
            disposable: fields.list("disposable"),
            recoverable: fields.flag("recoverable", true),
            session_made: fields.flag("sessionMade", true),
            unresolved: fields.choice("unresolved", OnUnresolved::Deny, &answers),
            resources: fields.list("resources"),
            keep: fields.object("keep", KeepConfig::read),
            broken: None,
        }
    }
}

impl Default for RmConfig {
    fn default() -> Self {
        Self::defaults()
    }
}

/// The patterns that a project adds to `rm.protect`.
///
/// A repository may be anyone's, so its file can only tighten: no other key counts, and `!` patterns,
/// which would cancel the user's own, are dropped.
pub fn project_protect(path: &Path, bytes: &[u8]) -> Result<Vec<String>, ReadError> {
    let object = json::parse(path, &text::decode(path, bytes)?)?;
    Ok(read_project(&mut Fields::new(Some(&object), None)))
}

/// What is ignored in a project's file.
pub fn project_problems(project_dir: &Path) -> Vec<Problem> {
    let path = project_dir.join(PROJECT_FILE);
    let object = match json::read(&path) {
        Ok(object) => object,
        Err(error) => return vec![Problem(format!("{error}; it protects nothing until that is mended"))],
    };
    let mut inspection = Inspection::default();
    read_project(&mut Fields::new(Some(&object), Some(&mut inspection)));
    inspection.problems.iter().map(|Problem(what)| Problem(format!("{}: {what}", path.display()))).collect()
}

fn read_project(fields: &mut Fields<'_>) -> Vec<String> {
    fields.accept("version");
    let patterns = fields.object("rm", |rm| {
        // One pattern a line, so that a line break cannot hide a `!`.
        let listed = rm.list("protect");
        let lines = listed.iter().flat_map(|pattern| pattern.lines()).map(str::to_owned);
        let (negated, patterns): (Vec<_>, Vec<_>) = lines.partition(|pattern| pattern.starts_with('!'));
        for pattern in negated {
            rm.problem("protect", format_args!("holds {pattern:?}, but a project can only add protection"));
        }
        patterns
    });
    fields.name_unknown_keys();
    patterns
}
