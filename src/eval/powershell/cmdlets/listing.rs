//! `Get-ChildItem`, `Get-Item`, and .NET's folder listings.

use std::collections::HashSet;

use super::Call;
use super::filters::{Filters, Given, Patterns};
use crate::effect::{Cause, Status};
use crate::eval::powershell::evaluator::Evaluator;
use crate::eval::powershell::list::List;
use crate::eval::powershell::paths::{Target, has_wildcard, leaf};
use crate::eval::powershell::value::{Item, Value};
use crate::machine::Located;
use crate::world::disk::Kind;
use crate::world::mark::{Hole, Marked, UnknownId};
use crate::world::view::{Entry, Follow};

/// What to list below a folder.
pub struct Search {
    filters: Filters,
    /// The last name of a path that is searched for at every depth.
    leaf: Patterns,
    /// `Some(true)` for folders only, and `Some(false)` for files only.
    folders: Option<bool>,
    /// How many levels of subfolders are entered.
    depth: usize,
    hidden: bool,
    follows_links: bool,
    /// There are conditions that are not followed, so nothing is sure to be listed.
    in_doubt: bool,
    /// 5.1 ignores `-Include` and `-Exclude` beside `-LiteralPath`.
    may_ignore_selection: bool,
}

impl Search {
    fn everything() -> Self {
        Self {
            filters: Filters::default(),
            leaf: Patterns::default(),
            folders: None,
            depth: 0,
            hidden: true,
            follows_links: false,
            in_doubt: false,
            may_ignore_selection: false,
        }
    }

    fn of_call(shell: &Evaluator, call: &Call) -> Self {
        let is_on = |name| call.switch(name) == Status::Success;
        let conditions = ["Attributes", "Hidden", "ReadOnly", "System"];
        let has_conditions = conditions.iter().any(|name| call.has(name));
        let depth = match call.get("Depth") {
            Some(depth) => depth.size().unwrap_or(usize::MAX),
            None if call.may("Recurse") => usize::MAX,
            None => 0,
        };
        Self {
            filters: Filters::of(shell, call),
            folders: (is_on("Directory") || is_on("File")).then(|| is_on("Directory")),
            depth,
            hidden: call.may("Force") || has_conditions,
            // 5.1 always follows them, and 7 whenever it picks by name itself.
            follows_links: call.may("FollowSymlink")
                || shell.on_windows()
                || call.has("Include")
                || call.has("Exclude"),
            // With `-Include` or `-Exclude`, the folder's own name must pass too, and not be hidden.
            in_doubt: has_conditions
                || call.has("Include")
                || call.has("Exclude")
                || call.open.is_some()
                || call.entries().any(|(_, value)| value.is_unknown()),
            may_ignore_selection: shell.on_windows() && call.has("LiteralPath"),
            ..Self::everything()
        }
    }

    /// `GetFiles(pattern, option)` and its kin.
    pub fn of_method(name: &str, arguments: &[Value], shell: &Evaluator) -> Option<Self> {
        let folders = match name.strip_prefix("get").or_else(|| name.strip_prefix("enumerate"))? {
            "files" => Some(false),
            "directories" => Some(true),
            "filesystementries" | "filesysteminfos" => None,
            _ => return None,
        };
        let filter = arguments
            .first()
            .map(|pattern| Patterns::system(shell.text(pattern).marked(), shell.on_windows()));
        let option = arguments.get(1).map(|option| shell.text(option).to_lowercase());
        let is_deep = option.as_deref().is_some_and(|option| !matches!(option, "topdirectoryonly" | "0"));
        Some(Self {
            filters: Filters { filter: filter.unwrap_or_default(), ..Filters::default() },
            folders,
            depth: if is_deep { usize::MAX } else { 0 },
            follows_links: true,
            in_doubt: option.is_some_and(|option| !option.is_exact()),
            ..Self::everything()
        })
    }

    fn admits_name(&self, name: &str) -> Status {
        let selected = self.filters.select(name);
        let selected = if self.may_ignore_selection { selected.or(Status::Either) } else { selected };
        let admitted = selected.and(self.filters.filter.admit(name)).and(self.leaf.admit(name));
        if self.in_doubt { admitted.and(Status::Either) } else { admitted }
    }

