"""Compares what Forestall makes of a command's words and statuses with what a real shell does.

README.md gives the method. It must run inside the sandbox that `scripts/expansion` sets up.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from generate import Generator

PROJECT = "/home/dev/project"
MENDED = Path(__file__).with_name("mended.jsonl")
PROBE = 'p() { for _w; do rm -rf -- "/o/$_w"; done; }; unset u v w; '
END_OF_CASE = b"\1end\0"
FLAGS = {"bash": ["--norc", "--noprofile"], "zsh": ["-f"]}

# `rm` only reports its folder and its arguments, on descriptor 9. So does the sandbox's program of that name.
# `FUNCNEST` ends `f() ( f ); f`, in which each call is a new process and so has a new limit on its time.
PRELUDE = r"""FUNCNEST=50; rm() { builtin printf '%s\0' "@cwd=$PWD" WORDS >&9; }; """
# A word of zsh's may hold a NUL, which ends it for a program.
WORDS = {"bash": '"$@"', "zsh": r'''"${@%%$'\0'*}"'''}

# One shell reads all the cases, and gives each a subshell, or with `--fresh` a shell of its own.
DRIVER = r"""exec 9>&1 8<&0
while IFS= read -r -d '' __case <&8; do
    ( exec 8<&-; ulimit -t 1; RUN ) </dev/null >/dev/null 2>&1
    printf '\1end\0' >&9
done"""


def real_arguments(shell: str, commands: list[str], fresh: bool) -> list[list[bytes]]:
    """For each command, everything that its calls of `rm` were given."""
    run = f'exec {shell} {" ".join(FLAGS[shell])} -c "$__case"' if fresh else 'eval "$__case"'
    prelude = PRELUDE.replace("WORDS", WORDS[shell])
    cases = "".join((prelude if fresh else "") + command + "\0" for command in commands)
    done = subprocess.run(
        [shell, *FLAGS[shell], "-c", prelude + DRIVER.replace("RUN", run)],
        input=cases.encode(),
        stdout=subprocess.PIPE,
        cwd=PROJECT,
        check=True,
        timeout=60 + len(commands) / 5,
    )
    reports = done.stdout.split(END_OF_CASE)[:-1]
    return [report.split(b"\0")[:-1] for report in reports]


def verdicts(shell: str, commands: list[str]) -> list[dict[str, Any]]:
    lines = "".join(json.dumps({"shell": shell, "command": command}) + "\n" for command in commands)
    done = subprocess.run(
        ["forestall", "analyze", "--batch"], input=lines.encode(), stdout=subprocess.PIPE, cwd=PROJECT, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def targets(arguments: list[bytes]) -> set[str]:
    """The paths that a case's arguments name, as `analyze` spells them."""
    paths, directory = set(), b""
    for word in arguments:
        if word.startswith(b"@cwd="):
            directory = word.removeprefix(b"@cwd=")
        # `rm` refuses `.` and `..`.
        elif word not in (b"", b"-rf", b"--") and os.path.basename(word.rstrip(b"/")) not in (b".", b".."):
            folder, name = os.path.split(os.path.join(directory, word))
            # In `rm -rf link link/a` and `rm -rf dir link/a`, the link leads nowhere by the time of the second word.
            is_gone = any(os.fsdecode(end) in paths for end in (folder, os.path.realpath(folder)))
            is_cut_off = name != b"" and os.path.islink(folder) and is_gone
            folder = folder if is_cut_off else os.path.realpath(folder)
            text = os.path.normpath(os.path.join(folder, name)).decode(errors="surrogateescape")
            paths.add(re.sub("[\udc80-\udcff]", lambda byte: f"\\x{ord(byte[0]) & 0xFF:02X}", text))
    return paths


def covers(predicted: str, real: str) -> bool:
    """`analyze` shows a number that it does not know as `*`."""
    return re.fullmatch(r"(?:\*|-?\d+)".join(map(re.escape, predicted.split("*"))), real) is not None


