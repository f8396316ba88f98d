"""The turn advisors in the real Claude Code, with a stand-in model and a stand-in Jev."""

import base64
import json
import re
import time

from harness import Call, Calls, Claude, Reply, Say, Scenario, Server
from stand_in_jev import StandInJev, choice, score

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


class TurnScenario(Scenario):
    def start(self, *helpers, jev=None):
        self.jev = jev and self.closing(StandInJev(self.workspace, jev))
        self.workspace.forestall("install", *helpers)
        self.claude = self.closing(Claude(self.workspace))
        self.model = self.claude.model
        self.session = self.claude.start("bypassPermissions")

    def families(self, requests):
        return [request["model"].split("-")[1] for request in requests]


class Verify(TurnScenario):
    def test_an_edit_after_the_last_test_gives_a_hint_and_a_tested_edit_gives_none(self):
        self.workspace.write("app.py", "LIMIT = 1\n")
        self.workspace.write("test_app.py", "import unittest\nclass T(unittest.TestCase):\n def test(self): pass\n")
        self.start("verify")
        edit, test = Call.shell("sed -i s/1/2/ app.py"), Call.shell("python3 -m unittest")
        write = Call("Write", {"file_path": str(self.workspace.project / "app.py"), "content": "LIMIT = 3\n"})

        def hint(*steps):
            return "".join(self.session.turn("Change the limit.", *steps, Say()).notices)

        self.assertIn("No test has passed since the last change to app.py", hint(test, edit))
        self.assertEqual(hint(edit, test), "")
        self.assertIn("app.py", hint(write, Call.shell("python3 -m unittest > /dev/null 2>&1; true")))
        self.assertEqual(hint(write, test), "")

        recalled = self.session.turn("/forestall verify").events[-1]["result"]
        self.assertIn("Verify the changes to app.py", recalled)
        hint()
        self.assertEqual(len(self.model.requests), 4 * 3 + 1)
        self.assertNotIn("Verify the changes", json.dumps(self.model.requests))

    def test_the_runners_summary_decides_when_the_exit_status_is_hidden(self):
        self.workspace.write("test_app.py", "import unittest\nclass T(unittest.TestCase):\n def test(_): import app\n")
        self.workspace.write("app.test.js", "require('node:test')('loads', () => require('./app.js'))\n")
        self.start("verify")
        for file, runner in [("app.py", "python3 -B -m unittest"), ("app.js", "node --test")]:
            for form in ["{} 2>&1 | tail -20", "{} > run.log 2>&1; tail run.log"]:
                for code, is_hinted in [("1", False), ("broken", True)]:
                    steps = Call.shell(f"echo {code} > {file}"), Call.shell(form.format(runner)), Say()
                    self.assertEqual(bool(self.session.turn("Go.", *steps).notices), is_hinted, steps)

    def test_a_subagents_edits_and_tests_count(self):
        self.workspace.write("test_app.py", "import unittest\nclass T(unittest.TestCase):\n def test(self): pass\n")
        self.start("verify")
        agent = Call("Agent", {"description": "Work", "prompt": "Work.", "run_in_background": False})
        edit, test = Call.shell("echo pass > app.py"), Call.shell("python3 -m unittest 2>&1 | tail -3")
        self.assertIn("app.py", "".join(self.session.turn("Go.", agent, edit, Say(), Say()).notices))
        self.assertEqual(self.session.turn("Go.", edit, agent, test, Say(), Say()).notices, [])

    def test_with_a_key_jev_decides(self):
        self.start("verify", jev=lambda _, state: choice("suggest", 0.9 if "a.py" in state["changed_files"] else 0.7))
        self.assertIn("Jev suggests", "".join(self.session.turn("Go.", Call.shell("echo > a.py"), Say()).notices))
        self.assertEqual(self.session.turn("Go.", Call.shell("echo > b.py"), Say()).notices, [])


def by_last_step(question, state):
    """Complex at first. After that, the last command says how sure Jev is that the next step is trivial."""
    confidences = re.findall(r"echo (0\.\d+)", state.get("recent_steps", ""))
    if not confidences:
        return choice("planning", 0.9) if question == "role" else score(2, 0.9)
    return choice("quick", float(confidences[-1])) if question == "role" else score(0, 0.9)


def always_quick(question, _):
    return choice("quick", 1) if question == "role" else score(0, 1)


