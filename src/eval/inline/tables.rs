//! The names of the library functions that are followed, with what each does.

use super::actions::{Action, Replaces};
use super::library::Behaviour;
use super::listing::{Listing, Question};
use super::paths::PathFunction;
use super::writes::Bytes;
use crate::effect::Reach;
use crate::machine::Transfer;
use crate::world::disk::Kind;
use crate::world::mark::Hole;

pub const RENAME: Action = onto(Transfer::Move, Replaces::Always);
pub const COPY_FILE: Action = onto(Transfer::CopyFile, Replaces::ByDefault);
/// As `mv` and `cp`: if the destination is a folder, the source goes into it.
const MOVE: Action = Action::Transfer { how: Transfer::Move, inside: None, replaces: Replaces::Always };
const COPY: Action = Action::Transfer { how: Transfer::CopyFile, inside: None, replaces: Replaces::Always };

/// The destination is the new name itself.
const fn onto(how: Transfer, replaces: Replaces) -> Action {
    Action::Transfer { how, inside: Some(false), replaces }
}

pub fn python(name: &str, last: &str) -> Option<Behaviour> {
    use Behaviour::*;
    Some(match name {
        "os.remove" | "os.unlink" | "pathlib.Path.unlink" => Act(Action::Delete(Reach::Files)),
        "os.rmdir" | "os.removedirs" | "pathlib.Path.rmdir" => Act(Action::Delete(Reach::EmptyFolders)),
        _ if matches!(last, "rmtree" | "remove_tree") => Act(Action::Delete(Reach::Tree)),
        "os.truncate" => Act(Action::Truncate),
        "open" | "io.open" | "codecs.open" | "gzip.open" | "bz2.open" | "lzma.open" | "aiofiles.open"
        | "h5py.File" => Open,
        "zipfile.ZipFile" | "tarfile.open" | "tarfile.TarFile" => OpenArchive,
        "os.open" => OpenDescriptor,
        "fileinput.input" | "fileinput.FileInput" => FileInput,
        "shutil.copy" | "shutil.copy2" => Act(COPY),
        "shutil.copyfile" => Act(COPY_FILE),
        "shutil.copytree" => Act(onto(Transfer::CopyTreeThroughLink, Replaces::With("dirs_exist_ok"))),
        "shutil.unpack_archive" => Act(Action::Unpack),
        "shutil.make_archive" => MakeArchive,
        "urllib.request.urlretrieve" => Write(1, Bytes::Foreign),
        "torch.save" | "joblib.dump" | "safetensors.torch.save_file" => Save(1),
        "PIL.Image.open" => Read,
        _ if last.starts_with("read_") && last != "read_text" && last != "read_bytes" => Read,
        _ if matches!(last, "load" | "load_workbook" | "loadtxt" | "imread" | "dotenv_values") => Read,
        _ if matches!(
            last,
            "save" | "savefig" | "savetxt" | "savez" | "savez_compressed" | "imwrite" | "imsave"
        ) =>
        {
            Save(0)
        }
        _ if matches!(
            last,
            "to_csv" | "to_json" | "to_excel" | "to_parquet" | "to_pickle" | "to_feather"
        ) =>
        {
            Save(0)
        }
        _ if matches!(last, "write_csv" | "write_parquet" | "ExcelWriter") => Save(0),
        "os.listdir" => List(Listing::Names),
        "os.scandir" => List(Listing::Entries),
        "os.walk" => List(Listing::Walk),
        "glob.glob" | "glob.iglob" => List(Listing::Glob),
        "os.path.exists" | "os.path.lexists" => Ask(Question::Exists),
        "os.path.isfile" => Ask(Question::IsFile),
        "os.path.isdir" => Ask(Question::IsFolder),
        "os.path.islink" => Ask(Question::IsLink),
        "os.stat" | "os.lstat" => Stat { follows_links: name == "os.stat" },
        "os.path.getsize" => Size,
        "os.path.split" => SplitPath,
        "os.path.splitext" => SplitExtension,
        "sys.exit" | "exit" | "quit" | "os._exit" => Exit,
        "argparse.ArgumentParser" => ArgumentParser,
        "re.compile" => Compile(None),
        "re.match" => Compile(Some("match")),
        "re.fullmatch" => Compile(Some("fullmatch")),
        "re.search" => Compile(Some("search")),
        "re.sub" => Compile(Some("sub")),
        "fnmatch.fnmatch" | "fnmatch.fnmatchcase" => Fits,
        "fnmatch.filter" => Fitting,
        "print" | "repr" | "isinstance" | "sum" | "min" | "max" | "zip" | "pprint.pprint" => Looks,
        "len" => Length,
        "bool" => Truth,
        "int" => Integer,
        "any" | "all" => Holds { needs_all: name == "all" },
        "sorted" => Sort,
        "enumerate" => Enumerate,
        "filter" => Filter,
        "list" | "tuple" | "iter" | "tqdm.tqdm" => Copy,
        "os.rename" | "os.renames" | "os.replace" => Act(RENAME),
        "shutil.move" => Act(MOVE),
        "os.system" | "os.popen" | "pty.spawn" | "asyncio.create_subprocess_shell" => Act(Action::Run),
        "subprocess.run"
        | "subprocess.call"
        | "subprocess.check_call"
        | "subprocess.check_output"
        | "subprocess.Popen"
        | "subprocess.getoutput"
        | "subprocess.getstatusoutput" => Act(Action::Run),
        "asyncio.create_subprocess_exec" => Act(Action::RunWords { skip: 0 }),
        "os.execv" | "os.execvp" | "os.execl" | "os.execlp" => Act(Action::RunWords { skip: 1 }),
        "exec" | "eval" => Act(Action::Evaluate),
        "tempfile.mkdtemp" | "tempfile.TemporaryDirectory" => Act(Action::Temporary(Kind::Folder)),
        "tempfile.mktemp" | "tempfile.NamedTemporaryFile" => Act(Action::Temporary(Kind::File)),
        "tempfile.mkstemp" => Act(Action::TemporaryPair),
        "tempfile.gettempdir" => Path(PathFunction::TempFolder),
        "os.chdir" | "contextlib.chdir" => ChangeDirectory,
        "os.getcwd" => Path(PathFunction::Absolute),
        "os.path.join" => Path(PathFunction::Join),
        "os.path.abspath" => Path(PathFunction::Absolute),
        "os.path.realpath" => Path(PathFunction::Real),
        "os.path.expanduser" => Path(PathFunction::ExpandUser),
        "os.path.dirname" => Path(PathFunction::Folder),
        "os.path.basename" => Path(PathFunction::Name),
        "pathlib.Path" | "pathlib.PurePath" | "pathlib.PosixPath" | "pathlib.WindowsPath" => {
            Path(PathFunction::Object)
        }
        "pathlib.Path.cwd" => Path(PathFunction::DirectoryObject),
        "pathlib.Path.home" => Path(PathFunction::HomeObject),
        "str" | "os.fspath" | "os.path.normpath" => Path(PathFunction::Text),
        "shlex.quote" => Path(PathFunction::ShellWord),
        "os.getenv" | "os.environ.get" => Variable,
        "__import__" | "importlib.import_module" => Require,
        "textwrap.dedent" => Same,
        "set" | "frozenset" | "reversed" | "itertools.chain" => Reorder,
        "map" => Map,
        "atexit.register" => Apply,
        "shlex.split" => SplitWords,
        "os.getpid" | "time.time" | "time.time_ns" => Unique(Hole::Number),
        "uuid.uuid4" => Unique(Hole::Fresh),
        _ => return None,
    })
}

