"""What the packaging scripts share: the crate's description, and the systems that a release is built for."""

import json
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
VERSION: str = CRATE["version"]
ABOUT = {key: CRATE[key] for key in ("version", "description", "license")}


@dataclass(frozen=True)
class Platform:
    target: str
    # As npm names them.
    os: str
    cpu: str
    wheel_tags: str

    @property
    def package(self) -> str:
        return f"forestall-{self.os}-{self.cpu}"

    @property
    def program(self) -> str:
        return "forestall.exe" if self.os == "win32" else "forestall"

    @property
    def archive(self) -> str:
        return f"forestall-{self.target}.{'zip' if self.os == 'win32' else 'tar.gz'}"


# The Linux binaries are static, so they run with any C library.
PLATFORMS = [
    Platform("x86_64-unknown-linux-gnu", "linux", "x64", "manylinux_2_17_x86_64 musllinux_1_1_x86_64"),
    Platform("aarch64-unknown-linux-gnu", "linux", "arm64", "manylinux_2_17_aarch64 musllinux_1_1_aarch64"),
    Platform("aarch64-apple-darwin", "darwin", "arm64", "macosx_11_0_arm64"),
    Platform("x86_64-apple-darwin", "darwin", "x64", "macosx_10_12_x86_64"),
    Platform("x86_64-pc-windows-msvc", "win32", "x64", "win_amd64"),
]


def run(*command: str | Path, folder: Path = ROOT, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode()


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, value: object) -> None:
    write(path, json.dumps(value, indent=2) + "\n")