class Route(TurnScenario):
    def test_steps_go_to_different_models_an_unsure_switch_is_held_back_and_the_receipt_says_so(self):
        self.start("route", "receipt", jev=by_last_step)
        turn = self.session.turn("Plan it.", Call.shell("echo 0.7"), Call.shell("echo 0.8; false"), Say())

        self.assertEqual(self.families(self.model.requests), ["opus", "opus", "haiku"])
        opus, _, haiku = (request["model"] for request in self.model.requests)
        receipt = "\n".join(turn.notices)
        self.assertRegex(receipt, rf"Models: {opus} \(\w+\) ×2 · {haiku}( \(\w+\))? ×1")
        self.assertIn("Routes: planning → opus ×1 · planning → opus (cache penalty) ×1 · quick → haiku ×1", receipt)
        self.assertIn("Tools: Bash ×1 · Bash (failed) ×1", receipt)

        self.session.turn("/cost")
        self.session.turn("And then?", Say())
        self.assertNotIn("Models:", json.dumps(self.model.requests))
        before = {"current_role": "quick", "previous_prompt": "Plan it.", "previous_reply": "Done."}
        self.assertEqual(self.jev.states[-1], {"prompt": "And then?", **before})
        self.assertNotIn("system-reminder", json.dumps(self.jev.states))

    def test_a_small_request_in_a_large_conversation_stays_on_its_model(self):
        def jev(question, state):
            return (always_quick if "commit" in state["prompt"] else by_last_step)(question, state)

        self.start("route", "receipt", jev=jev)
        self.session.turn("Plan it.", Say(tokens=300_000))
        turn = self.session.turn("thanks, commit it", Say(tokens=20_000))
        self.session.turn("thanks, commit it", Say())
        self.assertEqual(self.families(self.model.requests), ["opus", "opus", "haiku"])
        self.assertIn("planning → opus (too large to switch)", "".join(turn.notices))

    def test_a_subagents_steps_are_neither_routed_nor_on_the_receipt(self):
        self.start("route", "receipt", jev=always_quick)
        agent = Call("Agent", {"description": "Look", "prompt": "Look.", "model": "sonnet", "run_in_background": False})
        turn = self.session.turn("Delegate.", agent, Say("Looked."), Say())
        self.assertEqual(self.families(self.model.requests), ["haiku", "sonnet", "haiku"])
        self.assertEqual(len(self.jev.received), 2)
        self.assertNotIn("sonnet", "".join(turn.notices))

    def test_a_model_that_does_not_exist_gives_way_to_the_next_tier(self):
        self.closing(StandInJev(self.workspace, by_last_step))
        self.workspace.forestall("install", "route", "receipt")
        config = {"version": 2, "route": {"tiers": {"strong": {"model": "claude-missing-1"}}}}
        (self.workspace.data / "config.json").write_text(json.dumps(config))
        claude = self.closing(Claude(self.workspace))
        claude.model.missing.add("claude-missing-1")

        turn = claude.start().turn("Plan it.", Say("Planned."))
        self.assertEqual((turn.events[-1]["result"], turn.events[-1]["is_error"]), ("Planned.", False))
        self.assertEqual(self.families(claude.model.requests)[-1], "sonnet")
        self.assertIn("implementation → sonnet (first choice unavailable)", "".join(turn.notices))


class Psst(TurnScenario):
    def test_a_side_question_is_answered_on_its_tier_and_stays_out_of_the_conversation(self):
        self.start("psst", jev=always_quick)
        self.model.on_side_request = lambda _: Say("A kind of inode.")
        self.session.turn("The main request.", Say("The main reply."))
        answer = self.session.turn("/psst What is a whiteout?").events[-1]["result"]
        self.assertIn("A kind of inode.", answer)
        self.session.turn("/psst Since when?")

        first, second = self.model.side_requests
        self.assertEqual(self.families([first, second]), ["haiku", "haiku"])
        self.assertFalse(first.get("tools"))
        self.assertIn("A kind of inode.", json.dumps(second))
        self.assertNotIn("The main re", json.dumps([first, second, self.jev.states]))

        self.assertIn("Q: What is a whiteout?", self.session.turn("/psst inject").events[-1]["result"])
        self.session.turn("/psst clear")
        self.assertIn("no side questions", self.session.turn("/psst inject").events[-1]["result"])

        self.session.turn("Go on.", Say())
        self.assertEqual(len(self.model.requests), 2)
        self.assertNotRegex(json.dumps(self.model.requests), "whiteout|inode|Since when|side questions")


def results(request):
    contents = (message["content"] for message in request["messages"] if isinstance(message["content"], list))
    return [block["content"] for content in contents for block in content if block["type"] == "tool_result"]


def agree_to_all(request):
    return Say(json.dumps({"shorten": re.findall(r'"(r\d+)\\":', json.dumps(request["messages"]))}))


