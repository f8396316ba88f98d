//! Everything that the guard says, in each language. `{0}`, `{1}` and so on are filled in.

use crate::store::Lang;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Phrase {
    english: &'static str,
    korean: &'static str,
}

impl Phrase {
    pub const fn new(english: &'static str, korean: &'static str) -> Self {
        Self { english, korean }
    }

    /// One pass, so a file name that looks like a placeholder stays as it is.
    pub fn fill(self, lang: Lang, values: &[&str]) -> String {
        let mut pieces = match lang {
            Lang::En => self.english,
            Lang::Ko => self.korean,
        }
        .split('{');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.filter_map(|piece| piece.split_once('}')).fold(first, |text, (index, rest)| {
            text + index.parse().ok().and_then(|index: usize| values.get(index)).unwrap_or(&"") + rest
        })
    }
}

macro_rules! phrases {
    ($($name:ident: $english:literal, $korean:literal;)*) => {
        $(pub const $name: Phrase = Phrase::new($english, $korean);)*

        #[cfg(test)]
        const ALL: &[Phrase] = &[$($name),*];
    };
}

phrases! {
    WOULD_DELETE: "Would delete {0}", "삭제 예정: {0}";
    WOULD_OVERWRITE: "Would overwrite {0}", "덮어쓰기 예정: {0}";
    WOULD_EDIT: "Would edit {0}", "수정 예정: {0}";
    WOULD_MOVE: "Would move away {0}", "이동 예정: {0}";
    WOULD_REVERT: "Would discard uncommitted changes in {0}", "커밋하지 않은 변경을 버릴 예정: {0}";
    WOULD_DROP: "Would drop {0}", "git에서 버릴 예정: {0}";
    WOULD_DESTROY: "Would destroy {0}", "파괴 예정: {0}";
    WOULD_RECONFIGURE: "Would change what Forestall guards or keeps: {0}", "Forestall의 보호 또는 보관 설정을 바꿀 예정: {0}";
    NOTHING_RAN: "Nothing has run yet. If you are the agent, this was not approved: go on without this step, and tell the person.",
        "아직 아무것도 실행되지 않았습니다. 이 글을 읽는 것이 에이전트라면 승인되지 않은 것이니, 이 단계는 건너뛰고 사용자에게 알리세요.";
    COPY_KEPT: "A copy is kept: `forestall undo` brings it back.", "사본을 보관했습니다. `forestall undo`로 되돌릴 수 있습니다.";
    NO_COPY: "There is no copy, so this cannot be undone: {0}.", "사본이 없어 되돌릴 수 없습니다: {0}.";
    NO_COPY_OF: "There is no copy of {0}, so that cannot be undone: {1}. `forestall undo` brings back the rest.",
        "{0}의 사본이 없어 되돌릴 수 없습니다: {1}. 나머지는 `forestall undo`로 되돌릴 수 있습니다.";
    ONLY_CHECKPOINT: "The project's uncommitted work is saved for `forestall undo`. Anything else that it deletes cannot be undone.",
        "프로젝트의 커밋하지 않은 작업은 보관해 두어 `forestall undo`로 되돌릴 수 있습니다. 그 밖에 삭제되는 것은 되돌릴 수 없습니다.";
    TOO_LARGE: "it is larger than rm.keep allows", "rm.keep이 허용하는 크기보다 큽니다";
    NO_TIME_TO_COPY: "copying it would take too long", "복사에 시간이 너무 오래 걸립니다";
    NO_ROOM: "the store has no room, or cannot be written", "보관소에 공간이 없거나 쓸 수 없습니다";
    EXCLUDED: "rm.keep.exclude leaves it out", "rm.keep.exclude로 제외되어 있습니다";
    KEEPING_IS_OFF: "keeping copies is switched off", "사본 보관이 꺼져 있습니다";
    CANNOT_BE_READ: "it cannot be read in full", "전부 읽을 수 없습니다";
    IS_SHREDDED: "shredding is meant to leave none", "shred는 사본을 남기지 않기 위한 명령입니다";
    HOLDS_THE_STORE: "the copies themselves would go", "보관된 사본 자체가 사라집니다";
    NOT_ON_THIS_DISK: "it is not a file on this machine", "이 컴퓨터의 파일이 아닙니다";
    NOT_KNOWN_WHAT: "what it deletes is not known", "무엇을 삭제하는지 알 수 없습니다";
    BROKEN_SETTINGS: "Deletes ask until this is mended, because it may protect anything: {0}",
        "무엇을 보호하는지 알 수 없어, 고칠 때까지 삭제할 때마다 묻습니다: {0}";

    DELETES: "Deletes {0}", "삭제: {0}";
    OVERWRITES: "Overwrites {0}", "덮어쓰기: {0}";
    REVERTS: "Discards changes in {0}", "변경 버림: {0}";
    DROPS: "Drops {0}", "git에서 버림: {0}";
    UNDO_WITH: "{0}. To bring it back: forestall undo {1}", "{0}. 되돌리려면: forestall undo {1}";
    UNDO_PART_WITH: "{0}. To bring back what was small enough to keep: forestall undo {1}",
        "{0}. 보관할 수 있었던 것을 되돌리려면: forestall undo {1}";
    NOT_KEPT: "{0}. No copy is kept", "{0}. 사본은 보관하지 않았습니다";
    TAG_GENERATED: "generated", "생성된 파일";
    TAG_IN_GIT: "committed in git", "git에 커밋됨";
    TAG_AGENTS: "the agent's own work", "에이전트가 만든 것";
    GONE_UNSEEN: "Some of your work was lost during this turn: {0}.", "이번 턴에 사용자의 작업이 사라졌습니다: {0}.";
    GONE_UNDO: "{0} To bring it back: forestall undo {1}", "{0} 되돌리려면: forestall undo {1}";

    THE_STASH: "the stash \"{0}\"", "stash \"{0}\"";
    A_STASH: "a stash", "stash 1개";
    STASHES: "{0} stashes", "stash {0}개";
    THE_BRANCH: "the branch {0}", "브랜치 {0}";
    THE_TAG: "the tag {0}", "태그 {0}";
    STAGED_VERSION: "the staged version of {0}", "{0}의 스테이징된 버전";
    ONE_LONE_COMMIT: "1 commit that exists nowhere else", "다른 곳에 없는 커밋 1개";
    LONE_COMMITS: "{0} commits that exist nowhere else", "다른 곳에 없는 커밋 {0}개";
    DATABASE: "database contents", "데이터베이스 내용";
    VOLUME: "container volumes", "컨테이너 볼륨";
    DISK: "a disk's contents", "디스크 내용";
    INFRASTRUCTURE: "infrastructure", "인프라";
    STORAGE: "cloud storage", "클라우드 저장소";
    CLUSTER: "part of a cluster", "클러스터 자원";
    REPOSITORY: "history on a git server", "git 서버의 기록";
    REMOTE_FILES: "files on another machine", "다른 컴퓨터의 파일";
    SECRETS: "secrets", "비밀 정보";
    A_DATABASE: "a database", "데이터베이스";
    A_DUMP: "a database dump", "데이터베이스 덤프";
    WEIGHTS: "model weights", "모델 가중치";
    WITH: "with {0}", "{0} 포함";
    LINES: "+{0} -{1} lines", "+{0} -{1}줄";
    JUST_NOW: "changed just now", "방금 수정";
    MINUTES_AGO: "changed {0} min ago", "{0}분 전 수정";
    HOURS_AGO: "changed {0} hours ago", "{0}시간 전 수정";
    DAYS_AGO: "changed {0} days ago", "{0}일 전 수정";
    TAG_GUARD: "Forestall's settings or copies", "Forestall의 설정 또는 사본";
    EVERYTHING_IN: "everything in {0}", "{0} 안의 모든 것";
    WHAT_IT_APPLIES_TO: "what `{0}` applies to", "`{0}`의 대상";
    AND: "{0} and {1}", "{0}, {1}";
    AND_MORE: "{0} and {1} more", "{0} 외 {1}개";
    ONE_FILE: "1 file, {0}", "파일 1개, {0}";
    FILES: "{0} files, {1}", "파일 {0}개, {1}";
    MORE_THAN_FILES: "more than {0} files, {1}", "파일 {0}개 이상, {1}";
    NOT_COUNTED: "not counted", "세지 못함";
    A_LINK: "a link", "링크";
    A_DEVICE: "a device or socket", "장치 또는 소켓";
    TAG_PROTECTED: "protected", "보호됨";
    TAG_REMOTE: "remote, not checked", "원격 경로, 확인하지 않음";

    CHANGED: "{0} changed", "변경된 파일 {0}개";
    NEW: "{0} new", "새 파일 {0}개";
    IGNORED: "{0} ignored", "무시된 파일 {0}개";
    OUTSIDE: "{0} other", "저장소 밖의 파일 {0}개";
    ONE_IS_NOT_IN_GIT: "{0} file is not in git", "{0}는 git에 없습니다";
    LAST_ONE_ARE_NOT_IN_GIT: "{0} file are not in git", "{0}는 git에 없습니다";
    ARE_NOT_IN_GIT: "{0} files are not in git", "{0}는 git에 없습니다";
    AT_LEAST: "at least {0}", "적어도 {0}";
    NO_REPOSITORY: "not in a git repository, so git cannot give it back", "git 저장소 밖이라 git으로 되돌릴 수 없습니다";
    ALL_IN_GIT: "all of it is committed in git", "모두 git에 커밋되어 있습니다";
    GIT_UNREADABLE: "git's records could not be read", "git 정보를 읽지 못했습니다";
    HISTORY: "a repository's history goes with it", "저장소의 기록도 함께 사라집니다";

    VITAL: "Refused: this deletes {0}, and a root, the home folder or a folder above it must never be deleted or emptied [vital]. \
        If a path came out shorter than you meant, look for an empty variable or a stray space. Name just what should go, like: {1}",
        "거부: 삭제 대상이 {0}입니다. 루트, 홈 폴더, 그 상위 폴더는 지우거나 비울 수 없습니다 [vital]. \
        경로가 의도보다 짧아졌다면 빈 변수나 잘못 들어간 공백을 찾아보세요. 지울 것만 이름으로 지정하세요. 예: {1}";
    EMPTIES_ITS_INPUT: "Refused: this empties {0} before reading it, so its contents would be lost [empties-its-input]. \
        Write to another file first, and then move that into place, like: {1}",
        "거부: {0} 파일을 읽기 전에 비우므로 내용이 사라집니다 [empties-its-input]. \
        먼저 다른 파일에 쓴 다음 제자리로 옮기세요. 예: {1}";
    REFUSED: "Refused: cannot tell what this deletes.", "거부: 무엇을 삭제하는지 알 수 없습니다.";
    PART: "`{0}`: {1} [{2}].", "`{0}`: {1} [{2}].";
    MAY_DELETE: "Would delete something that cannot be worked out. {0}", "무엇을 삭제하는지 알 수 없습니다. {0}";
    UNREADABLE: "May delete files, and could not be checked: {0} [{1}]. It begins: {2}",
        "삭제 명령을 분석하지 못함: {0} [{1}]. 명령의 앞부분: {2}";

    WHY_VARIABLE: "{0} is not set in this command, so it could be anything, or empty", "이 명령에서 {0} 값을 정하지 않아 무엇이든, 빈 값도 될 수 있습니다";
    WHY_OUTPUT: "what {0} prints is not known until it runs", "{0}의 출력은 실행하기 전에는 알 수 없습니다";
    WHY_CONTENTS: "it depends on what {0} holds when the command runs", "명령이 실행될 때의 {0} 내용에 따라 달라집니다";
    WHY_INPUT: "it is read from input that cannot be seen", "볼 수 없는 입력에서 읽은 값입니다";
    WHY_EXPRESSION: "it is computed in a way that cannot be followed", "따라갈 수 없는 방식으로 계산되는 값입니다";
    WHY_DRIVE: "the drive {0} could lead anywhere", "{0} 드라이브가 어디를 가리키는지 알 수 없습니다";
    WHY_TOO_MANY: "it could have too many different values", "가능한 값이 너무 많습니다";
    WHY_DIRECTORY: "the folder that the command starts in is not known", "명령이 시작되는 폴더를 알 수 없습니다";
    WHY_INLINE_CODE: "the program computes the path as it runs", "프로그램이 실행 중에 경로를 계산합니다";
    WHY_UNLISTED: "a folder could not be listed, or not in time", "폴더 목록을 읽지 못했거나 시간이 부족했습니다";
    WHY_REMOTE: "it lies on another machine", "다른 컴퓨터에 있습니다";

    HINT_VARIABLE: "Print the variable first. Then set it in the same command, or write the path out, like: {0}",
        "먼저 변수를 출력해 보세요. 그다음 같은 명령 안에서 값을 정하거나 경로를 직접 쓰세요. 예: {0}";
    HINT_LIST: "List the paths first, with a command that deletes nothing. Then delete them by name, like: {0}",
        "먼저 아무것도 지우지 않는 명령으로 경로를 나열하세요. 그다음 이름으로 지정해 지우세요. 예: {0}";
    HINT_ABSOLUTE: "Write the full path, starting at the root or the drive.", "루트나 드라이브부터 시작하는 전체 경로를 쓰세요.";

    SYNTAX: "it has a syntax error", "구문 오류가 있습니다";
    TOO_LONG: "it is too long", "너무 깁니다";
    TOO_DEEP: "it is nested too deeply", "중첩이 너무 깊습니다";
    TOO_MANY_PATHS: "it expands to too many paths", "펼쳐지는 경로가 너무 많습니다";
    TOO_MANY_STEPS: "it takes too many steps to follow", "따라가야 할 단계가 너무 많습니다";
    OUT_OF_TIME: "time ran out", "시간이 부족했습니다";
    UNFOLLOWABLE: "it also runs code that cannot be followed, or makes a drive", "따라갈 수 없는 코드를 실행하거나 드라이브를 만듭니다";
    PANIC: "Forestall met a fault of its own", "Forestall 내부 오류가 발생했습니다";

    CLASS_REMOTE: "a remote path, which is never looked up", "원격 경로라 확인하지 않습니다";
    CLASS_VITAL: "a root, the home folder or a folder above it", "루트, 홈 폴더 또는 그 상위 폴더입니다";
    CLASS_MISSING: "does not exist", "존재하지 않습니다";
    CLASS_PROTECTED: "matches rm.protect, or holds something that does", "rm.protect에 해당하거나 해당하는 것을 담고 있습니다";
    CLASS_FRESH: "made by this command", "이 명령이 만든 것입니다";
    CLASS_EMPTY: "empty", "비어 있습니다";
    CLASS_TEMP: "inside a temp folder", "임시 폴더 안에 있습니다";
    CLASS_DISPOSABLE: "marked as disposable", "지워도 되는 것으로 지정되어 있습니다";
    CLASS_BUILD: "build output or a cache", "빌드 결과물 또는 캐시입니다";
    CLASS_RESOURCE: "not a file on this machine, so no copy can be kept", "이 컴퓨터의 파일이 아니라 사본을 보관할 수 없습니다";
    CLASS_GENERATED: "written by a tool, which can write it again", "도구가 만든 것이라 다시 만들 수 있습니다";
    CLASS_REAL: "would be lost", "사라집니다";
    ONLY_REVERTED: "its uncommitted changes would be lost", "커밋하지 않은 변경이 사라집니다";
    AN_EDIT: "an edit, which passes with a copy", "편집이라 사본을 보관하고 통과합니다";
    WORK_IN_TEMP: "uncommitted work inside a temp folder, which passes with a copy", "임시 폴더 안의 커밋하지 않은 작업이라 사본을 보관하고 통과합니다";
    IN_THE_WAY: "moved onto a file that is lost, and kept so that undo can bring both back", "사라지는 파일 자리로 옮겨지므로, 둘 다 되돌릴 수 있게 보관합니다";
    IS_EMPTIED_FIRST: "emptied before it is read", "읽기 전에 비워집니다";
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_languages_fill_the_same_places() {
        for phrase in ALL {
            for place in ["{0}", "{1}", "{2}"] {
                assert_eq!(
                    phrase.english.contains(place),
                    phrase.korean.contains(place),
                    "{}",
                    phrase.english
                );
            }
        }
    }

    #[test]
    fn a_value_is_never_taken_for_a_placeholder() {
        assert_eq!(AND.fill(Lang::En, &["{1}", "b"]), "{1} and b");
    }
}
