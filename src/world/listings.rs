//! Remembers what is in the first few small folders, since `rm -r src` has several checks walk the same ones.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::rc::Rc;

use super::World;
use super::disk::{Child, Children};
use super::path::AbsPath;

/// Together these bound the memory. A long walk gains nothing from starting with a few folders known.
const MAX_FOLDERS: usize = 64;
const MAX_CHILDREN: usize = 256;

#[derive(Default)]
pub struct Listings(RefCell<HashMap<AbsPath, Rc<[Child]>>>);

impl World {
    /// Like `Disk::list`.
    pub fn list(&self, folder: &AbsPath) -> io::Result<Children<'_>> {
        let mut known = self.listings.0.borrow_mut();
        if let Some(children) = known.get(folder).cloned() {
            return Ok(Box::new((0..).map_while(move |at| children.get(at).cloned().map(Ok))));
        }
        let mut rest = self.disk.list(folder)?.fuse();
        if known.len() >= MAX_FOLDERS {
            return Ok(Box::new(rest));
        }
        let first: Vec<_> = rest.by_ref().take(MAX_CHILDREN).collect();
        if first.len() < MAX_CHILDREN && first.iter().all(Result::is_ok) {
            known.insert(folder.clone(), first.iter().flatten().cloned().collect());
        }
        Ok(Box::new(first.into_iter().chain(rest)))
    }

    /// Is anything of this ASCII name in the folder? A remembered listing can say no without a look at the disk.
    pub fn has_child(&self, folder: &AbsPath, name: &str) -> bool {
        let may_have =
            |children: &Rc<[Child]>| children.iter().any(|child| child.name.eq_ignore_ascii_case(name));
        let may_be_there = self.listings.0.borrow().get(folder).is_none_or(may_have);
        may_be_there && self.meta(&folder.join(name)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::disk::memory::MemoryDisk;
    use crate::world::disk::real::RealDisk;
    use crate::world::environment::Environment;
    use crate::world::path::Flavor;

    #[test]
    fn a_volume_is_seen_to_ignore_case_at_its_root_too() {
        let root = AbsPath::posix_root();
        let mut disk = MemoryDisk::new(Flavor::Posix).ignoring_case();
        disk.add_file(&root.join("notes.txt"), "x");
        assert!(
            World::new(Environment::new(Flavor::Posix, None, |_| None), Rc::new(disk)).ignores_case(&root)
        );
    }

    #[test]
    fn small_and_large_folders_are_listed_whole_each_time() {
        for count in [0, 3, MAX_CHILDREN - 1, MAX_CHILDREN, MAX_CHILDREN + 1] {
            let scratch = tempfile::tempdir().unwrap();
            (0..count)
                .for_each(|number| std::fs::write(scratch.path().join(format!("f{number}")), "").unwrap());
            let world = World::new(Environment::of_this_process(None), Rc::new(RealDisk::default()));
            let folder = AbsPath::from_native(scratch.path()).unwrap();
            assert_eq!([(); 2].map(|()| world.list(&folder).unwrap().count()), [count; 2]);
            assert_eq!([world.has_child(&folder, "f0"), world.has_child(&folder, "g")], [count > 0, false]);
        }
    }
}