class Compact(TurnScenario):
    def work(self, *more):
        self.model.on_side_request = lambda _: Say('<summary>{"shorten": ["r0"]}</summary>')
        self.requests = ["First, " + "mind this. " * 200 + "End.", "Second."]
        steps = ["seq 1 3000", "seq 4000 4999", "seq 5000 5399", "seq 6000 6999; false"]
        self.session.turn(self.requests[0], *map(Call.shell, steps), *more, Say("Counted."))
        self.session.turn(self.requests[1], Call.shell("seq 7000 7999"), Say())
        return results(self.model.requests[-1])

    def compact(self, command="/compact"):
        self.session.turn(command)
        self.session.turn("Go on.", Say())
        return results(self.model.requests[-1])

    def test_only_the_chosen_results_are_shortened(self):
        self.start("compact", jev=lambda *_: choice("shorten", 0.9))
        before, after = self.work(), self.compact()

        # Jev saw the third whole. Of the two that it saw in part, the second look agreed to the first alone.
        self.assertEqual([old == new for old, new in zip(before, after, strict=True)], [False, True, False, True, True])
        self.assertRegex(after[0], r"(?s)^1\n2\n.*\[… \d+ characters omitted …\].*2999\n3000$")
        self.assertIn("6500", after[3])
        self.assertEqual(self.families(self.model.side_requests), ["haiku"])
        sent = json.dumps(self.model.requests[-1])
        for text in [*self.requests, "Counted.", "seq 1 3000"]:
            self.assertIn(text, sent)
        self.assertNotIn("Tool results shortened", sent)

    def test_a_full_window_is_compacted_when_the_client_starts_it(self):
        self.closing(StandInJev(self.workspace, lambda *_: choice("shorten", 0.9)))
        self.workspace.forestall("install", "compact", "receipt")
        claude = self.closing(Claude(self.workspace))
        claude.model.on_side_request = agree_to_all
        session = claude.start("bypassPermissions", "--model", "claude-sonnet-4-6")
        line = "Line of file {}, which says little more.\n"
        files = [self.workspace.write(f"{n}.txt", line.format(n) * 70) for n in range(200)]
        reads = [Call("Read", {"file_path": str(file)}) for file in files]
        session.turn("Read them.", *(Calls(reads[n : n + 20]) for n in range(0, 200, 20)), Say(tokens=170_000))
        before = results(claude.model.requests[-1])

        started = time.monotonic()
        turn = session.turn("Go on.", Say())
        seconds, after = time.monotonic() - started, results(claude.model.requests[-1])
        self.assertEqual(sum("characters omitted" in result for result in after), 199, self.workspace.log()[-1])
        self.assertLess(len("".join(after)), len("".join(before)) / 5)
        self.assertRegex("".join(turn.notices), rf"Compaction: claude-haiku\S+ ×{len(claude.model.side_requests)}")
        print(f"{len(''.join(before))} characters of results became {len(''.join(after))} in {seconds:.1f} s")

    def assert_fell_back(self, after, reason):
        self.assertNotIn("characters omitted", json.dumps(after))
        self.assertIn("continued from a previous conversation", json.dumps(self.model.requests[-1]))
        self.assertEqual((self.workspace.log()[-1]["reason"], self.jev.received), (reason, []))

    def test_instructions_are_left_to_the_client(self):
        self.start("compact", jev=lambda *_: choice("shorten", 0.9))
        self.work()
        self.assert_fell_back(self.compact("/compact keep the numbers"), "instructions")

    def test_an_image_is_left_to_the_client(self):
        image = self.workspace.project / "pixel.png"
        image.write_bytes(base64.b64decode(PIXEL))
        self.start("compact", jev=lambda *_: choice("shorten", 0.9))
        self.work(Call("Read", {"file_path": str(image)}))
        self.assert_fell_back(self.compact(), "media")


class JevDown(Scenario):
    def play(self):
        """What the model is asked in a session with an edit and a compaction, less what differs from run to run."""
        self.workspace.write("main.py", "")
        claude = self.closing(Claude(self.workspace))
        session = claude.start("bypassPermissions")
        steps = Call.shell("seq 1 3000"), Call.shell("echo pass > main.py"), Say(tokens=312_000)
        turns = [session.turn("Work.", *steps), session.turn("More.", Say())]
        turns += [session.turn("/compact"), session.turn("Go on.", Say())]
        session.close()
        asked = [[body["model"], body.get("output_config"), body["messages"]] for body in claude.model.requests]
        steady = re.sub(r"toolu_\w+|[0-9a-f-]{36}", "ID", json.dumps(asked, indent=1))
        return steady, [turn.notices for turn in turns], [turn.prompts for turn in turns]

    def test_the_client_behaves_as_if_we_were_not_installed(self):
        without = self.play()
        jev = self.closing(Server(lambda _: Reply.json({}, 503)))
        self.workspace.env.update(TYPESAFE_BASE_URL=jev.url, TYPESAFE_API_KEY="made-up-jev-key")
        self.workspace.forestall("install", "rm", "context", "verify", "route", "psst", "compact")

        self.assertEqual(self.play(), without)
        failed = {line["helper"] for line in self.workspace.log() if "status 503" in json.dumps(line)}
        self.assertEqual(failed, {"context", "verify", "route", "compact"})
