"""The child process of `mathematics`: a JSON line in, `true`, `false` or `null` out. It ends with its input."""

import json
import re
import signal
import sys
from contextlib import suppress
from typing import Any

MOST_BYTES = 2 << 30


def parsed(latex: str) -> Any:
    from math_verify import LatexExtractionConfig, parse

    # Left implicit, the product in "20\ 2^{3/5}" is parsed as a sum or as the number 202.
    latex = re.sub(r"(?<=[\d}])(?:\\[ ,;]| )+(?=\d+\^)", r" \\cdot ", latex)
    latex = re.sub(r"(?<!\\)sqrt\(([^()]*)\)|√\(([^()]*)\)|√(\d+)", r"\\sqrt{\1\2\3}", latex)
    found = parse(
        f"$\\boxed{{{latex}}}$", [LatexExtractionConfig()], "no_fallback", "first_match", parsing_timeout=None
    )
    return found[0] if found else None


def equal(key: str, answer: str) -> bool | None:
    from math_verify import verify
    from sympy import Expr, I

    pair = [parsed(key), parsed(answer)]
    if any(side is None for side in pair):
        return None
    if verify(*pair, timeout_seconds=None):
        return True
    if not all(isinstance(side, Expr) for side in pair):
        return False
    # math-verify takes i for a variable, and misses some equal products of radicals.
    first, second = (side.subs({name: I for name in side.free_symbols if str(name) == "i"}) for side in pair)
    if first.free_symbols or second.free_symbols:
        return False
    return bool(abs(first.evalf(50) - second.evalf(50)) <= abs(first.evalf(50)) * 1e-40)


def main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    for line in sys.stdin:
        key, answer, seconds = json.loads(line)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, seconds)  # unhandled, so it ends the process even inside C code
        try:
            verdict = equal(key, answer)
        except Exception:  # SymPy raises nearly anything on odd input
            verdict = None
        print(json.dumps(verdict), flush=True)


if __name__ == "__main__":
    main()
