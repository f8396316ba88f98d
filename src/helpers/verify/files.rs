//! Which changed files matter, and which of them are source.

use crate::guard::wording::{printable, short_path};
use crate::world::World;
use crate::world::disk::Kind;
use crate::world::path::AbsPath;

/// Without a key, only code gets a hint. Whether a document or a setting needs a test takes judgment.
const SOURCE_EXTENSIONS: &str = "bash bat c cc cjs clj cmd cpp cs cts cxx dart elm erl ex exs fs go groovy h hpp hs \
    ipynb java jl js jsx kt kts lua m mjs ml mm mts nim php pl pm proto ps1 psm1 py r rb rs scala sh sol sql svelte \
    swift tf ts tsx vb vue zig zsh";

/// The file's short name, and whether it is source. `None` for scratch files and build output.
pub fn describe(file: &str, world: &World) -> Option<(String, bool)> {
    let Some(path) = AbsPath::parse(file, world.flavor()) else {
        return Some((printable(file), has_source_extension(file)));
    };
    let path = world.canonical(&path);
    let is_in_project = world.project().or(world.start()).is_some_and(|project| path.is_within(project));
    // What is gone is taken for a folder, so that a build folder's name counts.
    let kind = world.meta(&path).map(|meta| meta.kind);
    if (!is_in_project && world.is_inside_temp_folder(&path))
        || world.is_build_output(&path, kind.unwrap_or(Kind::Folder))
    {
        return None;
    }
    // A formatter or a patch picks its own files, and is recorded as changing its folder.
    let is_source = has_source_extension(path.as_str()) || (kind == Some(Kind::Folder) && is_in_project);
    Some((short_path(&path, world), is_source))
}

fn has_source_extension(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, end)| SOURCE_EXTENSIONS.split(' ').any(|known| known.eq_ignore_ascii_case(end)))
}
