//! What a host is told about an event.

use crate::guard::Decision;

/// The default is silence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    pub decision: Decision,
    /// Why it asks or denies. The model may read it.
    pub reason: String,
    /// For the person only.
    pub notices: Vec<String>,
}
