//! A command that runs in a container, or on another machine. Of this disk it sees only what is mounted.

use std::rc::Rc;

use super::{Process, Variables};
use crate::effect::{Conduct, EffectKind, Exit, Reach, ResourceKind, Status};
use crate::world::environment::Environment;
use crate::world::mark::Marked;
use crate::world::path::AbsPath;
use crate::world::spelling::{self, PathStyle, Spelled};

/// Stands for the guest's home folder, whose real name is not known.
pub const HOME: &str = "/~";

const TEMP_FOLDERS: [&str; 5] = ["/tmp", "/var/tmp", "/private/tmp", "/dev/shm", "/data/local/tmp"];

pub struct Guest {
    pub kind: GuestKind,
    /// The host's or the container's.
    pub name: String,
    pub mounts: Vec<Mount>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GuestKind {
    Machine,
    /// Its own files come from its image, so losing them loses nothing.
    NewContainer,
    /// What it has mounted is not known.
    RunningContainer,
}

pub struct Mount {
    /// Where the guest sees it.
    pub at: AbsPath,
    pub source: Mounted,
}

pub enum Mounted {
    /// A real path on this machine. It may hold marks.
    Path(String),
    Resource(ResourceKind, String),
    /// Read-only, or gone with the container.
    Nothing,
}

/// A guest's path, with `..` folded.
pub fn guest_path(directory: &str, path: &str) -> AbsPath {
    AbsPath::posix_root().join(if path.starts_with('/') { "" } else { directory }).join(path)
}

impl Guest {
    fn real_paths(&self) -> impl Iterator<Item = &str> {
        self.mounts.iter().filter_map(|mount| match &mount.source {
            Mounted::Path(path) => Some(path.as_str()),
            _ => None,
        })
    }

    fn mount_of(&self, path: &AbsPath) -> Option<&Mount> {
        self.mounts
            .iter()
            .filter(|mount| path.is_within(&mount.at))
            .max_by_key(|mount| mount.at.as_str().len())
    }

    pub(super) fn spell(&self, path: &str, directory: &str, environment: &Environment) -> Spelled {
        let read = |path: &str, directory| spelling::read(path, directory, PathStyle::Unix, environment);
        let as_if_here = read(path, directory);
        let Some(place) = as_if_here.lexical() else { return as_if_here };
        let seen = guest_path(directory, path);
        // A shell that enters a mounted folder learns its real path, and goes on to use that.
        let is_real = |real| read(real, "").lexical().is_some_and(|real| place.is_within(&real));
        match self.mount_of(&seen) {
            Some(Mount { at, source: Mounted::Path(real) }) => {
                let slash = if path.ends_with('/') { "/" } else { "" };
                match seen.below(at).filter(|rest| !rest.is_empty()) {
                    Some(rest) => read(&format!("{real}/{rest}{slash}"), ""),
                    None => read(&format!("{real}{slash}"), ""),
                }
            }
            None if self.real_paths().any(is_real) => as_if_here,
            _ => Spelled::Remote,
        }
    }

    /// What an effect inside the guest comes to on this machine.
    pub(super) fn seen_from_outside(&self, effect: EffectKind) -> EffectKind {
        match effect {
            EffectKind::Destroy(_) | EffectKind::Does(_) => effect,
            EffectKind::MayLoseUnseen if self.kind == GuestKind::RunningContainer => effect,
            EffectKind::DeleteRemote(_) => EffectKind::Does(Conduct::Changes),
            _ if self.real_paths().next().is_some() => effect,
            _ => EffectKind::Does(Conduct::Changes),
        }
    }
}

impl Process<'_> {
    /// Runs `inside` in the guest, starting in `directory` there. None of this process's variables go along.
    pub fn visit(
        &mut self,
        guest: Guest,
        directory: &str,
        inside: impl FnOnce(&mut Process) -> Exit,
    ) -> Exit {
        let analysis = self.analysis;
        let mut child = self.child();
        child.context.directory = directory.into();
        child.context.elevated = true;
        child.context.variables = Variables::default();
        child.context.variables.set("HOME", HOME);
        child.context.variables.set("TMPDIR", "/tmp");
        // It may never start: the host may be down, or the image missing.
        let exit = analysis.with_guest(Rc::new(guest), || child.maybe(inside));
        self.changes.files.disturbed = true;
        Exit { status: exit.status.and(Status::Either), ..exit }
    }

    /// What a path stands for, if it is something lasting in the guest that is no file here.
    pub fn in_guest(&self, path: &str) -> Option<(ResourceKind, String)> {
        let guest = self.analysis.guest().filter(|_| self.spell(path).lexical().is_none())?;
        let seen = self.seen_by_guest(path);
        match guest.mount_of(&seen).map(|mount| &mount.source) {
            Some(Mounted::Resource(kind, name)) => Some((*kind, name.clone())),
            None if guest.kind == GuestKind::Machine && !is_temporary(&seen) => {
                let shown =
                    if path.starts_with('/') || path.unknown().is_none() { seen.as_str() } else { path };
                Some((ResourceKind::RemoteFiles, format!("{}:{}", guest.name, shown.replacen(HOME, "~", 1))))
            }
            _ => None,
        }
    }

    /// `$DIR/x` could be anywhere, so it is not taken to be in the current folder.
    fn seen_by_guest(&self, path: &str) -> AbsPath {
        let start = path.split('/').next().unwrap_or_default();
        let is_anywhere = start.chars().next().is_some_and(|c| c.to_string().unknown().is_some());
        guest_path(if is_anywhere { "" } else { &self.context.directory }, path)
    }

    /// The part of a delete that is particular to a guest. Files that are mounted from here are found as usual.
    pub(super) fn delete_in_guest(&mut self, path: &str, reach: Reach) {
        let Some(guest) = self.analysis.guest() else { return };
        let seen = self.seen_by_guest(
            path.strip_suffix('*').filter(|rest| rest.is_empty() || rest.ends_with('/')).unwrap_or(path),
        );
        if guest.kind == GuestKind::RunningContainer && !is_temporary(&seen) {
            self.may_lose_unseen();
        }
        if reach != Reach::Tree {
            return;
        }
        if let Some((kind, name)) = self.in_guest(path) {
            self.destroy(kind, name);
        }
        // `rm -rf /` goes on into whatever is mounted below.
        for mount in guest.mounts.iter().filter(|mount| mount.at.is_strictly_within(&seen)) {
            match &mount.source {
                Mounted::Path(_) => _ = self.analysis.deeper(|| self.delete(mount.at.as_str(), reach)),
                Mounted::Resource(kind, name) => self.destroy(*kind, name),
                Mounted::Nothing => {}
            }
        }
    }
}

fn is_temporary(path: &AbsPath) -> bool {
    TEMP_FOLDERS.iter().any(|folder| path.is_within(&guest_path("", folder)))
}
