//! The archivers and compressors.

use super::compress;
use crate::effect::Conduct::Changes;
use crate::programs::conduct::Rule::{By, LooksWith};
use crate::programs::conduct::text;
use crate::programs::registry::{Program, program};

pub const ROWS: &[Program] = &[
    program("gzip pigz").acts(compress::gzip).does_by(By(text::compressor)),
    program("gunzip unxz bunzip2").acts(compress::expand).does_by(By(text::compressor)),
    program("xz").acts(compress::xz).does_by(By(text::compressor)),
    program("bzip2").acts(compress::bzip2).does_by(By(text::compressor)),
    program("tar").does_by(By(text::tar)),
    program("unzip").does_by(LooksWith("-l -p -t -v")).secrets("-P"),
    program("zip").does(Changes).secrets("-P --password"),
    program("7z").does(Changes).secrets("-p"),
    program("cpio").does(Changes),
];
