"""A stand-in for a model, which plays a script over Anthropic's Messages API."""

import json
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from .server import Json, Reply, Request, Server


@dataclass(frozen=True)
class Say:
    """A reply that ends the turn. `tokens` becomes the conversation's size."""

    text: str = "Done."
    tokens: int = 1000


@dataclass(frozen=True)
class Call:
    """A reply that calls one tool."""

    tool: str
    input: Json = field(default_factory=dict)
    tokens: int = 1000

    @staticmethod
    def shell(command: str, tool: str = "Bash") -> "Call":
        return Call(tool, {"command": command, "description": "Run a step"})


@dataclass(frozen=True)
class Calls:
    """A reply that calls several tools at once."""

    calls: list[Call]
    tokens: int = 1000


Step = Say | Call | Calls


def calls_of(step: Step) -> list[Call]:
    return step.calls if isinstance(step, Calls) else [step] if isinstance(step, Call) else []


class StandInModel(Server):
    """Each request that offers tools gets the script's next step. Any other is a side request."""

    def __init__(self) -> None:
        self.script: deque[Step] = deque()
        self.on_side_request: Callable[[Json], Say] = lambda _: Say("ok")
        self.missing: set[str] = set()
        """Models that the service does not have."""
        super().__init__(self._answer)

    @property
    def requests(self) -> list[Json]:
        """The bodies of the conversation's own requests, oldest first."""
        return [request.body for request in self.received if self._is_main(request)]

    @property
    def side_requests(self) -> list[Json]:
        return [request.body for request in self.received if not self._is_main(request)]

    def last_tool_result(self) -> str:
        """What the model was told about its latest call."""
        contents = (message["content"] for message in self.requests[-1]["messages"])
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        result = [block for block in blocks if block["type"] == "tool_result"][-1]["content"]
        return result if isinstance(result, str) else "".join(block.get("text", "") for block in result)

    def _is_main(self, request: Request) -> bool:
        return bool(request.body.get("tools")) and "count_tokens" not in request.path

    def _answer(self, request: Request) -> Reply:
        if "count_tokens" in request.path:
            return Reply.json({"input_tokens": 1})
        if request.body.get("model") in self.missing:
            return Reply.json({"type": "error", "error": {"type": "not_found_error", "message": "model"}}, 404)
        if not self._is_main(request):
            return self._reply(request, self.on_side_request(request.body))
        return self._reply(request, self.script.popleft() if self.script else Say())

    def _reply(self, request: Request, step: Step) -> Reply:
        number = f"{self._server.server_port}_{len(self.received)}"
        blocks: list[Json] = [
            {"type": "tool_use", "id": f"toolu_{number}_{place}", "name": call.tool, "input": call.input}
            for place, call in enumerate(calls_of(step))
        ]
        message = {
            "id": f"msg_{number}",
            "type": "message",
            "role": "assistant",
            "model": request.body.get("model"),
            "content": [{"type": "text", "text": step.text}] if isinstance(step, Say) else blocks,
            "stop_reason": "end_turn" if isinstance(step, Say) else "tool_use",
            "stop_sequence": None,
            "usage": {"input_tokens": step.tokens, "output_tokens": 1},
        }
        return Reply.events(_stream(message)) if request.body.get("stream") else Reply.json(message)


def _stream(message: Json) -> Iterator[Json]:
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            start, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
    yield {"type": "message_stop"}
