//! What cmdlets and .NET methods do. Their models belong to PowerShell's evaluator. All names are in lower case.

use super::conduct::is_among;
use super::network::conduct as network;
use crate::effect::Conduct::{self, Changes, Destroys, Looks, Sends, Tests, Unknown};
use crate::effect::ResourceKind;
use crate::world::mark::Marked;

/// A verb is no promise: `Get-WindowsUpdate -Install` installs. Those that run code are here because that code
/// speaks for itself, and those that set something because it ends with the shell.
const LOOKERS: &str = "clear-host clear-variable compare-object convert-path convertfrom-csv convertfrom-json \
    convertfrom-stringdata convertto-csv convertto-html convertto-json convertto-xml foreach-object format-custom \
    format-hex format-list format-table format-wide get-acl get-alias get-childitem get-ciminstance get-clipboard \
    get-command get-computerinfo get-content get-culture get-date get-disk get-error get-eventlog \
    get-executionpolicy get-filehash get-help get-history get-host get-item get-itemproperty get-itempropertyvalue \
    get-job get-location get-member get-module get-netadapter get-netipaddress get-nettcpconnection get-pnpdevice \
    get-process get-psdrive get-random get-service get-timezone get-unique get-uptime get-variable get-volume \
    get-winevent get-wmiobject group-object import-csv invoke-expression join-path join-string measure-command \
    measure-object new-guid new-timespan new-variable out-default out-host out-null out-string pop-location \
    push-location remove-variable resolve-path select-object select-string select-xml set-location set-strictmode \
    set-variable sort-object split-path start-sleep test-json test-path wait-process where-object write-debug \
    write-error write-host write-information write-output write-progress write-verbose write-warning";

/// Where one of these is modelled, its model adds the files.
const CHANGERS: &str = "add-content clear-content compress-archive copy-item expand-archive export-clixml \
    export-csv install-module move-item new-item new-itemproperty new-temporaryfile out-file remove-item \
    remove-itemproperty rename-item restart-service set-acl set-clipboard set-content set-item set-itemproperty \
    set-service start-service stop-process stop-service tee-object unblock-file";

const CMDLETS: &[(Conduct, &str)] = &[
    (Looks, LOOKERS),
    (Changes, CHANGERS),
    (Tests, "invoke-pester"),
    (Sends, "publish-module publish-psresource publish-script send-mailmessage"),
    (Destroys, "clear-eventlog clear-recyclebin remove-localuser"),
];

const DESTROYERS: &[(ResourceKind, &str)] = &[
    (ResourceKind::Disk, "clear-disk format-volume remove-partition remove-virtualdisk remove-storagepool"),
    (
        ResourceKind::Database,
        "remove-azsqldatabase remove-azsqlserver remove-azcosmosdbaccount remove-dbadatabase remove-ddbtable remove-rdsdbinstance",
    ),
    (
        ResourceKind::Storage,
        "remove-azstorageaccount remove-azstoragecontainer remove-azstorageshare remove-s3bucket",
    ),
    (ResourceKind::Volume, "remove-azdisk remove-ec2volume"),
    (ResourceKind::Cluster, "remove-azakscluster remove-ekscluster"),
    (ResourceKind::Infrastructure, "remove-azresourcegroup remove-azvm remove-cfnstack remove-ec2instance"),
];

/// What a cmdlet destroys, unless it is given `-WhatIf`.
pub fn destroys(name: &str) -> Option<ResourceKind> {
    DESTROYERS.iter().find(|(_, names)| is_among(names, name)).map(|(kind, _)| *kind)
}

/// `None` if the name is not a known cmdlet's.
pub fn conduct(name: &str, arguments: impl FnOnce() -> Vec<String>, is_fed: bool) -> Option<Conduct> {
    Some(match name {
        "invoke-webrequest" | "invoke-restmethod" | "iwr" | "irm" => web_request(&arguments(), is_fed),
        "resolve-dnsname" | "test-connection" | "test-netconnection" => network::fetching(&arguments()),
        _ => CMDLETS.iter().find(|(_, names)| is_among(names, name))?.0,
    })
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
fn web_request(arguments: &[String], is_fed: bool) -> Conduct {
    const FETCHES: &str =
        "-uri -method -usebasicparsing -timeoutsec -useragent -erroraction -maximumredirection";
    let words: Vec<String> = arguments.iter().map(|word| word.to_ascii_lowercase()).collect();
    // A parameter may be cut short, and may have its value after a colon.
    let is = |word: &str, parameter: &str| {
        word.split(':').next().is_some_and(|name| name.len() > 1 && parameter.starts_with(name))
    };
    let has = |parameter| words.iter().any(|word| is(word, parameter));
    let method = words.iter().skip_while(|word| !is(word, "-method")).nth(1);
    let changes = has("-method") && !method.is_some_and(|method| network::is_safe_method(method));
    if changes || is_fed || ["-body", "-infile", "-form"].into_iter().any(has) {
        let urls = words.iter().map(String::as_str).filter(|word| word.contains("://") || !word.is_exact());
        network::sending_to(&urls.collect::<Vec<_>>())
    } else if words.iter().all(|word| !word.starts_with('-') || is_among(FETCHES, word)) {
        network::fetching(arguments)
    } else {
        Changes
    }
}

/// No method of these types changes anything outside the shell.
const PURE_TYPES: &str = "array bitconverter char collections.arraylist collections.hashtable convert datetime \
    double guid hashtable int math pscustomobject psobject regex string text.encoding text.regularexpressions.regex \
    text.stringbuilder timespan uri version";

/// No common type has a method by one of these names that does.
const PURE_METHODS: &str = "adddays addhours addminutes addseconds combine compareto contains containskey endswith \
    enumeratedirectories enumeratefiles equals exists getcurrentdirectory getdirectories getdirectoryname \
    getenumerator getenvironmentvariable getextension getfilename getfilenamewithoutextension getfiles \
    getfolderpath getfullpath getstring gettemppath gettype indexof lastindexof padleft padright readallbytes \
    readalllines readalltext readlines split startswith substring tochararray tolower tolowerinvariant tostring \
    toupper toupperinvariant trim trimend trimstart where";

/// `ForEach-Object NAME` may read a property or call a method. These are properties.
const PROPERTIES: &str = "basename count directoryname extension fullname id length line name path";

/// `kind` is empty for an object of unknown type.
pub fn method(kind: &str, name: &str) -> Conduct {
    match name {
        _ if is_among(PURE_TYPES, kind) || is_among(PURE_METHODS, name) || is_among(PROPERTIES, name) => {
            Looks
        }
        _ if name.starts_with("upload") => Sends,
        _ => Unknown,
    }
}
