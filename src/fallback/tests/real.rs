//! Tests that need real PowerShell. `scripts/powershell-check` installs it and runs them.

use std::io::{Seek, Write};
use std::process::Command;

use serde_json::Value;

use super::super::*;
use crate::syntax::powershell::tests::VALID;
use crate::syntax::powershell::{self};

/// Prints a JSON line for each text, or for each statement in a shipped file's top level or functions.
const DRIVER: &str = r#"
. ([scriptblock]::Create($env:FORESTALL_READER))
$texts = Read-StandardInput | ConvertFrom-Json
if (-not $texts) {
    $texts = foreach ($file in Get-ChildItem $PSHOME -Recurse -Include *.ps1, *.psm1) {
        $ast = [Management.Automation.Language.Parser]::ParseFile($file.FullName, [ref]$null, [ref]$null)
        foreach ($statement in $ast.BeginBlock.Statements + $ast.ProcessBlock.Statements + $ast.EndBlock.Statements) {
            if (-not $statement) { continue }
            $body = $statement.Body
            if ($statement.GetType().Name -ne 'FunctionDefinitionAst') { $statement.Extent.Text; continue }
            if ($body.ParamBlock) { $body.ParamBlock.Extent.Text }
            foreach ($block in $body.BeginBlock, $body.ProcessBlock, $body.EndBlock) { $block.Statements.Extent.Text }
        }
    }
}
foreach ($text in $texts) { if ($text) { [Console]::WriteLine((Str $text)); [Console]::WriteLine((Read-Tree $text)) } }
"#;

/// Each text with PowerShell's answer, from one process. No texts means the shipped files.
fn answers(texts: &[&str]) -> Vec<(String, String)> {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(serde_json::to_string(texts).unwrap().as_bytes()).unwrap();
    input.rewind().unwrap();
    let output = Command::new(process::on_path().expect("PowerShell is on PATH"))
        .args(["-NoProfile", "-NonInteractive", "-Command", DRIVER])
        .env("FORESTALL_READER", process::READER)
        .stdin(input)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines: Vec<_> = str::from_utf8(&output.stdout).unwrap().lines().collect();
    lines.chunks(2).map(|pair| (serde_json::from_str(pair[0]).unwrap(), pair[1].to_owned())).collect()
}

/// The two parsers differ in whether a span takes in a block's braces or a trailing line end.
fn without_spans(script: &Script) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.remove("span");
                fields.values_mut().for_each(strip);
            }
            Value::Array(items) => items.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(script).unwrap();
    strip(&mut value);
    value
}

#[derive(Debug, Default)]
struct Tally {
    valid: usize,
    read: usize,
    same_tree: usize,
    answer_passes_checks: usize,
}

fn compare(answers: &[(String, String)]) -> Tally {
    let mut tally = Tally::default();
    for (text, json) in answers {
        if json == "null" {
            println!("PowerShell rejects: {text}");
            continue;
        }
        tally.valid += 1;
        match answer::checked(json.as_bytes(), text) {
            Ok(_) => tally.answer_passes_checks += 1,
            Err(_) => println!("answer fails the checks: {text:.300}"),
        }
        let Ok(ours) = powershell::parse(text).inspect_err(|error| println!("{error}: {text:.300}")) else {
            continue;
        };
        tally.read += 1;
        let ours = without_spans(&ours);
        match serde_json::from_str(json).map(|theirs| without_spans(&theirs)) {
            Ok(theirs) if theirs == ours => tally.same_tree += 1,
            Ok(theirs) => {
                println!("trees differ: {text:.300}\n  ours   {ours:.2000}\n  theirs {theirs:.2000}")
            }
            Err(error) => println!("{error}: {text:.300}"),
        }
    }
    println!("{tally:?}");
    tally
}

#[test]
#[ignore = "needs PowerShell"]
fn the_shipped_scripts_give_the_same_trees() {
    let tally = compare(&answers(&[]));
    assert!(tally.valid > 1000 && tally.read * 100 >= tally.valid * 99, "{tally:?}");
    assert_eq!(tally.same_tree, tally.read);
}

#[test]
#[ignore = "needs PowerShell"]
fn the_parser_tests_give_the_same_trees() {
    assert_eq!(compare(&answers(VALID)).same_tree, VALID.len());
}

/// Also compares the valid commands in the JSON-lines file that `FORESTALL_COMMANDS` names.
#[test]
#[ignore = "needs PowerShell"]
fn listed_commands_give_the_same_trees() {
    let lines =
        std::fs::read_to_string(std::env::var_os("FORESTALL_COMMANDS").expect("a file is named")).unwrap();
    let cases: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let commands =
        cases.iter().filter(|case| case["shell"] == "powershell").filter_map(|case| case["command"].as_str());
    let tally = compare(&answers(&commands.collect::<Vec<_>>()));
    assert!(tally.valid > 0 && tally.read * 100 >= tally.valid * 99, "{tally:?}");
    assert_eq!(tally.same_tree, tally.read);
}

#[test]
#[ignore = "needs PowerShell"]
fn the_fallback_reads_what_we_do_not_and_runs_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let witness = folder.path().join("설명𝒳");
    let text = format!("data {{ 1 }}; New-Item '{}'", witness.display());
    assert!(powershell::parse(&text).is_err());
    let parse = |text| parse_with(&process::on_path().unwrap(), text, super::PATIENCE);
    let script = parse(&text).unwrap();
    assert_eq!(script.sections[0].1.statements[1].span.slice(&text), text.split_once("; ").unwrap().1);
    assert!(!witness.exists());
    assert_eq!(parse("Get-Date }"), Err(FallbackError::Syntax));
}
