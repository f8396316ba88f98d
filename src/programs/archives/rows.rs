//! The archivers and compressors.

use super::{compress, tar, zip};
use crate::effect::Conduct::Changes;
use crate::programs::conduct::Rule::LooksWith;
use crate::programs::file_use::FileUse;
use crate::programs::registry::{Program, program};

pub const ROWS: &[Program] = &[
    program("gzip pigz").acts(compress::gzip).does_as_modelled(),
    program("gunzip unxz bunzip2").acts(compress::expand).does_as_modelled(),
    program("xz").acts(compress::xz).does_as_modelled(),
    program("bzip2").acts(compress::bzip2).does_as_modelled(),
    program("zstd unzstd lz4 brotli").files(FileUse::By(compress::keeping)),
    program("tar gtar bsdtar").acts(tar::tar).does_as_modelled().deletes_with("--remove-files"),
    program("unzip").files(FileUse::By(zip::unzip)).does_by(LooksWith("-l -p -t -v")).secrets("-P"),
    program("zip").acts(zip::zip).does(Changes).secrets("-P --password"),
    program("7z 7za 7zr 7zz rar").acts(zip::seven_zip).does(Changes).secrets("-p -hp"),
    program("cpio").files(FileUse::By(zip::cpio)).does(Changes),
    program("jar").files(FileUse::By(zip::jar)),
    program("unrar unar pax").files(FileUse::By(zip::unpack_unseen)),
];
