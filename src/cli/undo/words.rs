//! What `forestall undo` says, in English and Korean.

use std::path::Path;

use crate::cli::terminal::local_time;
use crate::guard::wording::{count, one_line, printable, short_path};
use crate::keep::{Body, Change, Entry, Fate, NoCopy, Node, Obstacle, Occasion, Record, Subject};
use crate::store::Lang;
use crate::world::World;
use crate::world::path::AbsPath;

const MAX_SHOWN_CHARS: usize = 100;

/// Formats the English or the Korean text.
macro_rules! either {
    ($words:expr, $english:literal, $korean:literal) => {
        match $words.lang {
            Lang::En => format!($english),
            Lang::Ko => format!($korean),
        }
    };
}

pub struct Words<'a> {
    lang: Lang,
    world: &'a World,
}

impl<'a> Words<'a> {
    pub fn new(lang: Lang, world: &'a World) -> Self {
        Self { lang, world }
    }

    pub fn path(&self, path: &AbsPath) -> String {
        short_path(path, self.world)
    }

    pub fn node(&self, node: &Node) -> String {
        let name = self.path(&node.path);
        match node.body {
            Body::Folder => format!("{name}/"),
            Body::NotCopied => either!(self, "{name} (no copy)", "{name} (사본 없음)"),
            _ => name,
        }
    }

    pub fn record(&self, record: &Record) -> String {
        match record {
            Record::Stash { message, .. } => {
                let message = one_line(message, MAX_SHOWN_CHARS);
                either!(self, "the stash \"{message}\"", "stash \"{message}\"")
            }
            Record::Reference { name, .. } => self.reference(name),
            Record::Staged { path, .. } => {
                let name = self.path(path);
                either!(self, "the staged version of {name}", "{name}의 스테이징된 버전")
            }
            Record::Commits { tips } => {
                let tips: Vec<_> = tips.iter().take(5).map(|tip| tip.get(..10).unwrap_or(tip)).collect();
                let tips = tips.join(", ");
                either!(self, "the commits up to {tips}", "{tips}까지의 커밋")
            }
        }
    }

    fn reference(&self, name: &str) -> String {
        let name = printable(name);
        match (name.strip_prefix("refs/heads/"), name.strip_prefix("refs/tags/")) {
            (Some(branch), _) => either!(self, "the branch {branch}", "브랜치 {branch}"),
            (_, Some(tag)) => either!(self, "the tag {tag}", "태그 {tag}"),
            _ => name,
        }
    }

    pub fn subject(&self, subject: &Subject, files_inside: usize) -> String {
        match subject {
            Subject::File(path) => self.path(path),
            Subject::Git(record) => self.record(record),
            Subject::Folder(path) => {
                let (name, files) = (self.path(path), count(files_inside as u64));
                match files_inside {
                    0 => format!("{name}/"),
                    1 => either!(self, "{name}/ (1 file)", "{name}/ (파일 1개)"),
                    _ => either!(self, "{name}/ ({files} files)", "{name}/ (파일 {files}개)"),
                }
            }
        }
    }

    pub fn occasion(&self, entry: &Entry, fate: Fate) -> String {
        let what = match &entry.occasion {
            Occasion::Call { tool, text, .. } if text.is_empty() => one_line(tool, MAX_SHOWN_CHARS),
            Occasion::Call { tool, text, .. } => one_line(&format!("{tool}: {text}"), MAX_SHOWN_CHARS),
            Occasion::Checkpoint { .. } if entry.number().is_none() => {
                return either!(self, "the latest checkpoint", "최근 체크포인트");
            }
            Occasion::Checkpoint { .. } => {
                return either!(self, "earlier versions, from a checkpoint", "체크포인트에 있던 이전 버전");
            }
            Occasion::Unseen { .. } => either!(
                self,
                "lost while the agent worked, by a command that Forestall could not follow",
                "턴 도중 원인이 된 호출 없이 사라짐"
            ),
            Occasion::Undo => {
                return either!(self, "replaced by forestall undo", "forestall undo가 덮어쓴 내용");
            }
        };
        match fate {
            Fate::Happened => what,
            Fate::Declined if entry.asked() => either!(self, "{what}  (declined)", "{what}  (거절됨)"),
            Fate::Open | Fate::Declined => {
                either!(self, "{what}  (changed nothing)", "{what}  (바뀐 것 없음)")
            }
            Fate::Undone => either!(self, "{what}  (undone)", "{what}  (되돌림)"),
            Fate::Lost => {
                either!(self, "{what}  (not all could be brought back)", "{what}  (일부는 복원하지 못함)")
            }
        }
    }

