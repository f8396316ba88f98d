//! What every advisor works with: the settings, Jev, and the session's state and log.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::guard::wording::Phrase;
use crate::jev::{self, Client, Mask};
use crate::store::{ApiKey, Config, Home};

/// The longest that an advisor waits for Jev, unless its settings say otherwise.
pub(super) const JEV_LIMIT: Duration = Duration::from_secs(8);

/// What the advisors of one session work with. The key is read, and the client built, only when asked for.
pub struct Advisors {
    pub(super) home: Home,
    pub(super) config: Config,
    pub(super) session: String,
    key: OnceLock<Option<ApiKey>>,
    jev: OnceLock<Result<Client, jev::Error>>,
}

impl Advisors {
    pub fn new(home: Home, config: Config, session: &str) -> Self {
        Self { home, config, session: session.into(), key: OnceLock::new(), jev: OnceLock::new() }
    }

    /// `None` if the environment names no folder for Forestall.
    pub fn load(session: &str) -> Option<Self> {
        let home = Home::from_env()?;
        let config = Config::load(&home);
        Some(Self::new(home, config, session))
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    #[cfg(feature = "advise")]
    pub fn config(&self) -> &Config {
        &self.config
    }

    pub(super) fn key(&self) -> Option<&str> {
        self.key.get_or_init(|| ApiKey::load(&self.home, &self.config)).as_ref().map(ApiKey::expose)
    }

    pub fn mask(&self) -> Mask {
        Mask::new(self.key())
    }

    pub(super) fn jev(&self) -> Result<&Client, &jev::Error> {
        self.jev.get_or_init(|| Client::new(self.key().ok_or(jev::Error::NoKey)?)).as_ref()
    }

    pub(super) fn say(&self, phrase: Phrase, values: &[&str]) -> String {
        phrase.fill(self.config.lang(), values)
    }

    pub(super) fn recall<T: DeserializeOwned>(&self, part: &str) -> Option<T> {
        self.home.read_state(&self.session, part)
    }

    /// A failed write is ignored: the worst result is that some advice is not shown.
    pub(super) fn remember(&self, part: &str, value: &impl Serialize) {
        let _ = self.home.write_state(&self.session, part, value);
    }

    pub(super) fn forget(&self, part: &str) {
        let _ = self.home.remove_state(&self.session, part);
    }

    pub(super) fn log(&self, helper: &str, event: &str, record: &impl Serialize) {
        self.home.log(helper, event, Some(&self.session), record);
    }
}

pub(super) fn from_now(limit: Duration) -> Instant {
    // Adding a huge `timeoutMs` to an `Instant` would overflow and panic.
    Instant::now() + limit.min(Duration::from_secs(3600))
}
