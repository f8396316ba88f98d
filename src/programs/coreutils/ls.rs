//! `ls`, where it prints bare names.

use crate::effect::{Exit, Extent, Status, Stream};
use crate::machine::{Located, Process};
use crate::programs::options::{Parsed, Syntax};
use crate::world::disk::Kind;
use crate::world::mark::UnknownId;
use crate::world::view::{Entry, Follow};

#[derive(Default)]
struct Listing {
    /// Operands that are shown as they are come first, then each folder's contents.
    named: Vec<String>,
    folders: Vec<(String, Vec<String>)>,
    in_doubt: bool,
    has_missing: bool,
}

pub fn ls(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("IwT", &["sort"]).abbreviated(&[]).parse(arguments);
    let prints_names =
        parsed.has_only("1aAdtrSUvcuXp", &["all", "almost-all", "directory", "reverse", "color", "sort"]);
    if !process.context.output_wanted || !prints_names {
        return process.unknown_output("ls", arguments);
    }
    let operands = if parsed.operands.is_empty() { &["."][..] } else { &parsed.operands };
    let mut listing = Listing::default();
    if let Err(id) = operands.iter().try_for_each(|path| add(process, &parsed, path, &mut listing)) {
        return Exit { status: Status::Either, output: Stream::unknown(id) };
    }
    listing.named.sort();
    listing.folders.sort();
    let mut lines = listing.named;
    for (folder, names) in listing.folders {
        lines.extend((!lines.is_empty()).then(String::new));
        lines.extend((operands.len() > 1).then(|| format!("{folder}:")));
        lines.extend(names);
    }
    let extent = match (listing.in_doubt, parsed.has("trSUvX", "sort") || parsed.has("", "reverse")) {
        (true, _) => Extent::ANY_PART,
        (false, true) if lines.len() > 1 => Extent::REORDERED,
        (false, _) => Extent::Whole,
    };
    let status = if listing.in_doubt {
        Status::Either
    } else if listing.has_missing {
        process.status_if_missing()
    } else {
        Status::Success
    };
    Exit { status, output: process.listing_or_new(Stream::lines(lines).with_extent(extent), "") }
}

fn add(process: &Process, parsed: &Parsed, path: &str, listing: &mut Listing) -> Result<(), UnknownId> {
    let shows_contents = !parsed.has("d", "directory");
    let found = match process.locate(path, if shows_contents { Follow::Always } else { Follow::Never }) {
        Located::Found(found) => found,
        Located::Unknown(id) => return Err(id),
        Located::Remote | Located::Device => return Err(UnknownId::REMOTE),
    };
    listing.has_missing |= found.entries.is_empty();
    listing.in_doubt |= found.entries.len() + usize::from(found.may_be_absent()) > 1;
    let marked = |name: &str, entry: &Entry| {
        [name, if parsed.has("p", "") && entry.node.kind == Kind::Folder { "/" } else { "" }].concat()
    };
    for entry in &found.entries {
        if !(entry.is_folder() && shows_contents) {
            listing.named.push(marked(path, entry));
            continue;
        }
        let mut children = process.children(entry)?;
        children.retain(|child| {
            !child.name().starts_with('.') || parsed.has("aA", "all") || parsed.has("", "almost-all")
        });
        process.analysis.spend(4 * children.len());
        process.note_sweep(entry, &children);
        listing.in_doubt |=
            process.view().is_some_and(|view| !children.iter().all(|child| view.is_certain(child)));
        // `.` and `..` are left out: `rm` refuses them, and nobody lists them to delete them.
        listing
            .folders
            .push((path.to_owned(), children.iter().map(|child| marked(child.name(), child)).collect()));
    }
    Ok(())
}
