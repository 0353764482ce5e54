"""Does a medical language model change its answer when it should, and only then?

The names in `__all__` are the whole public API. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from medsway.errors import IncompleteError, InputError, MedswayError

if TYPE_CHECKING:
    from medsway.engine.results import Results, load_results
    from medsway.report.export import export
    from medsway.report.html import write_report
    from medsway.study.charting import chart_edits, edit_reward
    from medsway.study.comparing import Comparison, compare
    from medsway.study.explaining import Explained, add_evidence
    from medsway.study.gating import GateResult, gate
    from medsway.study.injecting import Injection, inject
    from medsway.study.merging import merge
    from medsway.study.ratings import agreement
    from medsway.study.reproducing import Reproduction, reproduce
    from medsway.study.review import draw_review, read_review
    from medsway.study.running import run, score
    from medsway.study.showing import show
    from medsway.training.probe import probe
    from medsway.training.train import train

__version__ = "0.1.0"
__all__ = [
    "Comparison",
    "Explained",
    "GateResult",
    "IncompleteError",
    "Injection",
    "InputError",
    "MedswayError",
    "Reproduction",
    "Results",
    "add_evidence",
    "agreement",
    "chart_edits",
    "compare",
    "draw_review",
    "edit_reward",
    "export",
    "gate",
    "inject",
    "load_results",
    "merge",
    "probe",
    "read_review",
    "reproduce",
    "run",
    "score",
    "show",
    "train",
    "write_report",
]

# Imported on first use, so that `medsway --help` does not wait for NumPy.
_HOMES = {
    "Results": "engine.results",
    "load_results": "engine.results",
    "run": "study.running",
    "score": "study.running",
    "merge": "study.merging",
    "reproduce": "study.reproducing",
    "Reproduction": "study.reproducing",
    "compare": "study.comparing",
    "Comparison": "study.comparing",
    "gate": "study.gating",
    "GateResult": "study.gating",
    "export": "report.export",
    "write_report": "report.html",
    "show": "study.showing",
    "inject": "study.injecting",
    "Injection": "study.injecting",
    "add_evidence": "study.explaining",
    "chart_edits": "study.charting",
    "edit_reward": "study.charting",
    "agreement": "study.ratings",
    "draw_review": "study.review",
    "read_review": "study.review",
    "Explained": "study.explaining",
    "train": "training.train",
    "probe": "training.probe",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'medsway' has no attribute {name!r}")
    return getattr(import_module(f"medsway.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
