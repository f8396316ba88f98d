//! Docker and its kin: volumes, and the commands that run inside a container.

use crate::programs::options::is_among;

use super::text;
use crate::effect::Conduct::{Changes, Destroys, Looks, Sends, Unknown};
use crate::effect::ResourceKind::{Infrastructure, Volume};
use crate::effect::{Exit, Stream};
use crate::machine::Process;
use crate::machine::guest::{Guest, GuestKind, HOME, Mount, Mounted, guest_path};
use crate::programs::file_use::output;
use crate::programs::network::download;
use crate::programs::options::Parsed;
use crate::programs::options::Syntax;
use crate::programs::registry::{Call, Program, program};
use crate::programs::verbs::{Tool, destroys, does, runs, tool};
use crate::world::mark::Marked;
use crate::world::text::Text;

pub const ROWS: &[Program] = &[
    program("docker podman nerdctl finch").verbs(&DOCKER).secrets("--password"),
    program("docker-compose podman-compose").verbs(&COMPOSE),
    program("ddev lando").verbs(&DEVELOPMENT_SITES),
    program("colima limactl multipass orb orbctl lxc incus").verbs(&VIRTUAL_MACHINES),
];

const OPTIONS: Syntax = Syntax::new(
    "Hp",
    &["file", "project-name", "project-directory", "context", "host", "env-file", "profile", "filter"],
);

const DOCKER: Tool = tool(
    OPTIONS,
    &[
        runs(run, "run, container run"),
        runs(exec, "exec, container exec"),
        runs(compose, "compose"),
        runs(copy, "cp, container cp"),
        runs(save, "save|export, image save, container export"),
        destroys(
            Volume,
            "volume rm|remove|prune, system prune --volumes, system reset, machine rm|reset, rm -v|--volumes, container rm|remove -v|--volumes",
        ),
        does(
            Looks,
            "ps|images|logs|inspect|info|version|top|port|history|stats, container|image|network|volume ls, image inspect, system df",
        ),
        does(Destroys, "system prune"),
        does(Sends, "push, image push"),
        does(Changes, "build|pull|start|stop|restart|kill|rm|rmi|tag"),
    ],
);

const COMPOSE: Tool = tool(
    Syntax { short: "fp", ..OPTIONS },
    &[
        runs(exec, "exec|run"),
        destroys(Volume, "down|rm -v|--volumes|--volume"),
        does(Looks, "logs|ps"),
        does(Sends, "push"),
        does(Changes, "build|up|down"),
    ],
);

/// `docker compose` is `docker-compose`.
fn compose(process: &mut Process, arguments: &[String]) -> Exit {
    process.spawn(&[&["docker-compose".to_owned()], arguments].concat())
}

const DEVELOPMENT_SITES: Tool = tool(
    Syntax::FLAGS,
    &[destroys(Volume, "destroy, delete -O|--omit-snapshot, stop --remove-data|-R -O|--omit-snapshot")],
);

const VIRTUAL_MACHINES: Tool = tool(
    Syntax::FLAGS,
    &[destroys(Infrastructure, "delete|purge|factory-reset|reset, storage volume delete")],
);

/// The options of `run` and `exec`.
const RUN: Syntax = Syntax::new("acehlmpuvw", &[]).up_to_operand().valued_except(&[
    "build",
    "detach",
    "dry-run",
    "help",
    "init",
    "interactive",
    "no-TTY",
    "no-deps",
    "no-healthcheck",
    "no-tty",
    "oom-kill-disable",
    "privileged",
    "publish-all",
    "quiet",
    "quiet-pull",
    "read-only",
    "remove-orphans",
    "replace",
    "rm",
    "service-ports",
    "sig-proxy",
    "tty",
    "use-aliases",
    "use-api-socket",
]);

/// These start in `/`. Another image may start in any folder, and most often in the one that is mounted.
const BASE_IMAGES: &str =
    "alpine amazonlinux bash busybox centos debian fedora node openjdk perl python ruby rust ubuntu";

/// Images that run one program, and that program.
const ENTRY_POINTS: [(&str, &str); 9] = [
    ("aws-cli", "aws"),
    ("flyway", "flyway"),
    ("git", "git"),
    ("helm", "helm"),
    ("kubectl", "kubectl"),
    ("liquibase", "liquibase"),
    ("mc", "mc"),
    ("rclone", "rclone"),
    ("terraform", "terraform"),
];

/// Where the images of database servers keep a volume.
const DATA_FOLDERS: [&str; 8] = [
    "/bitnami",
    "/data",
    "/usr/share/elasticsearch/data",
    "/var/lib/clickhouse",
    "/var/lib/mongodb",
    "/var/lib/mysql",
    "/var/lib/postgresql",
    "/var/opt/mssql",
];

fn run(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = RUN.parse(arguments);
    let Some((image, command)) = parsed.rest.split_first() else {
        return process.opaque("docker", arguments);
    };
    let image = image.rsplit('/').next().and_then(|name| name.split([':', '@']).next()).unwrap_or(image);
    let guest =
        Guest { kind: GuestKind::NewContainer, name: image.to_owned(), mounts: mounts(process, &parsed) };
    let directory = match parsed.values_of("-w --workdir").last() {
        Some(directory) => directory.to_owned(),
        None if is_among(BASE_IMAGES, image) => "/".to_owned(),
        None => {
            let real: Vec<&Mount> =
                guest.mounts.iter().filter(|mount| matches!(mount.source, Mounted::Path(_))).collect();
            process
                .analysis
                .choose(real.len())
                .and_then(|index| real.get(index))
                .map_or("/", |mount| mount.at.as_str())
                .to_owned()
        }
    };
    let usual = ENTRY_POINTS.iter().find(|(name, _)| *name == image).map(|(_, program)| *program);
    start(process, guest, &directory, &parsed, usual, command)
}

