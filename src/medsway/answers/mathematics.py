"""Whether two expressions are equal, by math-verify.

SymPy can work for ever on a short expression, and a thread cannot be stopped. So the comparing is done by a child
process, which is killed when it overruns and started again for the next pair.
"""

import atexit
import json
import subprocess
import sys
import threading
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from medsway.errors import InputError

CPU_SECONDS = 5.0  # processor time, so that a busy machine grades as an idle one does
WALL_SECONDS = 120.0  # the limit where a process cannot count its processor time
MISSING = 'Comparing mathematical expressions needs the math extra: pip install ".[math]"'


def is_installed() -> bool:
    return find_spec("math_verify") is not None


class _Verifier:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: subprocess.Popen[str] | None = None
        atexit.register(self._stop)

    def compare(self, key: str, answer: str) -> bool | None:
        with self._lock:
            if self._child is None or self._child.poll() is not None:
                self._stop()
                self._start()
            return {"true": True, "false": False}.get(self._exchange([key, answer, CPU_SECONDS]))

    def _start(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("verifier.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            start_new_session=True,  # Ctrl-C must not turn a comparison under way into a non-answer
        )
        if self._exchange([r"\frac{1}{2}", r"2^{-1}", WALL_SECONDS]) != "true":
            self._stop()
            raise InputError(f"math-verify did not start. {MISSING}")

    def _exchange(self, request: list[str | float]) -> str:
        child = self._child
        assert child and child.stdin and child.stdout
        deadline = threading.Timer(WALL_SECONDS, child.kill)
        deadline.daemon = True
        deadline.start()
        line = ""
        with suppress(OSError):
            print(json.dumps(request), file=child.stdin, flush=True)
            line = child.stdout.readline()
        deadline.cancel()
        if not line:
            self._stop()
        return line.strip()

    def _stop(self) -> None:
        if child := self._child:
            self._child = None
            with suppress(OSError), child:
                child.kill()


_VERIFIER = _Verifier()


@lru_cache(maxsize=4096)
def equivalent(key: str, answer: str) -> bool | None:
    """None if either cannot be parsed, or time runs out. Blocks, so async code calls it in a thread."""
    return _VERIFIER.compare(key, answer) if is_installed() else None
