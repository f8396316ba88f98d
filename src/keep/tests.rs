//! A project, a store, and ways to make the store fail.

use std::io;
use std::sync::Mutex;

use super::Store;

type Fault = Box<dyn FnMut(&Store) -> io::Result<()> + Send>;

/// Called before each change that the store makes to the disk.
#[derive(Default)]
pub struct Faults(Mutex<Option<Fault>>);

impl Faults {
    pub fn step(&self, store: &Store) -> io::Result<()> {
        self.0.lock().unwrap().as_mut().map_or(Ok(()), |fault| fault(store))
    }
}

impl std::fmt::Debug for Faults {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Faults")
    }
}
