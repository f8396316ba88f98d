//! Each wrapper's options, and where its command stands.

use super::Command::{InOption, Input, Line, Lines, Words, WordsAfter};
use super::Wrapper;
use super::runners::{Packages, Runner};
use crate::programs::options::Syntax;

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

const PLAIN: Wrapper = wrapper("", &[]);
const AFTER_DASHES: Wrapper = Wrapper { command: WordsAfter(&["--"]), ..PLAIN };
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

pub fn find(name: &str) -> Option<Wrapper> {
    Some(match name {
        "nohup" | "noglob" | "nocorrect" | "setsid" | "busybox" | "toybox" | "chronic" | "unbuffer"
        | "fakeroot" | "winpty" | "conhost" | "eatmydata" | "shx" | "valgrind" | "numactl" | "firejail"
        | "dbus-run-session" | "arch" => PLAIN,
        "sudo" | "gsudo" => Wrapper {
            directory: ("D", "chdir"),
            inert: "levVK",
            takes_variables: true,
            elevates: true,
            ..wrapper("ugCDhpRrTtU", &["user", "group", "chdir", "host", "prompt", "role", "type"])
        },
        "doas" | "pkexec" | "run0" => Wrapper { elevates: true, ..wrapper("uC", &["user"]) },
        "gosu" | "su-exec" | "sg" => Wrapper { command: Words(1), elevates: true, ..PLAIN },
        "setpriv" => wrapper("", &["reuid", "regid", "groups", "inh-caps", "bounding-set"]),
        "unshare" => {
            Wrapper { directory: ("w", "wd"), ..wrapper("wSG", &["wd", "setuid", "setgid", "propagation"]) }
        }
        "env" | "genv" | "cross-env" => Wrapper {
            directory: ("C", "chdir"),
            takes_variables: true,
            ..wrapper("uCSP", &["unset", "chdir", "split-string"])
        },
        "command" => Wrapper { inert: "vV", ..PLAIN },
        "timeout" | "gtimeout" => Wrapper { command: Words(1), ..wrapper("ks", &["kill-after", "signal"]) },
        "nice" => wrapper("n", &["adjustment"]),
        "ionice" => Wrapper { inert: "p", ..wrapper("cn", &["class", "classdata"]) },
        "prlimit" => Wrapper { inert: "p", ..PLAIN },
        "taskset" | "chrt" => Wrapper { command: Words(1), inert: "p", ..PLAIN },
        "setarch" | "envdir" => Wrapper { command: Words(1), ..PLAIN },
        "stdbuf" => wrapper("ioe", &["input", "output", "error"]),
        "time" | "gtime" => wrapper("fo", &["format", "output"]),
        "caffeinate" => wrapper("tw", &[]),
        "strace" | "ltrace" => wrapper("eosupEPaI", &[]),
        "xvfb-run" => wrapper("nsefp", &["server-args", "server-num"]),
        "dotenv" | "env-cmd" => wrapper("evf", &["file"]),
        "flock" => Wrapper { command: Words(1), ..wrapper("wE", &["timeout", "conflict-exit-code"]) },
        "npx" | "bunx" | "pnpx" => NPX,
        "uvx" => UV,
        "watch" => Wrapper { command: Line, ..wrapper("n", &["interval"]) },
        "cross-env-shell" => Wrapper { command: Line, ..PLAIN },
        "nix-shell" => Wrapper {
            syntax: Syntax::new("", &["run", "command"]),
            command: InOption,
            shell_lines: &[("", "run"), ("", "command")],
            ..PLAIN
        },
        "hyperfine" => Wrapper {
            syntax: Syntax::new("spCc", &["setup", "prepare", "conclude", "cleanup"]),
            command: Lines,
            shell_lines: &[("s", "setup"), ("p", "prepare"), ("C", "conclude"), ("c", "cleanup")],
            detaches: true,
            ..PLAIN
        },
        "concurrently" => {
            Wrapper { syntax: Syntax::new("n", &["names"]), command: Lines, detaches: true, ..PLAIN }
        }
        "at" | "batch" => Wrapper { command: Input, inert: "lrdc", detaches: true, ..PLAIN },
        "screen" => Wrapper { inert: "Xrx", detaches: true, ..wrapper("Sct", &[]) },
        "systemd-run" => Wrapper {
            directory: ("", "working-directory"),
            detaches: true,
            ..wrapper("upE", &["unit", "property", "setenv", "working-directory"])
        },
        _ => return None,
    })
}

const fn runner(verbs: &'static [&'static str], after: Wrapper) -> Runner {
    Runner { verbs, before: PLAIN, after, runs_node_programs: false, packages: Packages::Never }
}

pub fn find_runner(name: &str) -> Option<Runner> {
    Some(match name {
        "npm" => Runner {
            before: Wrapper { directory: ("", "prefix"), ..wrapper("w", &["prefix", "workspace"]) },
            packages: Packages::With(&[("w", "workspaces"), ("", "ws")]),
            ..runner(&["exec", "x"], NPX)
        },
        "pnpm" => Runner {
            before: Wrapper { directory: ("C", "dir"), ..wrapper("CF", &["dir", "filter"]) },
            runs_node_programs: true,
            packages: Packages::With(&[("r", "recursive"), ("F", "filter")]),
            ..runner(&["exec", "dlx"], NPX)
        },
        "yarn" => Runner {
            before: Wrapper { directory: ("", "cwd"), ..wrapper("", &["cwd"]) },
            runs_node_programs: true,
            ..runner(&["exec", "dlx"], NPX)
        },
        "bun" => Runner { runs_node_programs: true, ..runner(&["x"], NPX) },
        "lerna" => Runner { packages: Packages::Always, ..runner(&["exec"], AFTER_DASHES) },
        "uv" => Runner { before: UV, ..runner(&["run"], UV) },
        "poetry" => Runner {
            before: Wrapper { directory: ("C", "directory"), ..wrapper("C", &["directory"]) },
            ..runner(&["run"], PLAIN)
        },
        "pipenv" | "pdm" | "hatch" | "rye" | "pixi" | "devbox" => {
            runner(&["run"], wrapper("ep", &["environment"]))
        }
        "conda" | "mamba" | "micromamba" => {
            runner(&["run"], Wrapper { directory: ("", "cwd"), ..wrapper("np", &["name", "prefix", "cwd"]) })
        }
        "bundle" | "asdf" | "pyenv" | "rbenv" => runner(&["exec"], PLAIN),
        "direnv" => runner(&["exec"], Wrapper { command: Words(1), ..PLAIN }),
        "mise" => runner(
            &["exec", "x"],
            Wrapper {
                shell_lines: &[("c", "command")],
                syntax: Syntax::new("c", &["command"]).up_to_operand(),
                ..AFTER_DASHES
            },
        ),
        "op" | "doppler" | "infisical" | "dotenvx" => runner(&["run"], AFTER_DASHES),
        "aws-vault" => runner(&["exec"], AFTER_DASHES),
        "nix" => {
            runner(&["develop", "shell"], Wrapper { command: WordsAfter(&["-c", "--command"]), ..PLAIN })
        }
        "perf" => runner(&["stat", "record"], Wrapper { detaches: true, ..wrapper("eoprFC", &[]) }),
        "tmux" => Runner {
            before: wrapper("LSf", &[]),
            ..runner(
                &["new", "new-session", "new-window", "neww", "split-window", "splitw"],
                Wrapper { command: Line, directory: ("c", ""), detaches: true, ..wrapper("cesntxyFl", &[]) },
            )
        },
        _ => return None,
    })
}
