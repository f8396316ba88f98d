//! Which function models which cmdlet, with its parameters (see `Signature::read`) and aliases.

use super::{Cmdlet, Model, Piped, archives, content, items, listing, location, objects, remove, session};
use crate::effect::Conduct::{Changes, Looks, Unknown};

/// The program that takes a lower-case alias's place outside Windows.
pub fn shadowing_program(name: &str) -> Option<&str> {
    match name {
        "rm" | "rmdir" | "ls" | "mv" | "cp" | "mkdir" => Some(name),
        "md" => Some("mkdir"),
        _ => None,
    }
}

/// The cmdlet that a lower-case name stands for. Any other name stands for itself.
pub fn meaning(name: &str) -> &str {
    let is_module = |module: &str| module.starts_with("microsoft.powershell.");
    let name = name.split_once('\\').filter(|(module, _)| is_module(module)).map_or(name, |(_, name)| name);
    match name {
        "ri" | "del" | "erase" | "rd" | "rm" | "rmdir" => "remove-item",
        "clc" => "clear-content",
        "gci" | "dir" | "ls" => "get-childitem",
        "gi" => "get-item",
        "ni" => "new-item",
        "md" => "mkdir",
        "mi" | "move" | "mv" => "move-item",
        "cpi" | "copy" | "cp" => "copy-item",
        "rni" | "ren" => "rename-item",
        "si" => "set-item",
        "gc" | "type" | "cat" => "get-content",
        "ac" => "add-content",
        "sc" => "set-content",
        "tee" => "tee-object",
        "ipcsv" => "import-csv",
        "epcsv" => "export-csv",
        "cd" | "chdir" | "sl" => "set-location",
        "pushd" => "push-location",
        "popd" => "pop-location",
        "gl" | "pwd" => "get-location",
        "rvpa" => "resolve-path",
        "cvpa" => "convert-path",
        "%" | "foreach" => "foreach-object",
        "?" | "where" => "where-object",
        "select" => "select-object",
        "sort" => "sort-object",
        "group" => "group-object",
        "measure" => "measure-object",
        "sls" => "select-string",
        "gu" => "get-unique",
        "echo" | "write" => "write-output",
        "ft" => "format-table",
        "fl" => "format-list",
        "iex" => "invoke-expression",
        "icm" => "invoke-command",
        "iwr" => "invoke-webrequest",
        "irm" => "invoke-restmethod",
        "saps" | "start" => "start-process",
        "sajb" => "start-job",
        "ipmo" => "import-module",
        "gcm" => "get-command",
        "sal" | "nal" => "set-alias",
        "set" | "sv" | "nv" => "set-variable",
        "gv" => "get-variable",
        "rv" | "clv" => "remove-variable",
        "ndr" => "new-psdrive",
        "sleep" => "start-sleep",
        other => other,
    }
}

/// The parameters of a cmdlet that picks files, before its own.
macro_rules! picking {
    ($own:literal) => {
        concat!("Path# LiteralPath|PSPath|LP Filter Include Exclude Force? Credential ", $own)
    };
}

