"""The licences of all that is linked into the binary."""

import json
from pathlib import Path

from release import Platform, run

FILE = "THIRD-PARTY-NOTICES.txt"
LICENCE_NAMES = ("LICENSE", "LICENCE", "COPYING", "NOTICE", "UNLICENSE")

INTRODUCTION = """Forestall's binary holds the software below. Each crate is unchanged, and its source is
published under the name and version given."""

GLIBC = """The GNU C Library (LGPL-2.1-or-later), linked statically. Its source is at https://www.gnu.org/software/libc/.
To link Forestall with another version of it, run scripts/release-build in Forestall's source."""


def text(platform: Platform) -> str:
    users: dict[str, list[str]] = {}
    for name, files in linked(platform):
        if not files:
            raise SystemExit(f"{name} has no licence file")
        for file in files:
            users.setdefault(file.read_text(encoding="utf-8", errors="replace").strip(), []).append(name)
    rule = "=" * 100
    sections = ["\n".join([rule, *names, rule, "", licence]) for licence, names in users.items()]
    return "\n\n".join([INTRODUCTION, *sections]) + "\n"


def linked(platform: Platform) -> list[tuple[str, list[Path]]]:
    """Each part, with its licence files."""
    tree = run(
        "cargo", "tree", "--locked", "--target", platform.target, "--edges=normal,no-proc-macro", "--prefix=none"
    )
    used = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    metadata = run("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", platform.target)
    parts = []
    for crate in json.loads(metadata)["packages"]:
        if (crate["name"], f"v{crate['version']}") in used:
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            licences = [file for file in files if file.is_file() and file.name.upper().startswith(LICENCE_NAMES)]
            parts.append((f"{crate['name']} {crate['version']} ({crate['license']})", licences))
    rust = Path(run("rustc", "--print", "sysroot").strip()) / "share/doc/rust/licenses"
    parts.append(("Rust's standard library (MIT OR Apache-2.0), by the Rust Project", [rust / "Apache-2.0.txt"]))
    if platform.os == "linux":
        parts.append((GLIBC, [Path("/usr/share/common-licenses/LGPL-2.1")]))
    return parts
