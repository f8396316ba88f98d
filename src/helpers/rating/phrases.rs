//! The rating's part of the catalogue.

use crate::guard::wording::Phrase;

pub const GREEN: Phrase = Phrase::new("green", "초록");
pub const YELLOW: Phrase = Phrase::new("yellow", "노랑");
pub const RED: Phrase = Phrase::new("red", "빨강");

pub const LOOKS: Phrase = Phrase::new("only looks", "읽기만 합니다");
pub const CHANGES: Phrase = Phrase::new("changes something", "무언가를 바꿉니다");
pub const EDITS: Phrase = Phrase::new("changes files", "파일을 바꿉니다");
pub const TESTS: Phrase = Phrase::new("runs tests", "테스트를 실행합니다");
pub const UNKNOWN: Phrase = Phrase::new("is not known only to look", "읽기만 하는지 알 수 없습니다");
pub const SENDS: Phrase = Phrase::new("sends data off this machine", "데이터를 이 컴퓨터 밖으로 보냅니다");
pub const DESTROYS: Phrase = Phrase::new("destroys something for good", "무언가를 영구히 없앱니다");
pub const LOSES: Phrase = Phrase::new("may destroy real files", "실제 파일을 없앨 수 있습니다");

#[cfg(feature = "advise")]
pub mod jev {
    use super::Phrase;

    pub const RATED: Phrase =
        Phrase::new("[forestall] {0} (confidence {1}): {2}", "[forestall] {0} (신뢰도 {1}): {2}");
    pub const OVERRULED: Phrase = Phrase::new(
        "[forestall] {0} (Jev: {1}, confidence {2}): {3}",
        "[forestall] {0} (Jev: {1}, 신뢰도 {2}): {3}",
    );
    pub const UNRATED: Phrase = Phrase::new("[forestall] ⚪ unrated: {0}", "[forestall] ⚪ 등급 없음: {0}");
    pub const ANALYZER_ALONE: Phrase = Phrase::new("The analyzer says {0}: {1}", "분석기의 판단은 {0}: {1}");

    pub const UNSURE: Phrase =
        Phrase::new("Jev is not sure that it only looks", "읽기만 하는지 Jev가 확신하지 못합니다");
    pub const REVERSIBLE: Phrase =
        Phrase::new("changes something that can be put back", "되돌릴 수 있는 것을 바꿉니다");
    pub const GRAVE: Phrase = Phrase::new(
        "destroys something for good, or sends something off this machine",
        "무언가를 영구히 없애거나 이 컴퓨터 밖으로 보냅니다",
    );

    pub const UNUSABLE: Phrase =
        Phrase::new("Jev's answer was missing or malformed", "Jev의 답이 없거나 형식이 잘못되었습니다");
    pub const SWITCH_OFF: Phrase = Phrase::new(
        "Commands ask while Jev gives no usable answer. `forestall off advise` switches that off.",
        "Jev가 쓸 수 있는 답을 주지 않는 동안에는 명령마다 묻습니다. `forestall off advise`로 끌 수 있습니다.",
    );

    pub const ASKS: Phrase = Phrase::new(
        "[forestall] Jev thinks that a person should look at this command first.",
        "[forestall] Jev는 이 명령을 사람이 먼저 확인해야 한다고 봅니다.",
    );
    pub const DENIES: Phrase = Phrase::new(
        "[forestall] Jev advises against this command. Find a narrower way, or ask the user to run it.",
        "[forestall] Jev가 이 명령에 반대합니다. 범위를 좁힌 방법을 찾거나, 사용자에게 직접 실행해 달라고 하세요.",
    );
}
