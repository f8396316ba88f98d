//! One target in words: its name, what it holds, and why it has its answer.

use std::time::SystemTime;

use super::{Phrase, Wording, piece, printable, say, short_path, show};
use crate::effect::{GitRecord, Resource, ResourceKind};
use crate::guard::{Action, Class, Ground, Place, Survey, Target, stakes};
use crate::world::disk::Kind;
use crate::world::path::AbsPath;
use crate::world::precious::Precious;

impl Wording<'_> {
    pub fn name(&self, target: &Target) -> String {
        let mut name = match (&target.action, &target.place) {
            (Action::Drop(record), _) => return self.record(record),
            (Action::Destroy(resource), _) if resource.is_unnamed => {
                self.say(say::WHAT_IT_APPLIES_TO, &[&piece(&resource.name)])
            }
            (_, Place::Local(path)) if target.class == Class::Vital => printable(path.as_str()),
            (_, Place::Local(path)) => self.path(path),
            (_, Place::Elsewhere(text)) => piece(text),
        };
        if target.kind == Kind::Folder && !name.ends_with('/') {
            name.push('/');
        }
        if target.action == Action::Empty { self.say(say::EVERYTHING_IN, &[&name]) } else { name }
    }

    pub(super) fn path(&self, path: &AbsPath) -> String {
        self.world.map_or_else(|| printable(path.as_str()), |world| short_path(path, world))
    }

    fn record(&self, record: &GitRecord) -> String {
        match record {
            GitRecord::Stash { message, .. } => self.say(say::THE_STASH, &[&piece(message)]),
            GitRecord::Reference { name, .. } => match name.strip_prefix("refs/tags/") {
                Some(tag) => self.say(say::THE_TAG, &[&piece(tag)]),
                None => self.say(say::THE_BRANCH, &[&piece(name.trim_start_matches("refs/heads/"))]),
            },
            GitRecord::Staged { path, .. } => self.say(say::STAGED_VERSION, &[&self.path(path)]),
            GitRecord::Commits { count, .. } => self.lone_commits(*count),
        }
    }

    fn lone_commits(&self, count: usize) -> String {
        match count {
            1 => self.say(say::ONE_LONE_COMMIT, &[]),
            _ => self.say(say::LONE_COMMITS, &[&show::count(count as u64)]),
        }
    }

    /// `app.db (a database, 12 MB, changed 3 days ago)`.
    pub(super) fn described(&self, target: &Target) -> String {
        let tag = match target.class {
            Class::Protected if target.ground == Ground::Protected => Some(say::TAG_PROTECTED),
            Class::Guard if target.action != Action::Reconfigure => Some(say::TAG_GUARD),
            Class::Remote => Some(say::TAG_REMOTE),
            _ => None,
        };
        let mut details = Vec::from_iter(tag.map(|tag| self.say(tag, &[])));
        match (&target.action, &target.survey) {
            (Action::Destroy(resource), _) => details.extend(self.resource(resource)),
            (_, Some(survey)) if target.kind == Kind::Folder => details.extend(self.folder(target, survey)),
            (_, Some(survey)) => details.extend(self.file(target, survey)),
            (_, None) => {}
        }
        if details.is_empty() {
            self.name(target)
        } else {
            format!("{} ({})", self.name(target), details.join(", "))
        }
    }

    fn resource(&self, resource: &Resource) -> impl Iterator<Item = String> {
        let kind = match resource.kind {
            ResourceKind::Database => say::DATABASE,
            ResourceKind::Volume => say::VOLUME,
            ResourceKind::Disk => say::DISK,
            ResourceKind::Infrastructure => say::INFRASTRUCTURE,
            ResourceKind::Storage => say::STORAGE,
            ResourceKind::Cluster => say::CLUSTER,
            ResourceKind::Repository => say::REPOSITORY,
            ResourceKind::RemoteFiles => say::REMOTE_FILES,
        };
        let commits = resource.commits.filter(|count| *count > 0).map(|count| self.lone_commits(count));
        std::iter::once(self.say(kind, &[])).chain(commits)
    }

    fn folder(&self, target: &Target, survey: &Survey) -> impl Iterator<Item = String> {
        let inside =
            |file: &AbsPath| printable(target.path().and_then(|path| file.below(path)).unwrap_or_default());
        let precious: Vec<String> = survey.precious.iter().map(|(_, file)| inside(file)).collect();
        let precious = (!precious.is_empty()).then(|| self.say(say::WITH, &[&self.and(&precious)]));
        let repository = self.world.zip(target.path()).filter(|_| survey.holds_history);
        let commits = repository.and_then(|(world, path)| stakes::lone_commits(world, path));
        let commits = commits.filter(|count| *count > 0).map(|count| self.lone_commits(count));
        std::iter::once(self.extent(target.kind, survey)).chain(precious).chain(commits)
    }

    fn file(&self, target: &Target, survey: &Survey) -> impl Iterator<Item = String> {
        let precious = survey.precious.first().map(|(precious, _)| match precious {
            Precious::Secrets => say::SECRETS,
            Precious::Database => say::A_DATABASE,
            Precious::Dump => say::A_DUMP,
            Precious::Weights => say::WEIGHTS,
        });
        let reverted = self.world.zip(target.path()).filter(|_| target.action == Action::Revert);
        let extent = match reverted.and_then(|(world, path)| stakes::changed_lines(world, path)) {
            Some((added, removed)) => self.say(say::LINES, &[&show::count(added), &show::count(removed)]),
            None => self.extent(target.kind, survey),
        };
        let age = survey.modified.filter(|_| target.kind == Kind::File).map(|time| self.age(time));
        precious.map(|phrase| self.say(phrase, &[])).into_iter().chain([extent]).chain(age)
    }

    fn age(&self, time: SystemTime) -> String {
        const UNITS: [(u64, Phrase); 3] =
            [(86_400, say::DAYS_AGO), (3_600, say::HOURS_AGO), (60, say::MINUTES_AGO)];
        let seconds = time.elapsed().unwrap_or_default().as_secs();
        // From two of a unit on, so that its plural fits.
        match UNITS.iter().find(|(unit, _)| seconds >= 2 * unit) {
            Some((unit, phrase)) => self.say(*phrase, &[&show::count(seconds / unit)]),
            None => self.say(say::JUST_NOW, &[]),
        }
    }

    fn extent(&self, kind: Kind, survey: &Survey) -> String {
        let (files, size) = (show::count(survey.files), show::size(survey.bytes));
        match kind {
            Kind::Link => self.say(say::A_LINK, &[]),
            Kind::Special => self.say(say::A_DEVICE, &[]),
            _ if survey.files == 0 => self.say(say::NOT_COUNTED, &[]),
            Kind::File => size,
            Kind::Folder if survey.is_partial => self.say(say::MORE_THAN_FILES, &[&files, &size]),
            Kind::Folder if survey.files == 1 => self.say(say::ONE_FILE, &[&size]),
            Kind::Folder => self.say(say::FILES, &[&files, &size]),
        }
    }

    /// What git could not give back.
    pub(super) fn git_summary(&self, survey: &Survey) -> Option<String> {
        let counts = [
            (survey.changed, say::CHANGED),
            (survey.new, say::NEW),
            (survey.ignored, say::IGNORED),
            (survey.outside_git, say::OUTSIDE),
        ];
        let counts: Vec<(u64, Phrase)> = counts.into_iter().filter(|(count, _)| *count > 0).collect();
        let missing = counts.last().map(|(last, _)| {
            if survey.outside_git == survey.files {
                return self.say(say::NO_REPOSITORY, &[]);
            }
            let listed = self.and(
                &counts
                    .iter()
                    .map(|(count, phrase)| self.say(*phrase, &[&show::count(*count)]))
                    .collect::<Vec<_>>(),
            );
            let listed = if survey.is_partial { self.say(say::AT_LEAST, &[&listed]) } else { listed };
            let phrase = match (last, counts.len()) {
                (1, 1) => say::ONE_IS_NOT_IN_GIT,
                (1, _) => say::LAST_ONE_ARE_NOT_IN_GIT,
                _ => say::ARE_NOT_IN_GIT,
            };
            self.say(phrase, &[&listed])
        });
        let notes = [
            (survey.holds_history, say::HISTORY),
            (survey.unchecked > 0, say::GIT_UNREADABLE),
            (survey.is_all_in_git(), say::ALL_IN_GIT),
        ];
        let notes = notes.into_iter().filter(|(holds, _)| *holds).map(|(_, phrase)| self.say(phrase, &[]));
        missing.into_iter().chain(notes).reduce(|text, note| text + "; " + &note)
    }

    /// Why one target has its answer.
    pub fn explain(&self, target: &Target) -> String {
        let phrase = match (&target.ground, target.class) {
            (Ground::BrokenSettings(fault), _) => {
                return self.say(say::BROKEN_SETTINGS, &[&printable(fault)]);
            }
            (Ground::EmptiesItsInput, _) => say::IS_EMPTIED_FIRST,
            (Ground::Edit, _) => say::AN_EDIT,
            (Ground::WorkInTemp, _) => say::WORK_IN_TEMP,
            (Ground::InTheWay, _) => say::IN_THE_WAY,
            (Ground::AgentsWork, _) => say::TAG_AGENTS,
            (Ground::Generated, _) | (_, Class::Generated) => say::CLASS_GENERATED,
            (_, Class::Real) => match (&target.action, &target.survey) {
                (Action::Revert, _) => say::ONLY_REVERTED,
                (Action::Drop(record), _) => return self.say(say::DROPS, &[&self.record(record)]),
                (_, Some(survey)) => {
                    let summary = self.git_summary(survey).unwrap_or_else(|| self.say(say::CLASS_REAL, &[]));
                    return format!("{}: {summary}", self.extent(target.kind, survey));
                }
                (_, None) => say::CLASS_REAL,
            },
            (_, Class::Resource) => say::CLASS_RESOURCE,
            (_, Class::Remote) => say::CLASS_REMOTE,
            (_, Class::Vital) => say::CLASS_VITAL,
            (_, Class::Missing) => say::CLASS_MISSING,
            (_, Class::Guard) => say::TAG_GUARD,
            (_, Class::Protected) => say::CLASS_PROTECTED,
            (_, Class::Fresh) => say::CLASS_FRESH,
            (_, Class::Empty) => say::CLASS_EMPTY,
            (_, Class::Temp) => say::CLASS_TEMP,
            (_, Class::Disposable) => say::CLASS_DISPOSABLE,
            (_, Class::Build) => say::CLASS_BUILD,
        };
        self.say(phrase, &[])
    }
}
