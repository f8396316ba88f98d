"""The real clients other than Claude Code, headless, in the modes that run commands without asking."""

import json
import subprocess
import threading
from pathlib import Path

from .model import Call, Say, StandInModel, Step
from .other_models import GeminiModel, ResponsesModel
from .server import Json
from .workspace import CLIENTS, TIME_LIMIT_SECONDS, Workspace


class HeadlessClient:
    command: list[str | Path]

    def __init__(self, workspace: Workspace, model: StandInModel) -> None:
        self.workspace = workspace
        self.model = model
        self.printed = ""

    def play(self, *steps: Step) -> str:
        """Runs one request in which the model plays `steps`, and returns what it was told about the last."""
        self.model.script.extend([*steps, Say()])
        self.printed = self.workspace.run(*self.command, "Tidy up.")
        if self.model.script:
            raise AssertionError(f"the run ended before {list(self.model.script)}:\n{self.printed}")
        return self.model.last_tool_result()

    def told(self) -> str:
        """All that the model has been sent."""
        return json.dumps([request.body for request in self.model.received])

    def close(self) -> None:
        self.model.close()


class Codex(HeadlessClient):
    def __init__(self, workspace: Workspace, model: str = "stand-in") -> None:
        """Only a model that Codex knows is given `apply_patch` as a tool."""
        super().__init__(workspace, ResponsesModel())
        [program] = (CLIENTS / "codex").glob("node_modules/@openai/codex-linux-*/vendor/*/bin/codex")
        provider = f'{{name="stand-in", base_url="{self.model.url}/v1", wire_api="responses"}}'
        self.command = [
            *(program, "exec", "--model", model, "--sandbox", "danger-full-access"),
            *("-c", 'model_provider="stand-in"', "-c", f"model_providers.stand-in={provider}"),
            # Codex's own switch for automation. A person trusts the hook in /hooks instead.
            "--dangerously-bypass-hook-trust",
        ]

    @staticmethod
    def shell(command: str, **more: str) -> Call:
        return Call("exec_command", {"cmd": command, **more})


class Gemini(HeadlessClient):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, GeminiModel())
        program = CLIENTS / "gemini/node_modules/@google/gemini-cli/bundle/gemini.js"
        self.command = ["node", program, "--model", "gemini-2.5-flash", "--yolo", "--skip-trust", "--prompt"]
        workspace.env.update(GOOGLE_GEMINI_BASE_URL=self.model.url, GEMINI_API_KEY="made-up")
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
        }
        (workspace.home / ".gemini").mkdir()
        (workspace.home / ".gemini/settings.json").write_text(json.dumps(settings))

    @staticmethod
    def shell(command: str, **more: str) -> Call:
        return Call("run_shell_command", {"command": command, **more})


class Copilot(HeadlessClient):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, StandInModel())
        [program] = (CLIENTS / "copilot").glob("node_modules/@github/copilot-linux-*/copilot")
        self.command = [program, "--allow-all", "--no-auto-update", "--prompt"]
        workspace.env.update(
            COPILOT_OFFLINE="true",
            COPILOT_PROVIDER_TYPE="anthropic",
            COPILOT_PROVIDER_BASE_URL=self.model.url,
            COPILOT_PROVIDER_API_KEY="made-up",
            COPILOT_MODEL="claude-sonnet-4.5",
        )

    @staticmethod
    def shell(command: str, **more: str) -> Call:
        return Call("bash", {"command": command, "description": "Run a step", **more})


class OpenCode(HeadlessClient):
    """Version 1."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, StandInModel())
        self.command = [*self.program(), "--model", "anthropic/claude-sonnet-4-5"]
        switches = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        workspace.env.update({f"OPENCODE_DISABLE_{name}": "1" for name in switches}, ANTHROPIC_API_KEY="made-up")
        # It installs a package beside its plugins at the start, and would wait for a registry that is not there.
        workspace.env.update(npm_config_offline="true", PWD=str(workspace.project))
        settings = {"provider": {"anthropic": {"options": {"baseURL": f"{self.model.url}/v1"}}}}
        folder = workspace.home / ".config/opencode"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "opencode.json").write_text(json.dumps(settings))

    def program(self) -> list[str | Path]:
        return [*CLIENTS.glob("opencode-1/node_modules/opencode-linux-*/bin/opencode"), "run"]

    @staticmethod
    def shell(command: str, **more: str) -> Call:
        return Call("bash", {"command": command, "description": "Run a step", **more})


class OpenCode2(OpenCode):
    def program(self) -> list[str | Path]:
        return [*CLIENTS.glob("opencode-2/node_modules/@opencode/cli-linux-*/bin/opencode"), "run", "--standalone"]

    @staticmethod
    def shell(command: str, **more: str) -> Call:
        return Call("shell", {"command": command, **more})


class Pi(HeadlessClient):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, StandInModel())
        program = CLIENTS / "pi/node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js"
        self.command = ["node", program, "--offline", "--model", "stand-in/model", "--print"]
        provider = {"baseUrl": self.model.url, "api": "anthropic-messages", "apiKey": "x", "models": [{"id": "model"}]}
        folder = workspace.home / ".pi/agent"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "models.json").write_text(json.dumps({"providers": {"stand-in": provider}}))

    def play_attended(self, *steps: Step, answers: list[bool]) -> list[Json]:
        """Runs a request as an editor would, answers each dialog in turn, and returns what the person was shown."""
        self.model.script.extend([*steps, Say()])
        shown = []
        with subprocess.Popen(
            [*self.command[:-1], "--mode", "rpc"],
            cwd=self.workspace.project,
            env=self.workspace.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as client:
            assert client.stdin is not None and client.stdout is not None
            watchdog = threading.Timer(TIME_LIMIT_SECONDS, client.kill)
            watchdog.start()
            print(json.dumps({"type": "prompt", "message": "Tidy up."}), file=client.stdin, flush=True)
            for event in map(json.loads, client.stdout):
                if event["type"] == "extension_ui_request":
                    shown.append(event)
                if event.get("method") == "confirm":
                    answer = {"type": "extension_ui_response", "id": event["id"], "confirmed": answers.pop(0)}
                    print(json.dumps(answer), file=client.stdin, flush=True)
                if event["type"] == "agent_settled":
                    client.stdin.close()
            watchdog.cancel()
        return shown

    @staticmethod
    def shell(command: str) -> Call:
        return Call("bash", {"command": command})
