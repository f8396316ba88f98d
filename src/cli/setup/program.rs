//! The path under which hosts will start this binary.

use std::path::{Path, PathBuf};

use crate::cli::terminal::{Failure, Outcome};
use crate::store::{Home, file};

/// Set, it registers the binary where it is. That suits work on Forestall itself.
const IN_PLACE_VARIABLE: &str = "FORESTALL_IN_PLACE";

/// Names of folders whose contents come and go, and files that mark such a folder.
const PASSING_FOLDERS: [&str; 6] = ["node_modules", ".cache", "cache", "Cache", "Caches", "Downloads"];
const PASSING_MARKERS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

pub struct Program {
    /// An absolute path, with forward slashes, which Windows and every shell on it accept.
    pub path: String,
    /// The running binary, if it lies where it may vanish. A host runs commands unchecked once it has.
    pub copied_from: Option<PathBuf>,
}

impl Program {
    pub fn find(home: &Home) -> Outcome<Self> {
        let running = std::env::current_exe()?;
        let started = as_started(&running).unwrap_or(running);
        let needs_copy =
            std::env::var_os(IN_PLACE_VARIABLE).is_none() && started != home.binary() && may_vanish(&started);
        let (path, copied_from) = if needs_copy { (home.binary(), Some(started)) } else { (started, None) };
        let text = path.to_str().ok_or_else(|| {
            Failure(format!("{} is not Unicode, so JSON cannot name it; move the binary", path.display()))
        })?;
        Ok(Self { path: if cfg!(windows) { portable(text) } else { text.to_owned() }, copied_from })
    }

    pub fn put_in_place(&self) -> Outcome {
        let Some(source) = &self.copied_from else { return Ok(()) };
        let path = Path::new(&self.path);
        file::replace(path, &std::fs::read(source)?, file::Kind::Program).map_err(Failure::writing(path))
    }
}

/// Whether `program` is a copy that `install` made of a build other than the running one.
pub fn is_other_copy(program: &str, home: &Home) -> bool {
    let running = || std::fs::read(std::env::current_exe().ok()?).ok();
    Path::new(program) == home.binary()
        && std::fs::read(program).is_ok_and(|copy| running().is_some_and(|own| own != copy))
}

/// The path that the user started. A package manager's link outlives the versioned file behind it.
fn as_started(running: &Path) -> Option<PathBuf> {
    let started = PathBuf::from(std::env::args_os().next()?);
    let candidates: Vec<_> = match started.components().count() {
        1 => std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(&started)).collect(),
        _ => vec![started],
    };
    let real = running.canonicalize().ok()?;
    let lasting = |path: &PathBuf| path.is_absolute() && !path.iter().any(|part| part == "..");
    candidates.into_iter().filter(lasting).find(|path| path.canonicalize().is_ok_and(|path| path == real))
}

fn portable(windows_path: &str) -> String {
    let path = windows_path.replace('\\', "/");
    match path.strip_prefix("//?/UNC/") {
        Some(share) => format!("//{share}"),
        None => path.trim_start_matches("//?/").to_owned(),
    }
}

/// In a temp, cache, package or build folder, as under `npx`, `uvx` or `cargo run`.
fn may_vanish(program: &Path) -> bool {
    let is_passing = |folder: &Path| {
        PASSING_FOLDERS.iter().chain(&["target/debug", "target/release"]).any(|name| folder.ends_with(name))
            || PASSING_MARKERS.iter().any(|marker| folder.join(marker).exists())
    };
    [std::env::temp_dir(), "/tmp".into(), "/var/tmp".into()].iter().any(|temp| program.starts_with(temp))
        || program.ancestors().skip(1).any(is_passing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_lose_their_backslashes_and_verbatim_prefix() {
        assert_eq!(portable(r"\\?\C:\Program Files\forestall.exe"), "C:/Program Files/forestall.exe");
        assert_eq!(portable(r"\\?\UNC\server\bin\forestall.exe"), "//server/bin/forestall.exe");
    }

    #[test]
    fn only_a_passing_place_needs_a_copy() {
        for folder in
            ["/src/target/release", "/h/.npm/_npx/1/node_modules/a/bin", "/h/.cache/uv/a/bin", "/tmp/a"]
        {
            assert!(may_vanish(&Path::new(folder).join("forestall")), "{folder}");
        }
        assert!(!may_vanish(Path::new("/usr/local/bin/forestall")));
    }
}