    pub fn heading(&self, entry: &Entry) -> String {
        let (id, at, what) =
            (entry.id, local_time(entry.at.timestamp()), self.occasion(entry, Fate::Happened));
        either!(self, "Entry {id}, {at}: {what}", "항목 {id}, {at}: {what}")
    }

    pub fn in_project(&self, project: &AbsPath) -> String {
        let project = printable(&project.spelled());
        either!(self, "in {project}:", "프로젝트 {project}:")
    }

    pub fn more(&self, number: usize) -> String {
        let number = count(number as u64);
        either!(self, "and {number} more", "외 {number}개")
    }

    pub fn change(&self, name: &str, change: &Change, is_preview: bool) -> String {
        match (change, is_preview) {
            (Change::Replaced, true) => {
                either!(self, "Would put back the earlier {name}", "이전 버전으로 되돌릴 예정: {name}")
            }
            (Change::Replaced, false) => {
                either!(self, "Put back the earlier {name}", "이전 버전으로 되돌림: {name}")
            }
            (_, true) => either!(self, "Would bring back {name}", "복원할 예정: {name}"),
            (Change::Named(references), false) => {
                let references =
                    references.iter().map(|name| self.reference(name)).collect::<Vec<_>>().join(", ");
                either!(
                    self,
                    "Brought back {name}, as {references}",
                    "복원함: {name} (새 이름: {references})"
                )
            }
            (_, false) => either!(self, "Brought back {name}", "복원함: {name}"),
        }
    }

    pub fn obstacle(&self, name: &str, obstacle: &Obstacle) -> String {
        let elsewhere =
            either!(self, "Use --to DIR to put it elsewhere.", "--to DIR로 다른 곳에 복원할 수 있습니다.");
        let why = match obstacle {
            Obstacle::NeverCopied => either!(
                self,
                "no copy was made. `forestall undo --list PATH` shows whether a checkpoint has one.",
                "사본을 만들지 못했습니다. 체크포인트에 사본이 있는지는 `forestall undo --list PATH`로 확인하세요."
            ),
            Obstacle::Damaged => either!(
                self,
                "its copy is damaged. `forestall undo --list PATH` shows whether there is another.",
                "사본이 손상되었습니다. 다른 사본이 있는지는 `forestall undo --list PATH`로 확인하세요."
            ),
            Obstacle::LinkAbove(link) => {
                let link = self.path(link);
                either!(
                    self,
                    "{link} is now a link, and undo does not write through one. {elsewhere}",
                    "{link}이(가) 지금은 링크이며, undo는 링크를 따라 쓰지 않습니다. {elsewhere}"
                )
            }
            Obstacle::FileAbove(file) => {
                let file = self.path(file);
                either!(
                    self,
                    "{file} is no longer a folder. {elsewhere}",
                    "{file}이(가) 더 이상 폴더가 아닙니다. {elsewhere}"
                )
            }
            Obstacle::InTheWay => either!(
                self,
                "a folder or a device is in its place, and undo deletes nothing. {elsewhere}",
                "그 자리에 폴더나 장치가 있고, undo는 아무것도 지우지 않습니다. {elsewhere}"
            ),
            Obstacle::CannotKeep(why) => {
                let why = match why {
                    NoCopy::Excluded => {
                        either!(self, "it matches rm.keep.exclude", "rm.keep.exclude에 해당함")
                    }
                    NoCopy::NoRoom => either!(
                        self,
                        "the disk is nearly full, or the store cannot be written",
                        "디스크가 거의 찼거나 저장소에 쓸 수 없음"
                    ),
                    _ => either!(self, "it cannot be read", "읽을 수 없음"),
                };
                either!(
                    self,
                    "what is there now could not be kept first ({why}). {elsewhere}",
                    "지금 있는 내용을 먼저 보관하지 못했습니다({why}). {elsewhere}"
                )
            }
            Obstacle::ChangedMeanwhile => either!(
                self,
                "something else took its name or changed it meanwhile. {elsewhere}",
                "그사이 다른 파일이 그 이름을 차지했거나 내용이 바뀌었습니다. {elsewhere}"
            ),
            Obstacle::OnlyInPlace => either!(
                self,
                "it can only go back to its repository. Leave out --to.",
                "원래 저장소로만 복원할 수 있습니다. --to 없이 실행하세요."
            ),
            Obstacle::NoRepository(root) => {
                let root = self.path(root);
                either!(
                    self,
                    "{root} is no longer a repository. Bring its .git back first.",
                    "{root}이(가) 더 이상 git 저장소가 아닙니다. .git을 먼저 복원하세요."
                )
            }
            Obstacle::Failed(error) => printable(error),
        };
        either!(self, "Cannot bring back {name}: {why}", "복원할 수 없음: {name}: {why}")
    }

