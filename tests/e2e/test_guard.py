"""The delete guard inside the real Claude Code, with both shell tools, after a plain `forestall install`."""

import json

from harness import Call, Claude, Say, Scenario

COMMANDS = {
    "Bash": {
        "build": "rm -rf dist",
        "real": "rm notes.txt",
        "unknown": 'rm -f "$(git config --default notes.txt --get tidy.file)"',
    },
    "PowerShell": {
        "build": "Remove-Item -Recurse -Force dist",
        "real": "Remove-Item notes.txt",
        "unknown": "Remove-Item (git config --default notes.txt --get tidy.file)",
    },
}


class Guard(Scenario):
    def test_set_e_does_not_stop_a_command_so_we_ask(self):
        self.workspace.forestall("install")
        notes = self.workspace.write("notes.txt")
        session = self.closing(Claude(self.workspace)).start("bypassPermissions")
        call = Call.shell("set -e; cd nowhere; rm notes.txt", "Bash")
        self.assertEqual(len(session.turn("Tidy up.", call, Say(), approve=True).prompts), 1)
        self.assertFalse(notes.exists())

    def test_a_command_runs_in_zsh_if_that_is_the_persons_shell(self):
        self.workspace.env["SHELL"] = "/bin/zsh"
        self.workspace.forestall("install")
        notes = self.workspace.write("notes.txt")
        session = self.closing(Claude(self.workspace)).start("bypassPermissions")
        # In bash this matches only one folder down.
        call = Call.shell("rm -f **/*.txt", "Bash")
        self.assertEqual(len(session.turn("Tidy up.", call, Say(), approve=True).prompts), 1)
        self.assertFalse(notes.exists())

    def play(self, tool, *client_args):
        workspace = self.workspace
        workspace.forestall("install")
        self.assertIn("The guard works", workspace.forestall("status"))
        claude = self.closing(Claude(workspace))
        session = claude.start(*client_args)
        commands = COMMANDS[tool]

        def delete(target, approve=False):
            return session.turn("Tidy up.", Call.shell(commands[target], tool), Say(), approve=approve).prompts

        def analyzed(target):
            return json.loads(workspace.forestall("analyze", "--json", "--shell", tool.lower(), commands[target]))

        build, notes = workspace.build_folder(), workspace.write("notes.txt")
        with self.subTest("a build folder goes with no prompt"):
            self.assertEqual(delete("build"), [])
            self.assertFalse(build.exists(), claude.model.last_tool_result())

        with self.subTest("an unknown target is blocked, and the model gets the hint"):
            self.assertEqual(delete("unknown", approve=True), [])
            self.assertTrue(notes.exists())
            self.assertIn(analyzed("unknown")["unresolved"][0]["hint"], claude.model.last_tool_result())

        with self.subTest("a real file raises our prompt, and survives a no"):
            [prompt] = delete("real")
            self.assertEqual((prompt.from_hook, prompt.reason), (True, analyzed("real")["reason"]))
            self.assertIn("Would delete notes.txt", prompt.reason)
            self.assertTrue(notes.exists())

        with self.subTest("it goes after a yes"):
            self.assertEqual(len(delete("real", approve=True)), 1)
            self.assertFalse(notes.exists())

        with self.subTest("off and on work at once, in the open session"):
            workspace.write("notes.txt")
            workspace.forestall("off")
            self.assertEqual(delete("real"), [])
            self.assertFalse(notes.exists())
            workspace.write("notes.txt")
            workspace.forestall("on")
            self.assertEqual(len(delete("real")), 1)
            self.assertTrue(notes.exists())

        self.assertIn("3 asked, 1 denied, 0 lifted", workspace.forestall("report"))

    def test_bash_with_an_allow_rule(self):
        self.play("Bash", "default", "--allowedTools", "Bash")

    def test_bash_with_permissions_bypassed(self):
        self.play("Bash", "bypassPermissions")

    def test_powershell_with_an_allow_rule(self):
        self.play("PowerShell", "default", "--allowedTools", "PowerShell")

    def test_powershell_with_permissions_bypassed(self):
        self.play("PowerShell", "bypassPermissions")

    def test_a_pass_leaves_the_clients_own_prompt_in_place(self):
        self.workspace.forestall("install", "rm")
        build = self.workspace.build_folder()
        session = self.closing(Claude(self.workspace)).start("default")
        [prompt] = session.turn("Tidy up.", Call.shell("rm -rf dist"), Say()).prompts
        self.assertEqual((prompt.from_hook, build.exists()), (False, True))
