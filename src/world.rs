//! The machine as the analysis may see it. Everything here only reads.

pub mod build;
pub mod disk;
pub mod environment;
pub mod git;
pub mod glob;
mod listings;
pub mod mark;
pub mod name_service;
pub mod overlay;
pub mod path;
pub mod pattern;
pub mod places;
pub mod precious;
pub mod rules;
pub mod spelling;
pub mod text;
pub mod view;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use disk::{Disk, Meta};
use environment::Environment;
use git::Git;
use listings::Listings;
use overlay::Overlay;
use path::{AbsPath, Flavor};
use places::Places;
use view::{Follow, View};

/// How long the facts about one command may take to gather.
const TIME_FOR_FACTS: Duration = Duration::from_secs(5);

/// What a look at one path showed.
#[derive(Clone, Debug)]
pub enum Sighting {
    /// The path is spelled as the volume spells it.
    Present(AbsPath, Meta),
    Absent,
    /// We may not look, or the look failed.
    Hidden,
}

/// One machine, for the length of one analysis. It looks nothing up until asked, and nothing twice.
pub struct World {
    pub environment: Environment,
    pub disk: Rc<dyn Disk>,
    pub git: Git,
    pub started: Instant,
    sightings: RefCell<HashMap<AbsPath, Sighting>>,
    link_targets: RefCell<HashMap<AbsPath, Option<Rc<str>>>>,
    listings: Listings,
    places: Places,
    mount_points: OnceCell<Vec<AbsPath>>,
}

impl World {
    pub fn new(environment: Environment, disk: Rc<dyn Disk>) -> Self {
        Self {
            git: Git::new(Rc::clone(&disk), &environment),
            environment,
            disk,
            started: Instant::now(),
            sightings: RefCell::default(),
            link_targets: RefCell::default(),
            listings: Listings::default(),
            places: Places::default(),
            mount_points: OnceCell::new(),
        }
    }

    pub fn flavor(&self) -> Flavor {
        self.environment.flavor
    }

    pub fn is_out_of_time(&self) -> bool {
        self.started.elapsed() > TIME_FOR_FACTS
    }

    /// Evaluation outlasts the facts, since it may have waited for the fallback parser.
    pub fn is_far_out_of_time(&self) -> bool {
        self.started.elapsed() > 2 * TIME_FOR_FACTS
    }

    pub fn look(&self, path: &AbsPath) -> Sighting {
        if let Some(known) = self.sightings.borrow().get(path) {
            return known.clone();
        }
        let sighting = match self.disk.stat(path) {
            Ok(meta) => {
                let renamed =
                    self.disk.true_name(path, &meta).and_then(|name| Some(path.parent()?.join(&name)));
                Sighting::Present(renamed.unwrap_or_else(|| path.clone()), meta)
            }
            Err(error) if disk::is_absence(&error) => Sighting::Absent,
            Err(_) => Sighting::Hidden,
        };
        self.sightings.borrow_mut().insert(path.clone(), sighting.clone());
        sighting
    }

    /// Asks the volume, by looking up a name in the other case. One inside the folder is tried first, since the folder's
    /// own name may belong to the volume that this one is mounted on.
    pub fn ignores_case(&self, folder: &AbsPath) -> bool {
        let answer = |path: AbsPath| {
            let name = path.name()?;
            let other = [name.to_uppercase(), name.to_lowercase()].into_iter().find(|other| other != name)?;
            self.meta(&path)?;
            Some(
                matches!(self.look(&path.parent()?.join(&other)), Sighting::Present(real, _) if real == path),
            )
        };
        let children = self.list(folder).into_iter().flatten().map_while(Result::ok);
        children
            .map(|child| folder.join(&child.name))
            .chain(folder.ancestors())
            .find_map(answer)
            .unwrap_or(false)
    }

    pub fn meta(&self, path: &AbsPath) -> Option<Meta> {
        match self.look(path) {
            Sighting::Present(_, meta) => Some(meta),
            Sighting::Absent | Sighting::Hidden => None,
        }
    }

    pub fn link_target(&self, link: &AbsPath) -> Option<Rc<str>> {
        let mut known = self.link_targets.borrow_mut();
        known.entry(link.clone()).or_insert_with(|| self.disk.link_target(link).ok().map(Rc::from)).clone()
    }

    /// The same place, with every link followed. A path that leads nowhere stays as it is.
    pub fn canonical(&self, path: &AbsPath) -> AbsPath {
        let found = View::new(self, &Overlay::default()).find(path, Follow::Always);
        found.entries.into_iter().next().map_or_else(|| path.clone(), |entry| entry.path)
    }

    pub fn mount_points(&self) -> &[AbsPath] {
        self.mount_points.get_or_init(|| self.disk.mount_points())
    }
}
