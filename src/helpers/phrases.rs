//! Everything that the advisors say to the user, in each language.

use crate::guard::wording::Phrase;

pub const CLEAR: Phrase = Phrase::new("Start fresh? /clear", "새롭게 시작하는 건 어떠세요? /clear");
pub const COMPACT: Phrase = Phrase::new(
    "Wrap up what you have and continue? /compact",
    "지금까지 정리하고 이어가는 건 어떠세요? /compact",
);
pub const COMPACT_SOON: Phrase = Phrase::new(
    "When this work is done, wrap up and continue? /compact",
    "작업이 끝나면 정리하고 이어가는 건 어떠세요? /compact",
);

pub const LIFTED: Phrase =
    Phrase::new("[forestall] Deleting without asking: {0}", "[forestall] 묻지 않고 지웁니다: {0}");
pub const THROWAWAY: Phrase =
    Phrase::new("{0} (this session's throwaway, Jev {1})", "{0} (이 세션의 시험 파일, Jev {1})");
pub const GENERATED: Phrase =
    Phrase::new("{0} (generated output, Jev {1})", "{0} (다시 만들어지는 폴더, Jev {1})");
pub const THROWAWAY_CHANCE: Phrase =
    Phrase::new("Jev: chance of a throwaway {0}", "Jev: 시험용 파일일 확률 {0}");
pub const GENERATED_CHANCE: Phrase =
    Phrase::new("Jev: chance of generated output {0}", "Jev: 다시 만들어지는 폴더일 확률 {0}");

pub const MODELS: Phrase = Phrase::new("Models: {0}", "모델: {0}");
pub const ROUTES: Phrase = Phrase::new("Routes: {0}", "경로: {0}");
pub const COMPACTION: Phrase = Phrase::new("Compaction: {0}", "압축: {0}");
pub const TOOLS: Phrase = Phrase::new("Tools: {0}", "도구: {0}");
pub const FAILED_ATTEMPTS: Phrase = Phrase::new("Failed attempts: {0}", "실패한 시도: {0}");
pub const FAILED_TOOL: Phrase = Phrase::new("{0} (failed)", "{0} (실패)");
pub const INTERRUPTED: Phrase = Phrase::new("interrupted", "중단됨");

pub const OWN_MODEL: Phrase = Phrase::new("session's model", "세션 모델");
pub const MAJORITY: Phrase = Phrase::new("{0} (majority)", "{0} (다수결)");
pub const DEFAULT_TIER: Phrase = Phrase::new("{0} (default tier)", "{0} (기본 등급)");
pub const UNSURE_ROLE: Phrase = Phrase::new("{0} (unsure role)", "{0} (역할 불확실)");
pub const CACHE_PENALTY: Phrase = Phrase::new("{0} (cache penalty)", "{0} (캐시 유지)");
pub const LARGE_CONVERSATION: Phrase = Phrase::new("{0} (too large to switch)", "{0} (대화가 커서 유지)");
pub const DOES_NOT_FIT: Phrase =
    Phrase::new("{0} (too large for the first choice)", "{0} (선택한 모델에 비해 대화가 큼)");
pub const UNAVAILABLE: Phrase = Phrase::new("{0} (first choice unavailable)", "{0} (선택한 모델 사용 불가)");
pub const NO_ANSWER: Phrase = Phrase::new("{0} (no answer from Jev)", "{0} (Jev 응답 없음)");

pub const PSST_PURPOSE: Phrase =
    Phrase::new("Ask a side question, outside the conversation", "대화 밖에서 따로 질문합니다");
pub const PSST_USAGE: Phrase = Phrase::new(
    "/psst QUESTION asks, and Esc stops it. /psst inject puts the side questions in the editor; /psst clear forgets them.",
    "/psst 질문 으로 묻고 Esc로 멈춥니다. /psst inject는 지금까지의 문답을 입력창에 넣고, /psst clear는 지웁니다.",
);
pub const ASIDE: Phrase = Phrase::new("Q: {0}\nA: {1}", "질문: {0}\n답: {1}");
pub const NO_ASIDES: Phrase = Phrase::new("There are no side questions.", "따로 물은 질문이 없습니다.");
pub const UNANSWERED: Phrase = Phrase::new(
    "The model gave no answer ({0}). Ask again.",
    "모델이 답하지 않았습니다 ({0}). 다시 물어보세요.",
);
pub const IN_EDITOR: Phrase = Phrase::new(
    "It is in the editor, and has not been sent.",
    "입력창에 넣었습니다. 아직 보내지 않았습니다.",
);
pub const IS_OFF: Phrase = Phrase::new(
    "{0} is off. Run `forestall on {0}`.",
    "{0} 기능이 꺼져 있습니다. `forestall on {0}`을 실행하세요.",
);

pub const COMPACTED: Phrase = Phrase::new(
    "Tool results shortened: {0}, from {1} characters in all to {2}. Everything else is whole.",
    "도구 결과 {0}개를 줄여 전체 {1}자가 {2}자가 되었습니다. 나머지는 그대로입니다.",
);
pub const SECOND_LOOK: Phrase = Phrase::new("{0} Second look: {1}.", "{0} 재검토: {1}.");

pub const UNTESTED: Phrase = Phrase::new(
    "No test has passed since the last change to {0}.",
    "마지막으로 바꾼 뒤 통과한 테스트가 없습니다: {0}",
);
pub const JEV_SUGGESTS: Phrase = Phrase::new(
    "Jev suggests verifying this change (confidence {0}).",
    "Jev가 이 변경을 검증하기를 권합니다 (확신도 {0}).",
);
pub const HINT: Phrase = Phrase::new("{0}\nYou could ask: {1}", "{0}\n이렇게 요청할 수 있습니다: {1}");
pub const VERIFY_REQUEST: Phrase = Phrase::new(
    "Verify the changes to {0}. Run the tests that cover the changed behaviour, add one if none does, \
     and report what passed, what failed and what was not checked.",
    "다음 변경을 검증해 주세요: {0}. 바뀐 동작을 다루는 테스트를 실행하고, 없으면 하나 추가한 뒤, \
     통과한 것과 실패한 것, 확인하지 못한 것을 알려 주세요.",
);
pub const NO_HINT: Phrase = Phrase::new(
    "There has been no verification hint in this session.",
    "이 세션에는 검증 제안이 없었습니다.",
);
pub const FORESTALL_PURPOSE: Phrase =
    Phrase::new("Put the last verification request in the editor", "마지막 검증 요청을 입력창에 넣습니다");
pub const FORESTALL_USAGE: Phrase = Phrase::new(
    "/forestall verify puts the last verification request in the editor.",
    "/forestall verify는 마지막 검증 요청을 입력창에 넣습니다.",
);
