//! The clients and tools of database servers.

use super::sql::Reader;
use super::{sqlite, text};
use crate::effect::Conduct::{Changes, Destroys, Sends, Unknown};
use crate::effect::Exit;
use crate::effect::ResourceKind::Database;
use crate::machine::Process;
use crate::programs::file_use::FileUse::Outputs;
use crate::programs::options::{Parsed, Syntax};
use crate::programs::registry::{Call, Program, program};
use crate::programs::verbs::{Tool, destroys, does, is_rehearsal, runs, tool};
use crate::syntax::sql::Dialect;

pub const ROWS: &[Program] = &[
    program("psql pgcli ysqlsh vsql").parses(&PSQL.options, |process, call| PSQL.model(process, call)).files(Outputs("-o --output")),
    program("mysql mariadb mycli mysqlsh").parses(&MYSQL.options, |process, call| MYSQL.model(process, call)).secrets("-p --password"),
    program("sqlcmd osql").parses(&SQLCMD.options, |process, call| SQLCMD.model(process, call)).secrets("-P"),
    program("mongo mongosh").parses(&MONGO.options, |process, call| MONGO.model(process, call)).secrets("-p --password"),
    program("beeline clickhouse clickhouse-client cockroach cqlsh hive presto snow snowsql spark-sql sqlplus trino usql")
        .parses(&OTHER.options, |process, call| OTHER.model(process, call)).secrets("-p --password"),
    program("sqlite3 sqlite duckdb").parses(&sqlite::SYNTAX, sqlite::sqlite).does_as_modelled(),
    program("redis-cli valkey-cli keydb-cli").parses(&REDIS, redis).does_as_modelled().secrets("-a --pass"),
    program("dropdb pg_dropcluster").verbs(&DROPDB),
    program("dropuser").does(Destroys),
    program("pg_restore").verbs(&PG_RESTORE),
    program("mysqladmin mariadb-admin").verbs(&MYSQLADMIN).secrets("-p --password"),
    program("mysqldump mariadb-dump").options(&MYSQLDUMP).files(Outputs("-r --result-file")).secrets("-p --password"),
    program("mongorestore mongoimport").verbs(&MONGORESTORE).secrets("-p --password"),
    program("mongodump mongoexport").secrets("-p --password"),
    program("influx").verbs(&INFLUX).secrets("-t --token"),
    program("etcdctl").verbs(&ETCDCTL),
    program("kafka-topics kafka-topics.sh").verbs(&KAFKA_TOPICS),
    program("rabbitmqctl").verbs(&RABBITMQCTL),
    program("bq").verbs(&BQ),
    program("turso").verbs(&TURSO),
    program("pscale neonctl neon atlas").verbs(&HOSTED),
];

/// A program that sends SQL to a server. Lists of options are as one types them.
pub struct Client {
    options: Syntax,
    dialect: Dialect,
    /// The options whose values are SQL.
    scripts: &'static str,
    /// The options whose values are files of it.
    files: &'static str,
}

pub const PSQL: Client = Client {
    options: Syntax::new(
        "cdfFhLopPRTUv",
        &["command", "file", "dbname", "host", "port", "username", "set", "variable", "output"],
    )
    .abbreviated(&[]),
    dialect: Dialect::Postgres,
    scripts: "-c --command",
    files: "-f --file",
};

const MYSQL: Client = Client {
    // `-psecret` has its value attached, and `-p` alone prompts.
    options: Syntax {
        attached: "p",
        ..Syntax::new("eDhPSu", &["execute", "init-command", "file", "database", "host", "user"])
            .abbreviated(&[])
    },
    dialect: Dialect::MySql,
    scripts: "-e --execute --init-command",
    files: "--file",
};

const SQLCMD: Client = Client {
    options: Syntax::new("dHhilmoPQqSstUvw", &["query", "input-file"]),
    dialect: Dialect::SqlServer,
    scripts: "-Q -q --query",
    files: "-i --input-file",
};

const MONGO: Client = Client {
    options: Syntax::new("fpu", &["eval", "file"]),
    dialect: Dialect::Mongo,
    scripts: "--eval",
    files: "-f --file",
};

pub const OTHER: Client = Client {
    options: Syntax::new("cefq", &["command", "execute", "query", "sql", "file", "filename", "queries-file"]),
    dialect: Dialect::Standard,
    scripts: "-c -e -q --command --execute --query --sql",
    files: "-f --file --filename --queries-file",
};

impl Client {
    fn model(&self, process: &mut Process, call: &Call) -> Exit {
        self.send(process, call, &[]);
        process.opaque(call.name, call.arguments)
    }

    /// For another program's subcommand that takes the same options: `heroku pg:psql -c`.
    pub fn as_verb(&self, process: &mut Process, arguments: &[String]) -> Exit {
        self.send(process, &self.options.parse(arguments), &[]);
        process.opaque("the database", arguments)
    }