pub fn javascript(name: &str, last: &str) -> Option<Behaviour> {
    use Behaviour::*;
    Some(match name {
        "shelljs.rm" => Act(Action::Program("rm")),
        "fs.remove" | "fs.removeSync" | "fs.emptyDir" | "fs.emptyDirSync" => Act(Action::Delete(Reach::Tree)),
        "Deno.remove" | "Deno.removeSync" => Act(Action::Remove(Reach::FilesAndEmptyFolders)),
        "rimraf.sync" | "del.sync" | "del.deleteSync" | "del.deleteAsync" => Act(Action::Rimraf),
        _ if matches!(last, "rimraf" | "rimrafSync") => Act(Action::Rimraf),
        _ if matches!(last, "rm" | "rmSync") => Act(Action::Remove(Reach::Files)),
        _ if matches!(last, "rmdir" | "rmdirSync") => Act(Action::Remove(Reach::EmptyFolders)),
        _ if matches!(last, "unlink" | "unlinkSync") => Act(Action::Delete(Reach::Files)),
        "fs.truncate" | "fs.truncateSync" => Act(Action::Truncate),
        "shelljs.cp" => Act(Action::Program("cp")),
        "shelljs.mv" => Act(Action::Program("mv")),
        "Bun.file" => Read,
        "Bun.write" | "fs.createWriteStream" => Write(0, Bytes::Computed),
        "adm-zip" => OpenArchive,
        "glob" | "glob.glob" | "glob.globby" | "glob.sync" | "glob.globSync" | "glob.globbySync" => {
            List(Listing::Glob)
        }
        _ if let Some(("fs" | "Deno", function)) = name.split_once('.')
            && let Some(behaviour) = file_system(function.trim_end_matches("Sync")) =>
        {
            behaviour
        }
        "process.exit" | "Deno.exit" => Exit,
        "util.parseArgs" => ParseArguments,
        "RegExp" => Compile(None),
        "Boolean" => Truth,
        "Object.keys" => Entries("keys"),
        "Object.values" => Entries("values"),
        "Object.entries" => Entries("entries"),
        "setTimeout" | "setImmediate" | "queueMicrotask" | "process.nextTick" | "Promise" => Defer,
        "path.extname" => Path(PathFunction::Extension),
        "url.fileURLToPath" => Path(PathFunction::FromUrl),
        "url.pathToFileURL" => Path(PathFunction::ToUrl),
        "URL" | "url.URL" => Path(PathFunction::Url),
        "child_process.exec" | "shelljs.exec" | "zx.$" | "bun.$" | "Bun.$" | "execa.$" => Act(Action::Run),
        _ if last == "execSync" => Act(Action::Run),
        "child_process.spawn" | "child_process.execFile" | "execa" | "execa.execa" | "execa.execaSync" => {
            Act(Action::RunWords { skip: 0 })
        }
        _ if matches!(last, "spawnSync" | "execFileSync") => Act(Action::RunWords { skip: 0 }),
        "eval" => Act(Action::Evaluate),
        "fs.mkdtemp" | "fs.mkdtempSync" => Act(Action::TemporaryAt),
        "os.tmpdir" => Path(PathFunction::TempFolder),
        "os.homedir" => Path(PathFunction::Home),
        "process.chdir" => ChangeDirectory,
        "process.cwd" | "path.resolve" => Path(PathFunction::Absolute),
        "fs.realpathSync" => Path(PathFunction::Real),
        "path.join" => Path(PathFunction::Glue),
        "path.dirname" => Path(PathFunction::Folder),
        "path.basename" => Path(PathFunction::Name),
        "String" | "path.normalize" => Path(PathFunction::Text),
        "require" | "import" | "process.getBuiltinModule" => Require,
        "util.promisify" | "Object.freeze" | "Promise.all" | "Promise.resolve" => Same,
        "Set" | "Array.from" => Reorder,
        "Date.now" => Unique(Hole::Number),
        "crypto.randomUUID" => Unique(Hole::Fresh),
        _ => return None,
    })
}

