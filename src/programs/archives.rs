//! Programs that pack, unpack and compress.

pub mod compress;
pub mod listing;
mod rows;
mod tar;
pub mod unpack;
mod zip;

pub(super) use rows::ROWS;
