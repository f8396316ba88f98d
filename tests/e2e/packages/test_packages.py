"""Each way to install without Rust, guarding the real Claude Code. `scripts/package-install` runs these."""

import json
import shutil
from pathlib import Path

from harness import Call, Claude, Say, Scenario

PACKAGES = Path("/opt/packages")


class Packages(Scenario):
    def setUp(self):
        super().setUp()
        self.claude = self.closing(Claude(self.workspace))

    def assert_guards(self, forestall):
        """The person's file is asked about once, and comes back after it is deleted."""
        workspace = self.workspace
        self.assertNotIn("Problems", workspace.run(forestall, "status", "--check"))
        notes, asks = workspace.write("notes.txt"), len(workspace.log())
        session = self.claude.start("bypassPermissions")
        turn = session.turn("Tidy up.", Call.shell("rm notes.txt", "Bash"), Say(), approve=True)
        session.close()
        self.assertEqual([prompt.from_hook for prompt in turn.prompts], [True])
        self.assertEqual([line["decision"] for line in workspace.log()[asks:] if line["helper"] == "rm"], ["ask"])
        self.assertFalse(notes.exists())
        workspace.run(forestall, "undo")
        self.assertEqual(notes.read_text(), "Real work.\n")

    def install_and_lose(self, package, program):
        """Installs from a folder that then vanishes, as the cache of `npx` or `uvx` may."""
        cache = shutil.copytree(PACKAGES / package, self.workspace.home / "passing", symlinks=True)
        self.workspace.run(cache / program, "install", "rm")
        shutil.rmtree(cache)
        [group] = json.loads((self.workspace.config / "settings.json").read_text())["hooks"]["PreToolUse"]
        registered = Path(group["hooks"][0]["command"])
        self.assertEqual(registered.read_bytes()[:4], b"\x7fELF")
        return registered

    def test_npm(self):
        self.assert_guards(self.install_and_lose("npm", "node_modules/.bin/forestall"))

    def test_wheel(self):
        self.assert_guards(self.install_and_lose("wheel", "bin/forestall"))

    def test_plugin_alone_and_beside_an_install(self):
        marketplace = shutil.copytree(PACKAGES / "marketplace", self.workspace.home / "marketplace")
        self.claude.run("plugin", "validate", str(marketplace))
        self.claude.run("plugin", "validate", str(marketplace / "package"))
        # There is no registry here, so this system's entry points at the unpacked package.
        index = marketplace / ".claude-plugin/marketplace.json"
        listing, name = (
            json.loads(index.read_text()),
            json.loads((marketplace / "package/package.json").read_text())["name"],
        )
        [entry] = (entry for entry in listing["plugins"] if entry["source"]["package"] == name)
        entry["source"] = "./package"
        index.write_text(json.dumps(listing))
        self.claude.run("plugin", "marketplace", "add", str(marketplace))
        self.claude.run("plugin", "install", f"{name}@forestall")
        self.assert_guards("forestall")
        self.workspace.forestall("install", "rm")
        self.assert_guards("forestall")
