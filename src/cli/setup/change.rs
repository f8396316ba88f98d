//! A change to the installation: worked out in memory first, then written in an order that survives a crash.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{installed_in, is_claude, left_alone, lock, save_config};
use crate::cli::helpers::{self, Helper};
use crate::cli::terminal::{Failure, Outcome};
use crate::host::claude::plugin;
use crate::host::claude::settings::{mod_entry, status_line};
use crate::host::settings::{self, Layout, Moment, SettingsFile};
use crate::store::json::Object;
use crate::store::{ApiKey, Config, Display, Home, Installed};

pub struct Change<'a> {
    pub home: &'a Home,
    pub host: &'static Layout,
    /// The settings as they are.
    pub file: SettingsFile,
    /// The settings as they will be.
    pub settings: Object,
    pub config: Config,
    /// The helpers that will be installed in the host.
    pub helpers: Vec<&'static Helper>,
    /// A key to save.
    pub key: Option<ApiKey>,
    /// What else the user should be told.
    pub notes: Vec<String>,
    record: Installed,
    displaced_line: Option<status_line::Own>,
}

/// What became of the settings file.
pub enum Written {
    Nothing,
    New,
    Over { backup: PathBuf },
}

impl<'a> Change<'a> {
    /// A change that changes nothing yet.
    pub fn begin(home: &'a Home, host: &'static Layout) -> Outcome<Self> {
        let (file, record) = (SettingsFile::read(host)?, Installed::load(home));
        Ok(Self {
            home,
            host,
            settings: file.object.clone(),
            config: Config::load(home),
            helpers: installed_in(host, &host.registered(&file.object), &record),
            key: None,
            notes: Vec::new(),
            file,
            record,
            displaced_line: None,
        })
    }

    /// Applies `edit` and writes the result, while other installs wait.
    pub fn make(
        home: &'a Home,
        host: &'static Layout,
        edit: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<(Self, Written)> {
        let _locks = (lock(home)?, SettingsFile::lock(host));
        let mut change = Self::begin(home, host)?;
        edit(&mut change)?;
        let written = change.write()?;
        Ok((change, written))
    }

    pub fn moments(&self) -> BTreeSet<Moment> {
        self.helpers.iter().flat_map(|helper| helper.moments).copied().collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.helpers.iter().any(|helper| helper.name == name)
    }

    pub fn wants_mod(&self) -> bool {
        self.helpers.iter().any(|helper| helper.wants_mod(self.config.display))
    }

    fn wants_status_line(&self) -> bool {
        self.has(helpers::CONTEXT) && self.config.display == Display::Statusline
    }

    /// Adds what the helpers need and lack, pointing every entry at `program`, and removes the rest.
    pub fn add_entries(&mut self, program: &str) -> Outcome {
        for moment in self.moments() {
            self.host.register(&mut self.settings, moment, program).map_err(|error| self.in_file(&error))?;
        }
        if self.wants_mod() {
            mod_entry::register(&mut self.settings, &self.home.mod_folder(), program)
                .map_err(|error| self.in_file(&error))?;
        }
        self.remove_spare_entries()?;
        if self.wants_status_line() {
            self.displaced_line = status_line::register(&mut self.settings, program);
        }
        Ok(())
    }

    /// Removes those of our entries that no helper needs.
    pub fn remove_spare_entries(&mut self) -> Outcome {
        let moments = self.moments();
        self.host.unregister(&mut self.settings, &moments);
        if is_claude(self.host) {
            self.record.helpers = self.helpers.iter().map(|helper| helper.name.to_owned()).collect();
            if !self.wants_mod() {
                mod_entry::unregister(&mut self.settings, &self.home.mod_folder());
            }
        }
        let mut found = self.record.found_empty.remove(self.host.name).unwrap_or_default();
        self.host.tidy(&self.file.object, &mut self.settings, &mut found);
        if !found.is_empty() && !self.helpers.is_empty() {
            self.record.found_empty.insert(self.host.name.to_owned(), found);
        }
        // After the tidying, which must not look inside the user's own setting.
        if status_line::is_registered(&self.settings) && !self.wants_status_line() {
            status_line::Own::load(self.home)?.put_back(&mut self.settings);
        }
        Ok(())
    }

    pub fn changes_settings(&self) -> bool {
        self.settings != self.file.object || self.file.is_outdated()
    }

    pub fn changes_record(&self) -> bool {
        self.record != Installed::load(self.home)
    }

    /// Whatever the settings will refer to is written before them, and whatever they released after.
    fn write(&self) -> Outcome<Written> {
        let home = self.home;
        let changes_config = !self.config.same_values(&Config::load(home));
        if changes_config {
            self.config.document().map_err(left_alone)?;
        }
        if let Some(line) = &self.displaced_line {
            line.save(home).map_err(Failure::writing(&home.status_line_file()))?;
        }
        if self.wants_mod() {
            plugin::write(&home.mod_folder()).map_err(Failure::writing(&home.mod_folder()))?;
        }
        let written = self.write_settings()?;
        if self.changes_record() {
            self.record.save(home).map_err(Failure::writing(&home.installed_file()))?;
        }
        if let Some(key) = &self.key {
            key.save(home).map_err(Failure::writing(&home.key_file()))?;
        }
        let first_install = !self.helpers.is_empty() && !home.config_file().exists();
        if first_install || changes_config {
            save_config(home, &self.config)?;
        }
        if status_line::is_registered(&self.file.object) && !status_line::is_registered(&self.settings) {
            status_line::Own::default().save(home).map_err(Failure::writing(&home.status_line_file()))?;
        }
        Ok(written)
    }

    fn write_settings(&self) -> Outcome<Written> {
        if !self.changes_settings() {
            return Ok(Written::Nothing);
        }
        Ok(self.file.replace(&self.settings)?.map_or(Written::New, |backup| Written::Over { backup }))
    }

    fn in_file(&self, error: &settings::Error) -> Failure {
        Failure(format!("{}: {error}", self.file.path.display()))
    }

    /// One line on what happened to the settings file.
    pub fn describe(&self, written: &Written) -> String {
        let path = self.file.path.display();
        match written {
            Written::Nothing => format!("{path} needed no change."),
            Written::New => format!("Created {path}."),
            Written::Over { backup } => format!("Changed {path}. Its backup is {}.", backup.display()),
        }
    }
}
