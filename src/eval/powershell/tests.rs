//! Limits and details. What commands are decided how is in `corpus/*powershell*.jsonl`.

use crate::guard::{Decision, Verdict};
use crate::syntax::Shell;
use crate::test_support::corpus::Machine;
use crate::world::path::Flavor;

fn judge(text: &str) -> Verdict {
    Machine::new(Flavor::Posix).judge(Shell::PowerShell, text)
}

#[test]
fn runaway_code_ends_and_hides_no_delete() {
    let runaways = [
        "function f { f }; f".to_owned(),
        format!("function f {{ {}f }}; f", "$a = ".repeat(50)),
        format!("function f {{ {}f{} }}; f", "@(".repeat(50), ")".repeat(50)),
        "$c = 'iex $c'; iex $c".to_owned(),
        "Set-Alias a b; Set-Alias b a; a".to_owned(),
        "$s = 'x'; 1..99 | % { $s += $s }".to_owned(),
        "$s = 'x'; 1..99 | % { $s = \"$s$s\" }".to_owned(),
        "$l = @(1); 1..99 | % { $l += $l }".to_owned(),
        "$l = 1; 1..999 | % { $l = @{ a = $l }, $l }".to_owned(),
        "$i = 0; while ($more) { $i++; cd $i }; cd $HOME/project".to_owned(),
        "1..2000000000 | % { }".to_owned(),
    ];
    for runaway in runaways {
        assert_ne!(judge(&format!("{runaway}; Remove-Item notes.txt")).decision, Decision::Pass, "{runaway}");
    }
}

#[test]
fn doubts_in_a_long_loop_do_not_multiply() {
    let text = "$l = @(); 1..300 | % { if ($x) { $l += \"/tmp/f$_\" } }; $l | Remove-Item";
    assert_eq!(judge(text).decision, Decision::Pass);
}

#[test]
fn an_unknown_is_blamed_where_it_enters() {
    let text = "$p = Join-Path $env:OUT x; Remove-Item $p.ToLower()";
    let parts: Vec<_> =
        judge(text).unresolved.iter().map(|part| (part.code, part.span.slice(text))).collect();
    assert_eq!(parts, [("unknown-variable", "$env:OUT")]);
}

#[test]
fn an_unknown_target_in_a_script_asks() {
    assert_eq!(judge("Set-Content x.ps1 'Remove-Item $where'; ./x.ps1").decision, Decision::Ask);
}
