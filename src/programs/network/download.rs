//! The files that `curl`, `wget` and `scp` write.

use crate::effect::{Conduct, Status};
use crate::machine::Process;
use crate::programs::file_use::output;
use crate::programs::options::Syntax;
use crate::programs::registry::Call;
use crate::world::mark::Marked;

pub const CURL: Syntax = Syntax::new(
    "AbcCdDeEFHKmoPQrtTuUwxXyYz",
    &[
        "output",
        "output-dir",
        "data",
        "header",
        "request",
        "user",
        "data-raw",
        "data-binary",
        "dump-header",
        "cookie",
        "cookie-jar",
        "continue-at",
        "referer",
        "proxy",
        "trace",
        "trace-ascii",
        "stderr",
        "connect-timeout",
        "data-urlencode",
        "form",
        "json",
        "max-time",
        "retry",
        "upload-file",
        "user-agent",
        "write-out",
    ],
)
.abbreviated(&["head", "remote-name"]);

pub const WGET: Syntax = Syntax {
    attached: "n",
    ..Syntax::new(
        "OoaiPtTUeARlwQBDIX",
        &["output-document", "output-file", "directory-prefix", "header", "post-data", "post-file"],
    )
    .abbreviated(&[])
};

pub fn curl(process: &mut Process, call: &Call) {
    if is_web_request(process, call.arguments) {
        return;
    }
    let logs = [("D", "dump-header"), ("", "trace"), ("", "trace-ascii"), ("", "stderr")];
    for (letter, long) in logs {
        call.values(letter, long).for_each(|path| output::replace(process, path));
    }
    for jar in call.values("c", "cookie-jar").filter(|path| *path != "-") {
        // The jar is written anew by every request of a session.
        process.maybe(|process| process.edit(jar));
    }
    if call.has("", "no-clobber") || call.has("", "skip-existing") || call.has("C", "continue-at") {
        return;
    }
    let by_url = call.has("O", "remote-name") || call.has("", "remote-name-all");
    let named = call.operands.iter().filter(|_| by_url).filter_map(|url| last_name(url));
    for name in call.values("o", "output").filter(|name| *name != "-").chain(named) {
        // With `page[1-5].html` or `#1`, it makes up the names.
        if name.contains(['#', '[', '{']) {
            process.may_lose_unseen();
        }
        output::replace(process, &inside(call.value("", "output-dir"), name));
    }
}

/// Unless it is told otherwise, it leaves a file that is there alone, and numbers the new one.
pub fn wget(process: &mut Process, call: &Call) {
    if is_web_request(process, call.arguments) {
        return;
    }
    call.values("o", "output-file").for_each(|path| output::replace(process, path));
    if call.values("n", "").any(|rest| rest == "c") || call.has("", "no-clobber") || call.has("c", "continue")
    {
        return;
    }
    if let Some(path) = call.value("O", "output-document") {
        output::replace(process, path);
    } else if call.has("rmpx", "recursive") || call.has("", "mirror") || call.has("", "page-requisites") {
        process.may_lose_unseen();
    } else if call.has("N", "timestamping") {
        for name in call.operands.iter().filter_map(|url| last_name(url)) {
            output::replace(process, &inside(call.value("P", "directory-prefix"), name));
        }
    }
}

/// In Windows PowerShell, `curl` and `wget` are names of `Invoke-WebRequest`.
fn is_web_request(process: &mut Process, arguments: &[String]) -> bool {
    let file = arguments.iter().skip_while(|word| !word.eq_ignore_ascii_case("-OutFile")).nth(1);
    file.inspect(|path| output::replace(process, path)).is_some()
}

pub fn scp(process: &mut Process, call: &Call) {
    process.does(if call.operands.last().is_some_and(|path| is_remote(path)) {
        Conduct::Sends
    } else {
        Conduct::Changes
    });
    if let Some((destination, sources)) = call.operands.split_last().filter(|(last, _)| !is_remote(last)) {
        sources.iter().for_each(|source| fetch(process, source, destination));
    }
}

/// `host:path`, as opposed to `C:\path` or `./a:b`.
pub fn is_remote(path: &str) -> bool {
    path.split_once(':').is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'))
}

/// Copies something that cannot be seen, and may be a folder, to a path here or into the folder there.
pub fn fetch(process: &mut Process, source: &str, destination: &str) {
    let name = source.rsplit(['/', ':']).next().unwrap_or_default();
    let is_folder = process.is_folder(destination);
    if is_folder.may_fail() && process.exists(destination).may_succeed() {
        output::replace(process, destination);
    }
    if !is_folder.may_succeed() {
        return;
    }
    let path = inside(Some(destination), name);
    if name.contains(['*', '?', '{']) || process.is_folder(&path) == Status::Success {
        process.may_lose_unseen();
    } else if process.exists(&path).may_succeed() {
        output::replace(process, &path);
    }
}

fn inside(folder: Option<&str>, name: &str) -> String {
    folder.map_or_else(|| name.to_owned(), |folder| format!("{folder}/{name}"))
}

fn last_name(url: &str) -> Option<&str> {
    let path = url.split(['?', '#']).next()?;
    match path.split_once("://").map_or(path, |(_, rest)| rest).rsplit_once('/') {
        Some((_, name)) => Some(name).filter(|name| !name.is_empty()),
        None => url.unknown().map(|_| url),
    }
}