    fn admits_kind(&self, item: &Item) -> Status {
        self.folders.map_or(Status::Success, |folders| if folders { item.is_folder } else { !item.is_folder })
    }

    fn takes_everything(&self) -> bool {
        [&self.filters.include, &self.filters.filter, &self.leaf]
            .iter()
            .all(|patterns| patterns.admit_everything())
    }
}

impl Evaluator<'_> {
    /// The objects below a folder that a search finds.
    pub fn search(&mut self, folder: &str, search: &Search) -> List {
        self.saw_items = true;
        let (path, mut found) = (self.process(|process| process.absolute(folder)), List::default());
        let mut pending = match self.process(|process| process.locate(folder, Follow::Always)) {
            Located::Found(start) => {
                start.entries.into_iter().map(|entry| (path.clone(), entry, 0)).collect()
            }
            Located::Unknown(id) => return List::enumerating(Value::unknown(id)),
            Located::Remote => return List::enumerating(Value::unknown(UnknownId::REMOTE)),
            Located::Device => Vec::new(),
        };
        let mut followed = HashSet::new();
        while let Some((path, folder, depth)) = pending.pop() {
            if !folder.is_folder() {
                continue;
            }
            let children = match self.visible_children(&folder, search) {
                Ok(children) if self.analysis.spend(10 + 2 * children.len()) => children,
                Ok(_) => break,
                Err(id) => return List::enumerating(Value::unknown(id)),
            };
            for (certain, child) in children {
                let is_entered = depth < search.depth && child.node.origin.is_known();
                let admitted = search.admits_name(child.name());
                if !admitted.may_succeed() && (!is_entered || child.node.kind == Kind::File) {
                    continue;
                }
                let path = self.join_path(&path, child.name());
                let is_repeat =
                    is_entered && child.node.kind == Kind::Link && !followed.insert(child.path.clone());
                if is_repeat {
                    found.allow_repeats();
                } else if is_entered {
                    pending.extend(
                        self.entered(&child, &path, search)
                            .into_iter()
                            .map(|inner| (path.clone(), inner, depth + 1)),
                    );
                }
                let item = self.listed_item(path.into(), child);
                let admitted = admitted.and(search.admits_kind(&item));
                if admitted.may_succeed() && self.analysis.spend(2) {
                    let may_be_bare_name =
                        self.on_windows() && search.filters.include.is_empty() && search.leaf.is_empty();
                    found.push(Item { may_be_bare_name, ..item }.into(), certain && !admitted.may_fail());
                }
            }
        }
        if self.state.changes.files.disturbed {
            // A program that is not modelled may have left something new here.
            let name = self.analysis.hole(&self.site, Hole::Fresh, 0).to_string();
            let path = self.join_path(&path, &name).into();
            found.push(
                Item { path, entry: None, is_folder: Status::Either, may_be_bare_name: false }.into(),
                false,
            );
        }
        found.shuffled_if(true)
    }

    /// Each with whether it is surely there. On Windows a leading dot hides nothing, but git hides its folder.
    fn visible_children(&mut self, folder: &Entry, search: &Search) -> Result<Vec<(bool, Entry)>, UnknownId> {
        let on_windows = self.on_windows();
        let is_hidden =
            |child: &Entry| if on_windows { child.name() == ".git" } else { child.name().starts_with('.') };
        self.process(|process| {
            let mut children = process.children(folder)?;
            children.retain(|child| search.hidden || !is_hidden(child));
            if search.takes_everything() && search.folders.is_none() {
                process.note_sweep(
                    folder,
                    children.iter().filter(|child| search.admits_name(child.name()).may_succeed()),
                );
            }
            let is_certain = |child: &Entry| process.view().is_some_and(|view| view.is_certain(child));
            Ok(children.into_iter().map(|child| (is_certain(&child), child)).collect())
        })
    }

    /// The folders that a search goes on in, for one child.
    fn entered(&mut self, child: &Entry, path: &str, search: &Search) -> Vec<Entry> {
        match child.node.kind {
            Kind::Folder => vec![child.clone()],
            Kind::Link if search.follows_links => {
                match self.process(|process| process.locate(path, Follow::Always)) {
                    Located::Found(found) => found.entries,
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    /// The object for a target, if it may exist.
    pub fn found_item(&mut self, target: &Target) -> Option<(Item, bool)> {
        let exists =
            self.process(|process| process.test_path(&target.path, Follow::Never, |_| Status::Success));
        exists.may_succeed().then(|| (self.item_at(&target.path), target.certain && !exists.may_fail()))
    }
}

pub fn get_item(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    let (mut items, mut status) = (List::default(), elsewhere(shell, call));
    for target in call.targets(shell) {
        let is_hidden = !shell.on_windows()
            && leaf(&target.path).starts_with('.')
            && !matches!(leaf(&target.path), "." | "..");
        let may_refuse = is_hidden && call.switch("Force").may_fail();
        let found = shell.found_item(&target).map(|(item, certain)| (item, certain && !may_refuse));
        status = status.and(
            found.as_ref().map_or(Status::Failure, |(_, certain)| Status::from(certain.then_some(true))),
        );
        match (found, target.path.unknown()) {
            (_, Some(id)) => items.push(Value::unknown(id), false),
            (Some((item, certain)), None) => items.push(item.into(), certain),
            (None, None) => {}
        }
        items = items.shuffled_if(target.from_wildcard);
    }
    shell.emit_all(items);
    Some(status)
}

/// Stands in for what is on a drive without files: something that no delete of a file can come of.
fn elsewhere(shell: &mut Evaluator, call: &Call) -> Status {
    if !call.reaches_elsewhere(shell) {
        return Status::Success;
    }
    let unknown = shell.unknown(Cause::Expression);
    let names = ["Name", "Key", "Value", "PSChildName", "Subject", "Thumbprint", "NotAfter"];
    let properties = names.into_iter().map(|name| (name, unknown.clone()));
    let entry = Value::record(properties.chain([("PSPath", Value::text("Registry::key"))]));
    shell.emit_all(List::from_iter([entry]).some(0, usize::MAX));
    Status::Either
}

pub fn get_child_item(shell: &mut Evaluator, call: &Call) -> Option<Status> {
    if !shell.wanted {
        return Some(Status::Either);
    }
    let mut status = elsewhere(shell, call);
    let here = Given { path: ".".into(), certain: true, literal: false, ignores_case: false };
    // An empty or null path lists the current folder too.
    let has_path = call.path().is_some_and(|path| path.truth().may_succeed());
    let mut paths = call.given(shell);
    if !has_path && !shell.location().elsewhere {
        paths.push(here);
    }
    for given in paths {
        let (mut found, listed) = list(shell, call, &given);
        status = status.and(listed);
        if call.switch("Name") == Status::Success {
            let folder = shell.process(|process| process.absolute(&given.path));
            let name = |path: &str| {
                Value::text(
                    path.strip_prefix(&folder)
                        .filter(|below| !below.is_empty())
                        .map_or(leaf(path), |below| below.trim_start_matches(['/', '\\'])),
                )
            };
            found = found.map(|item| item.as_str().map_or_else(|| item.clone(), name));
        }
        shell.emit_all(if given.certain { found } else { found.some(0, found.most()) });
    }
    Some(status)
}

fn list(shell: &mut Evaluator, call: &Call, given: &Given) -> (List, Status) {
    let mut search = Search::of_call(shell, call);
    let targets = given.expand(shell, search.hidden);
    let is_folder =
        |shell: &mut Evaluator, target: &Target| shell.process(|process| process.is_folder(&target.path));
    if let [folder @ Target { from_wildcard: false, .. }] = targets.as_slice()
        && is_folder(shell, folder).may_succeed()
    {
        // Without `-Recurse`, `-Include` is tried on the folder's own name first.
        let name = shell.process(|process| process.absolute(&folder.path));
        let is_listed =
            given.literal || search.depth > 0 || search.filters.include.admit(leaf(&name)).may_succeed();
        let mut found = if is_listed { shell.search(&folder.path, &search) } else { List::default() };
        // A wildcard that `..` has folded away still makes the path a pattern, which gives the folder itself.
        if !given.literal && given.path.contains("..") && has_wildcard(&given.path) {
            found.push(shell.item_at(&folder.path).into(), false);
        }
        return (found, is_folder(shell, folder));
    }
    let mut found = List::default();
    let opens_folders = search.depth > 0 && leaf(&given.path) != "*"
        || search.depth == 0 && !search.filters.exclude.is_empty();
    for target in &targets {
        let Some((item, certain)) = shell.found_item(target) else { continue };
        let admitted = search.admits_name(leaf(item.path.marked())).and(search.admits_kind(&item));
        // A file that is named outright is listed whatever the filters say.
        let admitted = if target.from_wildcard { admitted } else { admitted.or(Status::Either) };
        let is_included =
            search.depth == 0 && search.filters.include.any_matches(leaf(item.path.marked())).may_succeed();
        if (opens_folders || is_included)
            && item.is_folder.may_succeed()
            && search.filters.exclude.any_matches(leaf(item.path.marked())).may_fail()
        {
            found.append(shell.search(&target.path, &search).some(0, usize::MAX));
        }
        if admitted.may_succeed() && (search.depth == 0 || given.literal) {
            found.push(item.into(), certain && !admitted.may_fail());
        }
    }
    // Where `-Include` leaves nothing of a wildcard's matches, the search may go to the folder above instead.
    // Beside `-Include`, a `[a-f]` in the last name also matches any character.
    let is_left =
        |target: &Target| target.certain && search.filters.select(leaf(&target.path)) == Status::Success;
    if search.depth == 0
        && !search.filters.include.is_empty()
        && !given.literal
        && has_wildcard(&given.path)
        && (leaf(&given.path).contains('[') || !targets.iter().any(is_left))
    {
        let depth = usize::from(has_wildcard(&shell.parent_of(&given.path)));
        let nearby = Search { depth, in_doubt: true, ..Search::of_call(shell, call) };
        for folder in folders_above(shell, &given.path, search.hidden) {
            found.append(shell.search(&folder.path, &nearby));
        }
    }
    if search.depth > 0 && !given.literal {
        // A path that is no folder is a name to search for, at every depth of the folder above it.
        search.leaf = Patterns::leaf(leaf(&given.path));
        search.follows_links |= leaf(&given.path) != "*";
        for folder in folders_above(shell, &given.path, search.hidden) {
            found.append(shell.search(&folder.path, &search));
        }
        // Depending on what the path matches, the search starts above its first wildcard instead.
        let mut start = shell.parent_of(&given.path);
        if has_wildcard(&start) {
            // A file that matches in place of a folder is listed itself, past `-Filter`.
            for target in shell.expand(&start, search.hidden) {
                let name = leaf(&target.path);
                if search.leaf.admit(name).and(search.filters.select(name)).may_succeed() {
                    let item = shell.item_at(&target.path);
                    if item.is_folder.may_fail() {
                        found.push(item.into(), false);
                    }
                }
            }
            while has_wildcard(&start) && shell.analysis.spend_on_text(64 + start.len()) {
                start = shell.parent_of(&start);
            }
            found.append(
                shell.search(if start.is_empty() { "." } else { &start }, &search).some(0, usize::MAX),
            );
        }
    }
    let is_plain = targets.iter().any(|target| !target.from_wildcard);
    (found.shuffled_if(true), if is_plain { Status::Either } else { Status::Success })
}

/// The folders that hold a path. If a wildcard there matches none, the nearest ones above.
fn folders_above(shell: &mut Evaluator, path: &str, hidden: bool) -> Vec<Target> {
    let mut path = path.to_owned();
    loop {
        path = shell.parent_of(&path);
        let mut folders = shell.expand(if path.is_empty() { "." } else { &path }, hidden);
        folders.retain(|folder| {
            !folder.from_wildcard || shell.process(|process| process.is_folder(&folder.path)).may_succeed()
        });
        if !folders.is_empty() || !shell.analysis.spend_on_text(64 + path.len()) {
            return folders;
        }
    }
}
