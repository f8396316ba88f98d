//! Programs that make one folder match another.

pub mod robocopy;
pub mod rsync;