    fn send(&self, process: &Process, parsed: &Parsed, operands: &[&str]) {
        process.does(Unknown);
        if parsed.has_any("--help --dry-run --dry_run") {
            return;
        }
        let mut reader = Reader::new(process, self.dialect);
        for (name, value) in &parsed.options {
            match value {
                Some(script) if parsed.is_among(*name, self.scripts) => reader.read(script),
                Some(files) if parsed.is_among(*name, self.files) => {
                    files.split(',').for_each(|file| reader.read(&text::of_file(process, file)))
                }
                _ => {}
            }
        }
        operands.iter().for_each(|script| reader.read(script));
        // `mongosh app reset.js` and `sqlplus app @reset.sql`
        for operand in &parsed.operands {
            if let Some(file) = operand.strip_prefix('@').or(operand.ends_with(".js").then_some(operand)) {
                reader.read(&text::of_file(process, file));
            }
        }
        reader.read(&text::of_input(process));
        reader.finish().lost.into_iter().for_each(|lost| process.destroy(Database, lost));
    }
}

/// For a subcommand whose operands are SQL: `bq query`, `turso db shell`.
pub fn query(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = OTHER.options.parse(arguments);
    OTHER.send(process, &parsed, &parsed.operands);
    process.opaque("the database", arguments)
}

const REDIS: Syntax =
    Syntax::new("adhinprstu", &["user", "pass", "cacert", "cert", "key", "sni", "pattern", "eval"])
        .up_to_operand();

/// Its command is its operands, or else each line of its input.
fn redis(process: &mut Process, call: &Call) -> Exit {
    process.does(Unknown);
    let script = if call.operands.is_empty() {
        text::of_input(process)
    } else {
        call.operands.join(" ").replace('\n', " ")
    };
    // `--cluster call HOST:PORT flushall` runs it on every node.
    let position = if call.has_any("--cluster") { 2 } else { 0 };
    for command in script.lines().filter_map(|line| line.split_whitespace().nth(position)) {
        if ["flushall", "flushdb"].iter().any(|flush| flush.eq_ignore_ascii_case(command))
            && !is_rehearsal(call)
        {
            process.destroy_unnamed(Database, format!("{} {command}", call.name));
        }
    }
    process.opaque(call.name, call.arguments)
}

const CONNECTION: Syntax =
    Syntax::new("dhpU", &["dbname", "host", "port", "username", "maintenance-db"]).abbreviated(&[]);

const MYSQLDUMP: Syntax =
    Syntax { attached: "p", ..Syntax::new("hPrSuw", &["result-file"]).abbreviated(&[]) };

const DROPDB: Tool = tool(CONNECTION, &[destroys(Database, "!-V|-?|--version")]);

/// With `-l` or `-f` it only prints what it would run.
const PG_RESTORE: Tool =
    tool(CONNECTION, &[destroys(Database, "-c|--clean -d|--dbname !-l|--list"), does(Changes, "")]);

const MYSQLADMIN: Tool = tool(MYSQL.options, &[destroys(Database, "drop")]);

const MONGORESTORE: Tool =
    tool(Syntax::new("cdhpu", &[]), &[destroys(Database, "--drop !--dryRun"), does(Changes, "")]);

const INFLUX: Tool = tool(
    Syntax::FLAGS.single_dash(),
    &[destroys(Database, "bucket|org delete, delete !-p|--predicate"), runs(influx_query, "--execute")],
);

fn influx_query(process: &mut Process, arguments: &[String]) -> Exit {
    OTHER.send(process, &OTHER.options.single_dash().parse(arguments), &[]);
    process.opaque("influx", arguments)
}

const ETCDCTL: Tool = tool(Syntax::FLAGS, &[destroys(Database, "del --prefix|--from-key")]);

const KAFKA_TOPICS: Tool = tool(Syntax::FLAGS, &[destroys(Database, "--delete")]);

const RABBITMQCTL: Tool =
    tool(Syntax::new("np", &[]), &[destroys(Database, "reset|force_reset|delete_vhost")]);

const BQ: Tool = tool(
    Syntax::FLAGS,
    &[
        destroys(
            Database,
            "rm !--model|--routine|--transfer_config|--reservation|-j, truncate, load|query --replace",
        ),
        runs(query, "query"),
    ],
);

const TURSO: Tool = tool(Syntax::FLAGS, &[destroys(Database, "db|group destroy"), runs(query, "db shell")]);

/// PlanetScale, Neon, MongoDB Atlas, and the migration tool that is also called `atlas`.
const HOSTED: Tool = tool(
    Syntax::FLAGS,
    &[
        destroys(
            Database,
            "database|databases|db|branch|branches|project|projects|cluster|clusters delete|rm, branches reset, schema clean",
        ),
        does(Sends, "deploy-request deploy"),
    ],
);
