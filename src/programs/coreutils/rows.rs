//! The core utilities.

use super::{condition, files, filters, ls, paths, print, printf, rm, split, wipe};
use crate::effect::Conduct::{Changes, Looks, Unknown};
use crate::effect::{Exit, Status};
use crate::machine::Process;
use crate::programs::bsd::{Options, accepts};
use crate::programs::conduct::Rule::{By, LooksUnless, LooksWithin};
use crate::programs::converters;
use crate::programs::file_use::FileUse::{All, Filters, Outputs};
use crate::programs::file_use::filter::{GREP, INPUT_ONLY, PLAIN};
use crate::programs::options::Syntax;
use crate::programs::registry::{Call, Model, Program, program};

const FLAGS: &Syntax = &Syntax::FLAGS;
const BASE64: Syntax = Syntax::new("ow", &["output", "wrap"]).abbreviated(&[]);
const ICONV: Syntax = Syntax::new("fot", &["from-code", "output", "to-code"]).abbreviated(&[]);
const MKDIR: Syntax = Syntax::new("m", &["mode"]).abbreviated(&[]);
const OPENSSL: Syntax = Syntax::new("", &["out", "keyout"]).single_dash();
const TOUCH: Syntax = Syntax::new("drt", &["date", "reference", "time"]).abbreviated(&[]);
const XXD: Syntax = Syntax {
    attached: "cglos",
    ..Syntax::new("cglnosR", &["cols", "groupsize", "len", "name", "offset", "seek", "skip"]).single_dash()
};

const fn changer(
    names: &'static str,
    options: &'static Syntax,
    model: fn(&mut Process, &Call) -> Exit,
) -> Program {
    program(names).parses(options, model).does(Changes)
}

const fn recoder(names: &'static str, options: &'static Syntax) -> Program {
    let files = All(&[Outputs("-o --output"), Filters(&PLAIN)]);
    program(names).options(options).files(files).does_by(LooksUnless("-o --output"))
}

pub const ROWS: &[Program] = &[
    // They change files.
    changer("cp", &files::TRANSFER, files::cp_of_any_system).on_bsd(&accepts("RrHLPfinacpvX", "")),
    changer("gcp", &files::TRANSFER, files::cp),
    changer("mv", &files::TRANSFER, files::mv).on_bsd(&accepts("finv", "")),
    changer("gmv", &files::TRANSFER, files::mv),
    changer("install", &files::INSTALL, files::install).on_bsd(&accepts("bCcdMpSsv", "Bfgmo")),
    program("ln").acts(files::ln).does(Changes).on_bsd(&accepts("sFfhinv", "")),
    changer("mkdir", &MKDIR, files::mkdir).on_bsd(&accepts("pv", "m")),
    program("mktemp").acts(paths::mktemp).does(Changes).on_bsd(&accepts("dqu", "t")),
    changer("touch", &TOUCH, files::touch).on_bsd(&accepts("acfhm", "Art")),
    changer("tee", FLAGS, files::tee).does_by(LooksWithin("-a -i -p", 0)).on_bsd(&accepts("ai", "")),
    changer("sponge", FLAGS, files::sponge),
    changer("rm", FLAGS, rm::rm).deletes().on_bsd(&accepts("dfiPRrvW", "")),
    changer("grm srm", FLAGS, rm::rm).deletes(),
    changer("rmdir", FLAGS, rm::rmdir).deletes().on_bsd(&accepts("p", "")),
    changer("unlink", FLAGS, rm::unlink).deletes(),
    changer("shred gshred", &wipe::SHRED, wipe::shred).deletes(),
    changer("truncate", &wipe::TRUNCATE, wipe::truncate).deletes(),
    program("dd").acts(wipe::dd).does(Changes).deletes_with("of"),
    program("chmod chown").inert().does(Changes),
    program("chattr chgrp mkfifo").does(Changes),
    program("split gsplit").writes(&split::SPLIT, split::split).does(Changes),
    program("csplit").writes(&split::CSPLIT, split::csplit).does(Changes),
    // They test.
    program("[").acts(condition::bracket).does(Looks),
    program("test").acts(condition::test).does(Looks),
    program("true").prints(|_, _| Status::Success.into()),
    program("false").prints(|_, _| Status::Failure.into()),
    // They filter.
    program("cat").filters(FLAGS, &PLAIN, filters::cat),
    program("cut").filters(&filters::CUT, &PLAIN, filters::cut).on_bsd(&accepts("nsw", "bcdf")),
    program("grep egrep fgrep").filters(&filters::GREP, &GREP, filters::grep),
    program("head").filters(&filters::HEAD, &PLAIN, filters::cut_lines).on_bsd(&accepts("0123456789", "cn")),
    program("tail")
        .filters(&filters::HEAD, &PLAIN, filters::cut_lines)
        .on_bsd(&accepts("0123456789Ffqr", "bcn")),
    program("sort")
        .filters(&filters::SORT, &PLAIN, filters::sort)
        .does_by(LooksUnless("-o --output --compress-program")),
    program("tr").prints(filters::tr).files(Filters(&INPUT_ONLY)),
    program("tac").filters(&Syntax::new("s", &[]), &PLAIN, filters::reorder).on_bsd(&Options::Missing),
    program("shuf")
        .filters(&filters::SHUF, &PLAIN, filters::reorder)
        .files(All(&[Outputs("-o --output"), Filters(&PLAIN)]))
        .does_by(LooksUnless("-o --output"))
        .on_bsd(&Options::Missing),
    program("uniq")
        .modelled(Model::Filters(filters::reorder))
        .writes(&filters::UNIQ, converters::second_operand)
        .does_by(LooksWithin("-c -d -D -f -i -s -u -w -z --count --repeated --unique", 1))
        .on_bsd(&accepts("cdiu", "fs")),
    recoder("base64", &BASE64),
    recoder("iconv", &ICONV),
    program("xxd")
        .writes(&XXD, converters::second_operand)
        .does_by(LooksWithin("-a -b -c -e -g -i -l -o -p -plain -ps -r -s -u", 1)),
    // They print.
    program("basename").prints(paths::basename).on_bsd(&accepts("a", "s")),
    program("cygpath").prints(paths::cygpath),
    program("dirname").prints(paths::dirname).on_bsd(&accepts("", "")),
    program("pwd").prints(paths::pwd),
    program("readlink").prints(paths::readlink).on_bsd(&accepts("fn", "")),
    program("realpath").prints(paths::realpath).on_bsd(&accepts("q", "")),
    program("ls").prints(ls::ls).on_bsd(&accepts("@%,1ABCFGHILOPRSTUWabcdefghiklmnopqrstuvwxy", "D")),
    program("date")
        .prints(print::date)
        .options(&print::DATE)
        .does_by(By(print::date_conduct))
        .on_bsd(&accepts("jnRu", "frv")),
    program("echo").prints(print::echo),
    program("printf").prints(printf::printf),
    program("id").prints(print::id),
    program("nproc").prints(print::number).on_bsd(&Options::Missing),
    program("openssl")
        .prints(print::openssl)
        .options(&OPENSSL)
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
