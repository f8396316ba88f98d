//! "This session made it": the first call that names a path created it, and the disk's birth times agree.
//!
//! Neither half is enough. `> notes.txt` looks the same whether or not the file was there, and an editor that
//! saves by renaming gives an old file a new birth time.

use jiff::Timestamp;

use crate::effect::{Effect, EffectKind};
use crate::helpers::replay::{self, Past};
use crate::programs::has_delete_word;
use crate::session::{Action, Call, Ending, History};
use crate::world::World;
use crate::world::path::AbsPath;

/// File systems round their times, so a new file can look older than the call that made it.
const CLOCK_SLACK_MS: i64 = 2_000;
/// How many parent folders one command may have created along with a path, as `mkdir -p a/b/c` does.
const MAX_NEW_PARENTS: usize = 3;

/// The call that made `path`, then the last two others that named it. `inside` is all that is in it.
pub fn calls_that_made<'h>(
    world: &World,
    path: &AbsPath,
    inside: &[AbsPath],
    history: &'h History,
) -> Option<Vec<&'h Call>> {
    let target = Target { world, path, session_start: history.started };
    let born = target.birth(path)?;
    if born < target.session_start {
        return None;
    }
    let calls: Vec<_> = history.calls.iter().filter(|call| call.ran()).collect();
    // `for i in 1 2; do touch out$i; done` makes `out1` without naming it. So the call that was running when
    // the file was created is checked too.
    let running_at_birth = calls.iter().rposition(|call| call.at.is_some_and(|at| at <= born));

    let mut naming: Vec<&Call> = Vec::new();
    for (index, call) in calls.into_iter().enumerate() {
        let is_named = target.is_named_by(call);
        if !is_named && Some(index) != running_at_birth {
            continue;
        }
        if world.is_out_of_time() || target.may_have_been_moved_into_by(call) {
            return None;
        }
        if naming.is_empty() && target.was_made_by(call) {
            naming.push(call);
        } else if is_named && !holds_a_delete(call) {
            // A call names the path before any call has made it, so it was there already.
            naming.first()?;
            naming.push(call);
        }
    }

    let maker = naming.first()?;
    inside.iter().all(|entry| target.was_born_since(entry, maker)).then_some(())?;
    naming.drain(1..naming.len().saturating_sub(2).max(1));
    Some(naming)
}

fn holds_a_delete(call: &Call) -> bool {
    matches!(&call.action, Action::Run { command, .. } if has_delete_word(command))
}

struct Target<'a> {
    world: &'a World,
    path: &'a AbsPath,
    session_start: Timestamp,
}

impl Target<'_> {
    fn birth(&self, path: &AbsPath) -> Option<Timestamp> {
        self.world.meta(path).and_then(|meta| meta.created.unwrap_or(meta.modified).try_into().ok())
    }

    fn was_born_since(&self, path: &AbsPath, call: &Call) -> bool {
        let called = call.at.unwrap_or(self.session_start).as_millisecond();
        self.birth(path).is_some_and(|born| {
            born >= self.session_start && born.as_millisecond() + CLOCK_SLACK_MS >= called
        })
    }

    fn holds(&self, path: &AbsPath) -> bool {
        path.folded(self.world.flavor()).is_within(&self.path.folded(self.world.flavor()))
    }

    /// A command counts as naming the path if the file name is one of its words, in any folder. A false match
    /// is safe: the file then seems older than the session, and the ask stays.
    fn is_named_by(&self, call: &Call) -> bool {
        match &call.action {
            Action::Change(file) | Action::Read(file) => {
                let file = AbsPath::parse(file, self.world.flavor()).or_else(|| {
                    Some(AbsPath::parse(call.directory.as_ref()?, self.world.flavor())?.join(file))
                });
                file.is_some_and(|file| self.holds(&self.world.canonical(&file)))
            }
            Action::Run { command, .. } => {
                let (command, name) =
                    (command.to_lowercase(), self.path.name().unwrap_or_default().to_lowercase());
                let in_name = |c: char| c.is_alphanumeric() || matches!(c, '.' | '_' | '-');
                command.match_indices(&name).any(|(at, _)| {
                    !command.get(..at).is_some_and(|before| before.ends_with(in_name))
                        && !command.get(at + name.len()..).is_some_and(|after| after.starts_with(in_name))
                })
            }
            Action::Delegate | Action::Other => false,
        }
    }

    fn was_made_by(&self, call: &Call) -> bool {
        if !self.was_born_since(self.path, call) {
            return false;
        }
        if let Action::Change(_) = call.action {
            return call.ending() == Some(Ending::Created) && self.is_named_by(call);
        }
        // Without birth times, a command that made the file cannot be told from one that wrote over it.
        if self.world.meta(self.path).is_none_or(|meta| meta.created.is_none()) {
            return false;
        }
        let creation = self
            .replays(call, false)
            .flatten()
            .find(|effect| effect.kind == EffectKind::Create(self.path.clone()));
        creation.is_some_and(|creation| !self.appends(call, &creation))
    }

    /// `echo x >> notes.txt` creates a missing file, but it usually adds to one that exists. So it is no
    /// proof that the session made the file.
    fn appends(&self, call: &Call, step: &Effect) -> bool {
        let effects = replay::effects(self.world, call, Past::default()).unwrap_or_default();
        effects.iter().any(|effect| {
            effect.kind == EffectKind::Append(self.path.clone())
                && effect.site.identity() == step.site.identity()
        })
    }

    /// `mv /mnt/usb/thesis.pdf .` gives an old file a new birth time, because it crosses volumes. A command
    /// that cannot be analysed may hold such a move too.
    fn may_have_been_moved_into_by(&self, call: &Call) -> bool {
        let Some(as_it_is) =
            replay::effects(self.world, call, Past { unmade: None, missing_were_files: true })
        else {
            return matches!(call.action, Action::Run { .. });
        };
        let arrives = |to: &AbsPath| self.holds(to) || self.path.is_within(to);
        let mut effects = as_it_is.into_iter().chain(self.replays(call, true).flatten());
        effects.any(|effect| matches!(&effect.kind, EffectKind::Move { to, .. } if arrives(to)))
    }

    /// Analyses the call as if the path did not exist yet, and again for each new folder above it as if that
    /// did not exist either.
    fn replays(&self, call: &Call, missing_were_files: bool) -> impl Iterator<Item = Vec<Effect>> {
        let new = self
            .path
            .ancestors()
            .take(1 + MAX_NEW_PARENTS)
            .take_while(|path| self.was_born_since(path, call));
        new.filter_map(move |unmade| {
            replay::effects(self.world, call, Past { unmade: Some(unmade), missing_were_files })
        })
    }
}
