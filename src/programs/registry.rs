//! Which function models which program.

use super::archives::compress;
use super::coreutils::{condition, files, filters, ls, paths, print, printf, rm, wipe};
use super::launchers::{foreign, interpreters, powershell, sh, wrappers, xargs};
use super::project::{builders, rimraf};
use super::search::{fd, find};
use super::sync::{robocopy, rsync};
use super::{git, windows};
use crate::effect::{Exit, Status};
use crate::machine::Process;
pub use crate::machine::program_name;

type Run = fn(&mut Process, &[String]) -> Exit;

#[derive(Clone, Copy)]
pub enum Model {
    /// It may change files, or start something that does.
    Acts(Run),
    /// It only prints, so it matters only where its output is read.
    Prints(Run),
    /// It changes nothing, and what it prints is not followed.
    Looks,
    Wraps(wrappers::Wrapper),
    Runs(wrappers::Runner),
    /// It runs code in a language that is only searched, not followed.
    Interprets(&'static foreign::Language),
}

impl Model {
    pub fn run(self, process: &mut Process, name: &str, arguments: &[String]) -> Exit {
        match self {
            Self::Acts(run) | Self::Prints(run) => run(process, arguments),
            Self::Looks => process.unknown_output(name, arguments),
            Self::Wraps(wrapper) => wrapper.run(process, name, arguments),
            Self::Runs(runner) => runner.run(process, name, arguments),
            Self::Interprets(language) => language.run(process, name, arguments),
        }
    }
}

pub fn find(name: &str) -> Option<Model> {
    use Model::{Acts, Looks, Prints};
    Some(match name {
        "[" => Acts(condition::bracket),
        "basename" => Prints(paths::basename),
        "bunzip2" | "gunzip" | "unxz" => Acts(compress::expand),
        "bzip2" => Acts(compress::bzip2),
        "cat" => Prints(filters::cat),
        "cmake" => Acts(builders::cmake),
        "cmd" => Acts(windows::cmd),
        "cp" | "gcp" => Acts(files::cp),
        "curl" => Acts(files::curl),
        "cut" => Prints(filters::cut),
        "cygpath" => Prints(paths::cygpath),
        "date" => Prints(print::date),
        "dd" => Acts(wipe::dd),
        "deno" => Acts(interpreters::deno),
        "dirname" => Prints(paths::dirname),
        "echo" => Prints(print::echo),
        "false" => Prints(|_, _| Status::Failure.into()),
        "fd" | "fdfind" => Acts(fd::fd),
        "find" | "gfind" | "bfs" => Acts(find::find),
        "forfiles" => Acts(windows::forfiles),
        "git" => Acts(git::git),
        "grep" | "egrep" | "fgrep" => Prints(filters::grep),
        "gzip" | "pigz" => Acts(compress::gzip),
        "head" | "tail" => Prints(filters::cut_lines),
        "id" => Prints(print::id),
        "install" => Acts(files::install),
        "ln" => Acts(files::ln),
        "ls" => Prints(ls::ls),
        "mkdir" => Acts(files::mkdir),
        "mktemp" => Acts(paths::mktemp),
        "mv" | "gmv" => Acts(files::mv),
        "node" | "nodejs" | "tsx" | "ts-node" => Acts(interpreters::node),
        "nproc" => Prints(print::number),
        "openssl" => Prints(print::openssl),
        "parallel" => Acts(xargs::parallel),
        "perl" => Acts(interpreters::perl),
        "pgrep" | "pidof" => Prints(print::process_ids),
        "powershell" => Acts(powershell::windows_powershell),
        "printf" => Prints(printf::printf),
        "pwd" => Prints(paths::pwd),
        "pwsh" => Acts(powershell::pwsh),
        "python" | "pypy" | "py" => Acts(interpreters::python),
        "readlink" => Prints(paths::readlink),
        "realpath" => Prints(paths::realpath),
        "rimraf" | "del-cli" | "premove" => Acts(rimraf::rimraf),
        "rm" | "grm" | "srm" => Acts(rm::rm),
        "rmdir" => Acts(rm::rmdir),
        "robocopy" => Acts(robocopy::robocopy),
        "rsync" => Acts(rsync::rsync),
        "seq" => Prints(print::seq),
        "bash" | "ksh" | "mksh" => Acts(sh::bash),
        "sh" | "dash" | "ash" | "fish" => Acts(sh::sh),
        "shred" | "gshred" => Acts(wipe::shred),
        "sleep" => Prints(print::sleep),
        "sort" => Prints(filters::sort),
        "su" | "runuser" | "script" => Acts(wrappers::with_shell_line),
        "tee" | "sponge" => Acts(files::tee),
        "test" => Acts(condition::test),
        "touch" => Acts(files::touch),
        "tr" => Prints(filters::tr),
        "true" => Prints(|_, _| Status::Success.into()),
        "truncate" => Acts(wipe::truncate),
        "uniq" | "tac" | "shuf" => Prints(filters::reorder),
        "unlink" => Acts(rm::unlink),
        "uuidgen" => Prints(print::uuidgen),
        "virtualenv" => Acts(builders::venv),
        "wc" => Prints(print::wc),
        "wget" => Acts(files::wget),
        "whoami" => Prints(print::whoami),
        "wsl" => Acts(wrappers::wsl),
        "xargs" | "gxargs" => Acts(xargs::xargs),
        "xcopy" => Acts(windows::xcopy),
        "xz" => Acts(compress::xz),
        "zsh" => Acts(sh::zsh),
        // These make no files, so what was missing before them is still missing after.
        "chmod" | "chown" | "cmp" | "df" | "diff" | "du" | "file" | "jq" | "kill" | "md5sum" | "ps"
        | "rg" | "sha256sum" | "stat" | "tree" | "type" | "uname" | "wait" | "which" => Looks,
        _ if let Some(runner) = wrappers::find_runner(name) => Model::Runs(runner),
        _ if let Some(language) = foreign::find(name) => Model::Interprets(language),
        _ => Model::Wraps(wrappers::find(name)?),
    })
}

pub fn is_modelled(program: &str) -> bool {
    find(&program_name(program)).is_some()
}

/// Could what it is given decide what is lost? A path may be a script, and an unknown may be anything.
pub fn acts_on_arguments(program: &str) -> bool {
    use crate::world::mark::Marked;
    match find(&program_name(program)) {
        Some(model) => !matches!(model, Model::Prints(_) | Model::Looks | Model::Interprets(_)),
        None => program.contains(['/', '\\']) || program.unknown().is_some(),
    }
}

/// Does it only print a list of files, which may take a walk of the disk?
pub fn only_lists(argv: &[String]) -> bool {
    argv.split_first()
        .is_some_and(|(program, arguments)| program == "ls" || program == "find" && !find::acts(arguments))
}

/// These parse their Windows command line themselves.
pub fn reads_raw_arguments(name: &str) -> bool {
    matches!(name, "cmd" | "powershell" | "pwsh")
}
