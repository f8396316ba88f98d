"""Lifting an ask, with the transcript that the real Claude Code writes."""

import json
import time

from harness import Call, Claude, Say, Scenario
from stand_in_jev import StandInJev, yes


class Lift(Scenario):
    def start(self, probability):
        """By default the agent's own files need no lift, so that is switched off."""
        self.jev = self.closing(StandInJev(self.workspace, lambda *_: yes(probability)))
        self.workspace.forestall("install", "rm")
        (self.workspace.data / "config.json").write_text(json.dumps({"version": 2, "rm": {"sessionMade": False}}))
        self.claude = self.closing(Claude(self.workspace))
        self.session = self.claude.start("bypassPermissions")

    def write(self, name):
        return Call("Write", {"file_path": str(self.workspace.project / name), "content": "{}\n"})

    def delete_after(self, name, *steps):
        self.session.turn("Try it out.", *steps, Say())
        # The client writes its transcript a moment late, and the stand-in model is faster than any real one.
        time.sleep(0.3)
        return self.session.turn("Tidy up.", Call.shell(f"rm {name}"), Say())

    def test_a_file_that_the_conversation_wrote_is_deleted_without_a_prompt_at_093(self):
        self.start(0.93)
        turn = self.delete_after("out.json", self.write("out.json"))
        self.assertEqual(turn.prompts, [])
        self.assertFalse((self.workspace.project / "out.json").exists())
        self.assertIn("out.json (this session's throwaway, Jev 0.93)", "".join(turn.notices))
        self.assertNotIn("throwaway", json.dumps(self.claude.model.requests))

    def test_the_same_file_asks_at_042(self):
        self.start(0.42)
        [prompt] = self.delete_after("out.json", self.write("out.json")).prompts
        self.assertTrue(prompt.reason.splitlines()[0].endswith("Jev: chance of a throwaway 0.42"), prompt.reason)
        self.assertTrue((self.workspace.project / "out.json").exists())

    def test_a_file_that_was_already_there_is_never_sent(self):
        names = ["written.txt", "redirected.txt", "edited.txt", "untouched.txt", "moved.txt"]
        for name in names:
            self.workspace.write(name)
        self.start(0.93)
        stories = {
            "written.txt": [self.write("written.txt")],
            "redirected.txt": [Call.shell("echo new > redirected.txt")],
            "edited.txt": [Call.shell("sed -i s/Real/Good/ edited.txt")],
            "untouched.txt": [],
            "new.txt": [Call.shell("touch new.txt"), Call.shell("mv moved.txt new.txt")],
        }
        for name, steps in stories.items():
            self.assertEqual(len(self.delete_after(name, *steps).prompts), 1, name)
            self.assertTrue((self.workspace.project / name).exists())
        self.assertEqual(self.jev.received, [])

    def test_shells_and_subagents_make_files_too(self):
        self.start(0.93)
        agent = Call("Agent", {"description": "Probe", "prompt": "Probe.", "run_in_background": False})
        stories = {
            "a.txt": [Call.shell("echo 1 | tee a.txt")],
            "b.txt": [Call.shell("Set-Content b.txt 1", "PowerShell")],
            "c.txt": [agent, self.write("c.txt"), Say()],
            "d.txt": [Call.shell("mkdir try && cd try"), Call.shell("echo 1 > d.txt")],
        }
        for name, steps in stories.items():
            self.assertEqual(self.delete_after(name, *steps).prompts, [], name)
        self.assertEqual([state["target"]["path"].rsplit("/")[-1] for state in self.jev.states], list(stories))
