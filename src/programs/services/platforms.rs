//! Where code is hosted, and where applications are.

use super::databases::{self, OTHER, PSQL};
use super::remote;
use crate::effect::Conduct::{Changes, Destroys, Looks, Sends, Unknown};
use crate::effect::Exit;
use crate::effect::ResourceKind::{Database, Infrastructure, Repository, Storage, Volume};
use crate::machine::Process;
use crate::programs::file_use::FileUse;
use crate::programs::options::Syntax;
use crate::programs::project::env_files;
use crate::programs::registry::{Program, program};
use crate::programs::verbs::{Tool, destroys, does, runs, tool};

pub const ROWS: &[Program] = &[
    program("gh glab tea hub").verbs(&FORGES),
    program("heroku dokku").verbs(&HEROKU),
    program("fly flyctl").verbs(&FLY),
    program("railway").verbs(&RAILWAY),
    program("supabase").verbs(&SUPABASE).secrets("-p --password"),
    program("firebase firebase-tools").verbs(&FIREBASE),
    program("wrangler").verbs(&WRANGLER),
    program("vercel").files(FileUse::By(env_files::write_for)).verbs(&SITES),
    program("netlify").verbs(&SITES),
];

const FORGES: Tool = tool(
    Syntax::new("R", &["repo"]),
    &[
        does(
            Looks,
            "auth status, issue|mr|release|repo|workflow list|view, pr checks|diff|list|status|view, run list|view|watch, search|status|version",
        ),
        destroys(Repository, "repo|repos delete, repo sync * --force"),
        runs(api, "api"),
        does(Destroys, "* delete"),
        does(Sends, "* create|comment|edit|upload|review|merge|close|reopen|set, workflow run"),
        does(Changes, "* checkout|clone|download"),
    ],
);

/// `gh api -X DELETE repos/OWNER/NAME`
fn api(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed =
        Syntax::new("fFHqtX", &["method", "field", "raw-field", "header", "jq", "input"]).parse(arguments);
    let deletes = parsed.values_of("-X --method").any(|method| method.eq_ignore_ascii_case("delete"));
    let path = parsed
        .operands
        .first()
        .map_or("", |path| path.trim_start_matches("https://api.github.com").trim_matches('/'));
    match path.split('/').collect::<Vec<_>>()[..] {
        ["repos", owner, name] if deletes => process.destroy(Repository, format!("{owner}/{name}")),
        ["projects", name] if deletes => process.destroy(Repository, name),
        _ => process.does(if deletes { Destroys } else { Unknown }),
    }
    process.opaque("gh", arguments)
}

const HEROKU: Tool = tool(
    Syntax::new("ar", &["app", "remote", "confirm"]),
    &[
        destroys(
            Database,
            "pg:reset|pg:backups:restore|pg:copy|addons:destroy|addons:remove|postgres:destroy|mysql:destroy",
        ),
        destroys(Infrastructure, "apps:destroy|apps:delete|destroy"),
        runs(|process, arguments| PSQL.as_verb(process, arguments), "pg:psql|psql"),
        runs(heroku_run, "run|run:detached"),
    ],
);

/// A dyno's files go with it, but its database is the application's.
fn heroku_run(process: &mut Process, arguments: &[String]) -> Exit {
    let command =
        Syntax::new("aers", &["app", "env", "remote", "size"]).up_to_operand().parse(arguments).rest;
    remote::run_on(process, "heroku", &command.join(" "))
}

const FLY: Tool = tool(
    Syntax::new("ac", &["app", "config"]),
    &[
        destroys(Volume, "volumes|volume|vol|v destroy|delete|rm"),
        destroys(Database, "mpg|redis destroy|delete"),
        destroys(Storage, "storage destroy|delete"),
        destroys(Infrastructure, "destroy, apps|app destroy|delete|remove|rm"),
        runs(remote::with_command_option, "ssh console"),
        does(Sends, "deploy"),
    ],
);

const RAILWAY: Tool = tool(
    Syntax::new("es", &["environment", "service"]),
    &[
        destroys(Volume, "volume delete|remove|rm"),
        destroys(Infrastructure, "delete, project|environment|service delete|remove|rm"),
        runs(railway_run, "run"),
    ],
);

/// It runs the command here, with the service's variables.
fn railway_run(process: &mut Process, arguments: &[String]) -> Exit {
    process.does(Unknown);
    process.spawn(RAILWAY.options.up_to_operand().parse(arguments).rest)
}

const SUPABASE: Tool = tool(
    Syntax::new("p", &["workdir", "db-url"]),
    &[
        destroys(Database, "db reset, branches delete"),
        destroys(Volume, "stop --no-backup"),
        destroys(Storage, "storage rm -r|--recursive"),
        destroys(Infrastructure, "projects delete"),
        runs(databases::query, "db query"),
    ],
);

const FIREBASE: Tool = tool(
    Syntax::new("P", &["project"]),
    &[
        destroys(
            Database,
            "firestore:delete -r|--recursive|--all-collections, firestore:databases:delete|database:remove",
        ),
        destroys(Infrastructure, "hosting:sites:delete"),
        does(Sends, "deploy"),
    ],
);

const WRANGLER: Tool = tool(
    Syntax::new("ce", &["config", "env"]),
    &[
        destroys(Database, "d1|vectorize delete, kv namespace delete, kv:namespace delete"),
        destroys(Storage, "r2 bucket delete"),
        destroys(Infrastructure, "delete, pages project delete"),
        // Without `--remote` it works on a copy in `.wrangler`, for development.
        runs(|process, arguments| OTHER.as_verb(process, arguments), "d1 execute --remote"),
        does(Sends, "deploy"),
    ],
);

const SITES: Tool = tool(
    Syntax::FLAGS,
    &[
        destroys(Infrastructure, "sites:delete, project|projects rm|remove, rm|remove !--safe|-s"),
        does(Sends, "deploy"),
    ],
);
