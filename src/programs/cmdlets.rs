//! The cmdlets of which only what they do is known. Those with a model are in PowerShell's evaluator
//! (`eval/powershell/cmdlets/table.rs`), since they take and give objects. All names are in lower case.

use super::conduct::Rule::By;
use super::network::conduct as network;
use super::options::is_among;
use super::registry::{Call, Program, program};
use crate::effect::Conduct::{self, Changes, Destroys, Sends, Tests};
use crate::effect::ResourceKind::{self, Cluster, Database, Disk, Infrastructure, Storage, Volume};
use crate::machine::Process;
use crate::world::mark::Marked;

pub(super) const ROWS: &[Program] = &[
    program(LOOKERS).inert(),
    program(CHANGERS).does(Changes),
    program("invoke-pester").does(Tests),
    program("invoke-webrequest invoke-restmethod iwr irm").does_by(By(web_request)),
    program("resolve-dnsname test-connection test-netconnection").does_by(By(|_, call| network::fetching(call.arguments))),
    program("publish-module publish-psresource publish-script send-mailmessage").does(Sends),
    program("clear-eventlog clear-recyclebin remove-localuser").does(Destroys),
    program("clear-disk format-volume remove-partition remove-virtualdisk remove-storagepool")
        .does_by(By(|process, call| destroy(process, call, Disk))),
    program("remove-azsqldatabase remove-azsqlserver remove-azcosmosdbaccount remove-dbadatabase remove-ddbtable remove-rdsdbinstance")
        .does_by(By(|process, call| destroy(process, call, Database))),
    program("remove-azstorageaccount remove-azstoragecontainer remove-azstorageshare remove-s3bucket")
        .does_by(By(|process, call| destroy(process, call, Storage))),
    program("remove-azdisk remove-ec2volume").does_by(By(|process, call| destroy(process, call, Volume))),
    program("remove-azakscluster remove-ekscluster").does_by(By(|process, call| destroy(process, call, Cluster))),
    program("remove-azresourcegroup remove-azvm remove-cfnstack remove-ec2instance")
        .does_by(By(|process, call| destroy(process, call, Infrastructure))),
];

/// A verb is no promise: `Get-WindowsUpdate -Install` installs.
const LOOKERS: &str = "clear-host compare-object convertfrom-csv convertfrom-json convertfrom-stringdata \
    convertto-csv convertto-html convertto-json convertto-xml format-custom format-hex format-list format-table \
    format-wide get-acl get-alias get-ciminstance get-clipboard get-computerinfo get-culture get-disk get-error \
    get-eventlog get-executionpolicy get-filehash get-help get-history get-host get-itemproperty \
    get-itempropertyvalue get-job get-member get-module get-netadapter get-netipaddress get-nettcpconnection \
    get-pnpdevice get-process get-psdrive get-service get-timezone get-uptime get-volume get-winevent \
    get-wmiobject import-csv join-string new-timespan out-default out-host out-null select-xml test-json \
    wait-process write-debug write-error write-host write-information write-progress write-verbose write-warning";

const CHANGERS: &str = "install-module new-itemproperty remove-itemproperty restart-service set-acl set-clipboard \
    set-itemproperty set-service start-service stop-process stop-service unblock-file";

fn destroy(process: &Process, call: &Call, kind: ResourceKind) -> Conduct {
    if call.arguments.iter().any(|word| word.eq_ignore_ascii_case("-WhatIf")) {
        return Changes;
    }
    process.destroy_unnamed(kind, format!("{} {}", call.name, call.arguments.join(" ")));
    Destroys
}

/// The command line of `sqlcmd` that does what `Invoke-Sqlcmd` does with these arguments.
pub fn as_sqlcmd(arguments: &[String]) -> Vec<String> {
    let first = arguments.first().filter(|word| !word.starts_with('-')).map(|query| ["-Q", query]);
    let named = arguments.windows(2).filter_map(|pair| match pair {
        [name, query] if name.eq_ignore_ascii_case("-query") => Some(["-Q", query]),
        [name, file] if name.eq_ignore_ascii_case("-inputfile") => Some(["-i", file]),
        _ => None,
    });
    ["sqlcmd"].into_iter().chain(first.into_iter().chain(named).flatten()).map(str::to_owned).collect()
}

/// What is piped in becomes the body.
fn web_request(process: &Process, call: &Call) -> Conduct {
    const FETCHES: &str =
        "-uri -method -usebasicparsing -timeoutsec -useragent -erroraction -maximumredirection";
    let words: Vec<String> = call.arguments.iter().map(|word| word.to_ascii_lowercase()).collect();
    // A parameter may be cut short, and may have its value after a colon.
    let is = |word: &str, parameter: &str| {
        word.split(':').next().is_some_and(|name| name.len() > 1 && parameter.starts_with(name))
    };
    let has = |parameter| words.iter().any(|word| is(word, parameter));
    let method = words.iter().skip_while(|word| !is(word, "-method")).nth(1);
    let changes = has("-method") && !method.is_some_and(|method| network::is_safe_method(method));
    if changes || process.context.input.is_some() || ["-body", "-infile", "-form"].into_iter().any(has) {
        let urls = words.iter().map(String::as_str).filter(|word| word.contains("://") || !word.is_exact());
        network::sending_to(&urls.collect::<Vec<_>>())
    } else if words.iter().all(|word| !word.starts_with('-') || is_among(FETCHES, word)) {
        network::fetching(call.arguments)
    } else {
        Changes
    }
}
