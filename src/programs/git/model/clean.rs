//! What `git clean` picks. It picks whole folders where it can, and so often takes more than its paths name.

use super::rules::Rules;
use super::walk::is_folder;
use super::{Model, Result};
use crate::machine::journal::action::{Clean, Untracked};
use crate::machine::journal::pathspec::Match;
use crate::world::view::Entry;

/// What git finds in a file or folder. A folder takes the last of these that anything inside it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    #[default]
    Nothing,
    Ignored,
    Untracked,
}

#[derive(Default)]
struct Survey {
    sort: Sort,
    holds_ignored: bool,
    picked: Vec<Entry>,
}

struct Search<'s> {
    model: &'s Model<'s>,
    options: &'s Clean,
    rules: Rules<'s>,
}

impl Model<'_> {
    pub(super) fn clean(&mut self, options: &Clean) -> Result<()> {
        let rules = self.rules(true, [], false);
        let mut deleted = Vec::new();
        for entry in self.picked_by(options)? {
            deleted.extend(self.lost_of(&entry, &rules, options.nested_repositories)?);
        }
        self.outcome.deleted = deleted;
        // Untracked files that a stash has brought back are in no listing of the disk.
        let restored =
            self.names(|file| file.index.is_none() && file.written.is_some() && file.matches(&options.paths));
        for name in restored.into_iter().filter(|_| options.which != Untracked::Ignored) {
            if let Some(body) = self.on_disk(&name).filter(|_| self.entries(&name).is_empty()) {
                self.write(&name, None);
                self.displaced.push((name, body));
            }
        }
        Ok(())
    }

    /// What `git clean -n` lists, and the nested repositories that it then skips.
    fn picked_by(&self, options: &Clean) -> Result<Vec<Entry>> {
        let more_rules = options.rules.iter().map(String::as_str);
        let rules =
            self.rules(options.which != Untracked::All, more_rules, options.which == Untracked::Ignored);
        let search = Search { model: self, options, rules };
        let mut picked = Vec::new();
        for root in self.roots() {
            picked.extend(search.inside(&root)?.picked);
        }
        picked.retain(|entry| options.folders || !is_folder(entry));
        Ok(picked)
    }
}

impl Search<'_> {
    fn inside(&self, folder: &Entry) -> Result<Survey> {
        let mut all = Survey::default();
        for child in self.model.children(folder)? {
            let survey = self.survey(child)?;
            all.sort = all.sort.max(survey.sort);
            all.holds_ignored |= survey.holds_ignored;
            all.picked.extend(survey.picked);
        }
        Ok(all)
    }

    fn survey(&self, entry: Entry) -> Result<Survey> {
        let (model, paths) = (self.model, &self.options.paths);
        let name = model.name_of(&entry);
        if !paths.resembles(name) || model.is_in_index(&entry) {
            return Ok(Survey::default());
        }
        let is_ignored = self.rules.cover(name, is_folder(&entry))?;
        let sort = if is_ignored { Sort::Ignored } else { Sort::Untracked };
        if !is_folder(&entry) {
            return Ok(if paths.matches(name) { self.as_a_whole(entry, sort) } else { Survey::default() });
        }
        if model.tracks(name) {
            return self.inside(&entry);
        }
        // git takes an ignored folder to match, whatever paths were given.
        let fit = if is_ignored { Some(Match::Itself) } else { paths.match_folder(name) };
        match fit {
            None => Ok(Survey::default()),
            Some(fit) if model.is_repository(&entry) => {
                let is_taken = self.options.nested_repositories && fit != Match::Leading;
                Ok(if is_taken { self.as_a_whole(entry, sort) } else { Survey::default() })
            }
            Some(Match::Leading) => self.inside(&entry),
            Some(_) if is_ignored || !self.looks_into_folders() => Ok(self.as_a_whole(entry, sort)),
            Some(_) => self.by_its_contents(entry),
        }
    }

    /// An untracked folder is entered only if something in it could be treated differently.
    fn looks_into_folders(&self) -> bool {
        match self.options.which {
            Untracked::Ignored => true,
            Untracked::Unignored => self.options.folders,
            Untracked::All => self.options.folders && !self.options.rules.is_empty(),
        }
    }

    fn by_its_contents(&self, folder: Entry) -> Result<Survey> {
        let contents = self.inside(&folder)?;
        Ok(match self.options.which {
            Untracked::Ignored if contents.sort == Sort::Ignored => self.as_a_whole(folder, Sort::Ignored),
            Untracked::Unignored | Untracked::All if !contents.holds_ignored => {
                self.as_a_whole(folder, Sort::Untracked)
            }
            _ => Survey { sort: Sort::Untracked, ..contents },
        })
    }

    fn as_a_whole(&self, entry: Entry, sort: Sort) -> Survey {
        let holds_ignored = sort == Sort::Ignored;
        let is_picked = holds_ignored == (self.options.which == Untracked::Ignored);
        Survey { sort, holds_ignored, picked: Vec::from_iter(is_picked.then_some(entry)) }
    }
}
