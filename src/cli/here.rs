//! The machine as a command that was typed in a terminal sees it.

use std::path::PathBuf;
use std::rc::Rc;

use crate::world::disk::real::RealDisk;
use crate::world::environment::Environment;
use crate::world::{World, mark};

pub fn world() -> World {
    // The folder that `undo` runs in may be the very one that was deleted.
    let directory = std::env::current_dir().ok().or_else(|| std::env::var_os("PWD").map(PathBuf::from));
    let directory = directory.map(|folder| mark::from_bytes(folder.as_os_str().as_encoded_bytes()));
    World::new(Environment::of_this_process(directory), Rc::new(RealDisk::default()))
}
