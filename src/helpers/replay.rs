//! Analyses a call that has already run. The disk has changed since: after `touch out.txt` the file exists,
//! so the call would no longer seem to create it. [`Past`] hides such changes from the analysis.

use std::io;
use std::rc::Rc;
use std::time::SystemTime;

use crate::effect::Effect;
use crate::guard::{self, Command};
use crate::session::{Action, Call};
use crate::world::World;
use crate::world::disk::{self, Access, Children, Disk, Kind, Meta};
use crate::world::path::AbsPath;

/// How the disk differed from today's when the call ran.
#[derive(Clone, Default)]
pub struct Past {
    /// Neither this nor anything in it existed yet.
    pub unmade: Option<AbsPath>,
    /// Treats any other missing path as a file. After `mv a b`, `a` is gone, and the move would seem to fail.
    pub missing_were_files: bool,
}

/// The effects of a shell call, in order. `None` for any other call, and for one that cannot be read.
pub fn effects(world: &World, call: &Call, past: Past) -> Option<Vec<Effect>> {
    let Action::Run { shell, command } = &call.action else { return None };
    let mut environment = world.environment.clone();
    environment.directory = call.directory.clone().or(environment.directory);
    let mut then = World::new(environment, Rc::new(PastDisk { now: Rc::clone(&world.disk), past }));
    then.started = world.started;
    let findings = guard::effects(Command { shell: *shell, text: command }, &then);
    findings.halt.is_none().then_some(findings.effects)
}

struct PastDisk {
    now: Rc<dyn Disk>,
    past: Past,
}

impl PastDisk {
    fn is_unmade(&self, path: &AbsPath) -> bool {
        self.past.unmade.as_ref().is_some_and(|unmade| path.is_within(unmade))
    }

    fn made(&self, path: &AbsPath) -> io::Result<&dyn Disk> {
        if self.is_unmade(path) { Err(io::ErrorKind::NotFound.into()) } else { Ok(&*self.now) }
    }
}

impl Disk for PastDisk {
    fn stat(&self, path: &AbsPath) -> io::Result<Meta> {
        match self.made(path)?.stat(path) {
            Err(error) if self.past.missing_were_files && disk::is_absence(&error) => Ok(Meta {
                kind: Kind::File,
                size: 1,
                modified: SystemTime::UNIX_EPOCH,
                accessed: SystemTime::UNIX_EPOCH,
                changed: SystemTime::UNIX_EPOCH,
                created: None,
                device: 0,
                inode: 0,
                executable: false,
            }),
            found => found,
        }
    }

    fn list(&self, folder: &AbsPath) -> io::Result<Children<'_>> {
        let children = self.made(folder)?.list(folder)?;
        let folder = folder.clone();
        Ok(Box::new(children.filter(move |child| {
            !child.as_ref().is_ok_and(|child| self.is_unmade(&folder.join(&child.name)))
        })))
    }

    fn link_target(&self, link: &AbsPath) -> io::Result<String> {
        self.made(link)?.link_target(link)
    }

    fn open(&self, file: &AbsPath) -> io::Result<Box<dyn io::Read + '_>> {
        self.made(file)?.open(file)
    }

    fn true_name(&self, path: &AbsPath, meta: &Meta) -> Option<String> {
        self.now.true_name(path, meta)
    }

    fn permits(&self, folder: &AbsPath, access: Access) -> bool {
        self.now.permits(folder, access)
    }

    fn mount_points(&self) -> Vec<AbsPath> {
        self.now.mount_points()
    }
}