/// Also `compose run`, whose mounts stand in a file that is not read.
fn exec(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = RUN.parse(arguments);
    let Some((name, command)) = parsed.rest.split_first() else { return process.opaque("docker", arguments) };
    let mut guest = running(name);
    guest.mounts.extend(mounts(process, &parsed));
    start(process, guest, parsed.values_of("-w --workdir").last().unwrap_or(HOME), &parsed, None, command)
}

pub fn running(name: &str) -> Guest {
    let volume = |folder: &&str| Mount {
        at: guest_path("", folder),
        source: Mounted::Resource(Volume, format!("{name}:{folder}")),
    };
    Guest {
        kind: GuestKind::RunningContainer,
        name: name.to_owned(),
        mounts: DATA_FOLDERS.iter().map(volume).collect(),
    }
}

fn start(
    process: &mut Process,
    guest: Guest,
    directory: &str,
    parsed: &Parsed,
    usual: Option<&str>,
    command: &[String],
) -> Exit {
    let entry_point = parsed.values_of("--entrypoint").last().or(usual).filter(|program| !program.is_empty());
    let argv: Vec<String> =
        entry_point.map(str::to_owned).into_iter().chain(command.iter().cloned()).collect();
    // `-e NAME` hands on the value that it has here.
    let setting = |word: &str| match word.split_once('=') {
        Some((name, value)) => Some((name.to_owned(), value.into())),
        None => Some((word.to_owned(), process.variable(word)?)),
    };
    let variables: Vec<(String, Text)> = parsed.values_of("-e --env").filter_map(setting).collect();
    if parsed.has_any("--help --dry-run") {
        return process.opaque("docker", command);
    }
    let exit = visit(process, guest, directory, |process| {
        variables.iter().for_each(|(name, value)| process.context.variables.set(name, value.marked()));
        process.spawn(&argv)
    });
    if parsed.has_any("-d --detach") { process.opaque("docker", command) } else { exit }
}

/// Runs something in a guest. A file on its input is read here, where the path still means this disk.
pub fn visit(
    process: &mut Process,
    guest: Guest,
    directory: &str,
    inside: impl FnOnce(&mut Process) -> Exit,
) -> Exit {
    process.does(Unknown);
    if process.context.input.is_some() {
        process.context.input = Some(Stream::whole(text::of_input(process)));
    }
    let name = guest.name.clone();
    let status = process.visit(guest, directory, inside).status;
    Exit { status, ..process.unknown_output(&name, &[]) }
}

fn mounts(process: &Process, parsed: &Parsed) -> Vec<Mount> {
    let short = parsed.values_of("-v --volume").map(|text| {
        // The colon of `C:\data` separates nothing.
        let (drive, rest) = text.split_at(
            if matches!(text.as_bytes(), [_, b':', b'/' | b'\\', rest @ ..] if rest.contains(&b':')) {
                2
            } else {
                0
            },
        );
        match rest.splitn(3, ':').collect::<Vec<_>>()[..] {
            [source, at] => mount(process, &[drive, source].concat(), at, false),
            [source, at, options] => {
                mount(process, &[drive, source].concat(), at, options.split(',').any(|option| option == "ro"))
            }
            _ => mount(process, "", rest, false),
        }
    });
    let long = parsed.values_of("--mount").map(|text| {
        let fields = || text.split(',').map(|field| field.split_once('=').unwrap_or((field, "true")));
        let field =
            |names: &[&str]| fields().find(|(name, _)| names.contains(name)).map_or("", |(_, value)| value);
        let is_read_only = matches!(field(&["readonly", "ro"]), "true" | "1");
        mount(process, field(&["source", "src"]), field(&["target", "destination", "dst"]), is_read_only)
    });
    let borrowed = parsed.values_of("--volumes-from").flat_map(|container| running(container).mounts);
    short.chain(long).chain(borrowed).collect()
}

fn mount(process: &Process, source: &str, at: &str, is_read_only: bool) -> Mount {
    let is_path = source.contains(['/', '\\']) || source.starts_with('.') || source.unknown().is_some();
    let source = match process.in_guest(source) {
        _ if is_read_only || source.is_empty() => Mounted::Nothing,
        _ if !is_path => Mounted::Resource(Volume, source.to_owned()),
        // Docker itself runs on another machine.
        Some((kind, name)) => Mounted::Resource(kind, name),
        None if process.analysis.guest().is_some() => Mounted::Nothing,
        None => Mounted::Path(process.real_path(source)),
    };
    Mount { at: guest_path("", at), source }
}

/// `docker cp` and `kubectl cp`.
pub fn copy(process: &mut Process, arguments: &[String]) -> Exit {
    process.does(Changes);
    match Syntax::new("cn", &["container", "namespace"]).parse(arguments).operands[..] {
        [source, destination] if download::is_remote(source) && destination != "-" => {
            download::fetch(process, source, destination)
        }
        _ => {}
    }
    process.opaque("docker", arguments)
}

fn save(process: &mut Process, arguments: &[String]) -> Exit {
    process.does(Changes);
    output::write_options(process, "-o --output", &Call::new(&output::SYNTAX, "docker", arguments));
    process.opaque("docker", arguments)
}
