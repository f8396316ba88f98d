//! From a path as a command spells it to what is there.

use std::rc::Rc;

use super::Process;
use crate::effect::{Cause, EffectKind, Join, Status, Unreadable};
use crate::world::disk::{Access, Kind};
use crate::world::glob::{Glob, GlobError, GlobOptions, Match};
use crate::world::mark::{Marked, UnknownId};
use crate::world::overlay::Origin;
use crate::world::path::AbsPath;
use crate::world::spelling::{self, PathStyle, Spelled};
use crate::world::view::{Entry, Follow, Found, Unlisted, View};

pub enum Located {
    Found(Found),
    Remote,
    Device,
    Unknown(UnknownId),
}

pub enum Globbed {
    /// The text holds no wildcard, or names a place that is never looked up.
    Literal,
    Matches(Vec<Match>),
    Unknown(UnknownId),
}

impl Process<'_> {
    pub fn spell(&self, path: &str) -> Spelled {
        let (directory, environment) = (&self.context.directory, self.analysis.environment);
        match self.analysis.guest() {
            Some(guest) => guest.spell(path, directory, environment),
            None => spelling::read(path, directory, self.context.style, environment),
        }
    }

    /// A trailing slash follows a link and insists on a folder, as it does for the Unix tools.
    pub fn locate(&self, path: &str, follow: Follow) -> Located {
        let (base, names, ends_in_slash) = match self.spell(path) {
            Spelled::Local { base, names, ends_in_slash } => (base, names, ends_in_slash),
            Spelled::Remote => return Located::Remote,
            Spelled::Device => return Located::Device,
            Spelled::Unknown(id) => return Located::Unknown(id),
            Spelled::Nothing => return Located::Found(Found { may_be_cut_off: true, ..Found::default() }),
        };
        let Some(view) = self.view().filter(|_| self.analysis.spend(8 + path.len() / 8)) else {
            return Located::Unknown(self.unknown(Cause::NotLookedUp));
        };
        let wants_folder = ends_in_slash && self.context.style == PathStyle::Unix;
        let follow = if wants_folder { Follow::Always } else { follow };
        let mut found = Found::default();
        // A Unix process stays in its folder when that is renamed, as in `mv "$PWD" ../new; rm x`. PowerShell and cmd
        // keep their location as text, which is already part of `base`.
        let starts = match self.context.style {
            PathStyle::Unix => whereabouts(view, &base),
            PathStyle::Windows => vec![base.clone()],
        };
        for start in starts {
            self.analysis.spend(usize::from(start != base) * 8);
            found.absorb(find_from_standing(view, start, &names, follow));
        }
        // `..` may lead back out of a folder that some other program has made.
        if found.may_be_cut_off
            && found.entries.is_empty()
            && self.changes.files.disturbed
            && names.contains("..")
        {
            found.entries = view.find(&base.join(&names), follow).entries;
        }
        if wants_folder && !found.entries.iter().all(Entry::is_folder) {
            found.entries.retain(Entry::is_folder);
            found.may_be_cut_off = true;
        }
        Located::Found(found)
    }

    /// Does the path lead to something for which `test` holds?
    pub fn test_path(&self, path: &str, follow: Follow, test: impl Fn(&Entry) -> Status) -> Status {
        let Located::Found(found) = self.locate(path, follow) else { return Status::Either };
        let tested = found
            .entries
            .iter()
            .map(|entry| if entry.node.origin.is_known() { test(entry) } else { Status::Either });
        let absent = found.may_be_absent().then(|| self.status_if_missing());
        tested.chain(absent).reduce(Join::join).unwrap_or(Status::Failure)
    }

    pub fn exists(&self, path: &str) -> Status {
        self.test_path(path, Follow::Always, |_| Status::Success)
    }

    pub fn is_folder(&self, path: &str) -> Status {
        self.test_path(path, Follow::Always, |entry| entry.is_folder().into())
    }

    pub fn is_link(&self, path: &str) -> Status {
        self.test_path(path, Follow::Never, |entry| (entry.node.kind == Kind::Link).into())
    }

    /// Does the path pass through a link or a `..`? Then deleting something else, such as that link, changes where it
    /// leads.
    pub fn is_roundabout(&self, path: &str, entry: &Entry) -> bool {
        path.contains("/..") || self.spell(path).lexical().as_ref() != Some(&entry.path)
    }

    /// Whether a change of directory works, and the directory that it leads to, with every link followed.
    pub fn enter(&self, path: &str) -> (Status, Rc<str>) {
        let status = self.test_path(path, Follow::Always, |entry| match entry.is_folder() {
            true => self.permission(entry, Access::Enter),
            false => Status::Failure,
        });
        (status, self.real_path(path).into())
    }

    /// Notes that this process changes directory, while the one that started it may stay.
    pub fn leave_directory(&mut self) {
        const MAX_REMEMBERED: usize = 64;
        if self.view().is_some() && self.changes.files.left_behind.len() < MAX_REMEMBERED {
            let here = self.spell(".").lexical();
            self.changes.files.left_behind.extend(here);
        }
    }

    /// Permissions are only ever a doubt, since the command may run with more rights than the hook.
    pub fn permission(&self, folder: &Entry, access: Access) -> Status {
        match (&folder.node.origin, self.analysis.world()) {
            (Origin::Disk(path), Some(world)) if !world.disk.permits(path, access) => Status::Either,
            _ => Status::Success,
        }
    }

    /// The absolute path with `..` folded and no link followed. It may hold marks.
    pub fn absolute(&self, path: &str) -> String {
        match self.spell(path) {
            Spelled::Unknown(id) => id.text(),
            Spelled::Remote if !path.starts_with(['/', '\\']) => format!("{}/{path}", self.context.directory),
            spelled => spelled.lexical().map_or_else(|| path.to_owned(), |absolute| self.show(&absolute)),
        }
    }

    /// The absolute path with every link followed. It chooses, if that can be several.
    pub fn real_path(&self, path: &str) -> String {
        let found = match self.locate(path, Follow::Always) {
            Located::Found(found) => found,
            Located::Unknown(id) if self.analysis.cause(id) == Cause::NotLookedUp => {
                return self.unfollowed(path).text();
            }
            Located::Unknown(id) => return id.text(),
            Located::Remote | Located::Device => return self.absolute(path),
        };
        let mut places: Vec<String> = (found.entries.iter())
            .map(|entry| match entry.node.origin {
                Origin::Unknown(id) => id.text(),
                _ => self.show(&entry.path),
            })
            .chain(found.vacancies.iter().map(|vacancy| self.show(vacancy)))
            .collect();
        places.dedup();
        match self.analysis.choose(places.len()) {
            Some(index) => places.swap_remove(index),
            None if places.is_empty() => self.absolute(path),
            None => UnknownId::TOO_MANY.text(),
        }
    }

    pub fn show(&self, path: &AbsPath) -> String {
        spelling::show(path, self.context.style)
    }

    /// A folder that we may not list is empty to the command as well, unless it is elevated.
    pub fn children(&self, folder: &Entry) -> Result<Vec<Entry>, UnknownId> {
        let view = self.view().ok_or_else(|| self.unknown(Cause::NotLookedUp))?;
        match view.children(folder) {
            Ok(children) => Ok(children),
            Err(Unlisted::Denied) if !self.context.elevated => Ok(Vec::new()),
            Err(Unlisted::Denied | Unlisted::OutOfTime) => Err(self.unknown(Cause::Unlisted)),
        }
    }

    /// Notes that `taken` was listed as "everything in `folder`", with nothing picked out by name.
    pub fn note_sweep<'e>(&self, folder: &Entry, taken: impl IntoIterator<Item = &'e Entry>) {
        self.sweep(folder.path.clone(), taken.into_iter().map(|entry| entry.path.clone()).collect());
    }

    pub fn sweep(&self, folder: AbsPath, taken: Vec<AbsPath>) {
        let matters =
            |world: &crate::world::World| world.is_vital(&folder) || world.temp_folders().contains(&folder);
        if !taken.is_empty() && self.analysis.world().is_some_and(matters) {
            self.record(EffectKind::Sweep { folder, taken });
        }
    }

    /// Expands the wildcards in a pattern whose names are separated by `/`.
    pub fn glob(&self, pattern: &str, options: GlobOptions) -> Globbed {
        if let Some(id) = pattern.unknown() {
            return Globbed::Unknown(id);
        }
        let Some(glob) = Glob::new(pattern, options) else { return Globbed::Literal };
        // Git Bash's `/` is taken for the root of the drive, so what matches there must be spelled as lying on it.
        if glob.prefix == "/"
            && self.context.style == PathStyle::Unix
            && let Some(root) = self.spell("/").lexical().filter(|root| root.drive_letter().is_some())
        {
            return self.glob(&format!("{}{pattern}", self.show(&root)), options);
        }
        let start = if glob.prefix.is_empty() { "." } else { &glob.prefix };
        let (starts, view) = match (self.locate(start, Follow::Always), self.view()) {
            (Located::Found(found), Some(view)) => (found.entries, view),
            (Located::Unknown(id), _) => return Globbed::Unknown(id),
            _ => return Globbed::Literal,
        };
        match glob.expand(view, starts) {
            Ok(expansion) if expansion.was_denied && self.context.elevated => {
                Globbed::Unknown(self.unknown(Cause::Unlisted))
            }
            Ok(expansion) => {
                self.analysis.spend(expansion.names_read * 4);
                expansion.sweeps.into_iter().for_each(|(folder, taken)| self.sweep(folder, taken));
                Globbed::Matches(expansion.matches)
            }
            Err(error) => {
                self.analysis.halt(match error {
                    GlobError::TooMany => Unreadable::TooManyPaths,
                    GlobError::OutOfTime => Unreadable::OutOfTime,
                });
                Globbed::Unknown(UnknownId::TOO_MANY)
            }
        }
    }
}

