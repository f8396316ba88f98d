//! The environment variables that a process hands to its children.

use std::rc::Rc;

use imbl::OrdMap;

use super::Analysis;
use crate::effect::{Cause, Join, OneOf, Site, TooMany, join_maps};
use crate::world::path::Flavor;
use crate::world::text::Text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    /// As the agent's shell had it before the command.
    Inherited,
    Unset,
    Text(Text),
}

impl TooMany for Setting {
    fn too_many() -> Self {
        Self::Text(TooMany::too_many())
    }

    fn is_too_many(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_too_many())
    }
}

/// Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variables {
    settings: OrdMap<Rc<str>, OneOf<Setting>>,
    /// `env -i` ran, so nothing is inherited.
    cleared: bool,
}

impl Variables {
    pub fn cleared() -> Self {
        Self { cleared: true, ..Self::default() }
    }

    pub fn set(&mut self, name: &str, text: &str) {
        self.put(name, OneOf::just(Setting::Text(text.into())));
    }

    pub fn unset(&mut self, name: &str) {
        self.put(name, OneOf::just(Setting::Unset));
    }

    pub fn put(&mut self, name: &str, setting: OneOf<Setting>) {
        self.settings.insert(name.into(), setting);
    }

    /// Puts back what `setting` gave.
    pub fn restore(&mut self, name: &str, setting: Option<OneOf<Setting>>) {
        match setting {
            Some(setting) => self.put(name, setting),
            None => drop(self.settings.remove(name)),
        }
    }

    /// The name under which the command has set a variable, whatever its case. For Windows.
    pub fn name_ignoring_case<'a>(&'a self, name: &'a str) -> &'a str {
        self.settings.keys().find(|known| known.eq_ignore_ascii_case(name)).map_or(name, |known| known)
    }

    /// What the command itself has exported or unset.
    pub fn setting(&self, name: &str) -> Option<&OneOf<Setting>> {
        self.settings.get(name)
    }

    pub fn settings(&self) -> impl Iterator<Item = (&Rc<str>, &OneOf<Setting>)> {
        self.settings.iter()
    }

    /// `None` if it is unset. One that the hook cannot know is an unknown.
    pub fn get(&self, analysis: &Analysis, site: &Site, name: &str) -> Option<Text> {
        let name =
            if analysis.environment.flavor == Flavor::Windows { self.name_ignoring_case(name) } else { name };
        match self.settings.get(name).map_or(Setting::Inherited, |setting| analysis.pick(setting)) {
            Setting::Text(text) => Some(text),
            Setting::Unset => None,
            Setting::Inherited if self.cleared => None,
            Setting::Inherited => match analysis.environment.shared_name(name) {
                Some(shared) => analysis.environment.variable(shared).map(Text::from),
                None => Some(analysis.unknown(site, Cause::Variable(name.into())).text().into()),
            },
        }
    }
}

impl Join for Variables {
    fn join(self, other: Self) -> Self {
        let settings = join_maps(self.settings, &other.settings, || OneOf::just(Setting::Inherited));
        Self { settings, cleared: self.cleared && other.cleared }
    }
}
