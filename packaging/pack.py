"""Packs a binary of this machine's system: python3 packaging/pack.py BINARY FOLDER

It writes an archive, a wheel, and an npm package that is also a Claude Code plugin. It needs npm and `wheel`.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import notices
from release import ABOUT, CRATE, PLATFORMS, ROOT, VERSION, Platform, run, write, write_json


def archive(contents: Path, platform: Platform, out: Path) -> None:
    kind = "zip" if platform.archive.endswith(".zip") else "gztar"
    shutil.make_archive(str(out / f"forestall-{platform.target}"), kind, contents)


def wheel(contents: Path, platform: Platform, folder: Path, out: Path) -> None:
    info, scripts = folder / f"forestall-{VERSION}.dist-info", folder / f"forestall-{VERSION}.data/scripts"
    shutil.copytree(contents, info / "licenses", ignore=shutil.ignore_patterns(platform.program, "README.md"))
    scripts.mkdir(parents=True)
    shutil.copy(contents / platform.program, scripts)
    fields = [
        "Metadata-Version: 2.4",
        "Name: forestall",
        f"Version: {VERSION}",
        f"Summary: {CRATE['description']}",
        f"License-Expression: {CRATE['license']}",
        "License-File: LICENSE",
        f"License-File: {notices.FILE}",
        "Description-Content-Type: text/markdown",
    ]
    write(info / "METADATA", "\n".join(fields) + "\n\n" + (ROOT / "README.md").read_text(encoding="utf-8"))
    tags = "".join(f"Tag: py3-none-{tag}\n" for tag in platform.wheel_tags.split())
    write(info / "WHEEL", f"Wheel-Version: 1.0\nGenerator: forestall\nRoot-Is-Purelib: false\n{tags}")
    run(sys.executable, "-m", "wheel", "pack", folder, "--dest-dir", out)


def npm_package(contents: Path, platform: Platform, folder: Path, out: Path) -> None:
    shutil.copytree(contents, folder)
    (folder / "bin").mkdir()
    (folder / platform.program).rename(folder / "bin" / platform.program)
    limits = {"os": [platform.os], "cpu": [platform.cpu], "preferUnplugged": True}
    write_json(folder / "package.json", {"name": platform.package, **ABOUT, **limits})
    plugin = {"name": platform.package, **ABOUT, "author": {"name": "Forestall"}}
    write_json(folder / ".claude-plugin/plugin.json", plugin)
    write_json(folder / "hooks/hooks.json", {"hooks": plugin_hooks(contents / platform.program)})
    run(shutil.which("npm") or "npm", "pack", "--silent", "--pack-destination", out, folder=folder)


def plugin_hooks(binary: Path) -> object:
    """The hooks that `install` registers, so that the two cannot drift apart."""
    with tempfile.TemporaryDirectory() as home:
        env = {name: value for name, value in os.environ.items() if name != "FORESTALL_HOME"}
        env.update(HOME=home, USERPROFILE=home, CLAUDE_CONFIG_DIR=home, FORESTALL_IN_PLACE="1")
        run(binary, "install", "rm", env=env)
        hooks = json.loads(Path(home, "settings.json").read_text(encoding="utf-8"))["hooks"]
    for entry in (entry for groups in hooks.values() for group in groups for entry in group["hooks"]):
        entry.update(command=f"${{CLAUDE_PLUGIN_ROOT}}/bin/{binary.name}", args=["hook", "--plugin"])
    return hooks


def main(binary: Path, out: Path) -> None:
    target = run("rustc", "--print", "host-tuple").strip()
    [platform] = (platform for platform in PLATFORMS if platform.target == target)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        contents = Path(scratch, "contents")
        write(contents / notices.FILE, notices.text(platform))
        shutil.copy(binary, contents / platform.program)
        for name in ("README.md", "LICENSE"):
            shutil.copy(ROOT / name, contents)
        archive(contents, platform, out)
        wheel(contents, platform, Path(scratch, "wheel"), out)
        npm_package(contents, platform, Path(scratch, "npm"), out)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
