//! The guard's settings: `rm`.

use super::document::same_key;
use super::{Fields, KeepConfig, Section};
use crate::effect::ResourceKind;
use crate::store::text::ReadError;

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
            resources: read_resources(fields),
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

fn read_resources(fields: &mut Fields<'_>) -> Vec<String> {
    let names = ResourceKind::ALL.map(ResourceKind::name);
    let objection = std::fmt::from_fn(|f| write!(f, "which is not one of {}", names.join(", ")));
    let listed = fields.list_of("resources", objection, |text| names.iter().any(|name| same_key(name, text)));
    listed.iter().map(|name| name.to_ascii_lowercase()).collect()
}