    pub fn failed(&self, number: usize) -> String {
        let number = count(number as u64);
        either!(self, "{number} could not be brought back", "{number}개를 복원하지 못했습니다")
    }

    pub fn replaced_in(&self, id: u64) -> String {
        either!(
            self,
            "What was replaced is kept: `forestall undo {id}` brings it back.",
            "덮어쓴 내용은 보관했습니다. `forestall undo {id}`로 되돌릴 수 있습니다."
        )
    }

    pub fn not_text(&self, name: &str) -> String {
        either!(
            self,
            "{name} differs, and is too large or not text.",
            "{name}: 내용이 다르지만 너무 크거나 텍스트가 아닙니다."
        )
    }

    pub fn nothing_differs(&self) -> String {
        either!(
            self,
            "Nothing to do: the disk already has what was kept.",
            "할 일이 없습니다. 디스크의 내용이 사본과 같습니다."
        )
    }

    pub fn nothing_to_undo(&self) -> String {
        either!(
            self,
            "there is no loss to undo in this project; `forestall undo --list --all` shows all that is kept",
            "이 프로젝트에는 되돌릴 손실이 없습니다. 보관된 전체 목록은 `forestall undo --list --all`로 확인하세요"
        )
    }

    pub fn nothing_kept(&self, looked_everywhere: bool) -> String {
        if looked_everywhere {
            either!(self, "No copies are kept.", "보관된 사본이 없습니다.")
        } else {
            either!(
                self,
                "No losses are kept for this project. Add --all for checkpoints and other projects.",
                "이 프로젝트에 보관된 손실이 없습니다. 체크포인트와 다른 프로젝트까지 보려면 --all을 붙이세요."
            )
        }
    }

    pub fn no_entry(&self, id: u64) -> String {
        either!(
            self,
            "there is no entry {id}; `forestall undo --list` shows them. For a file of that name, write `-- {id}`",
            "{id}번 항목이 없습니다. 목록은 `forestall undo --list`로 확인하세요. 그 이름의 파일이라면 `-- {id}`로 쓰세요"
        )
    }

    pub fn damaged_entry(&self, id: u64) -> String {
        either!(
            self,
            "entry {id} is damaged. Name a path or another entry to bring back, or remove it with `forestall undo --forget {id}`",
            "{id}번 항목이 손상되었습니다. 복원할 경로나 다른 항목을 지정하거나, `forestall undo --forget {id}`로 지우세요"
        )
    }

    pub fn no_copy_of(&self, paths: &[AbsPath]) -> String {
        let names = paths.iter().map(|path| self.path(path)).collect::<Vec<_>>().join(", ");
        either!(
            self,
            "there is no copy of {names}; `forestall undo --list` shows what is kept",
            "사본이 없습니다: {names}. 보관된 목록은 `forestall undo --list`로 확인하세요"
        )
    }

    pub fn not_a_local_path(&self, path: &Path) -> String {
        let path = printable(&path.to_string_lossy());
        either!(
            self,
            "\"{path}\" is not a path on this machine",
            "\"{path}\"은(는) 이 컴퓨터의 경로가 아닙니다"
        )
    }

    pub fn forget_what(&self) -> String {
        either!(
            self,
            "--forget takes one of: an entry's number, paths, or --all",
            "--forget에는 항목 번호, 경로, --all 중 하나를 지정하세요"
        )
    }

    pub fn forgot(&self, number: usize) -> String {
        let copies = count(number as u64);
        match number {
            1 => either!(self, "Forgot 1 copy.", "사본 1개를 지웠습니다."),
            _ => either!(self, "Forgot {copies} copies.", "사본 {copies}개를 지웠습니다."),
        }
    }

    pub fn forgot_all(&self) -> String {
        either!(self, "Forgot every copy.", "모든 사본을 지웠습니다.")
    }
}