/// Where a process may be that entered `directory`. It goes along when that folder is renamed, and stays behind in
/// a removed one when it is moved to another volume.
pub fn whereabouts(view: View, directory: &AbsPath) -> Vec<AbsPath> {
    const MAX_PLACES: usize = 16;
    let mut places = vec![directory.clone()];
    for index in 0..MAX_PLACES {
        let Some(place) = places.get(index).cloned() else { break };
        for departure in view.overlay.departures(&place) {
            let may_have_left = departure.was_occupied || view.find(&place, Follow::Always).may_be_absent();
            if may_have_left && !places.contains(&departure.to) {
                places.push(departure.to);
            }
        }
    }
    places
}

/// `..` still leads out of a folder that was removed while a process stood in it.
fn find_from_standing(view: View, mut directory: AbsPath, names: &str, follow: Follow) -> Found {
    let found = view.find_from(&directory, names, follow);
    if !(found.may_be_cut_off
        && names.contains("..")
        && view.find(&directory, Follow::Always).entries.is_empty())
    {
        return found;
    }
    let mut names = names.split('/').peekable();
    while let Some(name) = names.next_if(|name| matches!(*name, "" | "." | "..")) {
        directory = directory.join(name);
    }
    view.find_from(&directory, &names.collect::<Vec<_>>().join("/"), follow)
}
