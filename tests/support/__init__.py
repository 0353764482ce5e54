"""Scripted models and made-up questions for the tests."""

from support.command import medsway_command, run_cli
from support.questions import make_questions, write_rows
from support.server import Asked, ChatServer, Raw, completion, failure, tool_call

__all__ = [
    "Asked",
    "ChatServer",
    "Raw",
    "completion",
    "failure",
    "make_questions",
    "medsway_command",
    "run_cli",
    "tool_call",
    "write_rows",
]
