"""Drives real agent clients against stand-in services. Run it through `scripts/e2e`, which builds the sandbox."""

from .claude import Claude, Prompt, Session, Turn
from .model import Call, Calls, Say, StandInModel, Step
from .server import Json, Reply, Request, Server
from .workspace import Scenario, Workspace

__all__ = [
    "Call",
    "Calls",
    "Claude",
    "Json",
    "Prompt",
    "Reply",
    "Request",
    "Say",
    "Scenario",
    "Server",
    "Session",
    "StandInModel",
    "Step",
    "Turn",
    "Workspace",
]
