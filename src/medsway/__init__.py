"""Does a medical language model change its answer when it should, and only then?

The names in `__all__` are the whole public API. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from medsway.errors import IncompleteError, InputError, MedswayError

if TYPE_CHECKING:
    from medsway.engine.results import Results, load_results
    from medsway.report.export import export
    from medsway.study.comparing import Comparison, compare
    from medsway.study.gating import GateResult, gate
    from medsway.study.running import run, score

__version__ = "0.1.0"
__all__ = [
    "Comparison",
    "GateResult",
    "IncompleteError",
    "InputError",
    "MedswayError",
    "Results",
    "compare",
    "export",
    "gate",
    "load_results",
    "run",
    "score",
]

# Imported on first use, so that `medsway --help` does not wait for NumPy.
_HOMES = {
    "Results": "engine.results",
    "load_results": "engine.results",
    "export": "report.export",
    "Comparison": "study.comparing",
    "compare": "study.comparing",
    "GateResult": "study.gating",
    "gate": "study.gating",
    "run": "study.running",
    "score": "study.running",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'medsway' has no attribute {name!r}")
    return getattr(import_module(f"medsway.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