def outcome(real: set[str], verdict: dict[str, Any]) -> str:
    predicted = {target["path"] for target in verdict["targets"]}
    if verdict["unreadable"] == "internal-error":
        return "wrong"
    if verdict["unresolved"] or verdict["unreadable"]:
        return "unknown"
    if real == predicted:
        return "exact"
    is_covered = all(any(covers(guess, path) for guess in predicted) for path in real - predicted)
    return "superset" if is_covered else "wrong"


def compare(shell: str, commands: list[str], fresh: bool, shown: set[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    rows = zip(commands, real_arguments(shell, commands, fresh), verdicts(shell, commands), strict=True)
    for command, arguments, verdict in rows:
        real = targets(arguments)
        result = outcome(real, verdict)
        counts.update([result] + ["deleting"] * bool(real))
        if result in shown:
            predicted = {target["path"] for target in verdict["targets"]}
            row = {"missed": sorted(real - predicted), "extra": sorted(predicted - real)}
            print(json.dumps({"outcome": result, "command": command, **row}, ensure_ascii=False), flush=True)
    return counts


def mended_still_hold(cases: list[dict[str, Any]]) -> bool:
    """`cargo test` compares the product with these records, so they must be what the real shells do."""
    stale = []
    for shell in FLAGS:
        own = [case for case in cases if case["shell"] == shell]
        reports = real_arguments(shell, [PROBE + case["command"] for case in own], fresh=True)
        rows = zip(own, (sorted(targets(report)) for report in reports), strict=True)
        stale += [{**case, "real": real} for case, real in rows if real != case["paths"]]
    for case in stale:
        print(json.dumps(case, ensure_ascii=False))
    print(json.dumps({"mended": len(cases), "stale": len(stale)}))
    return len(cases) > 0 and not stale


def parsed_share(folder: Path) -> bool:
    """Reports how many of zsh's own function files the parser reads."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".zwc")
    failed = 0
    for path in files:
        command = ["forestall", "analyze", "--shell", "zsh", "--ast", "--json", "-"]
        tree = subprocess.run(command, input=path.read_bytes(), stdout=subprocess.PIPE, check=True).stdout
        if tree.startswith(b'{"error"'):
            failed += 1
            print(f"{path}: {json.loads(tree)['error']}")
    print(json.dumps({"files": len(files), "parsed": len(files) - failed}))
    return len(files) > 0 and failed <= 0.02 * len(files)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/expansion", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--bash", type=int, default=0, metavar="COUNT")
    parser.add_argument("--zsh", type=int, default=0, metavar="COUNT")
    parser.add_argument("--rule", default="case", help="the template rule to start from")
    parser.add_argument("--fresh", action="store_true", help="start a shell for each case, which is slower")
    parser.add_argument("--show", action="append", default=["wrong"], choices=["unknown", "superset", "exact"])
    parser.add_argument("--functions", action="store_true", help="parse the function files that zsh ships")
    parser.add_argument("--mended", action="store_true", help="check mended.jsonl against the real shells")
    options = parser.parse_args()
    if not Path("/oracle/sandbox").exists():
        sys.exit("run scripts/expansion, which sets up the sandbox")
    is_right = not options.functions or parsed_share(Path("/usr/share/zsh/functions"))
    if options.mended:
        is_right &= mended_still_hold([json.loads(line) for line in MENDED.read_text().splitlines()])
    for shell, count in (("bash", options.bash), ("zsh", options.zsh)):
        if count:
            started = sum(os.times()[:4])
            generator = Generator(shell, random.Random(f"{shell} {options.seed}"))
            commands = [generator.text(options.rule) for _ in range(count)]
            counts = compare(shell, commands, options.fresh, set(options.show))
            totals = {name: counts[name] for name in ("deleting", "exact", "superset", "unknown", "wrong")}
            totals["cpuSeconds"] = round(sum(os.times()[:4]) - started)
            print(json.dumps({"shell": shell, "seed": options.seed, "cases": count, **totals}), flush=True)
            # Cases that never reach their `rm` test nothing.
            is_right &= counts["wrong"] == 0 and counts["deleting"] > count / 2
    return 0 if is_right else 1


if __name__ == "__main__":
    sys.exit(main())
