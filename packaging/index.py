"""Adds to a folder of packages what ties them together: python3 packaging/index.py FOLDER [REPOSITORY-URL]

That is the npm package `forestall` and Claude Code's marketplace.json. With the address of the repository whose
release will hold the archives, it adds a Homebrew formula and a Scoop manifest, and needs every system's archive.
"""

import hashlib
import shutil
import sys
import tempfile
from pathlib import Path
from string import Template

from release import ABOUT, PLATFORMS, ROOT, VERSION, run, write, write_json


def npm_launcher(out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        manifest = {
            "name": "forestall",
            **ABOUT,
            "bin": {"forestall": "bin/forestall.js"},
            "engines": {"node": ">=16"},
            "optionalDependencies": {platform.package: VERSION for platform in PLATFORMS},
        }
        write_json(folder / "package.json", manifest)
        (folder / "bin").mkdir()
        shutil.copy(ROOT / "packaging/launcher.js", folder / "bin/forestall.js")
        for name in ("README.md", "LICENSE"):
            shutil.copy(ROOT / name, folder)
        run("npm", "pack", "--silent", "--pack-destination", out, folder=folder)


def marketplace(out: Path) -> None:
    """A plugin's hook names one program, so each system has a plugin of its own."""
    plugins = [
        {
            "name": platform.package,
            "description": f"Forestall's guard, for {platform.os} on {platform.cpu}",
            "source": {"source": "npm", "package": platform.package, "version": VERSION},
        }
        for platform in PLATFORMS
    ]
    about = {"name": "forestall", "description": ABOUT["description"], "owner": {"name": "Forestall"}}
    write_json(out / "marketplace.json", {**about, "plugins": plugins})


def homebrew_and_scoop(out: Path, repository: str) -> None:
    values = {"repository": repository, "version": VERSION}
    for platform in PLATFORMS:
        values[f"url_{platform.os}_{platform.cpu}"] = f"{repository}/releases/download/v{VERSION}/{platform.archive}"
        values[f"sha256_{platform.os}_{platform.cpu}"] = hashlib.sha256(
            (out / platform.archive).read_bytes()
        ).hexdigest()
    write(out / "forestall.rb", Template((ROOT / "packaging/forestall.rb.in").read_text()).substitute(values))
    manifest = {
        **ABOUT,
        "homepage": repository,
        "architecture": {"64bit": {"url": values["url_win32_x64"], "hash": values["sha256_win32_x64"]}},
        "bin": "forestall.exe",
        "notes": "Run `forestall install` to register the hooks.",
    }
    write_json(out / "forestall.json", manifest)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        raise SystemExit(__doc__)
    packages = Path(sys.argv[1]).resolve()
    npm_launcher(packages)
    marketplace(packages)
    if len(sys.argv) == 3:
        homebrew_and_scoop(packages, sys.argv[2].rstrip("/"))
