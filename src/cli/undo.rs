//! `forestall undo`: brings back, lists and forgets the copies that were kept.

mod list;
mod outcome;
mod words;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use self::words::Words;
use super::terminal::{Failure, Outcome, say};
use crate::keep::{Forgotten, History, Keeper, Placement, Selection, Store};
use crate::store::{Config, Home};
use crate::world::World;
use crate::world::path::AbsPath;

#[derive(clap::Args)]
#[command(
    after_help = "With no arguments it brings back the latest loss in this project. It first keeps whatever it replaces."
)]
pub struct Args {
    /// An entry's number, or files and folders
    #[arg(value_name = "ID|PATH")]
    targets: Vec<OsString>,
    /// Files and folders, even if one is named like a number or an option
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<OsString>,
    /// List what is kept for this project, or for these paths
    #[arg(long, group = "other")]
    list: bool,
    /// Remove copies for good
    #[arg(long, group = "other")]
    forget: bool,
    /// With --list or --forget: the copies of every project
    #[arg(long, requires = "other")]
    all: bool,
    /// With --list: print one JSON object
    #[arg(long, requires = "list", conflicts_with = "forget")]
    json: bool,
    /// Say what would come back, and change nothing
    #[arg(long, conflicts_with = "other")]
    dry_run: bool,
    /// Show how the files would change, and change nothing
    #[arg(long, conflicts_with = "other")]
    diff: bool,
    /// Put the copies in this folder instead
    #[arg(long, value_name = "DIR", conflicts_with = "other")]
    to: Option<PathBuf>,
}

enum Wanted {
    Nothing,
    Entry(u64),
    Paths(Vec<Spellings>),
}

/// The paths that one argument may stand for, the likeliest first.
type Spellings = Vec<AbsPath>;

struct Undo<'a> {
    keeper: Keeper<'a>,
    world: &'a World,
    words: Words<'a>,
}

pub fn run(args: &Args, home: &Home) -> Outcome {
    let store = Store::from_env()
        .ok_or_else(|| Failure("the home folder is unknown; set HOME or FORESTALL_HOME".into()))?;
    let config = Config::load(home);
    let world = super::here::world();
    let keeper = Keeper::new(&store, &world, &config.rm.keep);
    let undo = Undo { keeper, world: &world, words: Words::new(config.lang(), &world) };
    let wanted = undo.wanted(args)?;
    if args.forget {
        return undo.forget(&wanted, args.all);
    }
    undo.keeper.forget_shredded();
    let history = undo.keeper.history()?;
    if args.list {
        return undo.list(&history, &wanted, args.all, args.json);
    }
    let folder = args
        .to
        .as_deref()
        .map(|folder| undo.absolute(folder).map(|folder| undo.resolved(&folder)))
        .transpose()?;
    let placement = folder.as_ref().map_or(Placement::InPlace, Placement::Under);
    let (selection, lacking) = undo.select(&history, &wanted, placement)?;
    let shown = if args.dry_run || args.diff {
        undo.preview(&history, &selection, placement, args.diff)
    } else {
        undo.bring_back(&history, &selection, placement)
    };
    if lacking.is_empty() { shown } else { Err(Failure(undo.words.no_copy_of(&lacking))) }
}

impl Undo<'_> {
    fn wanted(&self, args: &Args) -> Outcome<Wanted> {
        let number = |text: &OsStr| {
            text.to_str().filter(|text| text.bytes().all(|byte| byte.is_ascii_digit()))?.parse().ok()
        };
        if let ([only], []) = (args.targets.as_slice(), args.paths.as_slice())
            && let Some(id) = number(only)
        {
            return Ok(Wanted::Entry(id));
        }
        let spellings = |text: &OsString| {
            let typed = self.absolute(Path::new(text))?;
            let through_links = self.resolved(&typed.join("..")).join(typed.name().unwrap_or_default());
            // A folder above it may have become a link since the copy, and an edit goes through a link to its target.
            Ok(vec![through_links, typed.clone(), self.resolved(&typed)])
        };
        let paths = args.targets.iter().chain(&args.paths).map(spellings).collect::<Outcome<Vec<_>>>()?;
        Ok(if paths.is_empty() { Wanted::Nothing } else { Wanted::Paths(paths) })
    }

    fn absolute(&self, path: &Path) -> Outcome<AbsPath> {
        let start = self.world.start().map(AbsPath::to_native).unwrap_or_default();
        // An empty variable in a script must not stand for the whole folder.
        let absolute =
            (!path.as_os_str().is_empty()).then(|| AbsPath::from_native(&start.join(path))).flatten();
        absolute.ok_or_else(|| Failure(self.words.not_a_local_path(path)))
    }

    /// With every link followed, as far as the path exists.
    fn resolved(&self, path: &AbsPath) -> AbsPath {
        let existing = path.ancestors().find(|above| above.to_native().exists());
        existing.map_or_else(
            || path.clone(),
            |above| self.world.canonical(&above).join(path.below(&above).unwrap_or_default()),
        )
    }

    /// Also gives the paths that have no copy.
    fn select(
        &self,
        history: &History,
        wanted: &Wanted,
        placement: Placement,
    ) -> Outcome<(Selection, Vec<AbsPath>)> {
        let (mut selection, mut lacking) = (Selection::default(), Vec::new());
        match wanted {
            Wanted::Nothing => {
                let latest = history.latest();
                // It may be the very loss that is meant, and bringing back an older one instead would be a surprise.
                let chosen = latest.as_ref().map_or(Some(0), |latest| latest.entry);
                if let Some(id) =
                    history.damaged.iter().rev().find(|id| chosen.is_some_and(|chosen| **id > chosen))
                {
                    return Err(Failure(self.words.damaged_entry(*id)));
                }
                selection = latest.ok_or_else(|| Failure(self.words.nothing_to_undo()))?;
            }
            Wanted::Entry(id) if history.damaged.contains(id) => {
                return Err(Failure(self.words.damaged_entry(*id)));
            }
            Wanted::Entry(id) => {
                selection =
                    history.whole(history.entry(*id).ok_or_else(|| Failure(self.words.no_entry(*id)))?)
            }
            Wanted::Paths(paths) => {
                for spellings in paths {
                    let in_place = matches!(placement, Placement::InPlace);
                    match spellings.iter().find_map(|path| history.newest_of(path, in_place)) {
                        Some(found) => selection.merge(&found),
                        None => lacking.extend(spellings.first().cloned()),
                    }
                }
            }
        }
        if selection.is_empty() && !lacking.is_empty() {
            return Err(Failure(self.words.no_copy_of(&lacking)));
        }
        Ok((selection, lacking))
    }

    fn forget(&self, wanted: &Wanted, all: bool) -> Outcome {
        let Forgotten(count) = match (wanted, all) {
            (Wanted::Nothing, true) => {
                self.keeper.forget_all()?;
                say(self.words.forgot_all());
                return Ok(());
            }
            (Wanted::Nothing, false) | (_, true) => return Err(Failure(self.words.forget_what())),
            (Wanted::Entry(id), _) => {
                self.keeper.forget_entry(*id)?.ok_or_else(|| Failure(self.words.no_entry(*id)))?
            }
            // Not where a link leads: that may be a whole folder of other work.
            (Wanted::Paths(paths), _) => self.keeper.forget_paths(&Vec::from_iter(
                paths.iter().flat_map(|spellings| spellings.iter().take(2)).cloned(),
            ))?,
        };
        say(self.words.forgot(count));
        Ok(())
    }
}
