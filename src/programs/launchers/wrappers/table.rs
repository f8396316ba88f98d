//! Each wrapper's options, and where its command stands.

use super::Command::{InOption, Input, Line, Lines, Words, WordsAfter};
use super::Wrapper;
use super::runners::{Packages, Runner};
use crate::effect::Conduct::Changes;
use crate::programs::bsd::accepts;
use crate::programs::conduct::Rule;
use crate::programs::options::Syntax;
use crate::programs::project::{env_files, packages};
use crate::programs::registry::{Model, Program, program};
use crate::programs::toolchains;

/// `short` and `long` are the options that take a value.
const fn wrapper(short: &'static str, long: &'static [&'static str]) -> Wrapper {
    Wrapper {
        syntax: Syntax::new(short, long).up_to_operand(),
        command: Words(0),
        directory: ("", ""),
        shell_lines: &[],
        inert: "",
        takes_variables: false,
        elevates: false,
        detaches: false,
    }
}

/// For a program that reads its options with `getopt_long`.
const fn gnu(short: &'static str, long: &'static [&'static str]) -> Wrapper {
    Wrapper { syntax: Syntax::new(short, long).up_to_operand().abbreviated(&[]), ..PLAIN }
}

const PLAIN: Wrapper = wrapper("", &[]);
const AFTER_DASHES: Wrapper = Wrapper { command: WordsAfter(&["--"]), ..PLAIN };
const ENV: Wrapper = Wrapper {
    directory: ("C", "chdir"),
    takes_variables: true,
    ..gnu("auCSP", &["argv0", "unset", "chdir", "split-string"])
};
const NPX: Wrapper =
    Wrapper { shell_lines: &[("c", "call")], ..wrapper("pcw", &["package", "call", "workspace"]) };
const UV: Wrapper = Wrapper {
    directory: ("", "directory"),
    ..wrapper(
        "pw",
        &[
            "with",
            "python",
            "project",
            "directory",
            "extra",
            "group",
            "package",
            "env-file",
            "from",
            "with-requirements",
            "index",
        ],
    )
};

const fn runner(verbs: &'static [&'static str], after: Wrapper) -> Runner {
    Runner {
        verbs,
        before: PLAIN,
        after,
        otherwise: |process, name, arguments| process.opaque(name, arguments),
        packages: Packages::Never,
    }
}

const fn wraps(names: &'static str, wrapper: &'static Wrapper) -> Program {
    program(names).options(&wrapper.syntax).modelled(Model::Wraps(wrapper))
}

const fn runs(names: &'static str, runner: &'static Runner) -> Program {
    program(names).modelled(Model::Runs(runner))
}

/// A wrapper that writes a log, a lock or a report of its own is not said to do only what its command does.
pub const ROWS: &[Program] = &[
    wraps("nohup noglob nocorrect setsid busybox toybox chronic unbuffer", &PLAIN).does_as_modelled(),
    wraps("fakeroot winpty eatmydata shx arch", &PLAIN).does_as_modelled(),
    wraps("conhost valgrind numactl firejail dbus-run-session", &PLAIN),
    wraps(
        "sudo gsudo",
        &Wrapper {
            directory: ("D", "chdir"),
            inert: "levVK",
            takes_variables: true,
            elevates: true,
            ..gnu("ugCDhpRrTtU", &["user", "group", "chdir", "host", "prompt", "role", "type", "close-from"])
        },
    )
    .does_as_modelled(),
    wraps("doas", &Wrapper { elevates: true, ..gnu("uC", &["user"]) }).does_as_modelled(),
    wraps("pkexec run0", &Wrapper { elevates: true, ..gnu("uC", &["user"]) }),
    wraps("gosu su-exec sg", &Wrapper { command: Words(1), elevates: true, ..PLAIN }),
    wraps("setpriv", &gnu("", &["reuid", "regid", "groups", "inh-caps", "bounding-set"])),
    wraps(
        "unshare",
        &Wrapper { directory: ("w", "wd"), ..gnu("wSG", &["wd", "setuid", "setgid", "propagation"]) },
    ),
    wraps("env", &ENV).does_by(Rule::Env).on_bsd(&accepts("0iv", "PSu")),
    wraps("genv", &ENV).does_by(Rule::Env),
    wraps("cross-env", &ENV).does_as_modelled(),
    wraps("command", &Wrapper { inert: "vV", ..PLAIN }).does_as_modelled(),
    wraps("timeout gtimeout", &Wrapper { command: Words(1), ..gnu("ks", &["kill-after", "signal"]) })
        .does_as_modelled(),
    wraps("nice", &gnu("n", &["adjustment"])).does_as_modelled(),
    wraps("ionice", &Wrapper { inert: "p", ..gnu("cn", &["class", "classdata"]) }).does_as_modelled(),
    wraps("prlimit", &Wrapper { inert: "p", ..PLAIN }).does_as_modelled(),
    wraps("taskset chrt", &Wrapper { command: Words(1), inert: "p", ..PLAIN }).does_as_modelled(),
    wraps("setarch", &Wrapper { command: Words(1), ..PLAIN }).does_as_modelled(),
    wraps("envdir", &Wrapper { command: Words(1), ..PLAIN }),
    wraps("stdbuf", &gnu("ioe", &["input", "output", "error"])).does_as_modelled(),
    wraps("time gtime", &gnu("fo", &["format", "output"])),
    wraps("caffeinate", &wrapper("tw", &[])).does_as_modelled(),
    wraps("strace ltrace", &gnu("eosupEPaI", &["output", "trace", "user"])),
    wraps("xvfb-run", &gnu("nsefp", &["server-args", "server-num", "auth-file", "error-file"])),
    wraps("dotenv env-cmd", &wrapper("evf", &["file"])),
    wraps("flock", &Wrapper { command: Words(1), ..gnu("wE", &["timeout", "wait", "conflict-exit-code"]) }),
    wraps("npx bunx pnpx", &NPX).does(Changes),
    wraps("uvx", &UV).does(Changes),
    wraps("watch", &Wrapper { command: Line, ..gnu("n", &["interval"]) }).does_as_modelled(),
    wraps("cross-env-shell", &Wrapper { command: Line, ..PLAIN }).does_as_modelled(),
    wraps(
        "nix-shell",
        &Wrapper {
            syntax: Syntax::new("", &["run", "command"]),
            command: InOption,
            shell_lines: &[("", "run"), ("", "command")],
            ..PLAIN
        },
    ),
    wraps(
        "hyperfine",
        &Wrapper {
            syntax: Syntax::new("spCc", &["setup", "prepare", "conclude", "cleanup"]),
            command: Lines,
            shell_lines: &[("s", "setup"), ("p", "prepare"), ("C", "conclude"), ("c", "cleanup")],
            detaches: true,
            ..PLAIN
        },
    ),
    wraps(
        "concurrently",
        &Wrapper { syntax: Syntax::new("n", &["names"]), command: Lines, detaches: true, ..PLAIN },
    ),
    wraps("at batch", &Wrapper { command: Input, inert: "lrdc", detaches: true, ..PLAIN }),
    wraps("screen", &Wrapper { inert: "Xrx", detaches: true, ..wrapper("Sct", &[]) }),
    wraps(
        "systemd-run",
        &Wrapper {
            directory: ("", "working-directory"),
            detaches: true,
            ..gnu("upE", &["unit", "property", "setenv", "working-directory"])
        },
    ),
    runs(
        "npm",
        &Runner {
            before: Wrapper { directory: ("", "prefix"), ..wrapper("w", &["prefix", "workspace"]) },
            packages: Packages::With(&[("w", "workspace"), ("", "workspaces"), ("", "ws")]),
            otherwise: packages::npm,
            ..runner(&["exec", "x"], NPX)
        },
    )
    .does_as_modelled(),
    runs(
        "pnpm",
        &Runner {
            before: Wrapper { directory: ("C", "dir"), ..wrapper("CF", &["dir", "filter"]) },
            otherwise: packages::pnpm,
            packages: Packages::With(&[("r", "recursive"), ("F", "filter")]),
            ..runner(&["exec", "dlx"], NPX)
        },
    )
    .does_as_modelled(),
    runs(
        "yarn",
        &Runner {
            before: Wrapper { directory: ("", "cwd"), ..wrapper("", &["cwd"]) },
            otherwise: packages::yarn,
            ..runner(&["exec", "dlx"], NPX)
        },
    )
    .does_as_modelled(),
    runs("bun", &Runner { otherwise: packages::bun, ..runner(&["x"], NPX) }).does_as_modelled(),
    runs(
        "lerna",
        &Runner {
            packages: Packages::Always,
            otherwise: packages::in_each_package,
            ..runner(&["exec"], AFTER_DASHES)
        },
    ),
    runs("uv", &Runner { before: UV, ..runner(&["run"], UV) }).verbs(&toolchains::ENVIRONMENT_MANAGER),
    runs(
        "poetry",
        &Runner {
            before: Wrapper { directory: ("C", "directory"), ..wrapper("C", &["directory"]) },
            ..runner(&["run"], PLAIN)
        },
    )
    .verbs(&toolchains::ENVIRONMENT_MANAGER),
    runs("pipenv pdm hatch rye pixi", &runner(&["run"], wrapper("ep", &["environment"])))
        .verbs(&toolchains::ENVIRONMENT_MANAGER),
    runs("devbox", &runner(&["run"], wrapper("ep", &["environment"]))),
    runs(
        "conda mamba micromamba",
        &runner(&["run"], Wrapper { directory: ("", "cwd"), ..wrapper("np", &["name", "prefix", "cwd"]) }),
    )
    .verbs(&toolchains::ENVIRONMENT_MANAGER),
    runs("bundle", &runner(&["exec"], PLAIN)).verbs(&toolchains::ENVIRONMENT_MANAGER),
    runs("asdf pyenv rbenv", &runner(&["exec"], PLAIN)),
    runs("direnv", &runner(&["exec"], Wrapper { command: Words(1), ..PLAIN })),
    runs(
        "mise",
        &runner(
            &["exec", "x"],
            Wrapper {
                shell_lines: &[("c", "command")],
                syntax: Syntax::new("c", &["command"]).up_to_operand(),
                ..AFTER_DASHES
            },
        ),
    ),
    runs(
        "op doppler infisical dotenvx",
        &Runner { otherwise: env_files::writer, ..runner(&["run"], AFTER_DASHES) },
    ),
    runs("aws-vault", &runner(&["exec"], AFTER_DASHES)),
    runs(
        "nix",
        &runner(&["develop", "shell"], Wrapper { command: WordsAfter(&["-c", "--command"]), ..PLAIN }),
    ),
    runs("perf", &runner(&["stat", "record"], Wrapper { detaches: true, ..wrapper("eoprFC", &[]) })),
    runs(
        "tmux",
        &Runner {
            before: wrapper("LSf", &[]),
            ..runner(
                &["new", "new-session", "new-window", "neww", "split-window", "splitw"],
                Wrapper { command: Line, directory: ("c", ""), detaches: true, ..wrapper("cesntxyFl", &[]) },
            )
        },
    ),
];
