//! Tools that start a new project. Each refuses a folder that holds something, until an option tells it to go on.

use crate::effect::{EffectKind, Exit, Reach};
use crate::machine::{Located, Process};
use crate::programs::options::{Syntax, is_among};
use crate::programs::registry::Call;
use crate::world::view::{Entry, Follow};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Harm {
    /// It deletes all that is in the folder, but for `.git`.
    Empties,
    Removes,
    /// It writes its template over what has the same names, which we do not know.
    Overwrites,
}

struct Scaffolder {
    /// With blanks between.
    programs: &'static str,
    /// The operands before the folder's. `_` is any word, such as a template's name.
    before: &'static [&'static str],
    /// The option's letters, and its long name.
    option: (&'static str, &'static str),
    harm: Harm,
}

const fn scaffolder(
    programs: &'static str,
    before: &'static [&'static str],
    option: (&'static str, &'static str),
    harm: Harm,
) -> Scaffolder {
    Scaffolder { programs, before, option, harm }
}

/// Those that have no row of their own in the registry.
pub const PROGRAMS: &str = "cookiecutter copier create-electron-app create-nuxt create-react-router create-remix \
    create-rsbuild create-rslib create-rspack create-tauri-app create-vite create-vue degit express express-generator \
    giget jekyll laravel ng nuxi shadcn shadcn-ui sv tiged vue";

/// Stands for `rails`, `dotnet`, `flutter` and their kind.
const TOOLCHAIN: &str = "toolchain";

const FORCE: (&str, &str) = ("f", "force");
const OVERWRITE: (&str, &str) = ("", "overwrite");

const SCAFFOLDERS: &[Scaffolder] = &[
    scaffolder("create-vite", &[], OVERWRITE, Harm::Empties),
    scaffolder("create-vue create-tauri-app", &[], FORCE, Harm::Empties),
    scaffolder("create-rsbuild create-rspack create-rslib", &[], ("", "override"), Harm::Empties),
    scaffolder("create-remix create-react-router", &[], OVERWRITE, Harm::Overwrites),
    scaffolder("create-nuxt create-electron-app express express-generator", &[], FORCE, Harm::Overwrites),
    scaffolder("vue", &["create"], FORCE, Harm::Removes),
    scaffolder("laravel", &["new"], FORCE, Harm::Removes),
    scaffolder("giget", &["_"], ("", "force-clean"), Harm::Removes),
    scaffolder("degit tiged giget", &["_"], FORCE, Harm::Overwrites),
    scaffolder("nuxi", &["init"], FORCE, Harm::Overwrites),
    scaffolder("sv", &["create"], ("", "no-dir-check"), Harm::Overwrites),
    scaffolder("jekyll", &["new"], FORCE, Harm::Overwrites),
    scaffolder(TOOLCHAIN, &["create"], OVERWRITE, Harm::Overwrites),
    scaffolder("copier", &["copy", "_"], FORCE, Harm::Overwrites),
    scaffolder("copier", &["copy", "_"], ("w", "overwrite"), Harm::Overwrites),
    // These name no folder, so the current one counts.
    scaffolder("cookiecutter", &["_", "_"], ("f", "overwrite-if-exists"), Harm::Overwrites),
    scaffolder("ng", &["new", "_", "_"], FORCE, Harm::Overwrites),
    scaffolder(TOOLCHAIN, &["new", "_", "_"], FORCE, Harm::Overwrites),
    scaffolder("shadcn shadcn-ui", &["add", "_", "_"], ("o", "overwrite"), Harm::Overwrites),
];

const SYNTAX: Syntax = Syntax::new(
    "tpm",
    &[
        "database",
        "dir",
        "directory",
        "manager",
        "mode",
        "packageManager",
        "preset",
        "template",
        "tools",
        "types",
    ],
);

/// `npm create vite` runs the package `create-vite`.
pub fn create(process: &mut Process, package: &str, arguments: &[String]) -> Exit {
    let name = package.split('@').next().unwrap_or_default();
    let arguments: Vec<String> = arguments.iter().filter(|word| *word != "--").cloned().collect();
    scaffold(process, &format!("create-{name}"), &arguments)
}

pub fn scaffold(process: &mut Process, name: &str, arguments: &[String]) -> Exit {
    clear_the_way(process, name, arguments);
    process.opaque(name, arguments)
}

pub fn toolchain(process: &mut Process, call: &Call) {
    clear_the_way(process, TOOLCHAIN, call.arguments);
}

/// Does the harm that this command does, if it is one of those in the table.
fn clear_the_way(process: &mut Process, name: &str, arguments: &[String]) {
    let parsed = SYNTAX.abbreviated(&["force"]).parse(arguments);
    let is_meant = |scaffolder: &&Scaffolder| {
        let fits = |(wanted, given): (&&str, &&str)| *wanted == "_" || wanted == given;
        is_among(scaffolder.programs, name)
            && scaffolder.before.iter().zip(&parsed.operands).all(fits)
            && parsed.has(scaffolder.option.0, scaffolder.option.1)
    };
    // Older versions of create-vite take `--overwrite ignore` and `--overwrite no`.
    let is_declined = parsed
        .operands
        .iter()
        .skip(1)
        .chain(&parsed.value("", "overwrite"))
        .any(|word| matches!(*word, "ignore" | "no" | "false"));
    if let Some(scaffolder) = SCAFFOLDERS.iter().find(is_meant).filter(|_| !parsed.has("h", "help")) {
        let named = parsed.value("", "dir").or(parsed.operands.get(scaffolder.before.len()).copied());
        match (if is_declined { Harm::Overwrites } else { scaffolder.harm }, named) {
            (Harm::Overwrites, _) | (_, None) => {
                overwrite(process, named.filter(|_| scaffolder.before.len() < 3).unwrap_or("."))
            }
            (Harm::Removes, Some(folder)) if folder != "." => {
                process.maybe(|process| process.delete(folder, Reach::Tree));
            }
            (_, Some(folder)) => empty(process, folder),
        }
    }
}

fn overwrite(process: &Process, folder: &str) {
    if process.analysis.needed_world().is_some() && process.is_folder(folder).may_succeed() {
        process.record(EffectKind::MayLoseUnseen);
    }
}

fn empty(process: &mut Process, folder: &str) {
    process.analysis.needed_world();
    let found = match process.locate(folder, Follow::Always) {
        Located::Found(found) => found,
        Located::Unknown(id) => return process.record(EffectKind::Unresolved(id)),
        Located::Remote | Located::Device => return,
    };
    for folder in found.entries.iter().filter(|entry| entry.is_folder()) {
        let mut children: Vec<Entry> = process.children(folder).unwrap_or_default();
        children.retain(|child| child.name() != ".git");
        process.note_sweep(folder, &children);
        for child in &children {
            process.maybe(|process| process.delete_entry(child, Reach::Tree));
        }
    }
}

/// `expo prebuild --clean` deletes the native projects, with whatever was changed in them by hand.
pub fn expo(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::new("p", &["platform", "template"]).parse(arguments);
    if parsed.operands.first() == Some(&"prebuild") && parsed.has("", "clean") {
        let platform = parsed.value("p", "platform").filter(|platform| *platform != "all");
        for folder in ["android", "ios"]
            .into_iter()
            .filter(|folder| platform.is_none_or(|platform| platform == *folder))
        {
            process.maybe(|process| process.delete(folder, Reach::Tree));
        }
    }
    process.opaque("expo", arguments)
}
