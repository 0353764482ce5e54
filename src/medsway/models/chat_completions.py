"""The Chat Completions wire format, through the openai SDK."""

import json
import os
from dataclasses import asdict
from typing import Any

import openai

from medsway.errors import InputError
from medsway.messages import Ending, Message, Reply, Request, ToolCall, Usage
from medsway.models.base import FatalError, Model, RejectedError, TransientError
from medsway.options import Options

ENDINGS: dict[str | None, Ending] = {
    None: "complete",
    "stop": "complete",
    "tool_calls": "complete",
    "length": "truncated",
    "content_filter": "blocked",
}


class ChatCompletions(Model):
    has_tools = True

    def __init__(self, name: str, options: Options) -> None:
        if not options.base_url:
            raise InputError(f"{options.model} needs --base-url, such as http://localhost:8000/v1.")
        chosen = {key: getattr(options, key) for key in ("temperature", "max_tokens", "reasoning_effort")}
        self.settings = {"model": name} | {key: value for key, value in chosen.items() if value is not None}
        self.identity = {**self.settings, "model": options.model, "revision": options.revision}
        # Always a key of our own: given none, the SDK would send OPENAI_API_KEY to this server.
        self.key = os.environ.get("COMPAT_API_KEY") or "no-key"
        self.client = openai.AsyncOpenAI(
            base_url=options.base_url,
            api_key=self.key,
            max_retries=0,
            timeout=options.timeout,
            http_client=openai.DefaultAioHttpClient(),
        )

    async def reply(self, request: Request) -> Reply:
        body: dict[str, Any] = {**self.settings, "messages": [_wire(message) for message in request.messages]}
        if request.tools:
            body["tools"] = [{"type": "function", "function": asdict(tool)} for tool in request.tools]
        try:
            raw = await self.client.post("/chat/completions", body=body, cast_to=bytes)
        except openai.APIConnectionError as problem:
            raise TransientError(f"no reply from the server: {problem}") from None
        except openai.APIStatusError as problem:
            raise self._classify(problem) from None
        try:
            return _reply(json.loads(raw))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise TransientError("the server answered 200 with no usable choice") from None

    def _classify(self, problem: openai.APIStatusError) -> Exception:
        message = problem.message.replace(self.key, "[key]")[:500]
        if problem.code == "context_length_exceeded":
            return RejectedError(message)
        if problem.type != "insufficient_quota" and (
            problem.status_code in (408, 409, 429) or problem.status_code >= 500
        ):
            wait = problem.response.headers.get("retry-after", "")
            return TransientError(message, float(wait) if wait.isdecimal() else None)
        return FatalError(f"The server refused the call: {message}")

    async def close(self) -> None:
        await self.client.close()


def _wire(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.full_text}
    if message.tool_call_id:
        wire["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        wire["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in message.tool_calls
        ]
    return wire


def _reply(body: dict[str, Any]) -> Reply:
    choice = body["choices"][0]
    said, usage = choice["message"], body.get("usage") or {}
    message = Message(
        "assistant",
        said.get("content") or said.get("refusal") or "",
        tool_calls=tuple(
            ToolCall(call["id"], call["function"]["name"], call["function"]["arguments"])
            for call in said.get("tool_calls") or ()
        ),
        reasoning=said.get("reasoning_content") or said.get("reasoning") or "",
    )
    ending = "refused" if said.get("refusal") else ENDINGS.get(choice.get("finish_reason"), "truncated")
    return Reply(
        message, ending, Usage(usage.get("prompt_tokens"), usage.get("completion_tokens")), body.get("model") or ""
    )
