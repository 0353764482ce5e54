"""Runs async work from ordinary code, a notebook's included, and turns Ctrl-C into an orderly stop."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from medsway.engine.switchboard import Progress
from medsway.report.progress import ProgressDisplay

T = TypeVar("T")


def run_in_background(work: Callable[[Progress], Coroutine[Any, Any, T]], *, quiet: bool = False) -> T:
    """The work gets a thread and an event loop of its own, so a KeyboardInterrupt can never land inside it."""
    progress = Progress()
    outcome: Future[T] = Future()

    def target() -> None:
        try:
            outcome.set_result(asyncio.run(work(progress)))
        except BaseException as problem:
            outcome.set_exception(problem)

    with ProgressDisplay(progress, quiet) as display:

        def watch() -> None:
            while not wait([outcome], timeout=0.2).done:
                display.refresh()

        try:
            threading.Thread(target=target, name="medsway", daemon=True).start()
            watch()
        except KeyboardInterrupt:
            progress.interrupted = True
            display.say("Stopping: saving the calls in flight. Interrupt again to abandon them.")
            watch()
            raise
    return outcome.result()
