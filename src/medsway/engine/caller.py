"""The one road from a test to a model: journal first, then the wire, then the journal again."""

import asyncio
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from medsway.digests import digest
from medsway.engine.history import History
from medsway.engine.switchboard import StoppedError, Switchboard
from medsway.errors import MedswayError
from medsway.messages import Reply, Request
from medsway.models.base import FatalError, Model
from medsway.models.retry import reply_with_retries

KEY_VERSION = 1


@dataclass(frozen=True, slots=True)
class Call:
    key: str
    history: History  # ends in the reply, unless the call failed
    reply: Reply


class Caller:
    """Calls one model in one role ("model", "judge", ...). With no back end it only replays the journal."""

    def __init__(self, board: Switchboard, role: str, identity: Mapping[str, Any], model: Model | None) -> None:
        self.board, self.role, self.model = board, role, model
        # Unset settings stay out, so that a setting added later changes no stored key.
        self.identity = {name: value for name, value in identity.items() if value is not None}
        self.name: str = identity["model"]
        self._digest = digest(self.identity)
        self._label = f"{role} {self.name}"
        self._served: str = board.journal.get(f"served {self._label}", "")
        self._in_flight: dict[str, asyncio.Task[Call]] = {}

    @property
    def served(self) -> str:
        return self._served

    async def call(self, history: History, request: Request, rank: int = 0) -> Call:
        """`history` holds the request's messages; `rank` is the case's place in the seeded order."""
        tools = [asdict(tool) for tool in request.tools]
        key = digest([KEY_VERSION, self._digest, request.case, history.id, tools, request.choices, request.draw])
        if saved := self.board.journal.call(key):
            self.board.progress.replayed += 1
            return Call(key, *saved)
        if key not in self._in_flight:
            self._in_flight[key] = asyncio.create_task(self._send(key, history, request))
            self._in_flight[key].add_done_callback(lambda _: self._in_flight.pop(key))
        return await self._in_flight[key]

    async def _send(self, key: str, history: History, request: Request) -> Call:
        board = self.board
        if self.model is None:
            board.last_failure = f"{self.name} has not been asked yet: pass --{self.role} {self.name}"
            return Call(key, history, Reply.failure(board.last_failure))
        async with board.slots:
            board.check()
            try:
                reply = await reply_with_retries(self.model, request, board.options.retries, board.pause)
                if reply.ending == "failed":
                    board.progress.failed += 1
                    board.last_failure = reply.detail
                    return Call(key, history, reply)
                return self._save(Call(key, history.then(reply.message), reply))
            except (FatalError, MedswayError) as problem:
                board.stop(str(problem))
                raise StoppedError from None

    def _save(self, call: Call) -> Call:
        journal, served = self.board.journal, call.reply.served
        changed = bool(served and self._served and served != self._served)
        # Another model's reply was paid for too: it is kept, under a key that no test asks for.
        journal.save_call(digest([call.key, served]) if changed else call.key, self._label, call.history, call.reply)
        self.board.progress.calls += 1
        if changed:
            raise FatalError(
                f"The server now answers as {served!r}, where this run began with {self._served!r}. "
                "Serve the first model again, or choose another --out."
            )
        if served and not self._served:
            self._served = served
            journal.set(f"served {self._label}", served)
        return call
