//! The core utilities.

use super::{bsd, condition, files, filters, ls, paths, print, printf, rm, split, wipe};
use crate::effect::Conduct::{Changes, Looks, Unknown};
use crate::effect::Status;
use crate::programs::conduct::Rule::{By, LooksUnless, LooksWithin};
use crate::programs::converters;
use crate::programs::file_use::FileUse::{self, All, Filters, Outputs};
use crate::programs::file_use::filter::{self, GREP, PLAIN, VALUED};
use crate::programs::registry::{Program, program};

pub const ROWS: &[Program] = &[
    // They change files.
    program("gcp").acts(files::cp).does(Changes),
    program("cp").acts(bsd::cp).does(Changes),
    program("gmv").acts(files::mv).does(Changes),
    program("mv").acts(|process, words| bsd::MV.run(process, words, files::mv)).does(Changes),
    program("install").acts(|process, words| bsd::INSTALL.run(process, words, files::install)).does(Changes),
    program("ln").acts(|process, words| bsd::LN.run(process, words, files::ln)).does(Changes),
    program("mkdir").acts(|process, words| bsd::MKDIR.run(process, words, files::mkdir)).does(Changes),
    program("mktemp").acts(|process, words| bsd::MKTEMP.run(process, words, paths::mktemp)).does(Changes),
    program("touch").acts(|process, words| bsd::TOUCH.run(process, words, files::touch)).does(Changes),
    program("tee").acts(files::tee).does_by(LooksWithin { flags: "-a -i -p", valued: "", operands: 0 }),
    program("sponge").acts(files::sponge).does(Changes),
    program("grm srm").acts(rm::rm).does(Changes).deletes(),
    program("rm").acts(|process, words| bsd::RM.run(process, words, rm::rm)).does(Changes).deletes(),
    program("rmdir").acts(|process, words| bsd::RMDIR.run(process, words, rm::rmdir)).does(Changes).deletes(),
    program("unlink").acts(rm::unlink).does(Changes).deletes(),
    program("shred gshred").acts(wipe::shred).does(Changes).deletes(),
    program("truncate").acts(wipe::truncate).does(Changes).deletes(),
    program("dd").acts(wipe::dd).does(Changes).deletes_with("of"),
    program("chmod chown").inert().does(Changes),
    program("chattr chgrp mkfifo").does(Changes),
    program("split gsplit").files(FileUse::By(split::split)).does(Changes),
    program("csplit").files(FileUse::By(split::csplit)).does(Changes),
    // They test.
    program("[").acts(condition::bracket).does(Looks),
    program("test").acts(condition::test).does(Looks),
    program("true").prints(|_, _| Status::Success.into()),
    program("false").prints(|_, _| Status::Failure.into()),
    // They filter.
    program("cat").prints(filters::cat).files(Filters(&PLAIN)),
    program("cut").prints(filters::cut).files(Filters(&VALUED)),
    program("grep egrep fgrep").prints(filters::grep).files(Filters(&GREP)),
    program("head tail").prints(filters::cut_lines).files(Filters(&VALUED)),
    program("sort")
        .prints(filters::sort)
        .files(Filters(&VALUED))
        .does_by(LooksUnless("-o --output --compress-program")),
    program("tr").prints(filters::tr).files(Filters(&filter::INPUT_ONLY)),
    program("tac").prints(filters::reorder).files(Filters(&PLAIN)),
    program("shuf")
        .prints(filters::reorder)
        .files(All(&[Outputs("-o --output"), Filters(&VALUED)]))
        .does_by(LooksUnless("-o --output")),
    program("uniq").prints(filters::reorder).files(FileUse::By(converters::second_operand)).does_by(
        LooksWithin { flags: "-c -d -D -i -u -z --count --repeated --unique", valued: "fsw", operands: 1 },
    ),
    program("base64 iconv")
        .files(All(&[Outputs("-o --output"), Filters(&VALUED)]))
        .does_by(LooksUnless("-o --output")),
    program("xxd").files(FileUse::By(converters::second_operand)).does_by(LooksWithin {
        flags: "-a -b -e -i -p -r -u",
        valued: "cglos",
        operands: 1,
    }),
    // They print.
    program("basename").prints(|process, words| bsd::BASENAME.run(process, words, paths::basename)),
    program("cygpath").prints(paths::cygpath),
    program("dirname").prints(|process, words| bsd::DIRNAME.run(process, words, paths::dirname)),
    program("pwd").prints(paths::pwd),
    program("readlink").prints(|process, words| bsd::READLINK.run(process, words, paths::readlink)),
    program("realpath").prints(|process, words| bsd::REALPATH.run(process, words, paths::realpath)),
    program("ls").prints(ls::ls),
    program("date").prints(print::date).options(&print::DATE).does_by(By(print::date_conduct)),
    program("echo").prints(print::echo),
    program("printf").prints(printf::printf),
    program("id").prints(print::id),
    program("nproc").prints(print::number),
    program("openssl")
        .prints(print::openssl)
        .files(Outputs("-out -keyout"))
        .does(Unknown)
        .secrets("-k -K -pass -passin -passout"),
    program("pgrep pidof").prints(print::process_ids),
    program("seq").prints(print::seq),
    program("sleep").prints(print::sleep),
    program("uuidgen").prints(print::uuidgen),
    program("wc").prints(print::wc),
    program("whoami").prints(print::whoami),
];
