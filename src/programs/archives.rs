//! Programs that pack, unpack and compress.

pub mod compress;
