//! The commands with which frameworks and migration tools reset a database. One step back is not among them.

use super::databases::OTHER;
use crate::effect::Conduct::{Changes, Edits, Tests};
use crate::effect::ResourceKind::{Database, Volume};
use crate::programs::file_use::FileUse;
use crate::programs::options::Syntax;
use crate::programs::project::names;
use crate::programs::project::scaffolders;
use crate::programs::registry::{Program, program};
use crate::programs::verbs::{Tool, by, destroys, destroys_unless, does, runs, tool};

pub const ROWS: &[Program] = &[
    program("rails hanami").files(FileUse::By(scaffolders::toolchain)).verbs(&TASKS),
    program("manage.py django-admin django").verbs(&DJANGO),
    program("alembic").verbs(&ALEMBIC),
    program("flask superset airflow").verbs(&FLASK),
    program("artisan sail").verbs(&LARAVEL),
    program("console symfony doctrine").verbs(&SYMFONY),
    program("wp drush").verbs(&CONTENT_MANAGERS),
    program("prisma").verbs(&PRISMA),
    program("drizzle-kit").verbs(&DRIZZLE),
    program("sequelize sequelize-cli knex mikro-orm ace payload medusa db-migrate").verbs(&NODE_MIGRATORS),
    program("typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm").verbs(&NODE_MIGRATORS),
    program("flyway").verbs(&FLYWAY),
    program("liquibase").verbs(&LIQUIBASE),
    program("dbmate sqlx diesel sea-orm-cli soda buffalo dotnet-ef").verbs(&MIGRATORS),
    program("goose").verbs(&GOOSE),
    program("migrate").verbs(&MIGRATE),
];

/// The tasks of Rails, and of the Flyway and Liquibase plugins. Rails empties its test database before every test run.
pub const TASKS: Tool = tool(
    Syntax::new("Cfpx", &["file"]),
    &[
        does(Changes, "generate|g|new, -T|--tasks|--describe|-n"),
        destroys_unless(
            "RAILS_ENV=test",
            Database,
            ".. db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:seed:replant, \
         .. db:schema:load*|db:structure:load|db:setup, db drop|reset",
        ),
        destroys(Database, ".. flyway:clean|flywayClean|liquibase:dropAll|dropAll"),
        by(names::of_tasks, ""),
    ],
);

const DJANGO: Tool = tool(
    Syntax::new("v", &["settings", "database"]),
    &[destroys(Database, "flush|reset_db|reset_schema, migrate * zero !--fake|--plan"), does(Tests, "test")],
);

const ALEMBIC: Tool =
    tool(Syntax::new("cnx", &["config", "name"]), &[destroys(Database, "downgrade base !--sql")]);

const FLASK: Tool =
    tool(Syntax::new("Ae", &["app"]), &[destroys(Database, "db downgrade base !--sql, db reset|drop")]);

/// `--env=testing` spares nothing: without a `.env.testing`, Laravel falls back on the real database.
const LARAVEL: Tool = tool(
    Syntax::FLAGS,
    &[
        destroys(Database, ".. migrate:fresh|migrate:refresh|migrate:reset|db:wipe"),
        destroys(Volume, "down -v|--volumes"),
        does(Tests, "test, artisan test"),
    ],
);

const SYMFONY: Tool = tool(
    Syntax::new("e", &["env"]),
    &[destroys_unless(
        "--env=test",
        Database,
        ".. doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d|d:s:d -f|--force, \
         .. doctrine:fixtures:load|d:f:l !--append",
    )],
);

/// WordPress and Drupal.
const CONTENT_MANAGERS: Tool = tool(
    Syntax::FLAGS,
    &[destroys(Database, "db drop|reset|clean, site empty, sql-drop|sql:drop|site-install|site:install|si")],
);

const PRISMA: Tool = tool(
    Syntax::new("", &["schema"]),
    &[
        destroys(Database, "migrate reset, db push --force-reset|--accept-data-loss"),
        runs(|process, arguments| OTHER.as_verb(process, arguments), "db execute"),
        does(Edits, "generate"),
    ],
);

/// `drop` only removes a migration's file.
const DRIZZLE: Tool = tool(Syntax::FLAGS, &[destroys(Database, "push* --force")]);

const NODE_MIGRATORS: Tool = tool(
    Syntax::new("d", &["env"]),
    &[
        destroys_unless(
            "NODE_ENV=test",
            Database,
            "db:drop|db:wipe|db:truncate|db:migrate:undo:all|schema:drop|schema:fresh|reset !-d|--dump, schema:drop, \
         migration:fresh|migration:reset|migration:refresh|migrate:fresh|migrate:reset|migrate:refresh, \
         migrate:rollback --all",
        ),
        does(Tests, "test"),
    ],
);

const FLYWAY: Tool = tool(Syntax::FLAGS.single_dash(), &[destroys(Database, ".. clean")]);

const LIQUIBASE: Tool = tool(Syntax::FLAGS, &[destroys(Database, "drop-all|dropAll")]);

const MIGRATORS: Tool = tool(
    Syntax::new("eud", &[]),
    &[destroys(
        Database,
        "drop|reset, database|db|pop drop|reset, migrate fresh|refresh|reset, migration redo|revert -a|--all, database update 0",
    )],
);

const GOOSE: Tool = tool(
    Syntax::FLAGS.single_dash(),
    &[does(Changes, ".. create"), destroys(Database, ".. reset, .. down-to 0")],
);

/// golang-migrate, whose `down` goes all the way unless it is given a number.
const MIGRATE: Tool = tool(
    Syntax::new("", &["path", "database", "source"]).single_dash(),
    &[does(Changes, "down *"), destroys(Database, "drop|down")],
);
