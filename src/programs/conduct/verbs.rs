//! Programs with subcommands.

use super::project;
use super::rule::{has_option, is_among};
use crate::effect::Conduct::{self, Changes, Destroys, Edits, Looks, Sends, Tests, Unknown};

pub struct Tool {
    /// Options that may come before the subcommand, and take a value.
    valued: &'static str,
    /// The first row with a phrase that begins the arguments decides. `*` is the rest of a word.
    verbs: &'static [(Conduct, &'static str)],
}

/// With one of these, a subcommand that reports may also write a file or start a program.
const SIDE_EFFECTS: &str =
    "-w -toolexec -exec --web --log --log-file --fix --output-directory --post-renderer";

const fn tool(valued: &'static str, verbs: &'static [(Conduct, &'static str)]) -> Tool {
    Tool { valued, verbs }
}

/// Even `cargo tree` may write the lock file.
pub const CARGO: Tool = tool(
    "-C --config",
    &[
        (Looks, "version, locate-project, search"),
        (Tests, "test, t, nextest run, insta test, miri test, llvm-cov, tarpaulin"),
        (Edits, "fmt, fix"),
        (Sends, "publish, yank"),
        (
            Changes,
            "add, b, build, c, check, clean, clippy, doc, fetch, init, install, metadata, new, remove, tree, update",
        ),
    ],
);

pub const GH: Tool = tool(
    "-R --repo",
    &[
        (
            Looks,
            "auth status, issue list, issue view, mr list, mr view, pr checks, pr diff, pr list, pr status, \
                 pr view, release list, release view, repo list, repo view, run list, run view, run watch, search, \
                 status, version, workflow list, workflow view",
        ),
        (Destroys, "* delete"),
        (
            Sends,
            "* create, * comment, * edit, * upload, * review, * merge, * close, * reopen, * set, workflow run",
        ),
        (Changes, "* checkout, * clone, * download"),
    ],
);

pub const DOCKER: Tool = tool(
    "-f --file -p --project-name --context",
    &[
        (
            Looks,
            "ps, images, logs, inspect, info, version, top, port, history, stats, compose logs, compose ps, \
                 container ls, image inspect, image ls, network ls, system df, volume ls",
        ),
        (Destroys, "system prune, volume prune, volume rm"),
        (Sends, "push, image push, compose push"),
        (
            Changes,
            "build, pull, start, stop, restart, kill, rm, rmi, tag, compose build, compose up, compose down",
        ),
    ],
);

pub const KUBECTL: Tool = tool(
    "-n --namespace --context",
    &[
        (
            Looks,
            "get, describe, logs, top, explain, version, api-resources, config view, config current-context, \
                 config get-contexts, rollout status",
        ),
        (Destroys, "delete"),
        (Sends, "apply, create, patch, replace, scale, set, cp, rollout"),
    ],
);

pub const HELM: Tool = tool(
    "-n --namespace",
    &[
        (Looks, "list, ls, status, history, get, version"),
        (Destroys, "uninstall, delete"),
        (Sends, "install, upgrade, push, rollback"),
    ],
);

pub const TERRAFORM: Tool = tool(
    "",
    &[
        (Looks, "version, show, output, state list"),
        (Destroys, "destroy"),
        (Sends, "apply, up"),
        (Edits, "fmt"),
        (Tests, "test"),
        (Changes, "init, plan, validate"),
    ],
);

pub const AWS: Tool = tool(
    "--profile --region",
    &[
        (Looks, "s3 ls, sts get-caller-identity"),
        (Destroys, "s3 rm, s3 rb"),
        (Sends, "s3 cp * s3://*, s3 mv * s3://*, s3 sync * s3://*"),
    ],
);

pub const GO: Tool = tool(
    "-C",
    &[
        (Looks, "version, doc"),
        (Tests, "test"),
        (Edits, "fmt, fix, generate"),
        (Changes, "build, clean, env, get, install, list, mod, vet"),
    ],
);

pub const PIP: Tool =
    tool("", &[(Looks, "list, show, freeze, check"), (Changes, "install, uninstall, download, wheel")]);

pub const ENVIRONMENT_MANAGER: Tool = tool(
    "",
    &[
        (Looks, "pip list, pip show, pip freeze, env list"),
        (Tests, "test, run test"),
        (Sends, "publish, push"),
        (Changes, "add, build, create, exec, init, install, lock, pip, remove, run, sync, update, venv"),
    ],
);

pub const TOOLCHAIN: Tool = tool(
    "",
    &[
        (Tests, "test, build test, task test"),
        (Edits, "format, fmt"),
        (Sends, "nuget push"),
        (Changes, "add, build, clean, compile, restore"),
    ],
);

pub const BROWSER_TESTS: Tool = tool("", &[(Tests, "test, run")]);

pub const TWINE: Tool = tool("", &[(Sends, "upload")]);

pub const HOSTING: Tool = tool("", &[(Sends, "deploy")]);

pub const PRISMA: Tool = tool("", &[(Destroys, "migrate reset"), (Edits, "generate, format")]);

pub const REDIS: Tool = tool("-h -p -n", &[(Destroys, "flushall, flushdb, FLUSHALL, FLUSHDB")]);

pub const SYSTEM_PACKAGES: Tool = tool(
    "",
    &[
        (Looks, "list, show, info, search, policy"),
        (Changes, "install, update, upgrade, remove, uninstall, purge"),
    ],
);

pub const SYSTEMCTL: Tool = tool(
    "",
    &[
        (Looks, "status, show, cat, is-active, is-enabled, list-units, list-unit-files, list-timers"),
        (Changes, "start, stop, restart, reload, enable, disable, daemon-reload"),
    ],
);

pub const SVN: Tool = tool("", &[(Looks, "status, st, log, diff, info"), (Sends, "push")]);

impl Tool {
    pub fn read(&self, arguments: &[String]) -> Conduct {
        let (mut words, mut is_certain) = (Vec::new(), true);
        let mut rest = arguments.iter();
        while let Some(word) = rest.next() {
            match word.as_str() {
                option if is_among(self.valued, option) => drop(rest.next()),
                // If it takes a value, the next word is not the subcommand.
                option if option.starts_with('-') => is_certain &= !words.is_empty(),
                word => words.push(word),
            }
        }
        let begins = |phrase: &str| begins_with(&words, phrase);
        let row = self.verbs.iter().find(|(_, phrases)| phrases.split(',').any(begins));
        match row.map_or(Unknown, |(conduct, _)| *conduct) {
            Looks if !is_certain || has_option(arguments, SIDE_EFFECTS) => Unknown,
            Sends | Destroys if arguments.iter().any(|word| word.starts_with("--dry")) => Changes,
            conduct => project::unless_held_back(conduct, arguments),
        }
    }
}

fn begins_with(words: &[&str], phrase: &str) -> bool {
    let mut words = words.iter();
    let fits = |wanted: &str, word: &str| {
        wanted.strip_suffix('*').map_or(word == wanted, |start| word.starts_with(start))
    };
    phrase.split_ascii_whitespace().all(|wanted| words.next().is_some_and(|word| fits(wanted, word)))
}
