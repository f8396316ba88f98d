//! Tools that copy to and from buckets. The same commands also take paths on this machine.

use crate::effect::Conduct::{Changes, Destroys, Looks, Sends};
use crate::effect::ResourceKind::Storage;
use crate::effect::{Exit, Reach};
use crate::machine::Process;
use crate::programs::network::download::{self, is_remote};
use crate::programs::options::Parsed;
use crate::programs::options::Syntax;
use crate::programs::registry::{Program, program};
use crate::programs::verbs::{Tool, destroys, does, is_rehearsal, runs, tool};
use crate::world::mark::Marked;

pub const ROWS: &[Program] = &[
    program("gsutil").verbs(&GSUTIL),
    program("rclone").verbs(&RCLONE),
    program("s3cmd s5cmd mc mcli").verbs(&S3_CLIENTS),
    program("azcopy").verbs(&AZCOPY),
    program("b2").verbs(&B2),
    program("hdfs hadoop").verbs(&HADOOP),
    program("restic borg").verbs(&BACKUPS),
];

const GSUTIL: Tool = tool(
    Syntax::new("ho", &[]),
    &[
        destroys(Storage, "rb, rm -r|-R"),
        runs(remove, "rm"),
        runs(|process, arguments| sync(process, &Syntax::new("ajxy", &[]).parse(arguments), "-d"), "rsync"),
        runs(copy, "cp|mv"),
    ],
);

const RCLONE: Tool = tool(
    RCLONE_OPTIONS,
    &[
        does(Changes, "-n|--dry-run"),
        runs(purge, "purge|delete"),
        runs(|process, arguments| sync(process, &RCLONE_OPTIONS.parse(arguments), ""), "sync"),
        runs(
            |process, arguments| transfer(process, &RCLONE_OPTIONS.parse(arguments)),
            "copy|copyto|move|moveto",
        ),
        does(Looks, "ls|lsd|lsf|lsl|size|listremotes"),
    ],
);

const RCLONE_OPTIONS: Syntax = Syntax::new(
    "f",
    &[
        "backup-dir",
        "bwlimit",
        "checkers",
        "config",
        "exclude",
        "exclude-from",
        "filter",
        "filter-from",
        "include",
        "include-from",
        "log-file",
        "log-level",
        "max-age",
        "min-age",
        "stats",
        "transfers",
    ],
);

const S3_CLIENTS: Tool = tool(
    Syntax::new("c", &[]),
    &[
        does(Changes, "-n|--fake"),
        destroys(Storage, "rb, rm|del -r|--recursive, sync --delete|--delete-removed, mirror --remove"),
        does(Destroys, "rm|del"),
    ],
);

const AZCOPY: Tool =
    tool(Syntax::FLAGS, &[destroys(Storage, "rm|remove --recursive, sync --delete-destination")]);

const B2: Tool = tool(
    Syntax::FLAGS,
    &[destroys(Storage, "delete-bucket, bucket delete, rm -r|--recursive, sync --delete")],
);

const HADOOP: Tool = tool(
    Syntax::FLAGS.single_dash(),
    &[destroys(Storage, "dfs|fs --rm -r|-R --skipTrash, namenode --format")],
);

/// Pruning by a policy is routine.
const BACKUPS: Tool = tool(
    Syntax::new("r", &["repo"]),
    &[destroys(Storage, "forget --unsafe-allow-remove-all, delete !--cache-only|-n, repo-delete")],
);

const OPTIONS: Syntax = Syntax::new(
    "",
    &[
        "acl",
        "cache-control",
        "content-type",
        "endpoint-url",
        "exclude",
        "include",
        "profile",
        "project",
        "region",
        "sse",
        "storage-class",
    ],
);

/// One object, unless its name has a wildcard.
pub fn remove(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = OPTIONS.parse(arguments);
    process.does(if is_rehearsal(&parsed) { Changes } else { Destroys });
    for pattern in parsed.operands.iter().filter(|name| name.contains('*') && !is_rehearsal(&parsed)) {
        process.destroy(Storage, *pattern);
    }
    process.opaque("the bucket", arguments)
}

fn purge(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = RCLONE_OPTIONS.parse(arguments);
    process.does(Changes);
    if let Some(place) = parsed.operands.first().filter(|_| !is_rehearsal(&parsed)) {
        empty(process, place);
    }
    process.opaque("rclone", arguments)
}

/// Which of the files there would stay is not known, so all may go.
fn empty(process: &mut Process, place: &str) {
    if is_remote(place) || place.unknown().is_some() {
        process.destroy(Storage, place);
    } else {
        process.maybe(|process| process.delete(&format!("{place}/"), Reach::Tree));
    }
}

pub fn copy(process: &mut Process, arguments: &[String]) -> Exit {
    transfer(process, &OPTIONS.parse(arguments))
}

fn transfer(process: &mut Process, parsed: &Parsed) -> Exit {
    process.does(Changes);
    match parsed.operands[..] {
        _ if is_rehearsal(parsed) => {}
        [_, .., destination] if is_remote(destination) => process.does(Sends),
        [source, .., destination] if destination != "-" => download::fetch(process, source, destination),
        _ => {}
    }
    process.opaque("the bucket", &[])
}

/// `aws s3 sync` and `gcloud storage rsync`.
pub fn cloud_sync(process: &mut Process, arguments: &[String]) -> Exit {
    sync(process, &OPTIONS.parse(arguments), "--delete --delete-unmatched-destination-objects")
}

/// With one of `deleting`, or always if that is empty, it removes what the source does not have.
fn sync(process: &mut Process, parsed: &Parsed, deleting: &str) -> Exit {
    let is_held_back = is_rehearsal(parsed) || parsed.has_any("-n --backup-dir");
    match parsed.operands[..] {
        _ if is_held_back => process.does(Changes),
        [_, destination, ..] => {
            process.does(if is_remote(destination) { Sends } else { Changes });
            if deleting.is_empty() || parsed.has_any(deleting) {
                empty(process, destination);
            } else if !is_remote(destination) {
                process.may_lose_unseen();
            }
        }
        _ => {}
    }
    process.opaque("the bucket", &[])
}
