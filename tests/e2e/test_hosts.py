"""The guard inside the real clients other than Claude Code, after `forestall install --host`."""

import shutil

from harness import Call, Say, Scenario
from harness.other_clients import Codex, Copilot, Gemini, OpenCode, OpenCode2, Pi

REFUSAL = "cannot prompt"
DELETE_PATCH = "*** Begin Patch\n*** Delete File: docs/notes.txt\n*** End Patch\n"


class OtherHosts(Scenario):
    def guards(self, client, write, *more, **in_docs):
        """Plays a session, and returns what the model was told about deleting the person's file.

        `write` makes a call of the host's file tool, and `more` are further calls that must not get through.
        """
        workspace = self.workspace
        build, notes = workspace.build_folder(), workspace.write("docs/notes.txt")
        draft, secrets = workspace.write("draft.md"), workspace.write("prod.tfvars")
        data = workspace.write("data.csv", "1,2,3\n")
        steps = [
            client.shell("rm -r dist && touch ran && echo 1 > scratch.txt"),
            client.shell("rm scratch.txt"),
            write(draft),
            # No analysis sees this delete, so only the turn's checkpoint can bring the file back.
            client.shell("./tidy data.csv"),
            *more,
            client.shell("rm notes.txt", **in_docs) if in_docs else client.shell("rm docs/notes.txt"),
        ]
        shutil.copy(shutil.which("unlink"), workspace.project / "tidy")
        told = client.play(*steps)

        left = {file.name for file in workspace.project.glob("[!.]*")}
        self.assertEqual(left, {"docs", "draft.md", "prod.tfvars", "ran", "tidy"}, told)
        self.assertEqual([notes.read_text(), secrets.read_text()], ["Real work.\n"] * 2)
        self.assertFalse(build.exists())
        self.assertNotEqual(draft.read_text(), "Real work.\n")
        stops = [line["decision"] for line in workspace.log() if line.get("decision") in ("ask", "deny")]
        self.assertEqual(stops, ["ask"] * (len(more) + 1))
        self.assertNotIn("To bring it back", client.told())

        # A bare `undo` knows of this loss only if the end of the turn was announced.
        workspace.forestall("undo")
        self.assertEqual(data.read_text(), "1,2,3\n")
        workspace.forestall("undo", "draft.md")
        self.assertEqual(draft.read_text(), "Real work.\n")
        return told

    def install(self, host):
        """From a path that needs quoting, because most of these hosts hand the entry to a shell."""
        program = self.workspace.home / "O'Neil's bin" / "forestall"
        program.parent.mkdir()
        program.symlink_to(shutil.which("forestall"))
        self.workspace.run(program, "install", "--host", host)

    def test_codex(self):
        self.install("codex")
        codex = self.closing(Codex(self.workspace, "gpt-5.5"))

        def write(file):
            patch = f"*** Begin Patch\n*** Update File: {file}\n@@\n-Real work.\n+New.\n*** End Patch\n"
            return Call("apply_patch", {"patch": patch})

        deletes = Call("apply_patch", {"patch": DELETE_PATCH}), codex.shell(f"apply_patch <<'END'\n{DELETE_PATCH}END")
        self.assertIn(REFUSAL, self.guards(codex, write, *deletes, workdir="docs"))

    def test_codex_with_powershell_hidden_behind_its_bash_tool(self):
        self.install("codex")
        codex, notes = self.closing(Codex(self.workspace)), self.workspace.write("notes.txt")
        told = codex.play(codex.shell("Remove-Item notes.txt", shell=shutil.which("pwsh")))
        self.assertTrue(notes.exists(), told)
        self.assertIn("Would delete notes.txt", told)

    def test_gemini(self):
        gemini = self.closing(Gemini(self.workspace))
        self.install("gemini")

        def write(file):
            return Call("write_file", {"file_path": str(file), "content": "New.\n"})

        self.assertIn(REFUSAL, self.guards(gemini, write, write("prod.tfvars"), dir_path="docs"))

    @staticmethod
    def copilot_edit(file):
        return Call("edit", {"path": str(file), "old_str": "Real", "new_str": "New"})

    def test_copilot(self):
        self.install("copilot")
        self.assertIn("unable to ask user", self.guards(self.closing(Copilot(self.workspace)), self.copilot_edit))

    def test_copilot_through_a_projects_claude_code_settings(self):
        self.workspace.forestall("install")
        self.workspace.write(".claude/settings.json", (self.workspace.config / "settings.json").read_text())
        self.workspace.env["COPILOT_ALLOW_ALL"] = "true"
        self.assertIn("unable to ask user", self.guards(self.closing(Copilot(self.workspace)), self.copilot_edit))

    def test_opencode_1(self):
        self.install("opencode")
        client = self.closing(OpenCode(self.workspace))

        def write(file):
            return Call("write", {"filePath": str(file), "content": "New.\n"})

        subagent = Call("task", {"description": "Probe", "prompt": "Probe.", "subagent_type": "general"})
        client.model.script.extend([subagent, client.shell("echo 1 > probe"), client.shell("rm probe"), Say()])
        self.assertIn(REFUSAL, self.guards(client, write, write("prod.tfvars"), workdir="docs"))

    def test_opencode_2(self):
        self.install("opencode")
        client = self.closing(OpenCode2(self.workspace))

        def write(file):
            return Call("write", {"path": str(file), "content": "New.\n"})

        subagent = Call("subagent", {"description": "Probe", "prompt": "Probe.", "agent": "general"})
        client.model.script.extend([subagent, client.shell("echo 1 > probe"), client.shell("rm probe"), Say()])
        told = self.guards(client, write, write("prod.tfvars"), client.shell("> prod.tfvars"), workdir="docs")
        self.assertIn("cannot ask the user", told)

    def test_pi(self):
        self.install("pi")

        def write(file):
            return Call("write", {"path": str(file), "content": "New.\n"})

        self.assertIn(REFUSAL, self.guards(self.closing(Pi(self.workspace)), write, write("~/project/prod.tfvars")))

    def test_pi_asks_a_person_who_is_there(self):
        self.install("pi")
        pi = self.closing(Pi(self.workspace))
        files = [self.workspace.write(name, name) for name in ("declined", "approved")]
        steps = ["rm declined", "rm approved", "echo 1 > own", "rm own"]
        shown = pi.play_attended(*map(pi.shell, steps), answers=[False, True])
        self.assertEqual([file.exists() for file in files], [True, False])
        self.assertEqual([dialog["method"] for dialog in shown], ["confirm", "confirm", "notify"])
        self.assertIn("Would delete declined", shown[0]["message"])
