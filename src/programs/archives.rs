//! Programs that pack, unpack and compress.

pub mod compress;
mod rows;

pub(super) use rows::ROWS;
