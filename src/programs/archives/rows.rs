//! The archivers and compressors.

use super::{compress, tar, zip};
use crate::effect::Conduct::Changes;
use crate::programs::conduct::Rule::By;
use crate::programs::options::Syntax;
use crate::programs::registry::{Program, program};

pub const ROWS: &[Program] = &[
    program("gzip pigz").acts(compress::gzip).does_as_modelled(),
    program("gunzip unxz bunzip2").acts(compress::expand).does_as_modelled(),
    program("xz").acts(compress::xz).does_as_modelled(),
    program("bzip2").acts(compress::bzip2).does_as_modelled(),
    program("zstd unzstd lz4 brotli").writes(&Syntax::new("oDTS", &["output"]), compress::keeping),
    program("tar gtar bsdtar").acts(tar::tar).does_as_modelled().deletes_with("--remove-files"),
    program("unzip")
        .writes(&Syntax::new("dPOI", &[]), zip::unzip)
        .does_by(By(zip::unzip_conduct))
        .secrets("-P"),
    program("zip").acts(zip::zip).does(Changes).secrets("-P --password"),
    program("7z 7za 7zr 7zz rar").parses(&zip::SEVEN_ZIP, zip::seven_zip).does(Changes).secrets("-p -hp"),
    program("cpio")
        .writes(&Syntax::new("FOIHDECR", &["file", "format", "directory"]).abbreviated(&[]), zip::cpio)
        .does(Changes),
    program("jar").writes(&Syntax::new("f", &["file"]), zip::jar),
    program("unrar unar pax").writes(&Syntax::WORDS, zip::unpack_unseen),
];
