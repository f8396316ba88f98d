//! What a process says of itself, whether or not the disk can be seen.

use super::Process;
use crate::effect::{Cause, Conduct, EffectKind, Resource, ResourceKind};
use crate::world::mark::{Mark, Marked, UnknownId};
use crate::world::spelling::{self, Spelled};

/// These print only paths or revisions, so the output in `cat $(ls)` is taken for neither an option nor code.
const PRINT_NAMES: [&str; 8] =
    ["find", "ls", "pwd", "which", "git ls-files", "git merge-base", "git rev-parse", "git rev-list"];

/// How the names of disks begin, under `/dev`.
const DISKS: [&str; 11] =
    ["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/"];

/// Is this the device of a disk or a partition?
fn is_disk(path: &str) -> bool {
    let on_unix = |device: &str| DISKS.iter().any(|disk| device.starts_with(disk));
    let on_windows = |device: &str| device.to_ascii_lowercase().starts_with("physicaldrive");
    path.strip_prefix("/dev/").is_some_and(on_unix) || path.strip_prefix(r"\\.\").is_some_and(on_windows)
}

impl Process<'_> {
    /// Says what the running program does.
    pub fn does(&self, conduct: Conduct) {
        self.analysis.note_own(&self.context.site, conduct);
    }

    /// The running program destroys something of which no copy can be kept.
    pub fn destroy(&self, kind: ResourceKind, name: impl Into<String>) {
        self.does(Conduct::Destroys);
        self.record(EffectKind::Destroy(Resource::new(kind, name)));
    }

    /// Like `destroy`, for a command that does not say what it applies to.
    pub fn destroy_unnamed(&self, kind: ResourceKind, command: String) {
        self.does(Conduct::Destroys);
        self.record(EffectKind::Destroy(Resource { is_unnamed: true, ..Resource::new(kind, command) }));
    }

    /// Notes that a path is written, replaced, moved or deleted, whether or not it is there.
    pub fn note_write(&self, path: &str) {
        let is_socket = path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/");
        self.record(match self.spell(path) {
            _ if is_socket => EffectKind::Does(Conduct::Sends),
            _ if is_disk(path) => EffectKind::Destroy(Resource::new(ResourceKind::Disk, path)),
            Spelled::Device | Spelled::Nothing => return,
            Spelled::Remote => EffectKind::Does(Conduct::Unknown),
            // The full pass finds the files themselves.
            _ if self.view().is_some() => return,
            Spelled::Local { .. } | Spelled::Unknown(_) => EffectKind::Modify(self.pattern_of(path)),
        });
    }

    /// Notes code that is about to be parsed. A part that is not known could hold more commands.
    pub(super) fn note_unknown_parts(&self, code: &str) {
        if code.unknowns().any(|id| !self.is_a_name(id)) {
            self.analysis.note(&self.context.site, Conduct::Unknown);
        }
    }

    /// Puts `*` for each unknown part that is only the name of a file or a revision. Any other unknown part stays, and
    /// may be anything, an option included.
    pub fn with_names_as_wildcards(&self, word: &str) -> String {
        let is_a_name = |c| matches!(Mark::of(c), Some(Mark::Unknown(id)) if self.is_a_name(id));
        // A wildcard that a glance could not expand is followed by a mark, which adds nothing to it.
        word.strip_suffix(is_a_name).filter(|rest| rest.contains('*')).unwrap_or(word).replace(is_a_name, "*")
    }

    fn is_a_name(&self, id: UnknownId) -> bool {
        match self.analysis.cause(id) {
            Cause::NotLookedUp | Cause::Directory => true,
            Cause::Output(program) => PRINT_NAMES.contains(&&*program),
            _ => false,
        }
    }

    /// Where a path really leads, in a glance. It is unknown, since there may be a link on the way, but its spelling
    /// is kept: `cd src && touch a` is then still said to modify `src/a`.
    pub(super) fn unfollowed(&self, path: &str) -> UnknownId {
        let id = self.unknown(Cause::NotLookedUp);
        self.analysis.note_spelling(id, self.pattern_of(path));
        id
    }

    /// The absolute path, with no link followed and `*` for each part that is not known.
    fn pattern_of(&self, path: &str) -> String {
        let written_out = |c: char| match Mark::of(c) {
            Some(Mark::Unknown(id)) => self.analysis.spelling(id).unwrap_or_else(|| "*".into()),
            Some(_) => "*".into(),
            None => c.to_string(),
        };
        let path = match self.analysis.guest().and_then(|_| self.spell(path).lexical()) {
            Some(mounted) => &self.show(&mounted),
            None => path,
        };
        // A wildcard that was not expanded is its pattern and then a mark, which adds nothing here.
        let path = if path.contains(['*', '?', '[']) {
            path.trim_end_matches(|c| Mark::of(c).is_some())
        } else {
            path
        };
        let starred = |text: &str| {
            if text.marks().next().is_some() {
                text.chars().map(written_out).collect()
            } else {
                text.to_owned()
            }
        };
        let (pattern, directory) = (starred(path), starred(&self.context.directory));
        let has_unknown_start = self.with_names_as_wildcards(path).starts_with(|c| Mark::of(c).is_some());
        match spelling::read(&pattern, &directory, self.context.style, self.analysis.environment).lexical() {
            _ if has_unknown_start => pattern,
            Some(absolute) => starred(absolute.as_str()),
            None => format!("*/{pattern}"),
        }
    }
}
