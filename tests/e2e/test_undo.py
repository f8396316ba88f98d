"""Copies, checkpoints and `forestall undo` in the real Claude Code and Codex, under default settings."""

import json

from harness import Call, Calls, Claude, Say, Scenario
from harness.other_clients import Codex

PROGRAM = '#include <stdio.h>\nint main(void) { return remove("data.csv"); }\n'


class InClaudeCode(Scenario):
    def start(self, *client_args):
        self.workspace.forestall("install", "rm")
        self.claude = self.closing(Claude(self.workspace))
        self.session = self.claude.start(*client_args)

    def write(self, name, content):
        return Call("Write", {"file_path": str(self.workspace.project / name), "content": content})

    def test_a_mistaken_yes_and_an_overwrite_are_undone(self):
        notes, secrets = self.workspace.write("notes.txt"), self.workspace.write(".env", "KEY=1\n")
        self.start("bypassPermissions")
        for call, file in [(Call.shell("rm notes.txt"), notes), (self.write(".env", "gone\n"), secrets)]:
            before = file.read_text()
            [prompt] = self.session.turn("Tidy up.", call, Say(), approve=True).prompts
            self.assertIn("A copy is kept", prompt.reason)
            self.assertFalse(file.exists() and file.read_text() == before)
            self.workspace.forestall("undo")
            self.assertEqual(file.read_text(), before)

    def test_only_the_persons_work_raises_a_prompt_and_an_unseen_loss_comes_back(self):
        workspace = self.workspace
        readme = workspace.write("README.md", "Committed.\n")
        workspace.commit()
        data = workspace.write("data.csv", "1,2,3\n")
        # The client has its own prompt for a compiler, which is not what is tested.
        self.start("acceptEdits", "--allowedTools", "Bash")

        with self.subTest("it writes, builds and cleans up with no prompt"):
            steps = ["cc -o tidy tidy.c && cc -o probe tidy.c", "echo 1 > scratch.txt", "rm tidy.c probe scratch.txt"]
            turn = self.session.turn("Build it.", self.write("tidy.c", PROGRAM), *map(Call.shell, steps), Say())
            self.assertEqual(turn.prompts, [])
            self.assertEqual({file.name for file in workspace.project.glob("[!.]*")}, {"README.md", "data.csv", "tidy"})
            self.assertIn("forestall undo", "".join(turn.notices))

        with self.subTest("it is asked before it reverts what the person did between two turns"):
            readme.write_text("Committed.\nThe person's line.\n")
            [prompt] = self.session.turn("Reset it.", Call.shell("git checkout -- README.md"), Say()).prompts
            self.assertTrue(prompt.from_hook)
            self.assertIn("The person's line.", readme.read_text())

        with self.subTest("what a compiled program deleted is reported, and comes back"):
            turn = self.session.turn("Run it.", Call.shell("./tidy"), Say())
            self.assertEqual((turn.prompts, data.exists()), ([], False))
            self.assertIn("data.csv", "".join(turn.notices))
            workspace.forestall("undo")
            self.assertEqual(data.read_text(), "1,2,3\n")

        self.assertNotIn("forestall undo", json.dumps(self.claude.model.requests))


class InCodex(Scenario):
    def setUp(self):
        super().setUp()
        self.workspace.forestall("install", "--host", "codex")
        self.codex = self.closing(Codex(self.workspace))

    def test_a_file_that_was_written_over_comes_back(self):
        notes = self.workspace.write("notes.txt")
        self.codex.play(self.codex.shell("echo gone > notes.txt"))
        self.assertEqual(notes.read_text(), "gone\n")
        self.workspace.forestall("undo")
        self.assertEqual(notes.read_text(), "Real work.\n")

    def test_the_checkpoint_saves_a_delete_that_was_judged_before_its_target_existed(self):
        first = self.workspace.write("a")
        # Codex judges both calls at once. The pauses only fix the order in which they then run.
        self.codex.play(Calls([self.codex.shell("sleep 2; mv a b"), self.codex.shell("sleep 3; rm b")]))
        self.assertEqual(list(self.workspace.project.glob("[ab]")), [])
        self.workspace.forestall("undo")
        self.assertEqual(first.read_text(), "Real work.\n")
