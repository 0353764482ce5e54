"""What all the calls of one invocation share: the journal, the counts and the order to stop."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from medsway.engine.journal import Journal
from medsway.options import Options


class StoppedError(Exception):
    """Unwinds a case whose next call may not be sent."""


@dataclass
class Progress:
    """Written by the run and polled, from another thread, by whatever displays it."""

    cases: int = 0
    cases_done: int = 0
    calls: int = 0
    replayed: int = 0
    failed: int = 0
    interrupted: bool = False  # the one field that the other thread writes


class Switchboard:
    def __init__(self, journal: Journal, options: Options, progress: Progress) -> None:
        self.journal, self.options, self.progress = journal, options, progress
        self.slots = asyncio.Semaphore(options.concurrency)
        self.stop_reason: str | None = None
        self.last_failure = ""

    def stop(self, reason: str) -> None:
        """Send no more calls. Those in flight are still awaited and saved."""
        self.stop_reason = self.stop_reason or reason

    def check(self) -> None:
        if self.progress.interrupted:
            self.stop("Interrupted.")
        if self.stop_reason:
            raise StoppedError

    async def pause(self, seconds: float) -> None:
        """Sleep, but no longer than the run goes on."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while True:
                    self.check()
                    await asyncio.sleep(0.1)
        self.check()