/// Node's `fs`, fs-extra and Deno. Each function has a twin whose name ends in `Sync`.
fn file_system(function: &str) -> Option<Behaviour> {
    use Behaviour::*;
    Some(match function {
        "readFile" | "readTextFile" | "readJson" | "readJSON" | "createReadStream" => Read,
        "writeFile" | "writeTextFile" | "outputFile" => Write(0, Bytes::Computed),
        "writeJson" | "writeJSON" | "outputJson" | "outputJSON" => Save(0),
        "open" => Open,
        "copyFile" => Act(COPY_FILE),
        "cp" | "copy" => Act(onto(Transfer::CopyTree, Replaces::ByDefault)),
        "rename" => Act(RENAME),
        "move" => Act(onto(Transfer::Move, Replaces::With("overwrite"))),
        "readdir" => List(Listing::Names),
        "readDir" | "opendir" => List(Listing::Entries),
        "glob" => List(Listing::Glob),
        "exists" | "pathExists" => Ask(Question::Exists),
        "stat" | "lstat" => Stat { follows_links: function == "stat" },
        _ => return None,
    })
}

pub fn perl(name: &str, last: &str) -> Option<Behaviour> {
    use Behaviour::*;
    Some(match last {
        "unlink" => Act(Action::DeleteEach(Reach::Files)),
        "rmdir" => Act(Action::Delete(Reach::EmptyFolders)),
        "rmtree" | "remove_tree" => Act(Action::DeleteEach(Reach::Tree)),
        "truncate" => Act(Action::Truncate),
        "rename" => Act(RENAME),
        "move" | "mv" => Act(MOVE),
        "copy" | "cp" => Act(COPY),
        "open" => Open,
        "read_file" | "read_text" => Read,
        "write_file" | "write_text" => Write(0, Bytes::Computed),
        "system" | "exec" | "readpipe" => Act(Action::RunList),
        "eval" => Act(Action::Evaluate),
        "tempdir" | "newdir" => Act(Action::Temporary(Kind::Folder)),
        "tempfile" => Act(Action::TemporaryPair),
        _ if name == "File::Temp.new" => Act(Action::Temporary(Kind::File)),
        "tmpdir" => Path(PathFunction::TempFolder),
        "chdir" => ChangeDirectory,
        "cwd" | "getcwd" | "rel2abs" => Path(PathFunction::Absolute),
        "abs_path" | "realpath" => Path(PathFunction::Real),
        "catfile" | "catdir" => Path(PathFunction::Glue),
        "dirname" => Path(PathFunction::Folder),
        "basename" => Path(PathFunction::Name),
        "path" => Path(PathFunction::Object),
        "sort" | "reverse" => Reorder,
        "join" => Join,
        "push" => ListMethod("push"),
        "unshift" => ListMethod("unshift"),
        "shift" => ListMethod("shift"),
        "pop" => ListMethod("pop"),
        "sprintf" => Format,
        "time" => Unique(Hole::Number),
        _ => return None,
    })
}