pub fn find(name: &str) -> Option<Cmdlet> {
    let row = |piped, changes_things| {
        let conduct = if changes_things { Changes } else { Looks };
        move |model: Model, signature| Cmdlet { signature, piped, changes_things, conduct, model }
    };
    let (changes_each, reads_each) = (row(Piped::AsPath, true), row(Piped::AsPath, false));
    let (changes, reads) = (row(Piped::Whole, true), row(Piped::Whole, false));
    Some(match name {
        "remove-item" => changes_each(remove::remove_item, picking!("Recurse? ~Stream ~DeleteKey?")),
        "clear-content" => changes_each(remove::clear_content, picking!("~Stream")),

        "get-childitem" => reads_each(
            listing::get_child_item,
            "Path# Filter# LiteralPath|PSPath|LP Include Exclude Force? Recurse|s|r? Depth Name? ~Attributes \
             ~FollowSymlink? ~Directory|ad? ~File|af? ~Hidden|ah|h? ~ReadOnly|ar? ~System|as?",
        ),
        "get-item" => reads_each(listing::get_item, picking!("~Stream")),
        "test-path" => {
            reads_each(location::test_path, picking!("PathType|Type IsValid? ~OlderThan ~NewerThan"))
        }
        "resolve-path" => reads_each(location::resolve_path, picking!("Relative? RelativeBasePath")),
        "convert-path" => reads_each(location::convert_path, picking!("")),
        "join-path" => reads_each(
            location::join_path,
            "Path|PSPath# ChildPath# AdditionalChildPath* Resolve? Credential",
        ),
        "split-path" => reads_each(
            location::split_path,
            "Path# LiteralPath|PSPath|LP Parent? Leaf? LeafBase? Extension? Qualifier? NoQualifier? Resolve? IsAbsolute? Credential",
        ),
        "set-location" => {
            reads_each(location::set_location, "Path# LiteralPath|PSPath|LP PassThru? StackName")
        }
        "push-location" => {
            reads_each(location::push_location, "Path# LiteralPath|PSPath|LP PassThru? StackName")
        }
        "pop-location" => reads(location::pop_location, "PassThru? StackName"),
        "get-location" => reads(location::get_location, "PSProvider PSDrive Stack? StackName"),
        "cd.." => reads(location::go_up, ""),
        r"cd\" => reads(location::go_to_root, ""),

        "new-item" => changes(items::new_item, "Path# Name ItemType|Type Value|Target Force? Credential"),
        "mkdir" => changes(items::mkdir, "Path# Name Value Force? Credential"),
        "new-temporaryfile" => changes(items::new_temporary_file, ""),
        "move-item" => changes_each(items::move_item, picking!("Destination# PassThru?")),
        "copy-item" => changes_each(
            items::copy_item,
            picking!("Destination# PassThru? Recurse? Container? ~FromSession ~ToSession"),
        ),
        "rename-item" => changes_each(
            items::rename_item,
            "Path# NewName# LiteralPath|PSPath|LP Force? PassThru? Credential",
        ),

        "get-content" => reads_each(
            content::get_content,
            picking!(
                "TotalCount|First|Head Tail|Last ReadCount ~Raw? ~Encoding ~Delimiter ~Wait? ~AsByteStream? ~Stream"
            ),
        ),
        "set-content" => changes(
            content::set_content,
            picking!("Value# PassThru? ~Encoding ~NoNewline? ~AsByteStream? ~Stream"),
        ),
        "add-content" => changes(
            content::add_content,
            picking!("Value# PassThru? ~Encoding ~NoNewline? ~AsByteStream? ~Stream"),
        ),
        "out-file" => changes(
            content::out_file,
            "Path|FilePath# Encoding# LiteralPath|PSPath|LP InputObject Append? Force? NoClobber|NoOverwrite? NoNewline? Width",
        ),
        "tee-object" => reads(
            content::tee_object,
            "Path|FilePath# LiteralPath|PSPath|LP InputObject Append? Encoding Variable",
        ).does(Changes),
        "export-csv" | "export-clixml" => changes(
            content::export,
            "Path# LiteralPath|PSPath|LP Append? NoClobber|NoOverwrite? NoTypeInformation|NTI? IncludeTypeInformation|ITI? \
             UseCulture? NoHeader? Force? ...",
        ),
        "compress-archive" => changes(
            archives::compress_archive,
            "Path# DestinationPath# LiteralPath|PSPath CompressionLevel Update? Force? PassThru?",
        ),
        "expand-archive" => changes_each(
            archives::expand_archive,
            "Path# DestinationPath# LiteralPath|PSPath Force? PassThru?",
        ),
        "out-string" => reads(content::out_string, "InputObject Stream? Width NoNewline?"),
        "select-string" => reads(
            content::select_string,
            "Pattern# Path# LiteralPath|PSPath|LP InputObject Quiet? Raw? List? SimpleMatch? CaseSensitive? NotMatch? \
             AllMatches? NoEmphasis? ...",
        ),

        "write-output" => reads(objects::write_output, "InputObject* NoEnumerate? ..."),
        "foreach-object" => reads(
            objects::foreach_object,
            "Process|MemberName# RemainingScripts|ArgumentList|Args* Begin End InputObject Parallel ThrottleLimit \
             TimeoutSeconds AsJob? UseNewRunspace?",
        ),
        "where-object" => reads(
            objects::where_object,
            "FilterScript|Property# Value# InputObject Not? Is? IsNot? EQ|IEQ? CEQ? NE|INE? CNE? GT|IGT? CGT? \
             LT|ILT? CLT? GE|IGE? CGE? LE|ILE? CLE? Like|ILike? CLike? NotLike|INotLike? CNotLike? Match|IMatch? \
             CMatch? NotMatch|INotMatch? CNotMatch? Contains|IContains? CContains? NotContains|INotContains? \
             CNotContains? In|IIn? CIn? NotIn|INotIn? CNotIn?",
        ),
        "select-object" => reads(
            objects::select_object,
            "Property# ExpandProperty ExcludeProperty InputObject First Last Skip SkipLast Index SkipIndex Unique? Wait? CaseInsensitive?",
        ),
        "sort-object" => reads(
            objects::sort_object,
            "Property# InputObject Descending? Unique? Top Bottom Stable? CaseSensitive? Culture",
        ),
        "get-unique" => reads(objects::get_unique, "InputObject AsString? OnType? CaseInsensitive?"),
        "group-object" => reads(
            objects::group_object,
            "Property# InputObject NoElement? CaseSensitive? AsHashTable|AHT? AsString? Culture",
        ),
        "measure-object" => reads(
            objects::measure_object,
            "Property# InputObject Sum? Average? Maximum? Minimum? StandardDeviation? AllStats? Line? Word? \
             Character? IgnoreWhiteSpace?",
        ),
        "add-member" => reads(objects::add_member, "InputObject PassThru? Force? Value TypeName ...").does(Unknown),
        "new-object" => reads(objects::new_object, "TypeName# ArgumentList|Args# Property ComObject Strict?").does(Unknown),

        "invoke-expression" => reads(session::invoke_expression, "Command#"),
        "invoke-command" => reads(
            session::invoke_command,
            "ScriptBlock|Command# ArgumentList|Args InputObject NoNewScope? ComputerName|Cn Session HostName VMName ContainerId ...",
        ).does(Unknown),
        "start-job" | "start-threadjob" => {
            reads(session::start_job, "ScriptBlock|Command# FilePath ArgumentList|Args WorkingDirectory ...").does(Unknown)
        }
        "measure-command" => reads(session::measure_command, "Expression# InputObject"),
        "start-process" => changes(
            session::start_process,
            "FilePath|Path|PSPath# ArgumentList|Args# WorkingDirectory Wait? NoNewWindow|nnw? PassThru? UseNewEnvironment? \
             LoadUserProfile|Lup? Verb RedirectStandardOutput|RSO RedirectStandardError|RSE ...",
        ).does(Unknown),
        "import-module" => {
            reads(session::import_module, "Name# Force? Global? PassThru? DisableNameChecking? ...").does(Unknown)
        }
        "get-command" => reads(session::get_command, "Name# Verb ..."),
        "set-alias" | "new-alias" => {
            changes(session::set_alias, "Name# Value# Scope Force? PassThru? Option Description").does(Unknown)
        }
        "set-variable" | "new-variable" => changes(
            session::set_variable,
            "Name# Value# Scope Force? PassThru? Option Description Visibility Include Exclude Append?",
        ).does(Looks),
        "get-variable" => reads(session::get_variable, "Name# ValueOnly? Scope Include Exclude"),
        "remove-variable" | "clear-variable" => {
            changes(session::remove_variable, "Name# Scope Force? PassThru? Include Exclude").does(Looks)
        }
        "set-item" => changes(session::set_item, picking!("Value# PassThru? Options")),
        "new-psdrive" => {
            changes(session::new_drive, "Name# PSProvider# Root# Persist? Scope Description Credential").does(Unknown)
        }
        "get-date" => reads(session::get_date, "Date# Format UFormat AsUTC? DisplayHint ..."),
        "get-random" => reads(session::get_random, "Maximum# Minimum InputObject Count SetSeed Shuffle?"),
        "new-guid" => reads(session::new_guid, "InputObject# Empty?"),
        "start-sleep" => reads(session::start_sleep, "..."),
        "set-strictmode" => reads(session::nothing, "Version|v ..."),
        "set-executionpolicy" | "export-modulemember" => reads(session::nothing, "...").does(Unknown),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    /// They need real PowerShell. `scripts/powershell-check` installs it and runs them.
    mod real {
        use super::super::find;
        use crate::eval::powershell::binder::{Signature, Takes};

        /// Prints `cmdlet parameter is-a-switch` for each name and alias.
        const LISTING: &str = "foreach ($cmdlet in Get-Command -Module Microsoft.PowerShell.* -Type Cmdlet) { \
            foreach ($p in (Get-Command $cmdlet.Name).Parameters.Values) { \
            foreach ($name in @($p.Name) + $p.Aliases) { $cmdlet.Name, $name, $p.SwitchParameter -join ' ' } } }";

        /// A call that the binder refuses, or whose switch swallows a path, would count as deleting nothing.
        #[test]
        #[ignore = "needs PowerShell"]
        fn every_real_parameter_is_bound() {
            let listed = std::process::Command::new("pwsh")
                .args(["-NoProfile", "-Command", LISTING])
                .output()
                .unwrap();
            let lines = String::from_utf8(listed.stdout).unwrap();
            assert!(lines.contains("Remove-Item Recurse True"));
            let is_wrong = |line: &&str| {
                let [cmdlet, parameter, is_switch] = line.split(' ').collect::<Vec<_>>()[..] else {
                    return true;
                };
                let Some(cmdlet) = find(&cmdlet.to_lowercase()) else { return false };
                let signature = Signature::read(cmdlet.signature);
                match signature.find(parameter) {
                    Some((_, takes)) => (takes == Takes::Nothing) != (is_switch == "True"),
                    None => !signature.is_loose,
                }
            };
            assert_eq!(lines.lines().filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
        }
    }
}
