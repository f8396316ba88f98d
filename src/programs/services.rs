//! Programs that manage what is not a file here: databases, containers, disks, clouds and other machines.
//!
//! No copy of such a thing can be kept, so the guard asks before one is destroyed. That is for what holds data, or
//! many things at once. Removing one row, one object or one pod only colours the band.

pub mod clouds;
pub mod clusters;
pub mod containers;
pub mod databases;
pub mod disks;
pub mod frameworks;
pub mod infrastructure;
pub mod platforms;
pub mod remote;
pub mod storage;

mod sql;
mod sqlite;
mod text;

#[cfg(test)]
mod tests;
