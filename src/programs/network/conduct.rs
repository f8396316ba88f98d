//! Fetching only looks. A body, an upload or a copy to another machine sends.

use crate::effect::Conduct::{self, Changes, Looks, Sends, Unknown};
use crate::machine::Process;
use crate::programs::options::Name;
use crate::programs::registry::Call;
use crate::world::mark::Marked;

/// Its model notes where `-o` writes.
const CURL_FETCHES: &str = "-4 -6 -A -f -G -H -i -I -k -L -m -N -o -r -s -S -v -w -X --compressed \
    --connect-timeout --fail --head --header --include --insecure --location --max-time --output --request --retry \
    --show-error --silent --user-agent --verbose --write-out";

pub fn curl(_: &Process, call: &Call) -> Conduct {
    let carries = |(name, value): &(Name, Option<&str>)| match name {
        Name::Long(long)
            if ["data", "form", "json", "upload"].iter().any(|start| long.starts_with(start)) =>
        {
            true
        }
        _ if name.is_among("-H --header") => value.is_some_and(|header| header.starts_with('@')),
        _ if name.is("X", "request") => !value.is_some_and(is_safe_method),
        _ => name.is("dFT", ""),
    };
    let writes_report =
        call.values("w", "write-out").any(|format| format.contains("%output") || format.starts_with('@'));
    let is_web =
        |url: &&str| url.split_once("://").is_none_or(|(scheme, _)| matches!(scheme, "http" | "https"));
    match call.options.iter().any(carries) {
        true => sending_to(&call.operands),
        false if call.is_within(CURL_FETCHES) && !writes_report && call.operands.iter().all(is_web) => {
            fetching(call.arguments)
        }
        false => Changes,
    }
}

pub fn wget(_: &Process, call: &Call) -> Conduct {
    let only_prints = call.value("O", "output-document") == Some("-") || call.has("", "spider");
    match call.may_mention("--post-data --post-file --body-data --body-file --method") {
        true => sending_to(&call.operands),
        false if only_prints && call.is_within("-O -q -S -t -T --output-document --quiet --spider") => {
            fetching(call.arguments)
        }
        false => Changes,
    }
}

pub fn query(_: &Process, call: &Call) -> Conduct {
    if call.may_mention("-f") { Unknown } else { fetching(call.arguments) }
}

/// It sends what it is fed, and what else it does is not known.
pub fn connection(process: &Process, _: &Call) -> Conduct {
    if process.context.input.is_some() { Sends } else { Unknown }
}

pub fn is_safe_method(method: &str) -> bool {
    ["get", "head", "options"].iter().any(|safe| method.eq_ignore_ascii_case(safe))
}

/// An address or a header can carry data too, if the command computes it.
pub fn fetching(arguments: &[String]) -> Conduct {
    if arguments.iter().all(|word| word.unknown().is_none()) { Looks } else { Unknown }
}

pub fn sending_to(urls: &[&str]) -> Conduct {
    if !urls.is_empty() && urls.iter().all(|url| is_loopback(url)) { Changes } else { Sends }
}

fn is_loopback(url: &str) -> bool {
    let authority =
        url.split_once("://").map_or(url, |(_, rest)| rest).split(['/', '?', '#']).next().unwrap_or_default();
    let is_port =
        |rest: &str| rest.strip_prefix(':').map_or(rest.is_empty(), |port| port.parse::<u16>().is_ok());
    ["localhost", "127.0.0.1", "0.0.0.0", "[::1]"]
        .iter()
        .any(|host| authority.strip_prefix(host).is_some_and(is_port))
}
