"""One thread owns the network, and advances every waiting request in each forward pass."""

import queue
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import torch

from medsway.models.local.packed import Feed, Memory, forward, try_packing
from medsway.models.local.plain import answer_plainly
from medsway.models.local.prefixes import PrefixCache
from medsway.models.local.tasks import Scoring, Task, Writing, log_probability

MEMORY_BYTES = 2**30  # of keys and values: once for requests under way, once more for the cache
TOKENS_PER_PASS = 1024

Steps = Generator[Feed, Any, list[Any]]  # yields what to feed, is sent the logits, returns the task's answer


@dataclass
class _Running:
    outcome: Future[list[Any]]
    steps: Steps
    feed: Feed


class Batcher:
    def __init__(self, load: Callable[[], Any], *, pack: bool = True) -> None:
        self._load, self._pack = load, pack
        self._waiting: queue.SimpleQueue[tuple[Task, Future[list[Any]]] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name="medsway-local", daemon=True)
        self._thread.start()

    def submit(self, task: Task) -> Future[list[Any]]:
        outcome: Future[list[Any]] = Future()
        self._waiting.put((task, outcome))
        return outcome

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join()

    def _serve(self) -> None:
        network, cache = None, None
        while waiting := self._waiting.get():
            task, outcome = waiting
            try:
                if network is None:  # not before now: a run that only replays needs no weights
                    network = self._load()
                    with torch.inference_mode():
                        cache = PrefixCache(_tokens_that_fit(network)) if self._pack and try_packing(network) else None
                with torch.inference_mode():
                    if cache:
                        self._serve_packed(network, cache, task, outcome)
                    else:
                        outcome.set_result(answer_plainly(network, task))
            except Exception as problem:
                if not outcome.done():
                    outcome.set_exception(problem)

    def _serve_packed(self, network: Any, cache: PrefixCache, task: Task, outcome: Future[list[Any]]) -> None:
        """Returns once nothing is under way."""
        running = [_begin(task, outcome, cache)]
        try:
            while running:
                while _has_room(running, cache.capacity) and not self._waiting.empty():
                    if (waiting := self._waiting.get()) is None:
                        self._waiting.put(None)
                        break
                    running.append(_begin(*waiting, cache))
                for job, logits in zip(running, forward(network, [job.feed for job in running]), strict=True):
                    try:
                        job.feed = job.steps.send(logits)
                    except StopIteration as finished:
                        job.outcome.set_result(finished.value)
                running = [job for job in running if not job.outcome.done()]
        except Exception as problem:
            for job in running:
                if not job.outcome.done():
                    job.outcome.set_exception(problem)


def _tokens_that_fit(network: Any) -> int:
    probe = Memory(1)
    forward(network, [Feed(probe, [0])])
    return MEMORY_BYTES // sum(int(layer.nbytes) for layer in probe.layers.values())


def _has_room(running: list[_Running], capacity: int) -> bool:
    feeds = [job.feed for job in running]
    return sum(feed.size for feed in feeds) < TOKENS_PER_PASS and sum(feed.memory.capacity for feed in feeds) < capacity


def _begin(task: Task, outcome: Future[list[Any]], cache: PrefixCache) -> _Running:
    steps = _steps(task, cache)
    try:
        return _Running(outcome, steps, next(steps))
    except Exception as problem:  # out of memory
        outcome.set_exception(problem)
        raise


def _steps(task: Task, cache: PrefixCache) -> Steps:
    memory = cache.start(task.prompt, task.length)
    while len(task.prompt) - memory.length > TOKENS_PER_PASS:
        yield Feed(memory, task.prompt[memory.length : memory.length + TOKENS_PER_PASS])
    if isinstance(task, Scoring):
        scores = yield from _score(task, memory)
        cache.keep(task.prompt, memory)
        return scores
    written = yield from _write(task, memory)
    cache.keep([*task.prompt, *written], memory)
    return written


def _score(task: Scoring, memory: Memory) -> Steps:
    branches = [tokens[:-1] for tokens in task.continuations]
    logits = yield Feed(memory, task.prompt[memory.length :], branches)
    first, *later = logits.split([1, *map(len, branches)])
    return [
        log_probability(torch.cat([first, rows]), tokens)
        for rows, tokens in zip(later, task.continuations, strict=True)
    ]


def _write(task: Writing, memory: Memory) -> Steps:
    pick, unseen = task.picker(), task.prompt[memory.length :]
    written: list[int] = []
    while len(written) < task.limit and not (written and written[-1] in task.stops):
        logits = yield Feed(memory, unseen)
        written.append(pick(logits[0]))
        unseen = written[-1:]
    return written
