"""The stand-in model in the dialects of Codex and Gemini CLI."""

import json

from .model import Call, Say, StandInModel, Step, calls_of
from .server import Json, Reply, Request


def _item(call: Call, name: str) -> Json:
    if call.tool == "apply_patch":
        return {"type": "custom_tool_call", "call_id": name, "name": call.tool, "input": call.input["patch"]}
    return {"type": "function_call", "call_id": name, "name": call.tool, "arguments": json.dumps(call.input)}


class ResponsesModel(StandInModel):
    """OpenAI's Responses API."""

    def last_tool_result(self) -> str:
        items = self.requests[-1]["input"]
        return str([item["output"] for item in items if item.get("type", "").endswith("_call_output")][-1])

    def _reply(self, request: Request, step: Step) -> Reply:
        name = f"item_{len(self.received)}"
        items = [_item(call, f"{name}_{place}") for place, call in enumerate(calls_of(step))]
        if isinstance(step, Say):
            items = [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step.text}]}]
        usage = {"input_tokens": step.tokens, "output_tokens": 1, "total_tokens": step.tokens + 1}
        return Reply.events(
            [
                {"type": "response.created", "response": {"id": name}},
                *({"type": "response.output_item.done", "item": item} for item in items),
                {"type": "response.completed", "response": {"id": name, "usage": usage}},
            ]
        )


class GeminiModel(StandInModel):
    """Google's generateContent API."""

    def last_tool_result(self) -> str:
        parts = [part for content in self.requests[-1]["contents"] for part in content["parts"]]
        result = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part][-1]
        return "\n".join(map(str, result.values()))

    def _reply(self, request: Request, step: Step) -> Reply:
        calls: list[Json] = [{"functionCall": {"name": call.tool, "args": call.input}} for call in calls_of(step)]
        parts = [{"text": step.text}] if isinstance(step, Say) else calls
        body = {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": step.tokens, "totalTokenCount": step.tokens + 1},
        }
        return Reply.events([body]) if "stream" in request.path else Reply.json(body)
