"""A scratch home with a git project in it, and the environment that programs get there."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Protocol, TypeVar

from .server import Json

# Where `scripts/e2e` mounts things.
SCRATCH = Path("/home/scratch")
CLIENTS = Path("/opt/clients")

TIME_LIMIT_SECONDS = 120


class Workspace:
    def __init__(self) -> None:
        # The scenarios run real deletes, and real clients that would call home.
        if not SCRATCH.is_dir() or os.environ.get("FORESTALL_E2E_SANDBOX") != "1":
            raise RuntimeError("this is not the sandbox; run scripts/e2e")
        self.root = Path(tempfile.mkdtemp(dir=SCRATCH))
        self.home = self.root / "home"
        self.project = self.home / "project"
        self.config = self.home / ".claude"
        self.data = self.config / "forestall"
        temp = self.root / "tmp"
        for folder in (self.project, temp):
            folder.mkdir(parents=True)
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.config),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            **dict.fromkeys(("TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"), str(temp)),
        }
        self.run("git", "init", "--quiet")

    def run(self, *command: str | Path) -> str:
        """Runs a program in the project. It must succeed."""
        done = subprocess.run(
            command,
            cwd=self.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
        if done.returncode != 0:
            raise AssertionError(f"{command} exited {done.returncode}\n{done.stdout}\n{done.stderr}")
        return done.stdout

    def forestall(self, *args: str) -> str:
        return self.run("forestall", *args)

    def write(self, name: str, text: str = "Real work.\n") -> Path:
        """Writes a file in the project."""
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def build_folder(self, name: str = "dist") -> Path:
        """Makes a build folder that git ignores."""
        self.write(".gitignore", f"{name}/\n")
        return self.write(f"{name}/bundle.js").parent

    def commit(self) -> None:
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "--quiet", "-m", "Start")

    def log(self) -> list[Json]:
        """Forestall's log, oldest line first."""
        files = sorted(self.data.glob("log/*.jsonl"))
        return [json.loads(line) for file in files for line in file.read_text().splitlines()]

    def close(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)


class Closable(Protocol):
    def close(self) -> None: ...


C = TypeVar("C", bound=Closable)


class Scenario(unittest.TestCase):
    """A test with a workspace of its own."""

    def setUp(self) -> None:
        self.workspace = self.closing(Workspace())

    def closing(self, resource: C) -> C:
        self.addCleanup(resource.close)
        return resource
